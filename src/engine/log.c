#include "engine/log.h"

#include "base/units.h"
#include "engine/launcher_private.h"
#include "platform/fs.h"
#include "platform/lock.h"

#define LOG_MAX_SIZE 500000
#define LOCK_WAIT_MS 2000

/*
 * Nothing logs a secret on purpose. This catches what comes in from outside, in a server's words
 * or a library's: passwords in addresses, access codes in paths, and tokens.
 */
char *log_redact(const char *text)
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
        g_autofree char *safe = log_redact(message);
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

static void add_log(GString *report, const char *path)
{
    g_autoptr(GBytes) log = fs_read_all(path, (gsize)4 * LOG_MAX_SIZE, NULL);
    if (log && g_bytes_get_size(log)) {
        g_autofree char *text =
            g_utf8_make_valid(g_bytes_get_data(log, NULL), (gssize)g_bytes_get_size(log));
        g_string_append(report, text);
    }
}

void launcher_append_log(Launcher *launcher, GString *report)
{
    g_autofree char *log = log_path(launcher);
    g_autofree char *older = older_log(log);
    add_log(report, older);
    add_log(report, log);
}
