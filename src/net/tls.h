/* The certificate authorities that HTTPS trusts: the system's, and those that a variable adds. */
#pragma once

#include "base/fail.h"

#include <curl/curl.h>

typedef struct Authorities Authorities;

/* FAIL_USAGE when the file that OUTRIDER_CA_FILE names cannot be read. */
Authorities *authorities_find(GError **error);
void authorities_free(Authorities *authorities);
/* `authorities` must outlive the handle. */
void authorities_apply(const Authorities *authorities, CURL *easy);
