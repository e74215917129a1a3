#include "gui/dialogs/settings.h"

#include "base/units.h"
#include "engine/desktop.h"
#include "gui/model/model_channels.h"
#include "gui/widgets/component_list.h"
#include "gui/widgets/row.h"
#include "gui/widgets/set_aside_list.h"
#include "gui/widgets/widgets.h"

#define BYTES_IN_MB 1e6

struct _OutriderSettings {
    GtkBox parent;
    OutriderController *controller;
    GtkStack *pages;
    GtkWidget *first_tab, *set_aside_tab, *testing_tab, *speed_limit, *proxy, *arguments, *wrapper;
    OutriderRow *wrapper_row, *folder_row, *rollback_row, *about_row;
    GtkWidget *components_tab, *component_list;
    GtkBox *set_aside_slot;
    GtkWidget *menu_entry_row;
    GtkLabel *licence;
};

G_DEFINE_FINAL_TYPE(OutriderSettings, outrider_settings, GTK_TYPE_BOX)

static Setting setting_of(OutriderSettings *self, const GtkWidget *field)
{
    if (field == self->speed_limit)
        return SETTING_SPEED_LIMIT;
    if (field == self->proxy)
        return SETTING_PROXY;
    return field == self->arguments ? SETTING_ARGUMENTS : SETTING_WRAPPER;
}

static void load_field(OutriderSettings *self, GtkWidget *field)
{
    g_autofree char *value =
        launcher_setting(outrider_controller_launcher(self->controller), setting_of(self, field));
    const char *text = value ? value : "";
    char megabytes[G_ASCII_DTOSTR_BUF_SIZE];
    guint64 bytes = 0;
    if (field == self->speed_limit && units_parse_size(text, &bytes))
        text = g_ascii_formatd(megabytes, sizeof megabytes, "%.10g", (double)bytes / BYTES_IN_MB);
    gtk_editable_set_text(GTK_EDITABLE(field), text);
}

/* The field holds megabytes, with a point or a comma; the setting holds bytes. */
static char *read_speed_limit(const char *typed, GError **error)
{
    g_autofree char *size = g_strdelimit(g_strconcat(typed, "M", NULL), ",", '.');
    guint64 bytes = 0;
    if (*typed && !units_parse_size(size, &bytes))
        return fail_null(error, FAIL_USAGE, _("Enter a number, such as 5 or 0.5."));
    return bytes ? g_strdup_printf("%" G_GUINT64_FORMAT, bytes) : g_strdup("");
}

static gboolean save_field(OutriderSettings *self, GtkWidget *field)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *typed = g_strstrip(g_strdup(gtk_editable_get_text(GTK_EDITABLE(field))));
    g_autofree char *value =
        field == self->speed_limit ? read_speed_limit(typed, &error) : g_strdup(typed);
    gboolean saved =
        value && outrider_controller_set(self->controller, setting_of(self, field), value, &error);
    outrider_row_set_error(OUTRIDER_ROW(gtk_widget_get_parent(field)),
                           error ? error->message : NULL);
    return saved;
}

static void on_leave(OutriderSettings *self, GtkEventController *focus)
{
    GtkWidget *field = gtk_event_controller_get_widget(focus);
    if (gtk_widget_get_mapped(field))
        save_field(self, field);
}

static void watch_field(OutriderSettings *self, GtkWidget *field)
{
    GtkEventController *focus = gtk_event_controller_focus_new();
    load_field(self, field);
    g_signal_connect_swapped(focus, "leave", G_CALLBACK(on_leave), self);
    g_signal_connect_swapped(field, "unmap", G_CALLBACK(save_field), self);
    gtk_widget_add_controller(field, focus);
}

static void confirm(GtkWidget *widget, const char *action, GVariant *parameter)
{
    OutriderSettings *self = OUTRIDER_SETTINGS(widget);
    GtkWidget *fields[] = {self->speed_limit, self->proxy, self->arguments, self->wrapper};
    for (gsize i = 0; i < G_N_ELEMENTS(fields); i++) {
        if (gtk_widget_get_mapped(fields[i]) && !save_field(self, fields[i])) {
            gtk_widget_grab_focus(fields[i]);
            return;
        }
    }
    const ComponentForm *form =
        outrider_component_list_form(OUTRIDER_COMPONENT_LIST(self->component_list));
    Model *model = outrider_controller_edit(self->controller);
    /* A second Enter may come before the dialog has gone. */
    if (component_form_is_edited(form) && model->dialog != DIALOG_NONE)
        model_choose_components(model, form);
    else
        gtk_widget_activate_action(widget, "win.dismiss", NULL);
}

