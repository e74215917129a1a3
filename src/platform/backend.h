/* The few functions by which the shared code in this folder and each system's own code call each
 * other. Private. */
#pragma once

#include "base/progress.h"
#include "platform/file.h"
#include "platform/system.h"

/* `prefix` and a random ending, under `folder`. */
char *path_with_random_name(const char *folder, const char *prefix);

/* One flush a file, several at once, as a disk can merge those. */
MUST_CHECK gboolean fs_flush_each(const char *const *paths, gsize count, Progress *progress,
                                  GError **error);

/* The rest is each system's to provide. */

/* A new file, for writing. Its errors speak of `shown_path`. */
File *backend_create_file(const char *path, const char *shown_path, gboolean user_only,
                          GError **error);
/* Renames a temporary file so that only one of several racers wins; the rest get FAIL_BUSY. */
MUST_CHECK gboolean backend_claim_name(const char *from, const char *to, GError **error);
MUST_CHECK gboolean backend_flush_file(const char *path, GError **error);

/* Hands a secret to the system, and gives the text that gets it back; NULL when it cannot. */
char *backend_secret_seal(const char *name, const char *secret);
/* NULL with no error when the system no longer has it. */
char *backend_secret_unseal(const char *name, const char *receipt, GError **error);
void backend_secret_forget(const char *name);

/* Lets the C library translate whatever locales are installed, and finds our catalogue. */
void backend_language_start(const char *catalogue_folder);
/* Changes LANGUAGE, which is set already, while other threads may be reading it. */
void backend_language_swap(const char *code);
/* The system's own choice, apart from any variable; may be NULL. */
const char *backend_display_language(void);

/* Appends a RunningProgram for each that process_find_running would name. */
void backend_list_running(const char *path, GArray *programs);
