#include "publisher/ops/exclusions.h"

#include "fetch/documents.h"
#include "publisher/build/advice.h"
#include "publisher/build/globs.h"

/* The paths that the globs match, less the executable, which is meant to be shipped. */
static GPtrArray *list_matches(const char *const *patterns, const Manifest *manifest)
{
    g_autoptr(Globs) globs = globs_new(patterns);
    GPtrArray *paths = g_ptr_array_new();
    for (guint i = 0; manifest && i < manifest->count; i++) {
        const ManifestEntry *entry = &manifest->entries[i];
        if (globs_match(globs, entry->path, entry->type == ENTRY_FOLDER) &&
            !manifest_is_program(manifest, entry->path))
            g_ptr_array_add(paths, (gpointer)entry->path);
    }
    return paths;
}

/* What a glob of the other platform matches, unless this one has chosen to ship such files. */
static GPtrArray *list_unchosen(const char *glob, const Inherited *own, const Manifest *earlier,
                                const Manifest *manifest)
{
    const char *const alone[] = {glob, NULL};
    g_autoptr(GPtrArray) shipped = list_matches(alone, earlier);
    if (shipped->len || (own->before && recipe_has(own->before, RECIPE_EXCLUDE, glob)))
        return g_ptr_array_new();
    GPtrArray *paths = list_matches(alone, manifest);
    g_autoptr(GPtrArray) included =
        list_matches(recipe_values(own->recipe, RECIPE_INCLUDE), manifest);
    for (guint i = 0; i < included->len; i++)
        g_ptr_array_remove(paths, included->pdata[i]);
    return paths;
}

static gboolean guard_against(const Repository *repository, const Inherited *own,
                              const Inherited *other, const Manifest *manifest, GError **error)
{
    const char *const *globs = recipe_values(other->recipe, RECIPE_EXCLUDE);
    g_autoptr(Manifest) earlier = *globs && own->record
                                      ? repo_read_manifest(&own->head->store->source, own->record,
                                                           repository_progress(repository), NULL)
                                      : NULL;
    for (const char *const *glob = globs; *glob; glob++) {
        g_autoptr(GPtrArray) paths = list_unchosen(*glob, own, earlier, manifest);
        g_autofree char *names = build_name_some(paths);
        if (paths->len &&
            !repository_guard(repository, error,
                              _("The recipe for %s leaves out “%s”, but the players of %s would "
                                "get: %s. Give that glob to --exclude, or to --include if they "
                                "need those files."),
                              other->platform, *glob, own->platform, names))
            return FALSE;
    }
    return TRUE;
}

gboolean exclusions_guard(Repository *repository, RecipeSources sources, const char *channel,
                          const char *version, const char *const *platforms, const Inherited *own,
                          const Manifest *manifest, GError **error)
{
    sources.given = NULL;
    sources.fresh = FALSE;
    for (; *platforms; platforms++) {
        if (g_str_equal(*platforms, own->platform))
            continue;
        g_autoptr(Inherited) other =
            inherit_recipe(repository, &sources, channel, *platforms, version, error);
        if (!other || !guard_against(repository, own, other, manifest, error))
            return FALSE;
    }
    return TRUE;
}
