/*
 * One user's sessions with a game's account servers.
 *
 * A session belongs to one server and one account. The password is never kept. A remembered
 * session is in the system's secret store, or where there is none in a file that only the user
 * can read, with a notice that says so; any other lasts as long as the Accounts.
 *
 * Threads may share an Accounts, and processes its folder. `server` is the account server's URL:
 * FAIL_USAGE unless it is HTTPS or on this machine, FAIL_NETWORK when it does not answer.
 */
#pragma once

#include "format/profile.h"
#include "net/http.h"

typedef struct Accounts Accounts;

/*
 * Touches no file, keyring or network. `profile` must outlive the result. `folder` is for this
 * game and user alone, and is made when it is first needed.
 */
Accounts *accounts_new(const Profile *profile, const char *folder, Http *http);
void accounts_free(Accounts *accounts);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Accounts, accounts_free)

typedef struct {
    const char *user, *password;
    const char *code; /* the second factor, or NULL */
    gboolean remember;
} Credentials;

/*
 * Makes the account the current one. Never sends the password twice, as failures count towards a
 * lockout. FAIL_SIGN_IN with the server's reason; *needs_code says that it wants the second factor.
 */
MUST_CHECK gboolean accounts_sign_in(Accounts *accounts, const char *server,
                                     const Credentials *credentials, gboolean *needs_code,
                                     Progress *progress, GError **error);
/* A NULL user, here and below, is the current account. Having no session is no error. */
MUST_CHECK gboolean accounts_sign_out(Accounts *accounts, const char *server, const char *user,
                                      GError **error);
/* Those that have a session, the current one first. Reads one small file, and no keyring. */
GStrv accounts_list(Accounts *accounts, const char *server);

/* Both give FAIL_SIGN_IN with the server's reasons when it refuses. */
MUST_CHECK gboolean accounts_register(Accounts *accounts, const char *server, const char *user,
                                      const char *password, Progress *progress, GError **error);
MUST_CHECK gboolean accounts_forgot_password(Accounts *accounts, const char *server,
                                             const char *user, Progress *progress, GError **error);

typedef struct {
    char *user;
    char *text;
    gint64 expires;  /* Unix time by this machine's clock; 0 when the server did not say */
    gint64 renew_at; /* when to ask again, on g_get_monotonic_time's clock; G_MAXINT64 for never */
} AccessToken;

/*
 * A token with as much of its life ahead as can be had. Waits about `timeout_ms` for the server;
 * when that is out of reach, a token that is still valid will do. FAIL_SIGN_IN when there is no
 * session, or the server has ended it, which alone makes Outrider forget it.
 */
AccessToken *accounts_token(Accounts *accounts, const char *server, const char *user,
                            gint64 timeout_ms, Progress *progress, GError **error);
void access_token_free(AccessToken *token);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AccessToken, access_token_free)
