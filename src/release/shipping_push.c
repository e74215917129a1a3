#include "release/shipper.h"

#include "platform/fs.h"
#include "repo/documents.h"

#include <string.h>

static gboolean ships_folder(const Build *build, const Manifest *manifest, const char *folder)
{
    if (!folder)
        return FALSE;
    g_autofree char *inner = g_strdelimit(fs_resolve(folder), "\\", '/');
    g_autofree char *top = g_strdelimit(g_strconcat(build->folder, "/", NULL), "\\", '/');
    g_autofree char *same = g_strconcat(inner, "/", NULL);
    return g_str_equal(same, top) ||
           (g_str_has_prefix(inner, top) && manifest_find(manifest, inner + strlen(top)));
}

static gboolean check_build(const Repository *repository, const Push *push, const Build *build,
                            const Manifest *manifest, const char *platform, GError **error)
{
    if (ships_folder(build, manifest, push->keys))
        return fail(error, FAIL_USAGE,
                    _("The private keys in %s are inside the build, so every player would get "
                      "them. Move them out of it."),
                    push->keys);
    if (ships_folder(build, manifest, repository->storage->folder))
        return fail(error, FAIL_USAGE,
                    _("The repository %s is inside the build. Move it out of it."),
                    repository->storage->location);
    for (guint i = 0; g_str_equal(platform, PLATFORM_WINDOWS) && i < manifest->count; i++)
        if (manifest->entries[i].type == ENTRY_LINK)
            return fail(error, FAIL_USAGE,
                        _("“%s” is a link, which Windows does not let a launcher make. Put a copy "
                          "in its place, or leave it out with --exclude."),
                        manifest->entries[i].path);
    return TRUE;
}

/* A version that is pushed again keeps its date, and its notes in the languages not given. */
static void describe(Release *release, const Lane *lane, const Push *push,
                     const Repository *repository)
{
    const ReleaseRef *known = lane_find(lane, push->version);
    g_autoptr(Record) earlier =
        known ? repo_read_record(&lane->area->source, known, repository->progress, NULL) : NULL;
    release->record->created = earlier ? earlier->created : repository->now;
    release->record->notes = earlier ? texts_copy(earlier->notes) : NULL;
    for (guint i = 0; i < texts_count(push->notes); i++)
        texts_set(&release->record->notes, texts_language_at(push->notes, i),
                  texts_text_at(push->notes, i));
}

static gboolean check_request(Repository *repository, const Push *push, GError **error)
{
    if (push->platform && !g_str_equal(push->platform, PLATFORM_LINUX) &&
        !g_str_equal(push->platform, PLATFORM_WINDOWS))
        return fail(error, FAIL_USAGE,
                    _("There is no launcher for “%s”. Give --platform %s or %s."), push->platform,
                    PLATFORM_LINUX, PLATFORM_WINDOWS);
    return name_check(NAME_VERSION, push->version, error) &&
           repository_check_key(repository, push->channel, error);
}

GPtrArray *shipping_push(Repository *repository, const Push *push, GError **error)
{
    Progress *progress = repository->progress;
    if (!check_request(repository, push, error))
        return NULL;
    g_autoptr(Build) build = build_open(push->build, push->rules.executable, progress, error);
    g_autoptr(Manifest) manifest = build ? build_scan(build, &push->rules, progress, error) : NULL;
    if (!manifest)
        return NULL;
    const char *platform = push->platform ? push->platform : build_platform(build, manifest);
    if (!check_build(repository, push, build, manifest, platform, error))
        return NULL;

    g_auto(Shipper) shipper = shipper_start(repository, &push->terms);
    Lane *lane = repository_ensure_lane(repository, push->channel, platform, error);
    if (!lane || !shipper_check(&shipper, lane, push->version, &manifest->id, error))
        return NULL;
    g_autoptr(Release) release = release_new(lane->area, push->version, manifest);
    describe(release, lane, push, repository);
    stock_add_build(shipper.stock, build->folder, manifest);
    if (!shipper_pack(&shipper, lane, release, error) ||
        !shipper_offer(&shipper, lane, release, error))
        return NULL;
    return shipper_finish(&shipper, error);
}
