/* What a scrolled window needs for reading: the keyboard, and a height that follows its text. */
#pragma once

#include <gtk/gtk.h>

/*
 * While it is on show with no dialog over it, the arrows, Page Up, Page Down, Home and End scroll
 * it, wherever the focus is. The arrows stay with a list or a card that has the focus.
 */
void reader_take_keys(GtkScrolledWindow *scrolled);
/*
 * `box` holds one scrolled window, and from now on asks for the height of its content at the width
 * that it gets. GTK's own would ask for the height at any width. One that scrolls sideways takes
 * no less.
 */
void reader_follow_height(GtkWidget *box);
