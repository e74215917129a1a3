#include "publisher/cli/commands.h"
#include "publisher/cli/common.h"
#include "publisher/cli/describe.h"
#include "publisher/cli/values.h"
#include "publisher/package/package.h"

/* Before the slow part, so that a wrong key or address costs nothing. */
static Repository *open_repository(Call *call, GError **error)
{
    g_autoptr(Repository) repository =
        open_place_to_write(call, call_value(call, "publish"), error);
    if (!repository || !repository_check_key(repository, CHANNEL_LAUNCHER, error))
        return NULL;
    return g_steal_pointer(&repository);
}

static gboolean deliver(Call *call, const Package *package, const char *folder, GError **error)
{
    g_auto(GStrv) paths = package_deliver(package, folder, call_progress(call), error);
    if (!paths)
        return FALSE;
    call_say(call, _("New players download:"));
    for (char **path = paths; *path; path++)
        call_say(call, "  %s", *path);
    call_set_texts(call, "files", (const char *const *)paths);
    return TRUE;
}

static gboolean run(Call *call, GError **error)
{
    RolloutOptions rollout;
    if (!read_rollout(call, EFFORT_NEAR, &rollout, error))
        return FALSE;
    if (!call_has(call, "publish") && (rollout.percent >= 0 || call_has(call, "keys")))
        return fail(error, FAIL_USAGE, _("--keys and --rollout also need --publish REPO."));
    g_autoptr(Repository) repository = NULL;
    if (call_has(call, "publish") && !(repository = open_repository(call, error)))
        return FALSE;

    const PackageOptions options = {
        .profile = call_argument(call, 0),
        .archive = call_argument(call, 1),
        .version = call_value(call, "version"),
        .signer = call_value(call, "sign"),
    };
    g_autoptr(Package) package = package_make(&options, call_progress(call), error);
    const char *folder = call_has(call, "output") ? call_value(call, "output") : ".";
    gboolean dry_run = call_has(call, "dry-run");
    if (!package || (!dry_run && !package_check_output(folder, error)))
        return FALSE;
    if (repository && !describe_published(call, repository,
                                          package_publish(package, repository, &rollout, error)))
        return FALSE;
    call_set_text(call, "version", package->version);
    call_set_text(call, "platform", package->platform);
    call_set_flag(call, "published", repository && !dry_run);
    return (dry_run || deliver(call, package, folder, error)) &&
           (repository || finish_writing(call));
}

const Command command_bundle = {
    .name = "bundle",
    .arguments = "PROFILE ARCHIVE",
    .summary = N_("Make your game's own launcher, for players to download"),
    .description = N_(
        "Joins the profile and its art to one of Outrider's archives. Linux gets a portable "
        "archive; Windows a zip and, where NSIS is installed, a Setup.exe. An installed launcher "
        "changes to the next one that is published."),
    .options =
        (const Option[]){
            {"version", "V", N_("Your name for this launcher"), OPTION_REQUIRED},
            {"output", "DIR", N_("Where the downloads go; by default the current folder")},
            {"sign", "PROGRAM",
             N_("Run this on each unsigned Windows program and DLL, to sign it")},
            {"publish", "REPO", N_("Also offer it to the launchers that players have"),
             OPTION_BARE},
            {"rollout", "PERCENT", N_("Offer it to only this share of them")},
            OPTION_FORCE,
            OPTIONS_OF_WRITERS,
            {0},
        },
    .examples = "outrider-publish bundle outrider.ini outrider-" OUTRIDER_VERSION
                "-windows-x86_64.zip --version 1\n"
                "outrider-publish bundle outrider.ini outrider-" OUTRIDER_VERSION
                "-linux-x86_64.tar.gz --version 2 --publish repo --keys keys",
    .run = run,
};
