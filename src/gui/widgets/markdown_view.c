#include "gui/widgets/markdown_view.h"

#include "format/markdown.h"
#include "gui/widgets/icon.h"
#include "gui/widgets/picture.h"
#include "gui/widgets/reader.h"
#include "gui/widgets/widgets.h"

#include <string.h>

#define CELL_CHARACTERS 44
#define CELL_LONGEST_WORD 24

typedef struct {
    OutriderController *controller;
    const GPtrArray *pictures;
    GMenuModel *menu;
} MarkdownFill;

/* Tab passes over plain text, but text that is being selected needs the focus for Ctrl+C. */
static void on_pressed(GtkGesture *gesture, int count, double x, double y, GtkWidget *box)
{
    GtkWidget *label = gtk_widget_pick(box, x, y, GTK_PICK_DEFAULT);
    if (GTK_IS_LABEL(label))
        gtk_widget_set_can_focus(label, TRUE);
}

static GtkWidget *new_text(const MarkdownFill *fill, const MarkdownBlock *block)
{
    static const char *const classes[] = {
        [BLOCK_PARAGRAPH] = "paragraph",
        [BLOCK_HEADING] = "heading",
        [BLOCK_SUBHEADING] = "subheading",
        [BLOCK_QUOTE] = "quote",
        [BLOCK_CODE] = "code",
        [BLOCK_PICTURE] = "paragraph",
    };
    gboolean has_link = strstr(block->markup->str, "<a ") != NULL;
    GtkWidget *label =
        g_object_new(GTK_TYPE_LABEL, "xalign", 0.0F, "yalign", 0.0F, "wrap", TRUE, "wrap-mode",
                     PANGO_WRAP_WORD_CHAR, "max-width-chars", 1, "hexpand", TRUE, "selectable",
                     TRUE, "can-focus", has_link, "extra-menu", fill->menu, NULL);
    gtk_label_set_markup(GTK_LABEL(label), block->markup->str);
    gtk_widget_add_css_class(label, classes[block->kind]);
    if (has_link)
        widget_open_links(GTK_LABEL(label));
    return label;
}

static GtkWidget *new_picture(const MarkdownFill *fill, const MarkdownBlock *block)
{
    FeedPicture *picture = NULL;
    for (guint i = 0; !picture && fill->pictures && i < fill->pictures->len; i++)
        if (g_str_equal(((const FeedPicture *)fill->pictures->pdata[i])->address, block->address))
            picture = fill->pictures->pdata[i];
    if (!picture)
        return new_text(fill, block);
    GtkWidget *widget =
        outrider_picture_new(fill->controller, picture, PICTURE_WHOLE, block->text->str);
    if (block->link) {
        widget = g_object_new(GTK_TYPE_BUTTON, "child", widget, "tooltip-text", block->link, NULL);
        gtk_actionable_set_action_target(GTK_ACTIONABLE(widget), "s", block->link);
        gtk_actionable_set_action_name(GTK_ACTIONABLE(widget), "win.open-link");
        gtk_widget_set_cursor_from_name(widget, "pointer");
        widget_set_accessible_name(widget, block->text->len ? block->text->str : block->link);
    }
    gtk_widget_set_halign(widget, GTK_ALIGN_START);
    return widget;
}

static GtkWidget *new_content(const MarkdownFill *fill, const MarkdownBlock *block)
{
    return block->kind == BLOCK_RULE      ? gtk_separator_new(GTK_ORIENTATION_HORIZONTAL)
           : block->kind == BLOCK_PICTURE ? new_picture(fill, block)
                                          : new_text(fill, block);
}

static GtkWidget *new_marker(const char *text, BlockTask task)
{
    GtkWidget *marker =
        task ? g_object_new(GTK_TYPE_BOX, "accessible-role", GTK_ACCESSIBLE_ROLE_IMG, NULL)
             : gtk_label_new(text);
    gtk_widget_set_valign(marker, GTK_ALIGN_START);
    gtk_widget_add_css_class(marker, task ? "task" : "marker");
    widget_set_class(marker, "done", task == TASK_DONE);
    if (task) {
        gtk_box_append(GTK_BOX(marker), outrider_icon_new("check"));
        widget_set_accessible_name(marker, task == TASK_DONE ? _("Completed") : _("Not completed"));
    }
    return marker;
}

static GtkWidget *indent(const MarkdownBlock *block, GtkWidget *content)
{
    if (block->depth == 0)
        return content;
    GtkBox *item = GTK_BOX(gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 0));
    gtk_widget_add_css_class(GTK_WIDGET(item), "item");
    for (guint level = 1; level < block->depth; level++)
        gtk_box_append(item, new_marker("", TASK_NONE));
    gtk_box_append(item, new_marker(block->marker, block->task));
    gtk_box_append(item, content);
    widget_wrap_by_width(content);
    return GTK_WIDGET(item);
}

