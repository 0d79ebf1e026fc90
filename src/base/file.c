// Reading and replacing files, on POSIX and Windows.
#if !defined(_WIN32) && !defined(_DEFAULT_SOURCE)
#define _DEFAULT_SOURCE
#define _DARWIN_C_SOURCE
#endif
#if !defined(_WIN32) && !defined(_FILE_OFFSET_BITS)
#define _FILE_OFFSET_BITS 64
#endif

#include "base/file.h"

#include <stdio.h>

// A draft is named ".worldbit-<writer>-<attempt>.tmp", so a target's name may be as long as the system allows.
enum { DRAFT_NAME_SIZE = 48, DRAFT_ATTEMPTS = 10000, MAX_TRANSFER = 1 << 30 };

static void free_paths(wbi_file *file) {
    wbi_free(file->allocator, file->target);
    wbi_free(file->allocator, file->draft);
    file->target = file->draft = NULL;
}

#ifdef _WIN32

#include "base/win32.h"

_Static_assert((int)DRAFT_NAME_SIZE <= WBI_WIDE_PATH_SPARE, "a draft's name must fit after any folder");

static wb_status failure(const wbi_file *file, const char *action) {
    return wbi_win32_failure(action, file->path);
}

static bool open_native(wbi_file *file, const wchar_t *path, DWORD access, DWORD disposition) {
    DWORD sharing = disposition == CREATE_NEW ? 0 : FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
    HANDLE handle = CreateFileW(path, access, sharing, NULL, disposition, FILE_FLAG_SEQUENTIAL_SCAN, NULL);
    file->native = (intptr_t)handle;
    return handle != INVALID_HANDLE_VALUE;
}

wb_status wbi_file_open(wbi_file *file, const wb_allocator *allocator, const char *path) {
    *file = (wbi_file){.allocator = allocator, .path = path, .native = (intptr_t)INVALID_HANDLE_VALUE};
    wbi_wide_path wide;
    if (!wbi_wide_path_from(&wide, path) || !open_native(file, wide.text, GENERIC_READ, OPEN_EXISTING))
        return failure(file, "open");
    LARGE_INTEGER size;
    if (GetFileType((HANDLE)file->native) != FILE_TYPE_DISK) return WB_OK;
    if (!GetFileSizeEx((HANDLE)file->native, &size)) {
        wb_status status = failure(file, "read");
        wbi_file_close(file);
        return status;
    }
    file->size = (uint64_t)size.QuadPart;
    return WB_OK;
}

wb_status wbi_file_read(void *opened, void *data, uint64_t capacity, uint64_t *size) {
    const wbi_file *file = opened;
    DWORD count = 0;
    if (!ReadFile((HANDLE)file->native, data, (DWORD)WBI_MIN(capacity, MAX_TRANSFER), &count, NULL) &&
        GetLastError() != ERROR_BROKEN_PIPE)
        return failure(file, "read");
    *size = count;
    return WB_OK;
}

void wbi_file_close(wbi_file *file) {
    if ((HANDLE)file->native != INVALID_HANDLE_VALUE) CloseHandle((HANDLE)file->native);
    file->native = (intptr_t)INVALID_HANDLE_VALUE;
}

static wb_status copy_paths(wbi_file *file, const wchar_t *path) {
    size_t size = (wcslen(path) + 1) * sizeof *path;
    file->target = wbi_alloc(file->allocator, size);
    file->draft = wbi_alloc(file->allocator, size + DRAFT_NAME_SIZE * sizeof *path);
    if (file->target) memcpy(file->target, path, size);
    if (file->draft) memcpy(file->draft, path, size);
    return file->target && file->draft ? WB_OK : WB_ERROR_MEMORY;
}

