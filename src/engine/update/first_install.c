#include "engine/update/first_install.h"

#include "base/parallel.h"
#include "fetch/from_chunks.h"

/* How often the way may change, on a link whose speed keeps changing. */
#define MAX_TURNS 3
/* Enough to tell a local network from a home line, and little to lose. */
#define PROBE_BYTES (192u << 10)

typedef struct {
    const FirstInstall *install;
    RouteConditions conditions;
} Planning;

static InstallChoice choose(const Planning *planning)
{
    RouteConditions conditions = planning->conditions;
    conditions.speed = download_link(planning->install->download).speed;
    return route_choose_install(planning->install->record, &conditions);
}

static gboolean is_still_best(gpointer user)
{
    const Planning *planning = user;
    return choose(planning).patches.first == planning->conditions.begun;
}

/* Chunks are likely to win only near the mirror, and a patch's first segments would be too slow. */
static gboolean probe(const Planning *planning, Assembly *assembly, Progress *progress,
                      GError **error)
{
    const FirstInstall *install = planning->install;
    LinkQuality link = download_link(install->download);
    return install->smallest || planning->conditions.begun || !link.nearby || link.speed >= 1 ||
           assembly_sample_chunks(assembly, install->record, PROBE_BYTES, progress, error);
}

static gboolean follow(const FirstInstall *install, const InstallChoice *choice, Assembly *assembly,
                       Progress *progress, GError **error)
{
    if (!choice->patches.first)
        return assembly_fill_from_chunks(assembly, install->record, NULL, progress, error);
    if (choice->onward.first) {
        g_autoptr(Chain) chain = chain_new_install(install->download, install->record, choice);
        chain_select(chain, install->manifest);
        return chain_apply(chain, assembly, install->place, progress, error);
    }
    const PatchStep step = {install->download, install->record, choice->patches,
                            .locate = install->place->locate, .user = install->place->user};
    return step_apply(&step, assembly, progress, error);
}

gboolean first_install_fill(FirstInstall *install, Assembly *assembly, Progress *progress,
                            GError **error)
{
    Planning planning = {
        install,
        {.cores = parallel_cores(),
         .smallest = install->smallest,
         .begun = step_begun(install->download, install->record, PATCH_FROM_NOTHING)},
    };
    if (!probe(&planning, assembly, progress, error))
        return FALSE;
    for (guint turn = 0;; turn++) {
        InstallChoice choice = choose(&planning);
        planning.conditions.begun = choice.patches.first;
        planning.conditions.chunks_begun = !choice.patches.first;
        install->route = choice.patches.first ? ROUTE_PATCH : ROUTE_CHUNKS;
        g_info("installing by %s at %.0f bytes a second",
               choice.patches.first ? "a patch" : "chunks", download_link(install->download).speed);

        AssemblyWatch watch = {is_still_best, &planning};
        assembly_watch(assembly, turn < MAX_TURNS ? &watch : NULL);
        gboolean followed = follow(install, &choice, assembly, progress, error);
        assembly_watch(assembly, NULL);
        if (!followed || !watch.stopped || !assembly_pending(assembly))
            return followed;
    }
}
