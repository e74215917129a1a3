#include "gui/model/view_state.h"

#include "base/units.h"
#include "base/when.h"
#include "gui/model/model_channels.h"
#include "gui/model/model_messages.h"
#include "gui/model/model_stop_game.h"
#include "gui/model/plain_words.h"

#define DOT "  ·  "

G_GNUC_PRINTF(3, 4)
static void append(char **text, const char *separator, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *part = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *before = *text;
    *text = before ? g_strconcat(before, separator, part, NULL) : g_steal_pointer(&part);
}

static void show_checking(ViewState *view_state, const Model *model)
{
    const char *version = model->status ? model->status->version : NULL;
    view_state->button = version || !model->status ? _("Play") : _("Install");
    view_state->leading = TRUE;
    view_state->title = g_strdup(_("Checking for updates…"));
    if (version && model->pressed_early)
        view_state->detail = g_strdup(_("The game will start in a moment."));
    else if (version)
        append(&view_state->detail, DOT, _("Version %s"), version);
}

static void show_not_installed(ViewState *view_state, const Model *model)
{
    const Outcome *plan = model->outcome;
    view_state->button = _("Install");
    view_state->leading = TRUE;
    view_state->offers = OFFER_FOLDER;
    if (!plan) {
        view_state->title = g_strdup(_("The game is not installed"));
        return;
    }
    if (plan->space_needed > plan->space_free) {
        view_state->tone = TONE_WARNING;
        view_state->title = g_strdup(_("There is not enough space in this folder"));
    } else if (plan->route == ROUTE_NONE || plan->route == ROUTE_LOCAL) {
        view_state->tone = TONE_GOOD;
        view_state->title =
            g_strdup_printf(_("Version %s is already in this folder"), plan->version);
        view_state->detail = g_strdup(_("There is nothing to download. Press Install to use it."));
        return;
    } else if (model->game_expected && plan->space_needed >= plan->size) {
        view_state->tone = TONE_WARNING;
        view_state->title = g_strdup(_("The game was not found in this folder"));
    } else {
        view_state->title = g_strdup_printf(_("Version %s is ready to install"), plan->version);
    }
    append(&view_state->detail, DOT, _("%s to download"), units_size(plan->download_size).text);
    append(&view_state->detail, DOT, _("%s needed"), units_size(plan->space_needed).text);
    append(&view_state->detail, DOT, _("%s free"), units_size(plan->space_free).text);
}

static void show_amounts(ViewState *view_state, guint64 done, guint64 total)
{
    if (total > 0)
        append(&view_state->detail, DOT, _("%s of %s"), units_size(done).text,
               units_size(total).text);
}

static void show_phase_amounts(ViewState *view_state, const ProgressSnapshot *snapshot)
{
    if (snapshot->phase != PHASE_COMMIT)
        show_amounts(view_state, snapshot->done, snapshot->total);
}

/* What else the player can do about a download. */
static guint ways_out(const Model *model)
{
    if (model_is_installing(model))
        return OFFER_OTHER_FOLDER | OFFER_CANCEL_INSTALL;
    return model_is_playable(model) ? OFFER_PLAY_INSTALLED : 0;
}

static void show_working(ViewState *view_state, const Model *model)
{
    const ProgressEstimate *estimate = &model->estimate;
    const Job *job = model_current(model);
    const char *version = model_version_of(model, job);
    view_state->button = _("Pause");
    view_state->bar = estimate->fraction;
    view_state->offers = OFFER_PLAY_WHEN_READY | (ways_out(model) & ~(guint)OFFER_PLAY_INSTALLED);
    if (version && estimate->shown.phase == PHASE_DOWNLOAD && model->status &&
        g_strcmp0(version, model->status->version) == 0 &&
        component_states_change(model->status->components))
        view_state->title = g_strdup(_("Downloading components"));
    else if (version && estimate->shown.phase == PHASE_DOWNLOAD)
        view_state->title = g_strdup_printf(_("Downloading version %s"), version);
    else
        view_state->title = g_strdup(phase_title(estimate->shown.phase));
    show_phase_amounts(view_state, &estimate->shown);
    if (view_state->detail && estimate->speed >= 1)
        append(&view_state->detail, DOT, "%s", units_speed(estimate->speed).text);
    if (view_state->detail && estimate->seconds_left >= 0)
        append(&view_state->detail, DOT, _("%s left"), units_duration(estimate->seconds_left).text);
}

