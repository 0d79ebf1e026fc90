// The standard plugin Spatial, against brute force.
#include "plugins/game.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <random>
#ifdef __MINGW32__
#include <emmintrin.h>
#endif

namespace apptest::spatial {

using Point = std::array<double, 3>;
using Numbers = std::vector<double>;
constexpr double ENDLESS = INFINITY;

// Unoptimised, MinGW's sqrt works on the x87 and rounds twice.
double exact_root(double square) {
#ifdef __MINGW32__
    return _mm_cvtsd_f64(_mm_sqrt_pd(_mm_set1_pd(square)));
#else
    return std::sqrt(square);
#endif
}

struct Spatial : testing::Test {
    Spatial() {
        const wb_field_desc fields[] = {field("at", 0, WB_F64, 3)};
        const wb_type_desc type = data_type("Place", WB_CATEGORY_COMPONENT, sizeof(Point), fields);
        EXPECT_OK(wb_register_all(game.world(), &type, 1, &place));
    }

    wb_entity put(Point at, const wb_place *where = nullptr) const {
        const void *values[] = {&at};
        wb_entity entity = 0;
        EXPECT_OK(wb_spawn(game.world(), where, &place, values, 1, &entity));
        return entity;
    }
    Point &at(wb_entity entity) const {
        return *static_cast<Point *>(wb_mut(game.world(), entity, place));
    }
    template <class... Arguments> Ids ids(const char *method, const Arguments &...arguments) const {
        return items_of<wb_entity>(spatial.ask<wb_argument>(method, arguments...));
    }
    Ids near_origin() const {
        return ids("radius", "all", Numbers{0, 0, 0}, 1);
    }
    static wb_argument entities(const Ids &list) {
        return argument(WB_ENTITY, list.data(), list.size());
    }

    Game game;
    Methods spatial{game, "Spatial"};
    wb_type place = 0;
};

// A way to scatter points, and a radius that suits it.
struct Scatter {
    const char *name;
    double (*coordinate)(double chance, int point, int axis);
    double radius;
};

const Scatter SCATTERS[] = {
    {"even", [](double u, int, int) { return u * 16 - 4; }, 1.5},
    {"a lattice, full of ties", [](double u, int, int) { return std::floor(u * 8); }, 2},
    {"one place", [](double, int, int) { return 3.0; }, 0},
    {"two piles and strays", [](double u, int i, int) { return i % 9 ? i % 2 : u * 4; }, 1},
    {"a line", [](double u, int, int axis) { return axis == 1 ? u * 50 : 2; }, 1},
    {"clusters in clusters", [](double u, int i, int) { return i % 2 * 1e9 + i / 2 % 2 * 1e3 + u; }, 0.2},
    {"every magnitude", [](double u, int i, int) { return std::ldexp(u, i * 11 % 1500 - 1000); }, 1e-170},
    {"lost ones", [](double u, int i, int) { return u < 0.1 ? Point{NAN, -ENDLESS, 1e200}[i % 3] : u * 9; }, 2},
};

// Two indexes that overlap, "all" and "some", and their answers worked out the slow way.
struct SpatialModel : Spatial {
    using Members = std::vector<std::pair<wb_entity, Point>>;

