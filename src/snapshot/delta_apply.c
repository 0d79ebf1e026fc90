// Applying a delta: checking its base, and that the image which it makes is a state that a world could have.
#include "reflect/list.h"
#include "snapshot/delta.h"
#include "snapshot/hash.h"

// A type that this world lacks has no values here, so leaving it out changes no hash.
static wb_status read_scope(wbi_scope *scope, const wbi_world *world, const wbi_delta_header *header) {
    wb_scope given = {
        .struct_size = sizeof given, .clusters = header->clusters, .cluster_count = header->cluster_count};
    WBI_TRY(wbi_scope_read(scope, world, &given));
    scope->some_types = header->type_count > 0;
    scope->resources = header->resources;
    scope->random = header->random;
    scope->events = false;
    WBI_TRY(wbi_bitset_reserve(&scope->types, &world->allocator, world->registry.types.count));
    for (uint32_t i = 0; i < header->type_count; i++) {
        const wbi_type *type = wbi_registry_find(&world->registry, header->types[i]);
        if (type && type->desc.category != WB_CATEGORY_EVENT) wbi_bitset_add(&scope->types, type->id);
    }
    return WB_OK;
}

static wb_status check_links(const wbi_image *image, const wbi_saved_column *column) {
    WBI_EACH_ROW(row, &column->present) {
        const uint8_t *value = wbi_saved_value(column, row);
        uint32_t count = 1;
        if (column->type->token_count)
            value = wbi_list_items(&image->world->heap, wbi_load64(value), wbi_builtin_type(WB_ENTITY), &count);
        for (size_t i = 0; i < count; i++) {
            wb_entity target = wbi_load64(value + i * sizeof target);
            const wbi_saved_chunk *home = wbi_image_home(image, target);
            if (home && wbi_stamp_outlives(home->stamps[wbi_row_of(target)], target))
                return WBI_INCONSISTENT("the delta leaves %s with the dead target %" PRIu64, column->type->desc.name,
                                        target);
        }
    }
    return WB_OK;
}

static wb_status check_result(const wbi_patching *p) {
    const wbi_image *image = &p->image;
    for (uint32_t index = 0; index < image->chunk_count; index++) {
        const wbi_saved_chunk *chunk = image->chunks[index];
        if (!chunk || !chunk->registered) continue;
        if (chunk->cluster >= image->cluster_count || !image->cluster_states[chunk->cluster])
            return WBI_INCONSISTENT("the delta leaves chunk %u in the unregistered cluster %u", index, chunk->cluster);
        for (uint32_t i = 0; i < chunk->column_count; i++) {
            const wbi_type *type = chunk->columns[i].type;
            if (wbi_type_is_relation(type) && wbi_scope_hashes(image->scope, type))
                WBI_TRY(check_links(image, &chunk->columns[i]));
        }
    }
    wb_entity found;
    WBI_TRY(wbi_snapshot_find_cycle(p->delta, &image->world->allocator, wbi_image_parent, image, &found));
    if (found) return wbi_fail(WB_ERROR_CYCLE, "the delta would make entity %" PRIu64 " its own ancestor", found);
    uint64_t hash;
    WBI_TRY(wbi_image_hash(image, &hash));
    if (hash == p->delta->delta->result) return WB_OK;
    return wbi_fail(
        WB_ERROR_MISMATCH,
        "the delta does not give the state that it promises: its types are probably defined otherwise here");
}

static wb_status apply(wbi_patching *p, wbi_scope *scope, uint32_t flags) {
    wbi_world *world = p->image.world;
    const wbi_delta_header *header = p->delta->delta;
    WBI_TRY(read_scope(scope, world, header));
    wbi_storage_flush(&world->storage);
    uint64_t hash;
    WBI_TRY(wbi_world_hash(world, scope, &hash));
    if (hash != header->base) {
        return wbi_fail(WB_ERROR_MISMATCH,
                        "the delta is for the base with the hash %" PRIu64 ", but this world's is %" PRIu64
                        ": restore that base, or load a snapshot",
                        header->base, hash);
    }
    WBI_TRY(wbi_image_capture(&p->image));
    p->image.is_patched = true;
    WBI_TRY(wbi_image_patch(p));
    WBI_TRY(check_result(p));
    return wbi_image_restore(&p->image, world, flags);
}

wb_status wbi_delta_apply(wbi_world *world, const uint8_t *data, size_t size, uint32_t flags) {
    WBI_TRY(wbi_world_check_idle(world, "apply a delta"));
    wbi_snapshot *delta = wbi_snapshot_create(&world->allocator);
    if (!delta) return WB_ERROR_MEMORY;
    wbi_delta_header header = {0};
    wbi_scope scope = {0};
    wbi_report unreported = {0};
    wbi_patching patching = {.delta = delta, .image = {.world = world, .scope = &scope}};
    delta->delta = &header;
    wb_status status = wbi_migrator_init(&patching.migrator, world, &unreported, NULL, 0);
    if (status == WB_OK) status = wbi_snapshot_decode(delta, data, size);
    if (status == WB_OK) status = apply(&patching, &scope, flags);
    wbi_image_free(&patching.image);
    wbi_migrator_free(&patching.migrator);
    wbi_arena_free(&patching.memory, &world->allocator);
    wbi_scope_free(&scope, &world->allocator);
    wbi_snapshot_destroy(delta);
    return status;
}
