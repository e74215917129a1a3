/* Files that differ from the release or were set aside, and a folder that is gone. */
#include "gui/model/model_commands.h"
#include "gui/model/model_dialog.h"
#include "gui/model/model_messages.h"
#include "gui/model/model_results.h"
#include "gui/model/model_set_aside.h"
#include "script.h"

static void test_changed_files_are_named_and_repaired(void)
{
    g_autoptr(Model) model = script_started("1", NULL);
    Job *check = script_outcome(model, JOB_CHECK, "1");
    script_change_files(check->status, "save.dat mod.pak");
    progress_notice(check->progress, "changed", "Two differ.");
    model_finish(model, check);
    assert_shows(model, button, "Play");
    assert_shows(model, detail, "Version 1  ·  2 files differ from the release");
    g_assert_cmpuint(script_offers(model), ==, OFFER_REPAIR);
    g_assert_true(model_has_message(model, DIALOG_REPAIR));

    model_repair(model);
    g_assert_cmpint(model->dialog, ==, DIALOG_REPAIR);
    g_assert_null(model->work);
    model_repair(model);
    Job *repair = script_outcome(model, JOB_REPAIR, "1");
    repair->outcome->wrong_files = 2;
    script_change_files(repair->status, "");
    progress_notice(repair->progress, "displaced", "Yours were set aside.");
    model_finish(model, repair);
    assert_shows(model, message, "2 files were repaired. Yours were set aside.");
    g_assert_cmpuint(script_offers(model), ==, 0);
    g_assert_true(model_has_message(model, DIALOG_SET_ASIDE));
    model_show_dialog(model, DIALOG_SET_ASIDE);
    assert_shows(model, message, NULL);
}

static void test_deleting_asks_and_lets_a_download_go_on(void)
{
    g_autoptr(Model) model = script_started("1", "2");
    model_show_dialog(model, DIALOG_SETTINGS);
    script_list_set_aside(model, "save.dat mod.pak");
    g_autofree char *summary = model_set_aside_summary(model);
    g_assert_cmpstr(summary, ==, "2 files, 3.6 MB");
    model_ask_to_delete(model, "not listed");
    g_assert_cmpint(model->dialog, ==, DIALOG_SETTINGS);
    model_ask_to_delete(model, "2026-12-24-1/mod.pak");
    g_assert_cmpint(model->dialog, ==, DIALOG_DELETE_SET_ASIDE);
    g_assert_null(model->queued);

    model_delete_set_aside(model);
    g_assert_cmpstrv(model->queued->names, ((const char *[]){"2026-12-24-1/mod.pak", NULL}));
    script_fail(model, JOB_UPDATE, FAIL_CANCELLED, "Cancelled.");
    script_fail(model, JOB_DELETE_SET_ASIDE, FAIL_DISK, "It is read-only.");
    script_list_set_aside(model, "save.dat mod.pak");
    g_assert_cmpint(model->dialog, ==, DIALOG_SET_ASIDE);
    g_assert_cmpstr(model->set_aside_error, ==, "It is read-only.");
    g_assert_cmpint(model_state(model), ==, STATE_WORKING);
}

static void test_deleting_all_names_only_what_was_listed(void)
{
    g_autoptr(Model) model = script_started("1", "2");
    model_show_dialog(model, DIALOG_SET_ASIDE);
    script_list_set_aside(model, "save.dat data/mod.pak");
    model_ask_to_delete(model, NULL);
    model_finish(model, script_outcome(model, JOB_UPDATE, "2"));
    model_delete_set_aside(model);
    g_assert_cmpstrv(model->work->names, ((const char *[]){"2026-12-24-1", NULL}));
}

static void test_retry_after_a_missing_file_spares_a_mod(void)
{
    g_autoptr(Model) model = script_started("1", "1");
    script_change_files(model->status, "mod.pak");
    model_press(model);
    script_fail(model, JOB_LAUNCH, FAIL_DAMAGED, "A file is missing.");
    model_press(model);
    g_assert_cmpint(model->work->kind, ==, JOB_UPDATE);
}

static void test_an_uninstall_claims_only_what_it_left(void)
{
    for (int left = 0; left < 2; left++) {
        g_autoptr(Model) model = script_started("1", "1");
        model_run(model, job_new(JOB_UNINSTALL, NULL));
        if (left)
            progress_notice(script_job(model, JOB_UNINSTALL)->progress, "kept", "Saves stay.");
        script_succeed(model, JOB_UNINSTALL);
        assert_shows(model, message,
                     left ? "The game was uninstalled. Saves stay." : "The game was uninstalled.");
    }
}

static void test_a_folder_that_is_gone(void)
{
    for (int at_start = 0; at_start < 2; at_start++) {
        g_autoptr(Model) model =
            at_start ? model_new("stable", SCRIPT_NOW) : script_started("1", "1");
        if (!at_start)
            model_press(model);
        script_fail_for_folder(model, at_start ? JOB_STATUS : JOB_LAUNCH, "Plug it in.");
        assert_shows(model, title, "The game's folder was not found");
        assert_shows(model, detail, "Plug it in.");
        g_assert_cmpuint(script_offers(model), ==, OFFER_COPY_DETAILS | OFFER_OTHER_FOLDER);
        model_press(model);
        g_assert_nonnull(model->work);
        script_fail_for_folder(model, model->work->kind, "Plug it in.");
        model_choose_folder(model, "/other");
        g_assert_nonnull(script_find(model, JOB_SET_DIR));
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/files/changed", test_changed_files_are_named_and_repaired);
    g_test_add_func("/files/delete", test_deleting_asks_and_lets_a_download_go_on);
    g_test_add_func("/files/delete-all", test_deleting_all_names_only_what_was_listed);
    g_test_add_func("/files/missing", test_retry_after_a_missing_file_spares_a_mod);
    g_test_add_func("/files/uninstall", test_an_uninstall_claims_only_what_it_left);
    g_test_add_func("/files/gone", test_a_folder_that_is_gone);
    return g_test_run();
}
