// Whether two values are equal. The path to a difference is built on the way back out, so equal values cost no text.
#include "reflect/equality.h"

#include "base/text.h"
#include "reflect/list.h"
#include "reflect/scalar.h"

#include <math.h>
#include <stdio.h>

static void prepend(wbi_mismatch *mismatch, const char *step) {
    char joined[2 * sizeof mismatch->path + 2];
    bool bare = mismatch->path[0] == '\0' || mismatch->path[0] == '[';
    (void)snprintf(joined, sizeof joined, "%.255s%s%s", step, bare ? "" : ".", mismatch->path);
    memcpy(mismatch->path, joined, WBI_MIN(strlen(joined) + 1, sizeof mismatch->path - 1));
    wbi_utf8_repair(mismatch->path, strlen(mismatch->path));
}

static void show(wbi_value value, char *text, size_t size) {
    wb_type scalar = value.type->scalar;
    uint32_t length;
    int64_t whole;
    double real;
    if (scalar == WB_STRING) {
        (void)snprintf(text, size, "\"%.100s\"", wbi_string_text(value.heap, wbi_load64(value.bytes), &length));
    } else if (scalar == WB_ENTITY || scalar == WB_U64) {
        (void)snprintf(text, size, "%" PRIu64, wbi_load64(value.bytes));
    } else if (wbi_scalar_is_float(scalar) && wbi_scalar_convert(WB_F64, &real, scalar, value.bytes)) {
        (void)snprintf(text, size, "%.*g", scalar == WB_F32 ? 9 : 17, real);
    } else if (scalar && wbi_scalar_convert(WB_I64, &whole, scalar, value.bytes)) {
        (void)snprintf(text, size, "%" PRId64, whole);
    } else {
        (void)snprintf(text, size, "%.80s with %u fields", value.type->desc.name, value.type->field_count);
    }
    wbi_utf8_repair(text, strlen(text));
}

static bool is_nan(wbi_value value) {
    double real;
    return wbi_scalar_is_float(value.type->scalar) &&
           wbi_scalar_convert(WB_F64, &real, value.type->scalar, value.bytes) && isnan(real);
}

static bool scalars_equal(wbi_value a, wbi_value b) {
    if (a.type->scalar != b.type->scalar) return false;
    if (a.type->scalar == WB_BOOL) return !*(const uint8_t *)a.bytes == !*(const uint8_t *)b.bytes;
    if (a.type->scalar != WB_STRING) return memcmp(a.bytes, b.bytes, a.type->size) == 0 || (is_nan(a) && is_nan(b));
    uint32_t a_length;
    uint32_t b_length;
    const char *a_text = wbi_string_text(a.heap, wbi_load64(a.bytes), &a_length);
    const char *b_text = wbi_string_text(b.heap, wbi_load64(b.bytes), &b_length);
    return a_length == b_length && memcmp(a_text, b_text, a_length) == 0;
}

static bool counts_equal(uint32_t a, uint32_t b, wbi_mismatch *mismatch) {
    if (a == b || !mismatch) return a == b;
    *mismatch = (wbi_mismatch){0};
    (void)snprintf(mismatch->shown[0], sizeof mismatch->shown[0], "%u items", a);
    (void)snprintf(mismatch->shown[1], sizeof mismatch->shown[1], "%u items", b);
    return false;
}

static bool differs_at(uint32_t index, wbi_mismatch *mismatch) {
    char step[16];
    (void)snprintf(step, sizeof step, "[%u]", index);
    if (mismatch) prepend(mismatch, step);
    return false;
}

static wbi_value part(wbi_value whole, const wbi_type *type, size_t offset) {
    return (wbi_value){whole.heap, type, (const uint8_t *)whole.bytes + offset};
}

// Each value's `type` is that of its items.
static bool lists_equal(wbi_value a, wbi_value b, wbi_mismatch *mismatch) {
    uint32_t a_count;
    uint32_t b_count;
    a.bytes = wbi_list_items(a.heap, wbi_load64(a.bytes), a.type, &a_count);
    b.bytes = wbi_list_items(b.heap, wbi_load64(b.bytes), b.type, &b_count);
    for (uint32_t i = 0; a.bytes != b.bytes && i < WBI_MIN(a_count, b_count); i++) {
        if (!wbi_values_equal(part(a, a.type, (size_t)i * a.type->size), part(b, b.type, (size_t)i * b.type->size),
                              mismatch))
            return differs_at(i, mismatch);
    }
    return counts_equal(a_count, b_count, mismatch);
}

static bool fields_equal(wbi_value a, const wbi_field *x, wbi_value b, const wbi_field *y, wbi_mismatch *mismatch) {
    for (uint32_t i = 0; i < WBI_MIN(x->count, y->count); i++) {
        wbi_value left = part(a, x->type, x->offset + (size_t)i * x->stride);
        wbi_value right = part(b, y->type, y->offset + (size_t)i * y->stride);
        if (!(x->is_list ? lists_equal : wbi_values_equal)(left, right, mismatch))
            return x->is_array && differs_at(i, mismatch);
    }
    return counts_equal(x->count, y->count, mismatch);
}

static bool same_shape(const wbi_type *a, const wbi_type *b) {
    bool same = a->scalar == b->scalar && a->field_count == b->field_count;
    for (uint32_t f = 0; same && a != b && f < a->field_count; f++) same = a->fields[f].is_list == b->fields[f].is_list;
    return same;
}

bool wbi_values_equal(wbi_value a, wbi_value b, wbi_mismatch *mismatch) {
    if (a.type == b.type && a.heap == b.heap && (a.type->size == 0 || memcmp(a.bytes, b.bytes, a.type->size) == 0))
        return true;
    if (!same_shape(a.type, b.type) || (a.type->scalar && !scalars_equal(a, b))) {
        if (!mismatch) return false;
        *mismatch = (wbi_mismatch){0};
        show(a, mismatch->shown[0], sizeof mismatch->shown[0]);
        show(b, mismatch->shown[1], sizeof mismatch->shown[1]);
        return false;
    }
    for (uint32_t f = 0; f < a.type->field_count; f++) {
        if (fields_equal(a, &a.type->fields[f], b, &b.type->fields[f], mismatch)) continue;
        if (mismatch) prepend(mismatch, a.type->fields[f].name);
        return false;
    }
    return true;
}
