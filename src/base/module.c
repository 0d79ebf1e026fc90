// Shared libraries loaded at run time.
#if defined(__linux__) && !defined(_GNU_SOURCE)
#define _GNU_SOURCE // NOLINT: for dladdr
#endif

#include "base/module.h"

#include <stdio.h>
#include <string.h>

#ifdef WB_STATIC

// A side module would bring the shared library with it, which knows none of this copy's handles.
wb_status wbi_module_load(const char *module, wbi_module **loaded) {
    *loaded = NULL;
    return wbi_fail(WB_ERROR_STATE,
                    "cannot load the module %s into a program that links Worldbit statically: link the shared library, "
                    "or compile the module's plugins in and add them with wb_plugin_add",
                    module);
}

void wbi_module_unload(wbi_module *module) {
    (void)module;
}

wbi_symbol wbi_module_symbol(wbi_module *module, const char *name) {
    (void)module;
    (void)name;
    return NULL;
}

#else

enum { LONGEST_PATH = 4096 };

// Its address tells the system which library this is.
static const char landmark = 0;

#ifdef _WIN32

#include "base/win32.h"

#define SUFFIX ".dll"
#define SEPARATORS "/\\"

static bool own_path(char *path) {
    HMODULE self;
    wchar_t wide[LONGEST_PATH];
    DWORD by_address = GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT;
    return GetModuleHandleExA(by_address, &landmark, &self) && GetModuleFileNameW(self, wide, LONGEST_PATH) &&
           WideCharToMultiByte(CP_UTF8, 0, wide, -1, path, LONGEST_PATH, NULL, NULL);
}

static wb_status load_file(const char *path, wbi_module **loaded) {
    wbi_wide_path wide;
    *loaded = NULL;
    if (!wbi_wide_path_from(&wide, path)) return wbi_win32_failure("load the module", path);
    // Windows would otherwise report a damaged file in a dialog, and wait.
    DWORD mode = 0;
    SetThreadErrorMode(SEM_FAILCRITICALERRORS, &mode);
    *loaded = (wbi_module *)LoadLibraryExW(wide.text, NULL, LOAD_WITH_ALTERED_SEARCH_PATH);
    wb_status status = *loaded ? WB_OK : wbi_win32_failure("load the module", path);
    SetThreadErrorMode(mode, NULL);
    return status;
}

void wbi_module_unload(wbi_module *module) {
    FreeLibrary((HMODULE)module);
}

wbi_symbol wbi_module_symbol(wbi_module *module, const char *name) {
    return (wbi_symbol)GetProcAddress((HMODULE)module, name);
}

#else

#include <dlfcn.h>

#ifdef __APPLE__
#define SUFFIX ".dylib"
#else
#define SUFFIX ".so"
#endif
#define SEPARATORS "/"

static bool own_path(char *path) {
    Dl_info self;
    return dladdr(&landmark, &self) && snprintf(path, LONGEST_PATH, "%s", self.dli_fname) < LONGEST_PATH;
}

static wb_status load_file(const char *path, wbi_module **loaded) {
    *loaded = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    return *loaded ? WB_OK : wbi_fail(WB_ERROR_IO, "cannot load the module %s: %s", path, dlerror());
}

void wbi_module_unload(wbi_module *module) {
    dlclose(module);
}

wbi_symbol wbi_module_symbol(wbi_module *module, const char *name) {
    void *address = dlsym(module, name);
    wbi_symbol symbol;
    memcpy((void *)&symbol, (const void *)&address, sizeof symbol);
    return symbol;
}

#endif

wb_status wbi_module_load(const char *module, wbi_module **loaded) {
    if (strpbrk(module, SEPARATORS)) return load_file(module, loaded);
    char path[LONGEST_PATH];
    // A file name alone would send the system through its search path.
    bool is_file = strchr(module, '.') != NULL;
    size_t folder = !is_file && own_path(path) ? strlen(path) : 0;
    while (folder && !strchr(SEPARATORS, path[folder - 1])) folder--;
    size_t room = sizeof path - folder;
    int length = snprintf(path + folder, room, "%s%s%s%s", folder ? "" : "./", is_file ? "" : "worldbit_", module,
                          is_file ? "" : SUFFIX);
    if (length < 0 || (size_t)length >= room) return wbi_fail(WB_ERROR_IO, "the module's name is too long: %s", module);
    return load_file(path, loaded);
}

#endif
