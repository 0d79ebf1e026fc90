// Travel: its stages, what goes along, and what a failure leaves.
#include "app.hpp"

using namespace apptest;

namespace {

std::string level_of(uint32_t entities) {
    App source;
    for (uint32_t i = 0; i < entities; i++) spawn(source.world());
    return saved(source.world());
}

void log_stages(const App &app, Log &log) {
    const std::pair<uint32_t, const char *> stages[] = {{WB_APP_BEFORE_TRAVEL, "before "},
                                                        {WB_APP_WORLD_CHANGED, "changed "},
                                                        {WB_APP_AFTER_TRAVEL, "after "},
                                                        {WB_APP_TRAVEL_FAILED, "failed "}};
    for (const auto &stage : stages) {
        EXPECT_OK(add_hook(app, stage.first, [&log, stage](const wb_app_notice &notice) {
            log.push_back(stage.second + std::to_string(population(notice.world)));
        }));
    }
}

wb_entity friend_of(wb_world world, wb_entity entity) {
    return *static_cast<const wb_entity *>(wb_get(world, entity, FRIEND));
}

wb_status count_notice(void *counter, const wb_notice *) {
    count_release(counter);
    return WB_OK;
}

void nothing(wb_world) {}

} // namespace

TEST(Travel, ItHappensBetweenFramesAndTheLastRequestWins) {
    App app;
    Log log;
    log_stages(app, log);
    ASSERT_OK(add_level(app, "menu"));
    ASSERT_OK(add_level(app, "arena", [](wb_world world) { spawn(world); }, level_of(2)));
    const wb_world first = app.world();
    app.add({"leave", WB_STARTUP, [&](Args) {
                 EXPECT_OK(travel(app, "menu"));
                 EXPECT_OK(travel(app, "arena"));
             }});
    app.time().fixed_delta = 0.5;
    app.update();
    EXPECT_EQ(app.world(), first);
    EXPECT_EQ(app.info().travel, uint32_t{WB_TRAVEL_REQUESTED});
    app.update();
    EXPECT_EQ(log, (Log{"before 0", "changed 3", "after 3"}));
    EXPECT_EQ(wb_world_state(first), uint32_t{WB_WORLD_NOT_CREATED});
    EXPECT_EQ(wb_world_app(app.world()), wb_app{app});
    EXPECT_EQ(app.time().frame, 1u);
    EXPECT_EQ(app.time().fixed_delta, 0.5);
}

TEST(Travel, SystemsObserversAndHooksFollow) {
    int notices = 0;
    int hooked = 0;
    {
        App app;
        uint64_t matches = 0;
        const Terms terms = {term(POSITION, WB_TERM_READ)};
        const wb_query_desc query = wbtest::query_desc(terms);
        app.add({"count",
                 WB_UPDATE,
                 [&](Args args) { return wb_query_count(handle(args, 0), &matches); },
                 {param(WB_PARAM_QUERY, 0, &query)}});
        const wb_observer_desc desc{sizeof desc, WB_ON_ADD, POSITION, 0, nullptr, count_notice, &notices};
        wb_observer observer = 0;
        ASSERT_OK(wb_app_observe(app, &desc, &observer));
        const wb_hooks_desc hooks{sizeof hooks, 0, count_notice, nullptr, nullptr, &hooked, count_release};
        ASSERT_OK(wb_type_set_hooks(app.world(), VELOCITY, &hooks));
        ASSERT_OK(add_level(app, "arena", [](wb_world world) { spawn(world); }));
        app.go("arena");
        spawn(app.world());
        EXPECT_EQ(matches, 1u);
        EXPECT_EQ(notices, 2);
        ASSERT_OK(wb_observer_set_enabled(observer, 0));
        app.go("arena");
        ASSERT_OK(wb_observer_destroy(observer));
        app.go("arena");
        EXPECT_EQ(notices, 2);
        EXPECT_EQ(hooked, 4);
    }
    EXPECT_EQ(hooked, 5);
}

