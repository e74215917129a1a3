/* What the system knows of the screen, and GTK does not pass on. */
#pragma once

/* The main display's dots to an inch, where 96 is 100%; 0 on Linux, where GTK reads it. */
int display_dpi(void);
