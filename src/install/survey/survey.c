#include "base/relpath.h"
#include "format/selection.h"
#include "install/metadata_folder.h"
#include "install/survey/survey_private.h"

#include <string.h>

static ContentIndex *content_index_new(void)
{
    ContentIndex *contents = g_new0(ContentIndex, 1);
    g_mutex_init(&contents->mutex);
    return contents;
}

static void content_index_free(ContentIndex *contents)
{
    g_clear_pointer(&contents->in_old, g_hash_table_unref);
    g_clear_pointer(&contents->in_target, g_hash_table_unref);
    g_mutex_clear(&contents->mutex);
    g_free(contents);
}

guint executable_index(const Manifest *manifest)
{
    return (guint)(manifest_find(manifest, manifest->executable) - manifest->entries);
}

static gboolean scan_installed(Survey *survey, Manifest *old, SurveyDepth depth, Progress *progress,
                               GError **error)
{
    const char *dir = install_dir(survey->install);
    g_autofree Stamp *known = stamps_load(dir, old);
    g_autoptr(PathLookup) lookup = path_lookup_new_quick(dir);
    survey->old = scan_new(dir, old);
    for (guint i = 0; i < old->count; i++)
        if (!progress_check(progress, error) ||
            !scan_look(survey->old, lookup, i, depth == SURVEY_STAMPS ? known[i] : 0, error))
            return FALSE;
    if (!scan_hash(survey->old, progress, error))
        return FALSE;

    g_autofree Stamp *clean = scan_clean_stamps(survey->old);
    if (install_is_locked(survey->install) && memcmp(known, clean, old->count * sizeof(Stamp)) != 0)
        stamps_save(dir, old, clean);
    return TRUE;
}

static guint *no_partners(guint count)
{
    guint *partners = g_new(guint, count);
    G_STATIC_ASSERT(NO_PARTNER == ~0u);
    return memset(partners, 0xff, count * sizeof(guint));
}

static void pair_exactly(Survey *survey, const Manifest *old, const Manifest *target)
{
    for (guint o = 0, t = 0; o < old->count && t < target->count;) {
        int order = old == target ? 0 : strcmp(old->entries[o].path, target->entries[t].path);
        if (order == 0) {
            survey->old_partner[o] = t;
            survey->target_partner[t] = o;
        }
        o += order <= 0;
        t += order >= 0;
    }
}

static void pair_ignoring_case(Survey *survey, const Manifest *old, const Manifest *target)
{
    g_autoptr(GHashTable) dropped = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint o = 0; o < old->count; o++)
        if (survey->old_partner[o] == NO_PARTNER)
            g_hash_table_insert(dropped, relpath_fold(old->entries[o].path),
                                (gpointer)&old->entries[o]);

    for (guint t = 0; t < target->count && g_hash_table_size(dropped); t++) {
        const ManifestEntry *entry = &target->entries[t];
        if (survey->target_partner[t] != NO_PARTNER)
            continue;
        g_autofree char *fold = relpath_fold(entry->path);
        const ManifestEntry *former = g_hash_table_lookup(dropped, fold);
        if (!former)
            continue;
        survey->target_partner[t] = (guint)(former - old->entries);
        survey->old_partner[former - old->entries] = t;
        if (entry->type == ENTRY_FOLDER && former->type == ENTRY_FOLDER)
            g_hash_table_insert(survey->former_names, (gpointer)entry->path,
                                (gpointer)tree_name(former->path));
    }
}

/* What is at a target entry's path, given that the old entry there is right. */
static Seen infer(const ManifestEntry *old, const ManifestEntry *entry)
{
    if (old->type != entry->type)
        return SEEN_OTHER_TYPE;
    if (!digest_equal(&old->hash, &entry->hash) || g_strcmp0(old->target, entry->target) != 0)
        return SEEN_WRONG;
    if (!old->executable != !entry->executable)
        return SEEN_NEARLY_RIGHT;
    return entry->keep ? SEEN_KEPT : SEEN_RIGHT;
}

