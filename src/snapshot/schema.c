// Type records: writing a type's whole descriptor, and reading it back.
#include "snapshot/schema.h"

#include <stdlib.h>

enum { MAX_NAMES = 65536, KNOWN_FLAGS = 63 };

// By WB_CATEGORY_*.
static const char *const categories[] = {"component", "tag",      "event",  "relation", "list",
                                         "kind",      "resource", "struct", "enum"};

wb_status wbi_schemas_init(wbi_schemas *schemas, const wbi_registry *registry) {
    const wb_allocator *allocator = registry->heap->allocator;
    *schemas = (wbi_schemas){.packings.allocator = allocator};
    schemas->numbers = wbi_alloc_zero(allocator, registry->types.count * sizeof *schemas->numbers);
    return schemas->numbers ? WB_OK : WB_ERROR_MEMORY;
}

void wbi_schemas_free(wbi_schemas *schemas) {
    wbi_array_free(schemas->packings.allocator, &schemas->types);
    wbi_free(schemas->packings.allocator, schemas->numbers);
    wbi_packings_free(&schemas->packings);
}

wb_status wbi_schemas_add(wbi_schemas *schemas, const wbi_type *type) {
    if (schemas->numbers[type->id] || type->desc.category == WB_CATEGORY_SCALAR) return WB_OK;
    const wbi_packing *packing = wbi_packing_of(&schemas->packings, type);
    if (!packing) return WB_ERROR_MEMORY;
    WBI_TRY(wbi_array_expect(schemas->packings.allocator, &schemas->types, 1));
    wbi_array_push(&schemas->types, packing);
    schemas->numbers[type->id] = schemas->types.count;
    for (uint32_t f = 0; f < type->field_count; f++) WBI_TRY(wbi_schemas_add(schemas, type->fields[f].type));
    return WB_OK;
}

// Writes a key of a map whose size is already written.
static void pack_number(wbi_writer *writer, const char *key, uint32_t number) {
    wbi_pack_text(writer, key);
    msgpack_pack_uint32(&writer->packer, number);
}

static void pack_names(wbi_writer *writer, const char *const *names, uint32_t count) {
    msgpack_pack_array(&writer->packer, count);
    for (uint32_t i = 0; i < count; i++) wbi_pack_text(writer, names[i]);
}

static void write_field(wbi_writer *writer, const wb_field_desc *field) {
    bool is_list = field->flags & WB_FIELD_LIST;
    msgpack_pack_map(&writer->packer,
                     3u + !!field->count + is_list + !!field->default_text + !!field->former_name_count);
    wbi_pack_text(writer, "name");
    wbi_pack_text(writer, field->name);
    wbi_pack_text(writer, "type");
    wbi_pack_text(writer, field->type_name);
    pack_number(writer, "offset", field->offset);
    if (field->count) pack_number(writer, "count", field->count);
    if (is_list) {
        wbi_pack_text(writer, "list");
        msgpack_pack_true(&writer->packer);
    }
    if (field->default_text) {
        wbi_pack_text(writer, "text");
        wbi_pack_text(writer, field->default_text);
    }
    if (field->former_name_count) {
        wbi_pack_text(writer, "was");
        pack_names(writer, field->former_names, field->former_name_count);
    }
}

static void write_enum(wbi_writer *writer, const wb_type_desc *desc) {
    wbi_writer_text(writer, "underlying", wbi_builtin_type(desc->underlying)->desc.name);
    wbi_writer_key(writer, "enumerators");
    msgpack_pack_array(&writer->packer, desc->enumerator_count);
    for (uint32_t i = 0; i < desc->enumerator_count; i++) {
        msgpack_pack_array(&writer->packer, 2);
        wbi_pack_text(writer, desc->enumerators[i].name);
        msgpack_pack_int64(&writer->packer, desc->enumerators[i].value);
    }
}

static void write_type(wbi_writer *writer, const wb_type_desc *desc) {
    wbi_writer_begin(writer, "type");
    wbi_writer_text(writer, "name", desc->name);
    wbi_writer_text(writer, "category", categories[desc->category]);
    if (desc->flags) wbi_writer_number(writer, "flags", desc->flags);
    if (desc->version) wbi_writer_number(writer, "version", desc->version);
    if (desc->event_capacity) wbi_writer_number(writer, "capacity", desc->event_capacity);
    if (desc->former_name_count) {
        wbi_writer_key(writer, "was");
        pack_names(writer, desc->former_names, desc->former_name_count);
    }
    if (desc->field_count) {
        wbi_writer_key(writer, "fields");
        msgpack_pack_array(&writer->packer, desc->field_count);
        for (uint32_t f = 0; f < desc->field_count; f++) write_field(writer, &desc->fields[f]);
    }
    if (desc->category == WB_CATEGORY_ENUM) write_enum(writer, desc);
    // The default is as long as the type, so a small record cannot claim a large type.
    wbi_writer_append(writer, desc->default_value, desc->size);
    wbi_writer_end(writer);
}

// A type comes after all that it nests.
static int compare_types(const void *left, const void *right) {
    const wbi_type *a = (*(const wbi_packing *const *)left)->type;
    const wbi_type *b = (*(const wbi_packing *const *)right)->type;
    return a->depth != b->depth ? (int)a->depth - (int)b->depth : strcmp(a->desc.name, b->desc.name);
}

void wbi_schemas_write(wbi_schemas *schemas, wbi_writer *writer) {
    if (schemas->types.count)
        qsort((void *)schemas->types.items, schemas->types.count, sizeof(wbi_packing *), compare_types);
    for (uint32_t i = 0; i < schemas->types.count; i++) {
        const wbi_type *type = schemas->types.items[i]->type;
        schemas->numbers[type->id] = i + 1;
        write_type(writer, &type->desc);
    }
}

