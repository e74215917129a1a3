#include "engine/play/status_file.h"

#include "engine/component_choice.h"
#include "engine/play/game_file.h"
#include "engine/remote.h"
#include "format/fields.h"
#include "install/commit/stage.h"
#include "platform/fs.h"
#include "trust/offer.h"

#define REFRESH_SECONDS 2
#define REQUEST_SUFFIX ".restart"
/* A game that is still running after this has not quit for the update, whenever it ends. */
#define REQUEST_SECONDS 60

struct StatusFile {
    Launcher *launcher;
    char *path, *request_path;
    GBytes *written;
    gint64 refresh_at, request_ends; /* on the monotonic clock */
};

/* What a restart would install, or NULL. `remote` is of the channel to be played next. */
static const ReleaseRef *due_release(const Remote *remote, const Install *install)
{
    if (!remote->file)
        return NULL;
    const Digest *installed = &install_current(install)->manifest;
    Offer offer =
        offer_for(remote->file, install_id(install), launcher_server_time(remote->launcher));
    /* Offline, the server's time is unknown, and a release that has started looks upcoming. */
    if (offer.upcoming && digest_equal(&offer.upcoming->manifest, installed))
        return NULL;
    return digest_equal(&offer.release->manifest, installed) ? NULL : offer.release;
}

static gboolean is_downloaded(Launcher *launcher, const Install *install,
                              const ChannelSelection *selection, const Digest *release)
{
    ComponentSet lacking = 0;
    if (!stage_is_sealed(install, release, &lacking))
        return FALSE;
    g_autoptr(Manifest) manifest = lacking ? install_manifest(install, release) : NULL;
    if (manifest)
        lacking &= ~component_choice_omitted(launcher, install, selection, manifest);
    return !lacking;
}

static json_t *describe_update(Launcher *launcher, const Install *install)
{
    const Installed *current = install_current(install);
    g_autoptr(ChannelSelection) selection = channel_selection_load(launcher, install);
    g_autoptr(Remote) remote =
        remote_for(launcher, install, selection, channel_selection_playing(selection, install));
    const ReleaseRef *due = due_release(remote, install);
    gboolean mandatory = due && g_str_equal(remote->channel, current->channel) &&
                         remote_rules_out(remote, install, current);
    if (!due || (selection->pin && !mandatory))
        return json_null();
    return json_pack("{ss sb sb}", "version", due->version, "mandatory", mandatory, "ready",
                     is_downloaded(launcher, install, selection, &due->manifest));
}

static gboolean refresh(StatusFile *file, GError **error)
{
    file->refresh_at = g_get_monotonic_time() + REFRESH_SECONDS * G_TIME_SPAN_SECOND;
    g_autoptr(Install) install = launcher_open_install(file->launcher, INSTALL_LOOK, NULL, error);
    if (!install || (!install_current(install) && !install_fail_empty(install, error)))
        return FALSE;
    g_autoptr(json_t) top = fields_new();
    json_object_set_new(top, "update", describe_update(file->launcher, install));
    g_autoptr(GBytes) bytes = fields_write(top);
    if (file->written && g_bytes_equal(bytes, file->written))
        return TRUE;
    if (!game_file_write(file->path, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), error))
        return FALSE;
    g_bytes_unref(file->written);
    file->written = g_steal_pointer(&bytes);
    return TRUE;
}

StatusFile *status_file_new(Launcher *launcher)
{
    StatusFile *file = g_new0(StatusFile, 1);
    file->launcher = launcher_ref(launcher);
    file->path = game_file_path(launcher, "games", "status");
    file->request_path = g_strconcat(file->path, REQUEST_SUFFIX, NULL);
    g_autoptr(GError) cause = NULL;
    if (refresh(file, &cause))
        return file;
    g_info("the game gets no status file: %s", cause->message);
    status_file_free(file);
    return NULL;
}

void status_file_free(StatusFile *file)
{
    if (!file)
        return;
    launcher_unref(file->launcher);
    g_bytes_unref(file->written);
    g_free(file->request_path);
    g_free(file->path);
    g_free(file);
}

const char *status_file_path(const StatusFile *file)
{
    return file ? file->path : NULL;
}

void status_file_tend(StatusFile *file)
{
    if (!file)
        return;
    gint64 now = g_get_monotonic_time();
    /* The removal tells the game that a launcher is waiting, so that it need not start one. */
    if (fs_type(file->request_path) == FS_FILE && fs_remove(file->request_path, NULL)) {
        g_info("the game asks for an update and a restart");
        file->request_ends = now + REQUEST_SECONDS * G_TIME_SPAN_SECOND;
    }
    g_autoptr(GError) cause = NULL;
    if (now >= file->refresh_at && !refresh(file, &cause))
        g_debug("the status file was not refreshed: %s", cause->message);
}

gboolean status_file_asks_restart(const StatusFile *file)
{
    return file &&
           (g_get_monotonic_time() < file->request_ends || fs_type(file->request_path) == FS_FILE);
}

void status_file_remove(const StatusFile *file)
{
    if (!file)
        return;
    game_file_remove(file->request_path);
    game_file_remove(file->path);
}
