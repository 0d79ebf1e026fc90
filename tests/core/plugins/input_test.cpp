// The standard plugin Input.
#include "plugins/game.hpp"

#include <cmath>

namespace apptest::input {

struct Input : testing::Test {
    // "d", "p" and "r" for down, pressed and released.
    std::string look(const char *name, const std::string &of = "") const {
        std::string letters;
        for (const char *question : {"down", "pressed", "released"}) {
            if (input.ask<bool>((of + question).c_str(), name)) letters += question[0];
        }
        return letters;
    }
    std::string next(const char *name, const std::string &of = "") const {
        game.update();
        return look(name, of);
    }
    std::pair<float, float> pair(const char *method, const char *pointer = "mouse") const {
        std::pair<float, float> xy;
        EXPECT_OK(input(method, pointer, &xy.first, &xy.second));
        return xy;
    }
    void watch(const char *schedule) {
        game.add({schedule, schedule, [this](Args) { log.push_back(look("space")); }});
    }

    Game game;
    Methods input{game, "Input"};
    Log log;
};

TEST_F(Input, AnEdgeShowsInOneFrameAndARepeatMakesNone) {
    ASSERT_OK(input("press", "Space"));
    EXPECT_EQ(look("space"), "");
    EXPECT_EQ(next("space"), "dp");
    EXPECT_EQ(input.ask<std::string>("any_pressed"), "Space");
    ASSERT_OK(input("press", "space"));
    EXPECT_EQ(next("SPACE"), "d");
    EXPECT_EQ(input.ask<std::string>("any_pressed"), "");
    ASSERT_OK(input("release", "space"));
    EXPECT_EQ(next("space"), "r");
    EXPECT_EQ(next("space"), "");
}

TEST_F(Input, ATapBetweenTwoFramesIsNotLost) {
    ASSERT_OK(input("press", "é"));
    ASSERT_OK(input("release", "é"));
    EXPECT_EQ(next("é"), "pr");
}

TEST_F(Input, OneFixedStepSeesAnEdgeHoweverTheFramesFall) {
    watch(WB_FIXED_UPDATE);
    ASSERT_OK(input("press", "space"));
    game.update(tick / 4);
    game.update(tick / 4);
    game.update(tick * 2.5);
    game.update();
    EXPECT_EQ(log, (Log{"dp", "d", "d", "d"}));
}

TEST_F(Input, APausedAppSeesEdgesThatNoLaterStepDoes) {
    watch(WB_FIXED_UPDATE);
    ASSERT_OK(wb_app_set_paused(game, 1));
    ASSERT_OK(input("press", "space"));
    EXPECT_EQ(next("space"), "dp");
    ASSERT_OK(wb_app_set_paused(game, 0));
    game.update();
    EXPECT_EQ(log, Log{"d"});
}

TEST_F(Input, APointerHasAPositionMotionAndAWheel) {
    ASSERT_OK(input("move_pointer", 100, 50));
    ASSERT_OK(input("move_pointer", 7, 8, "finger"));
    ASSERT_OK(input("move_pointer", 103, 46));
    ASSERT_OK(input("scroll", 0, 1));
    ASSERT_OK(input("scroll", 0, 2));
    game.update();
    EXPECT_EQ(pair("pointer_motion"), std::pair(3.f, -4.f));
    EXPECT_EQ(pair("wheel"), std::pair(0.f, 3.f));
    EXPECT_EQ(pair("pointer", "finger"), std::pair(7.f, 8.f));
    ASSERT_OK(input("release_all"));
    game.update();
    EXPECT_EQ(pair("pointer"), std::pair(103.f, 46.f));
    EXPECT_EQ(pair("pointer_motion"), std::pair(0.f, 0.f));
    EXPECT_EQ(pair("wheel"), std::pair(0.f, 0.f));
}

TEST_F(Input, AnActionIsDownWhileAnyOfItsControlsIs) {
    ASSERT_OK(input("bind", "jump", "space"));
    ASSERT_OK(input("bind", "jump", "pad0.a"));
    ASSERT_OK(input("press", "space"));
    EXPECT_EQ(next("jump", "action_"), "dp");
    ASSERT_OK(input("press", "pad0.a"));
    ASSERT_OK(input("release", "space"));
    EXPECT_EQ(next("jump", "action_"), "d");
    ASSERT_OK(input("unbind", "jump", "never fed"));
    EXPECT_EQ(next("jump", "action_"), "d");
    ASSERT_OK(input("unbind", "jump", "pad0.a"));
    EXPECT_EQ(next("jump", "action_"), "r");
    ASSERT_OK(input("unbind", "jump"));
    ASSERT_OK(input("press", "space"));
    EXPECT_EQ(next("jump", "action_"), "");
}

TEST_F(Input, AnActionSumsKeysAndASticksValueBeyondItsDeadZone) {
    const auto value = [&](double stick) {
        EXPECT_OK(input("set_axis", "pad0.x", stick));
        game.update();
        return input.ask<float>("action_value", "move");
    };
    ASSERT_OK(input("bind", "move", "left", -1));
    ASSERT_OK(input("bind", "move", "pad0.x"));
    ASSERT_OK(input("bind", "move", "pad0.x", 1, 0.25));
    EXPECT_EQ(value(0.2), 0);
    EXPECT_EQ(value(-0.625), -0.5);
    EXPECT_EQ(look("pad0.x"), "dp");
    EXPECT_EQ(look("move", "action_"), "");
    ASSERT_OK(input("press", "left"));
    EXPECT_EQ(value(-1.001), -1);
    EXPECT_EQ(input.ask<float>("axis", "pad0.x"), -1);
    EXPECT_EQ(value(1), 0);
    ASSERT_OK(input("release_all"));
    EXPECT_EQ(next("move", "action_"), "");
}

TEST_F(Input, OneGamepadCanBeReleasedAlone) {
    for (const char *name : {"pad0.a", "Pad1.a"}) ASSERT_OK(input("press", name));
    game.update();
    ASSERT_OK(input("release_all", "pad1."));
    EXPECT_EQ(next("pad0.a"), "d");
    EXPECT_EQ(look("pad1.a"), "r");
}

TEST_F(Input, AHeldKeyOutlastsALoadAndATravelAndIsNoPartOfTheWorld) {
    const std::string before = saved(game.world());
    ASSERT_OK(add_level(game, "next"));
    ASSERT_OK(input("press", "space"));
    EXPECT_EQ(saved(game.world()), before);
    game.update();
    ASSERT_OK(wb_load(game.world(), before.data(), before.size(), nullptr, nullptr));
    EXPECT_EQ(next("space"), "d");
    game.go("next");
    EXPECT_EQ(look("space"), "d");
}

TEST_F(Input, AReplayShowsFramesAndStepsWhatTheySawAndKeepsWhatIsFedMeanwhile) {
    const std::string start = saved(game.world());
    const double deltas[] = {tick / 2, tick * 2, tick / 4, tick};
    watch(WB_FIXED_UPDATE);
    watch(WB_UPDATE);
    const wb_type state = game.type("InputState");
    const uint32_t size = wb_type_describe(game.world(), state)->size;
    std::vector<std::vector<char>> records;
    for (const double delta : deltas) {
        ASSERT_OK(delta < tick ? input(records.empty() ? "press" : "release", "space") : WB_OK);
        game.update(delta);
        const auto states = input.ask<wb_argument>("record");
        records.push_back(items_of<char>(argument(0, states.data, states.count * size)));
    }
    const Log first = std::exchange(log, {});
    EXPECT_EQ(first, (Log{"dp", "dp", "d", "d", "r", "r", ""}));

    ASSERT_OK(wb_load(game.world(), start.data(), start.size(), nullptr, nullptr));
    ASSERT_OK(input("press", "space"));
    for (size_t i = 0; i < records.size(); i++) {
        ASSERT_OK(input("replay", argument(state, records[i].data(), records[i].size() / size)));
        game.update(deltas[i]);
    }
    EXPECT_EQ(std::exchange(log, {}), first);
    game.update();
    EXPECT_EQ(log, (Log{"dp", "dp"}));
}

TEST_F(Input, AStoredRecordNamesItsControlsForGood) {
    const struct {
        uint64_t control;
        float value, motion, step_motion;
        uint8_t edges[4];
    } space{0x8A8001FA6F57F, 1, 0, 0, {1}};
    ASSERT_OK(input("replay", argument(game.type("InputState"), &space, 1)));
    EXPECT_EQ(next("space"), "dp");
}

TEST_F(Input, AReplayNeedsNoBindingsAndUsesUpNoControls) {
    struct State {
        uint64_t control;
        float value, motion, step_motion;
        uint8_t edges[4];
    };
    std::vector<State> states(4097);
    for (size_t i = 0; i < states.size(); i++) states[i] = {i, 1, 0, 0, {}};
    EXPECT_EQ(input("replay", argument(game.type("InputState"), states.data(), 4097)), WB_ERROR_FULL);
    ASSERT_OK(input("replay", argument(game.type("InputState"), states.data(), 4096)));
    EXPECT_EQ(next("jump", "action_"), "");
    EXPECT_EQ(input.ask<wb_argument>("record").count, 4096u);
    ASSERT_OK(input("press", "space"));
    EXPECT_EQ(next("space"), "dp");
    bool down = false;
    EXPECT_EQ(input("action_down", "jump", &down), WB_ERROR_MISSING);
}

TEST_F(Input, MotionStaysFiniteSoThatItsRecordCanBeReplayed) {
    for (const float x : {-3e38f, 3e38f}) {
        ASSERT_OK(input("move_pointer", x, 0));
        ASSERT_OK(input("scroll", 3e38f, 0));
    }
    game.update();
    EXPECT_OK(input("replay", input.ask<wb_argument>("record")));
}

TEST_F(Input, PlayInEditorHasTheEditorsActions) {
    ASSERT_OK(wb_app_set_context(game, WB_CONTEXT_EDITOR));
    ASSERT_OK(input("bind", "jump", "space"));
    wb_app play = 0;
    ASSERT_OK(wb_app_play_in_editor(game, &play));
    const Methods played(play, "Input");
    EXPECT_OK(played("press", "space"));
    EXPECT_OK(wb_app_step(play, 1));
    EXPECT_TRUE(played.ask<bool>("action_pressed", "jump"));
    EXPECT_EQ(next("jump", "action_"), "");
    EXPECT_OK(wb_app_destroy(play));
}

TEST_F(Input, BadArgumentsAreNamed) {
    EXPECT_FAILS(input("action_down", "jmup"), WB_ERROR_MISSING, "no action 'jmup'");
    EXPECT_FAILS(input("unbind", "jmup"), WB_ERROR_MISSING, "no action 'jmup'");
    EXPECT_FAILS(input("press", ""), WB_ERROR_ARGUMENT, "from 1 to 255 bytes");
    EXPECT_FAILS(input("press", std::string(256, 'k')), WB_ERROR_ARGUMENT, "from 1 to 255 bytes");
    EXPECT_FAILS(input("set_axis", "x", NAN), WB_ERROR_ARGUMENT, "`value`");
    EXPECT_FAILS(input("move_pointer", 0, INFINITY), WB_ERROR_ARGUMENT, "`y`");
    EXPECT_FAILS(input("bind", "move", "x", NAN), WB_ERROR_ARGUMENT, "`scale`");
    EXPECT_FAILS(input("bind", "move", "x", 1, 1), WB_ERROR_RANGE, "`dead_zone`");
    alignas(8) const float spoilt[6] = {0, 0, NAN};
    EXPECT_FAILS(input("replay", argument(game.type("InputState"), spoilt, 1)), WB_ERROR_ARGUMENT, "state 0");
    for (int i = 0; i < 4095; i++) ASSERT_OK(input("release", std::to_string(i)));
    EXPECT_FAILS(input("press", "one more"), WB_ERROR_FULL, "4096 controls");
}

TEST_F(Input, ABindingThatRunsOutOfMemoryMakesNoAction) {
    ASSERT_EQ(look("space"), "");
    for (int64_t allowed = 0;; allowed++) {
        game.memory.fail_after(allowed);
        const wb_status status = input("bind", "jump", "space");
        game.memory.stop_failing();
        if (status == WB_OK) break;
        EXPECT_EQ(status, WB_ERROR_MEMORY);
        EXPECT_FAILS(input("action_down", "jump"), WB_ERROR_MISSING, "jump");
    }
    EXPECT_GT(game.memory.failures(), 0);
}

} // namespace apptest::input
