// Loops in every mode: what a batch holds, and what changing the world meanwhile does.
#include "observer.hpp"

using namespace wbtest;

namespace {

class EveryMode : public testing::TestWithParam<uint32_t> {};

std::string mode_name(const testing::TestParamInfo<uint32_t> &info) {
    const char *const names[] = {"Direct", "Packed", "Whole", "Rows"};
    return names[info.param];
}

// Calls `body(batch, i)` for each item that still matches, as a binding's row iterator would.
void each(wb_query handle, uint32_t mode, const std::function<void(const wb_batch *, uint32_t)> &body) {
    const Loop loop(handle, mode);
    while (const wb_batch *batch = loop.next()) {
        for (uint32_t i = 0; i < batch->count; i++) {
            if (*batch->version == batch->version_seen || wb_loop_matches(loop, batch->entities[i])) body(batch, i);
        }
    }
}

} // namespace

INSTANTIATE_TEST_SUITE_P(Loop, EveryMode, testing::Values(WB_LOOP_DIRECT, WB_LOOP_PACKED, WB_LOOP_WHOLE, WB_LOOP_ROWS),
                         mode_name);

TEST_P(EveryMode, ReadsAndWritesEachMatchOnceInSlotOrder) {
    const World world;
    const Ids entities = world.spawn_many(10000, {POSITION});
    Ids moving;
    for (uint32_t i = 0; i < entities.size(); i++) {
        const bool in_a_long_run = i > 100 && i < 5000;
        if (!in_a_long_run && i % 7 != 0) continue;
        world.add(entities[i], Velocity{static_cast<float>(i), 0});
        moving.push_back(entities[i]);
    }
    Ids visited;
    each(query(world, {WB_WRITE(POSITION), WB_WITHOUT(ENEMY), WB_READ(VELOCITY)}), GetParam(),
         [&](const wb_batch *batch, uint32_t i) {
             item<Position>(batch, 0, i).x += item<Velocity>(batch, 1, i).x;
             visited.push_back(batch->entities[i]);
         });
    EXPECT_TRUE(visited == moving);
    for (const wb_entity entity : entities) {
        ASSERT_EQ(world.get<Position>(entity).x, world.has(entity, VELOCITY) ? slot_of(entity) : 0);
    }
}

TEST_P(EveryMode, ReachesALargeTypeWhoseColumnComesInPieces) {
    const World world;
    const Ids entities = world.spawn_many(700, {POSITION});
    for (uint32_t i = 0; i < entities.size(); i++) {
        world.mut<Position>(entities[i])->x = static_cast<float>(i);
        if (i < 300 || (i > 500 && i % 3 == 0)) world.add(entities[i], TERRAIN);
    }
    for (const uint32_t flags : {0U, uint32_t{WB_TERM_OPTIONAL}}) {
        each(query(world, {WB_READ(POSITION), term(TERRAIN, WB_TERM_WRITE, flags)}), GetParam(),
             [&](const wb_batch *batch, uint32_t i) {
                 if (flags && !batch->present[1][i]) return;
                 item<Terrain>(batch, 1, i).heights[1023] += static_cast<int32_t>(item<Position>(batch, 0, i).x);
             });
    }
    for (const wb_entity entity : matches(query(world, {WB_WITH(TERRAIN)}))) {
        ASSERT_EQ(world.get<Terrain>(entity).heights[1023], static_cast<int32_t>(2 * slot_of(entity)));
    }
}

TEST_P(EveryMode, SaysWhichItemsHaveAnOptionalValue) {
    const World world;
    const Ids entities = world.spawn_many(3, {POSITION, ENEMY});
    world.add(entities[1], Health{5});
    world.add(entities[2], Health{6});
    EXPECT_OK(wb_set_enabled(world, entities[2], HEALTH, 0));
    std::vector<float> seen;
    each(query(world, {WB_READ(ENEMY), term(HEALTH, WB_TERM_READ, WB_TERM_OPTIONAL)}), GetParam(),
         [&](const wb_batch *batch, uint32_t i) {
             EXPECT_EQ(batch->columns[0], nullptr);
             EXPECT_EQ(batch->present[0], nullptr);
             seen.push_back(batch->present[1][i] ? item<Health>(batch, 1, i).points : -1);
         });
    EXPECT_EQ(seen, (std::vector<float>{-1, 5, -1}));
}

TEST_P(EveryMode, SpawningOneMatchPerVisitOverTenGivesTenVisits) {
    const World world;
    world.spawn_many(10, {POSITION});
    int visits = 0;
    each(query(world, {WB_WRITE(POSITION)}), GetParam(), [&](const wb_batch *, uint32_t) {
        if (++visits < 100) world.spawn({POSITION});
    });
    EXPECT_EQ(visits, 10);
    EXPECT_EQ(world.info().entity_count, 20U);
}

