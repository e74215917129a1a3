#include "gui/dialogs/prerequisites.h"

#include "gui/dialogs/dialog.h"
#include "gui/model/model_dialog.h"
#include "gui/model/model_prerequisites.h"
#include "gui/widgets/row.h"
#include "gui/widgets/widgets.h"

#define MAX_UNSCROLLED 3
#define LIST_HEIGHT 230

struct _OutriderPrerequisites {
    GtkBox parent;
    OutriderController *controller;
    GPtrArray *listed; /* the items that have rows */
    GtkLabel *intro;
    GtkBox *slot, *rows;
    GtkSwitch *never;
    GtkWidget *never_line, *anyway, *stop;
    GtkButton *yes;
};

G_DEFINE_FINAL_TYPE(OutriderPrerequisites, outrider_prerequisites, GTK_TYPE_BOX)

static const char *describe(const Offered *item, gboolean running)
{
    if (running)
        return item->prerequisite->elevate
                   ? _("Installing… If the system asks for permission, allow it.")
                   : _("Installing…");
    if (item->state == OFFERED_NEEDS_RESTART)
        return _("Installed. Restart the computer to finish.");
    if (item->state == OFFERED_INSTALLED)
        return _("Installed.");
    return item->prerequisite->elevate ? _("Needs administrator rights.") : NULL;
}

static void make_rows(OutriderPrerequisites *self, GPtrArray *items)
{
    g_clear_pointer(&self->listed, g_ptr_array_unref);
    self->listed = g_ptr_array_ref(items);
    widget_empty_box(self->slot);
    GtkWidget *list = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
    self->rows = GTK_BOX(list);
    /* A scrolled window misjudges the height of text that wraps, and would leave a gap. */
    if (items->len > MAX_UNSCROLLED)
        list = widget_new_scroller(list, LIST_HEIGHT);
    gtk_box_append(self->slot, list);
    for (guint i = 0; i < items->len; i++) {
        const Offered *item = items->pdata[i];
        const char *title = outrider_controller_text(self->controller, item->prerequisite->title);
        gtk_box_append(self->rows, g_object_new(OUTRIDER_TYPE_ROW, "title", title, NULL));
    }
}

/* TRUE when one has failed. */
static gboolean update_rows(OutriderPrerequisites *self, const Model *model)
{
    GPtrArray *items = model->offered;
    if (items != self->listed)
        make_rows(self, items);
    gboolean failed = FALSE;
    GtkWidget *row = gtk_widget_get_first_child(GTK_WIDGET(self->rows));
    for (guint i = 0; i < items->len; i++, row = gtk_widget_get_next_sibling(row)) {
        const Offered *item = items->pdata[i];
        outrider_row_set_error(OUTRIDER_ROW(row), item->error);
        if (!item->error)
            outrider_row_set_hint(OUTRIDER_ROW(row),
                                  describe(item, item == model_running_prerequisite(model)));
        failed |= item->error != NULL;
    }
    return failed;
}

static void update(OutriderPrerequisites *self)
{
    const Model *model = outrider_controller_model(self->controller);
    gboolean failed = update_rows(self, model);
    gboolean running = model_running_prerequisite(model) != NULL;
    gboolean can_install = model_can_install_prerequisites(model);
    const char *intro = _("The game needs the following on this computer. The installers come "
                          "with the game, and have to run only once.");
    if (!can_install)
        intro = _("The game may not work until you restart the computer.");
    else if (failed && !running)
        intro = _("Not everything was installed, so the game may not work.");
    gtk_label_set_text(self->intro, intro);
    gtk_button_set_label(self->yes, !can_install ? _("Close")
                                    : failed     ? _("Try again")
                                                 : _("Install"));

    gboolean was_running = gtk_widget_get_visible(self->stop);
    gtk_widget_set_visible(self->stop, running);
    gtk_widget_set_visible(self->anyway, !running);
    gtk_widget_set_visible(self->never_line, can_install && !running);
    gtk_widget_set_sensitive(GTK_WIDGET(self->yes), !running);
    if (was_running && !running)
        gtk_widget_grab_focus(GTK_WIDGET(self->yes));
}

/* NULL after a second Enter or click, which may come before the dialog has gone. */
static Model *edit(GtkWidget *widget)
{
    Model *model = outrider_controller_edit(OUTRIDER_PREREQUISITES(widget)->controller);
    return model->dialog == DIALOG_PREREQUISITES ? model : NULL;
}

static void confirm(GtkWidget *widget, const char *action, GVariant *parameter)
{
    Model *model = edit(widget);
    if (model && model_can_install_prerequisites(model))
        model_install_prerequisites(model);
    else if (model)
        model_leave_dialog(model);
}

static void start_anyway(GtkWidget *widget, const char *action, GVariant *parameter)
{
    Model *model = edit(widget);
    if (model && !model_running_prerequisite(model))
        model_waive_prerequisites(model,
                                  gtk_switch_get_active(OUTRIDER_PREREQUISITES(widget)->never));
}

static void stop(GtkWidget *widget, const char *action, GVariant *parameter)
{
    Model *model = edit(widget);
    if (model)
        model_stop_prerequisites(model);
}

static gboolean grab_focus(GtkWidget *widget)
{
    return gtk_widget_grab_focus(GTK_WIDGET(OUTRIDER_PREREQUISITES(widget)->yes));
}

GtkWidget *outrider_prerequisites_new(OutriderController *controller)
{
    OutriderPrerequisites *self = g_object_new(OUTRIDER_TYPE_PREREQUISITES, NULL);
    self->controller = controller;
    outrider_controller_watch(controller, self, G_CALLBACK(update));
    return GTK_WIDGET(self);
}

static void outrider_prerequisites_finalize(GObject *object)
{
    g_clear_pointer(&OUTRIDER_PREREQUISITES(object)->listed, g_ptr_array_unref);
    G_OBJECT_CLASS(outrider_prerequisites_parent_class)->finalize(object);
}

static void outrider_prerequisites_class_init(OutriderPrerequisitesClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->finalize = outrider_prerequisites_finalize;
    widget_class->grab_focus = grab_focus;
    gtk_widget_class_install_action(widget_class, "dialog.confirm", NULL, confirm);
    gtk_widget_class_install_action(widget_class, "dialog.start-anyway", NULL, start_anyway);
    gtk_widget_class_install_action(widget_class, "dialog.stop", NULL, stop);
    gtk_widget_class_set_template_from_resource(widget_class, RESOURCE("ui/prerequisites.ui"));
    gtk_widget_class_bind_template_child(widget_class, OutriderPrerequisites, intro);
    gtk_widget_class_bind_template_child(widget_class, OutriderPrerequisites, slot);
    gtk_widget_class_bind_template_child(widget_class, OutriderPrerequisites, never);
    gtk_widget_class_bind_template_child(widget_class, OutriderPrerequisites, never_line);
    gtk_widget_class_bind_template_child(widget_class, OutriderPrerequisites, anyway);
    gtk_widget_class_bind_template_child(widget_class, OutriderPrerequisites, stop);
    gtk_widget_class_bind_template_child(widget_class, OutriderPrerequisites, yes);
}

static void outrider_prerequisites_init(OutriderPrerequisites *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
