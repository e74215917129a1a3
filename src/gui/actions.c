#include "gui/actions.h"

#include "engine/desktop.h"
#include "gui/dialogs/chooser.h"
#include "gui/model/model_channels.h"
#include "gui/model/model_commands.h"
#include "gui/model/model_components.h"
#include "gui/model/model_dialog.h"
#include "gui/model/model_menu_entry.h"
#include "gui/model/model_messages.h"
#include "gui/model/model_prerequisites.h"
#include "gui/model/model_set_aside.h"
#include "gui/widgets/launch_options.h"
#include "gui/widgets/widgets.h"

typedef struct {
    GtkWindow *window;
    OutriderController *controller;
    GActionMap *map;
} Actions;

static Model *edit(gpointer data)
{
    return outrider_controller_edit(((Actions *)data)->controller);
}

static Model *edit_without_dialog(gpointer data)
{
    Model *model = edit(data);
    model_show_dialog(model, DIALOG_NONE);
    return model;
}

static void on_press(GSimpleAction *action, GVariant *value, gpointer data)
{
    model_press(edit(data));
}

static void on_play(GSimpleAction *action, GVariant *value, gpointer data)
{
    gboolean with_token = g_str_equal(g_action_get_name(G_ACTION(action)), "play");
    model_play(edit_without_dialog(data), with_token);
}

static void on_play_when_ready(GSimpleAction *action, GVariant *value, gpointer data)
{
    model_set_play_when_ready(edit(data), g_variant_get_boolean(value));
}

static void on_repair(GSimpleAction *action, GVariant *value, gpointer data)
{
    model_repair(edit(data));
}

static void on_check(GSimpleAction *action, GVariant *value, gpointer data)
{
    model_check_now(edit(data));
}

static void on_channels(GSimpleAction *action, GVariant *value, gpointer data)
{
    model_show_channels(edit(data));
}

static void on_default_channel(GSimpleAction *action, GVariant *value, gpointer data)
{
    model_abandon_channel(edit(data));
}

static void on_unpin(GSimpleAction *action, GVariant *value, gpointer data)
{
    model_choose_version(edit(data), NULL);
}

static void on_dismiss(GSimpleAction *action, GVariant *value, gpointer data)
{
    Model *model = edit(data);
    if (model->dialog == DIALOG_COMPONENTS || model->dialog == DIALOG_LANGUAGE_COMPONENTS)
        model_decline_components(model);
    else
        model_leave_dialog(model);
}

static void on_dismiss_message(GSimpleAction *action, GVariant *value, gpointer data)
{
    model_close_message(edit(data));
}

static void on_account(GSimpleAction *action, GVariant *value, gpointer data)
{
    Model *model = edit(data);
    model_show_dialog(model, model_user(model) ? DIALOG_ACCOUNT : DIALOG_SIGN_IN);
}

static void on_article(GSimpleAction *action, GVariant *value, gpointer data)
{
    model_show_article(edit(data), g_variant_get_uint32(value));
}

static void show_outside(Actions *actions, const char *address_or_folder)
{
    g_autoptr(GError) error = NULL;
    if (!desktop_show(address_or_folder, &error))
        model_tell(edit_without_dialog(actions), TRUE, "%s", error->message);
}

static void on_open_link(GSimpleAction *action, GVariant *value, gpointer data)
{
    const char *address = g_variant_get_string(value, NULL);
    if (url_is_web(address))
        show_outside(data, address);
}

static void on_open_folder(GSimpleAction *action, GVariant *value, gpointer data)
{
    show_outside(data, edit(data)->status->dir);
}

/* Shows the folder that holds the file, as opening the file itself might run it. */
static void on_open_set_aside(GSimpleAction *action, GVariant *value, gpointer data)
{
    const SetAside *file = model_find_set_aside(edit(data), g_variant_get_bytestring(value));
    g_autofree char *folder = file ? g_path_get_dirname(file->location) : NULL;
    if (folder)
        show_outside(data, folder);
}

static void on_delete_set_aside(GSimpleAction *action, GVariant *value, gpointer data)
{
    model_ask_to_delete(edit(data), value ? g_variant_get_bytestring(value) : NULL);
}

static void on_copy_details(GSimpleAction *action, GVariant *value, gpointer data)
{
    const Actions *actions = data;
    Model *model = edit(data);
    g_autofree char *details = view_state_details(model);
    gdk_clipboard_set_text(gtk_widget_get_clipboard(GTK_WIDGET(actions->window)), details);
    model_tell(model, FALSE, _("The details were copied to the clipboard."));
}

