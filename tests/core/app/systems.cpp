// Systems: their parameters, their order, their failures and their ends.
#include "app.hpp"

#include <memory>

using namespace apptest;

namespace {

wb_status move(const wb_time *time, uint32_t count, Vector *position, const Vector *velocity, wb_commands commands) {
    for (uint32_t i = 0; i < count; i++) position[i].x += velocity[i].x * static_cast<float>(time->delta);
    const wb_type type = POSITION;
    const void *value = &position[0];
    return wb_commands_spawn(commands, nullptr, &type, &value, 1, nullptr);
}

wb_status add_function(wb_app app, wb_function function, const std::vector<wb_param_desc> &params, uint32_t flags = 0,
                       void *user = nullptr) {
    wb_system_desc desc{sizeof desc, "native", nullptr, function, nullptr, params.data()};
    desc.param_count = params.size();
    desc.flags = flags;
    desc.user = user;
    return wb_system_add(app, &desc);
}

const Terms moving = {term(POSITION, WB_TERM_WRITE), term(VELOCITY, WB_TERM_READ)};
const wb_query_desc moving_query = wbtest::query_desc(moving);

wb_system_info info_of(wb_app app, const char *name) {
    auto info = sized<wb_system_info>();
    EXPECT_OK(wb_system_describe(app, name, &info));
    return info;
}

} // namespace

TEST(Systems, APlainFunctionGetsItsParametersInTheOrderDeclared) {
    struct Seen {
        uint64_t matches;
        uint32_t events;
        wb_world world;
        wb_app app;
        void *object;
    } seen{};
    auto function = +[](int32_t *score, wb_query query, wb_world writer, wb_reader reader, Seen *out, wb_world world,
                        const int32_t *wave, void *object, wb_app app) {
        *score += *wave;
        EXPECT_OK(wb_query_count(query, &out->matches));
        EXPECT_OK(wb_event_send(writer, KEY, nullptr, 3));
        *out = {out->matches, wb_reader_pending(reader), world, app, object};
    };
    App app;
    spawn(app.world());
    app.resource(WAVE) = 5;
    ASSERT_OK(wb_app_resource_insert(app, PROFILE, nullptr, &app, nullptr, 0));
    ASSERT_OK(add_function(app, WB_FUNCTION(function),
                           {param(WB_PARAM_RES_MUT, SCORE), param(WB_PARAM_QUERY, 0, &moving_query),
                            param(WB_PARAM_WRITER, KEY), param(WB_PARAM_READER, KEY), param(WB_PARAM_USER),
                            param(WB_PARAM_WORLD), param(WB_PARAM_RES, WAVE), param(WB_PARAM_OBJECT, PROFILE),
                            param(WB_PARAM_APP)},
                           WB_SYSTEM_NO_STATUS, &seen));
    app.update();
    EXPECT_EQ(app.resource(SCORE), 15);
    EXPECT_EQ(seen.matches, 1u);
    EXPECT_EQ(seen.events, 3u);
    EXPECT_EQ(seen.world, app.world());
    EXPECT_EQ(seen.app, wb_app{app});
    EXPECT_EQ(seen.object, &app);
}

TEST(Systems, ColumnsAreDenseAndThreadsChangeNoResult) {
    std::vector<uint64_t> hashes;
    for (uint32_t threads : {0, 1, 2, 5}) {
        App app(WB_CONTEXT_GAME, threads);
        Ids all;
        for (int i = 0; i < 10000; i++) all.push_back(spawn(app.world(), {static_cast<float>(i), 0}, {4, 0}));
        for (size_t i = 1; i < all.size(); i += 3) ASSERT_OK(wb_remove(app.world(), all[i], VELOCITY));
        ASSERT_OK(add_function(
            app, WB_FUNCTION(move),
            {param(WB_PARAM_RES, WB_TIME), param(WB_PARAM_COLUMNS, 0, &moving_query), param(WB_PARAM_COMMANDS)},
            threads ? WB_SYSTEM_PARALLEL : 0));
        app.update(0.5);
        for (size_t i = 0; i < all.size(); i++)
            ASSERT_EQ(static_cast<const Vector *>(wb_get(app.world(), all[i], POSITION))->x, i + (i % 3 == 1 ? 0 : 2));
        EXPECT_GT(population(app.world()), all.size());
        hashes.push_back(hash_of(app.world()));
    }
    EXPECT_EQ(hashes, std::vector<uint64_t>(4, hashes[0]));
}

