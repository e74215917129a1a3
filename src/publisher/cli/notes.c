#include "publisher/ops/notes.h"
#include "publisher/cli/commands.h"
#include "publisher/cli/common.h"
#include "publisher/cli/values.h"

static gboolean run(Call *call, GError **error)
{
    g_auto(Notes) notes = {0};
    if (!read_notes(call, "notes", &notes, error))
        return FALSE;
    const ReleaseSelector selector = read_selector(call, "channel");
    gboolean changed = FALSE;
    g_autoptr(Repository) repository = open_to_write(call, error);
    g_autoptr(GPtrArray) heads =
        repository ? notes_correct(repository, &selector, &notes, &changed, error) : NULL;
    if (!heads)
        return FALSE;
    for (guint i = 0; i < heads->len; i++) {
        const ChannelHead *head = heads->pdata[i];
        call_say(call,
                 call_has(call, "dry-run") ? _("Channel %s, %s: %s would have these notes.")
                                           : _("Channel %s, %s: %s has these notes."),
                 head->channel, head->platform, selector.version);
        json_t *object = result_append(call, "channels");
        field_put_text(object, "channel", head->channel);
        field_put_text(object, "platform", head->platform);
    }
    call_set_text(call, "version", selector.version);
    call_set_flag(call, "changed", changed);
    return finish_writing(call);
}

const Command command_notes = {
    .name = "notes",
    .arguments = "REPO",
    .summary = N_("Correct a release's notes"),
    .description = N_("It needs no build, and changes nobody's version. Languages that are not "
                      "given keep their notes."),
    .options =
        (const Option[]){
            {"version", "V", N_("The release"), OPTION_REQUIRED},
            {"notes", "LANG=FILE", N_("Release notes, in Markdown"),
             OPTION_REQUIRED | OPTION_REPEATS},
            {"channel", "C", N_("Only this channel, not all")},
            OPTION_PLATFORMS,
            OPTIONS_OF_WRITERS,
            {0},
        },
    .examples = "outrider-publish notes repo --keys keys --version 1.0.0 --notes en=notes.md",
    .run = run,
};