static gboolean look_at_target(Survey *survey, PathLookup *lookup, guint t, GError **error)
{
    const ManifestEntry *entry = &survey->target->manifest->entries[t];
    guint o = survey->target_partner[t];
    if (!survey->old || o == NO_PARTNER || survey->old->seen[o] != SEEN_RIGHT ||
        !g_str_equal(survey->old->manifest->entries[o].path, entry->path))
        return scan_look(survey->target, lookup, t, 0, error);
    survey->target->seen[t] = infer(&survey->old->manifest->entries[o], entry);
    survey->target->stamps[t] = survey->old->stamps[o];
    return TRUE;
}

static gboolean scan_target(Survey *survey, Manifest *target, Progress *progress, GError **error)
{
    g_autoptr(PathLookup) lookup =
        path_lookup_new(install_dir(survey->install), survey->former_names);
    survey->target = scan_new(install_dir(survey->install), target);
    for (guint t = 0; t < target->count; t++)
        if (!progress_check(progress, error) || !look_at_target(survey, lookup, t, error))
            return FALSE;
    return scan_hash(survey->target, progress, error);
}

typedef struct {
    Digest hash;
    guint64 size;
    Stamp stamp;
} KeepDefault;

static gboolean release_changes(const Survey *survey, guint t)
{
    const ManifestEntry *entry = &survey->target->manifest->entries[t];
    if (!survey->old || survey->target_partner[t] == NO_PARTNER)
        return TRUE;
    const ManifestEntry *old = &survey->old->manifest->entries[survey->target_partner[t]];
    return old->type != entry->type || !digest_equal(&old->hash, &entry->hash) ||
           g_strcmp0(old->target, entry->target) != 0 ||
           !g_str_equal(tree_name(old->path), tree_name(entry->path));
}

static gboolean is_program(const Survey *survey, guint t)
{
    const Manifest *target = survey->target->manifest;
    return manifest_is_program(target, target->entries[t].path);
}

gboolean survey_was_keep(const Survey *survey, const char *path)
{
    return survey->keep && keep_history_has_path(survey->keep, path);
}

gboolean survey_leaves_changed(const Survey *survey, guint t)
{
    const ManifestEntry *entry = &survey->target->manifest->entries[t];
    if (entry->type == ENTRY_FOLDER || is_program(survey, t))
        return FALSE;
    return entry->keep || survey_was_keep(survey, entry->path) ||
           (!survey->repairs && !release_changes(survey, t));
}

const Digest *survey_unchanged_default(const Survey *survey, guint t, const FsInfo *now)
{
    const KeepDefault *seen = g_hash_table_lookup(survey->defaults, GUINT_TO_POINTER(t));
    gboolean holds =
        seen && now->type == FS_FILE && now->size == seen->size && stamp_of(now) == seen->stamp;
    return holds ? &seen->hash : NULL;
}

/* A former keep file that nobody has changed is the studio's again, so a release may replace it. */
static gboolean note_if_default(Survey *survey, guint t, const char *path, const FsInfo *info,
                                Progress *progress)
{
    const char *listed = survey->target->manifest->entries[t].path;
    KeepDefault found = {.size = info->size, .stamp = stamp_of(info)};
    if (survey->target == survey->old || info->type != FS_FILE ||
        !keep_history_has_size(survey->keep, listed, info->size) ||
        !fs_hash(path, &found.hash, NULL, progress, NULL) ||
        !keep_history_has_content(survey->keep, listed, &found.hash))
        return FALSE;
    g_hash_table_insert(survey->defaults, GUINT_TO_POINTER(t), g_memdup2(&found, sizeof found));
    return TRUE;
}

static gboolean look_at_file(Survey *survey, guint t, Progress *progress, GError **error)
{
    Scan *target = survey->target;
    guint o = survey->target_partner[t];
    gboolean differs = target->seen[t] == SEEN_WRONG || target->seen[t] == SEEN_OTHER_TYPE;
    gboolean as_shipped =
        survey->old && o != NO_PARTNER && survey->old->seen[o] >= SEEN_NEARLY_RIGHT;
    if (!differs || as_shipped || !survey_leaves_changed(survey, t))
        return TRUE;
    g_autofree char *path = tree_path(target->dir, scan_path(target, t));
    FsInfo info;
    if (!fs_stat(path, &info, error))
        return FALSE;
    if (!survey_was_keep(survey, target->manifest->entries[t].path))
        survey->left[t] = info.type == FS_FOLDER ? LEFT_NOT : LEFT_CHANGED;
    else if (!note_if_default(survey, t, path, &info, progress))
        target->seen[t] = SEEN_KEPT;
    return progress_check(progress, error);
}

