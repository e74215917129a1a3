#include "gui/window.h"

#include "gui/actions.h"
#include "gui/model/model_messages.h"
#include "gui/view.h"
#include "gui/widgets/backdrop.h"
#include "gui/widgets/scale.h"
#include "gui/widgets/widgets.h"

#define COMPACT_BELOW_HEIGHT 650

struct _OutriderWindow {
    GtkWindow parent;
    OutriderController *controller;
    GActionMap *actions;
    OutriderView *view;
    const char *language; /* the view's */
    gboolean enter_held;
    gboolean playing;
    gboolean stepped_aside; /* hidden or minimized for the game */
    GtkOverlay *layers;
    OutriderBackdrop *backdrop;
};

G_DEFINE_FINAL_TYPE(OutriderWindow, outrider_window, GTK_TYPE_WINDOW)

static void make_view(OutriderWindow *self)
{
    OutriderController *controller = self->controller;
    const Profile *profile = outrider_controller_profile(controller);
    outrider_backdrop_load(self->backdrop, outrider_controller_text(controller, profile->art));
    gtk_window_set_title(GTK_WINDOW(self), outrider_controller_text(controller, profile->name));

    GtkWidget *old_focus = gtk_window_get_focus(GTK_WINDOW(self));
    g_autoptr(OutriderView) old = self->view ? g_object_ref(self->view) : NULL;
    gtk_window_set_focus(GTK_WINDOW(self), NULL);
    if (old)
        gtk_overlay_remove_overlay(self->layers, GTK_WIDGET(old));
    self->view = OUTRIDER_VIEW(outrider_view_new(controller));
    gtk_overlay_add_overlay(self->layers, GTK_WIDGET(self->view));
    gtk_overlay_set_measure_overlay(self->layers, GTK_WIDGET(self->view), TRUE);

    g_autoptr(GVariant) page =
        g_action_group_get_action_state(G_ACTION_GROUP(self->actions), "page");
    outrider_view_show_page(self->view, g_variant_get_string(page, NULL));
    GtkWidget *focus = widget_find_alike(GTK_WIDGET(self->view), old_focus);
    if (!focus || !gtk_widget_grab_focus(focus))
        outrider_view_take_focus(self->view);
}

static void close_if_hidden(OutriderWindow *self)
{
    if (!gtk_widget_get_visible(GTK_WIDGET(self)))
        model_stop(outrider_controller_edit(self->controller));
}

static void on_game_started(OutriderWindow *self)
{
    /* The player has yet to read what the update before this start has set aside. */
    self->stepped_aside = FALSE;
    const Model *model = outrider_controller_model(self->controller);
    if (model_has_message(model, DIALOG_SET_ASIDE))
        return;
    g_autofree char *wish =
        launcher_setting(outrider_controller_launcher(self->controller), SETTING_WHILE_PLAYING);
    /* Steam shows a game as running until all that its shortcut started has ended. */
    if (!wish && model->opened_to_play)
        wish = g_strdup("close");
    self->stepped_aside = wish && !g_str_equal(wish, "stay");
    if (g_strcmp0(wish, "minimize") == 0)
        gtk_window_minimize(GTK_WINDOW(self));
    /* The process stays, unseen, to catch an early crash and to keep the game's files fresh. */
    if (g_strcmp0(wish, "close") == 0)
        gtk_widget_hide(GTK_WIDGET(self));
}

static void on_game_ended(OutriderWindow *self, const Model *model)
{
    gboolean hidden = !gtk_widget_get_visible(GTK_WIDGET(self));
    if (model->dialog == DIALOG_CRASH || model->restarting || (self->stepped_aside && !hidden)) {
        gtk_window_unminimize(GTK_WINDOW(self));
        gtk_window_present(GTK_WINDOW(self));
    }
    close_if_hidden(self);
}

static void update(OutriderWindow *self)
{
    const Model *model = outrider_controller_model(self->controller);
    const char *language = launcher_language(outrider_controller_launcher(self->controller));
    if (g_strcmp0(language, self->language) != 0) {
        self->language = g_intern_string(language);
        make_view(self);
    }
    if (!gtk_window_get_focus(GTK_WINDOW(self)))
        outrider_view_take_focus(self->view);

    gboolean playing = model->games > 0;
    if (playing == self->playing || model->stopping)
        return;
    self->playing = playing;
    if (playing)
        on_game_started(self);
    else
        on_game_ended(self, model);
}

static void on_page(GSimpleAction *action, GVariant *page, gpointer data)
{
    const OutriderWindow *self = data;
    g_simple_action_set_state(action, page);
    outrider_view_show_page(self->view, g_variant_get_string(page, NULL));
}

