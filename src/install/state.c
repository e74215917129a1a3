#include "install/state.h"

#include "base/wire.h"
#include "install/metadata_folder.h"
#include "platform/fs.h"

#define STATE "state"
#define NEXT "state.next"
#define SPARE "state.spare"
#define MAX_RELEASES 9
#define FLAG_ROLLED_BACK 1

static Held *held_new(const Installed *release, gboolean rolled_back)
{
    Held *held = g_new(Held, 1);
    *held = (Held){*release, rolled_back};
    held->installed.version = g_strdup(release->version);
    held->installed.channel = g_strdup(release->channel);
    held->installed.record = release->record ? g_bytes_ref(release->record) : NULL;
    return held;
}

static void held_free(gpointer data)
{
    Held *held = data;
    g_free(held->installed.version);
    g_free(held->installed.channel);
    g_bytes_unref(held->installed.record);
    g_free(held);
}

static void put_held(GByteArray *out, const Held *held)
{
    const Installed *release = &held->installed;
    gsize size = 0;
    const void *record = release->record ? g_bytes_get_data(release->record, &size) : NULL;
    g_autoptr(GByteArray) block = g_byte_array_new();
    metadata_put_text(block, release->version);
    metadata_put_text(block, release->channel);
    wire_put_number(block, release->serial);
    wire_put_digest(block, &release->manifest);
    wire_put_number(block, held->rolled_back ? FLAG_ROLLED_BACK : 0);
    wire_put_block(block, size ? record : "", size);
    if (release->omitted)
        wire_put_number(block, release->omitted);
    wire_put_block(out, block->data, block->len);
}

static Held *parse_held(Wire block)
{
    Installed release = {0};
    release.version = (char *)metadata_text(&block);
    release.channel = (char *)metadata_text(&block);
    release.serial = wire_number(&block);
    release.manifest = wire_digest(&block);
    guint64 flags = wire_number(&block);
    Wire record = wire_block(&block);
    release.omitted = wire_left(&block) ? wire_number(&block) : 0;
    if (block.bad)
        return NULL;
    g_autoptr(GBytes) bytes = g_bytes_new(record.at, wire_left(&record));
    release.record = wire_left(&record) ? bytes : NULL;
    return held_new(&release, (flags & FLAG_ROLLED_BACK) != 0);
}

static GByteArray *encode(const GPtrArray *releases)
{
    GByteArray *document = metadata_document_new();
    wire_put_number(document, releases->len);
    for (guint i = 0; i < releases->len; i++)
        put_held(document, releases->pdata[i]);
    return document;
}

static gboolean save_as(const char *dir, const char *name, const GPtrArray *releases,
                        FsSaveFlags flags, GError **error)
{
    g_autofree char *path = metadata_path(dir, "%s", name);
    g_autoptr(GByteArray) document = encode(releases);
    return metadata_save(path, document, flags, error);
}

/* Empty when the file is lost. */
static GPtrArray *load_from(const char *dir, const char *name, GError **error)
{
    g_autofree char *path = metadata_path(dir, "%s", name);
    g_autoptr(GError) cause = NULL;
    g_autoptr(GBytes) payload = metadata_load(path, &cause);
    if (!payload && !metadata_is_lost(cause)) {
        fail_with(error, &cause);
        return NULL;
    }
    GPtrArray *releases = g_ptr_array_new_with_free_func(held_free);
    if (!payload)
        return releases;
    Wire wire = metadata_wire(payload);
    for (guint64 left = wire_number(&wire); left; left--) {
        Held *held = parse_held(wire_block(&wire));
        if (!held)
            break;
        g_ptr_array_add(releases, held);
    }
    return releases;
}

GPtrArray *state_load(const char *dir, gboolean mend, GError **error)
{
    g_autoptr(GPtrArray) real = load_from(dir, STATE, error);
    if (!real || (real->len && !mend))
        return g_steal_pointer(&real);
    g_autoptr(GPtrArray) spare = load_from(dir, SPARE, error);
    if (!spare)
        return NULL;

    g_autoptr(GError) cause = NULL;
    if (mend && real->len && !state_equal(real, spare))
        state_save_spare(dir, real);
    if (mend && !real->len && spare->len)
        log_and_ignore(save_as(dir, STATE, spare, FS_SAVE_DURABLE, &cause), &cause);
    return real->len ? g_steal_pointer(&real) : g_steal_pointer(&spare);
}

GPtrArray *state_after(const GPtrArray *releases, const Installed *release, CommitKind kind)
{
    GPtrArray *after = g_ptr_array_new_with_free_func(held_free);
    g_ptr_array_add(after, held_new(release, FALSE));
    for (guint i = 0; i < releases->len && after->len < MAX_RELEASES; i++) {
        const Held *held = releases->pdata[i];
        gboolean same = digest_equal(&held->installed.manifest, &release->manifest) &&
                        g_str_equal(held->installed.version, release->version);
        gboolean rolled_back = i ? held->rolled_back : kind == COMMIT_ROLLBACK;
        if (!same)
            g_ptr_array_add(after, held_new(&held->installed, rolled_back));
    }
    return after;
}

gboolean state_equal(const GPtrArray *a, const GPtrArray *b)
{
    g_autoptr(GBytes) first = g_byte_array_free_to_bytes(encode(a));
    g_autoptr(GBytes) second = g_byte_array_free_to_bytes(encode(b));
    return g_bytes_equal(first, second);
}

gboolean state_prepare(const char *dir, const GPtrArray *releases, GError **error)
{
    return save_as(dir, NEXT, releases, FS_SAVE_DURABLE, error);
}

gboolean state_publish(const char *dir, GError **error)
{
    g_autofree char *folder = metadata_folder(dir);
    g_autofree char *next = metadata_path(dir, NEXT);
    g_autofree char *real = metadata_path(dir, STATE);
    g_autofree char *spare = metadata_path(dir, SPARE);
    FsInfo info;
    if (!fs_stat(next, &info, error))
        return FALSE;
    /* Remove the spare copy first, so that it never names a release that is not installed. */
    if (info.type != FS_ABSENT && !(fs_remove(spare, error) && fs_rename_over(next, real, error)))
        return FALSE;
    return fs_flush_folder(folder, error);
}

void state_save_spare(const char *dir, const GPtrArray *releases)
{
    g_autoptr(GError) error = NULL;
    log_and_ignore(save_as(dir, SPARE, releases, FS_SAVE_NO_FLUSH, &error), &error);
}

gboolean state_remove(const char *dir, GError **error)
{
    g_autofree char *next = metadata_path(dir, NEXT);
    g_autofree char *spare = metadata_path(dir, SPARE);
    g_autofree char *real = metadata_path(dir, STATE);
    return fs_remove(next, error) && fs_remove(spare, error) && fs_remove(real, error);
}
