#include "publisher/keys/keyring.h"

#include "format/base64.h"
#include "format/text_file.h"
#include "platform/fs.h"

#include <string.h>

#define PEM_DASHES "-----"
#define PASSPHRASE_MAX_BYTES 1000 /* OpenSSL reads no longer one back */

struct Keyring {
    char *folder;
    const char *const *root_files;
    KeyringAsk ask;
    gpointer user;
    char *typed;          /* the last passphrase asked for, which often opens the next key too */
    GHashTable *opened;   /* a file's path or KEY_VARIABLE, to its PrivateKey */
    GHashTable *aliases;  /* a private channel's name -> what roots call it */
    GPtrArray *root_keys; /* borrowed from `opened` */
    PublicKey *excluded;
};

static void free_key(gpointer key)
{
    private_key_free(key);
}

Keyring *keyring_new(const char *folder, const char *const *root_files, KeyringAsk ask,
                     gpointer user)
{
    Keyring *keyring = g_new(Keyring, 1);
    *keyring = (Keyring){
        .folder = g_strdup(folder),
        .root_files = root_files,
        .ask = ask,
        .user = user,
        .opened = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_key),
        .aliases = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
        .root_keys = g_ptr_array_new(),
    };
    return keyring;
}

void keyring_free(Keyring *keyring)
{
    if (!keyring)
        return;
    g_free(keyring->folder);
    g_free(keyring->typed);
    g_ptr_array_unref(keyring->root_keys);
    g_hash_table_unref(keyring->aliases);
    g_hash_table_unref(keyring->opened);
    g_free(keyring->excluded);
    g_free(keyring);
}

static char *kind_folder(const Keyring *keyring, KeyKind kind)
{
    return g_build_filename(keyring->folder, kind == KEYRING_ROOT ? "root" : "release", NULL);
}

char *keyring_path(const Keyring *keyring, KeyKind kind, const char *name)
{
    if (!keyring->folder)
        return NULL;
    g_autofree char *folder = kind_folder(keyring, kind);
    return g_strconcat(folder, G_DIR_SEPARATOR_S, name, KEY_SUFFIX, NULL);
}

static const char *find_inside(const Keyring *keyring, const char *folder)
{
    for (const char *const *file = keyring->root_files; file && *file; file++)
        if (fs_is_within(*file, folder))
            return *file;
    if (!keyring->folder)
        return NULL;
    g_autofree char *root = kind_folder(keyring, KEYRING_ROOT);
    g_autofree char *release = kind_folder(keyring, KEYRING_RELEASE);
    return fs_is_within(root, folder) || fs_is_within(release, folder) ? keyring->folder : NULL;
}

gboolean keyring_check_outside(const Keyring *keyring, const char *repository_folder,
                               GError **error)
{
    const char *inside = repository_folder ? find_inside(keyring, repository_folder) : NULL;
    if (!inside)
        return TRUE;
    return fail(error, FAIL_USAGE,
                _("The keys “%s” lie inside the repository, from where anyone could download them. "
                  "Keep them in a folder outside it."),
                inside);
}

static const char *variable(const char *name)
{
    const char *value = g_getenv(name);
    return value && *value ? value : NULL;
}

static const char *kind_passphrase(KeyKind kind)
{
    const char *own = kind == KEYRING_ROOT ? variable(ROOT_PASSPHRASE_VARIABLE) : NULL;
    return own ? own : variable(PASSPHRASE_VARIABLE);
}

static PrivateKey *unlock(Keyring *keyring, KeyKind kind, GBytes *pem, const char *origin,
                          GError **error)
{
    const char *given = kind_passphrase(kind);
    if (!keyring->ask || !private_key_pem_is_encrypted(pem))
        return private_key_from_pem(pem, given, origin, error);
    /* Each holder of a root key may have a passphrase of their own. */
    PrivateKey *key = given ? private_key_from_pem(pem, given, origin, NULL) : NULL;
    if (!key && keyring->typed)
        key = private_key_from_pem(pem, keyring->typed, origin, NULL);
    if (key)
        return key;

    g_autoptr(GError) cause = NULL;
    g_free(keyring->typed);
    keyring->typed = keyring->ask(keyring->user, origin, &cause);
    if (!fail_is(cause, FAIL_CANCELLED))
        return private_key_from_pem(pem, keyring->typed, origin, error);
    fail_with(error, &cause);
    return NULL;
}

static GBytes *take_text(char *text)
{
    return g_bytes_new_take(text, strlen(text));
}

static GBytes *read_pem(const char *path, GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(GBytes) bytes = fs_read_all(path, PRIVATE_KEY_MAX_PEM_SIZE, &cause);
    if (!bytes)
        return fail_null(error, fail_is(cause, FAIL_DISK) ? FAIL_DISK : FAIL_USAGE, "%s",
                         cause->message);
    char *text = text_file_decode(bytes, path, NULL);
    return text ? take_text(text) : g_steal_pointer(&bytes);
}

