// What the fuzz targets share: their table, a reader of choices, a bounded allocator and the checks of a world.
#pragma once

#include "sample_types.hpp"

#include <atomic>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

namespace fuzz {

using Bytes = std::string;
using Seeds = std::vector<Bytes>;

// An input, read as a series of choices. Past its end every choice is 0.
class Input {
  public:
    explicit Input(std::string_view bytes) : rest_(bytes) {}

    bool empty() const {
        return rest_.empty();
    }
    Bytes bytes(size_t count) {
        Bytes taken(rest_.substr(0, count));
        rest_.remove_prefix(taken.size());
        taken.resize(count);
        return taken;
    }
    Bytes rest() {
        return bytes(rest_.size());
    }
    template <class T> T any() {
        T value;
        std::memcpy(&value, bytes(sizeof value).data(), sizeof value);
        return value;
    }
    // `limit` is at most 256.
    uint32_t below(size_t limit) {
        return any<uint8_t>() % limit;
    }
    // Nearly always below `limit`, and else anything.
    uint32_t mostly_below(uint32_t limit) {
        const uint8_t choice = any<uint8_t>();
        return choice == 255 ? any<uint32_t>() : choice % limit;
    }
    template <class Items> auto pick(const Items &items) {
        using Item = std::decay_t<decltype(items[0])>;
        return std::size(items) ? Item(items[below(std::size(items))]) : Item();
    }

  private:
    std::string_view rest_;
};

struct Target {
    const char *name;
    void (*run)(Input &input);
    Seeds (*seeds)();
    // If set: makes an edit that changing bytes would seldom hit on.
    void (*edit)(Bytes &bytes, uint32_t seed) = nullptr;
};

extern const Target snapshot, delta, descriptors, url, spark, efkproj, baked, calls, methods;

// The target that an option such as --snapshot names.
const Target &target_for(std::string_view option);

// Ends the run with a report unless `holds`.
void require(bool holds, const char *what);
void require_ok(wb_status status, const char *what);

// Refuses more than a set total, and at its end requires that all was freed.
class Memory {
  public:
    Memory() = default;
    Memory(const Memory &) = delete;
    Memory &operator=(const Memory &) = delete;
    ~Memory();

    const wb_allocator *get() const {
        return &table_;
    }
    // The allocation after `count` more fails. -1: none does.
    void fail_after(int count) {
        countdown_ = count;
    }

  private:
    static void *allocate(void *user, uint64_t size);
    static void release(void *user, void *block);

    wb_allocator table_{sizeof(wb_allocator), allocate, release, this};
    // Background loads allocate on their own threads.
    std::atomic<uint64_t> live_{0};
    std::atomic<int> countdown_{-1};
};

// An initialized world with open types, which are the sample types unless it is `bare`.
wb_world make_world(const Memory &memory, bool bare = false);

// Fills a world of the sample types with a little of everything, and returns the entities.
std::vector<wb_entity> populate(wb_world world);

uint64_t hash_of(wb_world world);
Bytes take_bytes(wb_bytes bytes);

// Empty if it cannot be saved.
Bytes saved(wb_world world, const wb_save_desc *desc = nullptr);

// It validates, and its snapshot opens in a bare world with the same hash.
void require_sound(wb_world world);

// Random inputs, for a target that reads choices.
Seeds noise();

} // namespace fuzz
