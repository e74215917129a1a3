#include "format/texts.h"

#include <string.h>

typedef struct {
    char *language, *text;
} Translation;

struct Texts {
    GArray *all; /* Translation, sorted by language */
};

static void translation_clear(gpointer data)
{
    Translation *translation = data;
    g_free(translation->language);
    g_free(translation->text);
}

guint texts_count(const Texts *texts)
{
    return texts ? texts->all->len : 0;
}

const char *texts_language_at(const Texts *texts, guint index)
{
    return g_array_index(texts->all, Translation, index).language;
}

const char *texts_text_at(const Texts *texts, guint index)
{
    return g_array_index(texts->all, Translation, index).text;
}

void texts_set(Texts **texts, const char *language, const char *text)
{
    if (!*texts) {
        *texts = g_new(Texts, 1);
        (*texts)->all = g_array_new(FALSE, FALSE, sizeof(Translation));
        g_array_set_clear_func((*texts)->all, translation_clear);
    }
    /* Copied first, as the arguments may be the strings that are about to be replaced. */
    Translation translation = {g_strdup(language), g_strdup(text)};
    GArray *all = (*texts)->all;
    guint at = 0;
    while (at < all->len && strcmp(texts_language_at(*texts, at), language) < 0)
        at++;
    if (at < all->len && g_str_equal(texts_language_at(*texts, at), language))
        g_array_remove_index(all, at);
    if (translation.text)
        g_array_insert_val(all, at, translation);
    else
        translation_clear(&translation);
}

static const char *find(const Texts *texts, const char *language)
{
    for (guint i = 0; language && i < texts_count(texts); i++)
        if (g_str_equal(texts_language_at(texts, i), language))
            return texts_text_at(texts, i);
    return NULL;
}

const char *texts_get(const Texts *texts, const char *language)
{
    const char *text = find(texts, language);
    if (!text)
        text = find(texts, TEXTS_FALLBACK);
    return text || !texts_count(texts) ? text : texts_text_at(texts, 0);
}

Texts *texts_copy(const Texts *texts)
{
    Texts *copy = NULL;
    for (guint i = 0; i < texts_count(texts); i++)
        texts_set(&copy, texts_language_at(texts, i), texts_text_at(texts, i));
    return copy;
}

void texts_free(Texts *texts)
{
    if (!texts)
        return;
    g_array_unref(texts->all);
    g_free(texts);
}
