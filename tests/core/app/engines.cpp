// Contexts, engines and play in editor.
#include "app.hpp"

using namespace apptest;

namespace {

wb_app_info info_of(wb_app app) {
    auto info = sized<wb_app_info>();
    EXPECT_OK(wb_app_describe(app, &info));
    return info;
}

} // namespace

TEST(Contexts, AnEditorRunsOnlyItsOwnSystemsAndAnInactiveAppNone) {
    for (uint32_t context = WB_CONTEXT_GAME; context <= WB_CONTEXT_INACTIVE; context++) {
        App app(context);
        Log log;
        System gizmo = logger(log, "gizmo");
        gizmo.flags = WB_SYSTEM_IN_EDITOR;
        app.add(gizmo);
        app.add(logger(log, "game"));
        const uint64_t before = hash_of(app.world());
        app.update();
        const bool edits = context == WB_CONTEXT_EDITOR || context == WB_CONTEXT_EDITOR_PREVIEW;
        EXPECT_EQ(log.size(), context == WB_CONTEXT_INACTIVE ? 0u : 2u - edits) << context;
        EXPECT_EQ(hash_of(app.world()) == before, log.size() < 2) << context;
    }
    App app;
    EXPECT_FAILS(wb_app_set_context(app, 6), WB_ERROR_ARGUMENT, "6");
}

TEST(PlayInEditor, ItPlaysACloneAndLeavesTheEditorAsItWas) {
    App editor(WB_CONTEXT_EDITOR);
    int inits = 0;
    ASSERT_OK(add_level(editor, "arena"));
    ASSERT_OK(add_hook(editor, WB_APP_INIT, [&](const wb_app_notice &) { inits++; }));
    editor.add({"spawn", WB_FIXED_UPDATE, [](Args args) { spawn(handle(args, 0)); }, {param(WB_PARAM_WORLD)}});
    editor.go("arena?draft");
    const wb_entity unsaved = spawn(editor.world(), {3, 4});
    editor.resource(SCORE) = 99;
    const uint64_t before = hash_of(editor.world());

    wb_app play = 0;
    ASSERT_OK(wb_app_play_in_editor(editor, &play));
    EXPECT_EQ(hash_of(wb_app_world(play)), before);
    EXPECT_EQ(info_of(play).context, uint32_t{WB_CONTEXT_PLAY_IN_EDITOR});
    EXPECT_EQ(info_of(play).editor, wb_app{editor});
    EXPECT_EQ(*static_cast<const int32_t *>(wb_app_resource_get(play, SCORE)), 10);
    EXPECT_STREQ(wb_app_url(play, WB_URL_LAST)->text, "arena?draft");
    ASSERT_OK(wb_destroy(wb_app_world(play), unsaved));
    ASSERT_OK(wb_app_step(play, 3));
    EXPECT_EQ(population(wb_app_world(play)), 3u);
    ASSERT_OK(travel(play, "arena"));
    ASSERT_OK(wb_app_step(play, 1));
    EXPECT_EQ(population(wb_app_world(play)), 1u);
    ASSERT_OK(wb_app_destroy(play));
    editor.update();
    EXPECT_EQ(hash_of(editor.world()), before);
    EXPECT_EQ(inits, 2);
}

