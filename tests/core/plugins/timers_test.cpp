// The standard plugin Timers.
#include "timing.hpp"

#include <cmath>

namespace timers_test {

using namespace apptest;
using Tags = std::vector<uint64_t>;

struct Fired {
    uint64_t timer;
    wb_entity entity;
    uint64_t tag, number;
    double late;
    bool last;
};

struct Alarm : TimedGame {
    uint64_t delay(double seconds, uint64_t tag, wb_entity entity = 0, wb_type event = 0, bool follow = false) const {
        return timers.ask<uint64_t>("delay", seconds, entity, event, tag, FRAME_CLOCK, follow);
    }
    uint64_t interval(double seconds, uint32_t count, uint64_t tag, wb_entity entity = 0, wb_type event = 0) const {
        return timers.ask<uint64_t>("interval", seconds, count, entity, event, tag);
    }
    bool active(uint64_t timer) const {
        return timers.ask<bool>("active", timer);
    }
    double remaining(uint64_t timer) const {
        return timers.ask<double>("remaining", timer);
    }
    std::vector<Fired> fired() const {
        return shown<Fired>("TimersEvents", "TimerFired");
    }
    // The tags that fire in a frame.
    Tags after(double delta) const {
        update(delta);
        Tags tags;
        for (const Fired &one : fired()) tags.push_back(one.tag);
        return tags;
    }

