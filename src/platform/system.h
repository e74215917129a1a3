/* Facts about the machine and the user. Paths are absolute and UTF-8. */
#pragma once

#include "base/fail.h"

/* "linux-x86_64" or "windows-x86_64". */
const char *system_platform(void);
/* ".exe", or "". */
const char *system_program_suffix(void);
/* For reports, such as "Debian GNU/Linux 12 (bookworm), Linux 6.1.0 x86_64". */
char *system_description(void);
/* This process's executable, with links resolved. */
char *system_executable(void);
/* Has threads reuse the memory that others have freed, so that many need no more than a few. */
void system_share_heaps(void);

typedef enum {
    USER_FOLDER_CONFIG,
    USER_FOLDER_DATA,
    USER_FOLDER_CACHE,
    USER_FOLDER_STATE, /* logs */
} UserFolder;

/*
 * Outrider's own folder of that kind, which may not exist yet: $XDG_*_HOME/outrider, or on Windows
 * (where the XDG variables also win when set) %LOCALAPPDATA%\Outrider\config, data, cache or state.
 */
char *system_user_folder(UserFolder kind);

/*
 * The proxy that the system's settings name for one server. A proxy script can be slow, so the
 * lookup waits only a moment for it, and the script goes on in the background. Keep the lookup for
 * the next request. NULL where no setting applies: on Linux, and when a *_proxy variable is set.
 */
typedef struct ProxyLookup ProxyLookup;
ProxyLookup *proxy_lookup_start(const char *url);
/* The best answer so far, in libcurl's spelling; NULL for no proxy. Never waits. Takes NULL. */
const char *proxy_lookup_answer(ProxyLookup *lookup);
void proxy_lookup_free(ProxyLookup *lookup);

/*
 * The bundle of trusted certificates, wherever this distribution keeps it, for CURLOPT_CAINFO.
 * NULL on Windows, where libcurl uses the system's store.
 */
const char *system_ca_file(void);

/*
 * Lets other work have the CPU before this thread, for good. On Linux, the threads and programs
 * that it starts follow it.
 */
void system_lower_thread_priority(void);

/* Fit for keys. Aborts if the system has none to give. */
void system_random(void *buffer, gsize size);

/* Shows an http(s) address in the browser, or a folder in the file manager. Does not wait. */
MUST_CHECK gboolean system_show(const char *address_or_folder, GError **error);
