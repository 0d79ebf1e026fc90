// Reflected methods: every sort of argument and result, wrong calls, and descriptions.
#include "app.hpp"

using namespace apptest;

namespace {

using Params = std::vector<wb_method_param_desc>;
using Arguments = std::vector<wb_argument>;

wb_method_param_desc arg(const char *name, wb_type type, uint32_t flags = 0, uint32_t width = 0) {
    return {sizeof(wb_method_param_desc), name, type, flags, nullptr, width};
}

template <class F> wb_method_desc method(const char *name, F function, const Params &params, uint32_t flags = 0) {
    return {sizeof(wb_method_desc),
            name,
            WB_FUNCTION(+function),
            nullptr,
            params.data(),
            static_cast<uint32_t>(params.size()),
            flags};
}

wb_argument given(wb_type type, const void *data, uint64_t count = 0) {
    return {sizeof(wb_argument), type, const_cast<void *>(data), count};
}

wb_status call(wb_app app, const char *name, Arguments arguments) {
    return wb_method_call(app, SCORE, name, arguments.data(), arguments.size());
}

wb_status add_points(int32_t *score, int32_t points, int32_t *total) {
    if (points < 0) return wb_fail(WB_ERROR_RANGE, "points cannot be negative");
    *total = *score += points;
    return WB_OK;
}

const Params add_params = {arg("points", WB_I32), arg("total", WB_I32, WB_ARG_RESULT)};

} // namespace

TEST(Methods, OverridesFunctionsAndObjectsMustBeDeclaredRight) {
    App app;
    const wb_method_fn nothing = [](void *, wb_app, void *, void *const *) -> wb_status { return WB_OK; };
    wb_method_param_desc param{sizeof param, "thing"};
    const wb_method_desc method{sizeof method, "use", nullptr, nothing, &param, 1};
    const auto declare = [&](uint32_t flags) {
        param.flags = flags;
        return define(app, SCORE, 0, {method});
    };
    EXPECT_FAILS(declare(WB_ARG_OBJECT), WB_ERROR_DESCRIPTOR, "objects come out");
    EXPECT_FAILS(declare(WB_ARG_OVERRIDES | WB_ARG_RESULT), WB_ERROR_DESCRIPTOR, "go in");
    EXPECT_FAILS(declare(WB_ARG_FUNCTION), WB_ERROR_DESCRIPTOR, "`signature`");
    param.signature = &method;
    EXPECT_FAILS(declare(WB_ARG_FUNCTION), WB_ERROR_DESCRIPTOR, "takes no function");
    const wb_method_desc plain{sizeof plain};
    param.signature = &plain;
    EXPECT_OK(declare(WB_ARG_FUNCTION));
    wb_callback empty{sizeof empty};
    wb_argument argument{sizeof argument, WB_OPAQUE, &empty};
    EXPECT_FAILS(wb_method_call(app, SCORE, "use", &argument, 1), WB_ERROR_ARGUMENT, "`call` is null");
}

TEST(Methods, EveryScalarArrivesIntact) {
    App app;
    const Params params = {arg("a", WB_BOOL), arg("b", WB_I8),     arg("c", WB_U8),  arg("d", WB_I16),
                           arg("e", WB_U16),  arg("f", WB_F32),    arg("g", WB_U32), arg("h", WB_I64),
                           arg("i", WB_F64),  arg("j", WB_ENTITY), arg("k", MOOD),   arg("sum", WB_F64, WB_ARG_RESULT)};
    auto sum = [](void *, uint8_t a, int8_t b, uint8_t c, int16_t d, uint16_t e, float f, uint32_t g, int64_t h,
                  double i, wb_entity j, int32_t k, double *out) -> wb_status {
        *out = a + b + c + d + e + static_cast<double>(f) + g + static_cast<double>(h) + i + static_cast<double>(j) + k;
        return WB_OK;
    };
    ASSERT_OK(define(app, SCORE, 0, {method("sum", sum, params)}));
    const double numbers[] = {1, -100, 200, -30000, 60000, 0.5, 4e9, -5e12, 0.25};
    const wb_entity entity = wb_entity{1} << 40;
    const int32_t mood = 5;
    double total = 0;
    Arguments arguments;
    for (const double &number : numbers) arguments.push_back(given(WB_F64, &number));
    arguments.insert(arguments.end(), {given(WB_ENTITY, &entity), given(MOOD, &mood), given(WB_F64, &total)});
    ASSERT_OK(call(app, "sum", arguments));
    EXPECT_EQ(total, 1 - 100 + 200 - 30000 + 60000 + 0.5 + 4e9 - 5e12 + 0.25 + static_cast<double>(entity) + 5);

    const int32_t no_mood = 2;
    arguments[10] = given(WB_I32, &no_mood);
    EXPECT_FAILS(call(app, "sum", arguments), WB_ERROR_RANGE, "2 is no value of Mood");
}

