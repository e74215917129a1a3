#include "publisher/ops/inherit.h"

#include "fetch/documents.h"
#include "publisher/build/advice.h"
#include "publisher/build/components.h"
#include "publisher/build/globs.h"
#include "publisher/repository/locks.h"
#include "publisher/repository/recipes.h"

/* The last push to a channel is live or next, or was rolled back just now. */
#define RECENT_RELEASES 4

void inherited_free(Inherited *inherited)
{
    if (!inherited)
        return;
    recipe_free(inherited->recipe);
    recipe_free(inherited->before);
    record_free(inherited->record);
    g_clear_error(&inherited->problem);
    g_free(inherited);
}

/* Damage is remembered as the problem. Any other failure, such as the network's, ends the push. */
static gboolean note_damage(Inherited *inherited, GError **cause, GError **error)
{
    if (!fail_is(*cause, FAIL_DAMAGED) && !fail_is(*cause, FAIL_TOO_OLD))
        return fail_with(error, cause);
    if (!inherited->problem)
        inherited->problem = g_steal_pointer(cause);
    return TRUE;
}

/* The readable heads of the platform, the channel's own first. */
static GPtrArray *list_heads(Repository *repository, const char *channel, const char *platform,
                             GError **error)
{
    const Catalog *catalog = repository_catalog(repository);
    g_autoptr(GPtrArray) heads = g_ptr_array_new();
    for (guint i = 0; i < catalog->heads->len; i++) {
        ChannelHead *head = catalog->heads->pdata[i];
        g_autoptr(GError) cause = NULL;
        if (!g_str_equal(head->platform, platform) || head->problem ||
            g_str_equal(head->channel, CHANNEL_LAUNCHER) != g_str_equal(channel, CHANNEL_LAUNCHER))
            continue;
        if (catalog_load_head(catalog, head, &cause))
            g_ptr_array_insert(heads, g_str_equal(head->channel, channel) ? 0 : -1, head);
        else if (!fail_is(cause, FAIL_DAMAGED) && !fail_with(error, &cause))
            return NULL;
    }
    return g_steal_pointer(&heads);
}

/* Takes the release as the one before, if it was made after the one so far. */
static gboolean consider(Inherited *inherited, const Repository *repository, ChannelHead *head,
                         const ReleaseRef *release, GError **error)
{
    const ObjectStore *store = locks_store_of(repository, head, release, error);
    if (!store)
        return FALSE;
    g_autoptr(GError) cause = NULL;
    g_autoptr(Record) record =
        repo_read_record(&store->source, release, repository_progress(repository), &cause);
    if (!record)
        return inherited->record || note_damage(inherited, &cause, error);
    if (!inherited->record || record->created > inherited->record->created) {
        record_free(inherited->record);
        inherited->record = g_steal_pointer(&record);
        inherited->head = head;
        inherited->store = store;
    }
    return TRUE;
}

static gboolean find_latest(Inherited *inherited, const Repository *repository,
                            const GPtrArray *heads, const char *channel, gboolean is_secret,
                            GError **error)
{
    for (guint i = 0; i < heads->len; i++) {
        ChannelHead *head = heads->pdata[i];
        g_autoptr(GPtrArray) releases = channel_head_releases(head);
        if (is_secret && channel_head_has_lock(head, NULL) && g_str_equal(head->channel, channel))
            g_ptr_array_insert(releases, 0, &head->file->next->release);
        for (guint j = 0; j < MIN(releases->len, RECENT_RELEASES); j++)
            if (!consider(inherited, repository, head, releases->pdata[j], error))
                return FALSE;
        if (releases->len && g_str_equal(head->channel, channel))
            break;
    }
    return TRUE;
}

static const ReleaseRef *find_version(const Repository *repository, const GPtrArray *heads,
                                      const char *version, ChannelHead **head)
{
    for (guint i = 0; i < heads->len; i++) {
        *head = heads->pdata[i];
        const ReleaseRef *release = channel_head_find(*head, version);
        if (release && locks_store_of(repository, *head, release, NULL))
            return release;
    }
    return NULL;
}

/* An older publisher shipped files that are left out by default now. A rerun must ship them too. */
static void include_what_shipped(Recipe *recipe, const Manifest *manifest)
{
    g_autoptr(Globs) junk = globs_new(build_default_excludes());
    for (guint i = 0; i < manifest->count; i++) {
        const ManifestEntry *entry = &manifest->entries[i];
        g_autofree char *glob = g_strconcat("/", entry->path, NULL);
        if (globs_match(junk, entry->path, entry->type == ENTRY_FOLDER))
            recipe_add(recipe, RECIPE_INCLUDE, glob);
    }
}

static gboolean read_before(Inherited *inherited, gboolean is_rerun, Progress *progress,
                            GError **error)
{
    const ObjectStore *store = inherited->store;
    g_autoptr(GError) cause = NULL;
    g_autoptr(Manifest) manifest =
        repo_read_manifest(&store->source, inherited->record, progress, &cause);
    inherited->before =
        manifest ? recipes_read(store, inherited->record, manifest, progress, &cause) : NULL;
    if (!inherited->before)
        return note_damage(inherited, &cause, error);
    if (is_rerun && !inherited->record->recipe)
        include_what_shipped(inherited->before, manifest);
    return TRUE;
}

Inherited *inherit_recipe(Repository *repository, const RecipeSources *sources, const char *channel,
                          const char *platform, const char *version, GError **error)
{
    Progress *progress = repository_progress(repository);
    g_autoptr(Inherited) inherited = g_new(Inherited, 1);
    *inherited = (Inherited){.platform = platform, .recipe = recipe_new()};
    g_autoptr(GPtrArray) heads = list_heads(repository, channel, platform, error);
    if (!heads)
        return NULL;
    ChannelHead *holder = NULL;
    const ReleaseRef *same = find_version(repository, heads, version, &holder);
    if (!(same ? consider(inherited, repository, holder, same, error)
               : find_latest(inherited, repository, heads, channel, sources->is_secret, error)) ||
        (inherited->record && !read_before(inherited, same != NULL, progress, error)))
        return NULL;

    const ProjectPlatform *stated = project_platform(sources->project, platform);
    gboolean inherits = !sources->fresh && !stated;
    /* A version stands for one build, so a rerun with the wrong recipe is refused by its name. */
    if (!inherits || same)
        g_clear_error(&inherited->problem);
    if (inherits)
        recipe_overlay(inherited->recipe, inherited->before);
    /* Every player can read a release's arguments, and a private channel's may hold secrets. */
    gboolean is_foreign = inherits && !same && inherited->head && inherited->head->store->code &&
                          !g_str_equal(inherited->head->channel, channel);
    gboolean holds = is_foreign && recipe_value(inherited->recipe, RECIPE_ARG);
    if (is_foreign) {
        recipe_unset(inherited->recipe, RECIPE_ARG);
        guint before = recipe_sections(inherited->recipe)->len;
        recipe_drop_sections(inherited->recipe, SCOPE_LAUNCH);
        recipe_drop_sections(inherited->recipe, SCOPE_PREREQUISITE);
        inherited->held_sections = recipe_sections(inherited->recipe)->len < before;
    }
    recipe_overlay(inherited->recipe, sources->project ? sources->project->recipe : NULL);
    recipe_overlay(inherited->recipe, stated ? stated->recipe : NULL);
    recipe_replace_components(inherited->recipe, sources->given);
    recipe_overlay(inherited->recipe, sources->given);
    inherited->held_arguments = holds && !recipe_value(inherited->recipe, RECIPE_ARG);
    return g_steal_pointer(&inherited);
}
