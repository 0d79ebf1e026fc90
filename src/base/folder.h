// Folders, what a path names, and whole files. Paths are UTF-8.
#ifndef WBI_BASE_FOLDER_H
#define WBI_BASE_FOLDER_H

#include "base/arena.h"

typedef enum wbi_path_kind { WBI_PATH_NOTHING, WBI_PATH_FILE, WBI_PATH_FOLDER, WBI_PATH_SPECIAL } wbi_path_kind;

// It follows links. It fails if the system cannot tell, which is not the same as there being nothing.
wb_status wbi_path_probe(const char *path, wbi_path_kind *kind);

// The identity of something that exists: its absolute path with links followed and `/` between names. NULL on failure.
const char *wbi_path_identity(wbi_arena *arena, const wb_allocator *allocator, const char *path);

// `folder/name`, or `name` if the folder is empty. NULL on failure.
char *wbi_path_join(wbi_arena *arena, const wb_allocator *allocator, const char *folder, const char *name);

// What follows `folder` in `path`, both being resolved; NULL if the path lies outside.
const char *wbi_path_within(const char *folder, const char *path);

// Removes a file. One that is not there is no failure.
wb_status wbi_path_remove(const char *path);

// Calls `visit` with each name in a folder but `.` and `..`, in no set order, until it fails.
wb_status wbi_folder_visit(const char *path, wb_status (*visit)(void *user, const char *name), void *user);

// Makes the folders that lead to a file. `path` is changed and then restored.
wb_status wbi_folder_make_parents(char *path);

// Reads a regular file of at most `limit` bytes, and puts a zero byte after them.
wb_status wbi_file_load(wbi_arena *arena, const wb_allocator *allocator, const char *path, uint64_t limit,
                        const uint8_t **data, size_t *size);

// Replaces a file, all or nothing.
wb_status wbi_file_store(const wb_allocator *allocator, const char *path, const void *data, uint64_t size);

#endif
