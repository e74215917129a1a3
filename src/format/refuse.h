/* The refusals that every parser shares. Each gives FALSE. `title` is translated: "the history". */
#pragma once

#include "base/fail.h"

/* FAIL_DAMAGED. `detail` is a translated clause. */
gboolean refuse_damaged(GError **error, const char *title, const char *detail);
gboolean refuse_malformed(GError **error, const char *title);
gboolean refuse_too_large(GError **error, const char *title, guint64 limit);
gboolean refuse_too_many(GError **error, const char *title, guint limit);
/* FAIL_TOO_OLD. `feature` comes from the document. */
gboolean refuse_requirement(GError **error, const char *title, const char *feature);
gboolean refuse_format(GError **error, const char *title, guint64 format);

/* Untrusted text made fit for a message: UTF-8, short, and with no control characters. */
char *refuse_quote(const char *text);
