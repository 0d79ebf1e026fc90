// The portable kernels, the byte tables, and the choice of a variant.
#include "query/kernels.h"

#include "base/cpu.h"

// Expanding a byte at a time through a table has no branch to mispredict, unlike a loop over set bits.
#define COUNT(b)                                                                                                       \
    (((b) & 1) + ((b) >> 1 & 1) + ((b) >> 2 & 1) + ((b) >> 3 & 1) + ((b) >> 4 & 1) + ((b) >> 5 & 1) + ((b) >> 6 & 1) + \
     ((b) >> 7 & 1))
#define PREPEND(b, i, later) ((later) << ((b) >> (i) & 1) * 8 | (uint64_t)((b) >> (i) & 1) * (i))
#define POSITIONS(b)                                                                                                   \
    PREPEND(b, 0,                                                                                                      \
            PREPEND(b, 1,                                                                                              \
                    PREPEND(b, 2,                                                                                      \
                            PREPEND(b, 3, PREPEND(b, 4, PREPEND(b, 5, PREPEND(b, 6, PREPEND(b, 7, (uint64_t)0))))))))
#define EACH_4(F, b) F(b), F((b) + 1), F((b) + 2), F((b) + 3)
#define EACH_16(F, b) EACH_4(F, b), EACH_4(F, (b) + 4), EACH_4(F, (b) + 8), EACH_4(F, (b) + 12)
#define EACH_64(F, b) EACH_16(F, b), EACH_16(F, (b) + 16), EACH_16(F, (b) + 32), EACH_16(F, (b) + 48)
#define EACH_BYTE(F) EACH_64(F, 0), EACH_64(F, 64), EACH_64(F, 128), EACH_64(F, 192)

const uint64_t wbi_byte_positions[256] = {EACH_BYTE(POSITIONS)};
const uint8_t wbi_byte_counts[256] = {EACH_BYTE(COUNT)};

static void intersect(uint64_t *words, const uint64_t *other) {
    for (uint32_t i = 0; i < 64; i++) words[i] &= other[i];
}

static void subtract(uint64_t *words, const uint64_t *other) {
    for (uint32_t i = 0; i < 64; i++) words[i] &= ~other[i];
}

static wbi_survey survey(const uint64_t *words, uint64_t blocks) {
    return wbi_survey_words(words, blocks);
}

static void expand(const uint64_t *words, uint64_t blocks, uint16_t *rows) {
    while (blocks) {
        uint32_t block = wbi_take_bit(&blocks);
        for (uint32_t first = 0; first < 64; first += 8) {
            uint8_t byte = (uint8_t)(words[block] >> first);
            for (uint32_t i = 0; i < 8; i++)
                rows[i] = (uint16_t)(block * 64 + first + (uint8_t)(wbi_byte_positions[byte] >> 8 * i));
            rows += wbi_byte_counts[byte];
        }
    }
}

const wbi_kernels *wbi_kernels_variant(uint32_t index) {
    static const wbi_kernels portable = {"portable", intersect, subtract, survey, expand};
#ifdef WBI_X86_64
    if (index == 1) return &wbi_kernels_sse2;
    if (index == 2 && wbi_cpu_has_avx2()) return &wbi_kernels_avx2;
    if (index == 3 && wbi_cpu_has_avx512()) return &wbi_kernels_avx512;
#endif
    return index == 0 ? &portable : NULL;
}

const wbi_kernels *wbi_kernels_best(void) {
    uint32_t index = 0;
    while (wbi_kernels_variant(index + 1)) index++;
    return wbi_kernels_variant(index);
}
