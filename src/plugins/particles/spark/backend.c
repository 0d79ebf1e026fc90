// The SPARK backend: its baked format, the rules that hold between its tables, and how it is measured.
#include "plugins/particles/spark/run.h"

static const wbi_member group_members[] = {
    WBI_INTS(wbi_spark_group, capacity, 1, WB_PARTICLE_MAX_CAPACITY),
    WBI_FLAG(wbi_spark_group, immortal),
    WBI_FLAG(wbi_spark_group, still),
    WBI_FLOATS(wbi_spark_group, life),
    WBI_FLOATS(wbi_spark_group, physical_radius),
    WBI_ROW_OR_NONE(wbi_spark_group, interpolators, WBI_SPARK_INTERPOLATORS),
    WBI_ROWS(wbi_spark_group, feeds, WBI_SPARK_FEEDS),
    WBI_ROWS(wbi_spark_group, modifiers, WBI_SPARK_MODIFIERS),
    WBI_ROWS(wbi_spark_group, birth_actions, WBI_SPARK_ACTIONS),
    WBI_ROWS(wbi_spark_group, death_actions, WBI_SPARK_ACTIONS),
    WBI_FLOATS(wbi_spark_group, quad),
    WBI_INTS(wbi_spark_group, atlas, 1, WBI_SPARK_MAX_ATLAS),
    WBI_INTS(wbi_spark_group, look, 0, WBI_SPARK_LOOK_POINT),
    WBI_INTS(wbi_spark_group, up, 0, WBI_SPARK_UP_POINT),
    WBI_FLAG(wbi_spark_group, lock_up),
    WBI_FLOATS(wbi_spark_group, look_vector),
    WBI_FLOATS(wbi_spark_group, up_vector),
};

static const wbi_member interpolator_members[] = {
    WBI_INTS(wbi_spark_interpolator, kind, 0, WBI_SPARK_GRAPH),
    WBI_ROWS(wbi_spark_interpolator, keys, WBI_SPARK_KEYS),
    WBI_FLAG(wbi_spark_interpolator, ranged),
    WBI_INTS(wbi_spark_interpolator, over, 0, WBI_SPARK_OVER_SPEED),
    WBI_INTS(wbi_spark_interpolator, parameter, WBI_SPARK_SCALE, WBI_SPARK_ROTATION_SPEED),
    WBI_FLAG(wbi_spark_interpolator, loop),
    WBI_FLOATS(wbi_spark_interpolator, offset_variation),
    WBI_FLOATS(wbi_spark_interpolator, scale_variation),
};

static const wbi_member key_members[] = {WBI_FLOATS(wbi_spark_key, at), WBI_FLOATS(wbi_spark_key, value),
                                         WBI_INTS(wbi_spark_key, color, INT32_MIN, INT32_MAX)};

static const wbi_member zone_members[] = {WBI_INTS(wbi_spark_zone, kind, 0, WBI_SPARK_CYLINDER),
                                          WBI_FLOATS(wbi_spark_zone, pose), WBI_FLOATS(wbi_spark_zone, size)};

static const wbi_member emitter_members[] = {
    WBI_INTS(wbi_spark_emitter, kind, 0, WBI_SPARK_NORMAL),
    WBI_ROW(wbi_spark_emitter, zone, WBI_SPARK_ZONES),
    WBI_ROW(wbi_spark_emitter, normal_zone, WBI_SPARK_ZONES),
    WBI_FLAG(wbi_spark_emitter, full),
    WBI_INTS(wbi_spark_emitter, tank, -1, WBI_SPARK_MAX_TANK),
    WBI_FLOATS(wbi_spark_emitter, flow),
    WBI_FLOATS(wbi_spark_emitter, force),
    WBI_FLOATS(wbi_spark_emitter, direction),
    WBI_FLOATS(wbi_spark_emitter, cosines),
};

static const wbi_member feed_members[] = {WBI_ROW(wbi_spark_feed, emitter, WBI_SPARK_EMITTERS)};

