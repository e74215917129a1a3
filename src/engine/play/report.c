#include "engine/play/report.h"

#include "base/units.h"
#include "engine/log.h"
#include "engine/play/run_log.h"
#include "engine/status.h"
#include "platform/fs.h"
#include "platform/system.h"

static void add_row(GString *report, const char *name, const char *value)
{
    g_string_append_printf(report, "%-18s %s\n", name, value ? value : "-");
}

static void add_status(GString *report, Launcher *launcher)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Status) status = launcher_status(launcher, NULL, &error);
    if (!status) {
        add_row(report, "status", error->message);
        return;
    }
    g_autofree char *free_space = g_strdup_printf("%" G_GUINT64_FORMAT, status->free_space);
    add_row(report, "folder", status->dir);
    add_row(report, "free bytes", free_space);
    add_row(report, "version", status->version);
    add_row(report, "manifest", status->manifest);
    add_row(report, "channel", status->channel);
    add_row(report, "installed from", status->installed_channel);
    add_row(report, "pinned", status->pin);
    add_row(report, "previous", status->previous);
    add_row(report, "unsupported", status->unsupported ? "yes" : "no");
}

static void add_settings(GString *report, Launcher *launcher)
{
    for (Setting setting = 0; setting < SETTING_COUNT; setting++) {
        g_autofree char *value = launcher_setting(launcher, setting);
        gboolean free_text =
            setting == SETTING_PROXY || setting == SETTING_ARGUMENTS || setting == SETTING_WRAPPER;
        add_row(report, setting_name(setting), value && free_text ? "[set]" : value);
    }
}

/* It usually holds the player's name. Unity writes it with forward slashes on Windows too. */
static void hide_home(GString *report)
{
    g_autofree char *home = g_strdup(g_get_home_dir());
    if (strlen(home) <= 1)
        return;
    g_string_replace(report, home, "~", 0);
    g_string_replace(report, g_strdelimit(home, G_DIR_SEPARATOR_S, '/'), "~", 0);
}

/* The rows are not translated: it is the developers who read them. */
gboolean launcher_report(Launcher *launcher, const char *path, GError **error)
{
    g_autoptr(GString) report = g_string_new("Outrider " OUTRIDER_VERSION " report\n\n");
    g_autofree char *system = system_description();
    add_row(report, "made", units_iso(clock_system()).text);
    add_row(report, "system", system);
    add_row(report, "platform", system_platform());
    add_row(report, "game", launcher_profile(launcher)->id);
    add_status(report, launcher);
    add_settings(report, launcher);

    g_autofree char *runs = run_logs_describe(launcher);
    g_string_append(report, runs);

    g_string_append(report, "\nLog\n\n");
    launcher_append_log(launcher, report);
    hide_home(report);

    g_autofree char *safe = log_redact(report->str);
    g_autofree char *target = fs_resolve(path);
    /* Saving replaces the name, which must not happen to a device, a pipe or a link to one. */
    FsType type = fs_type(target);
    if (type != FS_FILE && type != FS_ABSENT)
        return fail(error, FAIL_USAGE,
                    _("“%s” is not an ordinary file. Give the report another name."), path);
    return fs_save(target, safe, strlen(safe), FS_SAVE_DURABLE, error);
}
