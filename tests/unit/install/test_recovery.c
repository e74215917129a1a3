/*
 * Recovery from every point of a commit. The steps are taken here rather than by the product, so
 * that some can be left out: a disk may lose any rename since the last flush, not just the latest.
 */
#include "base/relpath.h"
#include "changes.h"
#include "folder.h"
#include "install/commit/stage_private.h"
#include "install/commit/steps.h"
#include "install/commit/transaction.h"
#include "install/metadata_folder.h"
#include "install/set_aside.h"
#include "install/state.h"

#define ALL_STEPS G_MAXUINT

static void take_step(const char *dir, const Journal *journal, const Step *step)
{
    g_autofree char *path = tree_path(dir, step->path);
    g_autofree char *place = journal_place(journal, dir, step);
    g_autofree char *place_folder = place ? tree_parent(place) : NULL;
    g_autofree char *parent = tree_parent(path);
    g_autofree char *former = step->other ? tree_path(dir, step->other) : NULL;
    gboolean taken = FALSE;
    if (step->kind == STEP_OUT || step->kind == STEP_DISPLACE)
        taken = fs_make_folders(place_folder, NULL) && fs_rename(path, place, NULL);
    else if (step->kind == STEP_RENAME_FOLDER)
        taken = fs_make_folders(place_folder, NULL) && fs_rename(former, place, NULL) &&
                fs_rename(place, path, NULL);
    else if (step->kind == STEP_REMOVE_FOLDER)
        taken = remove_folder_if_empty(path, NULL);
    else if (step->kind == STEP_MAKE_FOLDER)
        taken = fs_type(parent) == FS_FOLDER && fs_make_folders(path, NULL);
    else
        taken = fs_rename(place, path, NULL);
    if (!taken)
        g_test_message("step on %s came to nothing", step->path);
}

/* Where the run of steps that no flush follows begins, when `count` have been taken. */
static guint first_unflushed(const Journal *journal, guint count)
{
    if (count && journal_step(journal, count - 1)->barrier)
        return count;
    while (count && !journal_step(journal, count - 1)->barrier)
        count--;
    return count;
}

static gboolean is_executable(const Manifest *manifest, const char *path)
{
    g_autofree char *folded = relpath_fold(path);
    for (const char *const *other = manifest->executables; *other; other++) {
        g_autofree char *other_folded = relpath_fold(*other);
        if (g_str_equal(folded, other_folded))
            return TRUE;
    }
    return FALSE;
}

/* Between the first and the last step that moves any other file, nothing can start the game. */
static void assert_nothing_mixed_can_start(const Update *update, const Journal *journal,
                                           guint count)
{
    const Installed *current = install_current(update->install);
    g_autoptr(Manifest) old = current ? install_manifest(update->install, &current->manifest)
                                      : manifest_ref(update->target);
    gboolean begun = FALSE, left = FALSE;
    for (guint i = 0; i < journal->steps->len; i++) {
        const Step *step = journal_step(journal, i);
        if (!is_executable(old, step->path) && !is_executable(update->target, step->path))
            *(i < count ? &begun : &left) = TRUE;
    }
    const Manifest *const both[] = {old, update->target};
    for (gsize i = 0; begun && left && i < G_N_ELEMENTS(both); i++)
        for (const char *const *name = both[i]->executables; *name; name++) {
            g_autofree char *path = tree_path(install_dir(update->install), *name);
            g_assert_cmpint(fs_type(path), !=, FS_FILE);
        }
}

