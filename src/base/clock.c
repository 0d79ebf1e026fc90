// A monotonic clock, on POSIX and Windows.
#if defined(__linux__) && !defined(_GNU_SOURCE)
#define _GNU_SOURCE // NOLINT: for clock_gettime
#endif

#include "base/clock.h"

#ifdef _WIN32

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

uint64_t wbi_clock_now(void) {
    LARGE_INTEGER ticks;
    LARGE_INTEGER rate;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&rate);
    uint64_t now = (uint64_t)ticks.QuadPart;
    uint64_t per_second = (uint64_t)rate.QuadPart;
    return now / per_second * 1000000000u + now % per_second * 1000000000u / per_second;
}

#else

#include <time.h>

uint64_t wbi_clock_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000u + (uint64_t)now.tv_nsec;
}

#endif