static void update(OutriderSettings *self)
{
    const Model *model = outrider_controller_model(self->controller);
    const Status *status = model->status;
    gtk_widget_set_visible(self->components_tab, model_components(model) != NULL);
    gtk_widget_set_visible(self->menu_entry_row, model->menu_entry != MENU_ENTRY_IMPOSSIBLE);
    gtk_widget_set_visible(self->testing_tab, model_is_tester(model));
    if (!status)
        return;
    g_autofree char *previous =
        status->previous ? g_strdup_printf(_("Go back to version %s."), status->previous) : NULL;
    outrider_row_set_hint(self->folder_row, status->dir);
    outrider_row_set_hint(self->rollback_row,
                          previous ? previous : _("There is no earlier version on this computer."));
}

static gboolean grab_focus(GtkWidget *widget)
{
    OutriderSettings *self = OUTRIDER_SETTINGS(widget);
    gboolean at_list = g_str_equal(gtk_stack_get_visible_child_name(self->pages), "set-aside");
    return gtk_widget_grab_focus(at_list ? self->set_aside_tab : self->first_tab);
}

GtkWidget *outrider_settings_new(OutriderController *controller)
{
    OutriderSettings *self = g_object_new(OUTRIDER_TYPE_SETTINGS, NULL);
    self->controller = controller;
    watch_field(self, self->speed_limit);
    watch_field(self, self->proxy);
    watch_field(self, self->arguments);
    watch_field(self, self->wrapper);
    gtk_widget_set_visible(GTK_WIDGET(self->wrapper_row), desktop_has_wrappers());
    g_object_set(self->about_row, "title", "Outrider " OUTRIDER_VERSION, NULL);
    self->component_list = outrider_component_list_new(controller);
    gtk_stack_add_named(self->pages, self->component_list, "components");
    gtk_box_append(self->set_aside_slot, outrider_set_aside_list_new(controller));
    if (outrider_controller_model(controller)->dialog == DIALOG_SET_ASIDE)
        gtk_stack_set_visible_child_name(self->pages, "set-aside");
    outrider_controller_watch(controller, self, G_CALLBACK(update));
    return GTK_WIDGET(self);
}

static void outrider_settings_class_init(OutriderSettingsClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    g_type_ensure(OUTRIDER_TYPE_ROW);
    widget_class->grab_focus = grab_focus;
    gtk_widget_class_install_action(widget_class, "dialog.confirm", NULL, confirm);
    gtk_widget_class_set_template_from_resource(widget_class, RESOURCE("ui/settings.ui"));
    gtk_widget_class_bind_template_child(widget_class, OutriderSettings, pages);
    gtk_widget_class_bind_template_child(widget_class, OutriderSettings, first_tab);
    gtk_widget_class_bind_template_child(widget_class, OutriderSettings, set_aside_tab);
    gtk_widget_class_bind_template_child(widget_class, OutriderSettings, testing_tab);
    gtk_widget_class_bind_template_child(widget_class, OutriderSettings, set_aside_slot);
    gtk_widget_class_bind_template_child(widget_class, OutriderSettings, speed_limit);
    gtk_widget_class_bind_template_child(widget_class, OutriderSettings, proxy);
    gtk_widget_class_bind_template_child(widget_class, OutriderSettings, arguments);
    gtk_widget_class_bind_template_child(widget_class, OutriderSettings, wrapper);
    gtk_widget_class_bind_template_child(widget_class, OutriderSettings, wrapper_row);
    gtk_widget_class_bind_template_child(widget_class, OutriderSettings, menu_entry_row);
    gtk_widget_class_bind_template_child(widget_class, OutriderSettings, folder_row);
    gtk_widget_class_bind_template_child(widget_class, OutriderSettings, components_tab);
    gtk_widget_class_bind_template_child(widget_class, OutriderSettings, rollback_row);
    gtk_widget_class_bind_template_child(widget_class, OutriderSettings, about_row);
    gtk_widget_class_bind_template_child(widget_class, OutriderSettings, licence);
}

static void outrider_settings_init(OutriderSettings *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    g_autoptr(GSimpleActionGroup) actions = g_simple_action_group_new();
    g_autoptr(GPropertyAction) page =
        g_property_action_new("page", self->pages, "visible-child-name");
    g_action_map_add_action(G_ACTION_MAP(actions), G_ACTION(page));
    gtk_widget_insert_action_group(GTK_WIDGET(self), "settings", G_ACTION_GROUP(actions));

    g_autoptr(GBytes) licence = g_resources_lookup_data(RESOURCE("LICENSE"), 0, NULL);
    g_autoptr(GRegex) line_break = g_regex_new("(?<=.)\\R(?=.)", 0, 0, NULL);
    g_autofree char *flowing =
        g_regex_replace_literal(line_break, g_bytes_get_data(licence, NULL), -1, 0, " ", 0, NULL);
    gtk_label_set_text(self->licence, g_strstrip(flowing));
}
