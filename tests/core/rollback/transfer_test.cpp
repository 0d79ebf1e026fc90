// Moving entities to another cluster.
#include "scene.hpp"

namespace wbtest {
namespace {

// What each of `asked` became.
Ids transfer(wb_world world, const Ids &roots, uint32_t cluster, const Ids &asked) {
    wb_report report = 0;
    EXPECT_OK(wb_transfer(world, roots.data(), roots.size(), cluster, &report));
    Ids moved;
    for (const wb_entity entity : asked) moved.push_back(wb_report_new_id(report, entity));
    EXPECT_OK(wb_report_destroy(report));
    return moved;
}

wb_entity_info describe(wb_world world, wb_entity entity) {
    auto info = sized<wb_entity_info>();
    EXPECT_OK(wb_entity_describe(world, entity, &info));
    return info;
}

TEST(Transfer, MovesAFamilyAndEveryReferenceFollows) {
    int releases = 0;
    const World world;
    const Ids ids = populate(world);
    const wb_entity grandchild = world.spawn({Position{4, 4}}, of_kind(BULLET));
    world.link(grandchild, WB_CHILD_OF, ids[3]);
    world.link(ids[8], OWNED_BY, ids[0]);
    ASSERT_OK(wb_set_enabled(world, ids[3], HEALTH, 0));
    ASSERT_OK(wb_attach(world, ids[0], 0, &releases, count_release));
    const wb_entity friend_in_zone = world.targets(ids[4], LIKES)[1];

    const Ids moved = transfer(world, {ids[0]}, 1, {ids[0], ids[3], grandchild, ids[8]});

    EXPECT_FALSE(world.alive(ids[0]) || world.alive(ids[3]) || world.alive(grandchild));
    EXPECT_EQ(describe(world, moved[0]).cluster, 1u);
    EXPECT_EQ(describe(world, moved[2]).kind, BULLET);
    EXPECT_EQ(moved[3], 0u);
    EXPECT_EQ(name_of(world, moved[0]), "Åsa");
    EXPECT_EQ(world.get<Position>(moved[2]).x, 4);
    EXPECT_FALSE(wb_is_enabled(world, moved[1], HEALTH));
    EXPECT_EQ(world.targets(moved[2], WB_CHILD_OF), Ids{moved[1]});
    EXPECT_EQ(world.sources(OWNED_BY, moved[0]), Ids{ids[8]});
    EXPECT_EQ(world.targets(ids[4], LIKES), (Ids{friend_in_zone, moved[0]}));
    EXPECT_EQ(world.get<Bag>(ids[1]).owner, moved[0]);
    EXPECT_EQ(wb_attached(world, moved[0], 0), &releases);
    EXPECT_EQ(releases, 0);
}

TEST(Transfer, RewritesResourcesAndPendingEvents) {
    const World world(config(WB_WORLD_OPEN_TYPES));
    const wb_field_desc who[] = {field("who", 0, WB_ENTITY)};
    const wb_type_desc types[] = {data_type("Player", WB_CATEGORY_RESOURCE, 8, who),
                                  data_type("Seen", WB_CATEGORY_EVENT, 8, who)};
    wb_type ids[2] = {};
    ASSERT_OK(wb_register_all(world, types, 2, ids));
    ASSERT_OK(wb_cluster_register(world, 1));
    wb_reader reader = 0;
    ASSERT_OK(wb_reader_create(world, ids[1], &reader));
    const wb_entity player = world.spawn();
    ASSERT_OK(wb_resource_set(world, ids[0], &player));
    ASSERT_OK(wb_event_send(world, ids[1], &player, 1));

    const wb_entity moved = transfer(world, {player}, 1, {player})[0];

    const void *seen = nullptr;
    uint32_t count = 0;
    ASSERT_OK(wb_reader_read(reader, &seen, &count, nullptr));
    EXPECT_EQ(*static_cast<const wb_entity *>(seen), moved);
    EXPECT_EQ(*static_cast<const wb_entity *>(wb_resource_get(world, ids[0])), moved);
}

TEST(Transfer, LeavesAloneAnEntityThatIsThereAlready) {
    const World world;
    const Ids ids = populate(world);
    const uint64_t before = hash_of(world);
    EXPECT_EQ(transfer(world, {ids[0], ids[0]}, 0, {ids[0]}), Ids{ids[0]});
    EXPECT_EQ(hash_of(world), before);
}

TEST(Transfer, IsAnUnloadAndALoadToObserversThatAsk) {
    const World world;
    const Ids ids = populate(world);
    Ids ordinary;
    Ids streaming;
    for (const uint32_t on : {WB_ON_REMOVE, WB_ON_ADD}) {
        observe(world, on, POSITION, collect(ordinary));
        observe(world, on, POSITION, collect(streaming), {}, WB_OBSERVE_STREAMING);
    }
    const wb_entity moved = transfer(world, {ids[9]}, 1, {ids[9]})[0];
    EXPECT_EQ(ordinary, Ids{});
    EXPECT_EQ(streaming, (Ids{ids[9], moved}));
}

TEST(Transfer, IsUndoneByARestore) {
    const World world;
    const Ids ids = populate(world);
    const uint64_t before = hash_of(world);
    const wb_checkpoint mark = checkpoint_of(world);
    transfer(world, {ids[0]}, 1, {});
    ASSERT_OK(wb_restore(world, mark, 0));
    EXPECT_EQ(hash_of(world), before);
}

TEST(Transfer, RefusesBadInputAndChangesNothing) {
    const World world;
    const Ids ids = populate(world);
    world.destroy(ids[9]);
    const uint64_t before = hash_of(world);
    EXPECT_FAILS(wb_transfer(world, &ids[8], 2, 1, nullptr), WB_ERROR_DEAD, std::to_string(ids[9]));
    EXPECT_FAILS(wb_transfer(world, ids.data(), 1, 7, nullptr), WB_ERROR_MISSING, "cluster 7");
    EXPECT_EQ(hash_of(world), before);
}

TEST(Transfer, ChangesNothingWhenMemoryRunsOut) {
    for (int64_t n = 0;; n++) {
        Allocator allocator;
        {
            const World world(config(0, allocator.get()));
            const Ids ids = populate(world);
            ASSERT_OK(wb_cluster_register(world, 2));
            checkpoint_of(world); // It shares the lists, so the transfer has to copy them.
            const uint64_t before = hash_of(world);
            allocator.fail_after(n);
            const wb_status status = wb_transfer(world, ids.data(), 6, 2, nullptr);
            allocator.stop_failing();
            EXPECT_TRUE(status == WB_OK || status == WB_ERROR_MEMORY) << status;
            EXPECT_EQ(hash_of(world) == before, status != WB_OK);
        }
        ASSERT_EQ(allocator.live_blocks(), 0) << n;
        if (allocator.failures() == 0) break;
    }
}

TEST(Transfer, ACrowdThatOneEntityLinksToIsFollowedAsAWhole) {
    const World world;
    ASSERT_OK(wb_cluster_register(world, 1));
    const wb_entity fan = world.spawn();
    const Ids crowd = world.spawn_many(5000);
    for (const wb_entity one : crowd) world.link(fan, LIKES, one);

    const Ids moved = transfer(world, crowd, 1, crowd);

    EXPECT_EQ(world.targets(fan, LIKES), moved);
    EXPECT_EQ(world.sources(LIKES, moved.back()), Ids{fan});
}

} // namespace
} // namespace wbtest
