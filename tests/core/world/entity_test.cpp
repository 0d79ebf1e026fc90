// Entities and their components, one at a time and in bulk.
#include "observer.hpp"

#include <cstring>

using namespace wbtest;
using Types = std::vector<wb_type>;

namespace {

wb_entity_info describe(wb_world world, wb_entity entity) {
    auto info = sized<wb_entity_info>();
    EXPECT_OK(wb_entity_describe(world, entity, &info));
    return info;
}

Types types_on(wb_world world, wb_entity entity) {
    return listed<wb_type>(wb_entity_types, world, entity);
}

} // namespace

TEST(Entity, SpawnsWithValuesDefaultsAndTags) {
    const World world;
    const wb_entity entity = world.spawn({ENEMY, HEALTH, Position{1, 2}});
    EXPECT_EQ(world.get<Position>(entity).y, 2);
    EXPECT_EQ(world.get<Health>(entity).points, 100);
    EXPECT_EQ(types_on(world, entity), (Types{POSITION, HEALTH, ENEMY}));
    EXPECT_EQ(describe(world, entity).kind, WB_DEFAULT_KIND);
    EXPECT_EQ(describe(world, entity).cluster, 0U);
}

TEST(Entity, SpawnRefusesBadInputAndCreatesNothing) {
    const World world;
    const auto spawn = [&](const Types &types, const wb_place &place = in_cluster(0)) {
        return wb_spawn(world, &place, types.data(), nullptr, types.size(), nullptr);
    };
    EXPECT_FAILS(spawn({POSITION, 999}), WB_ERROR_TYPE, "999");
    EXPECT_FAILS(spawn({POSITION, DAMAGED}), WB_ERROR_TYPE, "Damaged");
    EXPECT_FAILS(spawn({POSITION, TARGETS}), WB_ERROR_TYPE, "Targets");
    EXPECT_FAILS(spawn({POSITION, ENEMY, POSITION}), WB_ERROR_ARGUMENT, "Position");
    EXPECT_FAILS(spawn({}, of_kind(ENEMY)), WB_ERROR_TYPE, "Enemy");
    EXPECT_FAILS(spawn({}, in_cluster(9)), WB_ERROR_MISSING, "9");
    EXPECT_EQ(world.info().entity_count, 0U);
    EXPECT_EQ(world.spawn(), entity_at(0, 1));
}

TEST(Entity, AddKeepsAnExistingValueWhileSetReplacesIt) {
    const World world;
    const wb_entity entity = world.spawn();
    world.add(entity, Health{1});
    world.add(entity, Health{2});
    EXPECT_EQ(world.get<Health>(entity).points, 1);
    world.set(entity, Health{3});
    EXPECT_EQ(world.get<Health>(entity).points, 3);
    world.set(entity, HEALTH);
    EXPECT_EQ(world.get<Health>(entity).points, 100);
    world.set(entity, Position{4, 5});
    EXPECT_TRUE(world.has(entity, POSITION));
}

TEST(Entity, ARemovedValueDoesNotComeBack) {
    const World world;
    const wb_entity entity = world.spawn({Health{1}});
    world.remove(entity, HEALTH);
    world.remove(entity, HEALTH);
    EXPECT_GETTER_FAILS(wb_get(world, entity, HEALTH), WB_ERROR_MISSING, "Health");
    EXPECT_GETTER_FAILS(wb_mut(world, entity, HEALTH), WB_ERROR_MISSING, "Health");
    EXPECT_FALSE(world.has(entity, HEALTH));
    EXPECT_EQ(wb_last_status(), WB_OK);
    world.add(entity, HEALTH);
    EXPECT_EQ(world.get<Health>(entity).points, 100);
}

TEST(Entity, AComponentsAddressNeverChanges) {
    const World world;
    const wb_entity entity = world.spawn({Position{1, 2}, TERRAIN});
    auto *position = world.mut<Position>(entity);
    const void *terrain = wb_get(world, entity, TERRAIN);
    world.add(entity, VELOCITY);
    world.link(entity, WB_CHILD_OF, world.spawn());
    const Ids crowd = world.spawn_many(50000, {POSITION});
    world.add(crowd[200], TERRAIN);
    EXPECT_OK(wb_destroy_many(world, crowd.data(), crowd.size()));
    position->x = 9;
    EXPECT_EQ(wb_get(world, entity, POSITION), position);
    EXPECT_EQ(wb_get(world, entity, TERRAIN), terrain);
    EXPECT_EQ(world.get<Position>(entity).x, 9);
}

