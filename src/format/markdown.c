#include "format/markdown.h"

#include "format/markdown_dialect.h"
#include "format/names.h"
#include "format/web_address.h"

#include <md4c.h>
#include <string.h>

#define MAX_LIST_DEPTH 6
#define SUMMARY_CHARACTERS 160
#define SUMMARY_SOURCE_BYTES 4000
#define FLAW_CHARACTERS 60

/* What md4c takes for text: footnotes, alerts, emoji, and comments with an empty line. */
#define FOREIGN "\\[\\^\\w+\\]|\\[![A-Z]+\\]|(?<!\\S):[a-z][a-z_]+:|<!--"
/* Also a link or a picture whose address has a space or is not closed, ![[file]] and ![text][ref].
 */
#define LABEL "\\[[^][\\n]*"
#define MISWRITTEN                                                                                 \
    "(?:!?" LABEL ")?\\]\\((?![^\\s()]*\\))[^\\n)]*\\)?|!\\[" LABEL "\\]\\]|!" LABEL "\\]" LABEL   \
    "\\]"

static const struct {
    MD_SPANTYPE span;
    const char *tag;
} styles[] = {{MD_SPAN_STRONG, "b"}, {MD_SPAN_EM, "i"}, {MD_SPAN_DEL, "s"}, {MD_SPAN_CODE, "tt"}};

typedef struct {
    GPtrArray *blocks;
    GPtrArray *flaws;    /* NULL when nobody asks for them */
    GRegex *unparsed;    /* finds flaws in text; NULL likewise */
    MarkdownBlock *open; /* takes the text that comes next; NULL between blocks */
    BlockKind kind;      /* of the next block */
    char marker[sizeof((MarkdownBlock){0}).marker];
    BlockTask task;
    BlockCell cell;
    guint tables;
    guint blocks_before_cell;
    guint depth, quotes;
    guint images;   /* that the text lies in; the outermost is the picture */
    gsize run_size; /* the bytes at the end of the open block's text that its markup lacks yet */
    gboolean in_comment, in_code_span;
    guint numbers[MAX_LIST_DEPTH + 1]; /* the next item's, plus one; 0 in a bulleted list */
    int styled[G_N_ELEMENTS(styles)];
    char *link;    /* the address that text belongs to now */
    gboolean in_a; /* its tag is open */
} MarkdownReader;

static void block_free(MarkdownBlock *block)
{
    g_string_free(block->markup, TRUE);
    g_string_free(block->text, TRUE);
    g_free(block->address);
    g_free(block->link);
    g_free(block);
}

static void flaw_free(MarkdownFlaw *flaw)
{
    g_free(flaw->text);
    g_free(flaw);
}

static void add_flaw(const MarkdownReader *reader, FlawKind kind, const char *text, gsize size)
{
    if (!reader->flaws)
        return;
    g_autofree char *valid = markdown_dialect_restore(text, size);
    g_autofree char *start =
        g_utf8_substring(valid, 0, MIN(g_utf8_strlen(valid, -1), FLAW_CHARACTERS));
    for (guint i = 0; i < reader->flaws->len; i++)
        if (g_str_equal(((const MarkdownFlaw *)reader->flaws->pdata[i])->text, start))
            return;
    MarkdownFlaw flaw = {kind, g_steal_pointer(&start)};
    g_ptr_array_add(reader->flaws, g_memdup2(&flaw, sizeof flaw));
}

static void find_flaws_in_run(const MarkdownReader *reader, const char *run)
{
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match(reader->unparsed, run, 0, &match);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *text = g_match_info_fetch(match, 0);
        gboolean is_foreign = g_match_info_get_match_count(match) > 1;
        add_flaw(reader, is_foreign ? FLAW_LITERAL : FLAW_ADDRESS, text, strlen(text));
    }
}

/*
 * A run is text of one style, which the parser may report in pieces. Each run carries its own tags,
 * so they nest properly whatever the parser reports.
 */