static const struct {
    const char *action;
    Dialog dialog;
} dialogs[] = {
    {"sign-in", DIALOG_SIGN_IN},     {"settings", DIALOG_SETTINGS},
    {"notice", DIALOG_NOTICE},       {"versions", DIALOG_VERSIONS},
    {"rollback", DIALOG_ROLLBACK},   {"uninstall", DIALOG_UNINSTALL},
    {"set-aside", DIALOG_SET_ASIDE}, {"cancel-install", DIALOG_CANCEL_INSTALL},
    {"stop-game", DIALOG_STOP_GAME},
};

static void on_dialog(GSimpleAction *action, GVariant *value, gpointer data)
{
    for (gsize i = 0; i < G_N_ELEMENTS(dialogs); i++)
        if (g_str_equal(dialogs[i].action, g_action_get_name(G_ACTION(action))))
            model_show_dialog(edit(data), dialogs[i].dialog);
}

static void on_choose(GSimpleAction *action, GVariant *value, gpointer data)
{
    static const char *const names[] = {
        [CHOOSE_INSTALL_FOLDER] = "change-folder",
        [CHOOSE_EXISTING_INSTALL] = "locate",
        [CHOOSE_FOLDER_TO_MOVE_TO] = "move",
        [CHOOSE_REPORT_FILE] = "report",
    };
    const Actions *actions = data;
    for (ChooserKind kind = 0; kind < G_N_ELEMENTS(names); kind++)
        if (g_str_equal(names[kind], g_action_get_name(G_ACTION(action))))
            chooser_open(actions->window, actions->controller, kind);
}

static void save(Actions *actions, Setting setting, const char *value)
{
    g_autoptr(GError) error = NULL;
    if (!outrider_controller_set(actions->controller, setting, value, &error))
        model_tell(edit(actions), TRUE, "%s", error->message);
}

static void on_language(GSimpleAction *action, GVariant *value, gpointer data)
{
    save(data, SETTING_LANGUAGE, g_variant_get_string(value, NULL));
}

static void on_while_playing(GSimpleAction *action, GVariant *value, gpointer data)
{
    save(data, SETTING_WHILE_PLAYING, g_variant_get_string(value, NULL));
}

static void on_launch_option(GSimpleAction *action, GVariant *value, gpointer data)
{
    const char *name = g_variant_get_string(value, NULL);
    save(data, SETTING_LAUNCH_OPTION, g_str_equal(name, LAUNCH_DEFAULT) ? "" : name);
}

static void on_play_option(GSimpleAction *action, GVariant *value, gpointer data)
{
    /* A second click may come before the dialog has gone. */
    if (edit(data)->dialog == DIALOG_NONE)
        return;
    on_launch_option(action, value, data);
    model_play(edit_without_dialog(data), TRUE);
}

static void on_prerequisites(GSimpleAction *action, GVariant *value, gpointer data)
{
    model_offer_prerequisites_again(edit(data));
}

static void on_metered(GSimpleAction *action, GVariant *value, gpointer data)
{
    save(data, SETTING_METERED, g_variant_get_boolean(value) ? "true" : "false");
}

static void on_counting(GSimpleAction *action, GVariant *value, gpointer data)
{
    save(data, SETTING_COUNTING, g_variant_get_boolean(value) ? "true" : "false");
}

static void on_background_updates(GSimpleAction *action, GVariant *value, gpointer data)
{
    save(data, SETTING_BACKGROUND_UPDATES, g_variant_get_boolean(value) ? "true" : "");
}

static void on_menu_entry(GSimpleAction *action, GVariant *value, gpointer data)
{
    g_autoptr(GBytes) icon = g_resources_lookup_data(RESOURCE("icons/outrider-128.png"), 0, NULL);
    model_set_menu_entry(edit(data), !value || g_variant_get_boolean(value), icon);
}

static void on_tester(GSimpleAction *action, GVariant *value, gpointer data)
{
    save(data, SETTING_TESTER, g_variant_get_boolean(value) ? "true" : "false");
}

static const GActionEntry entries[] = {
    {"press", on_press},
    {"play", on_play},
    {"play-without-token", on_play},
    {"play-when-ready", NULL, NULL, "false", on_play_when_ready},
    {"launch-option", NULL, "s", "''", on_launch_option},
    {"play-option", on_play_option, "s"},
    {"prerequisites", on_prerequisites},
    {"repair", on_repair},
    {"check", on_check},
    {"channels", on_channels},
    {"default-channel", on_default_channel},
    {"unpin", on_unpin},
    {"dismiss", on_dismiss},
    {"dismiss-message", on_dismiss_message},
    {"account", on_account},
    {"article", on_article, "u"},
    {"open-link", on_open_link, "s"},
    {"open-folder", on_open_folder},
    {"open-set-aside", on_open_set_aside, "ay"},
    {"delete-set-aside", on_delete_set_aside, "ay"},
    {"delete-all-set-aside", on_delete_set_aside},
    {"copy-details", on_copy_details},
    {"change-folder", on_choose},
    {"locate", on_choose},
    {"move", on_choose},
    {"report", on_choose},
    {"language", NULL, "s", "''", on_language},
    {"while-playing", NULL, "s", "''", on_while_playing},
    {"metered", NULL, NULL, "false", on_metered},
    {"background-updates", NULL, NULL, "false", on_background_updates},
    {"menu-entry", NULL, NULL, "false", on_menu_entry},
    {"add-menu-entry", on_menu_entry},
    {"counting", NULL, NULL, "true", on_counting},
    {"tester", NULL, NULL, "false", on_tester},
};

