// The calls on one entity that programs make by the million: spawn, add, set, get, destroy and their like.
#include "native.h"

/// A component as it was named in a call: by its class or its name, or by a value.
typedef struct component {
    wbpy_codec *codec;
    wbpy_value value; ///< Its bytes are NULL for the default.
} component;

static wbpy_codec *codec_named_by(wbpy_world *world, PyObject *given) {
    int is_key = PyType_Check(given) || PyUnicode_Check(given);
    return wbpy_codec_of(world, is_key ? given : (PyObject *)Py_TYPE(given));
}

/// `value` is NULL unless the call had one beside the type.
static int component_open(wbpy_world *world, PyObject *given, PyObject *value, component *opened) {
    wbpy_codec *codec = opened->codec = codec_named_by(world, given);
    opened->value.bytes = NULL;
    if (!codec) return -1;
    PyObject *source = value && value != Py_None ? value : given;
    if (source != given || !(PyType_Check(given) || PyUnicode_Check(given))) {
        Py_INCREF(source);
    } else if (codec->holds_token && codec->form == WBPY_STRUCT) {
        // A class can have defaults that the library does not store, such as a list with items.
        source = PyObject_CallNoArgs(codec->plain);
    } else {
        return 0;
    }
    int result = source ? wbpy_value_open(world, codec, source, &opened->value) : -1;
    Py_XDECREF(source);
    if (result < 0) Py_DECREF((PyObject *)codec);
    return result;
}

static const void *component_bytes(const component *opened) {
    return opened->codec->size ? opened->value.bytes : NULL;
}

static void component_close(wbpy_world *world, component *opened) {
    wbpy_value_close(world, opened->codec, &opened->value);
    Py_DECREF((PyObject *)opened->codec);
}

static int read_place_keyword(wbpy_world *world, PyObject *name, PyObject *value, wb_place *place) {
    static const char *const names[] = {"kind", "cluster", "chunk", "entity"};
    int which = 0;
    while (which < 4 && PyUnicode_CompareWithASCIIString(name, names[which]) != 0) which++;
    if (which == 4) {
        wbpy_raise(WBPY_WRONG_TYPE, "spawn() takes the keywords kind, cluster, chunk and entity, not %R", name);
        return -1;
    }
    if (value == Py_None) return 0;
    if (which == 0) {
        wbpy_codec *kind = codec_named_by(world, value);
        if (!kind) return -1;
        place->kind = kind->type;
        Py_DECREF((PyObject *)kind);
        return 0;
    }
    uint64_t number = 0;
    if (wbpy_to_unsigned(value, which == 3 ? UINT64_MAX : UINT32_MAX, &number) < 0) return -1;
    if (which == 1) place->cluster = (uint32_t)number;
    if (which == 2) place->chunk = (uint32_t)number;
    if (which == 2) place->flags |= WB_PLACE_IN_CHUNK;
    if (which == 3) place->entity = number;
    return 0;
}

/// Where a change goes: into a buffer of commands, or into the world if that is NULL.
typedef const wb_commands *recorder;

static PyObject *spawn_with(wbpy_world *world, recorder commands, const wb_place *place, PyObject *const *args,
                            uint32_t count, component *components, wb_type *types, const void **values) {
    uint32_t opened = 0;
    for (; opened < count && component_open(world, args[opened], NULL, &components[opened]) == 0; opened++) {
        types[opened] = components[opened].codec->type;
        values[opened] = component_bytes(&components[opened]);
    }
    wb_entity entity = 0;
    int failed =
        opened < count || wbpy_check(commands ? wb_commands_spawn(*commands, place, types, values, count, &entity)
                                              : wb_spawn(world->handle, place, types, values, count, &entity)) < 0;
    while (opened) component_close(world, &components[--opened]);
    return failed ? NULL : PyLong_FromUnsignedLongLong(entity);
}

static PyObject *spawn_at(wbpy_world *world, recorder commands, const wb_place *place, PyObject *const *args,
                          uint32_t count) {
    enum { FEW = 12 };
    if (count <= FEW) {
        component components[FEW];
        wb_type types[FEW] = {0};
        const void *values[FEW] = {0};
        return spawn_with(world, commands, place, args, count, components, types, values);
    }
    component *components = PyMem_Calloc(count, sizeof(component));
    wb_type *types = PyMem_Calloc(count, sizeof(wb_type));
    const void **values = (const void **)PyMem_Calloc(count, sizeof(void *));
    PyObject *entity = components && types && values
                           ? spawn_with(world, commands, place, args, count, components, types, values)
                           : PyErr_NoMemory();
    PyMem_Free(components);
    PyMem_Free(types);
    PyMem_Free((void *)values);
    return entity;
}

static PyObject *spawn_call(wbpy_world *world, recorder commands, PyObject *const *args, Py_ssize_t count,
                            PyObject *keywords) {
    int entered = wbpy_enter(world);
    if (entered < 0) return NULL;
    wb_place place = {.struct_size = sizeof(place)};
    int result = 0;
    for (Py_ssize_t i = 0; keywords && i < PyTuple_Size(keywords) && result == 0; i++) {
        result = read_place_keyword(world, PyTuple_GetItem(keywords, i), args[count + i], &place);
    }
    PyObject *entity = result == 0 ? spawn_at(world, commands, keywords ? &place : NULL, args, (uint32_t)count) : NULL;
    wbpy_leave(world, entered);
    return entity;
}

