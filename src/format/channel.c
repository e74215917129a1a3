#include "format/channel.h"

#include "format/root.h"

ChannelFile *channel_file_new(const char *game, const char *channel, const char *platform)
{
    ChannelFile *file = g_new0(ChannelFile, 1);
    file->game = g_strdup(game);
    file->channel = g_strdup(channel);
    file->platform = g_strdup(platform);
    return file;
}

static ReleaseLock *copy_lock(const ReleaseLock *lock)
{
    if (!lock)
        return NULL;
    ReleaseLock copy = {lock->id, g_strdupv(lock->sealed), blob_copy(&lock->table),
                        g_strdup(lock->key)};
    return g_memdup2(&copy, sizeof copy);
}

ChannelFile *channel_file_copy_offers(const ChannelFile *file)
{
    ChannelFile *copy = channel_file_new(file->game, file->channel, file->platform);
    copy->current = release_ref_copy(&file->current);
    copy->lowest_supported = file->lowest_supported;
    if (file->next) {
        copy->next = g_memdup2(file->next, sizeof *file->next);
        copy->next->release = release_ref_copy(&file->next->release);
        copy->next->salt = g_strdup(file->next->salt);
        copy->next->lock = copy_lock(file->next->lock);
    }
    return copy;
}

static ReleaseLock *read_lock(Fields *in, const json_t *object, FieldNeed key)
{
    ReleaseLock *lock = g_new0(ReleaseLock, 1);
    lock->id = field_digest(in, object, "id", FIELD_REQUIRED);
    lock->sealed = field_strings(in, object, "sealed");
    lock->table = field_blob(in, object, "table", FIELD_OPTIONAL);
    lock->key = field_text(in, object, "key", key);
    if (lock->key && !digest_parse(lock->key, &(Digest){0}))
        fields_refuse(in, "key");
    return lock;
}

/* One with a lock goes under another name, which launchers that know no locks pass over. */
static NextRelease *read_next(Fields *in)
{
    const json_t *locked = field_object(in, in->top, "locked", FIELD_OPTIONAL);
    const json_t *object = locked ? locked : field_object(in, in->top, "next", FIELD_OPTIONAL);
    if (!object)
        return NULL;
    NextRelease *next = g_new0(NextRelease, 1);
    next->lock = locked ? read_lock(in, object, FIELD_OPTIONAL) : NULL;
    if (next_release_is_locked(next)) {
        next->release.version = field_name(in, object, "version", NAME_VERSION, FIELD_REQUIRED);
        next->release.serial = field_number(in, object, "serial", FIELD_MAX_NUMBER, FIELD_REQUIRED);
        next->release.date = field_time(in, object, "date", FIELD_OPTIONAL);
    } else {
        next->release = release_ref_read(in, object);
    }
    next->percent = (guint)field_number(in, object, "percent", 100, FIELD_REQUIRED);
    next->salt = field_text(in, object, "salt", FIELD_REQUIRED);
    next->start = field_time(in, object, "start", FIELD_OPTIONAL);
    next->mandatory = field_flag(in, object, "mandatory");
    next->hotfixed = field_flag(in, object, "hotfixed");
    return next;
}

static void read_identity(Fields *in, ChannelFile *file)
{
    const json_t *top = in->top;
    file->game = field_name(in, top, "game", NAME_GAME, FIELD_REQUIRED);
    file->channel = field_name(in, top, "channel", NAME_CHANNEL, FIELD_REQUIRED);
    file->platform = field_name(in, top, "platform", NAME_PLATFORM, FIELD_REQUIRED);
    file->repository = field_digest(in, top, "repository", FIELD_REQUIRED);
    file->root_version = (guint)field_number(in, top, "root", ROOT_MAX_VERSION, FIELD_REQUIRED);
    file->is_private = json_is_string(json_object_get(top, "access"));
    file->access = field_digest(in, top, "access", FIELD_OPTIONAL);
    file->sequence = field_number(in, top, "sequence", FIELD_MAX_NUMBER, FIELD_REQUIRED);
    file->expires = field_time(in, top, "expires", FIELD_REQUIRED);
}

