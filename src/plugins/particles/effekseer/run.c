// Lays out an Effekseer run and steps it: node by node, parents spawn and then the node's instances age, move and die.
// The dead leave at the end of a step, so they still spawn, and their children still see their last pose.
#include "plugins/particles/effekseer/run.h"

static int32_t node_count(const wbi_effect_run *run) {
    return wbi_document_count(run->effect, WBI_EFK_NODES);
}

static const wbi_efk_node *node_at(const wbi_effect_run *run, int32_t row) {
    return wbi_efk_row(run->effect, node, NODES, row);
}

static wbi_efk_spawner *spawners_of(const wbi_efk_state *state, int32_t slot) {
    return slot == WBI_EFK_ROOT ? state->root_spawners : state->spawners + (size_t)slot * state->spawner_stride;
}

void wbi_efk_start(wbi_effect_run *run, wbi_carver *carver) {
    wbi_efk_state *state = wbi_carve(carver, 1, sizeof *state), laid = {0};
    int32_t children[WBI_EFK_MAX_NODES] = {0};
    laid.broods = wbi_carve(carver, node_count(run), sizeof *laid.broods);
    for (int32_t i = 0; i < node_count(run); i++) {
        int32_t parent = node_at(run, i)->parent,
                rank = parent == WBI_NO_ROW ? laid.root_children++ : children[parent]++;
        if (parent != WBI_NO_ROW) laid.spawner_stride = WBI_MAX(laid.spawner_stride, rank + 1);
        if (laid.broods) laid.broods[i] = (wbi_efk_brood){.rank = rank};
    }
    laid.instances = wbi_carve(carver, run->capacity + 1, sizeof *laid.instances);
    laid.root_spawners = wbi_carve(carver, laid.root_children, sizeof *laid.spawners);
    laid.spawners = wbi_carve(carver, (uint64_t)(run->capacity + 1) * laid.spawner_stride, sizeof *laid.spawners);
    laid.order = wbi_carve(carver, run->capacity, sizeof *laid.order);
    if (!state || !laid.broods || !laid.instances) return;
    for (int32_t i = 0; i < node_count(run); i++) laid.broods[i].children = children[i];
    laid.instances[WBI_EFK_ROOT] = (wbi_efk_instance){.now.seed = run->stream, .phase = WBI_EFK_NEWBORN};
    *state = laid;
}

static void give_birth(wbi_effect_run *run, int32_t row, int32_t parent, wbi_efk_spawner *spawner) {
    wbi_efk_state *state = run->state;
    const wbi_efk_node *node = node_at(run, row);
    int32_t slot = state->vacant ? state->vacant : ++state->used;
    wbi_efk_instance *instance = &state->instances[slot];
    if (state->vacant) state->vacant = instance->next;
    *instance = (wbi_efk_instance){.parent = parent, .born = spawner->next_time, .tint = {1, 1, 1, 1}};
    instance->strand = state->instances[parent].serial;
    instance->strand_seed = state->instances[parent].now.seed;
    instance->serial = ++state->serial;
    instance->now.life = wbi_chance_between(&run->stream, node->life[0], node->life[1]);
    instance->now.seed = wbi_mix(~run->stream);
    wbi_efk_place(run, node, instance, spawner->count);

    wbi_efk_brood *brood = &state->broods[row];
    *(brood->last ? &state->instances[brood->last].next : &brood->first) = slot;
    brood->last = slot;
    state->alive++;
    spawner->alive++;
    run->work += 16;
}

// With the pool full, the births that are due are lost together.
static void skip_births(const wbi_efk_node *node, wbi_efk_spawner *spawner, float age) {
    double interval = fmax(((double)node->interval[0] + node->interval[1]) / 2, 1e-9);
    double due = fmin(floor(((double)age - spawner->next_time) / interval) + 1, node->max_count - spawner->count);
    spawner->count += (int32_t)due;
    spawner->next_time = fmaxf((float)(spawner->next_time + due * interval), nextafterf(age, INFINITY));
}

