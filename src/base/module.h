// Shared libraries loaded at run time, on POSIX and Windows.
#ifndef WBI_BASE_MODULE_H
#define WBI_BASE_MODULE_H

#include "base/error.h"

typedef struct wbi_module wbi_module;
typedef void (*wbi_symbol)(void);

// `module` is a UTF-8 path, or a bare name that stands for the file worldbit_<name> beside this library.
wb_status wbi_module_load(const char *module, wbi_module **loaded);
void wbi_module_unload(wbi_module *module);

// An exported function, or NULL.
wbi_symbol wbi_module_symbol(wbi_module *module, const char *name);

#endif
