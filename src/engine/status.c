#include "engine/status.h"

#include "engine/changed_files.h"
#include "engine/component_choice.h"
#include "engine/remote.h"
#include "format/record.h"
#include "install/commit/stage.h"
#include "platform/fs.h"

static GStrv list_channels(const Remote *remote, const ChannelSelection *selection)
{
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    g_ptr_array_add(known, launcher_profile(remote->launcher)->channel);
    for (guint i = 0; i < remote->root->channels->len; i++)
        g_ptr_array_add(known, ((RootChannel *)remote->root->channels->pdata[i])->name);
    g_autoptr(GList) joined =
        g_list_sort(g_hash_table_get_keys(selection->codes), (GCompareFunc)strcmp);
    for (GList *name = joined; name; name = name->next)
        g_ptr_array_add(known, name->data);
    g_ptr_array_add(known, selection->channel);

    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (guint i = 0, first = 0; i < known->len; i++) {
        g_ptr_array_find_with_equal_func(known, known->pdata[i], g_str_equal, &first);
        if (first == i && !g_str_equal(known->pdata[i], CHANNEL_LAUNCHER))
            g_strv_builder_add(names, known->pdata[i]);
    }
    return g_strv_builder_end(names);
}

static void describe_channel(Status *status, const Remote *remote)
{
    const ChannelFile *file = remote->file;
    if (!file)
        return;
    gint64 now = launcher_now(remote->launcher);
    if (!file->notice_end || now < file->notice_end)
        status->notice = g_strdup(texts_get(file->notice, launcher_language(remote->launcher)));
    status->notice_end = file->notice_end;
    if (now < file->maintenance_end) {
        status->maintenance_start = file->maintenance_start;
        status->maintenance_end = file->maintenance_end;
    }
    status->expired = remote_is_expired(remote);
}

static void describe_components(Status *status, Launcher *launcher, const Install *install,
                                const ChannelSelection *selection, Record *record)
{
    g_autoptr(Manifest) manifest = install_manifest(install, &record->manifest_id);
    if (manifest)
        status->components = component_choice_describe(
            install, record, manifest,
            component_choice_omitted(launcher, install, selection, manifest));
    record_omit(record, install_current(install)->omitted);
}

static void describe_game(Status *status, Launcher *launcher, Install *install,
                          const ChannelSelection *selection)
{
    const Installed *current = install_current(install);
    if (!current) {
        status->partial = stage_any(install);
        return;
    }
    const Installed *previous = install_previous(install);
    g_autoptr(Record) record = current->record ? record_parse(current->record, NULL) : NULL;
    g_autoptr(Remote) source = remote_for(launcher, install, selection, current->channel);
    status->version = g_strdup(current->version);
    status->installed_channel = g_strdup(current->channel);
    status->manifest = g_strdup(digest_hex(&current->manifest).text);
    if (record && record->components->len)
        describe_components(status, launcher, install, selection, record);
    status->size = record ? record->size : 0;
    status->previous = previous ? g_strdup(previous->version) : NULL;
    status->unsupported = remote_rules_out(source, install, current);
    g_autoptr(Manifest) manifest = install_manifest(install, &current->manifest);
    status->launch = manifest ? launch_table_copy(manifest->launch) : NULL;
    status->prerequisites = manifest ? prerequisites_list(launcher, manifest) : NULL;
}

Status *launcher_status(Launcher *launcher, Progress *progress, GError **error)
{
    g_autoptr(Install) install = launcher_open_install(launcher, INSTALL_LOOK, progress, error);
    if (!install)
        return NULL;
    g_autoptr(ChannelSelection) selection = channel_selection_load(launcher, install);
    g_autoptr(Remote) remote = remote_for(launcher, install, selection, selection->channel);
    g_autoptr(Remote) playing =
        remote_for(launcher, install, selection, channel_selection_playing(selection, install));
    g_autofree char *server = remote_account_server(playing);

    Status *status = g_new0(Status, 1);
    status->dir = launcher_dir(launcher);
    status->channel = g_strdup(selection->channel);
    status->private_channel = remote->code != NULL;
    status->pin = g_strdup(selection->pin);
    status->channels = list_channels(remote, selection);
    g_autofree GStrv joined = (GStrv)g_hash_table_get_keys_as_array(selection->codes, NULL);
    status->joined = g_strdupv(joined);
    status->changed = changed_files_load(install);
    status->needs_account = server != NULL;
    if (!fs_free_space(status->dir, &status->free_space, NULL))
        status->free_space = 0;
    describe_game(status, launcher, install, selection);
    describe_channel(status, remote);
    return status;
}

void status_free(Status *status)
{
    if (!status)
        return;
    g_free(status->dir);
    g_free(status->channel);
    g_free(status->pin);
    g_strfreev(status->channels);
    g_strfreev(status->joined);
    g_free(status->version);
    g_free(status->installed_channel);
    g_free(status->manifest);
    g_free(status->previous);
    g_strfreev(status->changed);
    launch_table_free(status->launch);
    g_clear_pointer(&status->components, g_ptr_array_unref);
    g_clear_pointer(&status->prerequisites, g_ptr_array_unref);
    g_free(status->notice);
    g_free(status);
}

gboolean launcher_game_running(Launcher *launcher)
{
    g_autoptr(Install) install = launcher_open_install(launcher, INSTALL_LOOK, NULL, NULL);
    return install && install_game_running(install);
}
