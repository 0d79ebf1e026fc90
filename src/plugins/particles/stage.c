// The stage: its cache of effects, its budget, and what it does to all of its systems at once.
#include "plugins/particles/stage.h"

#include "base/descriptor.h"
#include "base/folder.h"
#include "base/text.h"

enum { MAX_BAKED_SIZE = 1 << 28 };

static void free_stage(wbi_particle_stage *stage) {
    for (uint32_t i = stage->effects.count; i-- > 0;) {
        wbi_effect *effect = stage->effects.items[i];
        effect->cached = true;
        while (effect->systems.count) wbi_particle_system_free(effect->systems.items[effect->systems.count - 1]);
        effect->cached = false;
        wbi_stage_let_go(stage, effect);
    }
    wb_allocator allocator = stage->allocator;
    wbi_guest_disown(&stage->possession);
    wbi_handle_destroy(stage->handle);
    wbi_mesh_free(&stage->mesh);
    wbi_array_free(&allocator, &stage->effects);
    wbi_free(&allocator, stage);
}

static wb_status evict(wbi_possession *possession) {
    free_stage(WBI_CONTAINER(possession, wbi_particle_stage, possession));
    return WB_OK;
}

wb_status wb_particle_stage_create(const wb_particle_stage_config *config, wb_particle_stage *stage) {
    WBI_REQUIRE(stage);
    wb_particle_stage_config wanted;
    wb_allocator allocator;
    WBI_TRY(wbi_descriptor_read(wb_particle_stage_config, &wanted, config));
    WBI_TRY(wbi_allocator_read(&allocator, wanted.allocator));
    WBI_TRY(wbi_guest_check(wanted.guest));
    wbi_particle_stage *made = wbi_alloc_zero(&allocator, sizeof *made);
    if (!made) return WB_ERROR_MEMORY;
    made->allocator = allocator;
    made->mesh.allocator = &made->allocator;
    wb_status status = wbi_handle_create(WBI_HANDLE_PARTICLE_STAGE, made, &made->handle);
    if (status != WB_OK) {
        wbi_free(&allocator, made);
        return status;
    }
    wbi_guest_own(wanted.guest, &made->possession, evict);
    *stage = made->handle;
    return wb_particle_stage_set_budget(made->handle, wanted.max_systems, wanted.max_particles);
}

wb_status wb_particle_stage_destroy(wb_particle_stage stage) {
    wbi_particle_stage *self = wbi_stage_get(stage);
    if (!self) return WB_ERROR_HANDLE;
    free_stage(self);
    return WB_OK;
}

wb_status wb_particle_stage_set_budget(wb_particle_stage stage, uint32_t max_systems, uint32_t max_particles) {
    wbi_particle_stage *self = wbi_stage_get(stage);
    if (!self) return WB_ERROR_HANDLE;
    self->max_systems = max_systems ? max_systems : WB_PARTICLE_DEFAULT_SYSTEMS;
    self->max_particles = max_particles ? max_particles : WB_PARTICLE_DEFAULT_PARTICLES;
    return WB_OK;
}

wb_status wb_particle_stage_describe(wb_particle_stage stage, wb_particle_stage_info *info) {
    const wbi_particle_stage *self = wbi_stage_get(stage);
    if (!self) return WB_ERROR_HANDLE;
    wb_particle_stage_info facts = {sizeof facts,       0, self->systems, self->max_systems, 0, self->reserved,
                                    self->max_particles};
    for (uint32_t i = 0; i < self->effects.count; i++) {
        const wbi_effect *effect = self->effects.items[i];
        facts.effect_count += effect->cached;
        for (uint32_t j = 0; j < effect->systems.count; j++)
            facts.particle_count += effect->systems.items[j]->run.count;
    }
    return wbi_descriptor_write(wb_particle_stage_info, info, &facts);
}

void wbi_stage_let_go(wbi_particle_stage *stage, wbi_effect *effect) {
    if (effect->cached || effect->systems.count) return;
    uint32_t at = stage->effects.count - 1;
    while (stage->effects.items[at] != effect) at--;
    wbi_array_erase(&stage->effects, at);
    wbi_document_free(&effect->document);
    wbi_array_free(&stage->allocator, &effect->systems);
    wbi_free(&stage->allocator, effect);
}

static wbi_effect *cached(const wbi_particle_stage *stage, const char *path) {
    uint64_t hash = wbi_text_hash(path);
    for (uint32_t i = 0; i < stage->effects.count; i++) {
        wbi_effect *effect = stage->effects.items[i];
        if (effect->cached && effect->path_hash == hash && strcmp(effect->path, path) == 0) return effect;
    }
    return NULL;
}

static void uncache(wbi_particle_stage *stage, wbi_effect *effect) {
    if (!effect) return;
    effect->cached = false;
    wbi_stage_let_go(stage, effect);
}

