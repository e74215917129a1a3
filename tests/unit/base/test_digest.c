#include "base/digest.h"

static const char abc[] = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";

static void test_known_value(void)
{
    Digest digest = digest_of("abc", 3);
    DigestHex hex = digest_hex(&digest);
    g_assert_cmpstr(hex.text, ==, abc);

    Digest parsed;
    g_assert_true(digest_parse(abc, &parsed));
    g_assert_true(digest_equal(&digest, &parsed));
}

static void test_hasher_starts_again(void)
{
    g_autoptr(Hasher) hasher = hasher_new();
    Digest expected = digest_of("abc", 3);
    for (int round = 0; round < 2; round++) {
        hasher_add(hasher, "a", 1);
        hasher_add(hasher, "bc", 2);
        Digest digest = hasher_finish(hasher);
        g_assert_true(digest_equal(&digest, &expected));
    }
}

static void test_parse_takes_one_spelling(void)
{
    Digest digest;
    g_autofree char *upper = g_ascii_strup(abc, -1);
    g_autofree char *longer = g_strconcat(abc, "0", NULL);
    g_assert_false(digest_parse(upper, &digest));
    g_assert_false(digest_parse(longer, &digest));
    g_assert_false(digest_parse(abc + 1, &digest));
    g_assert_false(digest_parse(NULL, &digest));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/digest/known-value", test_known_value);
    g_test_add_func("/digest/hasher-starts-again", test_hasher_starts_again);
    g_test_add_func("/digest/parse-takes-one-spelling", test_parse_takes_one_spelling);
    return g_test_run();
}
