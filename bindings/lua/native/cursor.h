// Cursors: an open loop and its current row.
#ifndef WBLUA_CURSOR_H
#define WBLUA_CURSOR_H

#include "native.h"

// What LuaJIT's compiled code reads and moves. worldbit/jit.lua declares the same struct.
typedef struct wblua_position {
    const uint64_t *version; // While it equals `version_seen`, every row of the batch still matches.
    uint64_t version_seen;
    wb_world world;
    wb_entity entity; // Of the current row; 0 if there is none.
    char *const *columns;
    const uint16_t *rows;
    const wb_entity *entities; // May be NULL in a dense batch that is handed out whole.
    const uint8_t *const *present;
    int32_t index, count; // In the batch.
    int32_t row;          // The current row's index in the columns.
} wblua_position;

typedef struct wblua_column {
    const wb_type_desc *desc;
    wb_type type;
    uint32_t flags; // WB_TERM_*.
    int access;
} wblua_column;

// A field that Lua 5.4 gets in a plain table.
typedef struct wblua_slot {
    uint32_t column, offset, stride;
    wb_type scalar;
    uint64_t loaded; // Its bytes when the row was handed out.
} wblua_slot;

typedef struct wblua_cursor {
    wblua_position at;
    wblua_port port;
    wblua_orphan *loop; // NULL once closed.
    wb_query query;
    struct wblua_cursor *previous, *next; // Among the runtime's open ones.
    bool was_cut_short;
    uint32_t slot_count, written_count; // Writable slots come first.
    wblua_column *columns;
    wblua_slot *slots;
} wblua_cursor;

// The batch's memory belongs to the world, so the world is asked first.
static inline bool wblua_cursor_is_fresh(const wblua_cursor *cursor) {
    return wb_world_state(cursor->at.world) && *cursor->at.version == cursor->at.version_seen;
}

// Moves to the next row that still matches. False at the end, where the loop is closed.
bool wblua_cursor_advance(lua_State *L, wblua_cursor *cursor);
// The current row's value in a column, or NULL if it is gone.
char *wblua_cursor_value(const wblua_cursor *cursor, uint32_t column);

#endif
