#include "publisher/ops/init.h"

#include "format/profile.h"
#include "format/profile_write.h"
#include "net/url.h"
#include "platform/fs.h"
#include "publisher/storage/lease.h"
#include "publisher/storage/open.h"
#include "trust/sign.h"

gboolean init_check_mirror(const char *url, GError **error)
{
    /* It would be taken for a share on a server of that name. */
    if (g_str_has_prefix(url, "file://.") || g_str_has_prefix(url, "file://~"))
        return fail(error, FAIL_USAGE,
                    _("“%s” is not a whole path. Give one such as file:///srv/repo."), url);
    return url_is_mirror(url) ||
           fail(error, FAIL_USAGE,
                _("“%s” is not a mirror's address. Give one that starts with https://, http:// or "
                  "file://, and has no spaces."),
                url);
}

gboolean init_check_account_url(const char *url, GError **error)
{
    return (url_is_web(url) && url_is_secure(url)) ||
           fail(error, FAIL_USAGE,
                _("Passwords cannot be sent to “%s”. Give an address that starts with https://, "
                  "and has no spaces."),
                url);
}

static gboolean check_values(const InitOptions *options, GError **error)
{
    for (const char *const *url = options->mirrors; *url; url++)
        if (!init_check_mirror(*url, error))
            return FALSE;
    for (const char *const *channel = options->channels; *channel; channel++)
        if (!name_check(NAME_CHANNEL, *channel, error))
            return FALSE;
    return name_check(NAME_GAME, options->game, error) &&
           (!options->account_url || init_check_account_url(options->account_url, error));
}

static gboolean check_vacant(Storage *storage, Progress *progress, GError **error)
{
    g_autoptr(GPtrArray) roots = storage_list(storage, "root/", progress, error);
    for (guint i = 0; roots && i < roots->len; i++)
        if (g_str_has_suffix(((const StorageEntry *)roots->pdata[i])->path, ".json"))
            return fail(error, FAIL_USAGE,
                        _("%s is already a repository. Push to it, or choose another place."),
                        storage_location(storage));
    return roots != NULL;
}

static GBytes *make_root(const InitOptions *options, Keyring *keyring, GError **error)
{
    g_autoptr(Root) root = root_new(options->game);
    g_autoptr(GPtrArray) signers = g_ptr_array_new();
    static const char *const names[] = {"root", "spare"};
    for (gsize i = 0; i < G_N_ELEMENTS(names); i++) {
        const PrivateKey *key = keyring_ensure(keyring, KEYRING_ROOT, names[i], error);
        if (!key)
            return NULL;
        PublicKey public = private_key_public(key);
        g_array_append_val(root->keys, public);
        g_ptr_array_add(signers, (gpointer)key);
    }
    const PrivateKey *key = keyring_ensure(keyring, KEYRING_RELEASE, "release", error);
    if (!key)
        return NULL;
    PublicKey public = private_key_public(key);
    root_add_release_key(root, "release", &public, (const char *const[]){"*", NULL});
    for (const char *const *channel = options->channels; *channel; channel++)
        root_add_channel(root, *channel);
    return sign_root(root, NULL, signers, error);
}

static gboolean fail_profile_exists(const InitOptions *options, GError **error)
{
    return fail(error, FAIL_USAGE, _("%s already exists. Give --profile the name of a new file."),
                options->profile);
}

static gboolean write_profile(const InitOptions *options, GBytes *root, GError **error)
{
    g_autoptr(Profile) profile = profile_new(options->game);
    profile->mirrors = g_strdupv((GStrv)options->mirrors);
    profile->root = g_bytes_ref(root);
    profile->account.url = g_strdup(options->account_url);
    g_free(profile->channel);
    profile->channel = g_strdup(options->channels[0]);
    g_autoptr(GBytes) bytes = profile_write(profile);

    if (fs_type(options->profile) != FS_ABSENT) {
        g_autoptr(GBytes) there = fs_read_all(options->profile, PROFILE_MAX_SIZE, NULL);
        return (there && g_bytes_equal(there, bytes)) || fail_profile_exists(options, error);
    }
    g_autofree char *folder = g_path_get_dirname(options->profile);
    return fs_make_folders(folder, error) &&
           fs_save(options->profile, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes),
                   FS_SAVE_NEW, error);
}

gboolean init_run(const InitOptions *options, Keyring *keyring, Progress *progress, GError **error)
{
    if (!check_values(options, error))
        return FALSE;
    g_autoptr(Storage) storage = storage_open(options->location, options->dry_run, error);
    if (!storage || !keyring_check_outside(keyring, storage_path(storage), error) ||
        !check_vacant(storage, progress, error))
        return FALSE;
    /* Only a killed run's own profile may be there, and then so are its keys. */
    if (fs_type(options->profile) != FS_ABSENT && !keyring_root_keys(keyring, NULL))
        return fail_profile_exists(options, error);
    if (options->dry_run)
        return TRUE;

    g_autoptr(GBytes) root = make_root(options, keyring, error);
    if (!root || !write_profile(options, root, error))
        return FALSE;
    g_autoptr(Lease) lease = lease_take(storage, 0, progress, error);
    g_autofree char *path = path_of_root(1);
    g_autofree char *tag = NULL;
    return lease &&
           storage_replace(storage, path, root, STORAGE_CACHE_FOREVER, &tag, progress, error);
}
