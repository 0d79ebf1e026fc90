// Planning a migration: matching fields and enumerators by name.
#include "snapshot/plan.h"

#include "base/text.h"
#include "reflect/path.h"
#include "reflect/scalar.h"

#include <stdlib.h>

static const wbi_field *named(const wbi_type *type, const char *name) {
    return wbi_field_named(type, name, strlen(name));
}

// The field of `from` that a field of `to` continues through a former name. A field that lives on under its own name
// is not taken.
static const wbi_field *former_field(const wbi_type *from, const wbi_type *to, uint32_t index) {
    const wb_field_desc *desc = &to->desc.fields[index];
    for (uint32_t i = 0; i < desc->former_name_count && !named(from, desc->name); i++) {
        const wbi_field *former = named(from, desc->former_names[i]);
        if (former && !named(to, former->name)) return former;
    }
    return NULL;
}

const wbi_field *wbi_field_successor(const wbi_type *from, const wbi_field *field, const wbi_type *to) {
    // The one field of these categories has a name that its language chose.
    if (from->desc.category == to->desc.category && wbi_type_in(to, WBI_CATEGORY(RELATION) | WBI_CATEGORY(LIST)))
        return to->fields;
    const wbi_field *same = named(to, field->name);
    for (uint32_t f = 0; !same && f < to->desc.field_count; f++) {
        if (former_field(from, to, f) == field) same = &to->fields[f];
    }
    return same;
}

wb_status wbi_category_check(const wbi_type *from, const wbi_type *to) {
    if (from->desc.category == to->desc.category || (wbi_type_in(from, WBI_ADDABLE) && wbi_type_in(to, WBI_ADDABLE)))
        return WB_OK;
    return wbi_fail(WB_ERROR_MIGRATION, "%s was %s and cannot become %s: give the new type another name",
                    from->desc.name, wbi_category_noun(from->desc.category), wbi_category_noun(to->desc.category));
}

// Lists pair up element by element. One list also converts to and from a fixed array or a single value.
static bool fields_convert(const wbi_field *from, const wbi_field *to) {
    if (from->is_list != to->is_list && (from->is_list ? from : to)->count != 1) return false;
    if (!from->type->scalar || !to->type->scalar) return from->type->scalar == to->type->scalar;
    return wbi_scalars_convert(to->type->scalar, from->type->scalar);
}

static wb_status plan_step(wbi_planner *planner, wbi_plan *plan, uint32_t index) {
    const wbi_type *type = plan->from->type;
    const wbi_field *from = &type->fields[index];
    wbi_step *step = &plan->steps[index];
    const wbi_field *to = step->to = wbi_field_successor(type, from, plan->to);
    if (to && fields_convert(from, to)) {
        step->plan = wbi_plan_for(planner, plan->from->fields[index], to->type);
        if (!step->plan) return WB_ERROR_MEMORY;
    }
    bool paired = to && step->plan && from->is_list == to->is_list;
    bool alike = paired && from->count == to->count;
    plan->differs |= !alike || step->plan->differs || named(plan->to, from->name) != to;
    plan->is_exact &= alike && step->plan->is_exact && from->offset == to->offset;
    if (!to || (paired && from->count > to->count))
        return wbi_report_note(planner->report, WB_NOTE_DROPPED, type->desc.name, from->name);
    if (paired && from->count < to->count)
        return wbi_report_note(planner->report, WB_NOTE_DEFAULTED, plan->to->desc.name, to->name);
    return WB_OK;
}

static wb_status plan_fields(wbi_planner *planner, wbi_plan *plan) {
    const wbi_type *from = plan->from->type;
    plan->steps = wbi_arena_copy(&planner->memory, planner->allocator, NULL, from->field_count * sizeof *plan->steps);
    if (!plan->steps) return WB_ERROR_MEMORY;
    uint64_t filled[WB_MAX_FIELDS / 64] = {0};
    for (uint32_t f = 0; f < from->field_count; f++) {
        WBI_TRY(plan_step(planner, plan, f));
        uint32_t index = plan->steps[f].to ? (uint32_t)(plan->steps[f].to - plan->to->fields) : 0;
        if (plan->steps[f].to) filled[index / 64] |= wbi_bit(index);
    }
    for (uint32_t f = 0; f < plan->to->field_count; f++) {
        if (filled[f / 64] & wbi_bit(f)) continue;
        plan->differs = true;
        plan->is_exact = false;
        WBI_TRY(wbi_report_note(planner->report, WB_NOTE_DEFAULTED, plan->to->desc.name, plan->to->fields[f].name));
    }
    return WB_OK;
}

