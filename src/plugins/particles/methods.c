// The reflected methods of the resource "Particles": the facade, for every language.
#include "plugins/particles/plugin.h"

typedef wb_particle_system system_id;

// The library's structs start with their size, which a reflected one leaves as padding.
#define SIZED(pointer) ((pointer)->struct_size = sizeof *(pointer), (pointer))

static wb_status bake(const wbi_particles *self, const char *source, const char *output, uint32_t *baked) {
    const wb_particle_bake_desc desc = {sizeof desc, 0, source, output, .allocator = &self->service.allocator};
    wb_particle_bake_info info = {0};
    wb_status status = wb_particle_bake(&desc, SIZED(&info));
    *baked = info.baked;
    return status;
}

static wb_status stage(const wbi_particles *self, wb_particle_stage *handle) {
    *handle = self->stage;
    return WB_OK;
}

static wb_status set_budget(const wbi_particles *self, uint32_t max_systems, uint32_t max_particles) {
    return wb_particle_stage_set_budget(self->stage, max_systems, max_particles);
}

static wb_status invalidate(const wbi_particles *self, const char *path) {
    return wb_particle_stage_invalidate(self->stage, *path ? path : NULL);
}

static wb_status play(const wbi_particles *self, const char *path, uint64_t seed, uint32_t max_particles,
                      system_id *system) {
    return wb_particle_stage_play(
        self->stage, path, &(wb_particle_play_desc){sizeof(wb_particle_play_desc), max_particles, seed, NULL}, system);
}

static wb_status system_of(const wbi_particles *self, wb_entity entity, system_id *system) {
    *system = wbi_particles_system_of(self, entity);
    return WB_OK;
}

static wb_status setup(void *self, system_id system, const wb_particle_setup *given) {
    (void)self;
    wb_particle_setup sized = *given;
    return wb_particle_system_setup(system, SIZED(&sized));
}

static wb_status respawn(void *self, system_id system, uint64_t seed) {
    (void)self;
    return wb_particle_system_respawn(system, seed);
}

static wb_status prewarm(void *self, system_id system, float seconds) {
    (void)self;
    return wb_particle_system_prewarm(system, seconds);
}

static wb_status set_scale(void *self, system_id system, float scale) {
    (void)self;
    return wb_particle_system_set_scale(system, scale);
}

static wb_status update(void *self, system_id system, float seconds) {
    (void)self;
    return wb_particle_system_update(system, seconds);
}

static wb_status stop(void *self, system_id system) {
    (void)self;
    return wb_particle_system_stop(system);
}

static wb_status destroy(void *self, system_id system) {
    (void)self;
    return wb_particle_system_destroy(system);
}

static wb_status describe(void *self, system_id system, wb_particle_system_info *info) {
    (void)self;
    return wb_particle_system_describe(system, SIZED(info));
}

static wb_status positions(void *self, system_id system, wb_argument *out) {
    (void)self;
    wb_particle_points points;
    WBI_TRY(wb_particle_system_points(system, SIZED(&points)));
    out->data = (void *)points.positions;
    out->count = 3 * (uint64_t)points.count;
    return WB_OK;
}

static wb_status bounds(void *self, system_id system, wb_particle_bounds *out) {
    (void)self;
    wb_particle_effect_info effect;
    WBI_TRY(wb_particle_system_effect(system, SIZED(&effect)));
    *out = (wb_particle_bounds){.visible = 1, .radius = effect.radius};
    memcpy(out->min, effect.min, sizeof out->min);
    memcpy(out->max, effect.max, sizeof out->max);
    return WB_OK;
}

static wb_status live_bounds(void *self, system_id system, wb_particle_bounds *out) {
    (void)self;
    return wb_particle_system_live_bounds(system, SIZED(out));
}

static wb_status sprite_frame(void *self, system_id system, float pixels_per_unit, float tilt,
                              wb_particle_sprite_frame *out) {
    (void)self;
    return wb_particle_system_sprite_frame(system, pixels_per_unit, tilt, SIZED(out));
}

// The batches are copied, because their text goes with their effect and they are asked for later.
static wb_status draw(wbi_particles *self, const wb_particle_camera *camera, system_id system, wb_argument *vertices,
                      wb_argument *indices, uint32_t *batch_count) {
    wb_particle_camera view = *camera;
    wb_particle_mesh mesh;
    self->batches.count = 0;
    wbi_arena_reset(&self->texts, &self->service.allocator);
    WBI_TRY((system ? wb_particle_system_draw : wb_particle_stage_draw)(system ? system : self->stage, SIZED(&view),
                                                                        self->buffers, SIZED(&mesh)));
    WBI_TRY(wbi_array_reserve(&self->service.allocator, &self->batches, mesh.batch_count));
    for (uint32_t i = 0; i < mesh.batch_count; i++) {
        wb_particle_batch copy = mesh.batches[i];
        copy.texture = wbi_arena_text(&self->texts, &self->service.allocator, copy.texture);
        copy.shader = wbi_arena_text(&self->texts, &self->service.allocator, copy.shader);
        if (!copy.texture || !copy.shader) return WB_ERROR_MEMORY;
        wbi_array_push(&self->batches, copy);
    }
    vertices->data = (void *)mesh.vertices;
    vertices->count = mesh.vertex_count;
    indices->data = (void *)mesh.indices;
    indices->count = mesh.index_count;
    *batch_count = mesh.batch_count;
    return WB_OK;
}

