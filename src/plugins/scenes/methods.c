// The reflected methods of the resource "wb.SceneManager".
#include "plugins/scenes/plugin.h"

#include "base/descriptor.h"

static wb_status add_snapshot(const wbi_scenes *self, const char *name, const wb_argument *data) {
    if (!data->count) return wbi_fail(WB_ERROR_ARGUMENT, "the snapshot of the scene '%s' is empty", name);
    return wb_level_add(self->service.app,
                        &(wb_level_desc){sizeof(wb_level_desc), name, .data = data->data, .size = data->count});
}

static wb_status add_file(const wbi_scenes *self, const char *name, const char *path) {
    wb_app app = self->service.app;
    wb_argument args[] = {WB_ARGUMENT(WB_STRING, path), WB_ARGUMENT(WB_STRING, NULL)};
    WBI_TRY(wb_method_call(app, wb_type_find(wb_app_world(app), "wb.Assets"), "locate", args, WB_COUNT(args)));
    return wb_level_add(app, &(wb_level_desc){sizeof(wb_level_desc), name, .path = args[1].data});
}

#define REQUEST(method, action)                                                                                        \
    static wb_status method(wbi_scenes *self, const char *scene) {                                                     \
        return wbi_scenes_request(self, action, scene);                                                                \
    }
REQUEST(load, WBI_SCENE_LOAD)
REQUEST(load_additive, WBI_SCENE_ADD)
REQUEST(reload, WBI_SCENE_RELOAD)
REQUEST(unload, WBI_SCENE_UNLOAD)
REQUEST(put_to_sleep, WBI_SCENE_SLEEP)
REQUEST(wake, WBI_SCENE_WAKE)
REQUEST(set_active, WBI_SCENE_ACTIVATE)

static wb_status switch_to(wbi_scenes *self, const char *scene, uint8_t keep) {
    return wbi_scenes_request(self, keep ? WBI_SCENE_SWITCH_AND_KEEP : WBI_SCENE_SWITCH, scene);
}

static wb_status status(wbi_scenes *self, const char *scene, int32_t *result) {
    wbi_service_sync(&self->service);
    *result = (int32_t)wbi_scene_status(self, wbi_scene_find(self, scene).cluster);
    return WB_OK;
}

static wb_status active(wbi_scenes *self, const char **scene) {
    wbi_service_sync(&self->service);
    *scene = wbi_scenes_text(self, wbi_scene_find(self, "").name);
    return WB_OK;
}

static wb_status loaded(wbi_scenes *self, wb_argument *scenes) {
    wbi_service_sync(&self->service);
    uint32_t count;
    const wbi_scene_record *records = wbi_scenes_list(self, &count);
    WBI_TRY(wbi_array_reserve(&self->service.allocator, &self->listed, count));
    self->listed.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t state = wbi_scene_status(self, records[i].cluster);
        const wbi_scene_info info = {records[i], state == WBI_SCENE_ASLEEP};
        if (state != WBI_SCENE_ABSENT) wbi_array_push(&self->listed, info);
    }
    scenes->data = self->listed.items;
    scenes->count = self->listed.count;
    return WB_OK;
}

static wb_status pending(wbi_scenes *self, uint32_t *count) {
    wbi_service_sync(&self->service);
    *count = wbi_scenes_waiting(self);
    return WB_OK;
}

static wb_status cluster(wbi_scenes *self, const char *scene, uint32_t *result) {
    wbi_service_sync(&self->service);
    wbi_scene_record record;
    WBI_TRY(wbi_scene_get(self, scene, &record));
    *result = record.cluster;
    return WB_OK;
}

static wb_status scene_of(wbi_scenes *self, wb_entity entity, const char **scene) {
    wbi_service_sync(&self->service);
    wb_entity_info info = {sizeof info};
    WBI_TRY(wb_entity_describe(self->service.world, entity, &info));
    uint32_t count;
    const wbi_scene_record *records = wbi_scenes_list(self, &count);
    for (uint32_t i = 0; i < count && info.cluster; i++) {
        if (records[i].cluster == info.cluster) *scene = wbi_scenes_text(self, records[i].name);
    }
    return WB_OK;
}

static wb_status read_components(const wb_argument *given, wb_type *types, const void **values) {
    for (uint32_t i = 0; i < given->count; i++) {
        wb_override one;
        WBI_TRY(wbi_descriptor_read_at(wb_override, &one, given->data, i));
        if (one.member || one.stride || (one.field && *one.field))
            return wbi_fail(WB_ERROR_ARGUMENT,
                            "item %u of `components` is no single, whole value: only a prefab takes those", i);
        types[i] = one.type;
        values[i] = one.values;
    }
    return WB_OK;
}

