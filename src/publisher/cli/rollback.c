#include "publisher/ops/rollback.h"
#include "publisher/cli/commands.h"
#include "publisher/cli/common.h"
#include "publisher/cli/describe.h"
#include "publisher/cli/values.h"

static gboolean run(Call *call, GError **error)
{
    ReleaseSelector selector = read_selector(call, "channel");
    RolloutOptions rollout;
    if (!read_rollout(call, EFFORT_NEAR, &rollout, error))
        return FALSE;
    g_autoptr(Repository) repository = open_to_write(call, error);
    return repository && describe_published(call, repository,
                                            rollback_run(repository, &selector, &rollout, error));
}

const Command command_rollback = {
    .name = "rollback",
    .arguments = "REPO",
    .summary = N_("Take a channel's players back to an earlier release"),
    .description = N_("With no --version, this ends a running rollout, or else goes to the last "
                      "release that was not itself rolled back. A scheduled release stays in "
                      "place."),
    .options =
        (const Option[]){
            OPTION_CHANNEL,
            {"version", "V", N_("The release to go back to")},
            OPTION_PLATFORMS,
            OPTION_MANDATORY,
            OPTION_PATCHES,
            OPTION_FORCE,
            OPTIONS_OF_WRITERS,
            {0},
        },
    .examples = "outrider-publish rollback repo --keys keys --channel stable\n"
                "outrider-publish rollback repo --keys keys --channel stable --version 1.0.0 "
                "--mandatory",
    .run = run,
};
