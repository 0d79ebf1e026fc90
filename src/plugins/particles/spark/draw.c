// Makes a quad of each visible SPARK particle.
#include "plugins/particles/mesh.h"
#include "plugins/particles/spark/run.h"

// The quad's two unit axes, before the particle's own angle.
static void face(const wbi_effect_run *run, const wbi_spark_pool *pool, const wbi_mesh *mesh, uint32_t index,
                 wbi_vec *side, wbi_vec *up) {
    const wbi_spark_group *group = pool->group;
    wbi_vec at = wbi_spark_get(pool, WBI_SPARK_POSITION, index), look = mesh->back, top = mesh->up;
    if (group->look == WBI_SPARK_LOOK_CAMERA_POINT) {
        look = wbi_minus(mesh->eye, at);
    } else if (group->look == WBI_SPARK_LOOK_AXIS) {
        look = wbi_pose_direction(&run->placement, group->look_vector);
    } else if (group->look == WBI_SPARK_LOOK_POINT) {
        look = wbi_minus(wbi_pose_point(&run->placement, group->look_vector), at);
    }
    if (group->up == WBI_SPARK_UP_DIRECTION) {
        top = wbi_spark_get(pool, WBI_SPARK_VELOCITY, index);
    } else if (group->up == WBI_SPARK_UP_AXIS) {
        top = wbi_pose_direction(&run->placement, group->up_vector);
    } else if (group->up == WBI_SPARK_UP_POINT) {
        top = wbi_minus(wbi_pose_point(&run->placement, group->up_vector), at);
    }
    look = wbi_unit(look, mesh->back);
    top = wbi_unit(top, mesh->up);
    *side = wbi_unit(wbi_cross(top, look), wbi_across(look));
    *up = group->lock_up ? top : wbi_cross(look, *side);
}

void wbi_spark_draw(const wbi_effect_run *run, int32_t part, wbi_mesh *mesh) {
    const wbi_spark_pool *pool = &((const wbi_spark_state *)run->state)->pools[part];
    const wbi_spark_group *group = pool->group;
    bool all_alike = (group->look == WBI_SPARK_LOOK_CAMERA_PLANE || group->look == WBI_SPARK_LOOK_AXIS) &&
                     (group->up == WBI_SPARK_UP_CAMERA || group->up == WBI_SPARK_UP_AXIS);
    float width = 1 / (float)group->atlas[0], height = 1 / (float)group->atlas[1];
    wbi_vec side = mesh->right, up = mesh->up;
    for (uint32_t i = 0; i < pool->count; i++) {
        if (i == 0 || !all_alike) face(run, pool, mesh, i, &side, &up);
        uint32_t color = wbi_spark_color(pool, i);
        if ((color & 255) == 0) continue;
        wbi_vec at = wbi_spark_get(pool, WBI_SPARK_POSITION, i), across = side, upward = up;
        wb_particle_vertex *corners = wbi_mesh_grid(mesh, 2, 2, at);
        if (!corners) return;
        if (pool->parameters[WBI_SPARK_ANGLE]) {
            wbi_phasor turn = wbi_phasor_of(wbi_spark_parameter(pool, WBI_SPARK_ANGLE, i));
            across = wbi_along(wbi_times(side, turn.cosine), up, turn.sine);
            upward = wbi_along(wbi_times(up, turn.cosine), side, -turn.sine);
        }
        float scale = wbi_spark_parameter(pool, WBI_SPARK_SCALE, i);
        across = wbi_times(across, scale * group->quad[0]);
        upward = wbi_times(upward, scale * group->quad[1]);
        int32_t cell = (int32_t)wbi_within(wbi_spark_parameter(pool, WBI_SPARK_TEXTURE_INDEX, i), 0, 1e9f);
        int32_t column = cell % group->atlas[0], row = cell / group->atlas[0] % group->atlas[1];
        float u = (float)column * width, v = (float)row * height;
        wbi_vec bottom = wbi_minus(at, upward), top = wbi_plus(at, upward);
        corners[0] = wbi_vertex(wbi_minus(bottom, across), u, v + height, color);
        corners[1] = wbi_vertex(wbi_plus(bottom, across), u + width, v + height, color);
        corners[2] = wbi_vertex(wbi_minus(top, across), u, v, color);
        corners[3] = wbi_vertex(wbi_plus(top, across), u + width, v, color);
    }
}