PrivateKey *keyring_open_file(Keyring *keyring, const char *path, GError **error)
{
    g_autoptr(GBytes) pem = read_pem(path, error);
    if (!pem)
        return NULL;
    PrivateKey *key = private_key_from_pem(pem, variable(ROOT_PASSPHRASE_VARIABLE), path, NULL);
    return key ? key : unlock(keyring, KEYRING_RELEASE, pem, path, error);
}

static gboolean save_key(const PrivateKey *key, const char *path, const char *passphrase,
                         FsSaveFlags flags, GError **error)
{
    if (passphrase && strlen(passphrase) > PASSPHRASE_MAX_BYTES)
        return fail(error, FAIL_USAGE, _("The passphrase is too long. Choose a shorter one."));
    g_autoptr(GBytes) pem = private_key_to_pem(key, passphrase);
    return fs_save(path, g_bytes_get_data(pem, NULL), g_bytes_get_size(pem),
                   flags | FS_SAVE_PRIVATE, error);
}

gboolean keyring_save_file(const PrivateKey *key, const char *path, const char *passphrase,
                           GError **error)
{
    /* Through any link, or the old file would stay behind it. */
    g_autofree char *real = fs_resolve(path);
    return save_key(key, real, passphrase, FS_SAVE_DURABLE, error);
}

/* CI services hand a secret over with its line ends lost or escaped, as base64, or as a file. */
static GBytes *pem_of_variable(const char *value)
{
    g_auto(GStrv) parts = g_strsplit(value, PEM_DASHES, -1);
    if (g_strv_length(parts) == 5) {
        g_autoptr(GString) body = g_string_new(parts[2]);
        g_string_replace(body, "\\r", "", 0);
        g_string_replace(body, "\\n", "\n", 0);
        return take_text(
            g_strdup_printf(PEM_DASHES "%s" PEM_DASHES "\n%s\n" PEM_DASHES "%s" PEM_DASHES "\n",
                            parts[1], g_strdelimit(g_strstrip(body->str), " ", '\n'), parts[3]));
    }
    GBytes *pem = fs_type(value) == FS_ABSENT ? NULL : read_pem(value, NULL);
    g_auto(GStrv) lines = g_strsplit_set(value, " \r\n", -1);
    g_autofree char *joined = g_strjoinv("", lines);
    if (!pem)
        pem = base64_parse(joined);
    return pem ? pem : g_bytes_new(NULL, 0);
}

/* `origin` is a file's path, or KEY_VARIABLE. */
static PrivateKey *open_once(Keyring *keyring, KeyKind kind, const char *origin, GError **error)
{
    PrivateKey *key = g_hash_table_lookup(keyring->opened, origin);
    if (key)
        return key;
    g_autoptr(GBytes) pem = g_str_equal(origin, KEY_VARIABLE)
                                ? pem_of_variable(variable(KEY_VARIABLE))
                                : read_pem(origin, error);
    key = pem ? unlock(keyring, kind, pem, origin, error) : NULL;
    if (key)
        g_hash_table_insert(keyring->opened, g_strdup(origin), key);
    return key;
}

/* Keys with a passphrase come last, so that nobody is asked for one that is not needed. */
static GPtrArray *list_keys(const Keyring *keyring, KeyKind kind)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *folder = keyring->folder ? kind_folder(keyring, kind) : NULL;
    g_auto(GStrv) names = folder ? fs_list(folder, NULL) : NULL;
    int plain = 0;
    for (char **name = names; name && *name; name++) {
        if (!g_str_has_suffix(*name, KEY_SUFFIX) || **name == '.')
            continue;
        char *path = g_build_filename(folder, *name, NULL);
        g_autoptr(GBytes) pem = read_pem(path, NULL);
        g_ptr_array_insert(paths, pem && private_key_pem_is_encrypted(pem) ? -1 : plain++, path);
    }
    return paths;
}

/* A key that cannot be opened matters only if no other serves. FALSE says to stop looking. */
static gboolean note_problem(GError **first, GError **cause)
{
    gboolean cancelled = fail_is(*cause, FAIL_CANCELLED);
    if (cancelled)
        g_clear_error(first);
    if (!*first)
        *first = g_steal_pointer(cause);
    return !cancelled;
}

void keyring_add_alias(Keyring *keyring, const char *channel, const char *alias)
{
    g_hash_table_insert(keyring->aliases, g_strdup(channel), g_strdup(alias));
}

gboolean keyring_covers(const Keyring *keyring, const Root *root, const PublicKey *key,
                        const char *channel)
{
    const char *alias = g_hash_table_lookup(keyring->aliases, channel);
    return (root_allows(root, key, channel) || (alias && root_lists_alias(root, key, alias))) &&
           !(keyring->excluded && public_key_equal(keyring->excluded, key));
}

static GPtrArray *list_release_keys(const Keyring *keyring)
{
    GPtrArray *origins = list_keys(keyring, KEYRING_RELEASE);
    if (variable(KEY_VARIABLE))
        g_ptr_array_insert(origins, 0, g_strdup(KEY_VARIABLE));
    return origins;
}

