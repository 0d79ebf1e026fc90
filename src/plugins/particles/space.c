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

wbi_pose wbi_pose_from_angles(wbi_vec angles) {
    wbi_pose pose = WBI_POSE_IDENTITY;
    if (angles.z != 0) {
        float c = cosf(angles.z), s = sinf(angles.z);
        pose.axis[0] = (wbi_vec){c, s, 0};
        pose.axis[1] = (wbi_vec){-s, c, 0};
    }
    if (angles.x != 0) {
        float c = cosf(angles.x), s = sinf(angles.x);
        pose = wbi_pose_chain(&(wbi_pose){{{1, 0, 0}, {0, c, s}, {0, -s, c}}, {0, 0, 0}}, &pose);
    }
    if (angles.y != 0) {
        float c = cosf(angles.y), s = sinf(angles.y);
        pose = wbi_pose_chain(&(wbi_pose){{{c, 0, -s}, {0, 1, 0}, {s, 0, c}}, {0, 0, 0}}, &pose);
    }
    return pose;
}

static wbi_pose pose_of(quaternion q) {
    wbi_pose pose = WBI_POSE_IDENTITY;
    for (int i = 0; i < 3; i++) {
        wbi_vec twist = wbi_times(wbi_cross(q.v, pose.axis[i]), 2);
        pose.axis[i] = wbi_plus(wbi_along(pose.axis[i], twist, q.w), wbi_cross(q.v, twist));
    }
    return pose;
}

wbi_pose wbi_pose_about(wbi_vec unit_axis, float angle) {
    return pose_of((quaternion){wbi_times(unit_axis, sinf(angle / 2)), cosf(angle / 2)});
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
    float inverse = 1 / sqrtf(wbi_dot(q.v, q.v) + q.w * q.w);
    return (quaternion){wbi_times(q.v, inverse), q.w * inverse};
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
    float keep = 1 - ratio, take = ratio;
    if (fabsf(cosine) < 0.9999f) {
        float arc = acosf(fabsf(cosine));
        keep = sinf(arc * keep) / sinf(arc);
        take = sinf(arc * take) / sinf(arc);
    }
    if (cosine < 0) take = -take;
    wbi_pose pose =
        pose_of((quaternion){wbi_along(wbi_times(first.v, keep), last.v, take), first.w * keep + last.w * take});
    wbi_pose_stretch(&pose, wbi_along(first_scale, wbi_minus(last_scale, first_scale), ratio));
    pose.origin = wbi_along(from->origin, wbi_minus(to->origin, from->origin), ratio);
    return pose;
}
