#include "gui/pages/notes.h"

#include "base/units.h"
#include "gui/widgets/markdown_view.h"
#include "gui/widgets/reader.h"
#include "gui/widgets/widgets.h"

struct _OutriderNotes {
    GtkBox parent;
    OutriderController *controller;
    guint releases_serial;
    GtkWidget *empty, *panel;
    GtkBox *releases, *markdown;
    GtkLabel *title, *date;
    GtkScrolledWindow *reader;
};

G_DEFINE_FINAL_TYPE(OutriderNotes, outrider_notes, GTK_TYPE_BOX)

static const char *text_of(const FeedRelease *release)
{
    if (release->notes_lost)
        return _("The notes could not be loaded. Check your connection, and press F5.");
    return release->notes ? release->notes : _("This version has no notes.");
}

/* Each release's button has the version as its widget name. */
static void on_toggled(OutriderNotes *self, GtkToggleButton *button)
{
    const Feed *feed = outrider_controller_model(self->controller)->feed;
    for (guint i = 0; gtk_toggle_button_get_active(button) && i < feed->releases->len; i++) {
        const FeedRelease *release = g_ptr_array_index(feed->releases, i);
        if (!g_str_equal(release->version, gtk_widget_get_name(GTK_WIDGET(button))))
            continue;
        g_autofree char *title = g_strdup_printf(_("Version %s"), release->version);
        /* A new list shows the same version again, and its reader stays where they were. */
        if (!g_str_equal(title, gtk_label_get_text(self->title)))
            gtk_adjustment_set_value(gtk_scrolled_window_get_vadjustment(self->reader), 0);
        gtk_label_set_text(self->title, title);
        gtk_label_set_text(self->date, units_date(release->date).text);
        markdown_view_fill(self->markdown, self->controller, text_of(release), release->pictures);
    }
}

static void add_release(OutriderNotes *self, const FeedRelease *release)
{
    GtkBox *lines = GTK_BOX(gtk_box_new(GTK_ORIENTATION_VERTICAL, 1));
    gtk_box_append(lines, widget_new_line(release->version, "title"));
    gtk_box_append(lines, widget_new_line(units_date(release->date).text, "hint"));
    GtkWidget *first = gtk_widget_get_first_child(GTK_WIDGET(self->releases));
    GtkWidget *button = g_object_new(GTK_TYPE_TOGGLE_BUTTON, "child", lines, "name",
                                     release->version, "group", first, NULL);
    widget_set_accessible_name(button, release->version);
    g_signal_connect_swapped(button, "toggled", G_CALLBACK(on_toggled), self);
    gtk_box_append(self->releases, button);
}

void outrider_notes_show_version(OutriderNotes *self, const char *version)
{
    GtkWidget *chosen = gtk_widget_get_first_child(GTK_WIDGET(self->releases));
    for (GtkWidget *button = chosen; button; button = gtk_widget_get_next_sibling(button))
        if (g_strcmp0(gtk_widget_get_name(button), version) == 0)
            chosen = button;
    if (chosen)
        gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(chosen), TRUE);
}

/* NULL for the newest, whose place a newer one may take. */
static const char *older_version_on_show(OutriderNotes *self)
{
    GtkWidget *button = gtk_widget_get_first_child(GTK_WIDGET(self->releases));
    while (button && (button = gtk_widget_get_next_sibling(button)))
        if (gtk_toggle_button_get_active(GTK_TOGGLE_BUTTON(button)))
            return gtk_widget_get_name(button);
    return NULL;
}

static void update(OutriderNotes *self)
{
    const Model *model = outrider_controller_model(self->controller);
    if (!model->feed || model->news.releases_serial == self->releases_serial)
        return;
    self->releases_serial = model->news.releases_serial;
    const GPtrArray *releases = model->feed->releases;
    g_autofree char *reading = g_strdup(older_version_on_show(self));
    widget_empty_box(self->releases);
    for (guint i = 0; i < MIN(releases->len, FEED_LISTED_RELEASES); i++) {
        const FeedRelease *release = g_ptr_array_index(releases, i);
        if (release->notes || !release->withdrawn)
            add_release(self, release);
    }
    gtk_widget_set_visible(self->panel, releases->len > 0);
    gtk_widget_set_visible(self->empty, releases->len == 0);
    outrider_notes_show_version(self, reading);
}

GtkWidget *outrider_notes_new(OutriderController *controller)
{
    OutriderNotes *self = g_object_new(OUTRIDER_TYPE_NOTES, NULL);
    self->controller = controller;
    reader_take_keys(self->reader);
    outrider_controller_watch(controller, self, G_CALLBACK(update));
    return GTK_WIDGET(self);
}

static void outrider_notes_class_init(OutriderNotesClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    gtk_widget_class_set_template_from_resource(widget_class, RESOURCE("ui/notes.ui"));
    gtk_widget_class_bind_template_child(widget_class, OutriderNotes, empty);
    gtk_widget_class_bind_template_child(widget_class, OutriderNotes, panel);
    gtk_widget_class_bind_template_child(widget_class, OutriderNotes, releases);
    gtk_widget_class_bind_template_child(widget_class, OutriderNotes, reader);
    gtk_widget_class_bind_template_child(widget_class, OutriderNotes, title);
    gtk_widget_class_bind_template_child(widget_class, OutriderNotes, date);
    gtk_widget_class_bind_template_child(widget_class, OutriderNotes, markdown);
}

static void outrider_notes_init(OutriderNotes *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
