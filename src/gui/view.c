#include "gui/view.h"

#include "format/web_address.h"
#include "gui/dialogs/article.h"
#include "gui/dialogs/components.h"
#include "gui/dialogs/dialog.h"
#include "gui/dialogs/picker.h"
#include "gui/dialogs/prerequisites.h"
#include "gui/dialogs/question.h"
#include "gui/dialogs/settings.h"
#include "gui/dialogs/sign_in.h"
#include "gui/model/model_feed.h"
#include "gui/pages/home.h"
#include "gui/pages/news.h"
#include "gui/pages/notes.h"
#include "gui/widgets/icon.h"
#include "gui/widgets/play_bar.h"
#include "gui/widgets/scale.h"
#include "gui/widgets/toast.h"
#include "gui/widgets/widgets.h"

#define LOGO_HEIGHT 34
#define LOGO_MAX_WIDTH 220
#define NOTICE_LINES 3

struct _OutriderView {
    GtkBox parent;
    OutriderController *controller;
    Dialog shown;
    GtkWidget *dialog; /* NULL for DIALOG_NONE */
    GtkWidget *opener; /* had the keyboard's focus before the dialog; weak */
    GtkWidget *notes;  /* NULL until its tab is first opened */
    GtkWidget *toast;  /* NULL until the first message */
    GtkWidget *play_bar;
    GtkBox *content, *dialog_slot, *play_bar_slot;
    GtkStack *pages;
    GtkPicture *logo;
    GtkWidget *account, *stripe, *unpin, *leave_channel, *banner, *notice_more;
    GtkOverlay *page_layers;
    char *notice; /* the whole of the one on show */
    gboolean notice_has_more_lines;
    GtkLabel *name, *user, *stripe_text, *banner_text, *notice_text, *disclaimer;
    GtkLabel *unread;
    OutriderIcon *banner_icon;
};

G_DEFINE_FINAL_TYPE(OutriderView, outrider_view, GTK_TYPE_BOX)

static GtkWidget *new_dialog(OutriderController *controller, Dialog dialog)
{
    switch (dialog) {
    case DIALOG_NONE:
        return NULL;
    case DIALOG_SIGN_IN:
        return outrider_sign_in_new(controller);
    case DIALOG_SETTINGS:
    case DIALOG_SET_ASIDE:
        return outrider_settings_new(controller);
    case DIALOG_CHANNELS:
    case DIALOG_VERSIONS:
        return outrider_picker_new(controller);
    case DIALOG_COMPONENTS:
    case DIALOG_LANGUAGE_COMPONENTS:
        return outrider_components_new(controller);
    case DIALOG_ARTICLE:
        return outrider_article_new(controller);
    case DIALOG_NOTICE:
        return outrider_article_new_for_notice(controller);
    case DIALOG_PREREQUISITES:
        return outrider_prerequisites_new(controller);
    default:
        return outrider_question_new(controller);
    }
}

void outrider_view_take_focus(OutriderView *self)
{
    if (!gtk_widget_get_root(GTK_WIDGET(self)))
        return;
    if (!self->dialog)
        outrider_play_bar_focus_button(OUTRIDER_PLAY_BAR(self->play_bar));
    else if (!gtk_widget_grab_focus(self->dialog))
        gtk_widget_child_focus(self->dialog, GTK_DIR_TAB_BACKWARD);
}

static void update_dialog(OutriderView *self, Dialog wanted)
{
    if (wanted == self->shown)
        return;
    GtkWindow *window = GTK_WINDOW(gtk_widget_get_root(GTK_WIDGET(self)));
    if (window && !self->dialog)
        g_set_weak_pointer(&self->opener, gtk_window_get_focus(window));
    if (window)
        gtk_window_set_focus(window, NULL);
    widget_empty_box(self->dialog_slot);
    self->shown = wanted;
    self->dialog = new_dialog(self->controller, wanted);
    if (self->dialog)
        gtk_box_append(self->dialog_slot, self->dialog);
    gtk_widget_set_visible(GTK_WIDGET(self->dialog_slot), self->dialog != NULL);
    gtk_widget_set_can_focus(GTK_WIDGET(self->content), self->dialog == NULL);
    if (self->dialog || !self->opener || !gtk_widget_get_mapped(self->opener) ||
        !gtk_widget_grab_focus(self->opener))
        outrider_view_take_focus(self);
}

