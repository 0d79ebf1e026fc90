// What the standard plugins save is frozen: a released save goes on as the game that wrote it does.
#include "golden.hpp"
#include "timing.hpp"

namespace golden_test {
using namespace apptest;

struct Saga : TimedGame {
    Saga() {
        for (const char *level : {"town", "cave", "lair"})
            EXPECT_OK(add_level(*this, level, [](wb_world in) { spawn(in); }));
    }

    // The golden file is the world after this, so it never changes.
    void begin() const {
        const wb_entity hero = spawn(world()), torch = spawn(world()), orc = spawn(world());
        EXPECT_OK(wb_link(world(), torch, WB_CHILD_OF, hero));
        for (const wb_entity one : {hero, torch}) {
            EXPECT_OK(wb_add(world(), one, type("LocalTransform"), nullptr));
            EXPECT_OK(Methods(*this, "Transform")("set_position", one, 1.0F, 2.0F, 3.0F));
        }
        EXPECT_OK(wb_add(world(), orc, type("ParticleEmitter"), nullptr));
        EXPECT_OK(wb_string_assign(world(), static_cast<wb_string *>(wb_mut(world(), orc, type("ParticleEmitter"))),
                                   "fire.wbefk", WB_TERMINATED));
        EXPECT_OK(Methods(*this, "Prefabs")("define", orc, "orc"));
        start_timers(hero);
        start_tweens(hero, torch);
        EXPECT_OK(scenes("load", "cave?depth=3"));
        EXPECT_OK(scenes("switch_to", "town", true));
        add({"descend", WB_UPDATE, [this](Args) { return scenes("load_additive", "lair"); }});
        update(0.125);
        EXPECT_OK(wb_system_remove(*this, "descend"));
    }

    void start_timers(wb_entity hero) const {
        EXPECT_OK(timers("set_time_scale", 2.0));
        timers.ask<uint64_t>("interval", 0.2, 5U, hero, KEY, 7U);
        timers.ask<uint64_t>("delay", 0.5, hero, Omitted{}, 8U, FIXED_CLOCK, true);
        EXPECT_OK(timers("pause", timers.ask<uint64_t>("delay", 0.1)));
    }

    void start_tweens(wb_entity hero, wb_entity torch) const {
        const int32_t out_back = 23;
        const Ids turns{tweens.ask<wb_entity>("to", hero, POSITION, "x", 8.0, 0.25, out_back),
                        tweens.ask<wb_entity>("by", hero, POSITION, "y", 4.0, 0.25)};
        tweens.ask<wb_entity>("sequence", argument(WB_ENTITY, turns.data(), 2), 0.0, 1, true, KEY);
        tweens.ask<wb_entity>("from_to", torch, POSITION, "x", 1.0, 5.0, 0.5, 0, 0.25, 0, false, FIXED_CLOCK);
        EXPECT_OK(tweens("pause", tweens.ask<wb_entity>("to", torch, POSITION, "y", 1.0, 1.0)));
    }

    Methods timers{*this, "Timers"}, tweens{*this, "Tween"}, scenes{*this, "SceneManager"};
};

TEST(GoldenFile, OfTheStandardPluginsStillLoadsAndPlaysOn) {
    const Saga fresh;
    fresh.begin();
    const Saga loaded;
    load_golden(loaded.world(), WB_TEST_DIR "/plugins/golden/format1-plugins.wb",
                {"Time", "wb.LocalTransform", "wb.WorldTransform", "wb.ParticleEmitter", "wb.Prefab", "wb.SceneState",
                 "wb.OnFixedClock", "wb.TimerKind", "wb.TimerPage", "wb.TimerSettings", "wb.TweenKind",
                 "wb.TweenTiming", "wb.TweenNames", "wb.TweenMotion", "wb.TweenGroup", "wb.TweenInGroup",
                 "wb.TweenPaused"});
    EXPECT_EQ(hash_of(loaded.world()), hash_of(fresh.world()));
    EXPECT_TRUE(Methods(loaded, "Prefabs").ask<bool>("has", "orc"));
    EXPECT_EQ(loaded.scenes.ask<std::string>("active"), "town");
    EXPECT_EQ(loaded.scenes.ask<uint32_t>("pending"), 1U);
    int keys = 0;
    loaded.observe(WB_ON_TRIGGER, KEY, [&](wb_entity) { keys++; });
    EXPECT_EQ(loaded.play(60), fresh.play(60));
    EXPECT_EQ(keys, 5) << "four more firings, and the sequence's end";
}

} // namespace golden_test
