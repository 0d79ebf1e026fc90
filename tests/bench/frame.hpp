// The frame workload: churn, then six systems. A library's `Game` has:
//
//   Id, spawn(position, velocity, health, enemy), destroy(id)
//   toggle(id, burning)   removes Burning, or else adds this value
//   run_systems()         advance, wrap, heal, burn, slow the enemies; returns the hp of all that are not burning
//   checksum<T>()         as in workloads.hpp
#pragma once

#include "workloads.hpp"

namespace bench {

template <class Game> Outcome frame(uint32_t) {
    constexpr uint32_t ENTITIES = 100'000, RESPAWNS = 2000, TOGGLES = 10'000;
    constexpr int FRAMES = 240, WARM_UP = 60;
    constexpr Burning IGNITED = {2, 0};

    Game game;
    Random random;
    Ids<Game> ids(ENTITIES);
    const auto spawn = [&](uint32_t i) {
        ids[i] = game.spawn(Position{static_cast<float>(i % 1000), 0}, Velocity{1, 2}, Health{100, 100}, i % 2 == 1);
    };
    for (uint32_t i = 0; i < ENTITIES; i++) {
        spawn(i);
        if (random.next() & 1) game.toggle(ids[i], IGNITED);
    }

    Outcome outcome;
    const Work one_frame = [&] {
        for (uint32_t n = 0; n < RESPAWNS; n++) {
            const uint32_t i = random.next() % ENTITIES;
            game.destroy(ids[i]);
            spawn(i);
        }
        for (uint32_t n = 0; n < TOGGLES; n++) game.toggle(ids[random.next() % ENTITIES], IGNITED);
        outcome.total += game.run_systems();
    };
    for (int i = 0; i < FRAMES; i++) {
        const double milliseconds = cpu_ns(one_frame) / 1e6;
        if (i >= WARM_UP) outcome.samples.push_back(milliseconds);
    }
    outcome.checksum = checksum(game) + 5 * game.template checksum<Health>() + 7 * game.template checksum<Burning>();
    return outcome;
}

} // namespace bench
