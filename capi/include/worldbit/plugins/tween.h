/// The plugin Tween; see wrapper.h. Generated from the plugin's descriptors by `worldbit wrap`. Do not edit.
// clang-format off
// NOLINTBEGIN
#ifndef WORLDBIT_PLUGINS_TWEEN_H
#define WORLDBIT_PLUGINS_TWEEN_H

#include <worldbit/plugins/timers.h>
#include <worldbit/wrapper.h>

/// The enum "wb.Easing". How a tween's speed changes: in starts gently, and out ends gently.
typedef int32_t wb_easing;
enum {
    WB_EASING_LINEAR = 0,
    WB_EASING_IN_SINE = 1,
    WB_EASING_OUT_SINE = 2,
    WB_EASING_IN_OUT_SINE = 3,
    WB_EASING_IN_QUAD = 4,
    WB_EASING_OUT_QUAD = 5,
    WB_EASING_IN_OUT_QUAD = 6,
    WB_EASING_IN_CUBIC = 7,
    WB_EASING_OUT_CUBIC = 8,
    WB_EASING_IN_OUT_CUBIC = 9,
    WB_EASING_IN_QUART = 10,
    WB_EASING_OUT_QUART = 11,
    WB_EASING_IN_OUT_QUART = 12,
    WB_EASING_IN_QUINT = 13,
    WB_EASING_OUT_QUINT = 14,
    WB_EASING_IN_OUT_QUINT = 15,
    WB_EASING_IN_EXPO = 16,
    WB_EASING_OUT_EXPO = 17,
    WB_EASING_IN_OUT_EXPO = 18,
    WB_EASING_IN_CIRC = 19,
    WB_EASING_OUT_CIRC = 20,
    WB_EASING_IN_OUT_CIRC = 21,
    WB_EASING_IN_BACK = 22,
    WB_EASING_OUT_BACK = 23,
    WB_EASING_IN_OUT_BACK = 24,
    WB_EASING_IN_ELASTIC = 25,
    WB_EASING_OUT_ELASTIC = 26,
    WB_EASING_IN_OUT_ELASTIC = 27,
    WB_EASING_IN_BOUNCE = 28,
    WB_EASING_OUT_BOUNCE = 29,
    WB_EASING_IN_OUT_BOUNCE = 30,
};

/// The resource "wb.Tween". Moves numeric fields over time.

typedef struct wb_tween_to_options {
    wb_easing easing;
    double delay; ///< Seconds before the first play.
    int32_t repeat; ///< How often it plays again; -1 for no end.
    bool yoyo; ///< Each play goes there and back, and so takes twice as long.
    wb_clock clock; ///< Whether frames or fixed steps move it on.
    wb_type event; ///< An event type to trigger on the entity at completion, with its default value.
} wb_tween_to_options;

/// Moves a field to a value, from the one that it has after the delay.
/// - `field`: A path to an integer or a float, such as "x" or "position[0]".
/// - `duration`: In seconds.
static inline wb_status wb_tween_to(
    wb_app app, wb_entity entity, wb_type component, const char *field, double value, double duration,
    const wb_tween_to_options *options, wb_entity *tween) {
    wb_wrapper call = {app, WB_OK};
    wb_tween_to_options usual;
    if (!options) options = (wb_tween_to_options *)memset(&usual, 0, sizeof usual);
    wb_argument args[] = {
        wb_wrapper_value(WB_ENTITY, &entity), wb_wrapper_value(WB_U32, &component), wb_wrapper_value(WB_STRING, field),
        wb_wrapper_value(WB_F64, &value), wb_wrapper_value(WB_F64, &duration),
        wb_wrapper_value(WB_I32, &options->easing), wb_wrapper_value(WB_F64, &options->delay),
        wb_wrapper_value(WB_I32, &options->repeat), wb_wrapper_value(WB_BOOL, &options->yoyo),
        wb_wrapper_value(WB_I32, &options->clock), wb_wrapper_value(WB_U32, &options->event),
        wb_wrapper_value(WB_ENTITY, tween)};
    return wb_wrapper_call(&call, "wb.Tween", "to", args, 12);
}

