// Compiler builtins behind portable names: hints, bit scans, atomics and thread-local storage.
#ifndef WBI_BASE_COMPILER_H
#define WBI_BASE_COMPILER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define WBI_MIN(a, b) ((a) < (b) ? (a) : (b))
#define WBI_MAX(a, b) ((a) > (b) ? (a) : (b))
#define WBI_CONTAINER(pointer, Struct, member) ((Struct *)(void *)((char *)(pointer) - offsetof(Struct, member)))

#if defined(__x86_64__) || defined(_M_X64)
#define WBI_X86_64 1
#endif

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "Stored values are little-endian, and are copied as they lie in memory."
#endif

#if defined(_MSC_VER) && !defined(__clang__)

#include <intrin.h>

#define WBI_LIKELY(condition) (condition)
#define WBI_UNLIKELY(condition) (condition)
#define WBI_INLINE static __forceinline
#define WBI_NOINLINE __declspec(noinline)
#define WBI_COLD
#define WBI_HIDDEN
#define WBI_ASSUME(condition) __assume(condition)
#define WBI_PRINTF(format_index, first_index)
#define WBI_THREAD_LOCAL __declspec(thread)
#define WBI_TARGET_AVX2
#define WBI_TARGET_AVX512
#define WBI_PREFETCH(address) ((void)(address))

WBI_INLINE uint32_t wbi_lowest_bit(uint64_t word) {
    unsigned long index;
    _BitScanForward64(&index, word);
    return index;
}
WBI_INLINE uint32_t wbi_highest_bit(uint64_t word) {
    unsigned long index;
    _BitScanReverse64(&index, word);
    return index;
}
WBI_INLINE uint32_t wbi_count_bits(uint64_t word) {
    word -= (word >> 1) & 0x5555555555555555u;
    word = (word & 0x3333333333333333u) + ((word >> 2) & 0x3333333333333333u);
    return (uint32_t)((((word + (word >> 4)) & 0x0F0F0F0F0F0F0F0Fu) * 0x0101010101010101u) >> 56);
}

// These rely on /volatile:ms, which gives volatile accesses acquire and release order.
#define wbi_atomic_load32(address) (*(const volatile uint32_t *)(address))
#define wbi_atomic_load64(address) (*(const volatile uint64_t *)(address))
#define wbi_atomic_load_pointer(address) (*(void *const volatile *)(address))
#define wbi_atomic_store32(address, value) ((void)(*(volatile uint32_t *)(address) = (value)))
#define wbi_atomic_store64(address, value) ((void)(*(volatile uint64_t *)(address) = (value)))
#define wbi_atomic_store_pointer(address, value) ((void)(*(void *volatile *)(address) = (value)))
#define wbi_atomic_add32(address, value) ((uint32_t)_InterlockedExchangeAdd((volatile long *)(address), (long)(value)))
#define wbi_atomic_swap32(address, value) ((uint32_t)_InterlockedExchange((volatile long *)(address), (long)(value)))

#else

#define WBI_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define WBI_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define WBI_INLINE static inline __attribute__((always_inline))
#define WBI_NOINLINE __attribute__((noinline))
#define WBI_COLD __attribute__((cold))
#define WBI_ASSUME(condition) ((condition) ? (void)0 : __builtin_unreachable())
#if defined(_WIN32)
#define WBI_HIDDEN
#else
#define WBI_HIDDEN __attribute__((visibility("hidden")))
#endif
#if defined(__MINGW32__)
#define WBI_PRINTF(format_index, first_index) __attribute__((format(gnu_printf, format_index, first_index)))
#else
#define WBI_PRINTF(format_index, first_index) __attribute__((format(printf, format_index, first_index)))
#endif
#define WBI_THREAD_LOCAL __thread
#define WBI_TARGET_AVX2 __attribute__((target("avx2,popcnt,bmi")))
#define WBI_TARGET_AVX512 __attribute__((target("avx512f,avx512bw,avx512vbmi2,avx512vpopcntdq,popcnt,bmi")))
#define WBI_PREFETCH(address) __builtin_prefetch(address)

// Both scans need a word that is not 0.
WBI_INLINE uint32_t wbi_lowest_bit(uint64_t word) {
    return (uint32_t)__builtin_ctzll(word);
}
WBI_INLINE uint32_t wbi_highest_bit(uint64_t word) {
    return 63u - (uint32_t)__builtin_clzll(word);
}
WBI_INLINE uint32_t wbi_count_bits(uint64_t word) {
    return (uint32_t)__builtin_popcountll(word);
}

// Loads acquire and stores release. Add and swap do both, and return the previous value.
#define wbi_atomic_load32(address) __atomic_load_n(address, __ATOMIC_ACQUIRE)
#define wbi_atomic_load64(address) __atomic_load_n(address, __ATOMIC_ACQUIRE)
#define wbi_atomic_load_pointer(address) __atomic_load_n(address, __ATOMIC_ACQUIRE)
#define wbi_atomic_store32(address, value) __atomic_store_n(address, value, __ATOMIC_RELEASE)
#define wbi_atomic_store64(address, value) __atomic_store_n(address, value, __ATOMIC_RELEASE)
#define wbi_atomic_store_pointer(address, value) __atomic_store_n(address, value, __ATOMIC_RELEASE)
#define wbi_atomic_add32(address, value) __atomic_fetch_add(address, value, __ATOMIC_ACQ_REL)
#define wbi_atomic_swap32(address, value) __atomic_exchange_n(address, value, __ATOMIC_ACQ_REL)

#endif

WBI_INLINE uint64_t wbi_bit(uint32_t index) {
    return (uint64_t)1 << (index & 63);
}

// The lowest `count` bits, for a count from 0 to 64.
WBI_INLINE uint64_t wbi_low_bits(uint32_t count) {
    return count >= 64 ? UINT64_MAX : wbi_bit(count) - 1;
}

// Removes the lowest set bit of `*word` and returns its index.
WBI_INLINE uint32_t wbi_take_bit(uint64_t *word) {
    uint32_t index = wbi_lowest_bit(*word);
    *word &= *word - 1;
    return index;
}

// The splitmix64 finalizer. Random streams are defined by it, so it must never change.
WBI_INLINE uint64_t wbi_mix(uint64_t x) {
    x = (x ^ (x >> 30)) * 0xBF58476D1CE4E5B9u;
    x = (x ^ (x >> 27)) * 0x94D049BB133111EBu;
    return x ^ (x >> 31);
}

#endif
