// The Effekseer backend: its baked format, the rules that hold between its tables, and how it is measured.
#include "plugins/particles/effekseer/run.h"

#define VALUE(member) WBI_ROW_OR_NONE(wbi_efk_node, member, WBI_EFK_VALUES)

static const wbi_member node_members[] = {
    WBI_ROW_OR_NONE(wbi_efk_node, parent, WBI_EFK_NODES),
    WBI_INTS(wbi_efk_node, max_count, 0, INT32_MAX),
    WBI_FLOATS(wbi_efk_node, life),
    WBI_FLOATS(wbi_efk_node, interval),
    WBI_FLOATS(wbi_efk_node, delay),
    WBI_INTS(wbi_efk_node, inherits, 0, WBI_EFK_FROM_ROOT),
    WBI_FLAG(wbi_efk_node, dies_of_age),
    WBI_FLAG(wbi_efk_node, dies_with_parent),
    WBI_FLAG(wbi_efk_node, dies_with_children),
    VALUE(location),
    VALUE(rotation),
    VALUE(rotation_axis),
    VALUE(scale),
    WBI_INTS(wbi_efk_node, birthplace, 0, WBI_EFK_ON_LINE),
    VALUE(birth_values),
    WBI_INTS(wbi_efk_node, division, 1, INT32_MAX),
    WBI_INTS(wbi_efk_node, order, 0, WBI_EFK_DESCENDING),
    WBI_INTS(wbi_efk_node, circle_axis, 0, 2),
    WBI_FLAG(wbi_efk_node, birth_turns),
    WBI_ROWS(wbi_efk_node, forces, WBI_EFK_FORCES),
    WBI_INTS(wbi_efk_node, shape, 0, WBI_EFK_TRACK),
    WBI_FLAG(wbi_efk_node, drawn),
    WBI_INTS(wbi_efk_node, billboard, 0, WBI_EFK_DIRECTED),
    WBI_FLAG(wbi_efk_node, newest_first),
    VALUE(colors),
    WBI_INTS(wbi_efk_node, inherits_color, 0, WBI_EFK_FROM_ROOT),
    WBI_FLOATS(wbi_efk_node, outline),
    WBI_INTS(wbi_efk_node, tints, INT32_MIN, INT32_MAX),
    VALUE(ring),
    WBI_INTS(wbi_efk_node, segments, 0, WBI_EFK_MAX_SEGMENTS),
    WBI_FLOATS(wbi_efk_node, arc_fades),
    WBI_ROW_OR_NONE(wbi_efk_node, model, WBI_EFK_MODELS),
    WBI_INTS(wbi_efk_node, fade_out_kind, 0, WBI_EFK_FADE_AFTER_REMOVAL),
    WBI_FLOATS(wbi_efk_node, fade_in),
    WBI_FLOATS(wbi_efk_node, fade_out),
    VALUE(uv_start),
    VALUE(uv_size),
    WBI_INTS(wbi_efk_node, sheet, 1, WBI_EFK_MAX_SHEET),
    WBI_INTS(wbi_efk_node, sheet_edge, 0, WBI_EFK_REVERSE),
    WBI_FLOATS(wbi_efk_node, cell_frames),
    WBI_FLOATS(wbi_efk_node, first_cell),
    WBI_FLOATS(wbi_efk_node, flip_chance),
    WBI_FLAG(wbi_efk_node, strip_time),
};

static const wbi_member value_members[] = {
    WBI_INTS(wbi_efk_value, kind, 0, WBI_EFK_CURVE),
    WBI_INTS(wbi_efk_value, channels, 1, 4),
    WBI_FLOATS(wbi_efk_value, low),
    WBI_FLOATS(wbi_efk_value, high),
    WBI_INTS(wbi_efk_value, draws, 0, 3),
    WBI_FLAG(wbi_efk_value, hsv),
    WBI_INTS(wbi_efk_value, ease, 0, WBI_EFK_MAX_EASE),
    WBI_FLOATS(wbi_efk_value, slopes),
    WBI_FLAG(wbi_efk_value, has_middle),
    WBI_ROW_OR_NONE(wbi_efk_value, curves, WBI_EFK_CURVES),
    WBI_FLAG(wbi_efk_value, percent),
};

static const wbi_member curve_members[] = {
    WBI_FLOATS(wbi_efk_curve, start),
    WBI_FLOATS(wbi_efk_curve, length),
    WBI_FLOATS(wbi_efk_curve, step),
    WBI_INTS(wbi_efk_curve, before, 0, WBI_EFK_REVERSE),
    WBI_INTS(wbi_efk_curve, after, 0, WBI_EFK_REVERSE),
    WBI_ROWS(wbi_efk_curve, samples, WBI_EFK_SAMPLES),
};

