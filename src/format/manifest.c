#include "format/manifest.h"

#include "format/refuse.h"
#include "format/table.h"
#include "format/tree.h"

#include <string.h>
#include <zstd.h>

/* Higher levels gain next to nothing on what is mostly hashes. */
#define PACK_LEVEL 9
#define ENTRY_LEAST_SIZE 5

enum {
    FLAG_EXECUTABLE = 1 << 0,
    FLAG_KEEP = 1 << 1,
};

static const TableKind kind = {"ORMF", N_("the list of the game's files"), MANIFEST_MAX_SIZE};

static const char *const *list_executables(const Manifest *manifest)
{
    const GPtrArray *options = manifest->launch->options;
    const char **paths = g_new0(const char *, options->len + 2);
    paths[0] = manifest->executable;
    for (guint i = 0, count = 1; i < options->len; i++) {
        const LaunchEntry *option = options->pdata[i];
        if (!g_strv_contains(paths, option->executable))
            paths[count++] = option->executable;
    }
    return paths;
}

static gboolean read_head(Manifest *manifest, Wire head)
{
    manifest->executable = table_string(&head);
    guint64 count = wire_number_to(&head, MANIFEST_MAX_ARGUMENTS);
    const char **arguments = g_new0(const char *, count + 1);
    manifest->arguments = arguments;
    for (guint i = 0; i < count; i++) {
        arguments[i] = table_string(&head);
        if (!g_utf8_validate(arguments[i], -1, NULL))
            return FALSE;
    }
    manifest->workdir = wire_left(&head) ? table_string(&head) : "";
    manifest->launch = launch_table_read(&head);
    if (!head.bad)
        manifest->executables = list_executables(manifest);
    return !head.bad;
}

static gboolean read_entry(Manifest *manifest, Wire record, ManifestEntry *entry)
{
    entry->path = table_string(&record);
    entry->type = (EntryType)wire_number_to(&record, ENTRY_LINK);
    guint64 flags = wire_number(&record);
    if (entry->type == ENTRY_LINK)
        entry->target = table_string(&record);
    if (entry->type == ENTRY_FILE) {
        entry->executable = (flags & FLAG_EXECUTABLE) != 0;
        entry->keep = (flags & FLAG_KEEP) != 0;
        entry->size = wire_number_to(&record, MANIFEST_MAX_BUILD_SIZE - manifest->size);
        entry->hash = wire_digest(&record);
        manifest->size += entry->size;
        manifest->files++;
    }
    entry->component = wire_left(&record) ? (guint)wire_number_to(&record, MAX_COMPONENTS) : 0;
    entry->number = (guint)(entry - manifest->entries);
    return !record.bad;
}

static gboolean is_folder(const ManifestEntry *entries, guint count, const char *path)
{
    const ManifestEntry *entry = tree_find(entries, count, path, strlen(path));
    return !*path || (entry && entry->type == ENTRY_FOLDER);
}

static gboolean launch_table_fits(const Manifest *manifest)
{
    for (guint i = 0; i < launch_table_count(manifest->launch); i++) {
        const LaunchEntry *entry = launch_table_at(manifest->launch, i);
        const ManifestEntry *file = manifest_find(manifest, entry->executable);
        if (!file || !file->executable || file->keep ||
            !is_folder(manifest->entries, manifest->count, entry->workdir))
            return FALSE;
    }
    return TRUE;
}

static gboolean read_components(Manifest *manifest, Wire *in)
{
    if (wire_left(in) && !component_list_read(in, (GArray *)manifest->components))
        return FALSE;
    for (guint i = 0; i < manifest->count; i++) {
        const ManifestEntry *entry = &manifest->entries[i];
        if (entry->component > manifest->components->len ||
            (entry->component && entry->executable && manifest_is_program(manifest, entry->path)))
            return FALSE;
    }
    return TRUE;
}

static gboolean read_all(Manifest *manifest, GError **error)
{
    Wire in;
    if (!table_open(&kind, manifest->plain, &in, error))
        return FALSE;
    if (!read_head(manifest, wire_block(&in)))
        return refuse_malformed(error, _(kind.title));
    if (!table_count(&kind, &in, MANIFEST_MAX_ENTRIES, ENTRY_LEAST_SIZE, &manifest->count, error))
        return FALSE;
    ManifestEntry *entries = g_new0(ManifestEntry, manifest->count);
    manifest->entries = entries;
    for (guint i = 0; i < manifest->count; i++)
        if (!read_entry(manifest, wire_block(&in), &entries[i]))
            return refuse_malformed(error, _(kind.title));
    g_autofree char *problem = tree_problem(entries, manifest->count, manifest->executable);
    if (problem)
        return refuse_damaged(error, _(kind.title), problem);
    return (is_folder(entries, manifest->count, manifest->workdir) && launch_table_fits(manifest) &&
            read_components(manifest, &in)) ||
           refuse_malformed(error, _(kind.title));
}

