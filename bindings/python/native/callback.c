// The way back from the library into Python: cells, and the C functions that stand in for Python callbacks.
#include "native.h"

#include <stdlib.h>

static wbpy_cell *released;
static _Thread_local const wbpy_world *working_for;

int wbpy_is_worker(const wbpy_world *world) {
    return working_for && (working_for == world || (world->keeper && working_for->keeper == world->keeper));
}

static void unlink_cell(wbpy_cell *cell) {
    if (!cell->world) return;
    *(cell->previous ? &cell->previous->next : &cell->world->cells) = cell->next;
    if (cell->next) cell->next->previous = cell->previous;
    cell->world = NULL;
}

void wbpy_orphan_cells(wbpy_world *world) {
    while (world->cells) {
        wbpy_cell *cell = world->cells;
        unlink_cell(cell);
        Py_CLEAR(cell->object);
    }
}

void wbpy_drop_released(void) {
    while (released) {
        wbpy_cell *cell = released;
        released = cell->next;
        PyObject *object = cell->object;
        free(cell);
        Py_XDECREF(object);
    }
}

static void release_cell(void *user) {
    // A host may close a world after the interpreter has ended.
    int running = Py_IsInitialized();
    PyGILState_STATE state = running ? PyGILState_Ensure() : PyGILState_LOCKED;
    wbpy_cell *cell = user;
    unlink_cell(cell);
    cell->next = released;
    released = cell;
    if (running) PyGILState_Release(state);
}

static PyObject *decode_or_none(wbpy_world *world, const wbpy_codec *codec, const void *bytes) {
    return bytes ? wbpy_decode(world, codec, bytes) : Py_NewRef(Py_None);
}

/// The tuple that worldbit.Notice wraps.
static PyObject *unpack_notice(wbpy_world *world, const wb_notice *notice, PyObject *plan) {
    PyObject *type = PyLong_FromUnsignedLong(notice->type);
    wbpy_codec *codec = type ? wbpy_codec_of(world, type) : NULL;
    PyObject *value = codec ? decode_or_none(world, codec, notice->value) : NULL;
    PyObject *previous = value ? decode_or_none(world, codec, notice->previous) : NULL;
    PyObject *terms = NULL;
    if (previous) terms = notice->columns ? wbpy_row(world, plan, notice->entity, notice->columns) : PyTuple_New(0);
    PyObject *result = NULL;
    if (terms) {
        result = Py_BuildValue("OIKOIOOKKO", world, notice->on, (unsigned long long)notice->entity, codec,
                               notice->reason, value, previous, (unsigned long long)notice->old_target,
                               (unsigned long long)notice->new_target, terms);
    }
    PyObject *held[] = {type, (PyObject *)codec, value, previous, terms};
    for (size_t i = 0; i < sizeof(held) / sizeof(held[0]); i++) Py_XDECREF(held[i]);
    return result;
}

/// The cell holds (callback, the class of notices, plan).
static void deliver_notice(wbpy_world *holder, PyObject *held, const void *notice) {
    // An app's observers and hooks serve one world after another, and their holder knows which is which.
    unsigned long long handle = ((const wb_notice *)notice)->world;
    PyObject *world = holder->handle ? Py_NewRef((PyObject *)holder)
                                     : PyObject_CallMethod((PyObject *)holder, "_world_of_notice", "K", handle);
    PyObject *raw = world ? unpack_notice((wbpy_world *)world, notice, PyTuple_GetItem(held, 2)) : NULL;
    Py_XDECREF(world);
    PyObject *wrapped = raw ? PyObject_CallFunctionObjArgs(PyTuple_GetItem(held, 1), raw, NULL) : NULL;
    if (wrapped) Py_XDECREF(PyObject_CallFunctionObjArgs(PyTuple_GetItem(held, 0), wrapped, NULL));
    Py_XDECREF(wrapped);
    Py_XDECREF(raw);
}

wb_status wbpy_call_back(void *user, wbpy_deliver_fn deliver, const void *arguments) {
    if (!Py_IsInitialized()) return WB_OK;
    PyGILState_STATE state = PyGILState_Ensure();
    const wbpy_cell *cell = user;
    wb_status status = WB_OK;
    if (cell->world) {
        wbpy_world *world = (wbpy_world *)Py_NewRef((PyObject *)cell->world);
        PyObject *held = Py_NewRef(cell->object);
        // The outer call may have come from another language, and then nothing has claimed the world yet.
        int claims = !world->depth;
        if (claims) world->owner = PyThread_get_thread_ident();
        world->depth += (uint32_t)claims;
        PyObject *earlier = wbpy_callback_begin();
        deliver(world, held, arguments);
        status = wbpy_callback_end(earlier);
        world->depth -= (uint32_t)claims;
        Py_DECREF(held);
        Py_DECREF((PyObject *)world);
    }
    PyGILState_Release(state);
    return status;
}