/* Takes `count` steps, loses some when there is a `random`, and gives how many steps there are. */
static guint crash_in_commit(Folder *folder, const char *build, guint count, GRand *random)
{
    g_autoptr(Update) update = update_stage(folder, build, SURVEY_STAMPS);
    if (!survey_changes_tree(update->survey))
        return 0;
    const char *dir = install_dir(update->install);
    g_autoptr(GPtrArray) releases =
        state_after(install_releases(update->install), &update->release, COMMIT_FORWARD);
    g_autoptr(Journal) journal = steps_for_commit(update->survey, update->stage->slots, NULL);
    g_assert_true(state_prepare(dir, releases, NULL) && journal_save(journal, dir, NULL));

    guint total = journal->steps->len;
    count = count == ALL_STEPS ? total : random ? count % total : count;
    guint unflushed = first_unflushed(journal, count);
    for (guint i = 0; i < count; i++)
        if (!random || i < unflushed || g_rand_int_range(random, 0, 4))
            take_step(dir, journal, journal_step(journal, i));
    assert_nothing_mixed_can_start(update, journal, count);
    return total;
}

static void assert_recovers_to(Folder *folder, const char *version, const char *tree)
{
    g_autoptr(Install) install = folder_open(folder, INSTALL_LOOK);
    const Installed *current = install_current(install);
    g_assert_cmpstr(current ? current->version : NULL, ==, version);
    assert_tree(folder->dir, tree);
}

static void test_change(gconstpointer data)
{
    const Change *change = data;
    if (change_is_skipped(change))
        return;
    const char *result = change->result ? change->result : change->target;
    g_autoptr(Folder) folder = folder_new();
    if (change->old)
        folder_update(folder, change->old);
    tree_write(folder->dir, change->player);
    g_autofree char *before = tree_read(folder->dir);
    g_autofree char *displaced = folder_path(folder, ".outrider/displaced");

    guint total = 1;
    for (guint count = 0; count < total; count++) {
        total = crash_in_commit(folder, change->target, count, NULL);
        g_assert_cmpuint(folder->downloads, ==, count ? 0 : change->downloads);
        assert_recovers_to(folder, change->old, before);
        g_assert_cmpint(fs_type(displaced), ==, FS_ABSENT);
    }
    if (crash_in_commit(folder, change->target, ALL_STEPS, NULL)) {
        assert_recovers_to(folder, change->target, result);
        g_assert_cmpuint(folder_notices(folder, "displaced"), ==, change->displaced != NULL);
    }
}

static void test_lost_renames(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    g_autoptr(Folder) folder = folder_new();
    g_autofree char *installed = NULL;
    tree_write(folder->dir, "a/save=mine ё=too");
    for (int round = 0; round < rounds_of(120); round++) {
        g_autofree char *build = tree_random(random, TRUE);
        g_autofree char *before = tree_read(folder->dir);
        g_test_message("%s", build);
        crash_in_commit(folder, build, (guint)g_rand_int_range(random, 0, 1000), random);
        assert_recovers_to(folder, installed, before);
        if (round % 2) {
            folder_update(folder, build);
            g_free(installed);
            installed = g_steal_pointer(&build);
        }
    }
}

static void test_a_long_journal(void)
{
    g_autoptr(Folder) folder = folder_new();
    g_autoptr(GString) build = g_string_new("g*=1");
    for (int i = 0; i < 1100; i++)
        g_string_append_printf(build, " %0100d=x", i);
    crash_in_commit(folder, build->str, 1050, NULL);
    assert_recovers_to(folder, NULL, "");
    crash_in_commit(folder, build->str, ALL_STEPS, NULL);
    assert_recovers_to(folder, build->str, build->str);
}

static void test_the_player_acts_before_recovery(void)
{
    g_autoptr(Folder) folder = folder_new();
    const char *old = "g*=1 a=x d/b=y e/c=z";
    folder_update(folder, old);
    guint total = crash_in_commit(folder, "g*=2 a=new n/m=new", 0, NULL);
    crash_in_commit(folder, "g*=2 a=new n/m=new", total - 1, NULL);
    assert_tree(folder->dir, "a=new n/m=new");

    tree_write(folder->dir, "a=edited d=mine n/save=too g=shortcut");
    assert_recovers_to(folder, old, "g*=1 a=x d/b=y e/c=z n/save=too");
    g_assert_cmpuint(folder_notices(folder, "displaced"), ==, 3);
    g_autofree char *displaced = folder_path(folder, ".outrider/displaced");
    g_assert_true(tree_holds_text(displaced, "edited") && tree_holds_text(displaced, "mine") &&
                  tree_holds_text(displaced, "shortcut"));
}

