/* The JSON documents. */
#include "samples.h"

#include "format/base64.h"

#include <string.h>

static GBytes *bytes_of(const char *text)
{
    return g_bytes_new(text, strlen(text));
}

/* Takes `bytes`. */
static GBytes *edited(GBytes *bytes, const char *from, const char *to)
{
    g_autoptr(GBytes) taken = bytes;
    GString *text =
        g_string_new_len(g_bytes_get_data(taken, NULL), (gssize)g_bytes_get_size(taken));
    g_assert_cmpuint(g_string_replace(text, from, to, 1), ==, 1);
    return g_string_free_to_bytes(text);
}

#define ASSERT_ROUND_TRIP(Type, prefix, sample)                                                    \
    G_STMT_START                                                                                   \
    {                                                                                              \
        g_autoptr(Type) original = sample;                                                         \
        g_autoptr(GBytes) written = prefix##_write(original);                                      \
        g_autoptr(GBytes) grown =                                                                  \
            edited(g_bytes_ref(written), "{", "{\"requires\":[],\"later\":{\"a\":[1.5,null]},");   \
        g_autoptr(Type) parsed = prefix##_parse(grown, NULL);                                      \
        g_assert_nonnull(parsed);                                                                  \
        g_autoptr(GBytes) again = prefix##_write(parsed);                                          \
        g_assert_true(g_bytes_equal(written, again));                                              \
    }                                                                                              \
    G_STMT_END

static void test_round_trips_skip_unknown_fields(void)
{
    ASSERT_ROUND_TRIP(Root, root, sample_root());
    ASSERT_ROUND_TRIP(ChannelFile, channel_file, sample_channel());
    ASSERT_ROUND_TRIP(History, history, sample_history());
    ASSERT_ROUND_TRIP(Record, record, sample_record());
}

static void test_channel_refusals(void)
{
    static const struct {
        const char *from, *to;
        FailCode code;
        const char *said;
    } cases[] = {
        {"{", "{\"requires\":[\"warp\\u001b\"],", FAIL_TOO_OLD, "warp"},
        {"\"format\":1", "\"format\":2", FAIL_TOO_OLD, "format 2"},
        {"\"format\":1,", "", FAIL_DAMAGED, "format"},
        {"{", "{\"sequence\":9,", FAIL_DAMAGED, "malformed"},
        {"\"sequence\":7", "\"sequence\":-7", FAIL_DAMAGED, "sequence"},
        {"\"sequence\":7", "\"sequence\":9007199254740992", FAIL_DAMAGED, "sequence"},
        {"\"sequence\":7", "\"sequence\":\"7\"", FAIL_DAMAGED, "sequence"},
        {"\"stable\"", "\"../x\"", FAIL_DAMAGED, "channel"},
        {"\"percent\":10", "\"percent\":101", FAIL_DAMAGED, "percent"},
        {"\"size\":1000", "\"size\":67108865", FAIL_DAMAGED, "record"},
        {"\"size\":1000", "\"size\":0", FAIL_DAMAGED, "record"},
        {"https://staging", "ftp://staging", FAIL_DAMAGED, "account_url"},
        {"A=b", "=b", FAIL_DAMAGED, "environment"},
        {"\"current\"", "\"gone\"", FAIL_DAMAGED, "current"},
    };
    g_autoptr(ChannelFile) file = sample_channel();
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GBytes) bytes = edited(channel_file_write(file), cases[i].from, cases[i].to);
        g_autoptr(GError) error = NULL;
        g_assert_null(channel_file_parse(bytes, &error));
        g_assert_error(error, FAIL_DOMAIN, (int)cases[i].code);
        g_assert_nonnull(strstr(error->message, cases[i].said));
        assert_refusal(error);
    }
}

static void assert_bomb_refused(const char *repeated, guint count, const char *said)
{
    GString *text = g_string_new("{\"format\":1,\"x\":[");
    for (guint i = 0; i < count; i++)
        g_string_append(text, repeated);
    g_autoptr(GBytes) bytes = g_string_free_to_bytes(g_string_append(text, "0]}"));
    g_autoptr(GError) error = NULL;
    g_assert_null(record_parse(bytes, &error));
    g_assert_error(error, FAIL_DOMAIN, FAIL_DAMAGED);
    g_assert_nonnull(strstr(error->message, said));
}

static void test_limits(void)
{
    assert_bomb_refused("[", 100000, "nested");
    assert_bomb_refused("{},", DOCUMENT_MAX_VALUES, "number of its items");
    assert_bomb_refused("    ", RECORD_MAX_SIZE / 4, "size");
}

static void test_a_full_history_is_within_the_limits(void)
{
    g_autoptr(History) history = sample_history();
    for (guint i = 1; i < HISTORY_MAX_RELEASES; i++) {
        ReleaseRef release = sample_release("1", i);
        RetiredName name = {g_strdup("0"), release.manifest};
        g_array_append_val(history->releases, release);
        g_array_append_val(history->retired, name);
    }
    g_autoptr(GBytes) bytes = history_write(history);
    g_autoptr(History) parsed = history_parse(bytes, NULL);
    g_assert_cmpuint(parsed->releases->len, ==, HISTORY_MAX_RELEASES);
}

