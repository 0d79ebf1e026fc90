// Folders and paths, on POSIX and Windows.
#if !defined(_WIN32) && !defined(_DEFAULT_SOURCE)
#define _DEFAULT_SOURCE
#define _DARWIN_C_SOURCE
#endif
#if !defined(_WIN32) && !defined(_FILE_OFFSET_BITS)
#define _FILE_OFFSET_BITS 64
#endif

#include "base/folder.h"

#include "base/file.h"

#include <stdio.h>

static bool is_dots(const char *name) {
    return strcmp(name, ".") == 0 || strcmp(name, "..") == 0;
}

#ifdef _WIN32

#include "base/win32.h"

static wb_status failure(const char *action, const char *path) {
    return wbi_win32_failure(action, path);
}

static bool names_nothing(DWORD error) {
    return error == ERROR_FILE_NOT_FOUND || error == ERROR_PATH_NOT_FOUND || error == ERROR_INVALID_NAME ||
           error == ERROR_INVALID_DRIVE || error == ERROR_BAD_PATHNAME || error == ERROR_DIRECTORY ||
           error == ERROR_FILENAME_EXCED_RANGE;
}

wb_status wbi_path_probe(const char *path, wbi_path_kind *kind) {
    wbi_wide_path wide;
    *kind = WBI_PATH_NOTHING;
    if (!wbi_wide_path_from(&wide, path)) return WB_OK;
    if (wbi_wide_path_is_device(&wide)) {
        *kind = WBI_PATH_SPECIAL;
        return WB_OK;
    }
    DWORD attributes = GetFileAttributesW(wide.text);
    if (attributes == INVALID_FILE_ATTRIBUTES) return names_nothing(GetLastError()) ? WB_OK : failure("look at", path);
    *kind = attributes & FILE_ATTRIBUTE_DIRECTORY ? WBI_PATH_FOLDER : WBI_PATH_FILE;
    return WB_OK;
}

const char *wbi_path_identity(wbi_arena *arena, const wb_allocator *allocator, const char *path) {
    wbi_wide_path wide;
    char text[3 * WBI_WIDE_PATH_SIZE];
    if (!wbi_wide_path_from(&wide, path) || !wbi_wide_path_resolve(&wide) ||
        !WideCharToMultiByte(CP_UTF8, 0, wide.text, -1, text, (int)sizeof text, NULL, NULL)) {
        failure("find", path);
        return NULL;
    }
    for (char *at = strchr(text, '\\'); at; at = strchr(at, '\\')) *at = '/';
    // The verbatim prefix would forbid the slashes.
    if (strncmp(text, "//?/UNC/", 8) != 0)
        return wbi_arena_text(arena, allocator, text + (strncmp(text, "//?/", 4) ? 0 : 4));
    text[6] = '/';
    return wbi_arena_text(arena, allocator, text + 6);
}

wb_status wbi_path_remove(const char *path) {
    wbi_wide_path wide;
    if (wbi_wide_path_from(&wide, path) && DeleteFileW(wide.text)) return WB_OK;
    bool is_absent = GetLastError() == ERROR_FILE_NOT_FOUND || GetLastError() == ERROR_PATH_NOT_FOUND;
    return is_absent ? WB_OK : failure("remove", path);
}

wb_status wbi_folder_visit(const char *path, wb_status (*visit)(void *user, const char *name), void *user) {
    wbi_wide_path wide;
    if (!wbi_wide_path_from(&wide, path)) return failure("list", path);
    wchar_t *end = wide.text + wcslen(wide.text);
    memcpy(end[-1] == L'\\' ? end - 1 : end, L"\\*", sizeof L"\\*");
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileW(wide.text, &entry);
    if (search == INVALID_HANDLE_VALUE) return GetLastError() == ERROR_FILE_NOT_FOUND ? WB_OK : failure("list", path);
    wb_status status = WB_OK;
    do {
        char name[3 * MAX_PATH];
        if (WideCharToMultiByte(CP_UTF8, 0, entry.cFileName, -1, name, (int)sizeof name, NULL, NULL) && !is_dots(name))
            status = visit(user, name);
    } while (status == WB_OK && FindNextFileW(search, &entry));
    if (status == WB_OK && GetLastError() != ERROR_NO_MORE_FILES) status = failure("list", path);
    FindClose(search);
    return status;
}

static bool make_folder(const char *path) {
    wbi_wide_path wide;
    return wbi_wide_path_from(&wide, path) && CreateDirectoryW(wide.text, NULL);
}

static bool is_separator(char c) {
    return c == '/' || c == '\\';
}

#else

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static wb_status failure(const char *action, const char *path) {
    return wbi_fail(WB_ERROR_IO, "cannot %s %s: %s", action, path, strerror(errno));
}

static bool names_nothing(int error) {
    return error == ENOENT || error == ENOTDIR || error == ENAMETOOLONG || error == ELOOP;
}

