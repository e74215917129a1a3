#include "term/call_private.h"
#include "term/exit.h"
#include "term/help.h"
#include "term/parse.h"
#include "term/term.h"

static const Command push = {
    .name = "push",
    .arguments = "REPO BUILD",
    .summary = "Publish a build",
    .options = (const Option[]){{"version", "V", "The name", OPTION_REQUIRED},
                                {"keep", "GLOB", "A player's file", OPTION_REPEATS},
                                {"rollout", "PERCENT", "The share"},
                                {"dry-run", NULL, "Write nothing"},
                                {0}},
    .examples = "tool push repo build --version 1",
};
static const Command play = {.name = "play", .arguments = "[-- ARG...]", .summary = "Play"};
static const Command key_add = {
    .name = "key add", .arguments = "[NAME [FILE...]]", .summary = "Add"};
static const Program program = {
    .name = "tool",
    .summary = "A tool",
    .options = (const Option[]){{"dir", "DIR", "The folder"}, {0}},
    .commands = (const Command *const[]){&push, &play, &key_add, NULL},
};

static Call *parse(const char *line, GError **error)
{
    g_auto(GStrv) words = NULL;
    g_assert_true(g_shell_parse_argv(line, NULL, &words, NULL));
    g_autoptr(Call) call = call_new(&program);
    if (!parse_command_line(call, (const char *const *)words + 1, error))
        return NULL;
    return g_steal_pointer(&call);
}

static void assert_words(const char *const *words, const char *expected)
{
    g_autofree char *joined = g_strjoinv("|", (char **)words);
    g_assert_cmpstr(joined, ==, expected);
}

static void test_options_stand_anywhere(void)
{
    const char *pieces[] = {"--version 'бета 1'", "--dir=a=b", "--dry-run", "--keep x --keep y"};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 200; round++) {
        const char *fixed[] = {"tool", "push", "repo", "сборка"};
        int places[G_N_ELEMENTS(pieces)];
        for (gsize i = 0; i < G_N_ELEMENTS(pieces); i++)
            places[i] = g_rand_int_range(random, 0, G_N_ELEMENTS(fixed));
        g_autoptr(GString) line = g_string_new(NULL);
        for (int at = 0; at < (int)G_N_ELEMENTS(fixed); at++) {
            g_string_append_printf(line, " %s", fixed[at]);
            for (gsize i = 0; i < G_N_ELEMENTS(pieces); i++)
                g_string_append_printf(line, " %s", places[i] == at ? pieces[i] : "");
        }
        g_autoptr(Call) call = parse(line->str, NULL);
        g_assert_true(call && call->command == &push);
        g_assert_cmpstr(call_argument(call, 1), ==, "сборка");
        g_assert_null(call_argument(call, 2));
        g_assert_cmpstr(call_value(call, "version"), ==, "бета 1");
        g_assert_cmpstr(call_value(call, "dir"), ==, "a=b");
        g_assert_true(call_has(call, "dry-run"));
        g_assert_false(call_has(call, "rollout"));
        assert_words(call_values(call, "keep"), "x|y");
    }
}

static void test_dashes_end_the_options(void)
{
    g_autoptr(Call) game = parse("tool play -- --help -x '' --", NULL);
    assert_words(call_rest(game), "--help|-x||--");
    g_assert_false(call_has(game, "help"));

    g_autoptr(Call) odd_name = parse("tool push --version 1 -- --repo -b", NULL);
    g_assert_cmpstr(call_argument(odd_name, 0), ==, "--repo");
    assert_words(call_rest(odd_name), "");
}

static void test_two_word_command(void)
{
    g_autoptr(Call) call = parse("tool key --dir d add ci a b", NULL);
    g_assert_true(call->command == &key_add);
    g_assert_cmpstr(call_argument(call, 2), ==, "b");
}

static void test_refusals(void)
{
    const struct {
        const char *line, *says;
    } cases[] = {
        {"tool", "No command"},
        {"tool psuh", "Did you mean “push”?"},
        {"tool PLAY", "Did you mean “play”?"},
        {"tool frobnicate", "tool --help"},
        {"tool key", "key add"},
        {"tool --dri x play", "Did you mean --dir?"},
        {"tool push a b --dry", "Did you mean --dry-run?"},
        {"tool play --", NULL},
        {"tool play --=", "no option"},
        {"tool --dry-run play", "tool play --help"},
        {"tool play -d", "two dashes"},
        {"tool push a b", "--version V"},
        {"tool push a --version 1", "BUILD is missing"},
        {"tool push '' b --version 1", "REPO is missing"},
        {"tool push a b hunter2 --version 1", "too many"},
        {"tool play hunter2", "[-- ARG...]"},
        {"tool play --password=hunter2", "no option --password"},
        {"tool push a b --version", "needs a value"},
        {"tool push a b --version ''", "needs a value"},
        {"tool push a b --version --dry-run", "needs a value"},
        {"tool push a b --version 1 --version 2", "only once"},
        {"tool push a b --version 1 --dry-run=no", "takes no value"},
        {"tool push --help", NULL},
        {"tool help push", NULL},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_test_message("%s", cases[i].line);
        g_autoptr(GError) error = NULL;
        g_autoptr(Call) call = parse(cases[i].line, &error);
        g_assert_cmpint(call == NULL, ==, cases[i].says != NULL);
        if (call)
            continue;
        g_assert_cmpint(exit_code_for(error), ==, 2);
        g_assert_nonnull(strstr(error->message, cases[i].says));
        g_assert_null(strstr(error->message, "hunter2"));
    }
}

static void test_numbers(void)
{
    g_autoptr(Call) call = parse("tool push a b --version 2M --rollout 101", NULL);
    gint64 number = 7;
    g_assert_true(call_number(call, "keep", 0, 100, &number, NULL));
    g_assert_false(call_number(call, "rollout", 0, 100, &number, NULL));
    g_assert_cmpint(number, ==, 7);
    g_assert_true(call_number(call, "rollout", 0, 101, &number, NULL));
    g_assert_cmpint(number, ==, 101);
}

static void test_help(void)
{
    g_autofree char *text = help_text(&program, &push, 79);
    g_assert_true(g_str_has_prefix(text, "Usage: tool push REPO BUILD --version V [OPTION...]\n"));
    g_assert_nonnull(strstr(text, "  --keep GLOB...     A player's file\n"));
    g_assert_nonnull(strstr(text, "--dir DIR"));
    g_assert_true(g_str_has_suffix(text, "Examples:\n  tool push repo build --version 1\n"));
}

static void test_exit_codes(void)
{
    const int expected[] = {1, 2, 2, 1, 3, 4, 5, 6, 6, 7, 8, 9, 130};
    for (int code = FAIL_OTHER; code <= FAIL_CANCELLED; code++) {
        g_autoptr(GError) error = g_error_new_literal(FAIL_DOMAIN, code, "");
        g_assert_cmpint(exit_code_for(error), ==, expected[code]);
    }
    g_autoptr(GError) foreign = g_error_new_literal(G_FILE_ERROR, G_FILE_ERROR_PIPE, "");
    g_assert_cmpint(exit_code_for(foreign), ==, 1);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/parse/options-stand-anywhere", test_options_stand_anywhere);
    g_test_add_func("/parse/dashes-end-the-options", test_dashes_end_the_options);
    g_test_add_func("/parse/two-word-command", test_two_word_command);
    g_test_add_func("/parse/refusals", test_refusals);
    g_test_add_func("/parse/numbers", test_numbers);
    g_test_add_func("/parse/help", test_help);
    g_test_add_func("/parse/exit-codes", test_exit_codes);
    return g_test_run();
}
