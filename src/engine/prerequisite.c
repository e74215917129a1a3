#include "engine/prerequisite.h"

#include "engine/exit_code.h"
#include "engine/launcher_private.h"
#include "platform/environment.h"
#include "platform/fs.h"
#include "platform/process.h"

#define ID_DIGITS 16
#define WAIT_STEP_MS 100
#define MARK_INSTALLED ".installed"
#define MARK_SKIPPED ".skipped"

/* The digits come first, as Windows takes a name that begins with "con." or "nul." for a device. */
static char *id_of(const Manifest *manifest, const LaunchEntry *entry)
{
    Digest version = *entry->version ? digest_of(entry->version, strlen(entry->version))
                                     : manifest_find(manifest, entry->executable)->hash;
    return g_strdup_printf("%.*s-%s", ID_DIGITS, digest_hex(&version).text, entry->name);
}

/* Not in the game's folder, which may be copied to a computer that has none of them. */
static char *mark_path(const Launcher *launcher, const char *id, const char *mark)
{
    g_autofree char *name = g_strconcat("prerequisites" G_DIR_SEPARATOR_S, id, mark, NULL);
    return launcher_user_path(launcher, USER_FOLDER_STATE, name);
}

static gboolean has_mark(const Launcher *launcher, const char *id, const char *mark)
{
    g_autofree char *path = mark_path(launcher, id, mark);
    return fs_type(path) == FS_FILE;
}

static gboolean save_mark(const Launcher *launcher, const char *id, const char *mark,
                          GError **error)
{
    g_autofree char *path = mark_path(launcher, id, mark);
    return fs_save_private(path, "", 0, TRUE, error);
}

static void prerequisite_free(gpointer data)
{
    Prerequisite *prerequisite = data;
    g_free(prerequisite->id);
    g_free(prerequisite->name);
    texts_free(prerequisite->title);
    g_free(prerequisite->version);
    g_free(prerequisite);
}

GPtrArray *prerequisites_list(Launcher *launcher, const Manifest *manifest)
{
    GPtrArray *list = g_ptr_array_new_with_free_func(prerequisite_free);
    for (guint i = 0; i < manifest->launch->prerequisites->len; i++) {
        const LaunchEntry *entry = manifest->launch->prerequisites->pdata[i];
        Prerequisite *one = g_new(Prerequisite, 1);
        *one = (Prerequisite){
            .id = id_of(manifest, entry),
            .name = g_strdup(entry->name),
            .title = texts_copy(entry->title),
            .version = *entry->version ? g_strdup(entry->version) : NULL,
            .elevate = entry->elevate,
        };
        if (!texts_count(one->title))
            texts_set(&one->title, TEXTS_FALLBACK, entry->name);
        if (has_mark(launcher, one->id, MARK_INSTALLED))
            one->state = PREREQUISITE_INSTALLED;
        else if (has_mark(launcher, one->id, MARK_SKIPPED))
            one->state = PREREQUISITE_SKIPPED;
        g_ptr_array_add(list, one);
    }
    return list;
}

GPtrArray *prerequisites_due(const GPtrArray *prerequisites)
{
    GPtrArray *due = g_ptr_array_new();
    for (guint i = 0; prerequisites && i < prerequisites->len; i++)
        if (((const Prerequisite *)prerequisites->pdata[i])->state == PREREQUISITE_DUE)
            g_ptr_array_add(due, prerequisites->pdata[i]);
    return due;
}

static const LaunchEntry *find_entry(const Manifest *manifest, const char *id, GError **error)
{
    const GPtrArray *entries = manifest->launch->prerequisites;
    for (guint i = 0; i < entries->len; i++) {
        g_autofree char *other = id_of(manifest, entries->pdata[i]);
        if (g_str_equal(other, id))
            return entries->pdata[i];
    }
    return fail_null(error, FAIL_BUSY,
                     _("The game was updated meanwhile, and needs other programs now. Try again."));
}

