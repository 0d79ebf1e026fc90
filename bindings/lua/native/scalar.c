// Bools and numbers, from Lua to memory and back, without losing an integer.
#include "native.h"

#define EXACT_LIMIT 9007199254740992LL // 2^53: up to here a double holds every integer.

static const struct {
    const char *wanted;
    uint32_t size;
    int64_t lowest, highest;
} scalars[] = {
    [WB_BOOL] = {"true or false", 1, 0, 0},
    [WB_I8] = {"an integer from -128 to 127", 1, INT8_MIN, INT8_MAX},
    [WB_U8] = {"an integer from 0 to 255", 1, 0, UINT8_MAX},
    [WB_I16] = {"an integer from -32768 to 32767", 2, INT16_MIN, INT16_MAX},
    [WB_U16] = {"an integer from 0 to 65535", 2, 0, UINT16_MAX},
    [WB_I32] = {"an integer from -2147483648 to 2147483647", 4, INT32_MIN, INT32_MAX},
    [WB_U32] = {"an integer from 0 to 4294967295", 4, 0, UINT32_MAX},
    [WB_I64] = {"a 64-bit integer", 8, INT64_MIN, INT64_MAX},
    // Lua 5.4 holds the upper half of the unsigned integers as negative ones.
    [WB_U64] = {"an unsigned 64-bit integer", 8, INT64_MIN, INT64_MAX},
    [WB_F32] = {"a number", 4, 0, 0},
    [WB_F64] = {"a number", 8, 0, 0},
    [WB_ENTITY] = {"an entity id", 8, 0, EXACT_LIMIT},
    [WB_STRING] = {"a string", 8, 0, 0},
};

uint32_t wblua_scalar_size(wb_type scalar) {
    return scalars[scalar].size;
}

#if WBLUA_JIT
static int ask_if_integer(lua_State *L) {
    wblua_push_face(L, wblua_runtime_of(L), "is_boxed_integer");
    lua_insert(L, 1);
    lua_call(L, 1, 1);
    return 1;
}

static bool to_boxed_integer(lua_State *L, int index, int64_t *out) {
    wblua_runtime *runtime = wblua_runtime_of(L);
    const void *payload = lua_topointer(L, index);
    lua_pushvalue(L, index);
    runtime->reading++;
    lua_pushcfunction(L, ask_if_integer);
    lua_insert(L, -2);
    bool is_integer = lua_pcall(L, 1, 1, 0) == 0 && lua_toboolean(L, -1);
    runtime->reading--;
    lua_pop(L, 1);
    if (is_integer) memcpy(out, payload, sizeof *out);
    return is_integer;
}
#endif

static bool to_integer(lua_State *L, int index, wb_type scalar, int64_t *out) {
    int converted;
#if WBLUA_JIT
    if (lua_type(L, index) == WBLUA_TCDATA) return to_boxed_integer(L, index, out);
#else
    *out = lua_tointegerx(L, index, &converted);
    if (converted) return true;
#endif
    double real = lua_tonumberx(L, index, &converted);
    double limit = 9223372036854775808.0;
    if (!converted || !(scalar == WB_U64 ? real >= 0 && real < 2 * limit : real >= -limit && real < limit))
        return false;
    *out = real < limit ? (int64_t)real : (int64_t)(uint64_t)real;
    return real >= limit || (double)*out == real;
}

static bool to_fitting_integer(lua_State *L, int index, wb_type scalar, int64_t *out) {
    return to_integer(L, index, scalar, out) && *out >= scalars[scalar].lowest && *out <= scalars[scalar].highest;
}

// The low bytes come first on every supported processor. A constant size makes the copy one instruction.
static void copy_integer(void *to, const void *from, wb_type scalar) {
    uint32_t size = scalars[scalar].size;
    if (size == 8) memcpy(to, from, 8);
    if (size == 4) memcpy(to, from, 4);
    if (size == 2) memcpy(to, from, 2);
    if (size == 1) memcpy(to, from, 1);
}

bool wblua_to_scalar(lua_State *L, int index, wb_type scalar, void *out) {
    if (scalar == WB_F32 || scalar == WB_F64) {
        int converted;
        double wide = lua_tonumberx(L, index, &converted);
        float narrow = (float)wide;
        if (converted && scalar == WB_F32) memcpy(out, &narrow, sizeof narrow);
        if (converted && scalar == WB_F64) memcpy(out, &wide, sizeof wide);
        return converted;
    }
    int64_t whole = lua_toboolean(L, index);
    if (!(scalar == WB_BOOL ? lua_isboolean(L, index) : to_fitting_integer(L, index, scalar, &whole))) return false;
    copy_integer(out, &whole, scalar);
    return true;
}

bool wblua_refuse_scalar(lua_State *L, int index, wb_type scalar) {
    const char *wanted = scalars[scalar].wanted;
    if (lua_type(L, index) != LUA_TNUMBER)
        return wblua_refuse(WB_ERROR_ARGUMENT, "expected %s, got %s", wanted, luaL_typename(L, index));
    wb_status status = scalar == WB_BOOL || scalar == WB_STRING ? WB_ERROR_ARGUMENT : WB_ERROR_RANGE;
    return wblua_refuse(status, "expected %s, got %.14g", wanted, lua_tonumber(L, index));
}

static void push_integer(lua_State *L, int64_t bits, bool is_signed) {
#if WBLUA_JIT
    if (bits > EXACT_LIMIT || bits < (is_signed ? -EXACT_LIMIT : 0)) {
        wblua_push_face(L, wblua_runtime_of(L), "box_integer");
        lua_pushlightuserdata(L, &bits);
        lua_pushboolean(L, is_signed);
        lua_call(L, 2, 1);
        return;
    }
#endif
    (void)is_signed;
    wblua_push_id(L, (uint64_t)bits);
}

void wblua_push_scalar(lua_State *L, wb_type scalar, const void *value) {
    if (scalar == WB_F32) {
        float narrow;
        memcpy(&narrow, value, sizeof narrow);
        lua_pushnumber(L, narrow);
    } else if (scalar == WB_F64) {
        double wide;
        memcpy(&wide, value, sizeof wide);
        lua_pushnumber(L, wide);
    } else if (scalar == WB_BOOL) {
        lua_pushboolean(L, *(const uint8_t *)value != 0);
    } else {
        // A signed type's lowest value has the bits that extend its sign.
        uint64_t bits = 0, sign = 0 - (uint64_t)scalars[scalar].lowest;
        copy_integer(&bits, value, scalar);
        push_integer(L, (int64_t)((bits ^ sign) - sign), scalar != WB_U64 && scalar != WB_ENTITY);
    }
}

uint64_t wblua_check_integer(lua_State *L, int index, wb_type scalar) {
    int64_t whole = 0;
    if (!to_fitting_integer(L, index, scalar, &whole)) {
        wblua_refuse_scalar(L, index, scalar);
        wblua_raise(L, wblua_runtime_of(L));
    }
    return (uint64_t)whole;
}
