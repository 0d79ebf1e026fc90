// The check that comes before msgpack-c reads anything stored.
#ifndef WBI_BASE_PACKED_H
#define WBI_BASE_PACKED_H

#include "base/compiler.h"

// Whether the bytes are exactly one object. msgpack-c allocates for an array by the length that it declares, so it
// sees only bytes that hold every item they declare.
bool wbi_is_one_packed_object(const uint8_t *data, uint64_t size);

#endif
