/*
 * The names inside ".outrider", and the wrapper that tells a whole file of ours from a torn one:
 * "outrider", a format number, the payload, and the SHA-256 of all that. docs/updates.md has the
 * payloads. Private to the install module, like every header here that says so.
 */
#pragma once

#include "base/wire.h"
#include "platform/fs.h"

#define METADATA_LOCK "lock"
#define METADATA_IDENTITY "identity"
#define METADATA_VALUES "notes"
#define METADATA_MANIFESTS "manifests"
#define METADATA_STAGES "stage"
#define METADATA_OUTGOING "out"
#define METADATA_STORE "store"
#define METADATA_DISPLACED "displaced"
#define METADATA_UNTOLD "untold"
#define METADATA_KEEP "keep"
#define METADATA_LAUNCHER "launcher.json" /* has no wrapper, as games read it */
#define METADATA_MIXED "journal.torn"     /* says that the folder may be a mix of two releases */
#define METADATA_DRAFT "draft-" /* begins the names of files that the next opening removes */

/* Slots lie in folders of this many, as FAT searches a folder from its start. */
#define SLOTS_A_FOLDER 1024

char *metadata_folder(const char *dir);
char *metadata_path(const char *dir, const char *format, ...) G_GNUC_PRINTF(2, 3);
char *metadata_stage_path(const char *dir, const Digest *manifest);
char *metadata_slot_path(const char *dir, const Digest *manifest, guint entry);
char *metadata_store_path(const char *dir, const Digest *content);
/* `path` is relative, with "/"; "" is the folder itself. */
char *tree_path(const char *dir, const char *path);
/* The parent of a relative path; "" at the top. */
char *tree_parent(const char *path);
const char *tree_name(const char *path);
/* Both are absolute and resolved. A folder is not inside itself. */
gboolean tree_is_inside(const char *path, const char *folder);

/* Append the payload to it, and pass it to metadata_save once. */
GByteArray *metadata_document_new(void);
MUST_CHECK gboolean metadata_save(const char *path, GByteArray *document, FsSaveFlags flags,
                                  GError **error);
/* The payload. FAIL_MISSING, FAIL_DAMAGED when torn, FAIL_TOO_OLD, or the disk's own error. */
GBytes *metadata_load(const char *path, GError **error);
/* Whether an error says that a file is absent or torn, rather than that it could not be read. */
gboolean metadata_is_lost(const GError *error);
Wire metadata_wire(GBytes *payload);

/* A text is a block that ends in its NUL, so a reader can point into the payload. */
void metadata_put_text(GByteArray *out, const char *text);
/* Gives "" and turns the reader bad when there is none. */
const char *metadata_text(Wire *wire);

/* A count, and that many texts. */
GBytes *metadata_encode_paths(GStrv paths);
GStrv metadata_parse_paths(GBytes *bytes);

/* Like fs_list, but a folder that is not there is empty. */
GStrv metadata_list(const char *folder, GError **error);
/* Leaves anything but an empty folder as it is. */
MUST_CHECK gboolean remove_folder_if_empty(const char *path, GError **error);
/* For work whose failure costs only time or space: logs the error, if any, and clears it. */
void log_and_ignore(gboolean done, GError **error);
