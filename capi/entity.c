// entity.h: entities, components, tags and attached objects.
#include "boundary.h"

#include "reflect/path.h"
#include "reflect/scalar.h"
#include "world/component.h"
#include "world/destroy.h"
#include "world/group.h"
#include "world/spawn.h"

wb_status wb_spawn(wb_world world, const wb_place *place, const wb_type *types, const void *const *values,
                   uint32_t count, wb_entity *entity) {
    WBI_WORLD(w, world);
    return wbi_spawn(w, place, types, values, count, entity);
}

wb_status wb_spawn_many(wb_world world, const wb_place *place, const wb_type *types, const void *const *values,
                        const uint32_t *strides, uint32_t count, wb_entity *entities, uint32_t entity_count) {
    WBI_WORLD(w, world);
    wb_place own;
    WBI_TRY(wbi_place_read(&own, place));
    if (own.entity)
        return wbi_fail(WB_ERROR_ARGUMENT, "wb_spawn_many cannot create at a given id: call wb_spawn for each");
    return wbi_spawn_many(w, &own, types, values, strides, count, entities, entity_count);
}

wb_status wb_clone(wb_world world, wb_entity original, const wb_place *place, wb_entity *entity) {
    WBI_WORLD(w, world);
    return wbi_clone(w, original, place, entity);
}

wb_status wb_clone_group(wb_world world, const wb_group_desc *desc, wb_entity *copies, uint32_t count) {
    WBI_WORLD(w, world);
    WBI_REQUIRE(desc);
    wb_group_desc own;
    WBI_TRY(wbi_descriptor_read(wb_group_desc, &own, desc));
    WBI_WORLD(source, own.source ? own.source : world);
    if (count) WBI_REQUIRE(copies);
    return wbi_group_clone(w, source, &own, copies, count);
}

wb_status wb_destroy(wb_world world, wb_entity entity) {
    WBI_WORLD(w, world);
    return wbi_destroy(w, entity);
}

wb_status wb_unload(wb_world world, wb_entity entity) {
    return wb_unload_many(world, &entity, 1);
}

uint32_t wb_entity_status(wb_world world, wb_entity entity) {
    WBI_WORLD_OR_0(w, world);
    if (wbi_chunk_if(&w->storage, entity, WBI_LOADED)) return WB_ENTITY_LOADED;
    return (uint32_t)wbi_answer(wbi_chunk_if(&w->storage, entity, WBI_UNLOADED) ? WB_ENTITY_UNLOADED : WB_ENTITY_DEAD);
}

wb_entity wb_entity_in_slot(wb_world world, uint32_t slot) {
    WBI_WORLD_OR_0(w, world);
    const wbi_chunk *chunk = wbi_chunk_at(&w->storage, wbi_chunk_index_of(slot));
    bool taken = chunk && (chunk->stamps[wbi_row_of(slot)] & WBI_STATE_MASK) != WBI_FREE;
    return wbi_answer(taken ? wbi_entity_at(chunk, wbi_row_of(slot)) : 0);
}

wb_status wb_entity_describe(wb_world world, wb_entity entity, wb_entity_info *info) {
    WBI_WORLD(w, world);
    const wbi_chunk *chunk = wbi_alive_chunk(w, entity);
    if (!chunk) return wbi_error_status();
    wb_entity_info own = {sizeof own, chunk->kinds[wbi_row_of(entity) / 64], chunk->cluster, chunk->index};
    return wbi_descriptor_write(wb_entity_info, info, &own);
}

wb_status wb_entity_types(wb_world world, wb_entity entity, wb_type *out, uint32_t capacity, uint32_t *count) {
    WBI_WORLD(w, world);
    WBI_TRY(wbi_listing_begin(out, capacity, count));
    const wbi_chunk *chunk = wbi_loaded_chunk(w, entity);
    if (!chunk) return wbi_error_status();
    for (uint32_t i = 0; i < chunk->columns.count; i++) {
        const wbi_column *column = chunk->columns.items[i];
        if (wbi_row_in(column->present.words, wbi_row_of(entity)))
            wbi_listing_add(out, capacity, count, column->store->id);
    }
    return WB_OK;
}