static PyObject *world_spawn(wbpy_world *world, PyObject *const *args, Py_ssize_t count, PyObject *keywords) {
    return spawn_call(world, NULL, args, count, keywords);
}

static PyObject *record_spawn(wbpy_world *world, PyObject *const *args, Py_ssize_t count, PyObject *keywords) {
    wb_commands commands = 0;
    if (wbpy_check_arity("_record_spawn", count, 1, PY_SSIZE_T_MAX) < 0) return NULL;
    if (wbpy_to_unsigned(args[0], UINT64_MAX, &commands) < 0) return NULL;
    return spawn_call(world, &commands, args + 1, count - 1, keywords);
}

/// Its first parameter is a world or a buffer of commands.
typedef wb_status (*write_fn)(uint64_t, wb_entity, wb_type, const void *);

static int write_one(wbpy_world *world, write_fn write, uint64_t handle, wb_entity entity, PyObject *given,
                     PyObject *value) {
    component opened;
    if (component_open(world, given, value, &opened) < 0) return -1;
    int result = wbpy_check(write(handle, entity, opened.codec->type, component_bytes(&opened)));
    component_close(world, &opened);
    return result;
}

static PyObject *write_call(wbpy_world *world, const char *name, write_fn write, uint64_t handle, PyObject *const *args,
                            Py_ssize_t count) {
    wb_entity entity = 0;
    if (wbpy_check_arity(name, count, 2, 3) < 0 || wbpy_to_unsigned(args[0], UINT64_MAX, &entity) < 0) return NULL;
    int entered = wbpy_enter(world);
    if (entered < 0) return NULL;
    int result = write_one(world, write, handle, entity, args[1], count == 3 ? args[2] : NULL);
    wbpy_leave(world, entered);
    return result < 0 ? NULL : Py_NewRef(Py_None);
}

static PyObject *world_add(wbpy_world *world, PyObject *const *args, Py_ssize_t count) {
    return write_call(world, "add", wb_add, world->handle, args, count);
}

static PyObject *world_set(wbpy_world *world, PyObject *const *args, Py_ssize_t count) {
    return write_call(world, "set", wb_set, world->handle, args, count);
}

static PyObject *world_trigger(wbpy_world *world, PyObject *const *args, Py_ssize_t count) {
    return write_call(world, "trigger", wb_trigger, world->handle, args, count);
}

static PyObject *record_write(wbpy_world *world, PyObject *const *args, Py_ssize_t count) {
    wb_commands commands = 0;
    uint64_t op = 0;
    if (wbpy_check_arity("_record_write", count, 5, 5) < 0 || wbpy_to_unsigned(args[0], UINT64_MAX, &commands) < 0 ||
        wbpy_to_unsigned(args[1], UINT32_MAX, &op) < 0) {
        return NULL;
    }
    write_fn write = op == WB_COMMAND_ADD ? wb_commands_add : wb_commands_set;
    return write_call(world, "_record_write", op == WB_COMMAND_TRIGGER ? wb_commands_trigger : write, commands,
                      args + 2, 3);
}

typedef PyObject *(*typed_fn)(wbpy_world *, wb_entity, wbpy_codec *);

static PyObject *typed_call(wbpy_world *world, const char *name, typed_fn call, PyObject *const *args,
                            Py_ssize_t count) {
    wb_entity entity = 0;
    if (wbpy_check_arity(name, count, 2, 2) < 0 || wbpy_to_unsigned(args[0], UINT64_MAX, &entity) < 0) return NULL;
    int entered = wbpy_enter(world);
    if (entered < 0) return NULL;
    wbpy_codec *codec = codec_named_by(world, args[1]);
    PyObject *result = codec ? call(world, entity, codec) : NULL;
    Py_XDECREF((PyObject *)codec);
    wbpy_leave(world, entered);
    return result;
}

static PyObject *remove_one(wbpy_world *world, wb_entity entity, wbpy_codec *codec) {
    return wbpy_check(wb_remove(world->handle, entity, codec->type)) < 0 ? NULL : Py_NewRef(Py_None);
}

static PyObject *has_one(wbpy_world *world, wb_entity entity, wbpy_codec *codec) {
    if (wb_has(world->handle, entity, codec->type)) Py_RETURN_TRUE;
    return wbpy_check(wb_last_status()) < 0 ? NULL : Py_NewRef(Py_False);
}

static PyObject *get_one(wbpy_world *world, wb_entity entity, wbpy_codec *codec) {
    const void *bytes = wb_get(world->handle, entity, codec->type);
    return !bytes && wbpy_check(wb_last_status()) < 0 ? NULL : wbpy_decode(world, codec, bytes);
}

static PyObject *try_get_one(wbpy_world *world, wb_entity entity, wbpy_codec *codec) {
    if (wb_has(world->handle, entity, codec->type)) return get_one(world, entity, codec);
    return wbpy_check(wb_last_status()) < 0 ? NULL : Py_NewRef(Py_None);
}

