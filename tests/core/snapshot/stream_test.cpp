// Files and callers' streams: a save that is cut short leaves the previous file whole.
#include "allocator.hpp"
#include "saving.hpp"

#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>

#ifndef _WIN32
#include <csignal>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#endif

using namespace wbtest;
namespace fs = std::filesystem;

namespace {

Bytes contents(const fs::path &path) {
    std::ostringstream all;
    all << std::ifstream(path, std::ios::binary).rdbuf();
    return all.str();
}

class Files : public testing::Test {
  protected:
    void SetUp() override {
        ASSERT_TRUE(fs::create_directory(folder));
    }
    void TearDown() override {
        fs::remove_all(folder);
    }
    std::ptrdiff_t count() const {
        return std::distance(fs::directory_iterator(folder), {});
    }
    const fs::path folder = fs::temp_directory_path() / ("worldbit-test-" + std::to_string(std::random_device()()));
    const std::string path = (folder / fs::u8path("слот 1 存档.wb")).u8string();
};

wb_status append(void *user, const void *data, uint64_t size) {
    static_cast<Bytes *>(user)->append(static_cast<const char *>(data), size);
    return WB_OK;
}

// Gives a few bytes at a time.
wb_status trickle(void *user, void *data, uint64_t capacity, uint64_t *size) {
    auto *rest = static_cast<std::string_view *>(user);
    *size = rest->copy(static_cast<char *>(data), std::min<uint64_t>(capacity, 7));
    rest->remove_prefix(*size);
    return WB_OK;
}

} // namespace

TEST(Streams, CarryTheSameBytesAndAreNotReadPastTheEnd) {
    const World world;
    const Scene scene(world);
    world.spawn_many(50000, {POSITION});
    Bytes bytes;
    ASSERT_OK(wb_save_stream(world, nullptr, append, &bytes));
    EXPECT_TRUE(bytes == save(world));
    bytes += "the game's own data";
    std::string_view rest = bytes;
    const World copy;
    ASSERT_OK(wb_load_stream(copy, trickle, &rest, nullptr, nullptr));
    scene.expect_in(copy);
    EXPECT_EQ(rest, "the game's own data");
    rest = std::string_view(bytes).substr(0, 5000);
    wb_snapshot snapshot = 0;
    EXPECT_FAILS(wb_snapshot_open_stream(trickle, &rest, nullptr, &snapshot), WB_ERROR_CORRUPT, "truncated");
}

TEST(Streams, ThatFailOrMeddleGiveAnError) {
    const World world;
    const auto meddle = [](void *user, const void *, uint64_t) {
        EXPECT_EQ(wb_world_clear(*static_cast<const World *>(user)), WB_ERROR_BUSY);
        return wb_fail(WB_ERROR_IO, "the socket closed");
    };
    EXPECT_FAILS(wb_save_stream(world, nullptr, meddle, const_cast<World *>(&world)), WB_ERROR_CALLBACK,
                 "the socket closed");
    const auto positive = [](void *, void *, uint64_t, uint64_t *) -> wb_status { return 1; };
    EXPECT_FAILS(wb_load_stream(world, positive, nullptr, nullptr, nullptr), WB_ERROR_CALLBACK, "stream");
    const auto boast = [](void *, void *, uint64_t capacity, uint64_t *size) -> wb_status {
        *size = capacity + 1;
        return WB_OK;
    };
    EXPECT_FAILS(wb_load_stream(world, boast, nullptr, nullptr, nullptr), WB_ERROR_ARGUMENT, "claims");
    const auto destroy = [](void *user, void *, uint64_t, uint64_t *) {
        return wb_world_destroy(*static_cast<const World *>(user));
    };
    EXPECT_LT(wb_load_stream(world, destroy, const_cast<World *>(&world), nullptr, nullptr), 0);
}

TEST_F(Files, AreWrittenReplacedAndLoadedUnderAnyName) {
    const World world;
    ASSERT_OK(wb_save_file(world, nullptr, path.c_str()));
    const Scene scene(world);
    ASSERT_OK(wb_save_file(world, nullptr, path.c_str()));
    EXPECT_EQ(contents(fs::u8path(path)), save(world));
    EXPECT_EQ(count(), 1);
    const World copy;
    ASSERT_OK(wb_load_file(copy, path.c_str(), nullptr, nullptr));
    scene.expect_in(copy);
}

TEST_F(Files, ThatCannotBeUsedAreNamed) {
    const World world;
    EXPECT_FAILS(wb_load_file(world, path.c_str(), nullptr, nullptr), WB_ERROR_IO, path);
    EXPECT_FAILS(wb_save_file(world, nullptr, (path + "/inner.wb").c_str()), WB_ERROR_IO, "inner.wb");
    EXPECT_FAILS(wb_save_file(world, nullptr, folder.u8string().c_str()), WB_ERROR_IO, "worldbit-test");
    EXPECT_FAILS(wb_load_file(world, folder.u8string().c_str(), nullptr, nullptr), WB_ERROR_IO, "worldbit-test");
    const wb_save_desc missing = cluster_scope(9);
    EXPECT_FAILS(wb_save_file(world, &missing, path.c_str()), WB_ERROR_MISSING, "cluster 9");
    EXPECT_EQ(count(), 0);
    std::ofstream(fs::u8path(path)) << "";
    EXPECT_FAILS(wb_load_file(world, path.c_str(), nullptr, nullptr), WB_ERROR_CORRUPT, path + ": the snapshot is");
    std::ofstream(fs::u8path(path)) << "notes";
    EXPECT_FAILS(wb_load_file(world, path.c_str(), nullptr, nullptr), WB_ERROR_CORRUPT, path + ": this is not");
}

