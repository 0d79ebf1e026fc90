// Random operations on Worldbit and on a naive model must agree. Every run uses the same seeds; for others, add
// --gtest_random_seed=N, or --gtest_shuffle --gtest_repeat=N.
#include "lockstep.hpp"

using namespace wbtest;

namespace {

// Observers of every event of every type, some of which change the world in turn.
std::vector<ObserverSpec> many_observers() {
    std::vector<ObserverSpec> all = {{0, UNIT, {}, WB_OBSERVE_STREAMING}, {0, HEALTH}, {0, LIKES}};
    for (const wb_type type : components) {
        all.insert(all.end(), {{WB_ON_ADD, type}, {WB_ON_SET, type}, {WB_ON_REMOVE, type, {}, type % 2}});
    }
    for (const wb_type type : tags) all.insert(all.end(), {{WB_ON_ADD, type}, {WB_ON_REMOVE, type}});
    for (const wb_type type : relations) {
        all.insert(all.end(), {{WB_ON_RELATION_SET, type}, {WB_ON_RELATION_REMOVE, type, {}, type % 2}});
    }
    const auto heal = [](const Notice &seen) { return Change{Change::SET, {seen.entity}, HEALTH, 5}; };
    const auto stun = [](const Notice &seen) { return Change{Change::ADD, {seen.entity}, STUNNED}; };
    const auto despair = [](const Notice &seen) { return Change{Change::DESTROY, {seen.entity}}; };
    const auto shoot = [](const Notice &) { return Change{Change::SPAWN, Ids(1), BULLET, 7, 0, 0, {NAME, ENEMY}}; };
    all.insert(all.end(), {{WB_ON_ADD, ENEMY, {WB_WITHOUT(POSITION)}, 0, heal},
                           {WB_ON_REMOVE, POSITION, {}, 0, stun},
                           {WB_ON_RELATION_REMOVE, TARGETS, {WB_READ(HEALTH)}, 0, despair},
                           {WB_ON_TRIGGER, DAMAGED, {WB_WITHOUT(NAME)}, 0, shoot}});
    return all;
}

// Returns how many notices were compared.
size_t compare(uint32_t seeds, uint32_t steps, uint32_t largest_spawn, const std::vector<ObserverSpec> &observers,
               const std::vector<Lockstep::Step> &repertoire = world_steps()) {
    const bool varied = GTEST_FLAG_GET(random_seed) || GTEST_FLAG_GET(shuffle);
    const uint32_t first = varied ? testing::UnitTest::GetInstance()->random_seed() * 100U : 0;
    size_t notices = 0;
    for (uint32_t seed = first; seed < first + seeds && !testing::Test::HasFailure(); seed++) {
        SCOPED_TRACE("seed " + std::to_string(seed));
        Lockstep test(seed + largest_spawn, repertoire, observers);
        test.largest_spawn = largest_spawn;
        test.run(steps);
        notices += test.notices_compared;
        EXPECT_OK(wb_world_destroy(test.world));
        EXPECT_EQ(test.allocator.live_blocks(), 0);
    }
    return notices;
}

} // namespace

TEST(Model, AgreesWithoutObservers) {
    compare(8, 1000, 80, {});
}

TEST(Model, AgreesWithObserversThatChangeTheWorld) {
    EXPECT_GT(compare(16, 1000, 20, many_observers()), 10000U);
}

TEST(Model, AgreesWhenOnlyAFewTypesAreObserved) {
    EXPECT_GT(compare(8, 1000, 30, {{WB_ON_REMOVE, NAME}, {WB_ON_RELATION_REMOVE, LIKES}}), 100U);
}

TEST(Model, AgreesWhenKindsOutgrowChunks) {
    compare(2, 160, 5000, {});
}

TEST(Model, AgreesAcrossRollbacksAndReloads) {
    EXPECT_GT(compare(8, 800, 40, {{WB_ON_REMOVE, NAME}, {WB_ON_ADD, HEALTH}}, rollback_steps()), 100U);
}

TEST(Model, AgreesAcrossZonesTransfersAndDeltas) {
    EXPECT_GT(compare(10, 800, 30, {{WB_ON_REMOVE, NAME}, {WB_ON_ADD, HEALTH}}, streaming_steps()), 100U);
}
