// The calls by id that a game makes thousands of times a frame. Argument 1 is always a port.
#include "native.h"

enum { FEW_VALUES = 16, SMALL_VALUES = 512 };

// The components that a call was given, ready for the library.
typedef struct bundle {
    uint32_t count;
    wb_type *types;
    const void **values; // NULL for the default.
    struct {
        wb_type types[FEW_VALUES];
        const void *values[FEW_VALUES];
        uint64_t bytes[SMALL_VALUES / sizeof(uint64_t)];
    } small;
} bundle;

static void release_values(const wblua_port *port, const bundle *given, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (given->values[i]) wb_value_release(port->world, given->types[i], (void *)given->values[i]);
    }
}

// The type of a value, which may be a ref. A type or its name stands for its default.
static wb_type check_value_type(lua_State *L, const wblua_port *port, int index) {
    wblua_ref ref;
    if (lua_type(L, index) != LUA_TUSERDATA || !wblua_to_ref(L, port->runtime, index, &ref))
        return wblua_check_type(L, index);
    return ref.part || !ref.shape.is_list ? ref.shape.type : ref.root;
}

static size_t padded_size(lua_State *L, const wblua_port *port, wb_type type) {
    const wb_type_desc *desc = wb_type_describe(port->world, type);
    return desc ? (desc->size + 7u) & ~7u : (size_t)wblua_raise(L, port->runtime);
}

static bool is_bare(lua_State *L, int index) {
    return lua_type(L, index) == LUA_TSTRING || wblua_is_type(L, index);
}

// `Position, Position(1, 2)` is how other languages give one value; here it would be the default, and then another.
static void refuse_type_and_value(lua_State *L, const wblua_port *port, wb_type type) {
    const wb_type_desc *desc = wb_type_describe(port->world, type);
    if (desc)
        wblua_refuse(WB_ERROR_ARGUMENT, "too many arguments: a value knows its type, so write %s { ... } alone",
                     desc->name);
    wblua_raise(L, port->runtime);
}

// True for a number, a boolean or a plain table.
static bool is_untyped(lua_State *L, int index) {
    int sort = lua_type(L, index);
    if (sort != LUA_TTABLE) return sort == LUA_TNUMBER || sort == LUA_TBOOLEAN;
    if (!lua_getmetatable(L, index)) return true;
    lua_pop(L, 1);
    return false;
}

// Reads the arguments from `first` on. It may push buffers.
static void gather(lua_State *L, const wblua_port *port, int first, bundle *given) {
    given->count = (uint32_t)(lua_gettop(L) - first + 1);
    bool few = given->count <= FEW_VALUES;
    given->types = few ? given->small.types : wblua_push_buffer(L, given->count * sizeof(wb_type));
    given->values = few ? given->small.values : (const void **)wblua_push_buffer(L, given->count * sizeof(void *));
    size_t size = 0;
    for (uint32_t i = 0; i < given->count; i++) {
        int index = first + (int)i;
        if (i > 0 && is_untyped(L, index) && is_bare(L, index - 1)) refuse_type_and_value(L, port, given->types[i - 1]);
        given->types[i] = check_value_type(L, port, index);
        for (uint32_t j = 0; j < i; j++) {
            if (given->types[j] == given->types[i] && is_bare(L, first + (int)j) && !is_bare(L, index))
                refuse_type_and_value(L, port, given->types[i]);
        }
        size += padded_size(L, port, given->types[i]);
    }
    char *next = size <= SMALL_VALUES ? (char *)given->small.bytes : wblua_push_buffer(L, size);
    for (uint32_t i = 0; i < given->count; i++) {
        int index = first + (int)i;
        given->values[i] = NULL;
        if (is_bare(L, index)) continue;
        size_t room = padded_size(L, port, given->types[i]);
        bool fits = room <= size || wblua_refuse(WB_ERROR_STATE, "a finalizer redefined a type in use");
        if (!fits || !wblua_encode_new(L, port, index, given->types[i], next)) {
            wblua_push_failure(L, port->runtime, wb_last_status());
            release_values(port, given, i);
            lua_error(L);
        }
        if (room) given->values[i] = next;
        next += room;
        size -= room;
    }
}

static void finish(lua_State *L, const wblua_port *port, const bundle *given, wb_status status) {
    if (status != WB_OK) wblua_push_failure(L, port->runtime, status);
    release_values(port, given, given->count);
    if (status != WB_OK) lua_error(L);
}

// 0 for nil.
static wb_commands check_commands(lua_State *L, int index) {
    return lua_isnil(L, index) ? 0 : wblua_check_integer(L, index, WB_U64);
}

// spawn(port, commands or nil, place or nil, values...)
static int spawn(lua_State *L) {
    const wblua_port *port = wblua_enter_port(L);
    wb_commands commands = check_commands(L, 2);
    const wb_place *place = lua_touserdata(L, 3);
    bundle given;
    gather(L, port, 4, &given);
    wb_entity entity = 0;
    finish(L, port, &given,
           commands ? wb_commands_spawn(commands, place, given.types, given.values, given.count, &entity)
                    : wb_spawn(port->world, place, given.types, given.values, given.count, &entity));
    wblua_push_id(L, entity);
    return 1;
}

typedef wb_status (*change_fn)(uint64_t target, wb_entity entity, wb_type type, const void *value);

