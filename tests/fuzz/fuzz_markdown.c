#include "format/markdown.h"
#include "fuzz.h"

#include <string.h>

void fuzz_seed(GPtrArray *seeds)
{
    static const char sample[] = "# A\n- [x] **b** <!-- c --> [![d](e.png)](https://e.com)<br>\n\n"
                                 "| f | g |\n|:-|-:|\n| ~~h~~ | &amp; www.e.com |\n\n> `i`\n";
    g_ptr_array_add(seeds, g_bytes_new_static(sample, strlen(sample)));
}

static void assert_well_formed(const char *markup)
{
    static const GMarkupParser parser = {0};
    g_autofree char *document = g_strconcat("<m>", markup, "</m>", NULL);
    g_autoptr(GMarkupParseContext) context = g_markup_parse_context_new(&parser, 0, NULL, NULL);
    g_assert_true(g_markup_parse_context_parse(context, document, -1, NULL));
}

void fuzz_one(GBytes *input)
{
    gsize size = 0;
    const char *data = g_bytes_get_data(input, &size);
    g_autofree char *source = g_utf8_make_valid(size ? data : "", (gssize)size);
    g_autoptr(GPtrArray) blocks = markdown_parse(source);
    for (guint i = 0; i < blocks->len; i++)
        assert_well_formed(((const MarkdownBlock *)blocks->pdata[i])->markup->str);
    g_ptr_array_unref(markdown_find_flaws(source));
    g_free(markdown_summary(source));
}
