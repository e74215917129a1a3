#include "folder.h"
#include "install/commit/commit.h"
#include "install/survey/locate.h"

#include "base/relpath.h"
#include "platform/system.h"

#include <stdlib.h>
#include <string.h>

gboolean system_has_links(void)
{
    return !g_str_has_prefix(system_platform(), "windows");
}

int rounds_of(int usual)
{
    return system_has_links() ? usual : usual / 10;
}

Folder *folder_new(void)
{
    Folder *folder = g_new0(Folder, 1);
    /* In memory where there is such a place, as thousands of real flushes would prove nothing. */
    g_autofree char *top = system_has_links() ? fs_make_temporary_folder("/dev/shm", NULL) : NULL;
    if (!top)
        top = fs_make_temporary_folder(NULL, NULL);
    g_assert_nonnull(top);
    folder->top = fs_resolve(top);
    folder->dir = g_strconcat(folder->top, "/Игра & Co", NULL);
    folder->published = g_hash_table_new_full(digest_hash, digest_equal, g_free, g_free);
    folder->progress = progress_new();
    return folder;
}

void folder_free(Folder *folder)
{
    g_assert_true(fs_remove_tree(folder->top, NULL));
    progress_free(folder->progress);
    g_hash_table_unref(folder->published);
    g_free(folder->dir);
    g_free(folder->top);
    g_free(folder);
}

char *folder_path(const Folder *folder, const char *path)
{
    return g_strconcat(folder->dir, "/", path, NULL);
}

/* Cuts the word up. *text is a file's content. */
static ManifestEntry parse_word(char *word, const char **text)
{
    ManifestEntry entry = {.path = word};
    char *mark = word + strcspn(word, "*?=>");
    *text = "";
    if (!*mark) {
        entry.type = ENTRY_FOLDER;
        mark--;
    } else if (*mark == '>') {
        entry.type = ENTRY_LINK;
        entry.target = mark + 1;
    } else {
        entry.executable = *mark == '*';
        entry.keep = *mark == '?';
        *text = strchr(mark, '=') + 1;
        entry.size = strlen(*text);
        entry.hash = digest_of(*text, strlen(*text));
    }
    *mark = '\0';
    return entry;
}

static GStrv words_of(const char *tree)
{
    g_autofree char *copy = g_strdup(tree ? tree : "");
    return g_strsplit(g_strstrip(copy), " ", -1);
}

static void add_option(LaunchTable *launch, const char *executable)
{
    g_autofree char *name = g_strdup_printf("option%u", launch->options->len);
    LaunchEntry *option = launch_list_add(launch->options, name);
    option->executable = g_strdup(executable);
    option->arguments = g_new0(char *, 1);
    option->workdir = g_strdup("");
}

Manifest *folder_publish(Folder *folder, const char *build)
{
    g_auto(GStrv) words = words_of(build);
    g_autoptr(ManifestBuilder) builder = manifest_builder_new();
    g_autoptr(LaunchTable) launch = launch_table_new();
    for (char **word = words; *word; word++) {
        const char *text = NULL;
        gboolean is_option = strstr(*word, "**=") != NULL;
        ManifestEntry entry = parse_word(*word, &text);
        manifest_builder_add(builder, &entry);
        if (is_option)
            add_option(launch, entry.path);
        g_hash_table_insert(folder->published, g_memdup2(&entry.hash, sizeof(Digest)),
                            g_strdup(text));
    }
    manifest_builder_set_launch(builder, launch);
    g_autoptr(GError) error = NULL;
    Manifest *manifest = manifest_builder_finish(builder, words[0], NULL, &error);
    g_assert_no_error(error);
    return manifest;
}

Install *folder_open(Folder *folder, InstallMode mode)
{
    g_autoptr(GError) error = NULL;
    Install *install = install_open(folder->dir, GAME, mode, folder->progress, &error);
    g_assert_no_error(error);
    return install;
}

static void write_file(const char *path, const char *text)
{
    g_autoptr(File) file = file_open(path, FILE_MODE_REPLACE, NULL);
    g_assert_true(file && file_write(file, 0, text, strlen(text), NULL));
}

static void fill_slot(Folder *folder, const Update *update, guint index)
{
    const Digest *wanted = &update->target->entries[index].hash;
    g_autofree char *slot = stage_slot(update->stage, index);
    g_autofree char *local = survey_locate(update->survey, wanted);
    Digest hash;
    if (fs_hash(slot, &hash, NULL, NULL, NULL) && digest_equal(&hash, wanted))
        return;
    if (local && fs_copy(local, slot, &hash, NULL, NULL) && digest_equal(&hash, wanted))
        return;
    if (local)
        survey_distrust(update->survey, wanted);
    write_file(slot, g_hash_table_lookup(folder->published, wanted));
    folder->downloads++;
}

