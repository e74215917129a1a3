#include "launch_scenes.h"

#include "gui/model/model_commands.h"
#include "gui/model/model_prerequisites.h"
#include "script.h"

static LaunchEntry *add_entry(GPtrArray *list, const char *name, const char *english,
                              const char *russian)
{
    LaunchEntry *entry = launch_list_add(list, name);
    texts_set(&entry->title, "en", english);
    texts_set(&entry->title, "ru", russian);
    entry->executable = g_strdup("game");
    entry->workdir = g_strdup("");
    entry->arguments = g_new0(char *, 1);
    return entry;
}

static void prerequisite_free(gpointer data)
{
    texts_free(((Prerequisite *)data)->title);
    g_free(data);
}

static void add_prerequisite(Status *status, char *id, const char *english, const char *russian,
                             gboolean elevate)
{
    const LaunchEntry *entry = add_entry(status->launch->prerequisites, id, english, russian);
    Prerequisite one = {
        .id = id, .name = id, .title = texts_copy(entry->title), .elevate = elevate};
    g_ptr_array_add(status->prerequisites, g_memdup2(&one, sizeof one));
}

void scene_with_options(Model *model)
{
    script_start(model, "1.1.0", "1.1.0");
    Status *status = model->status;
    status->launch = launch_table_new();
    status->prerequisites = g_ptr_array_new_with_free_func(prerequisite_free);
    add_entry(status->launch->options, "vulkan", "Vulkan", "Vulkan");
    add_entry(status->launch->options, "safe", "Safe mode", "Безопасный режим");
    add_entry(status->launch->options, "editor", "Deck editor", "Редактор колод");
    add_prerequisite(status, "runtime", "Microsoft Visual C++ runtime",
                     "Библиотеки Microsoft Visual C++", TRUE);
    add_prerequisite(status, "codecs", "Video codecs", "Видеокодеки", FALSE);
}

void scene_running_with_options(Model *model)
{
    scene_with_options(model);
    model_press(model);
    script_succeed(model, JOB_LAUNCH);
}

void scene_maintenance_with_options(Model *model)
{
    scene_with_options(model);
    model->status->maintenance_end = model->now + 3600;
}

void scene_crashed_with_options(Model *model)
{
    scene_running_with_options(model);
    script_job(model, JOB_WAIT_FOR_GAME)->exit_code = 139;
    script_succeed(model, JOB_WAIT_FOR_GAME);
}

void scene_prerequisites(Model *model)
{
    scene_with_options(model);
    model_press(model);
    script_job(model, JOB_LAUNCH)->hold = PLAY_HOLD_PREREQUISITES;
    script_fail(model, JOB_LAUNCH, FAIL_BUSY, "Held.");
}

void scene_many_prerequisites(Model *model)
{
    scene_with_options(model);
    for (int i = 0; i < 6; i++)
        add_prerequisite(model->status, "more", "DirectX", "DirectX", i % 2);
    model_offer_prerequisites(model, TRUE);
}

void scene_prerequisite_running(Model *model)
{
    scene_prerequisites(model);
    model_install_prerequisites(model);
}

void scene_prerequisite_failed(Model *model)
{
    scene_prerequisite_running(model);
    script_fail(model, JOB_PREREQUISITE, FAIL_DISK,
                _("It has to run as administrator, and that was not allowed. Try again and allow "
                  "it, or ask this computer's administrator."));
    script_succeed(model, JOB_PREREQUISITE);
}

void scene_prerequisite_restart(Model *model)
{
    scene_prerequisite_running(model);
    script_job(model, JOB_PREREQUISITE)->needs_reboot = TRUE;
    script_succeed(model, JOB_PREREQUISITE);
    script_succeed(model, JOB_PREREQUISITE);
}
