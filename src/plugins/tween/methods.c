// The reflected methods of "wb.Tween".
#include "plugins/tween/easing.h"
#include "plugins/tween/tweens.h"

// The six methods that start motions take their arguments in one order, and differ in which they have.
typedef struct starter {
    uint8_t mode;
    bool is_bulk;
} starter;

#define NEXT(Type) (*(const Type *)*args++)

static wb_argument next_values(void *const **args, bool is_bulk) {
    void *arg = *(*args)++;
    return is_bulk ? *(const wb_argument *)arg : (wb_argument){.data = arg, .count = 1};
}

static wb_status start_motions(void *user, wb_app app, void *object, void *const *args) {
    (void)app;
    const starter *form = user;
    wbi_tweens *self = object;
    const wb_argument entities = next_values(&args, form->is_bulk);
    wbi_tween_order order = {entities.data, entities.count, .mode = form->mode};
    order.component = NEXT(wb_type);
    order.field = *args++;
    if (form->mode == WBI_FROM_TO) order.starts = next_values(&args, form->is_bulk);
    order.ends = next_values(&args, form->is_bulk);
    order.duration = NEXT(double);
    order.easing = NEXT(int32_t);
    order.options.delay = NEXT(double);
    order.options.repeat = NEXT(int32_t);
    order.options.yoyo = NEXT(uint8_t);
    order.options.clock = NEXT(int32_t);
    order.options.event = NEXT(wb_type);
    if (form->is_bulk) order.stagger = NEXT(double);
    wb_status status = wbi_tweens_start(self, &order);
    if (status < WB_OK) return status;
    if (form->is_bulk) {
        *(wb_argument *)*args = (wb_argument)WB_BUFFER(WB_ENTITY, self->listed.items, self->listed.count);
    } else {
        *(wb_entity *)*args = self->listed.items[0];
    }
    return status;
}

static wb_status start_wait(wbi_tweens *self, wb_entity entity, double duration, int32_t clock, wb_type event,
                            wb_entity *tween) {
    const wbi_tween_order order = {&entity, 1, .duration = duration, .options = {.clock = clock, .event = event}};
    wb_status status = wbi_tweens_start(self, &order);
    if (status >= WB_OK) *tween = self->listed.items[0];
    return status;
}

static wb_status sequence(wbi_tweens *self, const wb_argument *tweens, double delay, int32_t repeat, uint8_t yoyo,
                          wb_type event, wb_entity *group) {
    return wbi_tween_group(self, tweens, true, &(wbi_tween_options){delay, repeat, yoyo, .event = event}, group);
}

static wb_status parallel(wbi_tweens *self, const wb_argument *tweens, double delay, int32_t repeat, uint8_t yoyo,
                          wb_type event, wb_entity *group) {
    return wbi_tween_group(self, tweens, false, &(wbi_tween_options){delay, repeat, yoyo, .event = event}, group);
}

static wb_status find(wbi_tweens *self, wb_entity tween, wbi_tween_facts *facts) {
    wbi_tweens_sync(self);
    return wbi_tween_inspect(self, tween, facts);
}

static wb_status check_ungrouped(wbi_tweens *self, wb_entity tween) {
    wbi_tween_facts facts;
    WBI_TRY(find(self, tween, &facts));
    wb_entity group = wb_target(self->service.world, tween, self->types[WBI_TWEEN_IN_GROUP]);
    if (!group) return WB_OK;
    return wbi_fail(WB_ERROR_STATE, "tween %" PRIu64 " keeps time with its group: name that, %" PRIu64, tween, group);
}

static wb_status pause_tween(wbi_tweens *self, wb_entity tween) {
    WBI_TRY(check_ungrouped(self, tween));
    return wb_add(self->service.world, tween, self->types[WBI_TWEEN_PAUSED], NULL);
}

static wb_status resume(wbi_tweens *self, wb_entity tween) {
    WBI_TRY(check_ungrouped(self, tween));
    return wb_remove(self->service.world, tween, self->types[WBI_TWEEN_PAUSED]);
}

static wb_status paused(wbi_tweens *self, wb_entity tween, uint8_t *answer) {
    wbi_tween_facts facts;
    WBI_TRY(find(self, tween, &facts));
    for (uint32_t depth = 0; tween && !*answer && depth <= WBI_MAX_GROUP_DEPTH; depth++) {
        *answer = (uint8_t)wb_has(self->service.world, tween, self->types[WBI_TWEEN_PAUSED]);
        tween = wb_target(self->service.world, tween, self->types[WBI_TWEEN_IN_GROUP]);
    }
    return WB_OK;
}

static wb_status cancel(wbi_tweens *self, wb_entity tween) {
    wbi_tween_facts facts;
    WBI_TRY(find(self, tween, &facts));
    return wb_destroy(self->service.world, tween);
}

