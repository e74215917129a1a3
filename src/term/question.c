#include "term/question.h"

#include "platform/console.h"

gboolean call_can_ask(const Call *call)
{
    return !call_wants_json(call) && console_is_terminal(CONSOLE_INPUT) &&
           console_is_terminal(CONSOLE_ERRORS);
}

gboolean call_ask(Call *call, const char *question, gboolean usual, gboolean *answer,
                  GError **error)
{
    static const char *const yes[] = {"y", "yes", "д", "да", NULL};
    static const char *const no[] = {"n", "no", "н", "нет", NULL};
    g_autofree char *prompt = g_strdup_printf("%s %s ", question, usual ? "[Y/n]" : "[y/N]");
    call_hide_progress(call);
    for (;;) {
        g_autofree char *line = console_read_line(prompt, FALSE, call_progress(call));
        if (!line)
            progress_cancel(call_progress(call));
        if (!progress_check(call_progress(call), error))
            return FALSE;
        g_autofree char *text = g_utf8_make_valid(line, -1);
        g_autofree char *word = g_strstrip(g_utf8_strdown(text, -1));
        *answer = *word ? g_strv_contains(yes, word) : usual;
        if (!*word || *answer || g_strv_contains(no, word))
            return TRUE;
    }
}
