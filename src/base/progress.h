/*
 * What blocking work tells its front end, and how the front end stops it.
 *
 * Workers write from any thread; the front end polls a snapshot and pops notices. Every function
 * but progress_read takes NULL, for work that nobody watches.
 */
#pragma once

#include "base/fail.h"

typedef enum {
    PHASE_IDLE,
    PHASE_CHECK,    /* asking the mirrors */
    PHASE_SCAN,     /* hashing files that are already here */
    PHASE_DOWNLOAD, /* fetching and patching, which overlap */
    PHASE_COPY,     /* copying files that are already here */
    PHASE_COMMIT,
    PHASE_PACK, /* the publisher's phases from here on */
    PHASE_REBUILD,
    PHASE_DIFF,
    PHASE_TEST,
    PHASE_UPLOAD,
} Phase;

typedef struct {
    Phase phase;
    guint64 done, total; /* bytes of this phase, earlier runs' too; a total of 0 is unknown */
    double speed;        /* of `done`, in bytes a second, smoothed */
    gint64 seconds_left; /* -1 while unknown */
    gint64 retry_in;     /* seconds until the network is tried again; -1 while it works */
    guint64 downloaded;  /* since progress_new, headers included */
    guint64 requests;
} ProgressSnapshot;

/* Something that the user should know, though the work goes on. */
typedef struct {
    const char *code; /* a static, untranslated word for scripts, such as "displaced" */
    char *message;
} Notice;

typedef struct Progress Progress;

Progress *progress_new(void);
void progress_free(Progress *progress);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Progress, progress_free)

void progress_begin(Progress *progress, Phase phase, guint64 total);
/* Corrects an estimate. */
void progress_set_total(Progress *progress, guint64 total);
/* Every phase that begins from now on shows as `phase`, until that is PHASE_IDLE. */
void progress_show_as(Progress *progress, Phase phase);
void progress_add(Progress *progress, guint64 done);
/* Work that an earlier run did: it counts as done, but not towards the speed. */
void progress_add_earlier(Progress *progress, guint64 done);
/* Shows at least this much as done in this phase, ahead of the workers that will count it. */
void progress_set_least(Progress *progress, guint64 done);
/* Downloads from now on are one part of a longer one, with this many bytes before and after. */
void progress_frame_download(Progress *progress, guint64 before, guint64 after);
void progress_count_download(Progress *progress, guint64 bytes);
void progress_count_request(Progress *progress);
/* `when` is on g_get_monotonic_time's clock; 0 says that the network works again. */
void progress_set_retry(Progress *progress, gint64 when);
ProgressSnapshot progress_read(Progress *progress);

/* A phase's untranslated word for scripts, and its translated title. */
const char *phase_name(Phase phase);
const char *phase_title(Phase phase);

void progress_notice(Progress *progress, const char *code, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
/* The oldest unread notice, or NULL. */
Notice *progress_pop_notice(Progress *progress);
void notice_free(Notice *notice);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Notice, notice_free)

/* Safe in a signal handler. */
void progress_cancel(Progress *progress);
gboolean progress_is_cancelled(Progress *progress);
/* Both give FAIL_CANCELLED once cancelled; the sleep wakes for that within 50 ms. */
MUST_CHECK gboolean progress_check(Progress *progress, GError **error);
MUST_CHECK gboolean progress_sleep(Progress *progress, gint64 milliseconds, GError **error);