/* A survey trusts sizes and times, which is too little for what may run as administrator. */
static gboolean verify_files(const char *dir, const Manifest *manifest, const LaunchEntry *entry,
                             Progress *progress, GError **error)
{
    for (guint i = 0; i < manifest->count; i++) {
        const ManifestEntry *file = &manifest->entries[i];
        gboolean is_used =
            g_str_equal(file->path, entry->executable) ||
            launch_installer_owns(manifest->launch, manifest->executable, entry, file->path);
        if (file->type != ENTRY_FILE || file->keep || !is_used)
            continue;
        g_autofree char *path = g_build_filename(dir, file->path, NULL);
        Digest hash = {0};
        if (fs_type(path) == FS_FILE && !fs_hash(path, &hash, NULL, progress, error))
            return FALSE;
        if (!digest_equal(&hash, &file->hash))
            return fail(error, FAIL_DAMAGED,
                        _("“%s” is missing or differs from the release, so the installer was not "
                          "run. Repair the game."),
                        file->path);
    }
    return TRUE;
}

static gboolean run_installer(const char *dir, const LaunchEntry *entry, gboolean on_terminal,
                              int *exit_code, Progress *progress, GError **error)
{
    g_autofree char *program = g_build_filename(dir, entry->executable, NULL);
    g_autofree char *folder = g_build_filename(dir, entry->workdir, NULL);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add(words, program);
    g_strv_builder_addv(words, (const char **)entry->arguments);
    g_auto(GStrv) command = g_strv_builder_end(words);
    /* A launcher that the game has started holds the game's token. */
    g_auto(GStrv) environment = g_environ_unsetenv(environment_of_user(), "OUTRIDER_TOKEN");
    const ProcessOptions options = {
        .arguments = (const char *const *)command,
        .environment = (const char *const *)environment,
        .folder = folder,
        .output = on_terminal ? PROCESS_OUTPUT_TO_STDERR : PROCESS_OUTPUT_DISCARD,
    };
    g_autoptr(Process) process =
        entry->elevate ? process_start_elevated(&options, error) : process_start(&options, error);
    if (!process)
        return FALSE;
    while (!process_wait(process, WAIT_STEP_MS, exit_code))
        if (!progress_check(progress, error))
            return FALSE;
    g_info("the installer of %s exited with %d", entry->name, *exit_code);
    return !entry->elevate || process_check_elevated_exit(*exit_code, error);
}

static gboolean has_code(const GArray *codes, int code)
{
    for (guint i = 0; i < codes->len; i++)
        if (g_array_index(codes, guint32, i) == (guint32)code)
            return TRUE;
    return FALSE;
}

static gboolean fail_with_code(int code, GError **error)
{
    return fail(error, FAIL_OTHER,
                _("Its installer stopped with error code %s. Try again; if that does not help, "
                  "give this code to the game's support."),
                exit_code_text(code).text);
}

static gboolean install_entry(const char *dir, const Manifest *manifest, const LaunchEntry *entry,
                              PrerequisiteRun *run, Progress *progress, GError **error)
{
    int code = 0;
    progress_begin(progress, PHASE_IDLE, 0);
    if (!verify_files(dir, manifest, entry, progress, error) ||
        !run_installer(dir, entry, run->on_terminal, &code, progress, error))
        return FALSE;
    run->restart = has_code(entry->restart, code);
    return run->restart || has_code(entry->success, code) || fail_with_code(code, error);
}

gboolean launcher_install_prerequisite(Launcher *launcher, const char *id, PrerequisiteRun *run,
                                       Progress *progress, GError **error)
{
    g_autoptr(Install) install = launcher_open_install_to_read(launcher, progress, error);
    g_autoptr(Manifest) manifest = install ? install_require_manifest(install, error) : NULL;
    const LaunchEntry *entry = manifest ? find_entry(manifest, id, error) : NULL;
    if (!entry || !install_entry(install_dir(install), manifest, entry, run, progress, error))
        return FALSE;
    const char *title = launch_entry_title(entry, launcher_language(launcher));
    g_autoptr(GError) cause = NULL;
    if (!save_mark(launcher, id, MARK_INSTALLED, &cause))
        progress_notice(progress, "prerequisite-not-noted",
                        _("“%s” is installed, but may be offered again. %s"), title,
                        cause->message);
    return TRUE;
}

gboolean launcher_skip_prerequisite(Launcher *launcher, const char *id, GError **error)
{
    return save_mark(launcher, id, MARK_SKIPPED, error);
}