TEST(PlayInEditor, PluginsAreBuiltAnewAndNothingIsDoneTwice) {
    Log log;
    int objects[2] = {};
    int built = 0;
    App editor;
    ASSERT_OK(add_plugins(editor, {{"game", [&](wb_app to) {
                                        spawn(wb_app_world(to));
                                        EXPECT_OK(add_system(to, logger(log, "unwanted")));
                                        EXPECT_OK(add_system(to, logger(log, "swapped")));
                                        EXPECT_OK(add_system(to, logger(log, "setup", WB_STARTUP)));
                                        return wb_app_resource_insert(to, PROFILE, nullptr, &objects[built++],
                                                                      count_release, 0);
                                    }}}));
    ASSERT_OK(wb_system_remove(editor, "unwanted"));
    ASSERT_OK(add_system(editor, {"swapped", nullptr, [&](Args) { log.emplace_back("mine"); }}, wb_system_replace));
    const int32_t setting = 77;
    ASSERT_OK(wb_app_resource_insert(editor, SCORE, &setting, nullptr, nullptr, 0));
    editor.update();
    wb_app play = 0;
    ASSERT_OK(wb_app_play_in_editor(editor, &play));
    ASSERT_OK(wb_app_destroy(editor));
    ASSERT_OK(wb_app_update(play, tick));
    EXPECT_EQ(log, (Log{"setup", "mine", "mine"}));
    EXPECT_EQ(population(wb_app_world(play)), 1u);
    EXPECT_EQ(wb_app_resource_object(play, PROFILE, nullptr), &objects[1]);
    EXPECT_EQ(*static_cast<const int32_t *>(wb_app_resource_get(play, SCORE)), 77);
    ASSERT_OK(wb_app_destroy(play));
    EXPECT_EQ(objects[0] + objects[1], 2);
}

TEST(PlayInEditor, ItIsRefusedInsideAPluginsBuild) {
    App editor;
    wb_app play = 0;
    EXPECT_FAILS(add_plugins(editor, {{"eager", [&](wb_app to) { return wb_app_play_in_editor(to, &play); }}}),
                 WB_ERROR_BUSY, "inside a plugin's build");
}

TEST(Engines, OneRunsItsAppsSideBySide) {
    wb_engine engine = 0;
    ASSERT_OK(wb_engine_create(0, &engine));
    App broken;
    App game;
    broken.add({"bad", WB_UPDATE, [&](Args) { return wb_engine_destroy(engine); }});
    ASSERT_OK(wb_engine_add(engine, broken));
    ASSERT_OK(wb_engine_add(engine, game));
    wb_app play = 0;
    ASSERT_OK(wb_app_play_in_editor(game, &play));
    EXPECT_EQ(listed<wb_app>(wb_engine_list, engine), (Ids{broken, game, play}));
    EXPECT_FAILS(wb_engine_update(engine, tick), WB_PARTIAL_CALLBACK, "'bad'");
    EXPECT_EQ(game.time().frame, 1u);
    EXPECT_EQ(wb_world_app(wb_app_world(play)), play);
    EXPECT_EQ(info_of(play).engine, engine);

    ASSERT_OK(wb_engine_remove(engine, broken));
    EXPECT_FAILS(wb_engine_remove(engine, broken), WB_ERROR_MISSING, "not in");
    game.add({"stop", WB_UPDATE, [&](Args) { return wb_app_destroy(play); }});
    ASSERT_OK(wb_engine_update(engine, tick));
    ASSERT_OK(wb_engine_destroy(engine));
    EXPECT_EQ(game.world(), 0u);
    EXPECT_NE(broken.world(), 0u);
}

TEST(Engines, AGuestTakesItsEngineAndItsAppsAlong) {
    wb_app_config config{sizeof config};
    wb_engine engine = 0;
    wb_app app = 0;
    wb_app play = 0;
    ASSERT_OK(wb_guest_create(&config.guest));
    ASSERT_OK(wb_engine_create(config.guest, &engine));
    ASSERT_OK(wb_app_create(&config, &app));
    ASSERT_OK(wb_app_play_in_editor(app, &play));
    ASSERT_OK(wb_guest_destroy(config.guest));
    EXPECT_GETTER_FAILS(wb_app_world(app), WB_ERROR_HANDLE, "stale");
    EXPECT_GETTER_FAILS(wb_app_world(play), WB_ERROR_HANDLE, "stale");
    EXPECT_FAILS(wb_engine_update(engine, tick), WB_ERROR_HANDLE, "stale");
}
