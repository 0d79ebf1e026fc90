// Turning a handle into its object at the top of a public function.
#ifndef WBI_CAPI_BOUNDARY_H
#define WBI_CAPI_BOUNDARY_H

#include "base/descriptor.h"
#include "world/world.h"

#include <worldbit/worldbit.h>

// Declares `name` as the handle's object, or returns `failure` with the last error set.
#define WBI_RESOLVE(Object, name, handle, sort, failure)                                                               \
    Object *name = wbi_handle_get(handle, WBI_HANDLE_##sort); /* NOLINT(bugprone-macro-parentheses) */                 \
    if (WBI_UNLIKELY(!(name))) return failure

// For a call that returns a status, and for a getter.
#define WBI_WORLD(name, handle) WBI_RESOLVE(wbi_world, name, handle, WORLD, WB_ERROR_HANDLE)
#define WBI_WORLD_OR_0(name, handle) WBI_RESOLVE(wbi_world, name, handle, WORLD, 0)

// A getter's number: marks a 0 as an answer.
WBI_INLINE uint64_t wbi_answer(uint64_t number) {
    if (!number) wbi_error_clear();
    return number;
}

#endif
