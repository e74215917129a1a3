/* How a channel file or a history names a release. It owns its version and blob. */
#pragma once

#include "format/fields.h"

typedef struct {
    char *version;
    /*
     * From 1, rising within one channel file's line. A release gets a new one each time it is
     * offered, by a rollback too, so that "all before this is unsupported" is one number.
     */
    guint64 serial;
    gint64 date;     /* when it came to this channel; Unix time */
    Digest manifest; /* the build's identity */
    Blob record;
    gboolean withdrawn; /* in a history: rolled back or dropped, so no rollback picks it unasked */
} ReleaseRef;

ReleaseRef release_ref_read(Fields *in, const json_t *object);
void release_ref_put(json_t *object, const ReleaseRef *release);
ReleaseRef release_ref_copy(const ReleaseRef *release);
void release_ref_clear(ReleaseRef *release);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ReleaseRef, release_ref_clear)
