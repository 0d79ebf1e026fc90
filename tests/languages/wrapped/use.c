// Uses the generated header of ../oddity.c, as C99 and as C++. Usage: use MODULE [LIBRARY]
#ifdef WITH_LOADER
#include <worldbit/loader.h>
static wb_library library;
#define WB_VIA(name) library.name
#endif

#include "oddity.h"

#include <stdlib.h>

static void check(bool holds, int line) {
    if (holds) return;
    fprintf(stderr, "line %d: %s\n", line, WB_VIA(last_error)());
    exit(1);
}
#define CHECK(condition) check(condition, __LINE__)

static void use_values(wb_app app) {
    int32_t number = 0;
    CHECK(oddity_return(app, 1, 2, 3, 4, 5, &number) == WB_OK && number == 12345);
    CHECK(oddity_return(app, 1, 2, 3, 4, 5, NULL) == WB_OK);

    Mood mood = MOOD_NONE;
    const char *text = NULL;
    bool endless = false;
    float sum = 0;
    CHECK(oddity_defaults(app, NULL, &mood, &text, &endless, &sum) == WB_OK);
    CHECK(mood == MOOD_VERY_CALM && strcmp(text, "a \"b\" \\ é") == 0 && endless && sum == 4);
    Mood wanted = MOOD_NONE;
    const double limit = 0;
    const oddity_defaults_options options = {&wanted, "", &limit, NULL};
    CHECK(oddity_defaults(app, &options, &mood, &text, &endless, &sum) == WB_OK);
    CHECK(mood == MOOD_NONE && !*text && !endless && sum == 4);
    wanted = 1;
    CHECK(oddity_defaults(app, &options, NULL, NULL, NULL, NULL) == WB_ERROR_RANGE);

    Crate crate = crate_default();
    CHECK(crate.class_ && oddity_float(app, &crate, &sum) == WB_OK && sum == 113.5f);
    CHECK(oddity_float(app, NULL, &sum) == WB_ERROR_ARGUMENT);
    const skewed_one skewed = {{0}, 77, {0}};
    CHECK(oddity_unskew(app, &skewed, &number) == WB_OK && number == 77);
    const wb_local_transform place = {{0, 0, 2}, {0, 0, 0, 1}, {1, 1, 3}};
    CHECK(oddity_depth(app, &place, &sum) == WB_OK && sum == 6);
}

static void use_buffers(wb_app app) {
    float numbers[] = {1, 2, 3, 4};
    CHECK(oddity_twice(app, numbers, 4) == WB_OK && numbers[3] == 8);
    const Point *path = NULL;
    const Mood *moods = NULL;
    uint64_t count = 0;
    CHECK(oddity_trace(app, 7, &path, &count, &moods, NULL) == WB_OK);
    CHECK(count == 2 && path[1].x == 7 && moods[1] == MOOD_5);
    const double given = 0.25;
    wb_argument same = wb_wrapper_result(0);
    const oddity_echo_options options = {wb_wrapper_buffer(WB_F64, &given, 1)};
    CHECK(oddity_echo(app, NULL, &same) == WB_OK && same.count == 0);
    CHECK(oddity_echo(app, &options, &same) == WB_OK);
    CHECK(same.type == WB_F64 && same.count == 1 && *(const double *)same.data == given);
}

int main(int count, char **arguments) {
#ifdef WITH_LOADER
    if (wb_library_open(&library, arguments[2]) != WB_OK) return 1;
#endif
    wb_app app = 0;
    CHECK(count > 1 && WB_VIA(app_create)(NULL, &app) == WB_OK && WB_VIA(plugin_add_standard)(app) == WB_OK);
    CHECK(oddity_twice(app, NULL, 0) == WB_ERROR_TYPE && strstr(WB_VIA(last_error)(), "load the plugin"));
    CHECK(WB_VIA(plugin_load)(app, arguments[1]) == WB_OK && wb_transform_update(app) == WB_OK);
    use_values(app);
    use_buffers(app);
    wb_wrapper call = {app, WB_OK};
    CHECK(!wb_wrapper_type(&call, "Point", 12) && call.status == WB_ERROR_MISMATCH);
    CHECK(WB_VIA(app_destroy)(app) == WB_OK && oddity_twice(app, NULL, 0) == WB_ERROR_HANDLE);
    puts("ok");
    return 0;
}
