// The memory of an Effekseer run: its slots and pages, all set aside when it starts.
#include "plugins/particles/effekseer/run.h"

static wbi_efk_page *take_page(wbi_efk_state *state, wbi_efk_page *next) {
    wbi_efk_page *page = state->vacant_pages ? state->vacant_pages : state->unused_pages++;
    if (state->vacant_pages) state->vacant_pages = page->next;
    memset(page, 0, sizeof *page);
    page->next = next;
    return page;
}

void wbi_efk_start(wbi_effect_run *run, wbi_carver *carver) {
    wbi_efk_state *state = wbi_carve(carver, 1, sizeof *state), laid = {0};
    int32_t node_count = wbi_document_count(run->effect, WBI_EFK_NODES);
    int32_t children[WBI_EFK_MAX_NODES] = {0};
    laid.broods = wbi_carve(carver, node_count, sizeof *laid.broods);
    for (int32_t i = 0; i < node_count; i++) {
        int32_t parent = wbi_efk_row(run->effect, node, NODES, i)->parent,
                rank = parent == WBI_NO_ROW ? laid.root_children++ : children[parent]++;
        if (parent != WBI_NO_ROW) laid.spawner_stride = WBI_MAX(laid.spawner_stride, rank + 1);
        if (laid.broods) laid.broods[i] = (wbi_efk_brood){.rank = rank};
    }
    laid.records = wbi_carve(carver, run->capacity + 1, sizeof *laid.records);
    laid.root_spawners = wbi_carve(carver, laid.root_children, sizeof *laid.spawners);
    laid.spawners = wbi_carve(carver, (uint64_t)(run->capacity + 1) * laid.spawner_stride, sizeof *laid.spawners);
    laid.order = wbi_carve(carver, run->capacity, sizeof *laid.order);
    // The root has a page, and each node that has instances may have one that is not full.
    uint64_t pages = 1 + run->capacity / WBI_EFK_LANES + WBI_MIN((uint32_t)node_count, run->capacity);
    laid.unused_pages = wbi_carve(carver, pages, sizeof *laid.unused_pages);
    if (!state || !laid.unused_pages || !laid.broods || !laid.records) return;
    for (int32_t i = 0; i < node_count; i++) laid.broods[i].children = children[i];
    laid.records[WBI_EFK_ROOT] = (wbi_efk_record){.page = take_page(&laid, NULL), .seed = run->stream};
    laid.records[WBI_EFK_ROOT].page->count = 1;
    *state = laid;
}

int32_t wbi_efk_pool_add(wbi_efk_state *state, wbi_efk_brood *brood) {
    int32_t slot = state->vacant ? state->vacant : ++state->used;
    wbi_efk_record *record = &state->records[slot];
    if (state->vacant) state->vacant = record->next;
    if (!brood->pages || brood->pages->count == WBI_EFK_LANES) brood->pages = take_page(state, brood->pages);
    *record = (wbi_efk_record){brood->pages, (uint32_t)brood->pages->count++, .serial = ++state->serial,
                               .prior = brood->last};
    record->page->slot[record->lane] = slot;
    *(brood->last ? &state->records[brood->last].next : &brood->first) = slot;
    brood->last = slot;
    brood->count++;
    state->alive++;
    return slot;
}

// The brood's last lane moves into the gap.
static void close_gap(wbi_efk_state *state, wbi_efk_brood *brood, wbi_efk_page *page, uint32_t lane) {
    wbi_efk_page *open = brood->pages;
    wbi_efk_lane_copy(page, lane, open, --open->count);
    state->records[page->slot[lane]].page = page;
    state->records[page->slot[lane]].lane = lane;
    if (open->count > 0) return;
    brood->pages = open->next;
    open->next = state->vacant_pages;
    state->vacant_pages = open;
}

void wbi_efk_pool_remove(wbi_efk_state *state, wbi_efk_brood *brood, int32_t slot) {
    wbi_efk_record *record = &state->records[slot];
    close_gap(state, brood, record->page, record->lane);
    *(record->prior ? &state->records[record->prior].next : &brood->first) = record->next;
    *(record->next ? &state->records[record->next].prior : &brood->last) = record->prior;
    record->phase = WBI_EFK_VACANT;
    record->next = state->vacant;
    state->vacant = slot;
    brood->count--;
    state->alive--;
}

static void shift_pages(wbi_efk_page *page, wbi_vec by) {
    for (; page; page = page->next) {
        for (size_t i = 0; i < page->count; i++) {
            wbi_vec_lane_add(&page->pose.origin, i, by);
            wbi_vec_lane_add(&page->previous.origin, i, by);
            wbi_vec_lane_add(&page->base.origin, i, by);
        }
    }
}

void wbi_efk_shift(wbi_effect_run *run, wbi_vec by) {
    wbi_efk_state *state = run->state;
    shift_pages(state->records[WBI_EFK_ROOT].page, by);
    for (int32_t row = 0; row < wbi_document_count(run->effect, WBI_EFK_NODES); row++)
        shift_pages(state->broods[row].pages, by);
}
