// Threads, locks and the machine's core count, on POSIX and Windows.
#ifndef WBI_BASE_THREAD_H
#define WBI_BASE_THREAD_H

#include "base/memory.h"

// For a few instructions' work. All zeros is unlocked.
typedef struct wbi_spinlock {
    uint32_t held;
} wbi_spinlock;

void wbi_thread_yield(void);

WBI_INLINE void wbi_spinlock_acquire(wbi_spinlock *lock) {
    while (WBI_UNLIKELY(wbi_atomic_swap32(&lock->held, 1))) wbi_thread_yield();
}
WBI_INLINE void wbi_spinlock_release(wbi_spinlock *lock) {
    wbi_atomic_store32(&lock->held, 0);
}

// A mutex with one condition.
typedef struct wbi_monitor wbi_monitor;

wbi_monitor *wbi_monitor_create(const wb_allocator *allocator);
void wbi_monitor_destroy(wbi_monitor *monitor, const wb_allocator *allocator);
void wbi_monitor_lock(wbi_monitor *monitor);
void wbi_monitor_unlock(wbi_monitor *monitor);
void wbi_monitor_wait(wbi_monitor *monitor);
void wbi_monitor_wake_all(wbi_monitor *monitor);

typedef struct wbi_thread wbi_thread;

// NULL, with WB_ERROR_MEMORY as the last error, if the thread could not start.
wbi_thread *wbi_thread_start(const wb_allocator *allocator, void (*run)(void *user), void *user);

// Waits for the thread and frees it.
void wbi_thread_join(wbi_thread *thread, const wb_allocator *allocator);

// Tells the processor that this thread is polling.
void wbi_thread_pause(void);

// Differs between threads that are alive at the same time. Never 0.
uintptr_t wbi_thread_id(void);

// Changes in a forked child, where the parent's threads do not exist.
uint64_t wbi_process_id(void);

uint32_t wbi_core_count(void);

#endif
