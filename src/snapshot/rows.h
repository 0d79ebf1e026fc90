// Sets of the rows of one chunk, as they are stored and as a load looks them up.
#ifndef WBI_SNAPSHOT_ROWS_H
#define WBI_SNAPSHOT_ROWS_H

#include "snapshot/parser.h"
#include "snapshot/writer.h"
#include "storage/bitmap.h"

typedef struct wbi_rows {
    wbi_bitmap bits;
    uint16_t before[WBI_BLOCKS]; // Rows in earlier blocks.
    uint32_t count;
} wbi_rows;

// Works out the rest from `bits.words`.
void wbi_rows_index(wbi_rows *rows);

// How many of the rows come before `row`.
WBI_INLINE uint32_t wbi_rows_rank(const wbi_rows *rows, uint32_t row) {
    return rows->before[row / 64] + wbi_count_bits(rows->bits.words[row / 64] & (wbi_bit(row) - 1));
}

enum { WBI_WHOLE_CHUNK = 12 }; // For `piece_bits`.

// Moves `*row` to the first set row at or after it, and returns how many set rows adjoin from there within one piece of
// 2^piece_bits rows; 0 if none is left.
uint32_t wbi_span_next(const uint64_t *words, uint32_t *row, uint32_t piece_bits);

// Runs the next statement for each span of rows that adjoin in memory, with its first `row` and its `length`.
#define WBI_EACH_SPAN(row, length, words, piece_bits)                                                                  \
    for (uint32_t row = 0, length; ((length) = wbi_span_next(words, &(row), piece_bits)) != 0; (row) += (length))

// Writes nothing for an empty set.
void wbi_rows_write(wbi_writer *writer, const char *key, const uint64_t *words);
wb_status wbi_rows_read(const msgpack_object *map, const char *key, wbi_rows *rows);

#endif
