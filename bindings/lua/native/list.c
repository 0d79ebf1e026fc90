// The methods of a ref that leads to a list: insert, remove, swap_remove and clear.
#include "part.h"

static const wblua_ref *check_list(lua_State *L) {
    wblua_runtime *runtime = wblua_enter(L);
    const wblua_ref *ref = wblua_test_ref(L, runtime, 1);
    if (ref && ref->shape.is_list && !ref->shape.count) return ref;
    wblua_refuse(WB_ERROR_ARGUMENT, "call this method on a list, with a colon, as in route.stops:insert(stop)");
    wblua_raise(L, runtime);
    return NULL;
}

// The index, from 0, of the position at `argument`, which must be from 1 to `last`.
static uint32_t check_position(lua_State *L, const wblua_ref *ref, int argument, uint32_t last) {
    uint32_t position = (uint32_t)wblua_check_integer(L, argument, WB_U32);
    if (position - 1 >= last) {
        wblua_refuse(WB_ERROR_RANGE, "expected a position from 1 to %u, got %u", last, position);
        wblua_raise(L, ref->port.runtime);
    }
    return position - 1;
}

static void refuse_surplus(lua_State *L, const wblua_ref *ref, bool is_there, const char *advice) {
    if (!is_there) return;
    wblua_refuse(WB_ERROR_ARGUMENT, "too many arguments: %s", advice);
    wblua_raise(L, ref->port.runtime);
}

typedef enum edit { INSERT, ERASE, SWAP_ERASE, CLEAR } edit;

static bool prepare_parts(const wblua_ref *ref, char *place, edit what, uint32_t index) {
    if (what == CLEAR) return wblua_parts_detach(ref, place, 0, UINT32_MAX);
    if (what != ERASE && !wblua_parts_reserve(ref, index)) return false;
    return what == INSERT || wblua_parts_detach(ref, place, index, index + 1);
}

static wb_status apply(const wblua_ref *ref, edit what, uint32_t index, const void *item) {
    wb_world world = ref->port.world;
    char *place = wblua_ref_find(ref, true);
    if (!place || !prepare_parts(ref, place, what, index)) return wb_last_status();
    wb_list list;
    uint32_t count = 0;
    memcpy(&list, place, sizeof list);
    if (what == SWAP_ERASE) wb_list_items(world, list, ref->shape.type, &count);
    wb_status status = what == INSERT       ? wb_list_insert(world, &list, ref->shape.type, index, item, 1)
                       : what == ERASE      ? wb_list_remove(world, &list, index, 1)
                       : what == SWAP_ERASE ? wb_list_swap_remove(world, &list, index)
                                            : wb_list_assign(world, &list, ref->shape.type, NULL, 0);
    memcpy(place, &list, sizeof list);
    if (status != WB_OK) return status;
    if (what == INSERT) wblua_parts_inserted(ref, index);
    if (what == ERASE) wblua_parts_erased(ref, index);
    if (what == SWAP_ERASE) wblua_parts_moved(ref, count - 1, index);
    return WB_OK;
}

int wblua_list_insert(lua_State *L, const wblua_ref *ref, uint32_t index, int value) {
    wblua_shape shape = {ref->shape.type, 0, false};
    void *item = wblua_push_buffer(L, wblua_shape_size(ref->port.world, shape));
    if (!wblua_ref_find(ref, false) || !wblua_encode_new(L, &ref->port, value, shape.type, item))
        return wblua_raise(L, ref->port.runtime);
    wb_status status = apply(ref, INSERT, index, item);
    if (status != WB_OK) wblua_push_failure(L, ref->port.runtime, status);
    wblua_shape_release(ref->port.world, shape, item);
    return status == WB_OK ? 0 : lua_error(L);
}

// list:insert([position,] item)
static int insert(lua_State *L) {
    const wblua_ref *ref = check_list(L);
    uint32_t length = wblua_ref_length(L, ref);
    refuse_surplus(L, ref, !lua_isnoneornil(L, 4), "write list:insert(item) or list:insert(position, item)");
    if (lua_gettop(L) > 2) return wblua_list_insert(L, ref, check_position(L, ref, 2, length + 1), 3);
    lua_settop(L, 2);
    return wblua_list_insert(L, ref, length, 2);
}

static int take(lua_State *L, edit what) {
    const wblua_ref *ref = check_list(L);
    uint32_t length = wblua_ref_length(L, ref);
    refuse_surplus(L, ref, lua_type(L, 3) == LUA_TNUMBER, "a list removes one item at a time");
    if (length == 0 && lua_isnoneornil(L, 2)) return 0;
    uint32_t index = lua_isnoneornil(L, 2) ? length - 1 : check_position(L, ref, 2, length);
    wblua_step step = {{ref->shape.type, 0, false}, index, 0};
    char *place = wblua_ref_find(ref, false);
    if (place) place = wblua_follow(ref, ref->shape, &step, place, false);
    if (!place) return wblua_raise(L, ref->port.runtime);
    wblua_decode(L, &ref->port, step.shape, place);
    wblua_check(L, ref->port.runtime, apply(ref, what, index, NULL));
    wblua_pace_collector(L, ref->port.runtime);
    return 1;
}

// list:remove([position]) -> the item
static int remove_item(lua_State *L) {
    return take(L, ERASE);
}

// list:swap_remove([position]) -> the item, whose place the last one takes
static int swap_remove(lua_State *L) {
    return take(L, SWAP_ERASE);
}

static int clear(lua_State *L) {
    const wblua_ref *ref = check_list(L);
    refuse_surplus(L, ref, !lua_isnoneornil(L, 2), "clear empties the list; for one item, write list:remove(position)");
    wblua_check(L, ref->port.runtime, apply(ref, CLEAR, 0, NULL));
    wblua_pace_collector(L, ref->port.runtime);
    return 0;
}

int wblua_push_list_method(lua_State *L, const wblua_ref *ref, int key) {
    static const luaL_Reg methods[] = {
        {"insert", insert}, {"remove", remove_item}, {"swap_remove", swap_remove}, {"clear", clear}};
    const char *name = lua_tostring(L, key);
    for (size_t i = 0; !ref->shape.count && i < WB_COUNT(methods); i++) {
        if (strcmp(methods[i].name, name) != 0) continue;
        lua_pushcfunction(L, methods[i].func);
        return 1;
    }
    wblua_refuse(WB_ERROR_MISSING, "%s has no %s: its items go by position",
                 ref->shape.count ? "a fixed array" : "a list", name);
    return wblua_raise(L, ref->port.runtime);
}
