#include "engine/update/route.h"

#include "delta/apply.h"
#include "delta/delta.h"

/* What a core makes of chunks in a millisecond. */
#define CHUNK_BYTES_A_MILLISECOND 700000
/* A change of way loses what is half done, so the new one must take this part of the time. */
#define CLEAR_GAIN 0.9
/* What one more step costs for its record and the headers of its requests. */
#define STEP_BYTES 5000
/* The least that chunks cost for their index and its two requests. */
#define INDEX_BYTES 2000
/* A direct patch under this is not worth a search for a chain. */
#define SEARCHED_FROM_BYTES 100000
/* A segment is fetched whole for one file in it, so chunks of this part of a patch beat it. */
#define LITTLE_LEFT 4
/* A patch from nothing takes nothing from seeds, so they may be this part of what is missing. */
#define NEGLIGIBLE_SEEDS 10

static gboolean is_usable(const RecordPatch *patch, const Digest *from)
{
    for (GStrv name = patch->uses; name && *name; name++)
        if (!delta_transform_is_known(*name) && !g_str_equal(*name, PATCH_USES_COMPONENTS))
            return FALSE;
    return digest_equal(&patch->from, from);
}

/* Seconds, or bytes where only those count or can be told. */
static double cost_of(guint64 bytes, guint64 work, const RouteConditions *conditions)
{
    if (conditions->smallest || conditions->speed < 1)
        return (double)bytes;
    double fetching = (double)bytes / conditions->speed;
    double applying = (double)work / 1000 / conditions->cores;
    /* The two overlap, but for the first download and the last segment. */
    return MAX(fetching, applying) + MIN(fetching, applying) / 4;
}

static double patch_cost(const RecordPatch *patch, const RouteConditions *conditions)
{
    if (patch == conditions->begun && !conditions->smallest)
        return 0;
    return cost_of(patch->bytes, patch->work, conditions);
}

static const RecordPatch *plainest(const Record *record, const Digest *from)
{
    const RecordPatch *best = NULL;
    for (guint i = 0; i < record->patches->len; i++) {
        const RecordPatch *patch = record->patches->pdata[i];
        if (is_usable(patch, from) && (!best || patch->work < best->work))
            best = patch;
    }
    return best;
}

static PatchChoice with_fallback(const Record *record, const RecordPatch *patch)
{
    const RecordPatch *plain = patch ? plainest(record, &patch->from) : NULL;
    return (PatchChoice){patch, plain == patch ? NULL : plain};
}

PatchChoice route_choose_patches(const Record *record, const Digest *from,
                                 const RouteConditions *conditions)
{
    const RecordPatch *best = NULL;
    for (guint i = 0; i < record->patches->len; i++) {
        const RecordPatch *patch = record->patches->pdata[i];
        if (is_usable(patch, from) &&
            (!best || patch_cost(patch, conditions) < patch_cost(best, conditions)))
            best = patch;
    }
    return with_fallback(record, best);
}

/* Gives its cost, which is G_MAXDOUBLE when it does not lead to the release. */
static double plan_install(const Record *record, const RecordPatch *patch,
                           const RouteConditions *conditions, InstallChoice *choice)
{
    *choice = (InstallChoice){with_fallback(record, patch), .bytes = patch->bytes};
    double cost = cost_of(patch->bytes, patch->work, conditions);
    if (patch->to.size) {
        choice->onward = route_choose_patches(record, &patch->to.id, conditions);
        const RecordPatch *onward = choice->onward.first;
        if (!onward)
            return G_MAXDOUBLE;
        choice->bytes += onward->bytes;
        cost += cost_of(onward->bytes, onward->work, conditions);
    }
    return choice->bytes < record->install_bytes ? cost : G_MAXDOUBLE;
}

InstallChoice route_choose_install(const Record *record, const RouteConditions *conditions)
{
    gboolean is_timed = !conditions->smallest && conditions->speed >= 1;
    const RecordPatch *only = NULL;
    if (!is_timed && !conditions->smallest)
        only = conditions->begun ? conditions->begun : plainest(record, PATCH_FROM_NOTHING);
    InstallChoice best = {0};
    double least =
        cost_of(record->install_bytes, record->size / CHUNK_BYTES_A_MILLISECOND, conditions) *
        (is_timed && conditions->chunks_begun ? CLEAR_GAIN : 1);
    for (guint i = 0; i < record->patches->len; i++) {
        const RecordPatch *patch = record->patches->pdata[i];
        if (!is_usable(patch, PATCH_FROM_NOTHING) || (only && patch != only))
            continue;
        InstallChoice choice;
        double cost = plan_install(record, patch, conditions, &choice) *
                      (is_timed && patch == conditions->begun ? CLEAR_GAIN : 1);
        if (cost < least) {
            best = choice;
            least = cost;
        }
    }
    return best;
}

/* The best way to a build that has been found so far. */
typedef struct {
    BuildKey build; /* first: the arrival is its own key */
    double cost;
    RouteWay way;
} Arrival;

static double step_cost(guint64 bytes, guint64 work, const RouteConditions *conditions)
{
    gboolean is_timed = !conditions->smallest && conditions->speed >= 1;
    return cost_of(STEP_BYTES + bytes, work, conditions) + (is_timed ? conditions->round_trip : 0);
}

