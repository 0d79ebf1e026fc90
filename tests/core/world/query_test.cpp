// Which entities a query's terms match, and calls over all of its matches.
#include "observer.hpp"

using namespace wbtest;

namespace {

wb_status try_query(wb_world world, const Terms &terms) {
    const wb_query_desc desc = query_desc(terms);
    wb_query handle = 0;
    return wb_query_create(world, &desc, &handle);
}

wb_term any(wb_type type, uint32_t group = 0) {
    return term(type, WB_TERM_ANY, 0, 0, group);
}

} // namespace

TEST(Query, MatchesWhenAllTermsDoInSlotOrder) {
    const World world;
    const wb_entity still = world.spawn({POSITION});
    const wb_entity mover = world.spawn({POSITION, VELOCITY});
    const wb_entity enemy = world.spawn({POSITION, VELOCITY, ENEMY});
    const wb_entity bare = world.spawn();
    EXPECT_EQ(matches(query(world, {})), (Ids{still, mover, enemy, bare}));
    EXPECT_EQ(matches(query(world, {WB_WRITE(POSITION), WB_READ(VELOCITY)})), (Ids{mover, enemy}));
    EXPECT_EQ(matches(query(world, {WB_READ(VELOCITY), WB_WITHOUT(ENEMY)})), Ids{mover});
    EXPECT_EQ(matches(query(world, {WB_WITHOUT(VELOCITY)})), (Ids{still, bare}));
    EXPECT_EQ(matches(query(world, {WB_WITH(ENEMY), WB_WITHOUT(ENEMY)})), Ids{});
}

TEST(Query, FollowsTheWorldAsItChanges) {
    const World world;
    const wb_query enemies = query(world, {WB_WITH(ENEMY)});
    EXPECT_EQ(matches(enemies), Ids{});
    const Ids crowd = world.spawn_many(10000);
    world.add(crowd[9000], ENEMY);
    EXPECT_EQ(matches(enemies), Ids{crowd[9000]});
    world.add(crowd[5], ENEMY);
    world.destroy(crowd[9000]);
    uint64_t count = 0;
    EXPECT_OK(wb_query_count(enemies, &count));
    EXPECT_EQ(count, 1U);
    EXPECT_EQ(wb_query_matches(enemies, crowd[5]), 1U);
    EXPECT_EQ(wb_query_matches(enemies, crowd[6]), 0U);
    EXPECT_EQ(wb_query_matches(enemies, crowd[9000]), 0U);
}

TEST(Query, ListsNoMoreThanTheCapacityButCountsAll) {
    const World world;
    const Ids entities = world.spawn_many(100);
    Ids out(3);
    uint32_t count = 0;
    EXPECT_OK(wb_query_entities(query(world, {}), out.data(), 2, &count));
    EXPECT_EQ(out, (Ids{entities[0], entities[1], 0}));
    EXPECT_EQ(count, 100U);
}

TEST(Query, NeedsOneTypeOfEachAnyGroup) {
    const World world;
    const wb_entity both_groups = world.spawn({VELOCITY, ENEMY});
    const wb_entity first_group = world.spawn({POSITION, VELOCITY});
    world.spawn({STUNNED});
    EXPECT_EQ(matches(query(world, {any(POSITION), any(VELOCITY)})), (Ids{both_groups, first_group}));
    EXPECT_EQ(matches(query(world, {any(POSITION), any(ENEMY, 9), any(VELOCITY), any(STUNNED, 9)})), Ids{both_groups});
}

TEST(Query, SelectsByKind) {
    const World world;
    const wb_entity unit = world.spawn({}, of_kind(UNIT));
    const wb_entity bullet = world.spawn({}, of_kind(BULLET));
    const wb_entity plain = world.spawn({ENEMY});
    EXPECT_EQ(matches(query(world, {WB_WITH(BULLET)})), Ids{bullet});
    EXPECT_EQ(matches(query(world, {WB_WITH(WB_DEFAULT_KIND)})), Ids{plain});
    EXPECT_EQ(matches(query(world, {WB_WITHOUT(BULLET)})), (Ids{unit, plain}));
    EXPECT_EQ(matches(query(world, {any(UNIT), any(ENEMY)})), (Ids{unit, plain}));
}

