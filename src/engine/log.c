#include "engine/log.h"

#include "base/units.h"
#include "engine/launcher_private.h"
#include "engine/play/run_log.h"
#include "engine/status.h"
#include "platform/fs.h"
#include "platform/lock.h"

#define LOG_MAX_SIZE 500000
#define LOCK_WAIT_MS 2000

/*
 * Nothing logs a secret on purpose. This catches what comes in from outside, in a server's words
 * or a library's: passwords in addresses, access codes in paths, and tokens.
 */
static char *redact(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autoptr(GRegex) secrets =
        g_regex_new("(?<=://)[^/\\s]+(?=@)|(?<=private/)[0-9a-f]{32}|(?<=Bearer )\\S+|"
                    "\\b[" ENCRYPTING_CODE_LETTERS "]{48}\\b|eyJ[\\w-]+\\.[\\w-]+\\.[\\w-]*",
                    0, 0, NULL);
    return g_regex_replace_literal(secrets, valid, -1, 0, "[hidden]", 0, NULL);
}

static char *older_log(const char *path)
{
    return g_strconcat(path, ".old", NULL);
}

/* A log that cannot be written is not worth a failure, nor can that be logged. */
static gboolean append_line(const char *path, const char *line)
{
    static GMutex mutex;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&mutex);
    g_autofree char *older = older_log(path);
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *lock_path = g_strconcat(path, ".lock", NULL);
    if (fs_type(path) == FS_ABSENT && !fs_make_folders(folder, NULL))
        return FALSE;
    /* Launchers take turns to find the end and to rotate. One that is frozen stops no other. */
    G_GNUC_UNUSED g_autoptr(Lock) lock = lock_take_within(lock_path, LOCK_WAIT_MS, NULL);
    FsInfo info;
    if (!fs_stat(path, &info, NULL))
        return FALSE;
    if (info.size > LOG_MAX_SIZE && fs_rename_over(path, older, NULL))
        info.size = 0;
    g_autoptr(File) file = file_open(path, FILE_MODE_UPDATE, NULL);
    return file && file_write(file, info.size, line, strlen(line), NULL);
}

static const char *field_value(const GLogField *fields, gsize count, const char *key)
{
    for (gsize i = 0; i < count; i++)
        if (g_str_equal(fields[i].key, key) && fields[i].length < 0)
            return fields[i].value;
    return NULL;
}

static GLogWriterOutput write_log(GLogLevelFlags level, const GLogField *fields, gsize count,
                                  gpointer path)
{
    static _Thread_local gboolean writing; /* the file functions may log too */
    const char *message = field_value(fields, count, "MESSAGE");
    const char *library = field_value(fields, count, "GLIB_DOMAIN");
    GLogLevelFlags skipped = G_LOG_LEVEL_DEBUG | (library ? G_LOG_LEVEL_INFO : 0);
    if (message && !(level & skipped) && !writing) {
        writing = TRUE;
        g_autofree char *safe = redact(message);
        g_autofree char *line = g_strdup_printf("%s %s: %s\n", units_iso(clock_system()).text,
                                                library ? library : "outrider", safe);
        append_line(path, line);
        writing = FALSE;
    }
    return g_log_writer_default(level, fields, count, NULL);
}

static char *log_path(const Launcher *launcher)
{
    return launcher_user_path(launcher, USER_FOLDER_STATE, "outrider.log");
}

void launcher_start_log(Launcher *launcher)
{
    static gint started; /* GLib takes one writer in a process's life */
    if (g_atomic_int_compare_and_exchange(&started, FALSE, TRUE))
        g_log_set_writer_func(write_log, log_path(launcher), g_free);
}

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

static void add_log(GString *report, const char *path)
{
    g_autoptr(GBytes) log = fs_read_all(path, (gsize)4 * LOG_MAX_SIZE, NULL);
    if (log && g_bytes_get_size(log)) {
        g_autofree char *text =
            g_utf8_make_valid(g_bytes_get_data(log, NULL), (gssize)g_bytes_get_size(log));
        g_string_append(report, text);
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

    g_autofree char *log = log_path(launcher);
    g_autofree char *older = older_log(log);
    g_string_append(report, "\nLog\n\n");
    add_log(report, older);
    add_log(report, log);
    hide_home(report);

    g_autofree char *safe = redact(report->str);
    g_autofree char *target = fs_resolve(path);
    /* Saving replaces the name, which must not happen to a device, a pipe or a link to one. */
    FsType type = fs_type(target);
    if (type != FS_FILE && type != FS_ABSENT)
        return fail(error, FAIL_USAGE,
                    _("“%s” is not an ordinary file. Give the report another name."), path);
    return fs_save(target, safe, strlen(safe), FS_SAVE_DURABLE, error);
}
