// The inner loops of matching, in one variant per instruction set. All variants give the same results.
#ifndef WBI_QUERY_KERNELS_H
#define WBI_QUERY_KERNELS_H

#include "base/compiler.h"

// `expand` may write this many entries past the last row.
#define WBI_EXPAND_SLACK 32

typedef struct wbi_survey {
    uint64_t blocks; // The words that are not 0.
    uint32_t count;  // Set bits.
    uint32_t runs;   // Stretches of adjacent set bits.
} wbi_survey;

// `words` and `other` are 64 words each. Words outside `blocks` are 0.
typedef struct wbi_kernels {
    const char *name;
    void (*intersect)(uint64_t *words, const uint64_t *other);
    void (*subtract)(uint64_t *words, const uint64_t *other);
    wbi_survey (*survey)(const uint64_t *words, uint64_t blocks);
    void (*expand)(const uint64_t *words, uint64_t blocks, uint16_t *rows); // Lists the set bits.
} wbi_kernels;

// The variants that this processor can run, from the portable one at 0 to the fastest; then NULL.
const wbi_kernels *wbi_kernels_variant(uint32_t index);

const wbi_kernels *wbi_kernels_best(void);

// What the variants share.

// For each byte, the positions of its set bits, one per byte from the lowest up; and how many there are.
extern WBI_HIDDEN const uint64_t wbi_byte_positions[256];
extern WBI_HIDDEN const uint8_t wbi_byte_counts[256];

#ifdef WBI_X86_64
extern WBI_HIDDEN const wbi_kernels wbi_kernels_sse2, wbi_kernels_avx2, wbi_kernels_avx512;
#endif

// Inlined into each variant, where it gets that variant's way of counting bits.
WBI_INLINE wbi_survey wbi_survey_words(const uint64_t *words, uint64_t blocks) {
    wbi_survey survey = {0};
    while (blocks) {
        uint32_t block = wbi_take_bit(&blocks);
        uint64_t word = words[block];
        uint64_t before = word << 1 | (block ? words[block - 1] >> 63 : 0);
        survey.blocks |= (uint64_t)(word != 0) << block;
        survey.count += wbi_count_bits(word);
        survey.runs += wbi_count_bits(word & ~before);
    }
    return survey;
}

#endif