TEST(Query, SelectsByClusterAndChunkInSlotOrder) {
    const World world;
    EXPECT_OK(wb_cluster_register(world, 1));
    EXPECT_OK(wb_cluster_register(world, 2));
    const Ids each = {world.spawn({}, in_cluster(2)), world.spawn(), world.spawn({}, in_cluster(1))};
    EXPECT_EQ(visit(query(world, {}, 0, {1, 2, 1})), (Ids{each[0], each[2]}));
    EXPECT_EQ(visit(query(world, {}, 0, {}, {2, 1, 2, 900})), (Ids{each[1], each[2]}));
    EXPECT_EQ(visit(query(world, {}, 0, {1, 2}, {1, 2})), Ids{each[2]});
}

TEST(Query, SkipsDisabledAndAbstractEntitiesUnlessAsked) {
    const World world;
    const wb_entity plain = world.spawn({POSITION});
    const wb_entity disabled = world.spawn({POSITION, WB_DISABLED});
    const wb_entity prefab = world.spawn({POSITION, WB_ABSTRACT});
    EXPECT_EQ(matches(query(world, {WB_READ(POSITION)})), Ids{plain});
    EXPECT_EQ(matches(query(world, {}, WB_QUERY_DISABLED)), (Ids{plain, disabled}));
    EXPECT_EQ(matches(query(world, {}, WB_QUERY_ABSTRACT)), (Ids{plain, prefab}));
    EXPECT_EQ(matches(query(world, {WB_WITH(WB_DISABLED)})), Ids{disabled});
    EXPECT_EQ(matches(query(world, {WB_WITH(WB_ABSTRACT)})), Ids{prefab});
}

TEST(Query, TreatsADisabledComponentAsAbsentUnlessAsked) {
    const World world;
    const wb_entity on = world.spawn({HEALTH});
    const wb_entity off = world.spawn({HEALTH});
    const wb_entity none = world.spawn();
    const wb_query healthy = query(world, {WB_READ(HEALTH)});
    EXPECT_EQ(matches(healthy), (Ids{on, off}));
    EXPECT_OK(wb_set_enabled(world, off, HEALTH, 0));
    EXPECT_EQ(matches(healthy), Ids{on});
    EXPECT_EQ(matches(query(world, {WB_WITHOUT(HEALTH)})), (Ids{off, none}));
    EXPECT_EQ(matches(query(world, {term(HEALTH, WB_TERM_READ, WB_TERM_WITH_DISABLED)})), (Ids{on, off}));
    EXPECT_EQ(matches(query(world, {term(HEALTH, WB_TERM_WITH, WB_TERM_ONLY_DISABLED)})), Ids{off});
    EXPECT_EQ(matches(query(world, {term(HEALTH, WB_TERM_WITHOUT, WB_TERM_WITH_DISABLED)})), Ids{none});
    EXPECT_OK(wb_set_enabled(world, off, HEALTH, 1));
    EXPECT_EQ(matches(healthy), (Ids{on, off}));
}

TEST(Query, MatchesRelationsWithOrWithoutATarget) {
    const World world;
    const Ids e = world.spawn_many(4);
    for (const wb_type relation : {TARGETS, LIKES}) {
        const wb_query at_first = query(world, {term(relation, WB_TERM_WITH, 0, e[0])});
        world.link(e[2], relation, e[0]);
        world.link(e[3], relation, e[1]);
        EXPECT_EQ(matches(query(world, {WB_WITH(relation)})), (Ids{e[2], e[3]}));
        EXPECT_EQ(matches(at_first), Ids{e[2]});
        EXPECT_EQ(matches(query(world, {term(relation, WB_TERM_WITHOUT, 0, e[0])})), (Ids{e[0], e[1], e[3]}));
        world.link(e[3], relation, e[0]);
        EXPECT_EQ(matches(at_first), (Ids{e[2], e[3]}));
    }
}

TEST(Query, ARelationsColumnIsItsTargetOrAListOfThem) {
    const World world;
    const Ids e = world.spawn_many(3);
    world.link(e[0], TARGETS, e[1]);
    world.link(e[0], LIKES, e[2]);
    world.link(e[0], LIKES, e[1]);
    const Loop loop(query(world, {WB_READ(TARGETS), WB_READ(LIKES)}));
    const wb_batch *batch = loop.next();
    ASSERT_NE(batch, nullptr);
    EXPECT_EQ(item<wb_entity>(batch, 0, 0), e[1]);
    EXPECT_EQ(world.items<wb_entity>(item<wb_list>(batch, 1, 0), WB_ENTITY), (Ids{e[1], e[2]}));
}

