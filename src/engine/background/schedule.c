#include "engine/background/schedule.h"

#include "engine/launcher_private.h"
#include "engine/own_program.h"
#include "platform/fs.h"
#include "platform/language.h"
#include "platform/scheduler.h"

#include <string.h>

/* The note holds the run's language and command, a word to a line. The last is the folder. */
#define NOTE_NAME "background-command"
#define NOTE_MAX_SIZE 200000
#define RENEW_SECONDS (SCHEDULER_LAPSE_DAYS / 10 * G_GINT64_CONSTANT(86400))
#define NANOSECONDS 1000000000

static char *schedule_name(Launcher *launcher)
{
    return g_strconcat("outrider-", launcher_profile(launcher)->id, "-update", NULL);
}

static char *note_path(Launcher *launcher)
{
    return launcher_user_path(launcher, USER_FOLDER_STATE, NOTE_NAME);
}

static char *read_note(Launcher *launcher)
{
    g_autofree char *path = note_path(launcher);
    g_autoptr(GBytes) note = fs_read_all(path, NOTE_MAX_SIZE, NULL);
    return note ? g_strndup(g_bytes_get_data(note, NULL), g_bytes_get_size(note)) : NULL;
}

char *schedule_dir(Launcher *launcher)
{
    g_autofree char *note = read_note(launcher);
    const char *last = note ? strrchr(note, '\n') : NULL;
    return last ? g_strdup(last + 1) : NULL;
}

/* The window's program, as on Windows outrider-cli would open a console each hour. */
static GStrv wanted_command(Launcher *launcher)
{
    g_auto(GStrv) window = own_program_command(launcher);
    g_autofree char *dir = launcher_dir(launcher);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, window[0], "--background", NULL);
    g_strv_builder_addv(words, (const char **)window + 1);
    g_strv_builder_add_many(words, "--dir", dir, NULL);
    return g_strv_builder_end(words);
}

static char *note_of(GStrv command)
{
    g_autofree char *words = g_strjoinv("\n", command);
    return g_strconcat(language_of_system(), "\n", words, NULL);
}

static gboolean add(Launcher *launcher, GError **error)
{
    g_auto(GStrv) command = wanted_command(launcher);
    if (fs_type(command[0]) == FS_ABSENT)
        return fail(
            error, FAIL_USAGE,
            _("Background updates need “%s”, which is missing. Install the whole launcher."),
            command[0]);
    for (GStrv word = command; *word; word++)
        if (!own_program_is_plain_path(*word))
            return fail(error, FAIL_USAGE,
                        _("Background updates cannot use “%s”, as its name has unusual characters. "
                          "Rename it."),
                        *word);
    g_autofree char *name = schedule_name(launcher);
    g_autofree char *path = note_path(launcher);
    g_autofree char *note = note_of(command);
    return scheduler_add(name, (const char *const *)command, error) &&
           fs_save_private(path, note, strlen(note), FALSE, error);
}

static gboolean take_away(Launcher *launcher, GError **error)
{
    g_autofree char *name = schedule_name(launcher);
    g_autofree char *path = note_path(launcher);
    if (fs_type(path) == FS_ABSENT && !scheduler_has(name))
        return TRUE;
    launcher_end_background_run(launcher, NULL);
    return scheduler_remove(name, error) && fs_remove(path, error);
}

gboolean schedule_save_setting(Launcher *launcher, Setting setting, const char *text,
                               GError **error)
{
    if (setting != SETTING_BACKGROUND_UPDATES)
        return launcher_save_setting(launcher, setting, text, error);
    g_autofree char *value = NULL;
    if (!setting_parse(setting, text, &value, error))
        return FALSE;
    if (g_strcmp0(value, "true") != 0)
        return launcher_save_setting(launcher, setting, value, error) && take_away(launcher, error);
    if (launcher_save_setting(launcher, setting, value, error) && add(launcher, error))
        return TRUE;
    if (!launcher_save_setting(launcher, setting, NULL, NULL) || !take_away(launcher, NULL))
        g_info("background: a part of the schedule may be left");
    return FALSE;
}

static gboolean is_same_folder(const char *one, const char *other)
{
    g_autofree char *first = fs_resolve(one);
    g_autofree char *second = fs_resolve(other);
    return g_str_equal(first, second);
}

/* Whether there is no schedule, or one for `dir`. */
static gboolean is_free_for(Launcher *launcher, const char *dir)
{
    g_autofree char *scheduled = schedule_dir(launcher);
    return !scheduled || is_same_folder(scheduled, dir);
}

static gboolean is_current(Launcher *launcher)
{
    g_auto(GStrv) command = wanted_command(launcher);
    g_autofree char *wanted = note_of(command);
    g_autofree char *note = read_note(launcher);
    g_autofree char *path = note_path(launcher);
    g_autofree char *name = schedule_name(launcher);
    FsInfo info = {0};
    return g_strcmp0(wanted, note) == 0 && fs_stat(path, &info, NULL) &&
           ABS(launcher_now(launcher) - info.modified / NANOSECONDS) < RENEW_SECONDS &&
           scheduler_has(name);
}

void schedule_refresh(Launcher *launcher, const char *old_dir)
{
    g_autofree char *dir = launcher_dir(launcher);
    g_autofree char *path = note_path(launcher);
    g_autoptr(GError) error = NULL;
    gboolean done = TRUE;
    if (!launcher_setting_is_on(launcher, SETTING_BACKGROUND_UPDATES))
        done = (fs_type(path) == FS_ABSENT && !launcher_is_in_background(launcher)) ||
               take_away(launcher, &error);
    else if (is_free_for(launcher, old_dir ? old_dir : dir) || launcher_uses_usual_dir(launcher))
        done = is_current(launcher) || add(launcher, &error);
    if (!done)
        g_info("background: %s", error->message);
}

void schedule_end_with_game(Launcher *launcher, Progress *progress)
{
    g_autofree char *dir = launcher_dir(launcher);
    g_autofree char *scheduled = schedule_dir(launcher);
    g_autoptr(GError) error = NULL;
    if ((scheduled || launcher_setting_is_on(launcher, SETTING_BACKGROUND_UPDATES)) &&
        is_free_for(launcher, dir) &&
        !schedule_save_setting(launcher, SETTING_BACKGROUND_UPDATES, NULL, &error))
        progress_notice(progress, "background", "%s", error->message);
}
