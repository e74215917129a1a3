#include "publisher/make/costs.h"

#include "base/parallel.h"
#include "delta/weigh.h"
#include "fetch/documents.h"

/* What a chunk's entry in the index weighs, near enough. */
#define INDEX_BYTES_FOR_A_CHUNK 66

guint64 costs_of_chunks(const Release *release, const Release *old, const Layout *whole,
                        const gboolean *wanted, guint64 *costs)
{
    g_autoptr(Layout) source = layout_patch_source(old->manifest);
    g_autoptr(GHashTable) held = g_hash_table_new(digest_hash, digest_equal);
    for (guint i = 0; i < old->chunks->len; i++)
        g_hash_table_add(held, &g_array_index(old->chunks, Chunk, i).hash);

    guint64 bytes =
        blob_size(&release->record->manifest) + blob_size(&release->record->chunk_index);
    for (guint i = 0; i < release->chunks->len; i++) {
        Chunk *chunk = &g_array_index(release->chunks, Chunk, i);
        guint index = layout_index_at(whole, chunk->offset);
        if ((wanted && !wanted[index]) || layout_find(source, &whole->contents[index].hash))
            continue;
        guint64 cost = INDEX_BYTES_FOR_A_CHUNK;
        cost += g_hash_table_add(held, &chunk->hash) ? chunk->piece.size : 0;
        bytes += cost;
        if (costs)
            costs[index] += cost;
    }
    return bytes;
}

void costs_of_components(const Layout *whole, const guint64 *costs, guint64 *parts)
{
    for (guint i = 0; i < whole->count; i++)
        if (components_sole(whole->contents[i].components) >= 0)
            parts[components_sole(whole->contents[i].components)] += costs[i];
}

typedef struct {
    const ObjectStore *store;
    const GArray *segments;
    const Layout *whole, *output;
    const gboolean *wanted;
    Progress *progress;
    GMutex mutex; /* guards what follows */
    guint64 *costs;
    guint64 skipped; /* the payloads that no wanted content needs */
} PatchPricer;

typedef struct {
    const PatchSegment *segment;
    const GArray *sizes;
    guint64 *shares;
} Weighing;

static gboolean weigh(gpointer user, guint index, const guint8 *payload, GError **error)
{
    const Weighing *weighing = user;
    delta_weigh(weighing->segment->kind, payload, weighing->segment->payload.size,
                (const guint64 *)weighing->sizes->data, weighing->sizes->len, weighing->shares);
    return TRUE;
}

static gboolean price_segment(gpointer user, gsize index, guint worker, GError **error)
{
    PatchPricer *pricer = user;
    const PatchSegment *segment = &g_array_index(pricer->segments, PatchSegment, index);
    if (segment->offset + segment->size > pricer->output->size)
        return fail(error, FAIL_DAMAGED, _("The patch is damaged. Download it or make it again."));
    g_autoptr(GArray) sizes = g_array_new(FALSE, FALSE, sizeof(guint64));
    g_autoptr(GArray) places = g_array_new(FALSE, FALSE, sizeof(guint));
    gboolean is_wanted = FALSE;
    for (LayoutWalk walk = layout_walk(pricer->output, segment->offset, segment->size);
         layout_step(&walk);) {
        guint place =
            (guint)(layout_find(pricer->whole, &walk.content->hash) - pricer->whole->contents);
        g_array_append_val(places, place);
        g_array_append_val(sizes, walk.size);
        is_wanted |= pricer->wanted[place];
    }
    g_autofree guint64 *shares = g_new0(guint64, MAX(sizes->len, 1));
    shares[0] = segment->payload.size;
    Weighing weighing = {segment, sizes, shares};
    if (is_wanted && sizes->len > 1 && segment->payload.size &&
        !repo_read_pieces(&pricer->store->source, &segment->payload, 1, weigh, &weighing,
                          pricer->progress, error))
        return FALSE;

    g_mutex_lock(&pricer->mutex);
    pricer->skipped += is_wanted ? 0 : segment->payload.size;
    for (guint i = 0; is_wanted && i < places->len; i++)
        pricer->costs[g_array_index(places, guint, i)] += shares[i];
    g_mutex_unlock(&pricer->mutex);
    return TRUE;
}

gboolean costs_of_patch(const StoredPatch *stored, const Layout *whole, const gboolean *wanted,
                        guint64 *costs, guint64 *bytes, Progress *progress, GError **error)
{
    g_autoptr(PatchTable) table =
        repo_read_patch_table(&stored->store->source, stored->patch, progress, error);
    if (!table)
        return FALSE;
    g_autoptr(Layout) source = layout_patch_source(stored->old);
    g_autoptr(Layout) output = layout_patch_output(stored->new, source);
    PatchPricer pricer = {stored->store, table->contents, whole,         output,
                          wanted,        progress,        .costs = costs};
    g_mutex_init(&pricer.mutex);
    gboolean priced = parallel_run(table->contents->len, parallel_cores(), price_segment, &pricer,
                                   progress, error);
    g_mutex_clear(&pricer.mutex);
    *bytes = stored->patch->bytes - pricer.skipped;
    return priced;
}
