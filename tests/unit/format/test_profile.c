#include "base/spelling.h"
#include "format/profile_read.h"
#include "format/profile_write.h"
#include "samples.h"

#include "format/ini.h"
#include "format/profile_private.h"
#include "format/text_file.h"

#include <string.h>

#define LEAST "[game]\nid=g\n[updates]\nmirrors=https://a.example\nroot=AAAA\n"

static Profile *parse(const char *text, GError **error)
{
    g_autoptr(GBytes) bytes = g_bytes_new_static(text, strlen(text));
    return profile_parse(bytes, "/brand/outrider.ini", error);
}

static void assert_is_sample(const Profile *profile)
{
    g_assert_nonnull(profile);
    g_assert_cmpstr(profile->id, ==, "my-game");
    g_assert_cmpstr(texts_get(profile->name, "ru"), ==, "Моя игра");
    g_assert_cmpstr(profile->channel, ==, "beta");
    g_assert_cmpstrv(profile->mirrors,
                     ((const char *[]){"https://a.example/g", "file:///mnt/LAN share/g", NULL}));
    g_assert_cmpmem(g_bytes_get_data(profile->root, NULL), g_bytes_get_size(profile->root), "root",
                    4);
    g_assert_true(profile->strict && profile->token_file);
    g_assert_cmpstr(profile->account.login_path, ==, "/login");
    g_assert_null(profile->account.refresh_path);
    g_assert_cmpstr(profile->account.token_field, ==, "data.token");
    g_assert_cmpstr(profile->token_argument, ==, "--token \"{token}\"");
    g_assert_cmpstr(texts_get(profile->art, "ru"), ==, "/brand/art/night.png");
    g_assert_cmpstr(profile->accent, ==, "#ffaa00");
    g_assert_cmpstr(texts_get(profile->disclaimer, "en"), ==, "One; two\n# three");

    g_assert_cmpuint(profile->links->len, ==, 2);
    const ProfileLink *site = profile->links->pdata[0], *chat = profile->links->pdata[1];
    g_assert_cmpstr(texts_get(site->label, "ru"), ==, "Сайт");
    g_assert_cmpstr(texts_get(site->url, "ru"), ==, "https://example.com/?a=b");
    g_assert_cmpstr(texts_get(chat->label, "ru"), ==, "Discord");
    g_assert_cmpuint(profile->warnings->len, ==, 0);
}

static void test_round_trip(void)
{
    g_autoptr(Profile) profile = parse(sample_profile, NULL);
    assert_is_sample(profile);
    g_autoptr(GBytes) written = profile_write(profile);
    g_autoptr(Profile) again = profile_parse(written, "outrider.ini", NULL);
    assert_is_sample(again);
}

static void test_encodings_and_line_ends(void)
{
    static const char *const forms[][3] = {
        {"UTF-8", "\ufeff", "\r\n"},  {"UTF-8", "", "\r"},
        {"UTF-8", "", "\r\r\n"},      {"UTF-16LE", "\ufeff", "\r\n"},
        {"UTF-16BE", "\ufeff", "\n"}, {"UTF-8", "", " \t\u00a0\n\n  "},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(forms); i++) {
        g_autoptr(GString) text = g_string_prepend(g_string_new(sample_profile), forms[i][1]);
        g_string_replace(text, "\n", forms[i][2], 0);
        gsize size = 0;
        char *data = g_convert(text->str, -1, forms[i][0], "UTF-8", NULL, &size, NULL);
        g_autoptr(GBytes) bytes = g_bytes_new_take(data, size);
        g_autoptr(Profile) profile = profile_parse(bytes, "/brand/outrider.ini", NULL);
        assert_is_sample(profile);
    }
}

static void test_encodings_that_would_be_misread(void)
{
    static const char *const texts[] = {"caf\xe9 cr\xe8me", "Привет, мир \xff", "\x89PNG\r\n\x1a\n",
                                        "\xff\xfe\x41", "\xcf\xf0\xe8\xe2\xe5\xf2"};
    for (gsize i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autoptr(GBytes) bytes = g_bytes_new_static(texts[i], strlen(texts[i]));
        g_autoptr(GError) error = NULL;
        g_assert_null(text_file_decode(bytes, "notes.md", &error));
        g_assert_error(error, FAIL_DOMAIN, FAIL_USAGE);
    }
    g_autoptr(GBytes) unmarked = g_bytes_new_static("a\0b\0", 4);
    g_assert_null(text_file_decode(unmarked, "notes.md", NULL));
}