typedef struct wb_tween_by_options {
    wb_easing easing;
    double delay; ///< Seconds before the first play.
    int32_t repeat; ///< How often it plays again; -1 for no end.
    bool yoyo; ///< Each play goes there and back, and so takes twice as long.
    wb_clock clock; ///< Whether frames or fixed steps move it on.
    wb_type event; ///< An event type to trigger on the entity at completion, with its default value.
} wb_tween_by_options;

/// Moves a field by an amount, from the value that it has after the delay.
/// - `field`: A path to an integer or a float, such as "x" or "position[0]".
/// - `duration`: In seconds.
static inline wb_status wb_tween_by(
    wb_app app, wb_entity entity, wb_type component, const char *field, double amount, double duration,
    const wb_tween_by_options *options, wb_entity *tween) {
    wb_wrapper call = {app, WB_OK};
    wb_tween_by_options usual;
    if (!options) options = (wb_tween_by_options *)memset(&usual, 0, sizeof usual);
    wb_argument args[] = {
        wb_wrapper_value(WB_ENTITY, &entity), wb_wrapper_value(WB_U32, &component), wb_wrapper_value(WB_STRING, field),
        wb_wrapper_value(WB_F64, &amount), wb_wrapper_value(WB_F64, &duration),
        wb_wrapper_value(WB_I32, &options->easing), wb_wrapper_value(WB_F64, &options->delay),
        wb_wrapper_value(WB_I32, &options->repeat), wb_wrapper_value(WB_BOOL, &options->yoyo),
        wb_wrapper_value(WB_I32, &options->clock), wb_wrapper_value(WB_U32, &options->event),
        wb_wrapper_value(WB_ENTITY, tween)};
    return wb_wrapper_call(&call, "wb.Tween", "by", args, 12);
}

typedef struct wb_tween_from_to_options {
    wb_easing easing;
    double delay; ///< Seconds before the first play.
    int32_t repeat; ///< How often it plays again; -1 for no end.
    bool yoyo; ///< Each play goes there and back, and so takes twice as long.
    wb_clock clock; ///< Whether frames or fixed steps move it on.
    wb_type event; ///< An event type to trigger on the entity at completion, with its default value.
} wb_tween_from_to_options;

/// Moves a field from one value to another.
/// - `field`: A path to an integer or a float, such as "x" or "position[0]".
/// - `duration`: In seconds.
static inline wb_status wb_tween_from_to(
    wb_app app, wb_entity entity, wb_type component, const char *field, double start, double end, double duration,
    const wb_tween_from_to_options *options, wb_entity *tween) {
    wb_wrapper call = {app, WB_OK};
    wb_tween_from_to_options usual;
    if (!options) options = (wb_tween_from_to_options *)memset(&usual, 0, sizeof usual);
    wb_argument args[] = {
        wb_wrapper_value(WB_ENTITY, &entity), wb_wrapper_value(WB_U32, &component), wb_wrapper_value(WB_STRING, field),
        wb_wrapper_value(WB_F64, &start), wb_wrapper_value(WB_F64, &end), wb_wrapper_value(WB_F64, &duration),
        wb_wrapper_value(WB_I32, &options->easing), wb_wrapper_value(WB_F64, &options->delay),
        wb_wrapper_value(WB_I32, &options->repeat), wb_wrapper_value(WB_BOOL, &options->yoyo),
        wb_wrapper_value(WB_I32, &options->clock), wb_wrapper_value(WB_U32, &options->event),
        wb_wrapper_value(WB_ENTITY, tween)};
    return wb_wrapper_call(&call, "wb.Tween", "from_to", args, 13);
}

