// Parallel runs, frozen worlds, and separate worlds on separate threads.
#include "allocator.hpp"
#include "observer.hpp"

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <filesystem>
#include <mutex>
#include <set>
#include <thread>

using namespace wbtest;

namespace {

using Job = std::function<wb_status(const wb_batch *, wb_commands)>;

wb_status run(wb_query handle, uint32_t flags, Job job, uint32_t mode = WB_LOOP_DIRECT) {
    const auto call = [](void *user, const wb_batch *batch, wb_commands commands) {
        return (*static_cast<Job *>(user))(batch, commands);
    };
    const wb_run_desc desc{sizeof desc, call, &job, mode | WB_LOOP_ENTITIES, flags};
    return wb_query_run(handle, &desc);
}

void on_threads(uint32_t count, const std::function<void(uint32_t)> &body) {
    std::vector<std::thread> threads;
    threads.reserve(count);
    for (uint32_t i = 0; i < count; i++) threads.emplace_back(body, i);
    for (std::thread &thread : threads) thread.join();
}

// Ages each entity by a random amount, and lets some die and some have a child that takes their name.
wb_status live(wb_world world, const wb_batch *batch, wb_commands commands) {
    std::vector<uint64_t> luck(batch->count);
    EXPECT_OK(wb_random_by_entity(world, 0, 0, batch->entities, batch->count, luck.data()));
    for (uint32_t i = 0; i < batch->count; i++) {
        auto &health = item<Health>(batch, 0, i);
        health.points -= static_cast<float>(luck[i] % 7);
        if (luck[i] % 11 == 0) wb_commands_destroy_entity(commands, batch->entities[i]);
        if (luck[i] % 11 != 1) continue;
        const wb_type types[] = {HEALTH, NAME};
        const void *values[] = {&health, wb_get(world, batch->entities[i], NAME)};
        wb_entity child = 0;
        EXPECT_OK(wb_commands_spawn(commands, nullptr, types, values, 2, &child));
        EXPECT_OK(wb_commands_link(commands, child, TARGETS, batch->entities[i]));
    }
    return WB_OK;
}

// All that can be seen of a world after a few frames of `live`.
std::vector<uint64_t> simulate(uint32_t threads, uint32_t mode) {
    const World world(config(0, nullptr, threads));
    world.spawn_many(20000, {HEALTH, Name{world.string("Ada")}});
    const wb_query living = query(world, {WB_WRITE(HEALTH)});
    const Job job = [&](const wb_batch *batch, wb_commands commands) { return live(world, batch, commands); };
    std::vector<uint64_t> state(4);
    for (uint64_t &number : state) {
        EXPECT_OK(wb_random(world, 0, &number, 1));
        EXPECT_OK(run(living, WB_RUN_PARALLEL, job, mode));
    }
    for (const wb_entity entity : matches(living)) {
        state.insert(state.end(), {entity, static_cast<uint64_t>(world.get<Health>(entity).points),
                                   wb_target(world, entity, TARGETS), world.text(world.get<Name>(entity).text).size()});
    }
    return state;
}

} // namespace

TEST(Threads, OneTwoAndEightGiveIdenticalWorlds) {
    const std::vector<uint64_t> expected = simulate(1, WB_LOOP_DIRECT);
    EXPECT_TRUE(simulate(2, WB_LOOP_DIRECT) == expected);
    EXPECT_TRUE(simulate(8, WB_LOOP_DIRECT) == expected);
    EXPECT_TRUE(simulate(8, WB_LOOP_PACKED) == expected);
}

TEST(Threads, BatchBoundsDoNotDependOnTheThreadCount) {
    std::set<std::pair<wb_entity, uint32_t>> bounds[2];
    for (const uint32_t many : {0U, 1U}) {
        const World world(config(0, nullptr, many * 8));
        world.spawn_many(30000, {POSITION});
        std::mutex mutex;
        EXPECT_OK(run(query(world, {WB_READ(POSITION)}), WB_RUN_PARALLEL, [&](const wb_batch *batch, wb_commands) {
            const std::lock_guard<std::mutex> lock(mutex);
            bounds[many].emplace(batch->entities[0], batch->count);
            return WB_OK;
        }));
    }
    EXPECT_EQ(bounds[0], bounds[1]);
}

