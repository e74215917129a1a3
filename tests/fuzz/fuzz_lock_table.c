#include "format/lock_table.h"
#include "fuzz.h"
#include "samples.h"

/* The names are left plain here, so that mutation reaches their parser too. */
void fuzz_seed(GPtrArray *seeds)
{
    g_autoptr(LockTable) table = lock_table_new();
    const Digest pack = digest_of("pack", 4), build = digest_of("build", 5);
    GArray *numbers = lock_table_add_preload(table, &build)->numbers;
    for (guint i = 0; i < 5; i++) {
        const Piece part = {pack, digest_of(&i, sizeof i), i * 1028, 1000};
        g_array_append_val(table->parts, part);
        if (i % 2)
            g_array_append_val(numbers, i);
    }
    LockGroup *group = lock_table_add_group(table, &pack);
    g_array_append_vals(group->preload.numbers, numbers->data, numbers->len);
    group->known = group->reads = 2;
    group->languages[0] = g_strdup("ru");
    g_array_append_val(table->shared, build);
    const LockedObject objects[] = {{.object = pack, .count = 2}, {.object = build, .count = 3}};
    g_autoptr(GArray) names = g_array_new(FALSE, FALSE, sizeof(LockedObject));
    g_array_append_vals(names, objects, G_N_ELEMENTS(objects));
    table->names = lock_names_write(names);
    table->papers = g_bytes_new_static("papers", 6);
    g_ptr_array_add(seeds, lock_table_write(table));
}

void fuzz_one(GBytes *input)
{
    g_autoptr(LockTable) parsed = lock_table_parse(input, NULL);
    g_autoptr(GArray) objects = parsed ? lock_names_parse(parsed->names, parsed, NULL) : NULL;
    for (guint i = 0; objects && i < objects->len; i++) {
        const LockedObject *object = &g_array_index(objects, LockedObject, i);
        g_assert_cmpuint(object->first + object->count, <=, parsed->parts->len);
    }
    for (guint i = 0; parsed && i < parsed->groups->len; i++)
        lock_table_take_group(parsed, parsed->groups->pdata[i]);
    for (guint i = 0; parsed && i < parsed->preloads->len; i++) {
        const GArray *numbers = ((const LockPreload *)parsed->preloads->pdata[i])->numbers;
        for (guint n = 0; n < numbers->len; n++)
            g_assert_cmpuint(g_array_index(numbers, guint, n), <, parsed->parts->len);
    }
    ASSERT_REFUSED_OR_STABLE(LockTable, lock_table, input);
}
