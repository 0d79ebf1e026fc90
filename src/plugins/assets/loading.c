// Loads, from their asking to their delivery. Loaders and release functions may call back, so an asset is `finishing`
// while its own run, which keeps it alive, and is looked up anew after any others.
#include "plugins/assets/plugin.h"

#include <stdio.h>

static wb_status check_idle(const wbi_asset *asset) {
    if (!asset->finishing) return WB_OK;
    return wbi_fail(WB_ERROR_CYCLE, "the asset \"%s\" is in the middle of its own loader: break the cycle",
                    wbi_asset_path(asset));
}

wb_status wbi_asset_outcome(const wbi_asset *asset) {
    if (asset->failure == WB_OK) return WB_OK;
    const char *cause = asset->message ? asset->message : wbi_status_name(asset->failure);
    char subject[WBI_MESSAGE_SIZE];
    (void)snprintf(subject, sizeof subject, "the asset \"%s\"", wbi_asset_path(asset));
    if (strncmp(cause, subject, strlen(subject)) == 0) return wbi_fail(asset->failure, "%s", cause);
    return wbi_fail(asset->failure, "%s: %s", subject, cause);
}

static wb_status tell(const wbi_assets *self, const wbi_asset *asset) {
    wb_world world = wb_app_world(self->service.app);
    wbi_asset_event event = {asset->handle, asset->version};
    wb_status status = wb_string_assign(world, &event.path, wbi_asset_path(asset), WB_TERMINATED);
    if (status == WB_OK && wbi_asset_outcome(asset) != WB_OK)
        status = wb_string_assign(world, &event.error, wbi_error_message(), WB_TERMINATED);
    if (status == WB_OK) status = wb_event_send(world, self->event, &event, 1);
    wb_value_release(world, self->event, &event);
    if (status == WB_OK) return WB_OK;
    return wbi_fail(WB_PARTIAL_CASCADE, "the event of the asset \"%s\" was lost: %s", wbi_asset_path(asset),
                    wbi_error_message());
}

// Does the rest of a job that is held, gives the asset its outcome, and destroys it.
static void finish(wbi_assets *self, wbi_asset *asset, wbi_job *job) {
    const wb_allocator *allocator = &self->service.allocator;
    asset->finishing = true;
    wbi_job_finish(job, allocator);
    wbi_free(allocator, asset->message);
    asset->failure = job->failure.status;
    asset->message = asset->failure == WB_OK ? NULL : wbi_assets_copy_text(self, job->failure.message);
    if (asset->failure == WB_OK) {
        wbi_content *former = asset->content;
        asset->content = job->content;
        asset->version++;
        job->content = former;
    }
    wbi_job_destroy(job, allocator);
    asset->finishing = false;
}

// Parts an asset from its job in the background, which is still listed.
static wbi_job *detach(wbi_assets *self, wbi_asset *asset) {
    wbi_job *job = asset->job;
    if (!job) return NULL;
    asset->job = NULL;
    job->asset = NULL;
    self->waiting--;
    return job;
}

// The job is dropped at the next delivery. This runs no callback.
static void cancel(wbi_assets *self, wbi_asset *asset) {
    wbi_job *job = detach(self, asset);
    if (job) wbi_porter_take(&self->porter, job, false);
}

static wb_status deliver(wbi_assets *self, wbi_job *job) {
    wbi_asset *asset = job->asset;
    wbi_porter_take(&self->porter, job, true);
    wbi_chain_remove(&self->jobs, &job->order);
    if (!asset) {
        wbi_job_destroy(job, &self->service.allocator);
        return WB_OK;
    }
    finish(self, asset, detach(self, asset));
    return tell(self, asset);
}

static wbi_job *new_job(const wbi_assets *self) {
    wbi_job *job = wbi_alloc_zero(&self->service.allocator, sizeof *job);
    if (job) job->app = self->service.app;
    return job;
}

// It takes the job over. For the background, the porter has started.
static void begin(wbi_assets *self, wbi_asset *asset, wbi_job *job, bool in_background) {
    cancel(self, asset);
    job->loader = wbi_loader_retain(wbi_assets_loader_of(self, wbi_asset_path(asset)));
    if (!in_background) {
        finish(self, asset, job);
        return;
    }
    self->asked = self->waiting++ ? self->asked + 1 : 1;
    asset->job = job;
    job->asset = asset;
    wbi_chain_append(&self->jobs, &job->order);
    wbi_porter_give(&self->porter, job);
}

