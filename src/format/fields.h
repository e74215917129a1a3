/*
 * Checked reading and writing of JSON documents.
 *
 *   g_auto(Fields) in = {0};
 *   if (!fields_open(&in, bytes, LIMIT, _("the history"), error)) ...
 *   name = field_text(&in, in.top, "name", FIELD_REQUIRED);
 *   if (!fields_check(&in, error)) ...
 *
 * A field that is wrong, or required and absent, is remembered and reads as zero or NULL, so a
 * parser reads everything and checks once. A null counts as absent, unknown fields are skipped,
 * and `object` may be NULL.
 */
#pragma once

#include "format/blob.h"
#include "format/names.h"
#include "format/texts.h"

#include <jansson.h>

#define DOCUMENT_FORMAT 1
#define DOCUMENT_MAX_DEPTH 32
#define DOCUMENT_MAX_VALUES 250000
/* Every JSON reader holds numbers up to here exactly. */
#define FIELD_MAX_NUMBER ((G_GUINT64_CONSTANT(1) << 53) - 1)
/* The end of the year 9999, in Unix time. */
#define FIELD_MAX_TIME G_GINT64_CONSTANT(253402300799)
#define FIELD_MAX_STRINGS 1000

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

typedef struct {
    json_t *top;       /* an object */
    const char *title; /* translated, for messages: "the history" */
    const char *wrong; /* the key of the first wrong field */
} Fields;

typedef enum {
    FIELD_OPTIONAL,
    FIELD_REQUIRED,
} FieldNeed;

/* Any JSON object within the limits; else FAIL_DAMAGED. */
MUST_CHECK gboolean fields_open_plain(Fields *in, GBytes *bytes, gsize limit, const char *title,
                                      GError **error);
/* One that fields_new began. FAIL_TOO_OLD for a later "format" or an unknown "requires" entry. */
MUST_CHECK gboolean fields_open(Fields *in, GBytes *bytes, gsize limit, const char *title,
                                GError **error);
/* Marks a field as wrong. `key` must outlive the reader. */
void fields_refuse(Fields *in, const char *key);
/* FAIL_DAMAGED, naming the first wrong field. */
MUST_CHECK gboolean fields_check(const Fields *in, GError **error);
void fields_clear(Fields *in);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Fields, fields_clear)

/* Strings, string lists, texts and blobs are the caller's; objects and arrays stay the reader's. */
char *field_text(Fields *in, const json_t *object, const char *key, FieldNeed need);
char *field_name(Fields *in, const json_t *object, const char *key, NameKind kind, FieldNeed need);
guint64 field_number(Fields *in, const json_t *object, const char *key, guint64 most,
                     FieldNeed need);
gint64 field_time(Fields *in, const json_t *object, const char *key, FieldNeed need);
gboolean field_flag(Fields *in, const json_t *object, const char *key);
Digest field_digest(Fields *in, const json_t *object, const char *key, FieldNeed need);
GStrv field_strings(Fields *in, const json_t *object, const char *key);
Texts *field_texts(Fields *in, const json_t *object, const char *key);
Blob field_blob(Fields *in, const json_t *object, const char *key, FieldNeed need);
json_t *field_object(Fields *in, const json_t *object, const char *key, FieldNeed need);
/* At most `most` elements. NULL when absent, which json_array_foreach takes for empty. */
json_t *field_array(Fields *in, const json_t *object, const char *key, gsize most);

/* {"format": 1} */
json_t *fields_new(void);
/* Compact, with keys in the order in which they were put. */
GBytes *fields_write(const json_t *top);

/* NULL, FALSE and an empty list put nothing. Bytes that are not UTF-8 become U+FFFD. */
void field_put_text(json_t *object, const char *key, const char *text);
void field_put_number(json_t *object, const char *key, guint64 number);
/* A time of 0 puts nothing. */
void field_put_time(json_t *object, const char *key, gint64 unix_time);
void field_put_flag(json_t *object, const char *key, gboolean flag);
void field_put_digest(json_t *object, const char *key, const Digest *digest);
void field_put_strings(json_t *object, const char *key, char *const *strings);
void field_put_texts(json_t *object, const char *key, const Texts *texts);
void field_put_blob(json_t *object, const char *key, const Blob *blob);
/* These two give the new, empty object, which its parent owns. The second makes the array. */
json_t *field_put_object(json_t *object, const char *key);
json_t *field_append_object(json_t *object, const char *array_key);
