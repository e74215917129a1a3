#include "publisher/ops/remove.h"
#include "base/units.h"
#include "publisher/cli/commands.h"
#include "publisher/cli/common.h"
#include "publisher/cli/describe.h"
#include "publisher/cli/describe_audience.h"
#include "publisher/cli/values.h"

static gboolean run(Call *call, GError **error)
{
    const char *version = call_value(call, "version");
    g_autoptr(Repository) repository = open_to_write(call, error);
    g_auto(Removed) removed = {0};
    if (!repository || !remove_run(repository, version, &removed, error))
        return FALSE;
    json_object_set_new(call_result(call), "channels", json_array());
    for (guint i = 0; i < removed.heads->len; i++) {
        json_t *object = result_append(call, "channels");
        describe_head(call, removed.heads->pdata[i], repository_now(repository), object);
        describe_audience(call, removed.heads->pdata[i], repository_now(repository), object);
    }
    call_set_text(call, "version", version);
    call_set_number(call, "deleted_objects", removed.deleted.objects);
    call_set_number(call, "deleted_bytes", (gint64)removed.deleted.bytes);
    if (call_has(call, "dry-run")) {
        call_say(call, _("%s would be taken out of every channel, and its files deleted."),
                 version);
        return finish_writing(call);
    }
    call_say(call, _("%s is out of every channel, and its files are deleted."), version);
    call_say(call, _("Now sync each mirror, and purge the whole repository from the CDN's cache. "
                     "If the bucket keeps old versions of files, delete those. Players keep what "
                     "they have downloaded, so replace any secret that the build held."));
    call_say(call,
             _("Then push the live build again, to make up for the patches that went through %s."),
             version);
    return finish_writing(call);
}

const Command command_remove = {
    .name = "remove",
    .arguments = "REPO",
    .summary = N_("Take a leaked release out for good"),
    .description =
        N_("It goes from every channel and platform, with its patches and all bytes that no other "
           "release has. Whatever else nothing needs is deleted too, with no grace period. The "
           "version's name stays taken. A removal that was stopped is finished by running it "
           "again."),
    .options =
        (const Option[]){
            {"version", "V", N_("The release to remove"), OPTION_REQUIRED},
            OPTION_FORCE,
            OPTIONS_OF_WRITERS,
            {0},
        },
    .examples = "outrider-publish remove repo --keys keys --version 1.1.0",
    .run = run,
};
