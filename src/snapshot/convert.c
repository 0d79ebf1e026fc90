// Following a plan: one packed value becomes a value of the registered type.
#include "base/search.h"
#include "reflect/scalar.h"
#include "reflect/value.h"
#include "snapshot/plan.h"

#include <stdio.h>

// Only the first problem of a value is kept. Each field on the way out puts its name in front.
#define NOTE_PROBLEM(conversion, ...)                                                                                  \
    ((conversion)->problem[0] ? (void)0 : (void)snprintf((conversion)->problem, WBI_PROBLEM_SIZE, __VA_ARGS__))

static void prefix_problem(wbi_conversion *conversion, const char *field) {
    size_t length = strlen(field) + 1;
    char *problem = conversion->problem;
    memmove(problem + length, problem, WBI_PROBLEM_SIZE - length - 1);
    problem[WBI_PROBLEM_SIZE - 1] = 0;
    problem[0] = '.';
    memcpy(problem + 1, field, length - 1);
}

static uint64_t signed_order(int64_t number) {
    return (uint64_t)number ^ (uint64_t)1 << 63;
}

static uint64_t stored_number_at(const void *items, uint32_t index) {
    return signed_order(((const wbi_renumbering *)items)[index].from);
}

static const wbi_renumbering *renumbering_of(const wbi_plan *plan, const uint8_t *packed) {
    int64_t number;
    wb_type scalar = plan->from->type->scalar;
    wbi_scalar_convert(WB_I64, &number, scalar == WB_U64 ? WB_I64 : scalar, packed);
    uint32_t low = wbi_lower_bound(plan->renumberings, plan->renumbering_count, stored_number_at, signed_order(number));
    return low < plan->renumbering_count && plan->renumberings[low].from == number ? &plan->renumberings[low] : NULL;
}

static void convert_number(wbi_conversion *conversion, const wbi_plan *plan, void *value) {
    const uint8_t *packed = conversion->packed;
    wb_type from = plan->from->type->scalar;
    wb_type to = plan->to->scalar;
    conversion->packed += plan->from->size;
    const wbi_renumbering *renumbering = plan->renumbering_count ? renumbering_of(plan, packed) : NULL;
    if (renumbering && renumbering->lost) {
        NOTE_PROBLEM(conversion, " is %s, which %s has no more", renumbering->lost, plan->to->desc.name);
    } else if (renumbering) {
        wbi_scalar_convert(to, value, to == WB_U64 ? WB_U64 : WB_I64, &renumbering->to);
    } else if (!wbi_scalar_convert(to, value, from, packed)) {
        double shown = 0;
        wbi_scalar_convert(WB_F64, &shown, from, packed);
        NOTE_PROBLEM(conversion, " is %.15g, which does not fit %s", shown, wbi_builtin_type(to)->desc.name);
    }
}

static wb_status convert_string(wbi_conversion *conversion, void *value) {
    uint32_t length = wbi_packed_length(&conversion->packed);
    wb_string string = 0;
    wbi_heap_entry *entry = length ? wbi_heap_create(conversion->heap, NULL, length, &string) : NULL;
    if (length && !entry) return wbi_error_status();
    if (entry) memcpy(entry->data, conversion->packed, length);
    conversion->packed += length;
    wbi_heap_release(conversion->heap, wbi_load64(value), NULL);
    wbi_store64(value, string);
    return WB_OK;
}

static wb_status convert_values(wbi_conversion *conversion, const wbi_plan *plan, uint8_t *values, uint32_t count) {
    if (plan->is_exact) {
        wbi_values_unpack(plan->from, values, conversion->packed, count);
        conversion->packed += (size_t)count * plan->from->size;
        return WB_OK;
    }
    for (size_t i = 0; i < count; i++) WBI_TRY(wbi_value_convert(conversion, plan, values + i * plan->to->size));
    return WB_OK;
}

// A default's lists are empty, so there is none to release.
static wb_status convert_to_list(wbi_conversion *conversion, const wbi_plan *plan, uint8_t *place, uint32_t count) {
    if (count == 0) return WB_OK;
    wb_list list;
    wbi_heap_entry *entry = wbi_heap_create(conversion->heap, plan->to, count, &list);
    if (!entry) return wbi_error_status();
    if (!plan->is_exact || !plan->from->is_plain)
        wbi_values_copy(conversion->heap, plan->to, entry->data, NULL, 0, count);
    wbi_store64(place, list);
    return convert_values(conversion, plan, entry->data, count);
}

static wb_status convert_field(wbi_conversion *conversion, const wbi_field *from, const wbi_step *step,
                               uint8_t *place) {
    const wbi_field *to = step->to;
    const wbi_plan *plan = step->plan;
    if (!from->is_list && to->is_list) return convert_to_list(conversion, plan, place, from->count);
    uint32_t count = from->is_list && !to->is_list ? wbi_packed_length(&conversion->packed) : from->count;
    uint32_t kept = WBI_MIN(count, to->count);
    if (from->is_list && !to->is_list && count > kept) {
        NOTE_PROBLEM(conversion, " has %u items, and room for %u", count, kept);
        kept = 0;
    }
    if (!to->is_list) WBI_TRY(convert_values(conversion, plan, place, kept));
    for (size_t e = 0; to->is_list && e < kept; e++)
        WBI_TRY(convert_to_list(conversion, plan, place + e * to->stride, wbi_packed_length(&conversion->packed)));
    conversion->packed = wbi_packed_skip(plan->from, to->is_list, conversion->packed, count - kept);
    return WB_OK;
}

wb_status wbi_value_convert(wbi_conversion *conversion, const wbi_plan *plan, void *value) {
    const wbi_type *type = plan->from->type;
    if (type->scalar == WB_STRING) return convert_string(conversion, value);
    if (type->scalar) convert_number(conversion, plan, value);
    for (uint32_t f = 0; f < type->field_count; f++) {
        const wbi_field *from = &type->fields[f];
        const wbi_step *step = &plan->steps[f];
        bool was_sound = !conversion->problem[0];
        if (step->plan) {
            WBI_TRY(convert_field(conversion, from, step, (uint8_t *)value + step->to->offset));
        } else {
            conversion->packed = wbi_packed_skip(plan->from->fields[f], from->is_list, conversion->packed, from->count);
        }
        if (step->to && !step->plan) {
            NOTE_PROBLEM(conversion, " was %s%s, which cannot become %s%s", from->is_list ? "a list of " : "",
                         from->type->desc.name, step->to->is_list ? "a list of " : "", step->to->type->desc.name);
        }
        if (was_sound && step->to && conversion->problem[0]) prefix_problem(conversion, step->to->name);
    }
    return WB_OK;
}
