#include "platform/metered.h"

#include "platform/win32/com.h"

#include <initguid.h>
#include <netlistmgr.h>

gboolean connection_is_metered(void)
{
    const DWORD costly = NLM_CONNECTION_COST_FIXED | NLM_CONNECTION_COST_VARIABLE |
                         NLM_CONNECTION_COST_OVERDATALIMIT | NLM_CONNECTION_COST_ROAMING;
    com_auto INetworkCostManager *manager = NULL;
    DWORD cost = 0;
    return SUCCEEDED(com_create(&CLSID_NetworkListManager, &IID_INetworkCostManager, &manager)) &&
           SUCCEEDED(manager->lpVtbl->GetCost(manager, &cost, NULL)) && (cost & costly);
}