static wb_status of_entity(wbi_tweens *self, wb_entity entity, wb_type component, const char *field,
                           wb_argument *tweens) {
    WBI_TRY(wbi_tweens_list(self, entity, component, field));
    *tweens = (wb_argument)WB_BUFFER(WB_ENTITY, self->listed.items, self->listed.count);
    return WB_OK;
}

static wb_status cancel_entity(wbi_tweens *self, wb_entity entity, wb_type component, const char *field,
                               uint32_t *count) {
    WBI_TRY(wbi_tweens_list(self, entity, component, field));
    *count = self->listed.count;
    return wb_destroy_many(self->service.world, self->listed.items, self->listed.count);
}

static wb_status active(wbi_tweens *self, wb_entity tween, uint8_t *answer) {
    wbi_tween_facts facts;
    wb_status status = find(self, tween, &facts);
    *answer = status == WB_OK;
    return status == WB_ERROR_HANDLE ? WB_OK : status;
}

static wb_status progress(wbi_tweens *self, wb_entity tween, double *share) {
    wbi_tween_facts facts;
    WBI_TRY(find(self, tween, &facts));
    const wbi_tween_timing *timing = &facts.timing;
    const double legs = timing->legs ? timing->legs : timing->yoyo ? 2 : 1;
    double played = (timing->elapsed - timing->delay) / (timing->duration * legs);
    if (!timing->legs && played > 0) played -= floor(played);
    if (timing->elapsed >= wbi_tween_length(timing)) played = 1;
    *share = played > 0 ? WBI_MIN(played, 1) : 0;
    return WB_OK;
}

static wb_status ease(wbi_tweens *self, int32_t easing, double share, double *eased) {
    (void)self;
    WBI_TRY(wbi_easing_check(easing));
    if (isnan(share)) return wbi_fail(WB_ERROR_ARGUMENT, "`progress` is NaN: give a number from 0 to 1");
    *eased = wbi_ease((uint32_t)easing, share);
    return WB_OK;
}

// clang-format off
#define ENTITY WB_ARG("entity", WB_ENTITY, 0)
#define ENTITIES WB_ARG("entities", WB_ENTITY, WB_ARG_BUFFER)
#define TWEEN WB_ARG("tween", WB_ENTITY, 0)
#define FIELD \
    WB_ARG("component", WB_U32, WB_ARG_TYPE), \
    WB_ARG("field", WB_STRING, 0, .doc = "A path to an integer or a float, such as \"x\" or \"position[0]\".")
#define VALUE(name) WB_ARG(name, WB_F64, 0)
#define VALUES(name) WB_ARG(name, WB_F64, WB_ARG_BUFFER, .doc = "One for each entity, or one for all.")
#define PLAYS \
    WB_ARG("delay", WB_F64, WB_ARG_OPTIONAL, .doc = "Seconds before the first play."), \
    WB_ARG("repeat", WB_I32, WB_ARG_OPTIONAL, .doc = "How often it plays again; -1 for no end."), \
    WB_ARG("yoyo", WB_BOOL, WB_ARG_OPTIONAL, .doc = "Each play goes there and back, and so takes twice as long.")
#define EVENT WBI_EVENT_ARG("An event type to trigger on the entity at completion, with its default value.")
#define MOTION \
    WB_ARG("duration", WB_F64, 0, .doc = "In seconds."), \
    WB_ARG("easing", 0, WB_ARG_OPTIONAL, .type_name = "wb.Easing"), PLAYS, WBI_CLOCK_ARG, EVENT
#define ONE_RESULT WB_ARG("tween", WB_ENTITY, WB_ARG_RESULT)
#define MANY_RESULTS WB_ARG("tweens", WB_ENTITY, WB_ARG_BUFFER | WB_ARG_RESULT)
#define STAGGER WB_ARG("stagger", WB_F64, WB_ARG_OPTIONAL, .doc = "Seconds that each starts after the one before.")
#define FILTER \
    WB_ARG("component", WB_U32, WB_ARG_TYPE | WB_ARG_OPTIONAL, .doc = "Only those that drive this component."), \
    WB_ARG("field", WB_STRING, WB_ARG_OPTIONAL, .doc = "Only those that drive this field of it.")
#define STARTER(text, mode, is_bulk, array, about) \
    {sizeof(wb_method_desc), (text), NULL, start_motions, (array), WB_COUNT(array), 0, (about), \
     (void *)&starters[mode][is_bulk]}
// clang-format on

static const starter starters[][2] = {
    [WBI_FROM_TO] = {{WBI_FROM_TO, false}, {WBI_FROM_TO, true}},
    [WBI_TO] = {{WBI_TO, false}, {WBI_TO, true}},
    [WBI_BY] = {{WBI_BY, false}, {WBI_BY, true}},
};