wb_status wb_add(wb_world world, wb_entity entity, wb_type type, const void *value) {
    WBI_WORLD(w, world);
    return wbi_add(w, entity, type, value);
}

wb_status wb_set(wb_world world, wb_entity entity, wb_type type, const void *value) {
    WBI_WORLD(w, world);
    return wbi_set(w, entity, type, value);
}

wb_status wb_remove(wb_world world, wb_entity entity, wb_type type) {
    WBI_WORLD(w, world);
    return wbi_remove(w, entity, type);
}

// Sets the last status for an entity that does not have a type: WB_OK, unless the question was wrong.
WBI_NOINLINE static uint32_t lacks(const wbi_world *w, wb_entity entity, wb_type type) {
    if (wbi_registry_get(&w->registry, type, WBI_STORED) && wbi_loaded_chunk(w, entity)) wbi_error_clear();
    return 0;
}

WBI_INLINE wbi_column *holding(const wbi_world *w, wb_entity entity, wb_type type) {
    const wbi_chunk *chunk = wbi_chunk_if(&w->storage, entity, WBI_LOADED);
    return chunk ? wbi_column_having(chunk, wbi_row_of(entity), type) : NULL;
}

uint32_t wb_has(wb_world world, wb_entity entity, wb_type type) {
    WBI_WORLD_OR_0(w, world);
    const wbi_chunk *chunk = wbi_chunk_if(&w->storage, entity, WBI_LOADED);
    const wbi_column *column = chunk ? wbi_column_of(chunk, type) : NULL;
    return column ? wbi_error_clear_unless(wbi_row_in(column->present.words, wbi_row_of(entity)))
                  : lacks(w, entity, type);
}

WBI_NOINLINE static const void *get_slowly(const wbi_world *w, wb_entity entity, wb_type type) {
    const wbi_column *column = wbi_column_holding(w, entity, type, WBI_VALUED);
    return column ? wbi_column_read(column, wbi_row_of(entity)) : NULL;
}

const void *wb_get(wb_world world, wb_entity entity, wb_type type) {
    WBI_WORLD_OR_0(w, world);
    const wbi_column *column = holding(w, entity, type);
    if (WBI_UNLIKELY(!column || !column->data || column->flags & (WBI_LINKS | WBI_LENT)))
        return get_slowly(w, entity, type);
    return column->data + (size_t)wbi_row_of(entity) * column->size;
}

WBI_NOINLINE static void *mut_slowly(const wbi_world *w, wb_entity entity, wb_type type) {
    wbi_column *column =
        wbi_world_check_changeable(w) == WB_OK ? wbi_column_holding(w, entity, type, WBI_VALUED) : NULL;
    return column ? wbi_column_edit(column, wbi_row_of(entity)) : NULL;
}

void *wb_mut(wb_world world, wb_entity entity, wb_type type) {
    WBI_WORLD_OR_0(w, world);
    const wbi_column *column = holding(w, entity, type);
    if (WBI_UNLIKELY(!column || !column->data || (column->flags & (WBI_LINKS | WBI_LENT | WBI_WATCHED)) | w->gate))
        return mut_slowly(w, entity, type);
    return column->data + (size_t)wbi_row_of(entity) * column->size;
}

wb_status wb_set_enabled(wb_world world, wb_entity entity, wb_type type, uint32_t enabled) {
    WBI_WORLD(w, world);
    return wbi_set_enabled(w, entity, type, enabled != 0);
}

uint32_t wb_is_enabled(wb_world world, wb_entity entity, wb_type type) {
    WBI_WORLD_OR_0(w, world);
    const wbi_column *column = holding(w, entity, type);
    return column && !wbi_column_is_disabled(column, wbi_row_of(entity)) ? 1 : lacks(w, entity, type);
}

