#include "scenes.h"
#include "gui/model/model_results.h"
#include "gui/model/model_set_aside.h"

#include "gui/model/model_channels.h"
#include "gui/model/model_commands.h"
#include "gui/model/model_dialog.h"
#include "gui/model/model_menu_entry.h"
#include "gui/model/model_messages.h"
#include "launch_scenes.h"
#include "scenes_feed.h"
#include "script.h"

#define DAY G_GINT64_CONSTANT(86400)
#define USER "player@example.com"

const char *in_language(const char *english, const char *russian)
{
    return g_str_equal(_("Play"), "Play") ? english : russian;
}

static void start(Model *model, const char *installed, const char *offered)
{
    Job *first = script_job(model, JOB_STATUS);
    first->status->needs_account = TRUE;
    first->accounts = g_strdupv((char *[]){installed ? USER : NULL, NULL});
    script_start(model, installed, offered);
}

static void checking(Model *model)
{
    start(model, "1.0.0", NULL);
}

static void not_installed(Model *model)
{
    start(model, NULL, "1.1.0");
}

static void no_space(Model *model)
{
    not_installed(model);
    model->outcome->space_free = model->outcome->download_size;
}

static void not_found(Model *model)
{
    not_installed(model);
    model->game_expected = TRUE;
}

static void found(Model *model)
{
    not_installed(model);
    model->outcome->route = ROUTE_NONE;
}

static void installing(Model *model)
{
    not_installed(model);
    model_press(model);
    script_progress(model, 512000000, 1400000000, 42);
}

static void downloading(Model *model)
{
    start(model, "1.0.0", "1.1.0");
    script_progress(model, 412000000, 640000000, 34);
}

static void paused(Model *model)
{
    downloading(model);
    model_press(model);
}

static void paused_install(Model *model)
{
    installing(model);
    model_press(model);
}

static void paused_mandatory(Model *model)
{
    paused(model);
    model->status->unsupported = TRUE;
}

static void reconnecting_install(Model *model)
{
    installing(model);
    model->estimate.latest.retry_in = 8;
}

static void folder_gone(Model *model)
{
    script_fail_for_folder(
        model, JOB_STATUS,
        in_language("The game's folder “/media/player/Games/vanguard-remaster” is not there. "
                    "Connect its drive, or choose another folder.",
                    "Папки игры «/media/player/Games/vanguard-remaster» нет на месте. Подключите "
                    "её диск или выберите другую папку."));
}

static void reconnecting(Model *model)
{
    downloading(model);
    model->estimate.latest.retry_in = 8;
}

static void failed(Model *model)
{
    downloading(model);
    script_fail(
        model, JOB_UPDATE, FAIL_DISK_FULL,
        in_language("The update needs 3.2 GB in “/home/player/Games/vanguard-remaster”, and "
                    "0.9 GB is free. Free some space, and try again.",
                    "Для обновления нужно 3,2 ГБ в «/home/player/Games/vanguard-remaster», "
                    "а свободно 0,9 ГБ. Освободите место и повторите попытку."));
}

static void failed_install(Model *model)
{
    not_installed(model);
    model_press(model);
    script_fail(model, JOB_UPDATE, FAIL_DISK,
                in_language("There is no permission to write there. Choose another folder.",
                            "Нет прав на запись в эту папку. Выберите другую."));
}

static void failed_midway(Model *model)
{
    installing(model);
    script_job(model, JOB_UPDATE)->status->partial = TRUE;
    script_fail(model, JOB_UPDATE, FAIL_DISK_FULL,
                in_language("The disk is full. Free some space, and try again.",
                            "Диск заполнен. Освободите место и повторите попытку."));
}

static void ready(Model *model)
{
    start(model, "1.0.0", "1.1.0");
    model_finish(model, script_outcome(model, JOB_UPDATE, "1.1.0"));
}

#define FILES "save.dat data/cards.pak data/shaders/bloom.fx config/keys.ini data/music/theme.ogg"

static void changed_files(Model *model)
{
    ready(model);
    script_change_files(model->status, FILES);
}

static void repaired(Model *model)
{
    changed_files(model);
    model_run(model, job_new(JOB_REPAIR, NULL));
    Job *job = script_outcome(model, JOB_REPAIR, "1.1.0");
    job->outcome->wrong_files = 1;
    script_change_files(job->status, "");
    progress_notice(job->progress, "displaced", "%s",
                    in_language("Your “save.dat” was set aside.", "Ваш файл «save.dat» отложен."));
    model_finish(model, job);
}

static void list_set_aside(Model *model, const char *paths)
{
    ready(model);
    model_show_dialog(model, DIALOG_SET_ASIDE);
    script_list_set_aside(model, paths);
}

static void set_aside(Model *model)
{
    list_set_aside(model, FILES);
}