static PyObject *mut_one(wbpy_world *world, wb_entity entity, wbpy_codec *codec) {
    if (!wb_mut(world->handle, entity, codec->type) && wbpy_check(wb_last_status()) < 0) return NULL;
    return wbpy_live(world, codec, entity, NULL);
}

static PyObject *world_remove(wbpy_world *world, PyObject *const *args, Py_ssize_t count) {
    return typed_call(world, "remove", remove_one, args, count);
}

static PyObject *world_has(wbpy_world *world, PyObject *const *args, Py_ssize_t count) {
    return typed_call(world, "has", has_one, args, count);
}

static PyObject *world_get(wbpy_world *world, PyObject *const *args, Py_ssize_t count) {
    return typed_call(world, "get", get_one, args, count);
}

static PyObject *world_try_get(wbpy_world *world, PyObject *const *args, Py_ssize_t count) {
    return typed_call(world, "try_get", try_get_one, args, count);
}

static PyObject *world_mut(wbpy_world *world, PyObject *const *args, Py_ssize_t count) {
    return typed_call(world, "mut", mut_one, args, count);
}

static PyObject *world_destroy(wbpy_world *world, PyObject *given) {
    wb_entity entity = 0;
    if (wbpy_to_unsigned(given, UINT64_MAX, &entity) < 0) return NULL;
    int entered = wbpy_enter(world);
    if (entered < 0) return NULL;
    int result = wbpy_check(wb_destroy(world->handle, entity));
    wbpy_leave(world, entered);
    return result < 0 ? NULL : Py_NewRef(Py_None);
}

static PyObject *world_alive(wbpy_world *world, PyObject *given) {
    wb_entity entity = 0;
    if (given != Py_None && wbpy_to_unsigned(given, UINT64_MAX, &entity) < 0) {
        if (!PyErr_ExceptionMatches(PyExc_OverflowError)) return NULL;
        PyErr_Clear();
        entity = 0;
    }
    int entered = wbpy_enter(world);
    if (entered < 0) return NULL;
    int alive = wb_entity_status(world->handle, entity) != WB_ENTITY_DEAD;
    int failed = !alive && wbpy_check(wb_last_status()) < 0;
    wbpy_leave(world, entered);
    return failed ? NULL : PyBool_FromLong(alive);
}

PyMethodDef wbpy_entity_methods[] = {
    {"alive", WBPY_METHOD(world_alive), METH_O,
     "alive($self, entity, /)\n--\n\nWhether the entity exists, loaded or not. None and any integer may be asked "
     "about."},
    {"_record_spawn", WBPY_METHOD(record_spawn), METH_FASTCALL | METH_KEYWORDS, "`spawn`, after a buffer's handle."},
    {"_record_write", WBPY_METHOD(record_write), METH_FASTCALL,
     "`add`, `set` or `trigger`, after a buffer's handle and a WB_COMMAND_*."},
    {"spawn", WBPY_METHOD(world_spawn), METH_FASTCALL | METH_KEYWORDS,
     "spawn($self, /, *components, kind=None, cluster=None, chunk=None, entity=None)\n--\n\n"
     "Creates an entity from values, and from classes that stand for their defaults. Returns its id."},
    {"add", WBPY_METHOD(world_add), METH_FASTCALL,
     "add($self, entity, component, value=None, /)\n--\n\n"
     "Adds a component or tag. Does nothing if the entity has it already."},
    {"set", WBPY_METHOD(world_set), METH_FASTCALL,
     "set($self, entity, component, value=None, /)\n--\n\n"
     "Writes a component, adding it if need be, and fires OnSet."},
    {"trigger", WBPY_METHOD(world_trigger), METH_FASTCALL,
     "trigger($self, entity, event, value=None, /)\n--\n\nFires the observers of an event for one entity."},
    {"remove", WBPY_METHOD(world_remove), METH_FASTCALL,
     "remove($self, entity, type, /)\n--\n\n"
     "Removes a component, a tag, or all links of a relation. Does nothing if the entity lacks it."},
    {"has", WBPY_METHOD(world_has), METH_FASTCALL,
     "has($self, entity, type, /)\n--\n\nWhether the entity has the component, tag or relation, enabled or not."},
    {"get", WBPY_METHOD(world_get), METH_FASTCALL,
     "get($self, entity, type, /)\n--\n\nA read-only copy of a component."},
    {"try_get", WBPY_METHOD(world_try_get), METH_FASTCALL,
     "try_get($self, entity, type, /)\n--\n\nA read-only copy of a component, or None if the entity lacks it."},
    {"mut", WBPY_METHOD(world_mut), METH_FASTCALL,
     "mut($self, entity, type, /)\n--\n\n"
     "A live view of a component. It marks the component changed, and fires no observer."},
    {"destroy", WBPY_METHOD(world_destroy), METH_O,
     "destroy($self, entity, /)\n--\n\nDestroys an entity, loaded or not, and whatever dies with it."},
    {NULL, NULL, 0, NULL},
};
