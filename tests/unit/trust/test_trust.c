#include "samples.h"

#include "trust/sign.h"
#include "trust/trust.h"

#include <string.h>

#define CODE "0123456789abcdef0123456789abcdef"

enum {
    ROOT_A,
    ROOT_B,
    DESK,
    CI,
    STRANGER,
    KEY_COUNT,
};

/* Root 1 needs both root keys. DESK may sign anything, and CI only "qa-*". */
typedef struct {
    PrivateKey *keys[KEY_COUNT];
    Root *root;
    ChannelFile *file; /* stable */
    GPtrArray *made;   /* GBytes */
} World;

#define SIGNERS(...) ((const int[]){__VA_ARGS__, -1})

/* Signs whatever it is given, as an attacker would. Takes `payload`; the world owns the result. */
static GBytes *seal(World *world, const char *type, GBytes *payload, const int *signers)
{
    g_autoptr(Envelope) envelope = envelope_new(type, payload);
    g_bytes_unref(payload);
    for (; *signers >= 0; signers++)
        private_key_sign(world->keys[*signers], envelope);
    GBytes *bytes = envelope_write(envelope);
    g_ptr_array_add(world->made, bytes);
    return bytes;
}

static GBytes *seal_root(World *world, const Root *root, const int *signers)
{
    return seal(world, ENVELOPE_TYPE_ROOT, root_write(root), signers);
}

static GBytes *seal_channel(World *world, int signer)
{
    return seal(world, ENVELOPE_TYPE_CHANNEL, channel_file_write(world->file), SIGNERS(signer));
}

static void set_up(World *world, gconstpointer unused)
{
    world->made = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    PublicKey keys[KEY_COUNT];
    for (int i = 0; i < KEY_COUNT; i++) {
        world->keys[i] = private_key_generate();
        keys[i] = private_key_public(world->keys[i]);
    }
    g_autoptr(Root) root = root_new("game");
    g_array_append_vals(root->keys, keys, 2);
    root->threshold = 2;
    root_add_release_key(root, "desk", &keys[DESK], (const char *[]){"*", NULL});
    root_add_release_key(root, "ci", &keys[CI], (const char *[]){"qa-*", NULL});
    world->root = trust_first_root(seal_root(world, root, SIGNERS(ROOT_A, ROOT_B)), "game", NULL);
    world->file = sample_channel();
    world->file->repository = world->root->repository;
}

static void tear_down(World *world, gconstpointer unused)
{
    for (int i = 0; i < KEY_COUNT; i++)
        private_key_free(world->keys[i]);
    root_free(world->root);
    channel_file_free(world->file);
    g_ptr_array_unref(world->made);
}

/* `refusal` is part of the message, or NULL for what must be accepted. */
static void expect_outcome(const GError *error, const char *refusal)
{
    if (!refusal) {
        g_assert_no_error((GError *)error);
        return;
    }
    g_assert_error((GError *)error, FAIL_DOMAIN, FAIL_UNTRUSTED);
    if (!strstr(error->message, refusal))
        g_test_fail_printf("%s", error->message);
}

static void expect_root(World *world, const Root *next, const int *signers, const char *refusal)
{
    g_autoptr(GError) error = NULL;
    root_free(trust_next_root(world->root, seal_root(world, next, signers), &error));
    expect_outcome(error, refusal);
}

static void expect_channel(World *world, GBytes *bytes, ChannelQuery query, const char *refusal)
{
    g_autoptr(GError) error = NULL;
    channel_file_free(trust_channel(world->root, bytes, &query, &error));
    expect_outcome(error, refusal);
}

static void test_first_and_kept_roots(World *world, gconstpointer unused)
{
    g_assert_null(trust_first_root(world->made->pdata[0], "other", NULL));
    g_assert_null(trust_first_root(seal_root(world, world->root, SIGNERS(ROOT_A)), NULL, NULL));
    g_autoptr(Root) next = root_successor(world->root);
    GBytes *second = seal_root(world, next, SIGNERS(ROOT_A, ROOT_B));
    g_assert_null(trust_first_root(second, NULL, NULL));
    g_autoptr(Root) kept = trust_kept_root(world->root, second);
    g_assert_cmpuint(kept->version, ==, 2);
    next->repository = sample_digest("another");
    g_assert_null(trust_kept_root(world->root, seal_root(world, next, SIGNERS(ROOT_A, ROOT_B))));
}

static void test_rotation(World *world, gconstpointer unused)
{
    g_autoptr(Root) next = root_successor(world->root);
    g_array_index(next->keys, PublicKey, 1) = private_key_public(world->keys[STRANGER]);
    const int *all = SIGNERS(ROOT_A, ROOT_B, STRANGER);
    expect_root(world, next, all, NULL);
    expect_root(world, next, SIGNERS(ROOT_A, STRANGER), "old root keys");
    expect_root(world, next, SIGNERS(ROOT_A, ROOT_A, STRANGER), "old root keys");
    expect_root(world, next, SIGNERS(ROOT_A, DESK, STRANGER), "old root keys");
    expect_root(world, next, SIGNERS(ROOT_A, ROOT_B), "its own");
    next->version = 3;
    expect_root(world, next, all, "out of order");
    next->repository = sample_digest("another");
    expect_root(world, next, all, "another game");
}

