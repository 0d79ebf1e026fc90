// Clusters, chunks and chosen entities, loaded in place and as new.
#include "saving.hpp"

using namespace wbtest;

TEST(Zone, IsUnloadedAndLoadedAgainWhileLinksIntoItStay) {
    const World world;
    const Scene scene(world);
    const Bytes whole = save(world);
    const Bytes zone = save(world, cluster_scope(3));
    ASSERT_OK(wb_cluster_unload(world, 3));
    EXPECT_EQ(world.targets(scene.hero, TARGETS), Ids{scene.chest});
    EXPECT_EQ(load(world, zone).loaded, 1u);
    load(world, zone);
    scene.expect_in(world);
    EXPECT_EQ(world.sources(LIKES, scene.hero), Ids{scene.chest});
    EXPECT_EQ(save(world), whole);
}

TEST(Zone, NeverRevivesADestroyedIdAndLeavesNewcomersAlone) {
    const World world;
    const Ids old = world.spawn_many(4, {Position{1, 1}});
    const Bytes bytes = save(world, chunk_scope(0));
    world.destroy(old[1]);
    world.destroy(old[2]);
    const wb_entity heir = world.spawn({Position{5, 5}});
    world.set(old[0], Position{2, 2});
    world.add(old[0], ENEMY);
    const Report report = load(world, bytes);
    EXPECT_EQ((Ids{report.loaded, report.destroyed}), (Ids{2, 2}));
    EXPECT_FALSE(world.alive(old[1]) || world.alive(old[2]));
    EXPECT_EQ(world.get<Position>(heir).x, 5);
    EXPECT_EQ(world.get<Position>(old[0]).x, 1);
    EXPECT_FALSE(world.has(old[0], ENEMY));
}

TEST(Zone, GetsTheTargetDeathsThatItMissed) {
    const World world;
    ASSERT_OK(wb_cluster_register(world, 1));
    const wb_entity doomed = world.spawn();
    const wb_entity friendly = world.spawn();
    const Ids zone = world.spawn_many(3, {POSITION}, in_cluster(1));
    world.link(zone[0], LIKES, doomed);
    world.link(zone[0], LIKES, friendly);
    world.link(zone[1], OWNED_BY, doomed);
    world.link(zone[2], WB_CHILD_OF, zone[1]);
    const Bytes bytes = save(world, cluster_scope(1));
    ASSERT_OK(wb_cluster_unload(world, 1));
    world.destroy(doomed);
    world.spawn();
    load(world, bytes);
    EXPECT_EQ(world.targets(zone[0], LIKES), Ids{friendly});
    EXPECT_EQ(wb_entity_status(world, zone[1]), WB_ENTITY_DEAD);
    EXPECT_EQ(wb_entity_status(world, zone[2]), WB_ENTITY_DEAD);
}

TEST(Zone, IsRefusedIfItWouldCloseACycleWithTheWorld) {
    const World world;
    const Ids pair = world.spawn_many(2);
    world.link(pair[0], WB_CHILD_OF, pair[1]);
    const Bytes bytes = save(world, chosen({pair[0]}));
    world.remove(pair[0], WB_CHILD_OF);
    world.link(pair[1], WB_CHILD_OF, pair[0]);
    const Bytes before = save(world);
    EXPECT_FAILS(try_load(world, bytes), WB_ERROR_CYCLE, "ancestor");
    EXPECT_EQ(save(world), before);
}

TEST(Zone, IsRefusedWhereOtherEntitiesHoldItsSlots) {
    const World source;
    source.destroy(source.spawn({}, of_kind(UNIT)));
    source.spawn({}, of_kind(UNIT));
    const Bytes bytes = save(source, chunk_scope(0));
    const World older;
    older.spawn({}, of_kind(UNIT));
    EXPECT_FAILS(try_load(older, bytes), WB_ERROR_EXISTS, "as new");
    const World other;
    other.destroy(other.spawn({}, of_kind(BULLET)));
    EXPECT_FAILS(try_load(other, bytes), WB_ERROR_EXISTS, "Bullet");
}