typedef struct wb_tween_to_many_options {
    wb_easing easing;
    double delay; ///< Seconds before the first play.
    int32_t repeat; ///< How often it plays again; -1 for no end.
    bool yoyo; ///< Each play goes there and back, and so takes twice as long.
    wb_clock clock; ///< Whether frames or fixed steps move it on.
    wb_type event; ///< An event type to trigger on the entity at completion, with its default value.
    double stagger; ///< Seconds that each starts after the one before.
} wb_tween_to_many_options;

/// As `to`, for each of the entities or for none.
/// - `field`: A path to an integer or a float, such as "x" or "position[0]".
/// - `values`: One for each entity, or one for all.
/// - `duration`: In seconds.
static inline wb_status wb_tween_to_many(
    wb_app app, const wb_entity *entities, uint64_t entities_count, wb_type component, const char *field,
    const double *values, uint64_t values_count, double duration, const wb_tween_to_many_options *options,
    const wb_entity **tweens, uint64_t *tweens_count) {
    wb_wrapper call = {app, WB_OK};
    wb_tween_to_many_options usual;
    if (!options) options = (wb_tween_to_many_options *)memset(&usual, 0, sizeof usual);
    wb_argument args[] = {
        wb_wrapper_buffer(WB_ENTITY, entities, entities_count), wb_wrapper_value(WB_U32, &component),
        wb_wrapper_value(WB_STRING, field), wb_wrapper_buffer(WB_F64, values, values_count),
        wb_wrapper_value(WB_F64, &duration), wb_wrapper_value(WB_I32, &options->easing),
        wb_wrapper_value(WB_F64, &options->delay), wb_wrapper_value(WB_I32, &options->repeat),
        wb_wrapper_value(WB_BOOL, &options->yoyo), wb_wrapper_value(WB_I32, &options->clock),
        wb_wrapper_value(WB_U32, &options->event), wb_wrapper_value(WB_F64, &options->stagger),
        wb_wrapper_result(WB_ENTITY)};
    if (wb_wrapper_call(&call, "wb.Tween", "to_many", args, 13) < WB_OK) return call.status;
    if (tweens) *tweens = (const wb_entity *)args[12].data;
    if (tweens_count) *tweens_count = args[12].count;
    return call.status;
}

typedef struct wb_tween_by_many_options {
    wb_easing easing;
    double delay; ///< Seconds before the first play.
    int32_t repeat; ///< How often it plays again; -1 for no end.
    bool yoyo; ///< Each play goes there and back, and so takes twice as long.
    wb_clock clock; ///< Whether frames or fixed steps move it on.
    wb_type event; ///< An event type to trigger on the entity at completion, with its default value.
    double stagger; ///< Seconds that each starts after the one before.
} wb_tween_by_many_options;

/// As `by`, for each of the entities or for none.
/// - `field`: A path to an integer or a float, such as "x" or "position[0]".
/// - `amounts`: One for each entity, or one for all.
/// - `duration`: In seconds.
static inline wb_status wb_tween_by_many(
    wb_app app, const wb_entity *entities, uint64_t entities_count, wb_type component, const char *field,
    const double *amounts, uint64_t amounts_count, double duration, const wb_tween_by_many_options *options,
    const wb_entity **tweens, uint64_t *tweens_count) {
    wb_wrapper call = {app, WB_OK};
    wb_tween_by_many_options usual;
    if (!options) options = (wb_tween_by_many_options *)memset(&usual, 0, sizeof usual);
    wb_argument args[] = {
        wb_wrapper_buffer(WB_ENTITY, entities, entities_count), wb_wrapper_value(WB_U32, &component),
        wb_wrapper_value(WB_STRING, field), wb_wrapper_buffer(WB_F64, amounts, amounts_count),
        wb_wrapper_value(WB_F64, &duration), wb_wrapper_value(WB_I32, &options->easing),
        wb_wrapper_value(WB_F64, &options->delay), wb_wrapper_value(WB_I32, &options->repeat),
        wb_wrapper_value(WB_BOOL, &options->yoyo), wb_wrapper_value(WB_I32, &options->clock),
        wb_wrapper_value(WB_U32, &options->event), wb_wrapper_value(WB_F64, &options->stagger),
        wb_wrapper_result(WB_ENTITY)};
    if (wb_wrapper_call(&call, "wb.Tween", "by_many", args, 13) < WB_OK) return call.status;
    if (tweens) *tweens = (const wb_entity *)args[12].data;
    if (tweens_count) *tweens_count = args[12].count;
    return call.status;
}