static wb_status spawn(wbi_scenes *self, const wb_argument *components, const char *scene, wb_entity *entity) {
    wb_place place = {sizeof place};
    WBI_TRY(cluster(self, scene, &place.cluster));
    const void **values = (const void **)wbi_alloc(&self->service.allocator,
                                                   (components->count + 1) * (sizeof(void *) + sizeof(wb_type)));
    if (!values) return WB_ERROR_MEMORY;
    wb_type *types = (wb_type *)(values + components->count);
    wb_status outcome = read_components(components, types, values);
    if (outcome == WB_OK)
        outcome = wb_spawn(self->service.world, &place, types, values, (uint32_t)components->count, entity);
    wbi_free(&self->service.allocator, (const void *)values);
    return outcome;
}

#define NAME WB_ARG("name", WB_STRING, 0)
#define URL                                                                                                            \
    WB_ARG("scene", WB_STRING, 0, .doc = "A level's name, perhaps with options, as in \"arena?mode=ctf#north\".")
#define SCENE WB_ARG("scene", WB_STRING, WB_ARG_OPTIONAL, .doc = "By default, the active one.")
#define NAME_RESULT WB_ARG("scene", WB_STRING, WB_ARG_RESULT)

WBI_PARAMS(snapshot, NAME, WB_ARG("data", WB_U8, WB_ARG_BUFFER));
WBI_PARAMS(file, NAME, WB_ARG("path", WB_STRING, 0, .doc = "Under a root of Assets."));
WBI_PARAMS(one_url, URL);
WBI_PARAMS(one_scene, SCENE);
WBI_PARAMS(one_name, WB_ARG("scene", WB_STRING, 0));
WBI_PARAMS(switching, URL,
           WB_ARG("keep", WB_BOOL, WB_ARG_OPTIONAL,
                  .doc = "Put the scene that was active to sleep, and do not unload it."));
WBI_PARAMS(travelling, URL,
           WB_ARG("seamless", WB_BOOL, WB_ARG_OPTIONAL,
                  .doc = "Read its snapshot on another thread, while frames go on."));
WBI_PARAMS(status_result, WB_ARG("scene", WB_STRING, 0),
           WB_ARG("status", 0, WB_ARG_RESULT, .type_name = "wb.SceneStatus"));
WBI_PARAMS(name_result, NAME_RESULT);
WBI_PARAMS(list_result, WB_ARG("scenes", 0, WB_ARG_RESULT | WB_ARG_BUFFER, .type_name = "wb.SceneInfo"));
WBI_PARAMS(count_result, WB_ARG("count", WB_U32, WB_ARG_RESULT));
WBI_PARAMS(cluster_result, SCENE, WB_ARG("cluster", WB_U32, WB_ARG_RESULT));
WBI_PARAMS(owner_result, WB_ARG("entity", WB_ENTITY, 0), NAME_RESULT);
WBI_PARAMS(spawning, WB_ARG("components", 0, WB_ARG_OVERRIDES), SCENE, WB_ARG("entity", WB_ENTITY, WB_ARG_RESULT));

static const wb_method_desc methods[] = {
    WBI_METHOD(add_snapshot, snapshot, "Adds a level from a snapshot's bytes. Every level of the app is a scene."),
    WBI_METHOD(add_file, file, "Adds a level from a snapshot file, which is read at each load."),
    WBI_METHOD(load, one_url, "Builds a scene anew as the active one, and unloads all others."),
    WBI_METHOD(load_additive, one_url, "Loads a scene beside the others, or wakes it."),
    WBI_METHOD(switch_to, switching, "Loads or wakes a scene in place of the active one. Other scenes stay."),
    WBI_METHOD(reload, one_scene, "Builds a loaded scene anew."),
    WBI_METHOD(unload, one_scene, "Destroys a scene's entities, if it is loaded."),
    WB_METHOD("sleep", put_to_sleep, one_scene, "Hides a scene's entities from queries, and keeps them as they are."),
    WBI_METHOD(wake, one_scene, "Ends a scene's sleep."),
    WBI_METHOD(set_active, one_name, "Makes a loaded scene the active one."),
    WB_METHOD("travel", wbi_scenes_travel, travelling, "Travels to a new world, whose one scene is this."),
    WBI_READER(status, status_result, "Whether a scene is loaded, and awake."),
    WBI_READER(active, name_result, "The name of the active scene, or an empty text."),
    WBI_READER(loaded, list_result, "The loaded scenes, oldest first."),
    WBI_READER(pending, count_result, "How many requests wait for the next frame."),
    WBI_READER(cluster, cluster_result, "The cluster of a loaded scene. What is spawned in it belongs to the scene."),
    WBI_READER(scene_of, owner_result, "The name of an entity's scene, or an empty text."),
    WBI_METHOD(spawn, spawning, "Creates an entity in a scene."),
};

wb_resource_desc wbi_scenes_describe(wb_type resource) {
    return (wb_resource_desc){sizeof(wb_resource_desc), resource, .methods = methods, .method_count = WB_COUNT(methods),
                              .doc = "Loads the app's levels into its world as scenes. A change that is asked for "
                                     "during a frame happens when the next begins."};
}
