// The methods that push bodies. They only write components, which the next step reads.
#include "plugins/physics/physics.h"

wb_status wbi_physics_set_gravity(wbi_physics *self, double x, double y) {
    WBI_TRY_VECTOR(x, y);
    wbi_physics_settings *settings = wb_app_resource_mut(self->scene.service.app, self->scene.ids[WBI_PHYSICS]);
    if (!settings) return wb_last_status();
    wbi_vector_store(settings->gravity, cpv(x, y));
    return WB_OK;
}

static wb_status read_body(const wbi_physics *self, wb_entity entity, wbi_body *body) {
    const wbi_body *value = wb_get(wb_app_world(self->scene.service.app), entity, self->scene.ids[WBI_BODY]);
    *body = value ? *value : (wbi_body){0};
    return value ? WB_OK : wb_last_status();
}

static wb_status write_body(const wbi_physics *self, wb_entity entity, const wbi_body *body) {
    wbi_body *value = wb_mut(wb_app_world(self->scene.service.app), entity, self->scene.ids[WBI_BODY]);
    if (!value) return wb_last_status();
    *value = *body;
    return WB_OK;
}

wb_status wbi_physics_set_velocity(wbi_physics *self, wb_entity entity, double x, double y) {
    WBI_TRY_VECTOR(x, y);
    wbi_body body;
    WBI_TRY(read_body(self, entity, &body));
    wbi_vector_store(body.velocity, cpv(x, y));
    return write_body(self, entity, &body);
}

wb_status wbi_physics_set_angular_velocity(wbi_physics *self, wb_entity entity, double rate) {
    WBI_TRY(wbi_argument_check("rate", rate, -WBI_LARGEST));
    wbi_body body;
    WBI_TRY(read_body(self, entity, &body));
    body.angular_velocity = (float)rate;
    return write_body(self, entity, &body);
}

typedef struct push {
    bool sudden; // An impulse, not a force.
    cpVect linear;
    double angular;
    const cpVect *at; // NULL for the centre of mass.
} push;

// What a push adds to a body's torque or angular velocity. It takes the body's shapes to know that.
static wb_status find_twist(wbi_physics *self, wb_entity entity, const wbi_body *value, const push *given,
                            double *twist) {
    WBI_TRY(wbi_scene_refresh(&self->scene));
    uint32_t index = wbi_scene_find(&self->scene, entity);
    if (!index) {
        return wbi_fail(WB_ERROR_STATE,
                        "entity %" PRIu64 " is not being simulated, so its centre of mass is unknown: "
                        "enable it first",
                        entity);
    }
    const wbi_scene_body *body = &self->scene.bodies.items[index];
    if (given->at) *twist = cpvcross(cpvsub(*given->at, cpvadd(body->pose.position, body->centre)), given->linear);
    if (given->sudden) *twist *= wbi_turning_ease(value, body->inertia);
    return WB_OK;
}

static wb_status apply(wbi_physics *self, wb_entity entity, const push *given) {
    wbi_body body;
    WBI_TRY(read_body(self, entity, &body));
    WBI_TRY(wbi_body_check(entity, &body));
    if (body.kind != WBI_DYNAMIC) return WB_OK;
    double twist = given->angular;
    if (given->at || (given->sudden && twist != 0)) WBI_TRY(find_twist(self, entity, &body, given, &twist));
    float *linear = given->sudden ? body.velocity : body.force;
    float *angular = given->sudden ? &body.angular_velocity : &body.torque;
    wbi_vector_store(linear, cpvadd(wbi_vector(linear), cpvmult(given->linear, given->sudden ? 1.0 / body.mass : 1)));
    *angular = wbi_narrow(*angular + twist);
    if (wbi_body_check(entity, &body) != WB_OK) return wbi_refuse(0, "that is too strong a push: %s", wb_last_error());
    return write_body(self, entity, &body);
}

wb_status wbi_physics_apply_force(wbi_physics *self, wb_entity entity, double x, double y) {
    WBI_TRY_VECTOR(x, y);
    return apply(self, entity, &(push){.linear = {x, y}});
}

wb_status wbi_physics_apply_force_at(wbi_physics *self, wb_entity entity, double x, double y, double at_x,
                                     double at_y) {
    WBI_TRY_VECTOR(x, y);
    WBI_TRY_VECTOR(at_x, at_y);
    return apply(self, entity, &(push){.linear = {x, y}, .at = &(cpVect){at_x, at_y}});
}

wb_status wbi_physics_apply_torque(wbi_physics *self, wb_entity entity, double torque) {
    WBI_TRY(wbi_argument_check("torque", torque, -WBI_LARGEST));
    return apply(self, entity, &(push){.angular = torque});
}

wb_status wbi_physics_apply_impulse(wbi_physics *self, wb_entity entity, double x, double y) {
    WBI_TRY_VECTOR(x, y);
    return apply(self, entity, &(push){.sudden = true, .linear = {x, y}});
}

wb_status wbi_physics_apply_impulse_at(wbi_physics *self, wb_entity entity, double x, double y, double at_x,
                                       double at_y) {
    WBI_TRY_VECTOR(x, y);
    WBI_TRY_VECTOR(at_x, at_y);
    return apply(self, entity, &(push){.sudden = true, .linear = {x, y}, .at = &(cpVect){at_x, at_y}});
}

wb_status wbi_physics_apply_angular_impulse(wbi_physics *self, wb_entity entity, double impulse) {
    WBI_TRY(wbi_argument_check("impulse", impulse, -WBI_LARGEST));
    return apply(self, entity, &(push){.sudden = true, .angular = impulse});
}