TEST(Entity, HoldsValuesOfTheLargestSize) {
    const World world(World::EMPTY);
    const wb_field_desc fields[] = {field("bytes", 0, WB_U8, WB_MAX_TYPE_SIZE)};
    const wb_type_desc desc = data_type("Atlas", WB_CATEGORY_COMPONENT, WB_MAX_TYPE_SIZE, fields);
    wb_type atlas = 0;
    ASSERT_OK(wb_register_all(world, &desc, 1, &atlas));
    ASSERT_OK(wb_world_initialize(world, 0));
    const Ids entities = world.spawn_many(3, {atlas});
    uint8_t previous = 9;
    observe(world, WB_ON_SET, atlas, [&](const wb_notice &notice) {
        previous = static_cast<const uint8_t *>(notice.previous)[WB_MAX_TYPE_SIZE - 1];
    });
    const std::vector<uint8_t> ones(WB_MAX_TYPE_SIZE, 1);
    EXPECT_OK(wb_set(world, entities[1], atlas, ones.data()));
    EXPECT_EQ(previous, 0);
    EXPECT_EQ(std::memcmp(wb_get(world, entities[1], atlas), ones.data(), ones.size()), 0);
    EXPECT_EQ(*static_cast<const uint8_t *>(wb_get(world, entities[2], atlas)), 0);
    EXPECT_EQ(visit(query(world, {WB_WRITE(atlas)})), entities);
}

TEST(Entity, ADisabledComponentKeepsItsValueUntilItIsRemoved) {
    const World world;
    const wb_entity entity = world.spawn({Health{7}});
    EXPECT_OK(wb_set_enabled(world, entity, HEALTH, 0));
    EXPECT_TRUE(world.has(entity, HEALTH));
    EXPECT_EQ(world.get<Health>(entity).points, 7);
    world.set(entity, Health{8});
    EXPECT_EQ(wb_is_enabled(world, entity, HEALTH), 0U);
    world.remove(entity, HEALTH);
    EXPECT_FAILS(wb_set_enabled(world, entity, HEALTH, 1), WB_ERROR_MISSING, "Health");
    world.add(entity, HEALTH);
    EXPECT_EQ(wb_is_enabled(world, entity, HEALTH), 1U);
}

TEST(Entity, UnloadingKeepsTheIdReservedUntilItIsDestroyed) {
    const World world;
    const wb_entity entity = world.spawn({POSITION}, of_kind(UNIT));
    EXPECT_OK(wb_unload(world, entity));
    EXPECT_EQ(wb_entity_status(world, entity), WB_ENTITY_UNLOADED);
    EXPECT_EQ(describe(world, entity).kind, UNIT);
    EXPECT_GETTER_FAILS(wb_get(world, entity, POSITION), WB_ERROR_UNLOADED, "");
    EXPECT_FAILS(wb_add(world, entity, ENEMY, nullptr), WB_ERROR_UNLOADED, "");
    EXPECT_EQ(visit(query(world, {})), Ids{});
    EXPECT_EQ(slot_of(world.spawn({}, of_kind(UNIT))), 1U);
    world.destroy(entity);
    EXPECT_EQ(wb_entity_status(world, entity), WB_ENTITY_DEAD);
    EXPECT_EQ(types_on(world, world.spawn({}, of_kind(UNIT))), Types{});
}

TEST(Clone, CopiesComponentsTagsAndOutgoingLinksButNoChildren) {
    const World world;
    EXPECT_OK(wb_cluster_register(world, 1));
    const Ids others = world.spawn_many(3);
    const wb_entity original = world.spawn({Numbers{world.list({1, 2})}, ENEMY}, in_cluster(1, UNIT));
    EXPECT_OK(wb_set_enabled(world, original, ENEMY, 0));
    world.link(original, LIKES, others[0]);
    world.link(original, LIKES, others[1]);
    world.link(original, WB_CHILD_OF, others[0]);
    world.link(others[2], WB_CHILD_OF, original);

    wb_entity copy = 0;
    ASSERT_OK(wb_clone(world, original, nullptr, &copy));
    EXPECT_EQ(types_on(world, copy), types_on(world, original));
    EXPECT_EQ(describe(world, copy).kind, UNIT);
    EXPECT_EQ(describe(world, copy).cluster, 1U);
    EXPECT_EQ(wb_is_enabled(world, copy, ENEMY), 0U);
    EXPECT_EQ(world.sources(WB_CHILD_OF, others[0]), (Ids{original, copy}));
    EXPECT_EQ(world.sources(WB_CHILD_OF, copy), Ids{});
    world.destroy(original);
    EXPECT_EQ(world.targets(copy, LIKES), (Ids{others[0], others[1]}));
    EXPECT_EQ(world.items(world.get<Numbers>(copy).items), (std::vector<int32_t>{1, 2}));
}