TEST(Travel, ChosenEntitiesGoAlongWithTheirChildrenAndReferences) {
    int releases = 0;
    App app;
    ASSERT_OK(add_level(app, "arena", nothing, level_of(5)));
    const wb_entity stranger = spawn(app.world());
    const wb_entity hero = spawn(app.world(), {1, 2});
    const wb_entity sword = spawn(app.world());
    const wb_entity doomed = spawn(app.world());
    wb_string note = 0;
    ASSERT_OK(wb_string_assign(app.world(), &note, "sharp", WB_TERMINATED));
    ASSERT_OK(wb_add(app.world(), sword, SCRATCH, &note));
    ASSERT_OK(wb_link(app.world(), sword, WB_CHILD_OF, hero));
    ASSERT_OK(wb_add(app.world(), hero, FRIEND, &sword));
    ASSERT_OK(wb_add(app.world(), sword, FRIEND, &stranger));
    ASSERT_OK(wb_attach(app.world(), hero, 0, &releases, count_release));
    app.resource<Profile>(PROFILE).hero = hero;
    ASSERT_OK(travel(app, "arena", WB_TRAVEL_ABSOLUTE, {hero, doomed}));
    ASSERT_OK(wb_destroy(app.world(), doomed));
    EXPECT_FAILS(travel(app, "arena", WB_TRAVEL_ABSOLUTE, {doomed}), WB_ERROR_DEAD, std::to_string(doomed));
    app.update();

    const wb_world world = app.world();
    const wb_entity new_hero = wb_travel_carried(app, hero);
    const wb_entity new_sword = wb_travel_carried(app, sword);
    EXPECT_EQ(population(world), 7u);
    EXPECT_EQ(wb_travel_carried(app, stranger), 0u);
    EXPECT_EQ(static_cast<const Vector *>(wb_get(world, new_hero, POSITION))->y, 2);
    EXPECT_EQ(wb_target(world, new_sword, WB_CHILD_OF), new_hero);
    EXPECT_EQ(friend_of(world, new_hero), new_sword);
    EXPECT_EQ(friend_of(world, new_sword), 0u);
    EXPECT_STREQ(wb_string_text(world, *static_cast<const wb_string *>(wb_get(world, new_sword, SCRATCH)), nullptr),
                 "sharp");
    EXPECT_EQ(app.resource<Profile>(PROFILE).hero, new_hero);
    EXPECT_EQ(wb_attached(world, new_hero, 0), &releases);
    EXPECT_EQ(releases, 0);
    app.go("arena");
    EXPECT_EQ(app.resource<Profile>(PROFILE).hero, 0u);
    EXPECT_EQ(releases, 1);
}

TEST(Travel, AFailureLeavesTheLevelRunning) {
    App app;
    Log log;
    std::string reason;
    std::string damaged = level_of(3);
    damaged[damaged.size() / 2] ^= 1;
    ASSERT_OK(add_level(app, "damaged", nothing, damaged));
    ASSERT_OK(add_level(app, "cursed", [](wb_world) { return wb_fail(WB_ERROR_CALLBACK, "no floor"); }));
    const wb_level_desc lost{sizeof lost, "lost", WB_TEST_DIR "/app/absent.wb"};
    ASSERT_OK(wb_level_add(app, &lost));
    ASSERT_OK(add_hook(app, WB_APP_TRAVEL_FAILED, [&](const wb_app_notice &notice) { reason = notice.message; }));
    app.add(logger(log, "system"));
    const wb_world world = app.world();
    const wb_entity hero = app.resource<Profile>(PROFILE).hero = spawn(world);
    const std::pair<const char *, const char *> cases[] = {
        {"damaged", "level 'damaged'"}, {"cursed", "level 'cursed': no floor"}, {"lost", "absent.wb"}};
    for (const auto &[level, culprit] : cases) {
        ASSERT_OK(travel(app, level));
        EXPECT_FAILS(wb_app_update(app, tick), WB_PARTIAL_TRAVEL, culprit);
        EXPECT_NE(reason.find(culprit), std::string::npos);
    }
    ASSERT_OK(add_level(app, "fine"));
    ASSERT_OK(
        add_hook(app, WB_APP_BEFORE_TRAVEL, [](const wb_app_notice &) { return wb_fail(WB_ERROR_STATE, "unsaved"); }));
    ASSERT_OK(travel(app, "fine"));
    EXPECT_FAILS(wb_app_update(app, tick), WB_PARTIAL_TRAVEL, "unsaved");
    app.update();
    EXPECT_EQ(app.world(), world);
    EXPECT_EQ(app.resource<Profile>(PROFILE).hero, hero);
    EXPECT_EQ(log.size(), 5u);
    EXPECT_EQ(app.url(), "none");
}

