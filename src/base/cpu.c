// What the processor can do.
#include "base/cpu.h"

#if defined(WBI_X86_64) && defined(_MSC_VER)

#include <intrin.h>

static bool ask_processor(void) {
    int basic[4];
    int extended[4];
    __cpuid(basic, 0);
    if (basic[0] < 7) return false;
    __cpuid(basic, 1);
    __cpuidex(extended, 7, 0);
    bool system_saves_ymm = (basic[2] >> 27 & 1) && (_xgetbv(0) & 6) == 6;
    return system_saves_ymm && (basic[2] >> 23 & 1) && (extended[1] >> 5 & 1) && (extended[1] >> 3 & 1);
}

// In a virtual machine, asking takes microseconds.
bool wbi_cpu_has_avx2(void) {
    enum { UNKNOWN, WITH, WITHOUT };
    static uint32_t known;
    if (wbi_atomic_load32(&known) == UNKNOWN) wbi_atomic_store32(&known, ask_processor() ? WITH : WITHOUT);
    return wbi_atomic_load32(&known) == WITH;
}

#else

bool wbi_cpu_has_avx2(void) {
#ifdef WBI_X86_64
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("popcnt") && __builtin_cpu_supports("bmi");
#else
    return false;
#endif
}

#endif
