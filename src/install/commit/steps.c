#include "install/commit/steps.h"

#include "install/metadata_folder.h"
#include "install/set_aside.h"
#include "install/survey/survey_private.h"

/*
 * Steps are taken in the order of these lists. The installed executables leave first, so that an
 * undo brings them back last. The target's arrive last, and its main one after the others.
 */
enum {
    LIST_OLD_EXECUTABLE_OUT,
    LIST_NEW_EXECUTABLE_OUT,
    LIST_CHANGED_OUT, /* before folders are removed, so that these keep none from being empty */
    LIST_OF_KIND,     /* plus a StepKind */
    LIST_EXECUTABLE_IN = LIST_OF_KIND + STEP_IN + 1,
    LIST_MAIN_EXECUTABLE_IN,
    LIST_COUNT,
};

typedef struct {
    const Survey *survey;
    const Stamp *slots;
    Journal *journal;
    GArray *by_order[LIST_COUNT];
    GHashTable *leaving; /* the paths that go to outgoing slots, or are set aside */
    guint slots_used;
} StepLists;

/* `index` may be NO_PARTNER. */
static gboolean starts_game(const Scan *scan, guint index)
{
    return index != NO_PARTNER &&
           g_strv_contains(scan->manifest->executables, scan->manifest->entries[index].path);
}

static const char *lasting_path(StepLists *lists, const ManifestEntry *entry, const Found *found)
{
    if (g_str_equal(found->path, entry->path))
        return entry->path;
    return g_string_chunk_insert(lists->journal->texts, found->path);
}

/* A `list` of LIST_OF_KIND stands for the list of the step's own kind. */
static void add(StepLists *lists, guint list, Step step)
{
    step.barrier =
        (list != LIST_OF_KIND && list != LIST_CHANGED_OUT) || step.kind == STEP_RENAME_FOLDER;
    if (step.kind == STEP_OUT)
        step.slot = lists->slots_used++;
    if (step.kind == STEP_OUT || step.kind == STEP_DISPLACE)
        g_hash_table_add(lists->leaving, (gpointer)step.path);
    g_array_append_val(lists->by_order[list == LIST_OF_KIND ? list + step.kind : list], step);
}

/* `hash` is NULL for a link, and for a file whose bytes are not known. */
static void add_out(StepLists *lists, guint list, const ManifestEntry *entry, const Digest *hash,
                    const Found *found)
{
    add(lists, list,
        (Step){.kind = STEP_OUT,
               .path = lasting_path(lists, entry, found),
               .hash = hash,
               .size = found->info.size,
               .stamp = stamp_of(&found->info)});
}

static const Digest *hash_of(const ManifestEntry *entry)
{
    return entry->type == ENTRY_FILE ? &entry->hash : NULL;
}

/* Such a folder is set aside whole when anything is left in it. */
static gboolean lies_in_replaced_folder(const Survey *survey, const char *path)
{
    g_autofree char *parent = tree_parent(path);
    if (!*parent)
        return FALSE;
    const Manifest *old = survey->old->manifest;
    guint t = survey->old_partner[manifest_find(old, parent) - old->entries];
    return (t != NO_PARTNER && survey->target->manifest->entries[t].type != ENTRY_FOLDER) ||
           lies_in_replaced_folder(survey, parent);
}

/* For an installed file or link that the player has changed, and that the commit would remove. */
static void add_changed(StepLists *lists, guint list, guint o, const Found *found)
{
    const Survey *survey = lists->survey;
    const ManifestEntry *entry = &survey->old->manifest->entries[o];
    guint t = survey->old_partner[o];
    if (t != NO_PARTNER && survey->target->manifest->entries[t].keep)
        return;
    gboolean is_executable = list != LIST_OF_KIND;
    gboolean stays = survey_was_keep(survey, entry->path) ||
                     (t != NO_PARTNER && survey->target->seen[t] != SEEN_NOTHING &&
                      survey_leaves_changed(survey, t));
    if (stays && !is_executable)
        return;
    if (!lies_in_replaced_folder(survey, entry->path))
        add(lists, is_executable ? list : LIST_CHANGED_OUT,
            (Step){.kind = STEP_DISPLACE, .path = lasting_path(lists, entry, found)});
    else if (is_executable)
        add_out(lists, list, entry, NULL, found); /* it is set aside from its slot afterwards */
}

