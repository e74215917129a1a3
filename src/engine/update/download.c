#include "engine/update/download.h"

#include "base/parallel.h"
#include "engine/update/read_ahead.h"
#include "engine/update/route.h"
#include "fetch/documents.h"
#include "platform/fs.h"

#define SPOOL_FOLDER "spool"
/* What is read ahead moves no progress bar: it may take this long, or be this part of a step. */
#define AHEAD_ROUND_TRIPS 3
#define AHEAD_PART 4
#define AHEAD_INDEX_BYTES (16u << 10) /* lists the pages of about 10 GB */

struct Download {
    const Remote *remote;
    char *spool;
    gboolean uses_spool, thrifty;
    Preload *preload;
    RepoSource source, keeping;
    Decryptor *decryptor;
    ReadAhead ahead[ROUTE_MAX_STEPS];
};

static gboolean fetch_spooled(const Download *download, PieceFetch fetch, Progress *progress,
                              GError **error)
{
    const guint8 *early = NULL;
    for (guint i = 0; !early && fetch.count == 1 && i < ROUTE_MAX_STEPS; i++)
        early = read_ahead_find(&download->ahead[i], fetch.pieces);
    if (early) {
        progress_add(progress, fetch.pieces->size);
        return fetch.deliver(fetch.user, 0, early, error);
    }
    if (download->preload && preload_serves(download->preload, fetch.pieces, fetch.count))
        return preload_fetch(download->preload, fetch.pieces, fetch.count, fetch.deliver,
                             fetch.user, progress, error);
    fetch.spool = download->uses_spool ? download->spool : NULL;
    return remote_fetch_pieces(download->remote, fetch, progress, error);
}

static gboolean fetch_once(gpointer self, const char *path, const Piece *pieces, guint count,
                           SourceDeliver deliver, gpointer user, Progress *progress, GError **error)
{
    return fetch_spooled(self,
                         (PieceFetch){path, pieces, count, deliver, user, .add_progress = TRUE},
                         progress, error);
}

static gboolean fetch_and_keep(gpointer self, const char *path, const Piece *pieces, guint count,
                               SourceDeliver deliver, gpointer user, Progress *progress,
                               GError **error)
{
    const PieceFetch fetch = {path,         pieces, count, deliver, user, .add_progress = TRUE,
                              .stays = TRUE};
    return fetch_spooled(self, fetch, progress, error);
}

/* These pieces count as progress once they are used. */
static gboolean fetch_ahead(gpointer self, const char *path, const Piece *pieces, guint count,
                            SourceDeliver deliver, gpointer user, Progress *progress,
                            GError **error)
{
    const PieceFetch fetch = {path, pieces, count, deliver, user, .stays = TRUE};
    return fetch_spooled(self, fetch, progress, error);
}

static guint64 held(gpointer self, const Piece *piece)
{
    const Download *download = self;
    return download->uses_spool ? spool_held(download->spool, piece) : 0;
}

static SourceLink link_of(gpointer self)
{
    const Download *download = self;
    LinkQuality link = mirrors_link_quality(download->remote->mirrors);
    /* A preload holds all of a request in memory, and has most of them on this disk. */
    if (!link.distant || download->preload)
        return (SourceLink){0};
    return (SourceLink){link.round_trip, link.speed,
                        link.crowded ? LINK_USUAL_REQUESTS : LINK_MAX_REQUESTS, download->thrifty};
}

Download *download_new(const Remote *remote, const char *stage)
{
    Download *download = g_new(Download, 1);
    *download = (Download){
        .remote = remote,
        .spool = g_build_filename(stage, SPOOL_FOLDER, NULL),
        .thrifty = launcher_setting_is_on(remote->launcher, SETTING_METERED),
        .source = {fetch_once, download, &download->keeping, held, link_of},
        .keeping = {fetch_and_keep, download, .link = link_of},
    };
    download->decryptor = decryptor_new(&download->source, remote->secret);
    return download;
}

void download_free(Download *download)
{
    if (!download)
        return;
    for (guint i = 0; i < ROUTE_MAX_STEPS; i++)
        read_ahead_clear(&download->ahead[i]);
    decryptor_free(download->decryptor);
    g_free(download->spool);
    g_free(download);
}

void download_use_spool(Download *download, gboolean use)
{
    download->uses_spool = use;
}

void download_use_preload(Download *download, Preload *preload)
{
    download->preload = preload;
}

void download_remove_spool(Download *download)
{
    if (fs_type(download->spool) != FS_ABSENT && !fs_remove_tree(download->spool, NULL))
        g_info("the spool stays until its stage goes");
}

