#include "samples.h"

#include "trust/offer.h"

/* The sample offers 1.1 (serial 5), and from its start time a mandatory 2.0 (serial 6). */

static void test_start_time(void)
{
    g_autoptr(ChannelFile) file = sample_channel();
    file->next->percent = 100;
    Offer before = offer_for(file, "id", file->next->start - 1);
    Offer after = offer_for(file, "id", file->next->start);
    g_assert_true(before.release == &file->current && before.upcoming == &file->next->release);
    g_assert_true(after.release == &file->next->release && !after.upcoming);

    file->next->percent = 0;
    Offer left_out = offer_for(file, "id", file->next->start - 1);
    g_assert_true(left_out.release == &file->current && !left_out.upcoming);
}

static void test_rollouts_are_even_and_independent(void)
{
    guint first = 0, both = 0;
    for (guint i = 0; i < 10000; i++) {
        g_autofree char *id = g_strdup_printf("install-%u", i);
        first += offer_bucket(id, "a") < 10;
        both += offer_bucket(id, "a") < 10 && offer_bucket(id, "b") < 10;
    }
    g_assert_cmpfloat_with_epsilon(first, 1000, 100);
    g_assert_cmpfloat_with_epsilon(both, 100, 40);
    /* A launcher that updates itself in mid-rollout must stay in its bucket. */
    g_assert_cmpuint(offer_bucket("install", "salt"), ==, 34);
}

static gboolean is_unsupported(const ChannelFile *file, gint64 now, const char *version,
                               guint64 serial)
{
    Digest manifest = sample_digest(version);
    return offer_is_unsupported(file, "id", now, &manifest, serial);
}

static void test_unsupported(void)
{
    g_autoptr(ChannelFile) file = sample_channel();
    gint64 start = file->next->start;
    file->next->percent = 100;
    g_assert_true(is_unsupported(file, 0, "0.9", 2));
    g_assert_false(is_unsupported(file, 0, "1.0", 3));
    g_assert_false(is_unsupported(file, 0, "adopted", 0));
    /* Installed long ago, and offered again by a rollback. */
    g_assert_false(is_unsupported(file, 0, "1.1", 1));

    g_assert_true(is_unsupported(file, start, "1.0", 3));
    g_assert_true(is_unsupported(file, start, "1.1", 5));
    g_assert_false(is_unsupported(file, start, "2.0", 4));
    file->next->percent = 0;
    g_assert_false(is_unsupported(file, start, "1.1", 5));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/offer/start-time", test_start_time);
    g_test_add_func("/offer/rollouts", test_rollouts_are_even_and_independent);
    g_test_add_func("/offer/unsupported", test_unsupported);
    return g_test_run();
}