/* Reads through the player's link, which nothing ever writes through. */
static gboolean needs_writing(const Survey *survey, guint t, Progress *progress)
{
    const ManifestEntry *entry = &survey->target->manifest->entries[t];
    if (!release_changes(survey, t) && !is_program(survey, t))
        return FALSE;
    g_autofree char *path = tree_path(survey->target->dir, entry->path);
    FsInfo info;
    if (!fs_stat(path, &info, NULL) || info.type == FS_ABSENT)
        return !entry->keep || survey->target_partner[t] == NO_PARTNER;
    if (entry->type == ENTRY_FOLDER)
        return info.type == FS_FILE;
    if (entry->keep || survey_was_keep(survey, entry->path))
        return FALSE;
    if (entry->type == ENTRY_LINK) {
        g_autofree char *target = fs_read_link(path, NULL);
        return g_strcmp0(target, entry->target) != 0;
    }
    Digest hash;
    return info.size != entry->size || !fs_hash(path, &hash, NULL, progress, NULL) ||
           !digest_equal(&hash, &entry->hash);
}

static gboolean drops_file_beneath(const Survey *survey, const char *prefix)
{
    for (guint o = 0; survey->old && o < survey->old->manifest->count; o++) {
        const ManifestEntry *entry = &survey->old->manifest->entries[o];
        if (survey->old_partner[o] != NO_PARTNER || entry->type == ENTRY_FOLDER ||
            !g_str_has_prefix(entry->path, prefix) || survey_was_keep(survey, entry->path))
            continue;
        g_autofree char *path = tree_path(survey->old->dir, entry->path);
        if (fs_type(path) != FS_ABSENT)
            return TRUE;
    }
    return FALSE;
}

/* `link` is its path on disk, which a release that changes the folder's case no longer has. */
static void leave_link(Survey *survey, guint folder, const char *link, Progress *progress)
{
    const Manifest *target = survey->target->manifest;
    g_autofree char *prefix = g_strconcat(target->entries[folder].path, "/", NULL);
    gboolean blocks = drops_file_beneath(survey, prefix);
    for (guint t = folder; t < target->count; t++) {
        if (t != folder && !g_str_has_prefix(target->entries[t].path, prefix))
            continue;
        if (needs_writing(survey, t, progress))
            blocks = TRUE;
        else
            survey->left[t] = LEFT_LINKED;
    }
    if (blocks && !survey->blocking_link)
        survey->blocking_link = g_strdup(link);
    for (const char *const *path = target->executables; *path; path++)
        if (!survey->executable_link && g_str_has_prefix(*path, prefix))
            survey->executable_link = g_strdup(link);
}

static gboolean look_at_folder(Survey *survey, guint t, Progress *progress, GError **error)
{
    guint o = survey->target_partner[t];
    const Scan *target = survey->target;
    if (survey->repairs || target->seen[t] >= SEEN_WRONG ||
        (survey->old && o != NO_PARTNER && survey->old->manifest->entries[o].type != ENTRY_FOLDER))
        return TRUE;
    const char *relative = NULL;
    if (target->seen[t] == SEEN_OTHER_TYPE)
        relative = scan_path(target, t);
    else if (survey->old && o != NO_PARTNER && survey->old->seen[o] == SEEN_OTHER_TYPE)
        relative = survey->old->manifest->entries[o].path;
    else
        return TRUE;
    g_autofree char *path = tree_path(target->dir, relative);
    FsInfo info;
    if (!fs_stat(path, &info, error))
        return FALSE;
    if (info.type == FS_LINK)
        leave_link(survey, t, relative, progress);
    return progress_check(progress, error);
}

static gboolean all_is_right(const Survey *survey)
{
    const Scan *target = survey->target;
    for (guint t = 0; t < target->manifest->count; t++)
        if (target->seen[t] != SEEN_RIGHT && target->seen[t] != SEEN_KEPT)
            return FALSE;
    return target == survey->old;
}