    Point wrapped(Point point) const {
        for (int axis = 0; axis < 3; axis++) {
            if (axis >= dimensions) point[axis] = 0;
            if (!(std::fabs(point[axis]) <= 1e150)) return {NAN, NAN, NAN};
            if (wrap[axis] == 0) continue;
            point[axis] = std::fmod(point[axis], wrap[axis]);
            if (point[axis] < 0) point[axis] = std::fmod(point[axis] + wrap[axis], wrap[axis]);
        }
        return point;
    }
    double distance2(const Point &a, const Point &b) const {
        double sum = 0;
        for (int axis = 0; axis < 3; axis++) {
            double apart = std::fabs(a[axis] - b[axis]);
            if (wrap[axis] > 0) apart = std::min(apart, wrap[axis] - apart);
            sum += apart * apart;
        }
        return sum;
    }
    Members members(const Terms &terms) const {
        Members found;
        const wb_query query = wbtest::query(game.world(), terms);
        for (const wb_entity entity : wbtest::matches(query))
            found.emplace_back(entity, wrapped(*static_cast<const Point *>(wb_get(game.world(), entity, place))));
        EXPECT_OK(wb_query_destroy(query));
        return found;
    }
    void add_nearest(const Point &center, size_t count, double most, wb_entity except, Ids &row, Numbers &far) const {
        std::vector<std::pair<double, size_t>> found;
        for (size_t i = 0; i < all.size(); i++) {
            const double apart = distance2(all[i].second, center);
            if (apart <= most * most && all[i].first != except) found.emplace_back(apart, i);
        }
        std::partial_sort(found.begin(), found.begin() + std::min(count, found.size()), found.end());
        for (size_t i = 0; i < count; i++) {
            row.push_back(i < found.size() ? all[found[i].second].first : 0);
            far.push_back(i < found.size() ? exact_root(found[i].first) : ENDLESS);
        }
    }
    bool is_in_box(const Point &point, const Point &low, double side) const {
        const Point from = wrapped(low);
        const Point to = wrapped({low[0] + side, low[1] + side, low[2] + side});
        bool inside = true;
        for (int axis = 0; axis < dimensions; axis++) {
            const bool above = point[axis] >= from[axis];
            const bool below = point[axis] <= to[axis];
            const bool is_whole_turn = wrap[axis] > 0 && low[axis] + side - low[axis] >= wrap[axis];
            if (is_whole_turn && !std::isnan(point[axis])) continue;
            inside &= from[axis] <= to[axis] ? above && below : above || below;
        }
        return inside;
    }

    Point draw() {
        Point point{};
        drawn++;
        for (int axis = 0; axis < 3; axis++) point[axis] = scatter->coordinate(random() / 4294967296.0, drawn, axis);
        return point;
    }
    void change() {
        const wb_entity entity = all[random() % all.size()].first;
        switch (random() % 5) {
        case 0:
            EXPECT_OK(wb_destroy(game.world(), entity));
            break;
        case 1:
            put(draw());
            break;
        case 2:
            EXPECT_OK(wb_add(game.world(), entity, random() % 2 ? wb_type{WB_DISABLED} : VELOCITY, nullptr));
            break;
        default:
            at(entity) = draw();
        }
        all = members({term(place, WB_TERM_WITH)});
    }

