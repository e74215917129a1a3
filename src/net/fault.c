#include "net/fault.h"

/* A server that asks for a longer rest is taken to be broken, and gets the usual waits. */
#define LONGEST_RETRY_AFTER 60

Fault *fault_new(FaultKind kind, const char *remedy, const char *format, ...)
{
    Fault *fault = g_new0(Fault, 1);
    fault->kind = kind;
    if (kind == FAULT_MISSING || kind == FAULT_WRONG) {
        fault->code = FAIL_DAMAGED;
        fault->remedy = _("Try again later, and tell the game's team if it lasts.");
    } else {
        fault->code = FAIL_NETWORK;
        fault->remedy = _("Check your internet connection and try again.");
    }
    if (remedy)
        fault->remedy = remedy;

    va_list arguments;
    va_start(arguments, format);
    fault->cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return fault;
}

Fault *fault_from_error(FaultKind kind, const GError *error)
{
    Fault *fault = g_new0(Fault, 1);
    fault->kind = kind;
    fault->code = error->domain == FAIL_DOMAIN ? (FailCode)error->code : FAIL_OTHER;
    fault->cause = g_strdup(error->message);
    return fault;
}

void fault_free(Fault *fault)
{
    if (fault)
        g_free(fault->cause);
    g_free(fault);
}

gboolean status_is_whole(guint status)
{
    return status == 200 || status == 203;
}

Fault *fault_of_status(const char *server, guint status, gint64 retry_after)
{
    const char *later = _("Try again later, and tell the game's team if it lasts.");
    /* For a file that is not there, S3 answers 403 and Supabase 400. */
    if (status == 400 || status == 403) {
        Fault *fault =
            fault_new(FAULT_MISSING, later,
                      _("The server %s refuses a file that is needed (HTTP %u): a firewall blocks "
                        "this computer, or the file is missing or not public."),
                      server, status);
        fault->doubtful = TRUE;
        return fault;
    }
    if (status == 404 || status == 410)
        return fault_new(FAULT_MISSING, later,
                         _("The server %s lacks a file that is needed (HTTP %u)."), server, status);
    if (status < 500 && status != 408 && status != 425 && status != 429)
        return fault_new(FAULT_LASTING, later, _("The server %s refused the request (HTTP %u)."),
                         server, status);

    Fault *fault = fault_new(FAULT_PASSING, later,
                             _("The server %s is busy or out of order (HTTP %u)."), server, status);
    fault->retry_after = retry_after <= LONGEST_RETRY_AFTER ? retry_after : 0;
    return fault;
}

Fault *fault_of_denial(const char *server, guint status)
{
    return fault_new(
        FAULT_LASTING,
        _("Try another network, or without a VPN, and tell the game's team if it "
          "lasts."),
        _("The server %s denies access to the game's files (HTTP %u): a firewall blocks this "
          "computer, or the files are not public."),
        server, status);
}

Fault *fault_of_silence(const char *server)
{
    return fault_new(FAULT_STALLED, NULL, _("The server %s does not answer."), server);
}

Fault *fault_of_broken_connection(const char *server)
{
    return fault_new(FAULT_PASSING, NULL, _("The connection to the server %s broke off."), server);
}

Fault *fault_of_web_page(const char *server)
{
    Fault *fault =
        fault_new(FAULT_PASSING,
                  _("If this network asks you to sign in, do that in a browser and try again."),
                  _("A web page came from the server %s in place of the game's data."), server);
    fault->web_page = TRUE;
    return fault;
}

gboolean fault_may_pass(const Fault *fault)
{
    return fault->kind >= FAULT_DOUBT && fault->kind <= FAULT_STALLED;
}

gboolean fault_raise(const Fault *fault, GError **error)
{
    if (!fault->remedy)
        return fail(error, (int)fault->code, "%s", fault->cause);
    return fail(error, (int)fault->code, "%s %s", fault->cause, fault->remedy);
}