TEST_P(EveryMode, SkipsWhatStoppedMatchingAndWhatOnlyBeganTo) {
    const World world;
    const Ids entities = world.spawn_many(WB_CHUNK_SLOTS + 10);
    const Ids near = {entities[0], entities[1], entities[2]};
    const Ids far(entities.end() - 6, entities.end());
    EXPECT_OK(wb_add_many(world, near.data(), 3, POSITION, nullptr, 0));
    EXPECT_OK(wb_add_many(world, far.data(), 5, POSITION, nullptr, 0));
    Ids visited;
    each(query(world, {WB_WRITE(POSITION)}), GetParam(), [&](const wb_batch *batch, uint32_t i) {
        visited.push_back(batch->entities[i]);
        if (visited.size() > 1) return;
        world.destroy(near[1]);
        world.destroy(far[0]);
        EXPECT_EQ(slot_of(world.spawn_many(2, {POSITION})[1]), slot_of(far[0]));
        world.remove(far[1], POSITION);
        world.add(far[2], WB_DISABLED);
        EXPECT_OK(wb_unload(world, far[3]));
        world.add(far[5], POSITION);
    });
    EXPECT_EQ(visited, (Ids{near[0], near[2], far[4]}));
}

TEST_P(EveryMode, NestsOverTheSameQuery) {
    const World world;
    world.spawn_many(5, {POSITION});
    const wb_query bodies = query(world, {WB_READ(POSITION)});
    int pairs = 0;
    each(bodies, GetParam(),
         [&](const wb_batch *, uint32_t) { each(bodies, GetParam(), [&](const wb_batch *, uint32_t) { pairs++; }); });
    EXPECT_EQ(pairs, 25);
}

TEST_P(EveryMode, KeepsItsBatchWritableWhenTheChunkIsUnloadedOrFreed) {
    for (const auto drop : {wb_cluster_unload, wb_cluster_free}) {
        const World world;
        world.spawn_many(WB_CHUNK_SLOTS + 5, {POSITION});
        const Loop loop(query(world, {WB_WRITE(POSITION)}), GetParam());
        const wb_batch *batch = loop.next();
        ASSERT_NE(batch, nullptr);
        EXPECT_OK(drop(world, 0));
        EXPECT_NE(*batch->version, batch->version_seen);
        item<Position>(batch, 0, 0).x = 1;
        world.spawn_many(WB_CHUNK_SLOTS + 5, {POSITION});
        EXPECT_EQ(loop.rest(), Ids{});
    }
}

TEST_P(EveryMode, RunsACallbackPerBatchAndThenItsCommands) {
    const World world;
    world.spawn_many(5000, {POSITION});
    const auto tag = [](void *user, const wb_batch *batch, wb_commands commands) {
        EXPECT_EQ(matches(*static_cast<wb_query *>(user)).size(), 0U);
        return batch->entities[0] == entity_at(0, 1) ? wb_commands_add(commands, batch->entities[0], ENEMY, nullptr)
                                                     : WB_OK;
    };
    wb_query enemies = query(world, {WB_WITH(ENEMY)});
    const wb_run_desc run{sizeof run, tag, &enemies, GetParam() | WB_LOOP_ENTITIES};
    EXPECT_OK(wb_query_run(query(world, {WB_READ(POSITION)}), &run));
    EXPECT_EQ(matches(enemies), Ids{entity_at(0, 1)});
}

TEST_P(EveryMode, CollectsAllRemainingBatchesAtOnce) {
    const World world;
    const Ids entities = world.spawn_many(9000, {POSITION});
    for (size_t i = 0; i < entities.size(); i += 3) world.add(entities[i], ENEMY);
    const wb_query friends = query(world, {WB_WRITE(POSITION), WB_WITHOUT(ENEMY)});
    Loop loop(friends, GetParam());
    const wb_batch *const *batches = nullptr;
    uint32_t count = 0;
    ASSERT_OK(wb_loop_collect(loop, &batches, &count));
    Ids seen;
    for (uint32_t b = 0; b < count; b++) {
        for (uint32_t i = 0; i < batches[b]->count; i++) {
            item<Position>(batches[b], 0, i).x = static_cast<float>(slot_of(batches[b]->entities[i]));
            seen.push_back(batches[b]->entities[i]);
        }
    }
    EXPECT_EQ(loop.next(), nullptr);
    EXPECT_OK(loop.close());
    EXPECT_TRUE(seen == matches(friends));
    for (const wb_entity entity : seen) ASSERT_EQ(world.get<Position>(entity).x, slot_of(entity));
}

TEST(Loop, AdjacentMatchesAreDenseAndScatteredOnesSparseBothInPlace) {
    const World world;
    const Ids entities = world.spawn_many(2 * WB_CHUNK_SLOTS, {POSITION});
    for (size_t i = WB_CHUNK_SLOTS; i < entities.size(); i += 2) world.add(entities[i], ENEMY);
    const Loop loop(query(world, {WB_READ(POSITION), WB_WITHOUT(ENEMY)}));
    const wb_batch *batch = loop.next();
    EXPECT_EQ(batch->rows, nullptr);
    EXPECT_EQ(batch->count, uint32_t{WB_CHUNK_SLOTS});
    EXPECT_EQ(batch->columns[0], wb_get(world, entities[0], POSITION));
    batch = loop.next();
    EXPECT_NE(batch->rows, nullptr);
    EXPECT_EQ(&item<Position>(batch, 0, 1), wb_get(world, entities[WB_CHUNK_SLOTS + 3], POSITION));
}

