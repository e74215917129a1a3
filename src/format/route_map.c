#include "format/route_map.h"

#include "format/fields.h"
#include "format/record.h"
#include "format/refuse.h"
#include "format/table.h"

#include <string.h>

#define LEAST_PATCH_SIZE 3

static const TableKind kind = {"ORRM", N_("the route map"), ROUTE_MAP_MAX_SIZE};

BuildKey build_key(const Digest *manifest)
{
    BuildKey key = 0;
    memcpy(&key, manifest, sizeof key);
    return key;
}

static void release_clear(gpointer release)
{
    g_array_unref(((MapRelease *)release)->patches);
}

RouteMap *route_map_new(void)
{
    RouteMap *map = g_new(RouteMap, 1);
    map->releases = g_array_new(FALSE, FALSE, sizeof(MapRelease));
    g_array_set_clear_func(map->releases, release_clear);
    return map;
}

GArray *route_map_add(RouteMap *map, BuildKey build, const BlobPart *record)
{
    const MapRelease release = {build, *record, g_array_new(FALSE, FALSE, sizeof(MapPatch))};
    g_array_append_val(map->releases, release);
    return release.patches;
}

/* `keys` has those that were spelt out so far. A number counts back from the last of them. */
static BuildKey read_key(Wire *in, GArray *keys)
{
    guint back = (guint)wire_number_to(in, keys->len);
    if (back)
        return g_array_index(keys, BuildKey, keys->len - back);
    BuildKey key = 0;
    const guint8 *bytes = wire_bytes(in, sizeof key);
    if (bytes)
        memcpy(&key, bytes, sizeof key);
    g_array_append_val(keys, key);
    return key;
}

static gboolean read_release(Wire in, GArray *keys, RouteMap *map)
{
    BuildKey build = read_key(&in, keys);
    BlobPart record = {.size = (guint32)wire_number_to(&in, RECORD_MAX_SIZE)};
    record.hash = wire_digest(&in);
    GArray *patches = route_map_add(map, build, &record);
    guint64 count = wire_number_to(&in, MIN(RECORD_MAX_PATCHES, wire_left(&in) / LEAST_PATCH_SIZE));
    for (guint64 i = 0; i < count; i++) {
        MapPatch patch = {.from = read_key(&in, keys)};
        patch.bytes = wire_number_to(&in, FIELD_MAX_NUMBER);
        patch.work = wire_number_to(&in, FIELD_MAX_NUMBER);
        g_array_append_val(patches, patch);
    }
    return !in.bad && record.size;
}

RouteMap *route_map_parse(GBytes *bytes, GError **error)
{
    Wire in;
    guint count = 0;
    if (!table_open(&kind, bytes, &in, error) ||
        !table_count(&kind, &in, ROUTE_MAP_MAX_RELEASES, DIGEST_SIZE, &count, error))
        return NULL;
    g_autoptr(RouteMap) map = route_map_new();
    g_autoptr(GArray) keys = g_array_new(FALSE, FALSE, sizeof(BuildKey));
    for (guint i = 0; i < count; i++) {
        if (!read_release(wire_block(&in), keys, map)) {
            refuse_malformed(error, _(kind.title));
            return NULL;
        }
    }
    return g_steal_pointer(&map);
}

/* `numbers` tells, from 1, in what order the keys were spelt out. */
static void put_key(GByteArray *out, GHashTable *numbers, const BuildKey *key)
{
    guint count = g_hash_table_size(numbers);
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(numbers, key));
    wire_put_number(out, number ? count + 1 - number : 0);
    if (number)
        return;
    g_byte_array_append(out, (const guint8 *)key, sizeof *key);
    g_hash_table_insert(numbers, (gpointer)key, GUINT_TO_POINTER(count + 1));
}

GBytes *route_map_write(const RouteMap *map)
{
    GByteArray *out = table_begin(&kind);
    g_autoptr(GByteArray) record = g_byte_array_new();
    g_autoptr(GHashTable) numbers = g_hash_table_new(g_int64_hash, g_int64_equal);
    wire_put_number(out, map->releases->len);
    for (guint i = 0; i < map->releases->len; i++) {
        const MapRelease *release = &g_array_index(map->releases, MapRelease, i);
        put_key(record, numbers, &release->build);
        wire_put_number(record, release->record.size);
        wire_put_digest(record, &release->record.hash);
        wire_put_number(record, release->patches->len);
        for (guint p = 0; p < release->patches->len; p++) {
            const MapPatch *patch = &g_array_index(release->patches, MapPatch, p);
            put_key(record, numbers, &patch->from);
            wire_put_number(record, patch->bytes);
            wire_put_number(record, patch->work);
        }
        table_put_record(out, record);
    }
    return g_byte_array_free_to_bytes(out);
}

void route_map_free(RouteMap *map)
{
    if (!map)
        return;
    g_array_unref(map->releases);
    g_free(map);
}
