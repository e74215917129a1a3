/* The Windows API, and the crossing between its wide strings and error numbers and ours. */
#pragma once

#include "platform/backend.h"
#include "platform/errors.h"

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#define SHARE_ALL (FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE)

/* `g_auto(Handle) handle = NULL;` closes what is put in it. Either kind of failure value is safe.
 */
typedef HANDLE Handle;
gboolean handle_is_valid(Handle handle);
void handle_clear(Handle *handle);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Handle, handle_clear)

/* For memory that the API allocates and LocalFree frees: `local_auto wchar_t *text = NULL;`. */
#define local_auto __attribute__((cleanup(local_clear)))
void local_clear(void *pointer_to_pointer);

/* Neither fails: what cannot be converted becomes U+FFFD. */
wchar_t *wide_from_utf8(const char *text);
char *wide_to_utf8(const wchar_t *text);

/* Absolute, with backslashes. */
wchar_t *wide_plain_path(const char *path);
/* The same behind \\?\, which lifts the limit of 260 characters. */
wchar_t *wide_path(const char *path);
/* Takes that prefix off again. */
char *wide_path_to_utf8(const wchar_t *path);

/* Adds one word to a command line. */
void append_quoted_argument(GString *line, const char *word);

/* A file or folder, shared with everyone. Sets the last error when it is not valid. */
Handle handle_open(const char *path, DWORD access, DWORD flags);
/* A file, shared likewise. Waits for whoever holds it, and gives the error's number. */
DWORD handle_open_patiently(const char *path, DWORD access, DWORD disposition,
                            SECURITY_ATTRIBUTES *security, Handle *handle);
/* The read-only attribute stops writing and removal. FALSE when it was not set, or stays set. */
gboolean clear_read_only(const wchar_t *path);
/* Lets only this user and the system in. Free its lpSecurityDescriptor with LocalFree. */
SECURITY_ATTRIBUTES security_for_user_only(void);

/*
 * GetLastError, but ERROR_DELETE_PENDING for a name that lingers because another program still has
 * the deleted file open, as on exFAT and shares. Windows itself calls that "access denied".
 */
DWORD error_last(void);
gboolean error_is_missing(DWORD number);
gboolean error_is_held(DWORD number);
/* fail_path for a GetLastError value. */
gboolean fail_windows(GError **error, Act act, const char *path, DWORD number);
