// Jobs, each the loading of one file, and the porter: the thread that does them in the background, one at a time.
#ifndef WBI_PLUGINS_ASSETS_PORTER_H
#define WBI_PLUGINS_ASSETS_PORTER_H

#include "plugins/assets/loader.h"

typedef enum wbi_job_state { WBI_JOB_HELD, WBI_JOB_QUEUED, WBI_JOB_RUNNING, WBI_JOB_DONE } wbi_job_state;

typedef struct wbi_job {
    struct wbi_asset *asset; // NULL once no one wants the result. The porter touches neither this nor `order`.
    wbi_node order;
    wbi_node queue;
    wbi_job_state state; // While it is queued or running, the rest is the porter's.
    wb_app app;
    wbi_arena texts;
    const char *path, *file;
    wbi_loader *loader;
    wbi_content *content; // NULL until the file is read.
    bool converted;       // The loader has run.
    wbi_error failure;
} wbi_job;

// Does what is left of a job that is held, on this thread. Its outcome is in `failure`.
void wbi_job_finish(wbi_job *job, const wb_allocator *allocator);
void wbi_job_destroy(wbi_job *job, const wb_allocator *allocator);

// All zeros but `allocator` is one that has not started.
typedef struct wbi_porter {
    const wb_allocator *allocator;
    wbi_thread *thread;
    uint64_t process; // The one that has the thread.
    wbi_monitor *monitor;
    wbi_chain queue; // These three, and the states of jobs, are under the monitor.
    wbi_job *running;
    bool stopping;
} wbi_porter;

// Starts the thread if there is none. After this, wbi_porter_give cannot fail.
wb_status wbi_porter_start(wbi_porter *porter);
void wbi_porter_give(wbi_porter *porter, wbi_job *job);

// Whether the porter has nothing more to do for a job.
bool wbi_porter_is_done(wbi_porter *porter, const wbi_job *job);

// Takes a job back, so that it is held. If it is running, this waits if it may, and otherwise gives false.
bool wbi_porter_take(wbi_porter *porter, wbi_job *job, bool may_wait);

// Waits for the job that is running. Every job is then held or done.
void wbi_porter_stop(wbi_porter *porter);

#endif
