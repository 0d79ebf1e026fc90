// Rows as plain tables, for Lua 5.4: moving a row's numbers between its columns and the Lua stack.
//
// A metamethod per field costs several times what a table's field does. So worldbit/rows.lua keeps a row's numbers in
// tables, and one call per row takes the old ones back and gives the next. Such a row is *attached*. Before any other
// call into the library it is detached: what changed is written back, and its fields fall through to the world.
#include "cursor.h"

static char *place_of(const wblua_cursor *cursor, const wblua_slot *slot) {
    return cursor->at.columns[slot->column] + (size_t)cursor->at.row * slot->stride + slot->offset;
}

static inline void load(lua_State *L, wblua_slot *slot, const char *place) {
    if (slot->scalar == WB_F32) {
        float value;
        memcpy(&value, place, sizeof value);
        memcpy(&slot->loaded, &value, sizeof value);
        lua_pushnumber(L, value);
    } else {
        memcpy(&slot->loaded, place, wblua_scalar_size(slot->scalar));
        wblua_push_scalar(L, slot->scalar, place);
    }
}

// Writes only what the loop's body changed, so that a host's writes in the meantime stay. False if it does not fit.
static inline bool store(lua_State *L, int index, const wblua_slot *slot, char *place) {
    if (slot->scalar == WB_F32) {
        int converted;
        float value = (float)lua_tonumberx(L, index, &converted);
        uint32_t bits, loaded;
        memcpy(&bits, &value, sizeof bits);
        memcpy(&loaded, &slot->loaded, sizeof loaded);
        if (converted && bits != loaded) memcpy(place, &value, sizeof value);
        return converted;
    }
    uint64_t value = slot->loaded;
    if (!wblua_to_scalar(L, index, slot->scalar, &value)) return false;
    if (value != slot->loaded) memcpy(place, &value, wblua_scalar_size(slot->scalar));
    return true;
}

// step(written fields...) -> entity, fields...; or nothing, if the row must be detached first.
static int step(lua_State *L) {
    wblua_cursor *cursor = lua_touserdata(L, lua_upvalueindex(1));
    wblua_position *at = &cursor->at;
    if (at->index + 1 >= at->count || !wblua_cursor_is_fresh(cursor)) return 0;
    wblua_slot *slots = cursor->slots;
    for (uint32_t i = 0; i < cursor->written_count; i++) {
        if (!store(L, (int)i + 1, &slots[i], place_of(cursor, &slots[i]))) return 0;
    }
    at->entity = at->entities[++at->index];
    at->row = at->rows ? at->rows[at->index] : at->index;
    if (cursor->slot_count >= LUA_MINSTACK) luaL_checkstack(L, (int)cursor->slot_count + 1, NULL);
    wblua_push_id(L, at->entity);
    for (uint32_t i = 0; i < cursor->slot_count; i++) load(L, &slots[i], place_of(cursor, &slots[i]));
    return (int)cursor->slot_count + 1;
}

// stepper(cursor) -> step
static int stepper(lua_State *L) {
    lua_settop(L, 1);
    lua_pushcclosure(L, step, 1);
    return 1;
}

// attach(cursor, detach) -> the next entity and its fields, or nothing at the end
static int attach(lua_State *L) {
    wblua_cursor *cursor = lua_touserdata(L, 1);
    wblua_runtime *runtime = cursor->port.runtime;
    luaL_checkstack(L, (int)cursor->slot_count + LUA_MINSTACK, NULL);
    wblua_prepare(L, runtime);
    if (!wblua_cursor_advance(L, cursor)) return 0;
    wblua_push_id(L, cursor->at.entity);
    for (uint32_t i = 0; i < cursor->slot_count; i++) {
        const char *value = wblua_cursor_value(cursor, cursor->slots[i].column);
        if (!value) return wblua_raise(L, runtime);
        load(L, &cursor->slots[i], value + cursor->slots[i].offset);
    }
    lua_rawgeti(L, LUA_REGISTRYINDEX, runtime->table);
    lua_pushvalue(L, 2);
    lua_rawseti(L, -2, WBLUA_DETACH);
    lua_pop(L, 1);
    runtime->attached = cursor;
    return (int)cursor->slot_count + 1;
}

// An enum's field also takes the name of a value.
static bool store_named(lua_State *L, const wblua_cursor *cursor, int index, const wblua_slot *slot, char *value) {
    const wb_type_desc *desc = cursor->columns[slot->column].desc;
    const wb_field_desc *field = desc->fields;
    for (uint32_t i = 1; field->offset != slot->offset; i++) field = wblua_field_at(desc, i);
    return wblua_encode(L, &cursor->port, index, wblua_field_shape(field), value + slot->offset) ||
           wblua_refuse(wb_last_status(), "%s.%s: %s", desc->name, field->name, wb_last_error());
}

// write_back(cursor, written fields...). A value that has gone meanwhile is passed over.
static int write_back(lua_State *L) {
    const wblua_cursor *cursor = lua_touserdata(L, 1);
    bool done = true;
    for (uint32_t i = 0; i < cursor->written_count; i++) {
        const wblua_slot *slot = &cursor->slots[i];
        char *value = wblua_cursor_value(cursor, slot->column);
        if (!value || store(L, (int)i + 2, slot, value + slot->offset)) continue;
        if (!store_named(L, cursor, (int)i + 2, slot, value)) done = false;
    }
    return done ? 0 : wblua_raise(L, cursor->port.runtime);
}

void wblua_open_rows(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"stepper", stepper}, {"attach", attach}, {"write_back", write_back}, {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
}