/* A label's limit of lines holds for each paragraph, so the first paragraphs share the banner's. */
static void show_notice(OutriderView *self)
{
    gtk_widget_set_visible(GTK_WIDGET(self->notice_text), self->notice != NULL);
    gtk_widget_set_visible(self->notice_more, FALSE);
    if (!self->notice)
        return;
    g_autofree char *text = g_strstrip(g_strdup(self->notice));
    g_auto(GStrv) paragraphs = g_regex_split_simple("\\R\\s*", text, 0, 0);
    guint count = g_strv_length(paragraphs);
    self->notice_has_more_lines = count > NOTICE_LINES;
    for (; count > NOTICE_LINES; count--)
        g_clear_pointer(&paragraphs[count - 1], g_free);
    g_autofree char *beginning = g_strjoinv("\n", paragraphs);
    g_autofree char *markup = web_address_markup(beginning);
    gtk_label_set_lines(self->notice_text, NOTICE_LINES + 1 - (int)count);
    gtk_label_set_markup(self->notice_text, markup);
}

/* Only a label that has been laid out knows whether it is cut short. */
static void offer_whole_notice(OutriderView *self)
{
    if (self->notice)
        gtk_widget_set_visible(self->notice_more, self->notice_has_more_lines ||
                                                      pango_layout_is_ellipsized(
                                                          gtk_label_get_layout(self->notice_text)));
}

static void update_banner(OutriderView *self, const ViewState *view_state)
{
    gtk_widget_set_visible(self->banner, view_state->banner || view_state->notice);
    widget_show_long_text(self->banner_text, view_state->banner);
    widget_set_class(self->banner, "warning", view_state->banner != NULL);
    outrider_icon_set_shape(self->banner_icon, view_state->banner ? "warning" : "info");
    /* Setting the same text again would take the focus from its link. */
    if (g_strcmp0(view_state->notice, self->notice) == 0)
        return;
    g_free(self->notice);
    self->notice = g_strdup(view_state->notice);
    show_notice(self);
}

static void update(OutriderView *self)
{
    const Model *model = outrider_controller_model(self->controller);
    const ViewState *view_state = outrider_controller_view_state(self->controller);
    const Status *status = model->status;

    gtk_widget_set_visible(self->account, status && status->needs_account);
    /* A whole address would crowd the bar, and be on show in every stream and screenshot. */
    const char *user = model_user(model) ? model_user(model) : _("Sign in");
    g_autofree char *nickname = g_strndup(user, *user == '@' ? strlen(user) : strcspn(user, "@"));
    widget_show_long_text(self->user, nickname);

    guint unread = model_count_unread(model);
    g_autofree char *count = unread ? g_strdup_printf("%u", unread) : NULL;
    widget_show_text(self->unread, count);

    gtk_widget_set_visible(self->stripe, view_state->stripe != NULL);
    widget_show_long_text(self->stripe_text, view_state->stripe);
    gtk_widget_set_visible(self->unpin, status && status->pin);
    gtk_widget_set_visible(self->leave_channel, status && !status->pin);

    update_banner(self, view_state);
    if (view_state->message && !self->toast) {
        self->toast = outrider_toast_new(self->controller);
        gtk_overlay_add_overlay(self->page_layers, self->toast);
    }
    update_dialog(self, model->dialog);
}

void outrider_view_confirm(OutriderView *self)
{
    if (self->dialog)
        gtk_widget_activate_action(self->dialog, "dialog.confirm", NULL);
    else
        gtk_widget_activate_action(GTK_WIDGET(self), "win.press", NULL);
}

void outrider_view_show_page(OutriderView *self, const char *page)
{
    if (!self->notes && g_str_equal(page, "notes")) {
        self->notes = outrider_notes_new(self->controller);
        gtk_stack_add_named(self->pages, self->notes, "notes");
    }
    if (g_str_equal(page, "news") && !gtk_stack_get_child_by_name(self->pages, page))
        gtk_stack_add_named(self->pages, outrider_news_new(self->controller), page);
    gtk_stack_set_visible_child_name(self->pages, page);
}

void outrider_view_show_notes(OutriderView *self, const char *version)
{
    gtk_widget_activate_action(GTK_WIDGET(self), "win.page", "s", "notes");
    outrider_notes_show_version(OUTRIDER_NOTES(self->notes), version);
}

/* A picture would ask for one pixel of the window for each of the file's. */
static GdkPaintable *at_logo_size(GdkTexture *texture)
{
    float aspect = (float)gdk_paintable_get_intrinsic_aspect_ratio(GDK_PAINTABLE(texture));
    float width = MIN((float)scale_px(LOGO_HEIGHT) * aspect, (float)scale_px(LOGO_MAX_WIDTH));
    graphene_rect_t bounds = GRAPHENE_RECT_INIT(0, 0, width, width / aspect);
    GtkSnapshot *snapshot = gtk_snapshot_new();
    gtk_snapshot_append_texture(snapshot, texture, &bounds);
    return gtk_snapshot_free_to_paintable(snapshot, &bounds.size);
}

