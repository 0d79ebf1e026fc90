// Lua typemaps: the C ABI as plain functions over numbers and pointers, in the private module worldbit.native.
//
// A pointer goes in as nil, a light userdata, a buffer, a string or a struct's proxy, and comes out as a light userdata
// or nil. `view(name, pointer, offset)` gives the proxy through which a struct's members are read and written. No setter
// copies or frees what it is given; worldbit.abi keeps it alive.

%{
#include "native.h"

static void *wblua_swig_pointer(lua_State *L, int index) {
    if (lua_type(L, index) != LUA_TUSERDATA || !lua_getmetatable(L, index)) return wblua_check_address(L, index);
    lua_pop(L, 1);
    return ((swig_lua_userdata *)lua_touserdata(L, index))->ptr;
}

static int wblua_swig_view(lua_State *L) {
    char mangled[64];
    snprintf(mangled, sizeof mangled, "_p_%s", luaL_checkstring(L, 1));
    swig_type_info *type = SWIG_MangledTypeQueryModule(&swig_module, &swig_module, mangled);
    if (!type || !type->clientdata) return luaL_argerror(L, 1, "no such struct");
    char *address = wblua_check_address(L, 2);
    SWIG_NewPointerObj(L, address ? address + luaL_optinteger(L, 3, 0) : NULL, type, 0);
    return 1;
}
%}

%native(view) int wblua_swig_view(lua_State *L);

%warnfilter(SWIGWARN_TYPEMAP_CHARLEAK);
%nodefaultdtor;

%exception {
    wblua_enter(L);
    $action
}

// SWIG's own typemaps pass every integer through a double, and wrap what does not fit.
%typemap(in) uint64_t "$1 = wblua_check_integer(L, $input, WB_U64);";
%typemap(in) int64_t "$1 = (int64_t)wblua_check_integer(L, $input, WB_I64);";
%typemap(in) uint32_t "$1 = (uint32_t)wblua_check_integer(L, $input, WB_U32);";
%typemap(in) int32_t "$1 = (int32_t)wblua_check_integer(L, $input, WB_I32);";
%typemap(out) uint64_t "wblua_push_scalar(L, WB_U64, &$1); SWIG_arg++;";
%typemap(out) int64_t "wblua_push_scalar(L, WB_I64, &$1); SWIG_arg++;";
%typemap(out) uint32_t "wblua_push_scalar(L, WB_U32, &$1); SWIG_arg++;";
%typemap(out) int32_t "wblua_push_scalar(L, WB_I32, &$1); SWIG_arg++;";

%typemap(in) SWIGTYPE *, SWIGTYPE *const, void *, SWIGTYPE ((*)(ANY)) "$1 = ($1_ltype)wblua_swig_pointer(L, $input);";
%typemap(in) char *, const char * "$1 = ($1_ltype)wblua_check_text(L, $input);";
%typemap(memberin) char *, const char * "$1 = $input;";

%typemap(out) void *, SWIGTYPE ((*)(ANY)) "wblua_push_address(L, (const void *)$1); SWIG_arg++;";

// Structs live in buffers, so a struct's constructor only tells its size.
%typemap(out) SWIGTYPE * {
    if ($owner) {
        free((void *)$1);
        lua_pushinteger(L, (lua_Integer)sizeof(*$1));
    } else {
        wblua_push_address(L, (const void *)$1);
    }
    SWIG_arg++;
}
