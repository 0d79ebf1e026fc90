// Checkpoints and clones.
#include "snapshot/checkpoint.h"

static void destroy_with_world(wbi_dependent *dependent) {
    wbi_checkpoint_destroy(WBI_CONTAINER(dependent, wbi_checkpoint, dependent));
}

wb_status wbi_checkpoint_update(wbi_checkpoint *checkpoint) {
    WBI_TRY(wbi_world_check_idle(checkpoint->image.world, "take a checkpoint"));
    wbi_storage_flush(&checkpoint->image.world->storage);
    return wbi_image_capture(&checkpoint->image);
}

wb_status wbi_checkpoint_create(wbi_world *world, const wb_scope *scope, wbi_checkpoint **created) {
    WBI_TRY(wbi_world_check_idle(world, "take a checkpoint"));
    wbi_checkpoint *checkpoint = wbi_alloc(&world->allocator, sizeof *checkpoint);
    if (!checkpoint) return WB_ERROR_MEMORY;
    *checkpoint = (wbi_checkpoint){.image = {.world = world, .scope = &checkpoint->scope},
                                   .dependent.destroy = destroy_with_world};
    wbi_chain_append(&world->dependents, &checkpoint->dependent.node);
    wb_status status = wbi_scope_read(&checkpoint->scope, world, scope);
    if (status == WB_OK) status = wbi_checkpoint_update(checkpoint);
    if (status == WB_OK) status = wbi_handle_create(WBI_HANDLE_CHECKPOINT, checkpoint, &checkpoint->handle);
    if (status == WB_OK) {
        *created = checkpoint;
    } else {
        wbi_checkpoint_destroy(checkpoint);
    }
    return status;
}

void wbi_checkpoint_destroy(wbi_checkpoint *checkpoint) {
    wbi_world *world = checkpoint->image.world;
    wbi_handle_destroy(checkpoint->handle);
    wbi_chain_remove(&world->dependents, &checkpoint->dependent.node);
    wbi_image_free(&checkpoint->image);
    wbi_scope_free(&checkpoint->scope, &world->allocator);
    wbi_free(&world->allocator, checkpoint);
}

wbi_checkpoint *wbi_checkpoint_get(const wbi_world *world, wb_checkpoint handle) {
    wbi_checkpoint *checkpoint = wbi_handle_get(handle, WBI_HANDLE_CHECKPOINT);
    if (!checkpoint || checkpoint->image.world == world) return checkpoint;
    wbi_error_format(WB_ERROR_MISMATCH, "the checkpoint is of another world: clone that world, or save and load it");
    return NULL;
}

static wb_status copy_types(const wbi_world *world, wbi_world *clone) {
    uint32_t count = world->registry.types.count - WB_FIRST_USER_TYPE;
    wb_type_desc *descs = wbi_alloc(&clone->allocator, count * sizeof *descs);
    if (!descs) return WB_ERROR_MEMORY;
    for (uint32_t i = 0; i < count; i++) descs[i] = world->registry.types.items[WB_FIRST_USER_TYPE + i]->desc;
    wb_status status = wbi_world_register(clone, descs, count, NULL, true);
    wbi_free(&clone->allocator, descs);
    return status;
}

static wb_status copy_state(wbi_world *world, wbi_world *clone) {
    wbi_scope all;
    wbi_image image = {.world = world, .scope = &all, .borrows = true};
    WBI_TRY(wbi_scope_read(&all, world, NULL));
    wb_status status = wbi_image_capture(&image);
    if (status == WB_OK) status = wbi_image_restore(&image, clone, 0);
    wbi_image_free(&image);
    return status;
}

// Only hooks that own nothing can be shared.
static wb_status copy_hooks(const wbi_world *world, wbi_world *clone) {
    for (wb_type id = 0; id < world->registry.types.count; id++) {
        const wbi_observer *hooks = wbi_hooks_of(world, id);
        if (!hooks || hooks->release->run || hooks->possession.guest) continue;
        wb_hooks_desc desc = {sizeof desc,
                              hooks->flags,
                              hooks->callbacks[WBI_ON_ADD],
                              hooks->callbacks[WBI_ON_SET],
                              hooks->callbacks[WBI_ON_REMOVE],
                              .user = hooks->user};
        WBI_TRY(wbi_hooks_install(clone, id, &desc));
    }
    return WB_OK;
}

wb_status wbi_world_clone(wbi_world *world, const wb_world_config *config, wbi_world **clone) {
    WBI_TRY(wbi_world_prepare_reading(world, "clone the world"));
    wb_world_config own = world->config;
    if (!world->possession.guest) own.guest = 0;
    WBI_TRY(wbi_world_create(config ? config : &own, clone));
    wb_status status = copy_types(world, *clone);
    if (status == WB_OK) status = wbi_world_initialize(*clone, 0);
    if (status == WB_OK) status = copy_state(world, *clone);
    if (status == WB_OK) status = copy_hooks(world, *clone);
    if (status != WB_OK) wbi_world_destroy(*clone);
    return status;
}
