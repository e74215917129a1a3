#include "format/table.h"

#include "format/blob.h"
#include "format/refuse.h"

#include <string.h>

gboolean table_open(const TableKind *kind, GBytes *bytes, Wire *in, GError **error)
{
    *in = wire_over(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
    if (wire_left(in) > kind->max_size)
        return refuse_too_large(error, _(kind->title), kind->max_size);
    const guint8 *magic = wire_bytes(in, TABLE_MAGIC_SIZE);
    guint64 format = wire_number(in);
    if (!magic || memcmp(magic, kind->magic, TABLE_MAGIC_SIZE) != 0 || format == 0)
        return refuse_malformed(error, _(kind->title));
    if (format > TABLE_FORMAT)
        return refuse_format(error, _(kind->title), format);

    /* No feature has had to be required yet, so any entry is an unknown one. */
    Wire required = wire_block(in);
    if (wire_left(&required))
        return refuse_requirement(error, _(kind->title), table_string(&required));
    return !in->bad || refuse_malformed(error, _(kind->title));
}

GByteArray *table_begin(const TableKind *kind)
{
    GByteArray *out = g_byte_array_new();
    g_byte_array_append(out, (const guint8 *)kind->magic, TABLE_MAGIC_SIZE);
    wire_put_number(out, TABLE_FORMAT);
    wire_put_block(out, "", 0);
    return out;
}

gboolean table_count(const TableKind *kind, Wire *in, guint most, gsize least_size, guint *count,
                     GError **error)
{
    *count = 0;
    guint64 number = wire_number(in);
    if (number > most)
        return refuse_too_many(error, _(kind->title), most);
    if (in->bad || number > wire_left(in) / least_size)
        return refuse_malformed(error, _(kind->title));
    *count = (guint)number;
    return TRUE;
}

void table_put_record(GByteArray *out, GByteArray *record)
{
    wire_put_block(out, record->data, record->len);
    g_byte_array_set_size(record, 0);
}

const char *table_string(Wire *in)
{
    const guint8 *end = memchr(in->at, 0, wire_left(in));
    const guint8 *text = wire_bytes(in, end ? (guint64)(end - in->at) + 1 : G_MAXUINT64);
    return text ? (const char *)text : "";
}

void table_put_string(GByteArray *out, const char *text)
{
    g_byte_array_append(out, (const guint8 *)text, (guint)strlen(text) + 1);
}

Texts *table_texts(Wire *in)
{
    Texts *texts = NULL;
    for (guint64 left = wire_number_to(in, TEXTS_MAX_LANGUAGES); left > 0; left--) {
        const char *language = table_string(in);
        const char *text = table_string(in);
        in->bad |= !g_utf8_validate(language, -1, NULL) || !g_utf8_validate(text, -1, NULL);
        texts_set(&texts, language, text);
    }
    return texts;
}

void table_put_texts(GByteArray *out, const Texts *texts)
{
    wire_put_number(out, texts_count(texts));
    for (guint i = 0; i < texts_count(texts); i++) {
        table_put_string(out, texts_language_at(texts, i));
        table_put_string(out, texts_text_at(texts, i));
    }
}

typedef struct {
    Digest hash;
    guint number; /* from 1; 0 announces a new object */
    guint32 end;
} KnownObject;

static KnownObject *add_object(PieceCoder *coder, const Digest *hash)
{
    if (!coder->objects)
        coder->objects = g_ptr_array_new_with_free_func(g_free);
    KnownObject *object = g_new(KnownObject, 1);
    *object = (KnownObject){.hash = *hash, .number = coder->objects->len + 1};
    g_ptr_array_add(coder->objects, object);
    return object;
}

Piece piece_coder_read(PieceCoder *coder, Wire *in)
{
    guint64 number = wire_number_to(in, coder->objects ? coder->objects->len : 0);
    Digest hash = number ? (Digest){{0}} : wire_digest(in);
    KnownObject *object =
        number && coder->objects ? coder->objects->pdata[number - 1] : add_object(coder, &hash);

    guint64 offset = object->end + (guint64)wire_signed(in);
    guint64 size = wire_number(in);
    if (size == 0 || !range_fits(offset, size, OBJECT_MAX_SIZE)) {
        in->bad = TRUE;
        return (Piece){0};
    }
    object->end = (guint32)(offset + size);
    return (Piece){.object = object->hash, .offset = (guint32)offset, .size = (guint32)size};
}

void piece_coder_put(PieceCoder *coder, GByteArray *out, const Piece *piece)
{
    if (!coder->by_hash)
        coder->by_hash = g_hash_table_new(digest_hash, digest_equal);
    KnownObject *object = g_hash_table_lookup(coder->by_hash, &piece->object);
    wire_put_number(out, object ? object->number : 0);
    if (!object) {
        wire_put_digest(out, &piece->object);
        object = add_object(coder, &piece->object);
        g_hash_table_insert(coder->by_hash, &object->hash, object);
    }
    wire_put_signed(out, (gint64)piece->offset - object->end);
    wire_put_number(out, piece->size);
    object->end = piece->offset + piece->size;
}

void piece_coder_clear(PieceCoder *coder)
{
    g_clear_pointer(&coder->by_hash, g_hash_table_unref);
    g_clear_pointer(&coder->objects, g_ptr_array_unref);
}
