#include "format/profile.h"

#include "format/profile_private.h"

#include "base/spelling.h"

#include <stddef.h>
#include <string.h>

#define AT(member) offsetof(Profile, member)

const ProfileKey profile_keys[] = {
    {"game", "id", VALUE_GAME, AT(id), NULL, "my-game"},
    {"game", "name", VALUE_TEXTS, AT(name), NULL, "My Game"},
    {"game", "channel", VALUE_CHANNEL, AT(channel), CHANNEL_DEFAULT},

    {"updates", "mirrors", VALUE_MIRRORS, AT(mirrors), NULL, "https://cdn.example.com/my-game"},
    {"updates", "root", VALUE_ROOT, AT(root), NULL, ""},
    {"updates", "strict", VALUE_FLAG, AT(strict), NULL, "false"},

    {"account", "url", VALUE_URL, AT(account.url), NULL, "https://account.example.com"},
    {"account", "issuer", VALUE_URL, AT(account.issuer), NULL, "https://id.example.com"},
    {"account", "client_id", VALUE_WORD, AT(account.client_id), NULL, "my-game-launcher"},
    {"account", "scope", VALUE_WORD, AT(account.scope), NULL,
     "openid profile email offline_access"},
    {"account", "browser_label", VALUE_TEXTS, AT(account.browser_label), NULL,
     "Sign in with Discord"},
    {"account", "authorization_endpoint", VALUE_URL, AT(account.authorization_endpoint), NULL,
     "https://id.example.com/authorize"},
    {"account", "token_endpoint", VALUE_URL, AT(account.token_endpoint), NULL,
     "https://id.example.com/token"},
    {"account", "device_authorization_endpoint", VALUE_URL, AT(account.device_endpoint), NULL,
     "https://id.example.com/device"},
    {"account", "revocation_endpoint", VALUE_URL, AT(account.revocation_endpoint), NULL,
     "https://id.example.com/revoke"},
    {"account", "userinfo_endpoint", VALUE_URL, AT(account.userinfo_endpoint), NULL,
     "https://id.example.com/me"},
    {"account", "login_path", VALUE_WORD, AT(account.login_path), "/login"},
    {"account", "refresh_path", VALUE_ENDPOINT, AT(account.refresh_path), "/refresh"},
    {"account", "register_path", VALUE_ENDPOINT, AT(account.register_path), "/register"},
    {"account", "forgot_path", VALUE_ENDPOINT, AT(account.forgot_path), "/forgotPassword"},
    {"account", "user_field", VALUE_WORD, AT(account.user_field), "email"},
    {"account", "password_field", VALUE_WORD, AT(account.password_field), "password"},
    {"account", "code_field", VALUE_WORD, AT(account.code_field), "twoFactorCode"},
    {"account", "refresh_request_field", VALUE_WORD, AT(account.refresh_request_field),
     "refreshToken"},
    {"account", "token_field", VALUE_WORD, AT(account.token_field), "accessToken"},
    {"account", "refresh_field", VALUE_WORD, AT(account.refresh_field), "refreshToken"},
    {"account", "expires_field", VALUE_WORD, AT(account.expires_field), "expiresIn"},
    {"account", "error_field", VALUE_WORD, AT(account.error_field), "detail"},
    {"account", "code_needed", VALUE_WORD, AT(account.code_needed), "RequiresTwoFactor"},
    {"account", "user_label", VALUE_TEXTS, AT(account.user_label), NULL, "Nickname"},
    {"account", "register_link", VALUE_URLS, AT(account.register_link), NULL,
     "https://example.com/register"},
    {"account", "forgot_link", VALUE_URLS, AT(account.forgot_link), NULL,
     "https://example.com/forgot"},

    {"launch", "token_argument", VALUE_ARGUMENT, AT(token_argument), NULL, "--token={token}"},
    {"launch", "token_file", VALUE_FLAG, AT(token_file), "true"},

    {"look", "logo", VALUE_FILES, AT(logo), NULL, "logo.png"},
    {"look", "art", VALUE_FILES, AT(art), NULL, "art.png"},
    {"look", "icon", VALUE_FILE, AT(icon), NULL, "icon.png"},
    {"look", "accent", VALUE_COLOUR, AT(accent), NULL, "#3d8bfd"},
    {"look", "headline", VALUE_TEXTS, AT(headline), NULL, "A new season has begun"},
    {"look", "tagline", VALUE_TEXTS, AT(tagline), NULL, "A second, smaller line"},
    {"look", "disclaimer", VALUE_TEXTS, AT(disclaimer), NULL, "The small print"},
    {0},
};