static wb_status on_notice(void *user, const wb_notice *notice) {
    // One call may have a million notices to give, and Ctrl-C does not wait for them.
    if (wbpy_is_interrupted()) return WB_OK;
    return wbpy_call_back(user, deliver_notice, notice);
}

/// The cell holds a function of the batch's address and the commands. It keeps its own exceptions, which cannot
/// travel from a worker to the calling thread, and returns whether it succeeded.
static wb_status on_batch(void *user, const wb_batch *batch, wb_commands commands) {
    if (!Py_IsInitialized()) return WB_OK;
    const wbpy_cell *cell = user;
    PyGILState_STATE state = PyGILState_Ensure();
    const wbpy_world *outer = working_for;
    working_for = cell->world;
    // Ctrl-C can strike the function outside its own handler, but only on the thread that made the outer call.
    int is_caller = cell->world->owner == PyThread_get_thread_ident();
    PyObject *earlier = wbpy_callback_begin();
    PyObject *result = earlier ? NULL
                               : PyObject_CallFunction(cell->object, "NK", PyLong_FromVoidPtr((void *)batch),
                                                       (unsigned long long)commands);
    if (!result && !is_caller) PyErr_WriteUnraisable(cell->object);
    wbpy_callback_end(earlier);
    int succeeded = result == Py_True;
    Py_XDECREF(result);
    working_for = outer;
    PyGILState_Release(state);
    return succeeded ? WB_OK : wb_fail(WB_ERROR_CALLBACK, "a Python callback raised an exception");
}

static PyObject *cell_create(PyObject *module, PyObject *args) {
    (void)module;
    wbpy_world *world = NULL;
    PyObject *object = NULL;
    if (!PyArg_ParseTuple(args, "O!O", wbpy_world_type, &world, &object)) return NULL;
    wbpy_cell *cell = malloc(sizeof(wbpy_cell));
    if (!cell) return PyErr_NoMemory();
    *cell = (wbpy_cell){.world = world, .object = Py_NewRef(object), .next = world->cells};
    if (cell->next) cell->next->previous = cell;
    world->cells = cell;
    return PyLong_FromVoidPtr(cell);
}

static PyObject *cell_release(PyObject *module, PyObject *address) {
    (void)module;
    void *cell = PyLong_AsVoidPtr(address);
    if (!cell) return NULL;
    release_cell(cell);
    Py_RETURN_NONE;
}

static PyObject *cell_object(PyObject *module, PyObject *address) {
    (void)module;
    const wbpy_cell *cell = PyLong_AsVoidPtr(address);
    if (!cell && PyErr_Occurred()) return NULL;
    return Py_NewRef(cell && cell->object ? cell->object : Py_None);
}

static PyObject *read_notice(PyObject *module, PyObject *args) {
    (void)module;
    wbpy_world *world = NULL;
    PyObject *pointer = NULL;
    void *notice = NULL;
    if (!PyArg_ParseTuple(args, "O!O", wbpy_world_type, &world, &pointer)) return NULL;
    return wbpy_to_address(pointer, &notice) < 0 ? NULL : unpack_notice(world, notice, NULL);
}

static PyMethodDef functions[] = {
    {"cell_create", cell_create, METH_VARARGS, "Makes a user pointer for an object, which RELEASE_CELL frees."},
    {"cell_release", cell_release, METH_O, "Frees a cell that the library did not take."},
    {"cell_object", cell_object, METH_O, "The object in a cell; None for a null pointer."},
    {"read_notice", read_notice, METH_VARARGS, "Unpacks the queued notice at an address."},
    {NULL, NULL, 0, NULL},
};

int wbpy_add_address(PyObject *module, const char *name, uintptr_t address) {
    PyObject *number = PyLong_FromUnsignedLongLong(address);
    int result = PyModule_AddObjectRef(module, name, number);
    Py_XDECREF(number);
    return result;
}

int wbpy_init_callbacks(PyObject *module) {
    int failed = PyModule_AddFunctions(module, functions) < 0 ||
                 wbpy_add_address(module, "RELEASE_CELL", (uintptr_t)release_cell) < 0 ||
                 wbpy_add_address(module, "ON_NOTICE", (uintptr_t)on_notice) < 0 ||
                 PyModule_AddIntConstant(module, "NOTICE_ENTITY_OFFSET", offsetof(wb_notice, entity)) < 0 ||
                 wbpy_add_address(module, "ON_BATCH", (uintptr_t)on_batch) < 0;
    return failed ? -1 : 0;
}