TEST(Clone, GoesWhereItIsPlacedAndKeepsTheKindUnlessGivenOne) {
    const World world;
    EXPECT_OK(wb_cluster_register(world, 1));
    const wb_entity original = world.spawn({}, of_kind(UNIT));
    wb_entity copy = 0;
    wb_place place = in_cluster(1);
    EXPECT_OK(wb_clone(world, original, &place, &copy));
    EXPECT_EQ(describe(world, copy).cluster, 1U);
    EXPECT_EQ(describe(world, copy).kind, UNIT);
    place = of_kind(BULLET);
    EXPECT_OK(wb_clone(world, original, &place, &copy));
    EXPECT_EQ(describe(world, copy).kind, BULLET);
}

TEST(Bulk, SpawnsFromPackedInterleavedAndSharedValues) {
    const World world;
    struct Row {
        Position position;
        Health health;
    };
    std::vector<Row> rows(5000);
    for (size_t i = 0; i < rows.size(); i++) rows[i] = {{static_cast<float>(i), 0}, {-static_cast<float>(i)}};
    const Velocity east{1, 0};
    const wb_type types[] = {POSITION, HEALTH, VELOCITY, BAG};
    const void *values[] = {&rows[0].position, &rows[0].health, &east, nullptr};
    const uint32_t strides[] = {sizeof(Row), sizeof(Row), 0, 0};
    Ids entities(rows.size());
    ASSERT_OK(wb_spawn_many(world, nullptr, types, values, strides, 4, entities.data(), entities.size()));
    EXPECT_EQ(world.get<Health>(entities[4500]).points, -4500);
    EXPECT_EQ(world.get<Velocity>(entities[4500]).x, 1);
    EXPECT_EQ(world.get<Bag>(entities[4500]).best.count, 1);

    std::vector<Position> packed(entities.size());
    EXPECT_OK(wb_get_many(world, entities.data(), entities.size(), POSITION, packed.data()));
    values[0] = packed.data();
    ASSERT_OK(wb_spawn_many(world, nullptr, types, values, nullptr, 1, entities.data(), entities.size()));
    EXPECT_EQ(world.get<Position>(entities[4999]).x, 4999);
}

TEST(Bulk, AddsSetsAndRemovesInOrder) {
    const World world;
    const Ids pair = {world.spawn({Health{1}}), world.spawn()};
    const Health values[] = {{5}, {6}, {7}};
    EXPECT_OK(wb_add_many(world, pair.data(), 2, HEALTH, values, sizeof(Health)));
    EXPECT_EQ(world.get<Health>(pair[0]).points, 1);
    EXPECT_EQ(world.get<Health>(pair[1]).points, 6);
    const Ids repeated = {pair[0], pair[1], pair[0]};
    EXPECT_OK(wb_set_many(world, repeated.data(), 3, HEALTH, values, sizeof(Health)));
    EXPECT_EQ(world.get<Health>(pair[0]).points, 7);
    EXPECT_OK(wb_set_many(world, pair.data(), 2, HEALTH, values, 0));
    EXPECT_EQ(world.get<Health>(pair[1]).points, 5);
    EXPECT_OK(wb_remove_many(world, repeated.data(), 3, HEALTH));
    EXPECT_EQ(matches(query(world, {WB_WITH(HEALTH)})), Ids{});
}

