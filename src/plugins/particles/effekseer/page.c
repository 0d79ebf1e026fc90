// A pose is the instance's own scale, rotation and location, then its birthplace, then its base, then the forces.
// The common loops have no branch or call, so compilers vectorise them. A vector lane and a scalar give the same bits.
#include "plugins/particles/effekseer/page.h"

void wbi_efk_lane_copy(wbi_efk_page *to, size_t to_lane, const wbi_efk_page *from, size_t from_lane) {
    for (size_t column = 0; column < offsetof(wbi_efk_page, count); column += sizeof to->age)
        memmove((char *)to + column + 4 * to_lane, (const char *)from + column + 4 * from_lane, 4);
}

// The default easing, which most effects keep.
static bool eases_by_cubic(const wbi_efk_value *value) {
    return value->kind == WBI_EFK_EASING && !value->has_middle && !(value->ease[0] | value->ease[1] | value->ease[2]);
}

static void read_one_by_one(wbi_vec_lanes *out, const wbi_efk_page *page, const wbi_vec_lanes *terms,
                            const wbi_document *effect, int32_t row) {
    for (size_t i = 0; i < page->count; i++) {
        wbi_efk_terms own = {0};
        for (int term = 0; term < 3; term++) wbi_vec_store(own.term[term].at, wbi_vec_lane(&terms[term], i));
        wbi_efk_reading reading = wbi_efk_read(effect, row, &own, page->age[i], page->life[i]);
        wbi_vec_lane_set(out, i, wbi_vec_at(reading.at));
    }
}

// Gives `out`, or the first term where that is the value.
static const wbi_vec_lanes *read_lanes(wbi_vec_lanes *restrict out, const wbi_efk_page *page,
                                       const wbi_vec_lanes *terms, const wbi_document *effect, int32_t row) {
    const wbi_efk_value *value = row == WBI_NO_ROW ? NULL : wbi_efk_row(effect, value, VALUES, row);
    if (!value || value->kind == WBI_EFK_CONSTANT) return terms;
    size_t count = page->count;
    if (value->kind == WBI_EFK_PVA) {
        for (size_t i = 0; i < count; i++) {
            wbi_vec mean_velocity = wbi_along(wbi_vec_lane(&terms[1], i), wbi_vec_lane(&terms[2], i), page->age[i] / 2);
            wbi_vec_lane_set(out, i, wbi_along(wbi_vec_lane(&terms[0], i), mean_velocity, page->age[i]));
        }
    } else if (eases_by_cubic(value)) {
        for (size_t i = 0; i < count; i++) {
            float eased = wbi_efk_cubic(value->slopes, wbi_saturate(page->age[i] / page->life[i]));
            wbi_vec start = wbi_vec_lane(&terms[0], i);
            wbi_vec_lane_set(out, i, wbi_along(start, wbi_minus(wbi_vec_lane(&terms[1], i), start), eased));
        }
    } else {
        read_one_by_one(out, page, terms, effect, row);
    }
    return out;
}

static void turn(wbi_pose_lanes *restrict own, const wbi_efk_page *page, const wbi_efk_node *node,
                 const wbi_vec_lanes *angles) {
    size_t count = page->count;
    if (node->rotation_axis != WBI_NO_ROW) {
        for (size_t i = 0; i < count; i++)
            wbi_pose_lane_set(own, i, wbi_pose_about(wbi_vec_lane(&page->axis, i), angles->x[i]));
    } else if (node->rotation != WBI_NO_ROW) {
        for (size_t i = 0; i < count; i++) wbi_pose_lane_set(own, i, wbi_pose_from_angles(wbi_vec_lane(angles, i)));
    } else {
        for (size_t i = 0; i < count; i++) wbi_pose_lane_set(own, i, WBI_POSE_IDENTITY);
    }
}

