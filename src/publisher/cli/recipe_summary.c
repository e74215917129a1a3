#include "publisher/cli/recipe_summary.h"

#include "publisher/build/advice.h"
#include "publisher/cli/common.h"
#include "term/text.h"

#define MAX_SHOWN 20 /* values of one part */

/* The values of a part that `other`, which may be NULL, lacks. Words count as one value. */
static GPtrArray *values_beyond(const Recipe *recipe, const Recipe *other, RecipePart part)
{
    GPtrArray *beyond = g_ptr_array_new();
    const char *const *values = recipe_values(recipe, part);
    gboolean is_set = recipe_parts[part].kind == RECIPE_KIND_GLOBS;
    if (!is_set && other && g_strv_equal(values, recipe_values(other, part)))
        return beyond;
    for (; *values; values++)
        if (!is_set || !other || !recipe_has(other, part, *values))
            g_ptr_array_add(beyond, (gpointer)*values);
    return beyond;
}

typedef struct {
    json_t *object;
    const char *mark;
    GPtrArray *rows; /* or NULL */
} Listing;

static void list_values(const Listing *listing, const char *prefix, const char *key,
                        GPtrArray *values)
{
    if (!values->len)
        return;
    g_autofree char *name = g_strconcat(prefix, key, NULL);
    json_t *list = json_array();
    for (guint i = 0; i < values->len; i++)
        json_array_append_new(list, text_to_json(values->pdata[i]));
    json_object_set_new(listing->object, name, list);
    g_autofree char *shown = build_name_up_to(values, MAX_SHOWN);
    if (listing->rows)
        g_ptr_array_add(listing->rows,
                        g_strdupv((GStrv)(const char *[]){listing->mark, name, shown, NULL}));
}

static void list_parts(const Listing *listing, const char *prefix, const Recipe *recipe,
                       const Recipe *other)
{
    for (RecipePart part = 0; part < RECIPE_PARTS; part++) {
        g_autoptr(GPtrArray) values = values_beyond(recipe, other, part);
        list_values(listing, prefix, recipe_parts[part].name, values);
    }
}

static void list_section(const Listing *listing, const RecipeSection *section, const Recipe *other)
{
    const RecipeSection *twin = recipe_find_section(other, section->scope, section->name);
    g_autofree char *prefix =
        g_strdup_printf("[%s %s] ", recipe_scope_names[section->scope], section->name);
    g_autoptr(GPtrArray) titles = g_ptr_array_new();
    for (guint i = 0; i < texts_count(section->title); i++) {
        const char *title = texts_text_at(section->title, i);
        if (!twin || g_strcmp0(title, texts_get(twin->title, texts_language_at(section->title, i))))
            g_ptr_array_add(titles, (gpointer)title);
    }
    list_values(listing, prefix, "name", titles);
    list_parts(listing, prefix, section->parts, twin ? twin->parts : NULL);
}

/* Gives an object with a list for each part that has such values, and adds a row for each. */
static json_t *list_beyond(const Recipe *recipe, const Recipe *other, const char *mark,
                           GPtrArray *rows)
{
    const Listing listing = {json_object(), mark, rows};
    if (!recipe)
        return listing.object;
    list_parts(&listing, "", recipe, other);
    for (guint i = 0; i < recipe_sections(recipe)->len; i++)
        list_section(&listing, recipe_sections(recipe)->pdata[i], other);
    return listing.object;
}

void recipe_summary_show(Call *call, const Inherited *inherited)
{
    const Recipe *recipe = inherited->recipe, *before = inherited->before;
    const char *from = before ? inherited->record->version : NULL;
    g_autoptr(GPtrArray) rows = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    json_t *object = result_append(call, "recipes");
    json_object_set_new(object, "platform", text_to_json(inherited->platform));
    json_object_set_new(object, "before", text_to_json(from));
    json_object_set_new(object, "recipe", list_beyond(recipe, NULL, NULL, NULL));
    json_object_set_new(object, "removed", list_beyond(before, recipe, "-", rows));
    json_object_set_new(object, "added", list_beyond(recipe, before, "+", rows));
    if (!from)
        call_say(call, _("The recipe for %s:"), inherited->platform);
    else
        call_say(call,
                 rows->len ? _("The recipe for %s differs from that of %s on %s:")
                           : _("The recipe for %s is that of %s on %s."),
                 inherited->platform, from, inherited->head->channel);
    call_say_table(call, 2, rows);
}