TEST(Loop, EndsWithNullAndNoErrorAndStaysEnded) {
    const World world;
    const Loop loop(query(world, {WB_READ(POSITION)}));
    wb_fail(WB_ERROR_IO, "an earlier failure");
    EXPECT_EQ(loop.next(), nullptr);
    EXPECT_EQ(wb_last_status(), WB_OK);
    world.spawn({POSITION});
    EXPECT_EQ(loop.next(), nullptr);
}

TEST(Loop, ARowLoopChecksEachRowJustBeforeItIsHandedOut) {
    const World world;
    const Ids entities = world.spawn_many(3, {POSITION});
    const Loop loop(query(world, {WB_READ(POSITION)}), WB_LOOP_ROWS);
    EXPECT_EQ(loop.next()->count, 1U);
    world.remove(entities[1], POSITION);
    world.remove(entities[2], POSITION);
    world.add(entities[2], POSITION);
    EXPECT_EQ(loop.rest(), Ids{entities[2]});
}

TEST(Loop, SkipsAClusterThatWasDeactivatedMeanwhile) {
    const World world;
    EXPECT_OK(wb_cluster_register(world, 1));
    const wb_entity here = world.spawn();
    world.spawn({}, in_cluster(1));
    const Loop loop(query(world, {}));
    EXPECT_OK(wb_cluster_set_active(world, 1, 0));
    EXPECT_EQ(loop.rest(), Ids{here});
}

TEST(Loop, ClosesWithItsQueryAndKeepsWhatItWrote) {
    const World world;
    const Ids entities = {world.spawn({POSITION}), world.spawn(), world.spawn({POSITION})};
    const wb_query positions = query(world, {WB_WRITE(POSITION)});
    Loop loop(positions, WB_LOOP_PACKED);
    item<Position>(loop.next(), 0, 1).x = 5;
    EXPECT_OK(wb_query_destroy(positions));
    EXPECT_GETTER_FAILS(loop.next(), WB_ERROR_HANDLE, "loop");
    EXPECT_FAILS(loop.close(), WB_ERROR_HANDLE, "loop");
    EXPECT_EQ(world.get<Position>(entities[2]).x, 5);
}

TEST(Loop, RefusesAnUnknownMode) {
    const World world;
    wb_loop loop = 0;
    EXPECT_FAILS(wb_loop_open(query(world, {}), 4, &loop), WB_ERROR_ARGUMENT, "mode");
}

TEST(Run, AFailureStopsASerialRunAndDropsItsCommands) {
    const World world;
    world.spawn_many(3);
    int calls = 0;
    const auto fail = [](void *user, const wb_batch *, wb_commands commands) {
        EXPECT_OK(wb_commands_spawn(commands, nullptr, nullptr, nullptr, 0, nullptr));
        return ++*static_cast<int *>(user) == 2 ? wb_fail(WB_ERROR_CALLBACK, "out of mana") : WB_OK;
    };
    const wb_run_desc run{sizeof run, fail, &calls, WB_LOOP_ROWS};
    EXPECT_FAILS(wb_query_run(query(world, {}), &run), WB_PARTIAL_CALLBACK, "out of mana");
    EXPECT_EQ(calls, 2);
    EXPECT_EQ(world.info().entity_count, 3U);
}

TEST(Run, ACallbackCannotDestroyWhatTheRunIsUsing) {
    const World world;
    world.spawn_many(3);
    uint64_t handles[] = {world, query(world, {})};
    const auto vandal = [](void *user, const wb_batch *, wb_commands commands) -> wb_status {
        EXPECT_FAILS(wb_world_destroy(static_cast<uint64_t *>(user)[0]), WB_ERROR_BUSY, "");
        EXPECT_FAILS(wb_query_destroy(static_cast<uint64_t *>(user)[1]), WB_ERROR_BUSY, "");
        EXPECT_FAILS(wb_commands_destroy(commands), WB_ERROR_BUSY, "");
        return WB_OK;
    };
    const wb_run_desc run{sizeof run, vandal, handles, WB_LOOP_ROWS};
    EXPECT_OK(wb_query_run(handles[1], &run));
}

TEST(Loop, SparseEntitiesAreListedOnlyInSparseBatches) {
    const World world;
    const Ids entities = world.spawn_many(WB_CHUNK_SLOTS + 3, {POSITION});
    EXPECT_OK(wb_remove(world, entities[WB_CHUNK_SLOTS + 1], POSITION));
    wb_loop loop = 0;
    EXPECT_OK(wb_loop_open(query(world, {term(POSITION, WB_TERM_READ)}), WB_LOOP_SPARSE_ENTITIES, &loop));
    EXPECT_EQ(wb_loop_next(loop)->entities, nullptr);
    const wb_batch *sparse = wb_loop_next(loop);
    ASSERT_NE(sparse->entities, nullptr);
    EXPECT_EQ(Ids(sparse->entities, sparse->entities + sparse->count),
              (Ids{entities[WB_CHUNK_SLOTS], entities.back()}));
    EXPECT_OK(wb_loop_close(loop));
}
