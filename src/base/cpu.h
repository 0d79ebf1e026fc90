// What the processor can do.
#ifndef WBI_BASE_CPU_H
#define WBI_BASE_CPU_H

#include "base/compiler.h"

// Whether functions marked WBI_TARGET_AVX2 may run.
bool wbi_cpu_has_avx2(void);

#endif
