/*
 * Shows the real window in every scene, with no engine behind it. Prints a line for each: its name,
 * the window's size, the main button's place, and any label that is cut short. With --into, it also
 * saves a picture of each.
 */
#include "gui/model/model_dialog.h"
#include "gui/theme.h"
#include "gui/widgets/backdrop.h"
#include "gui/widgets/picture.h"
#include "gui/widgets/scale.h"
#include "gui/window.h"
#include "scenes.h"
#include "scenes_feed.h"
#include "term/call.h"
#include "term/term.h"

#define SETTLING_FRAMES 2

static const Program program = {
    .name = "gallery",
    .summary = "Show every state of the window",
    .options =
        (const Option[]){
            {"profile", "FILE", "The game's profile", OPTION_REQUIRED},
            {"into", "DIR", "Save SCENE.png here"},
            {"scene", "NAME", "Only this one", OPTION_REPEATS},
            {"size", "WIDTHxHEIGHT", "In place of the window's usual size, as at 100%"},
            {"scale", "PERCENT", "As on a desktop that is scaled so; the screen must have room"},
            {0},
        },
};

static void collect(GtkWidget *widget, GPtrArray *shown)
{
    if (!gtk_widget_get_mapped(widget))
        return;
    g_ptr_array_add(shown, widget);
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child;
         child = gtk_widget_get_next_sibling(child))
        collect(child, shown);
}

static void count_frame(guint *frames)
{
    ++*frames;
}

static gboolean awaits_picture(GtkWidget *window)
{
    g_autoptr(GPtrArray) shown = g_ptr_array_new();
    collect(window, shown);
    for (guint i = 0; i < shown->len; i++)
        if (OUTRIDER_IS_PICTURE(shown->pdata[i]) && outrider_picture_is_loading(shown->pdata[i]))
            return TRUE;
    return FALSE;
}

static void settle(GtkWidget *window)
{
    GtkOverlay *layers = GTK_OVERLAY(gtk_window_get_child(GTK_WINDOW(window)));
    while (!outrider_backdrop_is_loaded(OUTRIDER_BACKDROP(gtk_overlay_get_child(layers))))
        g_main_context_iteration(NULL, TRUE);
    guint frames = 0;
    GdkFrameClock *clock = gtk_widget_get_frame_clock(window);
    gulong handler =
        g_signal_connect_swapped(clock, "after-paint", G_CALLBACK(count_frame), &frames);
    gdk_frame_clock_begin_updating(clock);
    while (frames < SETTLING_FRAMES) {
        g_main_context_iteration(NULL, TRUE);
        if (awaits_picture(window))
            frames = 0;
    }
    gdk_frame_clock_end_updating(clock);
    g_signal_handler_disconnect(clock, handler);
}

/* Summaries and paths are meant to be cut. */
static gboolean is_cut(GtkWidget *widget)
{
    if (GTK_IS_SCROLLED_WINDOW(widget) &&
        gtk_widget_has_css_class(gtk_widget_get_parent(widget), "home")) {
        GtkAdjustment *range = gtk_scrolled_window_get_vadjustment(GTK_SCROLLED_WINDOW(widget));
        return gtk_adjustment_get_upper(range) > gtk_adjustment_get_page_size(range);
    }
    return GTK_IS_LABEL(widget) && !gtk_widget_has_css_class(widget, "summary") &&
           !gtk_widget_has_css_class(widget, "path") &&
           pango_layout_is_ellipsized(gtk_label_get_layout(GTK_LABEL(widget)));
}

static void describe(const Scene *scene, GtkWidget *window)
{
    g_autoptr(GPtrArray) shown = g_ptr_array_new();
    g_autoptr(GString) cut = g_string_new(NULL);
    graphene_rect_t button = GRAPHENE_RECT_INIT(0, 0, 0, 0);
    graphene_rect_t whole;
    g_assert_true(gtk_widget_compute_bounds(window, window, &whole));
    collect(window, shown);
    for (guint i = 0; i < shown->len; i++) {
        GtkWidget *widget = shown->pdata[i];
        graphene_rect_t box;
        g_assert_true(gtk_widget_compute_bounds(widget, window, &box));
        /* With the menu, which takes its room from the button. */
        if (gtk_widget_has_css_class(widget, "main"))
            g_assert_true(
                gtk_widget_compute_bounds(gtk_widget_get_parent(widget), window, &button));
        gboolean sticks_out = gtk_widget_has_css_class(widget, "dialog") &&
                              !graphene_rect_contains_rect(&whole, &box);
        if (sticks_out || is_cut(widget))
            g_string_append_printf(cut, "[%s]",
                                   GTK_IS_LABEL(widget) ? gtk_label_get_text(GTK_LABEL(widget))
                                                        : G_OBJECT_TYPE_NAME(widget));
    }
    g_strdelimit(cut->str, "\n", ' ');
    g_print("%s\t%dx%d\t%gx%g+%g+%g\t%s\n", scene->name, gtk_widget_get_allocated_width(window),
            gtk_widget_get_allocated_height(window), button.size.width, button.size.height,
            button.origin.x, button.origin.y, cut->str);
}

