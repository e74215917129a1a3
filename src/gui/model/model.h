/*
 * Everything that the window knows and decides, with no GTK, thread or clock of its own.
 *
 *   the player acts    model_press, model_run, …    jobs appear in model_take_job
 *   a job has run      model_finish                 more may appear
 *   time passes        model_wake, at model_next_wake
 *
 * Widgets read the fields and view_state.h, and change them only through these functions.
 */
#pragma once

#include "gui/model/feed_state.h"
#include "gui/model/job.h"
#include "gui/model/progress_estimate.h"

/* A game that fails sooner than this has probably not started at all. */
#define MODEL_EARLY_EXIT_SECONDS GAME_EARLY_EXIT_SECONDS

typedef enum {
    STATE_CHECKING,
    STATE_NOT_INSTALLED,
    STATE_WORKING, /* updating or repairing */
    STATE_RECONNECTING,
    STATE_PAUSED,
    STATE_BUSY, /* with something that cannot be paused, such as starting the game */
    STATE_READY,
    STATE_MAINTENANCE,
    STATE_RUNNING,
    STATE_FAILED,
} State;

/* What the main button does about a failure. */
typedef enum {
    REMEDY_RETRY,
    REMEDY_REPAIR,
    REMEDY_UPDATE,
    REMEDY_NEW_CODE,
} Remedy;

/* The panel in front of the window. */
typedef enum {
    DIALOG_NONE,
    DIALOG_SIGN_IN,
    DIALOG_SETTINGS,
    DIALOG_SET_ASIDE, /* the settings, opened at that page */
    DIALOG_CHANNELS,
    DIALOG_VERSIONS,
    DIALOG_COMPONENTS,          /* before the first install */
    DIALOG_LANGUAGE_COMPONENTS, /* those of `offered_language` */
    DIALOG_ARTICLE,
    DIALOG_NOTICE, /* the whole of the studio's notice */
    DIALOG_PREREQUISITES,
    /* The rest ask one question each. */
    DIALOG_ACCOUNT,
    DIALOG_CANCEL_INSTALL,
    DIALOG_CRASH,
    DIALOG_DELETE_SET_ASIDE,
    DIALOG_NO_ACCOUNT_SERVER,
    DIALOG_REPAIR,
    DIALOG_ROLLBACK,
    DIALOG_STOP_GAME,
    DIALOG_UNINSTALL,
} Dialog;

/* Something to tell the player once, in the toast. */
typedef struct {
    char *text;
    gboolean warning;
    Dialog leads_to; /* what its link opens; DIALOG_NONE for no link */
    gboolean offers_menu_entry;
} Message;

/* The dialog's request to a server, and the answer. */
typedef struct {
    Job *job; /* while it runs */
    char *error, *note;
    gboolean needs_code;  /* the second factor */
    gboolean unreachable; /* the account server did not answer */
    gboolean registered;  /* an account has just been made */
} Form;

typedef struct {
    const char *default_channel;
    gint64 now; /* Unix time; whoever drives the model keeps it current */

    Status *status;    /* NULL until the first job ends */
    GError *refusal;   /* why the engine would not start the installed game; may be NULL */
    gboolean dir_gone; /* the folder's drive is unplugged, so `status` is out of date */
    Outcome *outcome;  /* of the last check or update; may be NULL */
    Feed *feed;        /* may be NULL */
    guint feed_serial; /* grows when the feed says something else */
    FeedState news;
    GStrv accounts;   /* may be NULL */
    char *ended_user; /* whose session the server has ended; may be NULL */

    GStrv public_channels; /* those that have the game; NULL until the server has been asked */
    gboolean tester, tester_chosen; /* the setting, and whether it is set */

    GPtrArray *set_aside;   /* of SetAside; NULL until it is listed, and when that failed */
    char *set_aside_error;  /* why it could not be listed, or not be deleted */
    guint set_aside_serial; /* grows with each listing */
    char *to_delete;        /* the name that DIALOG_DELETE_SET_ASIDE asks about; NULL for all */

    Job *work;            /* holds the folder now */
    Job *queued;          /* starts once that has stopped */
    Job *halted;          /* what Resume or Retry runs again */
    GError *failure;      /* why it halted; NULL for a pause */
    Pause *pause;         /* set when there is a halted job and no failure */
    gboolean pause_saved; /* the install's note holds a pause, and no older one */
    ProgressEstimate estimate;
    gint64 checked_at, watched_at;
    guint check_seconds; /* from one check to the next, when nothing is awaited */
    gboolean offline;
    gboolean pressed_early; /* the button was pressed, and waits for the check to end */
    gboolean play_when_ready;
    gint64 play_requested_at;  /* by `outrider --play`; 0 once that has been acted on */
    gboolean play_awaits_exit; /* that request found the game running */
    gboolean opened_to_play;   /* the window itself was opened by it */
    gboolean restarting;       /* the game that ended last has asked to be started again */
    gboolean update_waits;     /* downloaded, but the game has to close first */
    gboolean notice_stale;     /* the status was read in another language */
    gboolean game_expected;    /* the player said that the folder holds the game */
    gboolean self_update_tried;
    MenuEntryState menu_entry;
    gboolean stopping;

    GPtrArray
        *offered; /* the last offer of prerequisites; see model_prerequisites.h. May be NULL */
    gboolean offered_with_token; /* how the game starts afterwards */
    GPtrArray *waived;           /* ids of the prerequisites that hold no start any more */

    guint games;           /* started from here and still running */
    gboolean game_running; /* whoever started it */
    int crash_code;

    Dialog dialog;
    Form form;
    const char *offered_language;
    gboolean offered_in_settings; /* which come back after a no */
    guint article;                /* which of the feed's news DIALOG_ARTICLE shows */
    gboolean play_after_sign_in;
    GQueue messages;   /* Message; the head is shown */
    char *left_behind; /* the engine's word on what a move or uninstall has not taken */
    GHashTable *heard; /* the engine's notices, so that each check does not repeat them */

    GPtrArray *jobs; /* every job begun and not finished */
    GQueue fresh;    /* those of them that nobody has taken yet */
} Model;

/* `default_channel` must outlive the model, which begins by reading the status. */
Model *model_new(const char *default_channel, gint64 now);
/* No job that was taken may still be running. */
void model_free(Model *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Model, model_free)

State model_state(const Model *model);
/* The folder's job that the player is waiting for, or NULL. */
const Job *model_current(const Model *model);
gboolean model_is_installed(const Model *model);
/* Installed, and the engine has named no reason why it would not start. */
gboolean model_is_playable(const Model *model);
/* A first install runs, is paused, or has failed with something downloaded. */
gboolean model_is_installing(const Model *model);
/* How many of the installed game's files differ from the release, and are left so. */
guint model_changed_files(const Model *model);
gboolean model_in_maintenance(const Model *model);
/* The version that an update job installs; NULL if that is not known, and for other jobs. */
const char *model_version_of(const Model *model, const Job *job);
/* Only in STATE_FAILED. */
Remedy model_remedy(const Model *model);
/* The account that is signed in, or NULL. */
const char *model_user(const Model *model);

/*
 * Takes the job. One that needs the folder stops a check or download that holds it, and ends a
 * pause. After a move, or deleting what was set aside, a download or a pause goes on.
 */
void model_run(Model *model, Job *job);
/* Cancels every job, and begins no more but the one that saves a pause. */
void model_stop(Model *model);

/* The next job to hand to job_run, or NULL. It stays the model's. */
Job *model_take_job(Model *model);
