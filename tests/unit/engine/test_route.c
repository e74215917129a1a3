#include "engine/update/route.h"

static const Digest installed = {{1}}, other = {{2}};
static const RouteConditions fast = {.speed = 50e6, .cores = 2},
                             slow = {.speed = 100e3, .cores = 2};

static RecordPatch *add_patch(Record *record, const Digest *from, guint64 bytes, guint64 work)
{
    RecordPatch *patch = record_add_patch(record, from);
    patch->bytes = bytes;
    patch->work = work;
    return patch;
}

static void test_the_link_chooses_between_patches(void)
{
    g_autoptr(Record) record = record_new("2");
    const RecordPatch *plain = add_patch(record, &installed, 5000000, 500);
    const RecordPatch *small = add_patch(record, &installed, 3000000, 16000);
    add_patch(record, &other, 1, 1);

    PatchChoice selection = route_choose_patches(record, &installed, &fast);
    g_assert_true(selection.first == plain);
    g_assert_null(selection.fallback);

    selection = route_choose_patches(record, &installed, &slow);
    g_assert_true(selection.first == small);
    g_assert_true(selection.fallback == plain);

    RouteConditions metered = fast;
    metered.smallest = TRUE;
    g_assert_true(route_choose_patches(record, &installed, &metered).first == small);
}

static void test_an_unknown_transform_is_skipped(void)
{
    g_autoptr(Record) record = record_new("2");
    add_patch(record, &installed, 10, 1)->uses = g_strsplit("from-the-future", " ", -1);
    g_assert_null(route_choose_patches(record, &installed, &slow).first);

    const RecordPatch *plain = add_patch(record, &installed, 5000000, 500);
    g_assert_true(route_choose_patches(record, &installed, &slow).first == plain);
}

static RouteEstimate estimate_for(const Record *record, const RecordPatch *patch, guint64 missing,
                                  guint64 staged)
{
    return route_estimate(record, patch, 0, &(RouteNeed){missing, staged});
}

static void assert_plan(RouteEstimate estimate, Route route, guint64 download_size)
{
    g_assert_cmpint(estimate.route, ==, route);
    g_assert_cmpuint(estimate.download_size, ==, download_size);
}

static void test_the_cheaper_route_wins(void)
{
    g_autoptr(Record) record = record_new("2");
    record->size = 1000000;
    record->install_bytes = 500000;
    const RecordPatch *patch = add_patch(record, &installed, 40000, 1);

    assert_plan(estimate_for(record, NULL, 1000000, 0), ROUTE_CHUNKS, 500000);
    assert_plan(estimate_for(record, NULL, 1000000, 250000), ROUTE_CHUNKS, 375000);
    assert_plan(estimate_for(record, patch, 800000, 0), ROUTE_PATCH, 40000);
    assert_plan(estimate_for(record, patch, 800000, 900000), ROUTE_PATCH, 0);
    assert_plan(estimate_for(record, patch, 2000, 0), ROUTE_CHUNKS, 1000);
    assert_plan(estimate_for(record, patch, 0, 0), ROUTE_LOCAL, 0);
}

static void test_a_chain_or_an_install_must_beat_the_chunks(void)
{
    g_autoptr(Record) record = record_new("2");
    record->size = 1000000;
    record->install_bytes = 500000;
    const RecordPatch *last = add_patch(record, &other, 40000, 1);
    const RecordPatch *install = add_patch(record, PATCH_FROM_NOTHING, 400000, 1);

    const RouteNeed fifth = {200000}, all = {1000000}, seeded = {1000000, .seeds = 900000};
    assert_plan(route_estimate(record, last, 50000, &fifth), ROUTE_PATCH, 90000);
    assert_plan(route_estimate(record, last, 70000, &fifth), ROUTE_CHUNKS, 100000);
    assert_plan(route_estimate(record, install, 0, &all), ROUTE_PATCH, 400000);
    assert_plan(route_estimate(record, install, 0, &fifth), ROUTE_CHUNKS, 100000);
    assert_plan(route_estimate(record, install, 0, &seeded), ROUTE_CHUNKS, 500000);
}

static const RecordPatch *install_at(const Record *record, RouteConditions conditions)
{
    conditions.cores = 2;
    return route_choose_install(record, &conditions).patches.first;
}

static void test_the_link_chooses_how_to_install(void)
{
    g_autoptr(Record) record = record_new("2");
    record->size = 150000000;
    record->install_bytes = 74000000;
    const RecordPatch *plain = add_patch(record, PATCH_FROM_NOTHING, 62000000, 3000);
    const RecordPatch *small = add_patch(record, PATCH_FROM_NOTHING, 58000000, 18000);

    g_assert_true(install_at(record, (RouteConditions){0}) == plain);
    g_assert_true(install_at(record, (RouteConditions){100e3}) == small);
    g_assert_true(install_at(record, (RouteConditions){6.25e6}) == plain);
    g_assert_null(install_at(record, (RouteConditions){500e6}));
    g_assert_true(install_at(record, (RouteConditions){500e6, .smallest = TRUE}) == small);

    /* Where two ways are about level, the one that is begun goes on. */
    g_assert_true(install_at(record, (RouteConditions){35e6, .begun = plain}) == plain);
    g_assert_null(install_at(record, (RouteConditions){35e6, .chunks_begun = TRUE}));
    g_assert_null(install_at(record, (RouteConditions){500e6, .begun = plain}));
    g_assert_true(install_at(record, (RouteConditions){6.25e6, .chunks_begun = TRUE}) == plain);
}

