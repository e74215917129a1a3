#include "engine/play/token_prints.h"

#include "base/digest.h"

#include <string.h>

#define PIECE_SIZE 16
#define PRINT_DIGITS 16

/* One letter for the size, which is less only for a very short token, and part of the hash. */
typedef struct {
    char text[1 + PRINT_DIGITS + 1];
} Print;

static Print print_of(const char *piece, gsize size)
{
    Digest hash = digest_of(piece, size);
    Print print = {{(char)('A' + size)}};
    memcpy(print.text + 1, digest_hex(&hash).text, PRINT_DIGITS);
    return print;
}

static void add_pieces(GString *prints, const char *token)
{
    gsize length = strlen(token);
    gsize size = MIN(length, PIECE_SIZE);
    for (gsize at = 0; at < length; at += size)
        g_string_append_printf(prints, "%s\n", print_of(token + MIN(at, length - size), size).text);
}

void token_prints_add(GString *prints, const char *token)
{
    g_autofree char *escaped = g_uri_escape_string(token, NULL, FALSE);
    add_pieces(prints, token);
    if (!g_str_equal(escaped, token))
        add_pieces(prints, escaped);
}

static gboolean is_token_letter(char letter)
{
    return g_ascii_isalnum(letter) || (letter && strchr("-._~+/%\\", letter));
}

/* What is left of a token around a piece is too short to be known by itself. */
static void mark_word(const char *text, gsize from, gsize to, guint8 *secret)
{
    while (from > 0 && !secret[from - 1] && is_token_letter(text[from - 1]))
        from--;
    while (!secret[to] && (is_token_letter(text[to]) || text[to] == '='))
        to++;
    memset(secret + from, TRUE, to - from);
}

char *token_prints_hide(const char *prints, const char *text)
{
    g_auto(GStrv) lines = g_strsplit(prints, "\n", -1);
    g_autoptr(GHashTable) known = g_hash_table_new(g_str_hash, g_str_equal);
    gboolean sizes[PIECE_SIZE + 1] = {0};
    for (GStrv line = lines; *line; line++)
        if (**line > 'A' && **line <= 'A' + PIECE_SIZE && g_hash_table_add(known, *line))
            sizes[**line - 'A'] = TRUE;

    gsize length = strlen(text);
    g_autofree guint8 *secret = g_malloc0(length + 1);
    for (gsize size = 1; size <= PIECE_SIZE; size++)
        for (gsize at = 0; sizes[size] && at + size <= length; at++)
            if (g_hash_table_contains(known, print_of(text + at, size).text))
                mark_word(text, at, at + size, secret);

    GString *safe = g_string_sized_new(length);
    for (gsize at = 0; at < length; at++) {
        if (!secret[at])
            g_string_append_c(safe, text[at]);
        else if (!secret[at + 1])
            g_string_append(safe, "[hidden]");
    }
    return g_string_free(safe, FALSE);
}
