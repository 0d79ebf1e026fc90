// Changes made inside observers: queued, applied in order, bounded, or refused.
#include "observer.hpp"

using namespace wbtest;

namespace {

// Runs `body` inside an observer, and returns the status of the outer call.
wb_status inside_observer(const World &world, const std::function<void()> &body) {
    const wb_entity speaker = world.spawn();
    observe(world, WB_ON_TRIGGER, SAID, [&](const wb_notice &) { body(); });
    return wb_trigger(world, speaker, SAID, nullptr);
}

wb_world_config limited_to(uint32_t changes) {
    wb_world_config settings = config();
    settings.cascade_limit = changes;
    return settings;
}

} // namespace

TEST(Cascade, ChangesWaitForTheCallbackAndThenApplyInOrder) {
    const World world;
    const wb_entity entity = world.spawn({Health{1}});
    std::vector<float> seen;
    observe(world, WB_ON_SET, HEALTH, [&](const wb_notice &) {
        seen.push_back(world.get<Health>(entity).points);
        if (seen.size() == 1) world.set(entity, Health{4});
    });
    EXPECT_OK(inside_observer(world, [&] {
        world.set(entity, Health{2});
        world.set(entity, Health{3});
        EXPECT_EQ(world.get<Health>(entity).points, 1);
    }));
    EXPECT_EQ(seen, (std::vector<float>{2, 3, 4}));
}

TEST(Cascade, EveryKindOfChangeCanBeQueued) {
    const World world;
    EXPECT_OK(wb_cluster_register(world, 1));
    const Ids e = world.spawn_many(6, {HEALTH, POSITION});
    const wb_entity far = world.spawn({}, in_cluster(1));
    world.link(e[0], LIKES, e[1]);
    wb_entity copy = 0;
    Ids hit;
    observe(world, WB_ON_TRIGGER, DAMAGED, collect(hit));
    EXPECT_OK(inside_observer(world, [&] {
        EXPECT_OK(wb_add_many(world, e.data(), 2, ENEMY, nullptr, 0));
        EXPECT_OK(wb_remove_many(world, e.data(), 2, POSITION));
        EXPECT_OK(wb_set_enabled(world, e[0], HEALTH, 0));
        EXPECT_OK(wb_link_many(world, e.data(), 2, TARGETS, &e[2], 1));
        EXPECT_OK(wb_unlink(world, e[0], LIKES, 0));
        EXPECT_OK(wb_trigger(world, e[3], DAMAGED, nullptr));
        EXPECT_OK(wb_clone(world, e[3], nullptr, &copy));
        EXPECT_OK(wb_unload(world, e[4]));
        EXPECT_OK(wb_destroy(world, e[5]));
        EXPECT_OK(wb_cluster_clear(world, 1));
        EXPECT_TRUE(world.alive(e[4]) && world.alive(e[5]) && world.alive(far) && hit.empty());
    }));
    EXPECT_EQ(matches(query(world, {WB_WITH(ENEMY), WB_WITH(TARGETS), WB_WITHOUT(LIKES)})), (Ids{e[0], e[1]}));
    EXPECT_EQ(matches(query(world, {WB_WITH(HEALTH)})), (Ids{e[1], e[2], e[3], copy}));
    EXPECT_EQ(matches(query(world, {WB_WITH(POSITION)})), (Ids{e[2], e[3], copy}));
    EXPECT_EQ(hit, Ids{e[3]});
    EXPECT_FALSE(world.alive(far));
}

TEST(Cascade, ANewEntityHasItsIdAtOnceAndCopiesOfItsValuesLater) {
    const World world;
    const wb_entity parent = world.spawn();
    wb_entity child = 0;
    EXPECT_OK(inside_observer(world, [&] {
        Name name{world.string("spark")};
        child = world.spawn({name});
        EXPECT_OK(wb_value_release(world, NAME, &name));
        EXPECT_FALSE(world.has(child, NAME));
        world.link(child, WB_CHILD_OF, parent);
    }));
    EXPECT_EQ(world.text(world.get<Name>(child).text), "spark");
    EXPECT_EQ(world.sources(WB_CHILD_OF, parent), Ids{child});
}

TEST(Cascade, AComponentQueuedForAddingCanBeDisabledAtOnce) {
    const World world;
    wb_entity entity = 0;
    EXPECT_OK(inside_observer(world, [&] {
        entity = world.spawn({HEALTH});
        EXPECT_OK(wb_set_enabled(world, entity, HEALTH, 0));
    }));
    EXPECT_TRUE(world.has(entity, HEALTH));
    EXPECT_EQ(wb_is_enabled(world, entity, HEALTH), 0U);
}

TEST(Cascade, ArgumentsAreCheckedAtOnce) {
    const World world;
    const wb_entity entity = world.spawn();
    EXPECT_OK(inside_observer(world, [&] {
        EXPECT_FAILS(wb_add(world, entity_at(77, 1), ENEMY, nullptr), WB_ERROR_DEAD, "");
        EXPECT_FAILS(wb_add(world, entity, 999, nullptr), WB_ERROR_TYPE, "999");
    }));
}

