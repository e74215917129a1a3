#include "publisher/build/scan.h"

#include "publisher/build/build.h"

#include "base/parallel.h"
#include "base/relpath.h"
#include "platform/fs.h"
#include "publisher/build/advice.h"
#include "publisher/build/archive_kind.h"
#include "publisher/build/components.h"
#include "publisher/build/globs.h"
#include "publisher/build/launch_sections.h"

#define MAX_LEFT_OUT_NAMED 100

typedef struct {
    const Build *build;
    Progress *progress;
    const char *executable;
    const Recipe *before;
    Globs *junk, *excludes, *includes, *keeps;
    GStringChunk *strings;
    GArray *entries;     /* ManifestEntry */
    GPtrArray *left_out; /* the paths of the junk */
    guint64 size;
} BuildScan;

static void build_scan_clear(BuildScan *scan)
{
    globs_free(scan->junk);
    globs_free(scan->excludes);
    globs_free(scan->includes);
    globs_free(scan->keeps);
    g_string_chunk_free(scan->strings);
    g_array_unref(scan->entries);
    g_ptr_array_unref(scan->left_out);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BuildScan, build_scan_clear)

static gboolean refuse(const char *path, const char *problem, GError **error)
{
    g_autofree char *shown = g_utf8_make_valid(path, -1);
    return fail(error, FAIL_USAGE,
                _("“%s” cannot be published: %s. Rename it, or leave it out with --exclude."),
                shown, problem);
}

static gboolean walk(BuildScan *scan, const char *folder, gboolean keep, GError **error);

static gboolean is_left_out(BuildScan *scan, const char *path, gboolean is_folder)
{
    if (globs_match(scan->excludes, path, is_folder))
        return TRUE;
    if (globs_match(scan->includes, path, is_folder) || g_str_equal(path, scan->executable) ||
        !globs_match(scan->junk, path, is_folder))
        return FALSE;
    g_ptr_array_add(scan->left_out, g_utf8_make_valid(path, -1));
    return TRUE;
}

static gboolean visit(BuildScan *scan, const char *path, gboolean keep, GError **error)
{
    g_autofree char *full = g_build_filename(scan->build->folder, path, NULL);
    FsInfo info;
    if (!fs_stat(full, &info, error))
        return FALSE;
    if (is_left_out(scan, path, info.type == FS_FOLDER))
        return TRUE;
    const char *problem = relpath_problem(path);
    if (problem)
        return refuse(path, problem, error);
    keep |= globs_match(scan->keeps, path, info.type == FS_FOLDER);

    ManifestEntry entry = {.path = g_string_chunk_insert(scan->strings, path),
                           .type = ENTRY_FOLDER};
    if (info.type == FS_FILE) {
        entry.type = ENTRY_FILE;
        entry.executable = info.executable;
        entry.keep = keep;
        entry.size = info.size;
        scan->size += info.size;
    } else if (info.type == FS_LINK) {
        g_autofree char *target = fs_read_link(full, error);
        if (!target)
            return FALSE;
        entry.type = ENTRY_LINK;
        entry.target = g_string_chunk_insert(scan->strings, target);
    } else if (info.type != FS_FOLDER) {
        return refuse(path, _("it is not a file, a folder or a link"), error);
    }
    g_array_append_val(scan->entries, entry);
    return entry.type != ENTRY_FOLDER || walk(scan, path, keep, error);
}

static gboolean walk(BuildScan *scan, const char *folder, gboolean keep, GError **error)
{
    g_autofree char *full = g_build_filename(scan->build->folder, folder, NULL);
    g_auto(GStrv) names = fs_list(full, error);
    if (!names || !progress_check(scan->progress, error))
        return FALSE;
    for (GStrv name = names; *name; name++) {
        g_autofree char *path = g_strconcat(folder, *folder ? "/" : "", *name, NULL);
        if (!visit(scan, path, keep, error))
            return FALSE;
    }
    return TRUE;
}

