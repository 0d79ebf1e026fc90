// Finding fields by name and by path.
#include "reflect/path.h"

#include "base/text.h"

#include <stdio.h>

const wbi_field *wbi_field_named(const wbi_type *type, const char *name, size_t length) {
    for (uint32_t i = 0; i < type->field_count; i++) {
        if (wbi_names_match(type->fields[i].name, name, length)) return &type->fields[i];
    }
    return NULL;
}

static wb_status no_such_field(const wbi_type *type, const char *name, size_t length) {
    char known[400] = "none";
    size_t used = 0;
    for (uint32_t i = 0; i < type->field_count && used < sizeof known; i++) {
        used += (size_t)snprintf(known + used, sizeof known - used, "%s%s", i ? ", " : "", type->fields[i].name);
    }
    return wbi_fail(WB_ERROR_MISSING, "%s has no field '%.*s'; its fields are: %s", type->desc.name,
                    (int)WBI_MIN(length, WB_MAX_NAME), name, known);
}

// `*at` is just after a '['.
static wb_status read_index(const char *path, const char **at, wbi_field *field) {
    if (!field->is_array) return wbi_fail(WB_ERROR_ARGUMENT, "'%s': %s is not a fixed array", path, field->name);
    uint64_t index = 0;
    const char *first = *at;
    for (; **at >= '0' && **at <= '9'; ++*at) index = WBI_MIN(index * 10 + (uint64_t)(**at - '0'), UINT32_MAX);
    if (*at == first || **at != ']')
        return wbi_fail(WB_ERROR_ARGUMENT, "'%s': expected a number and ']' after '['", path);
    if (index >= field->count)
        return wbi_fail(WB_ERROR_RANGE, "'%s': %s has %u elements", path, field->name, field->count);
    ++*at;
    field->offset += (uint32_t)index * field->stride;
    field->count = 1;
    field->is_array = false;
    return WB_OK;
}

wb_status wbi_path_resolve(const wbi_type *type, const char *path, wbi_field *found) {
    uint32_t offset = 0;
    for (const char *at = path;; at++) {
        size_t length = strcspn(at, ".[");
        const wbi_field *field = wbi_field_named(type, at, length);
        if (!field) return no_such_field(type, at, length);
        *found = *field;
        found->offset += offset;
        at += length;
        if (*at == '[') {
            at++;
            WBI_TRY(read_index(path, &at, found));
        }
        if (*at == '\0') return WB_OK;
        if (*at != '.' || found->is_array || found->is_list) {
            return wbi_fail(WB_ERROR_ARGUMENT, "'%s': only a single struct can be followed by '.' and a field", path);
        }
        type = found->type;
        offset = found->offset;
    }
}
