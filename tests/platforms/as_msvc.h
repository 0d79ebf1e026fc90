// Included ahead of every source, this makes clang take MSVC's branches of src/base, over MinGW's system headers.
#include <intrin.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#pragma push_macro("__clang__")
#pragma push_macro("__forceinline")
#undef __clang__
#undef __forceinline
#define _MSC_VER 1930
#define __INTRIN_H // Clang has an intrin.h of its own for MSVC, which clashes with the one above.

#include "base/cpu.c"

#undef _MSC_VER
#pragma pop_macro("__clang__")
#pragma pop_macro("__forceinline")
#undef WBI_INLINE // MinGW has its own meaning for __forceinline.
#define WBI_INLINE static inline