// Spelled exactly so; failing that, as field names match.
static const wb_enumerator_desc *enumerator_named(const wb_type_desc *desc, const char *name) {
    const wb_enumerator_desc *similar = NULL;
    for (uint32_t i = 0; i < desc->enumerator_count; i++) {
        const wb_enumerator_desc *one = &desc->enumerators[i];
        if (strcmp(one->name, name) == 0) return one;
        if (!similar && wbi_names_match(one->name, name, strlen(name))) similar = one;
    }
    return similar;
}

// Whether an enumerator that is gone was only renamed: a new name has its number.
static bool is_renamed(const wb_type_desc *from, const wb_type_desc *to, int64_t value) {
    for (uint32_t i = 0; i < to->enumerator_count; i++) {
        if (to->enumerators[i].value == value && !enumerator_named(from, to->enumerators[i].name)) return true;
    }
    return false;
}

// By stored number; among aliases, one that lives on comes first.
static int compare_renumberings(const void *left, const void *right) {
    const wbi_renumbering *a = left;
    const wbi_renumbering *b = right;
    if (a->from != b->from) return a->from < b->from ? -1 : 1;
    if (!a->lost != !b->lost) return a->lost ? 1 : -1;
    return (a->to > b->to) - (a->to < b->to);
}

static wb_status plan_enumerators(wbi_planner *planner, wbi_plan *plan) {
    const wb_type_desc *from = &plan->from->type->desc;
    const wb_type_desc *to = &plan->to->desc;
    wbi_renumbering *all = wbi_arena_alloc(&planner->memory, planner->allocator, from->enumerator_count * sizeof *all);
    if (!all) return WB_ERROR_MEMORY;
    bool moved = false;
    for (uint32_t i = 0; i < from->enumerator_count; i++) {
        const wb_enumerator_desc *old = &from->enumerators[i];
        const wb_enumerator_desc *now = enumerator_named(to, old->name);
        const char *lost = now || is_renamed(from, to, old->value) ? NULL : old->name;
        all[i] = (wbi_renumbering){old->value, now ? now->value : old->value, lost};
        moved |= lost || all[i].from != all[i].to;
    }
    if (!moved) return WB_OK;
    qsort(all, from->enumerator_count, sizeof *all, compare_renumberings);
    plan->renumberings = all;
    plan->renumbering_count = from->enumerator_count;
    plan->differs = true;
    plan->is_exact = false;
    return WB_OK;
}

const wbi_plan *wbi_plan_for(wbi_planner *planner, const wbi_packing *from, const wbi_type *to) {
    const wbi_type *type = from->type;
    uint64_t key = (uint64_t)type->id << 32 | to->id;
    wbi_plan *plan = wbi_map_get(&planner->known, key);
    if (plan) return plan;
    plan = wbi_arena_alloc(&planner->memory, planner->allocator, sizeof *plan);
    if (!plan) return NULL;
    *plan = (wbi_plan){.from = from,
                       .to = to,
                       .differs = type->scalar != to->scalar || type->desc.version != to->desc.version,
                       .is_exact = from->is_fixed && type->scalar == to->scalar && type->size == to->size};
    wb_status status = type->scalar ? WB_OK : plan_fields(planner, plan);
    if (type->desc.enumerator_count && to->desc.enumerator_count) status = plan_enumerators(planner, plan);
    if (status != WB_OK || wbi_map_expect(&planner->known, planner->allocator, 1) != WB_OK) return NULL;
    wbi_map_put(&planner->known, key, plan);
    return plan;
}

void wbi_planner_free(wbi_planner *planner) {
    wbi_arena_free(&planner->memory, planner->allocator);
    wbi_map_free(&planner->known, planner->allocator);
}
