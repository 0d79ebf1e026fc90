/// Types: descriptor tables going in, and reflection coming back out.
#ifndef WORLDBIT_TYPE_H
#define WORLDBIT_TYPE_H

#include "base.h"

WB_BEGIN_DECLS

#define WB_MAX_TYPES 65535       ///< Per world, the built-in ones included.
#define WB_MAX_TYPE_SIZE 1048576 ///< Bytes in one value.
#define WB_MAX_FIELDS 4096       ///< Per type.
#define WB_MAX_NESTING 32        ///< Levels of structs and lists inside one another.
#define WB_MAX_NAME 255          ///< Bytes in a name.

/// The types that every world has.
enum {
    WB_BOOL = 1, ///< One byte; anything but 0 is true.
    WB_I8 = 2,
    WB_U8 = 3,
    WB_I16 = 4,
    WB_U16 = 5,
    WB_I32 = 6,
    WB_U32 = 7,
    WB_I64 = 8,
    WB_U64 = 9,
    WB_F32 = 10,
    WB_F64 = 11,
    WB_ENTITY = 12,         ///< A wb_entity. Loading as new remaps it; unlike a link, it is not told of a death.
    WB_STRING = 13,         ///< A wb_string; see value.h.
    WB_DEFAULT_KIND = 14,   ///< The entity kind "Default".
    WB_DISABLED = 15,       ///< The tag "Disabled". Queries and observers skip its entities unless they ask for them.
    WB_ABSTRACT = 16,       ///< The tag "Abstract", for templates. Skipped likewise.
    WB_CHILD_OF = 17,       ///< The relation "ChildOf": one target, no cycles, and children die with their parent.
    WB_FIRST_USER_TYPE = 32 ///< Registered types get consecutive ids from here.
};

/// What a type is for.
enum {
    WB_CATEGORY_COMPONENT = 0,
    WB_CATEGORY_TAG = 1,      ///< A component without data.
    WB_CATEGORY_EVENT = 2,    ///< A payload for wb_trigger and wb_event_send. It may have no fields.
    WB_CATEGORY_RELATION = 3, ///< A link to one or many entities. It has no fields.
    WB_CATEGORY_LIST = 4,     ///< A component that is one wb_list: its only field is a list at offset 0.
    WB_CATEGORY_KIND = 5,     ///< An entity kind. Entities of one kind lie together in memory. It has no fields.
    WB_CATEGORY_RESOURCE = 6,
    WB_CATEGORY_STRUCT = 7, ///< For use in fields. A component, event or resource can be used there too.
    WB_CATEGORY_ENUM = 8,   ///< For use in fields.
    WB_CATEGORY_SCALAR = 9  ///< WB_BOOL to WB_STRING. Cannot be registered.
};

enum {
    WB_TYPE_TRANSIENT = 1,           ///< Never saved or hashed.
    WB_TYPE_TRACKED = 2,             ///< Allows added, changed and removed terms.
    WB_TYPE_MANY_TARGETS = 4,        ///< Relation: a source may have any number of targets.
    WB_TYPE_DESTROY_WITH_TARGET = 8, ///< Relation: a target's death destroys its sources. Default: it unlinks them.
    WB_TYPE_WORLD_SCOPE = 16,        ///< Resource: an app keeps it in its current world, not across travel.
    WB_TYPE_SEALED = 32              ///< Compiled code relies on its layout, so wb_redefine cannot change it.
};

enum {
    WB_FIELD_LIST = 1 ///< The field is a wb_list whose items have the field's type.
};

typedef struct wb_field_desc {
    uint32_t struct_size;
    const char *name;         ///< Matched ignoring ASCII case and underscores. It cannot hold '.', '[' or ']'.
    uint32_t offset;          ///< In bytes.
    wb_type type;             ///< A scalar or a registered type; or 0, with `type_name`.
    const char *type_name;    ///< A struct or enum, registered earlier or anywhere in the same call. Wins over `type`.
    uint32_t count;           ///< The length of a fixed array; 0 for a single value.
    uint32_t flags;           ///< WB_FIELD_*.
    const char *default_text; ///< The default of a string field.
    const char *const *former_names; ///< Names under which snapshots may hold this field.
    uint32_t former_name_count;
    const char *doc;
} wb_field_desc;

/// One named value of an enum.
typedef struct wb_enumerator_desc {
    uint32_t struct_size;
    const char *name;
    int64_t value;
    const char *doc;
} wb_enumerator_desc;

struct wb_hooks_desc;

typedef struct wb_type_desc {
    uint32_t struct_size;
    const char *name;  ///< Identifies the type in every language and in snapshots. Case matters.
    uint32_t category; ///< WB_CATEGORY_*.
    uint32_t size;     ///< Of one value, in bytes. Bytes that no field covers are padding, and are not saved.
    const wb_field_desc *fields;
    uint32_t field_count;
    uint32_t flags;   ///< WB_TYPE_*.
    uint32_t version; ///< Yours, for migration hooks.
    /// `size` bytes. NULL gives zeros, and nested structs their own defaults. Strings and lists in it are ignored:
    /// a string starts as its field's `default_text`, and a list starts empty.
    const void *default_value;
    const char *const *former_names; ///< Names under which snapshots may hold this type.
    uint32_t former_name_count;
    wb_type underlying; ///< Enum: the integer type that stores it. Default WB_I32.
    const wb_enumerator_desc *enumerators;
    uint32_t enumerator_count;
    uint32_t event_capacity;           ///< Event: how many unread events a channel keeps. Default 131,072.
    const struct wb_hooks_desc *hooks; ///< As by wb_type_set_hooks; ignored if the type is already registered.
    /// For tools and generated wrappers, like those of fields and enumerators. Docs are neither compared nor saved.
    const char *doc;
} wb_type_desc;

