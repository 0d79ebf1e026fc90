// Steps an Effekseer run, node by node: its instances age, its parents spawn, and then all of them move and may die.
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

// Serial numbers wrap, so those of this step are told by their distance.
static bool is_newborn(const wbi_efk_state *state, const wbi_efk_record *record) {
    return record->serial - state->serial_before - 1 < state->serial - state->serial_before;
}

static void give_birth(wbi_effect_run *run, int32_t row, int32_t parent, wbi_efk_spawner *spawner) {
    wbi_efk_state *state = run->state;
    const wbi_efk_node *node = node_at(run, row);
    wbi_efk_record *record = &state->records[wbi_efk_pool_add(state, &state->broods[row])];
    record->page->parent[record->lane] = parent;
    record->page->strand[record->lane] = state->records[parent].serial;
    record->strand_seed = state->records[parent].seed;
    record->born = spawner->next_time;
    for (int i = 0; i < 4; i++) record->tint[i] = 1;
    record->page->age[record->lane] = record->page->previous_age[record->lane] = 0;
    record->page->life[record->lane] = wbi_chance_between(&run->stream, node->life[0], node->life[1]);
    record->seed = wbi_mix(~run->stream);
    wbi_efk_place(run, node, record, spawner->count);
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
    float age = wbi_efk_now(&state->records[parent]).age;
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
    const wbi_efk_record *record = &state->records[slot], *parent = wbi_efk_parent(state, record->page, record->lane);
    wbi_efk_moment now = wbi_efk_now(record);
    if (node->dies_of_age ? now.age > now.life : run->stopped) return true;
    if (node->dies_with_parent && (!parent || parent->phase != WBI_EFK_ALIVE)) return true;
    if (!node->dies_with_children) return false;
    return is_newborn(state, record) ? state->broods[row].children == 0 : !has_offspring(run, row, slot);
}

static void inherit_color(const wbi_effect_run *run, const wbi_efk_node *node, wbi_efk_record *record) {
    bool due = node->inherits_color == WBI_EFK_ALWAYS ||
               (node->inherits_color == WBI_EFK_AT_BIRTH && is_newborn(run->state, record));
    const wbi_efk_record *parent =
        due && node->parent != WBI_NO_ROW ? wbi_efk_parent(run->state, record->page, record->lane) : NULL;
    if (!parent) return;
    wbi_efk_reading color = wbi_efk_color(run->effect, node_at(run, node->parent), parent, 0, parent->seed);
    memcpy(record->tint, color.at, sizeof color.at);
}

static void advance_phase(wbi_effect_run *run, int32_t row, int32_t slot, float frames) {
    wbi_efk_state *state = run->state;
    const wbi_efk_node *node = node_at(run, row);
    wbi_efk_record *record = &state->records[slot];
    inherit_color(run, node, record);
    if (record->phase == WBI_EFK_FADING) {
        record->fading += frames;
        if (record->fading > node->fade_out[0]) record->phase = WBI_EFK_DEAD;
    } else if (is_removed(run, row, slot)) {
        record->phase = node->fade_out_kind == WBI_EFK_FADE_AFTER_REMOVAL ? WBI_EFK_FADING : WBI_EFK_DEAD;
    }
    if (record->phase != WBI_EFK_DEAD) return;
    if (wbi_efk_parent(state, record->page, record->lane))
        spawners_of(state, record->page->parent[record->lane])[state->broods[row].rank].alive--;
    state->order[state->dead++] = (uint64_t)row << 32 | (uint32_t)slot;
}

static void grow_older(wbi_efk_page *page, bool has_children, float frames) {
    if (has_children) {
        page->previous = page->pose;
        memcpy(page->previous_age, page->age, sizeof page->age);
    }
    size_t count = page->count;
    for (size_t i = 0; i < count; i++) page->age[i] += frames;
}

static void step_node(wbi_effect_run *run, int32_t row, float frames) {
    wbi_efk_state *state = run->state;
    const wbi_efk_node *node = node_at(run, row);
    const wbi_efk_brood *brood = &state->broods[row];
    for (wbi_efk_page *page = brood->pages; page; page = page->next) {
        grow_older(page, brood->children > 0, frames);
        wbi_efk_follow_parents(run, node, page);
    }
    if (node->parent == WBI_NO_ROW) {
        spawn(run, row, WBI_EFK_ROOT, !state->started);
    } else {
        for (int32_t slot = state->broods[node->parent].first; slot; slot = state->records[slot].next)
            spawn(run, row, slot, is_newborn(state, &state->records[slot]));
    }
    // The records of most nodes need no visit until their instances' lives are over.
    bool only_ages = node->dies_of_age && !node->dies_with_parent && !node->dies_with_children &&
                     node->inherits_color == WBI_EFK_NEVER;
    wbi_vec target = wbi_pose_point(&run->placement, run->target);
    for (wbi_efk_page *page = brood->pages; page; page = page->next) {
        wbi_efk_page_move(page, run->effect, node, target, frames);
        for (size_t i = 0; i < page->count; i++) {
            if (!only_ages || page->age[i] > page->life[i]) advance_phase(run, row, page->slot[i], frames);
        }
    }
    run->work += 16 * (uint64_t)brood->count;
}

void wbi_efk_step(wbi_effect_run *run, float seconds) {
    wbi_efk_state *state = run->state;
    wbi_efk_page *root = state->records[WBI_EFK_ROOT].page;
    float frames = seconds == 1.0f / 60 ? 1 : seconds * 60;
    if (state->started) grow_older(root, true, frames);
    wbi_pose_lane_set(&root->pose, 0, run->placement);
    state->serial_before = state->serial;
    state->dead = 0;
    for (int32_t row = 0; row < node_count(run); row++) step_node(run, row, frames);
    state->started = true;
    for (uint32_t i = 0; i < state->dead; i++)
        wbi_efk_pool_remove(state, &state->broods[state->order[i] >> 32], (int32_t)(uint32_t)state->order[i]);
    run->count = 0;
    for (int32_t row = 0; row < node_count(run); row++)
        run->count += node_at(run, row)->drawn ? state->broods[row].count : 0;
    run->playing = state->alive > 0 || has_offspring(run, WBI_NO_ROW, WBI_EFK_ROOT);
}
