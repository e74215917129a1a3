/* One valid document of each kind with every field set, and checks that tests and fuzzers share. */
#pragma once

#include "format/channel.h"
#include "format/chunk_index.h"
#include "format/history.h"
#include "format/manifest.h"
#include "format/patch_table.h"
#include "format/profile.h"
#include "format/record.h"
#include "format/root.h"

Digest sample_digest(const char *name);
ReleaseRef sample_release(const char *version, guint64 serial);
Root *sample_root(void);
ChannelFile *sample_channel(void);
History *sample_history(void);
Record *sample_record(void);
Manifest *sample_manifest(void);
/* With launch options and a prerequisite. */
Manifest *sample_launching_manifest(void);
ChunkIndex *sample_chunk_index(void);
/* Chunk, from offset 0 on. */
GArray *sample_chunks(guint count, guint32 seed);
PatchTable *sample_patch_table(void);
extern const char sample_profile[];

/* FAIL_DAMAGED or FAIL_TOO_OLD, with a message that is safe to print. */
void assert_refusal(const GError *error);
/* Follows every link as a file system would, with none of the parser's reasoning. */
void assert_links_stay_inside(const Manifest *manifest);

/* What `prefix`_parse accepts, it accepts again once written, and then writes the same. */
#define ASSERT_REFUSED_OR_STABLE(Type, prefix, input)                                              \
    G_STMT_START                                                                                   \
    {                                                                                              \
        g_autoptr(GError) error = NULL;                                                            \
        g_autoptr(Type) first = prefix##_parse(input, &error);                                     \
        if (first) {                                                                               \
            g_autoptr(GBytes) written = prefix##_write(first);                                     \
            g_autoptr(Type) second = prefix##_parse(written, &error);                              \
            g_assert_no_error(error);                                                              \
            g_autoptr(GBytes) again = prefix##_write(second);                                      \
            g_assert_true(g_bytes_equal(written, again));                                          \
        } else {                                                                                   \
            assert_refusal(error);                                                                 \
        }                                                                                          \
    }                                                                                              \
    G_STMT_END