static void show_reconnecting(ViewState *view_state, const Model *model)
{
    gint64 wait = model->estimate.latest.retry_in;
    view_state->button = _("Pause");
    view_state->tone = TONE_WARNING;
    view_state->bar = model->estimate.fraction;
    view_state->offers = ways_out(model);
    view_state->title = g_strdup(_("Reconnecting…"));
    if (wait > 0)
        append(&view_state->detail, DOT, _("Next try in %s"), units_duration(wait).text);
    append(&view_state->detail, DOT, "%s", _("Your progress is kept"));
}

static void show_paused(ViewState *view_state, const Model *model)
{
    const Pause *pause = model->pause;
    view_state->button = _("Resume");
    view_state->leading = TRUE;
    view_state->offers = ways_out(model);
    view_state->title = g_strdup(_("Paused"));
    if (pause->total > 0)
        view_state->bar = progress_estimate_part(pause->done, pause->total);
    show_amounts(view_state, pause->done, pause->total);
    if (pause->done > 0)
        append(&view_state->detail, DOT, "%s", _("Your progress is kept"));
    else if (pause->version)
        append(&view_state->detail, DOT, _("Version %s"), pause->version);
    if (model_is_installed(model) && !model_is_playable(model))
        append(&view_state->detail, "\n", "%s",
               model->status->unsupported
                   ? _("This update is required. Resume it to play.")
                   : _("Some of the game's files are missing. Resume to restore them."));
}

static void show_busy(ViewState *view_state, const Model *model)
{
    static const char *const titles[JOB_KIND_COUNT] = {
        [JOB_ROLLBACK] = N_("Rolling back…"),
        [JOB_MOVE] = N_("Moving the game…"),
        [JOB_SET_DIR] = N_("Looking at the folder…"),
        [JOB_UNINSTALL] = N_("Uninstalling…"),
        [JOB_CANCEL_INSTALL] = N_("Deleting the download…"),
        [JOB_DELETE_SET_ASIDE] = N_("Deleting…"),
        [JOB_CHOOSE_COMPONENTS] = N_("Saving your choice…"),
        [JOB_CHOOSE_CHANNEL] = N_("Switching channel…"),
        [JOB_JOIN_CHANNEL] = N_("Checking the access code…"),
        [JOB_PREREQUISITE] = N_("Installing what the game needs…"),
        [JOB_LEAVE_CHANNEL] = N_("Switching channel…"),
        [JOB_LAUNCH] = N_("Starting the game…"),
    };
    view_state->button = _("Please wait");
    view_state->pressable = FALSE;
    view_state->title = g_strdup(_(titles[model_current(model)->kind]));
    show_phase_amounts(view_state, &model->estimate.shown);
    if (view_state->detail)
        view_state->bar = model->estimate.fraction;
}

static void show_ready(ViewState *view_state, const Model *model)
{
    const Outcome *outcome = model->outcome;
    view_state->button = _("Play");
    view_state->leading = TRUE;
    view_state->tone = model->offline ? TONE_WARNING : TONE_GOOD;
    if (model->offline)
        view_state->title = g_strdup(_("Offline: updates could not be checked"));
    else
        view_state->title = g_strdup(model->status->pin ? _("Ready to play") : _("Up to date"));
    append(&view_state->detail, DOT, _("Version %s"), model->status->version);
    if (model->status->needs_account && !model_user(model))
        append(&view_state->detail, DOT, "%s", _("Not signed in"));
    view_state->offers = OFFER_CHECK;
    guint changed = model_changed_files(model);
    if (changed > 0) {
        view_state->offers |= OFFER_REPAIR;
        append(&view_state->detail, DOT,
               P_("%u file differs from the release", "%u files differ from the release", changed),
               changed);
    }
    if (!outcome || !outcome->next_version)
        return;
    UnitsText start = when_at(outcome->next_start, model->now);
    if (outcome->next_late)
        append(&view_state->detail, "\n",
               outcome->next_ready ? _("Version %s is downloaded and starts soon")
                                   : _("Version %s starts soon"),
               outcome->next_version);
    else if (outcome->next_ready)
        /* Translators: here and in the next, the last %s is such as "today at 18:00". */
        append(&view_state->detail, "\n", _("Version %s is downloaded and starts %s"),
               outcome->next_version, start.text);
    else
        append(&view_state->detail, "\n", _("Version %s starts %s"), outcome->next_version,
               start.text);
}

