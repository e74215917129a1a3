#include "format/markdown_dialect.h"

#include "format/web_address.h"

#include <string.h>

/* What stands before a line's own text in a quote or a list. */
#define MARGIN " \t>"
#define LIST_MARKERS "-+*.)0123456789"
/* The start of a heading, a list item, a rule or a block of HTML. */
#define BLOCK_START                                                                                \
    "^(?:(?:#{1,6}|[-+*]|\\d{1,9}[.)])(?:\\s|$)|([-*_])(?:\\s*\\1){2,}\\s*$|<!--|</?\\w[^|]*$)"
/* One byte of Markdown's own that ends a bare address. */
#define ADDRESS_END "[|`]|(?<=[_*~])(?:\\\\|&(?=#?\\w+;))"

/* Stand-ins, from U+FDD0 on, which Unicode keeps for such use. */
#define PLAIN_TILDE "\xef\xb7\x90"
#define PLAIN_UNDERSCORE "\xef\xb7\x91"
#define PLAIN_STAR "\xef\xb7\x92"
#define PLAIN_PIPE "\xef\xb7\x93"
#define NOTHING "\xef\xb7\x94"

static gboolean is_blank(const char *line)
{
    return !line[strspn(line, MARGIN "\r")];
}

static gboolean is_table_rule(const char *line)
{
    const char *text = line + strspn(line, MARGIN);
    return !text[strspn(text, "|-: \t\r")] && strchr(text, '|') && strchr(text, '-') &&
           !g_str_has_prefix(text, "- ");
}

static guint quote_depth(const char *line)
{
    guint depth = 0;
    for (gsize i = strspn(line, MARGIN); i-- > 0;)
        depth += line[i] == '>';
    return depth;
}

static gboolean ends_table(const char *line, const char *rule)
{
    const char *text = line + strspn(line, MARGIN);
    return is_blank(line) || quote_depth(line) != quote_depth(rule) ||
           (*text != '|' && g_regex_match_simple(BLOCK_START, text, 0, 0));
}

/* `fence` is the character of the code block that is open, or 0. */
static int fence_after(const char *line, int fence)
{
    const char *text = line + strspn(line, fence ? MARGIN : MARGIN LIST_MARKERS);
    gboolean is_fence = g_str_has_prefix(text, "~~~") ||
                        (g_str_has_prefix(text, "```") && !strchr(text + strspn(text, "`"), '`'));
    if (!is_fence || (fence && fence != *text))
        return fence;
    return fence ? 0 : (guchar)*text;
}

/* Marks at an address's end stay, as they may close emphasis around it. */
static GString *protect_addresses(const char *line)
{
    GString *out = g_string_new(NULL);
    static GRegex *ends;
    if (g_once_init_enter(&ends))
        g_once_init_leave(&ends, g_regex_new(ADDRESS_END, 0, 0, NULL));
    g_autofree char *words = g_regex_replace_literal(ends, line, -1, 0, " ", 0, NULL);
    int done = 0;
    for (int start = 0, end = 0; words && web_address_find(words, &start, &end); start = end) {
        while (strchr("_*~.,:;!?", line[end - 1]))
            end--;
        for (int at = start; at < end; at++) {
            if (!strchr("_*~", line[at]) || line[at - 1] == '\\')
                continue;
            g_string_append_len(out, line + done, at - done);
            g_string_append(out, line[at] == '_'   ? PLAIN_UNDERSCORE
                                 : line[at] == '*' ? PLAIN_STAR
                                                   : PLAIN_TILDE);
            done = at + 1;
        }
    }
    return g_string_append(out, line + done);
}

/* One tilde strikes out up to the next, if neither has a space on its inner side. */
static void append_with_tildes(GString *out, const char *line)
{
    const char *rest = line;
    for (const char *at = strchr(line, '~'); at; at = strchr(at, '~')) {
        gsize run = strspn(at, "~");
        const char *next = strchr(at + run, '~');
        if (run > 1 || (at > line && at[-1] == '\\')) {
            at += run;
        } else if (next && next[1] != '~' && !g_ascii_isspace(at[1]) &&
                   !g_ascii_isspace(next[-1]) && !g_ascii_isdigit(next[1])) {
            at = next + 1;
        } else {
            g_string_append_len(out, rest, at - rest);
            g_string_append(out, PLAIN_TILDE);
            rest = ++at;
        }
    }
    g_string_append_printf(out, "%s\n", rest);
}

static void append_line(GString *out, const char *line, gboolean is_row)
{
    g_autoptr(GString) text = protect_addresses(line);
    if (is_row) {
        g_string_replace(text, "\\|", PLAIN_PIPE, 0);
        /* Matches do not overlap, so ||| takes a second pass. */
        for (int pass = 0; pass < 2; pass++)
            g_string_replace(text, "||", "|" NOTHING "|", 0);
    }
    append_with_tildes(out, text->str);
}

/* It stays within the quote that `neighbour` lies in. */
static void append_blank_line(GString *out, const char *neighbour)
{
    g_string_append_printf(out, "%.*s\n", (int)strspn(neighbour, MARGIN), neighbour);
}

static void append_rule(GString *out, const char *line)
{
    for (; *line; line++)
        g_string_append_len(out, *line == '-' ? "---" : line,
                            *line == '-' && line[1] != '-' ? 3 : 1);
}

char *markdown_dialect_adapt(const char *source, gsize size)
{
    g_autofree char *valid = g_utf8_make_valid(source, (gssize)size);
    g_auto(GStrv) lines = g_strsplit(valid, "\n", -1);
    GString *out = g_string_sized_new(size);
    int fence = 0;
    const char *rule = NULL; /* of the table that is open */
    for (guint i = 0; lines[i]; i++) {
        fence = fence_after(lines[i], fence);
        if (rule && (fence || ends_table(lines[i], rule))) {
            append_blank_line(out, rule);
            rule = NULL;
        }
        if (fence || rule || !lines[i + 1] || !strchr(lines[i], '|') ||
            !is_table_rule(lines[i + 1])) {
            append_line(out, lines[i], rule != NULL);
            continue;
        }
        if (i > 0 && !is_blank(lines[i - 1]))
            append_blank_line(out, lines[i]);
        append_line(out, lines[i], TRUE);
        rule = lines[++i];
        append_rule(out, rule);
        g_string_append_c(out, '\n');
    }
    return g_string_free(out, FALSE);
}

char *markdown_dialect_restore(const char *text, gsize size)
{
    static const char *const stand_ins[][2] = {
        {PLAIN_TILDE, "~"}, {PLAIN_UNDERSCORE, "_"}, {PLAIN_STAR, "*"},
        {PLAIN_PIPE, "|"},  {NOTHING, ""},
    };
    g_autofree char *valid = g_utf8_make_valid(text, (gssize)size);
    GString *plain = g_string_new(valid);
    for (gsize i = 0; i < G_N_ELEMENTS(stand_ins); i++)
        g_string_replace(plain, stand_ins[i][0], stand_ins[i][1], 0);
    return g_string_free(plain, FALSE);
}