wb_status wbi_asset_reload(wbi_assets *self, wbi_asset *asset, bool in_background) {
    WBI_TRY(check_idle(asset));
    if (in_background) WBI_TRY(wbi_porter_start(&self->porter));
    wbi_job *job = new_job(self);
    if (!job) return WB_ERROR_MEMORY;
    job->path = wbi_arena_text(&job->texts, &self->service.allocator, wbi_asset_path(asset));
    wb_status status = job->path ? wbi_assets_locate(self, &job->texts, job->path, &job->file) : WB_ERROR_MEMORY;
    if (status == WB_OK) status = wbi_asset_set_key(self, asset, WBI_BY_FILE, job->file);
    if (status != WB_OK) wbi_error_keep(&job->failure);
    begin(self, asset, job, in_background);
    if (in_background) return WB_OK;
    return asset->failure == WB_OK ? tell(self, asset) : wbi_asset_outcome(asset);
}

wb_status wbi_asset_wait(wbi_assets *self, wbi_asset *asset) {
    WBI_TRY(check_idle(asset));
    wb_status status = asset->job ? deliver(self, asset->job) : WB_OK;
    return asset->failure == WB_OK ? status : wbi_asset_outcome(asset);
}

static wb_status share(wbi_assets *self, wbi_asset *asset, bool in_background) {
    bool is_usable = asset->content && !asset->content->evicted;
    if (is_usable && !asset->job) return WB_OK;
    WBI_TRY(check_idle(asset));
    if (!asset->job) return wbi_asset_reload(self, asset, in_background);
    if (in_background) return WB_OK;
    wb_status status = wbi_asset_wait(self, asset);
    return is_usable && status < WB_OK && asset->failure != WB_ERROR_CALLBACK ? WB_OK : status;
}

static wb_status load_new(wbi_assets *self, wbi_job *job, bool in_background, wbi_asset **asset) {
    wb_status status = in_background ? wbi_porter_start(&self->porter) : WB_OK;
    if (status == WB_OK) status = wbi_asset_create(self, job, asset);
    if (status != WB_OK) {
        wbi_job_destroy(job, &self->service.allocator);
        return status;
    }
    begin(self, *asset, job, in_background);
    status = wbi_asset_outcome(*asset);
    if (status != WB_OK) wbi_asset_destroy(self, *asset);
    return status;
}

wb_status wbi_assets_load(wbi_assets *self, const char *path, bool in_background, uint64_t *handle) {
    wbi_job *job = new_job(self);
    if (!job) return WB_ERROR_MEMORY;
    wbi_asset *asset;
    wb_status status = wbi_asset_find(self, path, job, &asset);
    if (status != WB_OK || asset) wbi_job_destroy(job, &self->service.allocator);
    if (status != WB_OK) return status;
    status = asset ? share(self, asset, in_background) : load_new(self, job, in_background, &asset);
    if (status < WB_OK || !asset) return status;
    asset->references++;
    *handle = asset->handle;
    return status;
}

wb_status wbi_asset_release(wbi_assets *self, wbi_asset *asset) {
    if (asset->references <= 1) WBI_TRY(check_idle(asset));
    if (--asset->references) return WB_OK;
    cancel(self, asset);
    wbi_asset_destroy(self, asset);
    return WB_OK;
}

wb_status wbi_assets_deliver(wbi_assets *self, bool all) {
    wbi_error failure = {0};
    while (self->jobs.first) {
        wbi_job *job = WBI_CONTAINER(self->jobs.first, wbi_job, order);
        if (!all && !wbi_porter_is_done(&self->porter, job)) break;
        const wbi_asset *asset = job->asset;
        if (deliver(self, job) != WB_OK) wbi_error_keep(&failure);
        // A file that cannot be read is news. A callback that fails is a failure of the frame, as everywhere.
        if (!asset || asset->failure == WB_OK || (!all && asset->failure != WB_ERROR_CALLBACK)) continue;
        wbi_asset_outcome(asset);
        wbi_error_format(WB_PARTIAL_CALLBACK, "%s", wbi_error_message());
        wbi_error_keep(&failure);
    }
    return wbi_error_raise(&failure);
}

void wbi_assets_clear(wbi_assets *self) {
    wbi_porter_stop(&self->porter);
    for (wbi_node *node = self->all.first; node; node = node->next) detach(self, WBI_CONTAINER(node, wbi_asset, node));
    wbi_assets_deliver(self, true);
    while (self->all.last) wbi_asset_destroy(self, WBI_CONTAINER(self->all.last, wbi_asset, node));
}
