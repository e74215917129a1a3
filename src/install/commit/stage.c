#include "install/commit/stage_private.h"
#include "install/manifests.h"
#include "install/metadata_folder.h"

#include <string.h>

#define SEAL "seal"
#define FILES_A_FLUSH 30000 /* bounds the memory that their paths take */
#define BLOCK 4096
/* For the journal, the stamps and folder entries; a path's own length is added to it. */
#define BYTES_A_CHANGE 256
#define BYTES_A_STAMP 10
#define BYTES_OF_STATE (16 * BLOCK)

static gboolean is_incoming_as(const Survey *survey, guint t, EntryType type)
{
    return survey->incoming[t] && survey->target->manifest->entries[t].type == type;
}

char *stage_slot(const Stage *stage, guint entry)
{
    return metadata_slot_path(stage->dir, &stage->target->id, stage->target->entries[entry].number);
}

/* Made before any download, as this is where a volume without links says so. */
static gboolean make_link(const char *slot, const ManifestEntry *entry, GError **error)
{
    return fs_remove(slot, error) && fs_make_link(slot, entry->target, error);
}

static gboolean make_slots(const Stage *stage, GError **error)
{
    guint last_folder = G_MAXUINT;
    for (guint t = 0; t < stage->target->count; t++) {
        const ManifestEntry *entry = &stage->target->entries[t];
        gboolean needs_folder = entry->number / SLOTS_A_FOLDER != last_folder;
        if (!stage->survey->incoming[t] || entry->type == ENTRY_FOLDER ||
            (entry->type == ENTRY_FILE && !needs_folder))
            continue;
        g_autofree char *slot = stage_slot(stage, t);
        g_autofree char *folder = tree_parent(slot);
        if ((needs_folder && !fs_make_folders(folder, error)) ||
            (entry->type == ENTRY_LINK && !make_link(slot, entry, error)))
            return FALSE;
        last_folder = entry->number / SLOTS_A_FOLDER;
    }
    return TRUE;
}

Stage *stage_open(Survey *survey, GError **error)
{
    g_autoptr(Stage) stage = g_new0(Stage, 1);
    stage->survey = survey;
    stage->dir = install_dir(survey->install);
    stage->target = survey->target->manifest;
    g_autofree char *folder = metadata_stage_path(stage->dir, &stage->target->id);
    if (!install_may_write(survey->install, error) || !survey_require_writable(survey, error) ||
        !fs_make_folders(folder, error) ||
        !manifests_save(stage->dir, stage->target, FS_SAVE_NO_FLUSH, error) ||
        !make_slots(stage, error))
        return NULL;
    return g_steal_pointer(&stage);
}

void stage_free(Stage *stage)
{
    if (stage)
        g_free(stage->slots);
    g_free(stage);
}

static char *seal_path(const Install *install, const Digest *target)
{
    g_autofree char *folder = metadata_stage_path(install_dir(install), target);
    return tree_path(folder, SEAL);
}

/* The seal hashes each slot's number, size and stamp, so touching any slot breaks it. */
static void hash_slot(Hasher *seal, guint t, const FsInfo *info)
{
    const guint64 numbers[] = {GUINT64_TO_LE((guint64)t), GUINT64_TO_LE(info->size),
                               GUINT64_TO_LE(stamp_of(info))};
    hasher_add(seal, numbers, sizeof numbers);
}

static gboolean finish_slot(const char *slot, const ManifestEntry *entry, FsInfo *info,
                            GError **error)
{
    if (!entry->size) {
        g_autoptr(File) file = file_open(slot, FILE_MODE_REPLACE, error);
        if (!file)
            return FALSE;
    }
    if (!fs_stat(slot, info, error))
        return FALSE;
    if (info->type != FS_FILE || info->size != entry->size)
        return fail(error, FAIL_BUSY,
                    _("Another program changed “%s” during the update. Try again."), slot);
    return !info->executable == !entry->executable ||
           (fs_set_executable(slot, entry->executable, error) && fs_stat(slot, info, error));
}

static gboolean save_seal(const Survey *survey, Hasher *seal, GError **error)
{
    g_autofree char *path = seal_path(survey->install, &survey->target->manifest->id);
    g_autoptr(GByteArray) document = metadata_document_new();
    Digest digest = hasher_finish(seal);
    wire_put_digest(document, &digest);
    wire_put_number(document, survey->target->manifest->omitted);
    return metadata_save(path, document, FS_SAVE_NO_FLUSH, error);
}