TEST(Threads, AParallelRunReallyUsesTwoAtOnce) {
    const World world(config(0, nullptr, 2));
    world.spawn_many(2 * WB_CHUNK_SLOTS);
    std::mutex mutex;
    std::condition_variable arrived;
    int present = 0;
    EXPECT_OK(run(query(world, {}), WB_RUN_PARALLEL, [&](const wb_batch *, wb_commands) {
        std::unique_lock<std::mutex> lock(mutex);
        present++;
        arrived.notify_all();
        const bool met = arrived.wait_for(lock, std::chrono::seconds(60), [&] { return present >= 2; });
        return met ? WB_OK : wb_fail(WB_ERROR_CALLBACK, "no second thread came");
    }));
}

#ifdef __linux__
TEST(Threads, NoneStartsUnlessAskedFor) {
    const auto running = [] {
        const std::filesystem::directory_iterator tasks("/proc/self/task");
        return std::distance(begin(tasks), end(tasks));
    };
    const Job idle = [](const wb_batch *, wb_commands) { return WB_OK; };
    const auto before = running();
    for (const uint32_t threads : {0U, 1U, 4U}) {
        const World world(config(0, nullptr, threads));
        world.spawn_many(20000);
        EXPECT_OK(run(query(world, {}), 0, idle));
        EXPECT_LE(running(), before);
        EXPECT_OK(run(query(world, {}), WB_RUN_PARALLEL, idle));
        EXPECT_EQ(running() > before, threads == 4);
    }
}
#endif

TEST(Threads, AParallelRunFinishesEveryBatchAndReportsTheFirstFailureInSlotOrder) {
    const World world(config(0, nullptr, 4));
    world.spawn_many(6 * WB_CHUNK_SLOTS);
    std::atomic<uint32_t> visited{0};
    const wb_status status = run(query(world, {}), WB_RUN_PARALLEL, [&](const wb_batch *batch, wb_commands commands) {
        visited += batch->count;
        EXPECT_OK(wb_commands_destroy_entity(commands, batch->entities[0]));
        const uint32_t chunk = slot_of(batch->entities[0]) / WB_CHUNK_SLOTS;
        return chunk < 2 ? WB_OK : wb_fail(WB_ERROR_CALLBACK, ("trouble in " + std::to_string(chunk)).c_str());
    });
    EXPECT_FAILS(status, WB_PARTIAL_CALLBACK, "trouble in 2");
    EXPECT_EQ(visited, 6U * WB_CHUNK_SLOTS);
    EXPECT_EQ(world.info().entity_count, 6U * WB_CHUNK_SLOTS);
}

TEST(Threads, AParallelRunThatCannotGetReadyCallsNothingAndLeaksNothing) {
    std::atomic<int> calls{0};
    const Job count = [&](const wb_batch *, wb_commands) {
        calls++;
        return WB_OK;
    };
    for (int64_t allowed = 0; calls == 0; allowed++) {
        ASSERT_LT(allowed, 1000);
        Allocator allocator;
        const World world(config(0, allocator.get(), 4));
        const Ids entities = world.spawn_many(2, {HEALTH});
        const wb_query changed = query(world, {term(HEALTH, WB_TERM_CHANGED)});
        allocator.fail_after(allowed);
        const wb_status status = run(changed, WB_RUN_PARALLEL, count);
        allocator.stop_failing();
        EXPECT_EQ(status, calls ? WB_OK : WB_ERROR_MEMORY);
        EXPECT_EQ(matches(changed), calls ? Ids{} : entities);
        EXPECT_OK(wb_world_destroy(world));
        EXPECT_EQ(allocator.live_blocks(), 0);
    }
}

