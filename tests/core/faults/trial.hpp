// What must hold after a call that met a failure of memory or of the disk.
#pragma once

#include "calls.hpp"
#include "status.hpp"

namespace faults {

// How a call goes when nothing fails.
struct Course {
    std::string name, before, after;
    Files files_before, files_after;
    int64_t allocations = 0;
    int releases = 0;

    explicit Course(const Recipe &recipe) : name(recipe.name) {
        {
            // Apart, since taking the state may make allocations that the call would have made.
            Scene untouched;
            recipe.prepare(untouched);
            before = untouched.state();
        }
        Scene scene;
        const Call call = recipe.prepare(scene);
        files_before = scene.output_files();
        const int64_t earlier = scene.memory.requests();
        must(call.run());
        allocations = scene.memory.requests() - earlier;
        after = scene.state();
        files_after = scene.output_files();
        scene.end();
        releases = scene.releases;
    }

    // Each file is the old one or the new one, and none is missing that both have.
    void expect_whole(const Files &files) const {
        for (const auto &[path, bytes] : files) {
            const auto has = [&, &path = path, &bytes = bytes](const Files &in) {
                return in.count(path) && in.at(path) == bytes;
            };
            EXPECT_TRUE(has(files_before) || has(files_after)) << path << " is neither old nor new";
        }
        for (const auto &[path, bytes] : files_before)
            EXPECT_TRUE(files.count(path) || !files_after.count(path)) << path << " is lost";
    }

    // A refused call changed nothing and can be made again; one that succeeded did all of its work; and after one that
    // stood in part, the app goes on.
    void judge(Scene &scene, const Call &call, wb_status status) const {
        const std::string state = scene.state();
        expect_whole(scene.output_files());
        if (status == WB_PARTIAL_FILES) {
            EXPECT_OK(call.run());
        } else if (status > WB_OK) {
            wb_app_update(scene.app, 0.02); // It may report what failed in the background.
            EXPECT_OK(wb_app_update(scene.app, 0.02));
            EXPECT_OK(wb_world_validate(scene.world()));
            return;
        }
        if (status < WB_OK) {
            EXPECT_EQ(state, before) << "a refused call changed something";
            // A failure ends a loop, and stays with an asset until that is loaded again.
            if (name == "wb_loop_next" || name == "wb_loop_collect" || name == "Assets.wait") return;
            EXPECT_OK(call.run());
        }
        EXPECT_EQ(status == WB_OK ? state : scene.state(), after) << "the status was " << wb_status_name(status);
        EXPECT_TRUE(scene.output_files() == files_after);
        scene.end();
        EXPECT_EQ(scene.releases, releases);
    }
};

// The number to fail next. WB_FAULT_POINTS=100,7 means the first 100 of each call, and then every 7th.
inline int64_t next_after(int64_t number) {
    static const char *const points = std::getenv("WB_FAULT_POINTS");
    char *comma = nullptr;
    if (!points || number + 1 < std::strtol(points, &comma, 10) || *comma != ',') return number + 1;
    return number + std::max(1L, std::strtol(comma + 1, nullptr, 10));
}

// How many expectations of the running test have failed.
inline int failure_count() {
    return testing::UnitTest::GetInstance()->current_test_info()->result()->total_part_count();
}

} // namespace faults
