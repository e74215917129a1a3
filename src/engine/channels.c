#include "engine/channels.h"

#include "engine/remote.h"
#include "engine/status.h"

gboolean launcher_refresh_channels(Launcher *launcher, Progress *progress, GError **error)
{
    g_autoptr(Install) install = launcher_open_install_if_free(launcher, progress, error);
    if (!install)
        return FALSE;
    g_autoptr(Remote) remote = remote_new(launcher, install, NULL, NULL);
    mirrors_set_retry_policy(remote->mirrors, RETRY_QUICK);
    return remote_check_root(remote, progress, error) && remote_keep(remote, install, error);
}

static Remote *remote_to_look_at(Launcher *launcher, const Install *install, const char *channel)
{
    Remote *remote = remote_new(launcher, install, channel, NULL);
    remote->uncounted = TRUE;
    mirrors_set_retry_policy(remote->mirrors, RETRY_QUICK);
    return remote;
}

GStrv launcher_find_public_channels(Launcher *launcher, Progress *progress, GError **error)
{
    g_autoptr(Status) status = launcher_status(launcher, progress, error);
    g_autoptr(Install) install =
        status ? launcher_open_install(launcher, INSTALL_LOOK, progress, error) : NULL;
    g_autoptr(Remote) server = install ? remote_to_look_at(launcher, install, NULL) : NULL;
    if (!server || !remote_check_root(server, progress, error))
        return NULL;
    g_autoptr(GStrvBuilder) found = g_strv_builder_new();
    for (GStrv name = status->channels; *name; name++) {
        /* The name of a private channel is no business of the mirrors'. */
        if (g_strv_contains((const char *const *)status->joined, *name))
            continue;
        g_autoptr(Remote) remote = remote_to_look_at(launcher, install, *name);
        if (remote_check(remote, progress, NULL))
            g_strv_builder_add(found, *name);
    }
    return progress_check(progress, error) ? g_strv_builder_end(found) : NULL;
}

static gboolean save_selection(Launcher *launcher, const Remote *remote, Progress *progress,
                               GError **error)
{
    g_autoptr(Install) install = launcher_open_install(launcher, INSTALL_CREATE, progress, error);
    if (!install)
        return FALSE;
    g_autoptr(ChannelSelection) selection = channel_selection_load(launcher, install);
    /* To join again with a replaced code, say, is no change of channel. */
    if (!g_str_equal(selection->channel, remote->channel) ||
        !g_str_equal(channel_selection_playing(selection, install), remote->channel))
        g_clear_pointer(&selection->pin, g_free);
    g_free(selection->channel);
    selection->channel = g_strdup(remote->channel);
    if (remote->code)
        g_hash_table_insert(selection->codes, g_strdup(remote->channel), g_strdup(remote->code));
    g_info("the channel is now %s", selection->channel);
    return remote_keep(remote, install, error) &&
           channel_selection_save(selection, launcher, install, error);
}

/* A channel that the root lists is no typing mistake, so it can be chosen offline. */
static gboolean check_exists(Remote *remote, Progress *progress, GError **error)
{
    if (remote->file || g_str_equal(remote->channel, launcher_profile(remote->launcher)->channel))
        return TRUE;
    if (!root_find_channel(remote->root, remote->channel))
        return remote_check(remote, progress, error);
    g_autoptr(GError) cause = NULL;
    mirrors_set_retry_policy(remote->mirrors, RETRY_QUICK);
    return remote_check(remote, progress, &cause) || fail_is(cause, FAIL_NETWORK) ||
           fail_with(error, &cause);
}

gboolean launcher_choose_channel(Launcher *launcher, const char *name, Progress *progress,
                                 GError **error)
{
    if (!name_check(NAME_CHANNEL, name, error))
        return FALSE;
    if (g_str_equal(name, CHANNEL_LAUNCHER))
        return fail(error, FAIL_USAGE,
                    _("The channel “%s” carries the launcher, not the game. Choose another."),
                    name);
    g_autoptr(Install) install = launcher_open_install(launcher, INSTALL_LOOK, progress, error);
    if (!install)
        return FALSE;
    g_autoptr(ChannelSelection) selection = channel_selection_load(launcher, install);
    g_autoptr(Remote) remote = remote_for(launcher, install, selection, name);

    return check_exists(remote, progress, error) &&
           save_selection(launcher, remote, progress, error);
}

gboolean launcher_join_channel(Launcher *launcher, const char *code, Progress *progress,
                               GError **error)
{
    g_autofree char *parsed = access_code_parse(code, error);
    g_autoptr(Install) install =
        parsed ? launcher_open_install(launcher, INSTALL_LOOK, progress, error) : NULL;
    if (!install)
        return FALSE;
    g_autoptr(Remote) probe = remote_new(launcher, install, NULL, parsed);
    if (!remote_check(probe, progress, error))
        return FALSE;
    /* Once more by name, which holds the file against the last one accepted for that channel. */
    g_autoptr(Remote) remote = remote_new(launcher, install, probe->channel, parsed);
    return remote_check(remote, progress, error) &&
           save_selection(launcher, remote, progress, error);
}

gboolean launcher_leave_channel(Launcher *launcher, const char *name, Progress *progress,
                                GError **error)
{
    g_autoptr(Install) install = launcher_open_install(launcher, INSTALL_EXISTING, progress, error);
    if (!install)
        return FALSE;
    g_autoptr(ChannelSelection) selection = channel_selection_load(launcher, install);
    if (!g_hash_table_remove(selection->codes, name))
        return fail(error, FAIL_USAGE,
                    _("No private channel “%s” has been joined here. Check the name in the list "
                      "of channels."),
                    name);
    if (g_str_equal(channel_selection_playing(selection, install), name))
        g_clear_pointer(&selection->pin, g_free);
    if (g_str_equal(selection->channel, name)) {
        g_free(selection->channel);
        selection->channel = g_strdup(launcher_profile(launcher)->channel);
    }
    return channel_selection_save(selection, launcher, install, error);
}
