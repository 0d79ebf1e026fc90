// 64-bit XXH3 for any processor, and the choice of a variant.
#include "snapshot/checksum.h"

#include "base/cpu.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { STATE_ALIGNMENT = 64 };

_Static_assert(sizeof(XXH3_state_t) + STATE_ALIGNMENT <= sizeof(wbi_running_checksum), "the state must fit its room");

static XXH3_state_t *state_of(wbi_running_checksum *running) {
    return (void *)(running->room + (0 - (uintptr_t)running->room) % STATE_ALIGNMENT);
}

uint64_t wbi_checksum(uint64_t seed, const void *data, size_t size) {
    return wbi_cpu_has_avx2() ? wbi_checksum_avx2(seed, data, size) : XXH3_64bits_withSeed(data, size, seed);
}

void wbi_checksum_begin(wbi_running_checksum *running) {
    *running = (wbi_running_checksum){0};
    XXH3_64bits_reset(state_of(running));
}

void wbi_checksum_add(wbi_running_checksum *running, const void *data, size_t size) {
    if (wbi_cpu_has_avx2()) {
        wbi_checksum_add_avx2(state_of(running), data, size);
    } else {
        XXH3_64bits_update(state_of(running), data, size);
    }
}

uint64_t wbi_checksum_end(wbi_running_checksum *running) {
    return XXH3_64bits_digest(state_of(running));
}