    Methods timers{*this, "Timers"};
};

TEST(Timers, ADelayFiresOnceAndLeavesNothingBehind) {
    const Alarm game;
    const uint64_t timer = game.delay(1, 7);
    EXPECT_EQ(game.after(0.75), Tags{});
    EXPECT_EQ(game.remaining(timer), 0.25);
    EXPECT_EQ(game.after(0.5), Tags{7});
    const Fired fired = game.fired().at(0);
    EXPECT_TRUE(fired.timer == timer && fired.number == 1 && fired.late == 0.25 && fired.last);
    EXPECT_FALSE(game.active(timer));
    EXPECT_EQ(population(game.world()), 0u);
    EXPECT_NE(game.delay(5, 8), timer);
    EXPECT_FALSE(game.active(timer));
    EXPECT_EQ(game.after(2), Tags{});
}

TEST(Timers, ALongFrameLosesNoFiringAndKeepsTheirOrder) {
    const Alarm game;
    game.interval(0.4, 0, 1);
    game.interval(0.3, 2, 2);
    game.delay(0.8, 3);
    game.delay(0, 4);
    EXPECT_EQ(game.after(1.25), (Tags{4, 2, 1, 2, 1, 3, 1}));
    EXPECT_EQ(game.fired().back().number, 3u);
}

TEST(Timers, FiringsBeyondTheLimitOfAFrameComeInTheNext) {
    const Alarm game;
    game.interval(1e-9, 5000, 1);
    EXPECT_EQ(game.after(1).size(), 4096u);
    EXPECT_EQ(game.after(0).size(), 904u);
}

TEST(Timers, ManyThatAreDueTogetherFireAsTheyWereStarted) {
    const Alarm game;
    game.delay(100, 0);
    game.update(0.1);
    Tags tags(700);
    for (size_t i = 0; i < tags.size(); i++) game.delay(0.3, tags[i] = i);
    EXPECT_EQ(game.after(0.7), tags);
}

TEST(Timers, AnIntervalDoesNotDrift) {
    const Alarm game;
    game.interval(0.1, 0, 1);
    for (int frame = 1; frame <= 3000; frame++) ASSERT_EQ(game.after(tick).size(), frame % 6 == 0) << frame;
    EXPECT_LT(game.fired().at(0).late, 1e-13);
}

TEST(Timers, PauseResumeResetAndCancel) {
    const Alarm game;
    const uint64_t timer = game.interval(1, 2, 1);
    game.update(0.25);
    EXPECT_OK(game.timers("pause", timer));
    EXPECT_OK(game.timers("pause", timer));
    EXPECT_EQ(game.after(5), Tags{});
    EXPECT_TRUE(game.timers.ask<bool>("paused", timer));
    EXPECT_EQ(game.remaining(timer), 0.75);
    EXPECT_OK(game.timers("resume", timer));
    EXPECT_EQ(game.after(1), Tags{1});
    EXPECT_OK(game.timers("reset", timer));
    EXPECT_EQ(game.remaining(timer), 1);
    EXPECT_EQ(game.after(1), Tags{1});
    EXPECT_OK(game.timers("cancel", timer));
    EXPECT_EQ(game.after(5), Tags{});
}

TEST(Timers, TheTimeScaleMultipliesTheApps) {
    const Alarm game;
    const uint64_t timer = game.delay(10, 1);
    game.time().scale = 2;
    EXPECT_OK(game.timers("set_time_scale", 0.25));
    game.update(4);
    EXPECT_EQ(game.timers.ask<double>("time_scale"), 0.25);
    EXPECT_OK(wb_app_set_paused(game, 1));
    game.update(4);
    EXPECT_EQ(game.remaining(timer), 8);
}

TEST(Timers, TheFixedClockFiresInItsStep) {
    const Alarm game;
    std::vector<uint64_t> steps;
    game.observe(WB_ON_TRIGGER, KEY, [&](wb_entity) { steps.push_back(game.time().step); });
    EXPECT_OK(game.timers("interval", 3 * tick, 0, game.spawn_in(0), KEY, 0, FIXED_CLOCK));
    game.update(7.5 * tick);
    game.update(100); // Only eight steps of it are taken.
    EXPECT_EQ(steps, (Tags{3, 6, 9, 12, 15}));
}

TEST(Timers, EndWithTheirEntity) {
    const Alarm game;
    const wb_entity doomed = game.spawn_in(0), other = game.spawn_in(0);
    const uint64_t timer = game.interval(1, 0, 1, doomed, KEY), kept = game.delay(2, 2, other);
    EXPECT_OK(game.timers("pause", game.delay(1, 3, doomed)));
    EXPECT_EQ(items_of<uint64_t>(game.timers.ask<wb_argument>("of_entity", other)), Tags{kept});
    EXPECT_OK(wb_destroy(game.world(), doomed));
    EXPECT_FALSE(game.active(timer));
    EXPECT_EQ(game.after(1.5), Tags{});
    EXPECT_EQ(game.timers.ask<uint32_t>("cancel_entity", other), 1u);
    for (int i = 0; i < 1024; i++) ASSERT_EQ(game.after(0.01), Tags{});
    EXPECT_EQ(population(game.world()), 1u);
}

TEST(Timers, AnObserverThatCancelsIsObeyedAtOnce) {
    const Alarm game;
    const uint64_t timer = game.interval(1, 0, 1, game.spawn_in(0), KEY);
    game.observe(WB_ON_TRIGGER, KEY, [&](wb_entity) { return game.timers("cancel", timer); });
    EXPECT_EQ(game.after(5), Tags{1});
}

TEST(Timers, CanBeStartedAndUsedInObservers) {
    const Alarm game;
    game.observe(WB_ON_ADD, VELOCITY, [&](wb_entity entity) {
        game.delay(1, 1, entity);
        EXPECT_OK(game.timers("cancel", game.delay(1, 2, entity, KEY, true)));
        EXPECT_EQ(game.remaining(game.delay(2, 3, entity, KEY)), 2);
        EXPECT_EQ(game.timers.ask<wb_argument>("of_entity", entity).count, 2u);
    });
    const wb_type velocity = VELOCITY;
    EXPECT_OK(wb_spawn_many(game.world(), nullptr, &velocity, nullptr, nullptr, 1, nullptr, 2));
    const Alarm copy;
    copy.load(saved(game.world()));
    EXPECT_EQ(copy.after(1), (Tags{1, 1}));
    EXPECT_EQ(population(copy.world()), 3u);
    EXPECT_EQ(copy.after(1), (Tags{3, 3}));
}

TEST(Timers, ThoseOfAnObserverOutlastAnUnloadInItsCascade) {
    const Alarm game;
    const wb_entity other = game.spawn_in(0);
    game.observe(WB_ON_ADD, VELOCITY, [&](wb_entity) {
        EXPECT_OK(wb_unload(game.world(), other));
        EXPECT_OK(game.timers("cancel", game.delay(1, 1)));
        game.delay(1, 2);
    });
    EXPECT_OK(wb_add(game.world(), game.spawn_in(0), VELOCITY, nullptr));
    EXPECT_EQ(game.after(1), Tags{2});
}

TEST(Timers, NoneJoinsAPageThatWasLostWithItsCascade) {
    const Alarm game;
    const wb_entity entity = game.spawn_in(0);
    int calls = 0;
    game.observe(WB_ON_TRIGGER, KEY, [&](wb_entity) {
        if (++calls == 1) {
            EXPECT_OK(wb_trigger(game.world(), entity, KEY, nullptr));
        } else {
            game.delay(1, static_cast<uint64_t>(calls));
        }
        for (int i = 0; calls == 2 && i < 101000; i++) wb_remove(game.world(), entity, POSITION);
    });
    EXPECT_EQ(wb_trigger(game.world(), entity, KEY, nullptr), WB_PARTIAL_CASCADE);
    EXPECT_OK(wb_trigger(game.world(), entity, KEY, nullptr));
    game.delay(1, 4);
    EXPECT_EQ(game.after(1), (Tags{3, 4}));
}

TEST(Timers, BadArgumentsAreNamedAndChangeNothing) {
    const Alarm game;
    const wb_entity entity = game.spawn_in(0), dead = game.spawn_in(0), unloaded = game.spawn_in(0);
    EXPECT_OK(wb_destroy(game.world(), dead));
    EXPECT_OK(wb_unload(game.world(), unloaded));
    const uint64_t stale = game.delay(0, 0);
    game.update();
    const uint64_t before = hash_of(game.world());
    EXPECT_FAILS(game.timers("delay", -1.0), WB_ERROR_ARGUMENT, "`duration` is -1");
    EXPECT_FAILS(game.timers("interval", std::nan("")), WB_ERROR_ARGUMENT, "`interval`");
    EXPECT_FAILS(game.timers("interval", 0.0), WB_ERROR_ARGUMENT, "`interval` is 0");
    EXPECT_FAILS(game.timers("delay", 1.0, dead), WB_ERROR_DEAD, std::to_string(dead));
    EXPECT_FAILS(game.timers("delay", 1.0, unloaded), WB_ERROR_UNLOADED, std::to_string(unloaded));
    EXPECT_FAILS(game.timers("delay", 1.0, entity, VELOCITY), WB_ERROR_TYPE, "Velocity");
    EXPECT_FAILS(game.timers("delay", 1.0, Omitted{}, KEY), WB_ERROR_ARGUMENT, "`event` needs an `entity`");
    EXPECT_FAILS(game.timers("set_time_scale", -2.0), WB_ERROR_ARGUMENT, "`scale` is -2");
    for (const char *method : {"pause", "resume", "reset", "cancel", "remaining", "paused"}) {
        for (const uint64_t id : {stale, entity, uint64_t{0}, UINT64_MAX})
            EXPECT_FAILS(game.timers(method, id), WB_ERROR_HANDLE, "timer " + std::to_string(id));
    }
    EXPECT_EQ(hash_of(game.world()), before);
}

TEST(Timers, RepeatBitForBitAfterARestoreOrALoad) {
    const Alarm game, other;
    for (int i = 1; i < 300; i++) game.interval(0.01 * i, i % 4, i, game.spawn_in(i % 2), KEY);
    EXPECT_OK(game.timers("set_time_scale", 1.7));
    game.play(3);
    wb_checkpoint mark = 0;
    ASSERT_OK(wb_checkpoint_create(game.world(), nullptr, &mark));
    other.load(saved(game.world()));
    const auto hashes = game.play(20);
    ASSERT_OK(wb_restore(game.world(), mark, 0));
    EXPECT_EQ(game.play(20), hashes);
    EXPECT_EQ(other.play(20), hashes);
}

TEST(Timers, WaitingOnesAreNotCopiedByCheckpoints) {
    Alarm game;
    for (int i = 0; i < 5000; i++) game.delay(1000, i);
    game.update();
    const int64_t before = game.memory.live_bytes();
    wb_checkpoint mark = 0;
    ASSERT_OK(wb_checkpoint_create(game.world(), nullptr, &mark));
    game.update();
    EXPECT_LT(game.memory.live_bytes() - before, 5000 * 8);
}

TEST(Timers, StandStillAndRollBackWithTheirCluster) {
    const Alarm game;
    const uint32_t zone = 1;
    const uint64_t inside = game.delay(10, 1, game.spawn_in(zone)), outside = game.delay(10, 2);
    const wb_scope scope{sizeof scope, 0, &zone, 1};
    wb_checkpoint mark = 0;
    game.update(1);
    ASSERT_OK(wb_checkpoint_create(game.world(), &scope, &mark));
    game.update(1);
    ASSERT_OK(wb_restore(game.world(), mark, 0));
    EXPECT_OK(wb_cluster_set_active(game.world(), zone, 0));
    game.update(1);
    EXPECT_OK(wb_cluster_set_active(game.world(), zone, 1));
    const std::string data = game.save_cluster(zone);
    EXPECT_OK(wb_cluster_unload(game.world(), zone));
    game.update(1);
    EXPECT_FALSE(game.active(inside));
    game.load(data);
    EXPECT_EQ(game.remaining(inside), 9);
    EXPECT_EQ(game.remaining(outside), 6);
}

TEST(Timers, WaitForAnEntityThatIsUnloadedAlone) {
    const Alarm game;
    const wb_entity entity = game.spawn_in(0);
    game.interval(1, 0, 1, entity);
    const std::string data = game.save_tree(entity);
    EXPECT_OK(wb_unload(game.world(), entity));
    EXPECT_EQ(game.after(50), Tags{});
    game.load(data);
    EXPECT_EQ(game.after(0.5), Tags{1});
}

TEST(Timers, AClusterLoadedAsNewBringsItsOwn) {
    const Alarm game;
    const wb_entity entity = game.spawn_in(1);
    game.delay(3, 1, entity);
    game.update(1);
    const std::string data = game.save_cluster(1);
    game.update(1);
    const wb_entity copy = game.instantiate(data, entity);
    for (const wb_entity expected : {entity, copy}) {
        ASSERT_EQ(game.after(1), Tags{1});
        EXPECT_EQ(game.fired()[0].entity, expected);
    }
}

TEST(Timers, OfATemplateStartInEachInstance) {
    const Alarm game;
    const wb_entity bomb = game.spawn_in(0);
    EXPECT_OK(wb_add(game.world(), bomb, WB_ABSTRACT, nullptr));
    game.delay(2, 1, bomb);
    EXPECT_EQ(game.after(5), Tags{});
    const wb_entity instance = game.instantiate(game.save_tree(bomb), bomb);
    EXPECT_EQ(game.after(1), Tags{});
    ASSERT_EQ(game.after(1), Tags{1});
    EXPECT_EQ(game.fired()[0].entity, instance);
}

TEST(Timers, ThoseThatFollowGoAlongInTransfersAndTravel) {
    const Alarm game;
    ASSERT_OK(add_level(game, "next"));
    wb_entity hero = game.spawn_in(1);
    game.delay(1, 1, hero);
    game.delay(5, 2, hero);
    game.delay(5, 3, hero, 0, true);
    hero = game.transfer(hero, 0);
    ASSERT_EQ(game.after(1), Tags{1});
    EXPECT_EQ(game.fired()[0].entity, hero);
    game.go("next", WB_TRAVEL_ABSOLUTE, {hero});
    EXPECT_EQ(game.after(3.9), Tags{});
    EXPECT_EQ(game.after(0.1), Tags{3});
}

TEST(Timers, LoseNoFiringWhenMemoryRunsOut) {
    for (int64_t allowed = 0;; allowed++) {
        Alarm game;
        const wb_entity entity = game.spawn_in(0);
        game.observe(WB_ON_TRIGGER, KEY, [](wb_entity) {});
        wb_reader reader = 0;
        ASSERT_OK(wb_reader_create(game.world(), game.type("TimerFired"), &reader));
        game.memory.fail_after(allowed);
        const wb_status shared = game.timers("interval", 0.1, 3, entity, KEY);
        const wb_status own = game.timers("delay", 0.1, entity, KEY, 0, FRAME_CLOCK, true);
        wb_app_update(game, 1);
        game.memory.stop_failing();
        game.update(1);
        EXPECT_EQ(wb_reader_pending(reader), (shared == WB_OK ? 3u : 0u) + (own == WB_OK)) << allowed;
        EXPECT_EQ(population(game.world()), 1u);
        if (!game.memory.failures()) break;
    }
}

TEST(Timers, APageThatWasTamperedWithDoesNoHarm) {
    const Alarm game;
    const uint64_t timer = game.interval(1, 3, 1);
    game.tamper(wb_entity_in_slot(game.world(), static_cast<uint32_t>(timer)), "TimerPage", 24, [&] {
        wb_app_update(game, 1.5);
        game.timers("reset", timer);
        game.delay(1, 2);
        wb_app_update(game, 1.5);
    });
    EXPECT_EQ(game.after(1), Tags{1});
}

} // namespace timers_test
