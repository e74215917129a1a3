/* The banner and the toast: times in words, links, and messages that hide nothing. */
#include "base/when.h"
#include "format/web_address.h"
#include "gui/model/model_clock.h"
#include "gui/model/model_messages.h"
#include "script.h"

#define HOUR G_GINT64_CONSTANT(3600)
#define DAY (24 * HOUR)
#define NOW SCRIPT_NOW

static void test_times_are_said_as_people_say_them(void)
{
    g_assert_cmpstr(when_at(NOW + HOUR, NOW).text, ==, "today at 13:00");
    g_assert_cmpstr(when_at(NOW + 12 * HOUR, NOW).text, ==, "tomorrow at 00:00");
    g_assert_cmpstr(when_at(NOW + 8 * DAY, NOW).text, ==, "on 2 January at 12:00");
    g_assert_cmpstr(when_at(NOW + 365 * DAY, NOW).text, ==, "on 25 December 2027 at 12:00");
    g_assert_cmpstr(when_until(NOW + HOUR, NOW).text, ==, "until 13:00");
    g_assert_cmpstr(when_until(NOW + DAY, NOW).text, ==, "until tomorrow, 12:00");
    g_assert_cmpstr(when_span(NOW + HOUR, NOW + 12 * HOUR, NOW).text, ==, "today, 13:00–00:00");
    g_assert_cmpstr(when_span(NOW + 4 * DAY, NOW + 4 * DAY + HOUR, NOW).text, ==,
                    "29 December, 12:00–13:00");
    g_assert_cmpstr(when_span(NOW + 11 * HOUR, NOW + 14 * HOUR, NOW).text, ==,
                    "from today, 23:00 to tomorrow, 02:00");
    g_assert_cmpstr(when_until(G_MAXINT64, NOW).text, ==, "until 30 December 9999, 00:00");
    g_assert_cmpint(when_midnight(NOW), ==, NOW + 12 * HOUR);
    g_assert_cmpint(when_midnight(NOW + 12 * HOUR), ==, NOW + 36 * HOUR);
}

static void test_addresses_become_links(void)
{
#define LINK(address) "<a href=\"" address "\">" address "</a>"
    static const char *const cases[][2] = {
        {"<b>No</b> & none", "&lt;b&gt;No&lt;/b&gt; &amp; none"},
        {"See https://a.example/x?y=1&z=2.", "See " LINK("https://a.example/x?y=1&amp;z=2") "."},
        {"(http://a.example/b_(c)), «https://b.example»!",
         "(" LINK("http://a.example/b_(c)") "), «" LINK("https://b.example") "»!"},
        {"Тут: www.a.example…", "Тут: <a href=\"https://www.a.example\">www.a.example</a>…"},
        {"https://a.example/\"onclick", LINK("https://a.example/") "&quot;onclick"},
        {"file:///etc/passwd, https://, me@www.a.example",
         "file:///etc/passwd, https://, me@www.a.example"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *markup = web_address_markup(cases[i][0]);
        g_assert_cmpstr(markup, ==, cases[i][1]);
    }
}

static void keep_text(GMarkupParseContext *context, const char *text, gsize size, gpointer kept,
                      GError **error)
{
    g_string_append_len(kept, text, (gssize)size);
}

static void test_any_notice_keeps_its_text(void)
{
    static const char *const parts[] = {"https://", "www.", "a.example", "/", "(", ")", " ", "<a>",
                                        "&amp;",    "\"",   "'",         "я", ".", "…", "@", "%"};
    g_autoptr(GRand) dice = g_rand_new_with_seed(18);
    for (int round = 0; round < 500; round++) {
        g_autoptr(GString) text = g_string_new(NULL);
        g_autoptr(GString) kept = g_string_new(NULL);
        for (int i = 0; i < 12; i++)
            g_string_append(text, parts[g_rand_int_range(dice, 0, G_N_ELEMENTS(parts))]);
        g_autofree char *markup = web_address_markup(text->str);
        g_autofree char *document = g_strconcat("<p>", markup, "</p>", NULL);
        const GMarkupParser parser = {.text = keep_text};
        g_autoptr(GMarkupParseContext) context = g_markup_parse_context_new(&parser, 0, kept, NULL);
        g_assert_true(g_markup_parse_context_parse(context, document, -1, NULL));
        g_assert_cmpstr(kept->str, ==, text->str);
    }
}

static void test_a_message_hides_nothing(void)
{
    g_autoptr(Model) model = script_started("1", "1");
    script_set(&model->status->notice, "Welcome!");
    model->status->maintenance_start = NOW + 13 * HOUR;
    model->status->maintenance_end = NOW + 14 * HOUR;
    model_tell(model, TRUE, "A warning.");
    assert_shows(model, message, "A warning.");
    assert_shows(model, notice, "Welcome!");
    assert_shows(model, banner, "Planned maintenance: tomorrow, 01:00–02:00.");

    model->now = model->checked_at = NOW + 12 * HOUR - 1;
    model->now = model_next_wake(model);
    g_assert_cmpint(model->now, ==, NOW + 12 * HOUR);
    assert_shows(model, banner, "Planned maintenance: today, 01:00–02:00.");
}

static void test_a_notice_ends_on_time(void)
{
    g_autoptr(Model) model = script_started("1", "1");
    script_set(&model->status->notice, "Slow");
    model->status->notice_end = NOW + 5;
    assert_shows(model, notice, "Slow");
    model->now = model_next_wake(model);
    g_assert_cmpint(model->now, ==, NOW + 5);
    assert_shows(model, notice, NULL);
    g_assert_cmpint(model_next_wake(model), >, model->now);
}

int main(int argc, char **argv)
{
    g_setenv("TZ", "UTC", TRUE);
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/notices/times", test_times_are_said_as_people_say_them);
    g_test_add_func("/notices/links", test_addresses_become_links);
    g_test_add_func("/notices/any-text", test_any_notice_keeps_its_text);
    g_test_add_func("/notices/never-hidden", test_a_message_hides_nothing);
    g_test_add_func("/notices/end", test_a_notice_ends_on_time);
    return g_test_run();
}
