// The standard plugin "Transform".
#include "plugins/game.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <random>
#include <set>

namespace apptest::transform {

using wbtest::query;
using wbtest::visit;
using Point = std::array<float, 3>;
using Floats = std::vector<float>;
constexpr float QUARTER_TURN = 1.5707964f;

struct Transforms : testing::Test {
    wb_world world() const {
        return game.world();
    }

    wb_entity spawn(float x, wb_entity parent = 0) const {
        const wb_local_transform value{{x, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};
        const void *values[] = {&value};
        wb_entity entity = 0;
        EXPECT_OK(wb_spawn(world(), nullptr, &local, values, 1, &entity));
        EXPECT_OK(parent ? wb_link(world(), entity, WB_CHILD_OF, parent) : WB_OK);
        return entity;
    }

    wb_local_transform &edit(wb_entity entity) const {
        return *static_cast<wb_local_transform *>(wb_mut(world(), entity, local));
    }

    template <class... Arguments> Point ask(const char *method, const Arguments &...arguments) const {
        Point point{};
        EXPECT_OK(transform(method, arguments..., point.data(), &point[1], &point[2]));
        return point;
    }

    const float *matrix(wb_entity entity) const {
        return static_cast<const wb_world_transform *>(wb_get(world(), entity, global))->matrix;
    }

    // The world transform's position after one more frame.
    Point place(wb_entity entity) const {
        EXPECT_OK(wb_app_step(game, 1));
        return {matrix(entity)[12], matrix(entity)[13], matrix(entity)[14]};
    }

    static wb_argument entities(const Ids &list) {
        return argument(WB_ENTITY, list.data(), list.size());
    }

    Game game;
    Methods transform{game, "Transform"};
    wb_type local = game.type("LocalTransform");
    wb_type global = game.type("WorldTransform");
};

template <class A> testing::AssertionResult is_near(const A &a, const A &b) {
    for (size_t i = 0; i < a.size(); i++) {
        if (a.size() == b.size() && std::fabs(a[i] - b[i]) < 1e-4) continue;
        return testing::AssertionFailure() << testing::PrintToString(a) << " is not " << testing::PrintToString(b);
    }
    return testing::AssertionResult(a.size() == b.size());
}

TEST_F(Transforms, AChildIsScaledRotatedAndMovedByItsAncestors) {
    const wb_entity hand = spawn(1); // Before its parent in slot order.
    const wb_entity body = spawn(10);
    ASSERT_OK(wb_link(world(), hand, WB_CHILD_OF, spawn(2, body)));
    edit(body) = {{10, 0, 0}, {0, 0, 3, 3}, {2, 2, 2}}; // A quarter turn about z, not normalized.
    const Point point = place(hand);
    EXPECT_NEAR(point[0], 10, 1e-5);
    EXPECT_NEAR(point[1], 6, 1e-5);
    EXPECT_EQ(point[2], 0);
}

TEST_F(Transforms, OnlyWhatChangedAndWhatHangsFromItIsRecomputed) {
    const wb_entity root = spawn(1);
    const wb_entity left = spawn(1, root);
    const wb_entity leaf = spawn(1, left);
    spawn(1, root);
    spawn(1);
    const wb_query written = query(world(), {term(global, WB_TERM_CHANGED)});
    place(root);
    EXPECT_EQ(visit(written).size(), 5u);
    place(root);
    EXPECT_EQ(visit(written), Ids{});
    edit(left).position[0] = 5;
    EXPECT_EQ(place(leaf)[0], 7);
    EXPECT_EQ(visit(written), (Ids{left, leaf}));
}

TEST_F(Transforms, ANewParentOrNoneTakesEffect) {
    const wb_entity child = spawn(1, spawn(10));
    const wb_entity other = spawn(20);
    EXPECT_EQ(place(child)[0], 11);
    ASSERT_OK(wb_link(world(), child, WB_CHILD_OF, other));
    EXPECT_EQ(place(child)[0], 21);
    ASSERT_OK(wb_remove(world(), other, local));
    EXPECT_EQ(place(child)[0], 1);
    EXPECT_FALSE(wb_has(world(), other, global));
    ASSERT_OK(wb_link(world(), child, WB_CHILD_OF, spawn(30)));
    EXPECT_EQ(place(child)[0], 31);
    ASSERT_OK(wb_unlink(world(), child, WB_CHILD_OF, 0));
    EXPECT_EQ(place(child)[0], 1);
}

TEST_F(Transforms, ADeepChainNeedsNoRecursionInEitherSlotOrder) {
    for (const bool is_reversed : {false, true}) {
        const wb_local_transform step{{1, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};
        const void *values[] = {&step};
        const uint32_t stride = 0;
        Ids chain(100000);
        ASSERT_OK(wb_spawn_many(world(), nullptr, &local, values, &stride, 1, chain.data(), chain.size()));
        if (is_reversed) std::reverse(chain.begin(), chain.end());
        ASSERT_OK(wb_link_many(world(), &chain[1], chain.size() - 1, WB_CHILD_OF, chain.data(), chain.size() - 1));
        EXPECT_EQ(place(chain.back())[0], 100000);
        edit(chain[0]).position[0] = 2;
        EXPECT_EQ(ask("position", chain.back())[0], 100001);
        EXPECT_EQ(items_of<float>(transform.ask<wb_argument>("position_many", entities(chain)))[299997], 100001);
        EXPECT_EQ(place(chain.back())[0], 100001);
    }
}

// With few changes among many children the update walks, and with many it sweeps.
TEST_F(Transforms, AnyNumberOfChangesRecomputesExactlyTheirDescendantsToTheBitsOfThePose) {
    std::mt19937 random(1);
    const auto number = [&] { return static_cast<float>(random() % 200) / 100 - 1; };
    Ids all;
    for (int i = 0; i < 1000; i++) all.push_back(spawn(1));
    std::shuffle(all.begin(), all.end(), random);
    for (size_t i = 20; i < all.size(); i++) ASSERT_OK(wb_link(world(), all[i], WB_CHILD_OF, all[random() % i]));
    const wb_query written = query(world(), {term(global, WB_TERM_CHANGED)});
    place(all[0]);
    visit(written);
    for (const int changes : {900, 1, 2, 1, 3, 1, 5, 1, 30, 2, 1}) {
        std::set<wb_entity> expected;
        for (int change = 0; change < changes; change++) {
            const size_t i = 1 + random() % (all.size() - 1);
            if (random() % 3) {
                edit(all[i]) = {{number(), number(), number()}, {number(), number(), number(), number()}, {1, -1, 2}};
            } else {
                ASSERT_OK(wb_unlink(world(), all[i], WB_CHILD_OF, 0));
                ASSERT_OK(wb_link(world(), all[i], WB_CHILD_OF, all[random() % i]));
            }
            expected.insert(all[i]);
        }
        place(all[0]);
        for (const wb_entity entity : all) {
            if (expected.count(wb_target(world(), entity, WB_CHILD_OF))) expected.insert(entity);
            ASSERT_EQ(ask("position", entity), (Point{matrix(entity)[12], matrix(entity)[13], matrix(entity)[14]}));
        }
        EXPECT_EQ(visit(written), Ids(expected.begin(), expected.end())) << changes;
    }
}

TEST_F(Transforms, AnUpdateThatRunsOutOfMemoryLeavesTheRestToTheNext) {
    const wb_entity root = spawn(0);
    wb_entity leaf = root;
    for (int i = 0; i < 50; i++) leaf = spawn(1, leaf);
    int allowed = 0;
    for (wb_status status = WB_PARTIAL_CASCADE; status == WB_PARTIAL_CASCADE; allowed++) {
        game.memory.fail_after(allowed / 4);
        status = transform("update");
        game.memory.stop_failing();
        ASSERT_LT(allowed, 1000);
    }
    EXPECT_GT(game.memory.failures(), 5);
    EXPECT_EQ(matrix(leaf)[12], 50);
}

TEST_F(Transforms, WhatAnUpdateLeavesUndoneIsRolledBackToo) {
    const wb_entity root = spawn(0);
    place(root);
    const wb_entity leaf = spawn(1, spawn(1, root));
    for (int allowed = 0, failed = 1; failed; allowed++) {
        edit(root).position[0] = static_cast<float>(allowed);
        game.memory.fail_after(allowed);
        failed = transform("update") != WB_OK;
        game.memory.stop_failing();
        wb_checkpoint mark = 0;
        ASSERT_OK(wb_checkpoint_create(world(), nullptr, &mark));
        for (int run = 0; run < 2; run++) {
            EXPECT_EQ(place(leaf)[0], allowed + 2);
            ASSERT_OK(wb_restore(world(), mark, 0));
        }
        // More children, so that the next update needs more memory.
        for (int i = 0; i < 20 << std::min(allowed, 8); i++) spawn(1, root);
    }
    EXPECT_GT(game.memory.failures(), 1);
}

TEST_F(Transforms, AChildWaitsForAnUnloadedParentAndFollowsTravel) {
    const wb_entity root = spawn(10);
    const wb_entity child = spawn(1, root);
    const std::string level = saved(world());
    place(child);
    ASSERT_OK(wb_unload(world(), root));
    edit(child).position[0] = 2;
    EXPECT_EQ(place(child)[0], 11);
    EXPECT_FAILS(transform("position", child), WB_ERROR_UNLOADED, std::to_string(root));
    ASSERT_OK(add_level(game, "again", [](wb_world) {}, level));
    game.go("again");
    edit(root).position[0] = 20;
    EXPECT_EQ(place(child)[0], 21);
}

TEST_F(Transforms, PosesAreReadAndSetInTheWorldWithoutAnUpdate) {
    const wb_entity body = spawn(0);
    const wb_entity hand = spawn(1, body);
    edit(body).position[2] = 7;
    ASSERT_OK(transform("place_2d", body, 10, 0, QUARTER_TURN, 2));
    EXPECT_TRUE(is_near(ask("position", hand), {10, 2, 7}));
    EXPECT_TRUE(is_near(ask("scale", hand), {2, 2, 1}));
    EXPECT_TRUE(is_near(ask("rotation", hand), {0, 0, std::sqrt(0.5f)}));
    EXPECT_TRUE(is_near(ask("to_world", hand, 1, 1, 0), {8, 4, 7}));
    EXPECT_TRUE(is_near(ask("to_local", hand, 8, 4, 0), {1, 1, -7}));
    ASSERT_OK(transform("set_position", hand, 3, 4));
    EXPECT_TRUE(is_near(place(hand), {3, 4, 0}));
    const Floats targets{1, 2, 3, 4, 5, 6};
    ASSERT_OK(transform("set_position_many", entities({hand, body}), targets));
    EXPECT_TRUE(is_near(items_of<float>(transform.ask<wb_argument>("position_many", entities({hand, body}))), targets));
}

TEST_F(Transforms, AnglesAreTheWorldsUnderAMirroredParentToo) {
    const wb_entity body = spawn(0);
    const wb_entity hand = spawn(1, body);
    ASSERT_OK(transform("set_angle", body, 0.5));
    edit(body).scale[1] = -1;
    for (int step = -40; step <= 40; step++) {
        const float angle = 0.3f * static_cast<float>(step);
        ASSERT_OK(transform("set_angle", hand, angle));
        place(hand);
        EXPECT_NEAR(matrix(hand)[0], std::cos(angle), 1e-6);
        EXPECT_NEAR(matrix(hand)[1], std::sin(angle), 1e-6);
        EXPECT_NEAR(transform.ask<float>("angle", hand), std::atan2(std::sin(angle), std::cos(angle)), 1e-6);
    }
    EXPECT_TRUE(is_near(items_of<float>(transform.ask<wb_argument>("angle_many", entities({body}))), {0.5}));
    EXPECT_TRUE(is_near(ask("scale", hand), {1, -1, 1}));
}

TEST_F(Transforms, ReparentingKeepsTheWholeMatrix) {
    const wb_entity ship = spawn(0);
    const wb_entity dock = spawn(0);
    const wb_entity crate = spawn(0, ship);
    edit(ship) = {{1, 2, 3}, {1, 2, 3, 4}, {2, 2, 2}};
    edit(dock) = {{-4, 0, 1}, {-3, 1, 0, 2}, {0.5, -0.5, 0.5}};
    edit(crate) = {{0, 1, 1}, {0, 1, 1, 5}, {-1, 2, 3}};
    place(crate);
    const Floats before(matrix(crate), matrix(crate) + 16);
    for (const wb_entity parent : {dock, wb_entity{0}, ship}) {
        ASSERT_OK(transform("reparent", crate, parent));
        place(crate);
        EXPECT_EQ(wb_target(world(), crate, WB_CHILD_OF), parent);
        EXPECT_TRUE(is_near(Floats(matrix(crate), matrix(crate) + 16), before));
    }
}

TEST_F(Transforms, BadArgumentsAreNamedAndChangeNothing) {
    const wb_entity flat = spawn(1);
    const wb_entity child = spawn(1, flat);
    const wb_entity root = spawn(2);
    const wb_entity leaf = spawn(3, root);
    const wb_entity bare = apptest::spawn(world());
    const wb_entity dead = spawn(0);
    edit(flat).scale[0] = 0;
    ASSERT_OK(wb_destroy(world(), dead));
    const uint64_t hash = hash_of(world());
    EXPECT_FAILS(transform("position", dead), WB_ERROR_DEAD, std::to_string(dead));
    EXPECT_FAILS(transform("place_2d", dead, 0, 0), WB_ERROR_DEAD, std::to_string(dead));
    EXPECT_FAILS(transform("position_many", entities({root, bare})), WB_ERROR_MISSING, "LocalTransform");
    EXPECT_FAILS(transform("set_position", root, NAN, 0), WB_ERROR_ARGUMENT, "position");
    EXPECT_FAILS(transform("set_angle", root, INFINITY), WB_ERROR_ARGUMENT, "`angle`");
    EXPECT_FAILS(transform("set_position_many", entities({root}), Floats(6)), WB_ERROR_ARGUMENT, "2 positions");
    EXPECT_FAILS(transform("set_position_many", entities({root, child}), Floats(6)), WB_ERROR_RANGE, "scale of 0");
    EXPECT_FAILS(transform("to_local", flat, 0, 0), WB_ERROR_RANGE, std::to_string(flat));
    EXPECT_FAILS(transform("reparent", root, leaf), WB_ERROR_CYCLE, std::to_string(root));
    EXPECT_FAILS(transform("reparent", leaf, dead), WB_ERROR_DEAD, std::to_string(dead));
    EXPECT_EQ(hash_of(world()), hash);
}

TEST_F(Transforms, AChangeThatWasPendingAtACheckpointIsAppliedAfterTheRestore) {
    const wb_entity root = spawn(1);
    const wb_entity child = spawn(1, root);
    place(child);
    edit(root).position[0] = 5;
    wb_checkpoint mark = 0;
    ASSERT_OK(wb_checkpoint_create(world(), nullptr, &mark));
    EXPECT_EQ(place(child)[0], 6);
    ASSERT_OK(wb_restore(world(), mark, 0));
    EXPECT_EQ(place(child)[0], 6);
}

TEST_F(Transforms, UpdateCanBeCalledBetweenFramesAndSeesADisabledComponent) {
    const wb_entity entity = spawn(3, spawn(1));
    ASSERT_OK(wb_set_enabled(world(), entity, local, 0));
    ASSERT_OK(transform("update"));
    EXPECT_EQ(matrix(entity)[12], 4);
}

TEST_F(Transforms, AWorldTransformThatWasRemovedComesBackRight) {
    const wb_entity root = spawn(10);
    const wb_entity child = spawn(1, root);
    ASSERT_EQ(place(child)[0], 11);
    for (const wb_entity entity : {root, child}) {
        ASSERT_OK(wb_remove(world(), entity, global));
        EXPECT_EQ(place(entity)[0], entity == root ? 10 : 11);
    }
}

TEST_F(Transforms, ARemovalThatWasSavedBeforeItsUpdateIsNotMissed) {
    const wb_entity root = spawn(10);
    const wb_entity child = spawn(1, root);
    ASSERT_EQ(place(child)[0], 11);
    ASSERT_OK(wb_remove(world(), root, local));
    const std::string file = saved(world());
    ASSERT_OK(wb_load(world(), file.data(), file.size(), nullptr, nullptr));
    EXPECT_EQ(place(child)[0], 1);
    EXPECT_FALSE(wb_has(world(), root, global));
}

TEST_F(Transforms, ItsTypesCannotBeRedefined) {
    const wb_entity entity = spawn(1);
    const wb_field_desc fields[] = {field("x", 0, WB_F32)};
    const wb_type_desc small = data_type("wb.WorldTransform", WB_CATEGORY_COMPONENT, 4, fields, WB_TYPE_TRACKED);
    EXPECT_FAILS(wb_redefine(world(), &small, 1, nullptr, 0, nullptr), WB_ERROR_TYPE, "wb.WorldTransform is sealed");
    EXPECT_EQ(place(entity)[0], 1);
}

TEST_F(Transforms, AUsersTypeOfTheSameNameIsAnotherType) {
    const wb_entity entity = spawn(1);
    const wb_field_desc fields[] = {field("x", 0, WB_F32)};
    const wb_type_desc own = data_type("WorldTransform", WB_CATEGORY_COMPONENT, 4, fields);
    wb_type id = 0;
    ASSERT_OK(wb_register_all(world(), &own, 1, &id));
    EXPECT_EQ(wb_type_find(world(), "WorldTransform"), id);
    EXPECT_EQ(wb_type_find(world(), "wb.WorldTransform"), global);
    EXPECT_NE(id, global);
    EXPECT_EQ(place(entity)[0], 1);
}

} // namespace apptest::transform
