#include "format/profile_write.h"

#include "format/base64.h"
#include "format/profile_private.h"

static void put_name(GString *out, const char *name, const char *language)
{
    if (g_str_equal(language, TEXTS_FALLBACK))
        g_string_append_printf(out, "%s = ", name);
    else
        g_string_append_printf(out, "%s[%s] = ", name, language);
}

static void put_texts(GString *out, const char *name, const Texts *texts)
{
    for (guint i = 0; i < texts_count(texts); i++) {
        g_autoptr(GString) value = g_string_new(texts_text_at(texts, i));
        g_string_replace(value, "\n", "\\n", 0);
        put_name(out, name, texts_language_at(texts, i));
        g_string_append_printf(out, "%s\n", value->str);
    }
}

/* NULL for a key that is as it would be if left out. */
static char *single_value(const Profile *profile, const ProfileKey *key)
{
    const void *member = profile_member(profile, key);
    if (key->kind == VALUE_FLAG && !*(const gboolean *)member == !key->fallback)
        return NULL;
    if (key->kind == VALUE_FLAG)
        return g_strdup(key->fallback ? "false" : "true");
    if (key->kind == VALUE_MIRRORS)
        return profile->mirrors ? g_strjoinv(" ", profile->mirrors) : NULL;
    if (key->kind == VALUE_ROOT)
        return profile->root ? base64_write(profile->root) : NULL;
    const char *text = *(char *const *)member;
    if (g_strcmp0(text, key->fallback) == 0)
        return NULL;
    return g_strdup(text ? text : "none");
}

static void put_key(GString *out, const Profile *profile, const ProfileKey *key)
{
    const Texts *texts = key->kind >= VALUE_TEXTS ? *(Texts **)profile_member(profile, key) : NULL;
    g_autofree char *value = key->kind >= VALUE_TEXTS ? NULL : single_value(profile, key);
    if (texts_count(texts))
        put_texts(out, key->name, texts);
    else if (value)
        g_string_append_printf(out, "%s = %s\n", key->name, value);
    else
        g_string_append_printf(out, "# %s = %s\n", key->name,
                               key->fallback ? key->fallback : key->example);
}

static void put_link_in(GString *out, const ProfileLink *link, const char *language)
{
    put_name(out, link->key, language);
    g_string_append_printf(out, "%s | %s\n", texts_get(link->label, language),
                           texts_get(link->url, language));
}

static void put_link(GString *out, const ProfileLink *link)
{
    g_autoptr(Texts) languages = texts_copy(link->label);
    for (guint i = 0; i < texts_count(link->url); i++)
        texts_set(&languages, texts_language_at(link->url, i), "");
    for (guint i = 0; i < texts_count(languages); i++)
        put_link_in(out, link, texts_language_at(languages, i));
}

GBytes *profile_write(const Profile *profile)
{
    GString *out = g_string_new(_("# An Outrider profile. Remove the “#” before a key to set it.\n"
                                  "# Texts, pictures and links can differ by language, as in "
                                  "“name[ru] = …”.\n"));
    const char *section = "";
    for (const ProfileKey *key = profile_keys; key->name; key++) {
        if (!g_str_equal(section, key->section))
            g_string_append_printf(out, "\n[%s]\n", key->section);
        section = key->section;
        put_key(out, profile, key);
    }
    g_string_append(out, "\n[" PROFILE_LINKS_SECTION "]\n");
    for (guint i = 0; i < profile->links->len; i++)
        put_link(out, profile->links->pdata[i]);
    if (!profile->links->len)
        g_string_append(out, "# site = Website | https://example.com\n");
    return g_string_free_to_bytes(out);
}