// Reads the array under a key, and makes zeroed room for as many items of `size` bytes.
static wb_status read_array(wbi_parser *parser, const msgpack_object *map, const char *key, size_t size,
                            msgpack_object_array *array, void **room) {
    WBI_TRY(wbi_key_array(map, key, MAX_NAMES, array));
    *room = wbi_arena_copy(parser->arena, parser->allocator, NULL, array->size * size);
    return *room ? WB_OK : WB_ERROR_MEMORY;
}

static wb_status read_former_names(wbi_parser *parser, const msgpack_object *map, const char *const **names,
                                   uint32_t *count) {
    msgpack_object_array array;
    void *room;
    WBI_TRY(read_array(parser, map, "was", sizeof(char *), &array, &room));
    const char **texts = (const char **)room;
    for (uint32_t i = 0; i < array.size; i++) WBI_TRY(wbi_text_read(parser, &array.ptr[i], &texts[i]));
    *names = texts;
    *count = array.size;
    return WB_OK;
}

static wb_status read_fields(wbi_parser *parser, const msgpack_object *keys, wb_type_desc *desc) {
    msgpack_object_array array;
    void *room;
    WBI_TRY(read_array(parser, keys, "fields", sizeof(wb_field_desc), &array, &room));
    desc->fields = room;
    desc->field_count = array.size;
    for (uint32_t f = 0; f < array.size; f++) {
        const msgpack_object *map = &array.ptr[f];
        wb_field_desc *field = (wb_field_desc *)room + f;
        bool is_list = false;
        field->struct_size = sizeof *field;
        WBI_TRY(wbi_key_text(parser, map, "name", &field->name));
        WBI_TRY(wbi_key_text(parser, map, "type", &field->type_name));
        WBI_TRY(wbi_key_number32(map, "offset", WB_MAX_TYPE_SIZE, &field->offset));
        WBI_TRY(wbi_key_number32(map, "count", WB_MAX_TYPE_SIZE, &field->count));
        WBI_TRY(wbi_key_flag(map, "list", &is_list));
        WBI_TRY(wbi_key_text(parser, map, "text", &field->default_text));
        WBI_TRY(read_former_names(parser, map, &field->former_names, &field->former_name_count));
        field->flags = is_list ? WB_FIELD_LIST : 0;
    }
    return WB_OK;
}

static wb_status read_enum(wbi_parser *parser, const msgpack_object *keys, wb_type_desc *desc) {
    static const char *const integers[] = {"i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64"};
    WBI_TRY(wbi_key_choice(keys, "underlying", integers, WB_COUNT(integers), &desc->underlying));
    desc->underlying += WB_I8;
    msgpack_object_array array;
    void *room;
    WBI_TRY(read_array(parser, keys, "enumerators", sizeof(wb_enumerator_desc), &array, &room));
    desc->enumerators = room;
    desc->enumerator_count = array.size;
    for (uint32_t i = 0; i < array.size; i++) {
        const msgpack_object *pair = &array.ptr[i];
        const msgpack_object *items =
            pair->type == MSGPACK_OBJECT_ARRAY && pair->via.array.size >= 2 ? pair->via.array.ptr : NULL;
        if (!items ||
            (items[1].type != MSGPACK_OBJECT_POSITIVE_INTEGER && items[1].type != MSGPACK_OBJECT_NEGATIVE_INTEGER))
            return WBI_INCONSISTENT("an enumerator is not a name and a number");
        wb_enumerator_desc *one = (wb_enumerator_desc *)room + i;
        *one = (wb_enumerator_desc){.struct_size = sizeof *one, .value = items[1].via.i64};
        WBI_TRY(wbi_text_read(parser, &items[0], &one->name));
    }
    return WB_OK;
}

wb_status wbi_schema_read(wbi_parser *parser, const wbi_stored_record *record, wbi_registry *registry,
                          const wbi_type **type) {
    const msgpack_object *keys = &record->keys;
    wb_type_desc desc = {.struct_size = sizeof desc,
                         .size = (uint32_t)WBI_MIN(record->size, UINT32_MAX),
                         .default_value = record->size ? record->data : NULL};
    WBI_TRY(wbi_key_text(parser, keys, "name", &desc.name));
    WBI_TRY(wbi_key_choice(keys, "category", categories, WB_COUNT(categories), &desc.category));
    WBI_TRY(wbi_key_number32(keys, "flags", UINT32_MAX, &desc.flags));
    WBI_TRY(wbi_key_number32(keys, "version", UINT32_MAX, &desc.version));
    WBI_TRY(wbi_key_number32(keys, "capacity", UINT32_MAX, &desc.event_capacity));
    WBI_TRY(read_former_names(parser, keys, &desc.former_names, &desc.former_name_count));
    WBI_TRY(read_fields(parser, keys, &desc));
    if (desc.category == WB_CATEGORY_ENUM) WBI_TRY(read_enum(parser, keys, &desc));
    desc.flags &= KNOWN_FLAGS;
    if (desc.category == WB_CATEGORY_ENUM && record->size != wbi_builtin_type(desc.underlying)->size)
        return WBI_INCONSISTENT("an enum's default has the wrong size");
    wb_type id;
    wb_status status = wbi_registry_add(registry, &desc, 1, &id);
    if (status == WB_ERROR_MEMORY) return status;
    if (status != WB_OK) return WBI_INCONSISTENT("it has a malformed type (%s)", wbi_error_message());
    *type = wbi_registry_peek(registry, id);
    return WB_OK;
}