TEST(Methods, AnObjectsMethodLeavesTheWorldsValueOutOfTheHash) {
    App app;
    int32_t object = 0;
    const int32_t points = -1;
    ASSERT_OK(define(app, WAVE, 0, {method("add", add_points, add_params)}));
    ASSERT_OK(wb_app_resource_insert(app, WAVE, nullptr, &object, nullptr, 0));
    const uint64_t hash = hash_of(app.world()), changes = wb_app_resource_changes(app, WAVE);
    wb_argument argument = given(WB_I32, &points);
    EXPECT_FAILS(wb_method_call(app, WAVE, "add", &argument, 1), WB_ERROR_RANGE, "negative");
    EXPECT_EQ(hash_of(app.world()), hash);
    EXPECT_EQ(wb_app_resource_changes(app, WAVE), changes + 1);
}

TEST(Methods, StringsStructsAndBuffersGoInAndComeOut) {
    App app;
    std::string kept;
    const Params params = {arg("name", WB_STRING),
                           arg("by", POSITION),
                           arg("points", WB_F32, WB_ARG_BUFFER | WB_ARG_WRITABLE, 2),
                           arg("greeting", WB_STRING, WB_ARG_RESULT),
                           arg("flipped", POSITION, WB_ARG_RESULT),
                           arg("letters", WB_U8, WB_ARG_BUFFER | WB_ARG_RESULT)};
    auto shift = [](std::string *self, const char *name, const Vector *by, const wb_argument *points,
                    const char **greeting, Vector *flipped, wb_argument *letters) -> wb_status {
        for (uint64_t i = 0; i < points->count; i++) static_cast<float *>(points->data)[i] += i % 2 ? by->y : by->x;
        *self = std::string("hello ") + name;
        *greeting = self->c_str();
        *flipped = {by->y, by->x};
        letters->data = self->data();
        letters->count = 5;
        return WB_OK;
    };
    ASSERT_OK(define(app, SCORE, 0, {method("shift", shift, params)}));
    ASSERT_OK(wb_app_resource_insert(app, SCORE, nullptr, &kept, nullptr, 0));
    const Vector by{10, 20};
    Vector flipped{};
    std::vector<float> points = {1, 2, 3, 4};
    Arguments arguments = {given(WB_STRING, "Zoë"),   given(POSITION, &by),      given(WB_F32, points.data(), 4),
                           given(WB_STRING, nullptr), given(POSITION, &flipped), given(WB_U8, nullptr)};
    ASSERT_OK(wb_method_call(app, SCORE, "shift", arguments.data(), arguments.size()));
    EXPECT_EQ(points, (std::vector<float>{11, 22, 13, 24}));
    EXPECT_STREQ(static_cast<const char *>(arguments[3].data), "hello Zoë");
    EXPECT_EQ(flipped.x, 20);
    EXPECT_EQ(std::string(static_cast<const char *>(arguments[5].data), arguments[5].count), "hello");

    arguments.resize(3);
    EXPECT_OK(call(app, "shift", arguments));
    arguments[2].count = 3;
    EXPECT_FAILS(call(app, "shift", arguments), WB_ERROR_ARGUMENT, "'points': its rows have 2 items");
    arguments[2] = given(WB_F64, points.data(), 2);
    EXPECT_FAILS(call(app, "shift", arguments), WB_ERROR_TYPE, "buffer of f32, but the argument holds f64");
    arguments[1].type = VELOCITY;
    EXPECT_FAILS(call(app, "shift", arguments), WB_ERROR_TYPE, "'by': it is Position, but the argument is Velocity");
    arguments[0] = given(WB_STRING, "\xFF");
    EXPECT_FAILS(call(app, "shift", arguments), WB_ERROR_ARGUMENT, "not UTF-8");
}

TEST(Methods, ACallbackGetsDefaultsAndBuffersOfAnyType) {
    App app;
    const float half = 0.5F;
    Params params = {arg("speed", WB_F32, WB_ARG_OPTIONAL), arg("ease", WB_STRING, WB_ARG_OPTIONAL),
                     arg("values", 0, WB_ARG_BUFFER | WB_ARG_OPTIONAL), arg("of", 0, WB_ARG_TYPE | WB_ARG_OPTIONAL)};
    params[0].default_value = &half;
    params[1].default_text = "linear";
    Log log;
    wb_method_desc desc{sizeof desc, "play", nullptr, nullptr, params.data(), 4};
    desc.user = &log;
    desc.callback = [](void *user, wb_app, void *, Args args) -> wb_status {
        static_cast<Log *>(user)->push_back(std::to_string(static_cast<int>(*static_cast<float *>(args[0]) * 10)) +
                                            static_cast<const char *>(args[1]) +
                                            std::to_string(static_cast<wb_argument *>(args[2])->type));
        return WB_OK;
    };
    ASSERT_OK(define(app, SCORE, 0, {desc}));
    const Vector vector{};
    ASSERT_OK(call(app, "play", {}));
    ASSERT_OK(call(app, "Play", {given(0, nullptr), given(WB_STRING, "bounce"), given(POSITION, &vector, 1)}));
    EXPECT_EQ(log, (Log{"5linear0", "5bounce33"}));
    const wb_type unknown = 999;
    const wb_argument none = given(0, nullptr);
    EXPECT_FAILS(call(app, "play", {none, none, none, given(WB_U32, &unknown)}), WB_ERROR_TYPE, "'of': type 999");
}