static void spawn(wbi_effect_run *run, int32_t row, int32_t parent, bool first_time) {
    wbi_efk_state *state = run->state;
    const wbi_efk_node *node = node_at(run, row);
    wbi_efk_spawner *spawner = spawners_of(state, parent) + state->broods[row].rank;
    if (first_time)
        *spawner = (wbi_efk_spawner){wbi_chance_between(&run->stream, node->delay[0], node->delay[1]), 0, 0};
    if (run->stopped) spawner->count = node->max_count;
    float age = state->instances[parent].now.age;
    run->work++;
    while (spawner->count < node->max_count && age >= spawner->next_time) {
        if (state->alive == run->capacity) {
            skip_births(node, spawner, age);
            return;
        }
        give_birth(run, row, parent, spawner);
        spawner->count++;
        spawner->next_time += wbi_chance_between(&run->stream, node->interval[0], node->interval[1]);
    }
}

// Whether an instance of node `row`, or the root, has children that live or are yet to come.
static bool has_offspring(const wbi_effect_run *run, int32_t row, int32_t slot) {
    const wbi_efk_state *state = run->state;
    int32_t children = row == WBI_NO_ROW ? state->root_children : state->broods[row].children;
    const wbi_efk_spawner *spawner = spawners_of(state, slot);
    for (int32_t child = row + 1; children > 0; child++) {
        const wbi_efk_node *node = node_at(run, child);
        if (node->parent != row) continue;
        if (spawner->alive > 0 || spawner->count < node->max_count) return true;
        spawner++;
        children--;
    }
    return false;
}

static bool is_removed(const wbi_effect_run *run, int32_t row, int32_t slot) {
    const wbi_efk_state *state = run->state;
    const wbi_efk_node *node = node_at(run, row);
    const wbi_efk_instance *instance = &state->instances[slot];
    if (node->dies_of_age ? instance->now.age > instance->now.life : run->stopped) return true;
    if (node->dies_with_parent &&
        (instance->parent == WBI_EFK_ORPHANED || state->instances[instance->parent].phase >= WBI_EFK_FADING)) {
        return true;
    }
    if (!node->dies_with_children) return false;
    return instance->phase == WBI_EFK_NEWBORN ? state->broods[row].children == 0 : !has_offspring(run, row, slot);
}

static void inherit_color(const wbi_effect_run *run, const wbi_efk_node *node, wbi_efk_instance *instance) {
    bool due = node->inherits_color == WBI_EFK_ALWAYS ||
               (node->inherits_color == WBI_EFK_AT_BIRTH && instance->phase == WBI_EFK_NEWBORN);
    if (!due || instance->parent <= WBI_EFK_ROOT) return;
    const wbi_efk_instance *parent = &((const wbi_efk_state *)run->state)->instances[instance->parent];
    wbi_efk_reading color = wbi_efk_color(run->effect, node_at(run, node->parent), parent, 0, parent->now.seed);
    memcpy(instance->tint, color.at, sizeof color.at);
}

static void update(wbi_effect_run *run, int32_t row, int32_t slot, float frames) {
    wbi_efk_state *state = run->state;
    const wbi_efk_node *node = node_at(run, row);
    wbi_efk_instance *instance = &state->instances[slot];
    instance->previous_age = instance->now.age;
    if (instance->phase != WBI_EFK_NEWBORN) instance->now.age += frames;
    wbi_efk_move(run, node, instance, frames);
    inherit_color(run, node, instance);
    if (instance->parent > WBI_EFK_ROOT && state->instances[instance->parent].phase == WBI_EFK_DEAD) {
        instance->parent = WBI_EFK_ORPHANED;
    }
    if (instance->phase == WBI_EFK_FADING) {
        instance->fading += frames;
        if (instance->fading > node->fade_out[0]) instance->phase = WBI_EFK_DEAD;
    } else if (!is_removed(run, row, slot)) {
        instance->phase = WBI_EFK_ALIVE;
    } else {
        instance->phase = node->fade_out_kind == WBI_EFK_FADE_AFTER_REMOVAL ? WBI_EFK_FADING : WBI_EFK_DEAD;
    }
    if (instance->phase == WBI_EFK_DEAD && instance->parent != WBI_EFK_ORPHANED) {
        spawners_of(state, instance->parent)[state->broods[row].rank].alive--;
    }
    run->work += 16;
}

