// Makes triangles of an Effekseer node's instances: sprites, rings and models one by one, ribbons and tracks by strip.
#include "plugins/particles/effekseer/run.h"
#include "plugins/particles/mesh.h"

#include <stdlib.h>

typedef struct drawing {
    const wbi_document *effect;
    const wbi_efk_node *node;
    const wbi_efk_state *state;
    wbi_mesh *mesh;
} drawing;

typedef struct rectangle {
    float u, v, width, height;
} rectangle;

// An entry of the order is a strand, a place in the node's list and a slot.
static const wbi_efk_record *instance_of(const drawing *self, uint64_t entry) {
    return &self->state->records[entry & 0xFFFF];
}

static uint32_t pack(wbi_efk_reading color, uint32_t tint) {
    uint32_t packed = 0;
    for (int i = 0; i < 4; i++) {
        packed = packed << 8 | (uint32_t)wbi_within(color.at[i] * (float)(tint >> (24 - 8 * i) & 255) + 0.5f, 0, 255);
    }
    return packed;
}

static rectangle uv_of(const drawing *self, wbi_efk_moment moment) {
    const wbi_efk_node *node = self->node;
    wbi_vec start = wbi_efk_vector(self->effect, node->uv_start, moment, 0);
    wbi_vec size = wbi_efk_vector(self->effect, node->uv_size, moment, 1);
    float first = floorf(wbi_between(node->first_cell[0], node->first_cell[1], wbi_chance_at(moment.seed, 1)));
    int32_t cell = (int32_t)wbi_within(first + (node->cell_frames > 0 ? moment.age / node->cell_frames : 0), 0, 1e9f);
    int32_t cells = node->sheet[0] * node->sheet[1];
    bool backward = node->sheet_edge == WBI_EFK_REVERSE && cell / cells % 2;
    cell = node->sheet_edge == WBI_EFK_HOLD ? WBI_MIN(cell, cells - 1)
           : backward                       ? cells - 1 - cell % cells
                                            : cell % cells;
    int32_t column = cell % node->sheet[0], row = cell / node->sheet[0];
    rectangle uv = {start.x + size.x * (float)column, start.y + size.y * (float)row, size.x, size.y};
    if (wbi_chance_at(moment.seed, 2) < node->flip_chance)
        uv = (rectangle){uv.u + uv.width, uv.v, -uv.width, uv.height};
    return uv;
}

// The instance's pose, turned to the camera as its node says.
static wbi_pose facing(const drawing *self, const wbi_efk_record *instance) {
    int32_t billboard = self->node->billboard;
    const wbi_pose placed = wbi_efk_pose(instance);
    if (billboard == WBI_EFK_FIXED) return placed;
    const wbi_mesh *mesh = self->mesh;
    wbi_pose own = wbi_pose_unscaled(&placed), pose = {{mesh->right, mesh->up, mesh->back}, own.origin};
    if (billboard == WBI_EFK_UPRIGHT || billboard == WBI_EFK_DIRECTED) {
        pose.axis[1] =
            billboard == WBI_EFK_UPRIGHT ? own.axis[1] : wbi_vec_lane(&instance->page->heading, instance->lane);
        pose.axis[0] = wbi_unit(wbi_cross(pose.axis[1], mesh->back), wbi_across(pose.axis[1]));
        pose.axis[2] = wbi_cross(pose.axis[0], pose.axis[1]);
    } else if (billboard == WBI_EFK_ROLLING) {
        wbi_vec roll = wbi_unit((wbi_vec){own.axis[1].y, own.axis[0].y, 0}, (wbi_vec){1, 0, 0});
        pose.axis[0] = wbi_along(wbi_times(mesh->right, roll.x), mesh->up, roll.y);
        pose.axis[1] = wbi_along(wbi_times(mesh->up, roll.x), mesh->right, -roll.y);
    }
    wbi_pose_stretch(&pose, wbi_pose_scale(&placed));
    return pose;
}

static wbi_efk_reading color_of(const drawing *self, const wbi_efk_record *instance, int32_t which) {
    return wbi_efk_color(self->effect, self->node, instance, which, instance->seed);
}