static const wbi_member modifier_members[] = {
    WBI_INTS(wbi_spark_modifier, kind, 0, WBI_SPARK_ATTACHER),
    WBI_FLAG(wbi_spark_modifier, local),
    WBI_ROW(wbi_spark_modifier, zone, WBI_SPARK_ZONES),
    WBI_INTS(wbi_spark_modifier, test, 0, WBI_SPARK_ALWAYS),
    WBI_FLOATS(wbi_spark_modifier, position),
    WBI_FLOATS(wbi_spark_modifier, vector),
    WBI_FLOATS(wbi_spark_modifier, vector_max),
    WBI_FLOATS(wbi_spark_modifier, amount),
    WBI_FLOATS(wbi_spark_modifier, second),
    WBI_FLOATS(wbi_spark_modifier, eye_radius),
    WBI_FLAG(wbi_spark_modifier, angular),
    WBI_FLAG(wbi_spark_modifier, linear),
    WBI_FLAG(wbi_spark_modifier, kills),
    WBI_FLAG(wbi_spark_modifier, relative),
    WBI_FLAG(wbi_spark_modifier, squared),
    WBI_INTS(wbi_spark_modifier, parameter, WBI_SPARK_SCALE, WBI_SPARK_ROTATION_SPEED),
    WBI_INTS(wbi_spark_modifier, power, 0, 3),
    WBI_FLOATS(wbi_spark_modifier, period),
    WBI_ROW(wbi_spark_modifier, emitter, WBI_SPARK_EMITTERS),
    WBI_ROW(wbi_spark_modifier, target, WBI_SPARK_GROUPS),
    WBI_FLAG(wbi_spark_modifier, oriented),
    WBI_FLAG(wbi_spark_modifier, rotated),
};

static const wbi_member action_members[] = {WBI_INTS(wbi_spark_action, count, 0, WB_PARTICLE_MAX_CAPACITY),
                                            WBI_ROW(wbi_spark_action, emitter, WBI_SPARK_EMITTERS),
                                            WBI_ROW(wbi_spark_action, target, WBI_SPARK_GROUPS)};

static const wbi_table_format tables[] = {
    WBI_EFFECT_TABLES,
    WBI_TABLE("groups", wbi_spark_group, group_members),
    WBI_TABLE("interpolators", wbi_spark_interpolator, interpolator_members),
    WBI_TABLE("keys", wbi_spark_key, key_members),
    WBI_TABLE("zones", wbi_spark_zone, zone_members),
    WBI_TABLE("emitters", wbi_spark_emitter, emitter_members),
    WBI_TABLE("feeds", wbi_spark_feed, feed_members),
    WBI_TABLE("modifiers", wbi_spark_modifier, modifier_members),
    WBI_TABLE("actions", wbi_spark_action, action_members),
};

static const char *fault(const wbi_document *effect) {
    if (wbi_document_count(effect, WBI_SPARK_GROUPS) > WBI_SPARK_MAX_GROUPS) return "it has too many groups";
    int32_t capacity = 0;
    for (int32_t i = 0; i < wbi_document_count(effect, WBI_SPARK_GROUPS); i++) {
        const wbi_spark_group *group = wbi_spark_row(effect, group, GROUPS, i);
        capacity += group->capacity;
        if (WBI_MAX(WBI_MAX(group->feeds.count, group->modifiers.count),
                    WBI_MAX(group->birth_actions.count, group->death_actions.count)) > WBI_SPARK_MAX_LIST) {
            return "a group's list is too long";
        }
    }
    if (capacity != wbi_document_rows(effect, wbi_playback, WBI_PLAYBACK)->capacity) return "its capacity is wrong";
    for (int32_t i = 0; i < wbi_document_count(effect, WBI_SPARK_INTERPOLATORS); i++) {
        const wbi_spark_interpolator *interpolator = wbi_spark_row(effect, interpolator, INTERPOLATORS, i);
        int32_t keys = interpolator->keys.count;
        if (keys < (interpolator->kind == WBI_SPARK_BLEND ? 2 : 1) || keys > WBI_SPARK_MAX_LIST) {
            return "an interpolator has the wrong number of keys";
        }
    }
    return NULL;
}

// Steps of 0.05 s, for three times the longest life and a second more.
static wbi_measuring measuring(const wbi_document *effect) {
    float longest = 0, elapsed = 0;
    for (int32_t i = 0; i < wbi_document_count(effect, WBI_SPARK_GROUPS); i++) {
        longest = fmaxf(longest, wbi_spark_row(effect, group, GROUPS, i)->life[1]);
    }
    wbi_measuring rules = {0.05f, 0, wbi_document_rows(effect, wbi_playback, WBI_PLAYBACK)->capacity, true};
    for (; rules.steps < 2000 && elapsed < 3 * longest + 1; rules.steps++) elapsed += rules.step;
    return rules;
}

static const char *const refused_extensions[] = {".spk", NULL};

const wbi_backend wbi_spark_backend = {
    .info = {sizeof(wb_particle_backend), "SPARK", ".spark", ".wbspk"},
    .refused_extensions = refused_extensions,
    .format = {"wbspk", 1, tables, WBI_LENGTH(tables)},
    .longest_step = 0.1f,
    .compile = wbi_spark_compile,
    .measuring = measuring,
    .fault = fault,
    .start = wbi_spark_start,
    .step = wbi_spark_step,
    .shift = wbi_spark_shift,
    .list = wbi_spark_list,
    .draw = wbi_spark_draw,
};
