#include "format/fields.h"

#include "format/refuse.h"

#include <string.h>

/* Before the parser sees the text: it would spend a hundred bytes of memory on each "[],". */
static gboolean check_shape(const char *text, gsize size, const char *title, GError **error)
{
    int depth = 0;
    guint values = 0;
    gboolean quoted = FALSE;
    for (gsize i = 0; i < size && depth >= 0; i++) {
        if (quoted && text[i] == '\\')
            i++;
        else if (text[i] == '"')
            quoted = !quoted;
        else if (!quoted) {
            gboolean opens = text[i] == '[' || text[i] == '{';
            depth += opens - (text[i] == ']' || text[i] == '}');
            values += opens || text[i] == ',';
        }
        if (depth > DOCUMENT_MAX_DEPTH)
            return refuse_damaged(error, title, _("it is nested too deeply"));
        if (values > DOCUMENT_MAX_VALUES)
            return refuse_too_many(error, title, DOCUMENT_MAX_VALUES);
    }
    return TRUE;
}

gboolean fields_open_plain(Fields *in, GBytes *bytes, gsize limit, const char *title,
                           GError **error)
{
    *in = (Fields){.title = title};
    gsize size = 0;
    const char *text = g_bytes_get_data(bytes, &size);
    if (size > limit)
        return refuse_too_large(error, title, limit);
    if (!check_shape(text, size, title, error))
        return FALSE;
    in->top = size ? json_loadb(text, size, JSON_REJECT_DUPLICATES, NULL) : NULL;
    return json_is_object(in->top) || refuse_malformed(error, title);
}

gboolean fields_open(Fields *in, GBytes *bytes, gsize limit, const char *title, GError **error)
{
    if (!fields_open_plain(in, bytes, limit, title, error))
        return FALSE;
    guint64 format = field_number(in, in->top, "format", FIELD_MAX_NUMBER, FIELD_REQUIRED);
    if (format > DOCUMENT_FORMAT)
        return refuse_format(error, title, format);
    if (format == 0)
        fields_refuse(in, "format");

    /* No feature has had to be required yet, so any entry is an unknown one. */
    g_auto(GStrv) required = field_strings(in, in->top, "requires");
    if (required && required[0])
        return refuse_requirement(error, title, required[0]);
    return fields_check(in, error);
}

void fields_refuse(Fields *in, const char *key)
{
    if (!in->wrong)
        in->wrong = key;
}

gboolean fields_check(const Fields *in, GError **error)
{
    if (!in->wrong)
        return TRUE;
    g_autofree char *detail =
        g_strdup_printf(_("the field “%s” is missing, wrong or past its limit"), in->wrong);
    return refuse_damaged(error, in->title, detail);
}

void fields_clear(Fields *in)
{
    json_decref(in->top);
    *in = (Fields){0};
}

static json_t *typed(Fields *in, const json_t *object, const char *key, json_type type,
                     FieldNeed need)
{
    json_t *value = json_object_get(object, key);
    if (value && json_typeof(value) == type)
        return value;
    if (need == FIELD_REQUIRED || (value && !json_is_null(value)))
        fields_refuse(in, key);
    return NULL;
}

char *field_text(Fields *in, const json_t *object, const char *key, FieldNeed need)
{
    return g_strdup(json_string_value(typed(in, object, key, JSON_STRING, need)));
}

char *field_name(Fields *in, const json_t *object, const char *key, NameKind kind, FieldNeed need)
{
    g_autofree char *name = field_text(in, object, key, need);
    if (!name || name_is_valid(kind, name))
        return g_steal_pointer(&name);
    fields_refuse(in, key);
    return NULL;
}

guint64 field_number(Fields *in, const json_t *object, const char *key, guint64 most,
                     FieldNeed need)
{
    json_int_t number = json_integer_value(typed(in, object, key, JSON_INTEGER, need));
    if (number >= 0 && (guint64)number <= most)
        return (guint64)number;
    fields_refuse(in, key);
    return 0;
}

gint64 field_time(Fields *in, const json_t *object, const char *key, FieldNeed need)
{
    return (gint64)field_number(in, object, key, FIELD_MAX_TIME, need);
}

gboolean field_flag(Fields *in, const json_t *object, const char *key)
{
    return !json_is_false(json_object_get(object, key)) &&
           typed(in, object, key, JSON_TRUE, FIELD_OPTIONAL);
}

Digest field_digest(Fields *in, const json_t *object, const char *key, FieldNeed need)
{
    Digest digest = {{0}};
    const char *text = json_string_value(typed(in, object, key, JSON_STRING, need));
    if (text && !digest_parse(text, &digest))
        fields_refuse(in, key);
    return digest;
}

json_t *field_object(Fields *in, const json_t *object, const char *key, FieldNeed need)
{
    return typed(in, object, key, JSON_OBJECT, need);
}