static gboolean flush_slots(const Stage *stage, Progress *progress, GError **error)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(paths, manifests_path(stage->dir, &stage->target->id));
    for (guint t = 0; t < stage->target->count; t++) {
        if (is_incoming_as(stage->survey, t, ENTRY_FILE))
            g_ptr_array_add(paths, stage_slot(stage, t));
        if (paths->len < FILES_A_FLUSH && t + 1 < stage->target->count)
            continue;
        if (!fs_flush_files(stage->dir, (const char *const *)paths->pdata, paths->len, progress,
                            error))
            return FALSE;
        g_ptr_array_set_size(paths, 0);
    }
    return TRUE;
}

gboolean stage_seal(Stage *stage, Progress *progress, GError **error)
{
    g_autofree Stamp *slots = g_new0(Stamp, stage->target->count);
    g_autoptr(Hasher) seal = hasher_new();
    g_clear_pointer(&stage->slots, g_free);
    progress_begin(progress, PHASE_COMMIT, 0);
    for (guint t = 0; t < stage->target->count; t++) {
        if (!is_incoming_as(stage->survey, t, ENTRY_FILE))
            continue;
        g_autofree char *slot = stage_slot(stage, t);
        FsInfo info;
        if (!progress_check(progress, error) ||
            !finish_slot(slot, &stage->target->entries[t], &info, error))
            return FALSE;
        slots[t] = stamp_of(&info);
        hash_slot(seal, stage->target->entries[t].number, &info);
    }
    if (!flush_slots(stage, progress, error) || !save_seal(stage->survey, seal, error))
        return FALSE;
    stage->slots = g_steal_pointer(&slots);
    return TRUE;
}

static guint64 in_blocks(guint64 bytes)
{
    return (bytes + BLOCK - 1) / BLOCK * BLOCK;
}

static guint64 bookkeeping_bytes(const Survey *survey)
{
    const Manifest *target = survey->target->manifest;
    g_autofree char *manifest = manifests_path(install_dir(survey->install), &target->id);
    guint64 bytes = (guint64)BYTES_OF_STATE + (guint64)target->count * BYTES_A_STAMP;
    if (fs_type(manifest) == FS_ABSENT)
        bytes += g_bytes_get_size(target->plain);
    for (guint t = 0; t < target->count; t++)
        if (survey->incoming[t])
            bytes += BYTES_A_CHANGE + 2 * strlen(target->entries[t].path) +
                     (target->entries[t].type == ENTRY_FOLDER ? BLOCK : 0);
    for (guint o = 0; survey->old && o < survey->old->manifest->count; o++)
        if (survey->outgoing[o])
            bytes += BYTES_A_CHANGE + strlen(survey->old->manifest->entries[o].path);
    return bytes;
}

static gboolean seal_is(const Survey *survey, Hasher *seal)
{
    g_autofree char *path = seal_path(survey->install, &survey->target->manifest->id);
    g_autoptr(GBytes) payload = metadata_load(path, NULL);
    if (!payload)
        return FALSE;
    Wire wire = metadata_wire(payload);
    Digest saved = wire_digest(&wire);
    Digest now = hasher_finish(seal);
    return digest_equal(&saved, &now);
}

StageStatus stage_status(const Survey *survey)
{
    const Manifest *target = survey->target->manifest;
    if (!survey->changes_tree)
        return (StageStatus){.complete = TRUE};

    StageStatus status = {.needed = bookkeeping_bytes(survey)};
    g_autofree char *folder = metadata_stage_path(install_dir(survey->install), &target->id);
    gboolean begun = fs_type(folder) == FS_FOLDER;
    g_autoptr(Hasher) seal = hasher_new();
    for (guint t = 0; t < target->count; t++) {
        if (!is_incoming_as(survey, t, ENTRY_FILE))
            continue;
        guint number = target->entries[t].number;
        g_autofree char *slot =
            begun ? metadata_slot_path(install_dir(survey->install), &target->id, number) : NULL;
        FsInfo info = {0};
        guint64 held = 0;
        if (slot && fs_stat(slot, &info, NULL) && info.type == FS_FILE)
            held = MIN(MIN(info.size, info.allocated), target->entries[t].size);
        hash_slot(seal, number, &info);
        status.staged += held;
        status.needed += in_blocks(target->entries[t].size) - in_blocks(held);
    }
    status.complete = begun && seal_is(survey, seal);
    return status;
}

