#include "publisher/build/notes.h"

#include "base/units.h"
#include "format/markdown.h"
#include "format/text_file.h"
#include "image/image.h"
#include "platform/fs.h"

#include <string.h>

/* Every player downloads the notes of every language. */
#define NOTES_MAX_SIZE 256000
#define PICTURE_FILE_MAX_SIZE 100000000

typedef struct {
    ImageSize size;
    gsize bytes;
} PictureLimit;

/* Sharp at 200%: an article is 700 pixels wide, and the window 1100. */
static const PictureLimit limit_in_text = {{1400, 4000}, 1000000},
                          limit_of_art = {{2560, 1600}, 2000000};

void notes_clear(Notes *notes)
{
    texts_free(notes->texts);
    pictures_free(notes->pictures);
}

static char *read_text(const char *path, GError **error)
{
    g_autofree char *resolved = fs_resolve(path);
    FsInfo info;
    if (!fs_stat(resolved, &info, error))
        return NULL;
    if (info.type != FS_FILE)
        return fail_null(error, FAIL_USAGE, _("There is no text file at %s. Check the path."),
                         path);
    if (info.size > NOTES_MAX_SIZE)
        return fail_null(error, FAIL_USAGE, _("%s is too long. Keep it under %s."), path,
                         units_size(NOTES_MAX_SIZE).text);
    g_autoptr(GBytes) bytes = fs_read_all(resolved, NOTES_MAX_SIZE, error);
    return bytes ? text_file_decode(bytes, path, error) : NULL;
}

static GBytes *read_picture(const char *path, PictureLimit *limit, GError **error)
{
    g_autofree char *resolved = fs_resolve(path);
    FsInfo info;
    if (!fs_stat(resolved, &info, error))
        return NULL;
    if (info.type != FS_FILE)
        return fail_null(error, FAIL_USAGE, _("there is no such file. Check the path."));
    if (info.size > PICTURE_FILE_MAX_SIZE)
        return fail_null(error, FAIL_USAGE, _("the file is larger than %s. Save it smaller."),
                         units_size(PICTURE_FILE_MAX_SIZE).text);
    g_autoptr(GBytes) bytes = fs_read_all(resolved, PICTURE_FILE_MAX_SIZE, error);
    return bytes ? image_shrink(bytes, &limit->size, limit->bytes, error) : NULL;
}

gboolean notes_add_picture(Notes *notes, const char *name, const char *path, GError **error)
{
    PictureLimit made = g_str_equal(name, PICTURE_OF_WINDOW) ? limit_of_art : limit_in_text;
    g_autoptr(GError) cause = NULL;
    g_autoptr(GBytes) bytes = read_picture(path, &made, &cause);
    if (!bytes)
        return fail(error, FAIL_USAGE, _("The picture %s cannot be shown: %s"), path,
                    cause->message);
    pictures_put(&notes->pictures, &(Picture){(char *)name, (guint)made.size.width,
                                              (guint)made.size.height, .bytes = bytes});
    return TRUE;
}

/* An address is a relative URL, or a relative path as Windows spells it. */
static gboolean add_image(Notes *notes, const char *language, const char *text_path,
                          const char *address, GError **error)
{
    g_autofree char *name = picture_name_in_text(language, address);
    if (pictures_find(notes->pictures, name))
        return TRUE;
    g_autofree char *bare = g_strdelimit(g_strndup(address, strcspn(address, "?#")), "\\", '/');
    g_autofree char *unescaped = g_uri_unescape_string(bare, NULL);
    const char *relative = unescaped ? unescaped : bare;
    g_autofree char *shown = g_utf8_substring(address, 0, MIN(g_utf8_strlen(address, -1), 80));
    if (g_uri_peek_scheme(relative) || g_path_is_absolute(relative))
        return fail(error, FAIL_USAGE,
                    _("Launchers fetch no picture from %s. Save it beside the text, and write "
                      "its file's name."),
                    shown);
    g_autofree char *folder = g_path_get_dirname(text_path);
    g_autofree char *path = g_build_filename(folder, relative, NULL);
    /* No text may publish a file from elsewhere on the disk. */
    if (!fs_is_within(path, folder))
        return fail(error, FAIL_USAGE,
                    _("The picture %s is outside the text's folder, so it is not published. Copy "
                      "it into that folder."),
                    shown);
    return notes_add_picture(notes, name, path, error);
}

static void tell_flaws(const char *text, const char *path, Progress *progress)
{
    g_autoptr(GPtrArray) flaws = markdown_find_flaws(text);
    for (guint i = 0; i < flaws->len; i++) {
        const MarkdownFlaw *flaw = flaws->pdata[i];
        progress_notice(
            progress, "not-shown",
            flaw->kind == FLAW_LITERAL
                ? _("%s: players will see “%s” as it is typed. Write it in plain Markdown.")
            : flaw->kind == FLAW_ADDRESS
                ? _("%s: players will see “%s” as it is typed. Write a link as [text](<address>) "
                    "and a picture as ![text](<file>); the angle brackets allow spaces.")
            : flaw->kind == FLAW_LINK
                ? _("%s: the link to “%s” will be plain text. Give one that starts with https://.")
                : _("%s: the window stops after “%s”. Shorten the text, and link to the rest."),
            path, flaw->text);
    }
}

gboolean notes_add_text(Notes *notes, const char *language, const char *path, Progress *progress,
                        GError **error)
{
    g_autofree char *text = read_text(path, error);
    if (!text)
        return FALSE;
    texts_set(&notes->texts, language, text);
    tell_flaws(text, path, progress);
    g_autoptr(GPtrArray) blocks = markdown_parse(text);
    for (guint i = 0; i < blocks->len; i++) {
        const MarkdownBlock *block = blocks->pdata[i];
        g_autoptr(GError) cause = NULL;
        if (block->kind == BLOCK_PICTURE &&
            !add_image(notes, language, path, block->address, &cause))
            progress_notice(progress, "not-shown", "%s: %s", path, cause->message);
        if (!progress_check(progress, error))
            return FALSE;
    }
    return TRUE;
}

void notes_merge_into(const Notes *notes, Texts **texts, Pictures **pictures)
{
    for (guint i = 0; i < texts_count(notes->texts); i++) {
        const char *language = texts_language_at(notes->texts, i);
        texts_set(texts, language, texts_text_at(notes->texts, i));
        pictures_drop_language(*pictures, language);
    }
    pictures_put_all(pictures, notes->pictures);
}
