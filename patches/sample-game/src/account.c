#include "game.h"

#include <curl/curl.h>
#include <jansson.h>

#define TIMEOUT_SECONDS 10L

static size_t collect(char *data, size_t size, size_t count, void *answer)
{
    g_string_append_len(answer, data, (gssize)(size * count));
    return size * count;
}

char *account_owner(const char *server, const char *token)
{
    g_autofree char *url = g_strconcat(server, "/manage/info", NULL);
    g_autoptr(GString) answer = g_string_new(NULL);
    CURL *curl = curl_easy_init();
    curl_easy_setopt(curl, CURLOPT_URL, url);
    curl_easy_setopt(curl, CURLOPT_NOPROXY, "127.0.0.1,localhost");
    curl_easy_setopt(curl, CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
    curl_easy_setopt(curl, CURLOPT_XOAUTH2_BEARER, token);
    curl_easy_setopt(curl, CURLOPT_FAILONERROR, 1L);
    curl_easy_setopt(curl, CURLOPT_TIMEOUT, TIMEOUT_SECONDS);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, collect);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, answer);
    CURLcode result = curl_easy_perform(curl);
    curl_easy_cleanup(curl);
    if (result != CURLE_OK)
        return NULL;

    json_t *info = json_loadb(answer->str, answer->len, 0, NULL);
    char *owner = g_strdup(json_string_value(json_object_get(info, "email")));
    json_decref(info);
    return owner;
}