static void save_picture(GtkWidget *window, const char *path)
{
    float scale = (float)gtk_widget_get_scale_factor(window);
    graphene_rect_t area = GRAPHENE_RECT_INIT(0, 0, (float)gtk_widget_get_width(window) * scale,
                                              (float)gtk_widget_get_height(window) * scale);
    GtkSnapshot *snapshot = gtk_snapshot_new();
    gtk_snapshot_scale(snapshot, scale, scale);
    gtk_widget_snapshot_child(window, gtk_window_get_child(GTK_WINDOW(window)), snapshot);
    g_autoptr(GskRenderNode) node = gtk_snapshot_free_to_node(snapshot);
    g_autoptr(GdkTexture) picture =
        gsk_renderer_render_texture(gtk_native_get_renderer(GTK_NATIVE(window)), node, &area);
    g_assert_true(gdk_texture_save_to_png(picture, path));
}

static void activate(GtkWindow *window, const char *detailed_name)
{
    g_autofree char *name = NULL;
    g_autoptr(GVariant) target = NULL;
    g_assert_true(g_action_parse_detailed_name(detailed_name, &name, &target, NULL));
    g_assert_true(gtk_widget_activate_action_variant(gtk_window_get_focus(window), name, target));
}

static void follow(GtkWindow *window, const char *link)
{
    g_autoptr(GPtrArray) shown = g_ptr_array_new();
    collect(GTK_WIDGET(window), shown);
    for (guint i = 0; i < shown->len; i++) {
        if (GTK_IS_BUTTON(shown->pdata[i]) &&
            g_strcmp0(gtk_button_get_label(shown->pdata[i]), link) == 0) {
            g_signal_emit_by_name(shown->pdata[i], "clicked");
            return;
        }
    }
    g_error("there is no link “%s”", link);
}

static void show(const Scene *scene, Launcher *launcher, const Call *call)
{
    g_autoptr(OutriderController) controller = outrider_controller_new(launcher);
    Model *model = outrider_controller_edit(controller);
    scenes_give_feed(model, launcher);
    scene->reach(model);
    model_show_dialog(model, scene->dialog);

    GtkWindow *window = outrider_window_new(controller);
    if (call_has(call, "size")) {
        char *end = NULL;
        int width = (int)g_ascii_strtoll(call_value(call, "size"), &end, 10);
        int height = (int)g_ascii_strtoll(end + 1, NULL, 10);
        gtk_window_set_default_size(window, scale_px(width), scale_px(height));
    }
    gtk_window_present(window);
    gtk_window_set_focus_visible(window, FALSE);
    if (scene->action)
        activate(window, scene->action);
    if (scene->link)
        follow(window, _(scene->link));
    settle(GTK_WIDGET(window));
    describe(scene, GTK_WIDGET(window));
    if (call_has(call, "into")) {
        g_autofree char *path = g_strdup_printf("%s/%s.png", call_value(call, "into"), scene->name);
        save_picture(GTK_WIDGET(window), path);
    }
    gtk_window_destroy(window);
}

int main(int argc, char **argv)
{
    int exit_code = 0;
    g_autoptr(Call) call = term_start(&program, argc, argv, &exit_code);
    if (!call)
        return exit_code;
    g_autoptr(GError) error = NULL;
    g_autoptr(Launcher) launcher =
        launcher_new(call_value(call, "profile"), NULL, clock_system, &error);
    g_assert_no_error(error);
    g_assert_true(theme_start_gtk());
    g_object_set(gtk_settings_get_default(), "gtk-enable-animations", FALSE, NULL);
    if (call_has(call, "scale")) {
        int percent = (int)g_ascii_strtoll(call_value(call, "scale"), NULL, 10);
        g_object_set(gtk_settings_get_default(), "gtk-xft-dpi", 96 * PANGO_SCALE * percent / 100,
                     NULL);
    }
    theme_apply(launcher_profile(launcher)->accent);
    theme_await_fonts();

    const char *const *wanted = call_values(call, "scene");
    for (const Scene *scene = scenes; scene->name; scene++)
        if (!wanted[0] || g_strv_contains(wanted, scene->name))
            show(scene, launcher, call);
    return 0;
}
