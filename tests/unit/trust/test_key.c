#include "trust/key.h"

#include <string.h>

static void test_signatures_cover_type_and_payload(void)
{
    g_autoptr(PrivateKey) key = private_key_generate();
    g_autoptr(PrivateKey) other = private_key_generate();
    PublicKey right = private_key_public(key), wrong = private_key_public(other);
    g_autoptr(GBytes) payload = g_bytes_new_static("payload", 7);
    g_autoptr(Envelope) made = envelope_new("type", payload);
    private_key_sign(key, made);
    g_autoptr(GBytes) bytes = envelope_write(made);
    g_autoptr(Envelope) envelope = envelope_parse(bytes, NULL);
    g_assert_true(public_key_signed(&right, envelope));

    envelope->type[0] = 'h';
    g_assert_false(public_key_signed(&right, envelope));
    g_array_index(made->signatures, Signature, 0).key = public_key_id(&wrong);
    g_assert_false(public_key_signed(&wrong, made));
}

static void assert_opens(GBytes *pem, const char *passphrase, const PrivateKey *expected)
{
    g_autoptr(PrivateKey) key = private_key_from_pem(pem, passphrase, "k.pem", NULL);
    PublicKey got = private_key_public(key), want = private_key_public(expected);
    g_assert_true(public_key_equal(&got, &want));
}

static void assert_refused(GBytes *pem, const char *passphrase, const char *said)
{
    g_autoptr(GError) error = NULL;
    g_assert_null(private_key_from_pem(pem, passphrase, "k.pem", &error));
    g_assert_error(error, FAIL_DOMAIN, FAIL_USAGE);
    g_assert_nonnull(strstr(error->message, said));
}

static void test_pem(void)
{
    g_autoptr(PrivateKey) key = private_key_generate();
    g_autoptr(GBytes) plain = private_key_to_pem(key, NULL);
    g_autoptr(GBytes) sealed = private_key_to_pem(key, "пароль");
    g_autoptr(GBytes) cut = g_bytes_new_from_bytes(plain, 0, 50);
    g_assert_false(private_key_pem_is_encrypted(plain));
    assert_opens(plain, "not needed", key);
    assert_opens(sealed, "пароль", key);
    assert_refused(sealed, NULL, "has a passphrase");
    assert_refused(sealed, "wrong", "does not open");
    assert_refused(cut, NULL, "not an Ed25519");
}

static void test_random_hex(void)
{
    g_autofree char *first = random_hex(32), *second = random_hex(32);
    g_assert_cmpuint(strspn(first, "0123456789abcdef"), ==, 32);
    g_assert_cmpstr(first, !=, second);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/key/signatures", test_signatures_cover_type_and_payload);
    g_test_add_func("/key/pem", test_pem);
    g_test_add_func("/key/random-hex", test_random_hex);
    return g_test_run();
}
