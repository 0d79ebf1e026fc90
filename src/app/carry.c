// Carrying entities from world to world. They go as a snapshot that is loaded as new.
#include "app/carry.h"

#include "app/app.h"
#include "app/worlds.h"
#include "reflect/value.h"

#include <worldbit/relation.h>

static wb_report_info ids_of(const wbi_cargo *cargo) {
    wb_report_info info = {sizeof info};
    if (cargo->report) wb_report_describe(cargo->report, &info);
    return info;
}

wb_entity wbi_cargo_new_id(const wbi_cargo *cargo, wb_entity old_id) {
    return cargo->report && old_id ? wb_report_new_id(cargo->report, old_id) : 0;
}

wb_entity wbi_cargo_old_id(const wbi_cargo *cargo, wb_entity new_id) {
    wb_report_info ids = ids_of(cargo);
    for (uint64_t i = 0; i < ids.id_count; i++) {
        if (ids.new_ids[i] == new_id) return ids.old_ids[i];
    }
    return 0;
}

static wb_entity map_entity(void *cargo, wb_entity entity) {
    return wbi_cargo_new_id(cargo, entity);
}

static wb_status copy_entities(const wbi_app *app, wbi_cargo *cargo, const wb_entity *entities, uint32_t count,
                               wb_world next) {
    wb_entity *live = wbi_alloc(&app->allocator, (uint64_t)count * sizeof *live);
    if (!live) return WB_ERROR_MEMORY;
    wb_save_desc save = {sizeof save, WB_SNAPSHOT_ENTITIES, WB_SAVE_CHILDREN, .entities = live};
    for (uint32_t i = 0; i < count; i++) {
        if (wb_entity_status(app->world, entities[i]) == WB_ENTITY_LOADED) live[save.entity_count++] = entities[i];
    }
    wb_bytes bytes = 0;
    wb_status status = save.entity_count ? wb_save(app->world, &save, &bytes) : WB_OK;
    wbi_free(&app->allocator, live);
    if (!bytes) return status;
    uint64_t size;
    const void *data = wb_bytes_data(bytes, &size);
    const wb_load_desc load = {sizeof load, WB_LOAD_AS_NEW | WB_LOAD_IN_CLUSTER};
    status = wb_load(next, data, size, &load, &cargo->report);
    wb_bytes_destroy(bytes);
    return status;
}

static wb_status copy_links(const wbi_cargo *cargo, wb_world from, wb_world to, wb_type relation, wb_entity target) {
    uint32_t count;
    WBI_TRY(wb_sources(from, relation, target, NULL, 0, &count));
    if (count == 0) return WB_OK;
    const wb_allocator *allocator = wbi_worlds_registry(to)->heap->allocator;
    wb_entity *sources = wbi_alloc(allocator, (uint64_t)count * sizeof *sources);
    wb_status status = sources ? wb_sources(from, relation, target, sources, count, &count) : WB_ERROR_MEMORY;
    for (uint32_t i = 0; status == WB_OK && i < count; i++) {
        wb_entity source = wbi_cargo_new_id(cargo, sources[i]);
        if (source) status = wb_link(to, source, relation, wbi_cargo_new_id(cargo, target));
    }
    wbi_free(allocator, sources);
    return status;
}

static wb_status copy_value(wbi_cargo *cargo, wb_world from, wb_world to, const wbi_type *type, wb_entity old_id) {
    wb_entity new_id = wbi_cargo_new_id(cargo, old_id);
    if (type->size == 0) return wb_add(to, new_id, type->id, NULL);
    wbi_heap *heap = wbi_worlds_registry(to)->heap;
    void *value = wbi_alloc(heap->allocator, type->size);
    if (!value) return WB_ERROR_MEMORY;
    wb_status status = wbi_worlds_import(to, from, type->id, value, wb_get(from, old_id, type->id));
    if (status == WB_OK) {
        status = wbi_value_map_entities(heap, type, value, map_entity, cargo);
        if (status == WB_OK) status = wb_add(to, new_id, type->id, value);
        wbi_values_release(heap, type, value, 1);
    }
    wbi_free(heap->allocator, value);
    return status;
}

