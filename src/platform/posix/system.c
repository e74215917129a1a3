#include "platform/system.h"

#include "base/parallel.h"
#include "platform/backend.h"
#include "platform/common.h"
#include "platform/display.h"
#include "platform/environment.h"
#include "platform/fs.h"
#include "platform/process.h"

#include <errno.h>
#include <malloc.h>
#include <pwd.h>
#include <sys/auxv.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <sys/utsname.h>
#include <unistd.h>

#define BACKGROUND_NICENESS 5

#define PASSWD_BUFFER_SIZE 16384

const char *system_platform(void)
{
    return "linux-" HOST_CPU;
}

const char *system_program_suffix(void)
{
    return "";
}

void system_share_heaps(void)
{
    /* By default glibc gives each thread an arena, which keeps the megabytes that it last freed. */
#ifdef M_ARENA_MAX
    mallopt(M_ARENA_MAX, (int)parallel_cores());
#endif
}

char *system_description(void)
{
    g_autofree char *distribution = g_get_os_info(G_OS_INFO_KEY_PRETTY_NAME);
    struct utsname kernel = {0};
    uname(&kernel);
    return g_strdup_printf("%s, %s %s %s", distribution ? distribution : "Linux", kernel.sysname,
                           kernel.release, kernel.machine);
}

char *system_executable(void)
{
    char *path = g_file_read_link("/proc/self/exe", NULL);
    /* A chroot may have no /proc. */
    return path ? path : fs_resolve(GSIZE_TO_POINTER(getauxval(AT_EXECFN)));
}

/* GLib believes an empty or relative HOME, which would scatter sessions over working folders. */
static char *home_folder(void)
{
    if (g_path_is_absolute(g_get_home_dir()))
        return g_strdup(g_get_home_dir());
    char buffer[PASSWD_BUFFER_SIZE];
    struct passwd entry;
    struct passwd *found = NULL;
    getpwuid_r(getuid(), &entry, buffer, sizeof buffer, &found);
    return g_strdup(found && g_path_is_absolute(found->pw_dir) ? found->pw_dir : "/");
}

char *system_user_folder(UserFolder kind)
{
    static const char *const under_home[] = {
        [USER_FOLDER_CONFIG] = ".config",
        [USER_FOLDER_DATA] = ".local/share",
        [USER_FOLDER_CACHE] = ".cache",
        [USER_FOLDER_STATE] = ".local/state",
    };
    const char *chosen = user_folder_chosen(kind);
    if (chosen)
        return g_build_filename(chosen, "outrider", NULL);
    g_autofree char *home = home_folder();
    return g_build_filename(home, under_home[kind], "outrider", NULL);
}

ProxyLookup *proxy_lookup_start(const char *url)
{
    return NULL;
}

const char *proxy_lookup_answer(ProxyLookup *lookup)
{
    return NULL;
}

void proxy_lookup_free(ProxyLookup *lookup)
{
}

const char *system_ca_file(void)
{
    static const char *const bundles[] = {
        "/etc/ssl/certs/ca-certificates.crt",                /* Debian, Ubuntu, Arch, SteamOS */
        "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem", /* Fedora */
        "/etc/ssl/ca-bundle.pem",                            /* openSUSE */
        "/etc/ssl/cert.pem",
    };
    for (gsize i = 0; i < G_N_ELEMENTS(bundles); i++)
        if (access(bundles[i], R_OK) == 0)
            return bundles[i];
    return NULL;
}

void system_random(void *buffer, gsize size)
{
    for (gsize done = 0; done < size;) {
        ssize_t got = TEMP_FAILURE_RETRY(getrandom((char *)buffer + done, size - done, 0));
        if (got < 0)
            g_error("getrandom: %s", g_strerror(errno));
        done += (gsize)got;
    }
}

gboolean system_show(const char *address_or_folder, GError **error)
{
    g_autofree char *opener = process_find_program("xdg-open");
    if (!opener || !is_showable(address_or_folder))
        return fail_to_show(error, address_or_folder);
    g_auto(GStrv) environment = environment_of_user();
    ProcessOptions options = {
        .arguments = (const char *[]){opener, address_or_folder, NULL},
        .environment = (const char *const *)environment,
        .output = PROCESS_OUTPUT_DISCARD,
    };
    g_autoptr(Process) process = process_start(&options, error);
    return process != NULL;
}

int display_dpi(void)
{
    return 0;
}

/* On Linux, "this process" is the calling thread alone. */
void system_lower_thread_priority(void)
{
    setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + BACKGROUND_NICENESS);
}
