// WorldHandle, the base of worldbit.World: it owns the handle, and lets one thread at a time into the library.
#include "native.h"

#include <structmember.h>

PyTypeObject *wbpy_world_type;

void wbpy_release_later(wbpy_world *world, PyObject *function, uint64_t handle) {
    PyObject *type = NULL;
    PyObject *error = NULL;
    PyObject *traceback = NULL;
    PyErr_Fetch(&type, &error, &traceback);
    // Either allocation can run a finalizer that comes here too, so the world's list is read only after both.
    PyObject *release = Py_BuildValue("OK", function, (unsigned long long)handle);
    PyObject *list = release ? PyList_New(0) : NULL;
    if (list && !world->releases) world->releases = Py_NewRef(list);
    if (list) PyList_Append(world->releases, release);
    Py_XDECREF(list);
    Py_XDECREF(release);
    // If memory ran out, the handle lives until its world goes.
    PyErr_Restore(type, error, traceback);
}

static void run_releases(wbpy_world *world) {
    PyObject *releases = world->releases;
    world->releases = NULL;
    for (Py_ssize_t i = 0; i < PyList_Size(releases); i++) {
        PyObject *release = PyList_GetItem(releases, i);
        // The status is of no use: the one way to fail is that the handle has gone already.
        PyObject *status = PyObject_CallFunctionObjArgs(PyTuple_GetItem(release, 0), PyTuple_GetItem(release, 1), NULL);
        if (!status) PyErr_WriteUnraisable(release);
        Py_XDECREF(status);
    }
    Py_DECREF(releases);
}

enum { AS_WORKER, AS_OWNER, AS_VISITOR };

static int is_held_by_another(const wbpy_world *world, unsigned long thread) {
    return world && world->depth && world->owner != thread;
}

/// A visitor that has outstayed the thaw keeps everyone out, itself included, until its call has ended.
static int is_taken(const wbpy_world *world, unsigned long thread) {
    return is_held_by_another(world, thread) || is_held_by_another(world->keeper, thread) || world->visitors;
}

int wbpy_is_taken(const wbpy_world *world) {
    return is_taken(world, PyThread_get_thread_ident());
}

int wbpy_enter(wbpy_world *world) {
    // While a world is frozen the library refuses changes, and the GIL orders the rest.
    if (world->frozen) {
        world->visitors++;
        return AS_VISITOR;
    }
    unsigned long thread = PyThread_get_thread_ident();
    if (is_taken(world, thread)) {
        if (wbpy_is_worker(world)) return AS_WORKER;
        wbpy_raise(WB_ERROR_BUSY, "another thread is in the middle of a call on this world or its app: guard them "
                                  "with a lock, or freeze the world to read from several threads");
        return -1;
    }
    if (world->keeper) {
        world->keeper->owner = thread;
        world->keeper->depth++;
    }
    world->owner = thread;
    if (world->depth++ == 0) {
        wbpy_drop_pending();
        if (world->releases) run_releases(world);
    }
    return AS_OWNER;
}

void wbpy_leave(wbpy_world *world, int entered) {
    if (entered == AS_VISITOR) world->visitors--;
    if (entered != AS_OWNER) return;
    if (world->keeper) world->keeper->depth--;
    if (--world->depth == 0) wbpy_drop_released();
}

static PyObject *apply(PyObject *const *args, Py_ssize_t count) {
    if (wbpy_check_arity("a call on a world", count, 1, PY_SSIZE_T_MAX) < 0) return NULL;
    PyObject *arguments = PyTuple_New(count - 1);
    if (!arguments) return NULL;
    for (Py_ssize_t i = 1; i < count; i++) PyTuple_SetItem(arguments, i - 1, Py_NewRef(args[i]));
    PyObject *result = PyObject_Call(args[0], arguments, NULL);
    Py_DECREF(arguments);
    return result;
}

static PyObject *world_locked(wbpy_world *world, PyObject *const *args, Py_ssize_t count) {
    int entered = wbpy_enter(world);
    if (entered < 0) return NULL;
    PyObject *result = apply(args, count);
    wbpy_leave(world, entered);
    return result;
}

static PyObject *world_call(wbpy_world *world, PyObject *const *args, Py_ssize_t count) {
    int entered = wbpy_enter(world);
    if (entered < 0) return NULL;
    PyObject *status = apply(args, count);
    int failed = !status || wbpy_check((wb_status)PyLong_AsLong(status)) < 0;
    Py_XDECREF(status);
    wbpy_leave(world, entered);
    return failed ? NULL : Py_NewRef(Py_None);
}

static PyObject *world_ask(wbpy_world *world, PyObject *const *args, Py_ssize_t count) {
    int entered = wbpy_enter(world);
    if (entered < 0) return NULL;
    PyObject *answer = apply(args, count);
    if (answer && !PyObject_IsTrue(answer) && wbpy_check(wb_last_status()) < 0) Py_CLEAR(answer);
    wbpy_leave(world, entered);
    return answer;
}