// A reflected batch ends before its two texts.
enum { BATCH_SIZE = offsetof(wb_particle_batch, alpha_cutoff) + sizeof(float) };

static wb_status batch(const wbi_particles *self, uint32_t index, void *state, const char **texture,
                       const char **shader) {
    if (index >= self->batches.count) {
        return wbi_fail(WB_ERROR_RANGE, "there is no batch %u: the last draw made %u, counted from 0", index,
                        self->batches.count);
    }
    memcpy(state, &self->batches.items[index], BATCH_SIZE);
    *texture = self->batches.items[index].texture;
    *shader = self->batches.items[index].shader;
    return WB_OK;
}

#define FLOATS(Struct, member) WB_ARRAY_FIELD(wb_particle_##Struct, member, WB_F32)
#define FLOAT(Struct, member) WB_FIELD(wb_particle_##Struct, member, WB_F32)
#define COUNT(Struct, member) WB_FIELD(wb_particle_##Struct, member, WB_U32)
#define STRUCT(Name, bytes, array, text)                                                                               \
    {WBI_TYPE(Name, STRUCT, 0), .size = (bytes), .fields = (array), .field_count = WB_COUNT(array), .doc = (text)}

static const wb_field_desc setup_fields[] = {FLOATS(setup, transform), FLOATS(setup, offset), FLOAT(setup, look_angle),
                                             FLOAT(setup, scale), FLOATS(setup, target)};
static const wb_field_desc info_fields[] = {COUNT(system_info, count),
                                            COUNT(system_info, capacity),
                                            WB_FIELD(wb_particle_system_info, playing, WB_BOOL),
                                            WB_FIELD(wb_particle_system_info, draw_in_scene, WB_BOOL),
                                            FLOAT(system_info, scale),
                                            WB_FIELD(wb_particle_system_info, seed, WB_U64),
                                            WB_FIELD(wb_particle_system_info, time, WB_F64)};
static const wb_field_desc bounds_fields[] = {WB_FIELD(wb_particle_bounds, visible, WB_BOOL), FLOATS(bounds, min),
                                              FLOATS(bounds, max), FLOAT(bounds, radius)};
static const wb_field_desc frame_fields[] = {COUNT(sprite_frame, width),
                                             COUNT(sprite_frame, height),
                                             WB_FIELD(wb_particle_sprite_frame, origin_x, WB_I32),
                                             WB_FIELD(wb_particle_sprite_frame, origin_y, WB_I32),
                                             FLOAT(sprite_frame, view_width),
                                             FLOAT(sprite_frame, view_height),
                                             FLOATS(sprite_frame, transform)};
static const wb_field_desc camera_fields[] = {FLOATS(camera, position), FLOATS(camera, forward), FLOATS(camera, up)};
static const wb_field_desc vertex_fields[] = {FLOATS(vertex, position), FLOATS(vertex, uv),
                                              WB_ARRAY_FIELD(wb_particle_vertex, color, WB_U8)};
static const wb_field_desc batch_fields[] = {
    COUNT(batch, first_index), COUNT(batch, index_count), COUNT(batch, blend),
    COUNT(batch, filter),      COUNT(batch, wrap),        COUNT(batch, cull),
    COUNT(batch, flags),       FLOAT(batch, intensity),   FLOAT(batch, alpha_cutoff)};

// A flag's first byte is its bool: the library is little-endian only.
static const wb_type_desc structs[] = {
    STRUCT(ParticleSetup, sizeof(wb_particle_setup), setup_fields,
           "Where a system's emitter stands, and how large it is."),
    STRUCT(ParticleSystemInfo, sizeof(wb_particle_system_info), info_fields, "A system's counts, time and seed."),
    STRUCT(ParticleBounds, sizeof(wb_particle_bounds), bounds_fields,
           "Where particles' centres go, and how far a particle reaches from its centre."),
    STRUCT(ParticleSpriteFrame, sizeof(wb_particle_sprite_frame), frame_fields,
           "The atlas rectangle that holds an effect under an orthographic camera."),
    STRUCT(ParticleCamera, sizeof(wb_particle_camera), camera_fields,
           "What billboards face, and depth is measured from."),
    STRUCT(ParticleVertex, sizeof(wb_particle_vertex), vertex_fields, "One corner of a drawn triangle."),
    STRUCT(ParticleBatch, BATCH_SIZE, batch_fields,
           "One draw call: a run of indices that share a texture and a draw state."),
};

#define SYSTEM WB_ARG("system", WB_U64, 0)
#define SEED WB_ARG("seed", WB_U64, WB_ARG_OPTIONAL)
#define MAX_PARTICLES WB_ARG("max_particles", WB_U32, WB_ARG_OPTIONAL)
#define RESULT(name, Type) WB_ARG(name, 0, WB_ARG_RESULT, .type_name = "wb." #Type)
#define PARAMS(name, ...) static const wb_method_param_desc name##_params[] = {__VA_ARGS__}
#define METHOD(name, doc) WB_METHOD(#name, name, name##_params, doc)
#define READER(name, doc) WB_METHOD(#name, name, name##_params, doc, .flags = WB_METHOD_READ_ONLY)

