// What can be seen of an Effekseer instance: its colours, its place and its reach.
#include "plugins/particles/effekseer/run.h"

static float fade_of(const wbi_efk_node *node, wbi_efk_moment now, float fading) {
    float age = now.age, fade = age < node->fade_in[0] ? wbi_efk_cubic(node->fade_in + 1, age / node->fade_in[0]) : 1;
    float gone = node->fade_out_kind == WBI_EFK_FADE_IN_LIFE ? age + node->fade_out[0] - now.life : fading;
    if (node->fade_out_kind != WBI_EFK_NO_FADE && gone > 0) {
        fade *= 1 - wbi_efk_cubic(node->fade_out + 1, wbi_within(gone / node->fade_out[0], 0, 1));
    }
    return wbi_within(fade, 0, 1);
}

wbi_efk_reading wbi_efk_color(const wbi_document *effect, const wbi_efk_node *node, const wbi_efk_record *record,
                              int32_t which, uint64_t seed) {
    wbi_efk_moment moment = wbi_efk_now(record);
    moment.seed = seed;
    wbi_efk_reading color = wbi_efk_evaluate(effect, node->colors[which], moment, 255);
    for (int i = 0; i < 4; i++) color.at[i] = wbi_within(color.at[i] / 255, 0, 1) * record->tint[i];
    color.at[3] *= fade_of(node, moment, record->fading);
    return color;
}

// How far the shape reaches from the instance's origin, at scale 1.
static float reach_of(const wbi_effect_run *run, const wbi_efk_node *node, const wbi_efk_record *record) {
    const float *outline = node->outline;
    float squared = 0;
    switch (node->shape) {
    case WBI_EFK_SPRITE:
        for (int i = 0; i < 8; i += 2)
            squared = WBI_MAX(squared, outline[i] * outline[i] + outline[i + 1] * outline[i + 1]);
        return sqrtf(squared);
    case WBI_EFK_RING:
        for (int rim = WBI_EFK_OUTER; rim <= WBI_EFK_INNER; rim++) {
            wbi_vec edge = wbi_efk_vector(run->effect, node->ring[rim], wbi_efk_now(record), 0);
            squared = WBI_MAX(squared, edge.x * edge.x + edge.y * edge.y);
        }
        return sqrtf(squared);
    case WBI_EFK_RIBBON:
        return fmaxf(fabsf(outline[0]), fabsf(outline[1]));
    case WBI_EFK_TRACK:
        return fmaxf(fabsf(outline[0]), fmaxf(fabsf(outline[1]), fabsf(outline[2]))) / 2;
    default:
        return node->model == WBI_NO_ROW ? 0 : wbi_efk_row(run->effect, model, MODELS, node->model)->reach;
    }
}

void wbi_efk_list(const wbi_effect_run *run, wbi_points points) {
    const wbi_efk_state *state = run->state;
    for (int32_t row = 0; row < wbi_document_count(run->effect, WBI_EFK_NODES); row++) {
        const wbi_efk_node *node = wbi_efk_row(run->effect, node, NODES, row);
        for (int32_t slot = node->drawn ? state->broods[row].first : 0; slot; slot = state->records[slot].next) {
            const wbi_efk_record *record = &state->records[slot];
            wbi_pose pose = wbi_efk_pose(record);
            wbi_vec_store(points.positions, pose.origin);
            points.positions += 3;
            *points.radii++ = fabsf(reach_of(run, node, record) * wbi_pose_largest_scale(&pose));
        }
    }
}