/* Decides which of the player's changes at listed paths stay; docs/updates.md has the rules. */
static gboolean find_player_changes(Survey *survey, Progress *progress, GError **error)
{
    const Manifest *target = survey->target->manifest;
    survey->left = g_new0(guint8, target->count);
    if (all_is_right(survey))
        return TRUE;
    survey->keep = keep_history_load(survey->target->dir, install_releases(survey->install), error);
    if (!survey->keep)
        return FALSE;
    if (survey->old)
        keep_history_add(survey->keep, survey->old->manifest);
    for (guint t = 0; t < target->count; t++) {
        gboolean is_folder = target->entries[t].type == ENTRY_FOLDER;
        if (!(is_folder ? look_at_folder : look_at_file)(survey, t, progress, error))
            return FALSE;
    }
    return TRUE;
}

/* An installed entry stays when the target uses the same file or folder on disk. */
static gboolean decide_outgoing(Survey *survey, PathLookup *lookup, guint o, GError **error)
{
    const ManifestEntry *entry = &survey->old->manifest->entries[o];
    guint t = survey->old_partner[o];
    survey->outgoing[o] = survey->old->seen[o] >= SEEN_WRONG;
    if (!survey->outgoing[o] || t == NO_PARTNER)
        return TRUE;
    const ManifestEntry *partner = &survey->target->manifest->entries[t];
    gboolean only_renamed = partner->type == ENTRY_FOLDER && survey->target->seen[t] >= SEEN_WRONG;
    if (survey->incoming[t] && !only_renamed)
        return TRUE;
    if (entry == partner || g_str_equal(entry->path, partner->path)) {
        survey->outgoing[o] = FALSE;
        return TRUE;
    }
    Found found;
    if (!path_lookup_find(lookup, entry->path, &found, error))
        return FALSE;
    survey->outgoing[o] = !g_str_equal(found.path, scan_path(survey->target, t));
    return TRUE;
}

static gboolean decide_all_outgoing(Survey *survey, GError **error)
{
    g_autoptr(PathLookup) lookup = path_lookup_new(install_dir(survey->install), NULL);
    for (guint o = 0; survey->old && o < survey->old->manifest->count; o++) {
        if (!decide_outgoing(survey, lookup, o, error))
            return FALSE;
        survey->changes_tree |= survey->outgoing[o];
    }
    return TRUE;
}

/* No executable of either release may be in the folder while it is mixed, even an unchanged one. */
static void take_executables_out(Survey *survey)
{
    const Manifest *target = survey->target->manifest;
    for (const char *const *path = target->executables; *path; path++)
        survey->incoming[manifest_find(target, *path) - target->entries] = TRUE;
    if (!survey->old)
        return;
    const Manifest *old = survey->old->manifest;
    for (const char *const *path = old->executables; *path; path++) {
        guint t = survey->old_partner[manifest_find(old, *path) - old->entries];
        if (t != NO_PARTNER && target->entries[t].type == ENTRY_FILE && !target->entries[t].keep)
            survey->incoming[t] = TRUE;
    }
}

static gboolean decide(Survey *survey, GError **error)
{
    const Scan *target = survey->target;
    survey->incoming = g_new(guint8, target->manifest->count);
    survey->changes_tree = survey->blocking_link != NULL;
    for (guint t = 0; t < target->manifest->count; t++) {
        survey->incoming[t] =
            target->seen[t] != SEEN_RIGHT && target->seen[t] != SEEN_KEPT && !survey->left[t];
        survey->changes_tree |= survey->incoming[t];
    }
    if (!survey->changes_tree && !decide_all_outgoing(survey, error))
        return FALSE;
    if (!survey->changes_tree)
        return TRUE;
    take_executables_out(survey);
    return decide_all_outgoing(survey, error);
}

/* *old stays NULL when there is none, or it is lost and the target cannot stand in for it. */
static gboolean load_installed(Install *install, Manifest *target, Manifest **old, GError **error)
{
    const Installed *current = install_current(install);
    if (!current)
        return TRUE;
    if (!install_load_manifest(install, &current->manifest, old, error))
        return FALSE;
    if (*old || !digest_equal(&current->manifest, &target->id))
        return TRUE;
    *old = manifest_select(target, current->omitted);
    return !install_is_locked(install) || install_save_manifest(install, target, error);
}

