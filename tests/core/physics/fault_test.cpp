// Bad values are named, and never reach one of Chipmunk's assertions or warnings.
#include "physics/lab.hpp"

#include <cstring>
#include <random>

namespace apptest::physics::fault {

struct Fault : testing::Test, Lab {
    // The step names the entity and the field, and the other bodies go on.
    void expect(wb_entity entity, const std::string &cause) const {
        const float height = y(bystander);
        EXPECT_FAILS(wb_app_step(*this, 1), WB_PARTIAL_CALLBACK, "entity " + std::to_string(entity) + ": " + cause);
        EXPECT_LT(y(bystander), height);
    }
    void expect_until_gone(wb_entity entity, const std::string &cause) const {
        expect(entity, cause);
        expect(entity, cause);
        EXPECT_OK(wb_destroy(world(), entity));
        run(1);
    }
    template <class T> wb_entity spoil(wb_entity entity, wb_type of, const char *field, T value) const {
        auto info = sized<wb_field_info>();
        EXPECT_OK(wb_field_find(world(), of, field, &info));
        std::memcpy(&edit<char>(entity, of) + info.offset, &value, sizeof value);
        return entity;
    }
    wb_entity bystander = ball(at(1000, 0));
};

TEST_F(Fault, ABadBodyOrShapeIsNamedUntilItIsCorrected) {
    const Local here = at(0, 0);
    expect_until_gone(spoil(box(here), BODY, "mass", 0.0F), "Body.mass is 0");
    expect_until_gone(spoil(box(here), BODY, "moment", -1.0F), "Body.moment is -1");
    expect_until_gone(spoil(box(here), BODY, "velocity[1]", INFINITY), "Body.velocity[1] is inf");
    expect_until_gone(spoil(box(here), BODY, "kind", 3), "Body.kind is 3");
    expect_until_gone(spoil(box(here), LOCAL, "position[0]", NAN), "LocalTransform.position[0] is nan");
    expect_until_gone(spoil(box(here), SHAPE, "kind", -1), "Shape.kind is -1");
    expect_until_gone(spoil(box(here), SHAPE, "size[0]", 0.0F), "Shape.size[0] is 0");
    expect_until_gone(spoil(box(here), SHAPE, "radius", 0.5F), "Shape.radius is 0.5");
    expect_until_gone(spoil(box(here), SHAPE, "friction", -1.0F), "Shape.friction is -1");
    expect_until_gone(spoil(ball(here), SHAPE, "radius", 0.0F), "Shape.radius is 0");
    expect_until_gone(figure(here, no_body, 0, {0, 0, 1}), "Shape.points has 3 numbers");
    expect_until_gone(figure(here, no_body, 0, {1, 1, 1, 1}), "Shape.points has points 0 and 1 in one place");
    expect_until_gone(figure(here, no_body, 0, {0, 0, 1, 1, 2, 2}), "Shape.points encloses no area");
    expect_until_gone(figure(here, no_body, 0, {0, 0, 1, 1, 2, NAN}), "Shape.points[5] is nan");
    expect_until_gone(figure(here, no_body, 0, {0, 0, 4, 0, 1, 1, 0, 4}), "Shape.points is not convex");
    expect_until_gone(figure(here, no_body, 0, {0, 9, 6, -8, -9, 3, 9, 3, -6, -8}), "Shape.points is not convex");
    const wb_entity flat = spoil(place(here), LOCAL, "scale[0]", 0.0F);
    expect_until_gone(adopt(flat, box(here)), "it cannot move, as an ancestor's LocalTransform.scale");
    const wb_entity crate = spoil(box(here), BODY, "mass", -1.0F);
    expect(crate, "Body.mass is -1");
    EXPECT_EQ(y(crate), 0);
    body(crate).mass = 1;
    run(1);
    EXPECT_LT(y(crate), 0);
}

TEST_F(Fault, ABadJointIsNamed) {
    const wb_entity loose = place(at(0, 0), dynamic_body), wall = place(at(0, 0), static_body), bare = place(at(0, 0));
    expect_until_gone(tie(WB_JOINT_KIND_PIN, loose, loose), "Joint.a and Joint.b are the same body");
    expect_until_gone(tie(WB_JOINT_KIND_PIN, wall, place(at(0, 0), static_body)),
                      "neither Joint.a nor Joint.b is a dynamic");
    expect_until_gone(tie(WB_JOINT_KIND_PIN, loose, bare),
                      "Joint.b is entity " + std::to_string(bare) + ", which has no Body");
    expect_until_gone(tie(WB_JOINT_KIND_GROOVE, loose), "Joint.groove_end is at");
    expect_until_gone(tie(WB_JOINT_KIND_RATCHET, loose), "Joint.pitch is 0");
    expect_until_gone(tie(99, loose), "Joint.kind is 99");
    expect_until_gone(spoil(tie(WB_JOINT_KIND_GEAR, loose), JOINT, "ratio", 0.0F), "Joint.ratio is 0");
    expect_until_gone(spoil(tie(WB_JOINT_KIND_SLIDE, loose), JOINT, "min", 1.0F), "Joint.min is 1");
    expect_until_gone(spoil(tie(WB_JOINT_KIND_PIVOT, loose), JOINT, "anchor_a[0]", 1e10F),
                      "Joint.anchor_a is too far out");
    body(loose).fixed_rotation = 1;
    expect_until_gone(tie(WB_JOINT_KIND_MOTOR, loose), "neither Joint.a nor Joint.b can turn");
    const wb_entity rod = tie(WB_JOINT_KIND_PIN, loose, wall);
    ASSERT_OK(wb_destroy(world(), wall));
    expect(rod, "Joint.b is the dead entity " + std::to_string(wall));
    EXPECT_TRUE(joint(rod).broken);
    run(1);
}

TEST_F(Fault, ABodyThatExplodesIsStopped) {
    const wb_entity weight = place(at(1, 0), dynamic_body), spring = tie(WB_JOINT_KIND_SPRING, weight);
    joint(spring).stiffness = 1e9F;
    run(1);
    expect(weight, "Body.velocity grew beyond");
    EXPECT_EQ(body(weight).velocity[0], 0);
    ASSERT_OK(wb_destroy(world(), spring));
    run(1);
}

TEST_F(Fault, BadSettingsAndArgumentsAreNamedAndChangeNothing) {
    const wb_entity bare = place(at(0, 0)), dead = place(at(0, 0));
    ASSERT_OK(wb_destroy(world(), dead));
    body(bystander).mass = 1e-6F;
    const uint64_t before = hash_of(world());
    EXPECT_FAILS(physics("set_gravity", 0, NAN), WB_ERROR_ARGUMENT, "`y` is nan");
    EXPECT_FAILS(physics("apply_force", dead, 1, 1), WB_ERROR_DEAD, std::to_string(dead));
    EXPECT_FAILS(physics("contacts", dead), WB_ERROR_DEAD, std::to_string(dead));
    EXPECT_FAILS(physics("set_velocity", bare, 1, 1), WB_ERROR_MISSING, "Body");
    EXPECT_FAILS(physics("apply_impulse_at", bystander, 1, 1, INFINITY, 0), WB_ERROR_ARGUMENT, "`at_x` is inf");
    EXPECT_FAILS(physics("apply_impulse", bystander, 1e9, 0), WB_ERROR_RANGE, "Body.velocity[0]");
    EXPECT_FAILS(physics("overlap_circle", 0, 0, -1), WB_ERROR_ARGUMENT, "`radius` is -1");
    EXPECT_FAILS(physics("raycast_many", Numbers{0, 0, 1, 1, 0, 0, NAN, 0}), WB_ERROR_ARGUMENT, "`rays[1]`");
    EXPECT_FAILS(physics("move_and_slide", bare, 1, 0), WB_ERROR_MISSING, "no solid Shape");
    EXPECT_FAILS(physics("move_and_slide", bystander, 1e9, 0), WB_ERROR_ARGUMENT, "too small to slide");
    EXPECT_EQ(hash_of(world()), before);
    settings().iterations = 0;
    EXPECT_FAILS(wb_app_step(*this, 1), WB_PARTIAL_CALLBACK, "Physics.iterations is 0");
    EXPECT_EQ(y(bystander), 0);
}

// Scenes of random values, most of them on a coarse grid so that edges and centres coincide, and some extreme.
struct Chaos : Lab {
    explicit Chaos(uint32_t seed) : random(seed) {}

