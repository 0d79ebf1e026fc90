// Values in their stored form. Fixed-size ones move a field at a time across many values, or as one block.
#include "snapshot/packing.h"

#include "base/cpu.h"
#include "base/text.h"
#include "reflect/scalar.h"

enum { LENGTH_SIZE = 4, LONG_COPY = 256 };

static wb_status survey_fields(wbi_packings *packings, wbi_packing *packing) {
    const wbi_type *type = packing->type;
    for (uint32_t f = 0; f < type->field_count; f++) {
        const wbi_field *field = &type->fields[f];
        const wbi_packing *part = packing->fields[f] = wbi_packing_of(packings, field->type);
        if (!part) return WB_ERROR_MEMORY;
        packing->is_plain &= part->is_plain && field->offset == packing->size;
        packing->needs_tidying |= part->needs_tidying;
        packing->only_scalar = f == 0 || packing->only_scalar == part->only_scalar ? part->only_scalar : 0;
        packing->size += field->count * (field->is_list ? LENGTH_SIZE : part->size);
    }
    packing->is_plain &= packing->size == type->size;
    return WB_OK;
}

const wbi_packing *wbi_packing_of(wbi_packings *packings, const wbi_type *type) {
    wbi_packing *packing = wbi_map_get(&packings->known, (uintptr_t)type);
    if (packing) return packing;
    packing = wbi_arena_alloc(&packings->memory, packings->allocator,
                              sizeof *packing + type->field_count * sizeof(wbi_packing *));
    if (!packing) return NULL;
    *packing = (wbi_packing){.type = type,
                             .fields = (const wbi_packing **)(packing + 1),
                             .is_fixed = type->token_count == 0,
                             .is_plain = type->token_count == 0,
                             .needs_tidying = type->scalar == WB_BOOL || wbi_scalar_is_float(type->scalar),
                             .only_scalar = type->scalar};
    if (type->scalar) packing->size = type->scalar == WB_STRING ? LENGTH_SIZE : type->size;
    if (!type->scalar && survey_fields(packings, packing) != WB_OK) return NULL;
    if (wbi_map_expect(&packings->known, packings->allocator, 1) != WB_OK) return NULL;
    wbi_map_put(&packings->known, (uintptr_t)type, packing);
    return packing;
}

void wbi_packings_free(wbi_packings *packings) {
    wbi_arena_free(&packings->memory, packings->allocator);
    wbi_map_free(&packings->known, packings->allocator);
}

static void tidy_scalars(wb_type scalar, uint8_t *at, size_t stride, size_t count) {
    static const uint32_t nan32 = 0x7FC00000;
    for (size_t i = 0; scalar == WB_BOOL && i < count; i++) at[i * stride] = at[i * stride] != 0;
    for (size_t i = 0; scalar == WB_F32 && i < count; i++) {
        uint32_t bits;
        memcpy(&bits, at + i * stride, sizeof bits);
        if (WBI_UNLIKELY((bits & INT32_MAX) > 0x7F800000)) memcpy(at + i * stride, &nan32, sizeof nan32);
    }
    for (size_t i = 0; scalar == WB_F64 && i < count; i++) {
        if (WBI_UNLIKELY((wbi_load64(at + i * stride) & INT64_MAX) > 0x7FF0000000000000u))
            wbi_store64(at + i * stride, 0x7FF8000000000000u);
    }
}

// Gives every NaN and every true in packed values its one stored form.
static void tidy(const wbi_packing *packing, uint8_t *packed, size_t stride, size_t count) {
    const wbi_type *type = packing->type;
    if (type->scalar) tidy_scalars(type->scalar, packed, stride, count);
    for (uint32_t f = 0; f < type->field_count; f++) {
        const wbi_packing *part = packing->fields[f];
        size_t elements = type->fields[f].count;
        if (part->needs_tidying && elements > count) {
            for (size_t i = 0; i < count; i++) tidy(part, packed + i * stride, part->size, elements);
        } else if (part->needs_tidying) {
            for (size_t e = 0; e < elements; e++) tidy(part, packed + e * part->size, stride, count);
        }
        packed += elements * part->size;
    }
}

// Copies floats and says whether one is a NaN, in one pass that vectorises. Adding to a magnitude carries into the
// sign bit exactly when it is above infinity's.
WBI_INLINE bool copy_floats(uint8_t *restrict to, const uint8_t *restrict from, size_t size) {
    uint32_t carries = 0;
    for (size_t at = 0; at < size; at += sizeof carries) {
        uint32_t bits;
        memcpy(&bits, from + at, sizeof bits);
        memcpy(to + at, &bits, sizeof bits);
        carries |= (bits & INT32_MAX) + 0x007FFFFFu;
    }
    return carries >> 31;
}

#ifdef WBI_X86_64
WBI_TARGET_AVX2 static bool copy_floats_avx2(uint8_t *restrict to, const uint8_t *restrict from, size_t size) {
    return copy_floats(to, from, size);
}
#endif

static bool copy_floats_quickly(uint8_t *restrict to, const uint8_t *restrict from, size_t size) {
#ifdef WBI_X86_64
    if (size >= LONG_COPY && wbi_cpu_has_avx2()) return copy_floats_avx2(to, from, size);
#endif
    return copy_floats(to, from, size);
}

