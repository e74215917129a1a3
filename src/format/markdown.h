/*
 * Notes and news, from untrusted Markdown to blocks that labels can show. The dialect is that of a
 * release on GitHub: tables, task lists, strike-through, and a line break wherever a line ends.
 *
 * The only tags in a block's markup are those made here: b, i, s, tt, and a with an http(s)
 * address. HTML in the source stays text, but for <br> and comments.
 */
#pragma once

#include <glib.h>

/* Beyond these, the text ends in an ellipsis, so that no document can stall the window. */
#define MARKDOWN_MAX_BYTES 60000
#define MARKDOWN_MAX_BLOCKS 1000

typedef enum {
    BLOCK_PARAGRAPH,
    BLOCK_HEADING,
    BLOCK_SUBHEADING,
    BLOCK_QUOTE,
    BLOCK_CODE,
    BLOCK_RULE,
    BLOCK_PICTURE, /* its text is its description */
} BlockKind;

typedef enum {
    TASK_NONE,
    TASK_OPEN,
    TASK_DONE,
} BlockTask;

/* The cell that a block lies in. Every cell has at least one block. */
typedef struct {
    guint table;       /* from 1; 0 outside of any */
    guint row, column; /* row 0 is the header */
    float align;       /* 0 for left, to 1 for right */
} BlockCell;

typedef struct {
    BlockKind kind;
    guint depth;     /* how many lists it lies in */
    char marker[16]; /* "•" or "3." where it begins an item, else empty */
    BlockTask task;  /* of the item that it begins */
    BlockCell cell;
    GString *markup; /* for GtkLabel */
    GString *text;   /* the same with no tags or escapes */
    char *address;   /* of a picture, as it was written */
    char *link;      /* where a picture leads; http(s) or NULL */
} MarkdownBlock;

/* What the window does not show as its author meant it. */
typedef enum {
    FLAW_LITERAL, /* HTML, a footnote and the like: it stays as it was typed */
    FLAW_ADDRESS, /* a link or a picture that is written wrongly: likewise */
    FLAW_LINK,    /* not to a web address: only its text shows */
    FLAW_CUT,     /* the text is too long; the last words that show */
} FlawKind;

typedef struct {
    FlawKind kind;
    char *text;
} MarkdownFlaw;

/* An array of MarkdownBlock that frees them. NULL is an empty document. */
GPtrArray *markdown_parse(const char *source);
/* An array of MarkdownFlaw that frees them, with each one once. */
GPtrArray *markdown_find_flaws(const char *source);
/* The beginning of the text as one plain line; headings, tables and pictures aside. */
char *markdown_summary(const char *source);
