#include "publisher/repository/repository.h"

#include "publisher/repository/audience.h"
#include "publisher/repository/head_routes.h"
#include "publisher/repository/heads_write.h"
#include "publisher/storage/lease.h"
#include "publisher/storage/open.h"

struct Repository {
    Storage *storage;
    Keyring *keyring;
    Progress *progress;
    Clock clock;
    gboolean force;
    Lease *lease;
    RootChain roots;
    Catalog catalog;
    gboolean keyless; /* a dry run has found no key to sign with, and said so */
};

static Repository *repository_new(const char *location, const RepositoryOptions *options,
                                  Progress *progress, GError **error)
{
    g_autoptr(Repository) repository = g_new0(Repository, 1);
    repository->keyring = options->keyring;
    repository->progress = progress;
    repository->clock = options->clock;
    repository->force = options->force;
    repository->storage = storage_open(location, options->read_only, error);
    if (!repository->storage)
        return NULL;
    repository->roots = root_chain_start(repository->storage, progress);
    repository->catalog = catalog_start(&repository->roots);
    repository->catalog.heads_only = options->heads_only;
    return g_steal_pointer(&repository);
}

static gboolean lock_and_read(Repository *repository, gint64 wait, GError **error)
{
    if (repository->keyring &&
        !keyring_check_outside(repository->keyring, storage_path(repository->storage), error))
        return FALSE;
    repository->lease = lease_take(repository->storage, wait, repository->progress, error);
    return repository->lease && catalog_list(&repository->catalog, error) &&
           root_chain_read_later(&repository->roots, repository->catalog.entries, error) &&
           catalog_read(&repository->catalog, repository->keyring, repository->clock(), error);
}

Repository *repository_open(const char *location, const RepositoryOptions *options,
                            Progress *progress, GError **error)
{
    g_autoptr(Repository) repository = repository_new(location, options, progress, error);
    /* Root 1 comes first, so that a mistyped path gets no lease file. */
    if (!repository || !root_chain_read_first(&repository->roots, error) ||
        !lock_and_read(repository, options->wait, error))
        return NULL;
    return g_steal_pointer(&repository);
}

static gboolean has_path(gconstpointer entry, gconstpointer path)
{
    return g_str_equal(((const StorageEntry *)entry)->path, path);
}

static gboolean has_suffix(gconstpointer entry, gconstpointer suffix)
{
    return g_str_has_suffix(((const StorageEntry *)entry)->path, suffix);
}

Repository *repository_open_mirror(const char *location, gboolean dry_run, gint64 wait,
                                   const Repository *source, GError **error)
{
    const RepositoryOptions options = {
        .read_only = dry_run, .clock = source->clock, .force = source->force};
    g_autoptr(Repository) mirror = repository_new(location, &options, source->progress, error);
    if (!mirror)
        return NULL;
    if (storage_is_same(mirror->storage, source->storage))
        return fail_null(error, FAIL_USAGE,
                         _("%s is the repository itself. Choose another place for the mirror."),
                         location);
    g_autoptr(GPtrArray) roots = storage_list(mirror->storage, "root/", mirror->progress, error);
    if (!roots)
        return NULL;
    if (g_ptr_array_find_with_equal_func(roots, KEY_SUFFIX, has_suffix, NULL))
        return fail_null(error, FAIL_USAGE,
                         _("%s holds private keys. Choose another place for the mirror."),
                         location);
    g_autofree char *first = path_of_root(1);
    if (!g_ptr_array_find_with_equal_func(roots, first, has_path, NULL))
        mirror->roots.newest = root_chain_at(&source->roots, 1);
    else if (!root_chain_read_first(&mirror->roots, error))
        return NULL;
    return lock_and_read(mirror, wait, error) ? g_steal_pointer(&mirror) : NULL;
}

void repository_free(Repository *repository)
{
    if (!repository)
        return;
    catalog_clear(&repository->catalog);
    lease_release(repository->lease);
    root_chain_clear(&repository->roots);
    keyring_free(repository->keyring);
    storage_free(repository->storage);
    g_free(repository);
}

Catalog *repository_catalog(const Repository *repository)
{
    return (Catalog *)&repository->catalog;
}

RootChain *repository_roots(const Repository *repository)
{
    return (RootChain *)&repository->roots;
}

const Root *repository_root(const Repository *repository)
{
    return repository->roots.newest;
}

Storage *repository_storage(const Repository *repository)
{
    return repository->storage;
}

Keyring *repository_keyring(const Repository *repository)
{
    return repository->keyring;
}

Progress *repository_progress(const Repository *repository)
{
    return repository->progress;
}

gint64 repository_now(const Repository *repository)
{
    return repository->catalog.now;
}

gboolean repository_guard(const Repository *repository, GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (!repository->force)
        return fail(error, FAIL_USAGE, _("%s Nothing was written. To do it anyway, add --force."),
                    message);
    progress_notice(repository->progress, "forced", _("Going on because of --force: %s"), message);
    return TRUE;
}

gboolean repository_guard_players(const Repository *repository, const ChannelHead *head,
                                  const ChannelFile *after, GError **error)
{
    const char *remedy = NULL;
    g_autofree char *accident =
        audience_find_accident(head, after, repository->catalog.now, &remedy);
    return !accident || repository_guard(repository, error, "%s %s", accident, remedy);
}

gboolean repository_is_forced(const Repository *repository)
{
    return repository->force;
}

gboolean repository_check_key(Repository *repository, const char *channel, GError **error)
{
    g_autoptr(GError) cause = NULL;
    if (!name_check(NAME_CHANNEL, channel, error))
        return FALSE;
    if (keyring_release_key(repository->keyring, repository->roots.newest, channel, &cause))
        return TRUE;
    if (!storage_is_dry_run(repository->storage) || !fail_is(cause, FAIL_USAGE))
        return fail_with(error, &cause);
    if (!repository->keyless)
        progress_notice(repository->progress, "no-key", _("A real run would need a key. %s"),
                        cause->message);
    repository->keyless = TRUE;
    return TRUE;
}

gboolean repository_confirm(Repository *repository, GError **error)
{
    const GPtrArray *stores = repository->catalog.stores;
    for (guint i = 0; i < stores->len; i++)
        if (!object_store_drain(stores->pdata[i], repository->progress, error))
            return FALSE;
    return lease_confirm(repository->lease, repository->progress, error);
}

gboolean repository_commit(Repository *repository, GError **error)
{
    const Catalog *catalog = &repository->catalog;
    const Root *root = repository->roots.newest;
    g_autoptr(GPtrArray) changed = g_ptr_array_new();
    for (guint i = 0; i < catalog->heads->len; i++) {
        ChannelHead *head = catalog->heads->pdata[i];
        if (!channel_head_is_changed(head))
            continue;
        if (!repository->force && !repository_guard_players(repository, head, head->file, error))
            return FALSE;
        if (!repository_check_key(repository, head->channel, error))
            return FALSE;
        if (repository->keyless)
            continue;
        const PrivateKey *key =
            keyring_release_key(repository->keyring, root, head->channel, error);
        if (!key || !head_routes_store(head, repository->progress, error) ||
            !channel_head_sign(head, root, key, catalog->now, repository->progress, error))
            return FALSE;
        g_ptr_array_add(changed, head);
    }
    return repository_confirm(repository, error) &&
           heads_write(changed, root, repository->keyring, error);
}

gboolean repository_remove(Repository *repository, const GPtrArray *entries, GError **error)
{
    return !entries->len ||
           (repository_confirm(repository, error) &&
            storage_remove_all(repository->storage, entries, repository->progress, error));
}
