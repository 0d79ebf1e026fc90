// One source file on its way to an effect: its text, the tables made of it, its dependencies and its first error.
//
// Failure is sticky. After it every call here does nothing and returns a harmless value, so a reader need only check
// before it follows a row that it added.
#ifndef WBI_PARTICLES_SOURCE_H
#define WBI_PARTICLES_SOURCE_H

#include "plugins/particles/effect.h"

typedef struct wbi_dependency {
    const char *path; // From the root.
    uint64_t hash;    // Of the content; 0 if it is missing.
    const uint8_t *data;
    size_t size;
} wbi_dependency;

typedef struct wbi_source {
    const wb_allocator *allocator;
    const char *root; // Resolved, as by wbi_path_identity.
    const char *name; // From the root.
    const char *text;
    size_t size;
    wbi_document effect;
    wbi_arena scratch;
    WBI_ARRAY(wbi_dependency) dependencies;
    WBI_ARRAY(char) warnings; // Terminated, unless empty.
    char place[160];          // What is being read, for messages.
    uint32_t line;            // Of the whole effect.
    wbi_error error;
} wbi_source;

WBI_INLINE bool wbi_source_ok(const wbi_source *source) {
    return source->error.status == WB_OK;
}

void wbi_source_fail(wbi_source *source, uint32_t line, const char *format, ...) WBI_PRINTF(3, 4);
void wbi_source_warn(wbi_source *source, uint32_t line, const char *format, ...) WBI_PRINTF(3, 4);

// Names the object that later messages are about. `label` is the author's name for it, or NULL.
void wbi_source_enter(wbi_source *source, const char *kind, const char *label);

// Makes the failure of a library call the source's.
bool wbi_source_check(wbi_source *source, wb_status status);

// Zeroed memory that lasts as long as the source; NULL on failure.
void *wbi_source_scratch(wbi_source *source, uint64_t size);

// Appends a record and returns its row, or WBI_NO_ROW on failure.
int32_t wbi_source_add(wbi_source *source, uint32_t table, const void *record);

// The row of a text, which is added if it is new. NULL gives WBI_NO_ROW.
int32_t wbi_source_text(wbi_source *source, const char *text);

// Checks a path as an author wrote it, relative to the source's folder or else to the root, and returns it relative to
// the root. NULL if it is empty or refused.
const char *wbi_source_path(wbi_source *source, uint32_t line, const char *written, bool from_root);

// Reads a file that the effect depends on. A missing one is a warning, and has no data.
wbi_dependency wbi_source_depend(wbi_source *source, uint32_t line, const char *path);

// The hash that wbi_source_depend would give, to tell whether a file has changed since.
wb_status wbi_dependency_hash(const wb_allocator *allocator, const char *root, const char *path, uint64_t *hash);

// Compiles and measures the source, and appends the baked file to `out`.
void wbi_source_bake(wbi_source *source, const wbi_backend *backend, wbi_packed *out);

void wbi_source_free(wbi_source *source);

#endif
