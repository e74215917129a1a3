#include "format/base64.h"

#include <string.h>

GBytes *base64_parse(const char *text)
{
    if (!text)
        return NULL;
    gsize length = strspn(text, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "+/-_");
    const char *padding = &"==="[3 - (4 - length % 4) % 4];
    if (length % 4 == 1 || (text[length] && !g_str_equal(text + length, padding)))
        return NULL;

    g_autofree char *standard = g_strconcat(text, text[length] ? "" : padding, NULL);
    g_strdelimit(g_strdelimit(standard, "-", '+'), "_", '/');
    gsize size = 0;
    guchar *data = g_base64_decode(standard, &size);
    return g_bytes_new_take(data, size);
}

char *base64_write(GBytes *bytes)
{
    return g_base64_encode(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
}
