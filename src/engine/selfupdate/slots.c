#include "engine/selfupdate/slots.h"

#include "base/home.h"
#include "engine/bundle_home.h"
#include "platform/fs.h"
#include "platform/process.h"
#include "platform/running.h"
#include "platform/system.h"

#define STATE "state"
#define INCOMING "incoming-"
#define REFUSED "refused-"
#define TRASH "trash-"
#define BUILD_DIGITS 16 /* of a manifest's id in a folder's name; paths on Windows are short */

Slots *slots_find(void)
{
    Slots slots = {0};
    slots.folder = bundle_versions_folder(&slots.own);
    return slots.folder ? g_memdup2(&slots, sizeof slots) : NULL;
}

void slots_free(Slots *slots)
{
    if (slots)
        g_free(slots->folder);
    g_free(slots);
}

char *slots_path(const Slots *slots, int version, const char *inside)
{
    g_autofree char *name = g_strdup_printf("%d", version);
    return g_build_filename(slots->folder, name, inside, NULL);
}

/* The highest version below `limit` that has `file`, which may be NULL; or 0. */
static int highest_below(const Slots *slots, int limit, const char *file)
{
    g_auto(GStrv) names = fs_list(slots->folder, NULL);
    int best = 0;
    for (char **name = names; name && *name; name++) {
        int number = bundle_version_number(*name);
        g_autofree char *path = slots_path(slots, number, file);
        if (number > best && number < limit && fs_type(path) != FS_ABSENT)
            best = number;
    }
    return best;
}

int slots_newest(const Slots *slots)
{
    return MAX(highest_below(slots, G_MAXINT, NULL), slots->own);
}

Manifest *slots_manifest(const Slots *slots, int version)
{
    g_autofree char *path = slots_path(slots, version, HOME_MANIFEST);
    g_autoptr(GBytes) bytes = fs_read_all(path, MANIFEST_MAX_SIZE, NULL);
    return bytes ? manifest_parse(bytes, NULL) : NULL;
}

char *slots_state_path(const Slots *slots)
{
    return g_build_filename(slots->folder, STATE, NULL);
}

static char *path_of_build(const Slots *slots, const char *prefix, const Digest *build)
{
    g_autofree char *name = g_strdup_printf("%s%.*s", prefix, BUILD_DIGITS, digest_hex(build).text);
    return g_build_filename(slots->folder, name, NULL);
}

char *slots_incoming_path(const Slots *slots, const Digest *build)
{
    return path_of_build(slots, INCOMING, build);
}

gboolean slots_accept(const Slots *slots, const Digest *build, GError **error)
{
    g_autofree char *incoming = slots_incoming_path(slots, build);
    g_autofree char *numbered = slots_path(slots, slots_newest(slots) + 1, NULL);
    return fs_rename(incoming, numbered, error) && fs_flush_folder(slots->folder, error);
}

gboolean slots_refuse(const Slots *slots, const char *folder, const Digest *build, GError **error)
{
    g_autofree char *refused = path_of_build(slots, REFUSED, build);
    return fs_remove_tree(refused, error) && fs_rename(folder, refused, error) &&
           fs_flush_folder(slots->folder, error);
}

gboolean slots_is_refused(const Slots *slots, const Digest *build)
{
    g_autofree char *refused = path_of_build(slots, REFUSED, build);
    return fs_type(refused) != FS_ABSENT;
}

gboolean slots_forgive(const Slots *slots, const Digest *build, GError **error)
{
    g_autofree char *refused = path_of_build(slots, REFUSED, build);
    return fs_remove_tree(refused, error);
}

static void try_to_remove(const char *path)
{
    g_autoptr(GError) error = NULL;
    if (!fs_remove_tree(path, &error))
        g_info("self-update: left for next time: %s", error->message);
}

/* Renames the version before deleting it, so that the stub never starts half of one. */
static void retire(const Slots *slots, const char *name)
{
    g_autofree char *path = g_build_filename(slots->folder, name, NULL);
    g_autofree char *running = process_find_running(path);
    g_autofree char *trash = g_strconcat(slots->folder, "/" TRASH, name, NULL);
    if (!running && fs_rename(path, trash, NULL))
        try_to_remove(trash);
}

/* A refusal is recorded by the folder's name, so its files can go. */
static void empty(const char *folder)
{
    g_auto(GStrv) names = fs_list(folder, NULL);
    for (char **name = names; name && *name; name++) {
        g_autofree char *path = g_build_filename(folder, *name, NULL);
        try_to_remove(path);
    }
}

void slots_tidy(const Slots *slots, const Digest *offered)
{
    int newest = slots_newest(slots);
    int fallback = highest_below(slots, newest, HOME_STARTED);
    if (!fallback)
        fallback = highest_below(slots, newest, NULL);
    g_autofree char *incoming = slots_incoming_path(slots, offered);
    g_autofree char *refused = path_of_build(slots, REFUSED, offered);

    g_auto(GStrv) names = fs_list(slots->folder, NULL);
    for (char **name = names; name && *name; name++) {
        g_autofree char *path = g_build_filename(slots->folder, *name, NULL);
        int number = bundle_version_number(*name);
        gboolean spent = g_str_has_prefix(*name, INCOMING) || g_str_has_prefix(*name, REFUSED) ||
                         g_str_has_prefix(*name, TRASH);
        if (number && number != newest && number != fallback && number != slots->own)
            retire(slots, *name);
        else if (g_str_equal(path, refused))
            empty(path);
        else if (spent && !g_str_equal(path, incoming))
            try_to_remove(path);
    }
}