static void nothing_set_aside(Model *model)
{
    list_set_aside(model, "");
}

static void delete_one(Model *model)
{
    set_aside(model);
    model_ask_to_delete(model, "2026-12-24-1/save.dat");
}

static void odd_names(Model *model)
{
    g_autofree char *path = g_strnfill(300, 'W');
    g_autofree char *paths = g_strjoin(" ", path, path, path, "<b>&\xff\n.sav", path, NULL);
    list_set_aside(model, paths);
    script_change_files(model->status, paths);
}

static void no_news(Model *model)
{
    ready(model);
    g_ptr_array_set_size(model->feed->news, 0);
    g_ptr_array_set_size(model->feed->releases, 0);
}

static void season(Model *model)
{
    ready(model);
    scenes_begin_season(model->feed);
}

static void plain_news(Model *model)
{
    ready(model);
    ((FeedNews *)model->feed->news->pdata[1])->image = NULL;
    ((FeedRelease *)model->feed->releases->pdata[0])->pictures = NULL;
}

static void many_news(Model *model)
{
    ready(model);
    scenes_add_older_news(model->feed);
}

static void table_article(Model *model)
{
    many_news(model);
    model->article = 3;
}

static void short_article(Model *model)
{
    plain_news(model);
    model->article = 1;
}

static void missing_picture(Model *model)
{
    many_news(model);
    model->article = 4;
}

static void long_news(Model *model)
{
    ready(model);
    FeedNews *news = model->feed->news->pdata[0];
    news->title = (char *)in_language(
        "The winter season is here, with forty new cards, two clans and a reworked ranked ladder",
        "Начался зимний сезон: сорок новых карт, два клана и полностью переработанный рейтинг");
}

static void wordy_title(Model *model)
{
    ready(model);
    FeedNews *news = model->feed->news->pdata[0];
    news->title = (char *)in_language(
        "The great winter update is here: forty new cards, two clans, a reworked ranked ladder, "
        "balance changes for every deck, and gifts for all the players who sign in before the "
        "fifteenth of January",
        "Большое зимнее обновление «Долгая ночь»: сорок новых карт, два клана, рейтинговый сезон, "
        "исправления баланса и подарки всем игрокам, которые зайдут в игру до пятнадцатого января "
        "будущего года");
}

static void offline(Model *model)
{
    checking(model);
    script_fail(model, JOB_CHECK, FAIL_NETWORK, "");
    model->status->expired = TRUE;
}

static void scheduled(Model *model)
{
    ready(model);
    model->outcome->next_version = g_strdup("1.2.0");
    model->outcome->next_start = SCRIPT_NOW + DAY;
    model->outcome->next_ready = TRUE;
}

static void maintenance(Model *model)
{
    ready(model);
    model->status->maintenance_end = model->now + DAY;
    script_set(&model->status->notice, in_language("We are moving to new servers. See you soon!",
                                                   "Мы переезжаем на новые серверы. До встречи!"));
}

static void pinned_on_beta(Model *model)
{
    ready(model);
    script_set(&model->status->channel, "beta");
    script_set(&model->status->pin, "1.1.0");
    model_tell(model, FALSE, P_("%u file was repaired.", "%u files were repaired.", 3), 3U);
}

static void starting(Model *model)
{
    ready(model);
    model_press(model);
}

static void running(Model *model)
{
    starting(model);
    script_succeed(model, JOB_LAUNCH);
}

static void crashed(Model *model)
{
    running(model);
    script_job(model, JOB_WAIT_FOR_GAME)->exit_code = 139;
    script_succeed(model, JOB_WAIT_FOR_GAME);
}

static void reported(Model *model)
{
    crashed(model);
    model->crash_code = 127;
    model_run(model, job_new(JOB_REPORT, "/home/player/vanguard-remaster-report.txt"));
    script_succeed(model, JOB_REPORT);
}

static void needs_repair(Model *model)
{
    starting(model);
    script_fail(model, JOB_LAUNCH, FAIL_DAMAGED,
                _("Some of the game's files are missing or damaged; an antivirus may have taken "
                  "them. Repair the game, which needs a connection."));
}

static void tester(Model *model)
{
    ready(model);
    model_set_tester(model, "true");
    model->public_channels = g_strsplit("stable beta", " ", -1);
}

static void tester_playing(Model *model)
{
    running(model);
    model_set_tester(model, "true");
}

static void on_private_channel(Model *model)
{
    tester(model);
    script_set(&model->status->channel, "nightly");
    model->status->joined = g_strsplit("nightly", " ", -1);
    model->status->private_channel = TRUE;
}

static void code_replaced(Model *model)
{
    on_private_channel(model);
    model_check_now(model);
    script_fail(model, JOB_CHECK, FAIL_NO_CHANNEL,
                _("Your access code opens no channel any more: it was replaced, or the test has "
                  "ended. Ask the game's developers for a new code, or leave the channel."));
}

