// Calls to C functions whose parameters are known only at run time.
#ifndef WBI_REFLECT_CALL_H
#define WBI_REFLECT_CALL_H

#include "reflect/type.h"

typedef struct wbi_signature wbi_signature;

// `scalars` has WB_BOOL to WB_ENTITY for each parameter that is passed by value, and 0 for each pointer. The function
// returns a wb_status, or else nothing. NULL on failure, which sets the last error.
const wbi_signature *wbi_signature_create(wbi_arena *arena, const wb_allocator *allocator, const wb_type *scalars,
                                          uint32_t count, bool returns_status);

// `values` has the address of each argument. Any number of threads may share a signature.
wb_status wbi_call(const wbi_signature *signature, void (*function)(void), void **values);

#endif