PARAMS(bake, WB_ARG("source", WB_STRING, 0), WB_ARG("output", WB_STRING, 0), WB_ARG("baked", WB_U32, WB_ARG_RESULT));
PARAMS(stage, WB_ARG("stage", WB_U64, WB_ARG_RESULT));
PARAMS(set_budget, WB_ARG("max_systems", WB_U32, WB_ARG_OPTIONAL), MAX_PARTICLES);
PARAMS(invalidate, WB_ARG("path", WB_STRING, WB_ARG_OPTIONAL));
PARAMS(play, WB_ARG("path", WB_STRING, 0), SEED, MAX_PARTICLES, WB_ARG("system", WB_U64, WB_ARG_RESULT));
PARAMS(system_of, WB_ARG("entity", WB_ENTITY, 0), WB_ARG("system", WB_U64, WB_ARG_RESULT));
PARAMS(setup, SYSTEM, WB_ARG("setup", 0, 0, .type_name = "wb.ParticleSetup"));
PARAMS(respawn, SYSTEM, SEED);
PARAMS(prewarm, SYSTEM, WB_ARG("seconds", WB_F32, WB_ARG_OPTIONAL));
PARAMS(set_scale, SYSTEM, WB_ARG("scale", WB_F32, 0));
PARAMS(update, SYSTEM, WB_ARG("seconds", WB_F32, 0));
PARAMS(stop, SYSTEM);
PARAMS(destroy, SYSTEM);
PARAMS(describe, SYSTEM, RESULT("info", ParticleSystemInfo));
PARAMS(positions, SYSTEM, WB_ARG("positions", WB_F32, WB_ARG_RESULT | WB_ARG_BUFFER, .width = 3));
PARAMS(bounds, SYSTEM, RESULT("bounds", ParticleBounds));
PARAMS(live_bounds, SYSTEM, RESULT("bounds", ParticleBounds));
PARAMS(sprite_frame, SYSTEM, WB_ARG("pixels_per_unit", WB_F32, 0), WB_ARG("tilt", WB_F32, WB_ARG_OPTIONAL),
       RESULT("frame", ParticleSpriteFrame));
PARAMS(draw, WB_ARG("camera", 0, WB_ARG_OPTIONAL, .type_name = "wb.ParticleCamera"),
       WB_ARG("system", WB_U64, WB_ARG_OPTIONAL),
       WB_ARG("vertices", 0, WB_ARG_RESULT | WB_ARG_BUFFER, .type_name = "wb.ParticleVertex"),
       WB_ARG("indices", WB_U32, WB_ARG_RESULT | WB_ARG_BUFFER), WB_ARG("batch_count", WB_U32, WB_ARG_RESULT));
PARAMS(batch, WB_ARG("index", WB_U32, 0), RESULT("batch", ParticleBatch), WB_ARG("texture", WB_STRING, WB_ARG_RESULT),
       WB_ARG("shader", WB_STRING, WB_ARG_RESULT));

static const wb_method_desc methods[] = {
    READER(bake, "Bakes what is new or changed in a folder of sources, and says how many that was."),
    READER(stage, "The wb_particle_stage that the app updates."),
    METHOD(set_budget, "Caps the systems to come, and their capacities together. 0 means the default."),
    METHOD(invalidate, "Forgets a cached effect, or all. A system keeps its effect until it respawns."),
    METHOD(play, "Starts a system that runs with the app until it is destroyed."),
    READER(system_of, "The system of an entity's ParticleEmitter, or 0."),
    METHOD(setup, "Places a system."),
    METHOD(respawn, "Starts a system again."),
    METHOD(prewarm, "Advances a system in steps of 1/60 s; by default, for as long as its effect takes to get going."),
    METHOD(set_scale, "Scales a system about its emitter."),
    METHOD(update, "Advances one system, besides what the app's frames do."),
    METHOD(stop, "Ends a system's emission."),
    METHOD(destroy, "Removes a system."),
    READER(describe, "A system's count, state and time."),
    READER(positions, "Where a system's particles are in the world."),
    READER(bounds, "The baked bounds of a system's effect."),
    READER(live_bounds, "The baked bounds in the world, while a particle is visible."),
    READER(sprite_frame, "The atlas rectangle that holds a system."),
    READER(draw, "Builds the mesh of one system, or of all."),
    READER(batch, "One draw call of the last mesh, counting from 0."),
};

wb_status wbi_particles_describe(wb_app app, wb_type type, wb_resource_desc *desc) {
    *desc = (wb_resource_desc){sizeof *desc, type, .methods = methods, .method_count = WB_COUNT(methods),
                               .doc = "Bakes and plays particle effects, and builds their meshes."};
    return wb_register_all(wb_app_world(app), structs, WB_COUNT(structs), NULL);
}
