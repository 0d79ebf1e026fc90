// What the processor can do.
#include "base/cpu.h"

#if defined(WBI_X86_64) && defined(_MSC_VER)

#include <intrin.h>

enum { CPU_UNKNOWN, CPU_PLAIN, CPU_AVX2, CPU_AVX512 };

static bool has_all(uint64_t bits, uint64_t wanted) {
    return (bits & wanted) == wanted;
}

static uint32_t ask_processor(void) {
    enum { POPCNT = 1 << 23, OSXSAVE = 1 << 27, BMI = 1 << 3, HAS_AVX2 = 1 << 5, SAVES_YMM = 6, SAVES_ZMM = 0xE0 };
    enum { FOUNDATION = 1 << 16, BYTES_AND_WORDS = 1 << 30, VBMI2 = 1 << 6, VPOPCNTDQ = 1 << 14 };
    int basic[4];
    int extended[4];
    __cpuid(basic, 0);
    if (basic[0] < 7) return CPU_PLAIN;
    __cpuid(basic, 1);
    __cpuidex(extended, 7, 0);
    if (!has_all(basic[2], POPCNT | OSXSAVE) || !has_all(_xgetbv(0), SAVES_YMM) ||
        !has_all(extended[1], BMI | HAS_AVX2))
        return CPU_PLAIN;
    bool is_wide = has_all(_xgetbv(0), SAVES_ZMM) && has_all(extended[1], FOUNDATION | BYTES_AND_WORDS) &&
                   has_all(extended[2], VBMI2 | VPOPCNTDQ);
    return is_wide ? CPU_AVX512 : CPU_AVX2;
}

// In a virtual machine, asking takes microseconds.
static uint32_t cpu_level(void) {
    static uint32_t known;
    if (wbi_atomic_load32(&known) == CPU_UNKNOWN) wbi_atomic_store32(&known, ask_processor());
    return wbi_atomic_load32(&known);
}

bool wbi_cpu_has_avx2(void) {
    return cpu_level() >= CPU_AVX2;
}

bool wbi_cpu_has_avx512(void) {
    return cpu_level() >= CPU_AVX512;
}

#else

bool wbi_cpu_has_avx2(void) {
#ifdef WBI_X86_64
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("popcnt") && __builtin_cpu_supports("bmi");
#else
    return false;
#endif
}

bool wbi_cpu_has_avx512(void) {
#ifdef WBI_X86_64
    return wbi_cpu_has_avx2() && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
           __builtin_cpu_supports("avx512vbmi2") && __builtin_cpu_supports("avx512vpopcntdq");
#else
    return false;
#endif
}

#endif
