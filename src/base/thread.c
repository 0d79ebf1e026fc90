// Threads, locks and the machine's core count, on POSIX and Windows.
#if defined(__linux__) && !defined(_GNU_SOURCE)
#define _GNU_SOURCE // NOLINT: for sched_getaffinity
#endif

#include "base/thread.h"

#ifdef WBI_X86_64
#include <emmintrin.h>
#endif

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <process.h>
#include <windows.h>
typedef HANDLE native_thread;
#else
#include <pthread.h>
#include <sched.h>
#include <unistd.h>
typedef pthread_t native_thread;
#endif

struct wbi_thread {
    native_thread native;
    void (*run)(void *user);
    void *user;
};

#ifdef _WIN32

struct wbi_monitor {
    SRWLOCK mutex;
    CONDITION_VARIABLE condition;
};

static void monitor_start(wbi_monitor *monitor) {
    InitializeSRWLock(&monitor->mutex);
    InitializeConditionVariable(&monitor->condition);
}
static void monitor_finish(wbi_monitor *monitor) {
    (void)monitor;
}
void wbi_monitor_lock(wbi_monitor *monitor) {
    AcquireSRWLockExclusive(&monitor->mutex);
}
void wbi_monitor_unlock(wbi_monitor *monitor) {
    ReleaseSRWLockExclusive(&monitor->mutex);
}
void wbi_monitor_wait(wbi_monitor *monitor) {
    SleepConditionVariableSRW(&monitor->condition, &monitor->mutex, INFINITE, 0);
}
void wbi_monitor_wake_all(wbi_monitor *monitor) {
    WakeAllConditionVariable(&monitor->condition);
}

static unsigned __stdcall enter(void *argument) {
    const wbi_thread *thread = argument;
    thread->run(thread->user);
    return 0;
}
static bool launch(wbi_thread *thread) {
    thread->native = (HANDLE)_beginthreadex(NULL, 0, enter, thread, 0, NULL);
    return thread->native != NULL;
}
static void await(wbi_thread *thread) {
    WaitForSingleObject(thread->native, INFINITE);
    CloseHandle(thread->native);
}

void wbi_thread_yield(void) {
    SwitchToThread();
}
uint64_t wbi_process_id(void) {
    return GetCurrentProcessId();
}

uintptr_t wbi_thread_id(void) {
    return GetCurrentThreadId();
}

uint32_t wbi_core_count(void) {
    // Both masks are 0 in a process that spans several groups of 64 processors.
    DWORD_PTR allowed, all;
    if (GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all) && allowed != all) return wbi_count_bits(allowed);
    return WBI_MAX(GetActiveProcessorCount(ALL_PROCESSOR_GROUPS), 1);
}

#else

struct wbi_monitor {
    pthread_mutex_t mutex;
    pthread_cond_t condition;
};

static void monitor_start(wbi_monitor *monitor) {
    pthread_mutex_init(&monitor->mutex, NULL);
    pthread_cond_init(&monitor->condition, NULL);
}
static void monitor_finish(wbi_monitor *monitor) {
    pthread_cond_destroy(&monitor->condition);
    pthread_mutex_destroy(&monitor->mutex);
}
void wbi_monitor_lock(wbi_monitor *monitor) {
    pthread_mutex_lock(&monitor->mutex);
}
void wbi_monitor_unlock(wbi_monitor *monitor) {
    pthread_mutex_unlock(&monitor->mutex);
}
void wbi_monitor_wait(wbi_monitor *monitor) {
    pthread_cond_wait(&monitor->condition, &monitor->mutex);
}
void wbi_monitor_wake_all(wbi_monitor *monitor) {
    pthread_cond_broadcast(&monitor->condition);
}

static void *enter(void *argument) {
    const wbi_thread *thread = argument;
    thread->run(thread->user);
    return NULL;
}
static bool launch(wbi_thread *thread) {
    return pthread_create(&thread->native, NULL, enter, thread) == 0;
}
static void await(wbi_thread *thread) {
    pthread_join(thread->native, NULL);
}

void wbi_thread_yield(void) {
    sched_yield();
}
uint64_t wbi_process_id(void) {
    return (uint64_t)getpid();
}

uintptr_t wbi_thread_id(void) {
    static WBI_THREAD_LOCAL char marker;
    return (uintptr_t)&marker;
}

uint32_t wbi_core_count(void) {
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return (uint32_t)CPU_COUNT(&allowed);
#endif
    long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 0 ? (uint32_t)count : 1;
}

#endif

wbi_monitor *wbi_monitor_create(const wb_allocator *allocator) {
    wbi_monitor *monitor = wbi_alloc(allocator, sizeof *monitor);
    if (monitor) monitor_start(monitor);
    return monitor;
}

void wbi_monitor_destroy(wbi_monitor *monitor, const wb_allocator *allocator) {
    if (monitor) monitor_finish(monitor);
    wbi_free(allocator, monitor);
}

wbi_thread *wbi_thread_start(const wb_allocator *allocator, void (*run)(void *user), void *user) {
    wbi_thread *thread = wbi_alloc(allocator, sizeof *thread);
    if (!thread) return NULL;
    thread->run = run;
    thread->user = user;
    if (launch(thread)) return thread;
    wbi_free(allocator, thread);
    wbi_error_format(WB_ERROR_MEMORY, "the system refused to start a thread: ask for fewer threads");
    return NULL;
}

void wbi_thread_join(wbi_thread *thread, const wb_allocator *allocator) {
    await(thread);
    wbi_free(allocator, thread);
}

void wbi_thread_pause(void) {
#ifdef WBI_X86_64
    _mm_pause();
#endif
}