const ProfileKey *profile_key_find(const char *section, const char *name)
{
    for (const ProfileKey *key = profile_keys; key->name; key++)
        if (g_str_equal(key->section, section) && g_str_equal(key->name, name))
            return key;
    return NULL;
}

/* The distance, or G_MAXUINT when it is more than a slip of the fingers. */
static guint slip(const char *typed, const char *known)
{
    guint most = strlen(known) <= 5 ? 1 : 2;
    if ((gsize)g_utf8_strlen(typed, -1) > strlen(known) + most)
        return G_MAXUINT;
    guint distance = edit_distance(typed, known);
    return distance <= most ? distance : G_MAXUINT;
}

const ProfileKey *profile_key_guess(const char *section, const char *name)
{
    const ProfileKey *best = NULL;
    guint least = G_MAXUINT;
    for (const ProfileKey *key = profile_keys; key->name; key++) {
        guint distance = g_str_equal(key->name, name)         ? 0
                         : g_str_equal(key->section, section) ? slip(name, key->name)
                                                              : G_MAXUINT;
        if (distance < least) {
            least = distance;
            best = key;
        }
    }
    return best;
}

const char *profile_section_guess(const char *name)
{
    for (const ProfileKey *key = profile_keys; key->name; key++)
        if (slip(name, key->section) != G_MAXUINT)
            return key->section;
    return slip(name, PROFILE_LINKS_SECTION) != G_MAXUINT ? PROFILE_LINKS_SECTION : NULL;
}

char *profile_issuer(const ProfileAccount *account)
{
    const char *url = account->token_endpoint;
    if (account->issuer || !url)
        return g_strdup(account->issuer);
    const char *host = strstr(url, "://") + strlen("://");
    return g_strndup(url, (gsize)(host - url) + strcspn(host, "/?#"));
}

static void link_free(gpointer data)
{
    ProfileLink *link = data;
    g_free(link->key);
    texts_free(link->label);
    texts_free(link->url);
    g_free(link);
}

Profile *profile_new(const char *id)
{
    Profile *profile = g_new0(Profile, 1);
    for (const ProfileKey *key = profile_keys; key->name; key++)
        if (key->fallback && key->kind == VALUE_FLAG)
            *(gboolean *)profile_member(profile, key) = TRUE;
        else if (key->fallback)
            *(char **)profile_member(profile, key) = g_strdup(key->fallback);
    profile->id = g_strdup(id);
    texts_set(&profile->name, TEXTS_FALLBACK, id);
    profile->links = g_ptr_array_new_with_free_func(link_free);
    profile->warnings = g_ptr_array_new_with_free_func(g_free);
    return profile;
}

void profile_free(Profile *profile)
{
    if (!profile)
        return;
    for (const ProfileKey *key = profile_keys; key->name; key++) {
        if (key->kind >= VALUE_TEXTS)
            texts_free(*(Texts **)profile_member(profile, key));
        else if (key->kind < VALUE_FLAG)
            g_free(*(char **)profile_member(profile, key));
    }
    g_strfreev(profile->mirrors);
    g_bytes_unref(profile->root);
    g_ptr_array_unref(profile->links);
    g_ptr_array_unref(profile->warnings);
    g_free(profile);
}
