// A source's errors, warnings, paths and dependencies.
#include "plugins/particles/source.h"

#include "base/folder.h"
#include "base/rooted.h"
#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <xxhash.h>

enum { MAX_DEPENDENCY_SIZE = 1 << 30, MAX_WARNING_TEXT = 1 << 16 };

// An author's text stays on one line, and cannot steer a terminal.
static void compose(const wbi_source *source, uint32_t line, char *message, const char *format, va_list arguments)
    WBI_PRINTF(4, 0);
static void compose(const wbi_source *source, uint32_t line, char *message, const char *format, va_list arguments) {
    int used = snprintf(message, WBI_MESSAGE_SIZE, "%.500s:%u: %s", source->name, WBI_MAX(line, 1), source->place);
    vsnprintf(message + used, WBI_MESSAGE_SIZE - (size_t)used, format, arguments);
    for (char *at = message; *at; at++) *at = (uint8_t)*at < ' ' || *at == 127 ? '?' : *at;
    wbi_utf8_repair(message, strlen(message));
}

void wbi_source_fail(wbi_source *source, uint32_t line, const char *format, ...) {
    if (!wbi_source_ok(source)) return;
    va_list arguments;
    va_start(arguments, format);
    compose(source, line, source->error.message, format, arguments);
    va_end(arguments);
    source->error.status = WB_ERROR_CORRUPT;
}

void wbi_source_warn(wbi_source *source, uint32_t line, const char *format, ...) {
    if (!wbi_source_ok(source) || source->warnings.count > MAX_WARNING_TEXT) return;
    if (!wbi_source_check(source, wbi_array_expect(source->allocator, &source->warnings, WBI_MESSAGE_SIZE + 1))) return;
    if (source->warnings.count) wbi_array_push(&source->warnings, '\n');
    char *message = source->warnings.items + source->warnings.count;
    va_list arguments;
    va_start(arguments, format);
    compose(source, line, message, format, arguments);
    va_end(arguments);
    source->warnings.count += (uint32_t)strlen(message);
}

void wbi_source_enter(wbi_source *source, const char *kind, const char *label) {
    if (!kind) {
        source->place[0] = 0;
    } else if (label) {
        snprintf(source->place, sizeof source->place, "%.64s \"%.80s\": ", kind, label);
    } else {
        snprintf(source->place, sizeof source->place, "%.64s: ", kind);
    }
}

bool wbi_source_check(wbi_source *source, wb_status status) {
    if (status != WB_OK && wbi_source_ok(source)) {
        wbi_source_fail(source, source->line, "%s", wbi_error_message());
        source->error.status = status;
    }
    return wbi_source_ok(source);
}

void *wbi_source_scratch(wbi_source *source, uint64_t size) {
    void *memory = wbi_source_ok(source) ? wbi_arena_copy(&source->scratch, source->allocator, NULL, size) : NULL;
    wbi_source_check(source, memory ? WB_OK : WB_ERROR_MEMORY);
    return memory;
}

int32_t wbi_source_add(wbi_source *source, uint32_t table, const void *record) {
    int32_t row = WBI_NO_ROW;
    if (wbi_source_ok(source)) wbi_source_check(source, wbi_document_add(&source->effect, table, record, &row));
    return row;
}

int32_t wbi_source_text(wbi_source *source, const char *text) {
    if (!text || !wbi_source_ok(source)) return WBI_NO_ROW;
    int32_t row = wbi_document_count(&source->effect, WBI_TEXTS) - 1;
    while (row >= 0 && strcmp(wbi_document_text(&source->effect, row), text) != 0) row--;
    if (row < 0) wbi_source_check(source, wbi_document_add_text(&source->effect, text, strlen(text), &row));
    return row;
}

const char *wbi_source_path(wbi_source *source, uint32_t line, const char *written, bool from_root) {
    if (!written || !*written) return NULL;
    const char *fault = wbi_rooted_fault(written), *slash = strrchr(source->name, '/');
    char *path = wbi_source_scratch(source, strlen(source->name) + strlen(written) + 2);
    if (!path) return NULL;
    if (slash && !from_root) memcpy(path, source->name, (size_t)(slash - source->name));
    if (fault) {
        wbi_source_fail(source, line, "the path \"%.200s\" %s: use a relative path to a file under the source root",
                        written, fault);
    } else if (wbi_rooted_append(path, written) && *path) {
        return path;
    } else {
        wbi_source_fail(source, line,
                        "the path \"%.200s\" leaves the source root: bake a folder that holds both files or, for one "
                        "effect, give that as the root (--root)",
                        written);
    }
    return NULL;
}

// A file that is not there has no data and is no failure.
static wb_status load(wbi_arena *arena, const wb_allocator *allocator, const char *root, wbi_dependency *dependency) {
    const char *path;
    WBI_TRY(wbi_rooted_find(arena, allocator, root, "the source root", dependency->path, &path));
    if (!path) return WB_OK;
    WBI_TRY(wbi_file_load(arena, allocator, path, MAX_DEPENDENCY_SIZE, &dependency->data, &dependency->size));
    dependency->hash = XXH3_64bits(dependency->data, dependency->size) | 1;
    return WB_OK;
}

wb_status wbi_dependency_hash(const wb_allocator *allocator, const char *root, const char *path, uint64_t *hash) {
    wbi_arena arena = {0};
    wbi_dependency dependency = {.path = path};
    wb_status status = load(&arena, allocator, root, &dependency);
    wbi_arena_free(&arena, allocator);
    *hash = dependency.hash;
    return status;
}

wbi_dependency wbi_source_depend(wbi_source *source, uint32_t line, const char *path) {
    for (uint32_t i = 0; i < source->dependencies.count; i++) {
        if (strcmp(source->dependencies.items[i].path, path) == 0) return source->dependencies.items[i];
    }
    wbi_dependency dependency = {.path = path};
    if (!wbi_source_check(source, wbi_array_expect(source->allocator, &source->dependencies, 1))) return dependency;
    if (load(&source->scratch, source->allocator, source->root, &dependency) != WB_OK) {
        wbi_source_fail(source, line, "%s", wbi_error_message());
        return (wbi_dependency){.path = path};
    }
    if (!dependency.data) wbi_source_warn(source, line, "%s is missing", path);
    wbi_array_push(&source->dependencies, dependency);
    return dependency;
}

void wbi_source_free(wbi_source *source) {
    wbi_document_free(&source->effect);
    wbi_arena_free(&source->scratch, source->allocator);
    wbi_array_free(source->allocator, &source->dependencies);
    wbi_array_free(source->allocator, &source->warnings);
}
