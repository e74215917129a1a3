/*
 * A recipe: how a build becomes a release. Each part is a list of strings, and has one name as an
 * option of `push`, as a key of the project file and in JSON. A new part is a row of recipe_parts.
 *
 * Components, launch options and prerequisites are named sections, each with parts of its own.
 */
#pragma once

#include "base/fail.h"
#include "format/texts.h"

#define RECIPE_MAX_SIZE (16u << 20)
#define RECIPE_MAX_VALUES 50000 /* of one part */
#define RECIPE_MAX_SECTIONS 200
#define RECIPE_MAX_TITLE 100 /* characters */
#define RECIPE_TRUE "true"

typedef enum {
    RECIPE_EXEC,
    RECIPE_ARG,
    RECIPE_WORKDIR,
    RECIPE_KEEP,
    RECIPE_EXCLUDE,
    RECIPE_INCLUDE,
    RECIPE_NO_DEFAULT_EXCLUDES,
    RECIPE_CODE_PAGE,
    RECIPE_FILES,
    RECIPE_LANGUAGE,
    RECIPE_DEFAULT,
    RECIPE_VERSION,
    RECIPE_ELEVATE,
    RECIPE_SUCCESS,
    RECIPE_RESTART,
    RECIPE_PARTS,
} RecipePart;

/* Where a part stands: in the recipe itself, or in a section of one kind. */
typedef enum {
    SCOPE_TOP,
    SCOPE_COMPONENT,
    SCOPE_LAUNCH,
    SCOPE_PREREQUISITE,
    SCOPES,
} RecipeScope;

typedef enum {
    RECIPE_KIND_TEXT,  /* one value */
    RECIPE_KIND_FLAG,  /* one value: RECIPE_TRUE, or another for false */
    RECIPE_KIND_WORDS, /* a list in order, which is replaced whole */
    RECIPE_KIND_GLOBS, /* a set, which is added to */
    RECIPE_KIND_CODES, /* exit codes, replaced whole */
} RecipeKind;

typedef struct {
    const char *name;
    RecipeKind kind;
    guint scopes;         /* 1 << RecipeScope, for each that it may stand in */
    gboolean in_manifest; /* at the top: the manifest holds it, so the recipe's document does not */
} RecipePartInfo;

extern const RecipePartInfo recipe_parts[RECIPE_PARTS];
/* The first word of a section's heading: "component". */
extern const char *const recipe_scope_names[SCOPES];

typedef struct Recipe Recipe;

typedef struct {
    RecipeScope scope;
    char *name;   /* a valid NAME_KEY */
    Texts *title; /* what players read; may be NULL */
    Recipe *parts;
} RecipeSection;

gboolean recipe_part_fits(RecipePart part, RecipeScope scope);
/* A value of RECIPE_KIND_CODES: decimal, negative as Windows shows some, or after "0x". */
gboolean recipe_read_code(const char *text, guint32 *code);

Recipe *recipe_new(void);
void recipe_free(Recipe *recipe);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Recipe, recipe_free)

/* Ends with NULL, and is never NULL itself. */
const char *const *recipe_values(const Recipe *recipe, RecipePart part);
/* The first value, or NULL. */
const char *recipe_value(const Recipe *recipe, RecipePart part);
gboolean recipe_flag(const Recipe *recipe, RecipePart part);
gboolean recipe_has(const Recipe *recipe, RecipePart part, const char *value);

/* Appends to a list, or sets a part that has one value. */
void recipe_add(Recipe *recipe, RecipePart part, const char *value);
void recipe_unset(Recipe *recipe, RecipePart part);

/* RecipeSection, in the order in which they were first named. */
const GPtrArray *recipe_sections(const Recipe *recipe);
/* NULL when there is none. `recipe` may be NULL. */
const RecipeSection *recipe_find_section(const Recipe *recipe, RecipeScope scope, const char *name);
/* Makes the section if there is none. */
RecipeSection *recipe_section(Recipe *recipe, RecipeScope scope, const char *name);
void recipe_drop_sections(Recipe *recipe, RecipeScope scope);

/*
 * Adds the globs of `top`, and takes each other part that it has; sections of one name are merged
 * in the same way. `top` may be NULL.
 */
void recipe_overlay(Recipe *recipe, const Recipe *top);

/* The three below concern the recipe's document: the sections, and the parts that the manifest
 * lacks. */

gboolean recipe_documents_equal(const Recipe *a, const Recipe *b);
/* `salt` keeps the document's hash from being guessed. */
GBytes *recipe_write(const Recipe *recipe, const char *salt);
Recipe *recipe_parse(GBytes *bytes, GError **error);
