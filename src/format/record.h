/* A release record: one version of the game and the ways to get it. It owns all it points to. */
#pragma once

#include "format/blob.h"
#include "format/component.h"
#include "format/names.h"
#include "format/pictures.h"
#include "format/texts.h"

#define RECORD_MAX_SIZE (4u << 20)
#define RECORD_MAX_PATCHES 1000
/* The one kind of patch so far: its table is a PatchTable. */
#define PATCH_KIND_SEGMENTS "segments"

/* The `from` of a first install's patch, whose old manifest and old space are empty. */
#define PATCH_FROM_NOTHING (&(const Digest){{0}})

typedef struct {
    Digest id;    /* of its manifest */
    guint64 size; /* of the same, plain */
} RecordBuild;

typedef struct {
    Digest from;   /* a manifest's id */
    GStrv uses;    /* the transforms that it needs; NULL for none */
    Blob table;    /* a PatchTable */
    guint64 bytes; /* the table and all payloads */
    guint64 work;  /* CPU milliseconds to apply, estimated */
    /* For each of the record's components, the part of `bytes` that only its players download. */
    guint64 component_bytes[MAX_COMPONENTS];
    /* For a patch from nothing: the earlier build that it makes. Zeroed when it makes this one. */
    RecordBuild to;
    gboolean plain_only; /* no smaller variant has been tried */
} RecordPatch;

static inline gboolean record_patch_is_install(const RecordPatch *patch)
{
    return digest_equal(&patch->from, PATCH_FROM_NOTHING);
}

/* What one component adds to the record's figures. */
typedef struct {
    char name[NAME_MAX_BYTES + 1];
    guint64 size, install_bytes;
} RecordComponent;

typedef struct {
    char *version;
    gint64 created;     /* Unix time */
    Texts *notes;       /* Markdown */
    Pictures *pictures; /* of the notes */
    char *recipe; /* the first half of the name of the recipe's object, in hexadecimal; or NULL */

    Digest manifest_id;    /* the SHA-256 of the plain manifest */
    guint64 manifest_size; /* plain */
    Blob manifest;         /* as manifest_pack makes it */

    guint64 size, files;   /* of the build */
    guint64 install_bytes; /* what a first install downloads */
    Blob chunk_index;
    GPtrArray *patches; /* RecordPatch; those of unknown kinds are left out */
    GArray *components; /* RecordComponent, in the manifest's order */
} Record;

Record *record_new(const char *version);
/* Appends a patch, for the caller to fill in. */
RecordPatch *record_add_patch(Record *record, const Digest *from);
/* Of the patches from a build, the one that is quickest to apply, and the smallest; or NULL. */
const RecordPatch *record_plainest(const Record *record, const Digest *from);
const RecordPatch *record_smallest(const Record *record, const Digest *from);

/* What a player with no component downloads of it. */
guint64 record_patch_base_bytes(const RecordPatch *patch);
/* Takes these components out of the sizes and the costs, for a player who goes without them. */
void record_omit(Record *record, ComponentSet omitted);

Record *record_parse(GBytes *bytes, GError **error);
GBytes *record_write(const Record *record);
void record_free(Record *record);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Record, record_free)
