// Loading a released save of the plugins' types.
#pragma once

#include "game.hpp"

#include <algorithm>

namespace apptest {

// Every stored type and field must still have its place, and the file must hold each of `types`.
inline void load_golden(wb_world world, const char *path, const Names &types) {
    wb_snapshot snapshot = 0;
    ASSERT_OK(wb_snapshot_open_file(path, nullptr, &snapshot));
    Log held;
    auto type = sized<wb_stored_type_info>();
    for (uint32_t i = 0; wb_snapshot_describe_type(snapshot, i, &type) == WB_OK; i++) {
        if (type.count) held.emplace_back(type.desc->name);
    }
    for (const char *name : types) EXPECT_EQ(std::count(held.begin(), held.end(), name), 1) << name;
    wb_report report = 0;
    auto info = sized<wb_report_info>();
    EXPECT_OK(wb_load_snapshot(world, snapshot, nullptr, &report));
    EXPECT_OK(wb_report_describe(report, &info));
    for (uint32_t i = 0; i < info.note_count; i++) EXPECT_NE(info.notes[i].what, WB_NOTE_DROPPED) << info.notes[i].name;
    EXPECT_OK(wb_report_destroy(report));
    EXPECT_OK(wb_snapshot_close(snapshot));
}

} // namespace apptest