TEST(Threads, AParallelRunRefusesDirectChangesWhateverTheThreadCount) {
    for (const uint32_t threads : {1U, 4U}) {
        const World world(config(0, nullptr, threads));
        world.spawn_many(4 * WB_CHUNK_SLOTS);
        const wb_query all = query(world, {});
        EXPECT_OK(run(all, WB_RUN_PARALLEL, [&](const wb_batch *batch, wb_commands commands) {
            uint64_t count = 0;
            EXPECT_FAILS(wb_destroy(world, batch->entities[0]), WB_ERROR_BUSY, "");
            EXPECT_FAILS(wb_world_thaw(world), WB_ERROR_BUSY, "");
            EXPECT_FAILS(wb_commands_apply(commands), WB_ERROR_BUSY, "");
            EXPECT_FAILS(wb_query_count(all, &count), WB_ERROR_BUSY, "");
            return WB_OK;
        }));
        EXPECT_EQ(world.info().frozen, 0U);
    }
}

TEST(Threads, ParallelCodeMayEditTheStringsAndListsOfItsBatch) {
    const World world(config(0, nullptr, 4));
    const Ids entities = world.spawn_many(20000, {Name{world.string("shared")}, Numbers{world.list({1})}});
    const wb_query all = query(world, {WB_WRITE(NAME), WB_WRITE(NUMBERS)});
    EXPECT_OK(run(all, WB_RUN_PARALLEL, [&](const wb_batch *batch, wb_commands) {
        for (uint32_t i = 0; i < batch->count; i++) {
            const std::string text = world.text(item<Name>(batch, 0, i).text) + std::to_string(batch->entities[i]);
            EXPECT_OK(wb_string_assign(world, &item<Name>(batch, 0, i).text, text.c_str(), WB_TERMINATED));
            EXPECT_OK(wb_list_insert(world, &item<Numbers>(batch, 1, i).items, WB_I32, 0, nullptr, 1));
        }
        return WB_OK;
    }));
    for (const wb_entity entity : entities) {
        ASSERT_EQ(world.text(world.get<Name>(entity).text), "shared" + std::to_string(entity));
        ASSERT_EQ(world.items(world.get<Numbers>(entity).items), (std::vector<int32_t>{0, 1}));
    }
}

TEST(Threads, SeparateWorldsShareNothingEvenUnderOneGuest) {
    wb_world_config settings = config();
    ASSERT_OK(wb_guest_create(&settings.guest));
    on_threads(4, [&](uint32_t) {
        for (int round = 0; round < 50; round++) {
            const World world(settings);
            const Ids entities = world.spawn_many(100, {POSITION, BAG});
            for (int i = 0; i < 20; i++) EXPECT_EQ(visit(query(world, {WB_WRITE(POSITION)})), entities);
        }
    });
    EXPECT_OK(wb_guest_destroy(settings.guest));
}

TEST(Frozen, HostThreadsReadByIdWorkOnBatchesAndRecordCommands) {
    const World world;
    const wb_entity leader = world.spawn({Velocity{3, 0}, Name{world.string("Ada")}});
    const Ids crowd = world.spawn_many(20000, {POSITION});
    EXPECT_OK(wb_link_many(world, crowd.data(), crowd.size(), TARGETS, &leader, 1));
    wb_commands buffers[4] = {};
    for (wb_commands &buffer : buffers) EXPECT_OK(wb_commands_create(world, &buffer));
    Loop loop(query(world, {WB_WRITE(POSITION)}));
    const wb_batch *const *batches = nullptr;
    uint32_t count = 0;
    ASSERT_OK(wb_loop_collect(loop, &batches, &count));

    ASSERT_OK(wb_world_freeze(world));
    on_threads(4, [&](uint32_t thread) {
        EXPECT_EQ(static_cast<const Score *>(wb_resource_get(world, SCORE))->value, 10);
        EXPECT_EQ(world.sources(TARGETS, leader).size(), crowd.size());
        EXPECT_OK(wb_commands_set(buffers[thread], crowd[thread], NAME, wb_get(world, leader, NAME)));
        for (uint32_t b = thread; b < count; b += 4) {
            for (uint32_t i = 0; i < batches[b]->count; i++) {
                const wb_entity target = wb_target(world, batches[b]->entities[i], TARGETS);
                item<Position>(batches[b], 0, i).x = world.get<Velocity>(target).x;
            }
        }
    });
    EXPECT_OK(wb_world_thaw(world));
    EXPECT_OK(loop.close());
    for (const wb_commands buffer : buffers) EXPECT_OK(wb_commands_apply(buffer));
    for (const wb_entity entity : crowd) ASSERT_EQ(world.get<Position>(entity).x, 3);
    EXPECT_EQ(world.text(world.get<Name>(crowd[3]).text), "Ada");
}

