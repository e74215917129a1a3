#include "format/envelope.h"

#include "format/base64.h"
#include "format/fields.h"

#include <string.h>

KeyId public_key_id(const PublicKey *key)
{
    Digest digest = digest_of(key->bytes, sizeof key->bytes);
    KeyId id;
    g_strlcpy(id.text, digest_hex(&digest).text, sizeof id.text);
    return id;
}

gboolean public_key_equal(const PublicKey *a, const PublicKey *b)
{
    return memcmp(a->bytes, b->bytes, PUBLIC_KEY_SIZE) == 0;
}

Envelope *envelope_new(const char *type, GBytes *payload)
{
    Envelope *envelope = g_new(Envelope, 1);
    *envelope = (Envelope){
        .type = g_strdup(type),
        .payload = g_bytes_ref(payload),
        .signatures = g_array_new(FALSE, FALSE, sizeof(Signature)),
    };
    return envelope;
}

static void read_signature(Envelope *envelope, const json_t *object)
{
    const char *id = json_string_value(json_object_get(object, "keyid"));
    g_autoptr(GBytes) bytes = base64_parse(json_string_value(json_object_get(object, "sig")));
    if (!id || strlen(id) != sizeof(KeyId) - 1 || !bytes ||
        g_bytes_get_size(bytes) != SIGNATURE_SIZE)
        return;
    Signature signature;
    g_strlcpy(signature.key.text, id, sizeof signature.key.text);
    memcpy(signature.bytes, g_bytes_get_data(bytes, NULL), SIGNATURE_SIZE);
    g_array_append_val(envelope->signatures, signature);
}

Envelope *envelope_parse(GBytes *bytes, GError **error)
{
    g_auto(Fields) in = {0};
    if (!fields_open_plain(&in, bytes, ENVELOPE_MAX_SIZE, _("the signed file"), error))
        return NULL;
    g_autofree char *type = field_text(&in, in.top, "payloadType", FIELD_REQUIRED);
    g_autoptr(GBytes) payload = base64_parse(json_string_value(json_object_get(in.top, "payload")));
    if (!payload)
        fields_refuse(&in, "payload");
    const json_t *signatures = field_array(&in, in.top, "signatures", ENVELOPE_MAX_SIGNATURES);
    if (!fields_check(&in, error))
        return NULL;

    Envelope *envelope = envelope_new(type, payload);
    for (gsize i = 0; i < json_array_size(signatures); i++)
        read_signature(envelope, json_array_get(signatures, i));
    return envelope;
}

GBytes *envelope_write(const Envelope *envelope)
{
    g_autoptr(json_t) top = json_object();
    g_autofree char *payload = base64_write(envelope->payload);
    field_put_text(top, "payloadType", envelope->type);
    field_put_text(top, "payload", payload);
    for (guint i = 0; i < envelope->signatures->len; i++) {
        const Signature *signature = &g_array_index(envelope->signatures, Signature, i);
        g_autofree char *text = g_base64_encode(signature->bytes, SIGNATURE_SIZE);
        json_t *object = field_append_object(top, "signatures");
        field_put_text(object, "keyid", signature->key.text);
        field_put_text(object, "sig", text);
    }
    return fields_write(top);
}

GBytes *envelope_message(const Envelope *envelope)
{
    gsize size = 0;
    const char *payload = g_bytes_get_data(envelope->payload, &size);
    GString *message = g_string_new(NULL);
    g_string_printf(message, "DSSEv1 %" G_GSIZE_FORMAT " %s %" G_GSIZE_FORMAT " ",
                    strlen(envelope->type), envelope->type, size);
    g_string_append_len(message, payload, (gssize)size);
    return g_string_free_to_bytes(message);
}

void envelope_free(Envelope *envelope)
{
    if (!envelope)
        return;
    g_free(envelope->type);
    g_bytes_unref(envelope->payload);
    g_array_unref(envelope->signatures);
    g_free(envelope);
}
