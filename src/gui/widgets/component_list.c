#include "gui/widgets/component_list.h"

#include "base/units.h"
#include "gui/widgets/row.h"
#include "gui/widgets/widgets.h"

#define MAX_UNSCROLLED_ROWS 4

struct _OutriderComponentList {
    GtkBox parent;
    OutriderController *controller;
    ComponentForm form;
    gboolean in_settings;
    GtkBox *rows;
    GtkLabel *costs;
    GtkWidget *apply;
};

G_DEFINE_FINAL_TYPE(OutriderComponentList, outrider_component_list, GTK_TYPE_BOX)

static void show_costs(OutriderComponentList *self)
{
    gboolean fits = TRUE;
    g_autofree char *costs =
        model_component_costs(outrider_controller_model(self->controller), &self->form, &fits);
    g_autofree char *refusal =
        g_strconcat(_("There is not enough space in this folder"), "\n", costs, NULL);
    gtk_label_set_text(self->costs, fits ? costs : refusal);
    widget_set_class(self->costs, "hint", fits);
    widget_set_class(self->costs, "error", !fits);
    gtk_widget_set_sensitive(self->apply, component_form_is_edited(&self->form));
}

static void on_switched(OutriderComponentList *self, GParamSpec *property, GtkSwitch *control)
{
    guint index = GPOINTER_TO_UINT(g_object_get_data(G_OBJECT(control), "index"));
    self->form.chosen &= ~component_bit(index);
    self->form.chosen |= gtk_switch_get_active(control) ? component_bit(index) : 0;
    show_costs(self);
}

static void add_row(OutriderComponentList *self, guint index)
{
    const ComponentState *state = self->form.offered->pdata[index];
    const char *language = launcher_language(outrider_controller_launcher(self->controller));
    g_autofree char *hint =
        state->installed
            ? g_strdup_printf(_("Installed, %s"), units_size(state->size).text)
            : g_strdup_printf(_("%s to download, %s on disk"), units_size(state->download).text,
                              units_size(state->size).text);
    GtkWidget *control = gtk_switch_new();
    gtk_switch_set_active(GTK_SWITCH(control), (self->form.chosen & component_bit(index)) != 0);
    g_object_set_data(G_OBJECT(control), "index", GUINT_TO_POINTER(index));
    g_signal_connect_swapped(control, "notify::active", G_CALLBACK(on_switched), self);
    gtk_box_append(self->rows,
                   g_object_new(OUTRIDER_TYPE_ROW, "title", component_state_title(state, language),
                                "hint", hint, "control", control, NULL));
}

static void list_rows(OutriderComponentList *self)
{
    g_clear_pointer(&self->form.offered, g_ptr_array_unref);
    self->form = model_component_form(outrider_controller_model(self->controller));
    widget_empty_box(self->rows);
    for (guint i = 0; i < self->form.offered->len; i++)
        if (self->form.shown & component_bit(i))
            add_row(self, i);
}

static gboolean lists_the_same(const GPtrArray *one, const GPtrArray *other)
{
    gboolean same = one->len == other->len;
    for (guint i = 0; same && i < one->len; i++) {
        const ComponentState *a = one->pdata[i], *b = other->pdata[i];
        same = g_str_equal(a->name, b->name) && a->installed == b->installed &&
               a->chosen == b->chosen && a->size == b->size;
    }
    return same;
}

/* The settings may be open before the first check ends, and while a download does. */
static void update(OutriderComponentList *self)
{
    const GPtrArray *states = model_components(outrider_controller_model(self->controller));
    if (!states)
        return;
    if (self->in_settings && !component_form_is_edited(&self->form) &&
        !lists_the_same(states, self->form.offered))
        list_rows(self);
    show_costs(self);
}

/* The settings scroll as a whole. A scroller misjudges text that wraps, so few rows get none. */
static GtkWidget *in_scroller_if_long(OutriderComponentList *self)
{
    if (self->in_settings || __builtin_popcountll(self->form.shown) <= MAX_UNSCROLLED_ROWS)
        return GTK_WIDGET(self->rows);
    GtkWidget *viewport =
        g_object_new(GTK_TYPE_VIEWPORT, "child", self->rows, "scroll-to-focus", TRUE, NULL);
    return g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", viewport, "hscrollbar-policy",
                        GTK_POLICY_NEVER, "overlay-scrolling", FALSE, "propagate-natural-height",
                        TRUE, "focusable", FALSE, NULL);
}

GtkWidget *outrider_component_list_new(OutriderController *controller)
{
    OutriderComponentList *self = g_object_new(OUTRIDER_TYPE_COMPONENT_LIST, NULL);
    Dialog dialog = outrider_controller_model(controller)->dialog;
    self->controller = controller;
    self->in_settings = dialog != DIALOG_COMPONENTS && dialog != DIALOG_LANGUAGE_COMPONENTS;
    self->rows = GTK_BOX(gtk_box_new(GTK_ORIENTATION_VERTICAL, 0));
    list_rows(self);
    gtk_box_prepend(GTK_BOX(self), in_scroller_if_long(self));
    gtk_widget_set_visible(self->apply, self->in_settings);
    outrider_controller_watch(controller, self, G_CALLBACK(update));
    return GTK_WIDGET(self);
}

const ComponentForm *outrider_component_list_form(OutriderComponentList *self)
{
    return &self->form;
}

static void on_apply(GtkWidget *button)
{
    gtk_widget_activate_action(button, "dialog.confirm", NULL);
}

static void outrider_component_list_finalize(GObject *object)
{
    g_clear_pointer(&OUTRIDER_COMPONENT_LIST(object)->form.offered, g_ptr_array_unref);
    G_OBJECT_CLASS(outrider_component_list_parent_class)->finalize(object);
}

static void outrider_component_list_class_init(OutriderComponentListClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->finalize = outrider_component_list_finalize;
    gtk_widget_class_set_template_from_resource(widget_class, RESOURCE("ui/component_list.ui"));
    gtk_widget_class_bind_template_child(widget_class, OutriderComponentList, costs);
    gtk_widget_class_bind_template_child(widget_class, OutriderComponentList, apply);
    gtk_widget_class_bind_template_callback(widget_class, on_apply);
}

static void outrider_component_list_init(OutriderComponentList *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
