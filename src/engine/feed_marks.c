#include "engine/feed_marks.h"

#include "engine/launcher_private.h"
#include "platform/fs.h"

#define FOLDER_NAME "read-news"
#define DAY_SECONDS G_GINT64_CONSTANT(86400)

char *feed_mark_of(const News *news)
{
    const char *name = news->id ? news->id : texts_get(news->title, NULL);
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, name ? name : "", -1);
    return g_strdup_printf("%" G_GINT64_FORMAT "-%.8s", news->date, hash);
}

static char *path_of(const Launcher *launcher, const char *mark)
{
    g_autofree char *folder = launcher_user_path(launcher, USER_FOLDER_STATE, FOLDER_NAME);
    return g_build_filename(folder, mark, NULL);
}

static gboolean is_old(const char *mark, gint64 now)
{
    return g_ascii_strtoll(mark, NULL, 10) < now - FEED_UNREAD_DAYS * DAY_SECONDS;
}

gboolean feed_mark_is_unread(const Launcher *launcher, const char *mark, gint64 now)
{
    g_autofree char *path = is_old(mark, now) ? NULL : path_of(launcher, mark);
    return path && fs_type(path) == FS_ABSENT;
}

void feed_marks_forget_old(const Launcher *launcher, gint64 now)
{
    g_autofree char *folder = path_of(launcher, NULL);
    g_auto(GStrv) marks = fs_list(folder, NULL);
    for (GStrv mark = marks; mark && *mark; mark++) {
        g_autofree char *path = path_of(launcher, *mark);
        if (is_old(*mark, now) && !fs_remove(path, NULL))
            return;
    }
}

gboolean launcher_mark_news_read(Launcher *launcher, GStrv marks, GError **error)
{
    for (GStrv mark = marks; *mark; mark++) {
        g_autofree char *path = path_of(launcher, *mark);
        if (!fs_save_private(path, "", 0, FALSE, error))
            return FALSE;
    }
    return TRUE;
}
