// One bit for each slot of a chunk, with a summary of the blocks that have any.
#ifndef WBI_STORAGE_BITMAP_H
#define WBI_STORAGE_BITMAP_H

#include "base/bitset.h"

#include <worldbit/cluster.h>

// A chunk is 64 blocks of 64 rows. A row is a slot's place in its chunk.
enum { WBI_BLOCKS = 64, WBI_ROWS = WB_CHUNK_SLOTS };

typedef struct wbi_bitmap {
    uint64_t blocks; // Bit b is set exactly when words[b] is not 0.
    uint64_t words[WBI_BLOCKS];
} wbi_bitmap;

WBI_INLINE bool wbi_row_in(const uint64_t *words, uint32_t row) {
    return words[row / 64] >> (row % 64) & 1;
}

// These two also keep `chunk` in `chunks` exactly while the bitmap is not empty. `rows` of add is not 0.
WBI_INLINE void wbi_bitmap_add(wbi_bitmap *bitmap, uint32_t block, uint64_t rows, wbi_bitset *chunks, uint32_t chunk) {
    uint64_t before = bitmap->words[block];
    bitmap->words[block] = before | rows;
    if (WBI_LIKELY(before)) return;
    if (!bitmap->blocks) wbi_bitset_add(chunks, chunk);
    bitmap->blocks |= wbi_bit(block);
}

WBI_INLINE void wbi_bitmap_remove(wbi_bitmap *bitmap, uint32_t block, uint64_t rows, wbi_bitset *chunks,
                                  uint32_t chunk) {
    bitmap->words[block] &= ~rows;
    if (WBI_LIKELY(bitmap->words[block])) return;
    bitmap->blocks &= ~wbi_bit(block);
    if (!bitmap->blocks) wbi_bitset_remove(chunks, chunk);
}

// Most bitmaps of a large world are, and finding that out takes a few vector instructions.
WBI_INLINE bool wbi_bitmap_is_full(const wbi_bitmap *bitmap) {
    uint64_t common = UINT64_MAX;
    for (uint32_t block = 0; block < WBI_BLOCKS; block++) common &= bitmap->words[block];
    return common == UINT64_MAX;
}

// Recomputes the summary after the words were written directly.
WBI_INLINE void wbi_bitmap_summarize(wbi_bitmap *bitmap) {
    bitmap->blocks = UINT64_MAX;
    if (wbi_bitmap_is_full(bitmap)) return;
    uint64_t blocks = 0;
    for (uint32_t block = 0; block < WBI_BLOCKS; block++) blocks |= (uint64_t)(bitmap->words[block] != 0) << block;
    bitmap->blocks = blocks;
}

WBI_INLINE uint32_t wbi_bitmap_count(const wbi_bitmap *bitmap) {
    if (bitmap->blocks == UINT64_MAX && wbi_bitmap_is_full(bitmap)) return WBI_ROWS;
    uint32_t count = 0;
    for (uint64_t blocks = bitmap->blocks; blocks;) count += wbi_count_bits(bitmap->words[wbi_take_bit(&blocks)]);
    return count;
}

// The first set row at or after `row`, or WBI_ROWS.
WBI_INLINE uint32_t wbi_bitmap_next(const wbi_bitmap *bitmap, uint32_t row) {
    if (row >= WBI_ROWS) return WBI_ROWS;
    uint64_t word = bitmap->words[row / 64] >> (row % 64);
    if (word) return row + wbi_lowest_bit(word);
    uint64_t later = bitmap->blocks & ~wbi_low_bits(row / 64 + 1);
    return later ? wbi_lowest_bit(later) * 64 + wbi_lowest_bit(bitmap->words[wbi_lowest_bit(later)]) : WBI_ROWS;
}

// The first row from `row` on that is not set, or `limit`.
WBI_INLINE uint32_t wbi_bitmap_run_end(const wbi_bitmap *rows, uint32_t row, uint32_t limit) {
    while (row < limit) {
        uint64_t gaps = ~rows->words[row / 64] >> (row % 64);
        if (gaps) return WBI_MIN(row + wbi_lowest_bit(gaps), limit);
        row += 64 - row % 64;
    }
    return limit;
}

// Runs the next statement with `row` at each set row, in order. It may clear rows as it goes.
#define WBI_EACH_ROW(row, bitmap)                                                                                      \
    for (uint32_t row = wbi_bitmap_next(bitmap, 0); (row) < WBI_ROWS; (row) = wbi_bitmap_next(bitmap, (row) + 1))

#endif
