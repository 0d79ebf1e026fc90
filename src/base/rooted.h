// Paths that must stay under a root folder, whoever wrote them.
#ifndef WBI_BASE_ROOTED_H
#define WBI_BASE_ROOTED_H

#include "base/arena.h"

enum { WBI_MAX_ROOTED_PATH = 1024 };

// NULL, or what is wrong with a path on its face, such as "is absolute".
const char *wbi_rooted_fault(const char *path);

// Appends the names of `path` to `out` with `/` between them, following `..`. Either slash separates. False if that
// goes above the root. `out` needs room for both texts and two more bytes.
bool wbi_rooted_append(char *out, const char *path);

// Finds the identity of the file at `path` under `root`, which is an identity; `*file` becomes NULL if no file is
// there. A link that leads out is refused, with a message that calls the root `noun`.
wb_status wbi_rooted_find(wbi_arena *arena, const wb_allocator *allocator, const char *root, const char *noun,
                          const char *path, const char **file);

#endif
