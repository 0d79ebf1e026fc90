// Sets of rows. One is stored as 16-bit rows and runs while that is shorter than its bitmap.
#include "snapshot/rows.h"

enum { BITMAP_SIZE = WBI_ROWS / 8, MAX_ITEMS = BITMAP_SIZE / 2 - 1, RUN_END = 0x8000 };

void wbi_rows_index(wbi_rows *rows) {
    wbi_bitmap_summarize(&rows->bits);
    rows->count = 0;
    for (uint32_t block = 0; block < WBI_BLOCKS; block++) {
        uint64_t word = rows->bits.words[block];
        rows->before[block] = (uint16_t)rows->count;
        if (word) rows->count += word == UINT64_MAX ? 64 : wbi_count_bits(word);
    }
}

// The first row at or after `row` whose bit differs from those of `skipped`; or WBI_ROWS.
static uint32_t skip(const uint64_t *words, uint32_t row, uint64_t skipped) {
    for (; row < WBI_ROWS; row = (row | 63) + 1) {
        uint64_t word = (words[row / 64] ^ skipped) >> (row % 64);
        if (word) return row + wbi_lowest_bit(word);
    }
    return WBI_ROWS;
}

uint32_t wbi_span_next(const uint64_t *words, uint32_t *row, uint32_t piece_bits) {
    *row = skip(words, *row, 0);
    uint32_t piece_end = (*row | ((1u << piece_bits) - 1)) + 1;
    uint32_t run_end = skip(words, *row, UINT64_MAX);
    return WBI_MIN(run_end, piece_end) - *row;
}

void wbi_rows_write(wbi_writer *writer, const char *key, const uint64_t *words) {
    uint16_t items[MAX_ITEMS + 2];
    uint32_t count = 0;
    WBI_EACH_SPAN(row, length, words, WBI_WHOLE_CHUNK) {
        items[count++] = (uint16_t)row;
        if (length > 1) items[count++] = (uint16_t)(RUN_END | (row + length - 1));
        if (count <= MAX_ITEMS) continue;
        wbi_writer_binary(writer, key, words, BITMAP_SIZE);
        return;
    }
    if (count) wbi_writer_binary(writer, key, items, count * sizeof *items);
}

static bool read_items(const uint8_t *items, uint32_t count, uint64_t *words) {
    uint32_t next = 0; // The row after the last one that was set.
    for (uint32_t i = 0; i < count; i++, items += 2) {
        uint32_t item = items[0] | (uint32_t)items[1] << 8;
        uint32_t last = item & ~(uint32_t)RUN_END;
        if (last < next || last >= WBI_ROWS || (item & RUN_END && i == 0)) return false;
        for (uint32_t row = item & RUN_END ? next : last; row <= last; row = (row | 63) + 1)
            words[row / 64] |= wbi_low_bits(last - row + 1) << (row % 64);
        next = last + 1;
    }
    return true;
}

wb_status wbi_rows_read(const msgpack_object *map, const char *key, wbi_rows *rows) {
    msgpack_object_bin stored;
    WBI_TRY(wbi_key_binary(map, key, &stored));
    memset(rows, 0, sizeof *rows);
    if (stored.size == 0) return WB_OK;
    if (stored.size == BITMAP_SIZE) {
        memcpy(rows->bits.words, stored.ptr, BITMAP_SIZE);
    } else if (stored.size > BITMAP_SIZE || stored.size % 2 ||
               !read_items((const uint8_t *)stored.ptr, stored.size / 2, rows->bits.words)) {
        return WBI_INCONSISTENT("`%s` is not an ascending set of rows", key);
    }
    wbi_rows_index(rows);
    return WB_OK;
}