static void show_maintenance(ViewState *view_state, const Model *model)
{
    view_state->button = _("Check again");
    view_state->tone = TONE_WARNING;
    view_state->offers = model_is_playable(model) ? OFFER_PLAY_INSTALLED : 0;
    view_state->title = g_strdup(_("The servers are down for maintenance"));
    /* Translators: %s is such as "until 07:55". */
    view_state->detail =
        g_strdup_printf(_("It lasts %s, your time. Updates still download."),
                        when_until(model->status->maintenance_end, model->now).text);
}

static gboolean changes_only_components(const Model *model)
{
    return model->outcome && g_strcmp0(model->outcome->version, model->status->version) == 0 &&
           component_states_change(model->status->components);
}

static void show_running(ViewState *view_state, const Model *model)
{
    view_state->button = _("Running");
    view_state->pressable = FALSE;
    view_state->tone = model->failure ? TONE_WARNING : TONE_GOOD;
    view_state->offers = model_is_tester(model) ? OFFER_START_ANOTHER : 0;
    view_state->title = g_strdup(model_is_stopping_game(model) ? _("Stopping the game…")
                                                               : _("The game is running"));
    if (model->failure)
        view_state->detail = g_strdelimit(plain_words(model->failure->message), "\n", ' ');
    else if (model->update_waits && changes_only_components(model))
        view_state->detail =
            g_strdup(_("Your choice of components takes effect when the game closes."));
    else if (model->update_waits)
        view_state->detail =
            g_strdup(_("An update is downloaded. It installs when the game closes."));
    else if (model_is_installed(model))
        append(&view_state->detail, DOT, _("Version %s"), model->status->version);
}

static const char *failure_title(const Model *model)
{
    if (model->dir_gone)
        return _("The game's folder was not found");
    if (model->halted->kind == JOB_LAUNCH)
        return _("The game did not start");
    switch (model->failure->code) {
    case FAIL_NETWORK:
        return _("The update server cannot be reached");
    case FAIL_NO_CHANNEL:
        return model_remedy(model) == REMEDY_NEW_CODE ? _("Your access code no longer works")
                                                      : _("The game is not on this channel");
    case FAIL_UNTRUSTED:
        return _("The update could not be trusted");
    case FAIL_DAMAGED:
        return _("Some files are damaged");
    case FAIL_DISK_FULL:
        return _("There is not enough disk space");
    case FAIL_DISK:
        return _("The game's folder cannot be used");
    case FAIL_BUSY:
        return _("The game's files are in use");
    case FAIL_TOO_OLD:
        return _("An update is required");
    default:
        return _("Something went wrong");
    }
}

/* Beside the button, which takes a new code or tries again. */
static guint other_channels(const Model *model)
{
    const Status *status = model->status;
    gboolean away =
        status->private_channel || !g_str_equal(status->channel, model->default_channel);
    return away ? OFFER_DEFAULT_CHANNEL : OFFER_CHANNELS;
}

static void show_failed(ViewState *view_state, const Model *model)
{
    static const char *const buttons[] = {
        [REMEDY_RETRY] = N_("Retry"),
        [REMEDY_REPAIR] = N_("Repair"),
        [REMEDY_UPDATE] = N_("Update now"),
        [REMEDY_NEW_CODE] = N_("Enter code"),
    };
    gboolean folder_at_fault = fail_is(model->failure, FAIL_DISK_FULL) ||
                               fail_is(model->failure, FAIL_DISK) ||
                               fail_is(model->failure, FAIL_USAGE);
    view_state->button = _(buttons[model_remedy(model)]);
    view_state->leading = TRUE;
    view_state->tone = TONE_BAD;
    view_state->title = g_strdup(failure_title(model));
    view_state->detail = g_strdelimit(plain_words(model->failure->message), "\n", ' ');
    gboolean no_channel = fail_is(model->failure, FAIL_NO_CHANNEL) && model->status;
    view_state->offers = no_channel ? other_channels(model) : OFFER_COPY_DETAILS;
    if (model_is_playable(model) && model->halted->kind != JOB_LAUNCH)
        view_state->offers |= OFFER_PLAY_INSTALLED;
    if (!model_is_installed(model) && folder_at_fault)
        view_state->offers |= OFFER_OTHER_FOLDER;
    if (model_is_installing(model))
        view_state->offers |= OFFER_CANCEL_INSTALL;
}