TEST(Systems, CommandsApplyBeforeTheNextSystem) {
    App app;
    std::vector<uint64_t> seen;
    app.add({"spawn",
             WB_UPDATE,
             [&](Args args) {
                 EXPECT_OK(wb_commands_spawn(handle(args, 0), nullptr, nullptr, nullptr, 0, nullptr));
                 seen.push_back(population(app.world()));
             },
             {param(WB_PARAM_COMMANDS)}});
    app.add({"count", WB_UPDATE, [&](Args) { seen.push_back(population(app.world())); }});
    app.update();
    EXPECT_EQ(seen, (std::vector<uint64_t>{0, 1}));
}

TEST(Systems, AFailureIsNamedItsCommandsAreDroppedAndTheFrameGoesOn) {
    App app;
    Log log;
    bool fail = true;
    app.add({"flaky",
             WB_UPDATE,
             [&](Args args) {
                 EXPECT_OK(wb_commands_spawn(handle(args, 0), nullptr, nullptr, nullptr, 0, nullptr));
                 return fail ? wb_fail(WB_ERROR_CALLBACK, "out of cheese") : WB_OK;
             },
             {param(WB_PARAM_COMMANDS)}});
    app.add(logger(log, "next"));
    EXPECT_FAILS(wb_app_update(app, tick), WB_PARTIAL_CALLBACK, "system 'flaky' in Update failed: out of cheese");
    EXPECT_EQ(population(app.world()), 0u);
    fail = false;
    app.update();
    EXPECT_EQ(population(app.world()), 1u);
    EXPECT_EQ(log.size(), 2u);
    const wb_system_info info = info_of(app, "flaky");
    EXPECT_EQ(info.runs, 2u);
    EXPECT_EQ(info.failures, 1u);
    EXPECT_GT(info.total_seconds, info.last_seconds);
    EXPECT_STREQ(info.schedule, WB_UPDATE);
}

TEST(Systems, BeforeAndAfterReorderOnlyWhatTheyMust) {
    App app;
    Log log;
    app.add(logger(log, "a", WB_UPDATE, {}, {"d"}));
    app.add(logger(log, "b"));
    app.add(logger(log, "c"));
    app.add(logger(log, "d"));
    app.add(logger(log, "e", WB_UPDATE, {"c", "elsewhere"}));
    app.add(logger(log, "elsewhere", WB_FIRST));
    app.update();
    EXPECT_EQ(log, (Log{"elsewhere", "d", "a", "b", "e", "c"}));
    EXPECT_EQ(names(wb_system_list, app, nullptr), log);
}

TEST(Systems, SetsShareAnOrderAndACondition) {
    App app;
    Log log;
    bool awake = true;
    app.add(logger(log, "draw", WB_UPDATE, {}, {"physics"}));
    app.add(logger(log, "move", WB_UPDATE, {}, {}, {"physics"}));
    app.add(logger(log, "collide", WB_UPDATE, {}, {}, {"physics"}));
    app.add(logger(log, "input"));
    const char *input = "input";
    wb_system_set_desc set{sizeof set, "physics", nullptr, 0, &input, 1};
    set.user = &awake;
    set.condition = [](void *user, wb_app, uint32_t *run) -> wb_status {
        *run = *static_cast<bool *>(user);
        return WB_OK;
    };
    ASSERT_OK(wb_system_set_add(app, &set));
    app.update();
    awake = false;
    app.update();
    EXPECT_EQ(log, (Log{"input", "move", "collide", "draw", "input", "draw"}));
    ASSERT_OK(wb_system_remove(app, "physics"));
    EXPECT_EQ(names(wb_system_list, app, WB_UPDATE), (Log{"move", "collide", "draw", "input"}));
}

