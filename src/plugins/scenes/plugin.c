// Builds the plugin "SceneManager": its types, its resources, its system and its hooks.
#include "plugins/scenes/plugin.h"

static const wb_enumerator_desc changes[] = {
    {sizeof(wb_enumerator_desc), "loaded", WBI_SCENE_LOADED},
    {sizeof(wb_enumerator_desc), "unloaded", WBI_SCENE_UNLOADED},
    {sizeof(wb_enumerator_desc), "slept", WBI_SCENE_SLEPT},
    {sizeof(wb_enumerator_desc), "woke", WBI_SCENE_WOKE},
    {sizeof(wb_enumerator_desc), "activated", WBI_SCENE_ACTIVATED, "It became the active scene."},
    {sizeof(wb_enumerator_desc), "failed", WBI_SCENE_FAILED,
     "A request that had waited, or a travel, changed nothing."}};
static const wb_enumerator_desc statuses[] = {{sizeof(wb_enumerator_desc), "unloaded", WBI_SCENE_ABSENT},
                                              {sizeof(wb_enumerator_desc), "awake", WBI_SCENE_AWAKE},
                                              {sizeof(wb_enumerator_desc), "asleep", WBI_SCENE_ASLEEP}};

#define RECORD_FIELDS                                                                                                  \
    WB_FIELD(wbi_scene_record, name, WB_STRING),                                                                       \
        {WB_FIELD_AT(wbi_scene_record, url), .type = WB_STRING,                                                        \
         .doc = "The name with the options that it was loaded with."},                                                 \
        WB_FIELD(wbi_scene_record, cluster, WB_U32), WB_FIELD(wbi_scene_record, active, WB_BOOL)

static const wb_field_desc record_fields[] = {RECORD_FIELDS};
static const wb_field_desc info_fields[] = {RECORD_FIELDS, WB_FIELD(wbi_scene_info, asleep, WB_BOOL)};
static const wb_field_desc request_fields[] = {WB_FIELD(wbi_scene_request, scene, WB_STRING),
                                               WB_FIELD(wbi_scene_request, action, WB_U32)};
static const wb_field_desc state_fields[] = {
    {WB_FIELD_AT(wbi_scene_state, scenes), .type_name = "wb.SceneRecord", .flags = WB_FIELD_LIST},
    {WB_FIELD_AT(wbi_scene_state, requests), .type_name = "wb.SceneRequest", .flags = WB_FIELD_LIST}};
static const wb_field_desc event_fields[] = {
    {WB_FIELD_AT(wbi_scene_event, change), .type_name = "wb.SceneChange"},
    WB_FIELD(wbi_scene_event, scene, WB_STRING),
    {WB_FIELD_AT(wbi_scene_event, message), .type = WB_STRING, .doc = "Why it failed."}};
static const wb_field_desc events_fields[] = {
    {sizeof(wb_field_desc), "events", .type_name = "wb.SceneEvent", .flags = WB_FIELD_LIST}};

static const wb_type_desc types[WBI_SCENES_TYPE_COUNT] = {
    [WBI_SCENES_RESOURCE] = {WBI_TYPE(SceneManager, RESOURCE, 0)},
    [WBI_SCENES_EVENTS] = {WBI_DATA(SceneManagerEvents, RESOURCE, WB_TYPE_WORLD_SCOPE | WB_TYPE_TRANSIENT, wb_list,
                                    events_fields),
                           .doc = "What happened to scenes for this frame."},
    [WBI_SCENES_EVENT] = {WBI_DATA(SceneEvent, EVENT, 0, wbi_scene_event, event_fields),
                          .doc = "Something happened to a scene."},
    [WBI_SCENES_CHANGE] = {WBI_TYPE(SceneChange, ENUM, 0), .enumerators = changes,
                           .enumerator_count = WB_COUNT(changes), .doc = "What can happen to a scene."},
    [WBI_SCENES_STATUS] = {WBI_TYPE(SceneStatus, ENUM, 0), .enumerators = statuses,
                           .enumerator_count = WB_COUNT(statuses), .doc = "Whether a scene is loaded, and awake."},
    [WBI_SCENES_INFO] = {WBI_DATA(SceneInfo, STRUCT, 0, wbi_scene_info, info_fields), .doc = "A loaded scene."},
    [WBI_SCENES_STATE] = {WBI_DATA(SceneState, RESOURCE, WB_TYPE_WORLD_SCOPE, wbi_scene_state, state_fields)},
    [WBI_SCENES_RECORD] = {WBI_DATA(SceneRecord, STRUCT, 0, wbi_scene_record, record_fields)},
    [WBI_SCENES_REQUEST] = {WBI_DATA(SceneRequest, STRUCT, 0, wbi_scene_request, request_fields)},
};

static wb_status update(void *user, void *const *args) {
    (void)user;
    wbi_scenes *self = args[0];
    wbi_service_sync(&self->service);
    return wbi_scenes_serve(self);
}

static void close_scenes(void *object) {
    wbi_scenes *self = object;
    wbi_free(&self->service.allocator, self->destination);
    wbi_array_free(&self->service.allocator, &self->listed);
}

static wb_status build(void *user, wb_app app) {
    (void)user;
    wb_type ids[WBI_SCENES_TYPE_COUNT];
    WBI_TRY(wb_register_all(wb_app_world(app), types, WBI_SCENES_TYPE_COUNT, ids));
    const wb_resource_desc resource = wbi_scenes_describe(ids[WBI_SCENES_RESOURCE]);
    wbi_scenes *self = wbi_service_publish(app, &resource, sizeof *self, close_scenes);
    if (!self) return wb_last_status();
    memcpy(self->types, ids, sizeof ids);
    WBI_TRY(wb_app_resource_define(
        app, &(wb_resource_desc){sizeof(wb_resource_desc), ids[WBI_SCENES_EVENTS], WB_RESOURCE_EVENTS}));
    for (uint32_t on = WB_APP_AFTER_TRAVEL; on <= WB_APP_TRAVEL_FAILED; on++)
        WBI_TRY(wb_app_hook_add(app, &(wb_app_hook_desc){sizeof(wb_app_hook_desc), on, wbi_scenes_arrive, self}, NULL));
    const wb_param_desc object = WB_PARAM(WB_PARAM_OBJECT, ids[WBI_SCENES_RESOURCE]);
    return wb_system_add(app, &(wb_system_desc){sizeof(wb_system_desc), "SceneManager.update", WB_FIRST,
                                                .callback = update, .params = &object, .param_count = 1,
                                                .flags = WB_SYSTEM_IN_EDITOR | WB_SYSTEM_WHILE_PAUSED});
}

const wb_plugin_desc *wbi_scenes_plugin(void) {
    static const char *const dependencies[] = {"Assets"};
    static const wb_plugin_desc plugin = {sizeof plugin, "SceneManager", build, .dependencies = dependencies,
                                          .dependency_count = WB_COUNT(dependencies)};
    return &plugin;
}
