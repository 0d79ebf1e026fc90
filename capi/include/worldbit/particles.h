/// Plays baked particle effects, and builds the buffers that a host's renderer draws.
///
/// An *effect* is a baked file. A *system* is one playing copy of it. A *stage* caches effects, owns systems and holds
/// them to a budget. One thread at a time uses a stage and its systems; separate stages share nothing.
/// Space is right-handed with Y up, time is in seconds and angles are in radians.
#ifndef WORLDBIT_PARTICLES_H
#define WORLDBIT_PARTICLES_H

#include "value.h"

WB_BEGIN_DECLS

typedef uint64_t wb_particle_stage;
typedef uint64_t wb_particle_system;
typedef uint64_t wb_particle_buffers;

enum {
    WB_PARTICLE_MAX_SECONDS = 600,       ///< The longest time that one update or prewarm covers.
    WB_PARTICLE_MAX_CAPACITY = 1000000,  ///< The most particles of one system.
    WB_PARTICLE_MAX_VERTICES = 33554432, ///< The most vertices of one mesh.
    WB_PARTICLE_DEFAULT_SYSTEMS = 4096,
    WB_PARTICLE_DEFAULT_PARTICLES = 16777216
};

/// A backend that this library was built with.
typedef struct wb_particle_backend {
    uint32_t struct_size;
    const char *name;             ///< Such as "SPARK".
    const char *source_extension; ///< Such as ".spark".
    const char *baked_extension;  ///< Such as ".wbspk".
} wb_particle_backend;

typedef struct wb_particle_stage_config {
    uint32_t struct_size;
    uint32_t max_systems;   ///< Default WB_PARTICLE_DEFAULT_SYSTEMS.
    uint32_t max_particles; ///< For the capacities of all systems together. Default WB_PARTICLE_DEFAULT_PARTICLES.
    const wb_allocator *allocator;
    wb_guest guest;
} wb_particle_stage_config;

typedef struct wb_particle_stage_info {
    uint32_t struct_size;
    uint32_t effect_count; ///< In the cache.
    uint32_t system_count, max_systems;
    uint32_t particle_count; ///< The systems' counts, summed.
    uint32_t reserved_count; ///< The systems' capacities, summed.
    uint32_t max_particles;
} wb_particle_stage_info;

/// Where particles' centres go, and how far a particle reaches from its centre. Pad a projected box by the radius;
/// do not rotate the radius with the box.
typedef struct wb_particle_bounds {
    uint32_t struct_size;
    uint32_t visible; ///< 0 if there is nothing to bound; the rest is then 0.
    float min[3], max[3];
    float radius;
} wb_particle_bounds;

typedef struct wb_particle_effect_info {
    uint32_t struct_size;
    const char *backend;
    uint32_t capacity;      ///< The most particles that a system of it holds.
    uint32_t draw_in_scene; ///< It asks for the scene's projection and depth, and not for a sprite atlas.
    float prewarm;          ///< How long it takes to get going, in seconds.
    float min[3], max[3];   ///< The baked bounds.
    float radius;
} wb_particle_effect_info;

/// Places a system. A point of the effect is scaled, turned by `look_angle`, moved by `offset`, then transformed.
typedef struct wb_particle_setup {
    uint32_t struct_size;
    float transform[16]; ///< Affine and column-major: the translation is at 12, 13 and 14. Default identity.
    float offset[3];
    float look_angle; ///< About Y.
    float scale;      ///< Of sizes, distances and speeds alike. Default 1.
    float target[3];  ///< What attractive forces pull toward, in the effect's own space.
} wb_particle_setup;

typedef struct wb_particle_play_desc {
    uint32_t struct_size;
    uint32_t max_particles; ///< Lowers the system's capacity. Births beyond it are lost. Default: the effect's.
    uint64_t seed;
    const wb_particle_setup *setup;
} wb_particle_play_desc;

typedef struct wb_particle_system_info {
    uint32_t struct_size;
    uint32_t count; ///< Live SPARK particles, or drawn Effekseer instances.
    uint32_t capacity;
    uint32_t playing; ///< 0 once nothing is alive and nothing more will be born.
    uint32_t draw_in_scene;
    float scale;
    uint64_t seed;
    double time; ///< Since the last respawn.
} wb_particle_system_info;

/// A system's particles in world space. The arrays are valid until the system is changed or destroyed.
typedef struct wb_particle_points {
    uint32_t struct_size;
    uint32_t count;
    const float *positions; ///< x, y and z of each.
    const float *radii;     ///< 0 for a SPARK particle that is fully transparent.
} wb_particle_points;