TEST(Query, RefusesTermsThatMakeNoSense) {
    const World world;
    EXPECT_FAILS(try_query(world, {WB_READ(999)}), WB_ERROR_TYPE, "999");
    EXPECT_FAILS(try_query(world, {WB_READ(SCORE)}), WB_ERROR_TYPE, "Score");
    EXPECT_FAILS(try_query(world, {WB_READ(BULLET)}), WB_ERROR_TYPE, "Bullet");
    EXPECT_FAILS(try_query(world, {WB_WRITE(TARGETS)}), WB_ERROR_TYPE, "Targets");
    EXPECT_FAILS(try_query(world, {term(POSITION, WB_TERM_CHANGED)}), WB_ERROR_TYPE, "Position is not tracked");
    EXPECT_FAILS(try_query(world, {term(0, WB_TERM_CREATED)}), WB_ERROR_STATE, "WB_WORLD_TRACK_CREATED");
    EXPECT_FAILS(try_query(world, {term(POSITION, 99)}), WB_ERROR_DESCRIPTOR, "op");
    EXPECT_FAILS(try_query(world, {term(POSITION, WB_TERM_WITH, WB_TERM_OPTIONAL)}), WB_ERROR_DESCRIPTOR, "");
    EXPECT_FAILS(try_query(world, {term(POSITION, WB_TERM_WITH, 0, world.spawn())}), WB_ERROR_DESCRIPTOR, "Position");
    EXPECT_OK(try_query(world, Terms(WB_MAX_TERMS, WB_WITH(ENEMY))));
    EXPECT_FAILS(try_query(world, Terms(WB_MAX_TERMS + 1, WB_WITH(ENEMY))), WB_ERROR_DESCRIPTOR, "WB_MAX_TERMS");
}

TEST(WholeQuery, AddsSetsAndRemoves) {
    const World world;
    const Ids enemies = {world.spawn({ENEMY, Health{1}}), world.spawn({ENEMY})};
    const wb_entity other = world.spawn({Health{2}});
    const wb_query all = query(world, {WB_WITH(ENEMY)});
    Ids set;
    observe(world, WB_ON_SET, HEALTH, collect(set));
    const Health five{5};
    EXPECT_OK(wb_query_add(all, HEALTH, &five));
    EXPECT_EQ(world.get<Health>(enemies[0]).points, 1);
    EXPECT_EQ(world.get<Health>(enemies[1]).points, 5);
    EXPECT_OK(wb_query_set(all, HEALTH, &five));
    EXPECT_EQ(world.get<Health>(enemies[0]).points, 5);
    EXPECT_EQ(set, enemies);
    EXPECT_OK(wb_query_remove(all, HEALTH));
    EXPECT_EQ(matches(query(world, {WB_WITH(HEALTH)})), Ids{other});
    EXPECT_FAILS(wb_query_set(all, DAMAGED, nullptr), WB_ERROR_TYPE, "Damaged");
}

TEST(WholeQuery, DestroysAndUnloads) {
    const World world;
    const wb_entity enemy = world.spawn({ENEMY});
    const wb_entity child = world.spawn();
    const wb_entity far = world.spawn({POSITION});
    world.link(child, WB_CHILD_OF, enemy);
    EXPECT_OK(wb_query_destroy_entities(query(world, {WB_WITH(ENEMY)})));
    EXPECT_OK(wb_query_unload(query(world, {WB_WITH(POSITION)})));
    EXPECT_EQ(wb_entity_status(world, child), WB_ENTITY_DEAD);
    EXPECT_EQ(wb_entity_status(world, far), WB_ENTITY_UNLOADED);
}

TEST(WholeQuery, SurvivesAnObserverThatDestroysTheQuery) {
    const World world;
    world.spawn_many(3, {ENEMY, HEALTH});
    const wb_query all = query(world, {term(HEALTH, WB_TERM_CHANGED)});
    observe(world, WB_ON_REMOVE, ENEMY, [&](const wb_notice &) { wb_query_destroy(all); });
    EXPECT_OK(wb_query_destroy_entities(all));
    EXPECT_EQ(world.info().entity_count, 0U);
}
