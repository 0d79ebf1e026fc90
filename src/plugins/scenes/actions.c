// What can be done to scenes. Each action has one step that may refuse, which comes first; what fails after it is
// reported, and the rest goes on. So a new scene is built before the ones that it replaces go.
#include "plugins/scenes/plugin.h"

typedef struct act {
    wbi_scenes *self;
    wbi_arena texts; // Callbacks may change the list, so names are copied.
    wbi_error failure;
} act;

typedef struct scene {
    const char *name, *url;
    uint32_t cluster;
    bool active;
} scene;

static void note(act *a, wb_status status) {
    if (status == WB_OK) return;
    wbi_error_format(status > WB_OK ? status : WB_PARTIAL_CASCADE, "%s", wbi_error_message());
    wbi_error_keep(&a->failure);
}

static void tell(act *a, wbi_scene_change change, const char *name) {
    note(a, wbi_scenes_tell(a->self, change, name, ""));
}

static wb_status hold(act *a, wbi_scene_record record, scene *held) {
    const wb_allocator *allocator = &a->self->service.allocator;
    *held = (scene){wbi_arena_text(&a->texts, allocator, wbi_scenes_text(a->self, record.name)),
                    wbi_arena_text(&a->texts, allocator, wbi_scenes_text(a->self, record.url)), record.cluster,
                    record.active};
    return held->name && held->url ? WB_OK : WB_ERROR_MEMORY;
}

static wb_status build(act *a, const char *url, bool active, uint32_t *cluster) {
    wbi_scenes *self = a->self;
    WBI_TRY(wbi_scene_reserve(self, url, active, cluster));
    wb_status status = wb_level_merge(self->service.app, url, *cluster);
    if (status < WB_OK) {
        wbi_scene_cancel(self, *cluster);
        return status;
    }
    note(a, status);
    wbi_scene_commit(self);
    tell(a, WBI_SCENE_LOADED, url);
    return WB_OK;
}

static wb_status unload(act *a, const scene *one) {
    wb_status status = wbi_scene_erase(a->self, one->cluster);
    if (wbi_scene_status(a->self, one->cluster) != WBI_SCENE_ABSENT) return status;
    note(a, status);
    tell(a, WBI_SCENE_UNLOADED, one->name);
    return WB_OK;
}

static wb_status set_awake(act *a, const scene *one, bool awake) {
    if (wbi_scene_status(a->self, one->cluster) == (awake ? WBI_SCENE_AWAKE : WBI_SCENE_ASLEEP)) return WB_OK;
    WBI_TRY(wb_cluster_set_active(a->self->service.world, one->cluster, awake));
    tell(a, awake ? WBI_SCENE_WOKE : WBI_SCENE_SLEPT, one->name);
    return WB_OK;
}

static wb_status activate(act *a, const scene *one) {
    if (one->active) return WB_OK;
    WBI_TRY(wbi_scene_mark_active(a->self, one->cluster));
    tell(a, WBI_SCENE_ACTIVATED, one->name);
    return WB_OK;
}

static void unload_others(act *a, uint32_t kept) {
    uint32_t count;
    wbi_scenes_list(a->self, &count);
    for (uint32_t i = count; i-- > 0;) {
        const wbi_scene_record *records = wbi_scenes_list(a->self, &count);
        if (i >= count || records[i].cluster == kept ||
            wbi_scene_status(a->self, records[i].cluster) == WBI_SCENE_ABSENT)
            continue;
        scene other;
        wb_status status = hold(a, records[i], &other);
        note(a, status == WB_OK ? unload(a, &other) : status);
    }
}

static wb_status load(act *a, const char *url) {
    uint32_t cluster;
    WBI_TRY(build(a, url, true, &cluster));
    unload_others(a, cluster);
    tell(a, WBI_SCENE_ACTIVATED, url);
    return WB_OK;
}

// A bare name means the scene as it is; other options mean another making of it.
static bool is_as_asked(const scene *found, const char *url) {
    return found->cluster && (!url[wbi_scene_name_length(url)] || strcmp(found->url, url) == 0);
}

static wb_status replace(act *a, const scene *found, const char *url, bool active) {
    uint32_t cluster;
    WBI_TRY(build(a, url, active, &cluster));
    if (found->cluster) note(a, unload(a, found));
    return WB_OK;
}

static wb_status switch_to(act *a, const scene *found, const char *url, bool keep) {
    scene former;
    WBI_TRY(hold(a, wbi_scene_find(a->self, ""), &former));
    bool stays = is_as_asked(found, url);
    WBI_TRY(stays ? wbi_scene_mark_active(a->self, found->cluster) : replace(a, found, url, true));
    if (stays) note(a, set_awake(a, found, true));
    if (former.cluster && !found->active) note(a, keep ? set_awake(a, &former, false) : unload(a, &former));
    if (!found->active) tell(a, WBI_SCENE_ACTIVATED, url);
    return WB_OK;
}

static wb_status perform(act *a, wbi_scene_action action, const char *url) {
    wbi_scene_record record = wbi_scene_find(a->self, url);
    if (action >= WBI_SCENE_RELOAD && action != WBI_SCENE_UNLOAD) WBI_TRY(wbi_scene_get(a->self, url, &record));
    scene found;
    WBI_TRY(hold(a, record, &found));
    switch (action) {
    case WBI_SCENE_LOAD:
        return load(a, url);
    case WBI_SCENE_ADD:
        return is_as_asked(&found, url) ? set_awake(a, &found, true) : replace(a, &found, url, found.active);
    case WBI_SCENE_SWITCH:
    case WBI_SCENE_SWITCH_AND_KEEP:
        return switch_to(a, &found, url, action == WBI_SCENE_SWITCH_AND_KEEP);
    case WBI_SCENE_RELOAD:
        return replace(a, &found, is_as_asked(&found, url) ? found.url : url, found.active);
    case WBI_SCENE_UNLOAD:
        return found.cluster ? unload(a, &found) : WB_OK;
    case WBI_SCENE_SLEEP:
    case WBI_SCENE_WAKE:
        return set_awake(a, &found, action == WBI_SCENE_WAKE);
    case WBI_SCENE_ACTIVATE:
        return activate(a, &found);
    default:
        return wbi_fail(WB_ERROR_CORRUPT, "a request for the scene '%s' has the unknown action %d", url, (int)action);
    }
}

wb_status wbi_scenes_act(wbi_scenes *self, wbi_scene_action action, const char *url) {
    act a = {self};
    self->busy = true;
    // The caller's text may be one of the list's.
    const char *own = wbi_arena_text(&a.texts, &self->service.allocator, url);
    wb_status status = own ? perform(&a, action, own) : WB_ERROR_MEMORY;
    self->busy = false;
    wbi_arena_free(&a.texts, &self->service.allocator);
    return status == WB_OK ? wbi_error_raise(&a.failure) : status;
}

wb_status wbi_scenes_adopt(wbi_scenes *self, const char *url) {
    wb_world world = self->service.world;
    uint32_t count;
    uint32_t cluster;
    wbi_scenes_list(self, &count);
    if (count) return WB_OK; // The level is a saved game, with scenes of its own.
    WBI_TRY(wbi_scene_reserve(self, url, true, &cluster));
    wbi_scene_commit(self);
    for (uint32_t chunk; wb_cluster_chunks(world, 0, &chunk, 1, &count) == WB_OK && count;)
        WBI_TRY(wb_chunk_set_cluster(world, chunk, cluster));
    WBI_TRY(wbi_scenes_tell(self, WBI_SCENE_LOADED, url, ""));
    return wbi_scenes_tell(self, WBI_SCENE_ACTIVATED, url, "");
}
