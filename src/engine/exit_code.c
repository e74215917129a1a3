#include "engine/exit_code.h"

#include "base/fail.h"
#include "format/names.h"
#include "platform/system.h"

#define LARGEST_PLAIN_CODE 0xFFFF
#define SIGNALLED(number) (128 + (number))

/* Each has up to five status codes of Windows, and the codes that Linux gives for the same. */
static const struct {
    guint32 windows[5], linux_codes[3];
    const char *text;
} causes[] = {
    {{0xC0000005, 0xC0000374},
     {SIGNALLED(11), SIGNALLED(7)},
     N_("It used memory that was not its own. Update your graphics driver, and turn off overlays "
        "and mods.")},
    {{0xC0000135, 0xC0000139, 0xC0000138},
     {127},
     N_("A library that it needs is missing or too old. Repair the game, and install your system's "
        "updates.")},
    {{0xC000007B, 0xC000012F, 0xC0000142, 0xC0150002},
     {0},
     N_("A library that it needs could not be loaded. Repair the game, and install Microsoft "
        "Visual C++ Redistributable again.")},
    {{0xC000001D, 0xC0000096},
     {SIGNALLED(4)},
     N_("It uses an instruction that this processor lacks. Check the game's system "
        "requirements.")},
    {{0xC0000017, 0xC000012D, 0xC000009A, 0x8007000E},
     {0},
     N_("The computer ran out of memory. Close other programs, and try again.")},
    {{0},
     {SIGNALLED(9)},
     N_("The system ended it, perhaps for lack of memory. Close other programs, and try again.")},
    {{0xC0000022, 0xC0000906, 0xC0000428},
     {126},
     N_("It was denied access to a file; an antivirus may be blocking it. Allow the game there, "
        "and repair it.")},
    {{0xC0000006}, {0}, N_("Its files could not be read. Check the disk, and repair the game.")},
    {{0x887A0005, 0x887A0006},
     {0},
     N_("The graphics card stopped answering. Update your graphics driver.")},
    {{0xC0000409, 0xC00000FD, 0xE06D7363, 0xE0434352, 0x80000003},
     {SIGNALLED(6), SIGNALLED(8), SIGNALLED(5)},
     N_("It ran into an error of its own. A mod or a damaged file may be the cause.")},
};

ExitCodeText exit_code_text(int code)
{
    ExitCodeText result;
    g_snprintf(result.text, sizeof result.text,
               (guint32)code > LARGEST_PLAIN_CODE ? "0x%08X" : "%u", (guint32)code);
    return result;
}

const char *exit_code_explain(int code)
{
    gboolean windows = g_str_equal(system_platform(), PLATFORM_WINDOWS);
    for (gsize i = 0; code != 0 && i < G_N_ELEMENTS(causes); i++) {
        const guint32 *codes = windows ? causes[i].windows : causes[i].linux_codes;
        gsize count =
            windows ? G_N_ELEMENTS(causes[i].windows) : G_N_ELEMENTS(causes[i].linux_codes);
        for (gsize k = 0; k < count; k++)
            if (codes[k] == (guint32)code)
                return _(causes[i].text);
    }
    return NULL;
}
