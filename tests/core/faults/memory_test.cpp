// Fails the Nth allocation, for every N, of every function, method and story.
#include "trial.hpp"

namespace faults {

// Returns how many allocations the call asked for from the failing one on.
static int64_t starve_once(const Recipe &recipe, const Course &course, int64_t allowed, bool stay_empty) {
    Scene scene;
    const Call call = recipe.prepare(scene);
    const int64_t first = scene.memory.requests() + allowed;
    scene.memory.fail_after(allowed, stay_empty);
    const wb_status status = call.run();
    const std::string message = status == WB_OK ? "" : wb_last_error();
    scene.memory.stop_failing();
    if (scene.memory.failures() == 0) return 0;
    const int64_t asked = scene.memory.requests() - first;
    SCOPED_TRACE("allocation " + std::to_string(allowed) + (stay_empty ? " and all later ones: " : ": ") + message);
    EXPECT_TRUE(status >= WB_OK || status == WB_ERROR_MEMORY) << wb_status_name(status);
    const bool names_cause = message.find("memory") != std::string::npos || message.find("MEMORY") != std::string::npos;
    EXPECT_TRUE(status == WB_OK || names_cause);
    course.judge(scene, call, status);
    scene.end();
    return std::max<int64_t>(asked, 1);
}

static void starve(const Recipe &recipe) {
    const Course course(recipe);
    const int failures = failure_count();
    for (int64_t allowed = 0; allowed < course.allocations; allowed = next_after(allowed)) {
        // Only a call that asks again can tell whether memory stays out.
        if (starve_once(recipe, course, allowed, false) > 1) starve_once(recipe, course, allowed, true);
        if (failure_count() != failures) return;
    }
}

TEST(Memory, MayRunOutAnywhereInAFunction) {
    for_each(function_recipes(), starve);
}

TEST(Memory, MayRunOutAnywhereInAMethod) {
    for_each(method_recipes(), starve);
}

TEST(Memory, MayRunOutAnywhereInAStory) {
    for_each(story_recipes(), starve);
}

} // namespace faults
