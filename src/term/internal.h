/* What the files of term/ share. */
#pragma once

#include "term/call.h"
#include "term/display.h"

struct Call {
    const Program *program;
    const Command *command; /* NULL until one is named */
    GPtrArray *arguments, *rest;
    GHashTable *options; /* name -> GPtrArray of values, which is empty for a switch */
    Progress *progress;
    Display *display; /* NULL until the command runs */
    json_t *result;
    int exit_code;
    gboolean json;
    gboolean output_lost;
};

Call *call_new(const Program *program);

/* --help, --json and --quiet, or as many of them as the program has. */
const Option *parse_builtin_options(const Program *program);
/* Fills the call from the words after the program's name. With --help, little is checked. */
MUST_CHECK gboolean parse_command_line(Call *call, const char *const *words, GError **error);

/* "outrider-publish push REPO BUILD --keys KEYS [OPTION...]"; `command` may be NULL. */
char *help_synopsis(const Program *program, const Command *command);
char *help_text(const Program *program, const Command *command, guint width);
/* The tables, translated, for the tools that make man pages and shell completion. */
void help_describe(const Program *program, json_t *into);