static gboolean add_outgoing(StepLists *lists, PathLookup *lookup, guint o, GError **error)
{
    const Survey *survey = lists->survey;
    const ManifestEntry *entry = &survey->old->manifest->entries[o];
    Found found;
    if (!path_lookup_find(lookup, entry->path, &found, error))
        return FALSE;
    if (found.info.type != entry_disk_type(entry))
        return TRUE;
    if (entry->type == ENTRY_FOLDER) {
        add(lists, LIST_OF_KIND,
            (Step){.kind = STEP_REMOVE_FOLDER, .path = lasting_path(lists, entry, &found)});
        return TRUE;
    }

    guint t = survey->old_partner[o];
    guint list = starts_game(survey->old, o)      ? LIST_OLD_EXECUTABLE_OUT
                 : starts_game(survey->target, t) ? LIST_NEW_EXECUTABLE_OUT
                                                  : LIST_OF_KIND;
    if (scan_still_holds(survey->old, o, &found.info))
        add_out(lists, list, entry, hash_of(entry), &found);
    else
        add_changed(lists, list, o, &found);
    return TRUE;
}

/* Backwards, so that a folder comes after all that it holds. */
static gboolean add_all_outgoing(StepLists *lists, GError **error)
{
    const Survey *survey = lists->survey;
    g_autoptr(PathLookup) lookup = path_lookup_new(install_dir(survey->install), NULL);
    for (guint o = survey->old ? survey->old->manifest->count : 0; o-- > 0;)
        if (survey->outgoing[o] && !add_outgoing(lists, lookup, o, error))
            return FALSE;
    return TRUE;
}

/*
 * For something that the installed release does not take away, at a path that the target wants.
 * FALSE when it is the player's and stays.
 */
static gboolean clear_obstacle(StepLists *lists, guint t, const Found *found)
{
    const Survey *survey = lists->survey;
    const ManifestEntry *entry = &survey->target->manifest->entries[t];
    /* A folder in the executable's place cannot be run, and moves after its shipped files. */
    gboolean first = starts_game(survey->target, t) && found->info.type != FS_FOLDER;
    guint list = first ? LIST_NEW_EXECUTABLE_OUT : LIST_OF_KIND;
    const Digest *unchanged_default = survey_unchanged_default(survey, t, &found->info);
    if (unchanged_default)
        add_out(lists, list, entry, unchanged_default, found);
    else if (scan_still_holds(survey->target, t, &found->info))
        add_out(lists, list, entry, hash_of(entry), found);
    else if (found->info.type != FS_FOLDER && survey_leaves_changed(survey, t))
        return FALSE;
    else
        add(lists, list, (Step){.kind = STEP_DISPLACE, .path = lasting_path(lists, entry, found)});
    return TRUE;
}

static void add_rename(StepLists *lists, guint t, const Found *found)
{
    const ManifestEntry *entry = &lists->survey->target->manifest->entries[t];
    /* Its parents have their new names by then. */
    g_autofree char *parent = g_strndup(entry->path, (gsize)(tree_name(entry->path) - entry->path));
    g_autofree char *from = g_strconcat(parent, tree_name(found->path), NULL);
    add(lists, LIST_OF_KIND,
        (Step){.kind = STEP_RENAME_FOLDER,
               .path = entry->path,
               .other = g_string_chunk_insert(lists->journal->texts, from),
               .slot = t});
}

