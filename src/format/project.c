#include "format/project.h"

#include "base/spelling.h"
#include "format/ini.h"
#include "format/names.h"
#include "format/refuse.h"
#include "format/text_file.h"

#include <string.h>

#define MAX_SLIP 2

typedef struct {
    Project *project;
    const IniLine *line;
    gboolean in_section;
    ProjectPlatform *platform; /* NULL where the lines are for every platform */
    RecipeSection *section;    /* NULL under [project] and [platform …] */
    guint sections;            /* how many of those there have been */
    GHashTable *seen;          /* "platform/section/key" to its IniLine */
} ProjectReader;

/* The keys that are no part of a recipe. */
typedef struct {
    const char *name;
    gboolean of_platform, is_path;
    gsize offset; /* of its member in Project or ProjectPlatform */
} ProjectKey;

static const ProjectKey project_keys[] = {
    {"repository", FALSE, TRUE, offsetof(Project, repository)},
    {"keys", FALSE, TRUE, offsetof(Project, keys)},
    {"channel", FALSE, FALSE, offsetof(Project, channel)},
    {"encrypt", FALSE, FALSE, offsetof(Project, encrypt)},
    {"build", TRUE, TRUE, offsetof(ProjectPlatform, build)},
};

static void platform_free(gpointer data)
{
    ProjectPlatform *platform = data;
    recipe_free(platform->recipe);
    g_free(platform->build);
    g_free(platform);
}

void project_free(Project *project)
{
    if (!project)
        return;
    g_ptr_array_unref(project->platforms);
    recipe_free(project->recipe);
    g_free(project->encrypt);
    g_free(project->channel);
    g_free(project->keys);
    g_free(project->repository);
    g_free(project->path);
    g_free(project);
}

const ProjectPlatform *project_platform(const Project *project, const char *name)
{
    for (guint i = 0; project && i < project->platforms->len; i++)
        if (g_str_equal(((const ProjectPlatform *)project->platforms->pdata[i])->name, name))
            return project->platforms->pdata[i];
    return NULL;
}

/* Whether two names have the same letters and digits, whatever stands between them. */
static gboolean is_same_name(const char *typed, const char *known)
{
    for (;; typed++, known++) {
        typed += strspn(typed, "_-\"\t");
        known += strspn(known, "_-");
        if (*typed != *known || !*typed)
            return *typed == *known;
    }
}

/* Finds or adds the platform that `typed` names after `prefix`. NULL for any other text. */
static ProjectPlatform *named_platform(const ProjectReader *reader, const char *prefix,
                                       const char *typed)
{
    static const char *const platforms[] = {PLATFORM_WINDOWS, PLATFORM_LINUX};
    for (gsize i = 0; i < G_N_ELEMENTS(platforms); i++) {
        g_autofree char *known = g_strconcat(prefix, platforms[i], NULL);
        if (!is_same_name(typed, known))
            continue;
        ProjectPlatform *platform =
            (ProjectPlatform *)project_platform(reader->project, platforms[i]);
        if (platform)
            return platform;
        platform = g_new(ProjectPlatform, 1);
        *platform = (ProjectPlatform){
            .name = platforms[i], .line = reader->line->number, .recipe = recipe_new()};
        g_ptr_array_add(reader->project->platforms, platform);
        return platform;
    }
    return NULL;
}

static Recipe *platform_recipe(const ProjectReader *reader)
{
    return reader->platform ? reader->platform->recipe : reader->project->recipe;
}

static RecipeScope current_scope(const ProjectReader *reader)
{
    return reader->section ? reader->section->scope : SCOPE_TOP;
}

/* In lower case, and without the quotes that git's configuration has around a name. */
static GStrv heading_words(const char *heading)
{
    g_autofree char *lower = g_ascii_strdown(heading, -1);
    g_auto(GStrv) words = g_regex_split_simple("[\\s\\x{a0}\\x{200b}\"“”«»]+", lower, 0, 0);
    g_autoptr(GStrvBuilder) filled = g_strv_builder_new();
    for (GStrv word = words; *word; word++)
        if (**word)
            g_strv_builder_add(filled, *word);
    return g_strv_builder_end(filled);
}

