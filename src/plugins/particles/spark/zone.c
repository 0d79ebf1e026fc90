// The geometry of SPARK's zones. How a particle's radius grows or shrinks each is SPARK's own, and uneven.
#include "plugins/particles/spark/run.h"

#include <float.h>

static wbi_vec in_ball(uint64_t *stream) {
    for (;;) {
        wbi_vec v;
        v.x = wbi_chance_between(stream, -1, 1);
        v.y = wbi_chance_between(stream, -1, 1);
        v.z = wbi_chance_between(stream, -1, 1);
        if (wbi_dot(v, v) <= 1 && wbi_dot(v, v) > 0) return v;
    }
}

wbi_vec wbi_spark_any_direction(uint64_t *stream) {
    wbi_vec v = in_ball(stream);
    return wbi_times(v, 1 / wbi_length(v));
}

static wbi_vec on_circle(float radius, uint64_t *stream) {
    float angle = wbi_chance(stream) * WBI_TURN;
    wbi_phasor turn = wbi_phasor_of(angle);
    return (wbi_vec){radius * turn.cosine, 0, radius * turn.sine};
}

static wbi_vec sample_box(const float *half, bool full, float radius, uint64_t *stream) {
    float at[3];
    for (int i = 0; i < 3; i++) at[i] = wbi_chance_between(stream, -1, 1) * fmaxf(half[i] - (full ? radius : 0), 0);
    if (!full) {
        int face = (int)wbi_within(wbi_chance(stream) * 6, 0, 5);
        at[face / 2] = face % 2 ? half[face / 2] : -half[face / 2];
    }
    return wbi_vec_at(at);
}

wbi_vec wbi_spark_zone_sample(const wbi_spark_zone *zone, bool full, float radius, uint64_t *stream) {
    const float *size = zone->size;
    wbi_vec at = {0, 0, 0};
    if (zone->kind == WBI_SPARK_SPHERE) {
        at = in_ball(stream);
        return wbi_along(zone->pose.origin, at, full ? fmaxf(size[0] - radius, 0) : size[0] / wbi_length(at));
    }
    if (zone->kind == WBI_SPARK_BOX) {
        at = sample_box(size, full, radius, stream);
    } else if (zone->kind == WBI_SPARK_RING) {
        float inner = size[0] + radius, outer = size[1] - radius;
        if (inner > outer) inner = outer = (inner + outer) / 2;
        at = on_circle(sqrtf(wbi_chance_between(stream, inner * inner, outer * outer)), stream);
    } else if (zone->kind == WBI_SPARK_CYLINDER) {
        at = on_circle(full ? fmaxf(size[0] - radius, 0) * sqrtf(wbi_chance(stream)) : size[0], stream);
        at.y = wbi_chance_between(stream, -1, 1) * (size[1] - radius);
    }
    return wbi_pose_point(&zone->pose, at);
}

WBI_INLINE wbi_vec local(const wbi_spark_zone *zone, wbi_vec at) {
    wbi_vec from = wbi_minus(at, zone->pose.origin);
    const wbi_vec *axis = zone->pose.axis;
    return (wbi_vec){wbi_dot(from, axis[0]), wbi_dot(from, axis[1]), wbi_dot(from, axis[2])};
}

WBI_INLINE float square(float x) {
    return x * x;
}

WBI_INLINE float squared_distance(const wbi_spark_zone *zone, wbi_vec at) {
    wbi_vec from = wbi_minus(at, zone->pose.origin);
    return wbi_dot(from, from);
}

static bool contains(const wbi_spark_zone *zone, wbi_vec point, float radius) {
    const float *size = zone->size;
    wbi_vec at = local(zone, point);
    switch (zone->kind) {
    case WBI_SPARK_SPHERE:
        return squared_distance(zone, point) <= square(size[0] - radius);
    case WBI_SPARK_PLANE:
        return at.y <= radius;
    case WBI_SPARK_BOX:
        return fabsf(at.x) - radius <= size[0] && fabsf(at.y) - radius <= size[1] && fabsf(at.z) - radius <= size[2];
    case WBI_SPARK_CYLINDER:
        return fabsf(at.y) - radius <= size[1] && square(at.x) + square(at.z) <= square(size[0] - radius);
    default:
        return false;
    }
}