TEST(Zone, BringsItsClusterItsDeadAndItsUnloadedIdsToAWorldThatLacksThem) {
    const World server;
    ASSERT_OK(wb_cluster_register(server, 5));
    const Ids ids = server.spawn_many(100, {POSITION}, in_cluster(5));
    server.destroy(ids[3]);
    ASSERT_OK(wb_unload(server, ids[4]));
    const Bytes bytes = save(server, cluster_scope(5));
    const World client(config(WB_WORLD_DEPENDENT));
    load(client, bytes);
    EXPECT_EQ(wb_entity_status(client, ids[4]), WB_ENTITY_UNLOADED);
    auto chunk = sized<wb_chunk_info>();
    ASSERT_OK(wb_chunk_describe(client, 0, &chunk));
    EXPECT_EQ((Indexes{chunk.cluster, chunk.owner, chunk.loaded_count}), (Indexes{5, WB_OWNER_OTHER, 98}));
    const World heir;
    load(heir, bytes);
    EXPECT_EQ(save(heir, cluster_scope(5)), bytes);
    EXPECT_EQ(heir.spawn_many(5000, {}, in_cluster(5)), server.spawn_many(5000, {}, in_cluster(5)));
}

TEST(Zone, ThatWasFreedStaysFreed) {
    const World world;
    ASSERT_OK(wb_cluster_register(world, 1));
    world.spawn_many(10, {POSITION}, in_cluster(1));
    const Bytes bytes = save(world, cluster_scope(1));
    ASSERT_OK(wb_cluster_free(world, 1));
    EXPECT_EQ(load(world, bytes).destroyed, 10u);
    EXPECT_EQ(world.info().entity_count, 0u);
}

TEST(Zone, FollowsItsChunkToAnotherCluster) {
    const World world;
    ASSERT_OK(wb_cluster_register(world, 1));
    const wb_entity entity = world.spawn({POSITION});
    const Bytes bytes = save(world, chunk_scope(0));
    ASSERT_OK(wb_chunk_unload(world, 0));
    ASSERT_OK(wb_chunk_set_cluster(world, 0, 1));
    load(world, bytes);
    EXPECT_EQ(matches(query(world, {term(POSITION, WB_TERM_READ)}, 0, {1})), Ids{entity});
}

TEST(Zone, IsReportedToObserversThatAskAndToChangeTerms) {
    const World world;
    const Ids ids = world.spawn_many(2, {HEALTH});
    const Bytes bytes = save(world, chunk_scope(0));
    ASSERT_OK(wb_chunk_unload(world, 0));
    const wb_query added = query(world, {term(HEALTH, WB_TERM_ADDED)});
    Ids heard;
    const Reaction on_add = [&](const wb_notice &notice) {
        EXPECT_EQ(notice.reason, WB_REASON_LOAD);
        heard.push_back(notice.entity);
    };
    observe(world, WB_ON_ADD, HEALTH, on_add, {}, WB_OBSERVE_STREAMING);
    observe(world, WB_ON_ADD, HEALTH, collect(heard));
    load(world, bytes);
    EXPECT_EQ(heard, ids);
    EXPECT_EQ(visit(added), ids);
}

TEST(Zone, LoadsInsideALoopWhichDoesNotVisitIt) {
    const World world;
    ASSERT_OK(wb_cluster_register(world, 1));
    const wb_entity resident = world.spawn({POSITION});
    world.spawn({POSITION}, in_cluster(1));
    const Bytes bytes = save(world, cluster_scope(1));
    ASSERT_OK(wb_cluster_unload(world, 1));
    const Loop loop(query(world, {term(POSITION, WB_TERM_WRITE)}));
    load(world, bytes);
    EXPECT_EQ(loop.rest(), Ids{resident});
}

