#include "delta/transform/container/claims.h"

#include "base/parallel.h"
#include "delta/ranges.h"
#include "delta/transform/container/find.h"
#include "delta/transform/container/proofs.h"

/* A block's place in the header and the player's time are wasted on one that is cheap as it is. */
#define LEAST_BLOCK_COST 96
#define MICROSECONDS_PER_COST 28
#define LEAST_CLAIM_COST (8u << 10)
/* After this many failures in a row the blocks come from another library, so few more are tried. */
#define MAX_FAILURES 4
#define RETRY_INTERVAL 32
/* Blocks this close are one run of containers, and a run this long gets segments of its own. */
#define RUN_GAP (1u << 20)
#define LEAST_FENCED_RUN (4u << 20)
/* Both variants end a segment where a claimed range ends, so a later patch can reuse each alone. */
#define LONGEST_JOINED (8u << 20)
/* Each may hold one unpacked block. */
#define MAX_THREADS 8

/* The costly blocks that begin in one segment, and that can be rebuilt. */
typedef struct {
    GArray *blocks;
    guint64 cost;
} ProvenBlocks;

typedef struct {
    const Claims *claims;
    const Window *window;
    GPtrArray *segments;
    ProvenBlocks *findings; /* one for each */
} WindowSurvey;

Claims *claims_new(const DeltaInput *new, DeltaProofs *proofs, Progress *progress, GError **error)
{
    GArray *blocks = container_find_blocks(new, progress, error);
    if (!blocks)
        return NULL;
    Claims *claims = g_new(Claims, 1);
    *claims = (Claims){new,    proofs,       progress,
                       blocks, ranges_new(), g_array_new(FALSE, FALSE, sizeof(Block))};
    return claims;
}

void claims_free(Claims *claims)
{
    g_array_unref(claims->blocks);
    g_array_unref(claims->ranges);
    g_array_unref(claims->proven);
    g_free(claims);
}

void claims_add_rules(const Claims *claims, SegmentRules *rules)
{
    g_autoptr(GArray) runs = ranges_new();
    rules->longest_atom = BLOCK_PAGE;
    for (guint i = 0; i < claims->blocks->len; i++) {
        const DeltaRange *stored = &g_array_index(claims->blocks, Block, i).stored;
        g_array_append_vals(rules->atoms, stored, 1);
        ranges_add(runs, *stored, RUN_GAP);
    }
    for (guint i = 0; i < runs->len; i++) {
        if (g_array_index(runs, DeltaRange, i).size >= LEAST_FENCED_RUN)
            g_array_append_val(rules->fences, g_array_index(runs, DeltaRange, i));
    }
}

/* Tries *likely first and then the other levels, the usual ones before the rare. */
static gboolean find_level(Block *block, const guint8 *plain, const guint8 *stored, Packing *likely)
{
    const guint levels[] = {*likely - PACKING_DEFLATE_1 + 1, 6, 9, 1, 5, 7, 8, 4, 3, 2};
    for (guint i = 0; i < G_N_ELEMENTS(levels); i++) {
        block->packing = PACKING_DEFLATE_1 + levels[i] - 1;
        if ((!i || levels[i] != levels[0]) &&
            packing_rebuilds(block->packing, plain, block->plain_size, stored,
                             block->stored.size)) {
            *likely = block->packing;
            return TRUE;
        }
    }
    return FALSE;
}

static gboolean prove(const Claims *claims, Block *block, const guint8 *stored, Packing *likely)
{
    g_autofree guint8 *plain = g_malloc(block->plain_size);
    if (!block_unpack(block->packing, stored, block->stored.size, plain, block->plain_size))
        return FALSE;
    gboolean proven = packing_is_deflate(block->packing)
                          ? packing_has_zlib() && find_level(block, plain, stored, likely)
                          : packing_rebuilds(block->packing, plain, block->plain_size, stored,
                                             block->stored.size);
    if (proven && claims->proofs && block->plain_size <= BLOCK_PAGE)
        proofs_add(claims->proofs, claims->new, block, plain);
    return proven;
}

