#include "net/diagnose.h"

#include "base/clock.h"
#include "base/units.h"

#include <string.h>

#define STATUS_PROXY_PASSWORD 407

/* OpenSSL's X509_V_ERR_CERT_NOT_YET_VALID and X509_V_ERR_CERT_HAS_EXPIRED. */
#define VERIFY_NOT_YET_VALID 9
#define VERIFY_EXPIRED 10

static long long_info(CURL *easy, CURLINFO what)
{
    long number = 0;
    curl_easy_getinfo(easy, what, &number);
    return number;
}

static const char *proxy_remedy(void)
{
    return _("Check the proxy in the settings and in the *_proxy variables.");
}

static gboolean proxy_wants_password(CURL *easy)
{
    long socks = long_info(easy, CURLINFO_PROXY_ERROR);
    return socks == CURLPX_USER_REJECTED || socks == CURLPX_NO_AUTH ||
           long_info(easy, CURLINFO_HTTP_CONNECTCODE) == STATUS_PROXY_PASSWORD ||
           long_info(easy, CURLINFO_RESPONSE_CODE) == STATUS_PROXY_PASSWORD;
}

/* NULL when the proxy is not to blame. */
static Fault *proxy_fault(CURL *easy, CURLcode result, const char *server, const char *proxy)
{
    if (proxy_wants_password(easy))
        return fault_new(FAULT_LASTING, proxy_remedy(),
                         _("The proxy %s wants another user name or password."), proxy);
    if (result == CURLE_COULDNT_RESOLVE_PROXY || result == CURLE_COULDNT_CONNECT)
        return fault_new(FAULT_PASSING, proxy_remedy(), _("Cannot connect to the proxy %s."),
                         proxy);
    if (result == CURLE_PROXY || long_info(easy, CURLINFO_HTTP_CONNECTCODE) >= 300)
        return fault_new(FAULT_PASSING, proxy_remedy(),
                         _("The proxy %s cannot connect to the server %s."), proxy, server);
    return NULL;
}

static gboolean certificate_is_out_of_date(CURL *easy, const char *detail)
{
    long verdict = long_info(easy, CURLINFO_SSL_VERIFYRESULT);
    /* Windows tells it only in the text. */
    return verdict == VERIFY_NOT_YET_VALID || verdict == VERIFY_EXPIRED ||
           strstr(detail, "SEC_E_CERT_EXPIRED") || strstr(detail, "CERT_TRUST_IS_NOT_TIME_VALID");
}

static Fault *tls_fault(CURL *easy, CURLcode result, const char *detail, const char *server)
{
    if (certificate_is_out_of_date(easy, detail))
        return fault_new(
            FAULT_LASTING,
            _("Set the clock right and try again. If it is right, tell the game's "
              "team."),
            _("This computer's clock says %s, and the certificate of the server %s is not valid "
              "at that time."),
            units_moment(clock_system()).text, server);
    if (result == CURLE_SSL_CONNECT_ERROR)
        return fault_new(FAULT_PASSING, NULL,
                         _("Cannot make a secure connection to the server %s."), server);
    return fault_new(FAULT_LASTING,
                     _("An antivirus, a proxy or this network may be intercepting the connection: "
                       "try without it."),
                     _("The certificate of the server %s is not trusted."), server);
}

static Fault *address_fault(CURL *easy, CURLcode result, const char *detail, const char *server)
{
    const char *remedy = _("Try again later, and tell the game's team if it lasts.");
    /* libcurl gives this code also for an answer that is not HTTP at all. */
    if (result == CURLE_UNSUPPORTED_PROTOCOL && strstr(detail, "HTTP/"))
        return fault_of_broken_connection(server);
    if (result == CURLE_TOO_MANY_REDIRECTS)
        return fault_new(FAULT_LASTING, remedy, _("The server %s redirects in a circle."), server);
    if (long_info(easy, CURLINFO_RESPONSE_CODE) / 100 == 3)
        return fault_new(FAULT_LASTING, remedy,
                         _("The server %s redirects to an address that is not safe to follow."),
                         server);
    return fault_new(FAULT_LASTING, remedy,
                     _("The address of the server %s is not a valid http(s) URL."), server);
}

Fault *diagnose(CURL *easy, CURLcode result, const char *detail, const char *server,
                const char *proxy)
{
    if (result != CURLE_OK)
        g_info("%s: %s", server, curl_easy_strerror(result));
    Fault *fault = proxy ? proxy_fault(easy, result, server, proxy) : NULL;
    if (fault)
        return fault;

    switch (result) {
    case CURLE_OK:
        return NULL;
    case CURLE_COULDNT_RESOLVE_HOST:
        return fault_new(FAULT_PASSING, NULL, _("Cannot find the server %s."), server);
    case CURLE_COULDNT_CONNECT:
        return fault_new(FAULT_PASSING, NULL, _("Cannot connect to the server %s."), server);
    case CURLE_OPERATION_TIMEDOUT:
        return diagnose_silence(server, proxy);
    case CURLE_PEER_FAILED_VERIFICATION:
    case CURLE_SSL_CACERT_BADFILE:
    case CURLE_SSL_CONNECT_ERROR:
        return tls_fault(easy, result, detail, server);
    case CURLE_TOO_MANY_REDIRECTS:
    case CURLE_UNSUPPORTED_PROTOCOL:
    case CURLE_URL_MALFORMAT:
        return address_fault(easy, result, detail, server);
    default:
        return fault_of_broken_connection(server);
    }
}

Fault *diagnose_silence(const char *server, const char *proxy)
{
    if (!proxy)
        return fault_of_silence(server);
    return fault_new(FAULT_STALLED, proxy_remedy(),
                     _("The server %s does not answer through the proxy %s."), server, proxy);
}