/* A wide logo spells the name itself; a square one stands beside it. */
static void show_brand(OutriderView *self, const Profile *profile)
{
    const char *name = outrider_controller_text(self->controller, profile->name);
    const char *path = outrider_controller_text(self->controller, profile->logo);
    g_autoptr(GdkTexture) texture =
        widget_load_picture(path ? path : profile->icon, RESOURCE("icons/outrider-128.png"));
    g_autoptr(GdkPaintable) logo = at_logo_size(texture);
    gtk_picture_set_paintable(self->logo, logo);
    widget_set_accessible_name(self->logo, name);
    gboolean wide = gdk_texture_get_width(texture) >= 2 * gdk_texture_get_height(texture);
    widget_show_long_text(self->name, wide ? NULL : name);
    widget_show_long_text(self->disclaimer,
                          outrider_controller_text(self->controller, profile->disclaimer));
}

GtkWidget *outrider_view_new(OutriderController *controller)
{
    OutriderView *self = g_object_new(OUTRIDER_TYPE_VIEW, NULL);
    self->controller = controller;
    self->play_bar = outrider_play_bar_new(controller);
    gtk_box_append(self->play_bar_slot, self->play_bar);
    gtk_stack_add_named(self->pages, outrider_home_new(controller), "game");
    widget_open_links(self->notice_text);
    show_brand(self, outrider_controller_profile(controller));
    outrider_controller_watch(controller, self, G_CALLBACK(update));
    return GTK_WIDGET(self);
}

static void outrider_view_realize(GtkWidget *widget)
{
    GTK_WIDGET_CLASS(outrider_view_parent_class)->realize(widget);
    g_signal_connect_object(gtk_widget_get_frame_clock(widget), "after-paint",
                            G_CALLBACK(offer_whole_notice), widget, G_CONNECT_SWAPPED);
}

static void outrider_view_finalize(GObject *object)
{
    g_clear_weak_pointer(&OUTRIDER_VIEW(object)->opener);
    g_free(OUTRIDER_VIEW(object)->notice);
    G_OBJECT_CLASS(outrider_view_parent_class)->finalize(object);
}

static void outrider_view_class_init(OutriderViewClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->finalize = outrider_view_finalize;
    widget_class->realize = outrider_view_realize;
    g_type_ensure(OUTRIDER_TYPE_ICON);
    g_type_ensure(OUTRIDER_TYPE_DIALOG);
    gtk_widget_class_set_template_from_resource(widget_class, RESOURCE("ui/view.ui"));
    gtk_widget_class_bind_template_child(widget_class, OutriderView, content);
    gtk_widget_class_bind_template_child(widget_class, OutriderView, logo);
    gtk_widget_class_bind_template_child(widget_class, OutriderView, name);
    gtk_widget_class_bind_template_child(widget_class, OutriderView, unread);
    gtk_widget_class_bind_template_child(widget_class, OutriderView, account);
    gtk_widget_class_bind_template_child(widget_class, OutriderView, user);
    gtk_widget_class_bind_template_child(widget_class, OutriderView, stripe);
    gtk_widget_class_bind_template_child(widget_class, OutriderView, stripe_text);
    gtk_widget_class_bind_template_child(widget_class, OutriderView, unpin);
    gtk_widget_class_bind_template_child(widget_class, OutriderView, leave_channel);
    gtk_widget_class_bind_template_child(widget_class, OutriderView, banner);
    gtk_widget_class_bind_template_child(widget_class, OutriderView, banner_icon);
    gtk_widget_class_bind_template_child(widget_class, OutriderView, banner_text);
    gtk_widget_class_bind_template_child(widget_class, OutriderView, notice_text);
    gtk_widget_class_bind_template_child(widget_class, OutriderView, notice_more);
    gtk_widget_class_bind_template_child(widget_class, OutriderView, page_layers);
    gtk_widget_class_bind_template_child(widget_class, OutriderView, pages);
    gtk_widget_class_bind_template_child(widget_class, OutriderView, play_bar_slot);
    gtk_widget_class_bind_template_child(widget_class, OutriderView, disclaimer);
    gtk_widget_class_bind_template_child(widget_class, OutriderView, dialog_slot);
}

static void outrider_view_init(OutriderView *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    widget_wrap_by_width(gtk_widget_get_first_child(GTK_WIDGET(self)));
    widget_wrap_by_width(gtk_widget_get_parent(GTK_WIDGET(self->banner_text)));
}
