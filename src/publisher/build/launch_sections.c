#include "publisher/build/launch_sections.h"

#include "format/names.h"

static gboolean has_entry(const GArray *entries, const char *path, EntryType type)
{
    for (guint i = 0; i < entries->len; i++) {
        const ManifestEntry *entry = &g_array_index(entries, ManifestEntry, i);
        if (entry->type == type && g_str_equal(entry->path, path))
            return TRUE;
    }
    return FALSE;
}

static void take_codes(GArray *codes, const Recipe *parts, RecipePart part)
{
    guint32 code = 0;
    for (const char *const *text = recipe_values(parts, part); *text; text++)
        if (recipe_read_code(*text, &code))
            g_array_append_val(codes, code);
}

/* An option that starts the game's own executable adds its arguments to the game's. */
static void fill_option(LaunchEntry *option, const Build *build, const Recipe *recipe,
                        const Recipe *parts)
{
    const Recipe *starts = recipe_value(parts, RECIPE_EXEC) ? parts : recipe;
    const Recipe *works = recipe_value(parts, RECIPE_WORKDIR) ? parts : recipe;
    g_autofree char *usual = build_path(build, recipe_value(recipe, RECIPE_EXEC));
    option->executable = build_path(build, recipe_value(starts, RECIPE_EXEC));
    option->workdir = build_path(build, recipe_value(works, RECIPE_WORKDIR));
    g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();
    if (g_str_equal(option->executable, usual))
        g_strv_builder_addv(arguments, (const char **)recipe_values(recipe, RECIPE_ARG));
    g_strv_builder_addv(arguments, (const char **)recipe_values(parts, RECIPE_ARG));
    option->arguments = g_strv_builder_end(arguments);
}

/* An installer works in its own folder, where it looks for its other files. */
static void fill_prerequisite(LaunchEntry *entry, const Build *build, const Recipe *parts)
{
    static const guint32 zero = 0;
    entry->executable = build_path(build, recipe_value(parts, RECIPE_EXEC));
    g_autofree char *folder = g_path_get_dirname(entry->executable);
    entry->workdir = build_path(build, folder);
    entry->arguments = g_strdupv((GStrv)recipe_values(parts, RECIPE_ARG));
    entry->version = g_strdup(recipe_value(parts, RECIPE_VERSION));
    entry->elevate = recipe_flag(parts, RECIPE_ELEVATE);
    take_codes(entry->success, parts, RECIPE_SUCCESS);
    take_codes(entry->restart, parts, RECIPE_RESTART);
    if (!entry->success->len)
        g_array_append_val(entry->success, zero);
}

static gboolean check_entry(const LaunchEntry *entry, const GPtrArray *list, RecipeScope scope,
                            const GArray *entries, GError **error)
{
    const char *kind = recipe_scope_names[scope];
    if (scope == SCOPE_LAUNCH && g_str_equal(entry->name, LAUNCH_DEFAULT))
        return fail(error, FAIL_USAGE,
                    _("“%s” stands for the game's usual start. Give [%s %s] another name."),
                    entry->name, kind, entry->name);
    if (list->len > LAUNCH_MAX_ENTRIES ||
        MAX(entry->success->len, entry->restart->len) > LAUNCH_MAX_CODES)
        return fail(error, FAIL_USAGE,
                    _("[%s %s] is over the limit of %d such sections, or of %d exit codes in a "
                      "list. Remove some."),
                    kind, entry->name, LAUNCH_MAX_ENTRIES, LAUNCH_MAX_CODES);
    if (!*entry->executable)
        return fail(error, FAIL_USAGE, _("[%s %s] lacks “%s”. Add it."), kind, entry->name, "exec");
    const char *lacking = NULL;
    if (!has_entry(entries, entry->executable, ENTRY_FILE))
        lacking = entry->executable;
    else if (*entry->workdir && !has_entry(entries, entry->workdir, ENTRY_FOLDER))
        lacking = entry->workdir;
    return !lacking ||
           fail(error, FAIL_USAGE,
                _("[%1$s %2$s] names “%3$s”, which the build lacks or the recipe leaves out. "
                  "Give its path from the top of the build. A section for one platform is "
                  "written [%1$s %2$s %4$s]."),
                kind, entry->name, lacking, PLATFORM_WINDOWS);
}

LaunchTable *launch_sections_resolve(const Build *build, const Recipe *recipe,
                                     const GArray *entries, GError **error)
{
    g_autoptr(LaunchTable) table = launch_table_new();
    const GPtrArray *sections = recipe_sections(recipe);
    for (guint i = 0; i < sections->len; i++) {
        const RecipeSection *section = sections->pdata[i];
        if (section->scope != SCOPE_LAUNCH && section->scope != SCOPE_PREREQUISITE)
            continue;
        GPtrArray *list = section->scope == SCOPE_LAUNCH ? table->options : table->prerequisites;
        LaunchEntry *entry = launch_list_add(list, section->name);
        entry->title = texts_copy(section->title);
        if (section->scope == SCOPE_LAUNCH)
            fill_option(entry, build, recipe, section->parts);
        else
            fill_prerequisite(entry, build, section->parts);
        if (!check_entry(entry, list, section->scope, entries, error))
            return NULL;
    }
    return g_steal_pointer(&table);
}