/* A table that is too wide scrolls sideways by itself. */
static GtkWidget *new_table(GtkGrid **grid)
{
    *grid = g_object_new(GTK_TYPE_GRID, "halign", GTK_ALIGN_START, "overflow", GTK_OVERFLOW_HIDDEN,
                         NULL);
    GtkWidget *box = g_object_new(GTK_TYPE_BOX, "hexpand", TRUE, "vexpand", FALSE, NULL);
    gtk_widget_add_css_class(box, "table");
    gtk_box_append(GTK_BOX(box), g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", *grid, NULL));
    reader_follow_height(box);
    return box;
}

static gboolean has_long_word(const char *text)
{
    guint length = 0;
    for (; *text && length <= CELL_LONGEST_WORD; text = g_utf8_next_char(text))
        length = g_ascii_isspace(*text) ? 0 : length + 1;
    return length > CELL_LONGEST_WORD;
}

/* `cell` holds the block before this one. Gives the cell that holds this one. */
static GtkWidget *add_to_table(GtkGrid *grid, GtkWidget *cell, const MarkdownBlock *block,
                               GtkWidget *content)
{
    const BlockCell *place = &block->cell;
    if (!cell) {
        cell = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
        gtk_widget_add_css_class(cell, "cell");
        widget_set_class(cell, "head", place->row == 0);
        widget_set_class(cell, "even", place->row && place->row % 2 == 0);
        gtk_grid_attach(grid, cell, (int)place->column, (int)place->row, 1, 1);
    }
    GtkJustification justify = place->align == 0   ? GTK_JUSTIFY_LEFT
                               : place->align == 1 ? GTK_JUSTIFY_RIGHT
                                                   : GTK_JUSTIFY_CENTER;
    if (GTK_IS_LABEL(content))
        g_object_set(content, "xalign", place->align, "justify", justify, "max-width-chars",
                     CELL_CHARACTERS, "wrap-mode",
                     has_long_word(block->text->str) ? PANGO_WRAP_WORD_CHAR : PANGO_WRAP_WORD,
                     NULL);
    gtk_widget_set_vexpand(content, TRUE);
    gtk_widget_set_valign(content, GTK_ALIGN_CENTER);
    gtk_box_append(GTK_BOX(cell), content);
    return cell;
}

/* A table's cells are parted by tabs, so that it pastes into a spreadsheet. */
static char *plain_text(const GPtrArray *blocks)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < blocks->len; i++) {
        const MarkdownBlock *block = blocks->pdata[i];
        if (i > 0)
            g_string_append_c(text, block->cell.column ? '\t' : '\n');
        if (block->task)
            g_string_append(text, block->task == TASK_DONE ? "[x] " : "[ ] ");
        else if (*block->marker)
            g_string_append_printf(text, "%s ", block->marker);
        g_string_append(text, block->text->str);
    }
    return g_string_free(text, FALSE);
}

static void copy_all(GSimpleAction *action, GVariant *parameter, gpointer box)
{
    gdk_clipboard_set_text(gtk_widget_get_clipboard(box), g_object_get_data(box, "text"));
}

static void prepare(GtkWidget *box)
{
    g_autoptr(GSimpleActionGroup) actions = g_simple_action_group_new();
    g_action_map_add_action_entries(G_ACTION_MAP(actions), &(GActionEntry){"copy-all", copy_all}, 1,
                                    box);
    gtk_widget_insert_action_group(box, "markdown", G_ACTION_GROUP(actions));
    GtkEventController *click = g_object_new(GTK_TYPE_GESTURE_CLICK, "button", 0,
                                             "propagation-phase", GTK_PHASE_CAPTURE, NULL);
    g_signal_connect(click, "pressed", G_CALLBACK(on_pressed), box);
    gtk_widget_add_controller(box, click);
    g_object_set(gtk_widget_get_settings(box), "gtk-label-select-on-focus", FALSE, NULL);
}

void markdown_view_fill(GtkBox *box, OutriderController *controller, const char *markdown,
                        const GPtrArray *pictures)
{
    g_autoptr(GPtrArray) blocks = markdown_parse(markdown);
    if (!g_object_get_data(G_OBJECT(box), "text"))
        prepare(GTK_WIDGET(box));
    g_object_set_data_full(G_OBJECT(box), "text", plain_text(blocks), g_free);
    g_autoptr(GMenu) menu = g_menu_new();
    g_menu_append(menu, _("Copy the whole text"), "markdown.copy-all");
    const MarkdownFill fill = {controller, pictures, G_MENU_MODEL(menu)};

    widget_empty_box(box);
    GtkGrid *grid = NULL;
    GtkWidget *cell = NULL;
    BlockCell last = {0};
    for (guint i = 0; i < blocks->len; i++) {
        const MarkdownBlock *block = blocks->pdata[i];
        GtkWidget *content = new_content(&fill, block);
        gboolean same_table = block->cell.table == last.table;
        gboolean same_cell =
            same_table && block->cell.row == last.row && block->cell.column == last.column;
        if (block->cell.table && !same_table)
            gtk_box_append(box, indent(block, new_table(&grid)));
        if (block->cell.table)
            cell = add_to_table(grid, same_cell ? cell : NULL, block, content);
        else
            gtk_box_append(box, indent(block, content));
        last = block->cell;
    }
}
