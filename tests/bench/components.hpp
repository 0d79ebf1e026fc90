// The data of the workloads, and the arithmetic that every library runs on it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>

namespace bench {

struct Position {
    float x, y;
};
struct Velocity {
    float x, y;
};
struct Health {
    int32_t hp, max;
};
struct Burning {
    int32_t dmg, ticks;
};
struct Enemy {};

constexpr uint32_t TAG_COUNT = 10;

/// The finalizer of splitmix64.
inline uint64_t mix(uint64_t z) {
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9;
    z = (z ^ (z >> 27)) * 0x94D049BB133111EB;
    return z ^ (z >> 31);
}

/// The top 32 bits of splitmix64, from state 1.
class Random {
  public:
    uint32_t next() {
        return static_cast<uint32_t>(mix(state += 0x9E3779B97F4A7C15) >> 32);
    }

  private:
    uint64_t state = 1;
};

/// A checksum is the sum of these over all values, so it does not depend on a library's order.
template <class T> uint64_t digest(const T &value) {
    static_assert(sizeof value == sizeof(uint64_t));
    uint64_t bits;
    std::memcpy(&bits, &value, sizeof bits);
    return mix(bits + 1);
}

// Entities start unlike one another, so that work done on the wrong one shows in the checksum.

inline Position position_of(uint32_t index) {
    const uint32_t row = index / 1000;
    return {static_cast<float>(index % 1000), static_cast<float>(row)};
}

inline Velocity velocity_of(uint32_t index) {
    return {static_cast<float>(1 + index % 7), static_cast<float>(2 + index % 5)};
}

// The systems are function objects, so that each library's loop inlines them.

inline constexpr auto advance = [](Position &p, const Velocity &v) {
    p.x += v.x * 0.016F;
    p.y += v.y * 0.016F;
};
inline constexpr auto wrap = [](Position &p) {
    p.x += p.x > 1000 ? -1000.0F : 0.0F;
    p.y += p.y > 1000 ? -1000.0F : 0.0F;
};
inline constexpr auto heal = [](Health &h) { h.hp = std::min(h.hp + 1, h.max); };
inline constexpr auto burn = [](Health &h, Burning &b) {
    h.hp -= b.dmg;
    b.ticks += 1;
};
inline constexpr auto slow = [](Velocity &v) {
    v.x *= 0.999F;
    v.y *= 0.999F;
};

/// Runs a system over adjacent values, for every library that hands out arrays.
template <class System, class... T> void run_dense(uint32_t count, System system, T *__restrict... columns) {
    for (size_t i = 0; i < count; i++) system(columns[i]...);
}

} // namespace bench
