// Numeric fields.
#include "plugins/tween/field.h"

#include "base/text.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

enum { LONGEST_PATH = WB_MAX_NESTING * (WB_MAX_NAME + 16) };

wb_status wbi_numeric_field_find(wb_world world, wb_type component, const char *path, wbi_numeric_field *field) {
    const wb_type_desc *desc = wb_type_describe(world, component);
    if (!desc) return wb_last_status();
    if (desc->category != WB_CATEGORY_COMPONENT)
        return wbi_fail(WB_ERROR_TYPE, "%s is no component with fields: only those can be tweened", desc->name);
    wb_field_info info = {.struct_size = sizeof info};
    WBI_TRY(wb_field_find(world, component, path, &info));
    if (info.count) {
        return wbi_fail(WB_ERROR_TYPE, "%s.%s is an array: name one element, such as '%s[0]'", desc->name, path, path);
    }
    if (info.flags & WB_FIELD_LIST || info.type < WB_I8 || info.type > WB_F64) {
        return wbi_fail(WB_ERROR_TYPE, "%s.%s is %s%s, not a number: name an integer or a float", desc->name, path,
                        info.flags & WB_FIELD_LIST ? "a list of " : "", wb_type_describe(world, info.type)->name);
    }
    const double most = info.type == WB_F32 ? FLT_MAX : DBL_MAX;
    *field = (wbi_numeric_field){component, info.type, info.offset, -most, most};
    return WB_OK;
}

static uint64_t hash_text(uint64_t hash, const char *text) {
    for (; *text; text++) hash = wbi_mix(hash ^ (uint8_t)*text);
    return wbi_mix(hash + 1);
}

uint64_t wbi_field_key(const char *component, const char *path) {
    return hash_text(hash_text(0, component), path) >> 16;
}

static const wb_field_desc *field_named(const wb_type_desc *type, const char *name, size_t length) {
    const wb_field_desc *renamed = NULL;
    for (size_t i = 0; i < type->field_count; i++) {
        const wb_field_desc *field = (const void *)((const char *)type->fields + i * type->fields->struct_size);
        if (wbi_names_match(field->name, name, length)) return field;
        for (uint32_t f = 0; f < field->former_name_count; f++) {
            if (wbi_names_match(field->former_names[f], name, length)) renamed = field;
        }
    }
    return renamed;
}

// Spells a stored path with the fields' present names.
static bool respell(wb_world world, wb_type type, const char *stored, char *path) {
    for (size_t used = 0;; stored++) {
        size_t name_length = strcspn(stored, ".[");
        size_t step_length = strcspn(stored, ".");
        const wb_field_desc *field = field_named(wb_type_describe(world, type), stored, name_length);
        if (!field) return false;
        int written = snprintf(path + used, LONGEST_PATH - used, "%s%s%.*s", used ? "." : "", field->name,
                               (int)(step_length - name_length), stored + name_length);
        if (written < 0 || (size_t)written >= LONGEST_PATH - used) return false;
        used += (size_t)written;
        type = field->type;
        stored += step_length;
        if (!*stored) return true;
    }
}

static bool find_by_names(wb_world world, uint64_t key, const wbi_tween_names *names, wbi_numeric_field *field) {
    wb_type component = wbi_type_by_stored_name(world, names->component, WB_CATEGORY_COMPONENT);
    const char *stored = wb_string_text(world, names->field, NULL);
    if (!component || !stored || key != wbi_field_key(wb_string_text(world, names->component, NULL), stored))
        return false;
    char path[LONGEST_PATH];
    return respell(world, component, stored, path) && wbi_numeric_field_find(world, component, path, field) == WB_OK;
}

wb_status wbi_fields_resolve(wbi_map *cache, const wbi_service *service, uint64_t key, const wbi_tween_names *names,
                             const wbi_numeric_field **field) {
    *field = wbi_map_get(cache, key);
    wbi_numeric_field found;
    if (*field || !names || !find_by_names(service->world, key, names, &found)) return WB_OK;
    WBI_TRY(wbi_map_expect(cache, &service->allocator, 1));
    wbi_numeric_field *kept = wbi_alloc(&service->allocator, sizeof *kept);
    if (!kept) return WB_ERROR_MEMORY;
    *kept = found;
    wbi_map_put(cache, key, kept);
    *field = kept;
    return WB_OK;
}

void wbi_fields_forget(wbi_map *cache, const wb_allocator *allocator) {
    for (uint32_t i = 0; i < cache->capacity; i++) wbi_free(allocator, cache->entries[i].value);
    wbi_map_free(cache, allocator);
}

// A field may be unaligned, so it is copied to and from one of these.
typedef union number {
    int8_t i8;
    uint8_t u8;
    int16_t i16;
    uint16_t u16;
    int32_t i32;
    uint32_t u32;
    int64_t i64;
    uint64_t u64;
    float f32;
    double f64;
} number;

static uint32_t size_of(wb_type scalar) {
    return scalar == WB_F32 ? 4 : scalar == WB_F64 ? 8 : 1u << (scalar - WB_I8) / 2;
}

double wbi_numeric_field_read(const wbi_numeric_field *field, const void *component) {
    number n = {.u64 = 0};
    memcpy(&n, (const uint8_t *)component + field->offset, size_of(field->scalar));
    const double as[] = {[WB_I8] = n.i8,   [WB_U8] = n.u8,   [WB_I16] = n.i16,         [WB_U16] = n.u16,
                         [WB_I32] = n.i32, [WB_U32] = n.u32, [WB_I64] = (double)n.i64, [WB_U64] = (double)n.u64,
                         [WB_F32] = n.f32, [WB_F64] = n.f64};
    return isfinite(as[field->scalar]) ? as[field->scalar] : 0;
}

// The bits of the nearest integer of this size, in two's complement.
static uint64_t nearest_integer(double value, uint32_t size, bool is_signed) {
    const uint64_t most = wbi_low_bits(size * 8 - is_signed);
    const uint64_t limit = value >= 0 ? most : is_signed ? most + 1 : 0;
    const double magnitude = fabs(value);
    uint64_t whole = isnan(value) ? 0 : limit;
    if (magnitude < (double)limit) {
        whole = (uint64_t)magnitude;
        whole += magnitude - (double)whole >= 0.5;
    }
    return value >= 0 ? whole : 0 - whole;
}

void wbi_numeric_field_write(const wbi_numeric_field *field, void *component, double value) {
    uint8_t *place = (uint8_t *)component + field->offset;
    if (field->scalar == WB_F32) {
        wbi_f32_write(place, value, field->least, field->most);
        return;
    }
    const uint32_t size = size_of(field->scalar);
    number n = {.f64 = WBI_MAX(WBI_MIN(value, field->most), field->least)};
    if (field->scalar != WB_F64) {
        n.u64 = nearest_integer(value, size, (field->scalar - WB_I8) % 2 == 0);
        if (size == 4) n.u32 = (uint32_t)n.u64;
        if (size == 2) n.u16 = (uint16_t)n.u64;
        if (size == 1) n.u8 = (uint8_t)n.u64;
    }
    wbi_copy(place, &n, size);
}
