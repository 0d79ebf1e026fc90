// Every allocation of every snapshot call fails in turn. The world stays as it was, and nothing leaks.
#include "allocator.hpp"
#include "shapes.hpp"

using namespace wbtest;

namespace {

using Step = std::function<wb_status(const World &)>;

// Runs `call` on a new world for each allocation that it makes. `prepare` runs before, with enough memory.
void starve(const std::function<void(const World &)> &prepare, const Step &call,
            World::Stage stage = World::INITIALIZED) {
    Bytes outcome;
    for (int64_t allowed = -1;; allowed++) {
        Allocator allocator;
        {
            const World world(config(0, allocator.get()), stage);
            prepare(world);
            const Bytes before = save(world);
            const auto types = listed<wb_type>(wb_type_list, world);
            if (allowed >= 0) allocator.fail_after(allowed, allowed % 2);
            const wb_status status = call(world);
            const std::string message = wb_last_error();
            allocator.stop_failing();
            if (status != WB_OK) {
                ASSERT_EQ(status, WB_ERROR_MEMORY) << message << " at allocation " << allowed;
                ASSERT_EQ(save(world), before) << "allocation " << allowed;
                ASSERT_EQ(listed<wb_type>(wb_type_list, world), types);
                ASSERT_OK(wb_world_validate(world)) << "allocation " << allowed;
                ASSERT_OK(call(world));
            }
            if (allowed < 0) outcome = save(world);
            ASSERT_EQ(save(world), outcome) << "allocation " << allowed;
        }
        ASSERT_EQ(allocator.live_blocks(), 0) << "allocation " << allowed;
        if (allowed > 0 && allocator.failures() == 0) return;
    }
}

void set_scene(const World &world) {
    const Scene scene(world);
    world.add(scene.hero, TERRAIN);
}

void be_busy(const World &world) {
    query(world, {term(HEALTH, WB_TERM_CHANGED)});
    churn(world, 1, 60);
}

void initialize(const World &world) {
    EXPECT_OK(wb_world_initialize(world, 0));
}

Bytes scene_bytes(const wb_save_desc &desc = scope(WB_SNAPSHOT_WORLD, WB_SAVE_COMPRESS)) {
    const World world;
    set_scene(world);
    return save(world, desc);
}

Step loading(const Bytes &bytes, const wb_load_desc &desc = how(0)) {
    return [=](const World &world) {
        wb_report report = 0;
        const wb_status status = wb_load(world, bytes.data(), bytes.size(), &desc, &report);
        return status == WB_OK ? wb_report_destroy(report) : status;
    };
}

} // namespace

TEST(Starvation, Saving) {
    const Ids hero{entity_at(0, 1)};
    for (const wb_save_desc &desc : {scope(WB_SNAPSHOT_WORLD, WB_SAVE_COMPRESS), chosen(hero, WB_SAVE_CHILDREN)}) {
        starve(set_scene, [&](const World &world) {
            wb_bytes bytes = 0;
            const wb_status status = wb_save(world, &desc, &bytes);
            EXPECT_TRUE(status != WB_OK || take(bytes) == scene_bytes(desc));
            return status;
        });
    }
}

TEST(Starvation, LoadingAWorld) {
    starve(be_busy, loading(scene_bytes()));
}

TEST(Starvation, LoadingAZone) {
    starve([](const World &) {}, loading(scene_bytes(cluster_scope(3))));
    const auto lose_the_target = [](const World &world) {
        const Scene scene(world);
        ASSERT_OK(wb_unload(world, scene.hero));
        world.destroy(scene.chest);
    };
    starve(lose_the_target, loading(scene_bytes(cluster_scope(0))));
}

TEST(Starvation, LoadingAsNew) {
    starve(be_busy, loading(scene_bytes(), how(WB_LOAD_AS_NEW)));
}

TEST(Starvation, Adopting) {
    starve(initialize, loading(scene_bytes(), how(WB_LOAD_ADOPT_UNKNOWN)), World::EMPTY);
}

TEST(Starvation, RedefiningWithAHook) {
    const Shape item("Item", 16, {field("count", 0, WB_I64), field("label", 8, WB_STRING)}, WB_CATEGORY_STRUCT);
    const Shape score("Score", 8, {field("value", 0, WB_F64)}, WB_CATEGORY_RESOURCE);
    const wb_type_desc types[] = {item, score, named_type("Extra", WB_CATEGORY_TAG)};
    const Hook hook(BAG, [](const wb_migration &) { return WB_OK; });
    starve(set_scene, [&](const World &world) { return wb_redefine(world, types, 3, &hook.desc, 1, nullptr); });
}

TEST(Starvation, MakingAndApplyingADelta) {
    wb_checkpoint base = 0;
    const auto change = [&base](const World &world) {
        be_busy(world);
        base = checkpoint(world);
        churn(world, 2, 40);
        set_scene(world);
    };
    const World source;
    change(source);
    const Bytes expected = delta(source, base);
    starve(change, [&](const World &world) {
        wb_bytes bytes = 0;
        const wb_status status = wb_delta_create(world, base, 0, &bytes);
        EXPECT_TRUE(status != WB_OK || take(bytes) == expected);
        return status;
    });
    starve(be_busy, [&](const World &world) { return try_apply(world, expected, WB_RESTORE_REPORT); });
}
