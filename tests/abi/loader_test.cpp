// The loader header opens the real library, and says what is wrong with any other.
#include <worldbit/loader.h>

#include <gtest/gtest.h>

#include <string>

namespace {

void expect_refused(const char *path, wb_status status, const std::string &reason) {
    wb_library wb;
    EXPECT_EQ(wb_library_open(&wb, path), status);
    EXPECT_NE(std::string(wb.error).find(reason), std::string::npos) << wb.error;
    EXPECT_EQ(wb.module, nullptr);
    EXPECT_EQ(wb.abi_version, nullptr);
    wb_library_close(&wb);
}

TEST(Loader, OpensUsesAndClosesTheLibraryAgainAndAgain) {
    for (int round = 0; round < 3; round++) {
        wb_library wb;
        ASSERT_EQ(wb_library_open(&wb, WORLDBIT), WB_OK) << wb.error;
        EXPECT_STREQ(wb.version(), EXPECTED_VERSION);
        wb_world world = 0;
        ASSERT_EQ(wb.world_create(nullptr, &world), WB_OK);
        EXPECT_EQ(wb.world_state(world), WB_WORLD_CREATED);
        EXPECT_EQ(wb.world_destroy(world), WB_OK);
        wb_library_close(&wb);
        EXPECT_EQ(wb.version, nullptr);
    }
}

TEST(Loader, NamesAFileThatIsNotThere) {
    expect_refused("./no-such-library", WB_ERROR_IO, "cannot load ./no-such-library");
}

TEST(Loader, RefusesNullArguments) {
    expect_refused(nullptr, WB_ERROR_ARGUMENT, "null or empty");
    expect_refused("", WB_ERROR_ARGUMENT, "null or empty");
    EXPECT_EQ(wb_library_open(nullptr, WORLDBIT), WB_ERROR_ARGUMENT);
}

TEST(Loader, RefusesAnotherLibrary) {
    expect_refused(OTHER_LIBRARY, WB_ERROR_MISSING, "is not Worldbit");
}

TEST(Loader, RefusesAnotherAbiVersion) {
    expect_refused(OTHER_ABI, WB_ERROR_VERSION, "has ABI version " + std::to_string(WB_ABI_VERSION + 1));
}

TEST(Loader, NamesAFunctionThatAnOlderReleaseLacks) {
    expect_refused(OLDER_RELEASE, WB_ERROR_VERSION, "has no wb_");
}

} // namespace
