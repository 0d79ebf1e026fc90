// Checkpoints: restoring exactly, within a scope, and with a report.
#include "scene.hpp"

namespace wbtest {
namespace {

TEST(Restore, BringsBackEverythingAnyNumberOfTimes) {
    const World world;
    const Ids ids = populate(world);
    const uint64_t before = hash_of(world);
    const wb_checkpoint mark = checkpoint_of(world);
    for (int round = 0; round < 3; round++) {
        disturb(world, ids);
        EXPECT_OK(round == 1 ? wb_world_trim(world) : WB_OK);
        ASSERT_OK(wb_restore(world, mark, 0));
        ASSERT_OK(wb_world_validate(world));
        EXPECT_EQ(hash_of(world), before);
        EXPECT_EQ(name_of(world, ids[0]), "Åsa");
        EXPECT_EQ(world.sources(WB_CHILD_OF, ids[0]), Ids{ids[3]});
    }
}

TEST(Restore, CanGoForwardToo) {
    const World world;
    const Ids ids = populate(world);
    const wb_checkpoint early = checkpoint_of(world);
    disturb(world, ids);
    const uint64_t later = hash_of(world);
    const wb_checkpoint late = checkpoint_of(world);
    ASSERT_OK(wb_restore(world, early, 0));
    ASSERT_OK(wb_restore(world, late, 0));
    EXPECT_EQ(hash_of(world), later);
}

TEST(Restore, IssuesTheSameIdsAgainAndKeepsAddresses) {
    const World world;
    const Ids ids = populate(world);
    const void *address = wb_get(world, ids[9], POSITION);
    const wb_checkpoint mark = checkpoint_of(world);
    const Ids issued = world.spawn_many(9000);
    ASSERT_OK(wb_restore(world, mark, 0));
    EXPECT_FALSE(world.alive(issued[0]));
    EXPECT_EQ(world.spawn_many(9000), issued);
    EXPECT_EQ(wb_get(world, ids[9], POSITION), address);
}

// Each system depends on what the others left behind in earlier frames: change marks, unread events and random numbers.
struct Game {
    World world{config(WB_WORLD_TRACK_CREATED)};
    wb_query all = query(world, {term(HEALTH, WB_TERM_WITH)});
    wb_query hurt = query(world, {term(HEALTH, WB_TERM_CHANGED)});
    wb_query woken = query(world, {term(STUNNED, WB_TERM_REMOVED)});
    wb_query born = query(world, {term(0, WB_TERM_CREATED)});
    wb_reader damage = 0;

    Game() {
        world.spawn_many(200, {POSITION, HEALTH});
        EXPECT_OK(wb_reader_create(world, DAMAGED, &damage));
    }

    wb_entity anyone() const {
        const Ids ids = matches(all);
        return ids[draw(world) % ids.size()];
    }

    uint64_t frame() const {
        for (const wb_entity entity : visit(woken)) world.mut<Position>(entity)->y += 1;
        for (const wb_entity entity : visit(born)) rename(world, entity, std::to_string(draw(world)));
        for (const wb_entity entity : visit(hurt)) world.mut<Position>(entity)->x += world.get<Health>(entity).points;
        const void *hits = nullptr;
        uint32_t count = 0;
        EXPECT_OK(wb_reader_read(damage, &hits, &count, nullptr));
        for (uint32_t i = 0; i < count; i++) world.set(anyone(), Health{static_cast<const Damaged *>(hits)[i].amount});
        const Damaged hit{static_cast<float>(draw(world) % 100)};
        EXPECT_OK(wb_event_send(world, DAMAGED, &hit, 1));
        const wb_entity stunned = anyone();
        world.add(stunned, STUNNED);
        world.remove(stunned, STUNNED);
        world.destroy(anyone());
        const wb_entity child = world.spawn({POSITION, HEALTH});
        world.link(child, LIKES, anyone());
        return hash_of(world);
    }