wb_status wbi_path_probe(const char *path, wbi_path_kind *kind) {
    struct stat facts;
    *kind = WBI_PATH_NOTHING;
    if (stat(path, &facts) != 0) return names_nothing(errno) ? WB_OK : failure("look at", path);
    *kind = S_ISDIR(facts.st_mode) ? WBI_PATH_FOLDER : S_ISREG(facts.st_mode) ? WBI_PATH_FILE : WBI_PATH_SPECIAL;
    return WB_OK;
}

const char *wbi_path_identity(wbi_arena *arena, const wb_allocator *allocator, const char *path) {
    char *resolved = realpath(path, NULL);
    if (!resolved) {
        failure("find", path);
        return NULL;
    }
    const char *copy = wbi_arena_text(arena, allocator, resolved);
    free(resolved);
    return copy;
}

wb_status wbi_path_remove(const char *path) {
    return unlink(path) == 0 || errno == ENOENT ? WB_OK : failure("remove", path);
}

wb_status wbi_folder_visit(const char *path, wb_status (*visit)(void *user, const char *name), void *user) {
    DIR *folder = opendir(path);
    if (!folder) return failure("list", path);
    wb_status status = WB_OK;
    while (status == WB_OK) {
        errno = 0;
        const struct dirent *entry = readdir(folder);
        if (!entry) {
            if (errno != 0) status = failure("list", path);
            break;
        }
        if (!is_dots(entry->d_name)) status = visit(user, entry->d_name);
    }
    closedir(folder);
    return status;
}

static bool make_folder(const char *path) {
    return mkdir(path, 0777) == 0;
}

static bool is_separator(char c) {
    return c == '/';
}

#endif

char *wbi_path_join(wbi_arena *arena, const wb_allocator *allocator, const char *folder, const char *name) {
    size_t length = strlen(folder), size = length + strlen(name) + 2;
    char *path = wbi_arena_alloc(arena, allocator, size);
    if (path) snprintf(path, size, "%s%s%s", folder, length && !is_separator(folder[length - 1]) ? "/" : "", name);
    return path;
}

const char *wbi_path_within(const char *folder, const char *path) {
    size_t length = strlen(folder);
    if (length > 0 && folder[length - 1] == '/') length--;
    if (strncmp(folder, path, length) != 0 || (path[length] && path[length] != '/')) return NULL;
    return path + length + (path[length] == '/');
}

wb_status wbi_folder_make_parents(char *path) {
    char *end = path + strlen(path);
    while (end > path && !is_separator(*end)) end--;
    if (end == path) return WB_OK;
    char separator = *end;
    *end = 0;
    wbi_path_kind kind;
    wb_status status = wbi_path_probe(path, &kind);
    if (status == WB_OK && kind != WBI_PATH_FOLDER) {
        status = wbi_folder_make_parents(path);
        if (status == WB_OK && !make_folder(path)) status = failure("make the folder", path);
        // Another process may have made it meanwhile.
        if (status != WB_OK && wbi_path_probe(path, &kind) == WB_OK && kind == WBI_PATH_FOLDER) status = WB_OK;
    }
    *end = separator;
    return status;
}

wb_status wbi_file_load(wbi_arena *arena, const wb_allocator *allocator, const char *path, uint64_t limit,
                        const uint8_t **data, size_t *size) {
    wbi_path_kind kind;
    WBI_TRY(wbi_path_probe(path, &kind));
    // Opening a pipe would wait for a writer.
    if (kind > WBI_PATH_FILE) return wbi_fail(WB_ERROR_IO, "cannot read %s: it is not a file", path);
    wbi_file file;
    WBI_TRY(wbi_file_open(&file, allocator, path));
    uint8_t *bytes = file.size <= limit ? wbi_arena_alloc(arena, allocator, file.size + 1) : NULL;
    wb_status status = bytes ? WB_OK : WB_ERROR_MEMORY;
    if (file.size > limit)
        status = wbi_fail(WB_ERROR_FULL, "cannot read %s: it is over %" PRIu64 " bytes", path, limit);
    *data = bytes;
    *size = 0;
    for (uint64_t count = 1; status == WB_OK && count > 0 && *size < file.size; *size += (size_t)count) {
        status = wbi_file_read(&file, bytes + *size, file.size - *size, &count);
    }
    if (status == WB_OK) bytes[*size] = 0;
    wbi_file_close(&file);
    return status;
}

wb_status wbi_file_store(const wb_allocator *allocator, const char *path, const void *data, uint64_t size) {
    wbi_file file;
    WBI_TRY(wbi_file_create(&file, allocator, path));
    wb_status status = wbi_file_write(&file, data, size);
    if (status == WB_OK) return wbi_file_commit(&file);
    wbi_file_discard(&file);
    return status;
}
