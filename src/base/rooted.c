// Paths that must stay under a root folder.
#include "base/rooted.h"

#include "base/folder.h"

const char *wbi_rooted_fault(const char *path) {
    if (strlen(path) > WBI_MAX_ROOTED_PATH) return "is too long";
    for (const uint8_t *at = (const uint8_t *)path; *at; at++) {
        if (*at < ' ' || *at == 127 || (at[0] == 0xC2 && at[1] < 0xA0)) return "holds a control character";
    }
    return path[0] == '/' || path[0] == '\\' || strchr(path, ':') ? "is absolute" : NULL;
}

bool wbi_rooted_append(char *out, const char *path) {
    size_t used = strlen(out);
    for (size_t length; *path; path += length + (path[length] != 0)) {
        length = strcspn(path, "/\\");
        if (length == 2 && strncmp(path, "..", 2) == 0) {
            if (used == 0) return false;
            do used--;
            while (used > 0 && out[used] != '/');
        } else if (length > 1 || (length == 1 && *path != '.')) {
            if (used) out[used++] = '/';
            memcpy(out + used, path, length);
            used += length;
        }
        out[used] = 0;
    }
    return true;
}

wb_status wbi_rooted_find(wbi_arena *arena, const wb_allocator *allocator, const char *root, const char *noun,
                          const char *path, const char **file) {
    const char *joined = wbi_path_join(arena, allocator, root, path);
    *file = NULL;
    if (!joined) return WB_ERROR_MEMORY;
    wbi_path_kind kind;
    WBI_TRY(wbi_path_probe(joined, &kind));
    if (kind != WBI_PATH_FILE) return WB_OK;
    *file = wbi_path_identity(arena, allocator, joined);
    if (!*file) return wbi_error_status();
    if (wbi_path_within(root, *file)) return WB_OK;
    return wbi_fail(WB_ERROR_ARGUMENT, "the path \"%s\" leaves %s through a link: copy the file in", path, noun);
}
