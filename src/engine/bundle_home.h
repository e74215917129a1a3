/* Where this program lies in a bundled launcher's folder, as base/home.h lays it out. */
#pragma once

/* The number of a version by its folder's name; 0 for any other name. */
int bundle_version_number(const char *name);
/* The versions/ folder that this program runs from, or NULL. `own` may be NULL. */
char *bundle_versions_folder(int *own);