    void check_point(size_t count) {
        const Point point = draw();
        const Numbers given(point.begin(), point.begin() + dimensions);
        Numbers corner = given;
        for (double &coordinate : corner) coordinate += 2.5;
        Ids in_ball, in_box, row;
        Numbers far;
        for (const auto &[entity, position] : all) {
            if (distance2(position, wrapped(point)) <= scatter->radius * scatter->radius) in_ball.push_back(entity);
            if (is_in_box(position, point, 2.5)) in_box.push_back(entity);
        }
        add_nearest(wrapped(point), count, ENDLESS, 0, row, far);
        EXPECT_EQ(ids("radius", "all", given, scatter->radius), in_ball);
        EXPECT_EQ(ids("box", "all", given, corner), in_box);
        wb_argument found, distances;
        ASSERT_OK(spatial("nearest_many", "all", given, count, ENDLESS, &found, &distances));
        EXPECT_EQ(items_of<wb_entity>(found), row);
        EXPECT_EQ(items_of<double>(distances), far);
    }
    void check_pairs(const Members &firsts, const char *index, const char *other) const {
        Ids first, second, rows;
        Numbers far;
        for (size_t i = 0; i < firsts.size(); i++) {
            for (size_t j = *other ? 0 : i + 1; j < all.size(); j++) {
                const bool is_near = distance2(firsts[i].second, all[j].second) <= scatter->radius * scatter->radius;
                if (!is_near || firsts[i].first == all[j].first) continue;
                first.push_back(firsts[i].first);
                second.push_back(all[j].first);
            }
            add_nearest(firsts[i].second, 3, *other ? 2 : ENDLESS, firsts[i].first, rows, far);
        }
        wb_argument a, b;
        ASSERT_OK(spatial("pairs", index, scatter->radius, other, &a, &b));
        EXPECT_EQ(items_of<wb_entity>(a), first);
        EXPECT_EQ(items_of<wb_entity>(b), second);
        EXPECT_EQ(ids("neighbors", index, 3, *other ? 2 : ENDLESS, other), rows);
    }
    // So many points are answered in another order than they are given.
    void check_bulk() {
        Numbers points, far;
        Ids within, nearest, several, many;
        std::vector<int32_t> offsets{0};
        for (int i = 0; i < 80; i++) {
            const Point point = draw();
            const Numbers given(point.begin(), point.begin() + dimensions);
            points.insert(points.end(), given.begin(), given.end());
            for (const wb_entity entity : ids("radius", "all", given, scatter->radius)) within.push_back(entity);
            offsets.push_back(within.size());
            const Ids one = ids("nearest", "all", given);
            nearest.push_back(one.empty() ? 0 : one[0]);
            add_nearest(wrapped(point), 8, ENDLESS, 0, several, far);
            add_nearest(wrapped(point), 32, 4 * scatter->radius, 0, many, far);
        }
        wb_argument found, starts;
        ASSERT_OK(spatial("radius_many", "all", points, scatter->radius, &found, &starts));
        EXPECT_EQ(items_of<wb_entity>(found), within);
        EXPECT_EQ(items_of<int32_t>(starts), offsets);
        EXPECT_EQ(ids("nearest_many", "all", points), nearest);
        EXPECT_EQ(ids("nearest_many", "all", points, 8), several);
        EXPECT_EQ(ids("nearest_many", "all", points, 32, 4 * scatter->radius), many);
    }

    void check(int axes, Point lengths, double cell_size = 0) {
        dimensions = axes;
        wrap = lengths;
        const Numbers sizes(wrap.begin(), wrap.begin() + axes);
        const char *fields = axes == 3 ? "at" : "at[0], at[1]";
        ASSERT_OK(spatial("add_index", "all", place, fields, 0, 0, sizes, cell_size));
        ASSERT_OK(spatial("add_index", "some", place, fields, VELOCITY, 0, sizes));
        for (const Scatter &each : SCATTERS) {
            SCOPED_TRACE(each.name);
            scatter = &each;
            ASSERT_OK(wb_world_clear(game.world()));
            for (int i = 0; i < 220; i++) put(draw());
            all = members({term(place, WB_TERM_WITH)});
            for (size_t i = 0; i < 60 && !HasFailure(); i++) {
                change();
                check_point(i % 20 ? 1 + i % 5 : 70 + 5 * i);
            }
            check_bulk();
            check_pairs(members({term(place, WB_TERM_WITH), term(VELOCITY, WB_TERM_WITH)}), "some", "all");
            check_pairs(all, "all", "");
        }
    }