static Manifest *parse_known(GBytes *plain, Digest id, GError **error)
{
    g_autoptr(Manifest) manifest = g_atomic_rc_box_new0(Manifest);
    manifest->id = id;
    manifest->plain = g_bytes_ref(plain);
    manifest->components = component_list_new();
    manifest->whole = manifest;
    return read_all(manifest, error) ? g_steal_pointer(&manifest) : NULL;
}

Manifest *manifest_parse(GBytes *plain, GError **error)
{
    return parse_known(plain, digest_of_bytes(plain), error);
}

Manifest *manifest_ref(const Manifest *manifest)
{
    return g_atomic_rc_box_acquire((Manifest *)manifest);
}

static void manifest_clear(gpointer data)
{
    Manifest *manifest = data;
    g_free((gpointer)manifest->entries);
    if (manifest->whole != manifest) {
        manifest_unref((Manifest *)manifest->whole);
        return;
    }
    g_free((gpointer)manifest->arguments);
    g_free((gpointer)manifest->executables);
    launch_table_free((LaunchTable *)manifest->launch);
    g_array_unref((GArray *)manifest->components);
    g_bytes_unref(manifest->plain);
}

void manifest_unref(Manifest *manifest)
{
    if (manifest)
        g_atomic_rc_box_release_full(manifest, manifest_clear);
}

const ManifestEntry *manifest_find(const Manifest *manifest, const char *path)
{
    return tree_find(manifest->entries, manifest->count, path, strlen(path));
}

gboolean manifest_is_program(const Manifest *manifest, const char *path)
{
    for (guint i = 0; i < launch_table_count(manifest->launch); i++)
        if (g_str_equal(launch_table_at(manifest->launch, i)->executable, path))
            return TRUE;
    return g_str_equal(manifest->executable, path);
}

GBytes *manifest_pack(const Manifest *manifest)
{
    gsize size = 0;
    const void *plain = g_bytes_get_data(manifest->plain, &size);
    gsize room = ZSTD_compressBound(size);
    void *packed = g_malloc(room);
    gsize packed_size = ZSTD_compress(packed, room, plain, size, PACK_LEVEL);
    if (ZSTD_isError(packed_size))
        g_error("zstd could not compress: %s", ZSTD_getErrorName(packed_size));
    return g_bytes_new_take(g_realloc(packed, packed_size), packed_size);
}

static GBytes *unpack(GBytes *packed, guint64 size, GError **error)
{
    if (size > MANIFEST_MAX_SIZE) {
        refuse_too_large(error, _(kind.title), MANIFEST_MAX_SIZE);
        return NULL;
    }
    g_autofree void *plain = g_try_malloc(size);
    if (plain && ZSTD_decompress(plain, size, g_bytes_get_data(packed, NULL),
                                 g_bytes_get_size(packed)) == size)
        return g_bytes_new_take(g_steal_pointer(&plain), size);
    refuse_damaged(error, _(kind.title), _("it does not unpack to the size that was signed"));
    return NULL;
}

Manifest *manifest_unpack(GBytes *packed, const Digest *id, guint64 size, GError **error)
{
    g_autoptr(GBytes) plain = unpack(packed, size, error);
    if (!plain)
        return NULL;
    Digest hash = digest_of_bytes(plain);
    if (digest_equal(&hash, id))
        return parse_known(plain, hash, error);
    refuse_damaged(error, _(kind.title), _("it is not the one that was signed"));
    return NULL;
}

struct ManifestBuilder {
    GArray *entries;    /* ManifestEntry */
    GArray *components; /* Component */
    GStringChunk *strings;
    const char *workdir;
    const LaunchTable *launch; /* NULL when it would be empty */
};

ManifestBuilder *manifest_builder_new(void)
{
    ManifestBuilder *builder = g_new0(ManifestBuilder, 1);
    builder->entries = g_array_new(FALSE, FALSE, sizeof(ManifestEntry));
    builder->components = component_list_new();
    builder->strings = g_string_chunk_new(1 << 16);
    builder->workdir = "";
    return builder;
}

void manifest_builder_set_workdir(ManifestBuilder *builder, const char *workdir)
{
    builder->workdir = g_string_chunk_insert(builder->strings, workdir);
}

void manifest_builder_set_launch(ManifestBuilder *builder, const LaunchTable *launch)
{
    builder->launch = launch_table_count(launch) ? launch : NULL;
}

void manifest_builder_add_component(ManifestBuilder *builder, const Component *component)
{
    Component copy = {
        g_string_chunk_insert(builder->strings, component->name), texts_copy(component->title),
        g_string_chunk_insert(builder->strings, component->language), component->by_default};
    g_array_append_val(builder->components, copy);
}