Update *update_stage(Folder *folder, const char *build, SurveyDepth depth)
{
    g_autoptr(GError) error = NULL;
    Update *update = g_new0(Update, 1);
    update->install = folder_open(folder, INSTALL_CREATE);
    update->target = folder_publish(folder, build);
    update->release = (Installed){g_strdup(build), "stable", 1, update->target->id, NULL};
    update->survey = survey_take(update->install, update->target, depth, folder->progress, &error);
    g_assert_no_error(error);
    update->stage = stage_open(update->survey, &error);
    g_assert_no_error(error);

    folder->downloads = 0;
    for (guint i = 0; i < update->target->count; i++)
        if (survey_is_incoming(update->survey, i) && update->target->entries[i].size)
            fill_slot(folder, update, i);
    gboolean sealed = stage_seal(update->stage, folder->progress, &error);
    g_assert_no_error(error);
    g_assert_true(sealed);
    return update;
}

void update_free(Update *update)
{
    stage_free(update->stage);
    survey_free(update->survey);
    manifest_unref(update->target);
    install_close(update->install);
    g_free(update->release.version);
    g_free(update);
}

void folder_commit(Folder *folder, const char *build, SurveyDepth depth, CommitKind kind)
{
    g_autoptr(Update) update = update_stage(folder, build, depth);
    g_autoptr(GError) error = NULL;
    gboolean done = stage_commit(update->stage, &update->release, kind, folder->progress, &error);
    g_assert_no_error(error);
    g_assert_true(done);
}

void folder_update(Folder *folder, const char *build)
{
    folder_commit(folder, build, SURVEY_STAMPS, COMMIT_FORWARD);
}

guint folder_notices(Folder *folder, const char *code)
{
    guint count = 0;
    for (;;) {
        g_autoptr(Notice) notice = progress_pop_notice(folder->progress);
        if (!notice)
            return count;
        count += g_str_equal(notice->code, code);
    }
}

static void write_word(const char *dir, char *word)
{
    const char *text = NULL;
    ManifestEntry entry =
        *word == '-' ? (ManifestEntry){.path = word + 1} : parse_word(word, &text);
    g_autofree char *path = g_strconcat(dir, "/", entry.path, NULL);
    g_autofree char *parent = g_path_get_dirname(path);
    if (!text || entry.type != ENTRY_FOLDER || fs_type(path) != FS_FOLDER)
        g_assert_true(fs_remove_tree(path, NULL));
    if (!text)
        return;
    g_assert_true(fs_make_folders(entry.type == ENTRY_FOLDER ? path : parent, NULL));
    if (entry.type == ENTRY_LINK)
        g_assert_true(fs_make_link(path, entry.target, NULL));
    if (entry.type == ENTRY_FILE) {
        write_file(path, text);
        g_assert_true(fs_set_executable(path, entry.executable, NULL));
    }
}

void tree_write(const char *dir, const char *tree)
{
    g_auto(GStrv) words = words_of(tree);
    g_assert_true(fs_make_folders(dir, NULL));
    for (char **word = words; *word; word++)
        write_word(dir, *word);
}

/* Relative paths, each folder before what it holds. */
static GPtrArray *walk(const char *dir, gboolean with_own)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(paths, g_strdup(""));
    for (guint i = 0; i < paths->len; i++) {
        const char *parent = paths->pdata[i];
        g_autofree char *path = g_strconcat(dir, parent, NULL);
        g_auto(GStrv) names = fs_type(path) == FS_FOLDER ? fs_list(path, NULL) : NULL;
        for (char **name = names; name && *name; name++)
            if (with_own || !g_str_equal(*name, RELPATH_METADATA_FOLDER))
                g_ptr_array_add(paths, g_strconcat(parent, "/", *name, NULL));
    }
    g_ptr_array_remove_index(paths, 0);
    return paths;
}

static char *read_text(const char *path)
{
    g_autoptr(GBytes) bytes = fs_read_all(path, G_MAXINT32, NULL);
    g_assert_nonnull(bytes);
    return g_strndup(g_bytes_get_size(bytes) ? g_bytes_get_data(bytes, NULL) : "",
                     g_bytes_get_size(bytes));
}