static PyObject *world_codec(wbpy_world *world, PyObject *key) {
    int entered = wbpy_enter(world);
    if (entered < 0) return NULL;
    wbpy_codec *codec = wbpy_codec_of(world, key);
    wbpy_leave(world, entered);
    return (PyObject *)codec;
}

static PyObject *world_release_later(wbpy_world *world, PyObject *args) {
    PyObject *function = NULL;
    unsigned long long handle = 0;
    if (!PyArg_ParseTuple(args, "OK", &function, &handle)) return NULL;
    wbpy_release_later(world, function, handle);
    Py_RETURN_NONE;
}

static PyObject *world_new(PyTypeObject *type, PyObject *args, PyObject *keywords) {
    (void)args;
    (void)keywords;
    wbpy_world *world = (wbpy_world *)PyType_GenericAlloc(type, 0);
    if (!world) return NULL;
    world->codecs = PyDict_New();
    world->views = PyDict_New();
    if (!world->codecs || !world->views) Py_CLEAR(world);
    return (PyObject *)world;
}

static int world_traverse(wbpy_world *world, visitproc visit, void *arg) {
    Py_VISIT(Py_TYPE((PyObject *)world));
    Py_VISIT(world->codecs);
    Py_VISIT(world->views);
    Py_VISIT((PyObject *)world->keeper);
    for (wbpy_cell *cell = world->cells; cell; cell = cell->next) Py_VISIT(cell->object);
    return 0;
}

static int world_clear(wbpy_world *world) {
    wbpy_orphan_cells(world);
    return 0;
}

static void world_dealloc(wbpy_world *world) {
    PyObject_GC_UnTrack(world);
    // Whatever could be using the world would hold a reference to this object, so any thread may destroy it here.
    if (world->owns && world->frozen) wb_world_thaw(world->handle);
    if (world->owns) wb_world_destroy(world->handle);
    wbpy_orphan_cells(world);
    Py_XDECREF(world->codecs);
    Py_XDECREF(world->views);
    Py_XDECREF(world->releases);
    Py_XDECREF((PyObject *)world->keeper);
    wbpy_free_object(world);
    wbpy_drop_released();
}

static PyMethodDef methods[] = {
    {"_locked", WBPY_METHOD(world_locked), METH_FASTCALL, "Calls a function while other threads are kept out."},
    {"_call", WBPY_METHOD(world_call), METH_FASTCALL, "Calls a function of the ABI and checks its status."},
    {"_ask", WBPY_METHOD(world_ask), METH_FASTCALL, "Calls a getter of the ABI and checks a null answer."},
    {"_codec", WBPY_METHOD(world_codec), METH_O, "The codec of a class, a name or a type id."},
    {"_release_later", WBPY_METHOD(world_release_later), METH_VARARGS, "Queues `function(handle)` from a finalizer."},
    {NULL, NULL, 0, NULL},
};

static PyMemberDef members[] = {
    {"_handle", T_ULONGLONG, offsetof(wbpy_world, handle), 0, NULL},
    {"_codecs", T_OBJECT, offsetof(wbpy_world, codecs), READONLY, NULL},
    {"_views", T_OBJECT, offsetof(wbpy_world, views), READONLY, NULL},
    {"_keeper", T_OBJECT, offsetof(wbpy_world, keeper), 0, NULL},
    {"_depth", T_UINT, offsetof(wbpy_world, depth), READONLY, NULL},
    {"_owns", T_BOOL, offsetof(wbpy_world, owns), 0, NULL},
    {"_frozen", T_BOOL, offsetof(wbpy_world, frozen), 0, NULL},
    {NULL, 0, 0, 0, NULL},
};

static PyType_Slot slots[] = {
    WBPY_SLOT(Py_tp_new, world_new),
    WBPY_SLOT(Py_tp_traverse, world_traverse),
    WBPY_SLOT(Py_tp_clear, world_clear),
    WBPY_SLOT(Py_tp_dealloc, world_dealloc),
    {Py_tp_methods, methods},
    {Py_tp_members, members},
    {0, NULL},
};

static PyType_Spec spec = {"worldbit._native.WorldHandle", sizeof(wbpy_world), 0,
                           Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE | Py_TPFLAGS_HAVE_GC, slots};

int wbpy_init_world(PyObject *module) {
    wbpy_world_type = wbpy_add_type(module, &spec);
    if (!wbpy_world_type) return -1;
    for (PyMethodDef *method = wbpy_entity_methods; method->ml_name; method++) {
        PyObject *descriptor = PyDescr_NewMethod(wbpy_world_type, method);
        int result = descriptor ? PyObject_SetAttrString((PyObject *)wbpy_world_type, method->ml_name, descriptor) : -1;
        Py_XDECREF(descriptor);
        if (result < 0) return -1;
    }
    return 0;
}
