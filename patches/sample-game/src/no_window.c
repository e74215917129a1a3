/* For builds without GTK. */
#include "game.h"

gboolean window_show(const Screen *screen)
{
    return FALSE;
}
