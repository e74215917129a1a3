#include "engine/update/staging.h"

#include "base/units.h"
#include "engine/update/fill.h"
#include "fetch/layout.h"
#include "install/survey/locate.h"
#include "platform/fs.h"

#define SPOOL_ROOM G_GUINT64_CONSTANT(256000000)

static gboolean needs_filling(const Target *target, const Survey *survey, guint entry)
{
    return target->manifest->entries[entry].size && survey_is_incoming(survey, entry);
}

/* Only a patch from nothing is weighed against them. */
static guint64 size_of_seeds(const Target *target, const Survey *survey)
{
    if (!target->patches.first || !record_patch_is_install(target->patches.first))
        return 0;
    g_auto(GStrv) paths = survey_seeds(survey);
    guint64 size = 0;
    FsInfo info;
    for (GStrv path = paths; *path; path++)
        size += fs_stat(*path, &info, NULL) && info.type == FS_FILE ? info.size : 0;
    return size;
}

static guint64 fetched_of_patch(const Target *target)
{
    if (!target->table || !target->patches.first)
        return 0;
    guint64 bytes = blob_size(&target->patches.first->table);
    for (guint i = 0; i < target->table->manifest->len; i++)
        bytes += g_array_index(target->table->manifest, PatchSegment, i).payload.size;
    return bytes;
}

/* Whether the file that a patch would make this one from is gone. */
static gboolean has_lost_source(const Target *target, const Survey *survey,
                                const ManifestEntry *entry)
{
    const ManifestEntry *old = target->base ? manifest_find(target->base, entry->path) : NULL;
    if (!old || !old->size || old->keep)
        return FALSE;
    g_autofree char *source = survey_locate_suspect(survey, &old->hash);
    return !source;
}

void staging_estimate(const Install *install, const Target *target, const Survey *survey,
                      Outcome *outcome)
{
    outcome->size = target->manifest->size;
    if (!fs_free_space(install_dir(install), &outcome->space_free, NULL))
        outcome->space_free = 0;
    if (!survey_changes_tree(survey))
        return;

    guint64 missing = 0, lost = 0;
    outcome->files = 0;
    for (guint i = 0; i < target->manifest->count; i++) {
        const ManifestEntry *entry = &target->manifest->entries[i];
        outcome->files += entry->type == ENTRY_FILE && survey_is_incoming(survey, i);
        if (needs_filling(target, survey, i)) {
            g_autofree char *here = survey_locate(survey, &entry->hash);
            missing += here ? 0 : entry->size;
            lost += !here && has_lost_source(target, survey, entry) ? entry->size : 0;
        }
    }
    g_auto(GStrv) damage = survey_damage(survey);
    guint only_copied = 0;
    for (const char *const *path = target->manifest->executables; *path; path++)
        only_copied += !g_strv_contains((const char *const *)damage, *path);
    /* A link or a folder that is all that changes counts as one. */
    outcome->wrong_files =
        outcome->files > only_copied ? outcome->files - only_copied : MIN(outcome->files, 1);
    StageStatus status = stage_status(survey);
    const RouteNeed need = {
        .missing = missing,
        .staged = status.complete ? missing : status.staged,
        .seeds = size_of_seeds(target, survey),
        .fetched = fetched_of_patch(target),
        .unpatched = target->unpatched,
        .lost = lost,
        .inherited = target->inherits,
    };
    guint64 other_bytes = target->onward ? target->onward->bytes : chain_bytes(target->chain);
    RouteEstimate estimate =
        route_estimate(target->record, target->patches.first, other_bytes, &need);
    if (missing && target->preloaded && target->patches.first) {
        guint64 bytes = target->patches.first->bytes + target->unpatched.bytes;
        estimate = (RouteEstimate){ROUTE_PATCH, bytes - MIN(bytes, target->preloaded)};
    }
    outcome->route = estimate.route;
    outcome->download_size = estimate.download_size;
    outcome->space_needed = status.needed;
}

typedef struct {
    Survey *survey;
    const Stage *stage;
} GamePlace;

static char *slot_if_incoming(gpointer user, guint entry)
{
    const GamePlace *game = user;
    return survey_is_incoming(game->survey, entry) ? stage_slot(game->stage, entry) : NULL;
}

static char *locate(gpointer user, const Content *content)
{
    return survey_locate(((GamePlace *)user)->survey, &content->hash);
}

/* An edited file still gives a patch most of what it reads, and chunks mend the rest. */
static char *locate_suspect(gpointer user, const Content *content)
{
    return survey_locate_suspect(((GamePlace *)user)->survey, &content->hash);
}

static void distrust(gpointer user, const Digest *content)
{
    survey_distrust(((GamePlace *)user)->survey, content);
}

static GStrv list_seeds(gpointer user)
{
    return survey_seeds(((GamePlace *)user)->survey);
}

gboolean staging_require_room(const Install *install, Outcome *outcome, GError **error)
{
    if (!fs_free_space(install_dir(install), &outcome->space_free, NULL) ||
        outcome->space_needed <= outcome->space_free)
        return TRUE;
    return fail(error, FAIL_DISK_FULL,
                _("There is not enough space for “%s”: %s is needed, and %s is free. Free "
                  "some space and try again; what was downloaded is kept."),
                install_dir(install), units_size(outcome->space_needed).text,
                units_size(outcome->space_free).text);
}

Stage *staging_fill(Remote *remote, const Install *install, Target *target, Survey *survey,
                    Outcome *outcome, Progress *progress, GError **error)
{
    if (!staging_require_room(install, outcome, error))
        return NULL;

    g_autoptr(GError) cause = NULL;
    g_autoptr(Stage) stage = stage_open(survey, &cause);
    /* On a disk that is nearly full, the spool must not take the room that the slots need. */
    guint64 taken = outcome->space_needed + MIN(outcome->download_size, SPOOL_ROOM);
    download_use_spool(target->download, outcome->space_free >= taken);
    guint64 spare = outcome->space_free - MIN(outcome->space_free, taken);
    GamePlace game = {survey, stage};
    const FillPlace place = {slot_if_incoming, locate, locate_suspect, distrust,
                             list_seeds,       &game,  spare};
    const FillRelease release = {
        .download = target->download,
        .record = target->record,
        .manifest = target->manifest,
        .patches = outcome->route == ROUTE_PATCH ? target->patches : (PatchChoice){0},
        .base = target->base,
        .table = target->table,
        .chain = target->chain,
        .direct = target->direct,
        .smallest = target->smallest,
        .route = &outcome->route,
    };
    if (stage && fill_slots(&release, &place, progress, &cause) &&
        stage_seal(stage, progress, &cause))
        return g_steal_pointer(&stage);

    if (fail_is(cause, FAIL_DISK_FULL)) {
        staging_estimate(install, target, survey, outcome);
        if (!staging_require_room(install, outcome, error))
            return NULL;
    }
    fail_with(error, &cause);
    return NULL;
}
