#include "publisher/build/components.h"

#include "format/names.h"
#include "format/refuse.h"
#include "publisher/build/advice.h"
#include "publisher/build/globs.h"

static ManifestEntry *entry_at(GArray *entries, guint index)
{
    return &g_array_index(entries, ManifestEntry, index);
}

static gboolean lies_in(GHashTable *folders, const char *path)
{
    const char *slash = strrchr(path, '/');
    g_autofree char *parent = slash ? g_strndup(path, (gsize)(slash - path)) : NULL;
    return parent && g_hash_table_contains(folders, parent);
}

typedef struct {
    GArray *entries;
    const Recipe *before;
    const BuildPrograms *programs;
    Progress *progress;
} Assignment;

static gboolean is_program(const BuildPrograms *programs, const char *path)
{
    for (guint i = 0; i < launch_table_count(programs->launch); i++)
        if (g_str_equal(launch_table_at(programs->launch, i)->executable, path))
            return TRUE;
    return g_str_equal(programs->executable, path);
}

static gboolean is_an_installers(const BuildPrograms *programs, const char *path)
{
    const GPtrArray *installers = programs->launch->prerequisites;
    for (guint i = 0; i < installers->len; i++)
        if (launch_installer_owns(programs->launch, programs->executable, installers->pdata[i],
                                  path))
            return TRUE;
    return FALSE;
}

/* Takes the entries that match and have no component yet, and gives how many are not folders. */
static guint take_entries(const Assignment *job, Globs *globs, guint number, GPtrArray *contested)
{
    GArray *entries = job->entries;
    g_autoptr(GHashTable) folders = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) spared = g_ptr_array_new();
    guint files = 0;
    for (guint i = 0; i < entries->len; i++) {
        ManifestEntry *entry = entry_at(entries, i);
        gboolean is_folder = entry->type == ENTRY_FOLDER;
        if (!globs_match(globs, entry->path, is_folder) && !lies_in(folders, entry->path))
            continue;
        if (is_program(job->programs, entry->path) ||
            is_an_installers(job->programs, entry->path)) {
            g_ptr_array_add(spared, (gpointer)entry->path);
            continue;
        }
        if (is_folder)
            g_hash_table_add(folders, (gpointer)entry->path);
        if (entry->component && !is_folder)
            g_ptr_array_add(contested, (gpointer)entry->path);
        if (!entry->component) {
            entry->component = number;
            files += !is_folder;
        }
    }
    g_autofree char *names = build_name_some(spared);
    if (spared->len)
        progress_notice(job->progress, "component-program",
                        _("These files match a component, but every player gets them, as the "
                          "launcher starts them or an installer needs them: %s"),
                        names);
    return files;
}

static guint match_section(const Assignment *job, const RecipeSection *section, guint number)
{
    Progress *progress = job->progress;
    g_autoptr(Globs) globs = globs_new(recipe_values(section->parts, RECIPE_FILES));
    g_autoptr(GPtrArray) contested = g_ptr_array_new();
    guint files = take_entries(job, globs, number, contested);

    const RecipeSection *earlier = recipe_find_section(job->before, SCOPE_COMPONENT, section->name);
    g_autoptr(GPtrArray) unused = globs_unused(globs);
    for (guint i = 0; files && i < unused->len; i++)
        if (!earlier || !recipe_has(earlier->parts, RECIPE_FILES, unused->pdata[i]))
            progress_notice(progress, "unused-glob", _("%s “%s” matches nothing in the build."),
                            section->name, (const char *)unused->pdata[i]);
    if (!files)
        progress_notice(progress, "empty-component",
                        _("The component %s has no files in this build, so players are not "
                          "offered it. Check its globs."),
                        section->name);
    g_autofree char *names = build_name_some(contested);
    if (contested->len)
        progress_notice(progress, "component-overlap",
                        _("These files match the component %s, but go to one that is declared "
                          "after it: %s"),
                        section->name, names);
    return files;
}