    std::mt19937 random{1};
    const Scatter *scatter = nullptr;
    int dimensions = 0;
    int drawn = 0;
    Point wrap{};
    Members all;
};

TEST_F(SpatialModel, AgreesWithBruteForceOnAPlane) {
    check(2, {});
}
TEST_F(SpatialModel, AgreesWithBruteForceInSpace) {
    check(3, {});
}
TEST_F(SpatialModel, AgreesWithBruteForceOnATorusWithGivenCells) {
    check(2, {8, 3.7}, 0.4);
}
TEST_F(SpatialModel, AgreesWithBruteForceWhereOnlySomeAxesWrap) {
    check(3, {7, 0, 12});
}

TEST_F(Spatial, FollowsRestoresLoadsClustersAndTravelAndPutsNothingInTheWorld) {
    ASSERT_OK(wb_cluster_register(game.world(), 1));
    const wb_place zone = wbtest::in_cluster(1);
    const Ids both{put({0, 0, 0}), put({0, 1, 0}, &zone)};
    const std::string before = saved(game.world());
    ASSERT_OK(spatial("add_index", "all", place, "at"));
    EXPECT_EQ(near_origin(), both);
    EXPECT_EQ(saved(game.world()), before);
    wb_checkpoint mark = 0;
    ASSERT_OK(wb_checkpoint_create(game.world(), nullptr, &mark));
    at(both[0])[0] = 9;
    EXPECT_EQ(near_origin(), Ids{both[1]});
    ASSERT_OK(wb_restore(game.world(), mark, 0));
    EXPECT_EQ(near_origin(), both);
    ASSERT_OK(wb_cluster_set_active(game.world(), 1, 0));
    EXPECT_EQ(near_origin(), Ids{both[0]});
    ASSERT_OK(wb_destroy(game.world(), both[0]));
    const wb_entity heir = put({0, 0, 0});
    EXPECT_EQ(near_origin(), Ids{heir});
    ASSERT_OK(add_level(game, "old", [](wb_world) {}, before));
    game.go("old");
    EXPECT_EQ(near_origin(), both);
    ASSERT_OK(wb_cluster_unload(game.world(), 1));
    EXPECT_EQ(near_origin(), Ids{both[0]});
}

TEST_F(Spatial, SeesWhatABatchWroteAfterAQueryInItsLoop) {
    const Ids all{put({}), put({}), put({})};
    ASSERT_OK(wb_destroy(game.world(), all[1]));
    ASSERT_OK(spatial("add_index", "all", place, "at"));
    for (const uint32_t mode : {WB_LOOP_DIRECT, WB_LOOP_PACKED, WB_LOOP_WHOLE, WB_LOOP_ROWS}) {
        at(all[0]) = {};
        wbtest::Loop loop(wbtest::query(game.world(), {term(place, WB_TERM_WRITE)}), mode);
        const wb_batch *batch = loop.next();
        EXPECT_EQ(near_origin(), (Ids{all[0], all[2]}));
        wbtest::item<Point>(batch, 0, 0)[0] = 5;
        ASSERT_OK(loop.close());
        EXPECT_EQ(near_origin(), Ids{all[2]}) << mode;
    }
}

TEST_F(Spatial, MovesAndQueriesMayAlternateThroughSeveralRebuilds) {
    Ids all;
    for (int i = 0; i < 300; i++) all.push_back(put({i * 2.0, 0, 0}));
    ASSERT_OK(spatial("add_index", "all", place, "at"));
    for (size_t i = 1; i < all.size(); i++) {
        const Numbers above{at(all[i])[0], 50, 0};
        at(all[i])[1] = 50;
        ASSERT_EQ(ids("radius", "all", above, 2), i > 1 ? (Ids{all[i - 1], all[i]}) : Ids{all[i]});
    }
}

TEST_F(Spatial, FindsCoordinatesOfAnyNumericTypeByTheirUsualNamesOrGivenOnes) {
    struct Unit {
        int16_t column;
        uint8_t row;
        Vector position;
    };
    const wb_field_desc fields[] = {field("column", 0, WB_I16), field("row", 2, WB_U8),
                                    wbtest::nested_field("position", 4, "Position")};
    const wb_type_desc desc = data_type("Unit", WB_CATEGORY_COMPONENT, sizeof(Unit), fields);
    wb_type unit = 0;
    ASSERT_OK(wb_register_all(game.world(), &desc, 1, &unit));
    const wb_entity entity = spawn(game.world(), {1, 2});
    const Unit value{-3, 200, {5, 6}};
    const wb_local_transform local{{7, 8, 9}, {0, 0, 0, 1}, {1, 1, 1}};
    ASSERT_OK(wb_set(game.world(), entity, unit, &value));
    ASSERT_OK(wb_set(game.world(), entity, game.type("LocalTransform"), &local));
    game.update();
    const auto finds = [&](wb_type component, const char *path, const Numbers &point) {
        EXPECT_OK(spatial("add_index", "one", component, path));
        return ids("radius", "one", point, 0) == Ids{entity};
    };
    EXPECT_TRUE(finds(POSITION, "", {1, 2}));
    EXPECT_TRUE(finds(unit, "", {5, 6}));
    EXPECT_TRUE(finds(unit, "column, row", {-3, 200}));
    EXPECT_TRUE(finds(unit, "position,row", {5, 6, 200}));
    EXPECT_TRUE(finds(game.type("LocalTransform"), "", {7, 8, 9}));
    EXPECT_TRUE(finds(game.type("WorldTransform"), "", {7, 8, 9}));
}

TEST_F(Spatial, FollowsARedefinitionOrSaysWhatItLost) {
    const wb_entity entity = spawn(game.world(), {}, {1, 2});
    ASSERT_OK(spatial("add_index", "all", VELOCITY));
    ASSERT_EQ(ids("radius", "all", Numbers{1, 2}, 0), Ids{entity});
    wb_field_desc fields[] = {field("y", 0, WB_F64), field("x", 8, WB_F64)};
    const wb_type_desc wider = data_type("Velocity", WB_CATEGORY_COMPONENT, 16, fields);
    ASSERT_OK(wb_redefine(game.world(), &wider, 1, nullptr, 0, nullptr));
    EXPECT_EQ(ids("radius", "all", Numbers{1, 2}, 0), Ids{entity});
    fields[0].name = "height";
    ASSERT_OK(wb_redefine(game.world(), &wider, 1, nullptr, 0, nullptr));
    for (int i = 0; i < 2; i++) EXPECT_FAILS(spatial("entities", "all"), WB_ERROR_MISSING, "Velocity");
}

TEST_F(Spatial, RowsAreThoseOfAQueryWithTheSameTerms) {
    const Ids all{put({1, 0, 0}), put({NAN, 0, 0}), put({}), put({})};
    ASSERT_OK(wb_add(game.world(), all[2], VELOCITY, nullptr));
    ASSERT_OK(spatial("add_index", "all", place, "at", 0, VELOCITY));
    EXPECT_EQ(ids("entities", "all"), (Ids{all[0], all[1], all[3]}));
    const Ids asked{all[3], all[2], 0, all[1], all[0] + (uint64_t{1} << 32), UINT64_MAX};
    EXPECT_EQ(items_of<int32_t>(spatial.ask<wb_argument>("rows", "all", entities(asked))),
              (std::vector<int32_t>{2, -1, -1, 1, -1, -1}));
    EXPECT_EQ(ids("nearest", "all", Numbers{0, 0, 0}, UINT32_MAX), (Ids{all[3], all[0]}));
    EXPECT_EQ(ids("nearest", "all", Numbers{0, 0, 0}, 1, ENDLESS, all[3]), Ids{all[0]});
    EXPECT_EQ(ids("radius", "all", Numbers{0, 0, 0}, ENDLESS), (Ids{all[0], all[3]}));
    EXPECT_EQ(ids("box_many", "all", Numbers{1, 0, 0, -ENDLESS, 0, 0}, Numbers{1, 0, 0, ENDLESS, 0, 0}),
              (Ids{all[0], all[0], all[3]}));
}

TEST_F(Spatial, AGameThatIsPlayedInAnEditorHasItsIndexes) {
    const wb_entity entity = put({});
    ASSERT_OK(spatial("add_index", "all", place, "at"));
    wb_app play = 0;
    ASSERT_OK(wb_app_play_in_editor(game, &play));
    ASSERT_OK(wb_destroy(game.world(), entity));
    EXPECT_EQ(items_of<wb_entity>(Methods(play, "Spatial").ask<wb_argument>("entities", "all")), Ids{entity});
    EXPECT_OK(wb_app_destroy(play));
}

TEST_F(Spatial, BadArgumentsAreNamedAndLeaveTheIndex) {
    const Numbers origin{0, 0, 0};
    const wb_entity entity = put({});
    ASSERT_OK(spatial("add_index", "all", place, "at"));
    EXPECT_FAILS(spatial("add_index", "all", place), WB_ERROR_MISSING, "`field`");
    EXPECT_FAILS(spatial("add_index", "all", place, "speed"), WB_ERROR_MISSING, "speed");
    EXPECT_FAILS(spatial("add_index", "all", place, "at[0]"), WB_ERROR_ARGUMENT, "one coordinate");
    EXPECT_FAILS(spatial("add_index", "all", place, "at, at"), WB_ERROR_ARGUMENT, "more than three");
    EXPECT_FAILS(spatial("add_index", "all", SCRATCH, "text"), WB_ERROR_TYPE, "'text'");
    EXPECT_FAILS(spatial("add_index", "all", SCORE), WB_ERROR_TYPE, "Score is not a component");
    EXPECT_FAILS(spatial("add_index", "all", POSITION, "", KEY), WB_ERROR_TYPE, "Key");
    EXPECT_FAILS(spatial("add_index", "all", POSITION, "", 0, 0, origin), WB_ERROR_ARGUMENT, "`wrap` has 3");
    EXPECT_FAILS(spatial("add_index", "all", POSITION, "", 0, 0, Numbers{1, NAN}), WB_ERROR_ARGUMENT, "`wrap`");
    EXPECT_FAILS(spatial("add_index", "all", POSITION, "", 0, 0, Omitted{}, -1), WB_ERROR_ARGUMENT, "`cell_size`");
    EXPECT_FAILS(spatial("radius", "al", origin, 1), WB_ERROR_MISSING, "'al'");
    EXPECT_FAILS(spatial("radius", "all", origin, NAN), WB_ERROR_ARGUMENT, "`radius`");
    EXPECT_FAILS(spatial("radius", "all", Numbers{0, 0}, 1), WB_ERROR_ARGUMENT, "`point` has 2");
    EXPECT_FAILS(spatial("radius_many", "all", Numbers(4), 1), WB_ERROR_ARGUMENT, "`points` has 4");
    EXPECT_FAILS(spatial("box", "all", Numbers{0, 1, 0}, origin), WB_ERROR_ARGUMENT, "along y");
    EXPECT_FAILS(spatial("box_many", "all", origin, Numbers(6)), WB_ERROR_ARGUMENT, "2 `highs`");
    EXPECT_FAILS(spatial("nearest", "all", origin, 0), WB_ERROR_ARGUMENT, "`count`");
    EXPECT_FAILS(spatial("neighbors", "all", 1, -1), WB_ERROR_ARGUMENT, "`max_distance`");
    EXPECT_FAILS(spatial("neighbors", "all", UINT32_MAX), WB_ERROR_FULL, "ask for less");
    ASSERT_OK(spatial("add_index", "flat", POSITION));
    EXPECT_FAILS(spatial("pairs", "all", 1, "flat"), WB_ERROR_ARGUMENT, "different spaces");
    ASSERT_OK(spatial("remove_index", "flat"));
    EXPECT_FAILS(spatial("remove_index", "flat"), WB_ERROR_MISSING, "'flat'");
    EXPECT_EQ(near_origin(), Ids{entity});
}

TEST_F(Spatial, RunningOutOfMemoryAnywhereLosesNoChange) {
    Ids all;
    for (int i = 0; i < 60; i++) all.push_back(put({i * 1e-3, 5, 0}));
    all.push_back(put({1e6, 0, 0}));
    for (int64_t allowed = 0;; allowed++) {
        const int64_t failures = game.memory.failures();
        at(all[0])[1] = 5;
        game.memory.fail_after(allowed);
        const wb_status added = spatial("add_index", "all", place, "at");
        for (const char *method : {"entities", "neighbors"}) {
            const wb_status status = added == WB_OK ? spatial(method, "all") : added;
            EXPECT_TRUE(status == WB_OK || status == WB_ERROR_MEMORY) << wb_last_error();
            at(all[0])[1] = 0;
        }
        if (added == WB_OK) spatial("pairs", "all", 0.01);
        game.memory.stop_failing();
        EXPECT_TRUE(added != WB_OK || near_origin() == Ids{all[0]}) << allowed;
        if (game.memory.failures() == failures) break;
    }
    EXPECT_GT(game.memory.failures(), 10);
}

} // namespace apptest::spatial