TEST(Systems, ASkippedSystemLaterSeesWhatChangedMeanwhile) {
    App app;
    const Terms terms = {term(POSITION, WB_TERM_CHANGED)};
    const wb_query_desc changed = wbtest::query_desc(terms);
    bool due = false;
    Ids seen;
    System watcher{"watch",
                   WB_UPDATE,
                   [&](Args args) { seen = wbtest::visit(handle(args, 0)); },
                   {param(WB_PARAM_QUERY, 0, &changed)}};
    watcher.condition = [&] { return due; };
    app.add(watcher);
    const wb_entity entity = spawn(app.world());
    app.update();
    due = true;
    ASSERT_OK(wb_system_set_enabled(app, "watch", 0));
    app.update();
    EXPECT_EQ(info_of(app, "watch").runs, 0u);
    ASSERT_OK(wb_system_set_enabled(app, "watch", 1));
    app.update();
    EXPECT_EQ(seen, Ids{entity});
}

TEST(Systems, OneMayRunOnlyWhileAnEntityHasOneOfSomeTypes) {
    const App app;
    int runs = 0;
    wb_type needs[] = {FRIEND, SCORE};
    wb_system_desc desc{sizeof desc, "rare"};
    desc.callback = [](void *user, Args) -> wb_status {
        ++*static_cast<int *>(user);
        return WB_OK;
    };
    desc.user = &runs;
    desc.only_with_count = 2;
    EXPECT_FAILS(wb_system_add(app, &desc), WB_ERROR_DESCRIPTOR, "only_with");
    desc.only_with = needs;
    EXPECT_FAILS(wb_system_add(app, &desc), WB_ERROR_TYPE, "Score");
    needs[1] = VELOCITY;
    ASSERT_OK(wb_system_add(app, &desc));
    app.update();
    const wb_entity entity = spawn(app.world());
    app.update();
    EXPECT_EQ(runs, 1);
    EXPECT_OK(wb_remove(app.world(), entity, VELOCITY));
    app.update();
    EXPECT_EQ(runs, 1);
}

TEST(Systems, ACycleIsRefusedWithItsPath) {
    App app;
    Log log;
    app.add(logger(log, "a", WB_UPDATE, {"b"}));
    app.add(logger(log, "b", WB_UPDATE, {"c"}));
    EXPECT_FAILS(add_system(app, logger(log, "c", WB_UPDATE, {"a"})), WB_ERROR_CYCLE, "a -> b -> c -> a");
    EXPECT_FAILS(add_system(app, logger(log, "d", WB_UPDATE, {"d"})), WB_ERROR_CYCLE, "d -> d");
    EXPECT_FAILS(add_system(app, logger(log, "e", WB_UPDATE, {}, {"s"}, {"s"})), WB_ERROR_CYCLE, "e -> s -> e");
    app.add(logger(log, "c"));
    app.update();
    EXPECT_EQ(log, (Log{"a", "b", "c"}));
}

TEST(Systems, ANameMustExistOnceButMayGo) {
    App app;
    Log log;
    app.add(logger(log, "a", WB_UPDATE, {}, {"typo"}));
    EXPECT_FAILS(wb_app_update(app, tick), WB_ERROR_MISSING, "'a' is to run after 'typo'");
    EXPECT_EQ(app.time().frame, 0u);
    app.add(logger(log, "typo"));
    app.update();
    ASSERT_OK(wb_system_remove(app, "typo"));
    app.add(logger(log, "b"));
    app.update();
    EXPECT_EQ(log, (Log{"typo", "a", "a", "b"}));
    EXPECT_FAILS(wb_system_remove(app, "typo"), WB_ERROR_MISSING, "'typo'");
    EXPECT_FAILS(add_system(app, logger(log, "z"), wb_system_replace), WB_ERROR_MISSING, "(it has a, b)");
    EXPECT_FAILS(add_system(app, logger(log, "a", WB_LAST)), WB_ERROR_EXISTS, "'a'");
}