    std::vector<uint64_t> run(size_t frames) const {
        std::vector<uint64_t> hashes(frames);
        for (uint64_t &hash : hashes) hash = frame();
        return hashes;
    }
};

TEST(Restore, ReplaysEveryFrameAlikeWithChangeTermsAndEvents) {
    const Game game;
    game.run(10);
    const wb_checkpoint mark = checkpoint_of(game.world);
    const std::vector<uint64_t> first = game.run(120);
    ASSERT_OK(wb_restore(game.world, mark, 0));
    EXPECT_EQ(game.run(120), first);
    EXPECT_NE(first[0], first[1]);
}

TEST(Restore, ShowsALaterQueryEverythingAndALaterReaderNothing) {
    const Game game;
    game.run(3);
    const wb_checkpoint mark = checkpoint_of(game.world);
    const wb_query added = query(game.world, {term(HEALTH, WB_TERM_ADDED)});
    wb_reader reader = 0;
    ASSERT_OK(wb_reader_create(game.world, DAMAGED, &reader));
    game.run(3);
    visit(added);
    ASSERT_OK(wb_restore(game.world, mark, 0));
    EXPECT_EQ(matches(added), matches(game.all));
    EXPECT_EQ(wb_reader_pending(reader), 0u);
    EXPECT_EQ(wb_reader_pending(game.damage), 1u);
}

TEST(Restore, EndsOpenLoopsAndDiscardsTheirWrites) {
    const World world;
    const Ids ids = populate(world);
    const wb_checkpoint mark = checkpoint_of(world);
    Loop loop(query(world, {term(POSITION, WB_TERM_WRITE)}), WB_LOOP_PACKED);
    const wb_batch *batch = loop.next();
    item<Position>(batch, 0, 0).x = 99;
    ASSERT_OK(wb_restore(world, mark, 0));
    item<Position>(batch, 0, 0).x = 98;
    EXPECT_NE(*batch->version, batch->version_seen);
    EXPECT_GETTER_FAILS(loop.next(), WB_ERROR_STATE, "restored");
    EXPECT_FAILS(loop.close(), WB_ERROR_STATE, "restored");
    EXPECT_EQ(world.get<Position>(ids[0]).x, 1);
}

TEST(Restore, ReleasesTheObjectsOfEntitiesThatItTakesAway) {
    int kept = 0;
    int gone = 0;
    const World world;
    const wb_entity old = world.spawn();
    const wb_checkpoint mark = checkpoint_of(world);
    ASSERT_OK(wb_attach(world, old, 0, &kept, count_release));
    ASSERT_OK(wb_attach(world, world.spawn(), 0, &gone, count_release));
    ASSERT_OK(wb_restore(world, mark, 0));
    EXPECT_EQ(kept, 0);
    EXPECT_EQ(gone, 1);
}

TEST(Restore, ReportsTheNetDifferenceOnlyWhenAsked) {
    const World world;
    const Ids ids = world.spawn_many(5, {Position{1, 1}});
    world.link(ids[3], TARGETS, ids[4]);
    world.link(ids[3], LIKES, ids[1]);
    const wb_checkpoint early = checkpoint_of(world);
    world.destroy(ids[0]);
    world.spawn({Position{7, 7}}); // In the same slot.
    world.set(ids[1], Position{2, 2});
    world.set(ids[2], Position{3, 3});
    world.set(ids[2], Position{1, 1});
    world.link(ids[3], TARGETS, ids[2]);
    world.link(ids[3], LIKES, ids[2]);
    const wb_checkpoint late = checkpoint_of(world);

    std::vector<std::string> log;
    const auto logger = [&log](const std::string &what) {
        return [&log, what](const wb_notice &notice) {
            EXPECT_EQ(notice.reason, WB_REASON_RESTORE);
            std::string line = what + " " + std::to_string(slot_of(notice.entity));
            for (const void *value : {notice.previous, notice.value}) {
                if (value) line += " x=" + std::to_string(static_cast<int>(static_cast<const Position *>(value)->x));
            }
            for (const wb_entity target : {notice.old_target, notice.new_target}) {
                if (target) line += " to=" + std::to_string(slot_of(target));
            }
            log.push_back(line);
        };
    };
    observe(world, WB_ON_ADD, POSITION, logger("add"));
    observe(world, WB_ON_SET, POSITION, logger("set"));
    observe(world, WB_ON_REMOVE, POSITION, logger("remove"));
    for (const wb_type relation : {TARGETS, LIKES}) {
        observe(world, WB_ON_RELATION_SET, relation, logger("link"));
        observe(world, WB_ON_RELATION_REMOVE, relation, logger("unlink"));
    }
    ASSERT_OK(wb_restore(world, early, 0));
    ASSERT_OK(wb_restore(world, late, 0));
    EXPECT_TRUE(log.empty());
    ASSERT_OK(wb_restore(world, early, WB_RESTORE_REPORT));
    EXPECT_EQ(log, (std::vector<std::string>{"remove 0 x=7", "unlink 3 to=2", "add 0 x=1", "set 1 x=2 x=1",
                                             "link 3 to=2 to=4"}));
}

TEST(Restore, GuardsItselfAgainstItsObservers) {
    const World world;
    const wb_checkpoint mark = checkpoint_of(world);
    world.spawn({POSITION});
    int calls = 0;
    observe(world, WB_ON_REMOVE, POSITION, [&](const wb_notice &) {
        calls++;
        EXPECT_FAILS(wb_spawn(world, nullptr, nullptr, nullptr, 0, nullptr), WB_ERROR_BUSY, "record a command");
        EXPECT_FAILS(wb_checkpoint_destroy(mark), WB_ERROR_BUSY, "being restored");
        EXPECT_FAILS(wb_checkpoint_update(mark), WB_ERROR_BUSY, "observer");
        EXPECT_FAILS(wb_restore(world, mark, 0), WB_ERROR_BUSY, "observer");
    });
    ASSERT_OK(wb_restore(world, mark, WB_RESTORE_REPORT));
    EXPECT_EQ(calls, 1);
}

TEST(Restore, AnnouncesOnceAnEntityThatAnObserverCreates) {
    const World world;
    const wb_entity first = world.spawn({POSITION});
    const wb_entity unit = world.spawn({}, of_kind(UNIT));
    const wb_checkpoint mark = checkpoint_of(world);
    world.destroy(first);
    Ids created;
    const wb_hooks_desc hooks{sizeof(wb_hooks_desc),
                              0,
                              [](void *ids, const wb_notice *notice) -> wb_status {
                                  static_cast<Ids *>(ids)->push_back(notice->entity);
                                  return WB_OK;
                              },
                              nullptr,
                              nullptr,
                              &created};
    ASSERT_OK(wb_type_set_hooks(world, UNIT, &hooks));
    observe(world, WB_ON_ADD, POSITION, [&](const wb_notice &) { world.spawn({}, of_kind(UNIT)); });
    ASSERT_OK(wb_restore(world, mark, WB_RESTORE_REPORT));
    EXPECT_EQ(created, Ids{unit + 1});
}

TEST(ScopedRestore, LeavesOtherClustersResourcesAndStreamsAlone) {
    const World world;
    const Ids ids = populate(world);
    const uint64_t zone = hash_of(world, {1});
    const wb_checkpoint mark = checkpoint_of(world, {1});
    const Ids predicted = world.spawn_many(5000, {POSITION}, in_cluster(1));
    world.set(ids[9], Position{5, 5});
    draw(world);
    const uint64_t rest = hash_of(world, {0}, {}, WB_SCOPE_RANDOM | WB_SCOPE_RESOURCES);
    ASSERT_OK(wb_restore(world, mark, 0));
    EXPECT_EQ(hash_of(world, {1}), zone);
    EXPECT_EQ(hash_of(world, {0}, {}, WB_SCOPE_RANDOM | WB_SCOPE_RESOURCES), rest);
    EXPECT_EQ(world.spawn_many(5000, {POSITION}, in_cluster(1)), predicted);
}

TEST(ScopedRestore, KeepsOtherTypesOnlyOnEntitiesThatStay) {
    const World world;
    const Ids ids = world.spawn_many(2, {Position{1, 1}, Velocity{1, 1}});
    const wb_checkpoint mark = checkpoint_of(world, {}, {POSITION});
    world.set(ids[0], Position{2, 2});
    world.set(ids[0], Velocity{2, 2});
    world.destroy(ids[1]);
    rename(world, world.spawn({Velocity{3, 3}}), "stranger");
    ASSERT_OK(wb_restore(world, mark, 0));
    EXPECT_EQ(world.get<Position>(ids[0]).x, 1);
    EXPECT_EQ(world.get<Velocity>(ids[0]).x, 2);
    EXPECT_EQ(listed<wb_type>(wb_entity_types, world, ids[1]), Indexes{POSITION});
}

TEST(ScopedRestore, NeverLeavesALinkToAStranger) {
    const World world;
    ASSERT_OK(wb_cluster_register(world, 1));
    const wb_entity inside = world.spawn({}, in_cluster(1));
    const Ids outside = world.spawn_many(3);
    world.link(inside, TARGETS, outside[2]);
    const wb_checkpoint mark = checkpoint_of(world, {1});
    const wb_entity predicted = world.spawn({}, in_cluster(1));
    world.link(outside[0], TARGETS, predicted);
    world.link(outside[1], WB_CHILD_OF, predicted);
    world.destroy(outside[2]);
    ASSERT_OK(wb_restore(world, mark, 0));
    EXPECT_EQ(world.targets(outside[0], TARGETS), Ids{});
    EXPECT_FALSE(world.alive(outside[1]));
    EXPECT_EQ(world.targets(inside, TARGETS), Ids{});
}

TEST(ScopedRestore, LeavesNoLinkToTheDeadWhenMemoryRunsOut) {
    for (const bool for_good : {false, true}) {
        int64_t partial = 0;
        for (int64_t n = 0, failures = 1; failures; n++) {
            Allocator allocator;
            const World world(config(0, allocator.get()));
            ASSERT_OK(wb_cluster_register(world, 1));
            const wb_entity inside = world.spawn({}, in_cluster(1));
            const Ids outside = world.spawn_many(2);
            world.link(inside, TARGETS, outside[0]);
            for (const wb_entity liked : outside) world.link(inside, LIKES, liked);
            const wb_checkpoint whole = checkpoint_of(world), part = checkpoint_of(world, {1});
            world.destroy(outside[0]);
            allocator.fail_after(n, for_good);
            partial += wb_restore(world, part, 0) > 0;
            allocator.stop_failing();
            failures = allocator.failures();
            ASSERT_OK(wb_world_validate(world));
            EXPECT_TRUE(for_good || world.targets(inside, LIKES) == Ids{outside[1]});
            ASSERT_OK(wb_restore(world, whole, 0));
            EXPECT_EQ(world.targets(inside, LIKES), outside);
        }
        EXPECT_GT(partial, 0);
    }
}

TEST(ScopedRestore, RefusesWhenAChunkHasCrossedItsBorder) {
    const World world;
    populate(world);
    const wb_checkpoint mark = checkpoint_of(world, {1});
    ASSERT_OK(wb_chunk_set_cluster(world, 0, 1));
    EXPECT_FAILS(wb_restore(world, mark, 0), WB_ERROR_MISMATCH, "chunk 0 has gone into");
    ASSERT_OK(wb_chunk_set_cluster(world, 0, 0));
    ASSERT_OK(wb_chunk_set_cluster(world, 1, 0));
    EXPECT_FAILS(wb_restore(world, mark, 0), WB_ERROR_MISMATCH, "chunk 1 has gone out of");
}

TEST(Checkpoint, TakenIntoAnEarlierOneAllocatesNothing) {
    Allocator allocator;
    const World world(config(0, allocator.get()));
    const Ids ids = populate(world);
    const wb_checkpoint mark = checkpoint_of(world);
    rename(world, ids[0], "Bo");
    const int64_t requests = allocator.requests();
    ASSERT_OK(wb_checkpoint_update(mark));
    ASSERT_OK(wb_restore(world, mark, 0));
    EXPECT_EQ(allocator.requests(), requests);
    EXPECT_EQ(name_of(world, ids[0]), "Bo");
}

TEST(Checkpoint, GivesBackTheStringsThatOnlyItHeld) {
    Allocator allocator;
    const World world(config(0, allocator.get()));
    const wb_entity entity = world.spawn();
    rename(world, entity, std::string(100000, 'x'));
    const int64_t with_text = allocator.live_bytes();
    const wb_checkpoint mark = checkpoint_of(world);
    world.destroy(entity);
    EXPECT_GT(allocator.live_bytes(), with_text);
    ASSERT_OK(wb_checkpoint_destroy(mark));
    EXPECT_LT(allocator.live_bytes(), with_text - 99000);
}

TEST(Checkpoint, BelongsToItsWorld) {
    const World world;
    const World other;
    const wb_checkpoint mark = checkpoint_of(world);
    EXPECT_FAILS(wb_restore(other, mark, 0), WB_ERROR_MISMATCH, "another world");
    EXPECT_FAILS(wb_restore(world, mark, 64), WB_ERROR_ARGUMENT, "flags");
    ASSERT_OK(wb_world_destroy(world));
    EXPECT_FAILS(wb_checkpoint_destroy(mark), WB_ERROR_HANDLE, "stale");
}

TEST(Checkpoint, ChangesNothingWhenMemoryRunsOut) {
    for (int64_t n = 0;; n++) {
        Allocator allocator;
        {
            const World world(config(0, allocator.get()));
            const Ids ids = populate(world);
            const uint64_t early = hash_of(world);
            const wb_checkpoint mark = checkpoint_of(world);
            disturb(world, ids);
            ASSERT_OK(wb_world_trim(world));
            const uint64_t late = hash_of(world);
            wb_checkpoint second = 0;
            allocator.fail_after(n);
            wb_status status = wb_checkpoint_create(world, nullptr, &second);
            if (status == WB_OK) status = wb_restore(world, mark, WB_RESTORE_REPORT);
            allocator.stop_failing();
            EXPECT_EQ(status, allocator.failures() ? WB_ERROR_MEMORY : WB_OK);
            EXPECT_EQ(hash_of(world), status == WB_OK ? early : late);
        }
        ASSERT_EQ(allocator.live_blocks(), 0) << n;
        if (allocator.failures() == 0) break;
    }
}

TEST(ScopedRestore, CannotCloseACycleAcrossItsBorder) {
    const World world;
    ASSERT_OK(wb_cluster_register(world, 1));
    const wb_entity inside = world.spawn({}, in_cluster(1));
    const wb_entity outside = world.spawn();
    world.link(inside, WB_CHILD_OF, outside);
    const wb_checkpoint zone = checkpoint_of(world, {1});
    world.remove(inside, WB_CHILD_OF);
    world.link(outside, WB_CHILD_OF, inside);
    const uint64_t before = hash_of(world);

    EXPECT_FAILS(wb_restore(world, zone, 0), WB_ERROR_CYCLE, std::to_string(outside));
    EXPECT_EQ(hash_of(world), before);

    world.remove(outside, WB_CHILD_OF);
    EXPECT_OK(wb_restore(world, zone, 0));
    EXPECT_EQ(world.targets(inside, WB_CHILD_OF), Ids{outside});
}

TEST(Restore, ChangesMeantForAnEntityThatItTakesBackMissTheNextHolderOfItsId) {
    const World world;
    const wb_entity keeper = world.spawn({HEALTH});
    const wb_checkpoint mark = checkpoint_of(world);
    world.remove(keeper, HEALTH);
    const wb_entity predicted = world.spawn({POSITION});
    wb_entity newborn = 0;
    observe(world, WB_ON_REMOVE, POSITION, [&](const wb_notice &seen) {
        world.add(seen.entity, ENEMY);
        world.link(keeper, TARGETS, seen.entity);
        world.add(keeper, STUNNED);
    });
    observe(world, WB_ON_ADD, HEALTH, [&](const wb_notice &) { newborn = world.spawn(); });

    ASSERT_OK(wb_restore(world, mark, WB_RESTORE_REPORT));

    ASSERT_EQ(newborn, predicted);
    EXPECT_FALSE(world.has(newborn, ENEMY));
    EXPECT_FALSE(world.has(keeper, TARGETS));
    EXPECT_TRUE(world.has(keeper, STUNNED));
}

} // namespace
} // namespace wbtest
