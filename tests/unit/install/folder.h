/*
 * A game's folder in a temporary place, with a stand-in for the engine.
 *
 * A tree is written as words with spaces between them:
 *
 *   a/b=text   a file       a/b*=text   an executable one   a/b?=text   a keep file
 *   a/         a folder     a/b>target  a link
 *
 * Parent folders may be left out. The first word of a build is its executable, and each later one
 * with "**=" is that of a launch option.
 */
#pragma once

#include "install/commit/stage.h"
#include "platform/fs.h"

#define GAME "test-game"

typedef struct {
    char *top, *dir;
    GHashTable *published; /* Digest -> the text that has it */
    Progress *progress;
    guint downloads; /* contents that had to be fetched */
} Folder;

Folder *folder_new(void);
void folder_free(Folder *folder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Folder, folder_free)

/* An update that has been staged and sealed. */
typedef struct {
    Install *install;
    Manifest *target;
    Survey *survey;
    Stage *stage;
    Installed release;
} Update;

Update *update_stage(Folder *folder, const char *build, SurveyDepth depth);
void update_free(Update *update);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Update, update_free)

Manifest *folder_publish(Folder *folder, const char *build);
Install *folder_open(Folder *folder, InstallMode mode);
/* The release's version is the text of its build. */
void folder_commit(Folder *folder, const char *build, SurveyDepth depth, CommitKind kind);
void folder_update(Folder *folder, const char *build);
char *folder_path(const Folder *folder, const char *path);
/* Takes the notices, and counts those of one code. */
guint folder_notices(Folder *folder, const char *code);

/* Writes over whatever is there, as a player would. "-path" removes. */
void tree_write(const char *dir, const char *tree);
/* Every entry but ".outrider", sorted, with no keep marks. */
char *tree_read(const char *dir);
void assert_tree(const char *dir, const char *expected);
/* Every file under a folder, ".outrider" too, as absolute paths. */
GPtrArray *tree_files(const char *dir);
gboolean tree_holds_text(const char *dir, const char *text);
/* A random build over so few names that any two share paths, contents, and names but for case. */
char *tree_random(GRand *random, gboolean with_keep);

/* FALSE on Windows, where trees are read without exec bits and must have no links. */
gboolean system_has_links(void);
/* How many random rounds to run: fewer on Windows, as each file call is slow under Wine. */
int rounds_of(int usual);
