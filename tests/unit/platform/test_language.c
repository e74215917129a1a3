#include "base/fail.h"
#include "platform/environment.h"
#include "platform/language.h"

#define ENGLISH "No sign-in is saved. Sign in again."
#define RUSSIAN "Данные для входа не сохранены. Войдите снова."

static const char *const variables[] = {"LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"};

static void start_with(const char *const *values)
{
    for (gsize i = 0; i < G_N_ELEMENTS(variables); i++) {
        g_autofree char *note = g_strconcat("OUTRIDER_SAVED_", variables[i], NULL);
        g_unsetenv(note);
        if (values[i])
            g_setenv(variables[i], values[i], TRUE);
        else
            g_unsetenv(variables[i]);
    }
    language_start();
}

static void test_variables(void)
{
    static const struct {
        const char *values[G_N_ELEMENTS(variables)];
        const char *text;
    } cases[] = {
        {{"ru", NULL, NULL, "C"}, RUSSIAN},
        {{"en", NULL, NULL, "ru_RU.UTF-8"}, ENGLISH},
        {{NULL, NULL, NULL, "ru_RU.UTF-8"}, RUSSIAN},
        {{NULL, "C", NULL, "ru_RU.UTF-8"}, ENGLISH},
        {{"ru_RU", "C", NULL, NULL}, RUSSIAN},
        {{"rue", NULL, NULL, "de_DE.UTF-8"}, ENGLISH},
        {{"de:ru:en", NULL, NULL, "C.UTF-8"}, RUSSIAN},
        {{"", "", "ru_RU.KOI8-R", "en_US.UTF-8"}, RUSSIAN},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        start_with(cases[i].values);
        g_assert_cmpstr(_(ENGLISH), ==, cases[i].text);
    }
}

static gpointer translate_until_stopped(gpointer stop)
{
    while (!g_atomic_int_get((int *)stop)) {
        const char *text = _(ENGLISH);
        g_assert_true(g_str_equal(text, ENGLISH) || g_str_equal(text, RUSSIAN));
    }
    return NULL;
}

static void test_live_switch(void)
{
    start_with((const char *[]){NULL, NULL, NULL, "C"});
    int stop = FALSE;
    GThread *reader = g_thread_new("reader", translate_until_stopped, &stop);
    for (int i = 0; i < 2000; i++)
        g_assert_true(language_choose(i % 2 ? "en" : "ru"));
    g_atomic_int_set(&stop, TRUE);
    g_thread_join(reader);

    g_assert_true(language_choose("ru"));
    g_assert_false(language_choose("de"));
    g_assert_cmpstr(language_current(), ==, "ru");
    g_assert_cmpstr(_(ENGLISH), ==, RUSSIAN);
    g_auto(GStrv) environment = environment_of_user();
    g_assert_null(g_environ_getenv(environment, "LANGUAGE"));

    g_assert_true(language_choose(NULL));
    g_assert_cmpstr(language_current(), ==, "en");
    g_assert_cmpstr(_(ENGLISH), ==, ENGLISH);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/language/variables", test_variables);
    g_test_add_func("/language/live-switch", test_live_switch);
    return g_test_run();
}
