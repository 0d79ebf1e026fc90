// The standard plugin Tween.
#include "timing.hpp"

#include <cfloat>
#include <cmath>

namespace tween_test {

using namespace apptest;

enum Easing : int32_t { LINEAR, IN_QUAD = 4, OUT_BACK = 23, EASING_COUNT = 31 };

struct Completed {
    wb_entity tween, entity;
};

struct Plays {
    double delay = 0;
    int32_t repeat = 0;
    bool yoyo = false;
    wb_type event = 0;
};

struct Stage : TimedGame {
    wb_entity start(const char *method, wb_entity entity, const char *path, double value, double seconds,
                    Plays plays = {}, int32_t easing = LINEAR) const {
        return tween.ask<wb_entity>(method, entity, POSITION, path, value, seconds, easing, plays.delay, plays.repeat,
                                    plays.yoyo, FRAME_CLOCK, plays.event);
    }
    wb_entity to(const char *path, double value, double seconds, Plays plays = {}) const {
        return start("to", hero, path, value, seconds, plays);
    }
    wb_entity group(const char *method, const Ids &members, Plays plays = {}) const {
        return tween.ask<wb_entity>(method, buffer(members), plays.delay, plays.repeat, plays.yoyo, plays.event);
    }
    static wb_argument buffer(const Ids &ids) {
        return argument(WB_ENTITY, ids.data(), ids.size());
    }
    bool active(wb_entity id) const {
        return tween.ask<bool>("active", id);
    }
    Vector at(wb_entity entity) const {
        return *static_cast<const Vector *>(wb_get(world(), entity, POSITION));
    }
    // The hero's x after each of some frames.
    std::vector<float> path(const std::vector<double> &deltas) const {
        std::vector<float> xs;
        for (const double delta : deltas) {
            update(delta);
            xs.push_back(at(hero).x);
        }
        return xs;
    }
    Ids completed() const {
        Ids ids;
        for (const Completed &one : shown<Completed>("TweenEvents", "TweenCompleted")) ids.push_back(one.tween);
        return ids;
    }