static int compare_words(gconstpointer a, gconstpointer b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static char *join_sorted(GHashTable *set)
{
    guint count = 0;
    g_autofree gpointer *words = g_hash_table_get_keys_as_array(set, &count);
    qsort(words, count, sizeof *words, compare_words);
    return g_strjoinv(" ", (char **)words);
}

char *tree_read(const char *dir)
{
    g_autoptr(GPtrArray) paths = walk(dir, FALSE);
    g_autoptr(GHashTable) words = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < paths->len; i++) {
        const char *name = paths->pdata[i];
        g_autofree char *path = g_strconcat(dir, name, NULL);
        FsInfo info;
        g_assert_true(fs_stat(path, &info, NULL));
        g_autofree char *text = info.type == FS_FILE   ? read_text(path)
                                : info.type == FS_LINK ? fs_read_link(path, NULL)
                                                       : NULL;
        const char *mark = info.type == FS_FOLDER ? "/" : info.type == FS_LINK ? ">" : "=";
        g_hash_table_add(words,
                         g_strconcat(name + 1, info.executable ? "*" : "", mark, text, NULL));
    }
    return join_sorted(words);
}

void assert_tree(const char *dir, const char *expected)
{
    g_auto(GStrv) given = words_of(expected);
    g_autoptr(GHashTable) words = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (char **word = given; *word; word++) {
        gsize length = strcspn(*word, "*?=>");
        for (gsize i = 0; i < length; i++)
            if ((*word)[i] == '/')
                g_hash_table_add(words, g_strndup(*word, i + 1));
        GString *plain = g_string_new(*word);
        g_string_replace(plain, "**=", "*=", 1);
        if ((*word)[length] == '?' || ((*word)[length] == '*' && !system_has_links()))
            g_string_erase(plain, (gssize)length, 1);
        g_hash_table_add(words, g_string_free(plain, FALSE));
    }
    g_autofree char *wanted = join_sorted(words);
    g_autofree char *actual = tree_read(dir);
    g_assert_cmpstr(actual, ==, wanted);
}

GPtrArray *tree_files(const char *dir)
{
    g_autoptr(GPtrArray) paths = walk(dir, TRUE);
    GPtrArray *files = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < paths->len; i++) {
        g_autofree char *path = g_strconcat(dir, paths->pdata[i], NULL);
        if (fs_type(path) == FS_FILE)
            g_ptr_array_add(files, g_steal_pointer(&path));
    }
    return files;
}

gboolean tree_holds_text(const char *dir, const char *text)
{
    g_autoptr(GPtrArray) files = tree_files(dir);
    for (guint i = 0; i < files->len; i++) {
        g_autofree char *content = read_text(files->pdata[i]);
        if (g_str_equal(content, text))
            return TRUE;
    }
    return FALSE;
}

static void add_random_entries(GRand *random, const char *folder, gboolean with_keep,
                               GString *build, GPtrArray *folders)
{
    static const char *const names[][2] = {{"a", "A"}, {"b", "B"}, {"ё", "Ё"}};
    static const char *const texts[] = {"", "one", "two", "three"};
    for (gsize i = 0; i < G_N_ELEMENTS(names); i++) {
        const char *name = names[i][g_rand_int_range(random, 0, 5) == 0];
        const char *text = texts[g_rand_int_range(random, 0, G_N_ELEMENTS(texts))];
        int kind = g_rand_int_range(random, 0, 10);
        if (kind < 3 && strlen(folder) < 4) {
            g_ptr_array_add(folders, g_strconcat(folder, name, "/", NULL));
            g_string_append_printf(build, " %s%s/", folder, name);
        } else if (kind == 3 && system_has_links()) {
            g_string_append_printf(build, " %s%s>to-%s", folder, name, text);
        } else if (kind < 8) {
            const char *mark = kind == 7                ? "**"
                               : kind == 4              ? "*"
                               : kind == 5 && with_keep ? "?"
                                                        : "";
            g_string_append_printf(build, " %s%s%s=%s", folder, name, mark, text);
        }
    }
}

char *tree_random(GRand *random, gboolean with_keep)
{
    static const char *const executables[] = {"game*=1",     "game*=2",        "Game*=1",
                                              "game/run*=1", "run*=1 game*=1", "game*=1 run=2"};
    GString *build =
        g_string_new(executables[g_rand_int_range(random, 0, G_N_ELEMENTS(executables))]);
    g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(folders, g_strdup(""));
    for (guint i = 0; i < folders->len; i++)
        add_random_entries(random, folders->pdata[i], with_keep, build, folders);
    return g_string_free(build, FALSE);
}