static void note_arrival(GHashTable *arrivals, const Arrival *arrival)
{
    const Arrival *known = g_hash_table_lookup(arrivals, arrival);
    if (!known || arrival->cost < known->cost)
        g_hash_table_add(arrivals, g_memdup2(arrival, sizeof *arrival));
}

/* One round of Bellman-Ford: the arrivals with one step more than those in `arrivals` may have. */
static void step_further(GHashTable *arrivals, const RouteMap *map,
                         const RouteConditions *conditions)
{
    g_autoptr(GArray) further = g_array_new(FALSE, FALSE, sizeof(Arrival));
    for (guint i = 0; i < map->releases->len; i++) {
        const MapRelease *release = &g_array_index(map->releases, MapRelease, i);
        Arrival best = {release->build, G_MAXDOUBLE};
        for (guint p = 0; p < release->patches->len; p++) {
            const MapPatch *patch = &g_array_index(release->patches, MapPatch, p);
            const Arrival *start = g_hash_table_lookup(arrivals, &patch->from);
            double step = step_cost(patch->bytes, patch->work, conditions);
            if (start && start->cost + step < best.cost)
                best = (Arrival){release->build, start->cost + step, start->way};
        }
        best.way.releases[best.way.count++] = release;
        if (best.cost < G_MAXDOUBLE)
            g_array_append_val(further, best);
    }
    for (guint i = 0; i < further->len; i++)
        note_arrival(arrivals, &g_array_index(further, Arrival, i));
}

gboolean route_may_be_beaten(const RecordPatch *direct, const RouteConditions *conditions)
{
    return conditions->smallest && direct->plain_only && direct->bytes >= SEARCHED_FROM_BYTES;
}

RouteWay route_find_way(const RouteMap *map, const Digest *from, const Record *target,
                        const RouteConditions *conditions)
{
    g_autoptr(GHashTable) arrivals =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    note_arrival(arrivals, &(Arrival){build_key(from)});
    for (guint steps = 1; steps < ROUTE_MAX_STEPS; steps++)
        step_further(arrivals, map, conditions);

    Arrival best = {.cost = G_MAXDOUBLE};
    for (guint i = 0; i < target->patches->len; i++) {
        const RecordPatch *patch = target->patches->pdata[i];
        BuildKey key = build_key(&patch->from);
        const Arrival *start = g_hash_table_lookup(arrivals, &key);
        double step = step_cost(patch->bytes, patch->work, conditions);
        if (start && is_usable(patch, &patch->from) && start->cost + step < best.cost)
            best = (Arrival){0, start->cost + step, start->way};
    }
    return best.way;
}

static guint64 share(guint64 amount, guint64 part, guint64 whole)
{
    return part >= whole ? amount : (guint64)((double)amount * (double)part / (double)whole);
}

guint64 route_as_chunks(const Record *record, guint component, guint64 size)
{
    RecordComponent part = {.size = record->size, .install_bytes = record->install_bytes};
    if (component && component <= record->components->len)
        part = g_array_index(record->components, RecordComponent, component - 1);
    return size ? share(part.install_bytes, size, part.size) : 0;
}

/* `chunks` is an upper bound: what the seeds would save is known only once they have been read. */
static gboolean beats_chunks(const RecordPatch *patch, guint64 other_bytes, guint64 chunks,
                             const RouteNeed *need)
{
    if (record_patch_is_install(patch) && need->seeds > need->missing / NEGLIGIBLE_SEEDS)
        return FALSE;
    if (other_bytes || record_patch_is_install(patch))
        return patch->bytes + other_bytes + need->unpatched.bytes < chunks;
    /*
     * The publisher keeps a direct patch only if it beats the chunks that differ. So those can win
     * only when most of its output is here already.
     */
    return patch->bytes + need->unpatched.bytes <
           need->fetched + MAX(need->missing, chunks) + INDEX_BYTES;
}

RouteEstimate route_estimate(const Record *record, const RecordPatch *patch, guint64 other_bytes,
                             const RouteNeed *need)
{
    if (!need->missing)
        return (RouteEstimate){ROUTE_LOCAL, 0};
    guint64 chunks = route_as_chunks(record, 0, need->missing);
    guint64 chunks_left = chunks - share(chunks, need->staged, need->missing);
    guint64 patches = patch ? patch->bytes + other_bytes : 0;
    if (!patch || !beats_chunks(patch, other_bytes, chunks, need) ||
        (need->inherited && chunks_left + INDEX_BYTES < patches / LITTLE_LEFT))
        return (RouteEstimate){ROUTE_CHUNKS, chunks_left};

    /* A lost file that the release rewrites is in the patch already. */
    guint64 rest = need->unpatched.bytes;
    rest += MIN(route_as_chunks(record, 0, need->lost), chunks - MIN(chunks, patches + rest));
    /* The patch goes first, so what is staged counts first as its work. */
    guint64 patched = need->missing - MIN(need->missing, need->unpatched.size + need->lost);
    guint64 beyond = need->staged - MIN(need->staged, patched);
    if (need->staged)
        patches -= share(patches, need->staged, patched);
    rest -= share(rest, beyond, need->missing - patched);
    return (RouteEstimate){ROUTE_PATCH, patches + rest};
}
