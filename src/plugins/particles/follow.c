// Keeps a system playing for each ParticleEmitter, at its entity's WorldTransform.
#include "base/text.h"
#include "plugins/particles/plugin.h"
#include "plugins/particles/stage.h"

typedef struct follower {
    wb_particle_system system;
    uint64_t identity; // Of what it plays; when that changes it starts again.
    uint64_t seen;     // The frame.
    bool stopped, failed;
} follower;

static void end_system(follower *own) {
    if (own->system) wb_particle_system_destroy(own->system);
    own->system = 0;
}

static void drop(wbi_particles *self, follower *gone) {
    end_system(gone);
    wbi_free(&self->service.allocator, gone);
}

// Taking an entry may move a later one into its place.
static void drop_unseen(wbi_particles *self) {
    for (uint32_t i = 0; i < self->followers.capacity;) {
        const wbi_map_entry *entry = &self->followers.entries[i];
        if (entry->value && ((const follower *)entry->value)->seen != self->frame) {
            drop(self, wbi_map_take(&self->followers, entry->key));
        } else {
            i++;
        }
    }
}

void wbi_particles_drop_followers(wbi_particles *self) {
    self->frame++;
    drop_unseen(self);
}

wb_particle_system wbi_particles_system_of(const wbi_particles *self, wb_entity entity) {
    const follower *found =
        self->world == wb_app_world(self->service.app) ? wbi_map_get(&self->followers, entity) : NULL;
    return found ? found->system : 0;
}

// An entity that is not placed itself is where its nearest placed ancestor is. NULL: none is.
static const wb_world_transform *find_place(const wbi_particles *self, wb_entity entity) {
    while (entity && !wb_has(self->world, entity, self->transform))
        entity = wb_target(self->world, entity, WB_CHILD_OF);
    return entity ? wb_get(self->world, entity, self->transform) : NULL;
}

// A tween that shrinks an emitter away may overshoot below 0.
static bool is_shrunk_away(float scale, const wb_world_transform *place) {
    const wbi_pose pose = place ? wbi_pose_from_matrix(place->matrix) : WBI_POSE_IDENTITY;
    return scale * wbi_pose_largest_scale(&pose) < 2 * WBI_PARTICLE_SMALLEST_SCALE;
}

static wb_status steer(const wbi_particles *self, follower *own, wb_entity entity, const wb_particle_emitter *emitter,
                       const char *path) {
    const wb_world_transform *place = find_place(self, entity);
    if (is_shrunk_away(emitter->scale, place)) {
        end_system(own);
        return WB_OK;
    }
    wb_particle_setup setup = {.struct_size = sizeof setup, .scale = emitter->scale};
    if (place) memcpy(setup.transform, place->matrix, sizeof setup.transform);
    memcpy(setup.target, emitter->target, sizeof setup.target);
    bool starts = !emitter->stopped && (!own->system || own->stopped);
    wb_status status = WB_OK;
    if (own->system) {
        status = wb_particle_system_setup(own->system, &setup);
        if (status == WB_OK && starts) status = wb_particle_system_respawn(own->system, emitter->seed);
    } else if (starts) {
        const wb_particle_play_desc desc = {sizeof desc, emitter->max_particles, emitter->seed, &setup};
        status = wb_particle_stage_play(self->stage, path, &desc, &own->system);
    }
    if (status == WB_ERROR_FULL) return WB_OK; // Over the budget, it waits.
    WBI_TRY(status);
    own->stopped = emitter->stopped;
    if (starts && emitter->prewarm != 0) return wb_particle_system_prewarm(own->system, emitter->prewarm);
    return own->stopped && own->system ? wb_particle_system_stop(own->system) : WB_OK;
}

static wb_status follow_one(wbi_particles *self, wb_entity entity, const wb_particle_emitter *emitter) {
    const char *path = wb_string_text(self->world, emitter->effect, NULL);
    if (!path || !*path) return WB_OK;
    uint64_t identity = wbi_mix(wbi_mix(wbi_text_hash(path) + emitter->seed) + emitter->max_particles);
    follower *own = wbi_map_get(&self->followers, entity);
    if (!own) {
        WBI_TRY(wbi_map_expect(&self->followers, &self->service.allocator, 1));
        own = wbi_alloc_zero(&self->service.allocator, sizeof *own);
        if (!own) return WB_ERROR_MEMORY;
        wbi_map_put(&self->followers, entity, own);
    }
    if (own->identity != identity) {
        end_system(own);
        *own = (follower){.identity = identity};
    }
    own->seen = self->frame;
    // A failure is reported once. A file that would not load is tried again after a second or so, and not every frame.
    if (own->failed && !own->system && self->frame % 64 != 0) return WB_OK;
    wb_status status = steer(self, own, entity, emitter, path);
    bool reported = own->failed;
    own->failed = status != WB_OK;
    if (status == WB_OK || reported) return WB_OK;
    return wbi_fail(status, "the ParticleEmitter of entity %" PRIu64 ": %s", entity, wbi_error_message());
}

void wbi_particles_leave_world(wbi_particles *self) {
    wbi_particles_drop_followers(self);
    if (self->emitters) wb_query_destroy(self->emitters);
    if (self->arrivals) wb_query_destroy(self->arrivals);
    self->world = self->emitters = self->arrivals = 0;
}

static wb_status bind(wbi_particles *self) {
    wb_world world = wb_app_world(self->service.app);
    if (self->world == world) return WB_OK;
    wbi_particles_leave_world(self);
    const wb_term all = WB_READ(self->emitter), added = WB_TERM(self->emitter, WB_TERM_ADDED);
    WBI_TRY(wb_query_create(world, &(wb_query_desc){sizeof(wb_query_desc), &all, 1}, &self->emitters));
    WBI_TRY(wb_query_create(world, &(wb_query_desc){sizeof(wb_query_desc), &added, 1}, &self->arrivals));
    self->world = world;
    return WB_OK;
}

// A new component starts anew, though its entity had one a frame ago, or had that id before a restore.
static wb_status forget_replaced(wbi_particles *self) {
    wb_loop loop;
    WBI_TRY(wb_loop_open(self->arrivals, WB_LOOP_DIRECT | WB_LOOP_ENTITIES, &loop));
    for (const wb_batch *batch = wb_loop_next(loop); batch; batch = wb_loop_next(loop)) {
        for (uint32_t i = 0; i < batch->count; i++) {
            follower *replaced = wbi_map_take(&self->followers, batch->entities[i]);
            if (replaced) drop(self, replaced);
        }
    }
    return wb_loop_close(loop);
}

wb_status wbi_particles_follow(wbi_particles *self) {
    WBI_TRY(bind(self));
    WBI_TRY(forget_replaced(self));
    wb_loop loop;
    WBI_TRY(wb_loop_open(self->emitters, WB_LOOP_DIRECT | WB_LOOP_ENTITIES, &loop));
    self->frame++;
    wbi_error first;
    first.status = WB_OK;
    for (const wb_batch *batch = wb_loop_next(loop); batch; batch = wb_loop_next(loop)) {
        const wb_particle_emitter *emitters = batch->columns[0];
        for (uint32_t i = 0; i < batch->count; i++) {
            if (follow_one(self, batch->entities[i], &emitters[batch->rows ? batch->rows[i] : i]) != WB_OK)
                wbi_error_keep(&first);
        }
    }
    WBI_TRY(wb_loop_close(loop));
    drop_unseen(self);
    return first.status == WB_OK ? WB_OK : wbi_error_raise(&first);
}
