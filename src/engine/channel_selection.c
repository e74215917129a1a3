#include "engine/channel_selection.h"

#include "format/fields.h"

#define METADATA_NAME "choice"
#define SELECTION_MAX_SIZE 1000000
#define SELECTION_MAX_CODES 1000

static void read_codes(ChannelSelection *selection, Fields *in)
{
    gsize index = 0;
    json_t *item = NULL;
    json_t *joined = field_array(in, in->top, "private", SELECTION_MAX_CODES);
    json_array_foreach (joined, index, item) {
        g_autofree char *name = field_name(in, item, "channel", NAME_CHANNEL, FIELD_REQUIRED);
        g_autofree char *typed = field_text(in, item, "code", FIELD_REQUIRED);
        char *code = name && typed ? access_code_parse(typed, NULL) : NULL;
        if (code)
            g_hash_table_insert(selection->codes, g_steal_pointer(&name), code);
    }
}

static void read_components(ChannelSelection *selection, Fields *in)
{
    const char *name = NULL;
    json_t *added = NULL, *all = field_object(in, in->top, "components", FIELD_OPTIONAL);
    json_object_foreach (all, name, added)
        g_hash_table_insert(selection->components, g_strdup(name),
                            GINT_TO_POINTER(json_is_true(added)));
}

static void put_components(json_t *top, const ChannelSelection *selection)
{
    g_autoptr(GList) names =
        g_list_sort(g_hash_table_get_keys(selection->components), (GCompareFunc)strcmp);
    json_t *all = names ? field_put_object(top, "components") : NULL;
    for (GList *name = names; name; name = name->next)
        json_object_set_new(all, name->data,
                            json_boolean(g_hash_table_lookup(selection->components, name->data)));
}

ChannelSelection *channel_selection_load(Launcher *launcher, const Install *install)
{
    ChannelSelection *selection = g_new0(ChannelSelection, 1);
    selection->codes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    selection->components = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GBytes) bytes = launcher_metadata(launcher, install, METADATA_NAME);
    g_auto(Fields) in = {0};
    if (bytes && fields_open(&in, bytes, SELECTION_MAX_SIZE, METADATA_NAME, NULL)) {
        selection->channel = field_name(&in, in.top, "channel", NAME_CHANNEL, FIELD_OPTIONAL);
        selection->pin = field_name(&in, in.top, "pin", NAME_VERSION, FIELD_OPTIONAL);
        read_codes(selection, &in);
        read_components(selection, &in);
    }
    const Installed *current = install_current(install);
    if (!selection->channel)
        selection->channel =
            g_strdup(current ? current->channel : launcher_profile(launcher)->channel);
    return selection;
}

gboolean channel_selection_save(const ChannelSelection *selection, Launcher *launcher,
                                Install *install, GError **error)
{
    g_autoptr(json_t) top = fields_new();
    field_put_text(top, "channel", selection->channel);
    field_put_text(top, "pin", selection->pin);
    g_autoptr(GList) names =
        g_list_sort(g_hash_table_get_keys(selection->codes), (GCompareFunc)strcmp);
    for (GList *name = names; name; name = name->next) {
        json_t *item = field_append_object(top, "private");
        field_put_text(item, "channel", name->data);
        field_put_text(item, "code", channel_selection_code(selection, name->data));
    }
    put_components(top, selection);
    g_autoptr(GBytes) bytes = fields_write(top);
    return launcher_save_metadata(launcher, install, METADATA_NAME, bytes, error);
}

gboolean channel_selection_is_stored(const Install *install)
{
    g_autoptr(GBytes) bytes = install_metadata(install, METADATA_NAME);
    return bytes != NULL;
}

void channel_selection_free(ChannelSelection *selection)
{
    if (!selection)
        return;
    g_free(selection->channel);
    g_free(selection->pin);
    g_hash_table_unref(selection->codes);
    g_hash_table_unref(selection->components);
    g_free(selection);
}

const char *channel_selection_playing(const ChannelSelection *selection, const Install *install)
{
    const Installed *current = install_current(install);
    return current && g_strcmp0(selection->pin, current->version) == 0 ? current->channel
                                                                       : selection->channel;
}

const char *channel_selection_code(const ChannelSelection *selection, const char *channel)
{
    return g_hash_table_lookup(selection->codes, channel);
}
