#include "samples.h"

#include <string.h>

#define MAX_LINKS_FOLLOWED 40

const char sample_profile[] = "# Настройки лаунчера\n"
                              "[game]\n"
                              "id = my-game\n"
                              "name = My Game\n"
                              "name[ru] = Моя игра\n"
                              "channel = beta\n"
                              "[updates]\n"
                              "mirrors = https://a.example/g, file:///mnt/LAN share/g\n"
                              "root = cm9vdA==\n"
                              "strict = yes\n"
                              "[account]\n"
                              "url = https://id.example\n"
                              "refresh_path = none\n"
                              "token_field = data.token\n"
                              "register_link[ru] = https://id.example/ru\n"
                              "[launch]\n"
                              "token_argument = --token \"{token}\"\n"
                              "[look]\n"
                              "art = art\\night.png\n"
                              "accent = #FFAA00\n"
                              "disclaimer = \"One; two\\n# three\"\n"
                              "[links]\n"
                              "site = Website | https://example.com/?a=b\n"
                              "site[ru] = Сайт\n"
                              "Discord = https://chat.example\n";

Digest sample_digest(const char *name)
{
    return digest_of(name, strlen(name));
}

static Blob sample_blob(const char *name)
{
    Blob blob = {0};
    Digest hash = sample_digest(name);
    blob_append(&blob, &hash, 1000);
    return blob;
}

static Texts *sample_texts(void)
{
    Texts *texts = NULL;
    texts_set(&texts, "ru", "Привет");
    texts_set(&texts, "en", "Hello \"[{");
    return texts;
}

static GStrv list_of(const char *item)
{
    return g_strdupv((char *[]){(char *)item, NULL});
}

static ChannelSettings sample_settings(void)
{
    return (ChannelSettings){g_strdup("https://staging.example"), list_of("-log"), list_of("A=b")};
}

ReleaseRef sample_release(const char *version, guint64 serial)
{
    return (ReleaseRef){g_strdup(version), serial, 1700000000, sample_digest(version),
                        sample_blob("record")};
}

Root *sample_root(void)
{
    Root *root = root_new("game");
    PublicKey keys[] = {{{1}}, {{2}}, {{3}}};
    root->version = 2;
    root->repository = sample_digest("repository");
    g_array_append_vals(root->keys, keys, 2);
    root->threshold = 2;
    root_add_release_key(root, "ci", &keys[2], (const char *[]){"nightly", "qa-*", NULL});
    root_add_channel(root, "beta")->settings = sample_settings();
    root->mirrors = list_of("https://new.example");
    root->account_url = g_strdup("https://id.example");
    return root;
}

ChannelFile *sample_channel(void)
{
    ChannelFile *file = channel_file_new("game", "stable", PLATFORM_LINUX);
    file->root_version = 1;
    file->sequence = 7;
    file->expires = 1800000000;
    file->current = sample_release("1.1", 5);
    file->next = g_new(NextRelease, 1);
    *file->next = (NextRelease){sample_release("2.0", 6), 10, g_strdup("salt"), 1750000000, TRUE};
    file->lowest_supported = 3;
    file->history = sample_blob("history");
    file->notice = sample_texts();
    file->notice_end = 1710000000;
    file->maintenance_start = 1720000000;
    file->maintenance_end = 1730000000;
    file->settings = sample_settings();
    return file;
}

static Pictures *sample_pictures(void)
{
    Pictures *pictures = NULL;
    pictures_put(&pictures,
                 &(Picture){"en:map.png", 640, 480, {&(BlobPart){sample_digest("map"), 9000}, 1}});
    return pictures;
}

History *sample_history(void)
{
    History *history = history_new();
    g_auto(ReleaseRef) pruned = sample_release("0.9", 1);
    g_auto(ReleaseRef) kept = sample_release("1.0", 2);
    kept.withdrawn = TRUE;
    history_retire(history, &pruned);
    history_add(history, &kept);
    g_autoptr(Texts) texts = sample_texts();
    g_autoptr(Pictures) pictures = sample_pictures();
    history_put_news(history, &(News){"hello", 1700000000, texts, texts, "https://example.com",
                                      .pinned = TRUE, .pictures = pictures, .headline = texts,
                                      .tagline = texts});
    return history;
}

Record *sample_record(void)
{
    Record *record = record_new("1.1");
    record->created = 1700000000;
    record->notes = sample_texts();
    record->pictures = sample_pictures();
    record->manifest_id = sample_digest("1.1");
    record->manifest_size = 2000;
    record->manifest = sample_blob("manifest");
    record->size = G_GUINT64_CONSTANT(5000000000);
    record->files = 12;
    record->install_bytes = 3000;
    record->chunk_index = sample_blob("index");
    Digest from = sample_digest("1.0");
    *record_add_patch(record, &from) =
        (RecordPatch){from, list_of("x86"), sample_blob("table"), 400, 30};
    return record;
}

Manifest *sample_manifest(void)
{
    const ManifestEntry entries[] = {
        {.path = "game", .size = 10, .hash = sample_digest("game")},
        {.path = "данные/a/big", .size = G_GUINT64_CONSTANT(5) << 30, .hash = sample_digest("big")},
        {.path = "settings.ini", .keep = TRUE, .hash = sample_digest("")},
        {.path = "e", .type = ENTRY_FOLDER},
        {.path = "e/up", .type = ENTRY_LINK, .target = ".."},
        {.path = "l", .type = ENTRY_LINK, .target = "e/../e/up/game"},
    };
    g_autoptr(ManifestBuilder) builder = manifest_builder_new();
    for (gsize i = 0; i < G_N_ELEMENTS(entries); i++)
        manifest_builder_add(builder, &entries[i]);
    return manifest_builder_finish(builder, "game", (const char *[]){"-a", "", NULL}, NULL);
}

