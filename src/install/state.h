/*
 * The list of releases: the installed one, and then those that were left, the latest first.
 *
 * A new list is written ahead and published by a rename, so that nothing after a commit point needs
 * disk space. A spare copy stands in for a torn one.
 */
#pragma once

#include "base/digest.h"
#include "base/fail.h"
#include "format/component.h"

/* A release that the folder holds, or once held. */
typedef struct {
    char *version, *channel;
    guint64 serial;
    Digest manifest;
    GBytes *record;       /* the caller's own, kept unread; may be NULL */
    ComponentSet omitted; /* the manifest's components that the folder goes without */
} Installed;

typedef enum {
    COMMIT_FORWARD,
    COMMIT_ROLLBACK, /* the release that is left does not become install_previous */
} CommitKind;

typedef struct {
    Installed installed;
    gboolean rolled_back; /* it was left by a rollback */
} Held;

/* An array of Held; empty when both copies are lost. With `mend`, rewrites a lost one. */
GPtrArray *state_load(const char *dir, gboolean mend, GError **error);
/* The list as it is once `release` has been committed. */
GPtrArray *state_after(const GPtrArray *releases, const Installed *release, CommitKind kind);
gboolean state_equal(const GPtrArray *a, const GPtrArray *b);

MUST_CHECK gboolean state_prepare(const char *dir, const GPtrArray *releases, GError **error);
/* Makes the prepared list the real one, durably. Doing it twice does no harm. */
MUST_CHECK gboolean state_publish(const char *dir, GError **error);
/* For after publishing. A failure is only logged. */
void state_save_spare(const char *dir, const GPtrArray *releases);
/* Removes every copy, the real one last. */
MUST_CHECK gboolean state_remove(const char *dir, GError **error);
