/* `push` and `release`, which differ only in where their builds are named. */
#include "publisher/ops/push.h"
#include "format/ini.h"
#include "publisher/build/components.h"
#include "publisher/build/project_file.h"
#include "publisher/cli/commands.h"
#include "publisher/cli/common.h"
#include "publisher/cli/describe.h"
#include "publisher/cli/recipe_summary.h"
#include "publisher/cli/values.h"

/* clang-format off */
#define OPTIONS_OF_PUSHES \
    {"channel", "C", N_("The channel; by default the project file's")}, \
    {"notes", "LANG=FILE", N_("Release notes, in Markdown"), OPTION_REPEATS}, \
    {"exec", "PATH", N_("The game's executable, from the top of the build")}, \
    {"arg", "ARG", N_("An argument that the game always gets"), OPTION_REPEATS}, \
    {"workdir", "PATH", N_("The folder that the game starts in; by default the build's top")}, \
    {"keep", "GLOB", N_("Install these files once, and then leave them to the player"), \
     OPTION_REPEATS}, \
    {"exclude", "GLOB", N_("Leave these paths out"), OPTION_REPEATS}, \
    {"include", "GLOB", N_("Ship these paths, though they are left out by default"), \
     OPTION_REPEATS}, \
    {"component", "NAME=GLOB", N_("Make these files a component, which players may leave out"), \
     OPTION_REPEATS}, \
    {"no-default-excludes", NULL, N_("Ship all that is left out by default, such as .env")}, \
    {"code-page", "CP", N_("The encoding of an archive's names, such as 866 or 850")}, \
    {"fresh", NULL, N_("Inherit nothing from the release before")}, \
    OPTION_MANDATORY, OPTION_ROLLOUT, OPTION_AT, OPTIONS_OF_ENCRYPTION, \
    OPTIONS_OF_EFFORT, OPTION_PRIVATE, OPTION_PUBLIC, \
    OPTION_FORCE, OPTIONS_OF_WRITERS
/* clang-format on */

static Recipe *read_recipe(const Call *call)
{
    Recipe *recipe = recipe_new();
    for (RecipePart part = 0; part < RECIPE_PARTS; part++) {
        if (!recipe_part_fits(part, SCOPE_TOP))
            continue;
        const char *option = recipe_parts[part].name;
        if (recipe_parts[part].kind == RECIPE_KIND_FLAG && call_has(call, option))
            recipe_add(recipe, part, RECIPE_TRUE);
        for (const char *const *value = call_values(call, option); *value; value++)
            recipe_add(recipe, part, *value);
    }
    return recipe;
}

/* `push` has its builds and version so far. */
static gboolean publish(Call *call, const Project *project, const char *location, PushOptions push,
                        GError **error)
{
    const char *usual = project ? project->channel : NULL;
    push.channel = call_has(call, "channel") ? call_value(call, "channel") : usual;
    if (!push.channel)
        return fail(error, FAIL_USAGE, _("Give --channel, or set “channel” in %s."),
                    PROJECT_FILE_NAME);
    g_auto(Notes) notes = {0};
    if (!read_rollout(call, EFFORT_FULL, &push.rollout, error) ||
        !read_encryption(call, project, &push.rollout, error) ||
        !read_notes(call, "notes", &notes, error))
        return FALSE;
    g_autoptr(Recipe) given = read_recipe(call);
    for (const char *const *value = call_values(call, "component"); *value; value++)
        if (!recipe_add_component(given, *value, error))
            return FALSE;
    push.recipe = (RecipeSources){given, project, call_has(call, "fresh")};
    Encrypt choice = push.rollout.encrypt ? push.rollout.encrypt : push.rollout.usual_encrypt;
    push.recipe.is_secret = push.rollout.start && choice == ENCRYPT_YES;
    push.rollout.is_public |= g_strcmp0(push.channel, usual) == 0;
    push.keys = call_value(call, "keys");
    push.notes = notes;

    g_autoptr(Repository) repository = open_place_to_write(call, location, error);
    if (!repository || !check_private(call, repository, push.channel, error))
        return FALSE;
    g_autoptr(GPtrArray) recipes = g_ptr_array_new_with_free_func((GDestroyNotify)inherited_free);
    GPtrArray *results = push_run(repository, &push, recipes, error);
    for (guint i = 0; results && i < recipes->len; i++)
        recipe_summary_show(call, recipes->pdata[i]);
    return describe_published(call, repository, results);
}

