// Snapshots and deltas. An input is a byte of options and a file without its trailer, which is then added.
#include "fuzz.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace fuzz::files {

constexpr std::string_view trailer_start{"\x96\xCE\0\0\0\x11\xA3"
                                         "end\x01\x80\x08\xC4\x08",
                                         15};

Bytes sealed(const Bytes &body) {
    const uint64_t checksum = XXH3_64bits(body.data(), body.size());
    return body + Bytes(trailer_start) + Bytes(reinterpret_cast<const char *>(&checksum), sizeof checksum);
}

Bytes unsealed(char options, const Bytes &file) {
    const Bytes body = file.substr(0, file.size() - trailer_start.size() - sizeof(uint64_t));
    require(sealed(body) == file, "the trailer is as the library writes it");
    return options + body;
}

// A refusal changes nothing. What is accepted leaves a world that can go on.
template <class Change> void try_on_a_world(Change change) {
    const Memory memory;
    const wb_world world = make_world(memory);
    populate(world);
    const uint64_t before = hash_of(world);
    if (change(world) < WB_OK) {
        require(hash_of(world) == before, "a refused file changes nothing");
        require_ok(wb_world_validate(world), "the world validates");
    } else {
        require_sound(world);
        wb_entity born[3];
        wb_spawn_many(world, nullptr, nullptr, nullptr, nullptr, 0, born, 3);
        wb_world_clear(world);
        require_sound(world);
    }
    require_ok(wb_world_destroy(world), "a world is destroyed");
}

void load(Input &input) {
    const uint32_t flags = input.below(32);
    const wb_load_desc desc{sizeof desc, flags, (flags & WB_LOAD_IN_CLUSTER) != 0};
    const Bytes file = sealed(input.rest());
    try_on_a_world([&](wb_world world) { return wb_load(world, file.data(), file.size(), &desc, nullptr); });
}

Seeds snapshots() {
    const Memory memory;
    const wb_world world = make_world(memory);
    const std::vector<wb_entity> entities = populate(world);
    Seeds seeds;
    for (uint32_t scope = WB_SNAPSHOT_WORLD; scope <= WB_SNAPSHOT_ENTITIES; scope++) {
        for (const uint32_t flags : {0, int{WB_SAVE_COMPRESS}}) {
            const uint32_t chosen = scope == WB_SNAPSHOT_ENTITIES ? 4 : 0;
            const wb_save_desc desc{
                sizeof desc, scope, flags, scope == WB_SNAPSHOT_CLUSTER, 0, chosen, chosen ? entities.data() : nullptr};
            for (const char options : {0, int{WB_LOAD_AS_NEW}, int{WB_LOAD_ADOPT_UNKNOWN}})
                seeds.push_back(unsealed(options, saved(world, &desc)));
        }
    }
    wb_world_destroy(world);
    return seeds;
}

void apply(Input &input) {
    const uint32_t flags = input.below(2);
    const Bytes file = sealed(input.rest());
    try_on_a_world([&](wb_world world) { return wb_delta_apply(world, file.data(), file.size(), flags); });
}

Bytes delta_within(const wb_scope &scope, uint32_t flags) {
    using namespace wbtest;
    const Memory memory;
    const wb_world world = make_world(memory);
    const std::vector<wb_entity> all = populate(world);
    wb_checkpoint base = 0;
    require_ok(wb_checkpoint_create(world, &scope, &base), "a checkpoint is made");
    const wb_place place{sizeof place, BULLET, 2};
    const Position moved{3, 4};
    wb_entity copy = 0;
    uint64_t drawn = 0;
    for (const wb_status status :
         {wb_cluster_register(world, 2), wb_clone(world, all[0], &place, &copy),
          wb_set(world, all[6], POSITION, &moved), wb_link(world, all[4], LIKES, all[2]), wb_destroy(world, all[1]),
          wb_remove(world, all[6], ENEMY), wb_resource_set(world, SCORE, nullptr), wb_random(world, 5, &drawn, 1)}) {
        require_ok(status, "the scene changes");
    }
    wb_bytes bytes = 0;
    require_ok(wb_delta_create(world, base, flags, &bytes), "a delta is made");
    wb_world_destroy(world);
    return unsealed(static_cast<char>(flags), take_bytes(bytes));
}

Seeds deltas() {
    const uint32_t clusters[] = {1, 2};
    const wb_type types[] = {wbtest::POSITION, wbtest::BAG, wbtest::LIKES};
    const wb_scope whole{sizeof whole};
    return {delta_within(whole, 0), delta_within(whole, WB_SAVE_COMPRESS),
            delta_within({sizeof whole, WB_SCOPE_RESOURCES, clusters, 2}, 0),
            delta_within({sizeof whole, WB_SCOPE_RANDOM, nullptr, 0, 3, types}, 0)};
}

} // namespace fuzz::files

const fuzz::Target fuzz::snapshot{"snapshot", files::load, files::snapshots};
const fuzz::Target fuzz::delta{"delta", files::apply, files::deltas};
