// 64-bit XXH3. It is a third of the time of a save, so it is compiled in, with an AVX2 variant chosen at run time.
#ifndef WBI_SNAPSHOT_CHECKSUM_H
#define WBI_SNAPSHOT_CHECKSUM_H

#include "base/compiler.h"

uint64_t wbi_checksum(uint64_t seed, const void *data, size_t size);

// The same with a seed of 0, a piece at a time. It must not move once it has begun.
typedef struct wbi_running_checksum {
    uint8_t room[768];
} wbi_running_checksum;

void wbi_checksum_begin(wbi_running_checksum *running);
void wbi_checksum_add(wbi_running_checksum *running, const void *data, size_t size);
uint64_t wbi_checksum_end(wbi_running_checksum *running);

// The variants, which need wbi_cpu_has_avx2. `state` is an XXH3_state_t.
uint64_t wbi_checksum_avx2(uint64_t seed, const void *data, size_t size);
void wbi_checksum_add_avx2(void *state, const void *data, size_t size);

#endif
