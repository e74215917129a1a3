#include "gui/dialogs/components.h"

#include "gui/dialogs/dialog.h"
#include "gui/widgets/component_list.h"
#include "gui/widgets/widgets.h"

struct _OutriderComponents {
    GtkBox parent;
    OutriderController *controller;
    Dialog kind;
    OutriderDialog *dialog;
    GtkLabel *intro;
    GtkBox *body;
    GtkWidget *list;
    GtkButton *yes, *no;
};

G_DEFINE_FINAL_TYPE(OutriderComponents, outrider_components, GTK_TYPE_BOX)

static void show_words(OutriderComponents *self, const char *title, const char *intro,
                       const char *yes, const char *no)
{
    outrider_dialog_set_title(self->dialog, title);
    gtk_label_set_text(self->intro, intro);
    gtk_button_set_label(self->yes, yes);
    gtk_button_set_label(self->no, no);
}

static void confirm(GtkWidget *widget, const char *action, GVariant *parameter)
{
    OutriderComponents *self = OUTRIDER_COMPONENTS(widget);
    Model *model = outrider_controller_edit(self->controller);
    /* A second Enter may come before the dialog has gone. */
    if (model->dialog == self->kind)
        model_choose_components(model,
                                outrider_component_list_form(OUTRIDER_COMPONENT_LIST(self->list)));
}

static gboolean grab_focus(GtkWidget *widget)
{
    return gtk_widget_grab_focus(GTK_WIDGET(OUTRIDER_COMPONENTS(widget)->yes));
}

GtkWidget *outrider_components_new(OutriderController *controller)
{
    OutriderComponents *self = g_object_new(OUTRIDER_TYPE_COMPONENTS, NULL);
    const Model *model = outrider_controller_model(controller);
    self->controller = controller;
    self->kind = model->dialog;
    if (self->kind == DIALOG_LANGUAGE_COMPONENTS)
        show_words(self, _("More for this language"),
                   _("The game has optional parts in this language. You can also add them later, "
                     "in the settings."),
                   _("Add to the game"), _("Not now"));
    else
        show_words(self, _("Choose what to install"),
                   _("These parts of the game are optional. You can change your choice later, in "
                     "the settings."),
                   _("Install"), _("Cancel"));
    self->list = outrider_component_list_new(controller);
    gtk_box_append(self->body, self->list);
    return GTK_WIDGET(self);
}

static void outrider_components_class_init(OutriderComponentsClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    widget_class->grab_focus = grab_focus;
    gtk_widget_class_install_action(widget_class, "dialog.confirm", NULL, confirm);
    gtk_widget_class_set_template_from_resource(widget_class, RESOURCE("ui/components.ui"));
    gtk_widget_class_bind_template_child(widget_class, OutriderComponents, dialog);
    gtk_widget_class_bind_template_child(widget_class, OutriderComponents, intro);
    gtk_widget_class_bind_template_child(widget_class, OutriderComponents, body);
    gtk_widget_class_bind_template_child(widget_class, OutriderComponents, yes);
    gtk_widget_class_bind_template_child(widget_class, OutriderComponents, no);
}

static void outrider_components_init(OutriderComponents *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
