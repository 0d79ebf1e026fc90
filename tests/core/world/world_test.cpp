// A world's life, counts, resources and random streams.
#include "allocator.hpp"
#include "observer.hpp"

#include <set>
#include <thread>

using namespace wbtest;

namespace {

std::vector<uint64_t> draw(wb_world world, uint32_t stream, uint32_t count) {
    std::vector<uint64_t> numbers(count);
    EXPECT_OK(wb_random(world, stream, numbers.data(), count));
    return numbers;
}

std::vector<uint64_t> draw_for(wb_world world, uint32_t stream, uint32_t index, const Ids &entities) {
    std::vector<uint64_t> numbers(entities.size());
    EXPECT_OK(wb_random_by_entity(world, stream, index, entities.data(), entities.size(), numbers.data()));
    return numbers;
}

wb_world_config seeded(uint64_t seed) {
    wb_world_config settings = config();
    settings.seed = seed;
    return settings;
}

} // namespace

TEST(Library, ReportsItsVersions) {
    EXPECT_EQ(wb_abi_version(), uint32_t{WB_ABI_VERSION});
    const std::string version = wb_version();
    EXPECT_EQ(std::count(version.begin(), version.end(), '.'), 2);
}

TEST(Library, NamesEveryStatus) {
    std::set<std::string> names;
    for (wb_status status = WB_ERROR_MISMATCH; status <= WB_PARTIAL_COMMANDS; status++) {
        names.insert(wb_status_name(status));
    }
    EXPECT_EQ(names.size(), 25U);
    EXPECT_STREQ(wb_status_name(WB_ERROR_DEAD), "WB_ERROR_DEAD");
    EXPECT_NE(wb_status_name(INT32_MIN), nullptr);
    EXPECT_NE(wb_status_name(INT32_MAX), nullptr);
}

TEST(Library, KeepsTheLastErrorPerThread) {
    EXPECT_FAILS(wb_fail(WB_ERROR_IO, "100% of %s is gone"), WB_ERROR_IO, "100% of %s is gone");
    std::thread([] {
        EXPECT_EQ(wb_last_status(), WB_OK);
        EXPECT_NE(wb_last_error(), nullptr);
        wb_fail(WB_ERROR_RANGE, "elsewhere");
    }).join();
    EXPECT_FAILS(wb_last_status(), WB_ERROR_IO, "is gone");
}

TEST(Library, AcceptsAnyMessageForAFailure) {
    EXPECT_EQ(wb_fail(WB_ERROR_CALLBACK, nullptr), WB_ERROR_CALLBACK);
    EXPECT_FAILS(wb_fail(WB_ERROR_IO, std::string(100000, 'x').c_str()), WB_ERROR_IO, "xxx");
    wb_fail(WB_ERROR_IO, "passed on");
    EXPECT_FAILS(wb_fail(WB_ERROR_CALLBACK, wb_last_error()), WB_ERROR_CALLBACK, "passed on");
}

TEST(WorldLife, GoesFromCreatedToInitializedToNotCreated) {
    wb_world world = 0;
    EXPECT_EQ(wb_world_state(world), WB_WORLD_NOT_CREATED);
    ASSERT_OK(wb_world_create(nullptr, &world));
    EXPECT_LT(world, uint64_t{1} << 53);
    EXPECT_EQ(wb_world_state(world), WB_WORLD_CREATED);
    EXPECT_OK(wb_world_initialize(world, 4096));
    EXPECT_EQ(wb_world_state(world), WB_WORLD_INITIALIZED);
    EXPECT_FAILS(wb_world_initialize(world, 0), WB_ERROR_STATE, "initialized");
    EXPECT_OK(wb_world_destroy(world));
    EXPECT_EQ(wb_world_state(world), WB_WORLD_NOT_CREATED);
    EXPECT_EQ(wb_world_state(UINT64_MAX), WB_WORLD_NOT_CREATED);
}

TEST(WorldLife, HasNoEntitiesBeforeItIsInitialized) {
    const World world(World::REGISTERED);
    EXPECT_FAILS(wb_spawn(world, nullptr, nullptr, nullptr, 0, nullptr), WB_ERROR_STATE, "wb_world_initialize");
    EXPECT_FAILS(wb_destroy(world, entity_at(0, 1)), WB_ERROR_STATE, "wb_world_initialize");
    EXPECT_EQ(world.info().entity_count, 0U);
}

TEST(WorldLife, DestroyingTwiceLeavesTheSuccessorIntact) {
    const World first;
    ASSERT_OK(wb_world_destroy(first));
    const World successor;
    const wb_entity entity = successor.spawn({Position{1, 2}});
    EXPECT_FAILS(wb_world_destroy(first), WB_ERROR_HANDLE, "world");
    EXPECT_EQ(successor.get<Position>(entity).y, 2);
}

TEST(WorldLife, WorldsAreIsolated) {
    const World main;
    const World minigame(World::EMPTY);
    ASSERT_OK(wb_world_initialize(minigame, 0));
    const wb_entity hero = main.spawn({Position{1, 2}});
    EXPECT_FALSE(minigame.alive(hero));
    EXPECT_GETTER_FAILS(wb_type_find(minigame, "Position"), WB_ERROR_TYPE, "Position");
    minigame.destroy(minigame.spawn());
    EXPECT_TRUE(main.alive(hero));
}

