/*
 * The one error domain, and the gettext macros that its messages need.
 *
 * A code says what the user can do next; term/exit.c maps each to an exit code. A message is
 * translated, and gives the cause and then the remedy in whole sentences.
 */
#pragma once

#include <glib.h>
#include <libintl.h>

#define _(text) dgettext(GETTEXT_PACKAGE, text)
#define N_(text) text
#define P_(one, many, count) dngettext(GETTEXT_PACKAGE, one, many, (unsigned long)(count))

#define MUST_CHECK G_GNUC_WARN_UNUSED_RESULT

/* The prefix is not ERROR_, as <windows.h> defines most such names. */
typedef enum {
    FAIL_OTHER,
    FAIL_USAGE,      /* wrong usage, profile or build */
    FAIL_NO_CHANNEL, /* the name or access code opens none: choose another */
    FAIL_MISSING,    /* no such file or document; callers usually turn this into another code */
    FAIL_NETWORK,    /* trying later may help */
    FAIL_UNTRUSTED,  /* a signature, scope, order or expiry rule refused it */
    FAIL_DAMAGED,    /* bytes that do not match their hash or format */
    FAIL_DISK_FULL,
    FAIL_DISK, /* no permission, or the disk failed */
    FAIL_BUSY, /* the game or another Outrider is running */
    FAIL_SIGN_IN,
    FAIL_TOO_OLD, /* this release, or this launcher */
    FAIL_CANCELLED,
} FailCode;

#define FAIL_DOMAIN (fail_quark())
GQuark fail_quark(void);

static inline gboolean fail_false(void)
{
    return FALSE;
}

static inline gpointer fail_null_pointer(void)
{
    return NULL;
}

/* `return fail(error, FAIL_BUSY, _("…"), …);` sets the error and gives FALSE; fail_null, NULL. */
#define fail(error, code, ...) (g_set_error(error, FAIL_DOMAIN, code, __VA_ARGS__), fail_false())
#define fail_null(error, code, ...)                                                                \
    (g_set_error(error, FAIL_DOMAIN, code, __VA_ARGS__), fail_null_pointer())

/* FALSE for NULL. */
gboolean fail_is(const GError *error, FailCode code);

/* Whether the disk is full, forbidden or failing. */
gboolean fail_is_disk(const GError *error);

/* Moves *cause into *error, and gives FALSE. */
static inline gboolean fail_with(GError **error, GError **cause)
{
    g_propagate_error(error, g_steal_pointer(cause));
    return FALSE;
}
