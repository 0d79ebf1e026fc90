// A playing Effekseer effect. An instance has a record, which stays in its slot and is listed with its node's in order
// of birth; and a lane of one of its node's pages, which are kept full.
#ifndef WBI_PARTICLES_EFFEKSEER_RUN_H
#define WBI_PARTICLES_EFFEKSEER_RUN_H

#include "plugins/particles/effekseer/page.h"

// Slot 0 is the root, which is in no list, so 0 also ends a list.
enum { WBI_EFK_ROOT = 0 };

// The dead stay until the end of the step, so they still spawn, and their children still see their last pose.
typedef enum wbi_efk_phase { WBI_EFK_ALIVE, WBI_EFK_FADING, WBI_EFK_DEAD, WBI_EFK_VACANT } wbi_efk_phase;

typedef struct wbi_efk_record {
    wbi_efk_page *page;
    uint32_t lane;
    wbi_efk_phase phase;
    uint32_t serial;
    int32_t next, prior;
    float born; // Its parent's age then.
    uint64_t seed;
    uint64_t strand_seed; // Its parent's seed.
    float fading;         // Frames since its removal.
    float tint[4];        // Inherited, from 0 to 1.
} wbi_efk_record;

// One parent's spawning of one node.
typedef struct wbi_efk_spawner {
    float next_time;
    int32_t count, alive;
} wbi_efk_spawner;

// The instances of one node.
typedef struct wbi_efk_brood {
    wbi_efk_page *pages; // Only the first may have room.
    uint32_t count;
    int32_t first, last;
    int32_t rank, children; // Its place among its siblings, and how many child nodes it has.
} wbi_efk_brood;

typedef struct wbi_efk_state {
    wbi_efk_record *records;
    wbi_efk_brood *broods; // By node.
    wbi_efk_spawner *root_spawners, *spawners;
    wbi_efk_page *unused_pages, *vacant_pages; // The first that was never handed out, and a list of the returned ones.
    uint64_t *order;                           // Room to list the dead of a step, or to sort instances while drawing.
    int32_t root_children, spawner_stride;
    int32_t used, vacant; // Slots handed out so far, and the first of those that are free again.
    uint32_t alive, dead;
    uint32_t serial, serial_before; // The newest, and the newest of earlier steps.
    bool started;
} wbi_efk_state;

// The backend's entry points.
void wbi_efk_start(wbi_effect_run *run, wbi_carver *carver);
void wbi_efk_step(wbi_effect_run *run, float seconds);
void wbi_efk_shift(wbi_effect_run *run, wbi_vec by);
void wbi_efk_list(const wbi_effect_run *run, wbi_points points);
void wbi_efk_draw(const wbi_effect_run *run, int32_t part, struct wbi_mesh *mesh);

// Takes a slot and a lane for the newest of a brood. There must be room in the run's capacity.
int32_t wbi_efk_pool_add(wbi_efk_state *state, wbi_efk_brood *brood);
void wbi_efk_pool_remove(wbi_efk_state *state, wbi_efk_brood *brood, int32_t slot);

WBI_INLINE wbi_efk_moment wbi_efk_now(const wbi_efk_record *record) {
    return (wbi_efk_moment){record->seed, record->page->age[record->lane], record->page->life[record->lane]};
}

WBI_INLINE wbi_pose wbi_efk_pose(const wbi_efk_record *record) {
    return wbi_pose_lane(&record->page->pose, record->lane);
}

WBI_INLINE wbi_vec wbi_efk_origin(const wbi_efk_record *record) {
    return wbi_vec_lane(&record->page->pose.origin, record->lane);
}

// NULL for an orphan.
WBI_INLINE const wbi_efk_record *wbi_efk_parent(const wbi_efk_state *state, const wbi_efk_page *page, size_t lane) {
    const wbi_efk_record *parent = &state->records[page->parent[lane]];
    return parent->serial == page->strand[lane] && parent->phase != WBI_EFK_VACANT ? parent : NULL;
}

// One of the node's colours from 0 to 1, with the instance's fade and what it inherits. `seed` draws its terms.
wbi_efk_reading wbi_efk_color(const wbi_document *effect, const wbi_efk_node *node, const wbi_efk_record *record,
                              int32_t which, uint64_t seed);

// Fills a new instance's lane, but for its age and life. `number` counts its parent's births of this node.
void wbi_efk_place(const wbi_effect_run *run, const wbi_efk_node *node, const wbi_efk_record *record, int32_t number);

// Brings a page's bases up to date with the parents.
void wbi_efk_follow_parents(const wbi_effect_run *run, const wbi_efk_node *node, wbi_efk_page *page);

#endif
