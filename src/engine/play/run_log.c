#include "engine/play/run_log.h"

#include "base/units.h"
#include "engine/exit_code.h"
#include "engine/launcher_private.h"
#include "engine/play/token_prints.h"
#include "engine/play/unity_log.h"
#include "platform/fs.h"

#include <string.h>

#define KEPT_RUNS 10
#define REPORTED_RUNS 3
#define TAIL_SIZE 65536
#define TRIM_ABOVE_SIZE 4000000
#define NOTE_MAX_SIZE 64000000

/* The files of a run's folder. */
#define ABOUT "about"
#define ENDING "ending"
#define OUTPUT "output"
#define EARLIER_OUTPUT "earlier-output" /* the end of what was trimmed */
#define PRINTS "prints"
#define UNITY_LOG "unity-log" /* its path. Written once, so the file's time is the run's start */

struct RunLog {
    char *runs, *folder, *output;
    GString *prints;
};

static gboolean save(const char *folder, const char *name, const char *text)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return fs_save_private(path, text, strlen(text), FALSE, NULL);
}

/* Gives "" for a file that cannot be read. */
static char *load(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autoptr(GBytes) bytes = fs_read_all(path, NOTE_MAX_SIZE, NULL);
    return g_strdup(bytes ? g_bytes_get_data(bytes, NULL) : "");
}

/* Oldest first. */
static GPtrArray *list_runs(const char *runs)
{
    GPtrArray *folders = g_ptr_array_new_with_free_func(g_free);
    g_auto(GStrv) names = fs_list(runs, NULL);
    for (GStrv name = names; name && *name; name++)
        g_ptr_array_add(folders, g_build_filename(runs, *name, NULL));
    return folders;
}

static void forget_runs(const char *runs, guint kept)
{
    g_autoptr(GPtrArray) folders = list_runs(runs);
    for (guint i = 0; i + kept < folders->len; i++)
        if (!fs_remove_tree(folders->pdata[i], NULL))
            g_info("an earlier run's output was not removed");
}

/* Numbered, as the clock may go back. Two runs that begin at once differ in the rest. */
static char *next_folder(const char *runs)
{
    g_auto(GStrv) names = fs_list(runs, NULL);
    guint64 last = 0;
    for (GStrv name = names; name && *name; name++)
        last = MAX(last, g_ascii_strtoull(*name, NULL, 10));
    g_autofree char *name =
        g_strdup_printf("%010" G_GUINT64_FORMAT "-%08x", last + 1, g_random_int());
    return g_build_filename(runs, name, NULL);
}

RunLog *run_log_new(Launcher *launcher, const LaunchCommand *launch, const ProcessOptions *command)
{
    RunLog *log = g_new0(RunLog, 1);
    log->runs = launcher_user_path(launcher, USER_FOLDER_STATE, "runs");
    log->folder = next_folder(log->runs);
    log->output = g_build_filename(log->folder, OUTPUT, NULL);
    log->prints = g_string_new(NULL);
    if (launch->token)
        token_prints_add(log->prints, launch->token->text);

    g_autofree char *unity_log = unity_log_path(launch->dir, launch->manifest, command);
    g_autofree char *about =
        g_strdup_printf("%s, version %s of %s", units_iso(launcher_now(launcher)).text,
                        launch->release->version, launch->release->channel);
    gboolean saved = save(log->folder, PRINTS, log->prints->str) &&
                     save(log->folder, UNITY_LOG, unity_log ? unity_log : "") &&
                     save(log->folder, ABOUT, about) && save(log->folder, OUTPUT, "");
    /* With no run on record, a report leaves out Unity's log, which may hold this token. */
    forget_runs(log->runs, saved ? KEPT_RUNS : 0);
    if (!saved)
        g_clear_pointer(&log, run_log_free);
    return log;
}

const char *run_log_output(const RunLog *log)
{
    return log ? log->output : NULL;
}

void run_log_note_token(RunLog *log, const char *token)
{
    if (!log)
        return;
    token_prints_add(log->prints, token);
    if (!save(log->folder, PRINTS, log->prints->str))
        forget_runs(log->runs, 0);
}

/* Drops control characters, so that neither UTF-16 nor a colour disguises a token. */
static void append_tail(GString *text, const char *path)
{
    g_autoptr(File) file = file_open(path, FILE_MODE_READ, NULL);
    guint64 size = 0;
    if (!file || !file_size(file, &size, NULL))
        return;
    g_autofree guchar *bytes = g_malloc(TAIL_SIZE);
    gssize count = file_read_some(file, size - MIN(size, TAIL_SIZE), bytes, TAIL_SIZE, NULL);
    for (gssize i = 0; i < count; i++)
        if (!g_ascii_iscntrl(bytes[i]) || bytes[i] == '\n' || bytes[i] == '\t')
            g_string_append_c(text, (char)bytes[i]);
}