static gboolean scan_both(Survey *survey, Manifest *target, SurveyDepth depth, Progress *progress,
                          GError **error)
{
    g_autoptr(Manifest) old = NULL;
    if (!load_installed(survey->install, target, &old, error))
        return FALSE;
    survey->target_partner = no_partners(target->count);
    if (!old)
        return scan_target(survey, target, progress, error);

    survey->old_partner = no_partners(old->count);
    survey->outgoing = g_new0(guint8, old->count);
    if (!scan_installed(survey, old, depth, progress, error))
        return FALSE;
    if (digest_equal(&old->id, &target->id) && old->omitted == target->omitted) {
        pair_exactly(survey, old, old);
        survey->target = survey->old;
        return TRUE;
    }
    pair_exactly(survey, old, target);
    pair_ignoring_case(survey, old, target);
    return scan_target(survey, target, progress, error);
}

Survey *survey_take(Install *install, Manifest *target, SurveyDepth depth, Progress *progress,
                    GError **error)
{
    g_autoptr(Survey) survey = g_new0(Survey, 1);
    survey->install = install;
    survey->progress = progress;
    survey->former_names = g_hash_table_new(g_str_hash, g_str_equal);
    survey->contents = content_index_new();
    survey->defaults = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    /* In a mix of two releases, the other one's files must not pass for the player's. */
    g_autofree char *mixed = metadata_path(install_dir(install), METADATA_MIXED);
    survey->repairs = depth == SURVEY_HASHES || fs_type(mixed) != FS_ABSENT;
    if (!scan_both(survey, target, depth, progress, error) ||
        !find_player_changes(survey, progress, error) || !decide(survey, error))
        return NULL;
    return g_steal_pointer(&survey);
}

void survey_free(Survey *survey)
{
    if (!survey)
        return;
    content_index_free(survey->contents);
    g_hash_table_unref(survey->former_names);
    if (survey->target != survey->old)
        scan_free(survey->target);
    scan_free(survey->old);
    g_free(survey->old_partner);
    g_free(survey->target_partner);
    g_free(survey->incoming);
    g_free(survey->outgoing);
    g_free(survey->left);
    keep_history_free(survey->keep);
    g_hash_table_unref(survey->defaults);
    g_free(survey->blocking_link);
    g_free(survey->executable_link);
    g_free(survey);
}

gboolean survey_changes_tree(const Survey *survey)
{
    return survey->changes_tree;
}

gboolean survey_is_incoming(const Survey *survey, guint entry)
{
    return survey->incoming[entry];
}

GStrv survey_damage(const Survey *survey)
{
    const Manifest *target = survey->target->manifest;
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    for (guint t = 0; t < target->count; t++)
        if (!target->entries[t].keep && survey->target->seen[t] != SEEN_RIGHT &&
            survey->target->seen[t] != SEEN_KEPT && !survey->left[t])
            g_strv_builder_add(paths, target->entries[t].path);
    return g_strv_builder_end(paths);
}

GStrv survey_changed(const Survey *survey)
{
    const Manifest *target = survey->target->manifest;
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    for (guint t = 0; t < target->count; t++)
        if (survey->left[t] == LEFT_CHANGED && !survey->incoming[t])
            g_strv_builder_add(paths, target->entries[t].path);
    return g_strv_builder_end(paths);
}

gboolean survey_require_writable(const Survey *survey, GError **error)
{
    const char *link = survey->blocking_link ? survey->blocking_link : survey->executable_link;
    if (!link || !survey->changes_tree)
        return TRUE;
    g_autofree char *path = tree_path(install_dir(survey->install), link);
    /* A repair touches only what the installed release has. */
    if (!survey->old || !manifest_find(survey->old->manifest, link))
        return fail(error, FAIL_DISK,
                    _("“%s” is a link, and the update has to put files beneath it. Move the link "
                      "away, or put a real folder in its place. Then update again."),
                    path);
    return fail(
        error, FAIL_DISK,
        _("“%s” is a link, and the update has to change files beneath it. Put a real folder "
          "in its place, or repair the game, which sets the link aside and leaves what it "
          "points to. Then update again."),
        path);
}

gboolean survey_found_game(const Survey *survey)
{
    const Scan *scan = survey->target;
    for (guint t = 0; t < scan->manifest->count; t++) {
        const ManifestEntry *entry = &scan->manifest->entries[t];
        if (scan->seen[t] == SEEN_KEPT || (entry->size && scan->seen[t] >= SEEN_NEARLY_RIGHT))
            return TRUE;
    }
    return scan->seen[executable_index(scan->manifest)] >= SEEN_WRONG;
}