typedef struct wb_tween_from_to_many_options {
    wb_easing easing;
    double delay; ///< Seconds before the first play.
    int32_t repeat; ///< How often it plays again; -1 for no end.
    bool yoyo; ///< Each play goes there and back, and so takes twice as long.
    wb_clock clock; ///< Whether frames or fixed steps move it on.
    wb_type event; ///< An event type to trigger on the entity at completion, with its default value.
    double stagger; ///< Seconds that each starts after the one before.
} wb_tween_from_to_many_options;

/// As `from_to`, for each of the entities or for none.
/// - `field`: A path to an integer or a float, such as "x" or "position[0]".
/// - `starts`: One for each entity, or one for all.
/// - `ends`: One for each entity, or one for all.
/// - `duration`: In seconds.
static inline wb_status wb_tween_from_to_many(
    wb_app app, const wb_entity *entities, uint64_t entities_count, wb_type component, const char *field,
    const double *starts, uint64_t starts_count, const double *ends, uint64_t ends_count, double duration,
    const wb_tween_from_to_many_options *options, const wb_entity **tweens, uint64_t *tweens_count) {
    wb_wrapper call = {app, WB_OK};
    wb_tween_from_to_many_options usual;
    if (!options) options = (wb_tween_from_to_many_options *)memset(&usual, 0, sizeof usual);
    wb_argument args[] = {
        wb_wrapper_buffer(WB_ENTITY, entities, entities_count), wb_wrapper_value(WB_U32, &component),
        wb_wrapper_value(WB_STRING, field), wb_wrapper_buffer(WB_F64, starts, starts_count),
        wb_wrapper_buffer(WB_F64, ends, ends_count), wb_wrapper_value(WB_F64, &duration),
        wb_wrapper_value(WB_I32, &options->easing), wb_wrapper_value(WB_F64, &options->delay),
        wb_wrapper_value(WB_I32, &options->repeat), wb_wrapper_value(WB_BOOL, &options->yoyo),
        wb_wrapper_value(WB_I32, &options->clock), wb_wrapper_value(WB_U32, &options->event),
        wb_wrapper_value(WB_F64, &options->stagger), wb_wrapper_result(WB_ENTITY)};
    if (wb_wrapper_call(&call, "wb.Tween", "from_to_many", args, 14) < WB_OK) return call.status;
    if (tweens) *tweens = (const wb_entity *)args[13].data;
    if (tweens_count) *tweens_count = args[13].count;
    return call.status;
}

typedef struct wb_tween_wait_options {
    wb_clock clock; ///< Whether frames or fixed steps move it on.
    wb_type event; ///< An event type to trigger on the entity at completion, with its default value.
} wb_tween_wait_options;

/// Starts a tween that only takes time: a gap or a cue in a sequence.
/// - `duration`: In seconds.
static inline wb_status wb_tween_wait(
    wb_app app, wb_entity entity, double duration, const wb_tween_wait_options *options, wb_entity *tween) {
    wb_wrapper call = {app, WB_OK};
    wb_tween_wait_options usual;
    if (!options) options = (wb_tween_wait_options *)memset(&usual, 0, sizeof usual);
    wb_argument args[] = {
        wb_wrapper_value(WB_ENTITY, &entity), wb_wrapper_value(WB_F64, &duration),
        wb_wrapper_value(WB_I32, &options->clock), wb_wrapper_value(WB_U32, &options->event),
        wb_wrapper_value(WB_ENTITY, tween)};
    return wb_wrapper_call(&call, "wb.Tween", "wait", args, 5);
}