static void test_scope_and_identity(World *world, gconstpointer unused)
{
    ChannelQuery stable = {.channel = "stable", .platform = PLATFORM_LINUX};
    GBytes *good = seal_channel(world, DESK);
    expect_channel(world, good, stable, NULL);
    g_assert_cmpstr(trust_signer(world->root, good)->name, ==, "desk");
    expect_channel(world, seal_channel(world, CI), stable, "may not sign");
    expect_channel(world, seal_channel(world, CI), (ChannelQuery){0}, "may not sign");
    expect_channel(world, seal_channel(world, STRANGER), stable, "no valid signature");
    expect_channel(world, seal_channel(world, ROOT_A), stable, "no valid signature");
    expect_channel(world, world->made->pdata[0], stable, "wrong kind");
    expect_channel(world, good, (ChannelQuery){.channel = "beta"}, "another channel");
    expect_channel(world, good, (ChannelQuery){.platform = PLATFORM_WINDOWS}, "another platform");
    world->file->repository = sample_digest("the staging repository");
    expect_channel(world, seal_channel(world, DESK), stable, "repository");
}

static void test_private_channels(World *world, gconstpointer unused)
{
    ChannelQuery joining = {.access_code = CODE};
    expect_channel(world, seal_channel(world, DESK), joining, "another channel");
    g_assert_null(sign_channel(world->file, world->root, CODE, world->keys[CI], NULL));

    g_free(world->file->channel);
    world->file->channel = g_strdup("qa-cards");
    g_autoptr(GBytes) bytes = sign_channel(world->file, world->root, CODE, world->keys[CI], NULL);
    expect_channel(world, bytes, joining, NULL);
    expect_channel(world, bytes, (ChannelQuery){.channel = "qa-cards"}, "another channel");
    expect_channel(world, bytes, (ChannelQuery){.access_code = "f" CODE}, "another channel");
}

static void test_order(World *world, gconstpointer unused)
{
    GBytes *seventh = seal_channel(world, DESK);
    world->file->sequence++;
    GBytes *eighth = seal_channel(world, DESK);
    expect_channel(world, eighth, (ChannelQuery){.kept = seventh}, NULL);
    expect_channel(world, eighth, (ChannelQuery){.kept = eighth}, NULL);
    expect_channel(world, seventh, (ChannelQuery){.kept = eighth}, "older");

    g_autoptr(GBytes) torn = g_bytes_new_from_bytes(eighth, 0, 100);
    expect_channel(world, seventh, (ChannelQuery){.kept = torn}, NULL);
    world->file->repository = sample_digest("an earlier repository");
    expect_channel(world, seventh, (ChannelQuery){.kept = seal_channel(world, DESK)}, NULL);
}

static void test_recovery_from_fast_forward(World *world, gconstpointer unused)
{
    GBytes *honest = seal_channel(world, DESK);
    world->file->sequence = FIELD_MAX_NUMBER;
    ChannelQuery fooled = {.kept = seal_channel(world, STRANGER)};
    world->file->sequence = 1;
    world->file->root_version = 2;
    GBytes *re_signed = seal_channel(world, DESK);
    expect_channel(world, re_signed, fooled, "lacks the list");
    g_assert_true(trust_wants_later_root(world->root, re_signed));

    world->root->version = 2;
    expect_channel(world, re_signed, fooled, NULL);
    expect_channel(world, honest, fooled, "older");
    expect_channel(world, honest, (ChannelQuery){.kept = re_signed}, "older");
}

static void test_only_a_signed_file_can_demand_a_newer_launcher(World *world, gconstpointer unused)
{
    static const char later[] = "{\"format\":2}";
    static const int signers[] = {DESK, STRANGER}, codes[] = {FAIL_TOO_OLD, FAIL_UNTRUSTED};
    for (gsize i = 0; i < G_N_ELEMENTS(signers); i++) {
        GBytes *bytes = seal(world, ENVELOPE_TYPE_CHANNEL, g_bytes_new_static(later, strlen(later)),
                             SIGNERS(signers[i]));
        g_autoptr(GError) error = NULL;
        g_assert_null(trust_channel(world->root, bytes, &(ChannelQuery){0}, &error));
        g_assert_error(error, FAIL_DOMAIN, codes[i]);
    }
}

static void test_expiry(World *world, gconstpointer unused)
{
    g_autoptr(GError) error = NULL;
    g_assert_true(trust_check_fresh(world->file, world->file->expires - 1, NULL));
    g_assert_false(trust_check_fresh(world->file, world->file->expires, &error));
    expect_outcome(error, "expired");
}

static void test_settings(void)
{
    g_autoptr(Root) root = sample_root();
    g_autoptr(ChannelFile) file = channel_file_new("game", "beta", PLATFORM_LINUX);
    file->settings.arguments = g_strsplit("-own", " ", -1);
    g_auto(ChannelSettings) stable = trust_settings(root, "stable", NULL);
    g_auto(ChannelSettings) beta = trust_settings(root, "beta", file);
    g_assert_cmpstr(stable.account_url, ==, "https://id.example");
    g_assert_null(stable.arguments);
    g_assert_cmpstr(beta.account_url, ==, "https://staging.example");
    g_assert_cmpstr(beta.arguments[0], ==, "-own");
}

static void add(const char *path, void (*test)(World *, gconstpointer))
{
    g_test_add(path, World, NULL, set_up, test, tear_down);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add("/trust/first-and-kept-roots", test_first_and_kept_roots);
    add("/trust/rotation", test_rotation);
    add("/trust/scope-and-identity", test_scope_and_identity);
    add("/trust/private-channels", test_private_channels);
    add("/trust/order", test_order);
    add("/trust/fast-forward", test_recovery_from_fast_forward);
    add("/trust/too-old", test_only_a_signed_file_can_demand_a_newer_launcher);
    add("/trust/expiry", test_expiry);
    g_test_add_func("/trust/settings", test_settings);
    return g_test_run();
}
