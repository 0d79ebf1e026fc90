// The targets' table, their checks and their allocator.
#include "fuzz.hpp"

#include <cstdio>
#include <cstdlib>
#include <random>

namespace fuzz {

void require(bool holds, const char *what) {
    if (holds) return;
    std::fprintf(stderr, "broken: %s. The last error: %s\n", what, wb_last_error());
    std::abort();
}

void require_ok(wb_status status, const char *what) {
    require(status == WB_OK, what);
}

constexpr uint64_t most_memory = 256 << 20;
constexpr size_t block_header = alignof(std::max_align_t);

Memory::~Memory() {
    require(live_ == 0, "all memory is freed");
}

void *Memory::allocate(void *user, uint64_t size) {
    auto *self = static_cast<Memory *>(user);
    const bool is_due = self->countdown_ == 0;
    if (self->countdown_ >= 0) self->countdown_--;
    if (is_due || size > most_memory - self->live_) return nullptr;
    auto *block = static_cast<char *>(std::malloc(block_header + size));
    if (!block) return nullptr;
    std::memcpy(block, &size, sizeof size);
    self->live_ += size;
    return block + block_header;
}

void Memory::release(void *user, void *block) {
    if (!block) return;
    char *start = static_cast<char *>(block) - block_header;
    uint64_t size = 0;
    std::memcpy(&size, start, sizeof size);
    static_cast<Memory *>(user)->live_ -= size;
    std::free(start);
}

Seeds noise() {
    std::mt19937 random;
    Seeds seeds(64, Bytes(400, 0));
    for (Bytes &seed : seeds) {
        // With few different bytes, a series keeps coming back to the same calls and entities, and gets further.
        Bytes alphabet(random() % 2 ? 12 : 256, 0);
        for (char &letter : alphabet) letter = static_cast<char>(random());
        for (char &byte : seed) byte = alphabet[random() % alphabet.size()];
    }
    return seeds;
}

const Target &target_for(std::string_view option) {
    const Target *found = nullptr;
    for (const Target *target : {&snapshot, &delta, &descriptors, &url, &spark, &efkproj, &baked, &calls, &methods}) {
        if (option == std::string("--") + target->name) found = target;
    }
    require(found != nullptr, "the first argument is -- and the name of a target");
    return *found;
}

} // namespace fuzz
