#include "publisher/ops/rollout.h"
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
    gboolean drop = call_has(call, "drop"), adjust = rollout.percent >= 0 || rollout.start;
    if (drop ? adjust : !adjust && !rollout.mandatory)
        return fail(error, FAIL_USAGE, _("Give either --drop, or a new --percent or --at."));
    g_autoptr(Repository) repository = open_to_write(call, error);
    return repository && describe_published(call, repository,
                                            (drop ? rollout_drop : rollout_adjust)(
                                                repository, &selector, &rollout, error));
}

const Command command_rollout = {
    .name = "rollout",
    .arguments = "REPO",
    .summary = N_("Widen, move or drop a channel's next release"),
    .description =
        N_("Players who are in a rollout stay in it as it widens. Those who have a release that is "
           "dropped go back to the live one. Narrowing a running rollout needs --force."),
    .options =
        (const Option[]){
            OPTION_CHANNEL,
            {"percent", "PERCENT", N_("The new share of players; 100 completes the rollout")},
            OPTION_AT,
            {"drop", NULL, N_("Take the release away")},
            OPTION_PLATFORMS,
            OPTION_MANDATORY,
            OPTION_PATCHES,
            OPTION_FORCE,
            OPTIONS_OF_WRITERS,
            {0},
        },
    .examples = "outrider-publish rollout repo --keys keys --channel stable --percent 50\n"
                "outrider-publish rollout repo --keys keys --channel stable --at now\n"
                "outrider-publish rollout repo --keys keys --channel stable --drop",
    .run = run,
};