/* Where the window ends, a repeat begins or bytes are skipped, from one segment on. */
static guint64 claimable_end(const GPtrArray *segments, guint index)
{
    guint64 end = 0;
    for (; index < segments->len; index++) {
        const Segment *segment = segments->pdata[index];
        if (segment->info.kind == KIND_REPEAT || (end && segment->offset != end))
            break;
        end = segment->offset + segment->size;
    }
    return end;
}

static gboolean survey_segment(gpointer user, gsize index, guint worker, GError **error)
{
    const WindowSurvey *survey = user;
    const Claims *claims = survey->claims;
    const Window *window = survey->window;
    const Segment *segment = survey->segments->pdata[index];
    ProvenBlocks *finding = &survey->findings[index];
    guint64 end = claimable_end(survey->segments, (guint)index);
    Packing likely = PACKING_DEFLATE_6;
    guint failures = 0;
    for (guint i = ranges_find(claims->blocks, segment->offset); i < claims->blocks->len; i++) {
        Block block = g_array_index(claims->blocks, Block, i);
        if (block.stored.offset >= segment->offset + segment->size ||
            range_end(&block.stored) > end)
            break;
        if (block.stored.offset < segment->offset || block.plain_size < LEAST_BLOCK_SIZE)
            continue;
        guint32 at = (guint32)(block.stored.offset - window->offset);
        guint64 cost = matches_raw_size(window->matches, at, at + (guint32)block.stored.size);
        if (cost < LEAST_BLOCK_COST +
                       packing_work(block.packing, block.plain_size) / MICROSECONDS_PER_COST)
            continue;
        if (!progress_check(claims->progress, error))
            return FALSE;
        gboolean worth_trying = failures < MAX_FAILURES || failures % RETRY_INTERVAL == 0;
        failures =
            worth_trying && prove(claims, &block, window->data + at, &likely) ? 0 : failures + 1;
        if (!failures) {
            g_array_append_val(finding->blocks, block);
            finding->cost += cost;
        }
    }
    return TRUE;
}

static void add_range(GArray *ranges, DeltaRange range)
{
    DeltaRange *last = ranges->len ? &g_array_index(ranges, DeltaRange, ranges->len - 1) : NULL;
    if (last && range_end(last) == range.offset && last->size + range.size <= LONGEST_JOINED)
        last->size += range.size;
    else
        g_array_append_val(ranges, range);
}

/* Claims all or none of the segments from `first` on that long blocks tie together. Gives their
 * end. */
static guint take_group(Claims *claims, const WindowSurvey *survey, guint first)
{
    guint64 cost = 0, reach = 0;
    guint end = first;
    for (gboolean tied = TRUE; tied; end++) {
        const Segment *segment = survey->segments->pdata[end];
        const GArray *blocks = survey->findings[end].blocks;
        cost += survey->findings[end].cost;
        if (blocks->len)
            reach = range_end(&g_array_index(blocks, Block, blocks->len - 1).stored);
        tied = reach > segment->offset + segment->size;
    }
    if (cost < LEAST_CLAIM_COST)
        return end;
    DeltaRange range = {((const Segment *)survey->segments->pdata[first])->offset};
    for (guint i = first; i < end; i++) {
        Segment *segment = survey->segments->pdata[i];
        const GArray *blocks = survey->findings[i].blocks;
        segment->info.variants = DELTA_PLAIN;
        range.size += segment->size;
        g_array_append_vals(claims->proven, blocks->data, blocks->len);
    }
    add_range(claims->ranges, range);
    return end;
}

gboolean claims_take(Claims *claims, const Window *window, GPtrArray *segments, GError **error)
{
    if (!claims->blocks->len)
        return TRUE;
    g_autofree ProvenBlocks *findings = g_new0(ProvenBlocks, segments->len);
    for (guint i = 0; i < segments->len; i++)
        findings[i].blocks = g_array_new(FALSE, FALSE, sizeof(Block));
    WindowSurvey survey = {claims, window, segments, findings};
    gboolean surveyed = parallel_run(segments->len, MIN(parallel_cores(), MAX_THREADS),
                                     survey_segment, &survey, claims->progress, error);
    for (guint i = 0; surveyed && i < segments->len;)
        i = take_group(claims, &survey, i);
    for (guint i = 0; i < segments->len; i++)
        g_array_unref(findings[i].blocks);
    return surveyed;
}
