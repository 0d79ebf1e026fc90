// The types that every world has. They are constants, so creating a world builds none.
#include "reflect/type.h"

static const uint64_t zeros[1];
static const wbi_token_place one_string[] = {{0, NULL}};
static const wbi_type builtins[WB_CHILD_OF + 1];
static const wbi_field one_target[] = {{"target", &builtins[WB_ENTITY], 0, 1, sizeof(wb_entity), false, false}};

#define BLANK .default_value = zeros, .doc = ""
#define BUILTIN(number, text, of, bytes, type_flags)                                                                   \
    .desc = {sizeof(wb_type_desc), text, WB_CATEGORY_##of, bytes, .flags = (type_flags), BLANK}, .id = (number),       \
    .size = (bytes), .initial = zeros
#define SCALAR(number, text, bytes) BUILTIN(number, text, SCALAR, bytes, 0), .scalar = (number)

static const wbi_type builtins[WB_CHILD_OF + 1] = {
    [WB_BOOL] = {SCALAR(WB_BOOL, "bool", 1)},
    [WB_I8] = {SCALAR(WB_I8, "i8", 1)},
    [WB_U8] = {SCALAR(WB_U8, "u8", 1)},
    [WB_I16] = {SCALAR(WB_I16, "i16", 2)},
    [WB_U16] = {SCALAR(WB_U16, "u16", 2)},
    [WB_I32] = {SCALAR(WB_I32, "i32", 4)},
    [WB_U32] = {SCALAR(WB_U32, "u32", 4)},
    [WB_I64] = {SCALAR(WB_I64, "i64", 8)},
    [WB_U64] = {SCALAR(WB_U64, "u64", 8)},
    [WB_F32] = {SCALAR(WB_F32, "f32", 4)},
    [WB_F64] = {SCALAR(WB_F64, "f64", 8)},
    [WB_ENTITY] = {SCALAR(WB_ENTITY, "entity", 8), .holds_entities = true},
    [WB_STRING] = {SCALAR(WB_STRING, "string", 8), .tokens = one_string, .token_count = 1},
    [WB_DEFAULT_KIND] = {BUILTIN(WB_DEFAULT_KIND, "Default", KIND, 0, 0)},
    [WB_DISABLED] = {BUILTIN(WB_DISABLED, "Disabled", TAG, 0, WB_TYPE_TRACKED)},
    [WB_ABSTRACT] = {BUILTIN(WB_ABSTRACT, "Abstract", TAG, 0, WB_TYPE_TRACKED)},
    [WB_CHILD_OF] = {BUILTIN(WB_CHILD_OF, "ChildOf", RELATION, 8, WB_TYPE_DESTROY_WITH_TARGET | WB_TYPE_TRACKED),
                     .depth = 1, .holds_entities = true, .fields = one_target, .field_count = 1},
};

const wbi_type *wbi_builtin_type(wb_type id) {
    return id >= WB_BOOL && id <= WB_CHILD_OF ? &builtins[id] : NULL;
}

const char *wbi_category_noun(uint32_t category) {
    static const char *const nouns[] = {"a component",    "a tag",      "an event", "a relation", "a list component",
                                        "an entity kind", "a resource", "a struct", "an enum",    "a scalar"};
    return nouns[category];
}
