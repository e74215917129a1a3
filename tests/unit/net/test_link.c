#include "base/parallel.h"
#include "net/link_meter.h"
#include "net/request_gate.h"

#define TICK (10 * G_TIME_SPAN_MILLISECOND)

/* Four transfers share `speed`, and each gets its part every fourth tick. */
static void feed(LinkMeter *meter, gint64 *now, guint ticks, guint64 speed)
{
    for (guint i = 0; i < ticks; i++)
        link_meter_add(meter, speed / 100, 4 * TICK, *now += TICK);
}

static void test_meter(void)
{
    LinkMeter meter;
    link_meter_init(&meter);
    gint64 now = 0;
    feed(&meter, &now, 1, 1000000);
    g_assert_cmpfloat(link_meter_read(&meter), ==, 0);
    feed(&meter, &now, 500, 1000000);
    g_assert_cmpfloat_with_epsilon(link_meter_read(&meter), 1000000, 20000);
    now += 60 * G_TIME_SPAN_SECOND;
    feed(&meter, &now, 10, 1000000);
    g_assert_cmpfloat_with_epsilon(link_meter_read(&meter), 1000000, 20000);
    feed(&meter, &now, 1500, 100000);
    g_assert_cmpfloat_with_epsilon(link_meter_read(&meter), 100000, 20000);
    link_meter_clear(&meter);
}

static guint admitted(LinkQuality link, guint64 bytes, guint64 buffer)
{
    guint count = 0;
    while (request_gate_has_room(&link, count,
                                 (RequestLoad){(count + 1) * bytes, (count + 1) * buffer}))
        count++;
    return count;
}

static void test_gate(void)
{
    guint usual = MAX(4, parallel_cores() + 2), most = MAX(usual, 16);
    const LinkQuality fast = {12.5e6, 0.2, .distant = TRUE}, slow = {1e5, 0.2, .distant = TRUE};
    const LinkQuality crowded = {12.5e6, 0.2, .distant = TRUE, .crowded = TRUE};
    g_assert_cmpuint(admitted((LinkQuality){1e9, 0.001}, 6000, 6000), ==, usual);
    g_assert_cmpuint(admitted(fast, 8 << 20, 256 << 10), ==, most);
    g_assert_cmpuint(admitted(fast, 2 << 20, 2 << 20), ==, MAX(usual, 5));
    g_assert_cmpuint(admitted(slow, 8 << 20, 256 << 10), ==, usual);
    g_assert_cmpuint(admitted(slow, 6000, 6000), ==, most);
    g_assert_cmpuint(admitted(crowded, 6000, 6000), ==, 4);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/link/meter", test_meter);
    g_test_add_func("/link/gate", test_gate);
    return g_test_run();
}