static void draw_sprite(const drawing *self, const wbi_efk_record *instance) {
    wb_particle_vertex *corners = wbi_mesh_grid(self->mesh, 2, 2, wbi_efk_origin(instance));
    if (!corners) return;
    wbi_pose pose = facing(self, instance);
    wbi_efk_reading color = color_of(self, instance, 0);
    rectangle uv = uv_of(self, wbi_efk_now(instance));
    for (size_t i = 0; i < 4; i++) {
        wbi_vec at = wbi_pose_point(&pose, (wbi_vec){self->node->outline[2 * i], self->node->outline[2 * i + 1], 0});
        corners[i] = wbi_vertex(at, uv.u + (i % 2 ? uv.width : 0), uv.v + (i / 2 ? 0 : uv.height),
                                pack(color, (uint32_t)self->node->tints[i]));
    }
}

// Each spoke has an outer, a centre and an inner vertex. Angle 0 points along Y.
static void draw_ring(const drawing *self, const wbi_efk_record *instance) {
    const wbi_efk_node *node = self->node;
    wb_particle_vertex *vertex = wbi_mesh_grid(self->mesh, 3, (uint32_t)node->segments + 1, wbi_efk_origin(instance));
    if (!vertex) return;
    wbi_vec values[WBI_EFK_RING_VALUES];
    for (int i = 0; i < WBI_EFK_RING_VALUES; i++)
        values[i] = wbi_efk_vector(self->effect, node->ring[i], wbi_efk_now(instance), 0);
    wbi_vec outer = values[WBI_EFK_OUTER], inner = values[WBI_EFK_INNER];
    wbi_vec rims[3] = {outer, wbi_along(inner, wbi_minus(outer, inner), values[WBI_EFK_CENTER_RATIO].x), inner};
    wbi_efk_reading colors[3] = {color_of(self, instance, 1), color_of(self, instance, 0), color_of(self, instance, 2)};
    wbi_pose pose = facing(self, instance);
    rectangle uv = uv_of(self, wbi_efk_now(instance));
    float start = values[WBI_EFK_ARC_START].x, arc = values[WBI_EFK_ARC_END].x - start;
    for (int32_t spoke = 0; spoke <= node->segments; spoke++) {
        float share = (float)spoke / (float)WBI_MAX(node->segments, 1), fade = 1;
        wbi_phasor turn = wbi_phasor_of(start + arc * share);
        if (node->arc_fades[0] > 0) fade = fminf(fade, fabsf(arc) * share / node->arc_fades[0]);
        if (node->arc_fades[1] > 0) fade = fminf(fade, fabsf(arc) * (1 - share) / node->arc_fades[1]);
        uint32_t tint = 0xFFFFFF00u | (uint32_t)wbi_within(fade * 255, 0, 255);
        for (int i = 0; i < 3; i++) {
            wbi_vec at = wbi_pose_point(&pose, (wbi_vec){-turn.sine * rims[i].x, turn.cosine * rims[i].x, rims[i].y});
            *vertex++ = wbi_vertex(at, uv.u + uv.width * share, uv.v + uv.height * (float)i / 2, pack(colors[i], tint));
        }
    }
}

static void draw_model(const drawing *self, const wbi_efk_record *instance) {
    if (self->node->model == WBI_NO_ROW) return;
    const wbi_efk_model *model = wbi_efk_row(self->effect, model, MODELS, self->node->model);
    const int32_t *corners = wbi_document_rows(self->effect, int32_t, WBI_EFK_CORNERS) + model->corners.first;
    wb_particle_vertex *out =
        wbi_mesh_triangles(self->mesh, model->vertices.count, corners, model->corners.count, wbi_efk_origin(instance));
    if (!out) return;
    wbi_pose pose = facing(self, instance);
    wbi_efk_reading color = color_of(self, instance, 0);
    rectangle uv = uv_of(self, wbi_efk_now(instance));
    for (int32_t i = 0; i < model->vertices.count; i++) {
        const wbi_efk_vertex *vertex = wbi_efk_row(self->effect, vertex, VERTICES, model->vertices.first + i);
        out[i] = wbi_vertex(wbi_pose_point(&pose, vertex->position), uv.u + uv.width * vertex->uv[0],
                            uv.v + uv.height * vertex->uv[1], pack(color, (uint32_t)vertex->color));
    }
}

// One instance's line across a strip.
typedef struct rung {
    const wbi_efk_record *instance;
    wbi_vec direction;
    float share;   // From 0 at the oldest instance to 1 at the newest.
    uint64_t seed; // The strip's.
    rectangle uv;
} rung;

