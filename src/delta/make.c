#include "delta/delta.h"

#include "delta/pass.h"
#include "delta/ranges.h"

/* Copying, hashing and writing this many bytes takes about as long as unpacking one. */
#define OUTPUT_DIVISOR 16

typedef struct {
    const DeltaInput *old, *new;
    Progress *progress;
} Maker;

static gboolean encode(gpointer self, Draft *draft, GError **error)
{
    Maker *maker = self;
    gboolean repeat = draft->segment.kind == KIND_REPEAT;
    Sources sources = {repeat ? maker->new : maker->old, draft->matches};
    g_autoptr(Edits) edits = edits_new(&sources, draft->data, draft->size, error);
    if (!edits)
        return FALSE;
    draft_put_edits(draft, edits);
    if (!repeat)
        draft_note_sources(draft);
    draft->segment.hash = digest_of(draft->data, draft->size);
    progress_add(maker->progress, draft->size);
    return TRUE;
}

gboolean delta_make(const DeltaInput *old, const DeltaInput *new, DeltaVariant variants,
                    DeltaEmit emit, gpointer user, Progress *progress, GError **error)
{
    Maker maker = {old, new, progress};
    g_autoptr(GArray) none = ranges_new();
    Pass pass = {old,  new,     {none, none, OUTPUT_DIVISOR}, TRUE, encode, &maker, emit,
                 user, progress};
    return pass_run(&pass, error);
}