json_t *field_array(Fields *in, const json_t *object, const char *key, gsize most)
{
    json_t *array = typed(in, object, key, JSON_ARRAY, FIELD_OPTIONAL);
    if (json_array_size(array) <= most)
        return array;
    fields_refuse(in, key);
    return NULL;
}

GStrv field_strings(Fields *in, const json_t *object, const char *key)
{
    const json_t *array = field_array(in, object, key, FIELD_MAX_STRINGS);
    if (!array)
        return NULL;
    g_auto(GStrv) strings = g_new0(char *, json_array_size(array) + 1);
    for (gsize i = 0; i < json_array_size(array); i++) {
        strings[i] = g_strdup(json_string_value(json_array_get(array, i)));
        if (!strings[i]) {
            fields_refuse(in, key);
            return NULL;
        }
    }
    return g_steal_pointer(&strings);
}

Texts *field_texts(Fields *in, const json_t *object, const char *key)
{
    json_t *all = field_object(in, object, key, FIELD_OPTIONAL), *text = NULL;
    g_autoptr(Texts) texts = NULL;
    const char *language = NULL;
    json_object_foreach (all, language, text) {
        if (!json_is_string(text) || json_object_size(all) > TEXTS_MAX_LANGUAGES) {
            fields_refuse(in, key);
            return NULL;
        }
        if (name_is_valid(NAME_LANGUAGE, language))
            texts_set(&texts, language, json_string_value(text));
    }
    return g_steal_pointer(&texts);
}

Blob field_blob(Fields *in, const json_t *object, const char *key, FieldNeed need)
{
    Blob blob = {0};
    const json_t *parts = field_array(in, object, key, BLOB_MAX_PARTS);
    Fields inner = {0};
    for (gsize i = 0; i < json_array_size(parts); i++) {
        const json_t *part = json_array_get(parts, i);
        Digest hash = field_digest(&inner, part, "hash", FIELD_REQUIRED);
        guint64 size = field_number(&inner, part, "size", OBJECT_MAX_SIZE, FIELD_REQUIRED);
        if (size == 0)
            fields_refuse(&inner, "size");
        blob_append(&blob, &hash, (guint32)size);
    }
    if (inner.wrong || (need == FIELD_REQUIRED && !blob.count)) {
        fields_refuse(in, key);
        blob_clear(&blob);
    }
    return blob;
}

json_t *fields_new(void)
{
    json_t *top = json_object();
    field_put_number(top, "format", DOCUMENT_FORMAT);
    return top;
}

static int append_text(const char *text, size_t size, void *out)
{
    g_string_append_len(out, text, (gssize)size);
    return 0;
}

GBytes *fields_write(const json_t *top)
{
    GString *out = g_string_new(NULL);
    if (json_dump_callback(top, append_text, out, JSON_COMPACT) != 0)
        g_error("A JSON document could not be written");
    return g_string_free_to_bytes(out);
}

static json_t *valid_string(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string(valid);
}

void field_put_text(json_t *object, const char *key, const char *text)
{
    if (text)
        json_object_set_new(object, key, valid_string(text));
}

void field_put_number(json_t *object, const char *key, guint64 number)
{
    json_object_set_new(object, key, json_integer((json_int_t)number));
}

void field_put_time(json_t *object, const char *key, gint64 unix_time)
{
    if (unix_time)
        json_object_set_new(object, key, json_integer(unix_time));
}

void field_put_flag(json_t *object, const char *key, gboolean flag)
{
    if (flag)
        json_object_set_new(object, key, json_true());
}

void field_put_digest(json_t *object, const char *key, const Digest *digest)
{
    field_put_text(object, key, digest_hex(digest).text);
}

void field_put_strings(json_t *object, const char *key, char *const *strings)
{
    if (!strings || !*strings)
        return;
    json_t *array = json_array();
    for (; *strings; strings++)
        json_array_append_new(array, valid_string(*strings));
    json_object_set_new(object, key, array);
}

void field_put_texts(json_t *object, const char *key, const Texts *texts)
{
    json_t *all = texts_count(texts) ? field_put_object(object, key) : NULL;
    for (guint i = 0; i < texts_count(texts); i++)
        field_put_text(all, texts_language_at(texts, i), texts_text_at(texts, i));
}

void field_put_blob(json_t *object, const char *key, const Blob *blob)
{
    for (guint i = 0; i < blob->count; i++) {
        json_t *part = field_append_object(object, key);
        field_put_digest(part, "hash", &blob->parts[i].hash);
        field_put_number(part, "size", blob->parts[i].size);
    }
}

json_t *field_put_object(json_t *object, const char *key)
{
    json_object_set_new(object, key, json_object());
    return json_object_get(object, key);
}

json_t *field_append_object(json_t *object, const char *array_key)
{
    if (!json_object_get(object, array_key))
        json_object_set_new(object, array_key, json_array());
    json_t *array = json_object_get(object, array_key);
    json_array_append_new(array, json_object());
    return json_array_get(array, json_array_size(array) - 1);
}
