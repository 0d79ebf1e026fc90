// Paths and errors on Windows.
#include "base/win32.h"

#ifdef _WIN32

#include <string.h>

// A path that starts with \\?\ goes to the file system as it is, at any length. \\.\ leads to the devices.
static bool starts_with(const wchar_t *text, const wchar_t *prefix) {
    return wcsncmp(text, prefix, wcslen(prefix)) == 0;
}

static bool fits(DWORD length, DWORD room) {
    if (length >= room) SetLastError(ERROR_FILENAME_EXCED_RANGE);
    return length > 0 && length < room;
}

// Puts `prefix` in place of the first `dropped` characters.
static void set_prefix(wchar_t *text, size_t dropped, const wchar_t *prefix) {
    size_t length = wcslen(prefix);
    memmove(text + length, text + dropped, (wcslen(text + dropped) + 1) * sizeof *text);
    memcpy(text, prefix, length * sizeof *text);
}

bool wbi_wide_path_from(wbi_wide_path *wide, const char *path) {
    enum { LONGEST_PREFIX = 8, ROOM = WBI_WIDE_PATH_SIZE - WBI_WIDE_PATH_SPARE - LONGEST_PREFIX };
    // The name of a folder must leave room for a file name of 12 characters.
    enum { LONGEST_PLAIN = MAX_PATH - 12 - WBI_WIDE_PATH_SPARE };
    wbi_wide_path given;
    if (!MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, given.text, WBI_WIDE_PATH_SIZE)) {
        if (GetLastError() == ERROR_INSUFFICIENT_BUFFER) SetLastError(ERROR_FILENAME_EXCED_RANGE);
        return false;
    }
    DWORD length = GetFullPathNameW(given.text, ROOM, wide->text, NULL);
    if (!fits(length, ROOM)) return false;
    if (length < LONGEST_PLAIN || starts_with(wide->text, L"\\\\?\\") || starts_with(wide->text, L"\\\\.\\"))
        return true;
    bool is_share = starts_with(wide->text, L"\\\\");
    set_prefix(wide->text, is_share ? 2 : 0, is_share ? L"\\\\?\\UNC\\" : L"\\\\?\\");
    return true;
}

static bool leads_through_link(wchar_t *path) {
    wchar_t *drive_end = wcsstr(path, L":\\");
    for (wchar_t *end = drive_end ? drive_end + 2 : path + 1; end[-1]; end++) {
        wchar_t next = *end;
        if (next && next != L'\\') continue;
        *end = 0;
        DWORD attributes = GetFileAttributesW(path);
        *end = next;
        if (attributes != INVALID_FILE_ATTRIBUTES && attributes & FILE_ATTRIBUTE_REPARSE_POINT) return true;
    }
    return false;
}

bool wbi_wide_path_resolve(wbi_wide_path *wide) {
    enum { ROOM = WBI_WIDE_PATH_SIZE - WBI_WIDE_PATH_SPARE };
    HANDLE handle = CreateFileW(wide->text, 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                                OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
    if (handle == INVALID_HANDLE_VALUE) return false;
    wbi_wide_path resolved;
    bool found = fits(GetFinalPathNameByHandleW(handle, resolved.text, ROOM, FILE_NAME_NORMALIZED), ROOM);
    DWORD cause = GetLastError();
    CloseHandle(handle);
    if (found) *wide = resolved;
    // RAM disks, and Wine beyond MAX_PATH, cannot name an open file. A path without links needs no answer.
    found = found || !leads_through_link(wide->text);
    SetLastError(cause);
    return found;
}

bool wbi_wide_path_is_device(const wbi_wide_path *wide) {
    const wchar_t *text = wide->text;
    return starts_with(text, L"\\\\.\\") && !(text[4] && starts_with(text + 5, L":\\"));
}

wb_status wbi_win32_failure(const char *action, const char *path) {
    DWORD code = GetLastError();
    if (code == ERROR_NO_UNICODE_TRANSLATION)
        return wbi_fail(WB_ERROR_IO, "cannot %s %s: the path is not UTF-8", action, path);
    enum { LONGEST_CAUSE = 256 };
    wchar_t wide[LONGEST_CAUSE];
    char cause[3 * LONGEST_CAUSE] = "";
    DWORD on_one_line = FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS | FORMAT_MESSAGE_MAX_WIDTH_MASK;
    DWORD length = FormatMessageW(on_one_line, NULL, code, 0, wide, LONGEST_CAUSE, NULL);
    WideCharToMultiByte(CP_UTF8, 0, wide, (int)length, cause, (int)sizeof cause - 1, NULL, NULL);
    return wbi_fail(WB_ERROR_IO, "cannot %s %s: %s(error %lu)", action, path, cause, code);
}

#endif