static void test_a_torn_journal(void)
{
    const char *old = "g*=1 a=x d/b=y", *target = "g*=2 A=x d=w";
    for (guint count = 0, total = 0; count <= total; count++) {
        g_autoptr(Folder) folder = folder_new();
        folder_update(folder, old);
        tree_write(folder->dir, "save=mine");
        total = crash_in_commit(folder, target, count, NULL);
        tree_write(folder->dir, ".outrider/journal=");

        folder_update(folder, target);
        g_assert_cmpuint(folder->downloads, ==, 0);
        g_assert_cmpuint(folder_notices(folder, "state-lost"), ==, 1);
        assert_tree(folder->dir, "g*=2 A=x d=w save=mine");
    }
}

static void test_a_torn_journal_leaves_no_mix(void)
{
    g_autoptr(Folder) folder = folder_new();
    const char *old = "g*=1 a=x b=y", *target = "g*=2 a=new b=new";
    folder_update(folder, old);
    crash_in_commit(folder, target, crash_in_commit(folder, target, 0, NULL) - 1, NULL);
    tree_write(folder->dir, ".outrider/journal=");
    folder_update(folder, old);
    assert_tree(folder->dir, old);

    tree_write(folder->dir, "a=mine");
    folder_update(folder, old);
    assert_tree(folder->dir, "g*=1 a=mine b=y");
}

static void test_a_write_just_before_the_rename(void)
{
    g_autoptr(Folder) folder = folder_new();
    folder_update(folder, "g*=1 d/a=x");
    g_autoptr(Update) update = update_stage(folder, "g*=1 d/a=y", SURVEY_STAMPS);
    g_autoptr(Journal) journal = steps_for_commit(update->survey, update->stage->slots, NULL);
    tree_write(folder->dir, "d/a=mine");
    g_assert_true(transaction_run(folder->dir, journal, folder->progress, NULL));
    assert_tree(folder->dir, "g*=1 d/a=y");
    g_autoptr(GPtrArray) items = set_aside_list(folder->dir, NULL);
    g_assert_cmpuint(items->len, ==, 1);
    g_assert_cmpstr(((SetAside *)items->pdata[0])->path, ==, "d/a");
    g_assert_cmpuint(folder_notices(folder, "displaced"), ==, 1);
}

static void test_a_look_leaves_a_live_commit_alone(void)
{
    g_autoptr(Folder) folder = folder_new();
    folder_update(folder, "g*=1 a=x");
    crash_in_commit(folder, "g*=2 a=y", 2, NULL);
    g_autoptr(Lock) lock = install_lock_folder(folder->dir, NULL);
    assert_recovers_to(folder, "g*=1 a=x", "");
    g_clear_pointer(&lock, lock_release);
    assert_recovers_to(folder, "g*=1 a=x", "g*=1 a=x");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    for (gsize i = 0; i < change_count; i++) {
        g_autofree char *name = g_strconcat("/recovery/change/", changes[i].name, NULL);
        g_test_add_data_func(name, &changes[i], test_change);
    }
    g_test_add_func("/recovery/lost-renames", test_lost_renames);
    g_test_add_func("/recovery/long-journal", test_a_long_journal);
    g_test_add_func("/recovery/player-acts-first", test_the_player_acts_before_recovery);
    g_test_add_func("/recovery/torn-journal", test_a_torn_journal);
    g_test_add_func("/recovery/torn-journal-no-mix", test_a_torn_journal_leaves_no_mix);
    g_test_add_func("/recovery/late-write", test_a_write_just_before_the_rename);
    g_test_add_func("/recovery/look-beside-a-commit", test_a_look_leaves_a_live_commit_alone);
    return g_test_run();
}