static wb_status add_effect(wbi_particle_stage *stage, const char *path, const void *data, uint64_t size) {
    const wbi_backend *backend = wbi_backend_of_baked(path);
    if (!backend) return WB_ERROR_ARGUMENT;
    WBI_TRY(wbi_array_expect(&stage->allocator, &stage->effects, 1));
    wbi_effect *effect = wbi_alloc_zero(&stage->allocator, sizeof *effect + strlen(path) + 1);
    if (!effect) return WB_ERROR_MEMORY;
    wb_status status = wbi_effect_unpack(backend, &stage->allocator, path, data, size, &effect->document);
    if (status != WB_OK) {
        wbi_free(&stage->allocator, effect);
        return status;
    }
    effect->backend = backend;
    effect->cached = true;
    effect->path_hash = wbi_text_hash(path);
    memcpy(effect->path, path, strlen(path) + 1);
    uncache(stage, cached(stage, path));
    wbi_array_push(&stage->effects, effect);
    return WB_OK;
}

wb_status wbi_stage_find(wbi_particle_stage *stage, const char *path, wbi_effect **effect) {
    *effect = cached(stage, path);
    if (*effect) return WB_OK;
    if (!wbi_backend_of_baked(path)) return WB_ERROR_ARGUMENT;
    wbi_arena arena = {0};
    const uint8_t *data;
    size_t size;
    wb_status status = wbi_file_load(&arena, &stage->allocator, path, MAX_BAKED_SIZE, &data, &size);
    if (status == WB_OK) status = add_effect(stage, path, data, size);
    wbi_arena_free(&arena, &stage->allocator);
    if (status == WB_OK) *effect = stage->effects.items[stage->effects.count - 1];
    return status;
}

wb_status wbi_effect_describe(const wbi_effect *effect, wb_particle_effect_info *info) {
    const wbi_playback *playback = wbi_document_rows(&effect->document, wbi_playback, WBI_PLAYBACK);
    const wbi_bounds *bounds = wbi_document_rows(&effect->document, wbi_bounds, WBI_BOUNDS);
    wb_particle_effect_info facts = {sizeof facts,       effect->backend->info.name,
                                     playback->capacity, playback->draw_in_scene,
                                     playback->prewarm,  .radius = bounds->radius};
    wbi_vec_store(facts.min, bounds->min);
    wbi_vec_store(facts.max, bounds->max);
    return wbi_descriptor_write(wb_particle_effect_info, info, &facts);
}

wb_status wb_particle_stage_load(wb_particle_stage stage, const char *path, wb_particle_effect_info *info) {
    wbi_particle_stage *self = wbi_stage_get(stage);
    if (!self) return WB_ERROR_HANDLE;
    WBI_REQUIRE(path);
    wbi_effect *effect;
    WBI_TRY(wbi_stage_find(self, path, &effect));
    return info ? wbi_effect_describe(effect, info) : WB_OK;
}

wb_status wb_particle_stage_add(wb_particle_stage stage, const char *path, const void *data, uint64_t size) {
    wbi_particle_stage *self = wbi_stage_get(stage);
    if (!self) return WB_ERROR_HANDLE;
    WBI_REQUIRE(path);
    WBI_REQUIRE(data);
    return add_effect(self, path, data, size);
}

wb_status wb_particle_stage_invalidate(wb_particle_stage stage, const char *path) {
    wbi_particle_stage *self = wbi_stage_get(stage);
    if (!self) return WB_ERROR_HANDLE;
    if (path) uncache(self, cached(self, path));
    for (uint32_t i = path ? 0 : self->effects.count; i-- > 0;) uncache(self, self->effects.items[i]);
    return WB_OK;
}

wb_status wb_particle_stage_update(wb_particle_stage stage, float seconds) {
    const wbi_particle_stage *self = wbi_stage_get(stage);
    if (!self) return WB_ERROR_HANDLE;
    WBI_TRY(wbi_particle_check_seconds(seconds));
    for (uint32_t i = 0; i < self->effects.count; i++) {
        const wbi_effect *effect = self->effects.items[i];
        for (uint32_t j = 0; j < effect->systems.count; j++)
            wbi_particle_system_advance(effect->systems.items[j], seconds);
    }
    return WB_OK;
}

void wbi_effect_draw(wbi_mesh *mesh, const wbi_effect *effect, wbi_particle_system *const *systems, uint32_t count) {
    for (int32_t i = 0; i < wbi_document_count(&effect->document, WBI_LAYERS); i++) {
        const wbi_layer *layer = wbi_document_rows(&effect->document, wbi_layer, WBI_LAYERS) + i;
        wbi_mesh_open_layer(mesh, layer);
        for (uint32_t j = 0; j < count; j++) {
            wbi_mesh_add_run(mesh, effect->backend, &systems[j]->run, layer->part, systems[j]->space);
        }
        wbi_mesh_close_layer(mesh, &effect->document, layer);
    }
}

wb_status wb_particle_stage_draw(wb_particle_stage stage, const wb_particle_camera *camera, wb_particle_buffers buffers,
                                 wb_particle_mesh *mesh) {
    wbi_particle_stage *self = wbi_stage_get(stage);
    if (!self) return WB_ERROR_HANDLE;
    wbi_mesh *target = wbi_mesh_of(buffers, &self->mesh);
    if (!target) return WB_ERROR_HANDLE;
    WBI_TRY(wbi_mesh_begin(target, camera));
    for (uint32_t i = 0; i < self->effects.count; i++) {
        const wbi_effect *effect = self->effects.items[i];
        wbi_effect_draw(target, effect, effect->systems.items, effect->systems.count);
    }
    return wbi_mesh_end(target, mesh);
}