/* The end of the files, laid end to end. The first may be NULL. */
static char *safe_tail(const char *earlier, const char *path, const char *prints)
{
    g_autoptr(GString) text = g_string_new(NULL);
    if (earlier)
        append_tail(text, earlier);
    append_tail(text, path);
    g_autofree char *safe = token_prints_hide(prints, text->str);
    const char *from = safe + strlen(safe) - MIN(strlen(safe), TAIL_SIZE / 2);
    const char *line_end = from > safe ? strchr(from, '\n') : NULL;
    return g_utf8_make_valid(line_end && line_end[1] ? line_end + 1 : from, -1);
}

static char *last_output(const char *folder, const char *prints)
{
    g_autofree char *earlier = g_build_filename(folder, EARLIER_OUTPUT, NULL);
    g_autofree char *output = g_build_filename(folder, OUTPUT, NULL);
    return safe_tail(earlier, output, prints);
}

/* The game appends, so it goes on at the start of the emptied file. */
static void trim_above(RunLog *log, guint64 size)
{
    FsInfo info;
    if (!log || !fs_stat(log->output, &info, NULL) || info.size <= size)
        return;
    g_autofree char *tail = last_output(log->folder, log->prints->str);
    g_autoptr(File) file = file_open(log->output, FILE_MODE_UPDATE, NULL);
    if (!file || !file_set_size(file, 0, NULL) || !save(log->folder, EARLIER_OUTPUT, tail))
        g_debug("the game's output was not trimmed");
}

void run_log_trim(RunLog *log)
{
    trim_above(log, TRIM_ABOVE_SIZE);
}

void run_log_end(RunLog *log, int exit_code, gboolean stopped)
{
    /* Also takes the tokens off the disk. */
    trim_above(log, 0);
    g_autofree char *ending = g_strconcat(stopped ? "stopped by the player, " : "", "exit code ",
                                          exit_code_text(exit_code).text, NULL);
    if (log && fs_type(log->folder) == FS_FOLDER)
        save(log->folder, ENDING, ending);
}

void run_log_free(RunLog *log)
{
    if (!log)
        return;
    g_free(log->runs);
    g_free(log->folder);
    g_free(log->output);
    g_string_free(log->prints, TRUE);
    g_free(log);
}

static gint64 modified(const char *path)
{
    FsInfo info;
    return fs_stat(path, &info, NULL) && info.type == FS_FILE ? info.modified : -1;
}

/* A log from before the run may hold a token of which there is no fingerprint. */
static char *unity_log_of(const char *folder)
{
    g_autofree char *note = g_build_filename(folder, UNITY_LOG, NULL);
    g_autofree char *path = load(folder, UNITY_LOG);
    return *path && modified(path) >= modified(note) ? g_steal_pointer(&path) : NULL;
}

char *run_logs_describe(Launcher *launcher)
{
    g_autofree char *runs = launcher_user_path(launcher, USER_FOLDER_STATE, "runs");
    g_autoptr(GPtrArray) folders = list_runs(runs);
    g_autoptr(GString) prints = g_string_new(NULL);
    for (guint i = 0; i < folders->len; i++) {
        g_autofree char *lines = load(folders->pdata[i], PRINTS);
        g_string_append(prints, lines);
    }

    GString *text = g_string_new(NULL);
    g_autoptr(GHashTable) unity_logs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint age = 1; age <= MIN(folders->len, REPORTED_RUNS); age++) {
        const char *folder = folders->pdata[folders->len - age];
        g_autofree char *about = load(folder, ABOUT);
        if (!*about)
            continue;
        g_autofree char *ending = load(folder, ENDING);
        g_autofree char *output = last_output(folder, prints->str);
        g_string_append_printf(text, "\nRun of %s: %s\n\n%s\n", about,
                               *ending ? ending : "no exit seen",
                               *output ? g_strchomp(output) : "(no output was kept)");
        char *unity_log = unity_log_of(folder);
        if (unity_log && g_hash_table_add(unity_logs, unity_log)) {
            g_autofree char *tail = safe_tail(NULL, unity_log, prints->str);
            g_autofree char *name = token_prints_hide(prints->str, unity_log);
            g_string_append_printf(text, "\nThe end of %s\n\n%s\n", name, g_strchomp(tail));
        }
    }
    return g_string_free(text, FALSE);
}
