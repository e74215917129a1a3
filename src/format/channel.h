/* A channel file: what one channel offers on one platform. It owns all that it points to. */
#pragma once

#include "format/release_ref.h"
#include "format/settings.h"

#define CHANNEL_DEFAULT_LIFETIME (G_GINT64_CONSTANT(180) * 24 * 60 * 60)

/* What keeps a scheduled release secret: its new objects are stored only in encrypted parts. */
typedef struct {
    Digest id;
    GStrv sealed; /* the secret, for each of the channel's release keys */
    Blob table;   /* a LockTable */
    char *key;    /* in hexadecimal, once it is published; else NULL */
} ReleaseLock;

/* A release that only some installs take, or that starts later. */
typedef struct {
    ReleaseRef release;
    guint percent;      /* 0 to 100 */
    char *salt;         /* kept while a rollout widens, so that nobody drops out */
    gint64 start;       /* Unix time; 0 for at once */
    gboolean mandatory; /* for an install that takes it, every lower serial is unsupported */
    gboolean hotfixed;  /* the current release was published after it; only the publisher cares */
    ReleaseLock *lock;  /* or NULL. Until it has a key, the manifest and record are not written */
} NextRelease;

typedef struct {
    char *game, *channel, *platform;
    Digest repository; /* this and the next three are set by sign_channel */
    guint root_version;
    gboolean is_private;
    Digest access; /* access_code_digest of a private channel's code */
    guint64 sequence;
    gint64 expires; /* Unix time */

    ReleaseRef current;
    NextRelease *next;        /* or NULL */
    guint64 lowest_supported; /* a serial; 0 while every release is supported */
    Blob history;
    Blob routes; /* a RouteMap; empty while no player needs one */
    /* The lock that a release has had, for installs that downloaded it ahead; or NULL. */
    ReleaseLock *unlocked;
    char *unlocked_version;

    Texts *notice;
    gint64 notice_end;                         /* Unix time; 0 for until it is taken down */
    gint64 maintenance_start, maintenance_end; /* Unix time; an end of 0 for none */
    ChannelSettings settings;                  /* each that is set stands before the root's */
} ChannelFile;

ChannelFile *channel_file_new(const char *game, const char *channel, const char *platform);
/* The payload of an envelope. */
ChannelFile *channel_file_parse(GBytes *payload, GError **error);
GBytes *channel_file_write(const ChannelFile *file);
/* A new file with the same names and releases, and no notice or settings. */
ChannelFile *channel_file_copy_offers(const ChannelFile *file);
void channel_file_free(ChannelFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ChannelFile, channel_file_free)

/* For one that g_new0 made. Takes NULL. */
void next_release_free(NextRelease *next);
void release_lock_free(ReleaseLock *lock);

/* Whether its key is still to be published. */
gboolean next_release_is_locked(const NextRelease *next);
/* When players get it, as far as is known at `now`: a locked release is always still to come. */
gint64 next_release_start(const NextRelease *next, gint64 now);
