#include "format/lock_table.h"

#include "base/buffer.h"
#include "format/blob.h"
#include "format/record.h"
#include "format/refuse.h"
#include "format/table.h"

static const TableKind kind = {"ORLT", N_("the table of a locked release"), LOCK_TABLE_MAX_SIZE};

static void preload_free(gpointer data)
{
    LockPreload *preload = data;
    g_array_unref(preload->numbers);
    g_free(preload);
}

static void group_free(gpointer data)
{
    g_strfreev(((LockGroup *)data)->languages);
    preload_free(data);
}

LockTable *lock_table_new(void)
{
    LockTable *table = g_new0(LockTable, 1);
    table->parts = g_array_new(FALSE, FALSE, sizeof(Piece));
    table->preloads = g_ptr_array_new_with_free_func(preload_free);
    table->groups = g_ptr_array_new_with_free_func(group_free);
    table->shared = g_array_new(FALSE, FALSE, sizeof(Digest));
    return table;
}

void lock_table_free(LockTable *table)
{
    if (!table)
        return;
    g_array_unref(table->parts);
    g_ptr_array_unref(table->preloads);
    g_ptr_array_unref(table->groups);
    g_array_unref(table->shared);
    g_clear_pointer(&table->names, g_bytes_unref);
    g_clear_pointer(&table->papers, g_bytes_unref);
    g_free(table);
}

LockPreload *lock_table_add_preload(LockTable *table, const Digest *from)
{
    LockPreload *preload = g_new(LockPreload, 1);
    *preload = (LockPreload){*from, g_array_new(FALSE, FALSE, sizeof(guint))};
    g_ptr_array_add(table->preloads, preload);
    return preload;
}

const LockPreload *lock_table_find_preload(const LockTable *table, const Digest *from)
{
    for (guint i = 0; i < table->preloads->len; i++)
        if (digest_equal(&((const LockPreload *)table->preloads->pdata[i])->from, from))
            return table->preloads->pdata[i];
    return NULL;
}

LockGroup *lock_table_add_group(LockTable *table, const Digest *from)
{
    LockGroup *group = g_new0(LockGroup, 1);
    group->preload = (LockPreload){*from, g_array_new(FALSE, FALSE, sizeof(guint))};
    group->languages = g_new0(char *, MAX_COMPONENTS + 1);
    g_ptr_array_add(table->groups, group);
    return group;
}

static int ascending(gconstpointer left, gconstpointer right)
{
    guint a = *(const guint *)left, b = *(const guint *)right;
    return COMPARE(a, b);
}

void lock_table_take_group(LockTable *table, const LockGroup *group)
{
    const LockPreload *preload = lock_table_find_preload(table, &group->preload.from);
    GArray *numbers =
        (preload ? preload : lock_table_add_preload(table, &group->preload.from))->numbers;
    g_array_append_vals(numbers, group->preload.numbers->data, group->preload.numbers->len);
    g_array_sort(numbers, ascending);
    guint *all = (guint *)numbers->data, kept = 0;
    for (guint i = 0; i < numbers->len; i++)
        if (!kept || all[kept - 1] != all[i])
            all[kept++] = all[i];
    g_array_set_size(numbers, kept);
}

static gboolean read_parts(Wire *in, LockTable *table, GError **error)
{
    g_auto(PieceCoder) coder = {0};
    guint count = 0;
    if (!table_count(&kind, in, LOCK_TABLE_MAX_ENTRIES, DIGEST_SIZE, &count, error))
        return FALSE;
    for (guint i = 0; i < count && !in->bad; i++) {
        Piece part = piece_coder_read(&coder, in);
        part.hash = wire_digest(in);
        in->bad |= part.size > LOCK_PART_MAX_SIZE;
        g_array_append_val(table->parts, part);
    }
    return TRUE;
}

static void read_numbers(Wire *in, const LockTable *table, GArray *numbers)
{
    guint64 count = wire_number_to(in, table->parts->len);
    for (guint next = 0; numbers->len < count && !in->bad; next++) {
        next += (guint)wire_number_to(in, table->parts->len);
        in->bad |= next >= table->parts->len;
        g_array_append_val(numbers, next);
    }
}

static gboolean read_group(Wire in, LockTable *table)
{
    Digest from = wire_digest(&in);
    LockGroup *group = lock_table_add_group(table, &from);
    read_numbers(&in, table, group->preload.numbers);
    group->reads = wire_number(&in);
    group->known = wire_number(&in);
    group->by_default = wire_number_to(&in, 1) != 0;
    for (guint64 i = 0, count = wire_number_to(&in, MAX_COMPONENTS); i < count; i++)
        group->languages[i] = g_strdup(table_string(&in));
    return !in.bad;
}

static void read_groups(Wire *in, LockTable *table)
{
    guint64 left = wire_left(in) ? wire_number_to(in, LOCK_TABLE_MAX_GROUPS) : 0;
    for (; left > 0 && !in->bad; left--)
        if (!read_group(wire_block(in), table))
            in->bad = TRUE;
}