static void end_run(MarkdownReader *reader)
{
    MarkdownBlock *block = reader->open;
    if (!block || !reader->run_size)
        return;
    const char *run = block->text->str + block->text->len - reader->run_size;
    reader->run_size = 0;
    gboolean is_code = reader->in_code_span || block->kind == BLOCK_CODE;
    if (reader->unparsed && !is_code)
        find_flaws_in_run(reader, run);
    if (reader->link && !reader->in_a) {
        g_autofree char *tag = g_markup_printf_escaped("<a href=\"%s\">", reader->link);
        g_string_append(block->markup, tag);
        reader->in_a = TRUE;
    }
    for (gsize i = 0; i < G_N_ELEMENTS(styles); i++)
        if (reader->styled[i] > 0)
            g_string_append_printf(block->markup, "<%s>", styles[i].tag);
    g_autofree char *markup =
        is_code || reader->in_a ? g_markup_escape_text(run, -1) : web_address_markup(run);
    g_string_append(block->markup, markup);
    for (gsize i = G_N_ELEMENTS(styles); i-- > 0;)
        if (reader->styled[i] > 0)
            g_string_append_printf(block->markup, "</%s>", styles[i].tag);
}

static void close_link_tag(MarkdownReader *reader)
{
    end_run(reader);
    if (reader->open && reader->in_a)
        g_string_append(reader->open->markup, "</a>");
    reader->in_a = FALSE;
}

static void end_block(MarkdownReader *reader)
{
    /* The parser ends every line of code with a line break, and one may stand before a picture. */
    MarkdownBlock *block = reader->open;
    close_link_tag(reader);
    if (block && g_str_has_suffix(block->markup->str, "\n")) {
        g_string_truncate(block->markup, block->markup->len - 1);
        g_string_truncate(block->text, block->text->len - 1);
    }
    reader->open = NULL;
    reader->kind = reader->quotes > 0 ? BLOCK_QUOTE : BLOCK_PARAGRAPH;
}

static MarkdownBlock *open_block(MarkdownReader *reader)
{
    if (reader->open)
        return reader->open;
    MarkdownBlock *block = g_new0(MarkdownBlock, 1);
    block->kind = reader->kind;
    block->depth = MIN(reader->depth, MAX_LIST_DEPTH);
    g_strlcpy(block->marker, reader->marker, sizeof block->marker);
    block->task = reader->task;
    block->cell = reader->cell;
    block->markup = g_string_new(NULL);
    block->text = g_string_new(NULL);
    g_ptr_array_add(reader->blocks, block);
    reader->marker[0] = '\0';
    reader->task = TASK_NONE;
    return reader->open = block;
}

static void add_text(MarkdownReader *reader, const char *text, gsize size)
{
    /* White space beside a picture or a comment makes no paragraph. */
    for (; !reader->open && reader->kind != BLOCK_CODE && size && g_ascii_isspace(*text); size--)
        text++;
    if (!size)
        return;
    g_autofree char *valid = markdown_dialect_restore(text, size);
    g_string_append(open_block(reader)->text, valid);
    reader->run_size += strlen(valid);
}

static void begin_item(MarkdownReader *reader, const MD_BLOCK_LI_DETAIL *item)
{
    if (item->is_task)
        reader->task = item->task_mark == ' ' ? TASK_OPEN : TASK_DONE;
    guint *number = &reader->numbers[MIN(reader->depth, MAX_LIST_DEPTH)];
    if (*number == 0)
        g_strlcpy(reader->marker, "•", sizeof reader->marker);
    else
        g_snprintf(reader->marker, sizeof reader->marker, "%u.", (*number)++ - 1);
}

static gboolean is_full(const MarkdownReader *reader)
{
    return reader->blocks->len >= MARKDOWN_MAX_BLOCKS;
}

static int enter_block(MD_BLOCKTYPE type, void *detail, void *data)
{
    MarkdownReader *reader = data;
    reader->quotes += type == MD_BLOCK_QUOTE;
    end_block(reader);
    if (is_full(reader))
        return -1;

    if (type == MD_BLOCK_UL || type == MD_BLOCK_OL) {
        reader->depth++;
        reader->numbers[MIN(reader->depth, MAX_LIST_DEPTH)] =
            type == MD_BLOCK_OL ? ((MD_BLOCK_OL_DETAIL *)detail)->start + 1 : 0;
    } else if (type == MD_BLOCK_LI) {
        begin_item(reader, detail);
    } else if (type == MD_BLOCK_H) {
        reader->kind = ((MD_BLOCK_H_DETAIL *)detail)->level <= 2 ? BLOCK_HEADING : BLOCK_SUBHEADING;
    } else if (type == MD_BLOCK_CODE) {
        reader->kind = BLOCK_CODE;
    } else if (type == MD_BLOCK_HR) {
        reader->kind = BLOCK_RULE;
        open_block(reader);
    } else if (type == MD_BLOCK_TABLE) {
        reader->cell = (BlockCell){++reader->tables};
    } else if (type == MD_BLOCK_TH || type == MD_BLOCK_TD) {
        MD_ALIGN align = ((MD_BLOCK_TD_DETAIL *)detail)->align;
        reader->cell.align = align == MD_ALIGN_RIGHT ? 1 : align == MD_ALIGN_CENTER ? 0.5F : 0;
        reader->blocks_before_cell = reader->blocks->len;
    }
    return 0;
}