TEST(WorldLife, ThousandsCanExistAtOnce) {
    std::vector<wb_world> worlds(3000);
    for (wb_world &world : worlds) ASSERT_OK(wb_world_create(nullptr, &world));
    EXPECT_EQ(std::set<wb_world>(worlds.begin(), worlds.end()).size(), worlds.size());
    for (const wb_world world : worlds) ASSERT_OK(wb_world_destroy(world));
}

TEST(WorldLife, ReportsItsConfig) {
    wb_world_config settings = config(WB_WORLD_DEPENDENT | WB_WORLD_TRACK_CREATED, nullptr, 4);
    settings.seed = 77;
    settings.type_capacity = 1;
    settings.cluster_capacity = 1;
    settings.spin_count = 10;
    const wb_world_info info = World(settings).info();
    EXPECT_EQ(info.flags, settings.flags);
    EXPECT_EQ(info.seed, 77U);
    EXPECT_EQ(info.thread_count, 4U);
    EXPECT_EQ(World().info().thread_count, 1U);
    EXPECT_GE(World(config(0, nullptr, WB_ALL_CORES)).info().thread_count, 1U);
}

TEST(WorldLife, RefusesAConfigThatMakesNoSense) {
    wb_world world = 0;
    wb_world_config settings = config(0, nullptr, WB_MAX_THREADS + 1);
    EXPECT_FAILS(wb_world_create(&settings, &world), WB_ERROR_RANGE, "thread_count");
    settings = config(1U << 20);
    EXPECT_FAILS(wb_world_create(&settings, &world), WB_ERROR_DESCRIPTOR, "flags");
    const auto no_functions = sized<wb_allocator>();
    settings = config(0, &no_functions);
    EXPECT_FAILS(wb_world_create(&settings, &world), WB_ERROR_DESCRIPTOR, "allocator");
    settings = wb_world_config{};
    EXPECT_FAILS(wb_world_create(&settings, &world), WB_ERROR_DESCRIPTOR, "struct_size");
    EXPECT_EQ(world, 0U);
}

TEST(WorldLife, ReadsAndFillsOnlyAsMuchOfAStructAsItsSizeSays) {
    wb_world_config older = seeded(5);
    older.struct_size = offsetof(wb_world_config, type_capacity);
    older.thread_count = 9;
    const World world(older);
    EXPECT_EQ(world.info().thread_count, 1U);

    wb_world_info info{};
    info.struct_size = offsetof(wb_world_info, entity_count);
    info.entity_count = 123;
    EXPECT_OK(wb_world_describe(world, &info));
    EXPECT_EQ(info.seed, 5U);
    EXPECT_EQ(info.entity_count, 123U);
}

TEST(WorldLife, DestroyingFiresNothingReleasesEverythingAndEndsItsHandles) {
    Allocator allocator;
    const World world(config(0, allocator.get()));
    const wb_entity entity = world.spawn({Name{world.string("kept")}, Numbers{world.list({1, 2})}});
    int released = 0;
    Ids seen;
    EXPECT_OK(wb_attach(world, entity, 0, &released, count_release));
    hook(world, NAME, collect(seen));
    const wb_observer observer = observe(world, WB_ON_REMOVE, NAME, collect(seen));
    const wb_query names = query(world, {WB_READ(NAME)});
    Loop loop(names);
    wb_commands commands = 0;
    wb_reader reader = 0;
    EXPECT_OK(wb_commands_create(world, &commands));
    EXPECT_OK(wb_reader_create(world, DAMAGED, &reader));

    ASSERT_OK(wb_world_destroy(world));
    EXPECT_EQ(seen, Ids{});
    EXPECT_EQ(released, 1);
    EXPECT_EQ(allocator.live_blocks(), 0);
    EXPECT_FAILS(wb_query_destroy(names), WB_ERROR_HANDLE, "query");
    EXPECT_FAILS(loop.close(), WB_ERROR_HANDLE, "loop");
    EXPECT_FAILS(wb_observer_destroy(observer), WB_ERROR_HANDLE, "observer");
    EXPECT_FAILS(wb_commands_destroy(commands), WB_ERROR_HANDLE, "command");
    EXPECT_FAILS(wb_reader_destroy(reader), WB_ERROR_HANDLE, "reader");
}

TEST(WorldCounts, TellLoadedFromUnloadedAndGrowWithTheWorld) {
    const World world(World::REGISTERED);
    ASSERT_OK(wb_world_initialize(world, 5000));
    EXPECT_GE(world.info().capacity, 5000U);
    const Ids entities = world.spawn_many(20000);
    EXPECT_OK(wb_unload(world, entities[0]));
    world.destroy(entities[1]);
    EXPECT_EQ(world.info().entity_count, 19999U);
    EXPECT_EQ(world.info().loaded_count, 19998U);
    EXPECT_GE(world.info().capacity, 20000U);
}