TEST(Frozen, EveryChangeIsRefused) {
    const World world(config(WB_WORLD_OPEN_TYPES));
    const wb_entity e = world.spawn({HEALTH});
    const wb_query all = query(world, {});
    const wb_observer_desc watcher = observer_desc(WB_ON_ADD, ENEMY);
    const wb_type_desc late = named_type("Late", WB_CATEGORY_TAG);
    uint64_t out = 0;
    ASSERT_OK(wb_world_freeze(world));
    EXPECT_EQ(world.info().frozen, 1U);
    const wb_status statuses[] = {wb_spawn(world, nullptr, nullptr, nullptr, 0, nullptr),
                                  wb_clone(world, e, nullptr, nullptr),
                                  wb_destroy(world, e),
                                  wb_unload(world, e),
                                  wb_add(world, e, ENEMY, nullptr),
                                  wb_set(world, e, HEALTH, nullptr),
                                  wb_remove(world, e, HEALTH),
                                  status_of(wb_mut(world, e, HEALTH)),
                                  wb_set_enabled(world, e, HEALTH, 0),
                                  wb_field_set(world, e, HEALTH, "points", WB_U64, &out),
                                  wb_set_many(world, &e, 1, HEALTH, nullptr, 0),
                                  wb_link(world, e, TARGETS, e),
                                  wb_unlink(world, e, TARGETS, 0),
                                  wb_attach(world, e, 0, &out, nullptr),
                                  wb_trigger(world, e, DAMAGED, nullptr),
                                  wb_event_send(world, DAMAGED, nullptr, 1),
                                  wb_random(world, 0, &out, 1),
                                  wb_resource_set(world, SCORE, nullptr),
                                  status_of(wb_resource_mut(world, SCORE)),
                                  wb_query_destroy_entities(all),
                                  wb_observer_create(world, &watcher, &out),
                                  wb_type_set_hooks(world, ENEMY, nullptr),
                                  wb_register_all(world, &late, 1, nullptr),
                                  wb_cluster_register(world, 1),
                                  wb_cluster_set_active(world, 0, 0),
                                  wb_chunk_clear(world, 0),
                                  wb_world_clear(world),
                                  wb_world_trim(world),
                                  wb_world_destroy(world)};
    for (const wb_status &status : statuses) EXPECT_EQ(status, WB_ERROR_BUSY) << "call " << &status - statuses;
    EXPECT_OK(wb_world_thaw(world));
    EXPECT_FAILS(wb_world_thaw(world), WB_ERROR_STATE, "frozen");
    world.destroy(e);
}

TEST(Frozen, OnlyTheFreezingThreadUsesQueries) {
    const World world;
    const Ids entities = world.spawn_many(2, {POSITION});
    const wb_query all = query(world, {WB_WRITE(POSITION)});
    ASSERT_OK(wb_world_freeze(world));
    on_threads(2, [&](uint32_t) {
        wb_loop loop = 0;
        EXPECT_FAILS(wb_loop_open(all, WB_LOOP_DIRECT, &loop), WB_ERROR_BUSY, "thread");
    });
    EXPECT_EQ(visit(all), entities);
    EXPECT_OK(wb_world_thaw(world));
}