static void draw_ribbon_rung(const drawing *self, const rung *at, wb_particle_vertex *out) {
    wbi_pose pose = facing(self, at->instance);
    wbi_efk_reading color = color_of(self, at->instance, 0);
    for (int i = 0; i < 2; i++) {
        out[i] =
            wbi_vertex(wbi_along(pose.origin, pose.axis[0], self->node->outline[i]), at->uv.u + at->uv.width * (float)i,
                       at->uv.v + at->uv.height * at->share, pack(color, (uint32_t)self->node->tints[i]));
    }
}

static void draw_track_rung(const drawing *self, const rung *at, wb_particle_vertex *out) {
    static const int32_t columns[] = {1, 0, 2};
    const wbi_efk_node *node = self->node;
    const wbi_pose pose = wbi_efk_pose(at->instance);
    float inward = 1 - fabsf(2 * at->share - 1);
    float width =
        wbi_between(node->outline[at->share < 0.5f ? 0 : 2], node->outline[1], inward) * wbi_length(pose.axis[0]);
    wbi_vec side = wbi_unit(wbi_cross(at->direction, self->mesh->back), self->mesh->right);
    for (int i = 0; i < 3; i++) {
        wbi_efk_reading color = wbi_efk_color(self->effect, node, at->instance, columns[i], at->seed);
        wbi_efk_reading middle = wbi_efk_color(self->effect, node, at->instance, columns[i] + 3, at->seed);
        for (int channel = 0; channel < 4; channel++)
            color.at[channel] = wbi_between(color.at[channel], middle.at[channel], inward);
        out[i] =
            wbi_vertex(wbi_along(pose.origin, side, width * (float)(i - 1) / 2), at->uv.u + at->uv.width * (float)i / 2,
                       at->uv.v + at->uv.height * at->share, pack(color, UINT32_MAX));
    }
}

static void draw_strip(const drawing *self, const uint64_t *entries, uint32_t count) {
    if (count < 2) return;
    const wbi_efk_record *first = instance_of(self, entries[0]);
    uint32_t columns = self->node->shape == WBI_EFK_TRACK ? 3 : 2;
    wb_particle_vertex *out = wbi_mesh_grid(self->mesh, columns, count, wbi_efk_origin(first));
    if (!out) return;
    wbi_efk_moment moment = wbi_efk_now(first);
    moment.seed = first->strand_seed;
    if (self->node->strip_time) moment = (wbi_efk_moment){moment.seed, first->born + moment.age, 100};
    rung at = {.seed = moment.seed, .uv = uv_of(self, moment)};
    for (uint32_t i = 0; i < count; i++, out += columns) {
        at.instance = instance_of(self, entries[i]);
        at.share = (float)i / (float)(count - 1);
        at.direction = wbi_minus(wbi_efk_origin(instance_of(self, entries[WBI_MIN(i + 1, count - 1)])),
                                 wbi_efk_origin(instance_of(self, entries[i ? i - 1 : 0])));
        (columns == 3 ? draw_track_rung : draw_ribbon_rung)(self, &at, out);
    }
}

static int ascending(const void *a, const void *b) {
    uint64_t first = *(const uint64_t *)a, second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

void wbi_efk_draw(const wbi_effect_run *run, int32_t part, wbi_mesh *mesh) {
    const wbi_efk_state *state = run->state;
    drawing self = {run->effect, wbi_efk_row(run->effect, node, NODES, part), state, mesh};
    int32_t shape = self.node->shape;
    // Siblings are drawn together, oldest parent first.
    uint64_t *order = state->order;
    uint32_t count = 0;
    for (int32_t slot = state->broods[part].first; slot; slot = state->records[slot].next, count++) {
        const wbi_efk_record *record = &state->records[slot];
        order[count] = (uint64_t)record->page->strand[record->lane] << 32 | count << 16 | (uint32_t)slot;
    }
    if (self.node->parent != WBI_NO_ROW) qsort(order, count, sizeof *order, ascending);
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        while (end < count && order[end] >> 32 == order[first] >> 32) end++;
        if (shape == WBI_EFK_RIBBON || shape == WBI_EFK_TRACK) {
            draw_strip(&self, order + first, end - first);
            continue;
        }
        for (uint32_t i = first; i < end; i++) {
            const wbi_efk_record *instance =
                instance_of(&self, order[self.node->newest_first ? first + end - 1 - i : i]);
            (shape == WBI_EFK_RING ? draw_ring : shape == WBI_EFK_MODEL ? draw_model : draw_sprite)(&self, instance);
        }
    }
}
