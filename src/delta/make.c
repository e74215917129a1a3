#include "delta/make.h"

#include "delta/delta.h"
#include "delta/encode/match_filter.h"
#include "delta/encode/pass.h"
#include "delta/transform/container/make.h"
#include "delta/transform/exe/make.h"

/* Copying, hashing and writing this many bytes takes about as long as unpacking one. */
#define OUTPUT_DIVISOR 16
#define SMALLEST_CODERS (USES_MIXING | USES_X86_FILTER)

/*
 * Where it can describe a KIND_EDITS segment better, it replaces *edits and perhaps the matches.
 * One that needs the player's help also starts the payload, and sets the kind, uses and work.
 */
typedef gboolean (*Transform)(Segment *segment, const DeltaInput *old, const DeltaInput *new,
                              Edits **edits, GError **error);

/* Tried in order, until one has changed the kind. Inside a container, they see unpacked spaces. */
static const Transform transforms[] = {exe_improve, match_filter_try};

typedef struct {
    const DeltaInput *old, *new;
    DeltaUses plain_coders, smallest_coders;
    Claims *claims; /* NULL when only the plain variant is wanted */
    Progress *progress;
    gboolean hasty;
} Maker;

static Edits *describe(Segment *segment, const DeltaInput *old, const DeltaInput *new,
                       GError **error)
{
    MatchSources sources = {old, segment->matches};
    g_autoptr(Edits) edits = edits_new(&sources, segment->data, segment->size, error);
    if (!edits)
        return NULL;
    for (guint i = 0; i < G_N_ELEMENTS(transforms) && segment->info.kind == KIND_EDITS; i++) {
        if (!transforms[i](segment, old, new, &edits, error))
            return NULL;
    }
    if (segment->info.kind != KIND_REPEAT)
        segment_note_sources(segment);
    return g_steal_pointer(&edits);
}

static gboolean encode_inner(Segment *segment, const DeltaInput *old, const DeltaInput *new,
                             GError **error)
{
    g_autoptr(Edits) edits = describe(segment, old, new, error);
    if (edits)
        segment_put_edits(segment, edits, SMALLEST_CODERS);
    return edits != NULL;
}

static gboolean encode(gpointer self, Segment *segment, GError **error)
{
    const Maker *maker = self;
    gboolean repeat = segment->info.kind == KIND_REPEAT;
    g_autoptr(Edits) edits = describe(segment, repeat ? maker->new : maker->old, maker->new, error);
    if (!edits)
        return FALSE;
    segment->info.hash = digest_of(segment->data, segment->size);
    if (maker->hasty)
        edits_hurry(edits);
    if (repeat)
        segment_put_edits(segment, edits, 0);
    else
        segment_put_variants(segment, edits, maker->plain_coders, maker->smallest_coders);
    progress_add(maker->progress, segment->size);
    return TRUE;
}

static gboolean preview(gpointer self, const Window *window, GPtrArray *segments, GError **error)
{
    const Maker *maker = self;
    return !maker->claims || claims_take(maker->claims, window, segments, error);
}

gboolean delta_make(const DeltaInput *old, const DeltaInput *new, DeltaEffort effort,
                    DeltaProofs *proofs, DeltaEmit emit, gpointer user, Progress *progress,
                    GError **error)
{
    g_auto(SegmentRules) rules = segment_rules_new(OUTPUT_DIVISOR);
    g_autoptr(Claims) claims = NULL;
    if (effort == DELTA_BOTH_VARIANTS) {
        claims = claims_new(new, proofs, progress, error);
        if (!claims)
            return FALSE;
        claims_add_rules(claims, &rules);
    }
    DeltaUses plain_coders = old->size ? 0 : USES_X86_FILTER;
    /* Nothing is mixed where nothing is matched. */
    DeltaUses smallest_coders = claims && old->size ? SMALLEST_CODERS : plain_coders;
    Maker maker = {old,    new,      plain_coders,         smallest_coders,
                   claims, progress, effort == DELTA_HASTY};
    Pass pass = {old,  new,  &rules,  .find_repeats = TRUE, preview, encode, &maker,
                 emit, user, progress};
    return pass_run(&pass, error) &&
           (!claims || container_make(old, claims, encode_inner, emit, user, error));
}
