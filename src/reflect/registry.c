// The types of one world, and the order in which a table's types are built: what a field names comes first.
#include "reflect/registry.h"

#include "base/descriptor.h"
#include "base/text.h"
#include "reflect/build.h"

wb_status wbi_registry_init(wbi_registry *registry, wbi_heap *heap, uint32_t capacity) {
    *registry = (wbi_registry){.heap = heap};
    WBI_TRY(wbi_array_reserve(heap->allocator, &registry->types, WB_FIRST_USER_TYPE + (uint64_t)capacity));
    for (wb_type id = 0; id < WB_FIRST_USER_TYPE; id++) wbi_array_push(&registry->types, wbi_builtin_type(id));
    return WB_OK;
}

void wbi_registry_free(wbi_registry *registry) {
    const wb_allocator *allocator = registry->heap->allocator;
    wbi_registry_truncate(registry, WB_FIRST_USER_TYPE, false);
    for (const wbi_type *type = registry->withdrawn, *next; type; type = next) {
        next = type->next_withdrawn;
        wbi_type_destroy(registry->heap, type);
    }
    for (uint32_t i = 0; i < registry->replaced.count; i++)
        wbi_type_destroy(registry->heap, registry->replaced.items[i]);
    wbi_array_free(allocator, &registry->replaced);
    wbi_array_free(allocator, &registry->types);
    wbi_map_free(&registry->names, allocator);
}

// The key under which the name is, or would be, in a map whose values start with a wb_type_desc.
static uint64_t key_of(const wbi_map *names, const char *name) {
    uint64_t key = wbi_text_hash(name);
    for (;; key++) {
        const wb_type_desc *desc = wbi_map_get(names, key);
        if (!desc || strcmp(desc->name, name) == 0) return key;
    }
}

const wbi_type *wbi_registry_find(const wbi_registry *registry, const char *name) {
    const wbi_type *type = wbi_map_get(&registry->names, key_of(&registry->names, name));
    for (wb_type id = WB_BOOL; !type && id <= WB_CHILD_OF; id++) {
        if (strcmp(registry->types.items[id]->desc.name, name) == 0) type = registry->types.items[id];
    }
    return type;
}

const wbi_type *wbi_registry_resolve(const wbi_registry *registry, const char *name) {
    const wbi_type *exact = wbi_registry_find(registry, name);
    size_t length = strlen(name);
    if (exact || length > WB_MAX_NAME) return exact;
    char qualified[sizeof "wb." + WB_MAX_NAME] = "wb.";
    memcpy(qualified + strlen(qualified), name, length + 1);
    return wbi_registry_find(registry, qualified);
}

void wbi_registry_explain(const wbi_registry *registry, wb_type id, uint32_t categories) {
    const wbi_type *type = wbi_registry_peek(registry, id);
    if (!type) {
        wbi_error_format(WB_ERROR_TYPE, "type %u is not registered in this world: use an id from its wb_register_all",
                         id);
        return;
    }
    bool link_as_value = wbi_type_is_relation(type) && categories & WBI_VALUED;
    wbi_error_format(WB_ERROR_TYPE, "%s is %s, but %s%s is needed here%s", type->desc.name,
                     wbi_category_noun(type->desc.category), wbi_category_noun(wbi_lowest_bit(categories)),
                     (categories & WBI_ADDABLE) == WBI_ADDABLE ? " or tag" : "",
                     link_as_value ? ": links are made with wb_link and read with wb_target" : "");
}

void wbi_registry_truncate(wbi_registry *registry, uint32_t limit, bool seen) {
    while (registry->types.count > limit) {
        const wbi_type *type = registry->types.items[--registry->types.count];
        if (!type) continue;
        wbi_map_take(&registry->names, key_of(&registry->names, type->desc.name));
        if (seen) {
            ((wbi_type *)type)->next_withdrawn = registry->withdrawn;
            registry->withdrawn = type;
        } else {
            wbi_type_destroy(registry->heap, type);
        }
    }
}

const wbi_type *wbi_registry_swap(wbi_registry *registry, const wbi_type *type) {
    const wbi_type *old = registry->types.items[type->id];
    registry->types.items[type->id] = type;
    if (old && strcmp(old->desc.name, type->desc.name) != 0)
        wbi_map_take(&registry->names, key_of(&registry->names, old->desc.name));
    wbi_map_put(&registry->names, key_of(&registry->names, type->desc.name), (void *)type);
    return old;
}

typedef struct candidate {
    wb_type_desc desc;
    wb_type id;
    bool is_new, building;
} candidate;

typedef struct table {
    wbi_registry *registry;
    candidate *candidates;
    wbi_map fresh; // The new candidates by name.
} table;

