#include "platform/errors.h"

/* An antivirus takes a few seconds over a large new file. */
#define RETRY_TIMEOUT_MS 8000
#define RETRY_LONGEST_PAUSE_MS 250

static const struct {
    FailCode code;
    const char *text;
} causes[] = {
    [CAUSE_MISSING] = {FAIL_MISSING, N_("There is no such file or folder. Check the path.")},
    [CAUSE_FULL] = {FAIL_DISK_FULL, N_("The disk is full. Free some space and try again.")},
    [CAUSE_DENIED] = {FAIL_DISK, N_("Permission is denied. Check who owns it and its folder, or "
                                    "choose another folder.")},
    [CAUSE_READ_ONLY] = {FAIL_DISK, N_("The disk is read-only. Choose a folder on another disk.")},
    [CAUSE_HELD] = {FAIL_BUSY, N_("Another program is using it. Close the game, or wait for the "
                                  "antivirus to finish, and try again.")},
    [CAUSE_IN_THE_WAY] = {FAIL_DISK, N_("Another file or folder is in the way. Move it elsewhere "
                                        "and try again.")},
    [CAUSE_NOT_EMPTY] = {FAIL_DISK, N_("The folder is not empty. Move its files elsewhere and try "
                                       "again.")},
    [CAUSE_NOT_A_FILE] = {FAIL_DISK, N_("It is not an ordinary file. Check the path.")},
    [CAUSE_BAD_NAME] = {FAIL_DISK, N_("The path is too long, or this disk does not allow it. "
                                      "Choose a folder with a shorter, simpler path.")},
    [CAUSE_TOO_LARGE] = {FAIL_DISK_FULL, N_("The file is larger than this disk allows. Choose a "
                                            "folder on another disk.")},
    [CAUSE_NO_LINKS] = {FAIL_DISK, N_("Symbolic links cannot be made there. Choose a folder on "
                                      "another disk.")},
    [CAUSE_OTHER_VOLUME] = {FAIL_DISK, N_("The two places are on different disks. Keep the whole "
                                          "folder on one disk.")},
    [CAUSE_NOT_A_PROGRAM] = {FAIL_OTHER, N_("It is not a program that this system can run. Check "
                                            "that the build is for this system.")},
    [CAUSE_NEEDS_ADMINISTRATOR] =
        {FAIL_DISK,
         N_("It asks to run as administrator. Turn that off "
            "in its Properties, under Compatibility, or start the launcher as administrator.")},
    [CAUSE_ANTIVIRUS] =
        {FAIL_DISK,
         N_("The antivirus has blocked it. Allow the file there, and then repair the game.")},
    [CAUSE_LOCKED] = {FAIL_BUSY, N_("Another Outrider is working there. Wait for it to finish and "
                                    "try again.")},
};

static char *describe_act(Act act, const char *path)
{
    g_autofree char *shown = g_utf8_make_valid(path, -1);
    switch (act) {
    case ACT_READ:
        return g_strdup_printf(_("Cannot read “%s”."), shown);
    case ACT_WRITE:
        return g_strdup_printf(_("Cannot write “%s”."), shown);
    case ACT_MOVE:
        return g_strdup_printf(_("Cannot move “%s”."), shown);
    case ACT_REMOVE:
        return g_strdup_printf(_("Cannot remove “%s”."), shown);
    case ACT_START:
        return g_strdup_printf(_("Cannot start “%s”."), shown);
    }
    g_assert_not_reached();
}

gboolean fail_path(GError **error, Act act, const char *path, Cause cause)
{
    g_autofree char *what = describe_act(act, path);
    return fail(error, causes[cause].code, "%s %s", what, _(causes[cause].text));
}

gboolean fail_path_oddly(GError **error, Act act, const char *path, const char *detail)
{
    g_autofree char *what = describe_act(act, path);
    g_autofree char *why =
        g_strdup_printf(_("The system says: %s. Check the disk and try again."), detail);
    return fail(error, act == ACT_START ? FAIL_OTHER : FAIL_DISK, "%s %s", what, why);
}

gboolean fail_elevation_refused(GError **error)
{
    return fail(error, FAIL_DISK,
                _("It has to run as administrator, and that was not allowed. Try again and allow "
                  "it, or ask this computer's administrator."));
}

gboolean file_retry_wait(FileRetry *retry)
{
    if (retry->waited >= RETRY_TIMEOUT_MS)
        return FALSE;
    gint64 pause = CLAMP(retry->waited, 5, RETRY_LONGEST_PAUSE_MS);
    g_usleep((gulong)pause * 1000);
    retry->waited += pause;
    return TRUE;
}
