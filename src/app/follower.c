// Observers that follow an app. Each world gets an observer of its own, and the current one has the user's handle.
#include "app/follower.h"

#include "app/app.h"
#include "app/worlds.h"

// One observer in one world, which frees it. It may outlast its follower.
typedef struct post {
    struct follower *follower; // NULL once that has let go.
    wbi_spec *spec;
    wb_world world;
    wb_observer handle;
} post;

typedef struct follower {
    wbi_part part;
    post *current, *next;
} follower;

static wb_status relay(void *user, const wb_notice *notice) {
    const post *self = user;
    if (!self->follower || self->follower->part.removed_at) return WB_OK;
    return ((const wb_observer_desc *)self->spec->kept)->callback(self->spec->user, notice);
}

static void release_post(void *user) {
    post *self = user;
    follower *owner = self->follower;
    wbi_spec *spec = self->spec;
    if (owner && owner->next == self) owner->next = NULL;
    if (owner && owner->current == self) { // The user destroyed the observer.
        wbi_app *app = owner->part.app;
        owner->current = NULL;
        owner->part.irrevocable = true;
        wbi_app_enter(app);
        wbi_part_remove(&owner->part);
        wbi_app_leave(app, WB_OK);
    }
    wbi_free(&spec->allocator, self);
    wbi_spec_drop(spec);
}

static void leave_post(post **place) {
    post *left = *place;
    if (!left) return;
    *place = NULL;
    left->follower = NULL;
    wb_observer_destroy(left->handle);
}

static wb_status take_post(follower *self, wb_world world, post **place) {
    wbi_spec *spec = self->part.spec;
    post *made = wbi_alloc(&spec->allocator, sizeof *made);
    if (!made) return WB_ERROR_MEMORY;
    *made = (post){self, spec, world, 0};
    wb_observer_desc desc = *(const wb_observer_desc *)spec->kept;
    desc.callback = desc.callback ? relay : NULL;
    desc.user = made;
    desc.release = release_post;
    desc.guest = 0;
    wb_status status = wb_observer_create(world, &desc, &made->handle);
    if (status != WB_OK) {
        wbi_free(&spec->allocator, made);
        return status;
    }
    wbi_spec_hold(spec);
    *place = made;
    return WB_OK;
}

static wb_status prepare_follower(wbi_part *part, wb_world next) {
    follower *self = (follower *)part;
    leave_post(&self->next);
    WBI_TRY(take_post(self, next, &self->next));
    return wb_observer_set_enabled(self->next->handle, wb_observer_is_enabled(self->current->handle));
}

static wb_status move_follower(wbi_part *part) {
    follower *self = (follower *)part;
    if (self->current->world == part->app->world) return WB_OK;
    if (!self->next || self->next->world != part->app->world) WBI_TRY(prepare_follower(part, part->app->world));
    post *old = self->current;
    wb_observer_set_enabled(self->next->handle, wb_observer_is_enabled(old->handle));
    wbi_worlds_swap_observers(&old->handle, &self->next->handle);
    self->current = self->next;
    self->next = NULL;
    leave_post(&old);
    return WB_OK;
}

static void close_follower(wbi_part *part) {
    leave_post(&((follower *)part)->current);
    leave_post(&((follower *)part)->next);
}

static wb_status share_follower(const wbi_part *part, wbi_app *play);

static const wbi_part_sort follower_sort = {
    .share = share_follower, .prepare = prepare_follower, .follow = move_follower, .close = close_follower};

static wb_status install(wbi_app *app, wbi_spec *spec, wb_observer *observer) {
    follower *made = wbi_part_create(app, &follower_sort, sizeof *made, spec);
    if (!made) return WB_ERROR_MEMORY;
    wb_status status = take_post(made, app->world, &made->current);
    if (status != WB_OK) {
        wbi_part_discard(&made->part);
        return status;
    }
    wbi_part_add(&made->part, NULL);
    *observer = made->current->handle;
    return WB_OK;
}

static wb_status share_follower(const wbi_part *part, wbi_app *play) {
    // Nobody would have the handle to drain a queue.
    if (!((const wb_observer_desc *)part->spec->kept)->callback) return WB_OK;
    wb_observer observer;
    WBI_TRY(install(play, part->spec, &observer));
    return wb_observer_set_enabled(observer, wb_observer_is_enabled(((const follower *)part)->current->handle));
}

wb_status wbi_follower_add(wbi_app *app, const wb_observer_desc *desc, wb_observer *observer) {
    wbi_spec *spec;
    WBI_TRY(wbi_spec_create(&app->allocator, NULL, desc->user, desc->guest, sizeof *desc, &spec));
    wb_observer_desc *kept = spec->kept;
    *kept = *desc;
    kept->struct_size = sizeof *kept;
    wb_status status = wbi_spec_keep_query(spec, &kept->query);
    if (status == WB_OK) status = install(app, spec, observer);
    if (status == WB_OK) spec->release = desc->release;
    wbi_spec_drop(spec);
    return status;
}
