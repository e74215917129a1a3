/* Corrects the notes of a stored release, which needs no build. */
#pragma once

#include "publisher/build/notes.h"
#include "publisher/repository/repository.h"

/*
 * Sets the given languages wherever the selector's version is; its channel may be NULL for all.
 * Gives the channel heads that have that version. Free only the array.
 */
GPtrArray *notes_correct(Repository *repository, const ReleaseSelector *selector,
                         const Notes *notes, gboolean *changed, GError **error);
