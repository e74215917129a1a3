#include "publisher/build/portable.h"

#include "base/parallel.h"
#include "format/names.h"
#include "publisher/build/advice.h"
#include "publisher/build/executable.h"
#include "publisher/build/spelling.h"

typedef struct {
    const Build *build;
    const Manifest *manifest;
    ExecutableKind *kinds; /* one for each entry */
} KindReading;

static gboolean read_kind(gpointer user, gsize index, guint worker, GError **error)
{
    const KindReading *reading = user;
    const ManifestEntry *entry = &reading->manifest->entries[index];
    g_autofree char *path = g_build_filename(reading->build->folder, entry->path, NULL);
    return !entry->size || executable_read_kind(path, &reading->kinds[index], error);
}

static void compose_in_place(char **path)
{
    g_autofree char *before = *path;
    *path = spelling_compose(before);
}

/* `kinds` may be NULL. With `drops_modes`, no exec bit of `from` is taken. */
static Manifest *rebuild(const Manifest *from, const ExecutableKind *kinds, gboolean drops_modes,
                         GError **error)
{
    g_autoptr(ManifestBuilder) builder = manifest_builder_new();
    for (guint i = 0; i < from->components->len; i++)
        manifest_builder_add_component(builder, manifest_component(from, i));
    for (guint i = 0; i < from->count; i++) {
        ManifestEntry entry = from->entries[i];
        g_autofree char *path = spelling_compose(entry.path);
        g_autofree char *target = entry.target ? spelling_compose(entry.target) : NULL;
        entry.path = path;
        entry.target = target;
        entry.executable &= !drops_modes;
        entry.executable |=
            kinds && (kinds[i].is_script || g_strcmp0(kinds[i].platform, PLATFORM_LINUX) == 0);
        manifest_builder_add(builder, &entry);
    }
    g_autofree char *executable = spelling_compose(from->executable);
    g_autofree char *workdir = spelling_compose(from->workdir);
    g_autoptr(LaunchTable) launch = launch_table_copy(from->launch);
    for (guint i = 0; i < launch_table_count(launch); i++) {
        compose_in_place(&launch_table_at(launch, i)->executable);
        compose_in_place(&launch_table_at(launch, i)->workdir);
    }
    manifest_builder_set_workdir(builder, workdir);
    manifest_builder_set_launch(builder, launch);
    return manifest_builder_finish(builder, executable, from->arguments, error);
}

static void tell(const Manifest *scanned, const ExecutableKind *kinds, const Manifest *portable,
                 Progress *progress)
{
    g_autoptr(GPtrArray) renamed = g_ptr_array_new(), unfit = g_ptr_array_new();
    for (guint i = 0; i < scanned->count; i++) {
        const char *path = scanned->entries[i].path;
        if (!manifest_find(portable, path))
            g_ptr_array_add(renamed, (gpointer)path);
        if ((kinds[i].has_crlf || kinds[i].has_bom) && !manifest_is_program(scanned, path))
            g_ptr_array_add(unfit, (gpointer)path);
    }
    g_autofree char *renamed_names = build_name_some(renamed);
    g_autofree char *unfit_names = build_name_some(unfit);
    if (renamed->len)
        progress_notice(progress, "names-composed",
                        _("These names have letters and accents apart, as macOS stores them. "
                          "Players get them joined, as they are typed: %s"),
                        renamed_names);
    if (unfit->len)
        progress_notice(progress, "script-format",
                        _("Linux cannot start these scripts, as they have Windows line ends (CRLF) "
                          "or a byte order mark: %s"),
                        unfit_names);
}

Manifest *portable_manifest(const Build *build, const Manifest *scanned, const char *platform,
                            Progress *progress, GError **error)
{
    g_autofree ExecutableKind *kinds = g_new0(ExecutableKind, scanned->count);
    KindReading reading = {build, scanned, kinds};
    if (g_str_equal(platform, PLATFORM_LINUX) &&
        !parallel_run(scanned->count, parallel_cores(), read_kind, &reading, progress, error))
        return NULL;
    Manifest *portable = rebuild(scanned, kinds, FALSE, error);
    if (portable)
        tell(scanned, kinds, portable, progress);
    return portable;
}

gboolean portable_is_same(const Manifest *a, const Manifest *b, GPtrArray *other_modes)
{
    g_autoptr(Manifest) bare_a = rebuild(a, NULL, TRUE, NULL);
    g_autoptr(Manifest) bare_b = rebuild(b, NULL, TRUE, NULL);
    if (!bare_a || !bare_b || !digest_equal(&bare_a->id, &bare_b->id))
        return FALSE;
    for (guint i = 0; i < a->count; i++) {
        const ManifestEntry *other = manifest_find(b, a->entries[i].path);
        if (other && other->executable != a->entries[i].executable)
            g_ptr_array_add(other_modes, (gpointer)a->entries[i].path);
    }
    return TRUE;
}