TEST(Methods, AWrongCallNamesTheCulpritAndChangesNothing) {
    App app;
    ASSERT_OK(define(app, SCORE, 0, {method("add_points", add_points, add_params)}));
    const double fraction = 1.5;
    const int64_t huge = int64_t{1} << 40;
    const int32_t negative = -1;
    const wb_argument none = given(0, nullptr);
    EXPECT_FAILS(call(app, "subtract", {}), WB_ERROR_MISSING, "Score has no method 'subtract'");
    EXPECT_FAILS(call(app, "add_points", {}), WB_ERROR_ARGUMENT, "Score.add_points: parameter 'points'");
    EXPECT_FAILS(call(app, "add_points", {none, none, none}), WB_ERROR_ARGUMENT, "got 3 arguments");
    EXPECT_FAILS(call(app, "add_points", {given(WB_STRING, "1")}), WB_ERROR_TYPE, "is i32, but the argument is string");
    EXPECT_FAILS(call(app, "add_points", {given(WB_F64, &fraction)}), WB_ERROR_RANGE, "does not fit i32");
    EXPECT_FAILS(call(app, "add_points", {given(WB_I64, &huge)}), WB_ERROR_RANGE, "'points'");
    EXPECT_FAILS(call(app, "add_points", {given(WB_I32, nullptr)}), WB_ERROR_ARGUMENT, "is null");
    EXPECT_FAILS(call(app, "add_points", {given(999, &huge)}), WB_ERROR_TYPE, "999");
    EXPECT_EQ(wb_app_resource_changes(app, SCORE), 0u);
    EXPECT_FAILS(call(app, "AddPoints", {given(WB_I32, &negative)}), WB_ERROR_RANGE,
                 "add_points: points cannot be negative");
    EXPECT_EQ(app.resource(SCORE), 10);
}

TEST(Methods, ADescriptionHasAllThatAWrapperNeeds) {
    App app;
    EXPECT_EQ(wb_app_resource_describe(app, SCORE)->method_count, 0u);
    Params params = {arg("at", 0, WB_ARG_OPTIONAL)};
    params[0].type_name = "Position";
    params[0].doc = "Where.";
    wb_method_desc desc = method("peek", add_points, params, WB_METHOD_READ_ONLY);
    desc.doc = "Looks.";
    ASSERT_OK(define(app, SCORE, 0, {desc}));
    params.clear();
    const wb_method_desc &kept = wb_app_resource_describe(app, SCORE)->methods[0];
    EXPECT_STREQ(kept.name, "peek");
    EXPECT_STREQ(kept.doc, "Looks.");
    EXPECT_EQ(kept.function, nullptr);
    EXPECT_EQ(kept.params[0].type, wb_type{POSITION});
    EXPECT_EQ(kept.params[0].width, 1u);
    EXPECT_STREQ(kept.params[0].doc, "Where.");
    EXPECT_EQ(static_cast<const Vector *>(kept.params[0].default_value)->y, 0);
}

TEST(Methods, MalformedOnesAreRefusedByName) {
    App app;
    auto attempt = [&](const Params &params) { return define(app, SCORE, 0, {method("m", add_points, params)}); };
    EXPECT_FAILS(attempt({arg("a", 999)}), WB_ERROR_TYPE, "Score.m: parameter 'a'");
    EXPECT_FAILS(attempt({arg("a", WB_DISABLED)}), WB_ERROR_TYPE, "holds no value");
    EXPECT_FAILS(attempt({arg("a_b", WB_I32), arg("AB", WB_I32)}), WB_ERROR_DESCRIPTOR, "another parameter");
    EXPECT_FAILS(attempt({arg("a", WB_I32, WB_ARG_RESULT), arg("b", WB_I32)}), WB_ERROR_DESCRIPTOR, "results last");
    EXPECT_FAILS(attempt({arg("a", WB_STRING, WB_ARG_BUFFER)}), WB_ERROR_DESCRIPTOR, "cannot hold strings");
    EXPECT_FAILS(attempt({arg("a", WB_I32, WB_ARG_WRITABLE)}), WB_ERROR_DESCRIPTOR, "WB_ARG_WRITABLE");
    const wb_method_desc twice = method("m", add_points, add_params);
    EXPECT_FAILS(define(app, SCORE, 0, {twice, twice}), WB_ERROR_DESCRIPTOR, "another method");
}