/* "ru" for "RU", "ru_RU" or "ru-ru": a launcher's language has no region. */
static char *language_of(const RecipeSection *section, GError **error)
{
    const char *typed = recipe_value(section->parts, RECIPE_LANGUAGE);
    if (!typed)
        return g_strdup("");
    if (g_regex_match_simple("^[a-z]{2}([-_][a-z0-9]+)*$", typed, G_REGEX_CASELESS | G_REGEX_RAW,
                             0))
        return g_ascii_strdown(typed, 2);
    g_autofree char *shown = refuse_quote(typed);
    return fail_null(error, FAIL_USAGE,
                     _("The component %s has the language “%s”. Give a code such as ru or en."),
                     section->name, shown);
}

static gboolean add_component(ManifestBuilder *builder, const RecipeSection *section,
                              GError **error)
{
    g_autofree char *language = language_of(section, error);
    if (language)
        manifest_builder_add_component(builder,
                                       &(Component){section->name, section->title, language,
                                                    recipe_flag(section->parts, RECIPE_DEFAULT)});
    return language != NULL;
}

gboolean build_assign_components(GArray *entries, const Recipe *recipe, const Recipe *before,
                                 const BuildPrograms *programs, ManifestBuilder *builder,
                                 Progress *progress, GError **error)
{
    const Assignment job = {entries, before, programs, progress};
    const GPtrArray *sections = recipe_sections(recipe);
    /* By the section's index plus 1: first how many files it has, and then its number. */
    g_autofree guint *numbers = g_new0(guint, sections->len + 1);
    for (guint i = sections->len; i-- > 0;)
        if (((const RecipeSection *)sections->pdata[i])->scope == SCOPE_COMPONENT)
            numbers[i + 1] = match_section(&job, sections->pdata[i], i + 1);

    for (guint i = 0, count = 0; i < sections->len; i++) {
        if (!numbers[i + 1])
            continue;
        numbers[i + 1] = ++count;
        if (count > MAX_COMPONENTS)
            return fail(error, FAIL_USAGE,
                        _("A release can have at most %u components. Join some of them."),
                        MAX_COMPONENTS);
        if (!add_component(builder, sections->pdata[i], error))
            return FALSE;
    }
    for (guint i = 0; i < entries->len; i++)
        entry_at(entries, i)->component = numbers[entry_at(entries, i)->component];
    return TRUE;
}

gboolean recipe_add_component(Recipe *recipe, const char *value, GError **error)
{
    g_auto(GStrv) halves = g_strsplit(value, "=", 2);
    g_autofree char *shown = refuse_quote(value);
    if (!halves[0] || !halves[1] || !*halves[1] || !name_is_valid(NAME_KEY, halves[0]))
        return fail(error, FAIL_USAGE,
                    _("“%s” is not NAME=GLOB with a name of lower-case Latin letters, digits and "
                      "dashes. Write it like --component 'voice-ru=voice/ru/**'."),
                    shown);
    recipe_add(recipe_section(recipe, SCOPE_COMPONENT, halves[0])->parts, RECIPE_FILES, halves[1]);
    return TRUE;
}

static gboolean has_components(const Recipe *recipe)
{
    const GPtrArray *sections = recipe_sections(recipe);
    for (guint i = 0; i < sections->len; i++)
        if (((const RecipeSection *)sections->pdata[i])->scope == SCOPE_COMPONENT)
            return TRUE;
    return FALSE;
}

void recipe_replace_components(Recipe *recipe, const Recipe *given)
{
    if (!given || !has_components(given))
        return;
    g_autoptr(Recipe) former = recipe_new();
    recipe_overlay(former, recipe);
    recipe_drop_sections(recipe, SCOPE_COMPONENT);
    const GPtrArray *sections = recipe_sections(given);
    for (guint i = 0; i < sections->len; i++) {
        if (((const RecipeSection *)sections->pdata[i])->scope != SCOPE_COMPONENT)
            continue;
        const char *name = ((const RecipeSection *)sections->pdata[i])->name;
        const RecipeSection *old = recipe_find_section(former, SCOPE_COMPONENT, name);
        RecipeSection *section = recipe_section(recipe, SCOPE_COMPONENT, name);
        if (!old)
            continue;
        section->title = texts_copy(old->title);
        recipe_overlay(section->parts, old->parts);
        recipe_unset(section->parts, RECIPE_FILES);
    }
}
