// The list of loaded scenes, which lies in the world and so is not to be trusted.
#include "plugins/scenes/plugin.h"

// Lower clusters are left to the game.
enum { FIRST_CLUSTER = 256 };

const char *wbi_scenes_text(const wbi_scenes *self, wb_string string) {
    const char *text = wb_string_text(self->service.world, string, NULL);
    return text ? text : "";
}

const wbi_scene_record *wbi_scenes_list(const wbi_scenes *self, uint32_t *count) {
    wb_world world = self->service.world;
    const wbi_scene_state *state = wb_resource_get(world, self->types[WBI_SCENES_STATE]);
    const wbi_scene_record *records =
        wb_list_items(world, self->coming ? self->coming : state->scenes, self->types[WBI_SCENES_RECORD], count);
    if (!records) *count = 0;
    return records;
}

uint32_t wbi_scene_status(const wbi_scenes *self, uint32_t cluster) {
    uint32_t state = cluster ? wb_cluster_state(self->service.world, cluster) : WB_CLUSTER_UNREGISTERED;
    if (state == WB_CLUSTER_UNREGISTERED) return WBI_SCENE_ABSENT;
    return state == WB_CLUSTER_ACTIVE ? WBI_SCENE_AWAKE : WBI_SCENE_ASLEEP;
}

// The newest comes first, so that a scene that is being built hides the one that it will replace.
wbi_scene_record wbi_scene_find(const wbi_scenes *self, const char *scene) {
    size_t length = wbi_scene_name_length(scene);
    uint32_t count;
    const wbi_scene_record *records = wbi_scenes_list(self, &count);
    while (count--) {
        const char *name = wbi_scenes_text(self, records[count].name);
        bool is_meant = *scene ? strncmp(name, scene, length) == 0 && !name[length] : records[count].active;
        if (is_meant && wbi_scene_status(self, records[count].cluster) != WBI_SCENE_ABSENT) return records[count];
    }
    return (wbi_scene_record){0};
}

wb_status wbi_scene_get(const wbi_scenes *self, const char *scene, wbi_scene_record *record) {
    *record = wbi_scene_find(self, scene);
    if (record->cluster) return WB_OK;
    if (!*scene) return wbi_fail(WB_ERROR_STATE, "no scene is active: load one, or name the one that you mean");
    return wbi_fail(WB_ERROR_STATE, "the scene '%s' is not loaded: load it first", scene);
}

// Copies the records of the scenes that are there to a new list, and appends one.
static wb_status list_with(const wbi_scenes *self, const wbi_scene_record *record, wb_list *list) {
    wb_world world = self->service.world;
    wb_type type = self->types[WBI_SCENES_RECORD];
    uint32_t count;
    const wbi_scene_record *records = wbi_scenes_list(self, &count);
    for (uint32_t i = 0; i < count; i++) {
        wbi_scene_record kept = records[i];
        if (record->active) kept.active = 0;
        if (wbi_scene_status(self, kept.cluster) != WBI_SCENE_ABSENT)
            WBI_TRY(wb_list_insert(world, list, type, WB_LIST_END, &kept, 1));
    }
    return wb_list_insert(world, list, type, WB_LIST_END, record, 1);
}

static void release_list(const wbi_scenes *self, wb_list list) {
    wb_value_release(self->service.world, self->types[WBI_SCENES_STATE], &(wbi_scene_state){list});
}

wb_status wbi_scene_reserve(wbi_scenes *self, const char *url, bool active, uint32_t *cluster) {
    wb_world world = self->service.world;
    wbi_scene_record record = {.cluster = FIRST_CLUSTER, .active = active};
    while (record.cluster <= WB_MAX_CLUSTER && wbi_scene_status(self, record.cluster) != WBI_SCENE_ABSENT)
        record.cluster++;
    if (record.cluster > WB_MAX_CLUSTER)
        return wbi_fail(WB_ERROR_FULL, "no cluster from %d up is free for a scene", FIRST_CLUSTER);
    wb_list list = 0;
    wb_status status = wb_string_assign(world, &record.name, url, (uint32_t)wbi_scene_name_length(url));
    if (status == WB_OK) status = wb_string_assign(world, &record.url, url, WB_TERMINATED);
    if (status == WB_OK) status = list_with(self, &record, &list);
    if (status == WB_OK) status = wb_cluster_register(world, record.cluster);
    wb_value_release(world, self->types[WBI_SCENES_RECORD], &record);
    if (status == WB_OK) self->coming = list;
    if (status != WB_OK) release_list(self, list);
    *cluster = record.cluster;
    return status;
}

void wbi_scene_commit(wbi_scenes *self) {
    wbi_scene_state *state = wb_resource_mut(self->service.world, self->types[WBI_SCENES_STATE]);
    release_list(self, state->scenes);
    state->scenes = self->coming;
    self->coming = 0;
}

void wbi_scene_cancel(wbi_scenes *self, uint32_t cluster) {
    wbi_error cause = {0};
    wbi_error_keep(&cause);
    release_list(self, self->coming);
    self->coming = 0;
    wb_cluster_free(self->service.world, cluster);
    wbi_error_raise(&cause);
}

wb_status wbi_scene_mark_active(const wbi_scenes *self, uint32_t cluster) {
    wbi_scene_state *state = wb_resource_mut(self->service.world, self->types[WBI_SCENES_STATE]);
    uint32_t count;
    wbi_scene_record *records =
        wb_list_mut(self->service.world, &state->scenes, self->types[WBI_SCENES_RECORD], &count);
    if (!records) return wb_last_status();
    for (uint32_t i = 0; i < count; i++) records[i].active = records[i].cluster == cluster;
    return WB_OK;
}

wb_status wbi_scene_erase(const wbi_scenes *self, uint32_t cluster) {
    wb_world world = self->service.world;
    wbi_scene_state *state = wb_resource_mut(world, self->types[WBI_SCENES_STATE]);
    uint32_t count;
    // Once a checkpoint no longer shares the list, erasing from it cannot fail.
    if (!wb_list_mut(world, &state->scenes, self->types[WBI_SCENES_RECORD], &count)) return wb_last_status();
    wb_status status = wb_cluster_free(world, cluster);
    if (wbi_scene_status(self, cluster) != WBI_SCENE_ABSENT) return status;
    wbi_error cause = {0};
    if (status != WB_OK) wbi_error_keep(&cause);
    const wbi_scene_record *records = wbi_scenes_list(self, &count);
    uint32_t index = 0;
    while (index < count && records[index].cluster != cluster) index++;
    if (index < count) wb_list_remove(world, &state->scenes, index, 1);
    return wbi_error_raise(&cause);
}

wb_status wbi_scenes_tell(const wbi_scenes *self, wbi_scene_change change, const char *scene, const char *message) {
    wb_world world = self->service.world;
    wbi_scene_event event = {(int32_t)change};
    wb_status status = wb_string_assign(world, &event.scene, scene, (uint32_t)wbi_scene_name_length(scene));
    if (status == WB_OK) status = wb_string_assign(world, &event.message, message, WB_TERMINATED);
    if (status == WB_OK) status = wb_event_send(world, self->types[WBI_SCENES_EVENT], &event, 1);
    wb_value_release(world, self->types[WBI_SCENES_EVENT], &event);
    return status;
}
