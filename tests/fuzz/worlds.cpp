// Making, filling and checking the worlds of the fuzz targets.
#include "fuzz.hpp"

namespace fuzz {

wb_world make_world(const Memory &memory, bool bare) {
    auto config = wbtest::sized<wb_world_config>();
    config.flags = WB_WORLD_OPEN_TYPES | WB_WORLD_TRACK_CREATED;
    config.allocator = memory.get();
    config.cascade_limit = 200;
    wb_world world = 0;
    require_ok(wb_world_create(&config, &world), "a world is made");
    if (!bare) require_ok(wbtest::register_samples(world), "the sample types register");
    require_ok(wb_world_initialize(world, 0), "a world initializes");
    return world;
}

std::vector<wb_entity> populate(wb_world world) {
    using namespace wbtest;
    const auto must = [](wb_status status) { require_ok(status, "the sample scene is built"); };
    std::vector<wb_entity> all(9);
    must(wb_cluster_register(world, 1));
    for (uint32_t i = 0; i < all.size(); i++) {
        const wb_place place{sizeof place, i % 3 ? 0 : wb_type{UNIT}, i / 6};
        const wb_type types[] = {i % 2 ? HEALTH : POSITION, i % 3 ? NAME : ENEMY, i % 4 ? NUMBERS : BAG};
        must(wb_spawn(world, &place, types, nullptr, 3, &all[i]));
    }
    const int32_t numbers[] = {1, 2, 3};
    auto *bag = static_cast<Bag *>(wb_mut(world, all[0], BAG));
    bag->owner = all[7];
    must(wb_list_assign(world, &bag->items, ITEM, nullptr, 2));
    must(wb_list_assign(world, &static_cast<Numbers *>(wb_mut(world, all[1], NUMBERS))->items, WB_I32, numbers, 3));
    must(wb_string_assign(world, &static_cast<Name *>(wb_mut(world, all[1], NAME))->text, "Åsa", WB_TERMINATED));
    const wb_type relations[] = {WB_CHILD_OF, LIKES, TARGETS, OWNED_BY, DEPENDS_ON};
    for (uint32_t i = 0; i < 5; i++) must(wb_link(world, all[i + 3], relations[i], all[i % 3]));
    must(wb_link(world, all[4], LIKES, all[8]));
    must(wb_set_enabled(world, all[2], POSITION, 0));
    must(wb_destroy(world, all[5]));
    must(wb_unload(world, all[8]));
    static_cast<Score *>(wb_resource_mut(world, SCORE))->value = 3;
    uint64_t drawn = 0;
    must(wb_random(world, 2, &drawn, 1));
    return all;
}

uint64_t hash_of(wb_world world) {
    uint64_t hash = 0;
    require_ok(wb_world_hash(world, nullptr, &hash), "a world hashes");
    return hash;
}

Bytes take_bytes(wb_bytes bytes) {
    if (!bytes) return {};
    uint64_t size = 0;
    const auto *data = static_cast<const char *>(wb_bytes_data(bytes, &size));
    Bytes copy(data, size);
    require_ok(wb_bytes_destroy(bytes), "bytes are destroyed");
    return copy;
}

Bytes saved(wb_world world, const wb_save_desc *desc) {
    wb_bytes bytes = 0;
    return wb_save(world, desc, &bytes) == WB_OK ? take_bytes(bytes) : Bytes();
}

void require_sound(wb_world world) {
    require_ok(wb_world_validate(world), "the world validates");
    const Bytes bytes = saved(world);
    if (bytes.empty() && wb_last_status() == WB_ERROR_MEMORY) return;
    require(!bytes.empty(), "the world saves");
    const Memory memory;
    const wb_world copy = make_world(memory, true);
    const wb_load_desc adopt{sizeof adopt, WB_LOAD_ADOPT_UNKNOWN};
    const wb_status status = wb_load(copy, bytes.data(), bytes.size(), &adopt, nullptr);
    require(status == WB_OK || status == WB_ERROR_MEMORY, "the world's snapshot loads");
    require(status != WB_OK || hash_of(copy) == hash_of(world), "the loaded world has the same hash");
    require_ok(wb_world_destroy(copy), "a world is destroyed");
}

} // namespace fuzz