static int leave_block(MD_BLOCKTYPE type, void *detail, void *data)
{
    MarkdownReader *reader = data;
    if (type == MD_BLOCK_TH || type == MD_BLOCK_TD) {
        if (reader->blocks->len == reader->blocks_before_cell)
            open_block(reader);
        reader->cell.column++;
    } else if (type == MD_BLOCK_TR) {
        reader->cell = (BlockCell){reader->cell.table, reader->cell.row + 1};
    } else if (type == MD_BLOCK_TABLE) {
        reader->cell = (BlockCell){0};
    }
    reader->quotes -= type == MD_BLOCK_QUOTE;
    reader->depth -= type == MD_BLOCK_UL || type == MD_BLOCK_OL;
    if (type == MD_BLOCK_LI) {
        reader->marker[0] = '\0';
        reader->task = TASK_NONE;
    }
    end_block(reader);
    return 0;
}

static void change_span(MarkdownReader *reader, MD_SPANTYPE type, int step)
{
    end_run(reader);
    reader->in_code_span = type == MD_SPAN_CODE && step > 0;
    for (gsize i = 0; i < G_N_ELEMENTS(styles); i++)
        if (styles[i].span == type)
            reader->styled[i] += step;
    if (type == MD_SPAN_A) {
        close_link_tag(reader);
        g_clear_pointer(&reader->link, g_free);
    }
}

static char *address_of(const MD_ATTRIBUTE *attribute)
{
    g_autofree char *valid =
        attribute->size ? markdown_dialect_restore(attribute->text, attribute->size) : NULL;
    GString *address = g_string_new(valid);
    g_string_replace(address, "&amp;", "&", 0);
    return g_string_free(address, FALSE);
}

static void begin_picture(MarkdownReader *reader, const MD_SPAN_IMG_DETAIL *image)
{
    BlockKind around = reader->kind;
    end_block(reader);
    reader->kind = around;
    MarkdownBlock *block = open_block(reader);
    block->kind = BLOCK_PICTURE;
    block->address = address_of(&image->src);
    block->link = g_strdup(reader->link);
}

static int enter_span(MD_SPANTYPE type, void *detail, void *data)
{
    MarkdownReader *reader = data;
    change_span(reader, type, 1);
    if (type == MD_SPAN_IMG && reader->images++ == 0) {
        if (is_full(reader))
            return -1;
        begin_picture(reader, detail);
    } else if (type == MD_SPAN_A) {
        g_autofree char *address = address_of(&((MD_SPAN_A_DETAIL *)detail)->href);
        g_autoptr(GString) url = g_string_new(g_strstrip(address));
        g_string_replace(url, " ", "%20", 0);
        if (url_is_web(url->str))
            reader->link = g_strdup(url->str);
        else
            add_flaw(reader, FLAW_LINK, address, strlen(address));
    }
    return 0;
}

static int leave_span(MD_SPANTYPE type, void *detail, void *data)
{
    MarkdownReader *reader = data;
    change_span(reader, type, -1);
    if (type == MD_SPAN_IMG && --reader->images == 0) {
        close_link_tag(reader);
        reader->open = NULL;
    }
    return 0;
}

/* 0 for a name that notes are unlikely to use, which then stays as it was written. */
static gunichar decode_entity(const char *entity)
{
    static const struct {
        const char *name;
        gunichar character;
    } names[] = {
        {"&amp;", '&'},      {"&lt;", '<'},       {"&gt;", '>'},        {"&quot;", '"'},
        {"&apos;", '\''},    {"&nbsp;", 0xa0},    {"&laquo;", 0xab},    {"&raquo;", 0xbb},
        {"&ndash;", 0x2013}, {"&mdash;", 0x2014}, {"&hellip;", 0x2026}, {"&copy;", 0xa9},
    };
    if (entity[1] == '#') {
        gboolean hex = g_ascii_tolower(entity[2]) == 'x';
        gunichar character = (gunichar)g_ascii_strtoull(entity + 2 + hex, NULL, hex ? 16 : 10);
        return character != 0 && g_unichar_validate(character) ? character : 0xfffd;
    }
    for (gsize i = 0; i < G_N_ELEMENTS(names); i++)
        if (g_str_equal(entity, names[i].name))
            return names[i].character;
    return 0;
}

