#include "engine/update/target.h"

#include "base/parallel.h"
#include "base/units.h"
#include "fetch/documents.h"
#include "install/metadata_folder.h"
#include "platform/fs.h"

/* Bytes a second, to assume until a download has been timed. */
#define NEARBY_SPEED 50e6
#define DISTANT_SPEED 2e6

static char *speed_path(const Remote *remote)
{
    return launcher_user_path(remote->launcher, USER_FOLDER_CACHE, "link-speed");
}

void target_remember_link(const Remote *remote)
{
    LinkQuality link = mirrors_link_quality(remote->mirrors);
    if (link.speed < 1)
        return;
    g_autofree char *path = speed_path(remote);
    g_autofree char *text = g_strdup_printf("%" G_GUINT64_FORMAT, (guint64)link.speed);
    if (!fs_save_private(path, text, strlen(text), FALSE, NULL))
        g_info("the link's speed was not saved");
}

static double link_speed(const Remote *remote)
{
    LinkQuality link = mirrors_link_quality(remote->mirrors);
    g_autofree char *path = speed_path(remote);
    g_autoptr(GBytes) saved = fs_read_all(path, 32, NULL);
    g_autofree char *text =
        saved ? g_strndup(g_bytes_get_data(saved, NULL), g_bytes_get_size(saved)) : NULL;
    guint64 last = 0;
    if (link.speed < 1 && text && units_parse_size(text, &last))
        link.speed = (double)last;
    if (link.speed < 1)
        link.speed = link.nearby ? NEARBY_SPEED : DISTANT_SPEED;
    guint64 limit = launcher_setting_size(remote->launcher, SETTING_SPEED_LIMIT, 0);
    return limit ? MIN(link.speed, (double)limit) : link.speed;
}

/* The installed release, and then those in the store. */
static const Installed *held_release(const Install *install, guint index)
{
    return index ? install_earlier(install, index - 1) : install_current(install);
}

static GBytes *held_record(const Install *install, const Secret *secret, const Blob *blob)
{
    const Installed *held = NULL;
    for (guint i = 0; blob->count == 1 && (held = held_release(install, i)); i++) {
        if (!held->record)
            continue;
        g_autoptr(GBytes) stored =
            secret ? cipher_encrypt(secret, held->record) : g_bytes_ref(held->record);
        Digest hash = digest_of_bytes(stored);
        if (digest_equal(&hash, &blob->parts[0].hash))
            return g_bytes_ref(held->record);
    }
    return NULL;
}

static void choose_direct_patches(Target *target, Install *install, RouteConditions conditions)
{
    const Installed *held = NULL;
    guint64 preloaded = 0;
    const Digest *ahead =
        target->preload ? preload_base(target->preload, install, &preloaded) : NULL;
    conditions.smallest |= ahead != NULL;
    for (guint i = 0; !target->base && (held = held_release(install, i)); i++) {
        if (ahead && !digest_equal(ahead, &held->manifest))
            continue;
        PatchChoice patches =
            step_choose(target->download, target->record, &held->manifest, conditions);
        target->base = patches.first ? install_manifest(install, &held->manifest) : NULL;
        if (target->base) {
            target->patches = patches;
            target->preloaded = preloaded;
        }
    }
}

static gboolean choose_chain(Target *target, const Remote *remote, Install *install,
                             const RouteConditions *conditions, Progress *progress, GError **error)
{
    if (!remote->file->routes.count || !target->record->patches->len)
        return TRUE;
    g_autoptr(Manifest) base = install_manifest(install, &install_current(install)->manifest);
    if (base && !chain_find(target->download, &remote->file->routes, base, target->record,
                            conditions, &target->chain, progress, error))
        return FALSE;
    if (target->chain) {
        target->direct = target->patches;
        target->patches = chain_last_patches(target->chain);
        g_clear_pointer(&target->base, manifest_unref);
        target->base = g_steal_pointer(&base);
    }
    return TRUE;
}

/* A remembered speed may be another network's, and this download is long enough to be timed. */
static void choose_install(Target *target)
{
    const RouteConditions untimed = {.smallest = target->smallest};
    InstallChoice choice = route_choose_install(target->record, &untimed);
    target->patches = choice.patches;
    target->onward = choice.onward.first;
}

static gboolean choose_patches(Target *target, const Remote *remote, Install *install,
                               Progress *progress, GError **error)
{
    const Installed *current = install_current(install);
    if (current && digest_equal(&current->manifest, &target->release.manifest))
        return TRUE;
    if (current) {
        const RouteConditions conditions = {link_speed(remote),
                                            mirrors_link_quality(remote->mirrors).round_trip,
                                            parallel_cores(), target->smallest};
        choose_direct_patches(target, install, conditions);
        gboolean searches =
            !target->base ||
            (!target->preload && digest_equal(&target->base->id, &current->manifest) &&
             route_may_be_beaten(target->patches.first, &conditions));
        if (searches && !choose_chain(target, remote, install, &conditions, progress, error))
            return FALSE;
    }
    if (!target->base)
        choose_install(target);
    return TRUE;
}