typedef const wb_method_param_desc params[];
static params to_params = {ENTITY, FIELD, VALUE("value"), MOTION, ONE_RESULT};
static params by_params = {ENTITY, FIELD, VALUE("amount"), MOTION, ONE_RESULT};
static params from_to_params = {ENTITY, FIELD, VALUE("start"), VALUE("end"), MOTION, ONE_RESULT};
static params to_many_params = {ENTITIES, FIELD, VALUES("values"), MOTION, STAGGER, MANY_RESULTS};
static params by_many_params = {ENTITIES, FIELD, VALUES("amounts"), MOTION, STAGGER, MANY_RESULTS};
static params from_to_many_params = {ENTITIES, FIELD, VALUES("starts"), VALUES("ends"), MOTION, STAGGER, MANY_RESULTS};
static params wait_params = {ENTITY, WB_ARG("duration", WB_F64, 0, .doc = "In seconds."), WBI_CLOCK_ARG, EVENT,
                             ONE_RESULT};
static params group_params = {
    WB_ARG("tweens", WB_ENTITY, WB_ARG_BUFFER, .doc = "Tweens or groups of one clock that have not begun."), PLAYS,
    EVENT, ONE_RESULT};
static params tween_params = {TWEEN};
static params cancel_entity_params = {ENTITY, FILTER, WB_ARG("count", WB_U32, WB_ARG_RESULT)};
static params of_entity_params = {ENTITY, FILTER, MANY_RESULTS};
static params active_params = {TWEEN, WB_ARG("active", WB_BOOL, WB_ARG_RESULT)};
static params paused_params = {TWEEN, WB_ARG("paused", WB_BOOL, WB_ARG_RESULT)};
static params progress_params = {TWEEN, WB_ARG("progress", WB_F64, WB_ARG_RESULT)};
static params ease_params = {WB_ARG("easing", 0, 0, .type_name = "wb.Easing"),
                             WB_ARG("progress", WB_F64, 0, .doc = "It is clamped to 0 and 1."),
                             WB_ARG("eased", WB_F64, WB_ARG_RESULT)};

static const wb_method_desc methods[] = {
    STARTER("to", WBI_TO, false, to_params, "Moves a field to a value, from the one that it has after the delay."),
    STARTER("by", WBI_BY, false, by_params, "Moves a field by an amount, from the value that it has after the delay."),
    STARTER("from_to", WBI_FROM_TO, false, from_to_params, "Moves a field from one value to another."),
    STARTER("to_many", WBI_TO, true, to_many_params, "As `to`, for each of the entities or for none."),
    STARTER("by_many", WBI_BY, true, by_many_params, "As `by`, for each of the entities or for none."),
    STARTER("from_to_many", WBI_FROM_TO, true, from_to_many_params,
            "As `from_to`, for each of the entities or for none."),
    WB_METHOD("wait", start_wait, wait_params, "Starts a tween that only takes time: a gap or a cue in a sequence."),
    WB_METHOD("sequence", sequence, group_params, "Makes one tween of several, which play one after another."),
    WB_METHOD("parallel", parallel, group_params, "Makes one tween of several, which play together."),
    WB_METHOD("pause", pause_tween, tween_params, "Stops a tween that is in no group until it is resumed."),
    WB_METHOD("resume", resume, tween_params, "Lets a paused tween go on."),
    WB_METHOD("cancel", cancel, tween_params, "Ends a tween, with its members, and leaves the fields as they are."),
    WB_METHOD("cancel_entity", cancel_entity, cancel_entity_params,
              "Cancels the tweens that belong to an entity, and counts them."),
    WB_METHOD("of_entity", of_entity, of_entity_params, "The tweens that belong to an entity.",
              .flags = WB_METHOD_READ_ONLY),
    WB_METHOD("active", active, active_params, "Whether a tween has yet to end. Any id may be asked about.",
              .flags = WB_METHOD_READ_ONLY),
    WB_METHOD("paused", paused, paused_params, "Whether a tween, or a group that it is in, is paused.",
              .flags = WB_METHOD_READ_ONLY),
    WB_METHOD("progress", progress, progress_params,
              "How much of its plays a tween has done, from 0 to 1; of the current play, if it has no end.",
              .flags = WB_METHOD_READ_ONLY),
    WB_METHOD("ease", ease, ease_params, "The value of an easing, for animations of your own.",
              .flags = WB_METHOD_READ_ONLY),
};

wb_resource_desc wbi_tween_resource(wb_type type) {
    return (wb_resource_desc){sizeof(wb_resource_desc), type,
                              WB_RESOURCE_REQUIRED,     methods,
                              WB_COUNT(methods),        .doc = "Moves numeric fields over time."};
}
