#include "format/launch_table.h"

#include "format/manifest_entry.h"
#include "format/names.h"
#include "format/table.h"

#include <string.h>

#define FLAG_ELEVATE 1

static void entry_free(gpointer data)
{
    LaunchEntry *entry = data;
    g_free(entry->name);
    texts_free(entry->title);
    g_free(entry->executable);
    g_strfreev(entry->arguments);
    g_free(entry->workdir);
    g_free(entry->version);
    g_array_unref(entry->success);
    g_array_unref(entry->restart);
    g_free(entry);
}

LaunchTable *launch_table_new(void)
{
    LaunchTable *table = g_new(LaunchTable, 1);
    table->options = g_ptr_array_new_with_free_func(entry_free);
    table->prerequisites = g_ptr_array_new_with_free_func(entry_free);
    return table;
}

void launch_table_free(LaunchTable *table)
{
    if (!table)
        return;
    g_ptr_array_unref(table->options);
    g_ptr_array_unref(table->prerequisites);
    g_free(table);
}

LaunchEntry *launch_list_add(GPtrArray *list, const char *name)
{
    LaunchEntry *entry = g_new0(LaunchEntry, 1);
    entry->name = g_strdup(name);
    entry->success = g_array_new(FALSE, FALSE, sizeof(guint32));
    entry->restart = g_array_new(FALSE, FALSE, sizeof(guint32));
    g_ptr_array_add(list, entry);
    return entry;
}

const LaunchEntry *launch_list_find(const GPtrArray *list, const char *name)
{
    for (guint i = 0; i < list->len; i++)
        if (g_strcmp0(((const LaunchEntry *)list->pdata[i])->name, name) == 0)
            return list->pdata[i];
    return NULL;
}

const char *launch_entry_title(const LaunchEntry *entry, const char *language)
{
    const char *title = texts_get(entry->title, language);
    return title ? title : entry->name;
}

guint launch_table_count(const LaunchTable *table)
{
    return table->options->len + table->prerequisites->len;
}

LaunchEntry *launch_table_at(const LaunchTable *table, guint index)
{
    return index < table->options->len ? table->options->pdata[index]
                                       : table->prerequisites->pdata[index - table->options->len];
}

static gboolean lies_in(const char *folder, const char *path)
{
    return !*folder || (g_str_has_prefix(path, folder) && path[strlen(folder)] == '/');
}

gboolean launch_installer_owns(const LaunchTable *table, const char *executable,
                               const LaunchEntry *installer, const char *path)
{
    gboolean owns = lies_in(installer->workdir, path) && !lies_in(installer->workdir, executable);
    for (guint i = 0; owns && i < table->options->len; i++)
        owns = !lies_in(installer->workdir, ((LaunchEntry *)table->options->pdata[i])->executable);
    return owns;
}

static const char *read_text(Wire *in)
{
    const char *text = table_string(in);
    in->bad |= !g_utf8_validate(text, -1, NULL);
    return text;
}

static void read_codes(Wire *in, GArray *codes)
{
    for (guint64 left = wire_number_to(in, LAUNCH_MAX_CODES); left > 0; left--) {
        guint32 code = (guint32)wire_number_to(in, G_MAXUINT32);
        g_array_append_val(codes, code);
    }
}

static gboolean read_entry(GPtrArray *list, Wire in)
{
    const char *name = table_string(&in);
    if (!name_is_valid(NAME_KEY, name) || launch_list_find(list, name))
        return FALSE;
    LaunchEntry *entry = launch_list_add(list, name);
    entry->title = table_texts(&in);
    entry->executable = g_strdup(table_string(&in));
    guint64 count = wire_number_to(&in, MANIFEST_MAX_ARGUMENTS);
    entry->arguments = g_new0(char *, count + 1);
    for (guint i = 0; i < count; i++)
        entry->arguments[i] = g_strdup(read_text(&in));
    entry->workdir = g_strdup(table_string(&in));
    entry->version = g_strdup(read_text(&in));
    entry->elevate = (wire_number(&in) & FLAG_ELEVATE) != 0;
    read_codes(&in, entry->success);
    read_codes(&in, entry->restart);
    return !in.bad;
}

static void read_list(GPtrArray *list, Wire *in)
{
    for (guint64 left = wire_number_to(in, LAUNCH_MAX_ENTRIES); left > 0 && !in->bad; left--)
        if (!read_entry(list, wire_block(in)))
            in->bad = TRUE;
}

LaunchTable *launch_table_read(Wire *in)
{
    LaunchTable *table = launch_table_new();
    if (wire_left(in)) {
        read_list(table->options, in);
        read_list(table->prerequisites, in);
    }
    return table;
}

static void put_codes(GByteArray *out, const GArray *codes)
{
    wire_put_number(out, codes->len);
    for (guint i = 0; i < codes->len; i++)
        wire_put_number(out, g_array_index(codes, guint32, i));
}

static void put_entry(GByteArray *out, const LaunchEntry *entry)
{
    table_put_string(out, entry->name);
    table_put_texts(out, entry->title);
    table_put_string(out, entry->executable);
    wire_put_number(out, g_strv_length(entry->arguments));
    for (GStrv argument = entry->arguments; *argument; argument++)
        table_put_string(out, *argument);
    table_put_string(out, entry->workdir);
    table_put_string(out, entry->version ? entry->version : "");
    wire_put_number(out, entry->elevate ? FLAG_ELEVATE : 0);
    put_codes(out, entry->success);
    put_codes(out, entry->restart);
}

static void put_list(GByteArray *out, const GPtrArray *list)
{
    g_autoptr(GByteArray) record = g_byte_array_new();
    wire_put_number(out, list->len);
    for (guint i = 0; i < list->len; i++) {
        put_entry(record, list->pdata[i]);
        table_put_record(out, record);
    }
}

void launch_table_put(GByteArray *out, const LaunchTable *table)
{
    put_list(out, table->options);
    put_list(out, table->prerequisites);
}

LaunchTable *launch_table_copy(const LaunchTable *table)
{
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    launch_table_put(bytes, table);
    Wire in = wire_over(bytes->data, bytes->len);
    return launch_table_read(&in);
}
