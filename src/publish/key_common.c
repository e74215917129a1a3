#include "publish/key_common.h"

gboolean finish_root(Call *call, const Repository *repository, guint before)
{
    guint version = repository->root->version;
    if (version == before)
        call_say(call, _("Root %u says so already, and stays."), version);
    else
        call_say(call,
                 _("Launchers take root %u when they next look for an update. Sync your mirrors, "
                   "and take the root keys offline again."),
                 version);
    call_set_number(call, "root", version);
    call_set_flag(call, "changed", version != before);
    return finish_writing(call);
}
