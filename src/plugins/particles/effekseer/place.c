// Where an Effekseer instance is born, and what it takes from its parent.
#include "plugins/particles/effekseer/run.h"

// Which of the node's divisions the instance is born on.
static float division_of(const wbi_efk_node *node, uint64_t seed, int32_t number) {
    if (node->order == WBI_EFK_ANY_ORDER) return floorf(wbi_chance_at(seed, 0) * (float)node->division);
    return (float)(node->order == WBI_EFK_ASCENDING ? number % node->division
                                                    : node->division - 1 - number % node->division);
}

// X runs along the line.
static wbi_pose on_line(const wbi_efk_node *node, const wbi_vec *values, float division) {
    wbi_pose pose = WBI_POSE_IDENTITY;
    wbi_vec line = wbi_minus(values[1], values[0]);
    if (wbi_length(line) < 1e-6f) return pose;
    wbi_vec x = wbi_unit(line, pose.axis[0]);
    wbi_vec y = fabsf(x.y) > 0.999f ? wbi_cross(wbi_cross(x, (wbi_vec){-1, 0, 0}), x) : wbi_cross(pose.axis[2], x);
    y = wbi_unit(y, pose.axis[1]);
    wbi_vec at = wbi_along(values[0], line, node->division > 1 ? division / (float)(node->division - 1) : 0);
    return (wbi_pose){{x, y, wbi_cross(x, y)}, wbi_along(at, x, values[2].x)};
}

static wbi_pose birthplace_of(const wbi_effect_run *run, const wbi_efk_node *node, wbi_efk_moment moment,
                              int32_t number) {
    wbi_vec values[4];
    for (int i = 0; i < 4; i++) values[i] = wbi_efk_vector(run->effect, node->birth_values[i], moment, 0);
    wbi_pose pose = WBI_POSE_IDENTITY;
    if (node->birthplace == WBI_EFK_ON_SPHERE) {
        pose = wbi_pose_from_angles((wbi_vec){values[1].x, values[2].x, 0});
        pose.origin = wbi_times(pose.axis[1], values[0].x);
    } else if (node->birthplace == WBI_EFK_ON_CIRCLE) {
        float share = division_of(node, moment.seed, number) / (float)node->division;
        pose = wbi_pose_about(pose.axis[node->circle_axis], wbi_between(values[1].x, values[2].x, share) + values[3].x);
        pose.origin = wbi_times(pose.axis[(node->circle_axis + 2) % 3], values[0].x);
    } else if (node->birthplace == WBI_EFK_ON_LINE) {
        pose = on_line(node, values, division_of(node, moment.seed, number));
    } else {
        pose.origin = values[0];
    }
    return pose;
}

// Takes location, rotation and scale each from where the node says. `base` has what is fixed at birth, and `none` the
// location of a node that inherits none.
WBI_INLINE wbi_pose inherit(const wbi_effect_run *run, const wbi_efk_node *node, wbi_pose base, wbi_pose parent,
                            wbi_vec none) {
    const wbi_pose nothing = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, none};
    const wbi_pose *from[] = {&nothing, &base, &parent, &run->placement};
    wbi_pose taken = *from[node->inherits[1]];
    if (node->inherits[1] != node->inherits[2]) {
        taken = wbi_pose_unscaled(&taken);
        wbi_pose_stretch(&taken, wbi_pose_scale(from[node->inherits[2]]));
    }
    taken.origin = from[node->inherits[0]]->origin;
    return taken;
}

static bool inherits_all(const wbi_efk_node *node, int32_t how) {
    return node->inherits[0] == how && node->inherits[1] == how && node->inherits[2] == how;
}