ChannelFile *channel_file_parse(GBytes *payload, GError **error)
{
    g_auto(Fields) in = {0};
    if (!fields_open(&in, payload, ENVELOPE_MAX_SIZE, _("the channel file"), error))
        return NULL;
    g_autoptr(ChannelFile) file = channel_file_new(NULL, NULL, NULL);
    read_identity(&in, file);

    file->current = release_ref_read(&in, field_object(&in, in.top, "current", FIELD_REQUIRED));
    file->next = read_next(&in);
    const json_t *unlocked = field_object(&in, in.top, "unlocked", FIELD_OPTIONAL);
    if (unlocked) {
        file->unlocked = read_lock(&in, unlocked, FIELD_REQUIRED);
        file->unlocked_version = field_name(&in, unlocked, "version", NAME_VERSION, FIELD_REQUIRED);
    }
    file->lowest_supported =
        field_number(&in, in.top, "lowest_supported", FIELD_MAX_NUMBER, FIELD_OPTIONAL);
    file->history = field_blob(&in, in.top, "history", FIELD_OPTIONAL);
    file->routes = field_blob(&in, in.top, "routes", FIELD_OPTIONAL);

    file->notice = field_texts(&in, in.top, "notice");
    file->notice_end = field_time(&in, in.top, "notice_end", FIELD_OPTIONAL);
    file->maintenance_start = field_time(&in, in.top, "maintenance_start", FIELD_OPTIONAL);
    file->maintenance_end = field_time(&in, in.top, "maintenance_end", FIELD_OPTIONAL);
    file->settings = channel_settings_read(&in, in.top);
    return fields_check(&in, error) ? g_steal_pointer(&file) : NULL;
}

static void put_lock(json_t *object, const ReleaseLock *lock)
{
    field_put_digest(object, "id", &lock->id);
    field_put_strings(object, "sealed", lock->sealed);
    field_put_blob(object, "table", &lock->table);
    field_put_text(object, "key", lock->key);
}

static void put_next(json_t *top, const NextRelease *next)
{
    json_t *object = field_put_object(top, next->lock ? "locked" : "next");
    if (next_release_is_locked(next)) {
        field_put_text(object, "version", next->release.version);
        field_put_number(object, "serial", next->release.serial);
        field_put_time(object, "date", next->release.date);
    } else {
        release_ref_put(object, &next->release);
    }
    if (next->lock)
        put_lock(object, next->lock);
    field_put_number(object, "percent", next->percent);
    field_put_text(object, "salt", next->salt ? next->salt : "");
    field_put_time(object, "start", next->start);
    field_put_flag(object, "mandatory", next->mandatory);
    field_put_flag(object, "hotfixed", next->hotfixed);
}

GBytes *channel_file_write(const ChannelFile *file)
{
    g_autoptr(json_t) top = fields_new();
    field_put_text(top, "game", file->game);
    field_put_text(top, "channel", file->channel);
    field_put_text(top, "platform", file->platform);
    field_put_digest(top, "repository", &file->repository);
    field_put_number(top, "root", file->root_version);
    if (file->is_private)
        field_put_digest(top, "access", &file->access);
    field_put_number(top, "sequence", file->sequence);
    field_put_time(top, "expires", file->expires);

    release_ref_put(field_put_object(top, "current"), &file->current);
    if (file->next)
        put_next(top, file->next);
    if (file->unlocked) {
        json_t *unlocked = field_put_object(top, "unlocked");
        field_put_text(unlocked, "version", file->unlocked_version);
        put_lock(unlocked, file->unlocked);
    }
    if (file->lowest_supported)
        field_put_number(top, "lowest_supported", file->lowest_supported);
    field_put_blob(top, "history", &file->history);
    field_put_blob(top, "routes", &file->routes);

    field_put_texts(top, "notice", file->notice);
    field_put_time(top, "notice_end", file->notice_end);
    field_put_time(top, "maintenance_start", file->maintenance_start);
    field_put_time(top, "maintenance_end", file->maintenance_end);
    channel_settings_put(top, &file->settings);
    return fields_write(top);
}

gboolean next_release_is_locked(const NextRelease *next)
{
    return next->lock && !next->lock->key;
}

gint64 next_release_start(const NextRelease *next, gint64 now)
{
    return next_release_is_locked(next) ? MAX(next->start, now + 1) : next->start;
}

void release_lock_free(ReleaseLock *lock)
{
    if (!lock)
        return;
    g_strfreev(lock->sealed);
    blob_clear(&lock->table);
    g_free(lock->key);
    g_free(lock);
}

void next_release_free(NextRelease *next)
{
    if (!next)
        return;
    release_ref_clear(&next->release);
    g_free(next->salt);
    release_lock_free(next->lock);
    g_free(next);
}

void channel_file_free(ChannelFile *file)
{
    if (!file)
        return;
    g_free(file->game);
    g_free(file->channel);
    g_free(file->platform);
    release_ref_clear(&file->current);
    next_release_free(file->next);
    blob_clear(&file->history);
    blob_clear(&file->routes);
    release_lock_free(file->unlocked);
    g_free(file->unlocked_version);
    texts_free(file->notice);
    channel_settings_clear(&file->settings);
    g_free(file);
}
