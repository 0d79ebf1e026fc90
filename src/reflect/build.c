// Turning a descriptor into a type: every check of a descriptor is here.
#include "reflect/build.h"

#include "base/descriptor.h"
#include "base/text.h"
#include "reflect/path.h"
#include "reflect/scalar.h"
#include "reflect/value.h"

enum { DEFAULT_EVENT_CAPACITY = 131072, MAX_NAMES = 65536 };

typedef struct builder {
    const wbi_registry *registry;
    wbi_heap *heap;
    wbi_type *type;
    const wb_type_desc *given;
} builder;

#define MALFORMED(...) wbi_fail(WB_ERROR_DESCRIPTOR, __VA_ARGS__)

static void *zeroed(const builder *b, uint64_t size) {
    return wbi_arena_copy(&b->type->memory, b->heap->allocator, NULL, size);
}

static wb_status keep_text(const builder *b, const char **text) {
    *text = wbi_arena_text(&b->type->memory, b->heap->allocator, *text);
    return *text ? WB_OK : WB_ERROR_MEMORY;
}

static wb_status keep_doc(const builder *b, const char **doc) {
    if (*doc && **doc) return keep_text(b, doc);
    *doc = "";
    return WB_OK;
}

wb_status wbi_name_check(const char *name, const char *what) {
    if (!name || !*name) return MALFORMED("%s has no name", what);
    size_t length = strlen(name);
    if (length > WB_MAX_NAME)
        return MALFORMED("the name of %s, '%.40s...', is over %d bytes long", what, name, WB_MAX_NAME);
    if (wbi_utf8_prefix(name, length) != length) return MALFORMED("the name of %s, '%s', is not UTF-8", what, name);
    return WB_OK;
}

static wb_status keep_former_names(const builder *b, const char *const **names, uint32_t count) {
    if (count == 0) {
        *names = NULL;
        return WB_OK;
    }
    if (!*names || count > MAX_NAMES) return MALFORMED("former_names is null or too long for its count of %u", count);
    const char **kept = (const char **)zeroed(b, count * sizeof *kept);
    if (!kept) return WB_ERROR_MEMORY;
    for (uint32_t i = 0; i < count; i++) {
        kept[i] = (*names)[i];
        WBI_TRY(wbi_name_check(kept[i], "a former name"));
        WBI_TRY(keep_text(b, &kept[i]));
    }
    *names = kept;
    return WB_OK;
}

static wb_status check_shape(const wb_type_desc *desc) {
    if (desc->category >= WB_CATEGORY_SCALAR)
        return MALFORMED("%u is not a category that can be registered", desc->category);
    uint32_t category = 1u << desc->category;
    uint32_t allowed = WB_TYPE_TRANSIENT | (category & WBI_STORED ? WB_TYPE_TRACKED : 0) |
                       (category & WBI_CATEGORY(RELATION) ? WB_TYPE_MANY_TARGETS | WB_TYPE_DESTROY_WITH_TARGET : 0) |
                       (category & WBI_CATEGORY(RESOURCE) ? WB_TYPE_WORLD_SCOPE : 0);
    if (category & WBI_CATEGORY(KIND)) allowed = 0;
    allowed |= WB_TYPE_SEALED;
    const char *noun = wbi_category_noun(desc->category);
    if (desc->flags & ~allowed) return MALFORMED("%s cannot have the flags 0x%x", noun, desc->flags & ~allowed);
    if (desc->size > WB_MAX_TYPE_SIZE)
        return MALFORMED("its size, %u, is over WB_MAX_TYPE_SIZE: use a list", desc->size);
    if (desc->field_count > WB_MAX_FIELDS) return MALFORMED("%u fields are more than WB_MAX_FIELDS", desc->field_count);
    if (desc->field_count && !desc->fields) return MALFORMED("field_count is %u but fields is null", desc->field_count);
    bool bare = category & (WBI_CATEGORY(TAG) | WBI_CATEGORY(KIND));
    bool fieldless = bare || category & (WBI_CATEGORY(RELATION) | WBI_CATEGORY(ENUM));
    if ((fieldless && desc->field_count) || (bare && desc->size))
        return MALFORMED("%s has no data: use a component", noun);
    if (!fieldless && !desc->field_count && (desc->size || category & (WBI_VALUED | WBI_CATEGORY(STRUCT)))) {
        return MALFORMED("%s without fields could not be saved: describe its fields, or make it a tag", noun);
    }
    if (desc->enumerator_count && desc->category != WB_CATEGORY_ENUM) return MALFORMED("%s has no enumerators", noun);
    return WB_OK;
}