static wb_status find_scalar(const wbi_world *w, wb_type type, const char *path, wb_type as, const void *value,
                             wbi_field *field) {
    WBI_REQUIRE(path);
    WBI_REQUIRE(value);
    const wbi_type *owner = wbi_registry_get(&w->registry, type, WBI_VALUED);
    const wbi_type *scalar = owner ? wbi_registry_get(&w->registry, as, WBI_CATEGORY(SCALAR)) : NULL;
    if (!scalar) return WB_ERROR_TYPE;
    WBI_TRY(wbi_path_resolve(owner, path, field));
    if (field->is_array || field->is_list || !field->type->scalar) {
        return wbi_fail(WB_ERROR_TYPE,
                        "%s.%s is no single scalar: name an element or a field of it, or get the whole value",
                        owner->desc.name, path);
    }
    if (wbi_scalars_convert(as, field->type->scalar)) return WB_OK;
    return wbi_fail(WB_ERROR_TYPE, "%s.%s is %s, which does not convert to or from %s", owner->desc.name, path,
                    field->type->desc.name, scalar->desc.name);
}

static wb_status does_not_fit(const wbi_world *w, wb_type type, const char *path, wb_type scalar) {
    return wbi_fail(WB_ERROR_RANGE, "the value for %s.%s does not fit %s", w->registry.types.items[type]->desc.name,
                    path, wbi_builtin_type(scalar)->desc.name);
}

wb_status wb_field_get(wb_world world, wb_entity entity, wb_type type, const char *path, wb_type as, void *value) {
    WBI_WORLD(w, world);
    wbi_field field;
    WBI_TRY(find_scalar(w, type, path, as, value, &field));
    const uint8_t *component = get_slowly(w, entity, type);
    if (!component) return wbi_error_status();
    return wbi_scalar_convert(as, value, field.type->scalar, component + field.offset)
               ? WB_OK
               : does_not_fit(w, type, path, as);
}

wb_status wb_field_set(wb_world world, wb_entity entity, wb_type type, const char *path, wb_type as,
                       const void *value) {
    WBI_WORLD(w, world);
    wbi_field field;
    WBI_TRY(find_scalar(w, type, path, as, value, &field));
    uint64_t converted;
    if (!wbi_scalar_convert(field.type->scalar, &converted, as, value))
        return does_not_fit(w, type, path, field.type->scalar);
    return wbi_patch(w, entity, type, field.offset, field.type, &converted);
}

wb_status wb_add_many(wb_world world, const wb_entity *entities, uint32_t count, wb_type type, const void *values,
                      uint32_t stride) {
    WBI_WORLD(w, world);
    return wbi_put_many(w, entities, count, type, values, stride, false);
}

wb_status wb_set_many(wb_world world, const wb_entity *entities, uint32_t count, wb_type type, const void *values,
                      uint32_t stride) {
    WBI_WORLD(w, world);
    return wbi_put_many(w, entities, count, type, values, stride, true);
}

wb_status wb_remove_many(wb_world world, const wb_entity *entities, uint32_t count, wb_type type) {
    WBI_WORLD(w, world);
    return wbi_remove_many(w, entities, count, type);
}

wb_status wb_destroy_many(wb_world world, const wb_entity *entities, uint32_t count) {
    WBI_WORLD(w, world);
    return wbi_destroy_many(w, entities, count);
}

wb_status wb_unload_many(wb_world world, const wb_entity *entities, uint32_t count) {
    WBI_WORLD(w, world);
    return wbi_unload_many(w, entities, count);
}

wb_status wb_get_many(wb_world world, const wb_entity *entities, uint32_t count, wb_type type, void *values) {
    WBI_WORLD(w, world);
    if (count) WBI_REQUIRE(entities);
    if (count) WBI_REQUIRE(values);
    return wbi_get_many(w, entities, count, type, values);
}

wb_status wb_mut_many(wb_world world, const wb_entity *entities, uint32_t count, wb_type type, void **addresses) {
    WBI_WORLD(w, world);
    if (count) WBI_REQUIRE(entities);
    if (count) WBI_REQUIRE(addresses);
    return wbi_mut_many(w, entities, count, type, addresses);
}

wb_status wb_attach(wb_world world, wb_entity entity, wb_guest guest, void *object, wb_release_fn release) {
    WBI_WORLD(w, world);
    return wbi_attach(w, entity, guest, object, release);
}

void *wb_attached(wb_world world, wb_entity entity, wb_guest guest) {
    WBI_WORLD_OR_0(w, world);
    if (!wbi_loaded_chunk(w, entity) || wbi_guest_check(guest) != WB_OK) return NULL;
    void *object = wbi_attached(w, entity, guest);
    wbi_answer(object != NULL);
    return object;
}
