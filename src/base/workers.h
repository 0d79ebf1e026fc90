// A pool of threads that share numbered jobs with their caller. Its threads start at the first run.
#ifndef WBI_BASE_WORKERS_H
#define WBI_BASE_WORKERS_H

#include "base/thread.h"

// `worker` is below the pool's thread count; the caller is 0.
typedef void (*wbi_job_fn)(void *user, uint32_t job, uint32_t worker);

typedef struct wbi_workers {
    const wb_allocator *allocator;
    uint32_t thread_count; // The caller included; at least 1.
    uint32_t spin_count;
    struct wbi_crew *crew;
} wbi_workers;

// Starts the threads unless they are running.
wb_status wbi_workers_start(wbi_workers *workers);

// Runs every job once and returns when all are done. Without started threads the caller runs them all.
void wbi_workers_run(wbi_workers *workers, uint32_t job_count, wbi_job_fn job, void *user);

void wbi_workers_stop(wbi_workers *workers);

#endif