static wb_status resolve_field_type(const builder *b, const wb_field_desc *desc, const wbi_type **type) {
    *type = desc->type_name ? wbi_registry_resolve(b->registry, desc->type_name)
                            : wbi_registry_peek(b->registry, desc->type);
    if (!*type && desc->type_name) {
        return wbi_fail(WB_ERROR_TYPE,
                        "field %s has the type %s, which is not registered: register it first or in the same call",
                        desc->name, desc->type_name);
    }
    if (!*type && desc->type == WB_TOO_NARROW) {
        return MALFORMED("field %s is wider than the type given for it: name its own type, and an array with "
                         "WB_ARRAY_FIELD",
                         desc->name);
    }
    if (!*type) return wbi_fail(WB_ERROR_TYPE, "field %s has the unknown type %u", desc->name, desc->type);
    if (!wbi_type_in(*type, WBI_NESTABLE) || (*type)->size == 0) {
        return wbi_fail(WB_ERROR_TYPE, "field %s cannot hold %s, which is %s without data of its own", desc->name,
                        (*type)->desc.name, wbi_category_noun((*type)->desc.category));
    }
    if ((*type)->depth >= WB_MAX_NESTING) return MALFORMED("field %s nests deeper than WB_MAX_NESTING", desc->name);
    return WB_OK;
}

static wb_status check_field_place(const wbi_type *type, const wbi_field *field) {
    uint64_t end = field->offset + (uint64_t)field->count * field->stride;
    if (end > type->size) {
        return MALFORMED("field %s overruns the type: it ends at byte %" PRIu64 " of %u", field->name, end, type->size);
    }
    for (uint32_t i = 0; i < type->field_count; i++) {
        const wbi_field *other = &type->fields[i];
        if (field->offset < other->offset + other->count * other->stride && other->offset < end) {
            return MALFORMED("fields %s and %s overlap", other->name, field->name);
        }
    }
    const wbi_field *twin = wbi_field_named(type, field->name, strlen(field->name));
    if (twin)
        return MALFORMED("fields %s and %s have the same name, ignoring case and underscores", twin->name, field->name);
    return WB_OK;
}

static wb_status build_field(const builder *b, wb_field_desc *desc, wbi_field *field) {
    WBI_TRY(wbi_name_check(desc->name, "a field"));
    if (strpbrk(desc->name, ".[]")) return MALFORMED("the field name '%s' holds '.', '[' or ']'", desc->name);
    if (desc->flags & ~(uint32_t)WB_FIELD_LIST)
        return MALFORMED("field %s has unknown flags 0x%x", desc->name, desc->flags);
    const wbi_type *held;
    WBI_TRY(resolve_field_type(b, desc, &held));
    bool is_list = desc->flags & WB_FIELD_LIST;
    if (desc->default_text && !*desc->default_text) desc->default_text = NULL;
    if (desc->default_text) {
        if (held->id != WB_STRING || is_list)
            return MALFORMED("field %s has a default_text but is no string", desc->name);
        WBI_TRY(keep_text(b, &desc->default_text));
    }
    WBI_TRY(keep_text(b, &desc->name));
    WBI_TRY(keep_doc(b, &desc->doc));
    WBI_TRY(keep_former_names(b, &desc->former_names, desc->former_name_count));
    desc->struct_size = sizeof *desc;
    desc->type = held->id;
    desc->type_name = held->desc.name;
    *field = (wbi_field){desc->name,
                         held,
                         desc->offset,
                         WBI_MAX(desc->count, 1),
                         is_list ? (uint32_t)sizeof(wb_list) : held->size,
                         desc->count > 0,
                         is_list};
    return check_field_place(b->type, field);
}

static wb_status build_fields(const builder *b) {
    wbi_type *type = b->type;
    uint32_t count = b->given->field_count;
    wb_field_desc *descs = zeroed(b, count * sizeof *descs);
    wbi_field *fields = zeroed(b, count * sizeof *fields);
    if (!descs || !fields) return WB_ERROR_MEMORY;
    type->desc.fields = count ? descs : NULL;
    type->fields = fields;
    for (; type->field_count < count; type->field_count++) {
        uint32_t i = type->field_count;
        WBI_TRY(wbi_descriptor_read_at(wb_field_desc, &descs[i], b->given->fields, i));
        WBI_TRY(build_field(b, &descs[i], &fields[i]));
    }
    if (type->desc.category == WB_CATEGORY_LIST &&
        (count != 1 || !fields[0].is_list || type->size != sizeof(wb_list))) {
        return MALFORMED("a list component is 8 bytes, and its only field is a list");
    }
    return WB_OK;
}

