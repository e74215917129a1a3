/*
 * The pictures of a news item or of a release's notes. Each is one object, a PNG or a JPEG.
 * NULL is a valid, empty list everywhere.
 */
#pragma once

#include "format/fields.h"

#define PICTURES_MAX_COUNT 200
#define PICTURE_MAX_SIZE (2u << 20)
#define PICTURE_MAX_SIDE 4096

/* A news item's own pictures. Those in a text have the names that picture_name_in_text gives. */
#define PICTURE_OF_CARD "image"
#define PICTURE_OF_WINDOW "art"

typedef struct {
    char *name;
    guint width, height;
    Blob object;   /* one part */
    GBytes *bytes; /* in place of `object`, in one that the publisher has just made; else NULL */
} Picture;

/* Sorted by name, so that the same pictures make the same document. */
typedef GPtrArray Pictures;

/* For an image's address as the Markdown of one language has it. */
char *picture_name_in_text(const char *language, const char *address);

guint pictures_count(const Pictures *pictures);
Picture *pictures_find(const Pictures *pictures, const char *name);
/* Adds a copy, in place of any of its name. Makes *pictures when it is NULL. */
void pictures_put(Pictures **pictures, const Picture *picture);
void pictures_put_all(Pictures **pictures, const Pictures *more);
/* Removes those of one language's text. */
void pictures_drop_language(Pictures *pictures, const char *language);
void pictures_free(Pictures *pictures);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pictures, pictures_free)

/* The field "pictures". One that passes this launcher's limits is left out. */
Pictures *pictures_read(Fields *in, const json_t *object);
void pictures_write(json_t *object, const Pictures *pictures);