const PrivateKey *keyring_find_release_key(Keyring *keyring, KeyTest test, gconstpointer user,
                                           GError **problem)
{
    g_autoptr(GPtrArray) origins = list_release_keys(keyring);
    for (guint i = 0; i < origins->len; i++) {
        g_autoptr(GError) cause = NULL;
        const PrivateKey *key = open_once(keyring, KEYRING_RELEASE, origins->pdata[i], &cause);
        if (key && test(key, user)) {
            g_clear_error(problem);
            return key;
        }
        if (!key && !note_problem(problem, &cause))
            break;
    }
    return NULL;
}

typedef struct {
    const Keyring *keyring;
    const Root *root;
    const char *channel;
} SigningNeed;

static gboolean may_sign(const PrivateKey *key, gconstpointer user)
{
    const SigningNeed *need = user;
    PublicKey public_key = private_key_public(key);
    return keyring_covers(need->keyring, need->root, &public_key, need->channel);
}

const PrivateKey *keyring_release_key(Keyring *keyring, const Root *root, const char *channel,
                                      GError **error)
{
    g_autoptr(GError) problem = NULL;
    const PrivateKey *key = keyring_find_release_key(
        keyring, may_sign, &(SigningNeed){keyring, root, channel}, &problem);
    if (key)
        return key;
    if (problem) {
        fail_with(error, &problem);
        return NULL;
    }
    g_autoptr(GPtrArray) origins = list_release_keys(keyring);
    if (origins->len)
        return fail_null(error, FAIL_UNTRUSTED,
                         _("No release key at hand may sign the channel “%s”: each is revoked, or "
                           "meant for other channels or another game. Use the right keys, or add "
                           "one with “key add”."),
                         channel);
    g_autofree char *folder = keyring->folder ? kind_folder(keyring, KEYRING_RELEASE) : NULL;
    return fail_null(error, FAIL_USAGE,
                     _("There is no release key in “%s”. Give --keys the folder that “init” made, "
                       "or put the key in %s."),
                     folder ? folder : "KEYS/release", KEY_VARIABLE);
}

void keyring_exclude(Keyring *keyring, const PublicKey *key)
{
    g_free(keyring->excluded);
    keyring->excluded = g_memdup2(key, sizeof *key);
}

const GPtrArray *keyring_root_keys(Keyring *keyring, GError **error)
{
    g_autoptr(GPtrArray) paths = list_keys(keyring, KEYRING_ROOT);
    g_autoptr(GError) problem = NULL;
    g_ptr_array_set_size(keyring->root_keys, 0);
    for (const char *const *file = keyring->root_files; file && *file; file++) {
        PrivateKey *key = open_once(keyring, KEYRING_ROOT, *file, error);
        if (!key)
            return NULL;
        g_ptr_array_add(keyring->root_keys, key);
    }
    for (guint i = 0; i < paths->len; i++) {
        g_autoptr(GError) cause = NULL;
        PrivateKey *key = open_once(keyring, KEYRING_ROOT, paths->pdata[i], &cause);
        if (key)
            g_ptr_array_add(keyring->root_keys, key);
        else if (!note_problem(&problem, &cause))
            break;
    }
    if (keyring->root_keys->len && !fail_is(problem, FAIL_CANCELLED))
        return keyring->root_keys;
    if (problem) {
        fail_with(error, &problem);
        return NULL;
    }
    g_autofree char *folder = keyring->folder ? kind_folder(keyring, KEYRING_ROOT) : NULL;
    return fail_null(error, FAIL_USAGE,
                     _("This needs a root key, and there is none in “%s”. Bring the root keys back "
                       "from where you keep them offline, or name each with --root-key."),
                     folder ? folder : "KEYS/root");
}

/* In each folder of keys and not above them, as KEYS may be a folder that holds other work. */
static gboolean hide_from_git(const char *folder, GError **error)
{
    g_autofree char *path = g_build_filename(folder, ".gitignore", NULL);
    return fs_type(path) != FS_ABSENT || fs_save(path, "*\n", 2, FS_SAVE_DURABLE, error);
}

void keyring_hide_from_git(const Keyring *keyring)
{
    for (KeyKind kind = KEYRING_ROOT; keyring->folder && kind <= KEYRING_RELEASE; kind++) {
        g_autofree char *folder = kind_folder(keyring, kind);
        if (fs_type(folder) == FS_FOLDER && !hide_from_git(folder, NULL))
            g_debug("could not write a .gitignore in %s", folder);
    }
}

const PrivateKey *keyring_ensure(Keyring *keyring, KeyKind kind, const char *name, GError **error)
{
    g_autofree char *path = keyring_path(keyring, kind, name);
    if (!path)
        return fail_null(error, FAIL_USAGE,
                         _("A new key needs a folder to be kept in. Give one with --keys."));
    if (fs_type(path) != FS_ABSENT)
        return open_once(keyring, kind, path, error);

    g_autoptr(PrivateKey) key = private_key_generate();
    g_autofree char *folder = kind_folder(keyring, kind);
    if (!fs_make_folders(folder, error) || !hide_from_git(folder, error) ||
        !save_key(key, path, kind_passphrase(kind), FS_SAVE_NEW, error))
        return NULL;
    g_hash_table_insert(keyring->opened, g_strdup(path), key);
    return g_steal_pointer(&key);
}
