#include "engine/desktop.h"

#include "engine/launcher_private.h"
#include "platform/display.h"
#include "platform/environment.h"
#include "platform/fs.h"
#include "platform/lock.h"
#include "platform/system.h"

#define PLAY_BELL "play"
#define CLAIM_PREFIX "window-"
/* A second lock, as one who tried the claim itself would pass for a window. */
#define PRESENCE_NAME "open"
#define PRESENCE_WAIT_MS 200

struct WindowClaim {
    Lock *lock, *presence;
    char *doorbell;
};

static char *claim_folder(Launcher *launcher, const char *dir)
{
    g_autofree char *state = system_user_folder(USER_FOLDER_STATE);
    g_autofree char *resolved = dir ? fs_resolve(dir) : g_strdup("");
    g_autofree char *usual = dir ? launcher_usual_dir(launcher) : NULL;
    g_autofree char *usual_resolved = usual ? fs_resolve(usual) : NULL;
    /* The usual folder has one window, whether or not it is named. */
    if (g_strcmp0(resolved, usual_resolved) == 0)
        *resolved = '\0';
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, resolved, -1);
    g_autofree char *name = g_strdup_printf(CLAIM_PREFIX "%.12s", hash);
    return g_build_filename(state, launcher_profile(launcher)->id, name, NULL);
}

WindowClaim *window_claim_take(Launcher *launcher, const char *dir, gboolean play)
{
    g_autofree char *folder = claim_folder(launcher, dir);
    g_autofree char *lock_path = g_build_filename(folder, "lock", NULL);
    g_autoptr(GError) error = NULL;
    g_autoptr(WindowClaim) claim = g_new0(WindowClaim, 1);

    if (fs_make_folders(folder, &error))
        claim->lock = lock_take(lock_path, &error);
    if (claim->lock) {
        g_autofree char *presence = g_build_filename(folder, PRESENCE_NAME, NULL);
        claim->presence = lock_take_within(presence, PRESENCE_WAIT_MS, NULL);
        claim->doorbell = g_steal_pointer(&folder);
        window_claim_take_play_request(claim); /* left by an earlier window */
    } else if (fail_is(error, FAIL_BUSY)) {
        g_autofree char *bell = g_build_filename(folder, play ? PLAY_BELL : "ring", NULL);
        if (!fs_save(bell, "", 0, FS_SAVE_NO_FLUSH, NULL))
            g_info("The first window could not be asked to come forward");
        return NULL;
    } else {
        /* Two windows are better than none; the game's folder has a lock of its own. */
        g_info("%s", error->message);
    }
    return g_steal_pointer(&claim);
}

const char *window_claim_doorbell(const WindowClaim *claim)
{
    return claim->doorbell;
}

gboolean window_claim_take_play_request(const WindowClaim *claim)
{
    g_autofree char *bell = g_build_filename(claim->doorbell, PLAY_BELL, NULL);
    return fs_type(bell) == FS_FILE && fs_remove(bell, NULL);
}

void window_claim_free(WindowClaim *claim)
{
    if (!claim)
        return;
    g_clear_pointer(&claim->presence, lock_release);
    g_clear_pointer(&claim->lock, lock_release);
    g_free(claim->doorbell);
    g_free(claim);
}

gboolean window_is_open(Launcher *launcher)
{
    g_autofree char *state = launcher_user_path(launcher, USER_FOLDER_STATE, NULL);
    g_auto(GStrv) names = fs_list(state, NULL);
    for (GStrv name = names; name && *name; name++) {
        g_autofree char *presence = g_build_filename(state, *name, PRESENCE_NAME, NULL);
        if (g_str_has_prefix(*name, CLAIM_PREFIX) && lock_is_held(presence))
            return TRUE;
    }
    return FALSE;
}

void desktop_prefer(const char *variable, const char *value)
{
    if (!g_getenv(variable))
        environment_override(variable, value);
}

void desktop_yield_thread(void)
{
    system_lower_thread_priority();
}

gboolean desktop_show(const char *address_or_folder, GError **error)
{
    return system_show(address_or_folder, error);
}

int desktop_dpi(void)
{
    return display_dpi();
}

gboolean desktop_has_wrappers(void)
{
    return !g_str_equal(system_platform(), PLATFORM_WINDOWS);
}

char *desktop_folder_for_game(Launcher *launcher, const char *picked)
{
    g_auto(GStrv) names = fs_list(picked, NULL);
    if (!names || !names[0] || g_strv_contains((const char *const *)names, ".outrider"))
        return g_strdup(picked);
    return g_build_filename(picked, launcher_profile(launcher)->id, NULL);
}