static wb_status build_relation(const builder *b) {
    wbi_type *type = b->type;
    if (type->size != 0 && type->size != sizeof(wb_entity))
        return MALFORMED("a relation has no data: leave its size 0");
    wbi_field *field = zeroed(b, sizeof *field);
    if (!field) return WB_ERROR_MEMORY;
    bool many = wbi_type_has(type, WB_TYPE_MANY_TARGETS);
    *field =
        (wbi_field){many ? "targets" : "target", wbi_builtin_type(WB_ENTITY), 0, 1, sizeof(wb_entity), false, many};
    type->size = type->desc.size = sizeof(wb_entity);
    type->desc.fields = NULL;
    type->fields = field;
    type->field_count = 1;
    return WB_OK;
}

static wb_status build_enumerator(const builder *b, wb_enumerator_desc *all, uint32_t index) {
    wb_enumerator_desc *one = &all[index];
    WBI_TRY(wbi_descriptor_read_at(wb_enumerator_desc, one, b->given->enumerators, index));
    one->struct_size = sizeof *one;
    WBI_TRY(wbi_name_check(one->name, "an enumerator"));
    uint64_t stored;
    if (b->type->scalar != WB_U64 && !wbi_scalar_convert(b->type->scalar, &stored, WB_I64, &one->value)) {
        return MALFORMED("enumerator %s, %" PRId64 ", does not fit the underlying type", one->name, one->value);
    }
    for (uint32_t i = 0; i < index; i++) {
        if (strcmp(all[i].name, one->name) == 0) return MALFORMED("two enumerators are named %s", one->name);
    }
    WBI_TRY(keep_doc(b, &one->doc));
    return keep_text(b, &one->name);
}

static wb_status build_enum(const builder *b) {
    wbi_type *type = b->type;
    type->scalar = type->desc.underlying = b->given->underlying ? b->given->underlying : WB_I32;
    if (!wbi_scalar_is_integer(type->scalar)) return MALFORMED("an enum's underlying type must be an integer");
    uint32_t size = wbi_builtin_type(type->scalar)->size;
    if (type->size != 0 && type->size != size)
        return MALFORMED("its size is %u, but its underlying type's is %u", type->size, size);
    type->size = type->desc.size = size;
    type->desc.fields = NULL;
    uint32_t count = type->desc.enumerator_count;
    if (count > MAX_NAMES || (count && !b->given->enumerators))
        return MALFORMED("enumerators is null or too long for its count of %u", count);
    wb_enumerator_desc *all = zeroed(b, count * sizeof *all);
    if (!all) return WB_ERROR_MEMORY;
    type->desc.enumerators = count ? all : NULL;
    for (uint32_t i = 0; i < count; i++) WBI_TRY(build_enumerator(b, all, i));
    return WB_OK;
}

// Works out what the fields hold: depth, entities, and the place of every token.
static wb_status survey_fields(const builder *b) {
    wbi_type *type = b->type;
    uint32_t count = 0;
    for (const wbi_field *field = type->fields, *end = field + type->field_count; field < end; field++) {
        type->depth = WBI_MAX(type->depth, field->type->depth + 1);
        type->holds_entities |= field->type->holds_entities;
        count += field->count * (field->is_list ? 1 : field->type->token_count);
    }
    if (count == 0) return WB_OK;
    wbi_token_place *place = zeroed(b, count * sizeof *place);
    if (!place) return WB_ERROR_MEMORY;
    type->tokens = place;
    type->token_count = count;
    for (const wbi_field *field = type->fields, *end = field + type->field_count; field < end; field++) {
        for (uint32_t i = 0; i < field->count; i++) {
            uint32_t offset = field->offset + i * field->stride;
            if (field->is_list) *place++ = (wbi_token_place){offset, field->type};
            for (uint32_t t = 0; !field->is_list && t < field->type->token_count; t++) {
                *place++ = (wbi_token_place){offset + field->type->tokens[t].offset, field->type->tokens[t].item};
            }
        }
    }
    return WB_OK;
}