    int32_t below(uint32_t limit) {
        return static_cast<int32_t>(random() % limit);
    }
    float tame() {
        return static_cast<float>(below(9) - 4) / 2;
    }
    // None has the bits of 1, which as half of an id would tie a joint to the bystander.
    float wild() {
        const float extremes[] = {0, NAN, INFINITY, 3e38F, 1e12F, 9e11F, 1e7F, 1e3F, 2e-6F, 2e-9F, 1e-20F, 1e-44F};
        const float size = below(4) ? extremes[below(WB_COUNT(extremes))] : tame();
        return below(4) ? size : -size;
    }
    wb_entity anyone() {
        return all.empty() ? 0 : all[below(all.size())];
    }

    void add() {
        const float x = tame(), y = tame();
        const Local where = at(x, y, below(2) ? 0.7 : below(8) * pi / 4);
        const int32_t kind = below(2) ? dynamic_body : below(4) - 1;
        Numbers points(below(2) ? 4 : 2 * below(5));
        for (float &number : points) number = below(30) ? tame() : wild();
        const wb_entity other = anyone(), entity = below(3) ? figure(where, kind, static_cast<float>(below(2)), points)
                                                            : box(where, kind);
        if (below(4) == 0) wb_link(world(), entity, WB_CHILD_OF, other);
        all.push_back(entity);
        if (below(2)) return;
        Joint value = wb_joint_default();
        value.kind = below(joint_kinds);
        value.b = below(4) ? other : 0;
        value.groove_end[0] = value.pitch = value.anchor_a[1] = tame();
        value.stiffness = value.damping = std::abs(wild());
        EXPECT_OK(wb_add(world(), entity, JOINT, &value));
    }