static void code_refused(Model *model)
{
    on_private_channel(model);
    model_show_dialog(model, DIALOG_CHANNELS);
    model_set_form_texts(model,
                         _("This access code opens no channel for this system. It may be mistyped, "
                           "or have been replaced: ask the game's developers for the current one."),
                         NULL);
}

static void no_account_server(Model *model)
{
    starting(model);
    script_fail(model, JOB_LAUNCH, FAIL_NETWORK,
                in_language("The account server does not answer.", "Сервер не отвечает."));
}

static void signing_in(Model *model)
{
    installing(model);
    model_show_dialog(model, DIALOG_SIGN_IN);
    model_submit(model, job_new(JOB_SIGN_IN, USER));
}

static void refused(Model *model)
{
    signing_in(model);
    script_fail(model, JOB_SIGN_IN, FAIL_SIGN_IN,
                in_language("The account is locked after too many attempts. Try again later.",
                            "Учётная запись заблокирована: слишком много попыток. Войдите позже."));
}

static void long_refusal(Model *model)
{
    g_autofree char *reason = g_strnfill(400, 'W');
    signing_in(model);
    script_fail(model, JOB_SIGN_IN, FAIL_SIGN_IN, reason);
}

static void second_factor(Model *model)
{
    signing_in(model);
    script_job(model, JOB_SIGN_IN)->needs_code = TRUE;
    script_fail(model, JOB_SIGN_IN, FAIL_SIGN_IN, "");
}

static void device_code(Model *model)
{
    static const WebPrompt prompt = {"https://id.example.com/device?user_code=WDJB-MJHT",
                                     "WDJB-MJHT", "https://id.example.com/device"};
    installing(model);
    model_show_dialog(model, DIALOG_SIGN_IN);
    model_submit(model, job_new(JOB_BEGIN_WEB_SIGN_IN, NULL));
    Job *job = script_job(model, JOB_BEGIN_WEB_SIGN_IN);
    job->prompt = &prompt;
    model_finish(model, job);
}

static void notices(Model *model)
{
    ready(model);
    model->status->maintenance_start = model->now + DAY / 12;
    model->status->maintenance_end = model->now + DAY / 6;
    script_set(&model->status->notice,
               in_language("Ranked play is paused. Follow https://status.example.com for news.",
                           "Рейтинговые бои приостановлены. Новости: https://status.example.com."));
    model_tell(model, FALSE, P_("%u file was repaired.", "%u files were repaired.", 1), 1U);
}

static void menu_entry_offer(Model *model)
{
    g_autoptr(GBytes) icon = g_bytes_new(NULL, 0);
    not_installed(model);
    model_look_at_desktop(model, icon);
    script_job(model, JOB_OFFER_MENU_ENTRY)->menu_entry = MENU_ENTRY_NEW;
    script_succeed(model, JOB_OFFER_MENU_ENTRY);
}

/* What a studio or a server writes may be of any length, and must move nothing. */
static void long_texts(Model *model)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (int i = 0; i < 200; i++)
        g_string_append(text, i % 9 ? "word " : "<b>&\n");
    downloading(model);
    script_fail(model, JOB_UPDATE, FAIL_OTHER, text->str);
    script_set(&model->status->notice, text->str);
    script_set(&model->status->pin, text->str);
    script_set(&model->accounts[0], text->str);
}

static void components_offered(Model *model)
{
    not_installed(model);
    model->outcome->components = script_components(FALSE);
    model->status->free_space = model->outcome->space_free;
}

static void components_installed(Model *model)
{
    ready(model);
    model->status->components = script_components(TRUE);
    model->status->free_space = model->outcome->space_free;
    model->offered_language = "ru";
}

static void many_components(Model *model)
{
    components_offered(model);
    for (int i = 0; i < 8; i++)
        g_ptr_array_extend_and_steal(model->outcome->components, script_components(FALSE));
    model->status->free_space = 1000;
}

