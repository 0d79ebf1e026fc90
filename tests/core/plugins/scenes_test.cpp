// The plugin SceneManager, and wb_level_merge beneath it.
#include "folder.hpp"
#include "game.hpp"

namespace scenes_test {
using namespace apptest;

enum { UNLOADED, AWAKE, ASLEEP };

struct Event {
    int32_t change;
    wb_string scene, message;
};

// The levels "one", "two" and "four" spawn that many entities. "broken" fails after it has changed things.
struct Stage : Game {
    Methods scenes{*this, "wb.SceneManager"};

    Stage() {
        for (const auto &[name, count] : {std::pair("one", 1), std::pair("two", 2), std::pair("four", 4)}) {
            EXPECT_OK(add_level(*this, name, [count = count](wb_world into) {
                return wb_spawn_many(into, nullptr, &position, nullptr, nullptr, 1, nullptr, count);
            }));
        }
        EXPECT_OK(add_level(*this, "broken", [this](wb_world into) {
            EXPECT_OK(wb_world_clear(into));
            spawn(into);
            resource(SCORE) = 0;
            EXPECT_OK(scenes("load_additive", "one"));
            return wb_fail(WB_ERROR_CALLBACK, "the bridge is out");
        }));
    }

    // The entities that an ordinary query sees.
    uint64_t seen() const {
        const Terms terms = {term(POSITION, WB_TERM_WITH)};
        const wb_query_desc desc = wbtest::query_desc(terms);
        wb_query query = 0;
        uint64_t count = 0;
        EXPECT_OK(wb_query_create(world(), &desc, &query));
        EXPECT_OK(wb_query_count(query, &count));
        EXPECT_OK(wb_query_destroy(query));
        return count;
    }
    std::string active() const {
        return scenes.ask<std::string>("active");
    }
    int status(const char *scene) const {
        return scenes.ask<int32_t>("status", scene);
    }
    Log events() const {
        const char *const words[] = {"loaded ", "unloaded ", "slept ", "woke ", "activated ", "failed "};
        const auto *list = static_cast<const wb_list *>(wb_app_resource_get(*this, type("wb.SceneManagerEvents")));
        uint32_t count = 0;
        const auto *items = static_cast<const Event *>(wb_list_items(world(), *list, type("wb.SceneEvent"), &count));
        Log log;
        for (uint32_t i = 0; i < count; i++)
            log.push_back(words[items[i].change] + std::string(wb_string_text(world(), items[i].scene, nullptr)));
        return log;
    }
    Log next_events() const {
        update();
        return events();
    }

