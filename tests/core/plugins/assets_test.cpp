// The plugin Assets.
#include "folder.hpp"
#include "game.hpp"

#include <future>
#include <thread>

namespace assets_test {
using namespace apptest;

enum { LOADING, READY, FAILED };

struct Event {
    uint64_t asset, version;
    wb_string path, error;
};

// A loader of objects, which are counted. They are strings: the file's bytes.
struct Loader {
    std::function<wb_status(const std::string &)> visit = [](const std::string &) { return WB_OK; };
    std::atomic<int> objects{0}, releases{0};
    std::thread::id thread;
    wb_guest guest = 0;

    struct Made {
        std::string bytes;
        Loader *maker;
    };

    static wb_status call(void *user, wb_app, void *, void *const *args) {
        auto *self = static_cast<Loader *>(user);
        const auto *data = static_cast<const wb_argument *>(args[1]);
        self->thread = std::this_thread::get_id();
        const wb_status status = self->visit(static_cast<const char *>(args[0]));
        if (status != WB_OK) return status;
        self->objects++;
        const wb_release_fn release = [](void *object) {
            static_cast<Made *>(object)->maker->objects--;
            delete static_cast<Made *>(object);
        };
        *static_cast<wb_object *>(args[2]) = {
            sizeof(wb_object), new Made{{static_cast<const char *>(data->data), size_t(data->count)}, self}, release,
            self->guest};
        return WB_OK;
    }
};

// The folder and the loader outlive the app.
struct Shelf {
    Folder folder;
    Loader loader;
};

struct Library : Shelf, Game {
    Methods assets{*this, "wb.Assets"};

    Library() {
        folder.write("base/a.txt", "alpha");
        folder.write("base/deep/b.bin", std::string("\0\xFF", 2));
        folder.write("base/c.obj", "cube");
        folder.write("base/d.obj", "disc");
        folder.write("secret.txt", "secret");
        EXPECT_OK(assets("add_root", folder.text("base")));
    }
    wb_status add_loader(const char *extension, uint32_t flags = 0) {
        const wb_callback callback{
            sizeof callback, flags, Loader::call, &loader, [](void *user) { static_cast<Loader *>(user)->releases++; },
            loader.guest};
        return assets("add_loader", extension, argument(WB_OPAQUE, &callback));
    }
    uint64_t load(const char *path, const char *method = "load") const {
        return assets.ask<uint64_t>(method, path);
    }
    uint64_t start(const char *path) const {
        return load(path, "load_in_background");
    }
    std::string text(uint64_t asset) const {
        return assets.ask<std::string>("get_text", asset);
    }
    std::string object(uint64_t asset) const {
        auto found = sized<wb_object>();
        EXPECT_OK(assets("get_object", asset, argument(WB_OPAQUE, &found)));
        return found.pointer ? static_cast<Loader::Made *>(found.pointer)->bytes : "";
    }
    int status(uint64_t asset) const {
        return assets.ask<int32_t>("status", asset);
    }
    uint64_t version(uint64_t asset) const {
        return assets.ask<uint64_t>("version", asset);
    }
    // Runs frames until nothing is pending, and gives their events.
    Log settle() const {
        Log log;
        do {
            std::this_thread::yield();
            update();
            const auto *list = static_cast<const wb_list *>(wb_app_resource_get(*this, type("wb.AssetsEvents")));
            uint32_t count = 0;
            const auto *items =
                static_cast<const Event *>(wb_list_items(world(), *list, type("wb.AssetEvent"), &count));
            for (uint32_t i = 0; i < count; i++)
                log.push_back(wb_string_text(world(), items[i].path, nullptr) +
                              (items[i].error ? " failed" : " " + std::to_string(items[i].version)));
        } while (assets.ask<uint32_t>("pending"));
        return log;
    }
};

// Holds a loader in the middle of its first call.
struct Gate {
    std::promise<void> entered, opened;
    std::atomic<bool> used{false};