/// Where a field is, found by wb_field_find.
typedef struct wb_field_info {
    uint32_t struct_size;
    uint32_t offset; ///< From the start of the outermost value.
    uint32_t size;   ///< In bytes, all elements of a fixed array together.
    wb_type type;
    uint32_t count; ///< The length of a fixed array; 0 for a single value.
    uint32_t flags; ///< WB_FIELD_*.
} wb_field_info;

/// Registers all of the types or none, and writes their ids to `ids` unless that is NULL. A type that is registered
/// already must be identical. After wb_world_initialize only events, structs and enums can be new, unless the world
/// has WB_WORLD_OPEN_TYPES.
WB_API wb_status wb_register_all(wb_world world, const wb_type_desc *types, uint32_t count, wb_type *ids);

/// The type with this name. 0 and WB_ERROR_TYPE if there is none. The names of the standard plugins' types begin with
/// "wb.", so that they never clash with yours; "Tween" finds "wb.Tween" unless you have a type of that name.
WB_API wb_type wb_type_find(wb_world world, const char *name);

/// Lists the world's types in order of id, the built-in ones included.
WB_API wb_status wb_type_list(wb_world world, wb_type *out, uint32_t capacity, uint32_t *count);

/// A type's descriptor with every default filled in, each field's `type` and `type_name` both set, and no hooks. It is
/// valid while the world is, and can be registered in another world. Step through its arrays by their `struct_size`.
WB_API const wb_type_desc *wb_type_describe(wb_world world, wb_type type);

/// Resolves a path such as "x", "bounds.min.y" or "slots[2].count" into `info`, whose `struct_size` the caller has set.
WB_API wb_status wb_field_find(wb_world world, wb_type type, const char *path, wb_field_info *info);

#ifndef SWIG
// Conveniences for descriptor tables in C. The last argument of WB_COMPONENT and its like is an array of fields.
// clang-format off
#define WB_COUNT(array) ((uint32_t)(sizeof(array) / sizeof((array)[0])))
#define WB_FIELD_AT(Struct, member) \
    .struct_size = sizeof(wb_field_desc), .name = #member, .offset = offsetof(Struct, member)
/// A built-in number type that is narrower than its C member would lose data at a save, so it is swapped for an id that
/// registration refuses.
#define WB_TOO_NARROW 0xFFFFFFFFu
#define WB_FITTED(scalar, size) \
    ((scalar) >= WB_I8 && (scalar) <= WB_F32 && (size) > ((scalar) == WB_F32 ? 4u : 1u << (((scalar) / 2 - 1) & 3)) \
         ? WB_TOO_NARROW : (wb_type)(scalar))
#define WB_FIELD(Struct, member, scalar) \
    {WB_FIELD_AT(Struct, member), .type = WB_FITTED(scalar, sizeof(((Struct *)0)->member))}
#define WB_NESTED_FIELD(Struct, member, Type) {WB_FIELD_AT(Struct, member), .type_name = #Type}
#define WB_ARRAY_FIELD(Struct, member, scalar) \
    {WB_FIELD_AT(Struct, member), .type = WB_FITTED(scalar, sizeof(((Struct *)0)->member[0])), \
     .count = WB_COUNT(((Struct *)0)->member)}
#define WB_LIST_FIELD(Struct, member, scalar) {WB_FIELD_AT(Struct, member), .type = (scalar), .flags = WB_FIELD_LIST}

/// The start of a type's initializer, to which more members can be added:
/// `{WB_DATA(Health, WB_CATEGORY_COMPONENT, health_fields), .flags = WB_TYPE_TRACKED}`.
#define WB_NAMED(Name, of) .struct_size = sizeof(wb_type_desc), .name = #Name, .category = (of)
#define WB_DATA(Struct, of, array) \
    WB_NAMED(Struct, of), .size = sizeof(Struct), .fields = (array), .field_count = WB_COUNT(array)
#define WB_COMPONENT(Struct, array) {WB_DATA(Struct, WB_CATEGORY_COMPONENT, array)}
#define WB_STRUCT(Struct, array) {WB_DATA(Struct, WB_CATEGORY_STRUCT, array)}
#define WB_EVENT(Struct, array) {WB_DATA(Struct, WB_CATEGORY_EVENT, array)}
#define WB_RESOURCE(Struct, array) {WB_DATA(Struct, WB_CATEGORY_RESOURCE, array)}
#define WB_TAG(Name) {WB_NAMED(Name, WB_CATEGORY_TAG)}
#define WB_KIND(Name) {WB_NAMED(Name, WB_CATEGORY_KIND)}
#define WB_RELATION(Name, type_flags) {WB_NAMED(Name, WB_CATEGORY_RELATION), .flags = (type_flags)}
// clang-format on
#endif

WB_END_DECLS

#endif
