// Reading files, and replacing them so that a crash or a full disk leaves the previous one whole. Paths are UTF-8.
#ifndef WBI_BASE_FILE_H
#define WBI_BASE_FILE_H

#include "base/memory.h"

typedef struct wbi_file {
    const wb_allocator *allocator;
    const char *path; // The caller's, for messages.
    intptr_t native;
    uint64_t size; // Of a regular file that is being read; else 0.
    void *target;  // While writing: the native paths of the file to replace, and of its replacement. Both are NULL
    void *draft;   // when a pipe or a device is written directly.
} wbi_file;

// `path` must outlive the file.
wb_status wbi_file_open(wbi_file *file, const wb_allocator *allocator, const char *path);

// A wb_read_fn over an open wbi_file.
wb_status wbi_file_read(void *opened, void *data, uint64_t capacity, uint64_t *size);
void wbi_file_close(wbi_file *file);

// Starts a new file beside `path`. End it with wbi_file_commit or wbi_file_discard.
wb_status wbi_file_create(wbi_file *file, const wb_allocator *allocator, const char *path);

// A wb_write_fn over a created wbi_file.
wb_status wbi_file_write(void *created, const void *data, uint64_t size);

// Syncs the new file and renames it over `path`. If that fails, it is discarded.
wb_status wbi_file_commit(wbi_file *file);
void wbi_file_discard(wbi_file *file);

#endif