static wb_status create_draft(wbi_file *file) {
    wbi_wide_path wide;
    if (!wbi_wide_path_from(&wide, file->path)) return failure(file, "create");
    if (wbi_wide_path_is_device(&wide))
        return open_native(file, wide.text, GENERIC_WRITE, OPEN_EXISTING) ? WB_OK : failure(file, "write");
    // Through a symbolic link, it is the file that gets replaced and the link that stays.
    DWORD attributes = wbi_wide_path_resolve(&wide) ? GetFileAttributesW(wide.text) : INVALID_FILE_ATTRIBUTES;
    if (attributes != INVALID_FILE_ATTRIBUTES && attributes & (FILE_ATTRIBUTE_DIRECTORY | FILE_ATTRIBUTE_READONLY)) {
        return wbi_fail(WB_ERROR_IO, "cannot replace %s: it is %s", file->path,
                        attributes & FILE_ATTRIBUTE_DIRECTORY ? "a folder" : "read-only");
    }
    WBI_TRY(copy_paths(file, wide.text));
    wchar_t *name = wcsrchr(file->draft, L'\\') + 1;
    for (unsigned attempt = 0; attempt < DRAFT_ATTEMPTS; attempt++) {
        // A thread's id is unique in the system. The name of a draft that another thread is removing would be refused.
        (void)swprintf(name, DRAFT_NAME_SIZE, L".worldbit-%lu-%u.tmp", GetCurrentThreadId(), attempt);
        if (open_native(file, file->draft, GENERIC_WRITE, CREATE_NEW)) return WB_OK;
        if (GetLastError() != ERROR_FILE_EXISTS) break;
    }
    return failure(file, "create");
}

wb_status wbi_file_write(void *created, const void *data, uint64_t size) {
    const wbi_file *file = created;
    for (uint64_t done = 0; done < size;) {
        DWORD count;
        if (!WriteFile((HANDLE)file->native, (const char *)data + done, (DWORD)WBI_MIN(size - done, MAX_TRANSFER),
                       &count, NULL))
            return failure(file, "write");
        done += count;
    }
    return WB_OK;
}

static wb_status replace_target(wbi_file *file) {
    if (!FlushFileBuffers((HANDLE)file->native)) return failure(file, "write");
    wbi_file_close(file);
    // A file that is open cannot be replaced, and virus scanners and indexers open new files for a moment.
    enum { LONGEST_PAUSE_MS = 256 };
    for (DWORD pause = 1; !MoveFileExW(file->draft, file->target, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH);
         pause *= 2) {
        bool is_open = GetLastError() == ERROR_ACCESS_DENIED || GetLastError() == ERROR_SHARING_VIOLATION;
        if (!is_open || pause > LONGEST_PAUSE_MS) return failure(file, "replace");
        Sleep(pause);
    }
    return WB_OK;
}

static void remove_draft(const wbi_file *file) {
    DeleteFileW(file->draft);
}

#else

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static wb_status failure(const wbi_file *file, const char *action) {
    return wbi_fail(WB_ERROR_IO, "cannot %s %s: %s", action, file->path, strerror(errno));
}

wb_status wbi_file_open(wbi_file *file, const wb_allocator *allocator, const char *path) {
    *file = (wbi_file){.allocator = allocator, .path = path, .native = open(path, O_RDONLY | O_CLOEXEC)};
    if (file->native < 0) return failure(file, "open");
    struct stat facts;
    if (fstat((int)file->native, &facts) != 0) {
        wb_status status = failure(file, "read");
        wbi_file_close(file);
        return status;
    }
    if (S_ISREG(facts.st_mode)) file->size = (uint64_t)facts.st_size;
    return WB_OK;
}

wb_status wbi_file_read(void *opened, void *data, uint64_t capacity, uint64_t *size) {
    const wbi_file *file = opened;
    ssize_t count;
    do {
        count = read((int)file->native, data, (size_t)WBI_MIN(capacity, MAX_TRANSFER));
    } while (count < 0 && errno == EINTR);
    if (count < 0) return failure(file, "read");
    *size = (uint64_t)count;
    return WB_OK;
}

void wbi_file_close(wbi_file *file) {
    if (file->native >= 0) close((int)file->native);
    file->native = -1;
}