static void test_history_edits(void)
{
    g_autoptr(History) history = sample_history();
    g_auto(ReleaseRef) newer = sample_release("1.1", 3);
    history_add(history, &newer);
    history_add(history, history_find(history, "1.0"));
    g_assert_cmpuint(history->releases->len, ==, 2);
    g_assert_cmpstr(g_array_index(history->releases, ReleaseRef, 0).version, ==, "1.0");
    history_retire(history, &newer);
    history_retire(history, &newer);
    g_assert_cmpuint(history->retired->len, ==, 2);

    g_autoptr(GBytes) bytes = edited(history_write(history), "https:", "javascript:");
    g_autoptr(History) parsed = history_parse(bytes, NULL);
    g_assert_null(((News *)parsed->news->pdata[0])->link);
}

static void test_unknown_kinds_are_skipped(void)
{
    g_autoptr(Record) record = sample_record();
    g_autoptr(GBytes) bytes = edited(record_write(record), "\"patches\":[",
                                     "\"patches\":[{\"kind\":\"later\",\"from\":3},");
    g_autoptr(Record) parsed = record_parse(bytes, NULL);
    g_assert_cmpuint(parsed->patches->len, ==, 1);

    g_autoptr(Root) root = sample_root();
    g_autoptr(GBytes) grown =
        edited(edited(root_write(root), "\"keys\":[", "\"keys\":[{\"type\":\"later\"},"),
               "\"mirrors\":[", "\"mirrors\":[\"magnet:x\",");
    g_autoptr(Root) known = root_parse(grown, NULL);
    g_assert_cmpuint(known->keys->len, ==, 2);
    g_assert_cmpuint(g_strv_length(known->mirrors), ==, 1);
}

static void test_a_root_needs_distinct_keys_for_its_threshold(void)
{
    g_autoptr(Root) root = sample_root();
    static const guint thresholds[] = {0, 3};
    for (gsize i = 0; i < G_N_ELEMENTS(thresholds); i++) {
        root->threshold = thresholds[i];
        g_autoptr(GBytes) bytes = root_write(root);
        g_assert_null(root_parse(bytes, NULL));
    }
    root->threshold = 2;
    g_array_index(root->keys, PublicKey, 1) = g_array_index(root->keys, PublicKey, 0);
    g_autoptr(GBytes) bytes = root_write(root);
    g_assert_null(root_parse(bytes, NULL));
}

/* The example in DSSE's specification. */
static void test_envelope(void)
{
    g_autoptr(GBytes) bytes = bytes_of("{\"payload\":\"aGVsbG8gd29ybGQ\",\"payloadType\":"
                                       "\"http://example.com/HelloWorld\",\"signatures\":[{}]}");
    g_autoptr(Envelope) envelope = envelope_parse(bytes, NULL);
    g_autoptr(GBytes) message = envelope_message(envelope);
    g_autoptr(GBytes) expected = bytes_of("DSSEv1 29 http://example.com/HelloWorld 11 hello world");
    g_assert_true(g_bytes_equal(message, expected));
    g_assert_cmpuint(envelope->signatures->len, ==, 0);
}

static void test_base64(void)
{
    static const char *const good[] = {"+/8=", "-_8=", "-_8"};
    for (gsize i = 0; i < G_N_ELEMENTS(good); i++) {
        g_autoptr(GBytes) bytes = base64_parse(good[i]);
        g_assert_cmpmem(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), "\xfb\xff", 2);
    }
    static const char *const bad[] = {"A", "AA=", "AAAA=", "AA==AA==", "AA AA", "<html>"};
    for (gsize i = 0; i < G_N_ELEMENTS(bad); i++)
        g_assert_null(base64_parse(bad[i]));
}

static void test_texts_fall_back(void)
{
    g_autoptr(Texts) texts = NULL;
    g_assert_null(texts_get(texts, "ru"));
    texts_set(&texts, "ru", "да");
    g_assert_cmpstr(texts_get(texts, "en"), ==, "да");
    texts_set(&texts, "en", "yes");
    texts_set(&texts, "de", "ja");
    g_assert_cmpstr(texts_get(texts, "fr"), ==, "yes");
    g_assert_cmpstr(texts_get(texts, "ru"), ==, "да");
    texts_set(&texts, "ru", NULL);
    g_assert_cmpstr(texts_get(texts, "ru"), ==, "yes");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/documents/round-trips", test_round_trips_skip_unknown_fields);
    g_test_add_func("/documents/channel-refusals", test_channel_refusals);
    g_test_add_func("/documents/limits", test_limits);
    g_test_add_func("/documents/full-history", test_a_full_history_is_within_the_limits);
    g_test_add_func("/documents/history-edits", test_history_edits);
    g_test_add_func("/documents/unknown-kinds", test_unknown_kinds_are_skipped);
    g_test_add_func("/documents/threshold", test_a_root_needs_distinct_keys_for_its_threshold);
    g_test_add_func("/documents/envelope", test_envelope);
    g_test_add_func("/documents/base64", test_base64);
    g_test_add_func("/documents/texts", test_texts_fall_back);
    return g_test_run();
}
