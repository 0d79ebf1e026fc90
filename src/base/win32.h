// What the Windows halves of this folder share: UTF-8 paths in the system's terms, and its errors in words.
#ifndef WBI_BASE_WIN32_H
#define WBI_BASE_WIN32_H

#include "base/error.h"

#ifdef _WIN32

#define WIN32_LEAN_AND_MEAN
#include <wchar.h>
#include <windows.h>

enum { WBI_WIDE_PATH_SIZE = 4096, WBI_WIDE_PATH_SPARE = 64 };

// An absolute path that is not bound by MAX_PATH. WBI_WIDE_PATH_SPARE more characters can be put after it.
typedef struct wbi_wide_path {
    wchar_t text[WBI_WIDE_PATH_SIZE];
} wbi_wide_path;

// These two fail as Windows does: with false, and the cause in GetLastError.
bool wbi_wide_path_from(wbi_wide_path *wide, const char *path);

// Follows the links in the path of something that exists, and gives its names their true case.
bool wbi_wide_path_resolve(wbi_wide_path *wide);

// Whether it names a pipe or a device, such as NUL.
bool wbi_wide_path_is_device(const wbi_wide_path *wide);

// Sets the last error to "cannot <action> <path>", with the words of GetLastError. It gives WB_ERROR_IO.
wb_status wbi_win32_failure(const char *action, const char *path);

#endif

#endif