/* [SCOPE NAME], or [SCOPE NAME PLATFORM]. */
static gboolean read_named_section(ProjectReader *reader, RecipeScope scope, GStrv words,
                                   GError **error)
{
    const char *path = reader->project->path;
    guint number = reader->line->number, count = g_strv_length(words);
    reader->platform = count == 3 ? named_platform(reader, "", words[2]) : NULL;
    if ((count != 2 && !reader->platform) || !name_is_valid(NAME_KEY, words[1]))
        return ini_fail(error, path, number,
                        _("Write [%1$s NAME], or [%1$s NAME %2$s] for one platform. NAME is one "
                          "word of up to 64 Latin letters, digits, dots and dashes."),
                        words[0], PLATFORM_WINDOWS);
    if (recipe_find_section(platform_recipe(reader), scope, words[1]))
        return ini_fail(error, path, number,
                        _("There is a section [%s %s] already. Rename one of the two."), words[0],
                        words[1]);
    if (++reader->sections > RECIPE_MAX_SECTIONS)
        return ini_fail(error, path, number, _("The file has more than %d sections. Remove some."),
                        RECIPE_MAX_SECTIONS);
    reader->section = recipe_section(platform_recipe(reader), scope, words[1]);
    return TRUE;
}

static gboolean read_section(ProjectReader *reader, GError **error)
{
    const IniLine *line = reader->line;
    reader->in_section = TRUE;
    reader->section = NULL;
    reader->platform = named_platform(reader, "platform", line->section);
    if (reader->platform && reader->platform->stated)
        return ini_fail(error, reader->project->path, line->number,
                        _("“%s” is already set on line %u. Remove one of the two."),
                        reader->platform->name, reader->platform->line);
    if (reader->platform) {
        reader->platform->stated = TRUE;
        reader->platform->line = line->number;
    }
    if (reader->platform || g_str_equal(line->section, "project"))
        return TRUE;
    g_auto(GStrv) words = heading_words(line->spelling);
    for (RecipeScope scope = SCOPE_TOP + 1; scope < SCOPES; scope++)
        if (g_strcmp0(words[0], recipe_scope_names[scope]) == 0)
            return read_named_section(reader, scope, words, error);
    return ini_fail(error, reader->project->path, line->number,
                    _("There is no such section. Write [project], [platform %s], [platform %s], "
                      "[component NAME], [launch NAME] or [prerequisite NAME]."),
                    PLATFORM_WINDOWS, PLATFORM_LINUX);
}

static gboolean is_comment_or_end(const char *text)
{
    text += strspn(text, " \t");
    return !*text || *text == '#' || *text == ';';
}

/* What stands between the quotes of a value that is quoted whole; else NULL. */
static char *quoted_text(const char *value)
{
    static const char *const pairs[][2] = {{"\"", "\""}, {"'", "'"}, {"“", "”"}, {"«", "»"}};
    for (gsize i = 0; i < G_N_ELEMENTS(pairs); i++) {
        if (!g_str_has_prefix(value, pairs[i][0]))
            continue;
        const char *start = value + strlen(pairs[i][0]), *end = strstr(start, pairs[i][1]);
        if (end && is_comment_or_end(end + strlen(pairs[i][1])))
            return g_strndup(start, (gsize)(end - start));
    }
    return NULL;
}

/* Text pasted from a web page has no-break spaces, with which a glob would match nothing. */
static char *bare_text(const char *typed)
{
    g_autoptr(GString) plain = g_string_new(typed);
    g_string_replace(plain, "\u00a0", " ", 0);
    const char *value = plain->str;
    const char *end = value;
    while (*end && !((end == value || g_ascii_isspace(end[-1])) && (*end == '#' || *end == ';')))
        end++;
    return g_strchomp(g_strndup(value, (gsize)(end - value)));
}

static gboolean check_once(const ProjectReader *reader, const char *key, GError **error)
{
    const IniLine *line = reader->line;
    char *name = g_strjoin("/", reader->platform ? reader->platform->name : "",
                           recipe_scope_names[current_scope(reader)],
                           reader->section ? reader->section->name : "", key, NULL);
    const IniLine *before = g_hash_table_lookup(reader->seen, name);
    g_hash_table_insert(reader->seen, name, (gpointer)line);
    return !before || ini_fail(error, reader->project->path, line->number,
                               _("“%s” is already set on line %u. Remove one of the two."),
                               line->spelling, before->number);
}

static char *path_from_project(const Project *project, const char *value)
{
    if (strstr(value, "://"))
        return g_strdup(value);
    g_autofree char *path = g_strdelimit(g_strdup(value), "\\", '/');
    g_autofree char *folder = g_path_get_dirname(project->path);
    if (g_path_is_absolute(path) || g_str_equal(folder, "."))
        return g_steal_pointer(&path);
    return g_build_filename(folder, path, NULL);
}