/// The atlas rectangle that holds an effect under an orthographic camera.
typedef struct wb_particle_sprite_frame {
    uint32_t struct_size;
    uint32_t width, height;        ///< In pixels.
    int32_t origin_x, origin_y;    ///< The emitter's pixel, from the top left corner.
    float view_width, view_height; ///< In world units.
    float transform[16];           ///< Places the system so that the lower left corner is at the view's origin.
} wb_particle_sprite_frame;

/// What billboards face and depth is measured from.
typedef struct wb_particle_camera {
    uint32_t struct_size;
    float position[3];
    float forward[3]; ///< Default (0, 0, -1).
    float up[3];      ///< Default (0, 1, 0).
} wb_particle_camera;

/// 24 bytes, and it never grows.
typedef struct wb_particle_vertex {
    float position[3]; ///< In world space.
    float uv[2];       ///< (0, 0) is the texture's top left corner.
    uint8_t color[4];  ///< Red, green, blue and alpha; not premultiplied.
} wb_particle_vertex;

enum {
    WB_PARTICLE_BLEND_OPAQUE = 0,
    WB_PARTICLE_BLEND_ALPHA = 1,
    WB_PARTICLE_BLEND_ADD = 2,
    WB_PARTICLE_BLEND_SUBTRACT = 3,
    WB_PARTICLE_BLEND_MULTIPLY = 4
};
enum { WB_PARTICLE_FILTER_NEAREST = 0, WB_PARTICLE_FILTER_LINEAR = 1 };
enum { WB_PARTICLE_WRAP_REPEAT = 0, WB_PARTICLE_WRAP_CLAMP = 1, WB_PARTICLE_WRAP_MIRROR = 2 };

/// Which triangles to leave out, by their winding as the camera sees them.
enum { WB_PARTICLE_CULL_NONE = 0, WB_PARTICLE_CULL_CLOCKWISE = 1, WB_PARTICLE_CULL_COUNTERCLOCKWISE = 2 };

enum {
    WB_PARTICLE_DEPTH_TEST = 1,
    WB_PARTICLE_DEPTH_WRITE = 2,
    WB_PARTICLE_DISTORTION = 4, ///< The texture's red and green displace what is behind, and are not drawn.
    WB_PARTICLE_LIT = 8,        ///< The author asked for the scene's lighting.
    WB_PARTICLE_IN_SCENE = 16   ///< The effect's `draw_in_scene`.
};

/// One draw call: a run of indices that share a texture and a draw state. Step through an array by `struct_size`.
typedef struct wb_particle_batch {
    uint32_t struct_size;
    uint32_t first_index, index_count;
    uint32_t blend, filter, wrap, cull; ///< WB_PARTICLE_BLEND_* and so on.
    uint32_t flags;                     ///< WB_PARTICLE_DEPTH_TEST and its like.
    float intensity;                    ///< Multiplies the colour or, with WB_PARTICLE_DISTORTION, the displacement.
    float alpha_cutoff;                 ///< Discard what has less alpha than this.
    const char *texture;                ///< From the root of the baked sources, with `/`. Empty for plain white.
    const char *shader;                 ///< The shader that the author named, or empty.
} wb_particle_batch;

/// Triangles to draw, batch after batch. The arrays are valid until their buffers are drawn into again or destroyed. A
/// batch's text is valid until a system of the stage is respawned or destroyed.
typedef struct wb_particle_mesh {
    uint32_t struct_size;
    uint32_t vertex_count, index_count, batch_count;
    const wb_particle_vertex *vertices;
    const uint32_t *indices;
    const wb_particle_batch *batches;
} wb_particle_mesh;

/// The component "ParticleEmitter" of the standard plugin "Particles", which plays an effect at its entity's
/// WorldTransform, or else at its nearest ancestor's. Changing `effect`, `seed` or `max_particles` starts it again.
typedef struct wb_particle_emitter {
    wb_string effect; ///< The path of a baked file. Empty plays nothing.
    uint64_t seed;
    float scale;   ///< Default 1. At 0 or less, nothing plays.
    float prewarm; ///< Seconds to advance by whenever it starts.
    uint32_t max_particles;
    uint8_t stopped; ///< Set, it ends emission; cleared again, it starts anew.
    float target[3]; ///< What attractive forces pull toward, in the effect's own space.
} wb_particle_emitter;

/// The backend at `index`, counting from 0. Past the last one: NULL, with WB_OK as the last status.
WB_API const wb_particle_backend *wb_particle_backend_at(uint32_t index);

/// Creates a stage without effects or systems. `config` may be NULL.
WB_API wb_status wb_particle_stage_create(const wb_particle_stage_config *config, wb_particle_stage *stage);

/// Destroys the stage and its systems.
WB_API wb_status wb_particle_stage_destroy(wb_particle_stage stage);

