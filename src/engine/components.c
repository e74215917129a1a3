#include "engine/components.h"

#include "engine/component_choice.h"
#include "format/selection.h"
#include "install/commit/stage.h"

GStrv launcher_installed_components(Launcher *launcher)
{
    g_autoptr(Install) install = launcher_open_install(launcher, INSTALL_LOOK, NULL, NULL);
    g_autoptr(Manifest) manifest = install ? install_require_manifest(install, NULL) : NULL;
    return manifest ? manifest_component_names(manifest) : g_new0(char *, 1);
}

static void note_all(ChannelSelection *selection, const char *const *names, gboolean added)
{
    for (; names && *names; names++) {
        g_hash_table_insert(selection->components, g_strdup(*names), GINT_TO_POINTER(added));
        g_info("the component %s is %s", *names, added ? "chosen" : "left out");
    }
}

gboolean launcher_choose_components(Launcher *launcher, const char *const *added,
                                    const char *const *removed, Progress *progress, GError **error)
{
    g_autoptr(Install) install = launcher_open_install(launcher, INSTALL_CREATE, progress, error);
    if (!install)
        return FALSE;
    g_autoptr(ChannelSelection) selection = channel_selection_load(launcher, install);
    note_all(selection, added, TRUE);
    note_all(selection, removed, FALSE);
    if (!channel_selection_save(selection, launcher, install, error))
        return FALSE;
    /* No commit will come for a download that the player has thought better of. */
    g_autoptr(Manifest) manifest = install_require_manifest(install, NULL);
    return !manifest ||
           component_choice_omitted(launcher, install, selection, manifest) != manifest->omitted ||
           stage_drop(install, &manifest->id, error);
}
