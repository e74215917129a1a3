#include "engine/play/launch_command.h"

#include "engine/desktop.h"
#include "engine/launch_line.h"
#include "format/selection.h"
#include "platform/environment.h"
#include "platform/process.h"

#include <string.h>

/* The profile was checked when it was read. NULL for no text. */
static GStrv split(const char *text)
{
    GStrv words = NULL;
    return text && g_shell_parse_argv(text, NULL, &words, NULL) ? words : NULL;
}

static void add_all(GStrvBuilder *command, const char *const *words)
{
    if (words)
        g_strv_builder_addv(command, (const char **)words);
}

/* Split first and filled in after, so that no token can become two arguments. */
static void add_token(GStrvBuilder *command, const char *pattern, const AccessToken *token)
{
    g_auto(GStrv) words = token ? split(pattern) : NULL;
    for (GStrv word = words; word && *word; word++) {
        g_autoptr(GString) argument = g_string_new(*word);
        g_string_replace(argument, "{token}", token->text, 0);
        g_strv_builder_add(command, argument->str);
    }
}

/* The inner one first. As in Steam, the arguments are a wrapper too when they name the command. */
static GStrv list_wrappers(Launcher *launcher)
{
    g_autofree char *arguments = launcher_setting(launcher, SETTING_ARGUMENTS);
    g_autofree char *wrapper = launcher_setting(launcher, SETTING_WRAPPER);
    g_autoptr(GStrvBuilder) lines = g_strv_builder_new();
    if (arguments && launch_line_has_command(arguments))
        g_strv_builder_add(lines, arguments);
    if (wrapper)
        g_strv_builder_add(lines, wrapper);
    return g_strv_builder_end(lines);
}

static gboolean uses_shell(const char *wrapper)
{
    return desktop_has_wrappers() && launch_line_needs_shell(wrapper);
}

/* A relative path, such as a mod loader's ./run.sh, starts at the game's folder. */
static char *find_wrapper(const char *name, const char *dir)
{
    gboolean relative = strpbrk(name, "/" G_DIR_SEPARATOR_S) && !g_path_is_absolute(name);
    g_autofree char *path = relative ? g_build_filename(dir, name, NULL) : g_strdup(name);
    return process_find_program(path);
}

static GStrv wrap(const char *wrapper, const char *const *inner, const char *dir, GError **error)
{
    g_auto(GStrv) command = uses_shell(wrapper) ? launch_line_through_shell(wrapper, inner)
                                                : launch_line_wrap(wrapper, inner);
    if (g_str_equal(command[0], inner[0]))
        return g_steal_pointer(&command);
    char *program = find_wrapper(command[0], dir);
    if (!program)
        return fail_null(
            error, FAIL_USAGE,
            _("The wrapper “%s” was not found. Install it, or clear it in the settings."),
            command[0]);
    g_free(command[0]);
    command[0] = program;
    return g_steal_pointer(&command);
}

GStrv launch_command_arguments(Launcher *launcher, const LaunchCommand *launch, GError **error)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    const LaunchEntry *option = launch->option;
    g_autofree char *program = g_build_filename(
        launch->dir, option ? option->executable : launch->manifest->executable, NULL);
    g_autofree char *setting = launcher_setting(launcher, SETTING_ARGUMENTS);
    g_auto(GStrv) own =
        setting && !launch_line_has_command(setting) ? launch_line_split(setting) : NULL;
    g_strv_builder_add(words, program);
    add_all(words, option ? (const char *const *)option->arguments : launch->manifest->arguments);
    add_all(words, (const char *const *)launch->settings->arguments);
    add_token(words, launcher_profile(launcher)->token_argument, launch->token);
    add_all(words, (const char *const *)own);
    add_all(words, launch->arguments);

    GStrv command = g_strv_builder_end(words);
    g_auto(GStrv) wrappers = list_wrappers(launcher);
    for (GStrv wrapper = wrappers; command && *wrapper; wrapper++) {
        g_auto(GStrv) inner = command;
        command = wrap(*wrapper, (const char *const *)inner, launch->dir, error);
    }
    return command;
}

/* A NULL value unsets, so that nothing of an outer launcher's session comes through. */
static GStrv set(GStrv environment, const char *name, const char *value)
{
    return value ? g_environ_setenv(environment, name, value, TRUE)
                 : g_environ_unsetenv(environment, name);
}

static GStrv set_all(GStrv environment, GStrv entries)
{
    for (GStrv entry = entries; entry && *entry; entry++) {
        g_auto(GStrv) parts = g_strsplit(*entry, "=", 2);
        environment = set(environment, parts[0], parts[1]);
    }
    return environment;
}

static GStrv set_wrappers_variables(GStrv environment, Launcher *launcher)
{
    g_auto(GStrv) wrappers = list_wrappers(launcher);
    for (guint i = g_strv_length(wrappers); i-- > 0;) {
        g_auto(GStrv) variables =
            uses_shell(wrappers[i]) ? NULL : launch_line_variables(wrappers[i]);
        environment = set_all(environment, variables);
    }
    return environment;
}

GStrv launch_command_environment(Launcher *launcher, const LaunchCommand *launch)
{
    GStrv environment = set_all(environment_of_user(), launch->settings->environment);
    const AccessToken *token = launch->token;
    g_autofree char *expires =
        token && token->expires ? g_strdup_printf("%" G_GINT64_FORMAT, token->expires) : NULL;
    environment = set(environment, "OUTRIDER_TOKEN", token ? token->text : NULL);
    environment = set(environment, "OUTRIDER_TOKEN_EXPIRES", expires);
    environment = set(environment, "OUTRIDER_TOKEN_FILE", launch->token_file);
    environment = set(environment, "OUTRIDER_STATUS_FILE", launch->status_file);
    environment = set(environment, "OUTRIDER_LANG", launcher_language(launcher));
    environment = set(environment, "OUTRIDER_CHANNEL", launch->release->channel);
    environment = set(environment, "OUTRIDER_VERSION", launch->release->version);
    g_auto(GStrv) components = manifest_component_names(launch->manifest);
    g_autofree char *names = g_strjoinv(",", components);
    environment = set(environment, "OUTRIDER_COMPONENTS", names);
    return set_wrappers_variables(environment, launcher);
}
