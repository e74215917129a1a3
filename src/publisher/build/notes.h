/* Release notes and news, from the files in which people write them. */
#pragma once

#include "base/progress.h"
#include "format/pictures.h"

/* Markdown in several languages, and the pictures that go with it. None of them is stored yet. */
typedef struct {
    Texts *texts;
    Pictures *pictures;
} Notes;

void notes_clear(Notes *notes);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Notes, notes_clear)

/*
 * Adds one language's text, and the images that it names, from beside the file. A notice names each
 * thing that the window cannot show. FAIL_USAGE for a file that is absent, too long or not text.
 */
MUST_CHECK gboolean notes_add_text(Notes *notes, const char *language, const char *path,
                                   Progress *progress, GError **error);
/* Adds PICTURE_OF_CARD or PICTURE_OF_WINDOW. FAIL_USAGE for a file that cannot be shown. */
MUST_CHECK gboolean notes_add_picture(Notes *notes, const char *name, const char *path,
                                      GError **error);
/* Puts its languages, with their pictures, in the place of those in a document. */
void notes_merge_into(const Notes *notes, Texts **texts, Pictures **pictures);