static void locate(wbi_pose_lanes *restrict own, const wbi_efk_page *page, const wbi_efk_node *node,
                   const wbi_vec_lanes *location) {
    size_t count = page->count;
    if (node->birth_turns) {
        for (size_t i = 0; i < count; i++) {
            wbi_pose birthplace = wbi_pose_lane(&page->birthplace, i), pose = wbi_pose_lane(own, i);
            pose.origin = wbi_vec_lane(location, i);
            wbi_pose_lane_set(own, i, wbi_pose_chain(&birthplace, &pose));
        }
    } else {
        for (size_t i = 0; i < count; i++)
            wbi_vec_lane_set(&own->origin, i,
                             wbi_plus(wbi_vec_lane(location, i), wbi_vec_lane(&page->birthplace.origin, i)));
    }
}

static void apply_base(wbi_efk_page *restrict page, const wbi_pose_lanes *own, const wbi_vec_lanes *scale) {
    size_t count = page->count;
    for (size_t i = 0; i < count; i++) {
        wbi_pose base = wbi_pose_lane(&page->base, i), pose = wbi_pose_lane(own, i);
        wbi_pose_stretch(&pose, wbi_vec_lane(scale, i));
        wbi_pose_lane_set(&page->pose, i, wbi_pose_chain(&base, &pose));
    }
}

// The velocity that an attractive force has given, a step later.
static wbi_vec attract(const wbi_efk_force *force, wbi_vec push, wbi_vec toward, float frames) {
    float distance = wbi_length(toward), power = force->power;
    if (!(distance > 0)) return push;
    if (force->range[0] > 0 || force->range[1] > 0) {
        if (distance >= force->range[1]) {
            power = 0;
        } else if (distance > force->range[0]) {
            power *= (force->range[1] - distance) / (force->range[1] - force->range[0]);
        }
    }
    toward = wbi_times(toward, 1 / distance);
    push = wbi_along(push, toward, power * frames);
    return wbi_along(wbi_times(push, 1 - force->control), toward, force->control * (wbi_length(push) + 0.0001f));
}

static void apply_force(wbi_efk_page *page, wbi_vec_lanes *restrict pushes, wbi_efk_force force, wbi_vec target,
                        float frames) {
    size_t count = page->count;
    if (force.attracts) {
        for (size_t i = 0; i < count; i++) {
            wbi_vec toward = wbi_minus(target, wbi_vec_lane(&page->pose.origin, i));
            wbi_vec_lane_set(pushes, i, attract(&force, wbi_vec_lane(pushes, i), toward, frames));
        }
    } else {
        for (size_t i = 0; i < count; i++) wbi_vec_lane_add(pushes, i, wbi_times(force.gravity, frames));
    }
    for (size_t i = 0; i < count; i++) wbi_vec_lane_add(&page->drift, i, wbi_times(wbi_vec_lane(pushes, i), frames));
}

static void steer(wbi_efk_page *page, const wbi_vec_lanes *before) {
    for (size_t i = 0; i < page->count; i++) {
        wbi_vec motion = wbi_minus(wbi_vec_lane(&page->pose.origin, i), wbi_vec_lane(before, i));
        wbi_vec_lane_set(&page->heading, i, wbi_unit(motion, wbi_vec_lane(&page->heading, i)));
    }
}

void wbi_efk_page_move(wbi_efk_page *page, const wbi_document *effect, const wbi_efk_node *node, wbi_vec target,
                       float frames) {
    const wbi_vec_lanes before = page->pose.origin;
    for (int32_t i = 0; i < node->forces.count; i++)
        apply_force(page, &page->pushes[i], *wbi_efk_row(effect, force, FORCES, node->forces.first + i), target,
                    frames);
    wbi_pose_lanes own;
    wbi_vec_lanes values;
    turn(&own, page, node, read_lanes(&values, page, page->rotation, effect, node->rotation));
    locate(&own, page, node, read_lanes(&values, page, page->location, effect, node->location));
    if (read_lanes(&values, page, page->scale, effect, node->scale) != &values) values = page->scale[0];
    apply_base(page, &own, &values);
    size_t pushed = node->forces.count ? page->count : 0;
    for (size_t i = 0; i < pushed; i++) wbi_vec_lane_add(&page->pose.origin, i, wbi_vec_lane(&page->drift, i));
    if (node->billboard == WBI_EFK_DIRECTED) steer(page, &before);
}
