// Bools and numbers, from Lua to memory and back, without losing an integer.
#include "native.h"

#define EXACT_LIMIT 9007199254740992LL // 2^53: up to here a double holds every integer.

typedef union cell {
    int8_t i8;
    uint8_t u8;
    int16_t i16;
    uint16_t u16;
    int32_t i32;
    uint32_t u32;
    int64_t i64;
    uint64_t u64;
    float f32;
    double f64;
} cell;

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

bool wblua_to_scalar(lua_State *L, int index, wb_type scalar, void *out) {
    cell value;
    if (scalar == WB_F32 || scalar == WB_F64) {
        int converted;
        value.f64 = lua_tonumberx(L, index, &converted);
        if (!converted) return false;
        if (scalar == WB_F32) value.f32 = (float)value.f64;
    } else if (scalar == WB_BOOL) {
        if (!lua_isboolean(L, index)) return false;
        value.u8 = (uint8_t)lua_toboolean(L, index);
    } else {
        int64_t whole;
        if (!to_integer(L, index, scalar, &whole) || whole < scalars[scalar].lowest || whole > scalars[scalar].highest)
            return false;
        value.i64 = whole;
        if (scalars[scalar].size == 1) value.u8 = (uint8_t)whole;
        if (scalars[scalar].size == 2) value.u16 = (uint16_t)whole;
        if (scalars[scalar].size == 4) value.u32 = (uint32_t)whole;
    }
    if (scalars[scalar].size == 8) {
        memcpy(out, &value, 8);
    } else if (scalars[scalar].size == 4) {
        memcpy(out, &value, 4);
    } else {
        memcpy(out, &value, scalars[scalar].size);
    }
    return true;
}

bool wblua_refuse_scalar(lua_State *L, int index, wb_type scalar) {
    const char *wanted = scalars[scalar].wanted;
    if (lua_type(L, index) != LUA_TNUMBER)
        return wblua_refuse(WB_ERROR_ARGUMENT, "expected %s, got %s", wanted, luaL_typename(L, index));
    wb_status status = scalar == WB_BOOL || scalar == WB_STRING ? WB_ERROR_ARGUMENT : WB_ERROR_RANGE;
    return wblua_refuse(status, "expected %s, got %.14g", wanted, lua_tonumber(L, index));
}

static void push_wide(lua_State *L, int64_t bits, bool is_signed) {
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
    cell in;
    switch (scalar) {
    case WB_F32:
        memcpy(&in, value, 4);
        lua_pushnumber(L, in.f32);
        break;
    case WB_F64:
        memcpy(&in, value, 8);
        lua_pushnumber(L, in.f64);
        break;
    case WB_BOOL:
        lua_pushboolean(L, *(const uint8_t *)value != 0);
        break;
    case WB_I8:
    case WB_U8:
        memcpy(&in, value, 1);
        lua_pushinteger(L, scalar == WB_I8 ? (lua_Integer)in.i8 : (lua_Integer)in.u8);
        break;
    case WB_I16:
    case WB_U16:
        memcpy(&in, value, 2);
        lua_pushinteger(L, scalar == WB_I16 ? (lua_Integer)in.i16 : (lua_Integer)in.u16);
        break;
    case WB_I32:
    case WB_U32:
        memcpy(&in, value, 4);
        wblua_push_id(L, (uint64_t)(scalar == WB_I32 ? (int64_t)in.i32 : (int64_t)in.u32));
        break;
    default:
        memcpy(&in, value, 8);
        push_wide(L, in.i64, scalar == WB_I64);
    }
}

uint64_t wblua_check_integer(lua_State *L, int index, wb_type scalar) {
    int64_t whole = 0;
    if (!to_integer(L, index, scalar, &whole) || whole < scalars[scalar].lowest || whole > scalars[scalar].highest) {
        wblua_refuse_scalar(L, index, scalar);
        wblua_raise(L, wblua_runtime_of(L));
    }
    return (uint64_t)whole;
}