// A snapshot leaves transient types out, but an entity that travels is not being saved.
static wb_status copy_transient(wbi_cargo *cargo, wb_world from, wb_world to) {
    const wbi_registry *registry = wbi_worlds_registry(to);
    wb_report_info ids = ids_of(cargo);
    for (wb_type id = WB_FIRST_USER_TYPE; id < wbi_worlds_registry(from)->types.count; id++) {
        const wbi_type *type = wbi_registry_peek(registry, id);
        if (!type || !wbi_type_has(type, WB_TYPE_TRANSIENT) || !wbi_type_in(type, WBI_STORED)) continue;
        for (uint64_t i = 0; i < ids.id_count; i++) {
            if (wbi_type_is_relation(type)) {
                WBI_TRY(copy_links(cargo, from, to, id, ids.old_ids[i]));
            } else if (wb_has(from, ids.old_ids[i], id)) {
                WBI_TRY(copy_value(cargo, from, to, type, ids.old_ids[i]));
                if (!wb_is_enabled(from, ids.old_ids[i], id)) WBI_TRY(wb_set_enabled(to, ids.new_ids[i], id, 0));
            }
        }
    }
    return WB_OK;
}

static wb_status rewrite_resources(wbi_app *app, wbi_cargo *cargo) {
    const wbi_registry *home = wbi_worlds_registry(app->resources.home);
    for (wb_type id = WB_FIRST_USER_TYPE; id < home->types.count; id++) {
        const wbi_type *type = wbi_registry_peek(home, id);
        bool is_app_scoped = wbi_type_in(type, WBI_CATEGORY(RESOURCE)) && !wbi_type_has(type, WB_TYPE_WORLD_SCOPE);
        if (!is_app_scoped || !type->holds_entities) continue;
        void *live = wb_resource_mut(app->resources.home, id);
        if (!live) return wbi_error_status();
        WBI_TRY(wbi_array_expect(&app->allocator, &cargo->earlier, 1));
        wbi_earlier_value earlier = {type, wbi_alloc(&app->allocator, type->size)};
        if (!earlier.value) return WB_ERROR_MEMORY;
        wbi_values_copy(home->heap, type, earlier.value, live, type->size, 1);
        wbi_array_push(&cargo->earlier, earlier);
        WBI_TRY(wbi_value_map_entities(home->heap, type, live, map_entity, cargo));
    }
    return WB_OK;
}

wb_status wbi_cargo_carry(wbi_app *app, wbi_cargo *cargo, const wb_entity *entities, uint32_t count, wb_world next) {
    if (count) WBI_TRY(copy_entities(app, cargo, entities, count, next));
    if (cargo->report) WBI_TRY(copy_transient(cargo, app->world, next));
    return rewrite_resources(app, cargo);
}

// Swaps the entities of two values. A list that holds any is swapped whole.
static void swap_entities(const wbi_type *type, uint8_t *a, uint8_t *b) {
    for (uint32_t f = 0; f < type->field_count; f++) {
        const wbi_field *field = &type->fields[f];
        for (uint32_t i = 0; field->type->holds_entities && i < field->count; i++) {
            size_t at = field->offset + (size_t)i * field->stride;
            if (field->is_list || field->type->id == WB_ENTITY) {
                uint64_t word = wbi_load64(a + at);
                wbi_store64(a + at, wbi_load64(b + at));
                wbi_store64(b + at, word);
            } else {
                swap_entities(field->type, a + at, b + at);
            }
        }
    }
}

void wbi_cargo_undo(wbi_app *app, const wbi_cargo *cargo) {
    for (uint32_t i = 0; i < cargo->earlier.count; i++) {
        const wbi_earlier_value *earlier = &cargo->earlier.items[i];
        wb_type id = earlier->type->id;
        if (wbi_registry_peek(wbi_worlds_registry(app->resources.home), id) != earlier->type) continue; // Redefined.
        void *live = wb_resource_mut(app->resources.home, id);
        if (live) swap_entities(earlier->type, live, earlier->value);
    }
}

void wbi_cargo_settle(wbi_app *app, wbi_cargo *cargo) {
    for (uint32_t i = 0; i < cargo->earlier.count; i++) {
        const wbi_earlier_value *earlier = &cargo->earlier.items[i];
        wbi_values_release(wbi_worlds_registry(app->resources.home)->heap, earlier->type, earlier->value, 1);
        wbi_free(&app->allocator, earlier->value);
    }
    wbi_array_free(&app->allocator, &cargo->earlier);
}

void wbi_cargo_free(wbi_app *app, wbi_cargo *cargo) {
    wbi_cargo_settle(app, cargo);
    if (cargo->report) wb_report_destroy(cargo->report);
    cargo->report = 0;
}

wb_status wbi_cargo_move_objects(const wbi_cargo *cargo, wb_world from, wb_world to, bool backwards) {
    wb_report_info ids = ids_of(cargo);
    if (ids.id_count == 0) return WB_OK;
    return wbi_worlds_move_objects(from, backwards ? ids.new_ids : ids.old_ids, to,
                                   backwards ? ids.old_ids : ids.new_ids, ids.id_count);
}
