// Jobs and the porter.
#include "plugins/assets/porter.h"

#include "base/folder.h"

#include <worldbit/value.h>

static wb_status read_file(wbi_job *job, const wb_allocator *allocator) {
    wbi_content *content = job->content = wbi_alloc_zero(allocator, sizeof *content);
    if (!content) return WB_ERROR_MEMORY;
    return wbi_file_load(&content->memory, allocator, job->file, WB_MAX_VALUE_BYTES, &content->data, &content->size);
}

static void work(wbi_job *job, const wb_allocator *allocator, bool in_background) {
    wb_status status = job->failure.status;
    if (status == WB_OK && !job->content) status = read_file(job, allocator);
    if (status == WB_OK && !job->converted && (!in_background || wbi_loader_bears_threads(job->loader))) {
        job->converted = true;
        status = wbi_loader_run(job->loader, allocator, job->app, job->path, job->content, in_background);
    }
    if (status != WB_OK) wbi_error_keep(&job->failure);
}

void wbi_job_finish(wbi_job *job, const wb_allocator *allocator) {
    work(job, allocator, false);
    if (job->failure.status == WB_OK && wbi_content_claim(job->content) != WB_OK) wbi_error_keep(&job->failure);
}

void wbi_job_destroy(wbi_job *job, const wb_allocator *allocator) {
    wbi_content_destroy(job->content, allocator);
    wbi_loader_release(job->loader);
    wbi_arena_free(&job->texts, allocator);
    wbi_free(allocator, job);
}

static wbi_job *take_first(wbi_porter *porter, wbi_job_state state) {
    wbi_job *job = WBI_CONTAINER(porter->queue.first, wbi_job, queue);
    wbi_chain_remove(&porter->queue, &job->queue);
    job->state = state;
    return job;
}

static void serve(void *user) {
    wbi_porter *porter = user;
    wbi_monitor_lock(porter->monitor);
    while (!porter->stopping) {
        if (!porter->queue.first) {
            wbi_monitor_wait(porter->monitor);
            continue;
        }
        wbi_job *job = porter->running = take_first(porter, WBI_JOB_RUNNING);
        wbi_monitor_unlock(porter->monitor);
        work(job, porter->allocator, true);
        wbi_monitor_lock(porter->monitor);
        job->state = WBI_JOB_DONE;
        porter->running = NULL;
        wbi_monitor_wake_all(porter->monitor);
    }
    wbi_monitor_unlock(porter->monitor);
}

static void forget_thread(wbi_porter *porter) {
    while (porter->queue.first) take_first(porter, WBI_JOB_HELD);
    *porter = (wbi_porter){porter->allocator};
}

// In a forked child the thread is gone, perhaps with the monitor, and what it was making cannot be trusted or freed.
static bool has_thread(wbi_porter *porter) {
    if (!porter->thread || porter->process == wbi_process_id()) return porter->thread;
    wbi_job *job = porter->running;
    if (job) {
        job->state = WBI_JOB_HELD;
        job->content = NULL;
        job->converted = false;
        job->failure.status = WB_OK;
        if (job->loader) job->loader->background_calls = job->loader->lock.held = 0;
    }
    wbi_free(porter->allocator, porter->thread);
    wbi_free(porter->allocator, porter->monitor);
    forget_thread(porter);
    return false;
}

wb_status wbi_porter_start(wbi_porter *porter) {
    if (has_thread(porter)) return WB_OK;
    porter->process = wbi_process_id();
    porter->monitor = wbi_monitor_create(porter->allocator);
    if (!porter->monitor) return WB_ERROR_MEMORY;
    porter->thread = wbi_thread_start(porter->allocator, serve, porter);
    if (porter->thread) return WB_OK;
    wbi_monitor_destroy(porter->monitor, porter->allocator);
    return WB_ERROR_MEMORY;
}

void wbi_porter_give(wbi_porter *porter, wbi_job *job) {
    wbi_monitor_lock(porter->monitor);
    job->state = WBI_JOB_QUEUED;
    wbi_chain_append(&porter->queue, &job->queue);
    wbi_monitor_wake_all(porter->monitor);
    wbi_monitor_unlock(porter->monitor);
}

bool wbi_porter_is_done(wbi_porter *porter, const wbi_job *job) {
    if (!has_thread(porter)) return true;
    wbi_monitor_lock(porter->monitor);
    bool done = job->state == WBI_JOB_DONE || job->state == WBI_JOB_HELD;
    wbi_monitor_unlock(porter->monitor);
    return done;
}

bool wbi_porter_take(wbi_porter *porter, wbi_job *job, bool may_wait) {
    if (!has_thread(porter)) return true;
    wbi_monitor_lock(porter->monitor);
    while (may_wait && job->state == WBI_JOB_RUNNING) wbi_monitor_wait(porter->monitor);
    if (job->state == WBI_JOB_QUEUED) wbi_chain_remove(&porter->queue, &job->queue);
    bool taken = job->state != WBI_JOB_RUNNING;
    if (taken) job->state = WBI_JOB_HELD;
    wbi_monitor_unlock(porter->monitor);
    return taken;
}

void wbi_porter_stop(wbi_porter *porter) {
    if (!has_thread(porter)) return;
    wbi_monitor_lock(porter->monitor);
    porter->stopping = true;
    wbi_monitor_wake_all(porter->monitor);
    wbi_monitor_unlock(porter->monitor);
    wbi_thread_join(porter->thread, porter->allocator);
    wbi_monitor_destroy(porter->monitor, porter->allocator);
    forget_thread(porter);
}
