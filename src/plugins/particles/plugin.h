// The standard plugin "Particles": a stage that runs with its app, and emitters that follow their entities.
#ifndef WBI_PARTICLES_PLUGIN_H
#define WBI_PARTICLES_PLUGIN_H

#include "base/arena.h"
#include "base/map.h"
#include "plugins/service.h"

// The object of the resource "Particles".
typedef struct wbi_particles {
    wbi_service service;
    wb_particle_stage stage;
    wb_type emitter, transform;
    wb_world world; // That the queries and the followers belong to.
    wb_query emitters, arrivals;
    wbi_map followers; // By entity.
    uint64_t frame;
    bool has_followed; // In this frame.
    wb_particle_buffers buffers;
    wbi_arena texts; // Of the batches.
    WBI_ARRAY(wb_particle_batch) batches;
} wbi_particles;

const wb_plugin_desc *wbi_particles_plugin(void);

// Starts, places and ends the emitters' systems. It does all that it can, and returns the first failure.
wb_status wbi_particles_follow(wbi_particles *self);

// Destroys the emitters' systems, so that they start again.
void wbi_particles_drop_followers(wbi_particles *self);

// The same, and destroys the queries.
void wbi_particles_leave_world(wbi_particles *self);

// 0 if the entity has none.
wb_particle_system wbi_particles_system_of(const wbi_particles *self, wb_entity entity);

// Registers the structs that the methods use, and fills in the resource's definition.
wb_status wbi_particles_describe(wb_app app, wb_type type, wb_resource_desc *desc);

#endif
