#include "publisher/cli/commands.h"
#include "publisher/cli/common.h"
#include "term/term.h"

/* clang-format off */
static const Command *const commands[] = {
    &command_init,
    &command_release,
    &command_push,
    &command_notes,
    &command_promote,
    &command_rollout,
    &command_unlock,
    &command_rollback,
    &command_remove,
    &command_status,
    &command_compare,
    &command_export,
    &command_stats,
    &command_verify,
    &command_notice,
    &command_maintenance,
    &command_news_add,
&command_news_pin,
    &command_news_remove,
    &command_channel_set,
    &command_channel_remove,
    &command_private_create,
    &command_private_code,
    &command_private_replace,
    &command_renew,
    &command_prune,
    &command_sync,
    &command_bundle,
    &command_key_list,
    &command_key_add,
    &command_key_revoke,
    &command_key_rotate,
    &command_key_threshold,
    &command_key_passphrase,
    &command_root,
    &command_diff,
    &command_patch,
    NULL,
};
/* clang-format on */

static const Program program = {
    .name = "outrider-publish",
    .summary = N_("Turn a game's build into a signed release"),
    .description = N_("A repository is a set of static files that any web server, CDN or bucket "
                      "can serve. REPO is its folder, or s3://BUCKET/PREFIX with the usual AWS_* "
                      "variables. REPO and --keys may be left out where outrider-publish.ini, in "
                      "the working folder or above it, gives them."),
    .commands = commands,
    .examples = "outrider-publish init repo --game mygame --keys keys --url "
                "https://cdn.example.com/mygame --profile outrider.ini\n"
                "outrider-publish release 1.0.0 --channel beta\n"
                "outrider-publish promote --from beta --to stable\n"
                "outrider-publish status",
    .complete = complete_from_project,
};

int main(int argc, char **argv)
{
    return term_main(&program, argc, argv);
}