void target_drop_chain(Target *target)
{
    g_clear_pointer(&target->chain, chain_free);
    target->patches = target->direct;
    target->direct = (PatchChoice){0};
}

static Manifest *patch_manifest(Target *target, const Remote *remote, Progress *progress,
                                GError **error)
{
    const RepoSource *source = download_source(target->download);
    if (target->chain) {
        Manifest *manifest =
            chain_make_manifest(target->chain, link_speed(remote), progress, error);
        if (!manifest)
            target_drop_chain(target);
        return manifest;
    }
    target->table = repo_read_patch_table(source, target->patches.first, progress, error);
    if (!target->table) {
        target->patches = (PatchChoice){target->patches.fallback, NULL};
        return NULL;
    }
    const PatchTable *table = target->table;
    if (!download_read_ahead(target->download, &table, 1, link_speed(remote), progress, error))
        return NULL;
    return repo_patch_manifest(source, target->record, table, target->base, progress, error);
}

static gboolean get_manifest(Target *target, const Remote *remote, Install *install,
                             Progress *progress, GError **error)
{
    target->manifest = install_manifest(install, &target->release.manifest);
    if (!target->manifest && target->base) {
        g_autoptr(GError) cause = NULL;
        target->manifest = patch_manifest(target, remote, progress, &cause);
        if (cause && !repo_is_unusable(cause))
            return fail_with(error, &cause);
        if (cause)
            g_info("the manifest could not be patched: %s", cause->message);
    }
    if (!target->manifest)
        target->manifest =
            download_read_manifest(target->download, target->record, progress, error);
    return target->manifest != NULL;
}

static Target *target_new(Remote *remote, const Install *install, const char *version,
                          const char *channel, guint64 serial, const Digest *manifest)
{
    Target *target = g_new0(Target, 1);
    target->release = (Installed){.version = g_strdup(version),
                                  .channel = g_strdup(channel),
                                  .serial = serial,
                                  .manifest = *manifest};
    g_autofree char *stage = metadata_stage_path(install_dir(install), manifest);
    target->download = download_new(remote, stage);
    return target;
}

static gboolean open_preload(Target *target, const Remote *remote, const Install *install,
                             Progress *progress, GError **error)
{
    if (!preload_open(remote, install, target->release.version, &target->preload, progress, error))
        return FALSE;
    download_use_preload(target->download, target->preload);
    return TRUE;
}

Target *target_of_offer(Remote *remote, Install *install, const ReleaseRef *release,
                        gboolean smallest, Progress *progress, GError **error)
{
    g_autoptr(Target) target = target_new(remote, install, release->version, remote->channel,
                                          release->serial, &release->manifest);
    if (!open_preload(target, remote, install, progress, error))
        return NULL;
    GBytes *bytes = held_record(install, remote->secret, &release->record);
    if (!bytes)
        bytes = repo_read_blob(download_source(target->download), &release->record, RECORD_MAX_SIZE,
                               progress, error);
    target->release.record = bytes;
    target->record = bytes ? repo_parse_record(bytes, release, error) : NULL;
    if (!target->record)
        return NULL;
    target->smallest = smallest || launcher_setting_is_on(remote->launcher, SETTING_METERED);
    if (smallest)
        download_spare_bytes(target->download);
    download_use_spool(target->download, remote->will_stage && install_is_locked(install));
    if (!choose_patches(target, remote, install, progress, error))
        return NULL;
    return get_manifest(target, remote, install, progress, error) ? g_steal_pointer(&target) : NULL;
}

Target *target_of_installed(Remote *remote, Install *install, const Installed *release,
                            Progress *progress, GError **error)
{
    g_autoptr(Target) target = target_new(remote, install, release->version, release->channel,
                                          release->serial, &release->manifest);
    const ReleaseRef reference = {.version = release->version, .manifest = release->manifest};
    target->record = release->record ? repo_parse_record(release->record, &reference, NULL) : NULL;
    if (!target->record)
        return fail_null(error, FAIL_MISSING,
                         _("The launcher's record of version %s is lost. Update the game."),
                         release->version);
    target->release.record = g_bytes_ref(release->record);
    /* Files that are here need no network, so a table that cannot be had ends nothing yet. */
    if (!open_preload(target, remote, install, progress, NULL))
        g_info("the table of the locked release could not be read");
    return get_manifest(target, remote, install, progress, error) ? g_steal_pointer(&target) : NULL;
}

void target_free(Target *target)
{
    if (!target)
        return;
    g_free(target->release.version);
    g_free(target->release.channel);
    g_clear_pointer(&target->release.record, g_bytes_unref);
    g_clear_pointer(&target->record, record_free);
    g_clear_pointer(&target->manifest, manifest_unref);
    g_clear_pointer(&target->base, manifest_unref);
    g_clear_pointer(&target->table, patch_table_free);
    chain_free(target->chain);
    download_free(target->download);
    preload_free(target->preload);
    g_free(target);
}