void wbi_efk_follow_parents(const wbi_effect_run *run, const wbi_efk_node *node, wbi_efk_page *page) {
    if (WBI_MAX(node->inherits[0], WBI_MAX(node->inherits[1], node->inherits[2])) <= WBI_EFK_AT_BIRTH) return;
    const wbi_efk_state *state = run->state;
    size_t count = page->count;
    bool follows_wholly = inherits_all(node, WBI_EFK_ALWAYS);
    if (follows_wholly && node->parent == WBI_NO_ROW) {
        const wbi_pose root = run->placement;
        for (size_t i = 0; i < count; i++) wbi_pose_lane_set(&page->base, i, root);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        const wbi_efk_record *parent = wbi_efk_parent(state, page, i);
        if (!parent) continue;
        wbi_pose base = wbi_efk_pose(parent);
        if (!follows_wholly)
            base = inherit(run, node, wbi_pose_lane(&page->base, i), base, wbi_vec_lane(&page->base.origin, i));
        wbi_pose_lane_set(&page->base, i, base);
    }
}

// A birth falls between two steps, and so does the pose that it takes from its parent.
static wbi_pose pose_at(const wbi_efk_record *parent, float age) {
    float now = parent->page->age[parent->lane], before = parent->page->previous_age[parent->lane];
    wbi_pose pose = wbi_efk_pose(parent);
    if (age >= now || before >= now) return pose;
    wbi_pose previous = wbi_pose_lane(&parent->page->previous, parent->lane);
    return age <= before ? previous : wbi_pose_between(&previous, &pose, (age - before) / (now - before));
}

static wbi_pose base_at_birth(const wbi_effect_run *run, const wbi_efk_node *node, const wbi_efk_record *record) {
    const wbi_efk_state *state = run->state;
    const wbi_efk_record *parent = &state->records[record->page->parent[record->lane]];
    if (inherits_all(node, WBI_EFK_ALWAYS)) return wbi_efk_pose(parent);
    // Without a parent's location it stays where the effect was at its birth, so that the baked bounds hold.
    return inherit(run, node, pose_at(parent, record->born), wbi_efk_pose(parent), run->placement.origin);
}

static wbi_efk_terms keep_terms(const wbi_effect_run *run, const wbi_efk_record *record, int32_t row, float fallback,
                                wbi_vec_lanes *columns) {
    wbi_efk_terms terms = wbi_efk_draw_terms(run->effect, row, record->seed, fallback);
    for (int i = 0; i < 3; i++) wbi_vec_lane_set(&columns[i], record->lane, wbi_vec_at(terms.term[i].at));
    return terms;
}

void wbi_efk_place(const wbi_effect_run *run, const wbi_efk_node *node, const wbi_efk_record *record, int32_t number) {
    const wbi_vec still = {0}, up = {0, 1, 0};
    wbi_efk_page *page = record->page;
    size_t lane = record->lane;
    wbi_efk_moment now = wbi_efk_now(record);
    wbi_pose base = base_at_birth(run, node, record), birthplace = birthplace_of(run, node, now, number);
    wbi_efk_terms location = keep_terms(run, record, node->location, 0, page->location);
    keep_terms(run, record, node->rotation, 0, page->rotation);
    keep_terms(run, record, node->scale, 1, page->scale);
    wbi_pose_lane_set(&page->base, lane, base);
    wbi_pose_lane_set(&page->birthplace, lane, birthplace);
    wbi_vec_lane_set(&page->axis, lane, wbi_unit(wbi_efk_vector(run->effect, node->rotation_axis, now, 0), up));
    wbi_vec_lane_set(&page->drift, lane, still);
    for (int32_t i = 0; i < node->forces.count; i++) wbi_vec_lane_set(&page->pushes[i], lane, still);

    // Forces and headings start from where it is now, and where it will be in a frame.
    wbi_vec path[2];
    for (int age = 0; age < 2; age++) {
        wbi_efk_reading reading = wbi_efk_read(run->effect, node->location, &location, (float)age, now.life);
        wbi_vec own = wbi_vec_at(reading.at);
        path[age] = wbi_pose_point(&base, node->birth_turns ? wbi_pose_point(&birthplace, own)
                                                            : wbi_plus(own, birthplace.origin));
    }
    wbi_vec_lane_set(&page->pose.origin, lane, path[0]);
    wbi_vec_lane_set(&page->heading, lane, wbi_unit(wbi_minus(path[1], path[0]), up));
}
