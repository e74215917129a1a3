#include "publisher/repository/head_routes.h"

#include "fetch/documents.h"

/* About as far back as a chain reaches. Every player who needs a chain downloads the map. */
#define MAPPED_RELEASES 256
#define MAPPED_PATCHES 128
#define SHORTEST_CHAIN_RELEASES 3

static const MapRelease *find_release(const RouteMap *map, const BlobPart *record)
{
    for (guint i = 0; map && i < map->releases->len; i++) {
        const MapRelease *release = &g_array_index(map->releases, MapRelease, i);
        if (digest_equal(&release->record.hash, &record->hash))
            return release;
    }
    return NULL;
}

static void add_patches(GArray *patches, const Record *record)
{
    for (guint i = 0; i < record->patches->len && patches->len < MAPPED_PATCHES; i++) {
        const RecordPatch *patch = record->patches->pdata[i];
        if (record_patch_is_install(patch))
            continue;
        const MapPatch mapped = {build_key(&patch->from), patch->bytes, patch->work};
        g_array_append_val(patches, mapped);
    }
}

/* A damaged record is left out: `verify` tells of it, and it must not hold up a hotfix. */
static gboolean add_release(RouteMap *map, const RouteMap *last, const ChannelHead *head,
                            const ReleaseRef *release, Progress *progress, GError **error)
{
    const BlobPart *part = release->record.parts;
    BuildKey build = build_key(&release->manifest);
    const MapRelease *known = find_release(last, part);
    if (known) {
        g_array_append_vals(route_map_add(map, build, part), known->patches->data,
                            known->patches->len);
        return TRUE;
    }
    g_autoptr(GError) cause = NULL;
    g_autoptr(Record) record = repo_read_record(&head->store->source, release, progress, &cause);
    if (record)
        add_patches(route_map_add(map, build, part), record);
    return record || repo_is_unusable(cause) || fail_with(error, &cause);
}

gboolean head_routes_store(ChannelHead *head, Progress *progress, GError **error)
{
    Blob *blob = &head->file->routes;
    g_autoptr(GPtrArray) releases = channel_head_releases(head);
    if (storage_is_dry_run(head->store->storage) || g_str_equal(head->channel, CHANNEL_LAUNCHER) ||
        (!blob->count && releases->len < SHORTEST_CHAIN_RELEASES))
        return TRUE;
    if (!object_store_drain(head->store, progress, error))
        return FALSE;
    g_autoptr(RouteMap) last =
        blob->count ? repo_read_route_map(&head->store->source, blob, progress, NULL) : NULL;
    g_autoptr(RouteMap) map = route_map_new();
    for (guint i = 0; i < MIN(releases->len, MAPPED_RELEASES); i++) {
        if (!add_release(map, last, head, releases->pdata[i], progress, error))
            return FALSE;
        /* No chain ends in a live release that has no patches. */
        if (!i && (!map->releases->len || !((MapRelease *)map->releases->data)->patches->len)) {
            blob_clear(blob);
            return TRUE;
        }
    }
    g_autoptr(GBytes) bytes = route_map_write(map);
    return object_store_put_blob(head->store, bytes, blob, progress, error);
}
