/*
 * One channel of the game's repository, as far as it may be believed.
 *
 *   remote_new -> [remote_check] -> [remote_keep] -> remote_free
 *
 * A new Remote holds the root and the channel file that earlier runs accepted, and has used no
 * network. A check only ever replaces them with later ones.
 */
#pragma once

#include "engine/channel_selection.h"
#include "engine/counting.h"
#include "fetch/decrypt.h"
#include "format/channel.h"
#include "net/collector.h"
#include "net/fetch_document.h"

typedef struct {
    Launcher *launcher;
    char *channel; /* NULL until a check has found the channel of a new access code */
    char *code;    /* NULL for a public channel */
    Mirrors *mirrors;
    RepoSource source; /* the channel's objects, decrypted */
    RepoSource stored; /* the same as the mirrors have them */
    Secret *secret;    /* of an encrypted channel; else NULL */
    Decryptor *decryptor;
    gboolean will_stage; /* set by a caller that goes on to download the releases that it reads */

    Root *root;
    ChannelFile *file; /* NULL when none is known, or its key has been revoked since */
    gint64 now;        /* the server's time at the check; 0 before it */
    GBytes *root_envelope, *channel_envelope; /* for remote_keep; either may be NULL */

    Counting *counting;
    gboolean uncounted;   /* set by a caller that only looks at a channel */
    EarlyDocument *early; /* the last check's request for the channel file; it may still report */
    gint64 root_date;     /* the server's time when it was asked for a root, or 0 */
} Remote;

Remote *remote_new(Launcher *launcher, const Install *install, const char *channel,
                   const char *code);
/* For a channel with the code, if any, that `selection` has for it. */
Remote *remote_for(Launcher *launcher, const Install *install, const ChannelSelection *selection,
                   const char *channel);
void remote_free(Remote *remote);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Remote, remote_free)

/* What `stored` does, for a fetch whose path is within the channel's object store. */
MUST_CHECK gboolean remote_fetch_pieces(const Remote *remote, PieceFetch fetch, Progress *progress,
                                        GError **error);

/* Follows the chain of roots to the newest. */
MUST_CHECK gboolean remote_check_root(Remote *remote, Progress *progress, GError **error);
/* That, and then the channel file. FAIL_NO_CHANNEL when the mirrors have no such channel. */
MUST_CHECK gboolean remote_check(Remote *remote, Progress *progress, GError **error);
/* An expired channel file is a notice, or in strict mode FAIL_UNTRUSTED. */
MUST_CHECK gboolean remote_check_expiry(const Remote *remote, Progress *progress, GError **error);
gboolean remote_is_expired(const Remote *remote);
/* Remembers what was accepted, even by a check that then failed, so no run goes back behind it. */
MUST_CHECK gboolean remote_keep(const Remote *remote, Install *install, GError **error);

/* The channel's account server, arguments and environment, over the profile's. */
ChannelSettings remote_settings(const Remote *remote);
/* Only the account server of those, as a new string; NULL for none. */
char *remote_account_server(const Remote *remote);
/* Whether the channel file rules out a release that came from this channel. */
gboolean remote_rules_out(const Remote *remote, const Install *install, const Installed *release);