    explicit Gate(Loader &loader) {
        loader.visit = [this](const std::string &) {
            if (used.exchange(true)) return WB_OK;
            entered.set_value();
            opened.get_future().wait();
            return WB_OK;
        };
    }
};

TEST(Assets, AFileByAnySpellingIsOneCountedAsset) {
    Library app;
    const uint64_t before = hash_of(app.world()), asset = app.load("a.txt");
    for (const char *spelling : {"./a.txt", "deep/../a.txt", "deep//.././a.txt"}) EXPECT_EQ(app.load(spelling), asset);
    EXPECT_OK(app.assets("add_root", app.folder.text()));
    EXPECT_EQ(app.load("base/a.txt"), asset);
    EXPECT_OK(app.assets("retain", asset));
    EXPECT_EQ(app.assets.ask<uint64_t>("references", asset), 6U);
    EXPECT_FAILS(Library().assets("get_text", asset), WB_ERROR_HANDLE, "another app");
    for (int i = 0; i < 6; i++) {
        EXPECT_EQ(app.text(asset), "alpha");
        EXPECT_OK(app.assets("release", asset));
    }
    EXPECT_EQ(app.load("a.txt", "find"), 0U);
    EXPECT_NE(app.load("a.txt"), asset);
    for (const char *method : {"get_text", "release", "status", "wait"})
        EXPECT_FAILS(app.assets(method, asset), WB_ERROR_HANDLE, "asset");
    EXPECT_EQ(hash_of(app.world()), before);
}

TEST(Assets, RootsAreSearchedInOrderAndNamedWhenAllFail) {
    Library app;
    app.folder.write("мод/a.txt", "\xEF\xBB\xBFмод");
    app.folder.write("мод/地图/é.txt", "");
    EXPECT_OK(app.assets("add_root", app.folder.text("мод")));
    const uint64_t asset = app.load("a.txt");
    EXPECT_EQ(app.text(asset), "alpha");
    EXPECT_EQ(app.text(app.load("地图/é.txt")), "");
    EXPECT_OK(app.assets("add_root", app.folder.text("мод"), true));
    EXPECT_OK(app.assets("reload", asset));
    EXPECT_EQ(std::tuple(app.text(asset), app.version(asset), app.assets.ask<uint32_t>("root_count")),
              std::tuple("мод", 2U, 2U));
    const std::string roots =
        app.assets.ask<std::string>("root", 0) + "\", \"" + app.assets.ask<std::string>("root", 1);
    EXPECT_FAILS(app.assets("load", "gone.png"), WB_ERROR_MISSING, "\"gone.png\" is in none of the roots: \"" + roots);
    EXPECT_FAILS(app.assets("load_in_background", "deep"), WB_ERROR_MISSING, "\"deep\"");
    EXPECT_FALSE(app.assets.ask<bool>("exists", "gone.png"));
    EXPECT_FAILS(app.assets("add_root", app.folder.text("secret.txt")), WB_ERROR_MISSING, "no folder");
    for (const char *root : {"base", "мод"}) EXPECT_OK(app.assets("remove_root", app.folder.text(root)));
    EXPECT_FAILS(app.assets("load", "c.obj"), WB_ERROR_MISSING, "add_root");
}

TEST(Assets, APathThatLeavesItsRootIsRefused) {
    Library app;
    const std::pair<std::string, const char *> cases[] = {{"../secret.txt", "leaves its root"},
                                                          {"deep/../../secret.txt", "leaves its root"},
                                                          {"../base/a.txt", "leaves its root"},
                                                          {app.folder.text("secret.txt"), "absolute"},
                                                          {"C:a.txt", "absolute"},
                                                          {"\\\\a.txt", "absolute"},
                                                          {"deep\\b.bin", "backslash"},
                                                          {"a\n.txt", "control"},
                                                          {"a\xC2\x85.txt", "control"},
                                                          {"", "no file"},
                                                          {"deep/..", "no file"},
                                                          {std::string(2000, 'a'), "too long"}};
    for (const auto &[path, fault] : cases) {
        for (const char *method : {"load", "load_in_background", "locate", "exists"})
            EXPECT_FAILS(app.assets(method, path), WB_ERROR_ARGUMENT, fault);
    }
#ifndef _WIN32 // Making a link takes a privilege there.
    const auto &top = app.folder.path;
    std::filesystem::create_symlink(top / "secret.txt", top / "base/out.txt");
    std::filesystem::create_directory_symlink(top, top / "base/up");
    std::filesystem::create_symlink("a.txt", top / "base/alias.txt");
    for (const char *path : {"out.txt", "up/secret.txt"})
        EXPECT_FAILS(app.assets("load", path), WB_ERROR_ARGUMENT, "through a link");
    EXPECT_EQ(app.load("alias.txt"), app.load("a.txt"));
#endif
}

TEST(Assets, TheLongestExtensionChoosesTheLoader) {
    Library app;
    app.folder.write("base/x.Big.TXT", "big");
    app.folder.write("base/bad.txt", "ab\xFF");
    EXPECT_OK(app.add_loader("big.txt"));
    const uint64_t big = app.load("x.Big.TXT"), raw = app.load("deep/b.bin");
    EXPECT_EQ(app.object(big), "big");
    EXPECT_EQ(items_of<uint8_t>(app.assets.ask<wb_argument>("get_bytes", raw)), (std::vector<uint8_t>{0, 255}));
    EXPECT_FAILS(app.assets("get_text", raw), WB_ERROR_CORRUPT, "b.bin");
    EXPECT_FAILS(app.assets("get_bytes", big), WB_ERROR_TYPE, "get_object");
    EXPECT_FAILS(app.assets("get_object", raw), WB_ERROR_TYPE, "add a loader");
    EXPECT_FAILS(app.assets("load", "bad.txt"), WB_ERROR_CORRUPT, "from byte 2");
    EXPECT_FAILS(app.add_loader("*.png"), WB_ERROR_ARGUMENT, "*.png");
    EXPECT_OK(app.assets("remove_loader", ".BIG.txt"));
    EXPECT_EQ(std::pair(app.loader.releases.load(), app.loader.objects.load()), std::pair(1, 1));
    EXPECT_OK(app.assets("reload", big));
    EXPECT_EQ(std::pair(app.text(big), app.loader.objects.load()), std::pair(std::string("big"), 0));
}

TEST(Assets, BackgroundLoadsArriveInOrderWhenAFrameBegins) {
    Library app;
    Gate gate(app.loader);
    app.folder.write("base/bad.txt", "\xFF");
    EXPECT_OK(app.add_loader(".obj", WB_CALLBACK_THREAD_SAFE));
    const uint64_t cube = app.start("c.obj"), bad = app.start("bad.txt"), alpha = app.start("a.txt"),
                   raw = app.start("deep/b.bin");
    gate.entered.get_future().wait();
    app.update();
    EXPECT_FAILS(app.assets("get_text", alpha), WB_ERROR_STATE, "still loading");
    EXPECT_EQ(app.load("a.txt"), alpha);
    EXPECT_EQ(std::tuple(app.status(cube), app.status(alpha), app.assets.ask<double>("progress")),
              std::tuple(LOADING, READY, 0.25));
    EXPECT_OK(app.assets("release", raw));
    gate.opened.set_value();
    EXPECT_EQ(app.settle(), (Log{"a.txt 1", "c.obj 1", "bad.txt failed"}));
    EXPECT_NE(app.loader.thread, std::this_thread::get_id());
    EXPECT_EQ(std::tuple(app.object(cube), app.status(bad), app.assets.ask<double>("progress")),
              std::tuple("cube", FAILED, 1.0));
    EXPECT_FAILS(app.assets("wait", bad), WB_ERROR_CORRUPT, "bad.txt");
    app.folder.write("base/bad.txt", "mended");
    EXPECT_EQ(app.text(app.load("bad.txt")), "mended");
}

TEST(Assets, AnOrdinaryLoaderRunsOnTheAppsThreadAndMayLoadMore) {
    Library app;
    uint64_t inner = 0;
    app.loader.visit = [&](const std::string &path) {
        EXPECT_FAILS(app.assets("load", path), WB_ERROR_CYCLE, path);
        inner = app.start("a.txt");
        return path == "c.obj" ? WB_OK : wb_fail(WB_ERROR_CORRUPT, "no faces");
    };
    EXPECT_OK(app.add_loader(".obj"));
    const uint64_t cube = app.start("c.obj"), disc = app.start("d.obj");
    EXPECT_FAILS(app.assets("wait_all"), WB_PARTIAL_CALLBACK, "\"d.obj\": its loader failed: no faces");
    EXPECT_EQ(app.loader.thread, std::this_thread::get_id());
    EXPECT_EQ(std::tuple(app.object(cube), app.status(disc), app.text(inner)), std::tuple("cube", FAILED, "alpha"));
}

TEST(Assets, InvalidationReloadsAndAFailureKeepsWhatWasThere) {
    Library app;
    const uint64_t alpha = app.load("a.txt"), cube = app.load("c.obj");
    EXPECT_OK(add_level(app, "next"));
    app.go("next");
    app.folder.write("base/a.txt", "beta");
    EXPECT_OK(app.assets("invalidate", "./a.txt"));
    EXPECT_OK(app.assets("invalidate", "a.txt"));
    EXPECT_OK(app.assets("invalidate", "d.obj"));
    EXPECT_EQ(std::tuple(app.text(alpha), app.status(alpha)), std::tuple("alpha", READY));
    EXPECT_EQ(app.settle(), Log{"a.txt 2"});
    std::filesystem::remove(app.folder.path / "base/a.txt");
    EXPECT_OK(app.assets("invalidate"));
    EXPECT_EQ(app.settle(), (Log{"a.txt failed", "c.obj 2"}));
    EXPECT_EQ(std::tuple(app.text(alpha), app.version(alpha), app.version(cube)), std::tuple("beta", 2U, 2U));
    const std::string error = app.assets.ask<std::string>("error_of", alpha);
    EXPECT_EQ(error.rfind("the asset \"a.txt\" is in none of the roots"), 0U) << error;
    EXPECT_EQ(app.assets("reload", alpha), WB_ERROR_MISSING);
    EXPECT_EQ(wb_last_error(), "wb.Assets.reload: " + error);
}

TEST(Assets, AnAppOrAGuestMayGoInMidLoad) {
    for (bool by_guest : {false, true}) {
        Library app;
        EXPECT_OK(wb_guest_create(&app.loader.guest));
        EXPECT_OK(app.add_loader(".obj", WB_CALLBACK_THREAD_SAFE));
        const uint64_t disc = app.load("d.obj");
        Gate gate(app.loader);
        const uint64_t cube = app.start("c.obj");
        app.start("a.txt");
        gate.entered.get_future().wait();
        gate.opened.set_value();
        EXPECT_OK(by_guest ? wb_guest_destroy(app.loader.guest) : wb_app_destroy(app));
        EXPECT_EQ(std::pair(app.loader.releases.load(), app.loader.objects.load()), std::pair(1, 0));
        if (!by_guest) {
            EXPECT_OK(wb_guest_destroy(app.loader.guest));
            continue;
        }
        EXPECT_FAILS(app.assets("wait", cube), WB_ERROR_STATE, "guest");
        EXPECT_FAILS(app.assets("get_object", disc), WB_ERROR_STATE, "guest");
        EXPECT_EQ(app.text(app.load("d.obj")), "disc");
    }
}

TEST(Assets, AGameInAnEditorHasItsRootsAndLoaders) {
    Library app;
    EXPECT_OK(app.add_loader(".obj"));
    wb_app play = 0;
    ASSERT_OK(wb_app_play_in_editor(app, &play));
    EXPECT_OK(app.assets("remove_loader", ".obj"));
    EXPECT_OK(Methods(play, "wb.Assets")("load", "c.obj"));
    EXPECT_EQ(std::pair(app.loader.releases.load(), app.loader.objects.load()), std::pair(0, 1));
    EXPECT_OK(wb_app_destroy(play));
    EXPECT_EQ(std::pair(app.loader.releases.load(), app.loader.objects.load()), std::pair(1, 0));
}

TEST(Assets, WithoutMemoryALoadFailsAndLeavesNoAsset) {
    Library app;
    EXPECT_OK(app.add_loader(".obj"));
    for (const char *method : {"load", "load_in_background"}) {
        for (int64_t allowed = 0;; allowed++) {
            uint64_t asset = 0;
            app.memory.fail_after(allowed, true);
            const wb_status status = app.assets(method, "c.obj", &asset);
            if (status == WB_OK) app.assets("wait", asset);
            app.memory.stop_failing();
            ASSERT_TRUE(status == WB_OK || status == WB_ERROR_MEMORY) << wb_last_error();
            const bool is_ready = asset && app.status(asset) == READY;
            ASSERT_OK(asset ? app.assets("release", asset) : WB_OK);
            ASSERT_EQ(std::pair(app.load("c.obj", "find"), app.loader.objects.load()), std::pair(uint64_t{0}, 0));
            if (is_ready) break;
        }
    }
}

} // namespace assets_test
