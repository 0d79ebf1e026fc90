// Building and blending poses.
#include "plugins/particles/space.h"

typedef struct quaternion {
    wbi_vec v;
    float w;
} quaternion;

wbi_pose wbi_pose_from_matrix(const float *matrix) {
    return (wbi_pose){{wbi_vec_at(matrix), wbi_vec_at(matrix + 4), wbi_vec_at(matrix + 8)}, wbi_vec_at(matrix + 12)};
}

wbi_pose wbi_pose_unscaled(const wbi_pose *pose) {
    wbi_pose unscaled = WBI_POSE_IDENTITY;
    for (int i = 0; i < 3; i++) unscaled.axis[i] = wbi_unit(pose->axis[i], unscaled.axis[i]);
    unscaled.origin = pose->origin;
    return unscaled;
}

static quaternion unit(quaternion q) {
    float inverse = 1 / sqrtf(wbi_dot(q.v, q.v) + q.w * q.w);
    return (quaternion){wbi_times(q.v, inverse), q.w * inverse};
}

// Starts from the largest of the four components, which is never near 0.
static quaternion quaternion_of(const wbi_pose *rotation) {
    wbi_vec x = rotation->axis[0], y = rotation->axis[1], z = rotation->axis[2];
    quaternion q;
    if (x.x + y.y + z.z > 0) {
        q = (quaternion){{y.z - z.y, z.x - x.z, x.y - y.x}, 1 + x.x + y.y + z.z};
    } else if (x.x >= y.y && x.x >= z.z) {
        q = (quaternion){{1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z}, y.z - z.y};
    } else if (y.y >= z.z) {
        q = (quaternion){{x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y}, z.x - x.z};
    } else {
        q = (quaternion){{z.x + x.z, y.z + z.y, 1 - x.x - y.y + z.z}, x.y - y.x};
    }
    return unit(q);
}

static quaternion blend(quaternion from, quaternion to, float ratio) {
    return unit((quaternion){wbi_along(from.v, wbi_minus(to.v, from.v), ratio), wbi_between(from.w, to.w, ratio)});
}

// A mirrored pose is a rotation and a negative scale.
static quaternion split(const wbi_pose *pose, wbi_vec *scale) {
    wbi_pose rotation = wbi_pose_unscaled(pose);
    *scale = wbi_pose_scale(pose);
    if (wbi_dot(wbi_cross(rotation.axis[0], rotation.axis[1]), rotation.axis[2]) < 0) {
        scale->x = -scale->x;
        rotation.axis[0] = wbi_times(rotation.axis[0], -1);
    }
    return quaternion_of(&rotation);
}

wbi_pose wbi_pose_between(const wbi_pose *from, const wbi_pose *to, float ratio) {
    wbi_vec first_scale, last_scale;
    quaternion first = split(from, &first_scale), last = split(to, &last_scale);
    float cosine = wbi_dot(first.v, last.v) + first.w * last.w;
    if (cosine < 0) last = (quaternion){wbi_times(last.v, -1), -last.w};
    float share = ratio;
    // Halving the arc brings its ends so close that the chord between them stands for it.
    for (int halving = 0; halving < 4 && fabsf(cosine) < 0.9999f; halving++) {
        bool is_late = share >= 0.5f;
        *(is_late ? &first : &last) = blend(first, last, 0.5f);
        share = 2 * share - (float)is_late;
    }
    quaternion turn = blend(first, last, share);
    wbi_pose pose = wbi_pose_from_quaternion(turn.v, turn.w);
    wbi_pose_stretch(&pose, wbi_along(first_scale, wbi_minus(last_scale, first_scale), ratio));
    pose.origin = wbi_along(from->origin, wbi_minus(to->origin, from->origin), ratio);
    return pose;
}
