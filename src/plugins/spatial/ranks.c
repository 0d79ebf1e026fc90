// Sorting ranks: a few by counting the lesser ones of each, which has no branch to mispredict, and more by radix.
#include "plugins/spatial/ranks.h"

#ifdef WBI_X86_64
#include <emmintrin.h>
#endif

enum { LANES = WBI_RANKS_SLACK };

// For each of LANES numbers, how many of `all` are below it.
WBI_INLINE void count_lesser(const uint32_t *all, uint32_t count, const uint32_t *numbers, uint32_t *lesser) {
#ifdef WBI_X86_64
    __m128i own[LANES / 4];
    __m128i sums[LANES / 4];
    memcpy(own, numbers, sizeof own);
    memset(sums, 0, sizeof sums);
    for (uint32_t i = 0; i < count; i++) {
        const __m128i one = _mm_set1_epi32((int32_t)all[i]);
        for (int part = 0; part < LANES / 4; part++)
            sums[part] = _mm_sub_epi32(sums[part], _mm_cmplt_epi32(one, own[part]));
    }
    memcpy(lesser, sums, sizeof sums);
#else
    memset(lesser, 0, LANES * sizeof *lesser);
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t lane = 0; lane < LANES; lane++) lesser[lane] += all[i] < numbers[lane];
    }
#endif
}

void wbi_count_lesser(const uint32_t *numbers, uint32_t count, uint32_t *lesser) {
    for (uint32_t first = 0; first < count; first += LANES)
        count_lesser(numbers, count, numbers + first, lesser + first);
}

// Returns whichever of the two holds the result.
static const uint32_t *sort_by_radix(uint32_t *from, uint32_t *to, uint32_t count, uint32_t limit) {
    for (uint32_t shift = 0; shift < 32 && limit >> shift; shift += 8) {
        uint32_t starts[257] = {0};
        for (uint32_t i = 0; i < count; i++) starts[(from[i] >> shift & 255) + 1]++;
        for (uint32_t digit = 0; digit < 256; digit++) starts[digit + 1] += starts[digit];
        for (uint32_t i = 0; i < count; i++) to[starts[from[i] >> shift & 255]++] = from[i];
        uint32_t *spare = from;
        from = to;
        to = spare;
    }
    return from;
}

wb_status wbi_ranks_list(const wbi_grid *grid, uint32_t *ranks, uint32_t count, wbi_numbers *scratch, wb_entity *out) {
    const wb_entity *entities = grid->entities.items;
    if (count > WBI_FEW_RANKS || grid->entities.count > INT32_MAX) {
        WBI_TRY(wbi_array_reserve(grid->allocator, scratch, count));
        const uint32_t *sorted = sort_by_radix(ranks, scratch->items, count, grid->entities.count);
        for (uint32_t i = 0; i < count; i++) out[i] = entities[sorted[i]];
        return WB_OK;
    }
    for (uint32_t first = 0; first < count; first += LANES) {
        uint32_t lesser[LANES];
        count_lesser(ranks, count, ranks + first, lesser);
        for (uint32_t lane = 0; lane < WBI_MIN(LANES, count - first); lane++)
            out[lesser[lane]] = entities[ranks[first + lane]];
    }
    return WB_OK;
}
