/* The input is both a block to code against a fixed one and back, and a stream of mixed changes. */
#include "fuzz.h"
#include "specimens.h"

#include "delta/mix/changes.h"

#define RECORDS 200
#define SIZE (8 * RECORDS)

/* With literals before, between and after the matches. */
static const Match match_list[] = {
    {.at = 3, .size = 1}, {.at = 4, .size = 200}, {.at = 210, .size = SIZE - 220}};

void fuzz_seed(GPtrArray *seeds)
{
    for (guint version = 0; version < 2; version++)
        g_ptr_array_add(seeds, g_byte_array_free_to_bytes(
                                   add_records(g_byte_array_new(), 1, RECORDS, version)));
}

/* Gives the block as the coder leaves it, or NULL if a decoder has not used exactly its input. */
static GByteArray *run(RangeCoder range, const guint8 *wanted)
{
    g_autoptr(GArray) matches =
        g_array_append_vals(matches_new(), match_list, G_N_ELEMENTS(match_list));
    g_autoptr(GByteArray) block = add_records(g_byte_array_new(), 1, RECORDS, 0);
    g_auto(Buffer) memory = {0};
    g_autoptr(ChangeCoder) coder = change_coder_new(&range, 1, &memory);
    gboolean whole = change_coder_run(coder, matches, 0, SIZE, block->data, wanted) &&
                     range_coder_finish(&range);
    return whole ? g_steal_pointer(&block) : NULL;
}

void fuzz_one(GBytes *input)
{
    gsize size;
    const guint8 *data = g_bytes_get_data(input, &size);
    g_autoptr(GByteArray) anything = run(range_decoder(wire_over(data, size)), NULL);
    g_assert_true(!anything || anything->len == SIZE);

    g_autoptr(GByteArray) wanted =
        add_zeros(g_byte_array_append(g_byte_array_new(), data, (guint)size), (gsize)SIZE);
    g_autoptr(GByteArray) packed = g_byte_array_new();
    g_autoptr(GByteArray) encoded = run(range_encoder(packed), wanted->data);
    g_autoptr(GByteArray) decoded = run(range_decoder(wire_over(packed->data, packed->len)), NULL);
    g_assert_cmpmem(decoded->data, SIZE, encoded->data, SIZE);
    for (const Match *match = match_list; match < match_list + G_N_ELEMENTS(match_list); match++)
        g_assert_cmpmem(decoded->data + match->at, match->size, wanted->data + match->at,
                        match->size);
}
