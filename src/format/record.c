#include "format/record.h"

#include "format/fields.h"
#include "format/manifest.h"

static void record_patch_free(gpointer data)
{
    RecordPatch *patch = data;
    g_strfreev(patch->uses);
    blob_clear(&patch->table);
    g_free(patch);
}

Record *record_new(const char *version)
{
    Record *record = g_new0(Record, 1);
    record->version = g_strdup(version);
    record->patches = g_ptr_array_new_with_free_func(record_patch_free);
    record->components = g_array_new(FALSE, TRUE, sizeof(RecordComponent));
    return record;
}

RecordPatch *record_add_patch(Record *record, const Digest *from)
{
    RecordPatch *patch = g_new0(RecordPatch, 1);
    patch->from = *from;
    g_ptr_array_add(record->patches, patch);
    return patch;
}

const RecordPatch *record_plainest(const Record *record, const Digest *from)
{
    const RecordPatch *best = NULL;
    for (guint i = 0; i < record->patches->len; i++) {
        const RecordPatch *patch = record->patches->pdata[i];
        if (digest_equal(&patch->from, from) && (!best || patch->work < best->work))
            best = patch;
    }
    return best;
}

const RecordPatch *record_smallest(const Record *record, const Digest *from)
{
    const RecordPatch *best = NULL;
    for (guint i = 0; i < record->patches->len; i++) {
        const RecordPatch *patch = record->patches->pdata[i];
        if (digest_equal(&patch->from, from) && (!best || patch->bytes < best->bytes))
            best = patch;
    }
    return best;
}

static void subtract(guint64 *total, guint64 part)
{
    *total -= MIN(*total, part);
}

guint64 record_patch_base_bytes(const RecordPatch *patch)
{
    guint64 bytes = patch->bytes;
    for (guint i = 0; i < MAX_COMPONENTS; i++)
        subtract(&bytes, patch->component_bytes[i]);
    return bytes;
}

void record_omit(Record *record, ComponentSet omitted)
{
    for (guint i = 0; i < record->components->len; i++) {
        if (!(omitted & component_bit(i)))
            continue;
        const RecordComponent *component = &g_array_index(record->components, RecordComponent, i);
        subtract(&record->size, component->size);
        subtract(&record->install_bytes, component->install_bytes);
        for (guint p = 0; p < record->patches->len; p++) {
            RecordPatch *patch = record->patches->pdata[p];
            subtract(&patch->bytes, patch->component_bytes[i]);
        }
    }
}

static void read_component(Fields *in, const json_t *object, Record *record)
{
    g_autofree char *name = field_name(in, object, "name", NAME_KEY, FIELD_REQUIRED);
    RecordComponent component = {
        .size = field_number(in, object, "size", MANIFEST_MAX_BUILD_SIZE, FIELD_REQUIRED),
        .install_bytes = field_number(in, object, "bytes", FIELD_MAX_NUMBER, FIELD_REQUIRED),
    };
    g_strlcpy(component.name, name ? name : "", sizeof component.name);
    g_array_append_val(record->components, component);
}

static const char *component_name(const Record *record, guint index)
{
    return g_array_index(record->components, RecordComponent, index).name;
}

static void read_patch(Fields *in, const json_t *object, Record *record)
{
    g_autofree char *kind = field_text(in, object, "kind", FIELD_REQUIRED);
    if (g_strcmp0(kind, PATCH_KIND_SEGMENTS) != 0)
        return;
    Digest from = field_digest(in, object, "from", FIELD_REQUIRED);
    RecordPatch *patch = record_add_patch(record, &from);
    patch->uses = field_strings(in, object, "uses");
    patch->table = field_blob(in, object, "table", FIELD_REQUIRED);
    patch->bytes = field_number(in, object, "bytes", FIELD_MAX_NUMBER, FIELD_REQUIRED);
    patch->work = field_number(in, object, "work", FIELD_MAX_NUMBER, FIELD_OPTIONAL);
    patch->plain_only = field_flag(in, object, "plain_only");
    const json_t *to = field_object(in, object, "to", FIELD_OPTIONAL);
    if (to && record_patch_is_install(patch)) {
        patch->to.id = field_digest(in, to, "id", FIELD_REQUIRED);
        patch->to.size = field_number(in, to, "size", MANIFEST_MAX_SIZE, FIELD_REQUIRED);
    }
    const json_t *parts = field_object(in, object, "components", FIELD_OPTIONAL);
    for (guint i = 0; i < record->components->len; i++)
        patch->component_bytes[i] =
            field_number(in, parts, component_name(record, i), FIELD_MAX_NUMBER, FIELD_OPTIONAL);
}