TEST_F(Files, TakeTenMillionEntitiesWithLittleMemory) {
    Allocator allocator;
    const World world(config(0, allocator.get()));
    for (int i = 0; i < 10; i++) world.spawn_many(1000000, {HEALTH});
    const int64_t resting = allocator.live_bytes();
    allocator.reset_peak();
    ASSERT_OK(wb_save_file(world, nullptr, path.c_str()));
    EXPECT_LT(allocator.peak_bytes() - resting, 4 << 20);
    EXPECT_GT(fs::file_size(fs::u8path(path)), 40000000u);
}

TEST(GoldenFiles, OfFormat1StillLoadAndAreStillWhatIsWritten) {
    const World source;
    const Scene scene(source);
    const std::string golden = WB_TEST_DIR "/snapshot/golden/format1-";
    const Ids family{scene.hero};
    const std::pair<const char *, wb_save_desc> files[] = {{"ids", scope(WB_SNAPSHOT_IDS)},
                                                           {"cluster", cluster_scope(3)},
                                                           {"entities", chosen(family, WB_SAVE_CHILDREN)},
                                                           {"chunk", chunk_scope(0)},
                                                           {"world", scope(WB_SNAPSHOT_WORLD)}};
    const World world;
    for (const auto &[name, desc] : files) {
        const std::string file = golden + name + ".wb";
        ASSERT_OK(wb_load_file(world, file.c_str(), nullptr, nullptr));
        EXPECT_EQ(save(world, desc), contents(file)) << name;
        EXPECT_EQ(save(source, desc), contents(file)) << name;
    }
    scene.expect_in(world);
    const World unpacked;
    ASSERT_OK(wb_load_file(unpacked, (golden + "lz4.wb").c_str(), nullptr, nullptr));
    source.spawn_many(300, {TERRAIN});
    EXPECT_TRUE(save(unpacked) == save(source));
}

#ifndef _WIN32

namespace {

// Saves in a child process that cannot write more than `limit` bytes to a file, and returns how the child ended.
int save_with_limit(const World &world, const std::string &path, rlim_t limit, void (*at_limit)(int)) {
    const pid_t child = fork();
    if (child == 0) {
        const rlimit size{limit, limit};
        std::signal(SIGXFSZ, at_limit);
        setrlimit(RLIMIT_FSIZE, &size);
        _exit(-wb_save_file(world, nullptr, path.c_str()));
    }
    int ending = 0;
    waitpid(child, &ending, 0);
    return ending;
}

} // namespace

TEST_F(Files, StayWholeWhenTheDiskFillsOrTheProcessIsKilled) {
    const World world;
    const Scene scene(world);
    ASSERT_OK(wb_save_file(world, nullptr, path.c_str()));
    const Bytes previous = save(world);
    world.spawn_many(100000, {POSITION});
    const std::vector<rlim_t> limits{0, 100, 400000, save(world).size() - 1};
    for (const rlim_t limit : limits) {
        const int ending = save_with_limit(world, path, limit, SIG_IGN);
        EXPECT_TRUE(WIFEXITED(ending) && WEXITSTATUS(ending) == -WB_ERROR_IO);
        EXPECT_EQ(contents(path), previous);
        EXPECT_EQ(count(), 1);
    }
    for (const rlim_t limit : limits) {
        const int ending = save_with_limit(world, path, limit, [](int) { raise(SIGKILL); });
        EXPECT_TRUE(WIFSIGNALED(ending) && WTERMSIG(ending) == SIGKILL);
        EXPECT_EQ(contents(path), previous);
    }
    EXPECT_OK(wb_save_file(world, nullptr, path.c_str()));
}

TEST_F(Files, KeepTheirPermissionsAndTheLinksToThem) {
    const World world;
    ASSERT_OK(wb_save_file(world, nullptr, path.c_str()));
    const fs::perms mine = fs::perms::owner_read | fs::perms::owner_write | fs::perms::group_read;
    fs::permissions(path, mine);
    fs::create_symlink(path, folder / "latest.wb");
    world.spawn();
    ASSERT_OK(wb_save_file(world, nullptr, (folder / "latest.wb").c_str()));
    EXPECT_TRUE(fs::is_symlink(folder / "latest.wb"));
    EXPECT_EQ(contents(path), save(world));
    EXPECT_EQ(fs::status(path).permissions(), mine);
}

#else

TEST_F(Files, StayWholeWhenWindowsRefusesToReplaceThem) {
    const World world;
    ASSERT_OK(wb_save_file(world, nullptr, path.c_str()));
    const Bytes previous = save(world);
    world.spawn();
    std::ifstream reader(fs::u8path(path));
    EXPECT_FAILS(wb_save_file(world, nullptr, path.c_str()), WB_ERROR_IO, "cannot replace " + path);
    reader.close();
    fs::permissions(fs::u8path(path), fs::perms::owner_read);
    EXPECT_FAILS(wb_save_file(world, nullptr, path.c_str()), WB_ERROR_IO, "read-only");
    fs::permissions(fs::u8path(path), fs::perms::owner_all);
    EXPECT_EQ(contents(fs::u8path(path)), previous);
    EXPECT_EQ(count(), 1);
}

TEST_F(Files, OnWindowsMayBeDevicesAndMustBeNamedInUtf8) {
    const World world;
    EXPECT_OK(wb_save_file(world, nullptr, "NUL"));
    EXPECT_FAILS(wb_save_file(world, nullptr, "caf\xE9.wb"), WB_ERROR_IO, "not UTF-8");
    EXPECT_FAILS(wb_load_file(world, std::string(5000, 'a').c_str(), nullptr, nullptr), WB_ERROR_IO, "cannot open");
}

#endif
