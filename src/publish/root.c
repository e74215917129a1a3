#include "publish/commands.h"
#include "publish/key_common.h"

#define NONE "none"

static const char *const *read_list(const Call *call, const char *option)
{
    const char *const *values = call_values(call, option);
    if (!*values)
        return NULL;
    return g_str_equal(*values, NONE) && !values[1] ? values + 1 : values;
}

static void describe(Call *call, const Root *root)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (guint i = 0; i < root->channels->len; i++)
        g_strv_builder_add(builder, ((const RootChannel *)root->channels->pdata[i])->name);
    g_auto(GStrv) channels = g_strv_builder_end(builder);
    g_auto(GStrv) mirrors = root->mirrors ? g_strdupv(root->mirrors) : g_new0(char *, 1);
    g_autofree char *channel_list = g_strjoinv(", ", channels);
    g_autofree char *mirror_list = g_strjoinv(", ", mirrors);

    call_say(call, _("Channels that launchers list: %s"), *channels ? channel_list : "—");
    call_say(call, _("Mirrors beside the profile's: %s"), *mirrors ? mirror_list : "—");
    call_say(call, _("Account server in place of the profile's: %s"),
             root->account_url ? root->account_url : "—");
    call_set_texts(call, "channels", (const char *const *)channels);
    call_set_texts(call, "mirrors", (const char *const *)mirrors);
    call_set_text(call, "account_url", root->account_url);
    call_set_number(call, "root", root->version);
}

static gboolean run(Call *call, GError **error)
{
    const char *account_url = call_value(call, "account-url");
    RootChanges changes = {
        .mirrors = read_list(call, "url"),
        .channels = read_list(call, "offer"),
        .account_url = g_strcmp0(account_url, NONE) == 0 ? "" : account_url,
    };
    gboolean changing = changes.mirrors || changes.channels || changes.account_url;
    g_autoptr(Repository) repository =
        changing ? open_to_write(call, error) : open_to_read(call, error);
    if (!repository)
        return FALSE;
    guint before = repository->root->version;
    if (changing && !rekeying_change_root(repository, &changes, error))
        return FALSE;
    describe(call, repository->root);
    return !changing || finish_root(call, repository, before);
}

const Command command_root = {
    .name = "root",
    .arguments = "REPO",
    .summary = N_("Show or change the mirrors, account server and channels that launchers know"),
    .description = N_("Installed launchers learn of a change from their present mirrors, so keep "
                      "one of those up for a while. Each option replaces its whole list, and "
                      "“none” empties it. A change needs the root keys."),
    .options =
        (const Option[]){
            {"url", "URL", N_("A mirror beside those of the profile"), OPTION_REPEATS},
            {"account-url", "URL", N_("The account server, in place of the profile's")},
            {"offer", "C", N_("A channel that launchers list"), OPTION_REPEATS},
            OPTIONS_OF_WRITERS,
            {0},
        },
    .examples =
        "outrider-publish root repo\n"
        "outrider-publish root repo --keys keys --url https://mirror.example.com/mygame\n"
        "outrider-publish root repo --keys keys --offer stable --offer beta --offer nightly",
    .run = run,
};
