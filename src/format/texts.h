/* One text in several languages. NULL is a valid, empty Texts everywhere. */
#pragma once

#include <glib.h>

#define TEXTS_MAX_LANGUAGES 100
#define TEXTS_FALLBACK "en"

typedef struct Texts Texts;

/* Makes *texts when it is NULL. A NULL text removes the language. */
void texts_set(Texts **texts, const char *language, const char *text);
/* In `language` (which may be NULL), else in English, else in any; NULL when there is none. */
const char *texts_get(const Texts *texts, const char *language);

/* Sorted by language. */
guint texts_count(const Texts *texts);
const char *texts_language_at(const Texts *texts, guint index);
const char *texts_text_at(const Texts *texts, guint index);

Texts *texts_copy(const Texts *texts);
void texts_free(Texts *texts);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Texts, texts_free)