static void on_notes(GSimpleAction *action, GVariant *version, gpointer data)
{
    const OutriderWindow *self = data;
    outrider_view_show_notes(self->view, g_variant_get_string(version, NULL));
}

/* Enter confirms wherever the focus is, unless the player has moved it to Cancel, or to a menu. */
static gboolean on_key(OutriderWindow *self, guint key, guint code, GdkModifierType modifiers)
{
    GtkWidget *focus = gtk_window_get_focus(GTK_WINDOW(self));
    if (focus && gtk_widget_get_native(focus) != GTK_NATIVE(self))
        return FALSE;
    gboolean enter = key == GDK_KEY_Return || key == GDK_KEY_KP_Enter || key == GDK_KEY_ISO_Enter;
    gboolean on_cancel =
        GTK_IS_BUTTON(focus) &&
        g_strcmp0(gtk_actionable_get_action_name(GTK_ACTIONABLE(focus)), "win.dismiss") == 0;
    /* A key that repeats would install and pause, or answer a question before it is read. */
    if (enter && self->enter_held)
        return TRUE;
    self->enter_held = enter;
    if (key == GDK_KEY_Escape || (enter && on_cancel))
        gtk_widget_activate_action(GTK_WIDGET(self), "win.dismiss", NULL);
    else if (enter)
        outrider_view_confirm(self->view);
    return enter || key == GDK_KEY_Escape;
}

static void forget_held_key(OutriderWindow *self)
{
    self->enter_held = FALSE;
}

static void on_height(OutriderWindow *self)
{
    int width = 0, height = 0;
    gtk_window_get_default_size(GTK_WINDOW(self), &width, &height);
    widget_set_class(self, "compact",
                     height < scale_px(COMPACT_BELOW_HEIGHT) &&
                         !gtk_window_is_maximized(GTK_WINDOW(self)));
}

static gboolean outrider_window_close_request(GtkWindow *window)
{
    OutriderWindow *self = OUTRIDER_WINDOW(window);
    const Model *model = outrider_controller_model(self->controller);
    gtk_widget_hide(GTK_WIDGET(window));
    /* A match must not lose its token, so the process then stays until the game ends. */
    if (!model->games || !model_user(model) ||
        !outrider_controller_profile(self->controller)->token_file)
        close_if_hidden(self);
    return TRUE;
}

static void outrider_window_realize(GtkWidget *widget)
{
    GTK_WIDGET_CLASS(outrider_window_parent_class)->realize(widget);
    const Profile *profile = outrider_controller_profile(OUTRIDER_WINDOW(widget)->controller);
    g_autoptr(GdkTexture) icon =
        widget_load_picture(profile->icon, RESOURCE("icons/outrider-128.png"));
    GList icons = {.data = icon};
    gdk_toplevel_set_icon_list(GDK_TOPLEVEL(gtk_native_get_surface(GTK_NATIVE(widget))), &icons);
}

GtkWindow *outrider_window_new(OutriderController *controller)
{
    static const GActionEntry entries[] = {
        {"page", NULL, "s", "'game'", on_page},
        {"notes", on_notes, "s"},
    };
    OutriderWindow *self = g_object_new(OUTRIDER_TYPE_WINDOW, NULL);
    self->controller = g_object_ref(controller);
    self->actions = actions_install(GTK_WINDOW(self), controller);
    g_action_map_add_action_entries(self->actions, entries, G_N_ELEMENTS(entries), self);
    outrider_controller_watch(controller, self, G_CALLBACK(update));
    return GTK_WINDOW(self);
}

static void outrider_window_finalize(GObject *object)
{
    OutriderWindow *self = OUTRIDER_WINDOW(object);
    g_clear_object(&self->controller);
    G_OBJECT_CLASS(outrider_window_parent_class)->finalize(object);
}

static void outrider_window_class_init(OutriderWindowClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->finalize = outrider_window_finalize;
    GTK_WINDOW_CLASS(klass)->close_request = outrider_window_close_request;
    widget_class->realize = outrider_window_realize;
    g_type_ensure(OUTRIDER_TYPE_BACKDROP);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_comma, GDK_CONTROL_MASK,
                                        "win.settings", NULL);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_q, GDK_CONTROL_MASK, "window.close",
                                        NULL);
    gtk_widget_class_set_template_from_resource(widget_class, RESOURCE("ui/window.ui"));
    gtk_widget_class_bind_template_child(widget_class, OutriderWindow, layers);
    gtk_widget_class_bind_template_child(widget_class, OutriderWindow, backdrop);
    gtk_widget_class_bind_template_callback(widget_class, on_key);
    gtk_widget_class_bind_template_callback(widget_class, forget_held_key);
    gtk_widget_class_bind_template_callback(widget_class, on_height);
}

static void outrider_window_init(OutriderWindow *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    scale_window(GTK_WINDOW(self));
}
