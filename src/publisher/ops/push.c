#include "publisher/ops/push.h"

#include "platform/system.h"
#include "publisher/build/executable.h"
#include "publisher/build/portable.h"
#include "publisher/build/scan.h"
#include "publisher/ops/exclusions.h"
#include "publisher/ops/push_checks.h"
#include "publisher/ops/same_build.h"
#include "publisher/repository/recipes.h"

static const char *const platforms[] = {PLATFORM_WINDOWS, PLATFORM_LINUX, NULL};

/* One build on its way to a channel head. */
typedef struct {
    Build *build;
    Inherited *inherited;
    Manifest *scanned;  /* as the build lies on the disk */
    Manifest *manifest; /* as it is published */
    ChannelHead *head;
} Prepared;

static void prepared_free(gpointer data)
{
    Prepared *prepared = data;
    manifest_unref(prepared->manifest);
    manifest_unref(prepared->scanned);
    inherited_free(prepared->inherited);
    build_free(prepared->build);
    g_free(prepared);
}

static const char *part_of(const Inherited *inherited, RecipePart part)
{
    return recipe_value(inherited->recipe, part);
}

/* An Inherited for each platform that the build may be for. */
static GPtrArray *list_candidates(Repository *repository, const PushOptions *push,
                                  const char *chosen, GError **error)
{
    if (chosen && !g_strv_contains(platforms, chosen))
        return fail_null(error, FAIL_USAGE,
                         _("There is no launcher for “%s”. Give --platform %s or %s."), chosen,
                         PLATFORM_LINUX, PLATFORM_WINDOWS);
    g_autoptr(GPtrArray) candidates =
        g_ptr_array_new_with_free_func((GDestroyNotify)inherited_free);
    for (const char *const *platform = platforms; *platform; platform++) {
        if (chosen && !g_str_equal(chosen, *platform))
            continue;
        g_autoptr(Inherited) inherited = inherit_recipe(repository, &push->recipe, push->channel,
                                                        *platform, push->version, error);
        if (!inherited)
            return NULL;
        if (part_of(inherited, RECIPE_EXEC))
            g_ptr_array_add(candidates, g_steal_pointer(&inherited));
    }
    if (!candidates->len)
        return fail_null(error, FAIL_USAGE,
                         _("No recipe names the game's executable yet. Give --exec PATH."));
    return g_steal_pointer(&candidates);
}

/* The platform that an executable is for; the host's where it does not say. */
static const char *platform_of(Build *build, const char *executable, GError **error)
{
    ExecutableKind kind = {0};
    gboolean found = build_find_top(build, executable, FALSE);
    g_autofree char *inner = build_path(build, executable);
    g_autofree char *path = g_build_filename(build->folder, inner, NULL);
    if (found && !executable_read_kind(path, &kind, error))
        return NULL;
    return kind.platform ? kind.platform : kind.is_script ? PLATFORM_LINUX : system_platform();
}

/* Of two candidates, the one whose executable the build has, or else whose kind it is. */
static Inherited *take_candidate(GPtrArray *candidates, Build *build, GError **error)
{
    if (candidates->len == 1)
        return g_ptr_array_steal_index(candidates, 0);
    const Inherited *first = candidates->pdata[0], *second = candidates->pdata[1];
    const char *one = part_of(first, RECIPE_EXEC), *other = part_of(second, RECIPE_EXEC);
    if (g_str_equal(one, other)) {
        const char *platform = platform_of(build, one, error);
        return platform
                   ? g_ptr_array_steal_index(candidates, !g_str_equal(platform, first->platform))
                   : NULL;
    }
    gboolean has_one = build_find_top(build, one, TRUE);
    if (has_one != build_find_top(build, other, TRUE))
        return g_ptr_array_steal_index(candidates, has_one ? 0 : 1);
    return fail_null(error, FAIL_USAGE,
                     has_one ? _("The build has both “%s” and “%s”. Choose with --platform.")
                             : _("The build has neither “%s” nor “%s”. Check its path, or name the "
                                 "game's executable with --exec."),
                     one, other);
}

/* Opens the build and settles its platform and recipe, each of which may depend on the others. */
static gboolean open_build(Prepared *prepared, Repository *repository, const PushOptions *push,
                           const PushBuild *source, GError **error)
{
    Progress *progress = repository_progress(repository);
    g_autoptr(GPtrArray) candidates = list_candidates(repository, push, source->platform, error);
    if (!candidates)
        return FALSE;
    const char *tried = NULL;
    for (guint i = 0; !tried && i < candidates->len; i++)
        tried = part_of(candidates->pdata[i], RECIPE_CODE_PAGE);
    prepared->build = build_open(source->path, tried, progress, error);
    prepared->inherited =
        prepared->build ? take_candidate(candidates, prepared->build, error) : NULL;
    if (!prepared->inherited)
        return FALSE;
    const char *code_page = part_of(prepared->inherited, RECIPE_CODE_PAGE);
    if (g_strcmp0(code_page, tried) != 0) {
        build_free(prepared->build);
        prepared->build = build_open(source->path, code_page, progress, error);
    }
    if (prepared->build)
        build_find_top(prepared->build, part_of(prepared->inherited, RECIPE_EXEC), FALSE);
    return prepared->build != NULL;
}

