/* The chunk index, the patch table, and what all binary documents share. */
#include "samples.h"

#include <string.h>

#define HASH "0123456789abcdef0123456789abcdef"
#define LITERAL(text) g_bytes_new_static(text, sizeof(text) - 1)

static void test_chunk_index(void)
{
    g_autoptr(ChunkIndex) sample = sample_chunk_index();
    g_autoptr(GBytes) bytes = chunk_index_write(sample);
    g_autoptr(ChunkIndex) index = chunk_index_parse(bytes, NULL);
    g_assert_cmpstr(index->chunker, ==, sample->chunker);
    g_assert_cmpuint(index->average_size, ==, 64);
    g_assert_cmpmem(index->pages->data, index->pages->len * sizeof(ChunkPage), sample->pages->data,
                    3 * sizeof(ChunkPage));
}

static void test_random_pages(void)
{
    for (guint32 seed = 0; seed < 100; seed++) {
        g_autoptr(GArray) chunks = sample_chunks(1 + seed * 5, seed);
        const Chunk *last = &g_array_index(chunks, Chunk, chunks->len - 1);
        g_autoptr(GBytes) bytes = chunk_page_write((Chunk *)chunks->data, chunks->len);
        ChunkPage page = {.size = last->offset + last->size};
        page.piece.size = (guint32)g_bytes_get_size(bytes);

        g_autoptr(GArray) parsed = g_array_new(FALSE, FALSE, sizeof(Chunk));
        g_assert_true(chunk_page_parse(&page, g_bytes_get_data(bytes, NULL), parsed, NULL));
        page.size++;
        g_assert_false(chunk_page_parse(&page, g_bytes_get_data(bytes, NULL), parsed, NULL));
        g_assert_cmpmem(parsed->data, parsed->len * sizeof(Chunk), chunks->data,
                        chunks->len * sizeof(Chunk));
    }
}

static void test_patch_table(void)
{
    g_autoptr(PatchTable) sample = sample_patch_table();
    g_autoptr(GBytes) bytes = patch_table_write(sample);
    g_autoptr(PatchTable) table = patch_table_parse(bytes, NULL);
    g_assert_cmpuint(table->manifest->len, ==, 1);
    g_assert_cmpuint(table->contents->len, ==, 2);
    const PatchSegment *got = (gpointer)table->contents->data;
    const PatchSegment *want = (gpointer)sample->contents->data;
    g_assert_cmpmem(got->sources, got->source_count * sizeof(PatchRange), want->sources,
                    2 * sizeof(PatchRange));
    g_assert_cmpmem(&got->payload, sizeof(Piece), &want->payload, sizeof(Piece));
    g_assert_true(digest_equal(&got->hash, &want->hash));
    g_assert_true(got[1].kind == 77 && got[1].offset == 500 && got[1].payload.size == 0);

    for (gsize size = 0; size < g_bytes_get_size(bytes); size++) {
        g_autoptr(GBytes) cut = g_bytes_new(g_bytes_get_data(bytes, NULL), size);
        g_assert_null(patch_table_parse(cut, NULL));
    }
    patch_table_add(sample->contents, &(PatchSegment){.offset = 499, .size = 1});
    g_autoptr(GBytes) overlapping = patch_table_write(sample);
    g_assert_null(patch_table_parse(overlapping, NULL));
}

static void test_later_fields_and_sections_are_skipped(void)
{
    g_autoptr(GBytes) bytes = LITERAL("ORMF\1\0"
                                      "\11x\0\0\0\0\0new"
                                      "\1\x29x\0\0\x41\7" HASH "\0new"
                                      "\0the section after the components");
    g_autoptr(Manifest) manifest = manifest_parse(bytes, NULL);
    g_assert_cmpuint(manifest->size, ==, 7);
}

/* Takes `bytes`. */
static void assert_refused(GBytes *bytes, FailCode code, const char *said)
{
    g_autoptr(GBytes) taken = bytes;
    g_autoptr(GError) error = NULL;
    g_assert_null(manifest_parse(taken, &error));
    g_assert_error(error, FAIL_DOMAIN, (int)code);
    g_assert_nonnull(strstr(error->message, said));
}

static void test_refusals(void)
{
    assert_refused(LITERAL("ORMF\2"), FAIL_TOO_OLD, "format 2");
    assert_refused(LITERAL("ORMF\1\5warp\0"), FAIL_TOO_OLD, "warp");
    assert_refused(LITERAL("ORCI\1\0"), FAIL_DAMAGED, "malformed");
    assert_refused(LITERAL("ORMF\1\0\3x\0\0\xff\xff\xff\xff\x0f"), FAIL_DAMAGED, "2000000");
    assert_refused(LITERAL("ORMF\1\0\3x\0\0\xff\xff\x0f"), FAIL_DAMAGED, "cut short");
    assert_refused(LITERAL("ORMF\1\0\3x\0\0\2\4b\0\1\0\4a\0\1\0"), FAIL_DAMAGED, "out of order");
    assert_refused(LITERAL("ORMF\1\0\3x\0\0\1\6a/b\0\1\0"), FAIL_DAMAGED, "not a folder");
    /* A component that is not listed, the executable in one, and a name that is listed twice. */
    assert_refused(LITERAL("ORMF\1\0\3x\0\0\2\5d\0\1\0\1\x25x\0\0\1\7" HASH), FAIL_DAMAGED,
                   "malformed");
    assert_refused(LITERAL("ORMF\1\0\3x\0\0\1\x26x\0\0\1\7" HASH "\1\1\5c\0\0\0\0"), FAIL_DAMAGED,
                   "malformed");
    assert_refused(LITERAL("ORMF\1\0\3x\0\0\1\x25x\0\0\1\7" HASH "\2\5c\0\0\0\0\5c\0\0\0\0"),
                   FAIL_DAMAGED, "malformed");
    g_autoptr(GBytes) sound =
        LITERAL("ORMF\1\0\3x\0\0\2\5d\0\1\0\1\x25x\0\0\1\7" HASH "\1\5c\0\0\0\0");
    g_autoptr(Manifest) manifest = manifest_parse(sound, NULL);
    g_assert_cmpuint(manifest->entries[0].component, ==, 1);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/tables/chunk-index", test_chunk_index);
    g_test_add_func("/tables/random-pages", test_random_pages);
    g_test_add_func("/tables/patch-table", test_patch_table);
    g_test_add_func("/tables/later-fields", test_later_fields_and_sections_are_skipped);
    g_test_add_func("/tables/refusals", test_refusals);
    return g_test_run();
}