static void test_any_case_and_spacing(void)
{
    g_autoptr(Profile) profile = parse(LEAST "MIRRORS = https://b.example;\n"
                                             "[ Launch ] ; how\nToken File=FALSE\n"
                                             "[GAME]\nName [RU_ru] = Игра\nchannel =\n",
                                       NULL);
    g_assert_cmpuint(g_strv_length(profile->mirrors), ==, 2);
    g_assert_cmpstr(profile->mirrors[1], ==, "https://b.example");
    g_assert_false(profile->token_file);
    g_assert_cmpstr(texts_language_at(profile->name, 0), ==, "ru");
    g_assert_cmpstr(profile->channel, ==, "stable");
}

static void test_comments_after_values(void)
{
    g_autoptr(Profile) profile =
        parse(LEAST "mirrors = https://b.example ; https://c.example # https://old.example\n"
                    "[look]\naccent = #102030 ; blue\nheadline = Season # 2 ; soon\n",
              NULL);
    g_assert_cmpuint(g_strv_length(profile->mirrors), ==, 3);
    g_assert_cmpstr(profile->mirrors[2], ==, "https://c.example");
    g_assert_cmpstr(profile->accent, ==, "#102030");
    g_assert_cmpstr(texts_get(profile->headline, "en"), ==, "Season # 2 ; soon");
}

static void test_mistakes(void)
{
    static const char *const cases[][2] = {
        {LEAST "mirors = x", "*line 6:*“mirors”*“mirrors”*"},
        {LEAST "\r\n[look]\r\nDisclamer[ru] = x", "*line 8:*“Disclamer”*“disclaimer”*"},
        {LEAST "[game]\nnаme = a Cyrillic а", "*line 7:*“name”*"},
        {LEAST "[game]\nnmae = x", "*line 7:*“name”*"},
        {LEAST "[acount]", "*line 6:*[account]*"},
        {LEAST "accent = #ffffff", "*line 6:*under [look]*"},
        {"id = g", "*line 1:*under [game]*"},
        {LEAST "root = AAAA", "*line 6:*line 5*"},
        {LEAST "AAAA", "*line 6:*one line*"},
        {LEAST "strict = maybe", "*line 6:*“true”*"},
        {LEAST "strict[ru] = true", "*line 6:*every language*"},
        {LEAST "mirrors = cdn.example.com", "*line 6:*https://*"},
        {LEAST "[look]\naccent = red;}", "*line 7:*colour*"},
        {LEAST "[look]\nart[рус] = a", "*line 7:*language*"},
        {LEAST "[launch]\ntoken_argument = --token", "*line 7:*{token}*"},
        {LEAST "[links]\na = Run | file:///bin/sh", "*line 7:*https://*"},
        {LEAST "[links]\na = example.com", "*line 7:*https://*"},
        {"", "*lacks “id”*"},
        {"[game]\nid=g\n[updates]\nservers=https://a.example", "*lacks “mirrors”*line 4*servers*"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        g_assert_null(parse(cases[i][0], &error));
        g_assert_error(error, FAIL_DOMAIN, FAIL_USAGE);
        if (!g_pattern_match_simple(cases[i][1], error->message))
            g_test_fail_printf("%s", error->message);
    }
}

static void test_a_later_profile_still_works(void)
{
    g_autoptr(Profile) profile = parse(LEAST "torrent = yes\n[shop]\nurl = x\nnme = y\n", NULL);
    g_assert_cmpuint(profile->warnings->len, ==, 2);
    g_assert_true(g_pattern_match_simple("*line 6:*torrent*", profile->warnings->pdata[0]));
}

/* Else the launchers that know only the older key would take the newer one for a mistake. */
static void test_no_key_is_close_to_another(void)
{
    for (const ProfileKey *a = profile_keys; a->name; a++) {
        g_assert_cmpstr(profile_section_guess(a->section), ==, a->section);
        for (const ProfileKey *b = a + 1; b->name; b++) {
            guint least = g_str_equal(a->section, b->section) ? 3 : 1;
            g_assert_cmpuint(edit_distance(a->name, b->name), >=, least);
        }
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/profile/round-trip", test_round_trip);
    g_test_add_func("/profile/encodings", test_encodings_and_line_ends);
    g_test_add_func("/profile/unknown-encodings", test_encodings_that_would_be_misread);
    g_test_add_func("/profile/case-and-spacing", test_any_case_and_spacing);
    g_test_add_func("/profile/comments", test_comments_after_values);
    g_test_add_func("/profile/mistakes", test_mistakes);
    g_test_add_func("/profile/later", test_a_later_profile_still_works);
    g_test_add_func("/profile/keys-differ", test_no_key_is_close_to_another);
    return g_test_run();
}