TEST(Bulk, GivesTheAddressesThatExistAndMarksOnlyThose) {
    const World world;
    Ids ids = world.spawn_many(130, {HEALTH, TERRAIN});
    const wb_query changed = query(world, {term(HEALTH, WB_TERM_CHANGED)});
    EXPECT_OK(wb_query_add(changed, ENEMY, nullptr));
    world.remove(ids[1], HEALTH);
    const Ids asked = {ids[0], ids[1], ids[2] + (uint64_t{1} << 32), ids[63], ids[64], 0, ids[5], UINT64_MAX};
    for (const wb_type type : {HEALTH, TERRAIN, VELOCITY}) {
        std::vector<void *> addresses(asked.size(), &ids);
        EXPECT_OK(wb_mut_many(world, asked.data(), asked.size(), type, addresses.data()));
        for (size_t i = 0; i < asked.size(); i++) EXPECT_EQ(addresses[i], wb_get(world, asked[i], type)) << i;
    }
    EXPECT_EQ(matches(changed), (Ids{ids[0], ids[5], ids[63], ids[64]}));
    for (const bool stale : {false, true}) { // A whole block takes a quicker way.
        std::vector<void *> addresses(66);
        ids[100] += stale ? uint64_t{1} << 32 : 0;
        EXPECT_OK(wb_mut_many(world, &ids[64], 66, HEALTH, addresses.data()));
        for (size_t i = 0; i < 66; i++) EXPECT_EQ(addresses[i], wb_get(world, ids[64 + i], HEALTH)) << i;
    }
    EXPECT_EQ(matches(changed).size(), 69u);
    EXPECT_FAILS(wb_mut_many(world, nullptr, 0, TARGETS, nullptr), WB_ERROR_TYPE, "Targets");
    EXPECT_FAILS(wb_mut_many(world, ids.data(), 1, HEALTH, nullptr), WB_ERROR_ARGUMENT, "addresses");
}

TEST(Bulk, OneBadIdChangesNone) {
    const World world;
    const Ids entities = world.spawn_many(3, {Health{1}});
    world.destroy(entities[2]);
    const std::string dead = std::to_string(entities[2]);
    Health out[3] = {};
    EXPECT_FAILS(wb_add_many(world, entities.data(), 3, ENEMY, nullptr, 0), WB_ERROR_DEAD, dead);
    EXPECT_FAILS(wb_set_many(world, entities.data(), 3, HEALTH, nullptr, 0), WB_ERROR_DEAD, dead);
    EXPECT_FAILS(wb_remove_many(world, entities.data(), 3, HEALTH), WB_ERROR_DEAD, dead);
    EXPECT_FAILS(wb_destroy_many(world, entities.data(), 3), WB_ERROR_DEAD, dead);
    EXPECT_FAILS(wb_unload_many(world, entities.data(), 3), WB_ERROR_DEAD, dead);
    EXPECT_FAILS(wb_link_many(world, entities.data(), 3, TARGETS, entities.data(), 1), WB_ERROR_DEAD, dead);
    EXPECT_FAILS(wb_get_many(world, entities.data(), 3, HEALTH, out), WB_ERROR_DEAD, dead);
    EXPECT_FAILS(wb_get_many(world, entities.data(), 2, POSITION, out), WB_ERROR_MISSING, "Position");
    EXPECT_EQ(types_on(world, entities[0]), Types{HEALTH});
    EXPECT_EQ(world.get<Health>(entities[0]).points, 1);
}

TEST(Bulk, AnEntityListedTwiceOrDyingWithAnotherGoesOnce) {
    const World world;
    const Ids family = world.spawn_many(3, {ENEMY});
    world.link(family[1], WB_CHILD_OF, family[0]);
    Ids seen;
    observe(world, WB_ON_REMOVE, ENEMY, collect(seen), {}, WB_OBSERVE_STREAMING);
    const Ids doomed = {family[0], family[1], family[0]};
    EXPECT_OK(wb_destroy_many(world, doomed.data(), 3));
    const Ids leaving = {family[2], family[2]};
    EXPECT_OK(wb_unload_many(world, leaving.data(), 2));
    EXPECT_EQ(seen, family);
    EXPECT_EQ(world.info().entity_count, 1U);
}

TEST(Bulk, NoEntitiesIsNoWork) {
    const World world;
    EXPECT_OK(wb_spawn_many(world, nullptr, nullptr, nullptr, nullptr, 0, nullptr, 0));
    EXPECT_OK(wb_set_many(world, nullptr, 0, HEALTH, nullptr, 0));
    EXPECT_OK(wb_get_many(world, nullptr, 0, HEALTH, nullptr));
    EXPECT_OK(wb_link_many(world, nullptr, 0, TARGETS, nullptr, 0));
    EXPECT_OK(wb_destroy_many(world, nullptr, 0));
    EXPECT_EQ(listed<uint32_t>(wb_cluster_chunks, world, 0), Indexes{});
}

TEST(Id, TakesTheLowestFreeSlotWithTheNextGeneration) {
    const World world;
    const Ids entities = world.spawn_many(5000);
    EXPECT_EQ(entities[4999], entity_at(4999, 1));
    world.destroy(entities[4500]);
    world.destroy(entities[3]);
    world.destroy(entities[70]);
    EXPECT_EQ(world.spawn_many(4), (Ids{entity_at(3, 2), entity_at(70, 2), entity_at(4500, 2), entity_at(5000, 1)}));
}

