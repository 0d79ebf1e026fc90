// Each allocation of an operation fails in turn. The app must stay whole, and leak nothing.
#include "app.hpp"

using namespace apptest;

namespace {

const Terms terms = {term(POSITION, WB_TERM_WRITE)};
const wb_query_desc query = wbtest::query_desc(terms);

wb_status ignore(void *, const wb_notice *) {
    return WB_OK;
}

// One of each part.
wb_status furnish(wb_app app) {
    const wb_method_param_desc params[] = {{sizeof params[0], "at", POSITION, WB_ARG_OPTIONAL}};
    const wb_method_desc method{sizeof method, "look", WB_FUNCTION(ignore), nullptr, params, 1};
    const wb_observer_desc observing{sizeof observing, WB_ON_ADD, POSITION, 0, &query, ignore};
    const wb_system_set_desc set{sizeof set, "set"};
    const System system{"count",
                        "Own",
                        [](Args args) { ++*static_cast<int32_t *>(args[0]); },
                        {param(WB_PARAM_RES_MUT, SCORE), param(WB_PARAM_QUERY, 0, &query), param(WB_PARAM_COMMANDS),
                         param(WB_PARAM_READER, KEY), param(WB_PARAM_RES, KEYS)},
                        {},
                        {},
                        {"set"}};
    wb_observer observer = 0;
    wb_status status = wb_schedule_add(app, "Own", WB_UPDATE);
    if (status == WB_OK) status = add_system(app, system);
    if (status == WB_OK) status = wb_system_set_add(app, &set);
    if (status == WB_OK) status = define(app, KEYS, WB_RESOURCE_EVENTS, {method});
    if (status == WB_OK) status = wb_app_resource_insert(app, PROFILE, nullptr, nullptr, nullptr, 0);
    if (status == WB_OK) status = wb_app_observe(app, &observing, &observer);
    if (status == WB_OK) status = add_hook(app, WB_APP_AFTER_TRAVEL, [](const wb_app_notice &) {});
    if (status == WB_OK) status = add_level(app, "empty");
    return status == WB_OK ? wb_spawn(wb_app_world(app), nullptr, nullptr, nullptr, 0, nullptr) : status;
}

// `attempt` gets a fresh app and a function that starts the starving.
template <class Attempt> void starve(Attempt attempt) {
    for (bool stay_empty : {false, true}) {
        for (int64_t allowed = 0;; allowed++) {
            SCOPED_TRACE(testing::Message() << "allocation " << allowed << (stay_empty ? " and all later ones" : ""));
            App app;
            attempt(app, [&] { app.memory.fail_after(allowed, stay_empty); });
            if (testing::Test::HasFailure()) return;
            if (app.memory.failures() > 0) continue;
            EXPECT_GT(allowed, 0);
            break;
        }
    }
}

void expect_one_run_per_frame(App &app) {
    app.memory.stop_failing();
    const int32_t before = app.resource(SCORE);
    app.update();
    EXPECT_EQ(app.resource(SCORE), before + 1);
}

} // namespace

TEST(OutOfMemory, CreatingAnApp) {
    for (int64_t allowed = 0;; allowed++) {
        Allocator memory;
        memory.fail_after(allowed, true);
        const wb_world_config world = wbtest::config(0, memory.get());
        const wb_app_config config{sizeof config, WB_CONTEXT_GAME, &world, 0, 0, "menu"};
        wb_app app = 0;
        const wb_status status = wb_app_create(&config, &app);
        EXPECT_EQ(status == WB_OK ? wb_app_destroy(app) : status, memory.failures() ? WB_ERROR_MEMORY : WB_OK);
        ASSERT_EQ(memory.live_blocks(), 0);
        if (status == WB_OK) break;
    }
}

TEST(OutOfMemory, BuildingAPlugin) {
    starve([](App &app, auto begin) {
        const uint64_t before = hash_of(app.world());
        begin();
        const wb_status status = add_plugins(app, {{"all", furnish}});
        app.memory.stop_failing();
        if (status != WB_OK) {
            EXPECT_FAILS(status, WB_ERROR_MEMORY, "");
            EXPECT_EQ(hash_of(app.world()), before);
            EXPECT_TRUE(names(wb_system_list, app, nullptr).empty());
            EXPECT_OK(add_plugins(app, {{"all", furnish}}));
        }
        expect_one_run_per_frame(app);
    });
}

TEST(OutOfMemory, RunningAFrame) {
    starve([](App &app, auto begin) {
        ASSERT_OK(furnish(app));
        ASSERT_OK(wb_event_send(app.world(), KEY, nullptr, 2));
        begin();
        EXPECT_GE(wb_app_update(app, tick), WB_OK);
        expect_one_run_per_frame(app);
    });
}

TEST(OutOfMemory, Travelling) {
    for (const char *transition : {static_cast<const char *>(nullptr), "empty"}) {
        starve([transition](App &app, auto begin) {
            ASSERT_OK(furnish(app));
            const wb_entity hero = app.resource<Profile>(PROFILE).hero = spawn(app.world());
            ASSERT_OK(wb_add(app.world(), hero, SCRATCH, nullptr));
            ASSERT_OK(add_level(app, "arena", [](wb_world) {}, saved(app.world())));
            const wb_world origin = app.world();
            begin();
            travel(app, "arena?a=1", WB_TRAVEL_ABSOLUTE, {hero}, transition ? WB_TRAVEL_SEAMLESS : 0, transition);
            for (int frame = 0; frame < 2; frame++) {
                EXPECT_GE(wb_app_update(app, tick), WB_OK);
                EXPECT_OK(wb_travel_wait(app));
            }
            expect_one_run_per_frame(app);
            const bool arrived = app.url() != "none";
            EXPECT_EQ(app.world() != origin, arrived);
            EXPECT_EQ(population(app.world()), 2u + arrived);
            EXPECT_EQ(app.resource<Profile>(PROFILE).hero, arrived ? wb_travel_carried(app, hero) : hero);
        });
    }
}

TEST(OutOfMemory, PlayingInTheEditor) {
    for (bool as_plugin : {false, true}) {
        starve([as_plugin](App &editor, auto begin) {
            ASSERT_OK(as_plugin ? add_plugins(editor, {{"all", furnish}}) : furnish(editor));
            editor.go("empty");
            begin();
            wb_app play = 0;
            const wb_status status = wb_app_play_in_editor(editor, &play);
            EXPECT_EQ(status == WB_OK ? wb_app_destroy(play) : status, status == WB_OK ? WB_OK : WB_ERROR_MEMORY);
            expect_one_run_per_frame(editor);
        });
    }
}
