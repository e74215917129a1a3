#include "base/digest.h"

#include <openssl/evp.h>
#include <string.h>

/* Fetched once: OpenSSL's look-up by name costs more than hashing a small file. */
static const EVP_MD *sha256(void)
{
    static EVP_MD *algorithm;
    if (g_once_init_enter(&algorithm)) {
        EVP_MD *fetched = EVP_MD_fetch(NULL, "SHA256", NULL);
        if (!fetched)
            g_error("OpenSSL offers no SHA-256");
        g_once_init_leave(&algorithm, fetched);
    }
    return algorithm;
}

static void expect_success(int result)
{
    if (result != 1)
        g_error("OpenSSL could not hash");
}

Digest digest_of(const void *data, gsize size)
{
    Digest digest;
    expect_success(EVP_Digest(data, size, digest.bytes, NULL, sha256(), NULL));
    return digest;
}

Digest digest_of_bytes(GBytes *bytes)
{
    return digest_of(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
}

DigestHex digest_hex(const Digest *digest)
{
    static const char digits[] = "0123456789abcdef";
    DigestHex hex = {{0}};
    for (gsize i = 0; i < DIGEST_SIZE; i++) {
        hex.text[2 * i] = digits[digest->bytes[i] >> 4];
        hex.text[2 * i + 1] = digits[digest->bytes[i] & 15];
    }
    return hex;
}

gboolean digest_parse(const char *text, Digest *digest)
{
    const gsize length = sizeof(DigestHex) - 1;
    if (!text || strlen(text) != length || strspn(text, "0123456789abcdef") != length)
        return FALSE;
    for (gsize i = 0; i < DIGEST_SIZE; i++)
        digest->bytes[i] = (guint8)(g_ascii_xdigit_value(text[2 * i]) * 16 +
                                    g_ascii_xdigit_value(text[2 * i + 1]));
    return TRUE;
}

gboolean digest_equal(gconstpointer a, gconstpointer b)
{
    return memcmp(a, b, DIGEST_SIZE) == 0;
}

/* Folds every word in: digests in a document are the signer's choice, and may share a prefix. */
guint digest_hash(gconstpointer digest)
{
    guint64 words[DIGEST_SIZE / 8];
    memcpy(words, digest, sizeof words);
    guint64 hash = 0;
    for (gsize i = 0; i < G_N_ELEMENTS(words); i++)
        hash = (hash ^ (hash >> 29) ^ words[i]) * G_GUINT64_CONSTANT(0x9e3779b97f4a7c15);
    return (guint)(hash >> 32);
}

Hasher *hasher_new(void)
{
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    expect_success(context && EVP_DigestInit_ex(context, sha256(), NULL));
    return (Hasher *)context;
}

void hasher_add(Hasher *hasher, const void *data, gsize size)
{
    expect_success(EVP_DigestUpdate((EVP_MD_CTX *)hasher, data, size));
}

Digest hasher_finish(Hasher *hasher)
{
    Digest digest;
    expect_success(EVP_DigestFinal_ex((EVP_MD_CTX *)hasher, digest.bytes, NULL));
    expect_success(EVP_DigestInit_ex((EVP_MD_CTX *)hasher, sha256(), NULL));
    return digest;
}

void hasher_free(Hasher *hasher)
{
    EVP_MD_CTX_free((EVP_MD_CTX *)hasher);
}