static gboolean set_key(const ProjectReader *reader, const ProjectKey *key, const char *value,
                        GError **error)
{
    Project *project = reader->project;
    guint number = reader->line->number;
    if (reader->section || key->of_platform != (reader->platform != NULL))
        return ini_fail(error, project->path, number,
                        _("The key “%s” belongs under [%s]. Move it there."), key->name,
                        key->of_platform ? "platform …" : "project");
    g_autoptr(GError) cause = NULL;
    if (g_str_equal(key->name, "channel") && !name_check(NAME_CHANNEL, value, &cause))
        return ini_fail(error, project->path, number, "%s", cause->message);
    if (g_str_equal(key->name, "encrypt")) {
        gboolean flag = FALSE;
        if (!ini_read_flag(value, &flag))
            return ini_fail(error, project->path, number, _("“%s” must be %s."),
                            reader->line->spelling, _("“true” or “false”"));
        value = flag ? RECIPE_TRUE : "false";
    }
    if (!check_once(reader, key->name, error))
        return FALSE;
    gpointer owner = key->of_platform ? (gpointer)reader->platform : project;
    G_STRUCT_MEMBER(char *, owner, key->offset) =
        key->is_path ? path_from_project(project, value) : g_strdup(value);
    return TRUE;
}

static gboolean add_codes(const ProjectReader *reader, Recipe *recipe, RecipePart part,
                          const char *value, GError **error)
{
    g_auto(GStrv) words = g_strsplit_set(value, ",; \t", -1);
    for (GStrv word = words; *word; word++) {
        guint32 code = 0;
        if (!**word)
            continue;
        if (!recipe_read_code(*word, &code))
            return ini_fail(error, reader->project->path, reader->line->number,
                            _("“%s” must be %s."), reader->line->spelling,
                            _("exit codes, such as “0, 3010”"));
        recipe_add(recipe, part, *word);
    }
    return TRUE;
}

static gboolean set_title(const ProjectReader *reader, const char *value, GError **error)
{
    const IniLine *line = reader->line;
    const char *language = line->language ? line->language : TEXTS_FALLBACK;
    g_autoptr(GError) cause = NULL;
    if (!name_check(NAME_LANGUAGE, language, &cause))
        return ini_fail(error, reader->project->path, line->number, "%s", cause->message);
    if (g_utf8_strlen(value, -1) > RECIPE_MAX_TITLE ||
        texts_count(reader->section->title) == TEXTS_MAX_LANGUAGES)
        return ini_fail(error, reader->project->path, line->number,
                        _("A name may have %d characters, in each of %d languages. Shorten it."),
                        RECIPE_MAX_TITLE, TEXTS_MAX_LANGUAGES);
    g_autofree char *key = g_strconcat("name/", language, NULL);
    if (!check_once(reader, key, error))
        return FALSE;
    texts_set(&reader->section->title, language, value);
    return TRUE;
}

static gboolean set_part(const ProjectReader *reader, RecipePart part, const char *value,
                         gboolean quoted, GError **error)
{
    const IniLine *line = reader->line;
    const char *path = reader->project->path;
    RecipeKind kind = recipe_parts[part].kind;
    Recipe *recipe = reader->section ? reader->section->parts : platform_recipe(reader);
    if (kind == RECIPE_KIND_CODES)
        return add_codes(reader, recipe, part, value, error);
    gboolean flag = FALSE;
    if (kind == RECIPE_KIND_FLAG && !ini_read_flag(value, &flag))
        return ini_fail(error, path, line->number, _("“%s” must be %s."), line->spelling,
                        _("“true” or “false”"));
    /* Read as one glob, a list would match nothing, and all of it would be shipped. */
    if (kind == RECIPE_KIND_GLOBS && !quoted && (strpbrk(value, ",;|\"") || strstr(value, " *")))
        return ini_fail(error, path, line->number,
                        _("This looks like a list. Repeat “%s” on a line for each glob, or put "
                          "quotes around one that has such characters."),
                        line->spelling);
    if ((kind == RECIPE_KIND_TEXT || kind == RECIPE_KIND_FLAG) &&
        !check_once(reader, recipe_parts[part].name, error))
        return FALSE;
    if (kind == RECIPE_KIND_FLAG)
        value = flag ? RECIPE_TRUE : "false";
    recipe_add(recipe, part, value);
    return TRUE;
}

