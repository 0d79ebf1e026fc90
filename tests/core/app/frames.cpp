// The order of a frame, fixed steps, pausing, and rolling time back.
#include "app.hpp"

#include <cmath>

using namespace apptest;

TEST(Frames, SchedulesRunInTheirOrderAndStartupOnlyOnce) {
    App app;
    Log log;
    for (const char *schedule : {WB_LAST, WB_POST_UPDATE, WB_UPDATE, WB_PRE_UPDATE, WB_FIXED_POST_UPDATE,
                                 WB_FIXED_UPDATE, WB_FIXED_PRE_UPDATE, WB_FIRST, WB_STARTUP}) {
        app.add(logger(log, schedule, schedule));
    }
    app.update();
    EXPECT_EQ(log, (Log{"Startup", "First", "FixedPreUpdate", "FixedUpdate", "FixedPostUpdate", "PreUpdate", "Update",
                        "PostUpdate", "Last"}));
    log.clear();
    app.add(logger(log, "late", WB_STARTUP));
    app.update(0);
    EXPECT_EQ(log, (Log{"late", "First", "PreUpdate", "Update", "PostUpdate", "Last"}));
}

TEST(Frames, OwnSchedulesRunBehindAnotherOrOnDemand) {
    App app;
    Log log;
    ASSERT_OK(wb_schedule_add(app, "Physics", WB_FIXED_UPDATE));
    ASSERT_OK(wb_schedule_add(app, "Physics", WB_FIXED_UPDATE));
    ASSERT_OK(wb_schedule_add(app, "Contacts", "Physics"));
    ASSERT_OK(wb_schedule_add(app, "Draw", nullptr));
    app.add(logger(log, "draw", "Draw"));
    app.add(logger(log, "post", WB_FIXED_POST_UPDATE));
    app.add(logger(log, "contacts", "Contacts"));
    app.add(logger(log, "physics", "Physics"));
    app.update(2 * tick);
    ASSERT_OK(wb_schedule_run(app, "Draw"));
    EXPECT_EQ(log, (Log{"physics", "contacts", "post", "physics", "contacts", "post", "draw"}));
    EXPECT_EQ(names(wb_system_list, app, nullptr), (Log{"physics", "contacts", "post", "draw"}));

    EXPECT_FAILS(wb_schedule_add(app, "Physics", WB_UPDATE), WB_ERROR_EXISTS, "Physics");
    EXPECT_FAILS(wb_schedule_add(app, "Late", "Nowhere"), WB_ERROR_MISSING, "Nowhere");
    EXPECT_FAILS(wb_schedule_run(app, "Nowhere"), WB_ERROR_MISSING, "Nowhere");
    app.add({"again", "Draw", [&](Args) { return wb_schedule_run(app, "Draw"); }});
    EXPECT_FAILS(wb_schedule_run(app, "Draw"), WB_PARTIAL_CALLBACK, "inside itself");
}

TEST(Frames, FixedStepsUseUpTheAccumulatedTime) {
    App app;
    std::vector<double> deltas;
    auto record = [&](Args args) { deltas.push_back(static_cast<const wb_time *>(args[0])->delta); };
    app.add({"fixed", WB_FIXED_UPDATE, record, {param(WB_PARAM_RES, WB_TIME)}});
    app.add({"frame", WB_UPDATE, record, {param(WB_PARAM_RES, WB_TIME)}});
    app.time().fixed_delta = 0.25;
    app.update(0.125);
    EXPECT_EQ(app.time().alpha, 0.5);
    app.update(0.4375);
    EXPECT_EQ(deltas, (std::vector<double>{0.125, 0.25, 0.25, 0.4375}));
    EXPECT_EQ(app.time().alpha, 0.25);
    EXPECT_EQ(app.time().elapsed, 0.5625);
    EXPECT_EQ(app.time().frame, 2u);
    EXPECT_EQ(app.time().step, 2u);
}

TEST(Frames, RoundingLosesNoStep) {
    for (int rate : {10, 20, 30, 50, 60, 100, 120, 144, 240}) {
        App app;
        for (int frame = 0; frame < 10 * rate; frame++) app.update(1.0 / rate);
        EXPECT_EQ(app.time().step, 600u) << rate;
    }
}

TEST(Frames, CatchingUpIsCappedAndTheBacklogDropped) {
    App app;
    app.update(100.5 * tick);
    EXPECT_EQ(app.time().step, 8u);
    EXPECT_NEAR(app.time().alpha, 0.5, 1e-9);
    app.update(0);
    EXPECT_EQ(app.time().step, 8u);
}