static void add_arrival(StepLists *lists, guint t)
{
    const Survey *survey = lists->survey;
    const ManifestEntry *entry = &survey->target->manifest->entries[t];
    if (entry->type == ENTRY_FOLDER) {
        add(lists, LIST_OF_KIND, (Step){.kind = STEP_MAKE_FOLDER, .path = entry->path});
        return;
    }
    guint list = LIST_OF_KIND;
    if (g_str_equal(entry->path, survey->target->manifest->executable))
        list = LIST_MAIN_EXECUTABLE_IN;
    else if (starts_game(survey->target, t) ||
             (survey->old && starts_game(survey->old, survey->target_partner[t])))
        list = LIST_EXECUTABLE_IN;
    add(lists, list,
        (Step){.kind = STEP_IN,
               .path = entry->path,
               .other = entry->target,
               .hash = hash_of(entry),
               .size = entry->size,
               .stamp = lists->slots[t],
               .slot = entry->number});
}

/* A missing parent must be one that this commit makes, or a rename could follow a link. */
static gboolean require_parent(const Survey *survey, const ManifestEntry *entry, GError **error)
{
    const Manifest *target = survey->target->manifest;
    g_autofree char *parent = tree_parent(entry->path);
    if (survey->incoming[manifest_find(target, parent) - target->entries])
        return TRUE;
    g_autofree char *path = tree_path(install_dir(survey->install), parent);
    return fail(error, FAIL_BUSY, _("Another program changed “%s” during the update. Try again."),
                path);
}

static gboolean add_incoming(StepLists *lists, PathLookup *lookup, guint t, GError **error)
{
    const Survey *survey = lists->survey;
    const ManifestEntry *entry = &survey->target->manifest->entries[t];
    Found found;
    if (!path_lookup_find(lookup, entry->path, &found, error) ||
        (!found.has_parent && !require_parent(survey, entry, error)))
        return FALSE;
    if (entry->type == ENTRY_FOLDER && found.info.type == FS_FOLDER) {
        if (found.misspelt)
            add_rename(lists, t, &found);
        return TRUE;
    }
    if (found.info.type != FS_ABSENT && !g_hash_table_contains(lists->leaving, found.path)) {
        gboolean shipped_folder =
            found.info.type == FS_FOLDER && survey->target->seen[t] == SEEN_OTHER_TYPE;
        if ((entry->keep && !shipped_folder) || !clear_obstacle(lists, t, &found))
            return TRUE; /* it has appeared or changed since the survey */
    }
    add_arrival(lists, t);
    return TRUE;
}

static gboolean add_all_incoming(StepLists *lists, GError **error)
{
    const Survey *survey = lists->survey;
    g_autoptr(PathLookup) lookup =
        path_lookup_new(install_dir(survey->install), survey->former_names);
    for (guint t = 0; t < survey->target->manifest->count; t++)
        if (survey->incoming[t] && !add_incoming(lists, lookup, t, error))
            return FALSE;
    return TRUE;
}

Journal *steps_for_commit(const Survey *survey, const Stamp *slots, GError **error)
{
    g_autofree char *displaced = set_aside_new_folder(install_dir(survey->install), error);
    if (!displaced)
        return NULL;
    g_autoptr(Journal) journal = journal_new(&survey->target->manifest->id, displaced);
    g_autoptr(GHashTable) leaving = g_hash_table_new(g_str_hash, g_str_equal);
    StepLists lists = {.survey = survey, .slots = slots, .journal = journal, .leaving = leaving};

    for (guint i = 0; i < LIST_COUNT; i++)
        lists.by_order[i] = g_array_new(FALSE, FALSE, sizeof(Step));
    gboolean planned = add_all_outgoing(&lists, error) && add_all_incoming(&lists, error);
    for (guint i = 0; i < LIST_COUNT; i++) {
        g_array_append_vals(journal->steps, lists.by_order[i]->data, lists.by_order[i]->len);
        g_array_unref(lists.by_order[i]);
    }
    return planned ? g_steal_pointer(&journal) : NULL;
}
