// When an action happens: at once between frames, and otherwise when the next frame begins.
#include "plugins/scenes/plugin.h"

#include <stdio.h>

// Scenes may ask for further scenes while they are built. Beyond this many, the rest wait for another frame.
enum { MOST_IN_A_ROW = 256 };

static wb_status check_level(const wbi_scenes *self, const char *url) {
    const wb_allocator *allocator = &self->service.allocator;
    size_t length = wbi_scene_name_length(url);
    uint32_t count;
    WBI_TRY(wb_level_list(self->service.app, NULL, 0, &count));
    const char **names = (const char **)wbi_alloc(allocator, ((uint64_t)count + 1) * sizeof *names);
    if (!names) return WB_ERROR_MEMORY;
    wb_level_list(self->service.app, names, count, &count);
    while (count && (strncmp(names[count - 1], url, length) != 0 || names[count - 1][length])) count--;
    wbi_free(allocator, (const void *)names);
    if (count) return WB_OK;
    return wbi_fail(WB_ERROR_MISSING,
                    "there is no scene '%.*s': add it as a level of the app, or from a file or a snapshot",
                    (int)WBI_MIN(length, WB_MAX_NAME), url);
}

static const wbi_scene_request *list_requests(const wbi_scenes *self, uint32_t *count) {
    const wbi_scene_state *state = wb_resource_get(self->service.world, self->types[WBI_SCENES_STATE]);
    *count = 0;
    return state->requests ? wb_list_items(self->service.world, state->requests, self->types[WBI_SCENES_REQUEST], count)
                           : NULL;
}

uint32_t wbi_scenes_waiting(const wbi_scenes *self) {
    uint32_t count;
    return list_requests(self, &count) ? count : 0;
}

static wb_status enqueue(const wbi_scenes *self, wbi_scene_action action, const char *scene) {
    wb_world world = self->service.world;
    wb_type type = self->types[WBI_SCENES_REQUEST];
    uint32_t count;
    const wbi_scene_request *waiting = list_requests(self, &count);
    // Each fixed step of a frame may see the same reason to ask.
    if (waiting && waiting[count - 1].action == action &&
        strcmp(wbi_scenes_text(self, waiting[count - 1].scene), scene) == 0)
        return WB_OK;
    wbi_scene_request request = {.action = action};
    wbi_scene_state next = {0};
    wb_status status = wb_string_assign(world, &request.scene, scene, WB_TERMINATED);
    if (status == WB_OK)
        status = wb_value_copy(world, self->types[WBI_SCENES_STATE], &next,
                               wb_resource_get(world, self->types[WBI_SCENES_STATE]));
    if (status == WB_OK) status = wb_list_insert(world, &next.requests, type, WB_LIST_END, &request, 1);
    // Through the app, which refuses it while a travel builds the next world. The request would go with this one.
    if (status == WB_OK) status = wb_app_resource_set(self->service.app, self->types[WBI_SCENES_STATE], &next);
    wb_value_release(world, self->types[WBI_SCENES_STATE], &next);
    wb_value_release(world, type, &request);
    return status;
}

// Its failure is kept in `failure`. A failure of its own means that the request still waits.
static wb_status serve_first(wbi_scenes *self, const wbi_scene_request *first, wbi_error *failure) {
    wb_world world = self->service.world;
    wbi_scene_request request;
    WBI_TRY(wb_value_copy(world, self->types[WBI_SCENES_REQUEST], &request, first));
    wbi_scene_state *state = wb_resource_mut(world, self->types[WBI_SCENES_STATE]);
    wb_status status = wb_list_remove(world, &state->requests, 0, 1);
    wb_status outcome = WB_OK;
    if (status == WB_OK)
        outcome = wbi_scenes_act(self, (wbi_scene_action)WBI_MIN(request.action, WBI_SCENE_ACTION_COUNT),
                                 wbi_scenes_text(self, request.scene));
    wbi_error cause = {0};
    if (outcome != WB_OK) {
        wbi_error_format(WB_PARTIAL_CALLBACK, "%s", wbi_error_message());
        wbi_error_keep(&cause);
        wbi_error_keep(failure);
    }
    if (outcome < WB_OK) wbi_scenes_tell(self, WBI_SCENE_FAILED, wbi_scenes_text(self, request.scene), cause.message);
    wb_value_release(world, self->types[WBI_SCENES_REQUEST], &request);
    return status;
}

wb_status wbi_scenes_serve(wbi_scenes *self) {
    uint32_t count;
    if (self->busy || !list_requests(self, &count)) return WB_OK;
    wbi_error failure = {0};
    for (uint64_t left = (uint64_t)count + MOST_IN_A_ROW; left; left--) {
        const wbi_scene_request *first = list_requests(self, &count);
        if (!first) break;
        if (serve_first(self, first, &failure) == WB_OK) continue;
        return wbi_fail(WB_PARTIAL_CALLBACK, "a request for a scene has to wait: %s", wbi_error_message());
    }
    return wbi_error_raise(&failure);
}

wb_status wbi_scenes_request(wbi_scenes *self, wbi_scene_action action, const char *scene) {
    wbi_service_sync(&self->service);
    bool builds = action < WBI_SCENE_RELOAD;
    if (builds || (*scene && !wbi_scene_find(self, scene).cluster)) WBI_TRY(check_level(self, scene));
    wb_app_info app = {.struct_size = sizeof app};
    wb_world_info world = {.struct_size = sizeof world};
    WBI_TRY(wb_app_describe(self->service.app, &app));
    WBI_TRY(wb_world_describe(self->service.world, &world));
    if (app.in_frame || world.in_callback || self->busy || wbi_scenes_waiting(self))
        return enqueue(self, action, scene);
    WBI_TRY(wbi_scenes_act(self, action, scene));
    return wbi_scenes_serve(self);
}

wb_status wbi_scenes_travel(wbi_scenes *self, const char *scene, uint8_t seamless) {
    const wb_allocator *allocator = &self->service.allocator;
    WBI_TRY(check_level(self, scene));
    char *destination = wbi_alloc(allocator, (uint64_t)WB_MAX_URL + 1);
    if (!destination) return WB_ERROR_MEMORY;
    const wb_travel_desc desc = {sizeof desc, scene, .flags = seamless ? WB_TRAVEL_SEAMLESS : 0};
    wb_status status = wb_travel(self->service.app, &desc);
    wbi_free(allocator, status == WB_OK ? self->destination : destination);
    if (status != WB_OK) return status;
    snprintf(destination, WB_MAX_URL + 1, "%s", wb_app_url(self->service.app, WB_URL_PENDING)->text);
    self->destination = destination;
    return WB_OK;
}

wb_status wbi_scenes_arrive(void *user, const wb_app_notice *notice) {
    wbi_scenes *self = user;
    if (!self->destination) return WB_OK;
    wbi_service_sync(&self->service);
    bool is_ours = strcmp(notice->url->text, self->destination) == 0;
    const wb_url *next = wb_app_url(notice->app, WB_URL_PENDING);
    if (!next || strcmp(next->text, self->destination) != 0) {
        wbi_free(&self->service.allocator, self->destination);
        self->destination = NULL;
    }
    if (!is_ours) return WB_OK;
    if (notice->on == WB_APP_AFTER_TRAVEL) return wbi_scenes_adopt(self, notice->url->text);
    return wbi_scenes_tell(self, WBI_SCENE_FAILED, notice->url->text, notice->message);
}