static gboolean check_inherited(const Inherited *inherited, Progress *progress, GError **error)
{
    if (inherited->problem)
        return fail(error, FAIL_USAGE,
                    _("The recipe of the release before cannot be read, so this one might ship "
                      "what that left out. State the whole recipe, with --fresh. %s"),
                    inherited->problem->message);
    if (inherited->held_arguments)
        progress_notice(progress, "private-arguments",
                        _("The arguments of the private channel %s are not inherited. Give --arg "
                          "for those that this channel needs."),
                        inherited->head->channel);
    if (inherited->held_sections)
        progress_notice(progress, "private-sections",
                        _("The launch options and prerequisites of the private channel %s are not "
                          "inherited. State those that this channel needs in the project file."),
                        inherited->head->channel);
    return TRUE;
}

static gboolean prepare(Prepared *prepared, Publish *publish, const PushOptions *push,
                        const PushBuild *source, GError **error)
{
    Repository *repository = publish->repository;
    Progress *progress = repository_progress(repository);
    if (!open_build(prepared, repository, push, source, error) ||
        !check_inherited(prepared->inherited, progress, error))
        return FALSE;
    const Inherited *inherited = prepared->inherited;
    prepared->scanned =
        build_scan(prepared->build, inherited->recipe, inherited->before, progress, error);
    g_autoptr(Manifest) portable = prepared->scanned
                                       ? portable_manifest(prepared->build, prepared->scanned,
                                                           inherited->platform, progress, error)
                                       : NULL;
    if (!portable)
        return FALSE;
    prepared->head = catalog_ensure_head(repository_catalog(repository), push->channel,
                                         inherited->platform, error);
    if (!prepared->head)
        return FALSE;
    prepared->manifest =
        same_build_choose(repository, prepared->head, push->version, prepared->scanned, portable);
    return push_check_build(repository, prepared->head, push->version, push->keys, prepared->build,
                            prepared->scanned, error) &&
           publish_check(publish, prepared->head, push->version, &prepared->manifest->id, error) &&
           (publish_skips(publish, prepared->head) ||
            exclusions_guard(repository, push->recipe, push->channel, push->version, platforms,
                             inherited, prepared->manifest, error));
}

/* A version that is pushed again keeps its date, and its notes in the languages not given. */
static gboolean describe(Release *release, const Prepared *prepared, const PushOptions *push,
                         const Repository *repository, GError **error)
{
    const Inherited *inherited = prepared->inherited;
    const Record *before = inherited->record;
    Record *record = release->record;
    gboolean again =
        before && inherited->head == prepared->head && g_str_equal(before->version, push->version);
    /* The dates tell which recipe is the latest, so a new release must have a later one. */
    record->created =
        again ? before->created : MAX(repository_now(repository), before ? before->created + 1 : 0);
    record->notes = again ? texts_copy(before->notes) : NULL;
    for (guint i = 0; i < texts_count(push->notes); i++)
        texts_set(&record->notes, texts_language_at(push->notes, i), texts_text_at(push->notes, i));

    if (before && inherited->before && inherited->store == release->store &&
        (again || before->recipe) && recipe_documents_equal(inherited->before, inherited->recipe)) {
        record->recipe = g_strdup(before->recipe);
        return TRUE;
    }
    return recipes_store(release, inherited->recipe, repository_progress(repository), error);
}

static gboolean offer(Publish *publish, const Prepared *prepared, const PushOptions *push,
                      GError **error)
{
    g_autoptr(Release) release =
        release_new(publish_store(publish, prepared->head), push->version, prepared->manifest);
    content_cache_add_build(publish->cache, prepared->build->folder, prepared->scanned);
    return (publish_skips(publish, prepared->head) ||
            describe(release, prepared, push, publish->repository, error)) &&
           publish_pack(publish, prepared->head, release, error) &&
           publish_offer(publish, prepared->head, release, error);
}

GPtrArray *push_run(Repository *repository, const PushOptions *push, GPtrArray *recipes,
                    GError **error)
{
    if (!name_check(NAME_VERSION, push->version, error) ||
        !repository_check_key(repository, push->channel, error))
        return NULL;
    if (!storage_is_dry_run(repository_storage(repository)))
        keyring_hide_from_git(repository_keyring(repository));
    g_autoptr(GPtrArray) all = g_ptr_array_new_with_free_func(prepared_free);
    g_auto(Publish) publish = publish_start(repository, &push->rollout);
    for (guint i = 0; i < push->count; i++) {
        g_ptr_array_add(all, g_new0(Prepared, 1));
        if (!prepare(all->pdata[i], &publish, push, &push->builds[i], error))
            return NULL;
    }
    for (guint i = 0; i < all->len; i++) {
        Prepared *prepared = all->pdata[i];
        if (!offer(&publish, prepared, push, error))
            return NULL;
        if (recipes)
            g_ptr_array_add(recipes, g_steal_pointer(&prepared->inherited));
    }
    return publish_finish(&publish, error);
}
