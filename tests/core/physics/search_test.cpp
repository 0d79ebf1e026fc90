// Ray casts, overlaps and characters.
#include "physics/lab.hpp"

#include <random>

namespace apptest::physics::search {

struct Search : testing::Test, Lab {};

TEST_F(Search, ARayListsWhatItEntersNearestFirst) {
    const wb_entity far = box(at(8, 0), no_body), near = ball(at(4, 0)), ghost = ball(at(2, 0), no_body);
    ball(at(0, 0)); // The ray starts in it.
    shape(ghost).sensor = 1;
    shape(far).category = 2;
    const uint64_t before = hash_of(world());
    const auto hits = list<Hit>("raycast", 0, 0, 10, 0);
    ASSERT_EQ(hits.size(), 2U);
    EXPECT_TRUE(hits[0].entity == near && hits[0].body == near && hits[1].entity == far);
    EXPECT_FLOAT_EQ(hits[0].fraction, 0.35F);
    EXPECT_FLOAT_EQ(hits[1].point[0], 7.5F);
    EXPECT_FLOAT_EQ(hits[1].normal[0], -1);
    EXPECT_EQ(list<Hit>("raycast", 0, 0, 10, 0, 0, 2).at(0).entity, far);
    EXPECT_EQ(list<Hit>("raycast", 0, 0, 10, 0, 0, 1, true).at(0).entity, ghost);
    EXPECT_EQ(list<Hit>("raycast", 3, 1, 10, 1).size(), 0U);
    EXPECT_EQ(list<Hit>("raycast", 3, 1, 10, 1, 0.6).size(), 2U);
    const auto nearest = list<Hit>("raycast_many", Numbers{10, 0, 0, 0, 0, 5, 3, 5, 0, 0, 10, 0});
    ASSERT_EQ(nearest.size(), 3U);
    EXPECT_TRUE(nearest[0].entity == far && nearest[2].entity == near);
    EXPECT_TRUE(nearest[1].entity == 0 && nearest[1].fraction == 1 && nearest[1].point[0] == 3);
    EXPECT_EQ(hash_of(world()), before);
}

TEST_F(Search, OverlapsTestTheShapesAndNotTheirBoxes) {
    const wb_entity disc = ball(at(0, 0)), diamond = box(at(3, 0, pi / 4), no_body);
    const wb_entity pill = figure(at(6, 0), no_body, 0.5F, {0, 0, 1, 0});
    EXPECT_EQ(under(0.45, 0.45), Ids{});
    EXPECT_EQ(under(3.7, 0), Ids{diamond});
    EXPECT_EQ(list<wb_entity>("overlap_circle", 1.4, 0, 0.95), (Ids{disc, diamond}));
    EXPECT_EQ(list<wb_entity>("overlap_circle", 1.4, 0, 0.85), Ids{});
    EXPECT_EQ(list<wb_entity>("overlap_box", 3, 0, 6, 0), (Ids{disc, diamond, pill}));
    EXPECT_EQ(list<wb_entity>("overlap_box", 3, 0, 6, 0.1, pi / 4), Ids{diamond});
    EXPECT_EQ(list<wb_entity>("overlap_box", 7.9, 0.9, 1, 1), Ids{}); // Corner to corner.
    EXPECT_EQ(list<wb_entity>("overlap_box", 7.8, 0.8, 1, 1), Ids{pill});
}

TEST_F(Search, SeesEveryChangeWithoutAStep) {
    const wb_entity parent = place(at(10, 0)), crate = box(at(0, 0), no_body);
    const auto expect_at = [&](double x) { EXPECT_EQ(under(x, 0), Ids{crate}) << x; };
    expect_at(0);
    local(crate) = at(2, 0);
    expect_at(2);
    shape(crate).offset[0] = 2;
    expect_at(4);
    adopt(parent, crate);
    expect_at(14);
    wb_checkpoint mark = 0;
    ASSERT_OK(wb_checkpoint_create(world(), nullptr, &mark));
    local(parent) = at(20, 0);
    expect_at(24);
    ASSERT_OK(wb_remove(world(), parent, LOCAL));
    expect_at(4);
    ASSERT_OK(wb_restore(world(), mark, 0));
    expect_at(14);
    ASSERT_OK(wb_unlink(world(), crate, WB_CHILD_OF, 0));
    expect_at(4);
    ASSERT_OK(wb_set_enabled(world(), crate, SHAPE, 0));
    EXPECT_EQ(under(4, 0), Ids{});
    ASSERT_OK(wb_set_enabled(world(), crate, SHAPE, 1));
    expect_at(4);
    ASSERT_OK(wb_destroy(world(), crate));
    EXPECT_EQ(under(4, 0), Ids{});
}

// The distance from a point to a turned box, found without the module.
double distance(const Lab &lab, wb_entity box, double x, double y) {
    const double turn = lab.angle(box), dx = x - lab.x(box), dy = y - lab.y(box), radius = lab.shape(box).radius;
    const double along = std::abs(dx * std::cos(turn) + dy * std::sin(turn)) - lab.shape(box).size[0] / 2 + radius;
    const double across = std::abs(dy * std::cos(turn) - dx * std::sin(turn)) - lab.shape(box).size[1] / 2 + radius;
    return std::hypot(std::max(along, 0.0), std::max(across, 0.0)) - radius;
}

TEST_F(Search, ACrowdOfRoundedBoxesTouchesWhereTheirOutlinesDo) {
    std::mt19937 random(3);
    const auto unit = [&] { return static_cast<float>(random() % 1000) / 1000; };
    Ids boxes;
    for (int i = 0; i < 60; i++) {
        const float x = 10 * unit(), y = 10 * unit();
        boxes.push_back(box(at(x, y, 7 * unit()), i % 3 ? kinematic_body : no_body, 2, 1));
        shape(boxes.back()).radius = 0.4F;
    }
    std::vector<std::pair<wb_entity, wb_entity>> found, expected;
    for (const Contact &contact : run(1)) found.emplace_back(contact.a, contact.b);
    for (size_t a = 0; a < boxes.size(); a++) {
        const double c = std::cos(angle(boxes[a])), s = std::sin(angle(boxes[a])), x0 = x(boxes[a]), y0 = y(boxes[a]);
        for (size_t b = a + 1; b < boxes.size(); b++) {
            if ((a % 3 == 0 && b % 3 == 0) || distance(*this, boxes[b], x0, y0) > 1.1) continue;
            double gap = 1; // Two such boxes are nearest at a corner of one core, unless the cores cross.
            for (const double u : {-0.6, -0.3, 0.0, 0.3, 0.6}) {
                for (const double v : {-0.1, 0.1}) {
                    const double cb = std::cos(angle(boxes[b])), sb = std::sin(angle(boxes[b]));
                    gap = std::min(
                        {gap, distance(*this, boxes[b], x0 + u * c - v * s, y0 + u * s + v * c) - 0.4,
                         distance(*this, boxes[a], x(boxes[b]) + u * cb - v * sb, y(boxes[b]) + u * sb + v * cb) -
                             0.4});
                }
            }
            if (gap <= 0.0025) expected.emplace_back(boxes[a], boxes[b]);
        }
    }
    EXPECT_GT(expected.size(), 50U);
    EXPECT_EQ(found, expected);
}

TEST_F(Search, ACharacterLandsWalksOverSeamsAndStopsAtWalls) {
    for (int x = 0; x < 10; x++) box(at(x, -0.5F), no_body);
    figure(at(8, 0), no_body, 0, {0, 0, 0, 9});
    box(at(8, 5), no_body, 4, 1);
    const wb_entity hero = box(at(0, 30), kinematic_body, 1, 2);
    EXPECT_FALSE(slide(hero, 0, -1).on_ground);
    EXPECT_TRUE(slide(hero, 0, -100).on_ground);
    EXPECT_NEAR(y(hero), 1, 0.003);
    for (int i = 0; i < 50; i++) {
        const Movement step = slide(hero, 0.1, -0.16);
        EXPECT_TRUE(step.on_ground && !step.on_wall && step.ground_normal[1] == 1) << i;
    }
    EXPECT_NEAR(x(hero), 5, 1e-3);
    EXPECT_TRUE(slide(hero, 50, 0).on_wall);
    const Movement jump = slide(hero, 0, 50);
    EXPECT_TRUE(jump.on_ceiling && !jump.on_ground);
    EXPECT_NEAR(x(hero), 7.5, 0.003);
    EXPECT_NEAR(y(hero), 3.5, 0.003);
}

TEST_F(Search, ACharacterClimbsOnlyGentleSlopesAndJumpsThroughPlatforms) {
    floor();
    figure(at(2, 0), no_body, 0, {0, 0, 10, 0, 10, 5});
    figure(at(-2, 0), no_body, 0, {0, 0, -2, 0, -2, 6});
    const wb_entity platform = box(at(0, 3), no_body, 2, 0.2F), hero = ball(at(0, 0.5F), kinematic_body);
    shape(platform).one_way[1] = 1;
    for (int i = 0; i < 50; i++) slide(hero, -0.1, -0.02);
    EXPECT_NEAR(y(hero), 0.5, 0.01);
    local(hero) = at(0, 0.5F);
    EXPECT_EQ(slide(hero, 0, 2.6).moved[1], 2.6F);
    EXPECT_FALSE(slide(hero, 0, -0.1).on_ground); // It is still inside.
    slide(hero, 0, 2);
    EXPECT_EQ(slide(hero, 0, -5).ground, platform);
    slide(hero, 6, 0);
    for (int i = 0; i < 20; i++) slide(hero, 0, -0.3);
    EXPECT_NEAR(x(hero), 6, 1e-4);
    EXPECT_TRUE(slide(hero, 2, 0).on_ground);
    EXPECT_NEAR(y(hero), 3.559, 0.01);
}

TEST_F(Search, ARisingOneWayPlatformCatchesAndLiftsACharacterHoweverItIsMoved) {
    const wb_entity lift = box(at(0, 0), kinematic_body, 4, 0.2F), hero = box(at(0, 0), kinematic_body);
    shape(lift).one_way[1] = 1;
    for (const bool by_velocity : {true, false}) {
        for (const float speed : {0.2F, 1.0F, 6.0F}) {
            for (int start = 0; start < 8; start++) {
                SCOPED_TRACE(testing::Message() << by_velocity << ", " << speed << ", " << start);
                local(lift) = at(0, 0);
                local(hero) = at(0, 1 + 0.03F * static_cast<float>(start));
                body(lift).velocity[1] = by_velocity ? speed : 0;
                for (int i = 0; i < 30; i++) {
                    slide(hero, 0, -0.1);
                    if (!by_velocity) local(lift).position[1] += speed / 60;
                    run(1);
                }
                EXPECT_EQ(slide(hero, 0, -0.1).ground, lift);
                EXPECT_NEAR(y(hero) - y(lift), 0.6, 0.01);
                EXPECT_FALSE(slide(hero, 0, 0.05).on_ground);
            }
        }
    }
}

TEST_F(Search, ACharacterThatJumpsOnlyHalfThroughAPlatformFallsBack) {
    const wb_entity platform = box(at(0, 0), no_body, 4, 0.2F), hero = box(at(0, -1), kinematic_body);
    shape(platform).one_way[1] = 1;
    for (int i = 0; i < 30; i++) {
        EXPECT_FALSE(slide(hero, 0, i < 15 ? 0.1 : -0.1).on_ground);
        run(1);
    }
    EXPECT_NEAR(y(hero), -1, 1e-4);
}

} // namespace apptest::physics::search