// Copies the numbers of a default, and leaves its padding and tokens zero. NULL `from` takes nested types' defaults.
static void copy_default(const wbi_type *type, uint8_t *to, const uint8_t *from) {
    if (from && type->scalar == WB_BOOL) {
        *to = *from != 0;
    } else if (from && type->scalar && type->scalar != WB_STRING) {
        memcpy(to, from, type->size);
    }
    for (uint32_t f = 0; f < type->field_count; f++) {
        const wbi_field *field = &type->fields[f];
        for (uint32_t i = 0; !field->is_list && i < field->count; i++) {
            uint32_t offset = field->offset + i * field->stride;
            copy_default(field->type, to + offset, from ? from + offset : field->type->desc.default_value);
        }
    }
}

static wb_status add_default_strings(const builder *b, const wbi_field *field, const char *text, uint8_t *value) {
    for (uint32_t i = 0; !field->is_list && i < field->count; i++) {
        uint8_t *element = value + field->offset + (size_t)i * field->stride;
        for (uint32_t t = 0; t < field->type->token_count; t++) {
            uint32_t offset = field->type->tokens[t].offset;
            wbi_store64(element + offset, wbi_load64((const uint8_t *)field->type->initial + offset));
        }
        wbi_values_retain(b->heap, field->type, element, 1);
        if (!text) continue;
        wb_string string;
        WBI_TRY(wbi_string_create(b->heap, text, strlen(text), &string));
        wbi_store64(element, string);
    }
    return WB_OK;
}

static wb_status build_default(const builder *b) {
    wbi_type *type = b->type;
    uint8_t *plain = zeroed(b, type->size);
    if (!plain) return WB_ERROR_MEMORY;
    if (!wbi_type_is_relation(type)) copy_default(type, plain, b->given->default_value);
    type->initial = type->desc.default_value = plain;
    if (type->token_count == 0) return WB_OK;
    uint8_t *initial = wbi_arena_copy(&type->memory, b->heap->allocator, plain, type->size);
    if (!initial) return WB_ERROR_MEMORY;
    type->initial = initial;
    for (uint32_t f = 0; f < type->desc.field_count; f++) {
        WBI_TRY(add_default_strings(b, &type->fields[f], type->desc.fields[f].default_text, initial));
    }
    return WB_OK;
}

static wb_status build(const builder *b) {
    wbi_type *type = b->type;
    wb_type_desc *desc = &type->desc;
    WBI_TRY(check_shape(desc));
    desc->struct_size = sizeof *desc;
    desc->hooks = NULL;
    desc->enumerators = NULL;
    desc->underlying = 0;
    if (desc->category != WB_CATEGORY_EVENT) desc->event_capacity = 0;
    if (desc->category == WB_CATEGORY_EVENT && !desc->event_capacity) desc->event_capacity = DEFAULT_EVENT_CAPACITY;
    WBI_TRY(keep_text(b, &desc->name));
    WBI_TRY(keep_doc(b, &desc->doc));
    WBI_TRY(keep_former_names(b, &desc->former_names, desc->former_name_count));
    if (desc->category == WB_CATEGORY_ENUM) {
        WBI_TRY(build_enum(b));
    } else {
        WBI_TRY(wbi_type_is_relation(type) ? build_relation(b) : build_fields(b));
        WBI_TRY(survey_fields(b));
    }
    return build_default(b);
}

wb_status wbi_type_build(const wbi_registry *registry, const wb_type_desc *desc, wb_type id, const wbi_type **built) {
    WBI_TRY(wbi_name_check(desc->name, "a type"));
    wbi_type *type = wbi_alloc(registry->heap->allocator, sizeof *type);
    if (!type) return WB_ERROR_MEMORY;
    *type = (wbi_type){.desc = *desc, .id = id, .size = desc->size};
    wb_status status = build(&(builder){registry, registry->heap, type, desc});
    if (status == WB_OK) {
        *built = type;
        return WB_OK;
    }
    wbi_type_destroy(registry->heap, type);
    return wbi_fail(status, "%s: %s", desc->name, wbi_error_message());
}

void wbi_type_destroy(wbi_heap *heap, const wbi_type *type) {
    if (type->initial) wbi_values_release(heap, type, type->initial, 1);
    wbi_arena memory = type->memory;
    wbi_arena_free(&memory, heap->allocator);
    wbi_free(heap->allocator, type);
}
