#include "platform/win32/com.h"

void com_clear(void *pointer_to_pointer)
{
    IUnknown *object = g_steal_pointer((IUnknown **)pointer_to_pointer);
    if (object)
        object->lpVtbl->Release(object);
}

HRESULT com_create(const CLSID *class_id, const IID *interface_id, void *pointer_to_pointer)
{
    /* The window's thread keeps the apartment that GTK has given it. */
    CoInitializeEx(NULL, COINIT_MULTITHREADED);
    return CoCreateInstance(class_id, NULL, CLSCTX_ALL, interface_id, pointer_to_pointer);
}