TEST(ChosenEntities, AreSavedOnceInAnyOrderAndLoadedWithoutTheirNeighbours) {
    const World world;
    const Ids ids = world.spawn_many(5000, {Position{1, 1}});
    const Bytes bytes = save(world, chosen({ids[4500], ids[7], ids[4500]}));
    EXPECT_EQ(bytes, save(world, chosen({ids[7], ids[4500]})));
    for (const size_t i : {7, 8, 4500}) world.set(ids[i], Position{2, 2});
    EXPECT_EQ(load(world, bytes).loaded, 2u);
    EXPECT_EQ(world.get<Position>(ids[7]).x + world.get<Position>(ids[4500]).x, 2);
    EXPECT_EQ(world.get<Position>(ids[8]).x, 2);
    ASSERT_OK(wb_unload(world, ids[7]));
    wb_bytes handle = 0;
    const wb_save_desc unloaded = chosen(ids);
    EXPECT_FAILS(wb_save(world, &unloaded, &handle), WB_ERROR_UNLOADED, std::to_string(ids[7]));
    EXPECT_EQ(load(world, save(world, chosen({}))).loaded, 0u);
}

TEST(AsNew, RewritesLinksAndEntityFieldsAmongTheCopies) {
    const World world;
    Scene scene(world);
    const Scene original = scene;
    const Report report = load(world, save(world), how(WB_LOAD_AS_NEW));
    ASSERT_EQ(report.ids.size(), 3u);
    for (wb_entity *entity : {&scene.hero, &scene.pet, &scene.chest}) *entity = report.ids.at(*entity);
    EXPECT_NE(scene.hero, original.hero);
    scene.expect_in(world);
    original.expect_in(world);
    EXPECT_EQ(world.targets(scene.chest, LIKES), Ids{scene.hero}) << "an unloaded entity is an outsider";
}

TEST(AsNew, AChildWithoutItsParentNeverPointsAtAStranger) {
    const World source;
    const wb_entity parent = source.spawn();
    const wb_entity child = source.spawn({Bag{{}, 0, parent}});
    source.link(child, WB_CHILD_OF, parent);
    source.link(child, LIKES, parent);
    const World busy;
    ASSERT_EQ(busy.spawn_many(100)[0], parent);
    const wb_entity copy = load(busy, save(source, chosen({child})), how(WB_LOAD_AS_NEW)).ids.at(child);
    EXPECT_TRUE(busy.alive(copy));
    EXPECT_FALSE(busy.has(copy, WB_CHILD_OF) || busy.has(copy, LIKES));
    EXPECT_EQ(busy.get<Bag>(copy).owner, 0u);
}

TEST(AsNew, KeepsLivingOutsidersOnRequestAndSortsTheTargets) {
    const World world;
    const Ids ids = world.spawn_many(4);
    world.set(ids[0], Bag{{}, 0, ids[2]});
    for (const wb_entity target : ids) world.link(ids[0], LIKES, target);
    world.link(ids[0], WB_CHILD_OF, ids[3]);
    const Bytes bytes = save(world, chosen({ids[0], ids[1]}));
    world.destroy(ids[3]);
    const auto copies = load(world, bytes, how(WB_LOAD_AS_NEW | WB_LOAD_KEEP_OUTSIDERS)).ids;
    const wb_entity copy = copies.at(ids[0]);
    EXPECT_EQ(world.targets(copy, LIKES), (Ids{copy, ids[2], copies.at(ids[1])}));
    EXPECT_EQ(world.get<Bag>(copy).owner, ids[2]);
    EXPECT_FALSE(world.has(copy, WB_CHILD_OF));
}

TEST(AsNew, APrefabBringsItsDescendantsIntoTheChosenCluster) {
    const World world;
    ASSERT_OK(wb_cluster_register(world, 2));
    const Ids family = world.spawn_many(4, {POSITION});
    world.link(family[0], WB_CHILD_OF, family[1]);
    world.link(family[1], WB_CHILD_OF, family[2]);
    const Bytes prefab = save(world, chosen({family[2]}, WB_SAVE_CHILDREN));
    const auto copies = load(world, prefab, how(WB_LOAD_AS_NEW | WB_LOAD_IN_CLUSTER, 2)).ids;
    EXPECT_EQ(matches(query(world, {}, 0, {2})).size(), 3u);
    EXPECT_EQ(wb_target(world, copies.at(family[0]), WB_CHILD_OF), copies.at(family[1]));
}

