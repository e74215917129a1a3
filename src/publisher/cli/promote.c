#include "publisher/ops/promote.h"
#include "publisher/build/project_file.h"
#include "publisher/cli/commands.h"
#include "publisher/cli/common.h"
#include "publisher/cli/describe.h"
#include "publisher/cli/values.h"

static gboolean run(Call *call, GError **error)
{
    ReleaseSelector from = read_selector(call, "from");
    RolloutOptions rollout;
    g_autoptr(Project) project = NULL;
    if (!read_rollout(call, EFFORT_FULL, &rollout, error) ||
        (rollout.start && !project_file_load(&project, error)) ||
        !read_encryption(call, project, &rollout, error))
        return FALSE;
    g_autoptr(Repository) repository = open_to_write(call, error);
    return repository && check_private(call, repository, call_value(call, "to"), error) &&
           describe_published(
               call, repository,
               promote_run(repository, &from, call_value(call, "to"), &rollout, error));
}

const Command command_promote = {
    .name = "promote",
    .arguments = "REPO",
    .summary = N_("Offer one channel's release on another"),
    .description = N_("The build stays the same, byte for byte, and gets patches from the "
                      "destination's last releases. Launchers download a scheduled release ahead "
                      "of its time. Out of a private channel, only this one release is copied."),
    .options =
        (const Option[]){
            {"from", "C", N_("The channel that has the release"), OPTION_REQUIRED},
            {"to", "C", N_("The channel that gets it"), OPTION_REQUIRED},
            {"version", "V", N_("This release, not the live one")},
            OPTION_PLATFORMS,
            OPTION_ROLLOUT,
            OPTION_AT,
            OPTIONS_OF_ENCRYPTION,
            OPTION_MANDATORY,
            OPTIONS_OF_EFFORT,
            OPTION_PRIVATE,
            OPTION_PUBLIC,
            OPTION_FORCE,
            OPTIONS_OF_WRITERS,
            {0},
        },
    .examples = "outrider-publish promote repo --keys keys --from beta --to stable\n"
                "outrider-publish promote repo --keys keys --from beta --to stable --version 1.2.0 "
                "--rollout 10 --at 2027-03-01T18:00Z",
    .run = run,
};
