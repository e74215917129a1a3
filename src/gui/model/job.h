/*
 * One blocking call of the engine, with what it is given and what it gives back.
 *
 * The model makes a job and reads its results; job_run does it on a worker thread, and until that
 * returns nobody else writes to the job or reads its results.
 */
#pragma once

#include "engine/feed.h"
#include "engine/folder.h"
#include "engine/pause.h"
#include "engine/play/play.h"
#include "engine/play/sign_in.h"
#include "engine/settings.h"
#include "engine/status.h"
#include "engine/update/outcome.h"
#include "engine/update/update.h"

typedef enum {
    /* These need the game's folder, so they run one at a time. */
    JOB_STATUS,
    JOB_CHECK,
    JOB_UPDATE, /* `subject` is a version to pin, or NULL */
    JOB_PREDOWNLOAD,
    JOB_REPAIR,
    JOB_ROLLBACK,
    JOB_MOVE,    /* `subject` is a folder */
    JOB_SET_DIR, /* the same */
    JOB_UNINSTALL,
    JOB_CANCEL_INSTALL,
    JOB_DELETE_SET_ASIDE, /* each of `names` */
    JOB_CHOOSE_CHANNEL,   /* `subject` is its name */
    JOB_JOIN_CHANNEL,     /* `secret` is the access code */
    JOB_SAVE_PAUSE,       /* writes `pause`, which may be NULL */
    JOB_LAUNCH,

    /* These run beside anything. */
    JOB_WAIT_FOR_GAME,
    JOB_CACHED_FEED,
    JOB_FEED,
    JOB_NOTICE,
    JOB_LIST_SET_ASIDE,
    JOB_MARK_TOLD, /* the player has seen that files were set aside */
    JOB_SIGN_IN,   /* `subject` is the user and `secret` the password, here and in the next three */
    JOB_CREATE_ACCOUNT,
    JOB_FORGOT_PASSWORD,
    JOB_SIGN_OUT,
    JOB_BEGIN_WEB_SIGN_IN,
    JOB_FINISH_WEB_SIGN_IN,
    JOB_SAVE_SETTING, /* writes the value that `setting` has by then */
    JOB_REPORT,       /* `subject` is the file */
    JOB_CONFIRM_START,
    JOB_SELF_UPDATE,
    JOB_KIND_COUNT,
} JobKind;

typedef struct {
    JobKind kind;
    Progress *progress;
    char *subject;
    GStrv names;
    char *secret;      /* wiped when the job is freed */
    char *second_code; /* for JOB_SIGN_IN, with the next */
    gboolean remember;
    WebMethod method; /* for JOB_BEGIN_WEB_SIGN_IN */
    Setting setting;
    gboolean drop_pin;     /* for JOB_UPDATE */
    gboolean expects_game; /* for JOB_SET_DIR */
    gboolean then_resume;  /* a download was paused only to let this job run */
    PlayMode mode;         /* for JOB_LAUNCH, with the next */
    gboolean without_token;
    gboolean quiet; /* nobody asked for it, so the window does not show it */
    gint64 began;   /* Unix time */

    GError *error;
    Status *status; /* after each job that needs the folder, even a failed one */
    gboolean game_running;
    gboolean dir_gone;
    gboolean judged; /* the engine was asked whether the game would start, */
    GError *refusal; /* and this is why it would not */
    PlayHold hold;
    GStrv accounts;   /* after those too, and after signing in or out */
    char *ended_user; /* comes with `accounts` */
    Pause *pause;     /* JOB_STATUS gives it, and JOB_SAVE_PAUSE takes it */
    Outcome *outcome;
    Feed *feed;
    char *notice;
    GPtrArray *set_aside;
    Game *game; /* JOB_LAUNCH gives it, and JOB_WAIT_FOR_GAME takes it */
    int exit_code;
    gboolean restart; /* the game has quit to be updated and started again */
    gboolean needs_code;
    WebSignIn *web;          /* JOB_BEGIN_WEB_SIGN_IN gives it, and the next job takes it */
    const WebPrompt *prompt; /* the same; widgets may read it while JOB_FINISH_WEB_SIGN_IN runs */
    gboolean launcher_updated;
} Job;

Job *job_new(JobKind kind, const char *subject);
/* The same request with no results and no secrets, for Resume and Retry. */
Job *job_again(const Job *job);
void job_free(Job *job);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Job, job_free)

gboolean job_needs_folder(const Job *job);
/* Whether it takes long enough for a progress bar, and keeps its work when it is cancelled. */
gboolean job_can_pause(const Job *job);

void job_run(Job *job, Launcher *launcher);