/* Before the hashing, which is slow. A file of the same name elsewhere is likely the one meant. */
static gboolean check_executable(const BuildScan *scan, const char *executable, GError **error)
{
    g_autofree char *name = g_path_get_basename(executable);
    g_autoptr(Globs) alike = globs_new((const char *const[]){name, NULL});
    const char *likely = NULL;
    const ManifestEntry *archive = NULL;
    for (guint i = 0; i < scan->entries->len; i++) {
        const ManifestEntry *entry = &g_array_index(scan->entries, ManifestEntry, i);
        if (entry->type != ENTRY_FOLDER && g_str_equal(entry->path, executable))
            return TRUE;
        if (!likely && entry->type == ENTRY_FILE && globs_match(alike, entry->path, FALSE))
            likely = entry->path;
        /* An archive that is most of the build is likely the build itself. */
        if (entry->size > scan->size / 2 && archive_kind_is_named(entry->path))
            archive = entry;
    }
    if (likely)
        return fail(error, FAIL_USAGE, _("The build has no file “%s”. Did you mean --exec “%s”?"),
                    executable, likely);
    if (archive)
        return fail(error, FAIL_USAGE,
                    _("The build has no file “%s”, but holds the archive “%s”. If the game is in "
                      "there, push that archive itself."),
                    executable, archive->path);
    return fail(error, FAIL_USAGE,
                _("The build has no file “%s”. Give --exec the game's path from the top of the "
                  "build, and do not exclude it."),
                executable);
}

static gboolean hash_entry(gpointer user, gsize index, guint worker, GError **error)
{
    BuildScan *scan = user;
    ManifestEntry *entry = &g_array_index(scan->entries, ManifestEntry, index);
    g_autofree char *full = g_build_filename(scan->build->folder, entry->path, NULL);
    return entry->type != ENTRY_FILE ||
           fs_hash(full, &entry->hash, &entry->size, scan->progress, error);
}

static void tell_unused(const BuildScan *scan, const Globs *globs, RecipePart part)
{
    g_autoptr(GPtrArray) unused = globs_unused(globs);
    for (guint i = 0; i < unused->len; i++)
        if (!scan->before || !recipe_has(scan->before, part, unused->pdata[i]))
            progress_notice(scan->progress, "unused-glob",
                            _("%s “%s” matches nothing in the build."), recipe_parts[part].name,
                            (const char *)unused->pdata[i]);
}

static void tell(const BuildScan *scan, const Manifest *manifest)
{
    g_autofree char *left_out = build_name_up_to(scan->left_out, MAX_LEFT_OUT_NAMED);
    if (scan->left_out->len)
        progress_notice(scan->progress, "left-out",
                        _("Left out, as not meant for players (--include GLOB ships them): %s"),
                        left_out);
    tell_unused(scan, scan->excludes, RECIPE_EXCLUDE);
    tell_unused(scan, scan->includes, RECIPE_INCLUDE);
    tell_unused(scan, scan->keeps, RECIPE_KEEP);
    build_advise(scan->build->folder, manifest, scan->progress);
}

Manifest *build_scan(const Build *build, const Recipe *recipe, const Recipe *before,
                     Progress *progress, GError **error)
{
    g_autofree char *executable = build_path(build, recipe_value(recipe, RECIPE_EXEC));
    gboolean ships_all = recipe_flag(recipe, RECIPE_NO_DEFAULT_EXCLUDES);
    g_auto(BuildScan) scan = {
        .build = build,
        .progress = progress,
        .executable = executable,
        .before = before,
        .junk = globs_new(ships_all ? NULL : build_default_excludes()),
        .excludes = globs_new(recipe_values(recipe, RECIPE_EXCLUDE)),
        .includes = globs_new(recipe_values(recipe, RECIPE_INCLUDE)),
        .keeps = globs_new(recipe_values(recipe, RECIPE_KEEP)),
        .strings = g_string_chunk_new(65536),
        .entries = g_array_new(FALSE, FALSE, sizeof(ManifestEntry)),
        .left_out = g_ptr_array_new_with_free_func(g_free),
    };
    progress_begin(progress, PHASE_SCAN, 0);
    if (!walk(&scan, "", FALSE, error) || !check_executable(&scan, executable, error))
        return NULL;
    g_autoptr(LaunchTable) launch = launch_sections_resolve(build, recipe, scan.entries, error);
    g_autoptr(ManifestBuilder) builder = manifest_builder_new();
    const BuildPrograms programs = {executable, launch};
    if (!launch ||
        !build_assign_components(scan.entries, recipe, before, &programs, builder, progress, error))
        return NULL;
    progress_begin(progress, PHASE_SCAN, scan.size);
    if (!parallel_run(scan.entries->len, parallel_cores(), hash_entry, &scan, progress, error))
        return NULL;

    for (guint i = 0; i < scan.entries->len; i++)
        manifest_builder_add(builder, &g_array_index(scan.entries, ManifestEntry, i));
    g_autofree char *workdir = build_path(build, recipe_value(recipe, RECIPE_WORKDIR));
    manifest_builder_set_workdir(builder, workdir);
    manifest_builder_set_launch(builder, launch);
    Manifest *manifest =
        manifest_builder_finish(builder, executable, recipe_values(recipe, RECIPE_ARG), error);
    if (manifest)
        tell(&scan, manifest);
    return manifest;
}
