// 64-bit XXH3 again. On x86-64 the build compiles this file alone for AVX2, and xxHash then uses that.
#include "snapshot/checksum.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t wbi_checksum_avx2(uint64_t seed, const void *data, size_t size) {
    return XXH3_64bits_withSeed(data, size, seed);
}

void wbi_checksum_add_avx2(void *state, const void *data, size_t size) {
    XXH3_64bits_update(state, data, size);
}