void manifest_builder_add(ManifestBuilder *builder, const ManifestEntry *entry)
{
    ManifestEntry copy = entry->type == ENTRY_FILE ? *entry : (ManifestEntry){.type = entry->type};
    copy.component = entry->component;
    copy.path = g_string_chunk_insert(builder->strings, entry->path);
    copy.target =
        entry->type == ENTRY_LINK ? g_string_chunk_insert(builder->strings, entry->target) : NULL;
    g_array_append_val(builder->entries, copy);
}

/* The loop reaches the folders that it adds, and so their parents too. */
static void add_parents(ManifestBuilder *builder)
{
    GArray *entries = builder->entries;
    g_autoptr(GHashTable) listed = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < entries->len; i++)
        g_hash_table_add(listed, (gpointer)g_array_index(entries, ManifestEntry, i).path);
    for (guint i = 0; i < entries->len; i++) {
        const char *path = g_array_index(entries, ManifestEntry, i).path;
        const char *slash = strrchr(path, '/');
        g_autofree char *parent = slash && slash > path ? g_strndup(path, slash - path) : NULL;
        if (!parent || g_hash_table_contains(listed, parent))
            continue;
        manifest_builder_add(builder, &(ManifestEntry){.path = parent, .type = ENTRY_FOLDER});
        g_hash_table_add(listed,
                         (gpointer)g_array_index(entries, ManifestEntry, entries->len - 1).path);
    }
}

static int by_path(gconstpointer a, gconstpointer b)
{
    return strcmp(((const ManifestEntry *)a)->path, ((const ManifestEntry *)b)->path);
}

static void put_entry(GByteArray *record, const ManifestEntry *entry)
{
    table_put_string(record, entry->path);
    wire_put_number(record, entry->type);
    wire_put_number(record,
                    (entry->executable ? FLAG_EXECUTABLE : 0) | (entry->keep ? FLAG_KEEP : 0));
    if (entry->type == ENTRY_LINK)
        table_put_string(record, entry->target);
    if (entry->type == ENTRY_FILE) {
        wire_put_number(record, entry->size);
        wire_put_digest(record, &entry->hash);
    }
    if (entry->component)
        wire_put_number(record, entry->component);
}

static GBytes *write_all(const ManifestBuilder *builder, const char *executable,
                         const char *const *arguments)
{
    const GArray *entries = builder->entries;
    GByteArray *out = table_begin(&kind);
    g_autoptr(GByteArray) record = g_byte_array_new();
    table_put_string(record, executable);
    wire_put_number(record, arguments ? g_strv_length((char **)arguments) : 0);
    for (; arguments && *arguments; arguments++)
        table_put_string(record, *arguments);
    if (*builder->workdir || builder->launch)
        table_put_string(record, builder->workdir);
    if (builder->launch)
        launch_table_put(record, builder->launch);
    table_put_record(out, record);

    wire_put_number(out, entries->len);
    for (guint i = 0; i < entries->len; i++) {
        put_entry(record, &g_array_index(entries, ManifestEntry, i));
        table_put_record(out, record);
    }
    if (builder->components->len)
        component_list_put(out, builder->components);
    return g_byte_array_free_to_bytes(out);
}

static void mark_program(ManifestBuilder *builder, const char *path)
{
    ManifestEntry *program = (ManifestEntry *)tree_find((gpointer)builder->entries->data,
                                                        builder->entries->len, path, strlen(path));
    if (program && program->type == ENTRY_FILE) {
        program->executable = TRUE;
        program->keep = FALSE;
        program->component = 0;
    }
}

Manifest *manifest_builder_finish(ManifestBuilder *builder, const char *executable,
                                  const char *const *arguments, GError **error)
{
    add_parents(builder);
    g_array_sort(builder->entries, by_path);
    const ManifestEntry *entries = (gpointer)builder->entries->data;
    guint count = builder->entries->len;
    mark_program(builder, executable);
    for (guint i = 0; builder->launch && i < launch_table_count(builder->launch); i++)
        mark_program(builder, launch_table_at(builder->launch, i)->executable);

    g_autofree char *problem = tree_problem(entries, count, executable);
    if (problem)
        return fail_null(error, FAIL_USAGE,
                         _("The build cannot be published: %s. Change that and try again."),
                         problem);
    if (!is_folder(entries, count, builder->workdir))
        return fail_null(error, FAIL_USAGE,
                         _("The build has no folder “%s”. Give --workdir a folder's path from the "
                           "top of the build, or “.” for the top."),
                         builder->workdir);
    g_autoptr(GBytes) plain = write_all(builder, executable, arguments);
    Manifest *manifest = manifest_parse(plain, NULL);
    if (!manifest)
        return fail_null(error, FAIL_USAGE,
                         _("The build has more files or arguments than a release can hold, or an "
                           "argument is not UTF-8. Pack small files together, or mend the "
                           "arguments."));
    return manifest;
}

void manifest_builder_free(ManifestBuilder *builder)
{
    if (!builder)
        return;
    g_array_unref(builder->entries);
    g_array_unref(builder->components);
    g_string_chunk_free(builder->strings);
    g_free(builder);
}
