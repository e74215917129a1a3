/*
 * The project file, in which a studio states its repository, its builds and their recipes.
 *
 * Unlike a profile it is strict: a line that was skipped could be the one that keeps a secret out
 * of a release, so every unknown name is an error.
 */
#pragma once

#include "format/recipe.h"

#define PROJECT_FILE_NAME "outrider-publish.ini"
#define PROJECT_MAX_SIZE (1u << 20)

typedef struct {
    const char *name; /* PLATFORM_LINUX or PLATFORM_WINDOWS */
    guint line;       /* of its section, or of the first that names it */
    gboolean stated;  /* its own section has been read */
    char *build;      /* or NULL */
    Recipe *recipe;   /* what the sections that name it say */
} ProjectPlatform;

/* Paths are joined to the file's folder. A value that the file does not give is NULL. */
typedef struct {
    char *path;
    char *repository, *keys, *channel;
    char *encrypt;        /* RECIPE_TRUE or "false": the choice for scheduled releases */
    Recipe *recipe;       /* what the other sections say for every platform */
    GPtrArray *platforms; /* ProjectPlatform */
} Project;

/* FAIL_USAGE, with the line of the mistake. */
Project *project_parse(GBytes *bytes, const char *path, GError **error);
void project_free(Project *project);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Project, project_free)

/* NULL when `project` is NULL, or has no section for that platform. */
const ProjectPlatform *project_platform(const Project *project, const char *name);
/* The text of a new file, with examples to fill in. */
char *project_template(const char *repository, const char *keys, const char *channel);
