// The transform rows: frames in which every entity moves, or none does, and the same arithmetic as a plain loop.
#include "machine.hpp"
#include "worldbit.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>

namespace bench {
namespace {

using worldbit::must;

constexpr int FRAMES = 20;
constexpr uint32_t NONE = UINT32_MAX;

struct Scene {
    uint32_t family;          ///< So many entities make a tree with three children to a parent.
    uint32_t moving_every;    ///< 1 moves all, `family` the roots, and 0 none.
    bool is_shuffled = false; ///< Worldbit's slots are in no order. The plain loop always has parents first.

    uint32_t parent_of(uint32_t i) const {
        return i % family == 0 ? NONE : i - i % family + (i % family - 1) / 3;
    }
    bool moves(uint32_t i) const {
        return moving_every != 0 && i % moving_every == 0;
    }
};

wb_local_transform start_of(uint32_t i) {
    const auto part = [i](uint32_t of) { return static_cast<float>(i % of) / static_cast<float>(of); };
    return {{part(1000), part(77), 1}, {part(3), part(5), part(7), 1}, {1, 1 + part(11), 1}};
}

void move(wb_local_transform &local) {
    local.position[0] += 0.25f;
    local.rotation[2] += 0.01f;
}

uint64_t sum_of(const wb_world_transform &global) {
    uint32_t bits[16];
    std::memcpy(bits, global.matrix, sizeof bits);
    return std::accumulate(bits, bits + 16, uint64_t{0});
}

Outcome play(uint32_t count, Scene scene) {
    wb_app app = 0;
    must(wb_app_create(nullptr, &app));
    must(wb_plugin_add_standard(app));
    const wb_world world = wb_app_world(app);
    const wb_type local = wb_type_find(world, "wb.LocalTransform"), global = wb_type_find(world, "wb.WorldTransform");
    const wb_type moving = worldbit::register_type(world, "Moving", WB_CATEGORY_TAG);
    std::vector<wb_entity> ids(count);
    must(wb_spawn_many(world, nullptr, &local, nullptr, nullptr, 1, ids.data(), count));
    if (scene.is_shuffled) shuffle(ids);
    for (uint32_t i = 0; i < count; i++) {
        const wb_local_transform start = start_of(i);
        must(wb_set(world, ids[i], local, &start));
        if (scene.parent_of(i) != NONE) must(wb_link(world, ids[i], WB_CHILD_OF, ids[scene.parent_of(i)]));
        if (scene.moves(i)) must(wb_add(world, ids[i], moving, nullptr));
    }
    const wb_term terms[] = {WB_WRITE(local), WB_WITH(moving)};
    const wb_query_desc desc{sizeof desc, terms, 2};
    wb_query movers = 0;
    must(wb_query_create(world, &desc, &movers));
    must(wb_app_step(app, 1));
    Outcome outcome;
    for (int frame = 0; frame < FRAMES; frame++) {
        const double took = cpu_ns([&] {
            worldbit::each<wb_local_transform>(movers, [](wb_local_transform &one) { move(one); });
            must(wb_app_step(app, 1));
        });
        outcome.samples.push_back(took / count);
    }
    for (const wb_entity id : ids)
        outcome.checksum += sum_of(*static_cast<const wb_world_transform *>(wb_get(world, id, global)));
    must(wb_app_destroy(app));
    return outcome;
}

void place(const wb_local_transform &local, const float *__restrict outer, float *__restrict matrix) {
    const auto [x, y, z, w] = local.rotation;
    const auto [a, b, c] = local.scale;
    const float norm = x * x + y * y + z * z + w * w, s = norm > 0 ? 2 / norm : 0;
    const float inner[4][4] = {
        {(1 - s * (y * y + z * z)) * a, s * (x * y + z * w) * a, s * (x * z - y * w) * a, 0},
        {s * (x * y - z * w) * b, (1 - s * (x * x + z * z)) * b, s * (y * z + x * w) * b, 0},
        {s * (x * z + y * w) * c, s * (y * z - x * w) * c, (1 - s * (x * x + y * y)) * c, 0},
        {local.position[0], local.position[1], local.position[2], 1},
    };
    if (outer == nullptr) {
#pragma GCC unroll 16
        for (int i = 0; i < 16; i++) matrix[i] = inner[i / 4][i % 4];
        return;
    }
    for (int column = 0; column < 4; column++) {
        for (int row = 0; row < 4; row++) {
            matrix[4 * column + row] =
                outer[row] * inner[column][0] + outer[4 + row] * inner[column][1] + outer[8 + row] * inner[column][2];
        }
    }
    for (int row = 0; row < 4; row++) matrix[12 + row] += outer[12 + row];
}

// It has no change marks, so it recomputes all in every frame.
Outcome play_plain(uint32_t count, Scene scene) {
    std::vector<wb_local_transform> locals(count);
    std::vector<wb_world_transform> globals(count);
    std::vector<uint32_t> parents(count);
    for (uint32_t i = 0; i < count; i++) {
        locals[i] = start_of(i);
        parents[i] = scene.parent_of(i);
    }
    Outcome outcome;
    for (int frame = 0; frame < FRAMES; frame++) {
        const double took = cpu_ns([&] {
            for (uint32_t i = 0; scene.moving_every != 0 && i < count; i += scene.moving_every) move(locals[i]);
            for (uint32_t i = 0; i < count; i++)
                place(locals[i], parents[i] == NONE ? nullptr : globals[parents[i]].matrix, globals[i].matrix);
        });
        outcome.samples.push_back(took / count);
    }
    for (const wb_world_transform &global : globals) outcome.checksum += sum_of(global);
    return outcome;
}

} // namespace

void enter_worldbit_transforms(Entries &entries) {
    const std::pair<const char *, Scene> rows[] = {
        {"transforms-flat", {1, 1}},    {"transforms-trees", {40, 1}},
        {"transforms-roots", {40, 40}}, {"transforms-shuffled", {40, 1, true}},
        {"transforms-few", {40, 999}},  {"transforms-still", {40, 0}},
    };
    for (const auto &[row, scene] : rows) {
        entries.push_back({row, WORLDBIT, [scene = scene](uint32_t count) { return play(count, scene); }});
        entries.push_back({row, PLAIN, [scene = scene](uint32_t count) { return play_plain(count, scene); }});
    }
}

} // namespace bench
