/* A DSSE envelope: one payload with its signatures. Nothing here checks a signature; trust/ does.
 */
#pragma once

#include "base/fail.h"

#define ENVELOPE_MAX_SIZE (1u << 20)
#define ENVELOPE_MAX_SIGNATURES 64
#define ENVELOPE_TYPE_ROOT "application/vnd.outrider.root+json"
#define ENVELOPE_TYPE_CHANNEL "application/vnd.outrider.channel+json"

#define PUBLIC_KEY_SIZE 32
#define SIGNATURE_SIZE 64

/* Ed25519. */
typedef struct {
    guint8 bytes[PUBLIC_KEY_SIZE];
} PublicKey;

/* The first 16 hexadecimal digits of a public key's SHA-256. */
typedef struct {
    char text[17];
} KeyId;

KeyId public_key_id(const PublicKey *key);
gboolean public_key_equal(const PublicKey *a, const PublicKey *b);

typedef struct {
    KeyId key;
    guint8 bytes[SIGNATURE_SIZE];
} Signature;

typedef struct {
    char *type;
    GBytes *payload;
    GArray *signatures; /* Signature; those of other algorithms are left out */
} Envelope;

Envelope *envelope_new(const char *type, GBytes *payload);
/* FAIL_DAMAGED for what is no envelope, such as a proxy's HTML page. */
Envelope *envelope_parse(GBytes *bytes, GError **error);
GBytes *envelope_write(const Envelope *envelope);
/* What a signature covers: DSSE's pre-authentication encoding of the type and payload. */
GBytes *envelope_message(const Envelope *envelope);
void envelope_free(Envelope *envelope);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Envelope, envelope_free)
