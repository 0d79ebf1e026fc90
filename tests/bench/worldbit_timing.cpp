// Tweens, waiting timers, and what the standard plugins add to a frame in which they have nothing to do.
#include "app.hpp"

#include <worldbit/plugins/timers.h>
#include <worldbit/plugins/tween.h>

#include <algorithm>
#include <cmath>

namespace bench::worldbit {
namespace {

constexpr double DELTA = 1.0 / 60;
constexpr double SECONDS = 4;
constexpr int WARM_UP = 2;

/// With the standard plugins, whose types come after the benchmark's.
struct Game : App, Adapter {
    Game() : Adapter(wb_app_world(app)) {
        must(wb_plugin_add_standard(app));
    }
};

double goal_of(uint32_t index) {
    return index % 1000 + 0.5;
}

/// The first frame reads the start values, so it is not timed.
std::vector<double> sample_frames(size_t items, const Work &frame) {
    for (int i = 0; i < WARM_UP; i++) frame();
    return sample(PASSES, items, frame);
}

Outcome tweens(uint32_t count) {
    Game game;
    const std::vector<wb_entity> ids = populate(game, count);
    wb_tween_to_options options = {};
    options.easing = WB_EASING_OUT_QUAD;
    wb_entity tween = 0;
    for (uint32_t i = 0; i < count; i++)
        must(wb_tween_to(game.app, ids[i], POSITION, "x", goal_of(i), SECONDS + i % 7, &options, &tween));
    return {sample_frames(count, [&] { game.update(); }), game.checksum<Position>()};
}

/// It knows its field and its easing, and has no delay, repeat or end to look out for.
Outcome plain_tweens(uint32_t count) {
    struct Tween {
        double elapsed, duration, start, end;
    };
    std::vector<Position> positions(count);
    std::vector<Tween> all(count);
    for (uint32_t i = 0; i < count; i++) {
        positions[i] = position_of(i);
        all[i] = {0, SECONDS + i % 7, positions[i].x, goal_of(i)};
    }
    Outcome outcome = {sample_frames(count, [&] {
        for (size_t i = 0; i < all.size(); i++) {
            Tween &tween = all[i];
            tween.elapsed += DELTA;
            const double left = 1 - tween.elapsed / tween.duration;
            positions[i].x = static_cast<float>(tween.start + (tween.end - tween.start) * (1 - left * left));
        }
    })};
    for (const Position &position : positions) outcome.checksum += digest(position);
    return outcome;
}

/// Nanoseconds for each of some frames.
std::vector<double> frame_times(size_t frames, const Work &frame) {
    return sample(PASSES, frames, [&] {
        for (size_t i = 0; i < frames; i++) frame();
    });
}

std::vector<double> less_best(std::vector<double> times, const std::vector<double> &others, double items) {
    const double best = *std::min_element(others.begin(), others.end());
    for (double &time : times) time = std::max(time - best, 0.0) / items;
    return times;
}

/// What timers add to a frame, per timer. They are tied to a hundred entities.
template <bool Checkpoints> Outcome waiting_timers(uint32_t count) {
    Game game;
    const std::vector<wb_entity> ids = populate(game, 100);
    wb_checkpoint mark = 0;
    must(wb_checkpoint_create(wb_app_world(game.app), nullptr, &mark));
    const Work frame = [&] {
        game.update();
        if (Checkpoints) must(wb_checkpoint_update(mark));
    };
    const std::vector<double> without = frame_times(50, frame);
    uint64_t timer = 0;
    for (uint32_t i = 0; i < count; i++) {
        const wb_timers_delay_options options = {ids[i % ids.size()]};
        must(wb_timers_delay(game.app, 1000 + i, &options, &timer));
    }
    const std::vector<double> with = frame_times(50, frame);
    double remaining = 0;
    must(wb_timers_remaining(game.app, timer, &remaining));
    if (std::abs(999 + count - remaining - 50 * PASSES * DELTA) > 1e-6)
        throw std::runtime_error("a waiting timer did not keep time");
    return {less_best(with, without, count)};
}

std::vector<std::string> plugins_of(wb_app app) {
    const char *names[64];
    uint32_t count = 0;
    must(wb_plugin_list(app, names, std::size(names), &count));
    return {names, names + std::min<size_t>(count, std::size(names))};
}

/// Each frame has one fixed step. With a name, only that plugin stays, and those that it depends on.
Outcome idle(const std::string &only) {
    const App bare;
    const App app;
    must(wb_plugin_add_standard(app.app));
    const std::vector<std::string> names = plugins_of(app.app);
    for (auto name = names.rbegin(); !only.empty() && name != names.rend(); ++name) {
        if (*name != only) wb_plugin_remove(app.app, name->c_str());
    }
    return {less_best(frame_times(500, [&] { app.update(); }), frame_times(500, [&] { bare.update(); }), 1)};
}

} // namespace
} // namespace bench::worldbit

std::vector<std::string> bench::standard_plugins() {
    const worldbit::App app;
    worldbit::must(wb_plugin_add_standard(app.app));
    return worldbit::plugins_of(app.app);
}

void bench::enter_worldbit_timing(Entries &entries) {
    using namespace worldbit;
    entries.push_back({"tweens", WORLDBIT, tweens});
    entries.push_back({"tweens", PLAIN, plain_tweens});
    entries.push_back({"timers", WORLDBIT, waiting_timers<false>});
    entries.push_back({"timers-checkpoint", WORLDBIT, waiting_timers<true>});
    entries.push_back({"idle-all", WORLDBIT, [](uint32_t) { return idle(""); }});
    for (const std::string &name : standard_plugins())
        entries.push_back({"idle-" + name, WORLDBIT, [name](uint32_t) { return idle(name); }});
}
