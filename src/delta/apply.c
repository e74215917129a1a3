#include "delta/apply.h"

#include "delta/delta.h"
#include "delta/kinds.h"
#include "delta/transform/container/apply.h"
#include "delta/transform/container/packing.h"
#include "delta/transform/exe/apply.h"

struct DeltaApplier {
    EditsDecoder *decoder;
};

typedef struct {
    KindApply apply;
    gboolean fits_container;
} Kind;

typedef struct {
    DeltaUses use;
    const char *name;
    gboolean (*works_here)(void); /* NULL for one that works everywhere */
} UseName;

static const UseName use_names[] = {
    {USES_X86_64, "x86-64"},       {USES_UNITYFS, "unityfs"},
    {USES_MIXING, "mixing"},       {USES_X86_FILTER, "x86-filter"},
    {USES_CONTAINER, "container"}, {USES_DEFLATE, "deflate", packing_has_zlib},
};

static gboolean apply_edits(EditsDecoder *decoder, Wire payload, const DeltaJob *job,
                            GError **error)
{
    const DeltaInput *source = delta_kind_reads_new(job->kind) ? job->new : job->old;
    g_assert(source);
    return edits_decoder_load(decoder, payload, kind_last_method(job->kind), job->size, source,
                              error) &&
           edits_decoder_run(decoder, NULL, job->write, job->user, error);
}

static gboolean apply_container(EditsDecoder *decoder, Wire payload, const DeltaJob *job,
                                GError **error);

static const Kind kinds[] = {
    [KIND_EDITS] = {apply_edits, .fits_container = TRUE},
    [KIND_REPEAT] = {apply_edits},
    [KIND_X86_64] = {exe_apply, .fits_container = TRUE},
    [KIND_UNITYFS] = {apply_container},
    [KIND_CODED_EDITS] = {apply_edits, .fits_container = TRUE},
    [KIND_CODED_X86_64] = {exe_apply, .fits_container = TRUE},
    [KIND_CONTAINER] = {apply_container},
};

static gboolean apply_inner(EditsDecoder *decoder, Wire payload, const DeltaJob *job,
                            GError **error)
{
    if (!delta_kind_is_known(job->kind) || !kinds[job->kind].fits_container)
        return fail_payload(error);
    return kinds[job->kind].apply(decoder, payload, job, error);
}

static gboolean apply_container(EditsDecoder *decoder, Wire payload, const DeltaJob *job,
                                GError **error)
{
    return container_apply(decoder, payload, job, apply_inner, error);
}

gboolean delta_kind_is_known(guint kind)
{
    return kind < G_N_ELEMENTS(kinds) && kinds[kind].apply;
}

gboolean delta_kind_reads_new(guint kind)
{
    return kind == KIND_REPEAT;
}

GStrv delta_uses_names(DeltaUses uses)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (guint i = 0; i < G_N_ELEMENTS(use_names); i++) {
        if (uses & use_names[i].use)
            g_strv_builder_add(names, use_names[i].name);
    }
    return uses ? g_strv_builder_end(names) : NULL;
}

DeltaUses delta_uses_of_names(GStrv names)
{
    DeltaUses uses = 0;
    for (guint i = 0; names && i < G_N_ELEMENTS(use_names); i++) {
        if (g_strv_contains((const char *const *)names, use_names[i].name))
            uses |= use_names[i].use;
    }
    return uses;
}

gboolean delta_transform_is_known(const char *name)
{
    for (guint i = 0; i < G_N_ELEMENTS(use_names); i++) {
        if (g_str_equal(use_names[i].name, name))
            return !use_names[i].works_here || use_names[i].works_here();
    }
    return FALSE;
}

DeltaApplier *delta_applier_new(void)
{
    DeltaApplier *applier = g_new(DeltaApplier, 1);
    applier->decoder = edits_decoder_new();
    return applier;
}

void delta_applier_free(DeltaApplier *applier)
{
    edits_decoder_free(applier->decoder);
    g_free(applier);
}

gboolean delta_apply(DeltaApplier *applier, const DeltaJob *job, GError **error)
{
    if (!delta_kind_is_known(job->kind) || job->payload_size > DELTA_MAX_PAYLOAD)
        return fail_payload(error);
    Wire payload = wire_over(job->payload, job->payload_size);
    return kinds[job->kind].apply(applier->decoder, payload, job, error);
}
