// The values that the copies of a group get. One that is the same for all is used where it lies; the rest are staged.
#include "world/group.h"

#include "base/descriptor.h"
#include "reflect/build.h"
#include "reflect/path.h"
#include "storage/links.h"

static bool is_same_type(const wbi_type *ours, const wbi_type *theirs) {
    if (ours == theirs) return true;
    if (!ours || strcmp(ours->desc.name, theirs->desc.name) != 0 || wbi_type_difference(ours, theirs)) return false;
    for (uint32_t f = 0; f < ours->field_count; f++) {
        if (!is_same_type(ours->fields[f].type, theirs->fields[f].type)) return false;
    }
    return true;
}

const wbi_type *wbi_group_type(const wbi_group *group, const wbi_type *original) {
    const wbi_type *ours = wbi_registry_peek(&group->world->registry, original->id);
    if (is_same_type(ours, original)) return ours;
    wbi_error_format(WB_ERROR_MISMATCH, "%s is not the same type in both worlds: register it alike, in the same order",
                     original->desc.name);
    return NULL;
}

static void *scratch(wbi_group *group, uint64_t size) {
    return wbi_arena_alloc(&group->memory, &group->world->allocator, size);
}

static wbi_trait *add_trait(wbi_group *group, wbi_member *member, const wbi_type *type, const void *value) {
    wbi_trait *trait = scratch(group, sizeof *trait);
    if (!trait) return NULL;
    *trait = (wbi_trait){member->traits, type, type->size ? value : NULL};
    member->traits = trait;
    return trait;
}

static void release(const wbi_group *group, wbi_trait *trait) {
    if (trait->owned) wbi_values_release(&group->world->heap, trait->type, trait->values, trait->owned);
    trait->owned = 0;
}

// The trait's values as `count` or more that may be edited; or NULL.
static uint8_t *own(wbi_group *group, wbi_trait *trait, uint32_t count) {
    if (trait->stride) count = group->count;
    if (trait->owned >= count) return (uint8_t *)trait->values;
    uint8_t *values = scratch(group, (uint64_t)count * trait->type->size);
    if (!values) return NULL;
    wbi_values_copy(&group->world->heap, trait->type, values, trait->values, trait->stride, count);
    release(group, trait);
    trait->values = values;
    trait->stride = count > 1 ? trait->type->size : 0;
    trait->owned = count;
    return values;
}

static wb_status import(wbi_group *group, wbi_trait *trait, const wbi_type *original) {
    void *value = wbi_arena_copy(&group->memory, &group->world->allocator, trait->values, original->size);
    if (!value) return WB_ERROR_MEMORY;
    WBI_TRY(wbi_value_import(&group->world->heap, trait->type, value, &group->source->heap, original));
    trait->values = value;
    trait->owned = 1;
    return WB_OK;
}

typedef struct one_copy {
    const wbi_group *group;
    uint32_t index;
} one_copy;

static wb_entity map(void *user, wb_entity entity) {
    const one_copy *copy = user;
    const wbi_group *group = copy->group;
    uint32_t m = wbi_group_find(group, entity);
    if (m < group->desc->member_count) return group->copies[(size_t)m * group->count + copy->index];
    return group->source == group->world ? entity : 0;
}

static wb_status remap(wbi_group *group, wbi_trait *trait) {
    wbi_heap *heap = &group->world->heap;
    const wbi_type *type = trait->type;
    // Between worlds, a first copy may get the very id that its original has.
    if (group->source == group->world && !wbi_value_would_change(heap, type, trait->values, map, &(one_copy){group, 0}))
        return WB_OK;
    uint8_t *value = own(group, trait, group->count);
    if (!value) return WB_ERROR_MEMORY;
    for (uint32_t i = 0; i < group->count; i++, value += type->size) {
        WBI_TRY(wbi_value_map_entities(heap, type, value, map, &(one_copy){group, i}));
        if (wbi_type_has(type, WB_TYPE_MANY_TARGETS)) WBI_TRY(wbi_targets_tidy(heap, (void *)value));
    }
    return WB_OK;
}

static bool is_omitted(const wb_group_desc *desc, wb_type type) {
    for (uint32_t i = 0; i < desc->omitted_count; i++) {
        if (desc->omitted[i] == type) return true;
    }
    return false;
}

static wb_status copy_column(wbi_group *group, wbi_member *member, const wbi_column *column, uint32_t row) {
    const wbi_type *original = column->store->type;
    const wbi_type *type = wbi_group_type(group, original);
    if (!type) return WB_ERROR_MISMATCH;
    wbi_trait *trait = add_trait(group, member, type, wbi_column_read(column, row));
    if (!trait) return WB_ERROR_MEMORY;
    trait->disabled = wbi_column_is_disabled(column, row);
    if (type->token_count && group->source != group->world) WBI_TRY(import(group, trait, original));
    if (type->holds_entities) WBI_TRY(remap(group, trait));
    if (!wbi_type_is_relation(type) || !trait->values || wbi_load64(trait->values)) return WB_OK;
    member->traits = trait->next; // It has lost all of its targets, and so holds nothing.
    return WB_OK;
}

