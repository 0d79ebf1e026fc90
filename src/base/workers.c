// A pool of threads that share numbered jobs with their caller.
//
// A worker joins a round only while it is open, under the monitor, and the caller waits only for those that joined.
// So a worker that is slow to wake delays no one.
#include "base/workers.h"

typedef struct worker {
    struct wbi_crew *crew;
    wbi_thread *thread;
    uint32_t number;
} worker;

typedef struct wbi_crew {
    wbi_monitor *monitor;
    uint64_t process;
    uint32_t spin_count;
    uint32_t round;    // Atomic. Changes when there is something to look at.
    uint32_t joined;   // Atomic. Workers inside the current round.
    uint32_t next_job; // Atomic.
    bool open, stopping;
    uint32_t job_count;
    wbi_job_fn job;
    void *user;
    uint32_t worker_count;
    worker workers[];
} wbi_crew;

static void take_jobs(wbi_crew *crew, uint32_t number) {
    for (uint32_t job; (job = wbi_atomic_add32(&crew->next_job, 1)) < crew->job_count;)
        crew->job(crew->user, job, number);
}

static void work(void *user) {
    const worker *self = user;
    wbi_crew *crew = self->crew;
    for (uint32_t seen = 0;;) {
        for (uint32_t i = 0; i < crew->spin_count && wbi_atomic_load32(&crew->round) == seen; i++) wbi_thread_pause();
        wbi_monitor_lock(crew->monitor);
        while (wbi_atomic_load32(&crew->round) == seen) wbi_monitor_wait(crew->monitor);
        seen = wbi_atomic_load32(&crew->round);
        bool stopping = crew->stopping;
        bool joins = crew->open;
        if (joins) wbi_atomic_add32(&crew->joined, 1);
        wbi_monitor_unlock(crew->monitor);
        if (stopping) return;
        if (!joins) continue;
        take_jobs(crew, self->number);
        wbi_monitor_lock(crew->monitor);
        if (wbi_atomic_add32(&crew->joined, UINT32_MAX) == 1) wbi_monitor_wake_all(crew->monitor);
        wbi_monitor_unlock(crew->monitor);
    }
}

static void announce(wbi_crew *crew, bool *flag) {
    wbi_monitor_lock(crew->monitor);
    *flag = true;
    wbi_atomic_add32(&crew->round, 1);
    wbi_monitor_wake_all(crew->monitor);
    wbi_monitor_unlock(crew->monitor);
}

wb_status wbi_workers_start(wbi_workers *workers) {
    if (workers->crew && workers->crew->process != wbi_process_id()) wbi_workers_stop(workers);
    if (workers->crew || workers->thread_count < 2) return WB_OK;
    uint32_t wanted = workers->thread_count - 1;
    wbi_crew *crew = wbi_alloc_zero(workers->allocator, sizeof *crew + wanted * sizeof(worker));
    if (!crew) return WB_ERROR_MEMORY;
    workers->crew = crew;
    crew->process = wbi_process_id();
    crew->spin_count = workers->spin_count;
    crew->monitor = wbi_monitor_create(workers->allocator);
    while (crew->monitor && crew->worker_count < wanted) {
        worker *next = &crew->workers[crew->worker_count];
        *next = (worker){crew, NULL, crew->worker_count + 1};
        next->thread = wbi_thread_start(workers->allocator, work, next);
        if (!next->thread) break;
        crew->worker_count++;
    }
    if (crew->worker_count == wanted) return WB_OK;
    wbi_workers_stop(workers);
    return WB_ERROR_MEMORY;
}

void wbi_workers_run(wbi_workers *workers, uint32_t job_count, wbi_job_fn job, void *user) {
    wbi_crew *crew = workers->crew;
    if (!crew || job_count < 2) {
        for (uint32_t i = 0; i < job_count; i++) job(user, i, 0);
        return;
    }
    crew->job_count = job_count;
    crew->job = job;
    crew->user = user;
    wbi_atomic_store32(&crew->next_job, 0);
    announce(crew, &crew->open);
    take_jobs(crew, 0);
    for (uint32_t i = 0; i < crew->spin_count && wbi_atomic_load32(&crew->joined); i++) wbi_thread_pause();
    wbi_monitor_lock(crew->monitor);
    crew->open = false;
    while (wbi_atomic_load32(&crew->joined)) wbi_monitor_wait(crew->monitor);
    wbi_monitor_unlock(crew->monitor);
}

void wbi_workers_stop(wbi_workers *workers) {
    wbi_crew *crew = workers->crew;
    if (!crew) return;
    if (crew->process == wbi_process_id()) {
        if (crew->worker_count) announce(crew, &crew->stopping);
        for (uint32_t i = 0; i < crew->worker_count; i++) wbi_thread_join(crew->workers[i].thread, workers->allocator);
        wbi_monitor_destroy(crew->monitor, workers->allocator);
    } else { // In a forked child the threads are gone, and one of them may hold the monitor.
        for (uint32_t i = 0; i < crew->worker_count; i++) wbi_free(workers->allocator, crew->workers[i].thread);
        wbi_free(workers->allocator, crew->monitor);
    }
    wbi_free(workers->allocator, crew);
    workers->crew = NULL;
}