static void test_an_install_through_an_earlier_build_needs_the_onward_patch(void)
{
    g_autoptr(Record) record = record_new("2");
    record->size = record->install_bytes = 1000000;
    add_patch(record, PATCH_FROM_NOTHING, 700000, 1)->to = (RecordBuild){other, 100};
    g_assert_null(route_choose_install(record, &slow).patches.first);

    const RecordPatch *onward = add_patch(record, &other, 5000, 1);
    InstallChoice choice = route_choose_install(record, &slow);
    g_assert_true(choice.onward.first == onward);
    g_assert_cmpuint(choice.bytes, ==, 705000);
}

#define BUILDS 14
#define NO_WAY G_MAXUINT64
/* What the planner adds to each step's bytes. */
#define STEP 5000

static Digest build_id(guint number)
{
    return (Digest){{(guint8)(number + 1)}};
}

/* By trying every way. `bytes` is 0 where there is no patch. */
static guint64 least_bytes(guint64 bytes[BUILDS][BUILDS], guint from, guint steps)
{
    guint64 least = from == BUILDS - 1 ? 0 : NO_WAY;
    for (guint to = 0; steps && from != BUILDS - 1 && to < BUILDS; to++) {
        guint64 rest = bytes[from][to] ? least_bytes(bytes, to, steps - 1) : NO_WAY;
        if (rest != NO_WAY)
            least = MIN(least, STEP + bytes[from][to] + rest);
    }
    return least;
}

static void check_random_map(GRand *random)
{
    guint64 bytes[BUILDS][BUILDS] = {0};
    g_autoptr(RouteMap) map = route_map_new();
    g_autoptr(Record) target = record_new("last");
    for (guint to = 0; to < BUILDS; to++) {
        const Digest id = build_id(to);
        GArray *patches = route_map_add(map, build_key(&id), &(BlobPart){.size = to});
        /* From later builds too, as rollbacks leave them. */
        for (guint from = to < 3 ? 0 : to - 3; from < MIN(to + 2, BUILDS); from++) {
            if (from == to || (from + 1 != to && g_rand_int_range(random, 0, 3)))
                continue;
            const Digest source = build_id(from);
            bytes[from][to] = (guint64)g_rand_int_range(random, 1, 100000);
            g_array_append_vals(patches, &(MapPatch){build_key(&source), bytes[from][to]}, 1);
            if (to == BUILDS - 1)
                add_patch(target, &source, bytes[from][to], 0);
        }
    }
    const Digest start = build_id(0);
    RouteWay way = route_find_way(map, &start, target, &(RouteConditions){.smallest = TRUE});
    guint64 total = 0;
    for (guint i = 0, at = 0; way.count && i <= way.count; i++) {
        guint to = i < way.count ? way.releases[i]->record.size : BUILDS - 1;
        g_assert_cmpuint(bytes[at][to], >, 0);
        total += STEP + bytes[at][to];
        at = to;
    }
    g_assert_cmpuint(way.count ? total : NO_WAY, ==, least_bytes(bytes, 0, ROUTE_MAX_STEPS));
}

static void test_the_way_is_the_smallest_of_all(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(15);
    for (guint round = 0; round < 300; round++)
        check_random_map(random);
}

static void test_the_link_chooses_the_way(void)
{
    const Digest start = build_id(0), light = build_id(1), heavy = build_id(2);
    g_autoptr(RouteMap) map = route_map_new();
    g_array_append_vals(route_map_add(map, build_key(&light), &(BlobPart){0}),
                        &(MapPatch){build_key(&start), 5000000, 100}, 1);
    g_array_append_vals(route_map_add(map, build_key(&heavy), &(BlobPart){0}),
                        &(MapPatch){build_key(&start), 3000000, 9000}, 1);
    g_autoptr(Record) target = record_new("3");
    add_patch(target, &light, 1000, 1);
    add_patch(target, &heavy, 1000, 1);
    g_assert_true(route_find_way(map, &start, target, &fast).releases[0]->build ==
                  build_key(&light));
    g_assert_true(route_find_way(map, &start, target, &slow).releases[0]->build ==
                  build_key(&heavy));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/plan/link-chooses", test_the_link_chooses_between_patches);
    g_test_add_func("/plan/unknown-transform", test_an_unknown_transform_is_skipped);
    g_test_add_func("/plan/cheaper-route", test_the_cheaper_route_wins);
    g_test_add_func("/plan/beat-chunks", test_a_chain_or_an_install_must_beat_the_chunks);
    g_test_add_func("/plan/install", test_the_link_chooses_how_to_install);
    g_test_add_func("/plan/detour",
                    test_an_install_through_an_earlier_build_needs_the_onward_patch);
    g_test_add_func("/plan/smallest-way", test_the_way_is_the_smallest_of_all);
    g_test_add_func("/plan/link-chooses-way", test_the_link_chooses_the_way);
    return g_test_run();
}
