#include "format/recipe.h"

#include "format/fields.h"

#define TOP (1u << SCOPE_TOP)
#define COMPONENT (1u << SCOPE_COMPONENT)
#define LAUNCH (1u << SCOPE_LAUNCH)
#define PREREQUISITE (1u << SCOPE_PREREQUISITE)

const RecipePartInfo recipe_parts[RECIPE_PARTS] = {
    [RECIPE_EXEC] = {"exec", RECIPE_KIND_TEXT, TOP | LAUNCH | PREREQUISITE, TRUE},
    [RECIPE_ARG] = {"arg", RECIPE_KIND_WORDS, TOP | LAUNCH | PREREQUISITE, TRUE},
    [RECIPE_WORKDIR] = {"workdir", RECIPE_KIND_TEXT, TOP | LAUNCH, TRUE},
    [RECIPE_KEEP] = {"keep", RECIPE_KIND_GLOBS, TOP},
    [RECIPE_EXCLUDE] = {"exclude", RECIPE_KIND_GLOBS, TOP},
    [RECIPE_INCLUDE] = {"include", RECIPE_KIND_GLOBS, TOP},
    [RECIPE_NO_DEFAULT_EXCLUDES] = {"no-default-excludes", RECIPE_KIND_FLAG, TOP},
    [RECIPE_CODE_PAGE] = {"code-page", RECIPE_KIND_TEXT, TOP},
    [RECIPE_FILES] = {"files", RECIPE_KIND_GLOBS, COMPONENT},
    [RECIPE_LANGUAGE] = {"language", RECIPE_KIND_TEXT, COMPONENT},
    [RECIPE_DEFAULT] = {"default", RECIPE_KIND_FLAG, COMPONENT},
    [RECIPE_VERSION] = {"version", RECIPE_KIND_TEXT, PREREQUISITE},
    [RECIPE_ELEVATE] = {"elevate", RECIPE_KIND_FLAG, PREREQUISITE},
    [RECIPE_SUCCESS] = {"success", RECIPE_KIND_CODES, PREREQUISITE},
    [RECIPE_RESTART] = {"restart", RECIPE_KIND_CODES, PREREQUISITE},
};

const char *const recipe_scope_names[SCOPES] = {
    [SCOPE_TOP] = "project",
    [SCOPE_COMPONENT] = "component",
    [SCOPE_LAUNCH] = "launch",
    [SCOPE_PREREQUISITE] = "prerequisite",
};

struct Recipe {
    GPtrArray *values[RECIPE_PARTS];
    GHashTable *present[RECIPE_PARTS]; /* the same strings, as a set */
    GPtrArray *sections;
};

gboolean recipe_part_fits(RecipePart part, RecipeScope scope)
{
    return (recipe_parts[part].scopes & 1u << scope) != 0;
}

gboolean recipe_read_code(const char *text, guint32 *code)
{
    gboolean is_hex = g_ascii_strncasecmp(text, "0x", 2) == 0;
    gint64 number = 0;
    gboolean valid = g_ascii_string_to_signed(is_hex ? text + 2 : text, is_hex ? 16 : 10,
                                              G_MININT32, G_MAXUINT32, &number, NULL);
    *code = (guint32)number;
    return valid;
}

static void section_free(gpointer data)
{
    RecipeSection *section = data;
    g_free(section->name);
    texts_free(section->title);
    recipe_free(section->parts);
    g_free(section);
}

Recipe *recipe_new(void)
{
    Recipe *recipe = g_new(Recipe, 1);
    for (RecipePart part = 0; part < RECIPE_PARTS; part++) {
        recipe->values[part] = g_ptr_array_new_null_terminated(1, g_free, TRUE);
        recipe->present[part] = g_hash_table_new(g_str_hash, g_str_equal);
    }
    recipe->sections = g_ptr_array_new_with_free_func(section_free);
    return recipe;
}

void recipe_free(Recipe *recipe)
{
    if (!recipe)
        return;
    g_ptr_array_unref(recipe->sections);
    for (RecipePart part = 0; part < RECIPE_PARTS; part++) {
        g_hash_table_unref(recipe->present[part]);
        g_ptr_array_unref(recipe->values[part]);
    }
    g_free(recipe);
}

const char *const *recipe_values(const Recipe *recipe, RecipePart part)
{
    static const char *const none[] = {NULL};
    const GPtrArray *values = recipe->values[part];
    return values->len ? (const char *const *)values->pdata : none;
}

const char *recipe_value(const Recipe *recipe, RecipePart part)
{
    return recipe_values(recipe, part)[0];
}

gboolean recipe_flag(const Recipe *recipe, RecipePart part)
{
    return recipe_has(recipe, part, RECIPE_TRUE);
}

gboolean recipe_has(const Recipe *recipe, RecipePart part, const char *value)
{
    return g_hash_table_contains(recipe->present[part], value);
}

void recipe_unset(Recipe *recipe, RecipePart part)
{
    g_hash_table_remove_all(recipe->present[part]);
    g_ptr_array_set_size(recipe->values[part], 0);
}

void recipe_add(Recipe *recipe, RecipePart part, const char *value)
{
    RecipeKind kind = recipe_parts[part].kind;
    if (kind == RECIPE_KIND_TEXT || kind == RECIPE_KIND_FLAG)
        recipe_unset(recipe, part);
    if (kind == RECIPE_KIND_GLOBS && recipe_has(recipe, part, value))
        return;
    char *copy = g_strdup(value);
    g_ptr_array_add(recipe->values[part], copy);
    g_hash_table_add(recipe->present[part], copy);
}