char *download_spool_path(const Download *download, const char *name)
{
    return g_build_filename(download->spool, name, NULL);
}

LinkQuality download_link(const Download *download)
{
    return mirrors_link_quality(download->remote->mirrors);
}

const RepoSource *download_source(const Download *download)
{
    return decryptor_source(download->decryptor);
}

void download_spare_bytes(Download *download)
{
    download->thrifty = TRUE;
}

typedef struct {
    Download *download;
    Progress *progress;
    DownloadWork work; /* or NULL */
    gpointer user;
    guint count;
    /* Apart from the download's, which running fetches look into. */
    ReadAhead read[ROUTE_MAX_STEPS];
} AheadReading;

static gboolean reads_ahead(Download *download)
{
    return download->remote->will_stage && !download->thrifty && link_of(download).round_trip > 0;
}

static gboolean read_one_ahead(gpointer user, gsize index, guint worker, GError **error)
{
    AheadReading *reading = user;
    if (index == reading->count)
        return reading->work(reading->user, error);
    const RepoSource source = {fetch_ahead, reading->download};
    return read_ahead_fetch(&reading->read[index], &source, reading->progress, error);
}

/* Replaces all that was read ahead before. */
static gboolean read_all_ahead(AheadReading *reading, GError **error)
{
    guint jobs = reading->count + (reading->work != NULL);
    gboolean read = parallel_run(jobs, jobs, read_one_ahead, reading, reading->progress, error);
    for (guint i = 0; i < ROUTE_MAX_STEPS; i++) {
        read_ahead_clear(&reading->download->ahead[i]);
        reading->download->ahead[i] = reading->read[i];
    }
    return read;
}

gboolean download_read_ahead(Download *download, const PatchTable *const *tables, guint count,
                             double speed, Progress *progress, GError **error)
{
    AheadReading reading = {download, progress};
    double room =
        MIN(AHEAD_ROUND_TRIPS * link_of(download).round_trip * speed, READ_AHEAD_MAX_BYTES);
    for (; reading.count < count && reads_ahead(download); reading.count++)
        reading.read[reading.count] = read_ahead_of_patch(
            tables[reading.count], download->remote->secret != NULL, (guint64)room / count);
    return read_all_ahead(&reading, error);
}

gboolean download_read_patch_beside(Download *download, const PatchTable *table, DownloadWork work,
                                    gpointer user, guint64 bytes, Progress *progress,
                                    GError **error)
{
    AheadReading reading = {download, progress, work, user};
    if (reads_ahead(download))
        reading.read[reading.count++] =
            read_ahead_of_patch(table, download->remote->secret != NULL, bytes / AHEAD_PART);
    return read_all_ahead(&reading, error);
}

typedef struct {
    const Download *download;
    const Record *record;
    Progress *progress;
    Manifest *manifest;
} ManifestReading;

static gboolean read_manifest(gpointer user, GError **error)
{
    ManifestReading *reading = user;
    reading->manifest = repo_read_manifest(download_source(reading->download), reading->record,
                                           reading->progress, error);
    return reading->manifest != NULL;
}

Manifest *download_read_manifest(Download *download, const Record *record, Progress *progress,
                                 GError **error)
{
    ManifestReading result = {download, record, progress};
    AheadReading reading = {download, progress, read_manifest, &result};
    if (reads_ahead(download))
        reading.read[reading.count++] = read_ahead_of_blob(
            &record->chunk_index, download->remote->secret != NULL, AHEAD_INDEX_BYTES);
    if (!read_all_ahead(&reading, error))
        g_clear_pointer(&result.manifest, manifest_unref);
    return result.manifest;
}

static char *mark_path(const Download *download, const RecordPatch *patch, PatchMark mark)
{
    const Digest id = patch->table.count ? patch->table.parts[0].hash : patch->from;
    g_autofree char *name =
        g_strconcat(digest_hex(&id).text, mark == PATCH_BEGUN ? ".begun" : ".spent", NULL);
    return download_spool_path(download, name);
}

void download_mark(Download *download, const RecordPatch *patch, PatchMark mark)
{
    if (!download->uses_spool || !fs_make_folders(download->spool, NULL))
        return;
    g_autofree char *path = mark_path(download, patch, mark);
    g_autoptr(File) file = file_open(path, FILE_MODE_REPLACE, NULL);
    if (!file)
        g_info("a patch's mark was not saved");
}

gboolean download_has_mark(const Download *download, const RecordPatch *patch, PatchMark mark)
{
    g_autofree char *path = mark_path(download, patch, mark);
    return fs_type(path) == FS_FILE;
}