const Scene scenes[] = {
    {"checking", checking},
    {"install", not_installed},
    {"no-space", no_space},
    {"not-found", not_found},
    {"found", found},
    {"installing", installing},
    {"downloading", downloading},
    {"paused", paused},
    {"paused-install", paused_install},
    {"paused-mandatory", paused_mandatory},
    {"cancel-install", installing, NULL, DIALOG_CANCEL_INSTALL},
    {"reconnecting", reconnecting},
    {"reconnecting-install", reconnecting_install},
    {"folder-gone", folder_gone},
    {"failed-midway", failed_midway},
    {"changed-files", changed_files},
    {"repair", changed_files, NULL, DIALOG_REPAIR},
    {"long-repair", odd_names, NULL, DIALOG_REPAIR},
    {"repaired", repaired},
    {"set-aside", set_aside, NULL, DIALOG_SET_ASIDE},
    {"long-set-aside", odd_names, NULL, DIALOG_SET_ASIDE},
    {"nothing-set-aside", nothing_set_aside, NULL, DIALOG_SET_ASIDE},
    {"delete-one", delete_one, NULL, DIALOG_DELETE_SET_ASIDE},
    {"delete-all", set_aside, NULL, DIALOG_DELETE_SET_ASIDE},
    {"failed", failed},
    {"failed-install", failed_install},
    {"ready", ready},
    {"offline", offline},
    {"scheduled", scheduled},
    {"maintenance", maintenance},
    {"notices", notices},
    {"menu-entry", menu_entry_offer},
    {"settings-bundle", menu_entry_offer, NULL, DIALOG_SETTINGS},
    {"pinned", pinned_on_beta},
    {"long-texts", long_texts},
    {"long-notice", long_texts, NULL, DIALOG_NOTICE},
    {"long-news", long_news},
    {"long-article", long_news, NULL, DIALOG_ARTICLE},
    {"long-title", wordy_title, NULL, DIALOG_ARTICLE},
    {"no-news", no_news},
    {"no-news-list", no_news, "win.page::news"},
    {"season", season},
    {"plain-news", plain_news},
    {"news", many_news, "win.page::news"},
    {"table", table_article, NULL, DIALOG_ARTICLE},
    {"short-article", short_article, NULL, DIALOG_ARTICLE},
    {"missing-picture", missing_picture, NULL, DIALOG_ARTICLE},
    {"no-notes", no_news, "win.page::notes"},
    {"starting", starting},
    {"running", running},
    {"notes", ready, "win.page::notes"},
    {"article", ready, NULL, DIALOG_ARTICLE},
    {"sign-in", not_installed, NULL, DIALOG_SIGN_IN},
    {"new-account", installing, NULL, DIALOG_SIGN_IN, "Create account"},
    {"forgot", not_installed, NULL, DIALOG_SIGN_IN, "Forgot password?"},
    {"refused", refused, NULL, DIALOG_SIGN_IN},
    {"long-refusal", long_refusal, NULL, DIALOG_SIGN_IN},
    {"second-factor", second_factor, NULL, DIALOG_SIGN_IN},
    {"device-code", device_code, NULL, DIALOG_SIGN_IN},
    {"account", ready, NULL, DIALOG_ACCOUNT},
    {"crashed", crashed, NULL, DIALOG_CRASH},
    {"options", scene_with_options},
    {"option-chosen", scene_with_options, "win.launch-option::safe"},
    {"options-running", scene_running_with_options},
    {"options-maintenance", scene_maintenance_with_options},
    {"options-crashed", scene_crashed_with_options, "win.launch-option::default", DIALOG_CRASH},
    {"prerequisites", scene_prerequisites, NULL, DIALOG_PREREQUISITES},
    {"prerequisites-many", scene_many_prerequisites, NULL, DIALOG_PREREQUISITES},
    {"prerequisite-running", scene_prerequisite_running, NULL, DIALOG_PREREQUISITES},
    {"prerequisite-failed", scene_prerequisite_failed, NULL, DIALOG_PREREQUISITES},
    {"prerequisite-restart", scene_prerequisite_restart, NULL, DIALOG_PREREQUISITES},
    {"no-account-server", no_account_server, NULL, DIALOG_NO_ACCOUNT_SERVER},
    {"components-install", components_offered, NULL, DIALOG_COMPONENTS},
    {"components-language", components_installed, NULL, DIALOG_LANGUAGE_COMPONENTS},
    {"long-components", many_components, NULL, DIALOG_COMPONENTS},
    {"settings-components", components_installed, "settings.page::components", DIALOG_SETTINGS},
    {"reported", reported, NULL, DIALOG_CRASH},
    {"stop", running, NULL, DIALOG_STOP_GAME},
    {"needs-repair", needs_repair},
    {"tester-playing", tester_playing},
    {"channels", tester, NULL, DIALOG_CHANNELS},
    {"code-replaced", code_replaced},
    {"code-refused", code_refused, NULL, DIALOG_CHANNELS},
    {"versions", ready, NULL, DIALOG_VERSIONS},
    {"rollback", ready, NULL, DIALOG_ROLLBACK},
    {"uninstall", ready, NULL, DIALOG_UNINSTALL},
    {"settings-general", ready, NULL, DIALOG_SETTINGS},
    {"settings-downloads", ready, "settings.page::downloads", DIALOG_SETTINGS},
    {"settings-files", ready, "settings.page::files", DIALOG_SETTINGS},
    {"settings-testing", tester, "settings.page::testing", DIALOG_SETTINGS},
    {"settings-about", ready, "settings.page::about", DIALOG_SETTINGS},
    {0},
};
