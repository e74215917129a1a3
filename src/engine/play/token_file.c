#include "engine/play/token_file.h"

#include "base/digest.h"
#include "engine/play/game_file.h"
#include "net/url.h"

#include <string.h>

#define FOLDER "tokens"
#define PREFIX_LENGTH 16

static char *prefix_of(const char *server, const char *user)
{
    g_autofree char *address = url_join(server, "");
    g_autofree char *folded = g_utf8_casefold(user, -1);
    g_autofree char *account = g_strconcat(address, " ", folded, NULL);
    Digest hash = digest_of(account, strlen(account));
    return g_strndup(digest_hex(&hash).text, PREFIX_LENGTH);
}

char *token_file_path(Launcher *launcher, const char *server, const char *user)
{
    g_autofree char *prefix = prefix_of(server, user);
    return game_file_path(launcher, FOLDER, prefix);
}

void token_file_remove_all(Launcher *launcher, const char *server, const char *user)
{
    g_autofree char *prefix = prefix_of(server, user);
    game_files_sweep(launcher, FOLDER, prefix);
}
