// Opening, advancing and closing cursors, and reaching the current row's values by id.
#include "cursor.h"

#include <stdlib.h>

// LuaJIT cannot tell when a loop is left by `break`. Beyond this many open loops, opening one hurries the collector.
enum { USUAL_LOOPS = 16, COLLECTOR_STEP_KB = 64 };

static const uint64_t no_version = 0;

static void forget_batch(wblua_cursor *cursor) {
    cursor->at = (wblua_position){&no_version, 1, cursor->port.world};
}

static void enlist(wblua_cursor *cursor) {
    wblua_runtime *runtime = cursor->port.runtime;
    cursor->next = runtime->cursors;
    if (cursor->next) cursor->next->previous = cursor;
    runtime->cursors = cursor;
    runtime->open_loops++;
}

static void delist(wblua_cursor *cursor) {
    wblua_runtime *runtime = cursor->port.runtime;
    *(cursor->previous ? &cursor->previous->next : &runtime->cursors) = cursor->next;
    if (cursor->next) cursor->next->previous = cursor->previous;
    runtime->open_loops--;
    forget_batch(cursor);
}

static int collect(lua_State *L) {
    wblua_cursor *cursor = lua_touserdata(L, 1);
    if (cursor->loop) delist(cursor);
    wblua_orphan_queue(cursor->port.runtime, &cursor->loop);
    return 0;
}

static void close_loop(wblua_cursor *cursor) {
    if (!cursor->loop) return;
    delist(cursor);
    if (wb_loop_close(cursor->loop->handle) == WB_ERROR_BUSY) wblua_orphan_queue(cursor->port.runtime, &cursor->loop);
    free(cursor->loop);
    cursor->loop = NULL;
}

void wblua_cursors_end(wblua_runtime *runtime, wb_query query) {
    for (wblua_cursor *cursor = runtime->cursors, *next; cursor; cursor = next) {
        next = cursor->next;
        if (cursor->query != query) continue;
        cursor->was_cut_short = true;
        close_loop(cursor);
    }
}

static wblua_cursor *enter_cursor(lua_State *L) {
    wblua_cursor *cursor = lua_touserdata(L, 1);
    wblua_prepare(L, cursor->port.runtime);
    return cursor;
}

static int close_cursor(lua_State *L) {
    wblua_cursor *cursor = lua_touserdata(L, 1);
    wblua_runtime *runtime = cursor->port.runtime;
    int outcome = 0;
    if (runtime->attached == cursor) {
        wblua_push_item(L, runtime, WBLUA_DETACH);
        runtime->attached = NULL;
        outcome = lua_pcall(L, 0, 0, 0);
        lua_rawgeti(L, LUA_REGISTRYINDEX, runtime->table);
        lua_pushboolean(L, false);
        lua_rawseti(L, -2, WBLUA_DETACH);
        lua_pop(L, 1);
    }
    close_loop(cursor);
    return outcome == 0 ? 0 : lua_error(L);
}

// cut_short(cursor): closes it, so that its next step fails if it was still open.
static int cut_short(lua_State *L) {
    wblua_cursor *cursor = lua_touserdata(L, 1);
    cursor->was_cut_short |= cursor->loop != NULL;
    return close_cursor(L);
}

static bool next_batch(lua_State *L, wblua_cursor *cursor) {
    forget_batch(cursor);
    const wb_batch *batch = wb_loop_next(cursor->loop->handle);
    if (batch) {
        cursor->at =
            (wblua_position){batch->version, batch->version_seen, cursor->port.world, 0,  (char *const *)batch->columns,
                             batch->rows,    batch->entities,     batch->present,     -1, (int32_t)batch->count};
        return true;
    }
    wb_status status = wb_world_state(cursor->port.world)
                           ? wb_last_status()
                           : wb_fail(WB_ERROR_HANDLE, "the world was closed in the middle of this loop");
    if (status != WB_OK) wblua_push_failure(L, cursor->port.runtime, status);
    close_loop(cursor);
    if (status != WB_OK) lua_error(L);
    return false;
}

static bool has_ended(lua_State *L, const wblua_cursor *cursor) {
    if (!cursor->loop && cursor->was_cut_short) {
        wblua_refuse(WB_ERROR_STATE, "this loop cannot go on: its query was closed, or its system has returned");
        wblua_raise(L, cursor->port.runtime);
    }
    return !cursor->loop;
}

bool wblua_cursor_advance(lua_State *L, wblua_cursor *cursor) {
    if (has_ended(L, cursor)) return false;
    wblua_position *at = &cursor->at;
    for (;;) {
        if (at->index + 1 >= at->count || !wb_world_state(at->world)) {
            if (!next_batch(L, cursor)) return false;
            continue;
        }
        at->index++;
        wb_entity entity = at->entities ? at->entities[at->index] : 0;
        if (*at->version != at->version_seen && !wb_loop_matches(cursor->loop->handle, entity)) continue;
        at->entity = entity;
        at->row = at->rows ? at->rows[at->index] : at->index;
        return true;
    }
}

