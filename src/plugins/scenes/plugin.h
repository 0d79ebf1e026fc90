// The plugin "SceneManager". A scene is a level of the app, in a cluster of its own. The list of scenes and the
// requests that wait are a world resource, and a scene sleeps while its cluster is inactive, so all of it is saved.
#ifndef WBI_PLUGINS_SCENES_PLUGIN_H
#define WBI_PLUGINS_SCENES_PLUGIN_H

#include "base/arena.h"
#include "plugins/service.h"

const wb_plugin_desc *wbi_scenes_plugin(void);

// The numbers of these are stored.
typedef enum wbi_scene_action {
    WBI_SCENE_LOAD,
    WBI_SCENE_ADD,
    WBI_SCENE_SWITCH,
    WBI_SCENE_SWITCH_AND_KEEP,
    WBI_SCENE_RELOAD,
    WBI_SCENE_UNLOAD,
    WBI_SCENE_SLEEP,
    WBI_SCENE_WAKE,
    WBI_SCENE_ACTIVATE,
    WBI_SCENE_ACTION_COUNT
} wbi_scene_action;

typedef enum wbi_scene_change {
    WBI_SCENE_LOADED,
    WBI_SCENE_UNLOADED,
    WBI_SCENE_SLEPT,
    WBI_SCENE_WOKE,
    WBI_SCENE_ACTIVATED,
    WBI_SCENE_FAILED
} wbi_scene_change;

enum { WBI_SCENE_ABSENT, WBI_SCENE_AWAKE, WBI_SCENE_ASLEEP };

typedef struct wbi_scene_record {
    wb_string name, url;
    uint32_t cluster;
    uint8_t active;
} wbi_scene_record;

typedef struct wbi_scene_request {
    wb_string scene;
    uint32_t action;
} wbi_scene_request;

typedef struct wbi_scene_state {
    wb_list scenes, requests;
} wbi_scene_state;

typedef struct wbi_scene_info {
    wbi_scene_record record;
    uint8_t asleep;
} wbi_scene_info;

typedef struct wbi_scene_event {
    int32_t change;
    wb_string scene, message;
} wbi_scene_event;

enum {
    WBI_SCENES_RESOURCE,
    WBI_SCENES_EVENTS,
    WBI_SCENES_EVENT,
    WBI_SCENES_CHANGE,
    WBI_SCENES_STATUS,
    WBI_SCENES_INFO,
    WBI_SCENES_STATE,
    WBI_SCENES_RECORD,
    WBI_SCENES_REQUEST,
    WBI_SCENES_TYPE_COUNT
};

typedef struct wbi_scenes {
    wbi_service service;
    wb_type types[WBI_SCENES_TYPE_COUNT];
    bool busy;         // An action is under way, so others wait.
    wb_list coming;    // While a scene is being built: the list of scenes with it. Otherwise 0.
    char *destination; // The URL of the travel that this plugin asked for; or NULL.
    WBI_ARRAY(wbi_scene_info) listed;
} wbi_scenes;

// state.c. A record's cluster is never 0, so that stands for no scene.

// The length of the name that begins a URL.
WBI_INLINE size_t wbi_scene_name_length(const char *url) {
    return strcspn(url, "?#");
}

// Never NULL.
const char *wbi_scenes_text(const wbi_scenes *self, wb_string string);

// Valid until the list is changed. It may have records of scenes that are gone; see wbi_scene_status.
const wbi_scene_record *wbi_scenes_list(const wbi_scenes *self, uint32_t *count);

// Anyone may free a cluster, and a file may name any.
uint32_t wbi_scene_status(const wbi_scenes *self, uint32_t cluster);

// The scene that a name or URL means, the active one if that is empty; or all zeros. Its strings are borrowed.
wbi_scene_record wbi_scene_find(const wbi_scenes *self, const char *scene);

// The same, but it fails if there is none.
wb_status wbi_scene_get(const wbi_scenes *self, const char *scene, wbi_scene_record *record);

// Registers a cluster and sets `coming`. wbi_scene_commit must follow, which cannot fail, or wbi_scene_cancel.
wb_status wbi_scene_reserve(wbi_scenes *self, const char *url, bool active, uint32_t *cluster);
void wbi_scene_commit(wbi_scenes *self);
void wbi_scene_cancel(wbi_scenes *self, uint32_t cluster);

// Makes one scene the active one.
wb_status wbi_scene_mark_active(const wbi_scenes *self, uint32_t cluster);

// Destroys a scene's entities and its record.
wb_status wbi_scene_erase(const wbi_scenes *self, uint32_t cluster);

wb_status wbi_scenes_tell(const wbi_scenes *self, wbi_scene_change change, const char *scene, const char *message);

// actions.c

// Does it now.
wb_status wbi_scenes_act(wbi_scenes *self, wbi_scene_action action, const char *url);

// Makes a scene of what a travel has put in cluster 0.
wb_status wbi_scenes_adopt(wbi_scenes *self, const char *url);

// requests.c

// Does it now if that is safe and nothing waits, and otherwise when the next frame begins.
wb_status wbi_scenes_request(wbi_scenes *self, wbi_scene_action action, const char *scene);
wb_status wbi_scenes_serve(wbi_scenes *self);
uint32_t wbi_scenes_waiting(const wbi_scenes *self);
wb_status wbi_scenes_travel(wbi_scenes *self, const char *scene, uint8_t seamless);

// A wb_app_notice_fn for the end of a travel, good or bad.
wb_status wbi_scenes_arrive(void *user, const wb_app_notice *notice);

// methods.c

wb_resource_desc wbi_scenes_describe(wb_type resource);

#endif