TEST(Cascade, AChangeToAnEntityThatDiedMeanwhileIsDropped) {
    const World world;
    const Ids pair = world.spawn_many(2, {ENEMY});
    observe(world, WB_ON_REMOVE, ENEMY, [&](const wb_notice &notice) {
        world.set(notice.entity, Name{world.string("late")});
        world.link(pair[1], TARGETS, notice.entity);
        world.destroy(notice.entity);
    });
    EXPECT_OK(wb_destroy(world, pair[0]));
    EXPECT_EQ(wb_target(world, pair[1], TARGETS), 0U);
    EXPECT_FALSE(world.has(world.spawn(), NAME));
}

TEST(Cascade, AQueuedChangeThatFailsIsReportedAndTheRestApply) {
    const World world;
    const Ids pair = world.spawn_many(2);
    const wb_status status = inside_observer(world, [&] {
        world.link(pair[0], WB_CHILD_OF, pair[1]);
        world.link(pair[1], WB_CHILD_OF, pair[0]);
        world.add(pair[1], ENEMY);
    });
    EXPECT_FAILS(status, WB_PARTIAL_CASCADE, "ChildOf");
    EXPECT_TRUE(world.has(pair[1], ENEMY));
}

TEST(Cascade, ARunawayIsStoppedAndTheWorldGoesOn) {
    const World world(limited_to(100));
    const wb_observer echo = observe(world, WB_ON_SET, HEALTH, [&](const wb_notice &notice) {
        world.set(notice.entity, HEALTH);
        world.set(notice.entity, HEALTH);
    });
    const wb_entity entity = world.spawn();
    EXPECT_FAILS(wb_set(world, entity, HEALTH, nullptr), WB_PARTIAL_CASCADE, "cascade_limit");
    EXPECT_OK(wb_observer_destroy(echo));
    EXPECT_OK(wb_set(world, entity, HEALTH, nullptr));
}

TEST(Cascade, ARunawayThatGrowsTheWorldIsStoppedToo) {
    const World world(limited_to(100));
    observe(world, WB_ON_ADD, ENEMY, [&](const wb_notice &) { world.spawn_many(2, {ENEMY}); });
    EXPECT_FAILS(wb_add(world, world.spawn(), ENEMY, nullptr), WB_PARTIAL_CASCADE, "cascade_limit");
    EXPECT_LT(world.info().entity_count, 1000U);
    EXPECT_EQ(matches(query(world, {WB_WITHOUT(ENEMY)})), Ids{});
}

TEST(Cascade, AChainAsLongAsTheWorldAndAWideBulkCallAreNoRunaways) {
    const World world(limited_to(10));
    const Ids chain = world.spawn_many(5000);
    observe(world, WB_ON_ADD, STUNNED, [&](const wb_notice &notice) {
        if (notice.entity != chain.back()) world.add(chain[slot_of(notice.entity) + 1], STUNNED);
    });
    observe(world, WB_ON_ADD, ENEMY, [&](const wb_notice &notice) {
        for (const wb_type type : {POSITION, VELOCITY, HEALTH}) world.add(notice.entity, type);
    });
    world.add(chain[0], STUNNED);
    EXPECT_OK(wb_add_many(world, chain.data(), chain.size(), ENEMY, nullptr, 0));
    EXPECT_EQ(matches(query(world, {WB_WITH(STUNNED), WB_WITH(HEALTH)})).size(), chain.size());
}

TEST(Cascade, WhatWouldPullTheWorldAwayIsRefused) {
    const World world(config(WB_WORLD_OPEN_TYPES));
    const wb_type_desc late = named_type("Late", WB_CATEGORY_EVENT);
    EXPECT_OK(inside_observer(world, [&] {
        for (const wb_status status :
             {wb_world_destroy(world), wb_world_trim(world), wb_world_freeze(world),
              wb_register_all(world, &late, 1, nullptr), wb_cluster_register(world, 1), wb_cluster_free(world, 0),
              wb_cluster_set_active(world, 0, 0), wb_chunk_register(world, 5, 0, WB_OWNER_SELF),
              wb_chunk_set_cluster(world, 0, 0), wb_chunk_set_owner(world, 0, WB_OWNER_OTHER), wb_chunk_free(world, 0),
              wb_type_set_hooks(world, HEALTH, nullptr)}) {
            EXPECT_EQ(status, WB_ERROR_BUSY);
        }
    }));
}

TEST(Cascade, AnObserverMayLoopAndUseAnotherWorld) {
    const World world;
    const World other;
    const Ids enemies = world.spawn_many(3, {ENEMY});
    EXPECT_OK(inside_observer(world, [&] {
        const wb_query all = query(world, {WB_WITH(ENEMY)});
        EXPECT_OK(wb_query_destroy_entities(all));
        EXPECT_EQ(visit(all), enemies);
        EXPECT_TRUE(other.has(other.spawn({ENEMY}), ENEMY));
    }));
    EXPECT_FALSE(world.alive(enemies[2]));
}