gboolean stage_is_sealed(const Install *install, const Digest *target, ComponentSet *omitted)
{
    g_autofree char *path = seal_path(install, target);
    g_autoptr(GBytes) payload = metadata_load(path, NULL);
    if (!payload)
        return FALSE;
    Wire wire = metadata_wire(payload);
    wire_digest(&wire);
    *omitted = wire_number(&wire);
    return TRUE;
}

gboolean stage_drop(Install *install, const Digest *manifest, GError **error)
{
    g_autofree char *folder = metadata_stage_path(install_dir(install), manifest);
    return fs_type(folder) == FS_ABSENT ||
           (install_may_write(install, error) && fs_remove_tree(folder, error));
}

gboolean stage_any(const Install *install)
{
    g_autofree char *stages = metadata_path(install_dir(install), METADATA_STAGES);
    g_auto(GStrv) names = metadata_list(stages, NULL);
    return names && names[0];
}

static gboolean is_among(const char *name, const Digest *manifests, guint count)
{
    for (guint i = 0; i < count; i++)
        if (g_str_equal(name, digest_hex(&manifests[i]).text))
            return TRUE;
    return FALSE;
}

gboolean stage_drop_others(Install *install, const Digest *manifests, guint count, GError **error)
{
    g_autofree char *stages = metadata_path(install_dir(install), METADATA_STAGES);
    g_auto(GStrv) names = install_may_write(install, error) ? metadata_list(stages, error) : NULL;
    if (!names)
        return FALSE;
    for (char **name = names; *name; name++) {
        g_autofree char *path = tree_path(stages, *name);
        if (!is_among(*name, manifests, count) &&
            !(fs_remove_tree(path, error) &&
              manifests_prune(install_dir(install), install_releases(install), *name, error)))
            return FALSE;
    }
    return TRUE;
}

/* Digest -> ManifestEntry: for each incoming content, the first file that has it. */
static GHashTable *index_incoming(const Survey *survey)
{
    const Manifest *target = survey->target->manifest;
    GHashTable *incoming = g_hash_table_new(digest_hash, digest_equal);
    for (guint t = target->count; t-- > 0;)
        if (is_incoming_as(survey, t, ENTRY_FILE))
            g_hash_table_insert(incoming, (gpointer)&target->entries[t].hash,
                                (gpointer)&target->entries[t]);
    return incoming;
}

static gboolean take_slots(Survey *survey, const Manifest *other, gboolean *took, GError **error)
{
    g_autoptr(Stage) stage = stage_open(survey, error);
    if (!stage)
        return FALSE;
    g_autoptr(GHashTable) incoming = index_incoming(survey);
    for (const ManifestEntry *old = other->entries; old < other->entries + other->count; old++) {
        const ManifestEntry *heir = old->size ? g_hash_table_lookup(incoming, &old->hash) : NULL;
        if (!heir)
            continue;
        g_autofree char *from = metadata_slot_path(stage->dir, &other->id, old->number);
        g_autofree char *to = metadata_slot_path(stage->dir, &stage->target->id, heir->number);
        if (fs_type(from) != FS_FILE || fs_type(to) != FS_ABSENT)
            continue;
        if (!fs_rename(from, to, error))
            return FALSE;
        *took = TRUE;
    }
    return TRUE;
}

gboolean stage_take_from_others(Survey *survey, const Digest *manifests, guint count)
{
    const char *dir = install_dir(survey->install);
    g_autofree char *stages = metadata_path(dir, METADATA_STAGES);
    g_auto(GStrv) names = survey->changes_tree ? metadata_list(stages, NULL) : NULL;
    gboolean took = FALSE;
    for (char **name = names; name && *name; name++) {
        Digest id;
        g_autoptr(Manifest) other = NULL;
        g_autoptr(GError) cause = NULL;
        if (!is_among(*name, manifests, count) && digest_parse(*name, &id))
            log_and_ignore(manifests_load(dir, &id, &other, &cause) &&
                               (!other || take_slots(survey, other, &took, &cause)),
                           &cause);
    }
    return took;
}