// Precedes setting a component to the value at index `value`. After false the failure is recorded.
static bool overwrite(lua_State *L, const wblua_port *port, wb_entity entity, wb_type type, int value) {
    if (!port->runtime->parts.count) return true;
    wblua_ref ref;
    wblua_ref_init(&ref, port, WBLUA_COMPONENT, entity, type, WBLUA_WRITABLE);
    return wblua_ref_overwrite(L, &ref, value);
}

// (port, commands or nil, entity, values...)
static int change(lua_State *L, change_fn now, change_fn later) {
    if (lua_gettop(L) < 4) lua_settop(L, 4);
    const wblua_port *port = wblua_enter_port(L);
    wb_commands commands = check_commands(L, 2);
    wb_entity entity = wblua_check_integer(L, 3, WB_ENTITY);
    bundle given;
    gather(L, port, 4, &given);
    wb_status status = WB_OK;
    for (uint32_t i = 0; status == WB_OK && i < given.count; i++) {
        bool is_ready = commands || now != wb_set || overwrite(L, port, entity, given.types[i], 4 + (int)i);
        status = is_ready ? (commands ? later : now)(commands ? commands : port->world, entity, given.types[i],
                                                     given.values[i])
                          : wb_last_status();
    }
    finish(L, port, &given, status);
    return 0;
}

static int add(lua_State *L) {
    return change(L, wb_add, wb_commands_add);
}

static int set(lua_State *L) {
    return change(L, wb_set, wb_commands_set);
}

// overwrite_many(port, id, entities, values, is_list): precedes setting all to one value, or each to its own.
static int overwrite_many(lua_State *L) {
    const wblua_port *port = wblua_enter_port(L);
    wb_type type = (wb_type)lua_tointeger(L, 2);
    const wb_entity *entities = lua_touserdata(L, 3);
    size_t count = port->runtime->parts.count ? wblua_length(L, 3) / sizeof *entities : 0;
    for (size_t i = 0; i < count; i++) {
        if (wb_entity_status(port->world, entities[i]) != WB_ENTITY_LOADED) return 0; // So none will be set.
    }
    for (size_t i = 0; i < count; i++) {
        lua_settop(L, 5);
        if (lua_toboolean(L, 5)) lua_rawgeti(L, 4, (int)i + 1);
        if (!overwrite(L, port, entities[i], type, lua_toboolean(L, 5) ? 6 : 4)) return wblua_raise(L, port->runtime);
    }
    return 0;
}

static int trigger(lua_State *L) {
    return change(L, wb_trigger, wb_commands_trigger);
}

// remove(port, commands or nil, entity, types...)
static int remove_types(lua_State *L) {
    if (lua_gettop(L) < 4) lua_settop(L, 4);
    const wblua_port *port = wblua_enter_port(L);
    wb_commands commands = check_commands(L, 2);
    wb_entity entity = wblua_check_integer(L, 3, WB_ENTITY);
    for (int index = 5; index <= lua_gettop(L); index++) {
        if (lua_type(L, index) != LUA_TNUMBER) continue;
        wblua_refuse(WB_ERROR_ARGUMENT,
                     "too many arguments: remove takes types; for one link, write unlink(source, Relation, target)");
        return wblua_raise(L, port->runtime);
    }
    for (int index = 4, top = lua_gettop(L); index <= top; index++) {
        wb_type type = wblua_check_type(L, index);
        wblua_check(L, port->runtime,
                    commands ? wb_commands_remove(commands, entity, type) : wb_remove(port->world, entity, type));
    }
    return 0;
}

// has(port, entity, type)
static int has(lua_State *L) {
    const wblua_port *port = wblua_enter_port(L);
    wb_entity entity = wblua_check_integer(L, 2, WB_ENTITY);
    uint32_t found = wb_has(port->world, entity, wblua_check_type(L, 3));
    if (!found) wblua_check(L, port->runtime, wb_last_status());
    lua_pushboolean(L, (int)found);
    return 1;
}

// get(port, entity, type): a copy, or nil if the entity lacks the component.
static int get(lua_State *L) {
    const wblua_port *port = wblua_enter_port(L);
    wb_entity entity = wblua_check_integer(L, 2, WB_ENTITY);
    wb_type type = wblua_check_type(L, 3);
    const void *value = wb_get(port->world, entity, type);
    if (value) {
        wblua_decode(L, port, (wblua_shape){type, 0, false}, value);
    } else if (wb_last_status() == WB_ERROR_MISSING) {
        lua_pushnil(L);
    } else {
        wblua_raise(L, port->runtime);
    }
    return 1;
}

// mut(port, entity, type[, read_only])
static int mut(lua_State *L) {
    const wblua_port *port = wblua_enter_port(L);
    wb_entity entity = wblua_check_integer(L, 2, WB_ENTITY);
    wb_type type = wblua_check_type(L, 3);
    bool read_only = lua_toboolean(L, 4);
    if (!(read_only ? wb_get(port->world, entity, type) : wb_mut(port->world, entity, type)))
        return wblua_raise(L, port->runtime);
    wblua_ref ref;
    wblua_ref_init(&ref, port, WBLUA_COMPONENT, entity, type, read_only ? WBLUA_READ_ONLY : WBLUA_WRITABLE);
    wblua_push_ref(L, &ref);
    return 1;
}

void wblua_open_entities(lua_State *L) {
    static const luaL_Reg functions[] = {{"spawn", spawn},
                                         {"add", add},
                                         {"set", set},
                                         {"trigger", trigger},
                                         {"remove", remove_types},
                                         {"has", has},
                                         {"get", get},
                                         {"mut", mut},
                                         {"overwrite_many", overwrite_many},
                                         {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
}
