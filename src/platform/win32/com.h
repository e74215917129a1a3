/* COM objects that release themselves. */
#pragma once

#include "platform/win32/api.h"

#include <objbase.h>

/* `com_auto ITaskFolder *folder = NULL;` releases what is put in it. */
#define com_auto __attribute__((cleanup(com_clear)))
void com_clear(void *pointer_to_pointer);

/* Joins the calling thread to COM for good, if it has not joined yet, and makes an object. */
HRESULT com_create(const CLSID *class_id, const IID *interface_id, void *pointer_to_pointer);
