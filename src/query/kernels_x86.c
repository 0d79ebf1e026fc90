// The SSE2 kernels, which every x86-64 processor can run, and the AVX2 ones.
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

const wbi_kernels wbi_kernels_sse2 = {"SSE2", intersect_sse2, subtract_sse2, survey_sse2, expand_sse2};

// A byte's rows fill one 128-bit store, so wider registers gain nothing in `expand`.
const wbi_kernels wbi_kernels_avx2 = {"AVX2", intersect_avx2, subtract_avx2, survey_avx2, expand_sse2};

#endif