static const wbi_member sample_members[] = {WBI_FLOATS(wbi_efk_sample, value)};

static const wbi_member force_members[] = {WBI_FLAG(wbi_efk_force, attracts), WBI_FLOATS(wbi_efk_force, gravity),
                                           WBI_FLOATS(wbi_efk_force, power), WBI_FLOATS(wbi_efk_force, control),
                                           WBI_FLOATS(wbi_efk_force, range)};

static const wbi_member model_members[] = {WBI_ROWS(wbi_efk_model, vertices, WBI_EFK_VERTICES),
                                           WBI_ROWS(wbi_efk_model, corners, WBI_EFK_CORNERS),
                                           WBI_FLOATS(wbi_efk_model, reach)};

static const wbi_member vertex_members[] = {WBI_FLOATS(wbi_efk_vertex, position), WBI_FLOATS(wbi_efk_vertex, uv),
                                            WBI_INTS(wbi_efk_vertex, color, INT32_MIN, INT32_MAX)};

static const wbi_member corner_members[] = {WBI_INTS(wbi_efk_corner, vertex, 0, WBI_MAX_ROWS)};

static const wbi_table_format tables[] = {
    WBI_EFFECT_TABLES,
    WBI_TABLE("nodes", wbi_efk_node, node_members),
    WBI_TABLE("values", wbi_efk_value, value_members),
    WBI_TABLE("curves", wbi_efk_curve, curve_members),
    WBI_TABLE("samples", wbi_efk_sample, sample_members),
    WBI_TABLE("forces", wbi_efk_force, force_members),
    WBI_TABLE("models", wbi_efk_model, model_members),
    WBI_TABLE("vertices", wbi_efk_vertex, vertex_members),
    WBI_TABLE("corners", wbi_efk_corner, corner_members),
};

static bool is_whole(const wbi_document *effect, const wbi_efk_model *model) {
    if (model->corners.count == 0 || model->corners.count % 3 != 0 || model->reach < 0) return false;
    for (int32_t i = 0; i < model->corners.count; i++) {
        if (wbi_efk_row(effect, corner, CORNERS, model->corners.first + i)->vertex >= model->vertices.count)
            return false;
    }
    return true;
}

static const char *fault(const wbi_document *effect) {
    if (wbi_document_count(effect, WBI_EFK_NODES) > WBI_EFK_MAX_NODES ||
        wbi_document_count(effect, WBI_EFK_MODELS) > WBI_EFK_MAX_NODES ||
        wbi_document_rows(effect, wbi_playback, WBI_PLAYBACK)->capacity > WBI_EFK_MAX_INSTANCES) {
        return "it has too many nodes, models or instances";
    }
    for (int32_t i = 0; i < wbi_document_count(effect, WBI_EFK_NODES); i++) {
        const wbi_efk_node *node = wbi_efk_row(effect, node, NODES, i);
        if (node->parent >= i) return "a node comes before its parent";
        if (node->forces.count > WBI_EFK_MAX_FORCES) return "a node has too many forces";
        if (node->interval[0] < 0 || node->interval[1] < 0) return "a node's interval is negative";
    }
    for (int32_t i = 0; i < wbi_document_count(effect, WBI_EFK_CURVES); i++) {
        if (wbi_efk_row(effect, curve, CURVES, i)->samples.count == 0) return "a curve is empty";
    }
    for (int32_t i = 0; i < wbi_document_count(effect, WBI_EFK_MODELS); i++) {
        if (!is_whole(effect, wbi_efk_row(effect, model, MODELS, i))) return "a model lacks vertices";
    }
    return NULL;
}

static wbi_measuring measuring(const wbi_document *effect) {
    return (wbi_measuring){1.0f / 60, 600, wbi_document_rows(effect, wbi_playback, WBI_PLAYBACK)->capacity, false};
}

static const char *const refused_extensions[] = {".efk", ".efkefc", ".efkpkg", NULL};

const wbi_backend wbi_effekseer_backend = {
    .info = {sizeof(wb_particle_backend), "Effekseer", ".efkproj", ".wbefk"},
    .refused_extensions = refused_extensions,
    .format = {"wbefk", 1, tables, WBI_LENGTH(tables)},
    .longest_step = 1.0f / 60,
    .compile = wbi_efk_compile,
    .measuring = measuring,
    .fault = fault,
    .start = wbi_efk_start,
    .step = wbi_efk_step,
    .shift = wbi_efk_shift,
    .list = wbi_efk_list,
    .draw = wbi_efk_draw,
};