Record *record_parse(GBytes *bytes, GError **error)
{
    g_auto(Fields) in = {0};
    if (!fields_open(&in, bytes, RECORD_MAX_SIZE, _("the release record"), error))
        return NULL;
    const json_t *top = in.top;
    g_autoptr(Record) record = record_new(NULL);
    record->version = field_name(&in, top, "version", NAME_VERSION, FIELD_REQUIRED);
    record->created = field_time(&in, top, "created", FIELD_OPTIONAL);
    record->notes = field_texts(&in, top, "notes");
    record->pictures = pictures_read(&in, top);
    record->recipe = field_text(&in, top, "recipe", FIELD_OPTIONAL);

    const json_t *manifest = field_object(&in, top, "manifest", FIELD_REQUIRED);
    record->manifest_id = field_digest(&in, manifest, "id", FIELD_REQUIRED);
    record->manifest_size = field_number(&in, manifest, "size", MANIFEST_MAX_SIZE, FIELD_REQUIRED);
    record->manifest = field_blob(&in, manifest, "zstd", FIELD_REQUIRED);

    record->size = field_number(&in, top, "size", MANIFEST_MAX_BUILD_SIZE, FIELD_REQUIRED);
    record->files = field_number(&in, top, "files", MANIFEST_MAX_ENTRIES, FIELD_REQUIRED);
    record->install_bytes =
        field_number(&in, top, "install_bytes", FIELD_MAX_NUMBER, FIELD_REQUIRED);
    record->chunk_index = field_blob(&in, top, "chunk_index", FIELD_REQUIRED);
    const json_t *components = field_array(&in, top, "components", MAX_COMPONENTS);
    for (gsize i = 0; i < json_array_size(components); i++)
        read_component(&in, json_array_get(components, i), record);
    const json_t *patches = field_array(&in, top, "patches", RECORD_MAX_PATCHES);
    for (gsize i = 0; i < json_array_size(patches); i++)
        read_patch(&in, json_array_get(patches, i), record);
    return fields_check(&in, error) ? g_steal_pointer(&record) : NULL;
}

static void put_component(json_t *object, const RecordComponent *component)
{
    field_put_text(object, "name", component->name);
    field_put_number(object, "size", component->size);
    field_put_number(object, "bytes", component->install_bytes);
}

static void put_patch(json_t *object, const Record *record, const RecordPatch *patch)
{
    field_put_text(object, "kind", PATCH_KIND_SEGMENTS);
    field_put_digest(object, "from", &patch->from);
    field_put_strings(object, "uses", patch->uses);
    field_put_blob(object, "table", &patch->table);
    field_put_number(object, "bytes", patch->bytes);
    field_put_number(object, "work", patch->work);
    field_put_flag(object, "plain_only", patch->plain_only);
    if (patch->to.size) {
        json_t *to = field_put_object(object, "to");
        field_put_digest(to, "id", &patch->to.id);
        field_put_number(to, "size", patch->to.size);
    }
    json_t *parts = NULL;
    for (guint i = 0; i < record->components->len; i++) {
        if (!patch->component_bytes[i])
            continue;
        parts = parts ? parts : field_put_object(object, "components");
        field_put_number(parts, component_name(record, i), patch->component_bytes[i]);
    }
}

GBytes *record_write(const Record *record)
{
    g_autoptr(json_t) top = fields_new();
    field_put_text(top, "version", record->version);
    field_put_time(top, "created", record->created);
    field_put_texts(top, "notes", record->notes);
    pictures_write(top, record->pictures);
    field_put_text(top, "recipe", record->recipe);

    json_t *manifest = field_put_object(top, "manifest");
    field_put_digest(manifest, "id", &record->manifest_id);
    field_put_number(manifest, "size", record->manifest_size);
    field_put_blob(manifest, "zstd", &record->manifest);

    field_put_number(top, "size", record->size);
    field_put_number(top, "files", record->files);
    field_put_number(top, "install_bytes", record->install_bytes);
    field_put_blob(top, "chunk_index", &record->chunk_index);
    for (guint i = 0; i < record->components->len; i++)
        put_component(field_append_object(top, "components"),
                      &g_array_index(record->components, RecordComponent, i));
    for (guint i = 0; i < record->patches->len; i++)
        put_patch(field_append_object(top, "patches"), record, record->patches->pdata[i]);
    return fields_write(top);
}

void record_free(Record *record)
{
    if (!record)
        return;
    g_free(record->version);
    g_free(record->recipe);
    texts_free(record->notes);
    pictures_free(record->pictures);
    blob_clear(&record->manifest);
    blob_clear(&record->chunk_index);
    g_ptr_array_unref(record->patches);
    g_array_unref(record->components);
    g_free(record);
}