TEST(Systems, AReplacementKeepsThePlace) {
    App app;
    Log log;
    app.add(logger(log, "a", WB_LAST, {}, {"b"}));
    app.add(logger(log, "b", WB_LAST));
    app.add(logger(log, "c", WB_LAST));
    ASSERT_OK(add_system(app, {"a", nullptr, [&](Args) { log.emplace_back("new"); }}, wb_system_replace));
    app.update();
    EXPECT_EQ(log, (Log{"b", "new", "c"}));
}

TEST(Systems, TheyMayComeAndGoDuringAFrame) {
    App app;
    Log log;
    app.add({"boss", WB_UPDATE, [&](Args) {
                 EXPECT_OK(wb_system_remove(app, "boss"));
                 EXPECT_OK(wb_system_remove(app, "fired"));
                 app.add(logger(log, "hired"));
                 app.add(logger(log, "later", WB_LAST));
                 log.emplace_back("boss");
             }});
    app.add(logger(log, "fired"));
    app.update();
    app.update();
    EXPECT_EQ(log, (Log{"boss", "later", "hired", "later"}));
}

TEST(Systems, AGuestTakesItsSystemsAlongAndARunningOneIsReleasedWhenItReturns) {
    App app;
    wb_guest guest = 0;
    ASSERT_OK(wb_guest_create(&guest));
    auto life = std::make_shared<int>();
    const std::weak_ptr<int> watched = life;
    {
        System system{"script", WB_UPDATE, [&, life](Args) {
                          EXPECT_OK(wb_guest_destroy(guest));
                          EXPECT_FALSE(watched.expired());
                      }};
        system.guest = guest;
        app.add(system);
    }
    life.reset();
    app.add({"after", WB_UPDATE, [&](Args) { EXPECT_TRUE(watched.expired()); }});
    app.update();
    EXPECT_EQ(names(wb_system_list, app, nullptr), Log{"after"});
}

TEST(Systems, MalformedOnesAreRefusedByName) {
    App app;
    const wb_param_desc columns = param(WB_PARAM_COLUMNS, 0, &moving_query);
    const wb_function f = WB_FUNCTION(move);
    EXPECT_FAILS(add_function(app, nullptr, {}), WB_ERROR_DESCRIPTOR, "system 'native': give either");
    EXPECT_FAILS(add_function(app, f, {param(99)}), WB_ERROR_DESCRIPTOR, "parameter 1: 99");
    EXPECT_FAILS(add_function(app, f, {param(WB_PARAM_RES, POSITION)}), WB_ERROR_TYPE, "Position is a component");
    EXPECT_FAILS(add_function(app, f, {param(WB_PARAM_RES, 999)}), WB_ERROR_TYPE, "999 is not registered");
    EXPECT_FAILS(add_function(app, f, {param(WB_PARAM_QUERY)}), WB_ERROR_DESCRIPTOR, "`query` is null");
    EXPECT_FAILS(add_function(app, f, {columns, columns}), WB_ERROR_DESCRIPTOR, "parameter 2");
    EXPECT_FAILS(add_function(app, f, {}, WB_SYSTEM_PARALLEL), WB_ERROR_DESCRIPTOR, "no batches");
    EXPECT_FAILS(add_function(app, f, {columns, param(WB_PARAM_RES_MUT, SCORE)}, WB_SYSTEM_PARALLEL),
                 WB_ERROR_DESCRIPTOR, "threads cannot share");
    EXPECT_FAILS(add_function(app, f, std::vector<wb_param_desc>(65, param(WB_PARAM_APP))), WB_ERROR_DESCRIPTOR,
                 "WB_MAX_PARAMS");
    EXPECT_FAILS(add_system(app, {"lost", "Nowhere", [](Args) {}}), WB_ERROR_MISSING, "Nowhere");
    EXPECT_TRUE(names(wb_system_list, app, nullptr).empty());
}