char *wblua_cursor_value(const wblua_cursor *cursor, uint32_t column) {
    const wblua_position *at = &cursor->at;
    const wblua_column *term = &cursor->columns[column];
    if (!at->entity) return NULL;
    if (wblua_cursor_is_fresh(cursor))
        return at->columns[column] ? at->columns[column] + (size_t)at->row * term->desc->size : NULL;
    return wb_type_describe(at->world, term->type) == term->desc ? (char *)wb_get(at->world, at->entity, term->type)
                                                                 : NULL;
}

static bool is_present(const wblua_cursor *cursor, uint32_t column) {
    const wblua_position *at = &cursor->at;
    const wblua_column *term = &cursor->columns[column];
    if (!(term->flags & WB_TERM_OPTIONAL)) return true;
    if (wblua_cursor_is_fresh(cursor)) return at->present[column][at->index];
    if (!wb_has(at->world, at->entity, term->type)) return false;
    if (term->flags & WB_TERM_WITH_DISABLED || term->desc->category == WB_CATEGORY_RELATION) return true;
    return !wb_is_enabled(at->world, at->entity, term->type) == !!(term->flags & WB_TERM_ONLY_DISABLED);
}

static void make_ref(const wblua_cursor *cursor, uint32_t column, wblua_ref *ref) {
    const wblua_column *term = &cursor->columns[column];
    wblua_ref_init(ref, &cursor->port, WBLUA_COMPONENT, cursor->at.entity, term->type, term->access);
}

bool wblua_row_to_ref(lua_State *L, const wblua_runtime *runtime, int index, wblua_ref *ref) {
    if (!lua_istable(L, index) || !lua_getmetatable(L, index)) return false;
    lua_rawgeti(L, -1, WBLUA_META_CURSOR);
    const wblua_cursor *cursor = wblua_test_object(L, runtime, lua_gettop(L), WBLUA_CURSOR_METATABLE);
    if (cursor) {
        lua_rawgeti(L, -2, WBLUA_META_COLUMN);
        make_ref(cursor, (uint32_t)lua_tointeger(L, -1), ref);
    }
    lua_pop(L, cursor ? 3 : 2);
    return cursor != NULL;
}

// row_get(cursor, column, key)
static int row_get(lua_State *L) {
    wblua_ref ref;
    make_ref(enter_cursor(L), (uint32_t)lua_tointeger(L, 2), &ref);
    return wblua_ref_get(L, &ref, 3);
}

// row_set(cursor, column, key, value)
static int row_set(lua_State *L) {
    wblua_ref ref;
    make_ref(enter_cursor(L), (uint32_t)lua_tointeger(L, 2), &ref);
    return wblua_ref_set(L, &ref, 3, 4);
}

static int push_targets(lua_State *L, const wblua_cursor *cursor, const wblua_column *term) {
    if (!(term->desc->flags & WB_TYPE_MANY_TARGETS)) {
        wblua_push_id(L, wb_target(cursor->at.world, cursor->at.entity, term->type));
        return 1;
    }
    wblua_push_face(L, cursor->port.runtime, "targets");
    wblua_push_id(L, cursor->at.world);
    wblua_push_id(L, cursor->at.entity);
    lua_pushinteger(L, term->type);
    lua_call(L, 3, 1);
    return 1;
}

// cell(cursor, column[, row]): what a loop yields for a term. That is `row` for a component with fields, true for a
// tag, a ref for a list component and ids for a relation; or nil, if the term is optional and absent.
static int cell(lua_State *L) {
    const wblua_cursor *cursor = lua_touserdata(L, 1);
    uint32_t column = (uint32_t)lua_tointeger(L, 2);
    const wblua_column *term = &cursor->columns[column];
    if (!cursor->at.entity || !wb_world_state(cursor->at.world) || !is_present(cursor, column)) {
        lua_pushnil(L);
    } else if (term->desc->category == WB_CATEGORY_RELATION) {
        return push_targets(L, cursor, term);
    } else if (term->desc->category == WB_CATEGORY_LIST) {
        wblua_ref ref;
        make_ref(cursor, column, &ref);
        wblua_push_ref(L, &ref);
    } else if (term->desc->size == 0) {
        lua_pushboolean(L, true);
    }
    return 1;
}

// cell_address(cursor, column): where the current row's value is now, or nil.
static int cell_address(lua_State *L) {
    const wblua_cursor *cursor = lua_touserdata(L, 1);
    uint32_t column = (uint32_t)lua_tointeger(L, 2);
    wblua_push_address(L, is_present(cursor, column) ? wblua_cursor_value(cursor, column) : NULL);
    return 1;
}

