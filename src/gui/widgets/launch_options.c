#include "gui/widgets/launch_options.h"

#include "engine/play/launch_option.h"
#include "gui/widgets/icon.h"
#include "gui/widgets/widgets.h"

#define REMEDIES_MAX_HEIGHT 132 /* three and a half, so that a longer list is seen to go on */

static const LaunchTable *table_of(OutriderController *controller)
{
    const Model *model = outrider_controller_model(controller);
    return model_is_installed(model) ? model->status->launch : NULL;
}

gboolean launch_options_exist(OutriderController *controller)
{
    return table_of(controller) && table_of(controller)->options->len > 0;
}

const LaunchEntry *launch_options_chosen(OutriderController *controller)
{
    const LaunchTable *table = table_of(controller);
    return table ? launch_option_remembered(outrider_controller_launcher(controller), table) : NULL;
}

typedef struct {
    const LaunchEntry *option;
    const char *name, *title;
} Choice;

/* The usual start, and then the options. */
static GArray *list_choices(OutriderController *controller)
{
    const LaunchTable *table = table_of(controller);
    const char *language = launcher_language(outrider_controller_launcher(controller));
    GArray *choices = g_array_new(FALSE, FALSE, sizeof(Choice));
    Choice choice = {NULL, LAUNCH_DEFAULT, _("Usual start")};
    g_array_append_val(choices, choice);
    for (guint i = 0; table && i < table->options->len; i++) {
        const LaunchEntry *option = table->options->pdata[i];
        choice = (Choice){option, option->name, launch_entry_title(option, language)};
        g_array_append_val(choices, choice);
    }
    return choices;
}

static void fill_menu(GtkMenuButton *button, gpointer controller)
{
    g_autoptr(GArray) choices = list_choices(controller);
    g_autoptr(GMenu) menu = g_menu_new();
    for (guint i = 0; i < choices->len; i++) {
        const Choice *choice = &g_array_index(choices, Choice, i);
        /* A menu takes a single underscore for the mark of a key. */
        g_autoptr(GString) label = g_string_new(choice->title);
        g_string_replace(label, "_", "__", 0);
        g_autofree char *action = g_strconcat("win.launch-option::", choice->name, NULL);
        g_menu_append(menu, label->str, action);
    }
    gtk_menu_button_set_menu_model(button, G_MENU_MODEL(menu));
    GtkPopover *popover = gtk_menu_button_get_popover(button);
    gtk_popover_set_has_arrow(popover, FALSE);
    gtk_widget_set_halign(GTK_WIDGET(popover), GTK_ALIGN_END);
}

GtkWidget *launch_options_menu_new(OutriderController *controller)
{
    GtkWidget *icon = outrider_icon_new("chevron");
    gtk_widget_set_valign(icon, GTK_ALIGN_CENTER);
    gtk_widget_set_halign(icon, GTK_ALIGN_CENTER);
    GtkWidget *button = g_object_new(GTK_TYPE_MENU_BUTTON, "direction", GTK_ARROW_UP, "child", icon,
                                     "tooltip-text", _("Launch options"), NULL);
    gtk_widget_add_css_class(button, "launch-menu");
    widget_set_accessible_name(button, _("Launch options"));
    widget_set_accessible_name(gtk_widget_get_first_child(button), _("Launch options"));
    gtk_widget_add_css_class(gtk_widget_get_first_child(button), "takes-enter");
    gtk_menu_button_set_create_popup_func(GTK_MENU_BUTTON(button), fill_menu, controller, NULL);
    return button;
}

static void add_remedy(GtkBox *list, const char *shape, const char *title, const char *action)
{
    GtkWidget *name = widget_new_line(title, "title");
    g_object_set(name, "ellipsize", PANGO_ELLIPSIZE_NONE, "wrap", TRUE, "wrap-mode",
                 PANGO_WRAP_WORD_CHAR, "hexpand", TRUE, NULL);
    GtkBox *line = GTK_BOX(gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 12));
    gtk_box_append(line, outrider_icon_new(shape));
    gtk_box_append(line, name);
    GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "child", line, NULL);
    gtk_actionable_set_detailed_action_name(GTK_ACTIONABLE(button), action);
    widget_set_accessible_name(button, title);
    gtk_widget_add_css_class(button, "takes-enter");
    gtk_box_append(list, button);
}

GtkWidget *launch_options_remedies_new(OutriderController *controller)
{
    const LaunchTable *table = table_of(controller);
    if (!table || !launch_table_count(table))
        return NULL;
    GtkBox *list = GTK_BOX(gtk_box_new(GTK_ORIENTATION_VERTICAL, 2));
    gtk_widget_add_css_class(GTK_WIDGET(list), "list");
    if (table->prerequisites->len)
        add_remedy(list, "download", _("Install what the game needs…"), "win.prerequisites");
    g_autoptr(GArray) choices = list_choices(controller);
    for (guint i = 0; i < choices->len; i++) {
        const Choice *choice = &g_array_index(choices, Choice, i);
        g_autofree char *action = g_strconcat("win.play-option::", choice->name, NULL);
        if (choice->option != launch_options_chosen(controller))
            add_remedy(list, "play", choice->title, action);
    }

    GtkBox *box = GTK_BOX(gtk_box_new(GTK_ORIENTATION_VERTICAL, 6));
    gtk_widget_add_css_class(GTK_WIDGET(box), "remedies");
    gtk_box_append(box, widget_new_line(_("You can also try"), "caption"));
    gtk_box_append(box, widget_new_scroller(GTK_WIDGET(list), REMEDIES_MAX_HEIGHT));
    return GTK_WIDGET(box);
}