TEST(Travel, ASavedGameKeepsItsTime) {
    App app;
    ASSERT_OK(wb_app_step(app, 30));
    ASSERT_OK(add_level(app, "save", nothing, saved(app.world())));
    ASSERT_OK(wb_app_step(app, 30));
    app.go("save");
    EXPECT_EQ(app.time().step, 31u);
}

TEST(Travel, AThousandOfThemLeakNothing) {
    App app;
    ASSERT_OK(add_level(app, "arena", nothing, level_of(10)));
    ASSERT_OK(define(app, KEYS, WB_RESOURCE_EVENTS));
    app.add({"idle", WB_UPDATE, [](Args) {}, {param(WB_PARAM_COMMANDS), param(WB_PARAM_READER, KEY)}});
    wb_entity hero = spawn(app.world());
    int64_t settled = 0;
    for (int round = 0; round < 1000; round++) {
        app.go("arena?x=1", WB_TRAVEL_RELATIVE, {hero});
        hero = wb_travel_carried(app, hero);
        if (round == 2) settled = app.memory.live_bytes();
    }
    EXPECT_EQ(app.memory.live_bytes(), settled);
}

TEST(SeamlessTravel, FramesGoOnInTheTransitionLevel) {
    App app;
    Log log;
    log_stages(app, log);
    ASSERT_OK(add_level(app, "arena", nothing, level_of(100)));
    ASSERT_OK(add_level(app, "loading", nothing, level_of(10)));
    const wb_entity hero = spawn(app.world());
    spawn(app.world());
    ASSERT_OK(travel(app, "arena", WB_TRAVEL_ABSOLUTE, {hero}, WB_TRAVEL_SEAMLESS, "loading"));
    app.update();
    EXPECT_EQ(app.info().travel, uint32_t{WB_TRAVEL_LOADING});
    const Vector moved{7, 7};
    ASSERT_OK(wb_set(app.world(), wb_travel_carried(app, hero), POSITION, &moved));
    ASSERT_OK(wb_travel_wait(app));
    app.update();
    EXPECT_EQ(log, (Log{"before 2", "changed 11", "changed 101", "after 101"}));
    EXPECT_EQ(static_cast<const Vector *>(wb_get(app.world(), wb_travel_carried(app, hero), POSITION))->x, 7);
    EXPECT_EQ(app.info().travel, uint32_t{WB_TRAVEL_IDLE});
}

TEST(SeamlessTravel, AFailureLeadsBackToTheOrigin) {
    int notices = 0;
    App app;
    Log log;
    log_stages(app, log);
    ASSERT_OK(add_level(app, "arena", nothing, "not a snapshot"));
    ASSERT_OK(add_level(app, "loading"));
    const wb_observer_desc desc{sizeof desc, WB_ON_ADD, POSITION, 0, nullptr, count_notice, &notices};
    wb_observer observer = 0;
    const wb_world origin = app.world();
    const wb_entity stays = app.resource<Profile>(PROFILE).hero = spawn(origin);
    const wb_entity hero = spawn(origin);
    ASSERT_OK(wb_attach(origin, hero, 0, &log, nullptr));
    ASSERT_OK(wb_app_observe(app, &desc, &observer));
    ASSERT_OK(travel(app, "arena", WB_TRAVEL_ABSOLUTE, {hero}, WB_TRAVEL_SEAMLESS, "loading"));
    app.update();
    ASSERT_OK(wb_travel_wait(app));
    EXPECT_FAILS(wb_app_update(app, tick), WB_PARTIAL_TRAVEL, "level 'arena'");
    EXPECT_EQ(log, (Log{"before 2", "changed 1", "changed 2", "failed 2"}));
    EXPECT_EQ(app.world(), origin);
    EXPECT_EQ(app.resource<Profile>(PROFILE).hero, stays);
    EXPECT_EQ(wb_attached(origin, hero, 0), &log);
    spawn(origin);
    EXPECT_EQ(notices, 1);
}