static gboolean read_preloads(Wire *in, LockTable *table, GError **error)
{
    guint count = 0;
    if (!table_count(&kind, in, RECORD_MAX_PATCHES, DIGEST_SIZE, &count, error))
        return FALSE;
    for (guint i = 0; i < count && !in->bad; i++) {
        Digest from = wire_digest(in);
        read_numbers(in, table, lock_table_add_preload(table, &from)->numbers);
    }
    return TRUE;
}

static GBytes *read_block(Wire *in)
{
    Wire block = wire_block(in);
    return g_bytes_new(block.at, wire_left(&block));
}

LockTable *lock_table_parse(GBytes *bytes, GError **error)
{
    g_autoptr(LockTable) table = lock_table_new();
    Wire in;
    guint count = 0;
    if (!table_open(&kind, bytes, &in, error) || !read_parts(&in, table, error) ||
        !read_preloads(&in, table, error) ||
        !table_count(&kind, &in, LOCK_TABLE_MAX_ENTRIES, DIGEST_SIZE, &count, error))
        return NULL;
    for (guint i = 0; i < count; i++) {
        Digest object = wire_digest(&in);
        g_array_append_val(table->shared, object);
    }
    table->names = read_block(&in);
    table->papers = read_block(&in);
    read_groups(&in, table);
    return !in.bad || refuse_malformed(error, _(kind.title)) ? g_steal_pointer(&table) : NULL;
}

static void put_block(GByteArray *out, GBytes *bytes)
{
    wire_put_block(out, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
}

static void put_preload(GByteArray *out, const LockPreload *preload)
{
    wire_put_digest(out, &preload->from);
    wire_put_number(out, preload->numbers->len);
    for (guint n = 0, next = 0; n < preload->numbers->len; n++) {
        guint number = g_array_index(preload->numbers, guint, n);
        wire_put_number(out, number - next);
        next = number + 1;
    }
}

static void put_groups(GByteArray *out, const GPtrArray *groups)
{
    g_autoptr(GByteArray) record = g_byte_array_new();
    wire_put_number(out, groups->len);
    for (guint i = 0; i < groups->len; i++) {
        const LockGroup *group = groups->pdata[i];
        put_preload(record, &group->preload);
        wire_put_number(record, group->reads);
        wire_put_number(record, group->known);
        wire_put_number(record, group->by_default ? 1 : 0);
        wire_put_number(record, g_strv_length(group->languages));
        for (GStrv language = group->languages; *language; language++)
            table_put_string(record, *language);
        table_put_record(out, record);
    }
}

GBytes *lock_table_write(const LockTable *table)
{
    GByteArray *out = table_begin(&kind);
    g_auto(PieceCoder) coder = {0};
    wire_put_number(out, table->parts->len);
    for (guint i = 0; i < table->parts->len; i++) {
        piece_coder_put(&coder, out, &g_array_index(table->parts, Piece, i));
        wire_put_digest(out, &g_array_index(table->parts, Piece, i).hash);
    }
    wire_put_number(out, table->preloads->len);
    for (guint i = 0; i < table->preloads->len; i++)
        put_preload(out, table->preloads->pdata[i]);
    wire_put_number(out, table->shared->len);
    for (guint i = 0; i < table->shared->len; i++)
        wire_put_digest(out, &g_array_index(table->shared, Digest, i));
    put_block(out, table->names);
    put_block(out, table->papers);
    if (table->groups->len)
        put_groups(out, table->groups);
    return g_byte_array_free_to_bytes(out);
}

GArray *lock_names_parse(GBytes *bytes, const LockTable *table, GError **error)
{
    Wire in = wire_over(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
    g_autoptr(GArray) objects = g_array_new(FALSE, FALSE, sizeof(LockedObject));
    guint count = 0;
    if (!table_count(&kind, &in, table->parts->len, DIGEST_SIZE, &count, error))
        return NULL;
    for (guint next = 0; objects->len < count && !in.bad;) {
        LockedObject object = {.object = wire_digest(&in), .first = next};
        object.count = (guint)wire_number_to(&in, table->parts->len - next);
        guint64 size = 0;
        for (; next < object.first + object.count; next++)
            size += g_array_index(table->parts, Piece, next).size;
        in.bad |= !size || size > OBJECT_MAX_SIZE;
        object.size = (guint32)size;
        g_array_append_val(objects, object);
    }
    return !in.bad || refuse_malformed(error, _(kind.title)) ? g_steal_pointer(&objects) : NULL;
}

GBytes *lock_names_write(const GArray *objects)
{
    GByteArray *out = g_byte_array_new();
    wire_put_number(out, objects->len);
    for (guint i = 0; i < objects->len; i++) {
        wire_put_digest(out, &g_array_index(objects, LockedObject, i).object);
        wire_put_number(out, g_array_index(objects, LockedObject, i).count);
    }
    return g_byte_array_free_to_bytes(out);
}
