// Finding fields by name and by path.
#ifndef WBI_REFLECT_PATH_H
#define WBI_REFLECT_PATH_H

#include "reflect/type.h"

// Ignores case and underscores. NULL if there is none; the last error is left alone.
const wbi_field *wbi_field_named(const wbi_type *type, const char *name, size_t length);

// Resolves a path such as "slots[2].count". The offset of `*found` counts from the start of `type`.
wb_status wbi_path_resolve(const wbi_type *type, const char *path, wbi_field *found);

#endif