TEST(SeamlessTravel, ALaterRequestWaitsAndAnAppMayEndMeanwhile) {
    App app;
    ASSERT_OK(add_level(app, "arena", nothing, level_of(5000)));
    const wb_entity hero = spawn(app.world());
    ASSERT_OK(travel(app, "arena?first", WB_TRAVEL_ABSOLUTE, {hero}, WB_TRAVEL_SEAMLESS));
    app.update();
    EXPECT_EQ(population(app.world()), 1u);
    ASSERT_OK(travel(app, "arena?second", WB_TRAVEL_ABSOLUTE, {hero}, WB_TRAVEL_SEAMLESS, "arena"));
    ASSERT_OK(wb_travel_wait(app));
    app.update();
    EXPECT_EQ(app.url(), "arena?first");
    const wb_entity arrived = wb_travel_carried(app, hero);
    app.update();
    EXPECT_EQ(population(app.world()), 5001u);
    EXPECT_NE(wb_travel_carried(app, arrived), 0u);
    ASSERT_OK(wb_level_remove(app, "arena"));
}

TEST(Travel, AnAppFollowsAnEntityThatIsTransferred) {
    const App app;
    ASSERT_OK(add_level(app, "arena"));
    ASSERT_OK(wb_cluster_register(app.world(), 1));
    const wb_entity hero = app.resource<Profile>(PROFILE).hero = spawn(app.world(), {3, 4});
    ASSERT_OK(travel(app, "arena", WB_TRAVEL_ABSOLUTE, {hero}));

    ASSERT_OK(wb_transfer(app.world(), &hero, 1, 1, nullptr));
    EXPECT_EQ(wb_entity_status(app.world(), app.resource<Profile>(PROFILE).hero), WB_ENTITY_LOADED);

    app.update();
    EXPECT_EQ(population(app.world()), 1U);
    EXPECT_TRUE(wb_has(app.world(), app.resource<Profile>(PROFILE).hero, POSITION));
}

TEST(Travel, NoWorldOfAnAppIsDestroyedUnderACallThatIsInsideIt) {
    const App app;
    ASSERT_OK(add_level(app, "arena"));
    ASSERT_OK(add_level(app, "corridor"));
    const wb_world parked = app.world();
    ASSERT_OK(travel(app, "arena", WB_TRAVEL_ABSOLUTE, {}, WB_TRAVEL_SEAMLESS, "corridor"));
    app.update();
    const wb_write_fn meddle = [](void *user, const void *, uint64_t) -> wb_status {
        EXPECT_FAILS(wb_app_update(*static_cast<wb_app *>(user), tick), WB_ERROR_BUSY, "update");
        EXPECT_FAILS(wb_app_destroy(*static_cast<wb_app *>(user)), WB_ERROR_BUSY, "destroy");
        return WB_OK;
    };
    wb_app owner = app;
    for (const wb_world world : {parked, wb_app_resource_world(app, SCORE)})
        EXPECT_OK(wb_save_stream(world, nullptr, meddle, &owner));
}

TEST(Travel, ASystemsRelationTargetIsAnIdThatAHookRenews) {
    App app;
    spawn(app.world());
    wb_entity hero = spawn(app.world());
    ASSERT_OK(wb_link(app.world(), spawn(app.world()), WB_CHILD_OF, hero));
    uint32_t children = 0;
    const auto install = [&](decltype(wb_system_add) how) {
        wb_term of_hero = term(WB_CHILD_OF, WB_TERM_WITH);
        of_hero.target = hero;
        const wb_query_desc query{sizeof query, &of_hero, 1};
        const auto count = [&](Args args) { return wb_query_entities(handle(args, 0), nullptr, 0, &children); };
        return add_system(app, {"count", WB_UPDATE, count, {param(WB_PARAM_QUERY, 0, &query)}}, how);
    };
    ASSERT_OK(install(wb_system_add));
    ASSERT_OK(add_level(app, "next"));
    ASSERT_OK(add_hook(app, WB_APP_AFTER_TRAVEL, [&](const wb_app_notice &) {
        hero = wb_travel_carried(app, hero);
        return install(wb_system_replace);
    }));
    app.go("next", WB_TRAVEL_ABSOLUTE, {hero});
    EXPECT_EQ(children, 1u);
}
