// Describing a type again around nested types that have changed.
#include "snapshot/relayout.h"

#include "reflect/scalar.h"
#include "snapshot/plan.h"

static uint32_t alignment_of(const wbi_type *type) {
    uint32_t alignment = type->scalar ? type->size : 1;
    for (uint32_t f = 0; f < type->field_count; f++) {
        const wbi_field *field = &type->fields[f];
        uint32_t needed = field->is_list ? (uint32_t)sizeof(wb_list) : alignment_of(field->type);
        alignment = WBI_MAX(alignment, needed);
    }
    return alignment;
}

static uint64_t align_up(uint64_t size, uint32_t alignment) {
    return (size + alignment - 1) / alignment * alignment;
}

// Carries the numbers that an outer type's default gives a nested value over to its new type. Those that the nested
// type's own default gave, `inherited`, follow the new type's instead.
static void carry_default(const wbi_type *to, uint8_t *value, const wbi_type *from, const uint8_t *old,
                          const uint8_t *inherited) {
    if (memcmp(old, inherited, from->size) == 0) return;
    if (to->scalar && from->scalar) wbi_scalar_convert(to->scalar, value, from->scalar, old);
    for (uint32_t f = 0; f < from->field_count; f++) {
        const wbi_field *field = &from->fields[f];
        const wbi_field *heir = wbi_field_successor(from, field, to);
        for (size_t e = 0; heir && !heir->is_list && !field->is_list && e < WBI_MIN(field->count, heir->count); e++) {
            size_t at = field->offset + e * field->stride;
            carry_default(heir->type, value + heir->offset + e * heir->stride, field->type, old + at, inherited + at);
        }
    }
}

static wb_status lay_out(const wbi_type *type, const wbi_type *const *nested, wb_field_desc *fields, uint32_t *size) {
    uint64_t end = 0;
    uint32_t widest = 1;
    for (uint32_t f = 0; f < type->field_count; f++) {
        const wbi_field *field = &type->fields[f];
        const wbi_type *held = nested[f];
        uint32_t alignment = field->is_list ? (uint32_t)sizeof(wb_list) : alignment_of(held);
        widest = WBI_MAX(widest, alignment);
        end = align_up(end, alignment);
        fields[f].offset = (uint32_t)end;
        end += (uint64_t)field->count * (field->is_list ? sizeof(wb_list) : held->size);
    }
    *size = (uint32_t)align_up(end, widest);
    if (end <= WB_MAX_TYPE_SIZE) return WB_OK;
    return wbi_fail(WB_ERROR_DESCRIPTOR, "%s would grow over WB_MAX_TYPE_SIZE: use a list", type->desc.name);
}

wb_status wbi_type_relayout(const wb_allocator *allocator, wbi_arena *arena, const wbi_type *type,
                            const wbi_type *const *nested, wb_type_desc *desc) {
    *desc = type->desc;
    if (!desc->field_count) return WB_OK;
    wb_field_desc *fields = wbi_arena_copy(arena, allocator, desc->fields, desc->field_count * sizeof *fields);
    if (!fields) return WB_ERROR_MEMORY;
    desc->fields = fields;
    bool resized = false;
    for (uint32_t f = 0; f < desc->field_count; f++) {
        const wbi_type *held = nested[f];
        fields[f].type = held->id;
        fields[f].type_name = held->desc.name;
        resized |= !type->fields[f].is_list && held->size != type->fields[f].stride;
    }
    if (resized) WBI_TRY(lay_out(type, nested, fields, &desc->size));
    uint8_t *value = wbi_arena_copy(arena, allocator, NULL, desc->size);
    if (!value) return WB_ERROR_MEMORY;
    for (uint32_t f = 0; f < desc->field_count; f++) {
        const wbi_field *field = &type->fields[f];
        const wbi_type *held = nested[f];
        for (size_t e = 0; !field->is_list && e < field->count; e++) {
            uint8_t *element = memcpy(value + fields[f].offset + e * held->size, held->desc.default_value, held->size);
            carry_default(held, element, field->type,
                          (const uint8_t *)type->desc.default_value + field->offset + e * field->stride,
                          field->type->desc.default_value);
        }
    }
    desc->default_value = value;
    return WB_OK;
}