static gboolean run_push(Call *call, GError **error)
{
    const PushBuild build = {call_argument(call, 1), call_value(call, "platform")};
    const PushOptions push = {.builds = &build, .count = 1, .version = call_value(call, "version")};
    g_autoptr(Project) project = NULL;
    return project_file_load(&project, error) &&
           publish(call, project, call_argument(call, 0), push, error);
}

const Command command_push = {
    .name = "push",
    .arguments = "REPO BUILD",
    .summary = N_("Publish a build as a release"),
    .description =
        N_("BUILD is a folder, or a zip, 7z or tar archive. The recipe is the project file's, or "
           "else that of the platform's latest release: --keep, --exclude and --include add to it, "
           "and other options replace their part. The first push to a channel creates it. A push "
           "that was stopped is finished by running it again."),
    .options =
        (const Option[]){
            {"version", "V", N_("The release's name, which no other build may ever have"),
             OPTION_REQUIRED},
            {"platform", "P", N_("linux-x86_64 or windows-x86_64; by default the executable's")},
            OPTIONS_OF_PUSHES,
            {0},
        },
    .examples = "outrider-publish push repo Build --keys keys --channel beta --version 1.0.0 "
                "--exec MyGame.exe --exclude server.json --keep settings.ini\n"
                "outrider-publish push s3://games/mygame build.zip --keys keys --channel stable "
                "--version 1.0.1 --notes en=notes.md --notes ru=notes.ru.md --mandatory",
    .run = run_push,
};

static gboolean list_builds(const Project *project, const char *only, GArray *builds,
                            GError **error)
{
    for (guint i = 0; i < project->platforms->len; i++) {
        const ProjectPlatform *platform = project->platforms->pdata[i];
        if (only && !g_str_equal(only, platform->name))
            continue;
        if (!platform->build)
            return ini_fail(error, project->path, platform->line,
                            _("This section lacks “%s”. Add it."), "build");
        const PushBuild build = {platform->build, platform->name};
        g_array_append_val(builds, build);
    }
    return builds->len ||
           fail(error, FAIL_USAGE,
                _("%s names no such build. Add a section [platform %s] with “build” and “exec”."),
                project->path, only ? only : PLATFORM_WINDOWS);
}

static gboolean run_release(Call *call, GError **error)
{
    g_autoptr(Project) project = NULL;
    if (!project_file_load(&project, error))
        return FALSE;
    if (!project || !project->repository)
        return fail(error, FAIL_USAGE,
                    _("This command needs %s with a “repository”, in this folder or above. "
                      "Without one, use “push”."),
                    PROJECT_FILE_NAME);
    g_autoptr(GArray) builds = g_array_new(FALSE, FALSE, sizeof(PushBuild));
    if (!list_builds(project, call_value(call, "platform"), builds, error))
        return FALSE;
    const PushOptions push = {.builds = (const PushBuild *)builds->data,
                              .count = builds->len,
                              .version = call_argument(call, 0)};
    return publish(call, project, project->repository, push, error);
}

const Command command_release = {
    .name = "release",
    .arguments = "VERSION",
    .summary = N_("Publish every platform of the project file"),
    .description = N_("outrider-publish.ini, in the working folder or above it, names the "
                      "repository, the builds and their recipes. If one build is refused or cannot "
                      "be stored, none is published. A release that was stopped is finished by "
                      "running it again."),
    .options = (const Option[]){OPTION_PLATFORMS, OPTIONS_OF_PUSHES, {0}},
    .examples = "outrider-publish release 1.2.0 --notes en=notes.md\n"
                "outrider-publish release 1.2.1 --channel stable --rollout 10",
    .run = run_release,
};