static GSimpleAction *find(const Actions *actions, const char *name)
{
    return G_SIMPLE_ACTION(g_action_map_lookup_action(actions->map, name));
}

static void update_states(const Actions *actions, const Model *model)
{
    Launcher *launcher = outrider_controller_launcher(actions->controller);
    g_autofree char *while_playing = launcher_setting(launcher, SETTING_WHILE_PLAYING);
    g_autofree char *metered = launcher_setting(launcher, SETTING_METERED);
    g_autofree char *counting = launcher_setting(launcher, SETTING_COUNTING);
    g_autofree char *background = launcher_setting(launcher, SETTING_BACKGROUND_UPDATES);
    g_simple_action_set_state(find(actions, "background-updates"),
                              g_variant_new_boolean(g_strcmp0(background, "true") == 0));
    g_simple_action_set_state(find(actions, "menu-entry"),
                              g_variant_new_boolean(model->menu_entry == MENU_ENTRY_PRESENT));
    g_simple_action_set_state(find(actions, "play-when-ready"),
                              g_variant_new_boolean(model->play_when_ready));
    const LaunchEntry *option = launch_options_chosen(actions->controller);
    g_simple_action_set_state(find(actions, "launch-option"),
                              g_variant_new_string(option ? option->name : LAUNCH_DEFAULT));
    g_simple_action_set_state(find(actions, "tester"),
                              g_variant_new_boolean(model_is_tester(model)));
    g_simple_action_set_state(find(actions, "language"),
                              g_variant_new_string(launcher_language(launcher)));
    g_simple_action_set_state(find(actions, "while-playing"),
                              g_variant_new_string(while_playing ? while_playing : "stay"));
    g_simple_action_set_state(find(actions, "metered"),
                              g_variant_new_boolean(g_strcmp0(metered, "true") == 0));
    g_simple_action_set_state(find(actions, "counting"),
                              g_variant_new_boolean(g_strcmp0(counting, "false") != 0));
}

static void update(GObject *group)
{
    const Actions *actions = g_object_get_data(group, "actions");
    const Model *model = outrider_controller_model(actions->controller);
    const ViewState *view_state = outrider_controller_view_state(actions->controller);
    gboolean known = model->status && !model->dir_gone && view_state->state != STATE_BUSY;
    gboolean at_rest = known && model_is_installed(model) && view_state->state != STATE_RUNNING;
    const struct {
        const char *name;
        gboolean enabled;
    } switches[] = {
        {"press", view_state->pressable},
        {"open-folder", model_is_installed(model)},
        {"channels", known},
        {"default-channel", known},
        {"versions", known},
        {"unpin", known},
        {"repair", at_rest},
        {"delete-set-aside", known},
        {"delete-all-set-aside", known},
        {"move", at_rest},
        {"uninstall", at_rest},
        {"rollback", at_rest && model->status->previous},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(switches); i++)
        g_simple_action_set_enabled(find(actions, switches[i].name), switches[i].enabled);
    update_states(actions, model);
}

GActionMap *actions_install(GtkWindow *window, OutriderController *controller)
{
    g_autoptr(GSimpleActionGroup) group = g_simple_action_group_new();
    Actions *actions = g_new0(Actions, 1);
    *actions = (Actions){window, controller, G_ACTION_MAP(group)};
    g_object_set_data_full(G_OBJECT(group), "actions", actions, g_free);
    g_action_map_add_action_entries(actions->map, entries, G_N_ELEMENTS(entries), actions);
    for (gsize i = 0; i < G_N_ELEMENTS(dialogs); i++) {
        GActionEntry entry = {dialogs[i].action, on_dialog};
        g_action_map_add_action_entries(actions->map, &entry, 1, actions);
    }
    gtk_widget_insert_action_group(GTK_WIDGET(window), "win", G_ACTION_GROUP(group));
    outrider_controller_watch(controller, group, G_CALLBACK(update));
    return actions->map;
}
