// What the processor can do.
#ifndef WBI_BASE_CPU_H
#define WBI_BASE_CPU_H

#include "base/compiler.h"

// Whether functions marked WBI_TARGET_AVX2, and WBI_TARGET_AVX512, may run. The second asks for extensions that only
// processors have which keep their clock speed under such code.
bool wbi_cpu_has_avx2(void);
bool wbi_cpu_has_avx512(void);

#endif