wbi_vec wbi_spark_zone_normal(const wbi_spark_zone *zone, wbi_vec point, uint64_t *stream) {
    const float *size = zone->size;
    const wbi_vec *axis = zone->pose.axis;
    wbi_vec at = local(zone, point), outward = wbi_minus(point, zone->pose.origin);
    if (zone->kind == WBI_SPARK_PLANE) return wbi_times(axis[1], at.y <= 0 ? -1.0f : 1.0f);
    if (zone->kind == WBI_SPARK_RING || (zone->kind == WBI_SPARK_CYLINDER && fabsf(at.y) > size[1])) {
        return wbi_times(axis[1], at.y < 0 ? -1.0f : 1.0f);
    }
    if (zone->kind == WBI_SPARK_BOX) {
        float reach[3] = {at.x, at.y, at.z};
        int face = 0;
        for (int i = 0; i < 3; i++) {
            reach[i] = size[i] > 0 ? reach[i] / size[i] : FLT_MAX;
            if (fabsf(reach[i]) > fabsf(reach[face])) face = i;
        }
        return wbi_times(axis[face], reach[face] > 0 ? -1.0f : 1.0f);
    }
    if (zone->kind == WBI_SPARK_CYLINDER) outward = wbi_along(outward, axis[1], -at.y);
    outward = wbi_length(outward) > 0 ? wbi_unit(outward, axis[1]) : wbi_spark_any_direction(stream);
    return wbi_times(outward, contains(zone, point, 0) ? -1.0f : 1.0f);
}

static bool crosses_sphere(const wbi_spark_zone *zone, wbi_vec from, wbi_vec to, float radius, wbi_vec *normal) {
    float outer = square(zone->size[0] + radius), inner = square(zone->size[0] - radius);
    float before = squared_distance(zone, from), after = squared_distance(zone, to);
    bool enters = before > outer && after <= outer, leaves = before < inner && after >= inner;
    if (!enters && !leaves) return false;
    *normal = wbi_times(wbi_unit(wbi_minus(from, zone->pose.origin), (wbi_vec){0, 0, 0}), enters ? 1.0f : -1.0f);
    return true;
}

static bool within_ring(const wbi_spark_zone *zone, wbi_vec at, float radius) {
    float distance = sqrtf(square(at.x) + square(at.z));
    return distance >= zone->size[0] - radius && distance <= zone->size[1] + radius;
}

// A particle that already touches the surface does not cross it.
static bool crosses_flat(const wbi_spark_zone *zone, wbi_vec from, wbi_vec to, float radius, wbi_vec *normal) {
    wbi_vec before = local(zone, from), after = local(zone, to);
    if (fabsf(before.y) < radius || (fabsf(after.y) >= radius && (before.y < 0) == (after.y < 0))) return false;
    if (zone->kind == WBI_SPARK_RING && !within_ring(zone, before, radius) && !within_ring(zone, after, radius)) {
        return false;
    }
    *normal = wbi_times(zone->pose.axis[1], before.y < 0 ? -1.0f : 1.0f);
    return true;
}

// Follows the particle's leading edge along each axis; the face that it meets first gives the normal.
static bool crosses_box(const wbi_spark_zone *zone, wbi_vec from, wbi_vec to, float radius, wbi_vec *normal) {
    float before[3], after[3], earliest = FLT_MAX;
    wbi_vec_store(before, local(zone, from));
    wbi_vec_store(after, local(zone, to));
    for (int i = 0; i < 3; i++) {
        float heading = after[i] > before[i] ? 1.0f : -1.0f, half = zone->size[i];
        float start = before[i] + heading * radius, end = after[i] + heading * radius;
        if (WBI_MAX(start, end) < -half || WBI_MIN(start, end) > half) return false;
        for (int side = 0; side < 2; side++) {
            float face = side ? -half : half;
            if ((start < face) == (end < face) || (face - start) / (end - start) >= earliest) continue;
            earliest = (face - start) / (end - start);
            *normal = wbi_times(zone->pose.axis[i], -heading);
        }
    }
    return earliest < FLT_MAX;
}

bool wbi_spark_zone_test(const wbi_spark_zone *zone, int32_t test, wbi_vec from, wbi_vec to, float radius,
                         wbi_vec *normal) {
    if (test == WBI_SPARK_ALWAYS) return true;
    if (test == WBI_SPARK_INSIDE) return contains(zone, to, radius);
    if (test == WBI_SPARK_OUTSIDE) return !contains(zone, to, -radius);
    if (test != WBI_SPARK_INTERSECT && contains(zone, from, 0) != (test == WBI_SPARK_LEAVE)) return false;
    switch (zone->kind) {
    case WBI_SPARK_SPHERE:
        return crosses_sphere(zone, from, to, radius, normal);
    case WBI_SPARK_PLANE:
    case WBI_SPARK_RING:
        return crosses_flat(zone, from, to, radius, normal);
    case WBI_SPARK_BOX:
        return crosses_box(zone, from, to, radius, normal);
    default:
        return false;
    }
}