    static constexpr wb_type position = POSITION;
};

TEST(Scenes, LoadAddSwitchAndUnloadLeaveClusterZeroAlone) {
    Stage app;
    const wb_entity hero = spawn(app.world());
    EXPECT_OK(app.scenes("load", "one"));
    EXPECT_OK(app.scenes("load_additive", "two"));
    EXPECT_OK(app.scenes("load_additive", "two"));
    EXPECT_EQ(app.next_events(), (Log{"loaded one", "activated one", "loaded two"}));
    EXPECT_OK(app.scenes("switch_to", "four"));
    EXPECT_OK(app.scenes("switch_to", "four"));
    EXPECT_EQ(app.next_events(), (Log{"loaded four", "unloaded one", "activated four"}));
    EXPECT_EQ(std::tuple(app.seen(), app.active(), app.status("one"), app.status("two")),
              std::tuple(7U, "four", UNLOADED, AWAKE));
    EXPECT_EQ(app.scenes.ask<wb_argument>("loaded").count, 2U);
    EXPECT_OK(app.scenes("load", "one"));
    EXPECT_EQ(app.seen(), 2U);
    EXPECT_OK(app.scenes("unload"));
    EXPECT_OK(app.scenes("unload", "one"));
    EXPECT_EQ(std::tuple(app.seen(), app.active()), std::tuple(1U, ""));
    EXPECT_EQ(app.scenes.ask<std::string>("scene_of", hero), "");
    EXPECT_EQ(listed<uint32_t>(wb_cluster_list, app.world()).size(), 1U);
}

TEST(Scenes, ASleepingSceneKeepsItsEntitiesAndAReloadedOneDoesNot) {
    Stage app;
    EXPECT_OK(app.scenes("load", "two?hard"));
    const wb_override part{sizeof part, POSITION};
    const auto extra = app.scenes.ask<wb_entity>("spawn", argument(WB_OPAQUE, &part, 1));
    EXPECT_EQ(app.scenes.ask<std::string>("scene_of", extra), "two");
    app.update();
    EXPECT_OK(app.scenes("switch_to", "one", true));
    EXPECT_EQ(std::tuple(app.seen(), app.status("two")), std::tuple(1U, ASLEEP));
    EXPECT_OK(app.scenes("switch_to", "two"));
    EXPECT_EQ(app.seen(), 3U);
    EXPECT_EQ(app.next_events(),
              (Log{"loaded one", "slept two", "activated one", "woke two", "unloaded one", "activated two"}));
    EXPECT_OK(app.scenes("sleep"));
    EXPECT_EQ(app.seen(), 0U);
    EXPECT_OK(app.scenes("wake", "two"));
    EXPECT_OK(app.scenes("reload"));
    EXPECT_EQ(std::tuple(app.seen(), app.active(), wb_entity_status(app.world(), extra)),
              std::tuple(2U, "two", WB_ENTITY_DEAD));
    const wb_string url = static_cast<const wb_string *>(app.scenes.ask<wb_argument>("loaded").data)[1];
    EXPECT_STREQ(wb_string_text(app.world(), url, nullptr), "two?hard");
}

TEST(Scenes, AFunctionBuildsIntoItsSceneByEveryRoute) {
    Stage app;
    const wb_entity hero = spawn(app.world());
    const std::string snapshot = saved(app.world());
    EXPECT_OK(add_level(
        app, "mixed",
        [&](wb_world world) {
            EXPECT_EQ(app.active(), "mixed");
            const wb_load_desc as_new{sizeof as_new, WB_LOAD_AS_NEW};
            spawn(world);
            EXPECT_OK(wb_clone(world, hero, nullptr, nullptr));
            EXPECT_OK(wb_load(world, snapshot.data(), snapshot.size(), &as_new, nullptr));
            EXPECT_OK(Methods(app, "wb.Prefabs")("instantiate", hero));
            EXPECT_FAILS(wb_cluster_free(world, app.scenes.ask<uint32_t>("cluster")), WB_ERROR_BUSY, "being built");
            EXPECT_OK(app.scenes("load_additive", "one"));
        },
        snapshot));
    EXPECT_OK(app.scenes("load", "mixed"));
    EXPECT_EQ(app.seen(), 1U + 5 + 1);
    spawn(app.world());
    EXPECT_OK(app.scenes("unload", "mixed"));
    EXPECT_EQ(app.seen(), 3U);
}

TEST(Scenes, ATimerOrTweenThatAFunctionStartsOnAnOutsiderOutlivesTheScene) {
    const Game app;
    const Methods timers(app, "wb.Timers"), tweens(app, "wb.Tween");
    const wb_entity hero = spawn(app.world());
    uint64_t timer = 0, follower = 0;
    wb_entity tween = 0;
    EXPECT_OK(add_level(app, "trap", [&](wb_world) {
        timer = timers.ask<uint64_t>("delay", 5.0, hero);
        follower = timers.ask<uint64_t>("delay", 5.0, hero, Omitted{}, Omitted{}, Omitted{}, true);
        tween = tweens.ask<wb_entity>("to", hero, POSITION, "x", 1.0, 5.0);
    }));
    ASSERT_OK(wb_cluster_register(app.world(), 4));
    ASSERT_OK(wb_level_merge(app, "trap", 4));
    ASSERT_OK(wb_cluster_free(app.world(), 4));
    EXPECT_TRUE(timers.ask<bool>("active", timer));
    EXPECT_TRUE(timers.ask<bool>("active", follower));
    EXPECT_TRUE(tweens.ask<bool>("active", tween));
}

TEST(Scenes, ATimerThatAFunctionStartsSleepsAndEndsWithItsScene) {
    Stage app;
    const Methods timers(app, "wb.Timers");
    const auto outer = timers.ask<uint64_t>("delay", 5.0);
    uint64_t inner = 0;
    EXPECT_OK(add_level(app, "fuse", [&](wb_world) { inner = timers.ask<uint64_t>("delay", 5.0); }));
    EXPECT_OK(app.scenes("load", "fuse"));
    EXPECT_OK(app.scenes("sleep"));
    app.update(1);
    EXPECT_EQ(std::pair(timers.ask<double>("remaining", outer), timers.ask<double>("remaining", inner)),
              std::pair(4.0, 5.0));
    EXPECT_OK(app.scenes("unload"));
    EXPECT_EQ(std::pair(timers.ask<bool>("active", outer), timers.ask<bool>("active", inner)), std::pair(true, false));
}

TEST(Scenes, SnapshotsComeFromBytesAndFiles) {
    Stage app;
    const Folder folder;
    spawn(app.world());
    const std::string snapshot = saved(app.world());
    folder.write("ré.wb", snapshot);
    EXPECT_OK(Methods(app, "wb.Assets")("add_root", folder.text()));
    EXPECT_OK(app.scenes("add_file", "file", "ré.wb"));
    EXPECT_OK(app.scenes("add_snapshot", "bytes", argument(WB_U8, snapshot.data(), snapshot.size())));
    EXPECT_FAILS(app.scenes("add_file", "out", "../x.wb"), WB_ERROR_ARGUMENT, "leaves its root");
    for (const char *name : {"file", "bytes"}) EXPECT_OK(app.scenes("load_additive", name));
    EXPECT_EQ(app.seen(), 3U);
    folder.write("ré.wb", snapshot.substr(0, 40));
    const uint64_t before = hash_of(app.world());
    EXPECT_FAILS(app.scenes("reload", "file"), WB_ERROR_CORRUPT, "'file'");
    EXPECT_EQ(hash_of(app.world()), before);
}

TEST(Scenes, AFailedLoadLeavesTheGameAsItWas) {
    Stage app;
    for (const char *method : {"load", "switch_to", "load_additive"}) {
        const std::string before = saved(app.world());
        EXPECT_FAILS(app.scenes(method, "broken"), WB_ERROR_CALLBACK, "the bridge is out");
        EXPECT_EQ(saved(app.world()), before);
        EXPECT_EQ(std::tuple(app.resource(SCORE), app.scenes.ask<uint32_t>("pending")), std::tuple(10, 0U));
        EXPECT_OK(app.scenes("load", "two"));
    }
    EXPECT_FAILS(app.scenes("load", "nowhere?x"), WB_ERROR_MISSING, "'nowhere'");
    EXPECT_FAILS(app.scenes("unload", "nowhere"), WB_ERROR_MISSING, "'nowhere'");
    EXPECT_FAILS(app.scenes("sleep", "one"), WB_ERROR_STATE, "'one' is not loaded");
    EXPECT_FAILS(wb_level_merge(app, "one", 7), WB_ERROR_MISSING, "cluster 7");
    EXPECT_OK(wb_cluster_free(app.world(), app.scenes.ask<uint32_t>("cluster")));
    EXPECT_FAILS(app.scenes("reload"), WB_ERROR_STATE, "no scene is active");
    EXPECT_OK(app.scenes("load_additive", "one"));
    EXPECT_EQ(app.status("two"), UNLOADED);
}

TEST(Scenes, AFunctionCannotReplaceTheWorldThatItBuildsInto) {
    Stage app;
    EXPECT_OK(app.scenes("load", "one"));
    const std::string before = saved(app.world());
    wb_checkpoint earlier = 0;
    EXPECT_OK(wb_checkpoint_create(app.world(), nullptr, &earlier));
    EXPECT_OK(add_level(app, "continue", [&](wb_world into) {
        EXPECT_FAILS(wb_load(into, before.data(), before.size(), nullptr, nullptr), WB_ERROR_BUSY, "being built");
        EXPECT_FAILS(wb_restore(into, earlier, 0), WB_ERROR_BUSY, "being built");
        wb_checkpoint own = 0;
        EXPECT_OK(wb_checkpoint_create(into, nullptr, &own));
        EXPECT_OK(wb_restore(into, own, 0));
        EXPECT_OK(wb_checkpoint_destroy(own));
    }));
    EXPECT_OK(app.scenes("load", "continue"));
    EXPECT_EQ(app.active(), "continue");
    EXPECT_OK(wb_restore(app.world(), earlier, 0));
    EXPECT_EQ(saved(app.world()), before);
    EXPECT_OK(wb_checkpoint_destroy(earlier));
}

TEST(Scenes, ASystemsRequestHappensOnceWhenTheNextFrameBegins) {
    Stage app;
    const char *wanted = "two";
    EXPECT_OK(app.scenes("load", "one"));
    app.add({"ask", WB_FIXED_UPDATE, [&](Args) { return wanted ? app.scenes("load", wanted) : WB_OK; }});
    app.update(3 * tick);
    EXPECT_EQ(std::tuple(app.active(), app.scenes.ask<uint32_t>("pending")), std::tuple("one", 1U));
    wanted = "broken";
    EXPECT_EQ(app.next_events(), (Log{"loaded two", "unloaded one", "activated two"}));
    wanted = nullptr;
    EXPECT_OK(wb_app_set_paused(app, 1));
    EXPECT_FAILS(wb_app_update(app, tick), WB_PARTIAL_CALLBACK, "the bridge is out");
    EXPECT_EQ(app.events(), Log{"failed broken"});
    EXPECT_EQ(app.seen(), 2U);
    EXPECT_EQ(app.next_events(), Log{});
}

TEST(Scenes, AnObserverMayAskToo) {
    Stage app;
    wb_observer_desc desc{sizeof desc, WB_ON_ADD, VELOCITY};
    desc.user = &app;
    desc.callback = [](void *user, const wb_notice *) { return static_cast<Stage *>(user)->scenes("load", "two"); };
    wb_observer observer = 0;
    EXPECT_OK(wb_observer_create(app.world(), &desc, &observer));
    spawn(app.world());
    EXPECT_OK(app.scenes("sleep", "two"));
    app.update();
    EXPECT_EQ(app.status("two"), ASLEEP);
}

TEST(Scenes, RollbackAndQuickLoadBringBackScenesSleepAndRequests) {
    Stage app;
    EXPECT_OK(app.scenes("load", "one"));
    EXPECT_OK(app.scenes("switch_to", "two", true));
    app.add({"leave", WB_UPDATE, [&](Args) { return app.time().frame == 1 ? app.scenes("load", "four") : WB_OK; }});
    app.update();
    const std::string save = saved(app.world());
    wb_checkpoint mark = 0;
    EXPECT_OK(wb_checkpoint_create(app.world(), nullptr, &mark));
    app.update();
    const uint64_t after = hash_of(app.world());
    EXPECT_OK(wb_restore(app.world(), mark, 0));
    Stage other;
    EXPECT_OK(wb_load(other.world(), save.data(), save.size(), nullptr, nullptr));
    for (const Stage *one : {&app, &other}) {
        EXPECT_EQ(std::tuple(one->active(), one->status("one"), one->seen()), std::tuple("two", ASLEEP, 2U));
        one->update();
        EXPECT_EQ(std::tuple(one->active(), hash_of(one->world())), std::tuple("four", after));
    }
}

TEST(Scenes, ALevelThatATravelBuildsCannotReachTheOldWorldThroughAPlugin) {
    Stage stage;
    const Methods tween(stage, "Tween");
    const wb_entity resident = spawn(stage.world());
    ASSERT_OK(add_level(stage, "next", [&](wb_world next) {
        const wb_entity newcomer = spawn(next);
        EXPECT_EQ(newcomer, resident);
        EXPECT_FAILS(tween("to", newcomer, POSITION, "x", 1, 1), WB_ERROR_BUSY, "after the travel");
        EXPECT_OK(Methods(stage, "Input")("bind", "jump", "space"));
    }));
    stage.go("next");
    EXPECT_OK(tween("to", resident, POSITION, "x", 1, 1));
}

TEST(Scenes, ALevelThatATravelBuildsChangesItsOwnResourcesAndNotTheOldWorlds) {
    Stage stage;
    const Methods timers(stage, "Timers");
    const wb_type settings = stage.type("TimerSettings");
    const double half = 0.5;
    ASSERT_OK(wb_app_resource_insert(stage, settings, nullptr, nullptr, nullptr, 0));
    ASSERT_OK(add_level(stage, "hud", [](wb_world) {}));
    ASSERT_OK(add_level(stage, "next", [&](wb_world next) {
        const uint64_t before = hash_of(stage.world());
        EXPECT_FAILS(timers("set_time_scale", half), WB_ERROR_BUSY, "after the travel");
        EXPECT_FAILS(Methods(stage, "SceneManager")("load_additive", "hud"), WB_ERROR_BUSY, "after the travel");
        EXPECT_FAILS(wb_app_resource_set(stage, settings, &half), WB_ERROR_BUSY, "TimerSettings");
        EXPECT_FAILS(wb_app_resource_insert(stage, settings, &half, nullptr, nullptr, 0), WB_ERROR_BUSY, "travel");
        EXPECT_FAILS(wb_app_resource_remove(stage, settings), WB_ERROR_BUSY, "travel");
        EXPECT_EQ(wb_app_resource_mut(stage, settings), nullptr);
        EXPECT_EQ(wb_last_status(), WB_ERROR_BUSY);
        EXPECT_EQ(hash_of(stage.world()), before);
        EXPECT_OK(wb_resource_set(next, settings, &half));
    }));
    stage.go("next");
    EXPECT_EQ(timers.ask<double>("time_scale"), half);
}

TEST(Scenes, TravelGivesANewWorldWithOneScene) {
    Stage app;
    spawn(app.world());
    EXPECT_OK(app.scenes("load", "one"));
    app.update();
    EXPECT_OK(app.scenes("travel", "two?hard"));
    EXPECT_EQ(app.next_events(), (Log{"loaded two", "activated two"}));
    EXPECT_EQ(std::tuple(app.seen(), app.status("one"), app.url()), std::tuple(2U, UNLOADED, "two?hard"));
    EXPECT_OK(app.scenes("switch_to", "four"));
    EXPECT_EQ(app.seen(), 4U);
    EXPECT_OK(add_level(app, "closed", [](wb_world) { return WB_ERROR_CALLBACK; }));
    app.update();
    EXPECT_OK(app.scenes("travel", "closed"));
    EXPECT_EQ(wb_app_update(app, tick), WB_PARTIAL_TRAVEL);
    EXPECT_EQ(std::tuple(app.events(), app.active()), std::tuple(Log{"failed closed"}, "four"));
    app.go("one");
    EXPECT_EQ(std::tuple(app.seen(), app.active()), std::tuple(1U, ""));
}

TEST(Scenes, WithoutMemoryASwitchFailsWholeOrSaysSo) {
    Stage app;
    EXPECT_OK(app.scenes("load", "one"));
    wb_checkpoint mark = 0;
    EXPECT_OK(wb_checkpoint_create(app.world(), nullptr, &mark));
    const uint64_t before = hash_of(app.world());
    for (int64_t allowed = 0;; allowed++) {
        const int64_t failures = app.memory.failures();
        app.memory.fail_after(allowed);
        const wb_status status = app.scenes("switch_to", "two");
        app.memory.stop_failing();
        ASSERT_OK(wb_world_validate(app.world()));
        ASSERT_EQ(app.active(), status < WB_OK ? "one" : "two") << allowed;
        ASSERT_EQ(hash_of(app.world()) == before, status < WB_OK) << allowed;
        if (app.memory.failures() == failures) break;
        EXPECT_OK(wb_restore(app.world(), mark, 0));
        EXPECT_OK(wb_world_trim(app.world()));
    }
    EXPECT_EQ(app.seen(), 2U);
}

} // namespace scenes_test
