#include "format/route_map.h"
#include "fuzz.h"
#include "samples.h"

void fuzz_seed(GPtrArray *seeds)
{
    g_autoptr(RouteMap) sample = route_map_new();
    const MapPatch patches[] = {{2, 5000, 30}, {1, 70000, 0}};
    g_array_append_vals(route_map_add(sample, 3, &(BlobPart){{{3}}, 900}), patches, 2);
    g_array_append_vals(route_map_add(sample, 2, &(BlobPart){{{2}}, 700}), patches + 1, 1);
    route_map_add(sample, 1, &(BlobPart){{{1}}, 500});
    g_ptr_array_add(seeds, route_map_write(sample));
}

void fuzz_one(GBytes *input)
{
    ASSERT_REFUSED_OR_STABLE(RouteMap, route_map, input);
}