// advance(cursor) -> the next entity, or nil
static int advance(lua_State *L) {
    wblua_cursor *cursor = enter_cursor(L);
    if (!wblua_cursor_advance(L, cursor)) return 0;
    wblua_push_id(L, cursor->at.entity);
    return 1;
}

static uint32_t integer_at(lua_State *L, int list, uint32_t index) {
    lua_rawgeti(L, list, (int)index + 1);
    uint32_t value = (uint32_t)lua_tointeger(L, -1);
    lua_pop(L, 1);
    return value;
}

static wblua_cursor *push_cursor(lua_State *L, const wblua_port *port, uint32_t column_count, uint32_t slot_count) {
    wblua_cursor *cursor =
        wblua_push_buffer(L, sizeof *cursor + column_count * sizeof(wblua_column) + slot_count * sizeof(wblua_slot));
    cursor->port = *port;
    cursor->slots = (wblua_slot *)(cursor + 1);
    cursor->columns = (wblua_column *)(cursor->slots + slot_count);
    cursor->slot_count = slot_count;
    forget_batch(cursor);
    wblua_push_anchor(L, 1);
    wblua_set_anchor(L, -2);
    wblua_push_item(L, port->runtime, WBLUA_CURSOR_METATABLE);
    lua_setmetatable(L, -2);
    return cursor;
}

// False if a type was redefined since the plan was made.
static bool read_plan(lua_State *L, wblua_cursor *cursor, uint32_t column_count, bool marked) {
    for (uint32_t i = 0; i < column_count; i++) {
        wb_type type = integer_at(L, 4, 4 * i);
        lua_rawgeti(L, 4, (int)(4 * i + 4));
        const wb_type_desc *desc = lua_touserdata(L, -1);
        lua_pop(L, 1);
        if (desc != wb_type_describe(cursor->port.world, type)) return false;
        int access = !integer_at(L, 4, 4 * i + 2) ? WBLUA_READ_ONLY : marked ? WBLUA_MARKED : WBLUA_WRITABLE;
        cursor->columns[i] = (wblua_column){desc, type, integer_at(L, 4, 4 * i + 1), access};
    }
    for (uint32_t i = 0; i < cursor->slot_count; i++) {
        uint32_t column = integer_at(L, 5, 3 * i);
        cursor->slots[i] = (wblua_slot){column, integer_at(L, 5, 3 * i + 1), cursor->columns[column].desc->size,
                                        integer_at(L, 5, 3 * i + 2)};
        cursor->written_count += cursor->columns[column].access != WBLUA_READ_ONLY;
    }
    return true;
}

// open(port, query, mode, columns, slots) -> a cursor; or nil, if the plan is out of date.
// `columns` has type, flags, writable and descriptor for each; `slots` has column, offset and scalar for each.
static int open_cursor(lua_State *L) {
    const wblua_port *port = wblua_enter_port(L);
    if (port->runtime->open_loops > USUAL_LOOPS) lua_gc(L, LUA_GCSTEP, COLLECTOR_STEP_KB);
    wblua_orphans_destroy(port->runtime);
    // No finalizer would run for a cursor made now.
    if (port->runtime->closed) return luaL_error(L, "the Lua state is closing");
    uint32_t mode = (uint32_t)lua_tointeger(L, 3);
    uint32_t column_count = (uint32_t)wblua_length(L, 4) / 4;
    wblua_cursor *cursor = push_cursor(L, port, column_count, (uint32_t)wblua_length(L, 5) / 3);
    // Marking a row's writes again would report them to the query that made them.
    if (!read_plan(L, cursor, column_count, mode % WB_LOOP_ENTITIES == WB_LOOP_ROWS)) return 0;
    cursor->query = wblua_check_integer(L, 2, WB_U64);
    cursor->loop = wblua_orphan_create(L, wb_loop_close);
    enlist(cursor);
    wb_status status = wb_loop_open(cursor->query, mode, &cursor->loop->handle);
    if (status == WB_OK) return 1;
    wblua_push_failure(L, port->runtime, status);
    close_loop(cursor);
    return lua_error(L);
}

void wblua_open_cursors(lua_State *L, const wblua_runtime *runtime) {
    static const luaL_Reg metamethods[] = {{"__gc", collect}, {"__close", close_cursor}, {NULL, NULL}};
    static const luaL_Reg functions[] = {
        {"open", open_cursor},          {"advance", advance}, {"cut_short", cut_short}, {"cell", cell},
        {"cell_address", cell_address}, {"row_get", row_get}, {"row_set", row_set},     {NULL, NULL}};
    wblua_define_metatable(L, runtime, WBLUA_CURSOR_METATABLE, "worldbit loop", metamethods);
    luaL_setfuncs(L, functions, 0);
    lua_pushlightuserdata(L, (void *)(uintptr_t)wb_world_state);
    lua_setfield(L, -2, "world_state");
}
