/*
 * The download of one release, over as many runs as it takes.
 *
 * The slots keep what is finished. The spool, a folder beside them, keeps the rest: pieces that are
 * on their way or not yet applied, documents that the next run reads again, and marks that say how
 * far each patch has come. Losing any of it costs only a download.
 */
#pragma once

#include "engine/update/preload.h"
#include "format/patch_table.h"
#include "format/record.h"

typedef struct Download Download;

/* The spool is a folder in `stage`. The remote must outlive every fetch. */
Download *download_new(const Remote *remote, const char *stage);
void download_free(Download *download);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Download, download_free)

/* A new Download writes nothing until this allows it, which needs the stage's lock. */
void download_use_spool(Download *download, gboolean use);
/* Reads through the preload whatever that serves. It may be NULL, and must outlive every fetch. */
void download_use_preload(Download *download, Preload *preload);
void download_remove_spool(Download *download);
/* A new string with the path of something that goes when the spool does. */
char *download_spool_path(const Download *download, const char *name);
const RepoSource *download_source(const Download *download);
LinkQuality download_link(const Download *download);
/* From now on no bytes are spent to save time, as with the `metered` setting. */
void download_spare_bytes(Download *download);
/*
 * For the patches of a route that is about to make the manifest. On a distant link of `speed` bytes
 * a second, it fetches all of each small patch with that same request, side by side.
 */
MUST_CHECK gboolean download_read_ahead(Download *download, const PatchTable *const *tables,
                                        guint count, double speed, Progress *progress,
                                        GError **error);

typedef gboolean (*DownloadWork)(gpointer user, GError **error);
/*
 * Does `work`, which downloads `bytes`, in any thread. On a distant link, the next patch is fetched
 * meanwhile if it is small beside that, so that the link does not rest between the two.
 */
MUST_CHECK gboolean download_read_patch_beside(Download *download, const PatchTable *table,
                                               DownloadWork work, gpointer user, guint64 bytes,
                                               Progress *progress, GError **error);
/* The record's whole manifest. On a distant link, its chunk index is fetched beside it. */
Manifest *download_read_manifest(Download *download, const Record *record, Progress *progress,
                                 GError **error);

typedef enum {
    PATCH_BEGUN, /* a later run keeps to it, though the link's speed may favour another */
    PATCH_SPENT, /* it has made all that it can */
} PatchMark;

void download_mark(Download *download, const RecordPatch *patch, PatchMark mark);
gboolean download_has_mark(const Download *download, const RecordPatch *patch, PatchMark mark);
