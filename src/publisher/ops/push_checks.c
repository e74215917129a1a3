#include "publisher/ops/push_checks.h"

#include "base/units.h"
#include "fetch/documents.h"
#include "format/selection.h"
#include "platform/fs.h"
#include "publisher/build/advice.h"
#include "publisher/build/executable.h"

#include <string.h>

/* A build under this fraction of the live one is likely one that failed half way. */
#define SHRINK_FACTOR 10
#define SHRINK_GUARDED_FROM 1000000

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

/* Finds a copy of one of this repository's keys. Other keys may belong to the game. */
static gboolean is_our_key(const Repository *repository, const Build *build,
                           const ManifestEntry *entry)
{
    if (entry->type != ENTRY_FILE || !g_str_has_suffix(entry->path, KEY_SUFFIX))
        return FALSE;
    g_autofree char *path = g_build_filename(build->folder, entry->path, NULL);
    g_autoptr(Keyring) unasking = keyring_new(NULL, NULL, NULL, NULL);
    g_autoptr(PrivateKey) key = keyring_open_file(unasking, path, NULL);
    PublicKey public_key = key ? private_key_public(key) : (PublicKey){0};
    return key && root_chain_ever_trusted(repository_roots(repository), &public_key);
}

static const char *find_keys(const Repository *repository, const char *keys_folder,
                             const Build *build, const Manifest *manifest)
{
    if (ships_folder(build, manifest, keys_folder))
        return keys_folder;
    for (guint i = 0; i < manifest->count; i++)
        if (is_our_key(repository, build, &manifest->entries[i]))
            return manifest->entries[i].path;
    return NULL;
}

static gboolean check_files(const Repository *repository, const char *keys_folder,
                            const Build *build, const Manifest *manifest, const char *platform,
                            GError **error)
{
    const char *keys = find_keys(repository, keys_folder, build, manifest);
    if (keys)
        return fail(error, FAIL_USAGE,
                    _("The private keys in %s are inside the build, so every player would get "
                      "them. Move them out of it."),
                    keys);
    if (ships_folder(build, manifest, storage_path(repository_storage(repository))))
        return fail(error, FAIL_USAGE,
                    _("The repository %s is inside the build. Move it out of it."),
                    storage_location(repository_storage(repository)));
    for (guint i = 0; g_str_equal(platform, PLATFORM_WINDOWS) && i < manifest->count; i++)
        if (manifest->entries[i].type == ENTRY_LINK)
            return fail(error, FAIL_USAGE,
                        _("“%s” is a link, which Windows does not let a launcher make. Put a copy "
                          "in its place, or leave it out with --exclude."),
                        manifest->entries[i].path);
    return TRUE;
}

static gboolean check_executable(const Repository *repository, const Build *build,
                                 const char *executable, const char *platform, GError **error)
{
    g_autofree char *path = g_build_filename(build->folder, executable, NULL);
    ExecutableKind kind;
    if (!executable_read_kind(path, &kind, error))
        return FALSE;
    if (kind.has_bom && g_str_equal(platform, PLATFORM_LINUX))
        return fail(error, FAIL_USAGE,
                    _("The script “%s” begins with a byte order mark (BOM), so Linux could not "
                      "start it. Save it as UTF-8 without BOM, with LF line ends."),
                    executable);
    if (kind.has_crlf && g_str_equal(platform, PLATFORM_LINUX))
        return fail(error, FAIL_USAGE,
                    _("The script “%s” has Windows line ends (CRLF), so Linux could not start it. "
                      "Save it with LF line ends. In Git, add “*.sh text eol=lf” to "
                      ".gitattributes."),
                    executable);
    if (kind.is_foreign)
        return repository_guard(repository, error,
                                _("“%s” is a program for macOS or Arm, or another processor, so "
                                  "the players of %s could not start it. Push the x86-64 build."),
                                executable, platform);
    return !kind.platform || g_str_equal(kind.platform, platform) ||
           repository_guard(repository, error,
                            _("“%s” is a program for %s, but would go to the players of %s. Push "
                              "their own build."),
                            executable, kind.platform, platform);
}

