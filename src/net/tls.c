#include "net/tls.h"

#include "platform/fs.h"
#include "platform/system.h"

#define BUNDLE_MAX_SIZE (16u << 20)

struct Authorities {
    GByteArray *bundle; /* PEM; empty where the system's own store needs no help */
    const char *folder; /* or NULL */
};

/*
 * OpenSSL parses a whole bundle for each connection, which costs more than the handshake. From a
 * folder that is indexed by hash it reads only the certificate that it needs.
 */
static const char *indexed_folder(void)
{
    const char *folder = curl_version_info(CURLVERSION_NOW)->capath;
    g_auto(GStrv) names = folder ? fs_list(folder, NULL) : NULL;
    for (char **name = names; name && *name; name++) {
        if (g_str_has_suffix(*name, ".0"))
            return folder;
    }
    return NULL;
}

static gboolean add_file(GByteArray *bundle, const char *path, GError **error)
{
    if (!path || !*path)
        return TRUE;
    g_autoptr(GBytes) text = fs_read_all(path, BUNDLE_MAX_SIZE, error);
    if (!text)
        return FALSE;
    g_byte_array_append(bundle, g_bytes_get_data(text, NULL), (guint)g_bytes_get_size(text));
    g_byte_array_append(bundle, (const guint8 *)"\n", 1);
    return TRUE;
}

Authorities *authorities_find(GError **error)
{
    g_autoptr(GByteArray) bundle = g_byte_array_new();
    const char *own = g_getenv("OUTRIDER_CA_FILE");
    if (!add_file(bundle, own, NULL))
        return fail_null(error, FAIL_USAGE,
                         _("Cannot read the certificates in %s. Correct or unset %s."), own,
                         "OUTRIDER_CA_FILE");
    /* These were set for other programs, so one that is broken stops nothing. */
    add_file(bundle, g_getenv("AWS_CA_BUNDLE"), NULL);
    add_file(bundle, g_getenv("CURL_CA_BUNDLE"), NULL);
    add_file(bundle, g_getenv("SSL_CERT_FILE"), NULL);

    Authorities *authorities = g_new0(Authorities, 1);
    authorities->folder = indexed_folder();
    if (!authorities->folder)
        add_file(bundle, system_ca_file(), NULL);
    authorities->bundle = g_steal_pointer(&bundle);
    return authorities;
}

void authorities_free(Authorities *authorities)
{
    if (authorities)
        g_byte_array_unref(authorities->bundle);
    g_free(authorities);
}

void authorities_apply(const Authorities *authorities, CURL *easy)
{
    const GByteArray *bundle = authorities->bundle;
    struct curl_blob blob = {bundle->data, bundle->len, CURL_BLOB_NOCOPY};
    curl_easy_setopt(easy, CURLOPT_CAINFO, NULL);
    curl_easy_setopt(easy, CURLOPT_CAPATH, authorities->folder);
    curl_easy_setopt(easy, CURLOPT_PROXY_CAINFO, NULL);
    curl_easy_setopt(easy, CURLOPT_PROXY_CAPATH, authorities->folder);
    if (bundle->len) {
        curl_easy_setopt(easy, CURLOPT_CAINFO_BLOB, &blob);
        curl_easy_setopt(easy, CURLOPT_PROXY_CAINFO_BLOB, &blob);
    }
    /* For Windows, where an unreachable revocation list would refuse a good certificate. */
    long options = CURLSSLOPT_REVOKE_BEST_EFFORT | CURLSSLOPT_NATIVE_CA;
    curl_easy_setopt(easy, CURLOPT_SSL_OPTIONS, options);
    curl_easy_setopt(easy, CURLOPT_PROXY_SSL_OPTIONS, options);
}
