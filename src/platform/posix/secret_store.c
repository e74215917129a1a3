/*
 * The Secret Service, through libsecret.
 *
 * The library brings GIO, D-Bus and libgcrypt with it, so it is loaded only when a secret is
 * wanted. Each call runs on a thread that we can walk away from, as a keyring may never answer.
 */
#include "platform/backend.h"
#include "platform/common.h"
#include "platform/posix/session_bus.h"

#include <dlfcn.h>
#include <libsecret/secret.h>

#define PATIENCE_MS 2000

/* A function of the loaded library, with the type that its header gives. */
#define LOADED(library, function) ((__typeof__(function) *)dlsym(library, #function))

static const SecretSchema schema = {
    .name = "org.outrider.Secret",
    .attributes = {{"name", SECRET_SCHEMA_ATTRIBUTE_STRING}},
};

typedef enum {
    ASK_STORE,
    ASK_LOOK_UP,
    ASK_CLEAR,
} Ask;

/* Shared between the caller and the thread, either of which may be the last to hold it. */
typedef struct {
    Ask ask;
    char *name;
    char *secret;
    gboolean answered;
} KeyringRequest;

static void request_clear(gpointer data)
{
    KeyringRequest *request = data;
    g_free(request->name);
    g_free(request->secret);
}

static void request_unref(KeyringRequest *request)
{
    g_atomic_rc_box_release_full(request, request_clear);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(KeyringRequest, request_unref)

static void call_library(void *library, KeyringRequest *request, GError **error)
{
    g_autofree char *label = g_strconcat("Outrider: ", request->name, NULL);
    switch (request->ask) {
    case ASK_STORE:
        request->answered = LOADED(library, secret_password_store_sync)(
            &schema, NULL, label, request->secret, NULL, error, "name", request->name, NULL);
        return;
    case ASK_LOOK_UP:
        request->secret = LOADED(library, secret_password_lookup_sync)(&schema, NULL, error, "name",
                                                                       request->name, NULL);
        break;
    case ASK_CLEAR:
        LOADED(library, secret_password_clear_sync)
        (&schema, NULL, error, "name", request->name, NULL);
        break;
    }
    request->answered = *error == NULL;
}

static void serve(gpointer data)
{
    KeyringRequest *request = data;
    g_autoptr(GError) error = NULL;
    /* Never unloaded: it registers GObject types. */
    void *library = dlopen("libsecret-1.so.0", RTLD_LAZY);
    if (library)
        call_library(library, request, &error);
    if (!request->answered)
        g_info("No keyring: %s", error ? error->message : "libsecret is not installed");
}

/* NULL unless the keyring answered in time. */
static KeyringRequest *ask_keyring(Ask ask, const char *name, const char *secret)
{
    if (!session_bus_exists())
        return NULL;
    g_autoptr(KeyringRequest) request = g_atomic_rc_box_new(KeyringRequest);
    *request = (KeyringRequest){
        .ask = ask,
        .name = g_strdup(name),
        .secret = g_strdup(secret),
    };
    if (!run_abandonable(serve, request, request_clear, PATIENCE_MS)) {
        g_info("The keyring did not answer in time");
        return NULL;
    }
    return request->answered ? g_steal_pointer(&request) : NULL;
}

char *backend_secret_seal(const char *name, const char *secret)
{
    g_autoptr(KeyringRequest) request = ask_keyring(ASK_STORE, name, secret);
    return request ? g_strdup("keyring") : NULL;
}

char *backend_secret_unseal(const char *name, const char *receipt, GError **error)
{
    g_autoptr(KeyringRequest) request = ask_keyring(ASK_LOOK_UP, name, NULL);
    if (!request)
        return fail_null(error, FAIL_BUSY,
                         _("The keyring that holds your sign-in does not answer. Unlock it, or "
                           "sign in again."));
    return g_steal_pointer(&request->secret);
}

void backend_secret_forget(const char *name)
{
    g_autoptr(KeyringRequest) request = ask_keyring(ASK_CLEAR, name, NULL);
    if (!request)
        g_info("A forgotten secret stays in the keyring");
}