static void show_message(ViewState *view_state, const Model *model)
{
    const Message *message = model->messages.head ? model->messages.head->data : NULL;
    if (!message)
        return;
    view_state->message = g_strdup(message->text);
    view_state->message_warns = message->warning;
    view_state->message_leads_to = message->leads_to;
    view_state->message_offers_menu_entry = message->offers_menu_entry;
    view_state->message_seconds = message_seconds(message);
}

static void show_banner(ViewState *view_state, const Model *model)
{
    const Status *status = model->status;
    if (!status)
        return;
    if (model_in_maintenance(model) && view_state->state != STATE_MAINTENANCE)
        /* Translators: %s is such as "until 07:55". */
        append(&view_state->banner, " ", _("Maintenance %s."),
               when_until(status->maintenance_end, model->now).text);
    else if (model->now < status->maintenance_start && status->maintenance_end)
        /* Translators: %s is such as "today, 05:55–07:55". */
        append(&view_state->banner, " ", _("Planned maintenance: %s."),
               when_span(status->maintenance_start, status->maintenance_end, model->now).text);
    if (status->expired)
        append(&view_state->banner, " ", "%s",
               _("The update server's information is out of date, so there may be a newer "
                 "version. Check your computer's clock."));
    if (!status->notice_end || model->now < status->notice_end)
        view_state->notice = g_strdup(status->notice);
}

static void show_stripe(ViewState *view_state, const Model *model)
{
    const Status *status = model->status;
    if (!status)
        return;
    /* Until a switch back has been installed, the game is still the other channel's. */
    const char *channel = status->channel;
    if (g_str_equal(channel, model->default_channel) && status->installed_channel)
        channel = status->installed_channel;
    if (!g_str_equal(channel, model->default_channel))
        append(&view_state->stripe, DOT, _("You are on the “%s” channel"), channel);
    if (status->pin)
        append(&view_state->stripe, DOT, _("Version %s is pinned and will not update"),
               status->pin);
}

static void show_invitation(ViewState *view_state, const Model *model)
{
    if (!model->status || !model->status->needs_account || model_user(model))
        return;
    gboolean waiting =
        view_state->state == STATE_WORKING || view_state->state == STATE_RECONNECTING;
    view_state->invitation = waiting ? _("Sign in while you wait") : _("Sign in to your account");
    view_state->invitation_reason = waiting ? _("Then you can play as soon as the download ends.")
                                            : _("You need an account to play.");
}

ViewState *view_state_new(const Model *model)
{
    static void (*const show[])(ViewState * view_state, const Model *model) = {
        [STATE_CHECKING] = show_checking, [STATE_NOT_INSTALLED] = show_not_installed,
        [STATE_WORKING] = show_working,   [STATE_RECONNECTING] = show_reconnecting,
        [STATE_PAUSED] = show_paused,     [STATE_BUSY] = show_busy,
        [STATE_READY] = show_ready,       [STATE_MAINTENANCE] = show_maintenance,
        [STATE_RUNNING] = show_running,   [STATE_FAILED] = show_failed,
    };
    ViewState *view_state = g_new0(ViewState, 1);
    view_state->state = model_state(model);
    view_state->pressable = TRUE;
    view_state->bar = -1;
    show[view_state->state](view_state, model);
    if (model_can_stop_game(model))
        view_state->offers |= OFFER_STOP;
    show_banner(view_state, model);
    show_message(view_state, model);
    show_stripe(view_state, model);
    show_invitation(view_state, model);
    return view_state;
}

void view_state_free(ViewState *view_state)
{
    if (!view_state)
        return;
    g_free(view_state->title);
    g_free(view_state->detail);
    g_free(view_state->banner);
    g_free(view_state->notice);
    g_free(view_state->message);
    g_free(view_state->stripe);
    g_free(view_state);
}

char *view_state_details(const Model *model)
{
    const Status *status = model->status;
    char *text = NULL;
    if (model->failure)
        append(&text, "\n", "%s\n%s\n", failure_title(model), model->failure->message);
    append(&text, "\n", "Outrider %s\ntime: %s", OUTRIDER_VERSION, units_iso(model->now).text);
    if (status)
        append(&text, "\n", "channel: %s\ninstalled: %s\nfolder: %s\nfree: %s", status->channel,
               status->version ? status->version : "-", status->dir,
               units_size(status->free_space).text);
    return text;
}
