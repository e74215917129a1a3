/* What Windows' desktop must be told about our windows, and GTK does not tell it. */
#pragma once

/* On the thread that will run GTK, before it starts. Does nothing in a console program. */
void windowing_prepare(void);
/* The stub that starts `executable`, when that lies in a bundle's versions folder; else NULL. */
char *windowing_find_stub(const char *executable);
