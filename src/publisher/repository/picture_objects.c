#include "publisher/repository/picture_objects.h"

#include "fetch/documents.h"

gboolean picture_objects_store(Pictures *pictures, const ObjectStore *from, ObjectStore *to,
                               Progress *progress, GError **error)
{
    if (pictures_count(pictures) > PICTURES_MAX_COUNT)
        return fail(error, FAIL_USAGE,
                    _("There are too many pictures (the limit for all languages together is %d). "
                      "Leave some out."),
                    PICTURES_MAX_COUNT);
    for (guint i = 0; i < pictures_count(pictures); i++) {
        Picture *picture = pictures->pdata[i];
        if (!picture->bytes && from == to)
            continue;
        g_autoptr(GBytes) bytes = picture->bytes
                                      ? g_steal_pointer(&picture->bytes)
                                      : repo_read_blob(&from->source, &picture->object,
                                                       PICTURE_MAX_SIZE, progress, error);
        if (!bytes || !object_store_put_blob(to, bytes, &picture->object, progress, error))
            return FALSE;
    }
    return TRUE;
}

gboolean picture_objects_move_news(const History *history, const ObjectStore *from, ObjectStore *to,
                                   Progress *progress, GError **error)
{
    for (guint i = 0; i < history->news->len; i++)
        if (!picture_objects_store(((News *)history->news->pdata[i])->pictures, from, to, progress,
                                   error))
            return FALSE;
    return TRUE;
}
