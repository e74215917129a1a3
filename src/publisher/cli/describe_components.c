#include "publisher/cli/describe_components.h"

#include "base/units.h"

typedef struct {
    const char *name;
    guint64 size, download;
} ComponentCost;

static void add_row(GPtrArray *rows, const char *name, guint64 download, const char *remark)
{
    g_autofree char *indented = g_strconcat("  ", name, NULL);
    UnitsText size = units_size(download);
    g_ptr_array_add(rows, g_strdupv((GStrv)(const char *[]){indented, size.text, remark, NULL}));
}

/* The base game has what is left of `all`. */
static void list_costs(ComponentCost all, const ComponentCost *costs, guint count,
                       gboolean with_sizes, GPtrArray *rows, json_t *object)
{
    json_t *list = json_array();
    json_object_set_new(object, "components", list);
    for (guint i = 0; i < count; i++) {
        all.size -= MIN(all.size, costs[i].size);
        all.download -= MIN(all.download, costs[i].download);
        json_array_append_new(list, json_pack("{ss sI sI}", "name", costs[i].name, "size",
                                              (json_int_t)costs[i].size, "download",
                                              (json_int_t)costs[i].download));
    }
    for (guint i = 0; count && i <= count; i++) {
        const ComponentCost *cost = i ? &costs[i - 1] : &all;
        g_autofree char *size = g_strdup_printf(_("%s on disk"), units_size(cost->size).text);
        add_row(rows, i ? cost->name : _("base game"), cost->download, with_sizes ? size : "");
    }
}

void describe_component_costs(const Downloads *downloads, guint64 bytes, const guint64 *parts,
                              GPtrArray *rows, json_t *object)
{
    ComponentCost costs[MAX_COMPONENTS];
    for (guint i = 0; i < downloads->components->len; i++) {
        const RecordComponent *component =
            &g_array_index(downloads->components, RecordComponent, i);
        costs[i] = (ComponentCost){component->name, component->size,
                                   parts ? parts[i] : component->install_bytes};
    }
    list_costs((ComponentCost){.size = downloads->size, .download = bytes}, costs,
               downloads->components->len, !parts, rows, object);
}

void describe_compared_components(Call *call, const Comparison *comparison, json_t *object)
{
    const Manifest *manifest = comparison->new;
    ComponentCost costs[MAX_COMPONENTS] = {0};
    for (guint i = 0; i < manifest->components->len; i++)
        costs[i] = (ComponentCost){manifest_component(manifest, i)->name, 0,
                                   comparison->component_bytes[i]};
    for (guint i = 0; i < manifest->count; i++)
        if (manifest->entries[i].component)
            costs[manifest->entries[i].component - 1].size += manifest->entries[i].size;
    g_autoptr(GPtrArray) rows = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    list_costs((ComponentCost){.size = manifest->size, .download = comparison->download}, costs,
               manifest->components->len, TRUE, rows, object);
    if (call)
        call_say_table(call, 0, rows);
}
