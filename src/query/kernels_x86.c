// The SSE2 kernels, which every x86-64 processor can run, and the AVX2 and AVX-512 ones.
#include "query/kernels.h"

#ifdef WBI_X86_64

#include <immintrin.h>

#define AT_128(pointer) ((__m128i *)(void *)(pointer))
#define AT_256(pointer) ((__m256i *)(void *)(pointer))

static void intersect_sse2(uint64_t *words, const uint64_t *other) {
    for (uint32_t i = 0; i < 64; i += 2) {
        _mm_storeu_si128(AT_128(words + i),
                         _mm_and_si128(_mm_loadu_si128(AT_128(other + i)), _mm_loadu_si128(AT_128(words + i))));
    }
}

static void subtract_sse2(uint64_t *words, const uint64_t *other) {
    for (uint32_t i = 0; i < 64; i += 2) {
        _mm_storeu_si128(AT_128(words + i),
                         _mm_andnot_si128(_mm_loadu_si128(AT_128(other + i)), _mm_loadu_si128(AT_128(words + i))));
    }
}

static wbi_survey survey_sse2(const uint64_t *words, uint64_t blocks) {
    return wbi_survey_words(words, blocks);
}

static void expand_sse2(const uint64_t *words, uint64_t blocks, uint16_t *rows) {
    while (blocks) {
        uint32_t block = wbi_take_bit(&blocks);
        const uint8_t *bytes = (const uint8_t *)&words[block];
        __m128i first = _mm_set1_epi16((short)(block * 64));
        for (uint32_t i = 0; i < 8; i++) {
            uint8_t byte = bytes[i];
            __m128i positions =
                _mm_unpacklo_epi8(_mm_loadl_epi64(AT_128(&wbi_byte_positions[byte])), _mm_setzero_si128());
            _mm_storeu_si128(AT_128(rows), _mm_add_epi16(first, positions));
            rows += wbi_byte_counts[byte];
            first = _mm_add_epi16(first, _mm_set1_epi16(8));
        }
    }
}

WBI_TARGET_AVX2 static void intersect_avx2(uint64_t *words, const uint64_t *other) {
    for (uint32_t i = 0; i < 64; i += 4) {
        _mm256_storeu_si256(AT_256(words + i), _mm256_and_si256(_mm256_loadu_si256(AT_256(other + i)),
                                                                _mm256_loadu_si256(AT_256(words + i))));
    }
}

WBI_TARGET_AVX2 static void subtract_avx2(uint64_t *words, const uint64_t *other) {
    for (uint32_t i = 0; i < 64; i += 4) {
        _mm256_storeu_si256(AT_256(words + i), _mm256_andnot_si256(_mm256_loadu_si256(AT_256(other + i)),
                                                                   _mm256_loadu_si256(AT_256(words + i))));
    }
}

WBI_TARGET_AVX2 static wbi_survey survey_avx2(const uint64_t *words, uint64_t blocks) {
    return wbi_survey_words(words, blocks);
}

WBI_TARGET_AVX512 static wbi_survey survey_avx512(const uint64_t *words, uint64_t blocks) {
    (void)blocks;
    __m512i earlier = _mm512_setzero_si512(), counts = earlier, runs = earlier;
    uint64_t filled = 0;
    for (uint32_t i = 0; i < 64; i += 8) {
        __m512i word = _mm512_loadu_si512(words + i);
        __m512i before = _mm512_shldi_epi64(word, _mm512_alignr_epi64(word, earlier, 7), 1);
        filled |= (uint64_t)_mm512_test_epi64_mask(word, word) << i;
        counts = _mm512_add_epi64(counts, _mm512_popcnt_epi64(word));
        runs = _mm512_add_epi64(runs, _mm512_popcnt_epi64(_mm512_andnot_si512(before, word)));
        earlier = word;
    }
    uint64_t both = (uint64_t)_mm512_reduce_add_epi64(_mm512_add_epi64(counts, _mm512_slli_epi64(runs, 32)));
    return (wbi_survey){filled, (uint32_t)both, (uint32_t)(both >> 32)};
}

// The result is compressed in a register: straight into memory is slow on some processors.
WBI_TARGET_AVX512 static void expand_avx512(const uint64_t *words, uint64_t blocks, uint16_t *rows) {
    static const uint16_t counting[32] = {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15,
                                          16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31};
    const __m512i places = _mm512_loadu_si512(counting);
    while (blocks) {
        uint32_t block = wbi_take_bit(&blocks);
        for (uint32_t first = 0; first < 64; first += 32) {
            uint32_t half = (uint32_t)(words[block] >> first);
            __m512i all = _mm512_add_epi16(places, _mm512_set1_epi16((short)(block * 64 + first)));
            _mm512_storeu_si512(rows, _mm512_mask_compress_epi16(all, half, all));
            rows += wbi_count_bits(half);
        }
    }
}

const wbi_kernels wbi_kernels_sse2 = {"SSE2", intersect_sse2, subtract_sse2, survey_sse2, expand_sse2};

// A byte's rows fill one 128-bit store, so wider registers gain nothing in `expand`.
const wbi_kernels wbi_kernels_avx2 = {"AVX2", intersect_avx2, subtract_avx2, survey_avx2, expand_sse2};

const wbi_kernels wbi_kernels_avx512 = {"AVX512", intersect_avx2, subtract_avx2, survey_avx512, expand_avx512};

#endif
