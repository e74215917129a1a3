#include "changes.h"

#include "folder.h"

#include <string.h>

const Change changes[] = {
    {"first-install", NULL, "", "g*=1 d/a=x empty= hollow/", .downloads = 2},
    {"edit-add-drop", "g*=1 a=x b=y d/c=z", "", "g*=1 a=x2 n/e=w", .downloads = 2},
    {"only-a-drop", "g*=1 a=x d/", "", "g*=1"},
    {"swap", "g*=1 a=x b=y", "", "g*=1 a=y b=x"},
    {"rename-and-duplicate", "g*=1 a=x", "", "g*=1 d/b=x d/c=x"},
    {"exec-bits", "g*=1 a=x b*=y", "", "g*=1 a*=x b=y"},
    {"file-and-folder-trade", "g*=1 a=x b/c/d=y", "", "g*=1 a/c/d=x b=y"},
    {"links-and-the-rest-trade", "g*=1 a>g b=x c/d=y e>g f>g", "", "g*=1 a=x b>g c>g e/d=y f>a"},
    {"emptied", "g*=1 a=x b= c/d=y", "", "g*=1 a= b=x c/"},
    {"other-executable", "g*=1 a=x", "", "bin/h*=2 a=x", .downloads = 1},
    {"executables-trade", "g*=1 h*=2", "", "h*=2 g*=1 a=1"},
    {"executable-becomes-folder", "g*=1", "", "g/g*=1"},
    {"folder-becomes-executable", "g/g*=1 g/a=x", "", "g*=1"},
    {"option-stays", "g*=1 t/e**=2 a=x", "", "g*=1 t/e**=2 a=y", .downloads = 1},
    {"option-comes-and-goes", "g*=1 e**=2 f*=3 d**=4 a=x", "", "g*=1 e*=2 f**=3 n**=4 b=x"},
    {"option-and-game-trade", "g*=1 e**=2 a=x", "", "e*=2 g**=1 b=x"},
    {"option-and-folder-trade", "g*=1 e**=2 f/f**=3", "", "g*=1 e/e**=2 f**=3"},
    {"option-changes-case", "g*=1 t/e**=2 f**=3 t/a=x", "", "g*=1 T/e**=2 F**=3 T/b=x"},
    {"edited-option", "g*=1 e**=2 a=x", "e*=mine", "g*=1 e**=2 b=x", NULL, "mine", 1},
    {"option-becomes-keep", "g*=1 e**=2 a=x", "", "g*=1 e?=2 b=x", "g*=1 e=2 b=x"},
    {"case-of-files", "g*=1 a=x ёж=y", "", "G*=1 A=x ЁЖ=y2", .downloads = 1},
    {"case-of-folders", "g*=1 d/e/a=x d/e/b=y d/k?=1", "d/e/save=mine d/k=set",
     "g*=1 D/E/a=x D/E/b=z D/k?=1", "g*=1 D/E/a=x D/E/b=z D/E/save=mine D/k=set", .downloads = 1},
    {"case-and-type", "g*=1 a=x b/c=y", "", "g*=1 A/c=x B=y"},

    {"dropped-folder-with-a-save", "g*=1 d/e/a=x d/f/b=y", "d/e/save=mine", "g*=1",
     "g*=1 d/e/save=mine"},
    {"file-in-the-way", "g*=1", "d/a=mine d/b=too", "g*=1 d/a=x", "g*=1 d/a=x d/b=too", "mine", 1},
    {"file-in-the-way-of-a-folder", "g*=1", "d=mine", "g*=1 d/a=1", NULL, "mine"},
    {"save-in-a-folder-that-becomes-a-file", "g*=1 d/a=x", "d/save=mine", "g*=1 d=x", NULL, "mine"},
    {"folder-at-a-listed-file", "g*=1 a=x b=y", "a/ a/save=mine b/ b/save=too", "g*=1 a=1",
     "g*=1 a=1 b/save=too", "mine"},
    {"link-at-a-listed-folder", "g*=1 d/a=x d/k?=y", "far/a=mine d>far", "g*=2 d/a=x d/k?=z",
     "g*=2 d>far far/a=mine", .downloads = 1},
    {"link-at-a-dropped-folder", "g*=1 d/a=x", "far/a=x d>far", "g*=1 b=1",
     "g*=1 b=1 d>far far/a=x"},
    {"link-at-a-listed-file", "g*=1 a=x", "far=mine a>far", "g*=1 a=x b=1",
     "g*=1 a>far b=1 far=mine"},
    {"retargeted-link-is-dropped", "g*=1 a>g", "a>mine", "g*=1", NULL, ""},
    {"edited-file-stays", "g*=1 a=x", "a=modded", "g*=1 a=x b=1", "g*=1 a=modded b=1"},
    {"edited-file-in-a-renamed-folder", "g*=1 d/a=x", "d/a=mine", "g*=1 D/a=x", "g*=1 D/a=mine"},
    {"edited-file-is-changed", "g*=1 a=x", "a=mine", "g*=1 a=y", NULL, "mine", 1},
    {"edited-file-is-dropped", "g*=1 d/a=x", "d/a=mine", "g*=1", NULL, "mine"},
    {"edited-file-becomes-a-folder", "g*=1 a=x", "a=mine", "g*=1 a/b=1", NULL, "mine"},
    {"edited-file-in-a-folder-that-becomes-a-file", "g*=1 d/a=x", "d/a=mine", "g*=1 d=1", NULL,
     "mine"},
    {"edited-executable", "g*=1 a=x", "g*=mine", "g*=1 a=x", NULL, "mine", 1},
    {"edited-executable-in-a-folder-that-becomes-a-file", "d/g*=1", "d/g*=mine", "d*=2", NULL,
     "mine", 1},
    {"missing-files", "g*=1 a=x d/b=y e/", "a=xx -d -e", "g*=1 a=x d/b=y e/", "g*=1 a=xx d/b=y e/",
     .downloads = 1},
    {"lost-executable", "g*=1 a=x", "-g", "g*=1 a=x", .downloads = 1},
    {"lost-exec-bit", "g*=1 a*=x", "a=x", "g*=1 a*=x"},
    {"adopt", NULL, "g=1 d/a=x d/b=mine save=s", "g*=1 d/a=x d/b=y", "g*=1 d/a=x d/b=y save=s",
     "mine", 1},
    {"adopt-a-perfect-folder", NULL, "g*=1 d/a=x", "g*=1 d/a=x"},
    {"other-program-in-the-way", NULL, "g*=mine", "g*=1", NULL, "mine", 1},

    {"keep-is-not-updated", "g*=1 k?=1 j?=1", "k=mine", "g*=2 k?=2 j?=2", "g*=2 k=mine j=1",
     .downloads = 1},
    {"keep-is-not-dropped", "g*=1 d/k?=x", "", "g*=1 a=1", "g*=1 a=1 d/k=x"},
    {"keep-is-installed-when-absent", "g*=1 k?=x", "-k", "g*=1 k?=x", .downloads = 1},
    {"keep-is-already-there", "g*=1", "k=mine", "g*=1 k?=x", "g*=1 k=mine"},
    {"shipped-becomes-keep", "g*=1 a=x b=x c/d=x", "b=mine", "g*=1 a?=1 b?=1 c?=1",
     "g*=1 a=1 b=mine c=1"},
    {"keep-becomes-shipped", "g*=1 a?=x b?=y", "b=mine", "g*=1 a=1 b=1", "g*=1 a=1 b=mine"},
    {"keep-becomes-a-folder", "g*=1 a?=x", "a=mine", "g*=1 a/b=1", NULL, "mine"},
};

const gsize change_count = G_N_ELEMENTS(changes);

gboolean change_is_skipped(const Change *change)
{
    g_autofree char *all = g_strjoin(" ", change->target, change->player, change->old, NULL);
    if (system_has_links() || !strchr(all, '>'))
        return FALSE;
    g_test_skip("this system has no links");
    return TRUE;
}
