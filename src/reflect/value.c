// Whole values: copying, releasing, and rewriting the entities in them.
#include "reflect/value.h"

#include "reflect/list.h"

void wbi_values_retain(const wbi_heap *heap, const wbi_type *type, const void *values, size_t count) {
    for (uint32_t t = 0; t < type->token_count; t++) {
        const wbi_token_place *place = &type->tokens[t];
        for (size_t i = 0; i < count; i++) {
            uint64_t token = wbi_load64((const uint8_t *)values + i * type->size + place->offset);
            wbi_heap_entry *entry = wbi_heap_find(heap, token, place->item);
            if (entry) wbi_atomic_add32(&entry->references, 1);
        }
    }
}

void wbi_values_release(wbi_heap *heap, const wbi_type *type, const void *values, size_t count) {
    for (uint32_t t = 0; t < type->token_count; t++) {
        const wbi_token_place *place = &type->tokens[t];
        for (size_t i = 0; i < count; i++) {
            wbi_heap_release(heap, wbi_load64((const uint8_t *)values + i * type->size + place->offset), place->item);
        }
    }
}

void wbi_values_copy(const wbi_heap *heap, const wbi_type *type, void *to, const void *from, size_t stride,
                     size_t count) {
    uint32_t size = type->size;
    if (size == 0 || count == 0) return;
    if (!from) {
        from = type->initial;
        stride = 0;
    }
    if (stride == size) {
        memmove(to, from, count * size);
    } else {
        for (size_t i = 0; i < count; i++) wbi_copy((uint8_t *)to + i * size, (const uint8_t *)from + i * stride, size);
    }
    if (type->token_count) wbi_values_retain(heap, type, to, count);
}

void wbi_value_assign(wbi_heap *heap, const wbi_type *type, void *to, const void *from) {
    if (type->token_count) {
        wbi_values_retain(heap, type, from, 1);
        wbi_values_release(heap, type, to, 1);
    }
    wbi_copy(to, from, type->size);
}

static wb_status import_token(wbi_heap *heap, const wbi_type *item, const wbi_heap *from_heap,
                              const wbi_heap_entry *from, uint64_t *token) {
    wbi_heap_entry *entry = wbi_heap_create(heap, item, from->count, token);
    if (!entry) return wbi_error_status();
    memcpy(entry->data, from->data, (size_t)from->count * (item ? item->size : 1));
    for (uint32_t i = 0; item && item->token_count && i < from->count; i++) {
        wb_status status = wbi_value_import(heap, item, entry->data + (size_t)i * item->size, from_heap, from->item);
        if (status == WB_OK) continue;
        entry->count = i;
        wbi_heap_release(heap, *token, item);
        *token = 0;
        return status;
    }
    return WB_OK;
}

wb_status wbi_value_import(wbi_heap *heap, const wbi_type *type, void *value, const wbi_heap *from_heap,
                           const wbi_type *from_type) {
    wb_status status = WB_OK;
    for (uint32_t t = 0; t < type->token_count; t++) {
        uint8_t *place = (uint8_t *)value + type->tokens[t].offset;
        const wbi_heap_entry *from = wbi_heap_find(from_heap, wbi_load64(place), from_type->tokens[t].item);
        uint64_t token = 0;
        if (from && status == WB_OK) status = import_token(heap, type->tokens[t].item, from_heap, from, &token);
        wbi_store64(place, token);
    }
    if (status == WB_OK) return WB_OK;
    wbi_values_release(heap, type, value, 1);
    for (uint32_t t = 0; t < type->token_count; t++) wbi_store64((uint8_t *)value + type->tokens[t].offset, 0);
    return status;
}

static wb_status map_list(wbi_heap *heap, const wbi_type *item, uint8_t *place, wbi_entity_map_fn map, void *user) {
    wb_list list = wbi_load64(place);
    WBI_TRY(wbi_list_unshare(heap, &list, item));
    wbi_store64(place, list);
    const wbi_heap_entry *entry = wbi_heap_find(heap, list, item);
    for (uint32_t i = 0; entry && i < entry->count; i++) {
        WBI_TRY(wbi_value_map_entities(heap, item, entry->data + (size_t)i * item->size, map, user));
    }
    return WB_OK;
}

wb_status wbi_value_map_entities(wbi_heap *heap, const wbi_type *type, void *value, wbi_entity_map_fn map, void *user) {
    if (type->scalar == WB_ENTITY && wbi_load64(value)) wbi_store64(value, map(user, wbi_load64(value)));
    for (uint32_t f = 0; f < type->field_count; f++) {
        const wbi_field *field = &type->fields[f];
        for (uint32_t i = 0; field->type->holds_entities && i < field->count; i++) {
            uint8_t *place = (uint8_t *)value + field->offset + (size_t)i * field->stride;
            WBI_TRY(field->is_list ? map_list(heap, field->type, place, map, user)
                                   : wbi_value_map_entities(heap, field->type, place, map, user));
        }
    }
    return WB_OK;
}

bool wbi_value_would_change(const wbi_heap *heap, const wbi_type *type, const void *value, wbi_entity_map_fn map,
                            void *user) {
    if (type->scalar == WB_ENTITY) return wbi_load64(value) && map(user, wbi_load64(value)) != wbi_load64(value);
    for (uint32_t f = 0; f < type->field_count; f++) {
        const wbi_field *field = &type->fields[f];
        for (uint32_t i = 0; field->type->holds_entities && i < field->count; i++) {
            const uint8_t *items = (const uint8_t *)value + field->offset + (size_t)i * field->stride;
            uint32_t count = 1;
            if (field->is_list) items = wbi_list_items(heap, wbi_load64(items), field->type, &count);
            for (size_t item = 0; item < count; item++) {
                if (wbi_value_would_change(heap, field->type, items + item * field->type->size, map, user)) return true;
            }
        }
    }
    return false;
}