static wb_status assign_id(table *t, candidate *one) {
    wbi_registry *registry = t->registry;
    WBI_TRY(wbi_name_check(one->desc.name, "a type"));
    const wbi_type *known = wbi_registry_find(registry, one->desc.name);
    uint64_t key = key_of(&t->fresh, one->desc.name);
    const candidate *twin = wbi_map_get(&t->fresh, key);
    if (known || twin) {
        one->id = known ? known->id : twin->id;
        return WB_OK;
    }
    if (registry->types.count >= WB_MAX_TYPES)
        return wbi_fail(WB_ERROR_FULL, "%s would be over WB_MAX_TYPES", one->desc.name);
    one->id = registry->types.count;
    one->is_new = true;
    wbi_array_push(&registry->types, NULL);
    wbi_map_put(&t->fresh, key, one);
    return WB_OK;
}

static wb_status build_new(table *t, candidate *one, uint32_t depth) {
    if (t->registry->types.items[one->id]) return WB_OK;
    if (one->building || depth > WB_MAX_NESTING) {
        return wbi_fail(WB_ERROR_DESCRIPTOR, "%s %s", one->desc.name,
                        one->building ? "contains itself: refer to an entity instead"
                                      : "nests deeper than WB_MAX_NESTING");
    }
    one->building = true;
    for (uint32_t i = 0; one->desc.fields && i < one->desc.field_count && one->desc.field_count <= WB_MAX_FIELDS; i++) {
        wb_field_desc field;
        if (wbi_descriptor_read_at(wb_field_desc, &field, one->desc.fields, i) != WB_OK) break; // Building reports it.
        candidate *needed = field.type_name ? wbi_map_get(&t->fresh, key_of(&t->fresh, field.type_name)) : NULL;
        if (needed) WBI_TRY(build_new(t, needed, depth + 1));
    }
    const wbi_type *type;
    WBI_TRY(wbi_type_build(t->registry, &one->desc, one->id, &type));
    wbi_registry_swap(t->registry, type);
    return WB_OK;
}

static wb_status check_identical(const wbi_registry *registry, const candidate *one) {
    const wbi_type *known = registry->types.items[one->id];
    if (known->desc.category == WB_CATEGORY_SCALAR) {
        return wbi_fail(WB_ERROR_EXISTS, "%s is the name of a built-in scalar: choose another", known->desc.name);
    }
    const wbi_type *again;
    WBI_TRY(wbi_type_build(registry, &one->desc, one->id, &again));
    const char *difference = wbi_type_difference(known, again);
    wbi_type_destroy(registry->heap, again);
    if (!difference) return WB_OK;
    return wbi_fail(WB_ERROR_EXISTS, "%s is already registered and differs in %s: give it another name, or redefine it",
                    known->desc.name, difference);
}

static wb_status add_table(table *t, const wb_type_desc *descs, uint32_t count) {
    wbi_registry *registry = t->registry;
    const wb_allocator *allocator = registry->heap->allocator;
    WBI_TRY(wbi_array_expect(allocator, &registry->types, count));
    WBI_TRY(wbi_map_expect(&registry->names, allocator, count));
    WBI_TRY(wbi_map_expect(&t->fresh, allocator, count));
    for (uint32_t i = 0; i < count; i++) {
        WBI_TRY(wbi_descriptor_read_at(wb_type_desc, &t->candidates[i].desc, descs, i));
        WBI_TRY(assign_id(t, &t->candidates[i]));
    }
    for (uint32_t i = 0; i < count; i++) {
        if (t->candidates[i].is_new) WBI_TRY(build_new(t, &t->candidates[i], 0));
    }
    for (uint32_t i = 0; i < count; i++) {
        if (!t->candidates[i].is_new) WBI_TRY(check_identical(registry, &t->candidates[i]));
    }
    return WB_OK;
}

wb_status wbi_registry_add(wbi_registry *registry, const wb_type_desc *descs, uint32_t count, wb_type *ids) {
    const wb_allocator *allocator = registry->heap->allocator;
    uint32_t limit = registry->types.count;
    table t = {registry, wbi_alloc_zero(allocator, (uint64_t)count * sizeof(candidate)), {0}};
    wb_status status = t.candidates ? add_table(&t, descs, count) : WB_ERROR_MEMORY;
    if (status != WB_OK) wbi_registry_truncate(registry, limit, false);
    for (uint32_t i = 0; status == WB_OK && i < count; i++) ids[i] = t.candidates[i].id;
    wbi_map_free(&t.fresh, allocator);
    wbi_free(allocator, t.candidates);
    return status;
}