TEST(WorldCounts, ClearingDestroysEveryLoadedEntityEvenHiddenOnes) {
    const World world;
    EXPECT_OK(wb_cluster_register(world, 1));
    EXPECT_OK(wb_cluster_set_active(world, 1, 0));
    const wb_entity unloaded = world.spawn();
    EXPECT_OK(wb_unload(world, unloaded));
    const Ids loaded = {world.spawn({ENEMY, WB_DISABLED}), world.spawn({ENEMY}, in_cluster(1))};
    Ids seen;
    hook(world, ENEMY, collect(seen));
    EXPECT_OK(wb_world_clear(world));
    EXPECT_EQ(seen, loaded);
    EXPECT_EQ(world.info().loaded_count, 0U);
    EXPECT_EQ(wb_entity_status(world, unloaded), WB_ENTITY_UNLOADED);
    EXPECT_EQ(wb_world_state(world), WB_WORLD_INITIALIZED);
}

TEST(WorldTrim, FreesEmptyColumnsAndKeepsTheRest) {
    Allocator allocator;
    const World world(config(0, allocator.get()));
    const Ids entities = world.spawn_many(5000, {Position{1, 2}, VELOCITY});
    const wb_query moving = query(world, {WB_READ(VELOCITY)});
    EXPECT_EQ(visit(moving), entities);
    EXPECT_OK(wb_remove_many(world, entities.data(), entities.size(), VELOCITY));
    const int64_t before = allocator.live_bytes();
    EXPECT_OK(wb_world_trim(world));
    EXPECT_LE(allocator.live_bytes(), before - static_cast<int64_t>(5000 * sizeof(Velocity)));
    EXPECT_EQ(world.get<Position>(entities[4999]).y, 2);
    world.add(entities[7], VELOCITY);
    EXPECT_EQ(visit(moving), Ids{entities[7]});
}

TEST(WorldTrim, IsRefusedWhileALoopIsOpen) {
    const World world;
    Loop loop(query(world, {}));
    EXPECT_FAILS(wb_world_trim(world), WB_ERROR_BUSY, "loop");
    EXPECT_OK(loop.close());
    EXPECT_OK(wb_world_trim(world));
}

TEST(Resource, StartsAsItsDefaultAndKeepsItsAddress) {
    const World world;
    const auto *score = static_cast<const Score *>(wb_resource_get(world, SCORE));
    ASSERT_NE(score, nullptr);
    EXPECT_EQ(score->value, 10);
    static_cast<Score *>(wb_resource_mut(world, SCORE))->value++;
    EXPECT_EQ(score->value, 11);
    const Score high{99};
    EXPECT_OK(wb_resource_set(world, SCORE, &high));
    EXPECT_OK(wb_world_trim(world));
    EXPECT_EQ(score->value, 99);
    EXPECT_OK(wb_resource_set(world, SCORE, nullptr));
    EXPECT_EQ(score->value, 10);
    EXPECT_GETTER_FAILS(wb_resource_get(world, POSITION), WB_ERROR_TYPE, "Position");
}

TEST(Random, FollowsFromTheSeedHoweverTheDrawsAreCut) {
    const World world(seeded(1));
    const World twin(seeded(1));
    std::vector<uint64_t> pieces = draw(twin, 0, 3);
    draw(twin, 0xFFFFFFFF, 5);
    for (const uint64_t number : draw(twin, 0, 5)) pieces.push_back(number);
    EXPECT_EQ(draw(world, 0, 8), pieces);
    EXPECT_NE(draw(World(seeded(2)), 0, 8), pieces);
    EXPECT_NE(draw(world, 1, 8), pieces);
}

TEST(Random, NeighbouringSeedsAndStreamsShareNoNumbersAndEveryBitIsFair) {
    std::set<uint64_t> all;
    for (uint32_t seed = 0; seed < 4; seed++) {
        const World world(seeded(seed));
        for (uint32_t stream = 0; stream < 4; stream++) {
            for (const uint64_t number : draw(world, stream, 256)) all.insert(number);
        }
    }
    EXPECT_EQ(all.size(), 4096U);
    for (int bit = 0; bit < 64; bit++) {
        int ones = 0;
        for (const uint64_t number : all) ones += static_cast<int>(number >> bit & 1);
        EXPECT_NEAR(ones, 2048, 160) << "bit " << bit;
    }
}

TEST(Random, ByEntityDependsOnPositionEntityAndDrawAndAdvancesNothing) {
    const World world;
    const Ids pair = world.spawn_many(2);
    const std::vector<uint64_t> numbers = draw_for(world, 0, 0, pair);
    EXPECT_NE(numbers[0], numbers[1]);
    EXPECT_EQ(draw_for(world, 0, 0, {pair[1]})[0], numbers[1]);
    EXPECT_NE(draw_for(world, 0, 1, pair), numbers);
    EXPECT_NE(draw_for(world, 1, 0, pair), numbers);
    EXPECT_EQ(draw(world, 0, 1), draw(World(), 0, 1));
    EXPECT_NE(draw_for(world, 0, 0, pair), numbers);
}