static LaunchEntry *add_launch_entry(GPtrArray *list, const char *name, const char *executable)
{
    LaunchEntry *entry = launch_list_add(list, name);
    entry->executable = g_strdup(executable);
    entry->arguments = g_strsplit("-a ", " ", -1);
    entry->workdir = g_strdup("tools");
    return entry;
}

Manifest *sample_launching_manifest(void)
{
    static const char *const files[] = {"game", "tools/editor", "tools/setup"};
    g_autoptr(LaunchTable) table = launch_table_new();
    texts_set(&add_launch_entry(table->options, "safe", files[0])->title, "ru", "Безопасный режим");
    add_launch_entry(table->options, "editor", files[1]);
    LaunchEntry *setup = add_launch_entry(table->prerequisites, "setup", files[2]);
    setup->version = g_strdup("14.0");
    setup->elevate = TRUE;
    g_array_append_vals(setup->success, ((guint32[]){0, 1638}), 2);
    g_array_append_vals(setup->restart, (guint32[]){0x80070bc2}, 1);

    g_autoptr(ManifestBuilder) builder = manifest_builder_new();
    for (gsize i = 0; i < G_N_ELEMENTS(files); i++)
        manifest_builder_add(builder, &(ManifestEntry){.path = files[i], .keep = TRUE});
    manifest_builder_set_launch(builder, table);
    return manifest_builder_finish(builder, files[0], NULL, NULL);
}

static Piece sample_piece(const char *object, guint32 offset, guint32 size)
{
    return (Piece){sample_digest(object), digest_of(&offset, sizeof offset), offset, size};
}

ChunkIndex *sample_chunk_index(void)
{
    ChunkIndex *index = chunk_index_new("fastcdc-1", 16, 64, 256);
    const Piece pieces[] = {sample_piece("a", 0, 90), sample_piece("b", 7, 1),
                            sample_piece("a", 90, 50)};
    for (gsize i = 0; i < G_N_ELEMENTS(pieces); i++)
        chunk_index_add_page(index, G_GUINT64_CONSTANT(3) << 30, &pieces[i]);
    return index;
}

GArray *sample_chunks(guint count, guint32 seed)
{
    static const char *const objects[] = {"a", "b", "c"};
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    GArray *chunks = g_array_new(FALSE, FALSE, sizeof(Chunk));
    for (guint64 offset = 0; chunks->len < count;) {
        Chunk chunk = {.offset = offset, .codec = chunks->len % 2};
        chunk.size = (guint32)g_rand_int_range(random, 1, 1 << 20);
        const char *object = objects[g_rand_int_range(random, 0, G_N_ELEMENTS(objects))];
        chunk.piece = sample_piece(object, g_rand_int(random) % (60 << 20), chunk.size);
        chunk.hash = chunk.codec ? digest_of(&offset, sizeof offset) : chunk.piece.hash;
        g_array_append_val(chunks, chunk);
        offset += chunk.size;
    }
    return chunks;
}

PatchTable *sample_patch_table(void)
{
    PatchTable *table = patch_table_new();
    PatchRange ranges[] = {{G_GUINT64_CONSTANT(6) << 30, 100}, {5, 10}};
    Digest hash = sample_digest("output");
    patch_table_add(table->manifest,
                    &(PatchSegment){1, 0, 900, hash, ranges + 1, 1, sample_piece("p", 0, 40)});
    patch_table_add(table->contents, &(PatchSegment){.kind = 77, .offset = 500, .size = 1});
    patch_table_add(table->contents,
                    &(PatchSegment){2, 0, 500, hash, ranges, 2, sample_piece("p", 40, 9)});
    return table;
}

void assert_refusal(const GError *error)
{
    g_assert_true(fail_is(error, FAIL_DAMAGED) || fail_is(error, FAIL_TOO_OLD));
    g_assert_true(g_utf8_validate(error->message, -1, NULL));
    g_assert_null(strpbrk(error->message, "\x1b\r\n"));
}

static void go_up(GString *here)
{
    g_assert_cmpuint(here->len, >, 0);
    const char *slash = strrchr(here->str, '/');
    g_string_truncate(here, slash ? (gsize)(slash - here->str) : 0);
}

static void follow(const Manifest *manifest, const char *path)
{
    g_autoptr(GString) here = g_string_new(NULL);
    g_autoptr(GString) rest = g_string_new(path);
    for (guint links = 0; rest->len && links < MAX_LINKS_FOLLOWED;) {
        g_autofree char *name = g_strndup(rest->str, strcspn(rest->str, "/"));
        g_string_erase(rest, 0, (gssize)MIN(strlen(name) + 1, rest->len));
        if (g_str_equal(name, ".."))
            go_up(here);
        if (!*name || g_str_equal(name, ".") || g_str_equal(name, ".."))
            continue;
        g_string_append(g_string_append(here, here->len ? "/" : ""), name);
        g_assert_cmpint(g_ascii_strcasecmp(here->str, ".outrider"), !=, 0);
        const ManifestEntry *entry = manifest_find(manifest, here->str);
        if (entry && entry->type == ENTRY_LINK) {
            g_assert_true(*entry->target != '/');
            go_up(here);
            g_string_prepend(g_string_prepend_c(rest, '/'), entry->target);
            links++;
        }
    }
}

void assert_links_stay_inside(const Manifest *manifest)
{
    for (guint i = 0; i < manifest->count; i++)
        follow(manifest, manifest->entries[i].path);
}
