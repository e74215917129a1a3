#include "format/component.h"

#include "format/names.h"
#include "format/table.h"

#define FLAG_DEFAULT 1

const char *component_title(const Component *component, const char *language)
{
    const char *title = texts_get(component->title, language);
    return title ? title : component->name;
}

static void component_clear(gpointer component)
{
    texts_free(((Component *)component)->title);
}

GArray *component_list_new(void)
{
    GArray *list = g_array_new(FALSE, FALSE, sizeof(Component));
    g_array_set_clear_func(list, component_clear);
    return list;
}

static gboolean read_component(Wire record, GArray *list)
{
    Component component = {.name = table_string(&record)};
    component.by_default = (wire_number(&record) & FLAG_DEFAULT) != 0;
    component.language = table_string(&record);
    component.title = table_texts(&record);
    for (guint i = 0; i < list->len; i++)
        record.bad |= g_str_equal(g_array_index(list, Component, i).name, component.name);
    g_array_append_val(list, component);
    return !record.bad && name_is_valid(NAME_KEY, component.name) &&
           (!*component.language || name_is_valid(NAME_LANGUAGE, component.language));
}

gboolean component_list_read(Wire *in, GArray *list)
{
    for (guint64 left = wire_number_to(in, MAX_COMPONENTS); left > 0; left--)
        if (!read_component(wire_block(in), list))
            return FALSE;
    return !in->bad;
}

void component_list_put(GByteArray *out, const GArray *list)
{
    g_autoptr(GByteArray) record = g_byte_array_new();
    wire_put_number(out, list->len);
    for (guint i = 0; i < list->len; i++) {
        const Component *component = &g_array_index(list, Component, i);
        table_put_string(record, component->name);
        wire_put_number(record, component->by_default ? FLAG_DEFAULT : 0);
        table_put_string(record, component->language);
        table_put_texts(record, component->title);
        table_put_record(out, record);
    }
}