/* A tag or a comment that spans lines comes in several parts. */
static void read_html(MarkdownReader *reader, const char *text, gsize size)
{
    g_autofree char *tag = g_ascii_strdown(text, (gssize)size);
    if (reader->in_comment || g_str_has_prefix(tag, "<!--")) {
        end_run(reader);
        reader->in_comment = !g_str_has_suffix(tag, "-->");
    } else if (g_strv_contains((const char *[]){"<br>", "<br/>", "<br />", NULL}, tag)) {
        add_text(reader, "\n", 1);
    } else {
        if (tag[0] == '<' && tag[1] != '/')
            add_flaw(reader, FLAW_LITERAL, text, size);
        add_text(reader, text, size);
    }
}

static int read_text(MD_TEXTTYPE type, const MD_CHAR *text, MD_SIZE size, void *data)
{
    g_autofree char *entity = type == MD_TEXT_ENTITY ? g_strndup(text, size) : NULL;
    gunichar character = entity ? decode_entity(entity) : 0;
    char utf8[8];
    if (entity && !character)
        add_flaw(data, FLAW_LITERAL, text, size);
    if (character)
        add_text(data, utf8, (gsize)g_unichar_to_utf8(character, utf8));
    else if (type == MD_TEXT_HTML)
        read_html(data, text, size);
    else
        add_text(data, text, size);
    return 0;
}

static GPtrArray *parse(const char *source, gsize limit, GPtrArray *flaws)
{
    static const MD_PARSER parser = {
        .flags = MD_FLAG_NOHTMLBLOCKS | MD_FLAG_STRIKETHROUGH | MD_FLAG_TABLES | MD_FLAG_TASKLISTS,
        .enter_block = enter_block,
        .leave_block = leave_block,
        .enter_span = enter_span,
        .leave_span = leave_span,
        .text = read_text,
    };
    g_autoptr(GRegex) unparsed =
        flaws ? g_regex_new("(" FOREIGN ")|" MISWRITTEN, 0, 0, NULL) : NULL;
    MarkdownReader reader = {g_ptr_array_new_with_free_func((GDestroyNotify)block_free), flaws,
                             unparsed};
    gsize size = source ? strlen(source) : 0;
    if (size == 0)
        return reader.blocks;

    g_autofree char *adapted = markdown_dialect_adapt(source, MIN(size, limit));
    int stopped = md_parse(adapted, (MD_SIZE)strlen(adapted), &parser, &reader);
    end_block(&reader);
    g_free(reader.link);
    if (stopped || size > limit) {
        const MarkdownBlock *last =
            reader.blocks->len ? reader.blocks->pdata[reader.blocks->len - 1] : NULL;
        add_flaw(&reader, FLAW_CUT, last ? last->text->str : "", last ? last->text->len : 0);
        MarkdownReader rest = {.blocks = reader.blocks};
        add_text(&rest, "…", strlen("…"));
        end_block(&rest);
    }
    return reader.blocks;
}

GPtrArray *markdown_parse(const char *source)
{
    return parse(source, MARKDOWN_MAX_BYTES, NULL);
}

GPtrArray *markdown_find_flaws(const char *source)
{
    GPtrArray *flaws = g_ptr_array_new_with_free_func((GDestroyNotify)flaw_free);
    g_ptr_array_unref(parse(source, MARKDOWN_MAX_BYTES, flaws));
    return flaws;
}

char *markdown_summary(const char *source)
{
    g_autoptr(GPtrArray) blocks = parse(source, SUMMARY_SOURCE_BYTES, NULL);
    g_autoptr(GString) line = g_string_new(NULL);
    for (guint i = 0; i < blocks->len && g_utf8_strlen(line->str, -1) < SUMMARY_CHARACTERS; i++) {
        const MarkdownBlock *block = g_ptr_array_index(blocks, i);
        if ((block->kind != BLOCK_PARAGRAPH && block->kind != BLOCK_QUOTE) || block->cell.table)
            continue;
        if (line->len > 0)
            g_string_append(line, strchr(".!?:", line->str[line->len - 1]) ? " " : " · ");
        g_string_append(line, block->text->str);
    }
    g_strdelimit(line->str, "\r\n\t", ' ');
    if (g_utf8_strlen(line->str, -1) <= SUMMARY_CHARACTERS)
        return g_strdup(line->str);
    g_autofree char *start = g_utf8_substring(line->str, 0, SUMMARY_CHARACTERS);
    return g_strconcat(start, "…", NULL);
}
