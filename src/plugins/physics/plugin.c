// The side module "physics" and its plugin "Physics": the resources, their methods, and the system that steps.
#include "plugins/physics/physics.h"

static const double zero = 0;
static const double default_slope = 0.8;
static const uint32_t all_bits = UINT32_MAX;
static const uint8_t no = 0;
static const uint8_t yes = 1;

// clang-format off
#define ENTITY WB_ARG("entity", WB_ENTITY, 0)
#define NUMBER(name) WB_ARG(name, WB_F64, 0)
#define VECTOR NUMBER("x"), NUMBER("y")
#define OPTIONAL(name, type, value, text) WB_ARG(name, type, WB_ARG_OPTIONAL, .default_value = &(value), .doc = (text))
#define THICKNESS OPTIONAL("radius", WB_F64, zero, "Casts a circle in place of a point.")
#define FILTER(sensors) \
    OPTIONAL("mask", WB_U32, all_bits, "Finds only shapes with one of these bits in their category."), \
    OPTIONAL("sensors", WB_BOOL, sensors, "Finds sensors too.")
#define HITS WB_ARG("hits", 0, WB_ARG_RESULT | WB_ARG_BUFFER, .type_name = "wb.RayHit")
#define ENTITIES WB_ARG("entities", WB_ENTITY, WB_ARG_RESULT | WB_ARG_BUFFER)
// The resource's value is the settings, which only set_gravity changes.
#define METHOD(name, params, text) WB_METHOD(#name, wbi_physics_##name, params, text, .flags = WB_METHOD_READ_ONLY)
// clang-format on

static const wb_method_param_desc vector[] = {VECTOR};
static const wb_method_param_desc body_vector[] = {ENTITY, VECTOR};
static const wb_method_param_desc body_vector_at[] = {ENTITY, VECTOR, NUMBER("at_x"), NUMBER("at_y")};
static const wb_method_param_desc body_rate[] = {ENTITY, NUMBER("rate")};
static const wb_method_param_desc body_torque[] = {ENTITY, NUMBER("torque")};
static const wb_method_param_desc body_impulse[] = {ENTITY, NUMBER("impulse")};
static const wb_method_param_desc ray[] = {VECTOR, NUMBER("to_x"), NUMBER("to_y"), THICKNESS, FILTER(no), HITS};
static const wb_method_param_desc rays[] = {
    WB_ARG("rays", WB_F32, WB_ARG_BUFFER, .width = 4, .doc = "Rows of x, y, to_x, to_y."), THICKNESS, FILTER(no), HITS};
static const wb_method_param_desc point[] = {VECTOR, FILTER(yes), ENTITIES};
static const wb_method_param_desc circle[] = {VECTOR, NUMBER("radius"), FILTER(yes), ENTITIES};
static const wb_method_param_desc box[] = {
    VECTOR, NUMBER("width"), NUMBER("height"), OPTIONAL("angle", WB_F64, zero, "In radians."), FILTER(yes), ENTITIES};
static const wb_method_param_desc touching[] = {
    ENTITY, WB_ARG("contacts", 0, WB_ARG_RESULT | WB_ARG_BUFFER, .type_name = "wb.Contact")};
static const wb_method_param_desc slide[] = {
    ENTITY, VECTOR, OPTIONAL("max_slope", WB_F64, default_slope, "The steepest ground, in radians against gravity."),
    WB_ARG("movement", 0, WB_ARG_RESULT, .type_name = "wb.Movement")};

static const wb_method_desc methods[] = {
    WB_METHOD("set_gravity", wbi_physics_set_gravity, vector, "Sets the current world's gravity."),
    METHOD(set_velocity, body_vector, "Sets a body's velocity."),
    METHOD(set_angular_velocity, body_rate, "Sets a body's angular velocity, in radians per second."),
    METHOD(apply_force, body_vector, "Pushes a dynamic body at its centre of mass during the next fixed step."),
    METHOD(apply_force_at, body_vector_at, "Pushes a dynamic body at a point of the world during the next fixed step."),
    METHOD(apply_torque, body_torque, "Twists a dynamic body during the next fixed step."),
    METHOD(apply_impulse, body_vector, "Kicks a dynamic body at its centre of mass, now."),
    METHOD(apply_impulse_at, body_vector_at, "Kicks a dynamic body at a point of the world, now."),
    METHOD(apply_angular_impulse, body_impulse, "Sets a dynamic body spinning, now."),
    METHOD(raycast, ray, "Every shape that a ray enters, nearest first. Those that it starts in do not count."),
    METHOD(raycast_many, rays, "The nearest hit of each ray. That of a miss has no entity."),
    METHOD(overlap_point, point, "The entities of the shapes that hold a point, in slot order."),
    METHOD(overlap_circle, circle, "The entities of the shapes that touch a circle, in slot order."),
    METHOD(overlap_box, box, "The entities of the shapes that touch a box around x, y, in slot order."),
    METHOD(contacts, touching, "What a body or a shape touched in the last step, with itself as `a`."),
    METHOD(move_and_slide, slide, "Moves a character by x, y now, sliding along the solid shapes in its way."),
};

static void close_physics(void *object) {
    wbi_physics *self = object;
    const wb_allocator *allocator = &self->scene.service.allocator;
    wbi_scene_free(&self->scene);
    wbi_joints_free(&self->joints, allocator);
    wbi_contacts_free(&self->contacts, allocator);
    wbi_array_free(allocator, &self->nested);
    wbi_array_free(allocator, &self->found);
    wbi_array_free(allocator, &self->parts);
    wbi_array_free(allocator, &self->entities);
    wbi_array_free(allocator, &self->hits);
    wbi_array_free(allocator, &self->touches);
}

static wb_status run(void *user, void *const *args) {
    (void)user;
    return wbi_physics_step(args[0]);
}

static wb_status build(void *user, wb_app app) {
    (void)user;
    wb_type ids[WBI_PHYSICS_TYPES];
    WBI_TRY(wbi_physics_register(wb_app_world(app), ids));
    const wb_resource_desc events = {sizeof events, ids[WBI_PHYSICS_EVENTS], WB_RESOURCE_EVENTS,
                                     .doc = "The contacts that began or ended in this frame."};
    WBI_TRY(wb_app_resource_define(app, &events));
    const wb_resource_desc resource = {sizeof resource, ids[WBI_PHYSICS], .methods = methods,
                                       .method_count = WB_COUNT(methods), .doc = "Rigid bodies in two dimensions."};
    wbi_physics *self = wbi_service_publish(app, &resource, sizeof *self, close_physics);
    if (!self) return wb_last_status();
    memcpy(self->scene.ids, ids, sizeof ids);
    const wb_param_desc object = WB_PARAM(WB_PARAM_OBJECT, ids[WBI_PHYSICS]);
    return wb_system_add(app, &(wb_system_desc){sizeof(wb_system_desc), "Physics.step", WB_FIXED_POST_UPDATE,
                                                .callback = run, .params = &object, .param_count = 1});
}

static const char *const dependencies[] = {"Transform"};
static const wb_plugin_desc plugins[] = {{sizeof(wb_plugin_desc), "Physics", build, .dependencies = dependencies,
                                          .dependency_count = WB_COUNT(dependencies)}};

WB_MODULE(plugins, WB_VERSION_TEXT)