static gboolean check_programs(const Repository *repository, const Build *build,
                               const Manifest *manifest, const char *platform, GError **error)
{
    for (guint i = 0; i < manifest->count; i++) {
        const ManifestEntry *entry = &manifest->entries[i];
        if (entry->executable && manifest_is_program(manifest, entry->path) &&
            !check_executable(repository, build, entry->path, platform, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean check_size(const Repository *repository, const ChannelHead *head,
                           const Record *live, const Manifest *manifest, GError **error)
{
    return live->size <= SHRINK_GUARDED_FROM || manifest->size >= live->size / SHRINK_FACTOR ||
           repository_guard(repository, error,
                            _("This build is %s, but %s on channel %s for %s is %s, so players "
                              "would lose most of the game. Check that the build is whole."),
                            units_size(manifest->size).text, live->version, head->channel,
                            head->platform, units_size(live->size).text);
}

static void tell_of_lost_keeps(const Record *record, const Manifest *live, const Manifest *manifest,
                               Progress *progress)
{
    g_autoptr(GPtrArray) lost = g_ptr_array_new();
    for (guint i = 0; i < live->count; i++) {
        const ManifestEntry *now =
            live->entries[i].keep ? manifest_find(manifest, live->entries[i].path) : NULL;
        if (now && !now->keep)
            g_ptr_array_add(lost, (gpointer)now->path);
    }
    g_autofree char *names = build_name_some(lost);
    if (lost->len)
        progress_notice(progress, "keep-dropped",
                        _("%s left these files to the player, but this recipe does not keep "
                          "them: %s"),
                        record->version, names);
}

/* A player's choice goes by the name, so nobody has chosen a renamed component. */
static void tell_of_new_component(const Manifest *live, const Manifest *manifest, guint index,
                                  Progress *progress)
{
    const Component *component = manifest_component(manifest, index);
    if (component->by_default || manifest_map_components(manifest, component_bit(index), live))
        return;
    g_autoptr(GPtrArray) moved = g_ptr_array_new();
    for (guint i = 0; i < manifest->count; i++) {
        const ManifestEntry *entry = &manifest->entries[i];
        if (entry->component == index + 1 && entry->type == ENTRY_FILE &&
            manifest_find(live, entry->path))
            g_ptr_array_add(moved, (gpointer)entry->path);
    }
    g_autofree char *names = build_name_some(moved);
    if (moved->len)
        progress_notice(
            progress, "component-new",
            _("The component %s is new, so players who do not get it lose these files: "
              "%s. To prevent that, keep its earlier name or give it “default = true”."),
            component->name, names);
}

static void tell_of_losses(const ChannelHead *head, const Record *record, const Manifest *manifest,
                           Progress *progress)
{
    g_autoptr(Manifest) live = repo_read_manifest(&head->store->source, record, progress, NULL);
    if (!live)
        return;
    tell_of_lost_keeps(record, live, manifest, progress);
    for (guint i = 0; i < manifest->components->len; i++)
        tell_of_new_component(live, manifest, i, progress);
}

gboolean push_check_build(const Repository *repository, const ChannelHead *head,
                          const char *version, const char *keys_folder, const Build *build,
                          const Manifest *manifest, GError **error)
{
    if (!check_files(repository, keys_folder, build, manifest, head->platform, error))
        return FALSE;
    /* A rerun was judged the first time. */
    if (channel_head_find(head, version))
        return TRUE;
    if (!check_programs(repository, build, manifest, head->platform, error))
        return FALSE;
    /* A live release that cannot be read tells nothing, and must not hold up its own fix. */
    Progress *progress = repository_progress(repository);
    const ReleaseRef *current = &head->file->current;
    g_autoptr(Record) live =
        current->version ? repo_read_record(&head->store->source, current, progress, NULL) : NULL;
    if (!live)
        return TRUE;
    tell_of_losses(head, live, manifest, progress);
    return check_size(repository, head, live, manifest, error);
}
