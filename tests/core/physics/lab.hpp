// An app with the physics module, and short ways to build and read its scenes.
#pragma once

#include "plugins/game.hpp"

#include <worldbit/plugins/physics.h>

#include <cmath>

namespace apptest::physics {

using Body = wb_body;
using Shape = wb_shape;
using Joint = wb_joint;
using Contact = wb_contact;
using Hit = wb_ray_hit;
using Movement = wb_movement;
using Settings = wb_physics;
using Local = wb_local_transform;
using Numbers = std::vector<float>;

constexpr double pi = 3.141592653589793;
constexpr int32_t no_body = -1, dynamic_body = WB_BODY_KIND_DYNAMIC, kinematic_body = WB_BODY_KIND_KINEMATIC,
                  static_body = WB_BODY_KIND_STATIC;
constexpr int32_t joint_kinds = WB_JOINT_KIND_MOTOR + 1;

inline Local at(float x, float y, double angle = 0) {
    return {
        {x, y, 0}, {0, 0, static_cast<float>(std::sin(angle / 2)), static_cast<float>(std::cos(angle / 2))}, {1, 1, 1}};
}

inline wb_app with_physics(wb_app app) {
    EXPECT_OK(wb_plugin_load(app, "physics"));
    return app;
}

inline std::vector<Contact> events_of(wb_app app) {
    const wb_world world = wb_app_world(app);
    const auto *list = static_cast<const wb_list *>(wb_app_resource_get(app, wb_type_find(world, "PhysicsEvents")));
    uint32_t count = 0;
    const auto *first =
        static_cast<const Contact *>(wb_list_items(world, *list, wb_type_find(world, "Contact"), &count));
    return {first, first + count};
}

struct Lab : Game {
    template <class T> T &edit(wb_entity entity, wb_type of) const {
        return *static_cast<T *>(wb_mut(world(), entity, of));
    }
    Body &body(wb_entity entity) const {
        return edit<Body>(entity, BODY);
    }
    Shape &shape(wb_entity entity) const {
        return edit<Shape>(entity, SHAPE);
    }
    Joint &joint(wb_entity entity) const {
        return edit<Joint>(entity, JOINT);
    }
    Local &local(wb_entity entity) const {
        return edit<Local>(entity, LOCAL);
    }
    Settings &settings() const {
        return resource<Settings>(type("Physics"));
    }
    float x(wb_entity entity) const {
        return local(entity).position[0];
    }
    float y(wb_entity entity) const {
        return local(entity).position[1];
    }
    double angle(wb_entity entity) const {
        return std::remainder(2 * std::atan2(local(entity).rotation[2], local(entity).rotation[3]), 2 * pi);
    }

    wb_entity place(const Local &where, int32_t kind = no_body) const {
        const void *values[] = {&where};
        wb_entity entity = 0;
        EXPECT_OK(wb_spawn(world(), &zone, &LOCAL, values, 1, &entity));
        if (kind == no_body) return entity;
        EXPECT_OK(wb_add(world(), entity, BODY, nullptr));
        body(entity).kind = kind;
        return entity;
    }
    wb_entity box(const Local &where, int32_t kind = dynamic_body, float width = 1, float height = 1) const {
        const wb_entity entity = place(where, kind);
        EXPECT_OK(wb_add(world(), entity, SHAPE, nullptr));
        shape(entity).size[0] = width;
        shape(entity).size[1] = height;
        return entity;
    }
    // A circle without points, a segment with two, and otherwise a polygon.
    wb_entity figure(const Local &where, int32_t kind, float radius, const Numbers &points = {}) const {
        const wb_entity entity = box(where, kind);
        shape(entity).kind = points.empty()       ? WB_SHAPE_KIND_CIRCLE
                             : points.size() == 4 ? WB_SHAPE_KIND_SEGMENT
                                                  : WB_SHAPE_KIND_POLYGON;
        shape(entity).radius = radius;
        outline(entity, points);
        return entity;
    }
    void outline(wb_entity entity, const Numbers &points) const {
        EXPECT_OK(wb_list_assign(world(), &shape(entity).points, WB_F32, points.data(), points.size()));
    }
    wb_entity ball(const Local &where, int32_t kind = dynamic_body) const {
        return figure(where, kind, 0.5F);
    }
    // Its top is at 0.
    wb_entity floor() const {
        return box(at(0, -0.5F), no_body, 100, 1);
    }
    wb_entity tie(int32_t kind, wb_entity a, wb_entity b = 0) const {
        wb_entity entity = 0;
        EXPECT_OK(wb_spawn(world(), &zone, &JOINT, nullptr, 1, &entity));
        joint(entity).kind = kind;
        joint(entity).a = a;
        joint(entity).b = b;
        return entity;
    }
    wb_entity adopt(wb_entity parent, wb_entity child) const {
        EXPECT_OK(wb_link(world(), child, WB_CHILD_OF, parent));
        return child;
    }

    // Gives the contacts that began or ended.
    std::vector<Contact> run(int steps) const {
        std::vector<Contact> all;
        for (int i = 0; i < steps; i++) {
            EXPECT_OK(wb_app_step(*this, 1));
            for (const Contact &contact : events_of(*this)) all.push_back(contact);
        }
        return all;
    }
    template <class T, class... Arguments>
    std::vector<T> list(const char *method, const Arguments &...arguments) const {
        return items_of<T>(physics.ask<wb_argument>(method, arguments...));
    }
    Ids under(double at_x, double at_y) const {
        return list<wb_entity>("overlap_point", at_x, at_y);
    }
    Movement slide(wb_entity entity, double by_x, double by_y) const {
        Movement movement{};
        EXPECT_OK(physics("move_and_slide", entity, by_x, by_y, Omitted{}, argument(type("Movement"), &movement)));
        return movement;
    }

    Methods physics{with_physics(*this), "Physics"};
    const wb_type LOCAL = type("LocalTransform"), BODY = type("Body"), SHAPE = type("Shape"), JOINT = type("Joint");
    wb_place zone{sizeof zone};
};

} // namespace apptest::physics
