// A monotonic clock, for measuring. Nothing that a simulation does may depend on it.
#ifndef WBI_BASE_CLOCK_H
#define WBI_BASE_CLOCK_H

#include <stdint.h>

// Nanoseconds since an arbitrary moment.
uint64_t wbi_clock_now(void);

#endif