    // Overwrites four bytes of a value: a float, an enum, half of an id or of a list's token.
    void scribble(void *value, wb_type of) {
        const float number = wild();
        if (value)
            std::memcpy(static_cast<char *>(value) + 4 * below(wb_type_describe(world(), of)->size / 4), &number, 4);
    }
    void meddle() {
        const wb_type types[] = {LOCAL, BODY, SHAPE, JOINT};
        const wb_type of = types[below(4)];
        const wb_entity entity = anyone();
        void *value = wb_mut(world(), entity, of);
        const wb_list points = value && of == SHAPE ? shape(entity).points : 0;
        scribble(value, of);
        if (value && of == SHAPE) shape(entity).points = points;
        auto *lists = static_cast<wb_list *>(wb_resource_mut(world(), type("PhysicsMemory")));
        const int32_t which = below(2);
        const wb_type item = type(which ? "JointMemory" : "ContactMemory");
        uint32_t count = 0;
        auto *first = static_cast<char *>(wb_list_mut(world(), lists + which, item, &count));
        // The first contact is the bystander's own.
        if (count > (which ? 0U : 1U)) scribble(first + (count - 1) * wb_type_describe(world(), item)->size, item);
        if (below(10) == 0) wb_destroy(world(), anyone());
        const char *methods[] = {"raycast", "overlap_box", "apply_impulse_at", "apply_force_at", "move_and_slide"};
        const int32_t method = below(5);
        const float a = wild(), b = tame(), c = wild(), d = tame();
        if (method < 2)
            physics(methods[method], d, a, c, b);
        else if (method < 4)
            physics(methods[method], entity, a, b, c, d);
        else
            physics(methods[method], entity, b, a);
    }

    std::mt19937 random;
    Ids all;
};

TEST(Chaos, NoValueAbortsPrintsOrStopsABystander) {
    const char *more = std::getenv("WB_PHYSICS_SEEDS");
    int clean = 0, faulty = 0;
    testing::internal::CaptureStderr();
    for (int seed = 0; seed < (more ? std::stoi(more) : 40); seed++) {
        Chaos chaos(seed);
        const wb_entity ground = chaos.floor(), bystander = chaos.box(at(-40, 0.5F));
        for (const wb_entity apart : {ground, bystander}) chaos.shape(apart).category = chaos.shape(apart).mask = 2;
        chaos.shape(ground).category = chaos.shape(ground).mask = 3;
        chaos.shape(bystander).friction = 0;
        chaos.body(bystander).velocity[0] = 1;
        for (int frame = 0; frame < 60; frame++) {
            if (frame % 3 == 0) chaos.add();
            chaos.meddle();
            for (const wb_entity entity : chaos.all) {
                if (wb_has(chaos.world(), entity, chaos.SHAPE)) chaos.shape(entity).category &= ~2U;
            }
            const wb_status status = wb_app_step(chaos, 1);
            (status == WB_OK ? clean : faulty)++;
            EXPECT_TRUE(status == WB_OK || (status > 0 && std::strstr(wb_last_error(), ": entity ")))
                << wb_last_error();
            for (const Contact &contact : events_of(chaos)) {
                const float length = std::hypot(contact.normal[0], contact.normal[1]);
                EXPECT_TRUE(contact.phase != WB_CONTACT_PHASE_BEGIN || (std::isfinite(contact.impulse) && length < 2))
                    << seed;
            }
        }
        EXPECT_NEAR(chaos.x(bystander), -39, 1e-3) << seed;
    }
    EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
    EXPECT_GT(clean, 0);
    EXPECT_GT(faulty, 0);
}

} // namespace apptest::physics::fault
