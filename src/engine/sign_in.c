#include "engine/sign_in.h"

#include "engine/account_server.h"
#include "engine/remote.h"

static Remote *account_remote(Launcher *launcher, const Install *install, const Choice *choice)
{
    const Installed *current = install_current(install);
    return remote_for(launcher, install, choice,
                      choice->pin && current ? current->channel : choice->channel);
}

static char *server_of_remote(const Remote *remote)
{
    g_auto(ChannelSettings) settings = remote_settings(remote);
    return g_steal_pointer(&settings.account_url);
}

char *account_server_of(Launcher *launcher, const Install *install, const Choice *choice)
{
    g_autoptr(Remote) remote = account_remote(launcher, install, choice);
    return server_of_remote(remote);
}

/* With `ask`, a channel that was never checked is checked now, as it may name its own server. */
static char *find_server(Launcher *launcher, gboolean ask, Progress *progress, GError **error)
{
    g_autoptr(Install) install = launcher_open_install(launcher, INSTALL_LOOK, progress, error);
    if (!install)
        return NULL;
    g_autoptr(Choice) choice = choice_load(launcher, install);
    g_autoptr(Remote) remote = account_remote(launcher, install, choice);
    mirrors_set_patience(remote->mirrors, PATIENCE_QUICK);
    if (ask && !remote->file &&
        !(remote_check(remote, progress, NULL) && remote_keep(remote, install, NULL)))
        g_info("the channel is out of reach, so the account server is the one last known");

    char *server = server_of_remote(remote);
    if (!server)
        return fail_null(error, FAIL_USAGE,
                         _("This game has no account server, so there is no need to sign in."));
    return server;
}

gboolean launcher_sign_in(Launcher *launcher, const SignIn *form, gboolean *needs_code,
                          Progress *progress, GError **error)
{
    *needs_code = FALSE;
    g_autofree char *server = find_server(launcher, TRUE, progress, error);
    const Credentials credentials = {form->user, form->password, form->code, form->remember};
    return server &&
           accounts_sign_in(launcher->accounts, server, &credentials, needs_code, progress, error);
}

gboolean launcher_sign_out(Launcher *launcher, const char *user, GError **error)
{
    g_autofree char *server = find_server(launcher, FALSE, NULL, NULL);
    return !server || accounts_sign_out(launcher->accounts, server, user, error);
}

GStrv launcher_accounts(Launcher *launcher)
{
    g_autofree char *server = find_server(launcher, FALSE, NULL, NULL);
    return server ? accounts_list(launcher->accounts, server) : g_new0(char *, 1);
}

const char *launcher_account_link(Launcher *launcher, AccountHelp help)
{
    const ProfileAccount *account = &launcher->profile->account;
    return texts_get(help == ACCOUNT_CREATE ? account->register_link : account->forgot_link,
                     launcher_language(launcher));
}

gboolean launcher_create_account(Launcher *launcher, const char *user, const char *password,
                                 Progress *progress, GError **error)
{
    g_autofree char *server = find_server(launcher, TRUE, progress, error);
    return server && accounts_register(launcher->accounts, server, user, password, progress, error);
}

gboolean launcher_forgot_password(Launcher *launcher, const char *user, Progress *progress,
                                  GError **error)
{
    g_autofree char *server = find_server(launcher, TRUE, progress, error);
    return server && accounts_forgot_password(launcher->accounts, server, user, progress, error);
}
