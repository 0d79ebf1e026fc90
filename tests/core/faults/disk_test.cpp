// Fails the Nth call to the file system, for every N, of every function, method and story that makes one.
#include "disk.hpp"
#include "trial.hpp"

#include <set>

namespace faults {

static std::set<std::string> failed_functions;

static bool uses_the_disk(const Recipe &recipe) {
    Scene scene;
    const Call call = recipe.prepare(scene);
    const FailingDisk disk(-1, 0, false);
    call.run();
    return FailingDisk::calls() > 0;
}

static void fail_each_call(const Recipe &recipe, const Course &course, int error, bool stay_broken) {
    const int failures = failure_count();
    for (int64_t allowed = 0; failure_count() == failures; allowed = next_after(allowed)) {
        Scene scene;
        const Call call = recipe.prepare(scene);
        const int descriptors = open_descriptors();
        wb_status status = WB_OK;
        {
            const FailingDisk disk(allowed, error, stay_broken);
            status = call.run();
        }
        const std::string message = status == WB_OK ? "" : wb_last_error();
        if (!FailingDisk::culprit()) break;
        failed_functions.insert(FailingDisk::culprit());
        SCOPED_TRACE("call " + std::to_string(allowed) + ", " + FailingDisk::culprit() +
                     (stay_broken ? ", and all later ones: " : ": ") + message);
        EXPECT_EQ(open_descriptors(), descriptors);
        EXPECT_TRUE(status >= WB_OK || status == WB_ERROR_IO) << wb_status_name(status);
        if (status != WB_OK) {
            const std::string folder = std::filesystem::path(input_path("")).parent_path().filename();
            EXPECT_NE(message.find(folder), std::string::npos) << "the message names no file";
            EXPECT_NE(message.find(std::strerror(error)), std::string::npos) << "the message names no cause";
        }
        course.judge(scene, call, status);
        scene.end();
    }
}

static void break_the_disk(const Recipe &recipe) {
    if (!uses_the_disk(recipe)) return;
    const Course course(recipe);
    fail_each_call(recipe, course, EIO, false);
    fail_each_call(recipe, course, ENOSPC, true);

    Scene scene;
    const Call call = recipe.prepare(scene);
    {
        const FailingDisk disk(-1, 0, false);
        FailingDisk::trickle();
        EXPECT_OK(call.run());
    }
    SCOPED_TRACE("a byte at a time");
    course.judge(scene, call, WB_OK);
}

TEST(Disk, MayFailAnywhere) {
    for_each(function_recipes(), break_the_disk);
    for_each(method_recipes(), break_the_disk);
    for_each(story_recipes(), break_the_disk);
    for (const char *function : {"open", "read", "write", "fsync", "close", "rename"})
        EXPECT_EQ(failed_functions.count(function), 1U) << "the library's " << function << " was never reached";
}

} // namespace faults
