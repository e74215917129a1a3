#include "format/pictures.h"

#include <string.h>

static void picture_free(gpointer data)
{
    Picture *picture = data;
    g_free(picture->name);
    blob_clear(&picture->object);
    g_clear_pointer(&picture->bytes, g_bytes_unref);
    g_free(picture);
}

char *picture_name_in_text(const char *language, const char *address)
{
    return g_strconcat(language, ":", address, NULL);
}

static gboolean is_in_text(const Picture *picture, const char *language)
{
    return g_str_has_prefix(picture->name, language) && picture->name[strlen(language)] == ':';
}

guint pictures_count(const Pictures *pictures)
{
    return pictures ? pictures->len : 0;
}

Picture *pictures_find(const Pictures *pictures, const char *name)
{
    for (guint i = 0; i < pictures_count(pictures); i++)
        if (g_str_equal(((const Picture *)pictures->pdata[i])->name, name))
            return pictures->pdata[i];
    return NULL;
}

static int by_name(gconstpointer a, gconstpointer b)
{
    return strcmp((*(const Picture *const *)a)->name, (*(const Picture *const *)b)->name);
}

void pictures_put(Pictures **pictures, const Picture *picture)
{
    if (!*pictures)
        *pictures = g_ptr_array_new_with_free_func(picture_free);
    Picture *copy = g_memdup2(picture, sizeof *picture);
    copy->name = g_strdup(picture->name);
    copy->object = blob_copy(&picture->object);
    copy->bytes = picture->bytes ? g_bytes_ref(picture->bytes) : NULL;
    g_ptr_array_remove(*pictures, pictures_find(*pictures, copy->name));
    g_ptr_array_add(*pictures, copy);
    g_ptr_array_sort(*pictures, by_name);
}

void pictures_put_all(Pictures **pictures, const Pictures *more)
{
    for (guint i = 0; i < pictures_count(more); i++)
        pictures_put(pictures, more->pdata[i]);
}

void pictures_drop_language(Pictures *pictures, const char *language)
{
    for (guint i = pictures_count(pictures); i-- > 0;)
        if (is_in_text(pictures->pdata[i], language))
            g_ptr_array_remove_index(pictures, i);
}

void pictures_free(Pictures *pictures)
{
    if (pictures)
        g_ptr_array_unref(pictures);
}

static guint read_side(Fields *in, const json_t *object, const char *key)
{
    guint64 side = field_number(in, object, key, FIELD_MAX_NUMBER, FIELD_REQUIRED);
    return side <= PICTURE_MAX_SIDE ? (guint)side : 0;
}

Pictures *pictures_read(Fields *in, const json_t *object)
{
    Pictures *pictures = NULL;
    const json_t *list = field_array(in, object, "pictures", PICTURES_MAX_COUNT);
    for (gsize i = 0; i < json_array_size(list); i++) {
        const json_t *entry = json_array_get(list, i);
        g_autofree char *name = field_text(in, entry, "name", FIELD_REQUIRED);
        g_auto(Blob) blob = field_blob(in, entry, "object", FIELD_REQUIRED);
        Picture picture = {name, read_side(in, entry, "width"), read_side(in, entry, "height"),
                           blob};
        if (name && picture.width && picture.height && blob.count == 1 &&
            blob_size(&blob) <= PICTURE_MAX_SIZE)
            pictures_put(&pictures, &picture);
    }
    return pictures;
}

void pictures_write(json_t *object, const Pictures *pictures)
{
    for (guint i = 0; i < pictures_count(pictures); i++) {
        const Picture *picture = pictures->pdata[i];
        json_t *entry = field_append_object(object, "pictures");
        field_put_text(entry, "name", picture->name);
        field_put_number(entry, "width", picture->width);
        field_put_number(entry, "height", picture->height);
        field_put_blob(entry, "object", &picture->object);
    }
}
