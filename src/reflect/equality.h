// Whether two values are equal in what a snapshot stores: padding, tokens and NaN payloads play no part.
#ifndef WBI_REFLECT_EQUALITY_H
#define WBI_REFLECT_EQUALITY_H

#include "reflect/heap.h"

typedef struct wbi_value {
    const wbi_heap *heap;
    const wbi_type *type;
    const void *bytes;
} wbi_value;

// The first place where two values differ, and what each holds there. Long texts are cut short.
typedef struct wbi_mismatch {
    char path[256];
    char shown[2][128];
} wbi_mismatch;

// The values may be of different worlds. `mismatch` may be NULL.
bool wbi_values_equal(wbi_value a, wbi_value b, wbi_mismatch *mismatch);

#endif
