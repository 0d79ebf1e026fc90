// Hashing, comparing and cloning worlds.
#include "scene.hpp"

#include <cstring>
#include <memory>

namespace wbtest {
namespace {

wb_difference compare(wb_world a, wb_world b, const wb_scope *scope = nullptr) {
    auto difference = sized<wb_difference>();
    EXPECT_OK(wb_world_compare(a, b, scope, &difference));
    return difference;
}

struct Change {
    uint32_t what;
    std::string text;
    std::function<void(const World &, const Ids &)> make;
};

TEST(Hash, EveryPartOfTheStateCountsAndCompareNamesIt) {
    const std::vector<Change> changes = {
        {WB_DIFFERS_IN_CLUSTER, "cluster 1 is active in the first world and inactive",
         [](auto &w, auto &) { wb_cluster_set_active(w, 1, 0); }},
        {WB_DIFFERS_IN_CHUNK, "chunk 1 is in cluster 1 in the first world and in cluster 0",
         [](auto &w, auto &) { wb_chunk_set_cluster(w, 1, 0); }},
        {WB_DIFFERS_IN_ENTITY, "slot 300 is free after 0 uses in the first world and free after 1",
         [](auto &w, auto &) { w.destroy(w.spawn()); }},
        {WB_DIFFERS_IN_ENTITY, "unloaded entity", [](auto &w, auto &ids) { wb_unload(w, ids[9]); }},
        {WB_DIFFERS_IN_PRESENCE, "absent in the first world and present",
         [](auto &w, auto &ids) { w.add(ids[9], ENEMY); }},
        {WB_DIFFERS_IN_PRESENCE, "disabled", [](auto &w, auto &ids) { wb_set_enabled(w, ids[9], HEALTH, 0); }},
        {WB_DIFFERS_IN_VALUE, "is 2 in the first world and 2.5",
         [](auto &w, auto &ids) { w.set(ids[9], Position{1, 2.5}); }},
        {WB_DIFFERS_IN_VALUE, "\"Åsa\" in the first world and \"Bo\"",
         [](auto &w, auto &ids) { rename(w, ids[0], "Bo"); }},
        {WB_DIFFERS_IN_VALUE, "Terrain.heights[1000]",
         [](const World &w, auto &ids) { w.mut<Terrain>(ids[2])->heights[1000] = 1; }},
        {WB_DIFFERS_IN_VALUE, "Bag.items[2].count",
         [](const World &w, auto &ids) {
             uint32_t count = 0;
             static_cast<Item *>(wb_list_mut(w, &w.mut<Bag>(ids[1])->items, ITEM, &count))[2].count++;
         }},
        {WB_DIFFERS_IN_VALUE, "ChildOf.target", [](auto &w, auto &ids) { w.link(ids[3], WB_CHILD_OF, ids[1]); }},
        {WB_DIFFERS_IN_VALUE, "Score.value is 77", [](auto &w, auto &) { wb_resource_set(w, SCORE, nullptr); }},
        {WB_DIFFERS_IN_RANDOM, "random stream 2 is at draw 0", [](auto &w, auto &) { draw(w, 2); }},
    };
    const World world;
    const Ids ids = populate(world);
    for (const Change &change : changes) {
        const World other(clone_of(world));
        ASSERT_EQ(hash_of(other), hash_of(world));
        ASSERT_EQ(compare(world, other).what, WB_DIFFERS_NOWHERE);
        change.make(other, ids);
        EXPECT_NE(hash_of(other), hash_of(world)) << change.text;
        const wb_difference difference = compare(world, other);
        EXPECT_EQ(difference.what, change.what) << difference.text;
        EXPECT_NE(std::string(difference.text).find(change.text), std::string::npos) << difference.text;
    }
}

TEST(Compare, FindsTheFirstEntityInSlotOrderWhateverItsType) {
    const World world;
    const Ids ids = populate(world);
    const World other(clone_of(world));
    other.set(ids[200], Position{0, 0});
    other.set(ids[100], Health{1});
    other.destroy(ids[150]);
    const wb_difference difference = compare(world, other);
    EXPECT_EQ(difference.entity, ids[100]);
    EXPECT_STREQ(difference.type_name, "Health");
    EXPECT_STREQ(difference.field, "points");

    const Indexes zone{1};
    const wb_scope scope = scope_of(zone);
    EXPECT_EQ(compare(world, other, &scope).what, WB_DIFFERS_NOWHERE);
}

struct Padded {
    uint8_t flag;
    float number;
};

// One entity whose component has junk in its padding, and a tag.
wb_world padded_world(const char *name, const char *field_name, bool reversed, uint8_t junk) {
    wb_world world = 0;
    EXPECT_OK(wb_world_create(nullptr, &world));
    const wb_field_desc fields[] = {field(field_name, 0, WB_BOOL), field("number", offsetof(Padded, number), WB_F32)};
    std::vector<wb_type_desc> types = {data_type(name, WB_CATEGORY_COMPONENT, sizeof(Padded), fields),
                                       named_type("Tag", WB_CATEGORY_TAG)};
    if (reversed) types = {named_type("Unused", WB_CATEGORY_TAG), types[1], types[0]};
    EXPECT_OK(wb_register_all(world, types.data(), types.size(), nullptr));
    EXPECT_OK(wb_world_initialize(world, reversed ? 50000 : 0));
    Padded value{};
    std::memset(&value, junk, sizeof value);
    const uint32_t nan = 0x7FC00000u + junk;
    std::memcpy(&value.number, &nan, sizeof nan);
    const wb_type ids[] = {wb_type_find(world, name), wb_type_find(world, "Tag")};
    const void *values[] = {&value, nullptr};
    EXPECT_OK(wb_spawn(world, nullptr, ids, values, 2, nullptr));
    return world;
}

TEST(Hash, IgnoresOrderSpellingUnusedTypesPaddingAndNanPayloads) {
    const World first(padded_world("HitBox", "is_on", false, 1));
    const World second(padded_world("hit_box", "IsOn", true, 0x55));
    const World third(padded_world("HitBox", "IsOn", true, 0x55));
    EXPECT_EQ(hash_of(first), hash_of(second));
    EXPECT_EQ(compare(first, third).what, WB_DIFFERS_NOWHERE);
}

TEST(Hash, IgnoresOwnersTransientTypesEventsAndTheBytesOfDeadSlots) {
    const World world(config(WB_WORLD_OPEN_TYPES));
    const wb_type_desc cache = named_type("Cached", WB_CATEGORY_TAG, WB_TYPE_TRANSIENT);
    ASSERT_OK(wb_register_all(world, &cache, 1, nullptr));
    const Ids ids = populate(world);
    const uint64_t before = hash_of(world);
    wb_reader reader = 0;
    ASSERT_OK(wb_reader_create(world, DAMAGED, &reader));
    ASSERT_OK(wb_event_send(world, DAMAGED, nullptr, 3));
    ASSERT_OK(wb_chunk_set_owner(world, 1, WB_OWNER_OTHER));
    world.add(ids[0], FIRST_FREE_TYPE);
    world.set(ids[7], Velocity{5, 5});
    world.remove(ids[7], VELOCITY);
    EXPECT_EQ(hash_of(world), before);
}

// Stored deltas name their base by this number.
TEST(Hash, IsTheSameInEveryRelease) {
    const World world;
    populate(world);
    EXPECT_EQ(hash_of(world), 9090971127230140650u);
}

TEST(Hash, OfAScopeIgnoresWhatLiesOutside) {
    const World world;
    const Ids ids = populate(world);
    const uint64_t zone = hash_of(world, {1});
    const uint64_t healths = hash_of(world, {}, {HEALTH});
    const uint64_t with_random = hash_of(world, {1}, {}, WB_SCOPE_RANDOM);
    const uint64_t with_score = hash_of(world, {1}, {}, WB_SCOPE_RESOURCES);
    world.set(ids[9], Position{9, 9});
    draw(world);
    ASSERT_OK(wb_resource_set(world, SCORE, nullptr));
    EXPECT_EQ(hash_of(world, {1}), zone);
    EXPECT_EQ(hash_of(world, {}, {HEALTH}), healths);
    EXPECT_NE(hash_of(world, {1}, {}, WB_SCOPE_RANDOM), with_random);
    EXPECT_NE(hash_of(world, {1}, {}, WB_SCOPE_RESOURCES), with_score);
}

TEST(Hash, SeesWhatWasWrittenToAPackedCopy) {
    const World world;
    const Ids ids = populate(world);
    const World expected(clone_of(world));
    expected.set(ids[0], Position{8, 2});
    const Loop loop(query(world, {term(POSITION, WB_TERM_WRITE)}), WB_LOOP_PACKED);
    item<Position>(loop.next(), 0, 0).x = 8;
    EXPECT_EQ(hash_of(world), hash_of(expected));
}

TEST(Hash, RefusesABadScope) {
    const World world;
    const Indexes none;
    const Indexes huge{70000};
    uint64_t hash = 0;
    const wb_scope of_cluster = scope_of(huge);
    const wb_scope of_type = scope_of(none, huge);
    EXPECT_FAILS(wb_world_hash(world, &of_cluster, &hash), WB_ERROR_RANGE, "70000");
    EXPECT_FAILS(wb_world_hash(world, &of_type, &hash), WB_ERROR_TYPE, "70000");
    EXPECT_FAILS(wb_world_hash(World(World::REGISTERED), nullptr, &hash), WB_ERROR_STATE, "initialize");
}

TEST(Clone, OutlivesItsOriginalAndIssuesTheSameIds) {
    auto world = std::make_unique<World>();
    const Ids ids = populate(*world);
    world->destroy(ids[50]);
    const World clone(clone_of(*world));
    const Ids next = world->spawn_many(600);
    const uint64_t number = draw(*world, 5);
    world.reset();
    EXPECT_EQ(clone.spawn_many(600), next);
    EXPECT_EQ(draw(clone, 5), number);
    EXPECT_EQ(name_of(clone, ids[0]), "Åsa");
    EXPECT_EQ(clone.sources(LIKES, ids[0]), Ids{ids[4]});
}

TEST(Clone, KeepsOnlyHooksThatOwnNothing) {
    const World world;
    Ids shared;
    Ids owned;
    Reaction collect_shared = collect(shared);
    const wb_hooks_desc hooks{sizeof(wb_hooks_desc), 0, react, nullptr, nullptr, &collect_shared};
    ASSERT_OK(wb_type_set_hooks(world, POSITION, &hooks));
    hook(world, VELOCITY, collect(owned));
    const World clone(clone_of(world));
    const wb_entity entity = clone.spawn({POSITION, VELOCITY});
    EXPECT_EQ(shared, Ids{entity});
    EXPECT_EQ(owned, Ids{});
}

TEST(Clone, LeavesNothingBehindWhenMemoryRunsOut) {
    const World world;
    populate(world);
    for (int64_t n = 0;; n++) {
        Allocator allocator;
        allocator.fail_after(n);
        const wb_world_config settings = config(0, allocator.get());
        wb_world clone = 0;
        const wb_status status = wb_world_clone(world, &settings, &clone);
        allocator.stop_failing();
        if (status == WB_OK) {
            EXPECT_EQ(hash_of(World(clone)), hash_of(world));
        } else {
            EXPECT_FAILS(status, WB_ERROR_MEMORY, "memory");
        }
        ASSERT_EQ(allocator.live_blocks(), 0) << n;
        if (allocator.failures() == 0) break;
    }
}

} // namespace
} // namespace wbtest