typedef struct wb_tween_sequence_options {
    double delay; ///< Seconds before the first play.
    int32_t repeat; ///< How often it plays again; -1 for no end.
    bool yoyo; ///< Each play goes there and back, and so takes twice as long.
    wb_type event; ///< An event type to trigger on the entity at completion, with its default value.
} wb_tween_sequence_options;

/// Makes one tween of several, which play one after another.
/// - `tweens`: Tweens or groups of one clock that have not begun.
static inline wb_status wb_tween_sequence(
    wb_app app, const wb_entity *tweens, uint64_t tweens_count, const wb_tween_sequence_options *options,
    wb_entity *tween) {
    wb_wrapper call = {app, WB_OK};
    wb_tween_sequence_options usual;
    if (!options) options = (wb_tween_sequence_options *)memset(&usual, 0, sizeof usual);
    wb_argument args[] = {
        wb_wrapper_buffer(WB_ENTITY, tweens, tweens_count), wb_wrapper_value(WB_F64, &options->delay),
        wb_wrapper_value(WB_I32, &options->repeat), wb_wrapper_value(WB_BOOL, &options->yoyo),
        wb_wrapper_value(WB_U32, &options->event), wb_wrapper_value(WB_ENTITY, tween)};
    return wb_wrapper_call(&call, "wb.Tween", "sequence", args, 6);
}

typedef struct wb_tween_parallel_options {
    double delay; ///< Seconds before the first play.
    int32_t repeat; ///< How often it plays again; -1 for no end.
    bool yoyo; ///< Each play goes there and back, and so takes twice as long.
    wb_type event; ///< An event type to trigger on the entity at completion, with its default value.
} wb_tween_parallel_options;

/// Makes one tween of several, which play together.
/// - `tweens`: Tweens or groups of one clock that have not begun.
static inline wb_status wb_tween_parallel(
    wb_app app, const wb_entity *tweens, uint64_t tweens_count, const wb_tween_parallel_options *options,
    wb_entity *tween) {
    wb_wrapper call = {app, WB_OK};
    wb_tween_parallel_options usual;
    if (!options) options = (wb_tween_parallel_options *)memset(&usual, 0, sizeof usual);
    wb_argument args[] = {
        wb_wrapper_buffer(WB_ENTITY, tweens, tweens_count), wb_wrapper_value(WB_F64, &options->delay),
        wb_wrapper_value(WB_I32, &options->repeat), wb_wrapper_value(WB_BOOL, &options->yoyo),
        wb_wrapper_value(WB_U32, &options->event), wb_wrapper_value(WB_ENTITY, tween)};
    return wb_wrapper_call(&call, "wb.Tween", "parallel", args, 6);
}

/// Stops a tween that is in no group until it is resumed.
static inline wb_status wb_tween_pause(wb_app app, wb_entity tween) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {wb_wrapper_value(WB_ENTITY, &tween)};
    return wb_wrapper_call(&call, "wb.Tween", "pause", args, 1);
}

/// Lets a paused tween go on.
static inline wb_status wb_tween_resume(wb_app app, wb_entity tween) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {wb_wrapper_value(WB_ENTITY, &tween)};
    return wb_wrapper_call(&call, "wb.Tween", "resume", args, 1);
}

/// Ends a tween, with its members, and leaves the fields as they are.
static inline wb_status wb_tween_cancel(wb_app app, wb_entity tween) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {wb_wrapper_value(WB_ENTITY, &tween)};
    return wb_wrapper_call(&call, "wb.Tween", "cancel", args, 1);
}

typedef struct wb_tween_cancel_entity_options {
    wb_type component; ///< Only those that drive this component.
    const char *field; ///< Only those that drive this field of it.
} wb_tween_cancel_entity_options;