    Methods tween{*this, "Tween"};
    wb_entity hero = spawn_in(0);
};

using Xs = std::vector<float>;

TEST(Tween, MovesAFieldAndEndsExactlyOnTheValue) {
    const Stage game;
    Ids triggered;
    game.observe(WB_ON_TRIGGER, KEY, [&](wb_entity entity) { triggered.push_back(entity); });
    const wb_entity id = game.start("to", game.hero, "x", 0.1, 1, {0, 0, false, KEY}, OUT_BACK);
    for (int frame = 1; frame < 60; frame++) game.update();
    EXPECT_NEAR(game.tween.ask<double>("progress", id), 59 * tick, 1e-12);
    EXPECT_GT(game.at(game.hero).x, 0.1f);
    EXPECT_EQ(game.path({tick}), Xs{0.1f});
    EXPECT_EQ(game.completed(), Ids{id});
    EXPECT_EQ(triggered, Ids{game.hero});
    EXPECT_FALSE(game.active(id));
    EXPECT_EQ(population(game.world()), 1u);
}

TEST(Tween, ToAndByStartFromTheValueAfterTheDelay) {
    const Stage game;
    game.start("by", game.hero, "x", 8, 2, {1});
    game.update(0.5);
    static_cast<Vector *>(wb_mut(game.world(), game.hero, POSITION))->x = 100;
    EXPECT_EQ(game.path({0.25, 0.75, 1, 9}), (Xs{100, 102, 106, 108}));
    EXPECT_OK(game.tween("from_to", game.hero, POSITION, "x", 10, 26, 4, IN_QUAD));
    EXPECT_EQ(game.path({1, 1, 2}), (Xs{11, 14, 26}));
    game.to("x", -3, 0);
    EXPECT_EQ(game.path({0}), Xs{-3});
}

TEST(Tween, RepeatsAndYoyos) {
    const Stage game;
    game.to("x", 4, 1, {0, 2});
    EXPECT_EQ(game.path({0.5, 0.75, 1.5, 1}), (Xs{2, 1, 3, 4}));
    const wb_entity twice = game.to("x", 8, 1, {0, 1, true});
    EXPECT_EQ(game.path({0.5, 0.5, 0.25, 1, 1.25, 0.5}), (Xs{6, 8, 7, 5, 6, 4}));
    EXPECT_EQ(game.completed(), Ids{twice});
    const wb_entity endless = game.to("x", 0, 1, {0, -1, true});
    EXPECT_EQ(game.path({1000.25, 1}), (Xs{3, 1}));
    EXPECT_EQ(game.tween.ask<double>("progress", endless), 0.625);
}

TEST(Tween, PausesResumesAndCancels) {
    const Stage game;
    const wb_entity id = game.to("x", 4, 4);
    game.update(1);
    EXPECT_OK(game.tween("pause", id));
    EXPECT_TRUE(game.tween.ask<bool>("paused", id));
    EXPECT_EQ(game.path({1}), Xs{1});
    EXPECT_OK(game.tween("resume", id));
    EXPECT_EQ(game.path({1}), Xs{2});
    EXPECT_OK(game.tween("cancel", id));
    EXPECT_EQ(game.path({5}), Xs{2});
    EXPECT_EQ(game.completed(), Ids{});

    const wb_entity x = game.to("x", 1, 1), y = game.to("y", 1, 1);
    EXPECT_OK(game.tween("wait", game.hero, 1));
    EXPECT_EQ(game.tween.ask<uint32_t>("cancel_entity", game.hero, POSITION, "X"), 1u);
    EXPECT_FALSE(game.active(x));
    EXPECT_EQ(items_of<wb_entity>(game.tween.ask<wb_argument>("of_entity", game.hero, POSITION)), Ids{y});
    EXPECT_EQ(game.tween.ask<uint32_t>("cancel_entity", game.hero), 2u);
}

TEST(Tween, TheFixedClockMovesItOnlyInSteps) {
    const Stage game;
    game.time().fixed_delta = 0.25;
    EXPECT_OK(game.tween("to", game.hero, POSITION, "x", 4, 1, LINEAR, 0, 0, false, FIXED_CLOCK));
    EXPECT_EQ(game.path({0.125, 0.25, 0.5}), (Xs{0, 1, 3}));
}

// A packed component with one field of a scalar type, after a byte that must stay as it is.
template <class T> std::vector<T> written(wb_type scalar, const std::vector<double> &values) {
    const Stage game;
    const wb_field_desc fields[] = {field("guard", 0, WB_U8), field("n", 1, scalar, 3)};
    const wb_type_desc desc = data_type("Packed", WB_CATEGORY_COMPONENT, 1 + 3 * sizeof(T), fields);
    wb_type type = 0;
    EXPECT_OK(wb_register_all(game.world(), &desc, 1, &type));
    EXPECT_OK(wb_add(game.world(), game.hero, type, nullptr));
    std::vector<T> results;
    for (const double value : values) {
        EXPECT_OK(game.tween(results.size() + 1 < values.size() ? "to" : "by", game.hero, type, "n[1]", value, 1));
        for (int i = 0; i < 4; i++) game.update(0.25);
        T all[3];
        std::memcpy(all, static_cast<const char *>(wb_get(game.world(), game.hero, type)) + 1, sizeof all);
        EXPECT_TRUE(all[0] == 0 && all[2] == 0);
        results.push_back(all[1]);
    }
    return results;
}

template <class T> void expect_rounding(wb_type scalar) {
    const T least = std::numeric_limits<T>::min(), most = std::numeric_limits<T>::max();
    const T below = std::is_signed_v<T> ? static_cast<T>(-3) : 0;
    EXPECT_EQ(written<T>(scalar, {2.5, -2.5, 1e300, -1e300, 0.49999999999999994, 100, -1.25}),
              (std::vector<T>{3, below, most, least, 0, 100, 99}));
}

TEST(Tween, RoundsAndClampsForEveryWidth) {
    expect_rounding<int8_t>(WB_I8);
    expect_rounding<uint8_t>(WB_U8);
    expect_rounding<int16_t>(WB_I16);
    expect_rounding<uint16_t>(WB_U16);
    expect_rounding<int32_t>(WB_I32);
    expect_rounding<uint32_t>(WB_U32);
    expect_rounding<int64_t>(WB_I64);
    expect_rounding<uint64_t>(WB_U64);
    EXPECT_EQ(written<float>(WB_F32, {1e300, 0.5, 1}), (Xs{FLT_MAX, 0.5, 1.5}));
    EXPECT_EQ(written<double>(WB_F64, {0.1, DBL_MAX, DBL_MAX}), (std::vector<double>{0.1, DBL_MAX, DBL_MAX}));
}

// The textbook form of each curve's easing in, by the maths library.
double eased_in(int curve, double t, bool half) {
    const double pi = std::acos(-1.0), back = half ? 1.70158 * 1.525 : 1.70158, period = half ? 0.45 : 0.3, u = 1 - t;
    const double arcs[] = {0, 1.5 / 2.75, 2.25 / 2.75, 2.625 / 2.75}, floors[] = {0, 0.75, 0.9375, 0.984375};
    const int arc = (u >= 1 / 2.75) + (u >= 2 / 2.75) + (u >= 2.5 / 2.75);
    if (curve == 0) return 1 - std::cos(t * pi / 2);
    if (curve <= 4) return std::pow(t, curve + 1);
    if (curve == 5) return std::pow(2, 10 * (t - 1));
    if (curve == 6) return 1 - std::sqrt(1 - t * t);
    if (curve == 7) return (back + 1) * t * t * t - back * t * t;
    if (curve == 8) return -std::pow(2, 10 * (t - 1)) * std::sin((t - 1 - period / 4) * 2 * pi / period);
    return 1 - 7.5625 * std::pow(u - arcs[arc], 2) - floors[arc];
}

TEST(Tween, EasingsAreThePennerSetAndTheSameEverywhere) {
    const Stage game;
    uint64_t digest = 0;
    for (int32_t easing = 1; easing < EASING_COUNT; easing++) {
        const int curve = (easing - 1) / 3;
        EXPECT_EQ(game.tween.ask<double>("ease", easing, 0.0), 0);
        EXPECT_EQ(game.tween.ask<double>("ease", easing, 1.0), 1);
        for (int step = 1; step < 64; step++) {
            const double t = step / 64.0, got = game.tween.ask<double>("ease", easing, t);
            const double ways[] = {eased_in(curve, t, false), 1 - eased_in(curve, 1 - t, false),
                                   t < 0.5 ? eased_in(curve, 2 * t, true) / 2
                                           : 1 - eased_in(curve, 2 - 2 * t, true) / 2};
            ASSERT_NEAR(got, ways[(easing - 1) % 3], 1e-10) << "easing " << easing << " at " << t;
            uint64_t bits = 0;
            std::memcpy(&bits, &got, sizeof bits);
            digest = digest * 1099511628211u + bits;
        }
    }
    EXPECT_EQ(digest, 5338228671373923891u); // Saved games replay by these bits.
}

TEST(Tween, ASequenceHandsOverWithoutLosingTime) {
    const Stage game;
    const wb_entity first = game.to("x", 4, 1), gap = game.tween.ask<wb_entity>("wait", game.hero, 1);
    const wb_entity second = game.start("by", game.hero, "x", 4, 1);
    const wb_entity all = game.group("sequence", {first, gap, second});
    EXPECT_EQ(game.path({0.5, 1.75}), (Xs{2, 5}));
    EXPECT_EQ(game.completed(), (Ids{first, gap}));
    EXPECT_EQ(game.tween.ask<double>("progress", all), 0.75);
    EXPECT_OK(game.tween("pause", all));
    EXPECT_TRUE(game.tween.ask<bool>("paused", second));
    EXPECT_EQ(game.path({9}), Xs{5});
    EXPECT_OK(game.tween("resume", all));
    EXPECT_EQ(game.path({9}), Xs{8});
    EXPECT_EQ(game.completed(), (Ids{second, all}));
    EXPECT_EQ(population(game.world()), 1u);
}

TEST(Tween, GroupsNestRepeatAndYoyo) {
    const Stage game;
    const wb_entity both = game.group("parallel", {game.to("x", 4, 1), game.to("y", 8, 2)});
    game.group("sequence", {both, game.to("x", 12, 1), game.to("y", -1, 0)}, {1, 1, true});
    EXPECT_EQ(game.path({0.5, 1, 1, 1, 0.75, 2.25, 1, 2}), (Xs{0, 2, 4, 8, 10, 2, 2, 8}));
    EXPECT_EQ(game.at(game.hero).y, 8);
    EXPECT_EQ(game.path({100}), Xs{0});
    EXPECT_EQ(game.at(game.hero).y, 0);

    const wb_entity up = game.to("x", 4, 1), down = game.to("x", -4, 1);
    game.group("sequence", {up, down}, {0, -1});
    EXPECT_EQ(game.path({1.5, 0.75}), (Xs{0, 1}));
    EXPECT_EQ(game.completed(), Ids{down});
    EXPECT_EQ(game.path({1001.5}), Xs{-2});
}

TEST(Tween, AGroupsValuesDoNotDependOnHowTimeIsCut) {
    const Stage fine, coarse;
    for (const Stage *game : {&fine, &coarse}) {
        const wb_entity inner =
            game->group("sequence", {game->to("x", 3, 0.5), game->to("x", 7, 0.25, {0.25, 1})}, {0, 1});
        game->group("sequence", {game->to("y", 5, 0.5, {0, 0, true}), inner, game->to("x", -9, 1)}, {0, -1, true});
    }
    for (int stride = 1; stride < 120; stride += 7) {
        for (int i = 0; i < stride; i++) fine.update(0.0625);
        coarse.update(0.0625 * stride);
        EXPECT_NEAR(coarse.at(coarse.hero).x, fine.at(fine.hero).x, 1e-5) << stride;
        EXPECT_NEAR(coarse.at(coarse.hero).y, fine.at(fine.hero).y, 1e-5) << stride;
    }
}

TEST(Tween, JustEndsWithItsEntityOrComponent) {
    const Stage game;
    const wb_entity dying = game.spawn_in(0), stripped = game.spawn_in(0);
    const Ids ids = {
        game.start("to", dying, "x", 1, 9), game.start("to", stripped, "x", 1, 9),
        game.start("to", stripped, "y", 1, 9, {5}),
        game.group("parallel", {game.start("to", dying, "y", 1, 1), game.start("to", stripped, "y", 1, 1)}, {0, -1})};
    game.group("sequence", {game.start("to", dying, "x", 1, 2), game.to("x", 4, 2)});
    game.path({0.25, 0.25});
    EXPECT_OK(wb_destroy(game.world(), dying));
    EXPECT_OK(wb_remove(game.world(), stripped, POSITION));
    EXPECT_EQ(game.path({0.25, 2.25}), (Xs{0, 2}));
    EXPECT_EQ(game.completed(), Ids{});
    for (const wb_entity id : ids) EXPECT_FALSE(game.active(id));
}

TEST(Tween, JustEndsIfItStartsAsItsEntityDies) {
    const Stage game;
    game.observe(WB_ON_REMOVE, POSITION, [&](wb_entity entity) {
        game.tween.ask<wb_entity>("wait", entity, 1.0);
        game.group("sequence", {game.tween.ask<wb_entity>("wait", entity, 1.0), game.start("to", entity, "x", 1, 1)});
    });
    EXPECT_OK(wb_destroy(game.world(), game.hero));
    game.update(3);
    EXPECT_EQ(game.completed(), Ids{});
    EXPECT_EQ(population(game.world()), 0u);
}

TEST(Tween, AMembersClusterSleepsAndGoesWithoutTheOthers) {
    const Stage game;
    const wb_entity guest = game.spawn_in(1);
    game.group("parallel", {game.start("to", guest, "x", 8, 8), game.to("x", 8, 8)});
    for (const bool awake : {false, true}) {
        EXPECT_OK(wb_cluster_set_active(game.world(), 1, awake));
        game.update(1);
        EXPECT_EQ(game.at(guest).x, awake ? 2 : 0);
    }
    EXPECT_OK(wb_cluster_free(game.world(), 1));
    EXPECT_EQ(game.path({1}), Xs{3});
}

TEST(Tween, OneOfAnObserverIsKnownAcrossAnUnloadInItsCascade) {
    const Stage game;
    const wb_entity other = game.spawn_in(0);
    wb_entity started = 0;
    game.observe(WB_ON_TRIGGER, KEY, [&](wb_entity) { EXPECT_TRUE(game.active(started)); });
    game.observe(WB_ON_ADD, VELOCITY, [&](wb_entity entity) {
        EXPECT_OK(wb_unload(game.world(), other));
        EXPECT_OK(wb_trigger(game.world(), entity, KEY, nullptr));
        started = game.to("x", 1, 1);
    });
    EXPECT_OK(wb_add(game.world(), game.hero, VELOCITY, nullptr));
}

TEST(Tween, CountsAsAChangeOnlyWhileItWrites) {
    const Stage game;
    const wb_type local = game.type("LocalTransform");
    EXPECT_OK(wb_add(game.world(), game.hero, local, nullptr));
    EXPECT_OK(game.tween("to", game.hero, local, "position[1]", 8, 4));
    for (const float y : {2.f, 4.f, 6.f, 8.f}) {
        game.update(1);
        EXPECT_EQ(static_cast<const float *>(wb_get(game.world(), game.hero, game.type("WorldTransform")))[13], y);
    }
    const wb_query query = wbtest::query(game.world(), {term(POSITION, WB_TERM_CHANGED)});
    EXPECT_OK(wb_query_add(query, VELOCITY, nullptr));
    game.to("x", 1, 1, {2});
    for (const uint32_t matches : {0, 0, 1}) {
        game.update(0.75);
        EXPECT_EQ(wb_query_matches(query, game.hero), matches);
    }
}

TEST(Tween, ManyAtOnceAreAllOrNone) {
    const Stage game;
    Ids ids;
    std::vector<double> values;
    for (int i = 0; i < 300; i++) {
        ids.push_back(game.spawn_in(i / 200));
        values.push_back(8.0 * i);
    }
    const auto tweens =
        items_of<wb_entity>(game.tween.ask<wb_argument>("to_many", Stage::buffer(ids), POSITION, "x", values, 4));
    EXPECT_OK(game.tween("from_to_many", Stage::buffer(ids), POSITION, "y", std::vector{1.0}, std::vector{5.0}, 4,
                         LINEAR, 0, 0, false, FRAME_CLOCK, 0, 1));
    for (size_t i = 0; i < 200; i += 3) EXPECT_OK(game.tween("pause", tweens.at(i)));
    game.path({1, 1, 1});
    for (size_t i = 0; i < ids.size(); i++) {
        ASSERT_EQ(game.at(ids[i]).x, i < 200 && i % 3 == 0 ? 0 : 6.0 * i);
        ASSERT_EQ(game.at(ids[i]).y, i < 4 ? 4.0 - i : 0);
    }
    EXPECT_OK(wb_destroy(game.world(), ids[250]));
    const uint64_t before = hash_of(game.world());
    EXPECT_FAILS(game.tween("by_many", Stage::buffer(ids), POSITION, "x", values, 1), WB_ERROR_DEAD, "item 250");
    EXPECT_FAILS(game.tween("by_many", Stage::buffer({ids[0], ids[1]}), POSITION, "x", values, 1), WB_ERROR_ARGUMENT,
                 "300");
    EXPECT_OK(game.tween("by_many", Stage::buffer({}), POSITION, "x", std::vector<double>{}, 1));
    EXPECT_EQ(hash_of(game.world()), before);
}

TEST(Tween, NeighboursMayDifferInFieldComponentAndEasing) {
    const Stage game;
    EXPECT_OK(wb_add(game.world(), game.hero, VELOCITY, nullptr));
    game.to("x", 16, 4);
    game.start("to", game.hero, "y", 16, 4, {}, IN_QUAD);
    EXPECT_OK(game.tween("to", game.hero, VELOCITY, "y", -16, 4));
    EXPECT_EQ(game.path({1, 1, 1}), (Xs{4, 8, 12}));
    EXPECT_EQ(game.at(game.hero).y, 9);
    EXPECT_EQ(static_cast<const Vector *>(wb_get(game.world(), game.hero, VELOCITY))->y, -12);
}

TEST(Tween, CanBeStartedAndGroupedInObservers) {
    const Stage game;
    game.observe(WB_ON_ADD, VELOCITY, [&](wb_entity entity) {
        const Vector origin{};
        EXPECT_OK(wb_set(game.world(), entity, POSITION, &origin));
        game.start("to", entity, "y", 1, 1);
        EXPECT_EQ(game.tween.ask<uint32_t>("cancel_entity", entity, POSITION, "y"), 1u);
        const Ids members = {game.start("to", entity, "x", 4, 1), game.start("to", entity, "x", 0, 1)};
        EXPECT_TRUE(game.active(game.group("sequence", members)));
    });
    EXPECT_OK(wb_remove(game.world(), game.hero, POSITION));
    EXPECT_OK(wb_add(game.world(), game.hero, VELOCITY, nullptr));
    EXPECT_EQ(game.path({0.5, 0.75}), (Xs{2, 3}));
    EXPECT_EQ(game.at(game.hero).y, 0);
}

TEST(Tween, BadArgumentsAreNamedAndChangeNothing) {
    const Stage game;
    const wb_entity hero = game.hero, dead = game.spawn_in(0), stale = game.to("x", 1, 0), begun = game.to("x", 1, 9);
    EXPECT_OK(wb_destroy(game.world(), dead));
    game.update();
    const wb_entity fresh = game.to("x", 1, 1), endless = game.to("x", 1, 1, {0, -1}), member = game.to("x", 1, 1);
    const auto fixed = game.tween.ask<wb_entity>("wait", hero, 1, FIXED_CLOCK);
    wb_entity deep = member;
    for (int level = 0; level < 16; level++) deep = game.group("sequence", {deep});
    const uint64_t before = hash_of(game.world());
    const Methods &tween = game.tween;
    EXPECT_FAILS(tween("to", dead, POSITION, "x", 1, 1), WB_ERROR_DEAD, std::to_string(dead));
    EXPECT_FAILS(tween("to", hero, POSITION, "z", 1, 1), WB_ERROR_MISSING, "no field 'z'");
    EXPECT_FAILS(tween("to", hero, VELOCITY, "x", 1, 1), WB_ERROR_MISSING, "has no Velocity");
    EXPECT_FAILS(tween("to", hero, FRIEND, "other", 1, 1), WB_ERROR_TYPE, "Friend.other");
    EXPECT_FAILS(tween("to", hero, SCORE, "value", 1, 1), WB_ERROR_TYPE, "Score");
    EXPECT_FAILS(tween("to", hero, game.type("LocalTransform"), "scale", 1, 1), WB_ERROR_TYPE, "scale[0]");
    EXPECT_FAILS(tween("to", hero, POSITION, "x", 1, -1), WB_ERROR_ARGUMENT, "`duration` is -1");
    EXPECT_FAILS(tween("to", hero, POSITION, "x", 1, std::nan("")), WB_ERROR_ARGUMENT, "`duration`");
    EXPECT_FAILS(tween("by", hero, POSITION, "x", HUGE_VAL, 1), WB_ERROR_ARGUMENT, "`amount`");
    EXPECT_FAILS(tween("to", hero, POSITION, "x", 1, 1, EASING_COUNT), WB_ERROR_RANGE, "easing");
    EXPECT_FAILS(tween("to", hero, POSITION, "x", 1, 1, LINEAR, -1), WB_ERROR_ARGUMENT, "`delay` is -1");
    EXPECT_FAILS(tween("to", hero, POSITION, "x", 1, 1, LINEAR, 0, -2), WB_ERROR_ARGUMENT, "`repeat` is -2");
    EXPECT_FAILS(tween("to", hero, POSITION, "x", 1, 0, LINEAR, 0, -1), WB_ERROR_ARGUMENT, "duration is 0");
    EXPECT_FAILS(tween("wait", hero, 1, FRAME_CLOCK, POSITION), WB_ERROR_TYPE, "`event` is Position");
    EXPECT_FAILS(tween("sequence", Stage::buffer({})), WB_ERROR_ARGUMENT, "`tweens`");
    EXPECT_FAILS(tween("sequence", Stage::buffer({fresh, stale})), WB_ERROR_HANDLE, std::to_string(stale));
    for (const wb_entity unfit : {fresh, begun, endless, member, fixed, deep})
        EXPECT_FAILS(tween("parallel", Stage::buffer({fresh, unfit})), WB_ERROR_STATE, std::to_string(unfit));
    EXPECT_FAILS(tween("pause", member), WB_ERROR_STATE, "group");
    for (const char *method : {"pause", "resume", "cancel", "progress", "paused"}) {
        for (const wb_entity id : {stale, hero, wb_entity{0}})
            EXPECT_FAILS(tween(method, id), WB_ERROR_HANDLE, "tween " + std::to_string(id));
    }
    EXPECT_EQ(hash_of(game.world()), before);
}

TEST(Tween, RepeatsBitForBitAfterARestoreOrALoad) {
    const Stage game, other;
    for (int32_t i = 0; i < 100; i++) {
        const wb_entity entity = game.spawn_in(i % 2);
        const wb_entity id =
            game.start("by", entity, "x", i, 0.01 * i, {0.002 * i, i % 3, i % 2 == 0}, i % EASING_COUNT);
        if (i % 4 == 0) game.group("sequence", {id, game.start("to", entity, "y", 3, 0.1)}, {0, -1, i % 8 == 0});
    }
    game.play(3);
    wb_checkpoint mark = 0;
    ASSERT_OK(wb_checkpoint_create(game.world(), nullptr, &mark));
    other.load(saved(game.world()));
    const auto hashes = game.play(30);
    ASSERT_OK(wb_restore(game.world(), mark, 0));
    EXPECT_EQ(game.play(30), hashes);
    EXPECT_EQ(other.play(30), hashes);
}

TEST(Tween, FindsItsFieldByNameAfterAMigration) {
    const Stage before, after;
    const wb_field_desc old_fields[] = {wbtest::nested_field("spot", 0, "Velocity"), field("gone", 8, WB_F32)};
    const wb_type_desc old_type = data_type("Lamp", WB_CATEGORY_COMPONENT, 12, old_fields);
    const char *const lamp = "Lamp", *const spot = "spot";
    wb_field_desc new_fields[] = {field("first", 0, WB_F64), wbtest::nested_field("place", 8, "Velocity")};
    wb_type_desc new_types[] = {wbtest::named_type("Earlier", WB_CATEGORY_TAG),
                                data_type("Light", WB_CATEGORY_COMPONENT, 16, new_fields)};
    new_fields[1].former_names = &spot;
    new_types[1].former_names = &lamp;
    new_fields[1].former_name_count = new_types[1].former_name_count = 1;
    EXPECT_OK(wb_register_all(before.world(), &old_type, 1, nullptr));
    EXPECT_OK(wb_register_all(after.world(), new_types, 2, nullptr));
    EXPECT_OK(wb_add(before.world(), before.hero, before.type("Lamp"), nullptr));
    EXPECT_OK(before.tween("to", before.hero, before.type("Lamp"), "spot.y", 8, 4));
    const auto orphan = before.tween.ask<wb_entity>("to", before.hero, before.type("Lamp"), "gone", 8, 4);
    before.path({0.5, 0.5});
    after.load(saved(before.world()));
    EXPECT_OK(wb_redefine(before.world(), new_types, 2, nullptr, 0, nullptr));
    for (const Stage *game : {&before, &after}) {
        game->update(1);
        EXPECT_EQ(static_cast<const Vector *>(wb_get(game->world(), game->hero, game->type("Light")))[1].y, 4);
        EXPECT_FALSE(game->active(orphan));
    }
}

TEST(Tween, GoesWhereverItsEntityGoes) {
    Stage game;
    ASSERT_OK(add_level(game, "next"));
    const uint32_t zone = 1;
    game.spawn_in(zone);
    game.group("sequence", {game.to("x", 8, 8), game.to("x", 0, 8)});
    game.update(1);
    game.hero = game.transfer(game.hero, zone);
    EXPECT_EQ(game.path({1}), Xs{2});

    const wb_scope scope{sizeof scope, 0, &zone, 1};
    wb_checkpoint mark = 0;
    ASSERT_OK(wb_checkpoint_create(game.world(), &scope, &mark));
    game.update(100);
    ASSERT_OK(wb_restore(game.world(), mark, 0));
    EXPECT_OK(wb_cluster_set_active(game.world(), zone, 0));
    game.update(100);
    EXPECT_OK(wb_cluster_set_active(game.world(), zone, 1));
    const std::string cluster = game.save_cluster(zone);
    EXPECT_OK(wb_cluster_unload(game.world(), zone));
    game.update(100);
    game.load(cluster);
    EXPECT_EQ(game.path({1}), Xs{3});

    game.hero = game.instantiate(game.save_tree(game.hero), game.hero);
    EXPECT_EQ(game.path({6}), Xs{7});
    ASSERT_OK(travel(game, "next", WB_TRAVEL_ABSOLUTE, {game.hero}));
    game.update(1);
    game.hero = wbtest::matches(wbtest::query(game.world(), {term(POSITION, WB_TERM_WITH)})).at(0);
    EXPECT_EQ(game.path({1}), Xs{5});
}

TEST(Tween, WaitsForAnEntityThatIsUnloadedAlone) {
    const Stage game;
    game.to("x", 4, 4);
    game.path({0.5, 0.5});
    const std::string data = game.save_tree(game.hero);
    EXPECT_OK(wb_unload(game.world(), game.hero));
    game.update(1);
    game.update(100);
    EXPECT_EQ(population(game.world()), 1u);
    game.load(data);
    EXPECT_EQ(game.path({1}), Xs{2});
}

TEST(Tween, OfATemplatePlaysInEachInstance) {
    const Stage game;
    const wb_entity child = game.spawn_in(0);
    EXPECT_OK(wb_link(game.world(), child, WB_CHILD_OF, game.hero));
    for (const wb_entity part : {game.hero, child}) EXPECT_OK(wb_add(game.world(), part, WB_ABSTRACT, nullptr));
    game.group("sequence", {game.start("to", child, "x", 4, 1), game.to("x", 4, 1)});
    game.update(5);
    const wb_entity instance = game.instantiate(game.save_tree(game.hero), game.hero);
    EXPECT_EQ(game.path({1.5}), Xs{0});
    EXPECT_EQ(game.at(instance).x, 2);
}

TEST(Tween, StartsWholeOrNotAtAllWhenMemoryRunsOut) {
    for (int64_t allowed = 0;; allowed++) {
        Stage game;
        const Ids entities = {game.hero, game.spawn_in(1)};
        game.memory.fail_after(allowed);
        wb_argument result{};
        const Omitted _;
        wb_status status = game.tween("to_many", Stage::buffer(entities), POSITION, "x", std::vector{4.0}, 1, _, _, _,
                                      _, _, KEY, _, &result);
        const bool started = status == WB_OK;
        if (started) status = game.tween("sequence", argument(WB_ENTITY, result.data, result.count));
        EXPECT_EQ(population(game.world()), 2u + 2 * started + (status == WB_OK));
        wb_app_update(game, 5);
        game.memory.stop_failing();
        game.update(5);
        for (const wb_entity entity : entities) EXPECT_EQ(game.at(entity).x, started ? 4 : 0) << allowed;
        EXPECT_EQ(population(game.world()), 2u);
        if (!game.memory.failures()) break;
    }
}

TEST(Tween, ComponentsThatWereTamperedWithDoNoHarm) {
    const Stage game;
    const wb_entity alone = game.start("to", game.hero, "y", 4, 1, {0, 3, true}, 27), member = game.to("x", 4, 1);
    const wb_entity group = game.group("sequence", {member}, {0, 3, true});
    const auto run = [&] {
        for (const double delta : {0.25, 0.25, 1.5}) game.update(delta);
    };
    for (const wb_entity id : {alone, member, group}) game.tamper(id, "TweenTiming", 30, run);
    game.tamper(alone, "TweenMotion", 24, run);
    EXPECT_OK(wb_unlink(game.world(), alone, WB_CHILD_OF, 0));
    EXPECT_EQ(game.path({0.5}), Xs{2});
    EXPECT_FALSE(game.active(alone));
}

TEST(Tween, ACopyOfAMemberPlaysByItselfAndACopyOfAWholeGroupInTurn) {
    const Stage app;
    const Methods prefabs(app, "Prefabs");
    const wb_entity other = spawn(app.world());
    const wb_entity turns = app.group("sequence", {app.to("x", 8, 1), app.to("y", 8, 1)});
    app.group("parallel", {turns, app.start("to", other, "x", 8, 1)});
    const auto copy = prefabs.ask<wb_entity>("instantiate", app.hero);
    const auto other_copy = prefabs.ask<wb_entity>("instantiate", other);
    app.update(0.5);
    EXPECT_EQ(app.at(other_copy).x, 4);
    EXPECT_EQ(std::pair(app.at(copy).x, app.at(copy).y), std::pair(4.0F, 0.0F));
    EXPECT_EQ(std::pair(app.at(app.hero).x, app.at(app.hero).y), std::pair(4.0F, 0.0F));
}

} // namespace tween_test