const GPtrArray *recipe_sections(const Recipe *recipe)
{
    return recipe->sections;
}

const RecipeSection *recipe_find_section(const Recipe *recipe, RecipeScope scope, const char *name)
{
    for (guint i = 0; recipe && i < recipe->sections->len; i++) {
        const RecipeSection *section = recipe->sections->pdata[i];
        if (section->scope == scope && g_str_equal(section->name, name))
            return section;
    }
    return NULL;
}

RecipeSection *recipe_section(Recipe *recipe, RecipeScope scope, const char *name)
{
    RecipeSection *section = (RecipeSection *)recipe_find_section(recipe, scope, name);
    if (section)
        return section;
    section = g_new(RecipeSection, 1);
    *section = (RecipeSection){scope, g_strdup(name), NULL, recipe_new()};
    g_ptr_array_add(recipe->sections, section);
    return section;
}

void recipe_drop_sections(Recipe *recipe, RecipeScope scope)
{
    for (guint i = recipe->sections->len; i-- > 0;)
        if (((const RecipeSection *)recipe->sections->pdata[i])->scope == scope)
            g_ptr_array_remove_index(recipe->sections, i);
}

static void overlay_parts(Recipe *recipe, const Recipe *top)
{
    for (RecipePart part = 0; part < RECIPE_PARTS; part++) {
        if (recipe_value(top, part) && recipe_parts[part].kind != RECIPE_KIND_GLOBS)
            recipe_unset(recipe, part);
        for (const char *const *value = recipe_values(top, part); *value; value++)
            recipe_add(recipe, part, *value);
    }
}

void recipe_overlay(Recipe *recipe, const Recipe *top)
{
    if (!top)
        return;
    overlay_parts(recipe, top);
    for (guint i = 0; i < top->sections->len; i++) {
        const RecipeSection *from = top->sections->pdata[i];
        RecipeSection *to = recipe_section(recipe, from->scope, from->name);
        overlay_parts(to->parts, from->parts);
        for (guint j = 0; j < texts_count(from->title); j++)
            texts_set(&to->title, texts_language_at(from->title, j), texts_text_at(from->title, j));
    }
}

gboolean recipe_documents_equal(const Recipe *a, const Recipe *b)
{
    g_autoptr(GBytes) first = recipe_write(a, NULL), second = recipe_write(b, NULL);
    return g_bytes_equal(first, second);
}

static gboolean is_in_document(RecipePart part, RecipeScope scope)
{
    return recipe_part_fits(part, scope) && !(scope == SCOPE_TOP && recipe_parts[part].in_manifest);
}

static void put_parts(json_t *object, const Recipe *recipe, RecipeScope scope)
{
    for (RecipePart part = 0; part < RECIPE_PARTS; part++)
        if (is_in_document(part, scope))
            field_put_strings(object, recipe_parts[part].name,
                              (char *const *)recipe_values(recipe, part));
}

GBytes *recipe_write(const Recipe *recipe, const char *salt)
{
    g_autoptr(json_t) top = fields_new();
    field_put_text(top, "salt", salt);
    put_parts(top, recipe, SCOPE_TOP);
    for (RecipeScope scope = SCOPE_TOP + 1; scope < SCOPES; scope++) {
        for (guint i = 0; i < recipe->sections->len; i++) {
            const RecipeSection *section = recipe->sections->pdata[i];
            if (section->scope != scope)
                continue;
            json_t *object = field_append_object(top, recipe_scope_names[scope]);
            field_put_text(object, "name", section->name);
            field_put_texts(object, "title", section->title);
            put_parts(object, section->parts, scope);
        }
    }
    return fields_write(top);
}

static void read_parts(Fields *in, const json_t *object, Recipe *recipe, RecipeScope scope)
{
    for (RecipePart part = 0; part < RECIPE_PARTS; part++) {
        const char *name = recipe_parts[part].name;
        const json_t *values =
            is_in_document(part, scope) ? field_array(in, object, name, RECIPE_MAX_VALUES) : NULL;
        for (gsize i = 0; i < json_array_size(values); i++) {
            const char *value = json_string_value(json_array_get(values, i));
            if (value)
                recipe_add(recipe, part, value);
            else
                fields_refuse(in, name);
        }
    }
}

static void read_sections(Fields *in, Recipe *recipe, RecipeScope scope)
{
    const json_t *all = field_array(in, in->top, recipe_scope_names[scope], RECIPE_MAX_SECTIONS);
    for (gsize i = 0; i < json_array_size(all); i++) {
        const json_t *object = json_array_get(all, i);
        g_autofree char *name = field_name(in, object, "name", NAME_KEY, FIELD_REQUIRED);
        if (!name || recipe_find_section(recipe, scope, name)) {
            fields_refuse(in, recipe_scope_names[scope]);
            return;
        }
        RecipeSection *section = recipe_section(recipe, scope, name);
        section->title = field_texts(in, object, "title");
        read_parts(in, object, section->parts, scope);
    }
}

Recipe *recipe_parse(GBytes *bytes, GError **error)
{
    g_auto(Fields) in = {0};
    if (!fields_open(&in, bytes, RECIPE_MAX_SIZE, _("the recipe"), error))
        return NULL;
    g_autoptr(Recipe) recipe = recipe_new();
    read_parts(&in, in.top, recipe, SCOPE_TOP);
    for (RecipeScope scope = SCOPE_TOP + 1; scope < SCOPES; scope++)
        read_sections(&in, recipe, scope);
    return fields_check(&in, error) ? g_steal_pointer(&recipe) : NULL;
}
