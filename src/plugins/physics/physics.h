// The object behind the resource "wb.Physics", and what can be done with it.
#ifndef WBI_PHYSICS_PHYSICS_H
#define WBI_PHYSICS_PHYSICS_H

#include "plugins/physics/contacts.h"

typedef struct wbi_physics {
    wbi_scene scene;
    wbi_joints joints;
    wbi_contacts contacts;
    WBI_ARRAY(uint64_t) nested; // The bodies with ancestors, in the order that a step moves them.
    // For the methods. Their results stay here until the next call.
    wbi_colliders found, parts;
    WBI_ARRAY(wb_entity) entities;
    WBI_ARRAY(wbi_ray_hit) hits;
    WBI_ARRAY(wbi_contact) touches;
} wbi_physics;

// step.c
wb_status wbi_physics_settings_check(const wbi_physics_settings *settings);
wb_status wbi_physics_step(wbi_physics *self);

// forces.c
wb_status wbi_physics_set_gravity(wbi_physics *self, double x, double y);
wb_status wbi_physics_set_velocity(wbi_physics *self, wb_entity entity, double x, double y);
wb_status wbi_physics_set_angular_velocity(wbi_physics *self, wb_entity entity, double rate);
wb_status wbi_physics_apply_force(wbi_physics *self, wb_entity entity, double x, double y);
wb_status wbi_physics_apply_force_at(wbi_physics *self, wb_entity entity, double x, double y, double at_x, double at_y);
wb_status wbi_physics_apply_torque(wbi_physics *self, wb_entity entity, double torque);
wb_status wbi_physics_apply_impulse(wbi_physics *self, wb_entity entity, double x, double y);
wb_status wbi_physics_apply_impulse_at(wbi_physics *self, wb_entity entity, double x, double y, double at_x,
                                       double at_y);
wb_status wbi_physics_apply_angular_impulse(wbi_physics *self, wb_entity entity, double impulse);

// search.c
wb_status wbi_physics_raycast(wbi_physics *self, double x, double y, double to_x, double to_y, double radius,
                              uint32_t mask, uint8_t sensors, wb_argument *hits);
wb_status wbi_physics_raycast_many(wbi_physics *self, const wb_argument *rays, double radius, uint32_t mask,
                                   uint8_t sensors, wb_argument *hits);
wb_status wbi_physics_overlap_point(wbi_physics *self, double x, double y, uint32_t mask, uint8_t sensors,
                                    wb_argument *entities);
wb_status wbi_physics_overlap_circle(wbi_physics *self, double x, double y, double radius, uint32_t mask,
                                     uint8_t sensors, wb_argument *entities);
wb_status wbi_physics_overlap_box(wbi_physics *self, double x, double y, double width, double height, double angle,
                                  uint32_t mask, uint8_t sensors, wb_argument *entities);
wb_status wbi_physics_contacts(wbi_physics *self, wb_entity entity, wb_argument *contacts);

// character.c
wb_status wbi_physics_move_and_slide(wbi_physics *self, wb_entity entity, double x, double y, double max_slope,
                                     wbi_movement *movement);

// Fails, by the name of the argument, unless both coordinates are in range.
#define WBI_TRY_VECTOR(x, y)                                                                                           \
    do {                                                                                                               \
        WBI_TRY(wbi_argument_check(#x, x, -WBI_LARGEST));                                                              \
        WBI_TRY(wbi_argument_check(#y, y, -WBI_LARGEST));                                                              \
    } while (0)

// 1 over a dynamic body's moment; 0 if it cannot turn.
WBI_INLINE double wbi_turning_ease(const wbi_body *value, double inertia) {
    return value->fixed_rotation ? 0 : 1 / (value->moment > 0 ? value->moment : value->mass * inertia);
}

#endif
