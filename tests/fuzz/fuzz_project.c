/* The project file, and the recipe's document. */
#include "format/project.h"
#include "fuzz.h"

#include <string.h>

void fuzz_seed(GPtrArray *seeds)
{
    static const char *const texts[] = {
        "[project]\nrepository = s3://games/cards\nkeys = ..\\keys ; ours\nchannel = beta\n"
        "keep = “a, b.ini”\nexclude = *.log\nno_default_excludes = no\n\n"
        "[platform windows-x86_64]\nbuild = Build/Windows\nexec = Cards.exe\narg = '-x'\n",
        "{\"format\":1,\"salt\":\"00\",\"keep\":[\"*.ini\",\"saves/\"],\"code-page\":[\"866\"]}",
        "[project]\nexec = g\n[platform linux-x86_64]\n[launch safe]\nname = Safe\n"
        "name[ru] = Тихо\narg = -x\n[Launch \"safe\" linux-x86_64]\nexec = e\nworkdir = w\n"
        "[prerequisite vc]\nexec = r/vc.exe\nversion = 14\nelevate = yes\nsuccess = 0, 0x666\n"
        "restart = -2147021886\n",
        "{\"format\":1,\"launch\":[{\"name\":\"safe\",\"title\":{\"en\":\"Safe\"},\"arg\":[\"-x\"]}"
        "],"
        "\"prerequisite\":[{\"name\":\"vc\",\"exec\":[\"vc.exe\"],\"restart\":[\"3010\"]}]}",
    };
    for (gsize i = 0; i < G_N_ELEMENTS(texts); i++)
        g_ptr_array_add(seeds, g_bytes_new_static(texts[i], strlen(texts[i])));
}

static void assert_stable(const Recipe *recipe)
{
    g_autoptr(GBytes) bytes = recipe_write(recipe, "salt");
    g_autoptr(Recipe) again = recipe_parse(bytes, NULL);
    g_assert_true(again && recipe_documents_equal(recipe, again));
}

void fuzz_one(GBytes *input)
{
    g_autoptr(Recipe) stored = recipe_parse(input, NULL);
    if (stored)
        assert_stable(stored);

    g_autoptr(GError) error = NULL;
    g_autoptr(Project) project = project_parse(input, "game/" PROJECT_FILE_NAME, &error);
    if (!project) {
        g_assert_error(error, FAIL_DOMAIN, FAIL_USAGE);
        g_assert_true(g_utf8_validate(error->message, -1, NULL));
        return;
    }
    for (guint i = 0; i < project->platforms->len; i++) {
        const ProjectPlatform *platform = project->platforms->pdata[i];
        g_autoptr(Recipe) recipe = recipe_new();
        recipe_overlay(recipe, project->recipe);
        recipe_overlay(recipe, platform->recipe);
        g_assert_nonnull(recipe_value(recipe, RECIPE_EXEC));
        assert_stable(recipe);
    }
}