static char *name_in(char *path) {
    char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

// Through a symbolic link, it is the file that gets replaced and the link that stays.
static wb_status copy_paths(wbi_file *file, bool exists) {
    char *resolved = exists ? realpath(file->path, NULL) : NULL;
    if (exists && !resolved) return failure(file, "replace");
    const char *path = resolved ? resolved : file->path;
    size_t size = strlen(path) + 1;
    file->target = wbi_alloc(file->allocator, size);
    file->draft = wbi_alloc(file->allocator, size + DRAFT_NAME_SIZE);
    if (file->target) memcpy(file->target, path, size);
    if (file->draft) memcpy(file->draft, path, size);
    free(resolved);
    return file->target && file->draft ? WB_OK : WB_ERROR_MEMORY;
}

static wb_status create_draft(wbi_file *file) {
    struct stat facts;
    bool exists = stat(file->path, &facts) == 0;
    if (!exists && errno != ENOENT) return failure(file, "create");
    if (exists && !S_ISREG(facts.st_mode)) {
        file->native = open(file->path, O_WRONLY | O_CLOEXEC);
        return file->native < 0 ? failure(file, "write") : WB_OK;
    }
    if (exists && access(file->path, W_OK) != 0) return failure(file, "replace");
    WBI_TRY(copy_paths(file, exists));
    char *name = name_in(file->draft);
    for (unsigned attempt = 0; attempt < DRAFT_ATTEMPTS; attempt++) {
        (void)snprintf(name, DRAFT_NAME_SIZE, ".worldbit-%ld-%u.tmp", (long)getpid(), attempt);
        file->native = open(file->draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, exists ? 0600 : 0666);
        if (file->native >= 0 || errno != EEXIST) break;
    }
    if (file->native < 0) return failure(file, "create");
    if (exists) (void)fchmod((int)file->native, facts.st_mode & 0777); // Some file systems have no modes.
    return WB_OK;
}

wb_status wbi_file_write(void *created, const void *data, uint64_t size) {
    const wbi_file *file = created;
    for (uint64_t done = 0; done < size;) {
        ssize_t count = write((int)file->native, (const char *)data + done, (size_t)WBI_MIN(size - done, MAX_TRANSFER));
        if (count < 0 && errno != EINTR) return failure(file, "write");
        if (count > 0) done += (uint64_t)count;
    }
    return WB_OK;
}

static bool sync_to_disk(int descriptor) {
#ifdef F_FULLFSYNC // On Apple's systems fsync stops at the drive's cache.
    if (fcntl(descriptor, F_FULLFSYNC) == 0) return true;
#endif
    return fsync(descriptor) == 0 || errno == EINVAL || errno == ENOTSUP;
}

static wb_status replace_target(wbi_file *file) {
    int descriptor = (int)file->native;
    if (!sync_to_disk(descriptor)) return failure(file, "write");
    file->native = -1;
    if (close(descriptor) != 0 && errno != EINTR) return failure(file, "write");
    if (rename(file->draft, file->target) != 0) return failure(file, "replace");
    // The rename stands either way; syncing the folder only makes it last through a power cut.
    memcpy(name_in(file->draft), ".", 2);
    int folder = open(file->draft, O_RDONLY | O_CLOEXEC);
    if (folder < 0) return WB_OK;
    sync_to_disk(folder);
    close(folder);
    return WB_OK;
}

static void remove_draft(const wbi_file *file) {
    unlink(file->draft);
}

#endif

wb_status wbi_file_create(wbi_file *file, const wb_allocator *allocator, const char *path) {
    *file = (wbi_file){.allocator = allocator, .path = path};
    if (!*path) return wbi_fail(WB_ERROR_ARGUMENT, "the path to save to is empty");
    wb_status status = create_draft(file);
    if (status != WB_OK) free_paths(file);
    return status;
}

wb_status wbi_file_commit(wbi_file *file) {
    wb_status status = file->draft ? replace_target(file) : WB_OK;
    if (status == WB_OK) free_paths(file);
    wbi_file_discard(file);
    return status;
}

void wbi_file_discard(wbi_file *file) {
    wbi_file_close(file);
    if (file->draft) remove_draft(file);
    free_paths(file);
}
