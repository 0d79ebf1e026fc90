// A type as the library holds it: immutable once built, and valid until its world goes, even if it is redefined.
#ifndef WBI_REFLECT_TYPE_H
#define WBI_REFLECT_TYPE_H

#include "base/arena.h"

#include <worldbit/type.h>

typedef struct wbi_type wbi_type;

typedef struct wbi_field {
    const char *name;
    const wbi_type *type; // Of one element; for a list, of its items.
    uint32_t offset;
    uint32_t count;  // Elements; 1 unless it is a fixed array.
    uint32_t stride; // Bytes per element.
    bool is_array, is_list;
} wbi_field;

// Where a value holds a string or a list.
typedef struct wbi_token_place {
    uint32_t offset;
    const wbi_type *item; // NULL for a string.
} wbi_token_place;

struct wbi_type {
    wb_type_desc desc; // With defaults filled in, padding zeroed and no tokens.
    wb_type id;
    uint32_t size;
    wb_type scalar;      // WB_BOOL to WB_STRING for a scalar or an enum; else 0.
    uint32_t depth;      // Levels of nesting below this type.
    bool holds_entities; // At any depth, inside lists too.
    // Parallel to desc.fields, except that a relation has one: "target", or the sorted list "targets".
    const wbi_field *fields;
    uint32_t field_count;
    const wbi_token_place *tokens; // Those of nested structs and arrays included.
    uint32_t token_count;
    const void *initial; // The default value, with its strings. Never NULL.
    wbi_arena memory;
    const wbi_type *next_withdrawn; // See wbi_registry.
};

// WB_BOOL to WB_CHILD_OF, shared by all worlds; NULL for any other id.
const wbi_type *wbi_builtin_type(wb_type id);

// "a component", "a tag" and so on, for messages.
const char *wbi_category_noun(uint32_t category);

// Sets of categories.
#define WBI_CATEGORY(name) (1u << WB_CATEGORY_##name)
#define WBI_VALUED (WBI_CATEGORY(COMPONENT) | WBI_CATEGORY(LIST))
#define WBI_ADDABLE (WBI_VALUED | WBI_CATEGORY(TAG))
#define WBI_STORED (WBI_ADDABLE | WBI_CATEGORY(RELATION))
#define WBI_NESTABLE                                                                                                   \
    (WBI_VALUED | WBI_CATEGORY(EVENT) | WBI_CATEGORY(RESOURCE) | WBI_CATEGORY(STRUCT) | WBI_CATEGORY(ENUM) |           \
     WBI_CATEGORY(SCALAR))

WBI_INLINE bool wbi_type_in(const wbi_type *type, uint32_t categories) {
    return categories >> type->desc.category & 1;
}
WBI_INLINE bool wbi_type_is_relation(const wbi_type *type) {
    return type->desc.category == WB_CATEGORY_RELATION;
}
WBI_INLINE bool wbi_type_has(const wbi_type *type, uint32_t flag) {
    return (type->desc.flags & flag) != 0;
}

#endif