/// Sets the budget for systems to come; 0 means the default. Those that play already go on.
WB_API wb_status wb_particle_stage_set_budget(wb_particle_stage stage, uint32_t max_systems, uint32_t max_particles);

/// Fills `info`, whose `struct_size` the caller has set.
WB_API wb_status wb_particle_stage_describe(wb_particle_stage stage, wb_particle_stage_info *info);

/// Reads a baked file into the cache, unless it is there, and describes it if `info` is not NULL.
WB_API wb_status wb_particle_stage_load(wb_particle_stage stage, const char *path, wb_particle_effect_info *info);

/// Caches a baked file's bytes under `path`, in place of what was there, for hosts whose assets are not files.
WB_API wb_status wb_particle_stage_add(wb_particle_stage stage, const char *path, const void *data, uint64_t size);

/// Drops an effect from the cache, or all of them if `path` is NULL. A system keeps its effect until it respawns.
WB_API wb_status wb_particle_stage_invalidate(wb_particle_stage stage, const char *path);

/// Starts a system, loading the effect if need be. Its capacity is set aside from the budget at once, so that no system
/// ever affects another; WB_ERROR_FULL if that does not fit. `desc` may be NULL.
WB_API wb_status wb_particle_stage_play(wb_particle_stage stage, const char *path, const wb_particle_play_desc *desc,
                                        wb_particle_system *system);

/// Advances every system, as wb_particle_system_update does.
WB_API wb_status wb_particle_stage_update(wb_particle_stage stage, float seconds);

/// Creates buffers to draw into, for a host that keeps a mesh while it builds the next. `allocator` may be NULL.
WB_API wb_status wb_particle_buffers_create(const wb_allocator *allocator, wb_particle_buffers *buffers);

/// Frees the buffers. The mesh that was last drawn into them expires.
WB_API wb_status wb_particle_buffers_destroy(wb_particle_buffers buffers);

/// Builds one mesh of every system. Systems of one effect share batches. `camera` may be NULL, and `buffers` 0 for the
/// stage's own.
WB_API wb_status wb_particle_stage_draw(wb_particle_stage stage, const wb_particle_camera *camera,
                                        wb_particle_buffers buffers, wb_particle_mesh *mesh);

/// Removes the system's particles at once, and returns its capacity to the budget.
WB_API wb_status wb_particle_system_destroy(wb_particle_system system);

/// Fills `info`, whose `struct_size` the caller has set.
WB_API wb_status wb_particle_system_describe(wb_particle_system system, wb_particle_system_info *info);

/// Describes the effect that the system plays, with its baked bounds.
WB_API wb_status wb_particle_system_effect(wb_particle_system system, wb_particle_effect_info *info);

/// Moves the emitter from the next update on. Particles that are not bound to it stay where they are.
WB_API wb_status wb_particle_system_setup(wb_particle_system system, const wb_particle_setup *setup);

/// Changes the setup's scale alone. Live particles are scaled about the emitter.
WB_API wb_status wb_particle_system_set_scale(wb_particle_system system, float scale);

/// Starts again, with the effect as the cache now has it. The same seed, setups and updates give the same particles.
WB_API wb_status wb_particle_system_respawn(wb_particle_system system, uint64_t seed);

/// Advances by `seconds`, rounded up to steps of 1/60; 0 means the effect's own `prewarm`.
WB_API wb_status wb_particle_system_prewarm(wb_particle_system system, float seconds);

/// Advances the system. It allocates nothing.
WB_API wb_status wb_particle_system_update(wb_particle_system system, float seconds);

/// Ends emission until the next respawn. Particles live out their lives, and those that would never die are removed.
WB_API wb_status wb_particle_system_stop(wb_particle_system system);

/// Fills `points`, whose `struct_size` the caller has set, with the live particles.
WB_API wb_status wb_particle_system_points(wb_particle_system system, wb_particle_points *points);

/// The baked bounds under the system's setup, while a particle is visible.
WB_API wb_status wb_particle_system_live_bounds(wb_particle_system system, wb_particle_bounds *bounds);

/// Frames the baked bounds, at the setup's scale, for a camera that looks along -Z and is tilted down by `tilt`.
WB_API wb_status wb_particle_system_sprite_frame(wb_particle_system system, float pixels_per_unit, float tilt,
                                                 wb_particle_sprite_frame *frame);

/// Builds the mesh of one system, as wb_particle_stage_draw does.
WB_API wb_status wb_particle_system_draw(wb_particle_system system, const wb_particle_camera *camera,
                                         wb_particle_buffers buffers, wb_particle_mesh *mesh);

WB_END_DECLS

#endif