static gboolean refuse_key(const ProjectReader *reader, GError **error)
{
    const IniLine *line = reader->line;
    g_autoptr(GPtrArray) keys = g_ptr_array_new_null_terminated(0, NULL, TRUE);
    if (reader->section)
        g_ptr_array_add(keys, "name");
    for (RecipePart part = 0; part < RECIPE_PARTS; part++)
        if (recipe_part_fits(part, current_scope(reader)))
            g_ptr_array_add(keys, (gpointer)recipe_parts[part].name);
    for (gsize i = 0; !reader->section && i < G_N_ELEMENTS(project_keys); i++)
        g_ptr_array_add(keys, (gpointer)project_keys[i].name);
    g_autofree char *typed = refuse_quote(line->spelling);
    for (guint i = 0; i < keys->len; i++) {
        const char *name = keys->pdata[i];
        if (edit_distance(line->key, name) <= (strlen(name) > 5 ? MAX_SLIP : 1))
            return ini_fail(error, reader->project->path, line->number,
                            _("There is no key “%s”. Did you mean “%s”?"), typed, name);
    }
    g_autofree char *known = g_strjoinv(", ", (GStrv)keys->pdata);
    return ini_fail(error, reader->project->path, line->number,
                    _("There is no key “%s”. The keys are: %s."), typed, known);
}

static gboolean read_pair(const ProjectReader *reader, GError **error)
{
    const IniLine *line = reader->line;
    const char *path = reader->project->path;
    if (!reader->in_section)
        return ini_fail(error, path, line->number,
                        _("The key “%s” belongs under [%s]. Move it there."), line->spelling,
                        "project");
    gboolean is_title = reader->section && g_str_equal(line->key, "name");
    if (line->language && !is_title)
        return ini_fail(error, path, line->number,
                        _("“%s” is the same in every language. Remove the brackets after it."),
                        line->spelling);
    g_autofree char *quoted = quoted_text(line->value), *bare = bare_text(line->value);
    const char *value = quoted ? quoted : bare;
    if (is_title)
        return !*value || set_title(reader, value, error);
    for (RecipePart part = 0; part < RECIPE_PARTS; part++)
        if (is_same_name(line->key, recipe_parts[part].name) &&
            recipe_part_fits(part, current_scope(reader)))
            return !*value || set_part(reader, part, value, quoted != NULL, error);
    for (gsize i = 0; i < G_N_ELEMENTS(project_keys); i++)
        if (is_same_name(line->key, project_keys[i].name))
            return !*value || set_key(reader, &project_keys[i], value, error);
    return refuse_key(reader, error);
}

static gboolean check_platforms(const Project *project, GError **error)
{
    for (guint i = 0; i < project->platforms->len; i++) {
        const ProjectPlatform *platform = project->platforms->pdata[i];
        if (!platform->stated)
            return ini_fail(error, project->path, platform->line,
                            _("The file has no section [platform %s]. Add it."), platform->name);
        if (!recipe_value(platform->recipe, RECIPE_EXEC) &&
            !recipe_value(project->recipe, RECIPE_EXEC))
            return ini_fail(error, project->path, platform->line,
                            _("This section lacks “%s”. Add it."), "exec");
    }
    return TRUE;
}

Project *project_parse(GBytes *bytes, const char *path, GError **error)
{
    g_autofree char *text = text_file_decode(bytes, path, error);
    g_autoptr(GPtrArray) lines = text ? ini_parse(text, path, error) : NULL;
    if (!lines)
        return NULL;
    g_autoptr(Project) project = g_new0(Project, 1);
    project->path = g_strdup(path);
    project->recipe = recipe_new();
    project->platforms = g_ptr_array_new_with_free_func(platform_free);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    ProjectReader reader = {.project = project, .seen = seen};
    for (guint i = 0; i < lines->len; i++) {
        reader.line = lines->pdata[i];
        if (!(reader.line->key ? read_pair(&reader, error) : read_section(&reader, error)))
            return NULL;
    }
    return check_platforms(project, error) ? g_steal_pointer(&project) : NULL;
}

static char *written_value(const char *value)
{
    g_autofree char *bare = bare_text(value), *quoted = quoted_text(value);
    if (!quoted && g_str_equal(bare, value) && !g_ascii_isspace(*value))
        return g_strdup(value);
    const char *quote = strchr(value, '"') ? "'" : "\"";
    return g_strconcat(quote, value, quote, NULL);
}

char *project_template(const char *repository, const char *keys, const char *channel)
{
    g_autofree char *place = written_value(repository), *folder = written_value(keys);
    return g_strdup_printf(
        "# %s\n"
        "[project]\nrepository = %s\nkeys = %s\nchannel = %s\n"
        "# keep = settings.ini\n# exclude = server-config.json\n\n"
        "# %s\n"
        "# [platform " PLATFORM_WINDOWS "]\n# build = Build/Windows\n# exec = MyGame.exe\n\n"
        "# [platform " PLATFORM_LINUX "]\n# build = Build/Linux\n# exec = MyGame.x86_64\n",
        _("Paths start from this file's folder. A list repeats its key."), place, folder, channel,
        _("Fill in your platforms, and then run “outrider-publish release VERSION”."));
}
