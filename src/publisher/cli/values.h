/* The values of options, as people type them. A bad one is FAIL_USAGE. */
#pragma once

#include "format/project.h"
#include "publisher/build/notes.h"
#include "publisher/ops/publish.h"
#include "publisher/repository/repository.h"
#include "term/call.h"

/* clang-format off */
#define OPTION_CHANNEL {"channel", "C", N_("The channel"), OPTION_REQUIRED}
#define OPTION_PLATFORMS {"platform", "P", N_("Only this platform, not all")}
#define OPTION_ROLLOUT {"rollout", "PERCENT", N_("Offer it to only this share of players")}
#define OPTION_AT {"at", "TIME", N_("Start at this time: 2027-03-01T18:00Z, or +2h")}
#define OPTION_MANDATORY {"mandatory", NULL, N_("Let no other release be played")}
#define OPTION_PATCHES {"patches", "N", N_("Make patches from this many releases (default 3)")}
#define OPTIONS_OF_EFFORT \
    {"patches", "N", N_("Make patches from this many releases (default 8)")}, \
    {"quick", NULL, N_("Make only the nearest patch; running it again without this adds the rest")}
#define OPTION_PRIVATE {"private", NULL, N_("Refuse unless the channel is a private one")}
#define OPTION_PUBLIC {"public", NULL, N_("Make a new public channel, though private ones exist")}
#define OPTION_FORCE {"force", NULL, N_("Do it even though it looks like an accident")}
#define OPTIONS_OF_ENCRYPTION \
    {"encrypt", NULL, N_("With --at: keep it secret until “unlock” has run")}, \
    {"no-encrypt", NULL, N_("With --at: let anyone read it before its time")}
/* clang-format on */

/* From whichever of --rollout, --percent, --at, --mandatory, --patches, --quick and --public the
 * command has. */
MUST_CHECK gboolean read_rollout(const Call *call, SourceEffort usual, RolloutOptions *rollout,
                                 GError **error);
/* Adds --encrypt, --no-encrypt and the choice of the project file, which may be NULL. */
MUST_CHECK gboolean read_encryption(const Call *call, const Project *project,
                                    RolloutOptions *rollout, GError **error);
/* From --platform, --version and the given option. */
ReleaseSelector read_selector(const Call *call, const char *channel_option);

/* Heeds --private, which keeps a mistyped name from making a secret build public. */
MUST_CHECK gboolean check_private(const Call *call, const Repository *repository,
                                  const char *channel, GError **error);

/* Each leaves its output as it is when the option was not given. */

/* ISO 8601, in local time unless it names a zone; "now"; or "+" and a span with its unit. */
MUST_CHECK gboolean read_time(const Call *call, const char *option, gint64 *unix_time,
                              GError **error);
/* "90s", "30m", "12h" or "7d"; a bare number is days. */
MUST_CHECK gboolean read_span(const Call *call, const char *option, gint64 *seconds,
                              GError **error);
/* From a repeating LANG=TEXT. */
MUST_CHECK gboolean read_texts(Call *call, const char *option, Texts **texts, GError **error);
/* From a repeating LANG=FILE. */
MUST_CHECK gboolean read_notes(Call *call, const char *option, Notes *notes, GError **error);
