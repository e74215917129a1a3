/* For builds without GTK. */
#include "game.h"

gboolean window_show(const char *title, const char *text)
{
    return FALSE;
}
