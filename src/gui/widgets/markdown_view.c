#include "gui/widgets/markdown_view.h"

#include "format/markdown.h"
#include "gui/widgets/widgets.h"

#define INDENT 24

static gboolean on_link(GtkWidget *label, const char *address)
{
    gtk_widget_activate_action(label, "win.open-link", "s", address);
    return TRUE;
}

static GtkWidget *new_text(const MarkdownBlock *block)
{
    static const char *const classes[] = {
        [BLOCK_PARAGRAPH] = "paragraph",
        [BLOCK_HEADING] = "heading",
        [BLOCK_SUBHEADING] = "subheading",
        [BLOCK_QUOTE] = "quote",
        [BLOCK_CODE] = "code",
        [BLOCK_PICTURE] = "paragraph",
    };
    GtkWidget *label =
        g_object_new(GTK_TYPE_LABEL, "xalign", 0.0F, "yalign", 0.0F, "wrap", TRUE, "wrap-mode",
                     PANGO_WRAP_WORD_CHAR, "max-width-chars", 1, "hexpand", TRUE, NULL);
    gtk_label_set_markup(GTK_LABEL(label), block->markup->str);
    gtk_widget_add_css_class(label, classes[block->kind]);
    g_signal_connect(label, "activate-link", G_CALLBACK(on_link), NULL);

    /* Enter belongs to the main button, so Space follows the link that has the focus. */
    GtkEventController *keys = gtk_shortcut_controller_new();
    gtk_shortcut_controller_add_shortcut(
        GTK_SHORTCUT_CONTROLLER(keys),
        gtk_shortcut_new(gtk_keyval_trigger_new(GDK_KEY_space, 0),
                         gtk_signal_action_new("activate-current-link")));
    gtk_widget_add_controller(label, keys);
    return label;
}

static GtkWidget *new_block(const MarkdownBlock *block)
{
    GtkWidget *content =
        block->kind == BLOCK_RULE ? gtk_separator_new(GTK_ORIENTATION_HORIZONTAL) : new_text(block);
    if (block->depth == 0)
        return content;
    GtkWidget *marker = g_object_new(GTK_TYPE_LABEL, "label", block->marker, "valign",
                                     GTK_ALIGN_START, "width-request", INDENT, NULL);
    gtk_widget_add_css_class(marker, "marker");
    GtkWidget *item = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 0);
    gtk_widget_add_css_class(item, "item");
    gtk_widget_set_margin_start(item, (int)(block->depth - 1) * INDENT);
    gtk_box_append(GTK_BOX(item), marker);
    gtk_box_append(GTK_BOX(item), content);
    return item;
}

void markdown_view_fill(GtkBox *box, const char *markdown)
{
    g_autoptr(GPtrArray) blocks = markdown_parse(markdown);
    widget_empty_box(box);
    for (guint i = 0; i < blocks->len; i++)
        gtk_box_append(box, new_block(g_ptr_array_index(blocks, i)));
}
