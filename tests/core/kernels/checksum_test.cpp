// The checksum's baseline variant must agree with xxHash's own build. The other suites run the best variant.
#include <gtest/gtest.h>
#include <xxhash.h>

#include <algorithm>
#include <vector>

extern "C" {
#include "snapshot/checksum.h"

bool checksum_sees_avx2() {
    return false;
}

uint64_t wbi_checksum_avx2(uint64_t, const void *, size_t) {
    ADD_FAILURE() << "the AVX2 variant was chosen";
    return 0;
}

void wbi_checksum_add_avx2(void *, const void *data, size_t size) {
    wbi_checksum_avx2(0, data, size);
}
}

// XXH3 changes its method after 3, 8, 16, 128 and 240 bytes, and works in blocks of 1024.
TEST(BaselineChecksum, IsXxh3AtOnceAndInPieces) {
    std::vector<uint8_t> bytes(5000);
    for (size_t i = 0; i < bytes.size(); i++) bytes[i] = static_cast<uint8_t>(i * i / 7);
    for (const size_t size : {0, 3, 8, 16, 128, 240, 241, 1024, 1025, 5000}) {
        for (const uint64_t seed : {uint64_t{0}, UINT64_MAX / 3})
            EXPECT_EQ(wbi_checksum(seed, bytes.data(), size), XXH3_64bits_withSeed(bytes.data(), size, seed)) << size;
        wbi_running_checksum running;
        wbi_checksum_begin(&running);
        for (size_t at = 0; at < size; at += 333)
            wbi_checksum_add(&running, &bytes[at], std::min<size_t>(333, size - at));
        EXPECT_EQ(wbi_checksum_end(&running), XXH3_64bits(bytes.data(), size)) << size;
    }
}
