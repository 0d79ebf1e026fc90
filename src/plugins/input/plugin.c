// Builds the plugin "Input": its types, its resource and its two systems.
#include "plugins/input/plugin.h"

static wb_status begin_frame(void *user, void *const *args) {
    (void)user;
    wbi_input *self = args[0];
    wb_app_info info = {.struct_size = sizeof info};
    WBI_TRY(wb_app_describe(self->service.app, &info));
    bool is_editor = info.context == WB_CONTEXT_EDITOR || info.context == WB_CONTEXT_EDITOR_PREVIEW;
    wbi_controls_begin_frame(&self->controls, info.paused || is_editor);
    return WB_OK;
}

static wb_status begin_step(void *user, void *const *args) {
    (void)user;
    wbi_input *self = args[0];
    wbi_controls_begin_step(&self->controls);
    return WB_OK;
}

static void close_input(void *object) {
    wbi_input *self = object;
    wbi_controls_free(&self->controls);
}

// A game that is played in an editor has the editor's actions.
static wb_status inherit_bindings(wbi_input *self) {
    const wbi_input *editor = wbi_service_of_editor(&self->service);
    for (uint32_t i = 0; editor && i < editor->controls.bindings.count; i++) {
        const wbi_input_binding *one = &editor->controls.bindings.items[i];
        WBI_TRY(wbi_controls_bind(&self->controls, one->action->name, one->control->name, one->scale, one->dead_zone));
    }
    return WB_OK;
}

enum { STATE, RESOURCE, TYPE_COUNT };

static wb_status register_types(wb_world world, wb_type *ids) {
    static const wb_field_desc fields[] = {
        WB_FIELD(wbi_input_state, control, WB_U64),       WB_FIELD(wbi_input_state, value, WB_F32),
        WB_FIELD(wbi_input_state, motion, WB_F32),        WB_FIELD(wbi_input_state, step_motion, WB_F32),
        WB_FIELD(wbi_input_state, pressed, WB_BOOL),      WB_FIELD(wbi_input_state, released, WB_BOOL),
        WB_FIELD(wbi_input_state, step_pressed, WB_BOOL), WB_FIELD(wbi_input_state, step_released, WB_BOOL)};
    static const wb_type_desc types[TYPE_COUNT] = {
        [STATE] = {WBI_DATA(InputState, STRUCT, 0, wbi_input_state, fields),
                   .doc = "What one frame saw of one control or action."},
        [RESOURCE] = {WBI_TYPE(Input, RESOURCE, 0)},
    };
    return wb_register_all(world, types, TYPE_COUNT, ids);
}

static wb_status build(void *user, wb_app app) {
    (void)user;
    wb_type ids[TYPE_COUNT];
    WBI_TRY(register_types(wb_app_world(app), ids));
    const wb_resource_desc resource = wbi_input_describe(ids[RESOURCE]);
    wbi_input *self = wbi_service_publish(app, &resource, sizeof *self, close_input);
    if (!self) return wb_last_status();
    self->controls.allocator = &self->service.allocator;
    WBI_TRY(inherit_bindings(self));
    const wb_param_desc object = WB_PARAM(WB_PARAM_OBJECT, ids[RESOURCE]);
    WBI_TRY(wb_system_add(app, &(wb_system_desc){sizeof(wb_system_desc), "Input.update", WB_FIRST,
                                                 .callback = begin_frame, .params = &object, .param_count = 1,
                                                 .flags = WB_SYSTEM_IN_EDITOR | WB_SYSTEM_WHILE_PAUSED}));
    return wb_system_add(app, &(wb_system_desc){sizeof(wb_system_desc), "Input.step", WB_FIXED_PRE_UPDATE,
                                                .callback = begin_step, .params = &object, .param_count = 1});
}

const wb_plugin_desc *wbi_input_plugin(void) {
    static const wb_plugin_desc plugin = {sizeof plugin, "Input", build};
    return &plugin;
}
