// A page: the motion of a few instances of one node, in columns, and the loops over them that a step is spent in.
#ifndef WBI_PARTICLES_EFFEKSEER_PAGE_H
#define WBI_PARTICLES_EFFEKSEER_PAGE_H

#include "plugins/particles/effekseer/value.h"

enum { WBI_EFK_LANES = 16 };

typedef struct wbi_vec_lanes {
    float x[WBI_EFK_LANES], y[WBI_EFK_LANES], z[WBI_EFK_LANES];
} wbi_vec_lanes;

typedef struct wbi_pose_lanes {
    wbi_vec_lanes axis[3], origin;
} wbi_pose_lanes;

// All before `count` are columns of four-byte items. A step touches only those that the node uses.
typedef struct wbi_efk_page {
    float age[WBI_EFK_LANES], life[WBI_EFK_LANES];
    int32_t slot[WBI_EFK_LANES], parent[WBI_EFK_LANES];
    uint32_t strand[WBI_EFK_LANES]; // The serial number of its parent: the instances of a strip share it.
    wbi_vec_lanes location[3], rotation[3], scale[3]; // The terms that it drew.
    wbi_pose_lanes birthplace;
    wbi_pose_lanes base; // What it takes from its parent.
    wbi_pose_lanes pose;
    wbi_vec_lanes drift; // How far the forces have moved it.
    wbi_vec_lanes pushes[WBI_EFK_MAX_FORCES];
    wbi_vec_lanes axis, heading;
    float previous_age[WBI_EFK_LANES]; // These two are kept up only if the node has children.
    wbi_pose_lanes previous;
    size_t count;
    struct wbi_efk_page *next;
} wbi_efk_page;

WBI_INLINE wbi_vec wbi_vec_lane(const wbi_vec_lanes *lanes, size_t i) {
    return (wbi_vec){lanes->x[i], lanes->y[i], lanes->z[i]};
}
WBI_INLINE void wbi_vec_lane_set(wbi_vec_lanes *lanes, size_t i, wbi_vec v) {
    lanes->x[i] = v.x;
    lanes->y[i] = v.y;
    lanes->z[i] = v.z;
}
WBI_INLINE void wbi_vec_lane_add(wbi_vec_lanes *lanes, size_t i, wbi_vec v) {
    wbi_vec_lane_set(lanes, i, wbi_plus(wbi_vec_lane(lanes, i), v));
}
WBI_INLINE wbi_pose wbi_pose_lane(const wbi_pose_lanes *lanes, size_t i) {
    return (wbi_pose){
        {wbi_vec_lane(&lanes->axis[0], i), wbi_vec_lane(&lanes->axis[1], i), wbi_vec_lane(&lanes->axis[2], i)},
        wbi_vec_lane(&lanes->origin, i)};
}
WBI_INLINE void wbi_pose_lane_set(wbi_pose_lanes *lanes, size_t i, wbi_pose pose) {
    wbi_vec_lane_set(&lanes->axis[0], i, pose.axis[0]);
    wbi_vec_lane_set(&lanes->axis[1], i, pose.axis[1]);
    wbi_vec_lane_set(&lanes->axis[2], i, pose.axis[2]);
    wbi_vec_lane_set(&lanes->origin, i, pose.origin);
}

void wbi_efk_lane_copy(wbi_efk_page *to, size_t to_lane, const wbi_efk_page *from, size_t from_lane);

// Brings the poses up to the ages. `target` is where attractive forces pull.
void wbi_efk_page_move(wbi_efk_page *page, const wbi_document *effect, const wbi_efk_node *node, wbi_vec target,
                       float frames);

#endif
