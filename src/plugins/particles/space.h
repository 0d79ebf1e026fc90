// The vectors, poses and random numbers that both particle simulations are made of.
#ifndef WBI_PARTICLES_SPACE_H
#define WBI_PARTICLES_SPACE_H

#include "base/compiler.h"

#include <math.h>
#include <string.h>

#define WBI_TURN 6.28318530717958647692f
#define WBI_DEGREE (WBI_TURN / 360)

typedef struct wbi_vec {
    float x, y, z;
} wbi_vec;

// An affine map: where it takes the three axes and the origin.
typedef struct wbi_pose {
    wbi_vec axis[3], origin;
} wbi_pose;

#define WBI_POSE_IDENTITY ((wbi_pose){{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, {0, 0, 0}})

WBI_INLINE wbi_vec wbi_vec_at(const float *xyz) {
    return (wbi_vec){xyz[0], xyz[1], xyz[2]};
}
WBI_INLINE void wbi_vec_store(float *xyz, wbi_vec v) {
    xyz[0] = v.x;
    xyz[1] = v.y;
    xyz[2] = v.z;
}
WBI_INLINE wbi_vec wbi_plus(wbi_vec a, wbi_vec b) {
    return (wbi_vec){a.x + b.x, a.y + b.y, a.z + b.z};
}
WBI_INLINE wbi_vec wbi_minus(wbi_vec a, wbi_vec b) {
    return (wbi_vec){a.x - b.x, a.y - b.y, a.z - b.z};
}
WBI_INLINE wbi_vec wbi_times(wbi_vec a, float factor) {
    return (wbi_vec){a.x * factor, a.y * factor, a.z * factor};
}
WBI_INLINE wbi_vec wbi_along(wbi_vec from, wbi_vec direction, float distance) {
    return wbi_plus(from, wbi_times(direction, distance));
}
WBI_INLINE float wbi_dot(wbi_vec a, wbi_vec b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
WBI_INLINE wbi_vec wbi_cross(wbi_vec a, wbi_vec b) {
    return (wbi_vec){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
WBI_INLINE float wbi_length(wbi_vec a) {
    return sqrtf(wbi_dot(a, a));
}
WBI_INLINE bool wbi_vec_finite(wbi_vec a) {
    return isfinite(a.x) && isfinite(a.y) && isfinite(a.z);
}

// `a` at length 1, or `fallback` if it has no direction.
WBI_INLINE wbi_vec wbi_unit(wbi_vec a, wbi_vec fallback) {
    float length = wbi_length(a);
    return length > 1e-18f ? wbi_times(a, 1 / length) : fallback;
}

// A unit vector at right angles to the unit vector `a`.
WBI_INLINE wbi_vec wbi_across(wbi_vec a) {
    return wbi_unit(wbi_cross(fabsf(a.y) < 0.9f ? (wbi_vec){0, 1, 0} : (wbi_vec){0, 0, -1}, a), (wbi_vec){1, 0, 0});
}

WBI_INLINE float wbi_between(float from, float to, float ratio) {
    return from + (to - from) * ratio;
}

// NaN gives `low`, so the result can always be converted to an integer.
WBI_INLINE float wbi_within(float value, float low, float high) {
    float raised = value > low ? value : low;
    return raised < high ? raised : high;
}

WBI_INLINE wbi_vec wbi_pose_direction(const wbi_pose *pose, wbi_vec v) {
    return wbi_along(wbi_along(wbi_times(pose->axis[0], v.x), pose->axis[1], v.y), pose->axis[2], v.z);
}
WBI_INLINE wbi_vec wbi_pose_point(const wbi_pose *pose, wbi_vec v) {
    return wbi_plus(wbi_pose_direction(pose, v), pose->origin);
}

// The map that applies `inner` and then `outer`.
WBI_INLINE wbi_pose wbi_pose_chain(const wbi_pose *outer, const wbi_pose *inner) {
    return (wbi_pose){{wbi_pose_direction(outer, inner->axis[0]), wbi_pose_direction(outer, inner->axis[1]),
                       wbi_pose_direction(outer, inner->axis[2])},
                      wbi_pose_point(outer, inner->origin)};
}

WBI_INLINE wbi_vec wbi_pose_scale(const wbi_pose *pose) {
    return (wbi_vec){wbi_length(pose->axis[0]), wbi_length(pose->axis[1]), wbi_length(pose->axis[2])};
}
WBI_INLINE float wbi_pose_largest_scale(const wbi_pose *pose) {
    wbi_vec scale = wbi_pose_scale(pose);
    return WBI_MAX(scale.x, WBI_MAX(scale.y, scale.z));
}
WBI_INLINE void wbi_pose_stretch(wbi_pose *pose, wbi_vec scale) {
    pose->axis[0] = wbi_times(pose->axis[0], scale.x);
    pose->axis[1] = wbi_times(pose->axis[1], scale.y);
    pose->axis[2] = wbi_times(pose->axis[2], scale.z);
}

// From 16 numbers in column-major order.
wbi_pose wbi_pose_from_matrix(const float *matrix);

// The same pose with axes of length 1.
wbi_pose wbi_pose_unscaled(const wbi_pose *pose);

WBI_INLINE uint32_t wbi_float_bits(float number) {
    uint32_t bits;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}
WBI_INLINE float wbi_float_of(uint32_t bits) {
    float number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

// Clamps to [0, 1]. A branch on floats would keep a compiler from vectorising, and their bits order alike.
WBI_INLINE float wbi_saturate(float ratio) {
    int32_t bits = (int32_t)wbi_float_bits(ratio);
    return wbi_float_of((uint32_t)WBI_MIN(WBI_MAX(bits, 0), 0x3F800000));
}

// A point on the unit circle.
typedef struct wbi_phasor {
    float cosine, sine;
} wbi_phasor;

// Unlike the C library's sine and cosine, this vectorises, and gives the same bits everywhere. The error is 1e-7, plus
// the angle's own rounding. An angle too large to have a phase still gives a point on the circle.
WBI_INLINE wbi_phasor wbi_phasor_of(float angle) {
    const float rounder = 12582912; // Adding it rounds to a whole number, which is then in the low bits.
    float quarters = angle * (4 / WBI_TURN), rounded = quarters + rounder;
    uint32_t quadrant = wbi_float_bits(rounded);
    uint32_t rest = wbi_float_bits(quarters - (rounded - rounder));
    float x = wbi_float_of(rest & (0u - (uint32_t)((rest & 0x7FFFFFFF) <= 0x3F000000))) * (WBI_TURN / 4), xx = x * x;
    uint32_t sine =
        wbi_float_bits(x + x * xx * (-1.0f / 6 + xx * (1.0f / 120 + xx * (-1.0f / 5040 + xx * (1.0f / 362880)))));
    uint32_t cosine = wbi_float_bits(1 + xx * (-0.5f + xx * (1.0f / 24 + xx * (-1.0f / 720 + xx * (1.0f / 40320)))));
    uint32_t swap = (sine ^ cosine) & (0u - (quadrant & 1));
    return (wbi_phasor){wbi_float_of(cosine ^ swap ^ ((quadrant + 1) & 2) << 30),
                        wbi_float_of(sine ^ swap ^ (quadrant & 2) << 30)};
}

// Turns about Z, then X, then Y.
WBI_INLINE wbi_pose wbi_pose_from_angles(wbi_vec angles) {
    wbi_phasor x = wbi_phasor_of(angles.x), y = wbi_phasor_of(angles.y), z = wbi_phasor_of(angles.z);
    wbi_vec right = {y.cosine, 0, -y.sine}, up = {x.sine * y.sine, x.cosine, x.sine * y.cosine};
    return (wbi_pose){{wbi_along(wbi_times(right, z.cosine), up, z.sine),
                       wbi_along(wbi_times(up, z.cosine), right, -z.sine),
                       {x.cosine * y.sine, -x.sine, x.cosine * y.cosine}},
                      {0, 0, 0}};
}

// The rotation of the unit quaternion `v`, `w`.
WBI_INLINE wbi_pose wbi_pose_from_quaternion(wbi_vec v, float w) {
    wbi_vec twice = wbi_times(v, 2), spin = wbi_times(twice, w);
    float xx = twice.x * v.x, yy = twice.y * v.y, zz = twice.z * v.z;
    float xy = twice.x * v.y, xz = twice.x * v.z, yz = twice.y * v.z;
    return (wbi_pose){{{1 - yy - zz, xy + spin.z, xz - spin.y},
                       {xy - spin.z, 1 - xx - zz, yz + spin.x},
                       {xz + spin.y, yz - spin.x, 1 - xx - yy}},
                      {0, 0, 0}};
}

WBI_INLINE wbi_pose wbi_pose_about(wbi_vec unit_axis, float angle) {
    wbi_phasor half = wbi_phasor_of(angle / 2);
    return wbi_pose_from_quaternion(wbi_times(unit_axis, half.sine), half.cosine);
}

// Blends origin and scale along a line, and rotation along the shorter arc.
wbi_pose wbi_pose_between(const wbi_pose *from, const wbi_pose *to, float ratio);

// Number `index` of the stream `seed`, in [0, 1).
WBI_INLINE float wbi_chance_at(uint64_t seed, uint64_t index) {
    return (float)(int32_t)(wbi_mix(seed + (index + 1) * 0x9E3779B97F4A7C15u) >> 40) * (1.0f / 16777216);
}

// The next number of a stream, in [0, 1).
WBI_INLINE float wbi_chance(uint64_t *stream) {
    float chance = wbi_chance_at(*stream, 0);
    *stream += 0x9E3779B97F4A7C15u;
    return chance;
}
WBI_INLINE float wbi_chance_between(uint64_t *stream, float low, float high) {
    return wbi_between(low, high, wbi_chance(stream));
}

#endif