/// Cancels the tweens that belong to an entity, and counts them.
static inline wb_status wb_tween_cancel_entity(
    wb_app app, wb_entity entity, const wb_tween_cancel_entity_options *options, uint32_t *count) {
    wb_wrapper call = {app, WB_OK};
    wb_tween_cancel_entity_options usual;
    if (!options) options = (wb_tween_cancel_entity_options *)memset(&usual, 0, sizeof usual);
    wb_argument args[] = {
        wb_wrapper_value(WB_ENTITY, &entity), wb_wrapper_value(WB_U32, &options->component),
        wb_wrapper_value(WB_STRING, options->field), wb_wrapper_value(WB_U32, count)};
    return wb_wrapper_call(&call, "wb.Tween", "cancel_entity", args, 4);
}

typedef struct wb_tween_of_entity_options {
    wb_type component; ///< Only those that drive this component.
    const char *field; ///< Only those that drive this field of it.
} wb_tween_of_entity_options;

/// The tweens that belong to an entity.
static inline wb_status wb_tween_of_entity(
    wb_app app, wb_entity entity, const wb_tween_of_entity_options *options, const wb_entity **tweens,
    uint64_t *tweens_count) {
    wb_wrapper call = {app, WB_OK};
    wb_tween_of_entity_options usual;
    if (!options) options = (wb_tween_of_entity_options *)memset(&usual, 0, sizeof usual);
    wb_argument args[] = {
        wb_wrapper_value(WB_ENTITY, &entity), wb_wrapper_value(WB_U32, &options->component),
        wb_wrapper_value(WB_STRING, options->field), wb_wrapper_result(WB_ENTITY)};
    if (wb_wrapper_call(&call, "wb.Tween", "of_entity", args, 4) < WB_OK) return call.status;
    if (tweens) *tweens = (const wb_entity *)args[3].data;
    if (tweens_count) *tweens_count = args[3].count;
    return call.status;
}

/// Whether a tween has yet to end. Any id may be asked about.
static inline wb_status wb_tween_active(wb_app app, wb_entity tween, bool *active) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {wb_wrapper_value(WB_ENTITY, &tween), wb_wrapper_value(WB_BOOL, active)};
    return wb_wrapper_call(&call, "wb.Tween", "active", args, 2);
}

/// Whether a tween, or a group that it is in, is paused.
static inline wb_status wb_tween_paused(wb_app app, wb_entity tween, bool *paused) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {wb_wrapper_value(WB_ENTITY, &tween), wb_wrapper_value(WB_BOOL, paused)};
    return wb_wrapper_call(&call, "wb.Tween", "paused", args, 2);
}

/// How much of its plays a tween has done, from 0 to 1; of the current play, if it has no end.
static inline wb_status wb_tween_progress(wb_app app, wb_entity tween, double *progress) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {wb_wrapper_value(WB_ENTITY, &tween), wb_wrapper_value(WB_F64, progress)};
    return wb_wrapper_call(&call, "wb.Tween", "progress", args, 2);
}

/// The value of an easing, for animations of your own.
/// - `progress`: It is clamped to 0 and 1.
static inline wb_status wb_tween_ease(wb_app app, wb_easing easing, double progress, double *eased) {
    wb_wrapper call = {app, WB_OK};
    wb_argument args[] = {
        wb_wrapper_value(WB_I32, &easing), wb_wrapper_value(WB_F64, &progress), wb_wrapper_value(WB_F64, eased)};
    return wb_wrapper_call(&call, "wb.Tween", "ease", args, 3);
}

/// The event "wb.TweenCompleted". A tween has played to its end.
typedef struct wb_tween_completed {
    wb_entity tween;
    wb_entity entity; ///< The one that it belongs to; null for a group of unrelated entities.
} wb_tween_completed;

/// The resource "wb.TweenEvents". The tweens that completed in this frame.
typedef struct wb_tween_events {
    wb_list events; ///< Of wb_tween_completed.
} wb_tween_events;

#endif
// NOLINTEND
