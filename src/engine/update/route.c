#include "engine/update/route.h"

#include "delta/apply.h"
#include "delta/delta.h"

static gboolean is_usable(const RecordPatch *patch, const Digest *from)
{
    for (GStrv name = patch->uses; name && *name; name++)
        if (!delta_transform_is_known(*name) && !g_str_equal(*name, PATCH_USES_COMPONENTS))
            return FALSE;
    return digest_equal(&patch->from, from);
}

static double cost(const RecordPatch *patch, const RouteConditions *conditions)
{
    if (conditions->smallest)
        return (double)patch->bytes;
    if (patch == conditions->begun)
        return 0;
    double fetching = (double)patch->bytes / conditions->speed;
    double applying = (double)patch->work / 1000 / conditions->cores;
    /* The two overlap, but for the first download and the last segment. */
    return MAX(fetching, applying) + MIN(fetching, applying) / 4;
}

PatchChoice route_choose_patches(const Record *record, const Digest *from,
                                 const RouteConditions *conditions)
{
    const RecordPatch *best = NULL, *plainest = NULL;
    for (guint i = 0; i < record->patches->len; i++) {
        const RecordPatch *patch = record->patches->pdata[i];
        if (!is_usable(patch, from))
            continue;
        if (!best || cost(patch, conditions) < cost(best, conditions))
            best = patch;
        if (!plainest || patch->work < plainest->work)
            plainest = patch;
    }
    return (PatchChoice){best, plainest == best ? NULL : plainest};
}

static guint64 share(guint64 amount, guint64 part, guint64 whole)
{
    return part >= whole ? amount : (guint64)((double)amount * (double)part / (double)whole);
}

RouteEstimate route_estimate(const Record *record, const RecordPatch *patch, guint64 missing,
                             guint64 staged)
{
    if (!missing)
        return (RouteEstimate){ROUTE_LOCAL, 0};
    /*
     * The publisher keeps a patch only if it beats the chunks that differ. So chunks can win only
     * when most of its output is here already, and then this upper bound for them shows it.
     */
    RouteEstimate estimate = {ROUTE_CHUNKS, share(record->install_bytes, missing, record->size)};
    if (patch && patch->bytes < MAX(missing, estimate.download_size))
        estimate = (RouteEstimate){ROUTE_PATCH, patch->bytes};
    estimate.download_size -= share(estimate.download_size, staged, missing);
    return estimate;
}