TEST(Id, AKindClaimsLongerRunsOfBlocksAsItGrows) {
    const World world;
    const auto next_slot = [&](wb_type kind) { return slot_of(world.spawn({}, of_kind(kind))); };
    EXPECT_EQ(next_slot(UNIT), 0U);
    EXPECT_EQ(next_slot(BULLET), 64U);
    world.spawn_many(63, {}, of_kind(UNIT));
    EXPECT_EQ(next_slot(UNIT), 128U);
    world.spawn_many(63, {}, of_kind(UNIT));
    EXPECT_EQ(next_slot(UNIT), 192U);
    EXPECT_EQ(next_slot(WB_DEFAULT_KIND), 320U);
}

TEST(Id, BulkAndSingleSpawnsIssueTheSameIds) {
    const World bulk;
    const World single;
    for (const uint32_t count : {1U, 100U, 5000U, 63U, 9000U}) {
        for (const wb_type kind : {UNIT, BULLET}) {
            Ids one_by_one(count);
            for (wb_entity &entity : one_by_one) entity = single.spawn({}, of_kind(kind));
            ASSERT_TRUE(bulk.spawn_many(count, {}, of_kind(kind)) == one_by_one) << count;
        }
    }
}

TEST(Id, KeptAcrossABulkDestroyStaysDeadWhenItsSlotIsReused) {
    const std::function<wb_status(wb_world, const Ids &)> routes[] = {
        [](wb_world world, const Ids &all) { return wb_destroy_many(world, all.data(), all.size()); },
        [](wb_world world, const Ids &) { return wb_query_destroy_entities(query(world, {})); },
        [](wb_world world, const Ids &) { return wb_world_clear(world); },
        [](wb_world world, const Ids &) { return wb_cluster_clear(world, 0); },
        [](wb_world world, const Ids &) { return wb_cluster_free(world, 0); },
        [](wb_world world, const Ids &) { return wb_chunk_free(world, 0); }};
    for (const auto &route : routes) {
        const World world;
        const Ids kept = world.spawn_many(200, {POSITION});
        EXPECT_OK(route(world, kept));
        EXPECT_OK(wb_world_trim(world));
        EXPECT_EQ(slot_of(world.spawn_many(200, {POSITION})[150]), slot_of(kept[150]));
        EXPECT_GETTER_FAILS(wb_get(world, kept[150], POSITION), WB_ERROR_DEAD, std::to_string(kept[150]));
    }
}

TEST(Id, ASlotWhoseGenerationRunsOutIsRetiredForGood) {
    const World world;
    const wb_entity last = entity_at(0, (1U << 21) - 1);
    ASSERT_EQ(world.spawn({}, at_id(last)), last);
    EXPECT_OK(wb_chunk_set_owner(world, 0, WB_OWNER_SELF));
    world.destroy(last);
    EXPECT_EQ(world.spawn(), entity_at(1, 1));
    EXPECT_OK(wb_chunk_free(world, 0));
    EXPECT_EQ(world.spawn_many(2), (Ids{entity_at(1, 2), entity_at(2, 1)}));
    EXPECT_FALSE(world.alive(last));
}

TEST(Id, IsFoundByItsSlotWhileItLives) {
    const World world;
    const Ids ids = world.spawn_many(3);
    EXPECT_OK(wb_unload(world, ids[1]));
    world.destroy(ids[2]);
    for (const size_t i : {0, 1, 2}) EXPECT_EQ(wb_entity_in_slot(world, slot_of(ids[i])), i < 2 ? ids[i] : 0);
    EXPECT_EQ(wb_entity_in_slot(world, UINT32_MAX), 0u);
}

TEST(Id, AnyNumberHasAStatus) {
    const World world;
    const wb_entity entity = world.spawn();
    for (const wb_entity never : {wb_entity{0}, entity_at(0, 2), entity_at(1, 1), entity_at(1, 0),
                                  entity_at(UINT32_MAX, 1), entity | uint64_t{1} << 53, UINT64_MAX}) {
        EXPECT_EQ(wb_entity_status(world, never), WB_ENTITY_DEAD) << never;
        EXPECT_FAILS(wb_destroy(world, never), WB_ERROR_DEAD, "");
    }
    EXPECT_TRUE(world.alive(entity));
}
