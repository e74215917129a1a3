#include "term/exit.h"

static const struct {
    int code;
    const char *word;
} exits[] = {
    [FAIL_OTHER] = {1, "other"},
    [FAIL_MISSING] = {1, "missing"},
    [FAIL_USAGE] = {2, "usage"},
    [FAIL_NO_CHANNEL] = {2, "usage"},
    [FAIL_NETWORK] = {3, "network"},
    [FAIL_UNTRUSTED] = {4, "untrusted"},
    [FAIL_DAMAGED] = {5, "damaged"},
    [FAIL_DISK_FULL] = {6, "disk_full"},
    [FAIL_DISK] = {6, "disk"},
    [FAIL_BUSY] = {7, "busy"},
    [FAIL_SIGN_IN] = {8, "sign_in"},
    [FAIL_TOO_OLD] = {9, "too_old"},
    [FAIL_CANCELLED] = {130, "cancelled"},
};

G_STATIC_ASSERT(G_N_ELEMENTS(exits) == FAIL_CANCELLED + 1);

const ExitMeaning exit_meanings[] = {
    {0, N_("Done")},
    {1, N_("Any failure that has no code of its own")},
    {2, N_("Wrong usage, profile or build")},
    {3, N_("The network failed")},
    {4, N_("Something is not trusted")},
    {5, N_("Damaged data")},
    {6, N_("The disk is full, or there is no permission")},
    {7, N_("Busy: the game or another Outrider is running")},
    {8, N_("Sign-in is needed, or was refused")},
    {9, N_("This release, or this launcher, is too old")},
    {EXIT_UPDATE_AVAILABLE, N_("From check: an update is available")},
    {130, N_("Cancelled")},
    {0},
};

static FailCode fail_code_of(const GError *error)
{
    return error->domain == FAIL_DOMAIN ? (FailCode)error->code : FAIL_OTHER;
}

int exit_code_for(const GError *error)
{
    return exits[fail_code_of(error)].code;
}

const char *exit_word_for(const GError *error)
{
    return exits[fail_code_of(error)].word;
}
