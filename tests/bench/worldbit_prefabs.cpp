// The prefab rows: bullets of three components and a tag, alone or with two children. The baseline spawns and links
// them.
#include "machine.hpp"
#include "worldbit.hpp"

#include <worldbit/plugins/prefabs.h>

namespace bench {
namespace {

using worldbit::must;

struct Volley {
    bool in_bulk;
    uint32_t children;
};

struct Range {
    explicit Range(uint32_t count) : ids(count) {
        must(wb_app_create(nullptr, &app));
        world = wb_app_world(app);
        worldbit::register_types(world);
        must(wb_plugin_add_standard(app));
        for (uint32_t i = 0; i < count; i++) starts.push_back({static_cast<float>(i), 1});
    }

    void spawn(uint32_t first, uint32_t count, uint32_t children) {
        static const wb_type types[] = {wb_type_find(world, "Position"), wb_type_find(world, "Velocity"),
                                        wb_type_find(world, "Health"), wb_type_find(world, "Enemy")};
        const Velocity velocity{3, 4};
        const void *values[] = {&starts[first], &velocity, nullptr, nullptr};
        const uint32_t strides[] = {sizeof(Position), 0, 0, 0};
        must(count == 1 ? wb_spawn(world, nullptr, types, values, 4, &ids[first])
                        : wb_spawn_many(world, nullptr, types, values, strides, 4, ids.data(), count));
        parts.resize(count);
        for (uint32_t i = 0; i < children; i++) {
            must(wb_spawn_many(world, nullptr, types, nullptr, nullptr, 1, parts.data(), count));
            must(wb_link_many(world, parts.data(), count, WB_CHILD_OF, &ids[first], count));
        }
    }

    void instantiate(wb_entity prefab, uint32_t first, uint32_t count) {
        const wb_override start{sizeof start, position, &starts[first], sizeof(Position), count};
        const wb_prefabs_instantiate_options one{&start, 1};
        const wb_prefabs_instantiate_many_options many{&start, 1};
        const wb_entity *made = nullptr;
        must(count == 1 ? wb_prefabs_instantiate(app, prefab, &one, &ids[first])
                        : wb_prefabs_instantiate_many(app, prefab, count, &many, &made, nullptr));
        if (made != nullptr) std::copy_n(made, count, ids.begin());
    }

    wb_app app = 0;
    wb_world world = 0;
    wb_type position = 0;
    std::vector<Position> starts;
    std::vector<wb_entity> ids, parts;
};

Outcome fire(uint32_t count, Volley volley, bool by_prefab) {
    Range range(count);
    range.position = wb_type_find(range.world, "Position");
    range.spawn(0, 1, volley.children);
    const wb_entity prefab = range.ids[0];
    must(wb_prefabs_define(range.app, prefab, nullptr));
    const uint32_t at_once = volley.in_bulk ? count : 1;
    Outcome outcome;
    for (int round = 0; round < 3; round++) {
        const double took = cpu_ns([&] {
            for (uint32_t i = 0; i < count; i += at_once)
                by_prefab ? range.instantiate(prefab, i, at_once) : range.spawn(i, at_once, volley.children);
        });
        outcome.samples.push_back(took / count);
        for (const wb_entity id : range.ids) {
            uint32_t children = 0;
            must(wb_sources(range.world, WB_CHILD_OF, id, nullptr, 0, &children));
            outcome.checksum +=
                children +
                static_cast<uint64_t>(static_cast<const Position *>(wb_get(range.world, id, range.position))->x);
        }
        must(wb_destroy_many(range.world, range.ids.data(), count));
    }
    must(wb_app_destroy(range.app));
    return outcome;
}

} // namespace

void enter_worldbit_prefabs(Entries &entries) {
    const std::pair<const char *, Volley> rows[] = {
        {"prefabs-one", {false, 0}}, {"prefabs-many", {true, 0}}, {"prefabs-trees", {true, 2}}};
    for (const auto &[row, volley] : rows) {
        entries.push_back({row, WORLDBIT, [volley = volley](uint32_t count) { return fire(count, volley, true); }});
        entries.push_back({row, BASELINE, [volley = volley](uint32_t count) { return fire(count, volley, false); }});
    }
}

} // namespace bench
