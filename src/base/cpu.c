// What the processor can do.
#include "base/cpu.h"

bool wbi_cpu_has_avx2(void) {
#if !defined(WBI_X86_64)
    return false;
#elif defined(_MSC_VER)
    int basic[4];
    int extended[4];
    __cpuid(basic, 1);
    __cpuidex(extended, 7, 0);
    bool system_saves_ymm = (basic[2] >> 27 & 1) && (_xgetbv(0) & 6) == 6;
    return system_saves_ymm && (basic[2] >> 23 & 1) && (extended[1] >> 5 & 1) && (extended[1] >> 3 & 1);
#else
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("popcnt") && __builtin_cpu_supports("bmi");
#endif
}
