// Builds the plugin "Particles": its component, its resource and its systems.
#include "plugins/particles/plugin.h"

// It runs only while there are emitters.
static wb_status follow(void *user, void *const *args) {
    (void)user;
    wbi_particles *self = args[0];
    self->has_followed = true;
    return wbi_particles_follow(self);
}

static wb_status advance(void *user, void *const *args) {
    (void)user;
    wbi_particles *self = args[0];
    const wb_time *time = args[1];
    if (!self->has_followed && self->followers.count) wbi_particles_drop_followers(self);
    self->has_followed = false;
    // After a hitch, effects fall behind and do not make the next frame longer still.
    return wb_particle_stage_update(self->stage, (float)WBI_MIN(time->delta, 1));
}

static void close_particles(void *object) {
    wbi_particles *self = object;
    const wb_allocator *allocator = &self->service.allocator;
    wbi_particles_leave_world(self);
    if (self->stage) wb_particle_stage_destroy(self->stage);
    if (self->buffers) wb_particle_buffers_destroy(self->buffers);
    wbi_map_free(&self->followers, allocator);
    wbi_arena_free(&self->texts, allocator);
    wbi_array_free(allocator, &self->batches);
}

enum { EMITTER, RESOURCE, TYPE_COUNT };

static wb_status register_types(wb_world world, wb_type *ids) {
    static const wb_field_desc fields[] = {
        WB_FIELD(wb_particle_emitter, effect, WB_STRING),     WB_FIELD(wb_particle_emitter, seed, WB_U64),
        WB_FIELD(wb_particle_emitter, scale, WB_F32),         WB_FIELD(wb_particle_emitter, prewarm, WB_F32),
        WB_FIELD(wb_particle_emitter, max_particles, WB_U32), WB_FIELD(wb_particle_emitter, stopped, WB_BOOL),
        WB_ARRAY_FIELD(wb_particle_emitter, target, WB_F32)};
    static const wb_particle_emitter usual = {.scale = 1};
    static const wb_type_desc types[TYPE_COUNT] = {
        [EMITTER] = {WBI_DATA(ParticleEmitter, COMPONENT, WB_TYPE_TRACKED, wb_particle_emitter, fields),
                     .default_value = &usual,
                     .doc = "Plays the baked effect at a path, where the entity's WorldTransform is."},
        [RESOURCE] = {WBI_TYPE(Particles, RESOURCE, 0)},
    };
    return wb_register_all(world, types, TYPE_COUNT, ids);
}

static wb_status build(void *user, wb_app app) {
    (void)user;
    static const char *const after[] = {"Transform.update", "Particles.follow"};
    wb_type ids[TYPE_COUNT];
    wb_resource_desc resource;
    WBI_TRY(register_types(wb_app_world(app), ids));
    WBI_TRY(wbi_particles_describe(app, ids[RESOURCE], &resource));
    wbi_particles *self = wbi_service_publish(app, &resource, sizeof *self, close_particles);
    if (!self) return wb_last_status();
    self->emitter = ids[EMITTER];
    self->transform = wb_type_find(wb_app_world(app), "wb.WorldTransform");
    const wb_particle_stage_config stage = {.struct_size = sizeof stage, .allocator = &self->service.allocator};
    WBI_TRY(wb_particle_stage_create(&stage, &self->stage));
    WBI_TRY(wb_particle_buffers_create(&self->service.allocator, &self->buffers));
    const wb_param_desc params[] = {WB_PARAM(WB_PARAM_OBJECT, ids[RESOURCE]), WB_RES(WB_TIME)};
    WBI_TRY(wb_system_add(app, &(wb_system_desc){sizeof(wb_system_desc), "Particles.follow", WB_POST_UPDATE,
                                                 .callback = follow, .params = params, .param_count = 1, .after = after,
                                                 .after_count = 1, .only_with = &ids[EMITTER], .only_with_count = 1}));
    return wb_system_add(app, &(wb_system_desc){sizeof(wb_system_desc), "Particles.update", WB_POST_UPDATE,
                                                .callback = advance, .params = params, .param_count = WB_COUNT(params),
                                                .after = after, .after_count = WB_COUNT(after)});
}

const wb_plugin_desc *wbi_particles_plugin(void) {
    static const char *const dependencies[] = {"Transform"};
    static const wb_plugin_desc plugin = {sizeof plugin, "Particles", build, .dependencies = dependencies,
                                          .dependency_count = WB_COUNT(dependencies)};
    return &plugin;
}
