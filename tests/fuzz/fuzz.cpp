// The entry points for libFuzzer: `worldbit_fuzz --TARGET [libFuzzer's options] CORPUS_FOLDER` or `... FILE`.
#include "fuzz.hpp"

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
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
    if ((self->countdown_ >= 0 && self->countdown_-- == 0) || size > most_memory - self->live_) return nullptr;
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
    std::mt19937 random; // NOLINT(bugprone-random-generator-seed): the same seeds every time.
    Seeds seeds(64, Bytes(400, 0));
    for (Bytes &seed : seeds) {
        for (char &byte : seed) byte = static_cast<char>(random());
    }
    return seeds;
}

const Target *chosen;

} // namespace fuzz

extern "C" int LLVMFuzzerInitialize(const int *count, char ***words) {
    using namespace fuzz;
    for (const Target *target : {&snapshot, &delta, &descriptors, &url, &spark, &efkproj, &baked, &calls, &methods}) {
        if (*count > 2 && (*words)[1] == std::string("--") + target->name) chosen = target;
    }
    require(chosen != nullptr, "the arguments are --TARGET, any options, and a corpus folder or a file");
    const std::filesystem::path corpus = (*words)[*count - 1];
    if (!std::filesystem::is_directory(corpus)) return 0;
    int number = 0;
    for (const Bytes &seed : chosen->seeds())
        std::ofstream(corpus / ("seed-" + std::to_string(number++)), std::ios::binary) << seed;
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char *data, size_t size) {
    fuzz::Input input({data, size});
    fuzz::chosen->run(input);
    return 0;
}
