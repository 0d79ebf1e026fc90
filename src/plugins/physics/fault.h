// Checking the numbers that users give, and collecting a step's faults while the other bodies go on.
#ifndef WBI_PHYSICS_FAULT_H
#define WBI_PHYSICS_FAULT_H

#include "base/error.h"

// Products and quotients of numbers in this range stay far from overflow and underflow in a double.
#define WBI_LARGEST 1e12
#define WBI_SMALLEST 1e-9

// `count` floats at `offset` in a component, and what they must lie between.
typedef struct wbi_bounds {
    const char *field;
    uint32_t offset, count;
    double least, most;
} wbi_bounds;

// clang-format off
#define WBI_BOUNDS(Struct, member, count, least, most) {#member, offsetof(Struct, member), (count), (least), (most)}
#define WBI_SIGNED(Struct, member, count) WBI_BOUNDS(Struct, member, count, -WBI_LARGEST, WBI_LARGEST)
#define WBI_UNSIGNED(Struct, member) WBI_BOUNDS(Struct, member, 1, 0, WBI_LARGEST)
// clang-format on

// Sets the last error, which starts with the entity unless that is 0, and returns WB_ERROR_RANGE.
WBI_COLD wb_status wbi_refuse(wb_entity entity, const char *format, ...) WBI_PRINTF(2, 3);

WBI_COLD wb_status wbi_refuse_number(wb_entity entity, const char *type, const wbi_bounds *bounds, uint32_t index,
                                     double number);

WBI_INLINE wb_status wbi_bounds_check(wb_entity entity, const char *type, const void *value, const wbi_bounds *table,
                                      size_t rows) {
    for (const wbi_bounds *bounds = table; bounds < table + rows; bounds++) {
        const float *numbers = (const float *)(const void *)((const char *)value + bounds->offset);
        for (uint32_t i = 0; i < bounds->count; i++) {
            if (WBI_LIKELY(numbers[i] >= (float)bounds->least && numbers[i] <= (float)bounds->most)) continue;
            return wbi_refuse_number(entity, type, bounds, i, numbers[i]);
        }
    }
    return WB_OK;
}

// Fails unless the argument called `name` lies from `least` to WBI_LARGEST.
wb_status wbi_argument_check(const char *name, double number, double least);

// Adds the last error to `faults`, as far as there is room, unless it is there already.
WBI_COLD void wbi_faults_add(wbi_error *faults);

// Whether `status` is WB_OK. If it is not, the last error goes to `faults`.
WBI_INLINE bool wbi_passes(wbi_error *faults, wb_status status) {
    if (WBI_UNLIKELY(status != WB_OK)) wbi_faults_add(faults);
    return status == WB_OK;
}

#endif