TEST(AsNew, RegistersTheSavedClustersAndLeavesResourcesAlone) {
    const World source;
    Scene scene(source);
    const World world;
    const auto copies = load(world, save(source), how(WB_LOAD_AS_NEW)).ids;
    for (wb_entity *entity : {&scene.hero, &scene.pet, &scene.chest}) *entity = copies.at(*entity);
    scene.expect_in(world);
    EXPECT_EQ(static_cast<const Score *>(wb_resource_get(world, SCORE))->value, 10);
}

TEST(AsNew, ALargeChurnedWorldKeepsEveryValue) {
    const World source;
    churn(source, 4, 40000);
    const World world;
    churn(world, 5, 5000);
    const auto copies = load(world, save(source), how(WB_LOAD_AS_NEW)).ids;
    ASSERT_EQ(copies.size(), source.info().loaded_count);
    for (const auto &[old_id, new_id] : copies) {
        ASSERT_EQ(listed<wb_type>(wb_entity_types, world, new_id), listed<wb_type>(wb_entity_types, source, old_id));
        if (!source.has(old_id, POSITION)) continue;
        ASSERT_EQ(world.get<Position>(new_id).x, source.get<Position>(old_id).x);
    }
}

TEST(AsNew, ADependentWorldWithoutAChunkRefusesAndStaysAsItWas) {
    const World source;
    const Scene scene(source);
    const World client(config(WB_WORLD_DEPENDENT));
    ASSERT_OK(wb_chunk_register(client, 0, 0, WB_OWNER_SELF));
    const Bytes before = save(client);
    EXPECT_FAILS(try_load(client, save(source), how(WB_LOAD_AS_NEW)), WB_ERROR_FULL, "dependent");
    EXPECT_EQ(save(client), before);
}

TEST(AnyScope, OpensInAnEmptyWorldByAdoptingItsTypes) {
    const World source;
    const Scene scene(source);
    const Ids pet{scene.pet};
    for (const wb_save_desc &desc : {scope(WB_SNAPSHOT_WORLD), scope(WB_SNAPSHOT_IDS), cluster_scope(0),
                                     cluster_scope(3), chunk_scope(1), chosen(pet)}) {
        const Bare tool;
        const Bytes bytes = save(source, desc);
        load(tool, bytes, how(WB_LOAD_ADOPT_UNKNOWN));
        // The pet's parent is unseen, so their chunk was ceded.
        if (desc.scope == WB_SNAPSHOT_ENTITIES) {
            ASSERT_OK(wb_chunk_set_owner(tool, 0, WB_OWNER_SELF));
        }
        EXPECT_EQ(save(tool, desc), bytes) << "scope " << desc.scope;
    }
}

TEST(Zone, NewsOfFewDeathsOrOfManyReachesTheLinksToThem) {
    for (const int later_lives : {0, 1, 500}) {
        const World server;
        ASSERT_OK(wb_cluster_register(server, 1));
        const wb_entity hunter = server.spawn();
        const wb_entity prey = server.spawn({}, in_cluster(1));
        const wb_entity pal = server.spawn({}, in_cluster(1));
        server.link(hunter, LIKES, prey);
        server.link(hunter, LIKES, pal);
        const World client;
        load(client, save(server, cluster_scope(0)));
        server.destroy(prey);
        for (int life = 0; life < later_lives; life++) server.destroy(server.spawn({}, in_cluster(1)));

        load(client, save(server, cluster_scope(1)));

        EXPECT_EQ(client.targets(hunter, LIKES), Ids{pal}) << later_lives;
    }
}