TEST(Frames, ScaleFeedsTheStepsButNotASingleStep) {
    App app;
    app.time().scale = 0.5;
    app.update(4 * tick);
    EXPECT_EQ(app.time().step, 2u);
    app.time().scale = 0;
    ASSERT_OK(wb_app_step(app, 100));
    EXPECT_EQ(app.time().step, 102u);
}

TEST(Frames, APausedAppRunsOnlyLastAndWhatAsks) {
    App app;
    Log log;
    System menu = logger(log, "menu");
    menu.flags = WB_SYSTEM_WHILE_PAUSED;
    app.add(menu);
    app.add(logger(log, "game"));
    app.add(logger(log, "fixed", WB_FIXED_UPDATE));
    app.add({"last", WB_LAST, [&](Args) { log.push_back(app.time().delta == 0 ? "still" : "moving"); }});
    app.update();
    log.clear();
    const uint64_t before = hash_of(app.world());
    ASSERT_OK(wb_app_set_paused(app, 1));
    app.update(1);
    EXPECT_EQ(hash_of(app.world()), before);
    ASSERT_OK(wb_app_step(app, 1));
    EXPECT_EQ(log, (Log{"menu", "still", "fixed", "menu", "game", "moving"}));
    EXPECT_EQ(app.info().paused, 1u);
}

TEST(Frames, ARestoredWorldTakesTheSameStepsAgain) {
    App app;
    app.add({"spawn", WB_FIXED_UPDATE, [&](Args) { spawn(app.world(), {static_cast<float>(app.time().step), 0}); }});
    auto play = [&] {
        std::vector<uint64_t> hashes;
        for (double delta : {0.011, 0.04, 0.002, 0.3, 0.017}) {
            app.update(delta);
            hashes.push_back(hash_of(app.world()));
        }
        return hashes;
    };
    app.update(0.01);
    wb_checkpoint mark = 0;
    ASSERT_OK(wb_checkpoint_create(app.world(), nullptr, &mark));
    const auto first = play();
    app.time().scale = 3;
    ASSERT_OK(wb_restore(app.world(), mark, 0));
    EXPECT_EQ(play(), first);
}

TEST(Frames, TimeWithoutSettingsGetsThoseOfTheConfig) {
    const wb_app_config config{sizeof config, WB_CONTEXT_GAME, nullptr, 0.5, 3};
    wb_app app = 0;
    ASSERT_OK(wb_app_create(&config, &app));
    ASSERT_OK(wb_app_resource_set(app, WB_TIME, nullptr));
    ASSERT_OK(wb_app_update(app, 10));
    EXPECT_EQ(static_cast<const wb_time *>(wb_app_resource_get(app, WB_TIME))->step, 3u);
    ASSERT_OK(wb_app_destroy(app));
}

TEST(Frames, SenselessTimeIsRefused) {
    App app;
    for (double delta : {-1.0, double{NAN}, double{INFINITY}})
        EXPECT_FAILS(wb_app_update(app, delta), WB_ERROR_ARGUMENT, "cannot last");
    app.time().fixed_delta = -1;
    EXPECT_FAILS(wb_app_update(app, tick), WB_PARTIAL_CALLBACK, "Time.fixed_delta is -1");
    app.time().fixed_delta = tick;
    app.time().scale = NAN;
    EXPECT_FAILS(wb_app_update(app, tick), WB_PARTIAL_CALLBACK, "Time.scale");
    EXPECT_EQ(app.time().frame, 0u);
}

TEST(Frames, AnAppCannotBeRunOrDestroyedFromInside) {
    App app;
    app.add({"meddle", WB_UPDATE, [&](Args) {
                 EXPECT_FAILS(wb_app_update(app, tick), WB_ERROR_BUSY, "between frames");
                 EXPECT_FAILS(wb_app_destroy(app), WB_ERROR_BUSY, "between frames");
             }});
    app.update();
    EXPECT_FAILS(wb_world_destroy(app.world()), WB_ERROR_BUSY, "an app");
    ASSERT_OK(wb_world_freeze(app.world()));
    EXPECT_FAILS(wb_app_update(app, tick), WB_ERROR_BUSY, "frozen");
    ASSERT_OK(wb_world_thaw(app.world()));
    ASSERT_OK(wb_app_destroy(app));
    EXPECT_FAILS(wb_app_update(app, tick), WB_ERROR_HANDLE, "stale");
}
