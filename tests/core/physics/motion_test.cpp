// Bodies, shapes, contacts and joints behave as mechanics says, and follow what is written to their components.
#include "physics/lab.hpp"

namespace apptest::physics::motion {

struct Motion : testing::Test, Lab {
    void weightless() const {
        EXPECT_OK(physics("set_gravity", 0, 0));
    }
};

TEST_F(Motion, AnUnusedPluginPutsNothingInTheWorld) {
    const Game plain;
    plain.update();
    update();
    EXPECT_EQ(under(0, 0), Ids{});
    EXPECT_EQ(hash_of(world()), hash_of(plain.world()));
    EXPECT_EQ(saved(world()), saved(plain.world()));
}

TEST_F(Motion, GravityMovesOnlyDynamicBodies) {
    const wb_entity stone = place(at(0, 0), dynamic_body), balloon = place(at(0, 0), dynamic_body);
    const wb_entity feather = place(at(0, 0), dynamic_body), lift = place(at(0, 0), kinematic_body);
    const wb_entity wall = place(at(0, 0), static_body);
    body(balloon).gravity_scale = -0.5F;
    body(feather).damping = 20;
    body(lift).velocity[0] = body(wall).velocity[0] = 2;
    body(lift).angular_velocity = 1;
    ASSERT_OK(wb_remove(world(), stone, LOCAL));
    run(60);
    EXPECT_NEAR(y(stone), -9.81 / 2 * 61 / 60, 1e-4);
    EXPECT_NEAR(body(balloon).velocity[1], 9.81 / 2, 1e-4);
    EXPECT_NEAR(body(feather).velocity[1], -9.81 / 20, 1e-4);
    EXPECT_NEAR(x(lift), 2, 1e-4);
    EXPECT_NEAR(angle(lift), 1, 1e-5);
    EXPECT_EQ(y(lift), 0);
    EXPECT_EQ(x(wall), 0);
}

TEST_F(Motion, AForceLastsOneStepAndAnImpulseActsAtOnce) {
    weightless();
    settings().substeps = 3;
    const wb_entity crate = box(at(10, 0), dynamic_body, 3, 4), upright = ball(at(0, 0));
    body(crate).mass = 12; // Its moment is 25.
    body(upright).fixed_rotation = 1;
    ASSERT_OK(physics("apply_force_at", crate, 0, 720, 11, 0));
    ASSERT_OK(physics("apply_torque", crate, 780));
    ASSERT_OK(physics("apply_force", crate, 720, 0));
    ASSERT_OK(physics("apply_impulse_at", upright, 1, 0, 0, 1));
    run(2);
    EXPECT_NEAR(body(crate).velocity[0], 1, 1e-5);
    EXPECT_NEAR(body(crate).velocity[1], 1, 1e-5);
    EXPECT_NEAR(body(crate).angular_velocity, 1, 1e-5);
    EXPECT_EQ(angle(upright), 0);
    ASSERT_OK(physics("set_velocity", crate, 0, 5));
    ASSERT_OK(physics("set_angular_velocity", crate, 0));
    ASSERT_OK(physics("apply_impulse", crate, 0, 12));
    ASSERT_OK(physics("apply_angular_impulse", crate, 50));
    ASSERT_OK(physics("apply_impulse_at", crate, 25, 0, x(crate), y(crate) - 1));
    EXPECT_NEAR(body(crate).velocity[1], 6, 1e-5);
    EXPECT_NEAR(body(crate).angular_velocity, 3, 1e-5);
}

TEST_F(Motion, EveryKindOfShapeRestsOnEveryKindOfGroundWithOneEvent) {
    const Numbers octagon = {-.25, -.5, -.5, -.25, -.5, .25, -.25, .5, .25, .5, .5, .25, .5, -.25, .25, -.5};
    Ids fallers;
    for (int i = 0; i < 12; i++) {
        const auto left = static_cast<float>(10 * i);
        if (i / 4 == 0) box(at(left, -1), no_body, 4, 2);
        if (i / 4 == 1) figure(at(left, 0), static_body, 0, {-2, 0, 2, 0});
        if (i / 4 == 2) figure(at(left, -0.25F), no_body, 0.25F, {-2, 0, 0, -2, 2, 0});
        if (i % 4 == 0) fallers.push_back(box(at(left, 0.6F)));
        if (i % 4 == 1) fallers.push_back(ball(at(left, 0.6F)));
        if (i % 4 == 2) fallers.push_back(figure(at(left, 0.6F), dynamic_body, 0.5F, {-1, 0, 1, 0}));
        if (i % 4 == 3) fallers.push_back(figure(at(left, 0.6F), dynamic_body, 0, octagon));
    }
    const auto events = run(120);
    ASSERT_EQ(events.size(), fallers.size());
    for (size_t i = 0; i < fallers.size(); i++) {
        EXPECT_NEAR(y(fallers[i]), 0.5, 0.011) << i;
        EXPECT_NEAR(angle(fallers[i]), 0, 0.01) << i;
        EXPECT_EQ(events[i].b, fallers[i]);
        EXPECT_NEAR(events[i].normal[1], 1, 1e-5);
        EXPECT_NEAR(events[i].point[0], 10 * i, 1e-3);
        EXPECT_NEAR(events[i].impulse, 1.6, 0.2);
    }
}

TEST_F(Motion, APyramidStandsStill) {
    floor();
    wb_entity top = 0;
    for (int row = 0; row < 10; row++) {
        for (int column = 0; column < 10 - row; column++) top = box(at(column * 1.1 + row * 0.55, row + 0.5));
    }
    run(120);
    EXPECT_EQ(run(60).size(), 0U);
    EXPECT_NEAR(x(top), 4.95, 0.05);
    EXPECT_NEAR(y(top), 9.45, 0.06);
}

TEST_F(Motion, MaterialsDecideBounceSlideAndDrag) {
    floor();
    const wb_entity rubber = ball(at(-20, 2.5F)), ice = box(at(0, 0.5F)), brick = box(at(10, 0.5F));
    const wb_entity belt = box(at(30, 5), no_body, 20, 1), parcel = box(at(30, 6));
    shape(rubber).elasticity = 0.5F;
    shape(ice).friction = 0;
    shape(belt).surface_velocity[0] = 2;
    body(ice).velocity[0] = body(brick).velocity[0] = 3;
    float rebound = 0;
    for (int i = 0; i < 60; i++) {
        run(1);
        rebound = std::max(rebound, body(rubber).velocity[1]);
    }
    EXPECT_NEAR(rebound, std::sqrt(2 * 9.81 * 2) / 2, 0.1);
    EXPECT_NEAR(x(ice), 3, 1e-3);
    EXPECT_NEAR(x(brick), 10 + 9 / (2 * 0.6 * 9.81), 0.05);
    EXPECT_NEAR(body(parcel).velocity[0], 2, 1e-3);
}

TEST_F(Motion, BodiesSlideOverTilesWithoutCatchingButStopAtAStep) {
    for (int left = 0; left < 12; left++) box(at(left, left < 11 ? -0.5F : -0.4F), no_body);
    Ids sliders;
    for (int i = 0; i < 12; i++) {
        sliders.push_back(box(at(0, 0.6F)));
        Shape &outline = shape(sliders.back());
        outline.radius = i % 2 ? 0.05F : 0;
        outline.friction = 0;
        outline.group = body(sliders.back()).fixed_rotation = 1;
        body(sliders.back()).velocity[0] = 3 + 0.1F * static_cast<float>(i);
    }
    for (const Contact &contact : run(120)) EXPECT_NEAR(contact.normal[1], 1, 1e-6);
    for (int i = 0; i < 12; i++) EXPECT_NEAR(x(sliders[i]), 6 + 0.2 * i, 1e-3) << i;
    run(120);
    for (const wb_entity slider : sliders) EXPECT_NEAR(x(slider), 10, 0.02);
}

TEST_F(Motion, SensorsReportAndFiltersExclude) {
    const wb_entity ground = floor(), ghost = ball(at(0, 1)), masked = ball(at(5, 1)), kin = ball(at(10, 1));
    const wb_entity probe = ball(at(15, 1), kinematic_body);
    shape(ghost).sensor = 1;
    shape(masked).mask = 2;
    shape(kin).group = shape(ground).group = 7;
    body(probe).velocity[1] = -0.6F;
    const auto events = run(60);
    ASSERT_EQ(events.size(), 3U);
    EXPECT_TRUE(events[0].b == ghost && events[0].phase == WB_CONTACT_PHASE_BEGIN && events[0].sensor &&
                events[0].impulse == 0);
    EXPECT_TRUE(events[1].b == ghost && events[1].phase == WB_CONTACT_PHASE_END);
    EXPECT_TRUE(events[2].b == probe && !events[2].sensor);
    for (const wb_entity through : {ghost, masked, kin}) EXPECT_LT(y(through), -3);
}

TEST_F(Motion, AOneWayPlatformIsSolidOnlyFromAbove) {
    const wb_entity platform = box(at(0, 2), no_body, 4, 0.2F), jumper = box(at(0, 0));
    shape(platform).one_way[1] = 1;
    body(jumper).velocity[1] = 9;
    EXPECT_EQ(run(150).size(), 1U);
    EXPECT_NEAR(y(jumper), 2.6, 0.011);
}

TEST_F(Motion, ChildShapesMakeOneBodyAroundTheirCentreOfMass) {
    weightless();
    const wb_entity bell = place(at(0, 0), dynamic_body);
    adopt(bell, ball(at(1, 0), no_body));
    const wb_entity far = adopt(adopt(bell, place(at(2, 0))), ball(at(1, 0), no_body));
    shape(adopt(bell, box(at(-50, 0), no_body))).sensor = 1;
    ASSERT_OK(physics("apply_angular_impulse", bell, 1.125 * pi)); // Its moment is 1.125.
    run(60);
    EXPECT_NEAR(x(bell), 4, 1e-3);
    EXPECT_EQ(under(1, 0), Ids{far});
    const wb_entity post = ball(at(1, -0.9F), no_body);
    const auto events = run(1);
    ASSERT_EQ(events.size(), 1U);
    EXPECT_TRUE(events[0].a == far && events[0].body_a == bell && events[0].body_b == post);
    const auto touching = list<Contact>("contacts", post);
    ASSERT_EQ(touching.size(), 1U);
    EXPECT_TRUE(touching[0].a == post && touching[0].body_b == bell && touching[0].normal[1] > 0.99);
}

TEST_F(Motion, ChildBodiesMoveInTheWorldOrRideAlong) {
    const wb_entity root = place(at(5, 0, pi / 2));
    local(root).scale[0] = -2;
    const wb_entity rider = place(at(0, 0), kinematic_body), loose = place(at(0, 0), dynamic_body);
    const wb_entity cart = adopt(root, place(at(0, 0), dynamic_body));
    body(adopt(cart, rider)).velocity[1] = 1;
    body(adopt(cart, loose)).gravity_scale = 0;
    body(loose).angular_velocity = 1;
    run(60);
    const auto position = [&](wb_entity entity) {
        return edit<wb_world_transform>(entity, type("WorldTransform")).matrix + 12;
    };
    EXPECT_NEAR(position(cart)[0], 5, 1e-3);
    EXPECT_NEAR(position(cart)[1], -4.987, 1e-3);
    EXPECT_NEAR(position(rider)[1], -3.987, 1e-3);
    EXPECT_NEAR(position(loose)[1], 0, 1e-3);
    EXPECT_NEAR(angle(loose), -1, 1e-4); // Its parent is mirrored.
}

TEST_F(Motion, WritesToComponentsArePickedUp) {
    floor();
    const wb_entity crate = box(at(0, 0.5F));
    run(10);
    local(crate) = at(20, 1);
    EXPECT_EQ(run(1).at(0).phase, WB_CONTACT_PHASE_END);
    shape(crate).size[1] = 4;
    run(90);
    EXPECT_NEAR(y(crate), 2, 0.011);
    shape(crate).kind = WB_SHAPE_KIND_POLYGON;
    outline(crate, {-1, -1, 1, -1, 0, 1});
    run(90);
    EXPECT_NEAR(y(crate), 1, 0.011);
    uint32_t count = 0;
    auto *numbers = static_cast<float *>(wb_list_mut(world(), &shape(crate).points, WB_F32, &count));
    numbers[1] = numbers[3] = -0.5F;
    run(90);
    EXPECT_NEAR(y(crate), 0.5, 0.011);
    EXPECT_NEAR(x(crate), 20, 0.011);
}

TEST_F(Motion, WhatLeavesTheSimulationEndsItsContactsAndRestsItsJoints) {
    floor();
    ASSERT_OK(wb_cluster_register(world(), 1));
    zone.cluster = 1;
    const wb_entity crate = place(at(0, 0.5F), dynamic_body);
    zone.cluster = 0;
    const wb_entity part = adopt(crate, box(at(0, 0), no_body));
    const wb_entity rope = tie(WB_JOINT_KIND_SLIDE, crate);
    joint(rope).max = 10;
    const auto expect = [&](int32_t phase) {
        EXPECT_EQ(under(0, 0.5), phase == WB_CONTACT_PHASE_BEGIN ? Ids{part} : Ids{});
        const auto events = run(3);
        ASSERT_EQ(events.size(), 1U);
        EXPECT_EQ(events[0].phase, phase);
        EXPECT_EQ(under(0, 0.5).empty(), phase == WB_CONTACT_PHASE_END);
    };
    expect(WB_CONTACT_PHASE_BEGIN);
    for (const wb_type tag : {WB_DISABLED, WB_ABSTRACT}) {
        ASSERT_OK(wb_add(world(), crate, tag, nullptr));
        expect(WB_CONTACT_PHASE_END);
        // The plugin Prefabs passes Abstract on to the children.
        for (const wb_entity each : {crate, part}) ASSERT_OK(wb_remove(world(), each, tag));
        expect(WB_CONTACT_PHASE_BEGIN);
    }
    ASSERT_OK(wb_cluster_set_active(world(), 1, 0));
    expect(WB_CONTACT_PHASE_END);
    ASSERT_OK(wb_cluster_set_active(world(), 1, 1));
    expect(WB_CONTACT_PHASE_BEGIN);
    ASSERT_OK(wb_unload(world(), crate));
    expect(WB_CONTACT_PHASE_END);
    EXPECT_FALSE(joint(rope).broken);
}

TEST_F(Motion, DestroyingTheLastShapesStillEndsTheirContact) {
    floor();
    box(at(0, 0.5F));
    run(1);
    ASSERT_OK(wb_world_clear(world()));
    const auto events = run(3);
    ASSERT_EQ(events.size(), 1U);
    EXPECT_EQ(events[0].phase, WB_CONTACT_PHASE_END);
}

TEST_F(Motion, JointsHoldDistances) {
    const auto hang = [&](int32_t kind, float x, float y) { return tie(kind, place(at(x, y), dynamic_body)); };
    const auto reach = [&](wb_entity of) { return std::hypot(x(joint(of).a), y(joint(of).a)); };
    const wb_entity pivot = hang(WB_JOINT_KIND_PIVOT, 1, 0), pin = hang(WB_JOINT_KIND_PIN, 3, -4),
                    rope = hang(WB_JOINT_KIND_SLIDE, 0, 0);
    const wb_entity groove = hang(WB_JOINT_KIND_GROOVE, 0, 0), spring = hang(WB_JOINT_KIND_SPRING, 0, -1),
                    thread = hang(WB_JOINT_KIND_PIN, 0, -1);
    joint(pivot).anchor_a[0] = -1;
    joint(rope).max = 2;
    joint(groove).groove_end[0] = 3;
    joint(groove).groove_end[1] = -4;
    joint(spring).length = 1;
    joint(spring).stiffness = 9.81F;
    joint(spring).damping = 5;
    joint(thread).break_force = 9;
    run(300);
    EXPECT_NEAR(reach(pivot), 1, 0.05);
    EXPECT_EQ(joint(pin).length, 5);
    EXPECT_NEAR(reach(pin), 5, 0.02);
    EXPECT_NEAR(reach(rope), 2, 0.01);
    EXPECT_NEAR(joint(rope).force, 9.81, 0.01);
    EXPECT_NEAR(x(joint(groove).a), 3, 0.01);
    EXPECT_NEAR(reach(spring), 2, 0.1);
    EXPECT_TRUE(joint(thread).broken);
    EXPECT_GT(reach(thread), 100);
}

TEST_F(Motion, JointsHoldAngles) {
    weightless();
    const auto wheel = [&](int32_t kind, float spin, wb_entity other = 0) {
        const wb_entity entity = place(at(0, 0), dynamic_body);
        body(entity).angular_velocity = spin;
        return tie(kind, entity, other);
    };
    const wb_entity motor = wheel(WB_JOINT_KIND_MOTOR, 0), weak = wheel(WB_JOINT_KIND_MOTOR, 0),
                    gear = wheel(WB_JOINT_KIND_GEAR, 0, joint(motor).a);
    const wb_entity limit = wheel(WB_JOINT_KIND_ROTARY_LIMIT, 5), spring = wheel(WB_JOINT_KIND_ROTARY_SPRING, 0);
    const wb_entity free = wheel(WB_JOINT_KIND_RATCHET, 2), caught = wheel(WB_JOINT_KIND_RATCHET, -2);
    joint(motor).rate = joint(weak).rate = 4;
    joint(weak).max_force = 0.1F;
    joint(gear).ratio = -0.3F;
    joint(gear).angle = 0.5F;
    joint(limit).max = 8; // More than a turn.
    joint(spring).angle = 1;
    joint(spring).stiffness = 10;
    joint(spring).damping = 3;
    joint(free).pitch = joint(caught).pitch = 0.5F;
    run(150);
    EXPECT_NEAR(body(joint(motor).a).angular_velocity, 4, 1e-3);
    EXPECT_NEAR(body(joint(weak).a).angular_velocity, 0.5, 1e-3);
    EXPECT_NEAR(angle(joint(gear).a), 0.5 - 0.3 * 10, 0.01);
    EXPECT_NEAR(angle(joint(spring).a), 1, 0.01);
    EXPECT_EQ(body(joint(free).a).angular_velocity, 2);
    EXPECT_GT(angle(joint(caught).a), -0.05);
    EXPECT_NEAR(angle(joint(limit).a), 8 - 2 * pi, 0.5);
}

TEST_F(Motion, AGearWakesWhereItFellAsleep) {
    ASSERT_OK(wb_cluster_register(world(), 1));
    zone.cluster = 1;
    const wb_entity crank = place(at(0, 0), kinematic_body), wheel = place(at(0, 0), dynamic_body);
    body(crank).angular_velocity = 10;
    joint(tie(WB_JOINT_KIND_GEAR, wheel, crank)).ratio = 0.3F;
    run(60);
    ASSERT_OK(wb_cluster_set_active(world(), 1, 0));
    run(2);
    ASSERT_OK(wb_cluster_set_active(world(), 1, 1));
    run(1);
    EXPECT_NEAR(body(wheel).angular_velocity, 3, 1e-3);
}

TEST_F(Motion, JoinedBodiesTouchOnlyIfAsked) {
    const wb_entity rope = tie(WB_JOINT_KIND_SLIDE, ball(at(0, 0)), ball(at(0.5F, 0)));
    joint(rope).max = 5;
    EXPECT_EQ(run(1).size(), 0U);
    joint(rope).collide = 1;
    EXPECT_EQ(run(1).size(), 1U);
}

} // namespace apptest::physics::motion
