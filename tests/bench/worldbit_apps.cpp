// What an app adds to a frame. Its systems here are plain functions, which the library calls through libffi.
#include "allocator.hpp"
#include "app.hpp"
#include "frame.hpp"

namespace bench::worldbit {
namespace {

template <const auto &System, class A, class B = void> wb_status on_batch(const wb_batch *batch, void *) {
    run_columns<A, B>(*batch, System);
    return WB_OK;
}

wb_status add_up_hp(const wb_batch *batch, void *total) {
    int64_t sum = 0;
    run_columns<const Health>(*batch, [&](const Health &health) { sum += health.hp; });
    *static_cast<int64_t *>(total) += sum;
    return WB_OK;
}

class AppGame : public App, public Adapter {
  public:
    explicit AppGame(const wb_allocator *allocator = nullptr) : App(allocator), Adapter(wb_app_world(app)) {
        add("advance", on_batch<advance, Position, const Velocity>, {WB_WRITE(POSITION), WB_READ(VELOCITY)});
        add("wrap", on_batch<wrap, Position>, {WB_WRITE(POSITION)});
        add("heal", on_batch<heal, Health>, {WB_WRITE(HEALTH)});
        add("burn", on_batch<burn, Health, Burning>, {WB_WRITE(HEALTH), WB_WRITE(BURNING)});
        add("slow", on_batch<slow, Velocity>, {WB_WRITE(VELOCITY), WB_WITH(ENEMY)});
        add("add up", add_up_hp, {WB_READ(HEALTH), WB_WITHOUT(BURNING)});
    }

    int64_t run_systems() {
        total = 0;
        update();
        return total;
    }

  private:
    void add(const char *name, wb_status (*function)(const wb_batch *, void *), std::initializer_list<wb_term> terms) {
        const wb_query_desc matches = {sizeof matches, terms.begin(), static_cast<uint32_t>(terms.size())};
        const wb_param_desc batch = {sizeof batch, WB_PARAM_BATCH, 0, &matches, WB_LOOP_DIRECT};
        add_system(name, WB_FUNCTION(function), {batch, WB_PARAM(WB_PARAM_USER, 0)}, &total);
    }

    int64_t total = 0;
};

wb_status do_nothing() {
    return WB_OK;
}

/// Each system is charged its share of what the frame itself costs.
Outcome empty_systems(uint32_t) {
    constexpr size_t SYSTEMS = 100, FRAMES = 100;
    const App app;
    for (size_t i = 0; i < SYSTEMS; i++) app.add_system("empty " + std::to_string(i), WB_FUNCTION(do_nothing), {});
    const std::vector<double> samples = sample(PASSES, SYSTEMS * FRAMES, [&] {
        for (size_t i = 0; i < FRAMES; i++) app.update();
    });
    wb_system_info info = {sizeof info};
    must(wb_system_describe(app.app, "empty 0", &info));
    if (info.runs != PASSES * FRAMES) throw std::runtime_error("an empty system did not run in every frame");
    return {samples};
}

constexpr uint32_t LEVEL_ENTITIES = 100;

wb_status build_level(void *, wb_app, wb_world world, const wb_url *) {
    const wb_type types[] = {POSITION, VELOCITY, HEALTH};
    return wb_spawn_many(world, nullptr, types, nullptr, nullptr, 3, nullptr, LEVEL_ENTITIES);
}

/// The first travels are not counted: they fill the app's caches.
Outcome travel_leak(uint32_t) {
    wbtest::Allocator allocator;
    AppGame game(allocator.get());
    wb_level_desc level = {sizeof level, "arena"};
    level.build = build_level;
    must(wb_level_add(game.app, &level));
    const Work travels = [&] {
        for (int i = 0; i < 1000; i++) {
            const wb_world origin = wb_app_world(game.app);
            const wb_travel_desc travel = {sizeof travel, "arena?mode=ctf#north"};
            must(wb_travel(game.app, &travel));
            game.update();
            if (wb_app_world(game.app) == origin) throw std::runtime_error("a travel did not happen");
        }
    };
    travels();
    const int64_t before = allocator.live_bytes();
    travels();
    return {{static_cast<double>(allocator.live_bytes() - before)}};
}

} // namespace
} // namespace bench::worldbit

void bench::enter_worldbit_apps(Entries &entries) {
    using namespace worldbit;
    entries.push_back({"app-frame", WORLDBIT, frame<AppGame>});
    entries.push_back({"app-system", WORLDBIT, empty_systems});
    entries.push_back({"app-travel", WORLDBIT, travel_leak});
}
