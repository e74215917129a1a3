#include "format/markdown.h"

#include <string.h>

/* One line a block: its kind's letter, its depth, any marker, and its markup. */
static char *outline(const char *source)
{
    g_autoptr(GPtrArray) blocks = markdown_parse(source);
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < blocks->len; i++) {
        const MarkdownBlock *block = g_ptr_array_index(blocks, i);
        const char kind = "PHhQCRI"[block->kind];
        g_string_append_printf(text, "%s%c%u%s", i ? "|" : "", kind, block->depth, block->marker);
        if (block->task)
            g_string_append(text, block->task == TASK_DONE ? "[x]" : "[ ]");
        if (block->cell.table)
            g_string_append_printf(text, "(%u,%u,%g)", block->cell.row, block->cell.column,
                                   block->cell.align);
        if (block->address)
            g_string_append_printf(text, "(%s)", block->address);
        g_string_append_printf(text, " %s", block->markup->str);
    }
    return g_string_free(text, FALSE);
}

static void test_examples(void)
{
    static const char *const cases[][2] = {
        {NULL, ""},
        {"# Новое\n\none\r\ntwo\n### Small", "H0 Новое|P0 one\ntwo|h0 Small"},
        {"**a *b*** ~~c~~ `<d>`", "P0 <b>a </b><b><i>b</i></b> <s>c</s> <tt>&lt;d&gt;</tt>"},
        {"- a\n  - b\n- c\n\n3. d\n4. e", "P1• a|P2• b|P1• c|P13. d|P14. e"},
        {"- a\n\n  more\n-\n\nafter", "P1• a|P1 more|P0 after"},
        {"> said\n\n---\n```\nx\ny\n```", "Q0 said|R0 |C0 x\ny"},
        {"&laquo;&#1071;&#x42F;&raquo; &lt;b&gt; &bogus; &#0;",
         "P0 «ЯЯ» &lt;b&gt; &amp;bogus; \xef\xbf\xbd"},
        {"<span size='99999'>big</span> & <a href='x'>",
         "P0 &lt;span size=&apos;99999&apos;&gt;big&lt;/span&gt; &amp; &lt;a "
         "href=&apos;x&apos;&gt;"},
        {"[a](https://example.com/?x=1&y=2)",
         "P0 <a href=\"https://example.com/?x=1&amp;y=2\">a</a>"},
        {"see https://example.com",
         "P0 see <a href=\"https://example.com\">https://example.com</a>"},
        {"[a](file:///etc/passwd) [b](javascript:x) [c](/d) [e]() <steam://run/1>",
         "P0 a b c e steam://run/1"},
        {"![a map](https://example.com/map.png)", "I0(https://example.com/map.png) a map"},
        {"a\n![b](b.png)\n![](c.png)\nd", "P0 a|I0(b.png) b|I0(c.png) |P0 d"},
        {"- ![a ![b](b)](<a 1.png>)", "I1•(a 1.png) a b"},
        {"- [x] a\n- [ ] b\n- c", "P1•[x] a|P1•[ ] b|P1• c"},
        {"a  \nb\\\nc<BR/>d<!-- not\nthis -->e", "P0 a\nb\nc\nde"},
        {"Costs:\na|b\n-|-:\n1|2\n-|-",
         "P0 Costs:|P0(0,0,0) a|P0(0,1,1) b|P0(1,0,0) 1|P0(1,1,1) 2|P0(2,0,0) -|P0(2,1,1) -"},
        {"> a\r\n> |b|\r\n> |-|\r\n", "Q0 a|Q0(0,0,0) b"},
        {"```\na\n|b|\n|-|\n~c\n```", "C0 a\n|b|\n|-|\n~c"},
        {"~5 or ~10 s, ~1-~2\n~a~ `~/b` ~~c~~",
         "P0 ~5 or ~10 s, ~1-~2\n<s>a</s> <tt>~/b</tt> <s>c</s>"},
        {"\\~5 [a](https://e.com/~b)", "P0 ~5 <a href=\"https://e.com/~b\">a</a>"},
        {"<!-- draft -->\n\ntext", "P0 text"},
        {"| a | b |\n|:-:|--:|\n| ![c](c) d<br>e | |\n\nf",
         "P0(0,0,0.5) a|P0(0,1,1) b|I0(1,0,0.5)(c) c|P0(1,0,0.5) d\ne|P0(1,1,1) |P0 f"},
        {"||a|b|\n|-|-|-|\n|c||7|\n|||8|",
         "P0(0,0,0) |P0(0,1,0) a|P0(0,2,0) b|P0(1,0,0) c|P0(1,1,0) |P0(1,2,0) 7|P0(2,0,0) "
         "|P0(2,1,0) |P0(2,2,0) 8"},
        {"|`a\\|b` c\\||`||`|\n|-|-|\n\n`d\\|e`",
         "P0(0,0,0) <tt>a|b</tt> c||P0(0,1,0) <tt>||</tt>|P0 <tt>d\\|e</tt>"},
        {"- ```\n  |a\\||\n  |-|\n  ```", "C1• |a\\||\n|-|"},
        {"> |a|\n> |-|\n> # b\n> c", "Q0(0,0,0) a|H0 b|Q0 c"},
        {"- a\n  |b|\n  |-|\n  # c\n- d", "P1• a|P1(0,0,0) b|H1 c|P1• d"},
        {"[a](<https://e.com/My Rules.pdf>)", "P0 <a href=\"https://e.com/My%20Rules.pdf\">a</a>"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *got = outline(cases[i][0]);
        g_assert_cmpstr(got, ==, cases[i][1]);
    }
}

static void test_a_block_ends_a_table(void)
{
    static const char *const cases[][2] = {
        {"## b\nc", "H0 b|P0 c"},
        {"```\n\\|\n```", "C0 \\|"},
        {"~~~\nb\n~~~", "C0 b"},
        {"---\nb", "R0 |P0 b"},
        {"- `\\|`", "P1• <tt>\\|</tt>"},
        {"2. b", "P12. b"},
        {"> b\n> |c|\n> |-|", "Q0 b|Q0(0,0,0) c"},
        {"<!-- b -->\nc", "P0 c"},
        {"</details>", "P0 &lt;/details&gt;"},
        {"# b\n|c|\n|-|", "H0 b|P0(0,0,0) c"},
        {"#1\n-2\n**3**\n4.5", "P0(1,0,0) #1|P0(2,0,0) -2|P0(3,0,0) <b>3</b>|P0(4,0,0) 4.5"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *source = g_strconcat("|a|\r\n|-|\r\n", cases[i][0], NULL);
        g_autofree char *expected = g_strconcat("P0(0,0,0) a|", cases[i][1], NULL);
        g_autofree char *got = outline(source);
        g_assert_cmpstr(got, ==, expected);
    }
}

static void test_bare_addresses(void)
{
#define LINK(address) "<a href=\"" address "\">" address "</a>"
    static const char *const cases[][2] = {
        {"«https://e.com/rules», https://игра.рф/новости.",
         "P0 «" LINK("https://e.com/rules") "», " LINK("https://игра.рф/новости") "."},
        {"*https://e.com/a*&nbsp;b *https://e.com/c*\\\nd",
         "P0 <i>" LINK("https://e.com/a") "</i>\u00a0b <i>" LINK("https://e.com/c") "</i>\nd"},
        {"https://e.com/?a[]=1<!-- b -->c", "P0 " LINK("https://e.com/?a[]=1") "c"},
        {"www.e.com", "P0 <a href=\"https://www.e.com\">www.e.com</a>"},
        {"https://e.com/_a_/*b*/~c/~d\\_e?f&amp;g",
         "P0 " LINK("https://e.com/_a_/*b*/~c/~d_e?f&amp;g")},
        {"**https://e.com.** _https://e.com_",
         "P0 <b>" LINK("https://e.com") ".</b> <i>" LINK("https://e.com") "</i>"},
        {"|https://e.com|*a*|\n|-|-|", "P0(0,0,0) " LINK("https://e.com") "|P0(0,1,0) <i>a</i>"},
        {"[https://e.com/a_b](https://e.com/a_b) <https://e.com>",
         "P0 " LINK("https://e.com/a_b") " " LINK("https://e.com")},
        {"`https://e.com/_a`\n```\nhttps://e.com/_a\n```",
         "P0 <tt>https://e.com/_a</tt>|C0 https://e.com/_a"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *got = outline(cases[i][0]);
        g_assert_cmpstr(got, ==, cases[i][1]);
    }
}

static void test_summary(void)
{
    g_autofree char *summary = markdown_summary("# Title\nNew **cards** & more.\n- One\n- Two");
    g_assert_cmpstr(summary, ==, "New cards & more. One · Two");
}

static void test_flaws(void)
{
    static const char *const cases[][2] = {
        {"# A\n[b](https://e.com) &amp; `<c>` at 10:30:00<br>\n```\n<d> :e_f:\n```", ""},
        {"<u>a</u> <u>b</u> &rarr; [c](d.md) e[^1] :tada:\n> [!NOTE]",
         "<u> &rarr; d.md [^1] :tada: [!NOTE] "},
        {"![a](Снимок 1.png) ![[b.png]] [c](https://e.com/d e) ![f][g] [**h**](i j) [k](l",
         "![a](Снимок 1.png) ![[b.png]] [c](https://e.com/d e) ![f][g] ](i j) [k](l "},
        {"![a](<b c.png>) [d](<https://e.com/f g>) `![[h]] [i](j k)` [l] (m n) \\[o](p)", ""},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GPtrArray) flaws = markdown_find_flaws(cases[i][0]);
        g_autoptr(GString) all = g_string_new(NULL);
        for (guint n = 0; n < flaws->len; n++)
            g_string_append_printf(all, "%s ", ((const MarkdownFlaw *)flaws->pdata[n])->text);
        g_assert_cmpstr(all->str, ==, cases[i][1]);
    }
}

static void test_long_text_is_cut(void)
{
    static const char *const lines[] = {"- item\n", "длинное слово "};
    for (gsize i = 0; i < G_N_ELEMENTS(lines); i++) {
        g_autoptr(GString) source = g_string_new(NULL);
        while (source->len < 1000000)
            g_string_append(source, lines[i]);
        g_autoptr(GPtrArray) blocks = markdown_parse(source->str);
        const MarkdownBlock *first = g_ptr_array_index(blocks, 0);
        const MarkdownBlock *last = g_ptr_array_index(blocks, blocks->len - 1);
        g_assert_cmpuint(blocks->len, <=, MARKDOWN_MAX_BLOCKS + 1);
        g_assert_cmpuint(first->text->len, <=, MARKDOWN_MAX_BYTES + 3);
        g_assert_cmpstr(last->text->str, ==, "…");
    }
}

static void check_tag(GMarkupParseContext *context, const char *name, const char **attributes,
                      const char **values, gpointer data, GError **error)
{
    g_assert_true(g_strv_contains((const char *[]){"m", "a", "b", "i", "s", "tt", NULL}, name));
    g_assert_cmpuint(g_strv_length((char **)attributes), ==, g_str_equal(name, "a"));
    if (attributes[0])
        g_assert_true(g_ascii_strncasecmp(values[0], "http", 4) == 0);
}

static void test_any_text_gives_only_our_tags(void)
{
    static const char *const parts[] = {
        "*",
        "**",
        "_",
        "`",
        "~~",
        "[",
        "]",
        "(",
        ")",
        "<",
        ">",
        "&",
        "\"",
        "\n",
        "\n\n",
        "- ",
        "1. ",
        "# ",
        "> ",
        " ",
        "\\",
        "я",
        "\xff",
        "\x01",
        "!",
        "&#xFFFF;",
        "&#xD800;",
        "```",
        "<b>",
        "](https://e.com)",
        "http://e.com/",
        "![",
        "|",
        "\n|-|-|\n",
        "<!--",
        "-->",
        "<br>",
        "[x] ",
        "www.e.com",
    };
    static const GMarkupParser parser = {.start_element = check_tag};
    g_autoptr(GRand) dice = g_rand_new_with_seed(1);
    for (int run = 0; run < 5000; run++) {
        g_autoptr(GString) source = g_string_new(NULL);
        for (int i = 0; i < 30; i++)
            g_string_append(source, parts[g_rand_int_range(dice, 0, G_N_ELEMENTS(parts))]);
        g_autoptr(GPtrArray) blocks = markdown_parse(source->str);
        for (guint i = 0; i < blocks->len; i++) {
            const MarkdownBlock *block = g_ptr_array_index(blocks, i);
            g_autofree char *document = g_strconcat("<m>", block->markup->str, "</m>", NULL);
            g_autoptr(GMarkupParseContext) context =
                g_markup_parse_context_new(&parser, 0, NULL, NULL);
            g_autoptr(GError) error = NULL;
            g_markup_parse_context_parse(context, document, -1, &error);
            g_assert_no_error(error);
        }
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/markdown/examples", test_examples);
    g_test_add_func("/markdown/table-end", test_a_block_ends_a_table);
    g_test_add_func("/markdown/addresses", test_bare_addresses);
    g_test_add_func("/markdown/summary", test_summary);
    g_test_add_func("/markdown/flaws", test_flaws);
    g_test_add_func("/markdown/long", test_long_text_is_cut);
    g_test_add_func("/markdown/any-text", test_any_text_gives_only_our_tags);
    return g_test_run();
}
