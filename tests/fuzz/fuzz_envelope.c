/* The one parser that sees bytes before any signature is checked, and the checks behind it. */
#include "fuzz.h"
#include "samples.h"

#include "trust/sign.h"
#include "trust/trust.h"

static Root *root;
static GBytes *signed_payload;

void fuzz_seed(GPtrArray *seeds)
{
    g_autoptr(GPtrArray) keys = g_ptr_array_new();
    g_autoptr(PrivateKey) key = private_key_generate();
    PublicKey public_key = private_key_public(key);
    g_ptr_array_add(keys, key);
    root = root_new("game");
    g_array_append_val(root->keys, public_key);
    root_add_release_key(root, "all", &public_key, (const char *[]){"*", NULL});

    g_autoptr(Root) next = root_successor(root);
    g_autoptr(ChannelFile) file = sample_channel();
    g_ptr_array_add(seeds, sign_root(next, root, keys, NULL));
    g_ptr_array_add(seeds, sign_channel(file, root, NULL, key, NULL));
    signed_payload = channel_file_write(file);
}

void fuzz_one(GBytes *input)
{
    g_autoptr(Envelope) envelope = envelope_parse(input, NULL);
    g_autoptr(Root) next = trust_next_root(root, input, NULL);
    g_assert_true(!next || next->version == 2);

    ChannelQuery query = {.kept = input};
    g_autoptr(ChannelFile) file = trust_channel(root, input, &query, NULL);
    g_assert_true(!file || g_bytes_equal(envelope->payload, signed_payload));
    trust_wants_later_root(root, input);
}
