// Worldbit's trials for saving, rolling back and replicating.
#include "snapshots.hpp"
#include "worldbit.hpp"

namespace bench::worldbit {
namespace {

/// Owns bytes that the library made.
class Bytes {
  public:
    Bytes() = default;
    Bytes(Bytes &&other) noexcept {
        std::swap(handle, other.handle);
    }
    Bytes &operator=(Bytes &&other) noexcept {
        std::swap(handle, other.handle);
        return *this;
    }
    ~Bytes() {
        if (handle != 0) wb_bytes_destroy(handle);
    }

    const void *data() const {
        return wb_bytes_data(handle, nullptr);
    }
    uint64_t size() const {
        uint64_t size = 0;
        wb_bytes_data(handle, &size);
        return size;
    }

    wb_bytes handle = 0;
};

struct SavingWorld : World {
    Bytes save() const {
        Bytes bytes;
        must(wb_save(world, nullptr, &bytes.handle));
        return bytes;
    }

    void load(const Bytes &bytes) const {
        must(wb_load(world, bytes.data(), bytes.size(), nullptr, nullptr));
    }

    void checkpoint() {
        must(kept == 0 ? wb_checkpoint_create(world, nullptr, &kept) : wb_checkpoint_update(kept));
    }

    void restore() const {
        must(wb_restore(world, kept, 0));
    }

    wb_checkpoint kept = 0;
};

/// Gives every entity two more components.
class FourComponents : SavingWorld {
  public:
    using SavingWorld::checkpoint;
    using SavingWorld::checksum;
    using SavingWorld::Id;
    using SavingWorld::mover;
    using SavingWorld::restore;

    Id spawn(const Position &position, const Velocity &velocity) const {
        const Id id = SavingWorld::spawn(position, velocity, Health{}, false);
        component<Burning>().add(id, Burning{});
        return id;
    }
};

Outcome save_file(uint32_t count) {
    const ScratchFolder folder;
    const std::string path = folder.path + "world.wb";
    World world, copy;
    populate(world, count);
    const double bytes = peak_resident_bytes([&] { must(wb_save_file(world.world, nullptr, path.c_str())); });
    must(wb_load_file(copy.world, path.c_str(), nullptr, nullptr));
    if (checksum(copy) != checksum(world)) throw std::runtime_error("the saved file loads as another world");
    return {{bytes / 1024 / 1024}, checksum(copy)};
}

/// A random hundredth of the entities gets a new Position and a new Velocity.
Outcome delta_size(uint32_t count) {
    SavingWorld world;
    Ids<World> ids = populate(world, count);
    world.checkpoint();
    shuffle(ids);
    for (uint32_t i = 0; i < count / 100; i++) {
        world.component<Position>().set(ids[i], Position{static_cast<float>(i) / 3, -0.1F});
        world.component<Velocity>().set(ids[i], Velocity{-0.7F, static_cast<float>(i) / 7});
    }
    Bytes delta;
    must(wb_delta_create(world.world, world.kept, 0, &delta.handle));
    const uint64_t changed = checksum(world);
    world.restore();
    must(wb_delta_apply(world.world, delta.data(), delta.size(), 0));
    if (checksum(world) != changed) throw std::runtime_error("the delta leads to another world");
    return {{100 * static_cast<double>(delta.size()) / static_cast<double>(world.save().size())}, changed};
}

} // namespace
} // namespace bench::worldbit

void bench::enter_worldbit_snapshots(Entries &entries) {
    using namespace worldbit;
    enter_saving<SavingWorld>(entries, WORLDBIT);
    entries.push_back({"save-file", WORLDBIT, save_file});
    entries.push_back({"checkpoint", WORLDBIT, roll_back<SavingWorld, false>});
    entries.push_back({"restore", WORLDBIT, roll_back<SavingWorld, true>});
    entries.push_back({"restore-small", WORLDBIT, roll_back<FourComponents, true>});
    entries.push_back({"delta-size", WORLDBIT, delta_size});
}
