#include "term/exit.h"

static const struct {
    int code;
    const char *word;
} exits[] = {
    [FAIL_OTHER] = {1, "other"},         [FAIL_MISSING] = {1, "missing"},
    [FAIL_USAGE] = {2, "usage"},         [FAIL_NETWORK] = {3, "network"},
    [FAIL_UNTRUSTED] = {4, "untrusted"}, [FAIL_DAMAGED] = {5, "damaged"},
    [FAIL_DISK_FULL] = {6, "disk_full"}, [FAIL_DISK] = {6, "disk"},
    [FAIL_BUSY] = {7, "busy"},           [FAIL_SIGN_IN] = {8, "sign_in"},
    [FAIL_TOO_OLD] = {9, "too_old"},     [FAIL_CANCELLED] = {130, "cancelled"},
};

G_STATIC_ASSERT(G_N_ELEMENTS(exits) == FAIL_CANCELLED + 1);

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
