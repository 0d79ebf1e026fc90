// A playing Effekseer effect: one pool of instances, listed by node in order of birth.
//
// An instance stores no random values. It derives each from its seed and the value's row whenever it needs it.
#ifndef WBI_PARTICLES_EFFEKSEER_RUN_H
#define WBI_PARTICLES_EFFEKSEER_RUN_H

#include "plugins/particles/effekseer/model.h"

// Slot 0 is the root, which is in no list, so 0 also ends a list.
enum { WBI_EFK_ROOT = 0, WBI_EFK_ORPHANED = -1 };

typedef enum wbi_efk_phase { WBI_EFK_NEWBORN, WBI_EFK_ALIVE, WBI_EFK_FADING, WBI_EFK_DEAD } wbi_efk_phase;

// Who is asking for a value, and when.
typedef struct wbi_efk_moment {
    uint64_t seed;
    float age, life;
} wbi_efk_moment;

typedef struct wbi_efk_instance {
    wbi_efk_moment now;
    uint64_t strand_seed; // Its parent's seed.
    wbi_efk_phase phase;
    int32_t next, parent;
    uint32_t strand; // The serial number of its parent: the instances of a strip share it.
    uint32_t serial;
    float born;                 // Its parent's age then.
    float previous_age, fading; // `fading` counts the frames since its removal.
    float tint[4];              // Inherited, from 0 to 1.
    wbi_pose pose, previous;
    wbi_pose base; // What it takes from its parent.
    wbi_pose birthplace;
    wbi_vec heading, drift; // `drift` is how far the forces have moved it.
    wbi_vec pushes[WBI_EFK_MAX_FORCES];
} wbi_efk_instance;

// One parent's spawning of one node.
typedef struct wbi_efk_spawner {
    float next_time;
    int32_t count, alive;
} wbi_efk_spawner;

typedef struct wbi_efk_brood {
    int32_t first, last;
    int32_t rank, children; // Its place among its siblings, and how many child nodes it has.
} wbi_efk_brood;

typedef struct wbi_efk_state {
    wbi_efk_instance *instances;
    wbi_efk_brood *broods; // By node.
    wbi_efk_spawner *root_spawners, *spawners;
    uint64_t *order; // Room to sort instances while drawing.
    int32_t root_children, spawner_stride;
    int32_t used, vacant; // Slots handed out so far, and the first of those that are free again.
    uint32_t alive, serial;
} wbi_efk_state;

// The backend's entry points.
void wbi_efk_start(wbi_effect_run *run, wbi_carver *carver);
void wbi_efk_step(wbi_effect_run *run, float seconds);
void wbi_efk_shift(wbi_effect_run *run, wbi_vec by);
void wbi_efk_list(const wbi_effect_run *run, wbi_points points);
void wbi_efk_draw(const wbi_effect_run *run, int32_t part, struct wbi_mesh *mesh);

typedef struct wbi_efk_reading {
    float at[4];
} wbi_efk_reading;

// Channels that the value lacks repeat its first. WBI_NO_ROW gives `fallback` in all.
wbi_efk_reading wbi_efk_evaluate(const wbi_document *effect, int32_t row, wbi_efk_moment moment, float fallback);

WBI_INLINE wbi_vec wbi_efk_vector(const wbi_document *effect, int32_t row, wbi_efk_moment moment, float fallback) {
    wbi_efk_reading reading = wbi_efk_evaluate(effect, row, moment, fallback);
    return wbi_vec_at(reading.at);
}

// One of the node's colours from 0 to 1, with the instance's fade and what it inherits. `seed` draws its terms.
wbi_efk_reading wbi_efk_color(const wbi_document *effect, const wbi_efk_node *node, const wbi_efk_instance *instance,
                              int32_t which, uint64_t seed);

// Sets up a new instance's motion. `number` counts its parent's births of this node.
void wbi_efk_place(const wbi_effect_run *run, const wbi_efk_node *node, wbi_efk_instance *instance, int32_t number);

// Brings its pose up to its age.
void wbi_efk_move(const wbi_effect_run *run, const wbi_efk_node *node, wbi_efk_instance *instance, float frames);

#endif