// Copies the fields of values between memory and their packed form, in the direction that `packs` says.
static void move_fields(const wbi_packing *packing, bool packs, uint8_t *values, size_t stride, uint8_t *packed,
                        size_t packed_stride, size_t count) {
    const wbi_type *type = packing->type;
    for (uint32_t f = 0; f < type->field_count; f++) {
        const wbi_field *field = &type->fields[f];
        const wbi_packing *part = packing->fields[f];
        uint8_t *place = values + field->offset;
        for (size_t i = 0; part->is_plain && i < count; i++) {
            uint8_t *in_memory = place + i * stride;
            uint8_t *stored = packed + i * packed_stride;
            wbi_copy(packs ? stored : in_memory, packs ? in_memory : stored, field->count * part->size);
        }
        for (size_t e = 0; !part->is_plain && e < field->count; e++)
            move_fields(part, packs, place + e * field->stride, stride, packed + e * part->size, packed_stride, count);
        packed += (size_t)field->count * part->size;
    }
}

static void pack_fixed(const wbi_packing *packing, uint8_t *packed, const uint8_t *values, size_t count) {
    bool untidy = packing->needs_tidying;
    if (!packing->is_plain) {
        move_fields(packing, true, (uint8_t *)values, packing->type->size, packed, packing->size, count);
    } else if (packing->only_scalar == WB_F32) {
        untidy = copy_floats_quickly(packed, values, count * packing->size);
    } else {
        memcpy(packed, values, count * packing->size);
    }
    if (untidy) tidy(packing, packed, packing->size, count);
}

// A string if `item` is NULL.
static void pack_sequence(wbi_writer *writer, wbi_heap *heap, const wbi_packing *item, uint64_t token) {
    wbi_heap_entry *entry = wbi_heap_find(heap, token, item ? item->type : NULL);
    uint32_t length = entry ? entry->count : 0;
    // A stream's callback runs in the middle of this, and could edit the value.
    bool held = entry && writer->write;
    if (held) wbi_atomic_add32(&entry->references, 1);
    wbi_writer_append(writer, &length, LENGTH_SIZE);
    if (entry && item) wbi_values_pack(writer, heap, item, entry->data, length);
    if (entry && !item) wbi_writer_append(writer, entry->data, length);
    if (held) wbi_heap_release(heap, token, entry->item);
}

static void pack_owning(wbi_writer *writer, wbi_heap *heap, const wbi_packing *packing, const uint8_t *value) {
    const wbi_type *type = packing->type;
    if (type->scalar == WB_STRING) pack_sequence(writer, heap, NULL, wbi_load64(value));
    for (uint32_t f = 0; f < type->field_count; f++) {
        const wbi_field *field = &type->fields[f];
        if (!field->is_list) wbi_values_pack(writer, heap, packing->fields[f], value + field->offset, field->count);
        for (size_t e = 0; field->is_list && e < field->count; e++)
            pack_sequence(writer, heap, packing->fields[f], wbi_load64(value + field->offset + e * field->stride));
    }
}

void wbi_values_pack(wbi_writer *writer, wbi_heap *heap, const wbi_packing *packing, const void *values, size_t count) {
    const uint8_t *next = values;
    if (packing->size == 0) return;
    for (size_t step = 1; count && writer->status == WB_OK; count -= step, next += step * packing->type->size) {
        if (!packing->is_fixed) {
            pack_owning(writer, heap, packing, next);
            continue;
        }
        step = (uint64_t)count * packing->size <= WBI_MAX_PART ? count : WBI_MAX_PART / packing->size;
        uint8_t *packed = wbi_writer_extend(writer, step * packing->size);
        if (packed) pack_fixed(packing, packed, next, step);
    }
}

void wbi_values_unpack(const wbi_packing *packing, void *values, const uint8_t *packed, size_t count) {
    if (packing->is_plain) {
        memcpy(values, packed, count * packing->size);
    } else {
        move_fields(packing, false, values, packing->type->size, (uint8_t *)packed, packing->size, count);
    }
}

static const char TOO_SHORT[] = "claim more bytes than they have";

// A string if `item` is NULL.
static const char *check_sequence(const wbi_packing *item, const uint8_t **packed, const uint8_t *end) {
    if (end - *packed < LENGTH_SIZE) return TOO_SHORT;
    uint32_t length = wbi_packed_length(packed);
    if (length > (size_t)(end - *packed)) return TOO_SHORT;
    if (item) return wbi_packed_check(item, packed, end, length);
    *packed += length;
    return wbi_utf8_prefix((const char *)*packed - length, length) == length ? NULL : "hold text that is not UTF-8";
}

const char *wbi_packed_check(const wbi_packing *packing, const uint8_t **packed, const uint8_t *end, size_t count) {
    if ((uint64_t)count * packing->size > (size_t)(end - *packed)) return TOO_SHORT;
    if (packing->is_fixed) *packed += count * packing->size;
    const wbi_type *type = packing->type;
    const char *wrong = NULL;
    for (size_t i = 0; !packing->is_fixed && !wrong && i < count; i++) {
        if (type->scalar == WB_STRING) wrong = check_sequence(NULL, packed, end);
        for (uint32_t f = 0; !wrong && f < type->field_count; f++) {
            const wbi_field *field = &type->fields[f];
            if (!field->is_list) wrong = wbi_packed_check(packing->fields[f], packed, end, field->count);
            for (uint32_t e = 0; field->is_list && !wrong && e < field->count; e++)
                wrong = check_sequence(packing->fields[f], packed, end);
        }
    }
    return wrong;
}

const uint8_t *wbi_packed_skip(const wbi_packing *packing, bool lists, const uint8_t *packed, size_t count) {
    if (!lists && packing->is_fixed) return packed + count * packing->size;
    const wbi_type *type = packing->type;
    for (size_t i = 0; i < count; i++) {
        if (lists || type->scalar == WB_STRING) {
            uint32_t length = wbi_packed_length(&packed);
            packed = lists ? wbi_packed_skip(packing, false, packed, length) : packed + length;
        }
        for (uint32_t f = 0; !lists && f < type->field_count; f++)
            packed = wbi_packed_skip(packing->fields[f], type->fields[f].is_list, packed, type->fields[f].count);
    }
    return packed;
}
