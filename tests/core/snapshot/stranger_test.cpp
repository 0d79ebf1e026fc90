// Links to ids that a world has never seen, as parts and scoped deltas bring them.
#include "allocator.hpp"
#include "saving.hpp"

namespace wbtest::strangers {

wb_scope only(const uint32_t &cluster) {
    return {sizeof(wb_scope), 0, &cluster, 1};
}

uint32_t owner_of(wb_world world, wb_entity entity) {
    auto chunk = sized<wb_chunk_info>();
    EXPECT_OK(wb_chunk_describe(world, slot_of(entity) / WB_CHUNK_SLOTS, &chunk));
    return chunk.owner;
}

// A lord in cluster 0, who is the target of three entities in cluster 1.
struct UnseenTarget : testing::Test {
    UnseenTarget() {
        EXPECT_OK(wb_cluster_register(server, 1));
        lord = server.spawn();
        zone = server.spawn_many(3, {}, in_cluster(1));
        server.link(zone[0], LIKES, lord);
        server.link(zone[0], LIKES, zone[1]);
        server.link(zone[1], TARGETS, lord);
        server.link(zone[2], WB_CHILD_OF, lord);
    }

    void expect_bereaved(const World &world) const {
        EXPECT_EQ(world.targets(zone[0], LIKES), Ids{zone[1]});
        EXPECT_FALSE(world.has(zone[1], TARGETS));
        EXPECT_FALSE(world.alive(zone[2]));
        EXPECT_OK(try_load(world, save(world)));
    }

    const World server;
    wb_entity lord;
    Ids zone;
};

TEST_F(UnseenTarget, IsGivenToNoStrangerEvenAfterASaveAndIsFoundWhenItsZoneComes) {
    const World first;
    load(first, save(server, cluster_scope(1)));
    const World second;
    load(second, save(first));
    for (const World *world : {&first, &second}) {
        EXPECT_NE(world->spawn(), lord);
        load(*world, save(server, cluster_scope(0)));
        EXPECT_EQ(world->sources(WB_CHILD_OF, lord), Ids{zone[2]});
        EXPECT_EQ(owner_of(*world, lord), WB_OWNER_SELF);
    }
}

TEST_F(UnseenTarget, TakesItsChunkFromAWorldThatWouldIssueIt) {
    const wb_entity page = server.spawn();
    server.link(page, WB_CHILD_OF, lord);
    const World world;
    load(world, save(server, chosen({page})));
    EXPECT_EQ(owner_of(world, lord), WB_OWNER_OTHER);
    EXPECT_NE(world.spawn(), lord);
}

TEST_F(UnseenTarget, DiesWhenALaterIdIsCreatedInItsSlot) {
    for (const uint32_t generation : {2, 100000}) {
        const World client(config(WB_WORLD_DEPENDENT));
        load(client, save(server, cluster_scope(1)));
        client.spawn({}, at_id(entity_at(slot_of(lord), generation)));
        expect_bereaved(client);
    }
}

TEST_F(UnseenTarget, LeavesNoLinkBehindWhenMemoryRunsOutAtItsDeath) {
    const wb_place later = at_id(entity_at(slot_of(lord), 2));
    for (int64_t n = 0, failures = 1; failures; n++) {
        Allocator allocator;
        const World client(config(WB_WORLD_DEPENDENT, allocator.get()));
        load(client, save(server, cluster_scope(1)));
        wb_checkpoint sharer = 0;
        ASSERT_OK(wb_checkpoint_create(client, nullptr, &sharer));
        wb_entity born = 0;
        allocator.fail_after(n);
        wb_spawn(client, &later, nullptr, nullptr, 0, &born);
        allocator.stop_failing();
        failures = allocator.failures();
        ASSERT_OK(wb_world_validate(client));
        EXPECT_EQ(client.targets(zone[0], LIKES), (born ? Ids{zone[1]} : Ids{lord, zone[1]}));
    }
}

TEST_F(UnseenTarget, DiesWhenAnObserverCreatesALaterId) {
    const World client(config(WB_WORLD_DEPENDENT));
    load(client, save(server, cluster_scope(1)));
    const Reaction create = [&](const wb_notice &) { client.spawn({}, at_id(entity_at(slot_of(lord), 2))); };
    observe(client, WB_ON_ADD, ENEMY, create);
    client.add(zone[0], ENEMY);
    expect_bereaved(client);
}

TEST_F(UnseenTarget, MayBeSpawnedButNotClonedFromItsOwnChild) {
    const World client(config(WB_WORLD_DEPENDENT));
    load(client, save(server, cluster_scope(1)));
    wb_entity copy = 0;
    for (const wb_place &place : {at_id(lord), at_id(entity_at(slot_of(lord), 2))})
        EXPECT_FAILS(wb_clone(client, zone[2], &place, &copy), WB_ERROR_EXISTS, "spawn");
    client.spawn({}, at_id(lord));
    EXPECT_EQ(client.sources(WB_CHILD_OF, lord), Ids{zone[2]});
}

// Each cluster has a stream of deltas to a replica that starts empty.
struct TwoStreams : UnseenTarget {
    TwoStreams() {
        for (const uint32_t cluster : {0, 1}) {
            const wb_scope within = only(cluster);
            load(client, save(server, cluster_scope(cluster)));
            sent[cluster] = checkpoint(server, &within);
        }
    }

    Bytes next(uint32_t cluster) const {
        Bytes bytes = delta(server, sent[cluster]);
        EXPECT_OK(wb_checkpoint_update(sent[cluster]));
        return bytes;
    }

    const World client{config(WB_WORLD_DEPENDENT)};
    wb_checkpoint sent[2] = {};
};

TEST_F(TwoStreams, KeepALinkThatArrivesBeforeItsTarget) {
    const Bytes late = next(0);
    const wb_entity heir = server.spawn();
    server.link(zone[1], TARGETS, heir);
    ASSERT_OK(try_apply(client, next(1)));
    ASSERT_OK(try_apply(client, late));
    ASSERT_OK(try_apply(client, next(0)));
    EXPECT_OK(try_apply(client, next(1)));
    EXPECT_EQ(hash(client), hash(server));
}

TEST_F(TwoStreams, AreRefusedAfterADeathThatCameFirstUntilASnapshotMendsThem) {
    server.destroy(lord);
    ASSERT_OK(try_apply(client, next(0)));
    expect_bereaved(client);
    EXPECT_FAILS(try_apply(client, next(1)), WB_ERROR_MISMATCH, "load a snapshot");
    load(client, save(server, cluster_scope(1)));
    EXPECT_OK(try_apply(client, next(1)));
    EXPECT_EQ(hash(client), hash(server));
}

TEST(EditedTargets, AreNotSavedSinceTheSaveWouldNotLoad) {
    for (const bool many : {false, true}) {
        const World world;
        const wb_type relation = many ? LIKES : TARGETS;
        const Ids e = world.spawn_many(3);
        world.link(e[0], relation, e[1]);
        world.destroy(e[2]);
        void *borrowed = Loop(query(world, {WB_READ(relation)})).next()->columns[0];
        if (many) {
            ASSERT_OK(wb_list_insert(world, static_cast<wb_list *>(borrowed), WB_ENTITY, 1, e.data(), 1));
        } else {
            *static_cast<wb_entity *>(borrowed) = e[2];
        }
        wb_bytes bytes = 0;
        EXPECT_FAILS(wb_save(world, nullptr, &bytes), WB_ERROR_CORRUPT, "entity " + std::to_string(e[0]));
        EXPECT_OK(wb_world_destroy(world));
    }
}

} // namespace wbtest::strangers