static wb_status copy_member(wbi_group *group, uint32_t m) {
    const wb_group_desc *desc = group->desc;
    const wbi_chunk *chunk = group->source->storage.chunks.items[wbi_chunk_index_of(desc->members[m])];
    uint32_t row = wbi_row_of(desc->members[m]);
    bool is_top = true;
    for (uint32_t i = 0; i < chunk->columns.count; i++) {
        const wbi_column *column = chunk->columns.items[i];
        if (!wbi_row_in(column->present.words, row) || is_omitted(desc, column->store->id)) continue;
        if (column->store->id == WB_CHILD_OF) {
            is_top = wbi_group_find(group, wbi_load64(wbi_column_cell(column, row))) == desc->member_count;
            if (is_top) continue;
        }
        WBI_TRY(copy_column(group, &group->members[m], column, row));
    }
    if (!is_top || !desc->parent) return WB_OK;
    return add_trait(group, &group->members[m], wbi_builtin_type(WB_CHILD_OF), &desc->parent) ? WB_OK : WB_ERROR_MEMORY;
}

static wb_status override_field(wbi_group *group, wbi_trait *trait, const wb_override *given) {
    const wbi_type *type = trait->type;
    wbi_field field;
    WBI_TRY(wbi_path_resolve(type, given->field, &field));
    uint8_t *value = own(group, trait, given->stride ? group->count : 1);
    uint8_t *patched = scratch(group, type->size);
    if (!value || !patched) return WB_ERROR_MEMORY;
    const uint8_t *from = (const uint8_t *)given->values + field.offset;
    for (size_t i = 0; i < trait->owned; i++, value += type->size) {
        memcpy(patched, value, type->size);
        memcpy(patched + field.offset, from + i * given->stride, (size_t)field.count * field.stride);
        wbi_value_assign(&group->world->heap, type, value, patched);
    }
    return WB_OK;
}

static wb_status override(wbi_group *group, wb_override given) {
    const wbi_type *type = wbi_registry_get(&group->world->registry, given.type, WBI_ADDABLE);
    if (!type) return WB_ERROR_TYPE;
    uint32_t m = given.member ? wbi_group_find(group, given.member) : 0;
    if (m == group->desc->member_count)
        return wbi_fail(WB_ERROR_MISSING, "%s is overridden for entity %" PRIu64 ", which is no member",
                        type->desc.name, given.member);
    if (given.stride && given.count != group->count)
        return wbi_fail(WB_ERROR_ARGUMENT, "%s has %u values for %u copies: give one for all, or one each",
                        type->desc.name, given.count, group->count);
    if (!given.values) {
        given.values = type->initial;
        given.stride = 0;
    }
    wbi_trait *trait = group->members[m].traits;
    while (trait && trait->type != type) trait = trait->next;
    if (given.field && *given.field) {
        if (trait) return override_field(group, trait, &given);
        return wbi_fail(WB_ERROR_MISSING,
                        "entity %" PRIu64 " has no %s, so '%s' cannot be overridden: give the whole component",
                        group->desc->members[m], type->desc.name, given.field);
    }
    if (!trait) trait = add_trait(group, &group->members[m], type, NULL);
    if (!trait) return WB_ERROR_MEMORY;
    release(group, trait);
    trait->values = type->size ? given.values : NULL;
    trait->stride = type->size ? given.stride : 0;
    return WB_OK;
}

wb_status wbi_traits_stage(wbi_group *group) {
    const wb_group_desc *desc = group->desc;
    for (uint32_t i = 0; i < desc->omitted_count; i++) {
        wb_type type = desc->omitted[i];
        if (!wbi_registry_peek(&group->world->registry, type) && !wbi_registry_peek(&group->source->registry, type))
            return wbi_fail(WB_ERROR_TYPE, "type %u is to be omitted, but is not registered", type);
    }
    for (uint32_t m = 0; m < desc->member_count; m++) WBI_TRY(copy_member(group, m));
    for (uint32_t i = 0; i < desc->override_count; i++) {
        wb_override given;
        WBI_TRY(wbi_descriptor_read_at(wb_override, &given, desc->overrides, i));
        WBI_TRY(override(group, given));
    }
    return WB_OK;
}

void wbi_traits_release(const wbi_group *group) {
    for (uint32_t m = 0; m < group->desc->member_count; m++) {
        for (wbi_trait *trait = group->members[m].traits; trait; trait = trait->next) release(group, trait);
    }
}