// Frees the node's dead, and returns how many are left.
static uint32_t sweep(wbi_efk_state *state, wbi_efk_brood *brood) {
    uint32_t left = 0;
    brood->last = 0;
    for (int32_t *link = &brood->first; *link;) {
        int32_t slot = *link;
        wbi_efk_instance *instance = &state->instances[slot];
        if (instance->phase == WBI_EFK_DEAD) {
            *link = instance->next;
            instance->next = state->vacant;
            state->vacant = slot;
            state->alive--;
        } else {
            brood->last = slot;
            link = &instance->next;
            left++;
        }
    }
    return left;
}

void wbi_efk_step(wbi_effect_run *run, float seconds) {
    wbi_efk_state *state = run->state;
    wbi_efk_instance *instances = state->instances, *root = &instances[WBI_EFK_ROOT];
    float frames = seconds == 1.0f / 60 ? 1 : seconds * 60;
    bool first_step = root->phase == WBI_EFK_NEWBORN;
    uint32_t last_serial = state->serial;
    root->phase = WBI_EFK_ALIVE;
    root->previous = first_step ? run->placement : root->pose;
    root->pose = run->placement;
    root->previous_age = root->now.age;
    if (!first_step) root->now.age += frames;

    for (int32_t row = 0; row < node_count(run); row++) {
        int32_t parent = node_at(run, row)->parent;
        if (parent == WBI_NO_ROW) spawn(run, row, WBI_EFK_ROOT, first_step);
        for (int32_t slot = parent == WBI_NO_ROW ? 0 : state->broods[parent].first; slot; slot = instances[slot].next) {
            // Serial numbers wrap, so those of this step are told by their distance.
            spawn(run, row, slot, instances[slot].serial - last_serial - 1 < state->serial - last_serial);
        }
        for (int32_t slot = state->broods[row].first; slot; slot = instances[slot].next) update(run, row, slot, frames);
    }
    run->count = 0;
    for (int32_t row = 0; row < node_count(run); row++) {
        uint32_t left = sweep(state, &state->broods[row]);
        if (node_at(run, row)->drawn) run->count += left;
    }
    run->playing = state->alive > 0 || has_offspring(run, WBI_NO_ROW, WBI_EFK_ROOT);
}

void wbi_efk_shift(wbi_effect_run *run, wbi_vec by) {
    wbi_efk_state *state = run->state;
    for (int32_t slot = 0; slot <= state->used; slot++) {
        wbi_efk_instance *instance = &state->instances[slot];
        instance->pose.origin = wbi_plus(instance->pose.origin, by);
        instance->previous.origin = wbi_plus(instance->previous.origin, by);
        instance->base.origin = wbi_plus(instance->base.origin, by);
    }
}

// How far the shape reaches from the instance's origin, at scale 1.
static float reach_of(const wbi_effect_run *run, const wbi_efk_node *node, const wbi_efk_instance *instance) {
    const float *outline = node->outline;
    float squared = 0;
    switch (node->shape) {
    case WBI_EFK_SPRITE:
        for (int i = 0; i < 8; i += 2)
            squared = WBI_MAX(squared, outline[i] * outline[i] + outline[i + 1] * outline[i + 1]);
        return sqrtf(squared);
    case WBI_EFK_RING:
        for (int rim = WBI_EFK_OUTER; rim <= WBI_EFK_INNER; rim++) {
            wbi_vec edge = wbi_efk_vector(run->effect, node->ring[rim], instance->now, 0);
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
    for (int32_t row = 0; row < node_count(run); row++) {
        const wbi_efk_node *node = node_at(run, row);
        for (int32_t slot = node->drawn ? state->broods[row].first : 0; slot; slot = state->instances[slot].next) {
            const wbi_efk_instance *instance = &state->instances[slot];
            wbi_vec_store(points.positions, instance->pose.origin);
            points.positions += 3;
            *points.radii++ = fabsf(reach_of(run, node, instance) * wbi_pose_largest_scale(&instance->pose));
        }
    }
}
