// The hand-written half of worldbit._native: hot calls, and everything that touches a raw pointer.
//
// It uses the limited API of Python 3.11 only. Two rules keep it safe. A value is copied out of the world before any
// Python object is made from it, and encoded before its place is looked up, because either step can run Python code.
// And every call into a world lies between wbpy_enter and wbpy_leave, which keep other threads out.
#ifndef WORLDBIT_PYTHON_NATIVE_H
#define WORLDBIT_PYTHON_NATIVE_H

#ifndef PY_SSIZE_T_CLEAN
#define PY_SSIZE_T_CLEAN
#endif
#include <Python.h>

#include "worldbit/worldbit.h"

/// Python's tables hold functions of any signature, as `void *` or as PyCFunction.
#define WBPY_SLOT(id, function) {(id), (void *)(uintptr_t)(function)}
#define WBPY_METHOD(function) ((PyCFunction)(void (*)(void))(function))

// module.c

int wbpy_init(PyObject *module);

/// Creates a type and adds it to the module. The reference that it returns is never given up.
PyTypeObject *wbpy_add_type(PyObject *module, PyType_Spec *spec);

/// The end of every tp_dealloc.
void wbpy_free_object(void *object);

int wbpy_to_unsigned(PyObject *object, uint64_t max, uint64_t *number);
int wbpy_to_signed(PyObject *object, int64_t max, int64_t *number);
int wbpy_to_address(PyObject *object, void **address);
/// A C string from None, a str, or bytes that end in a zero. Names come from users, so a number is no address here.
int wbpy_to_text(PyObject *object, void **address);

// error.c

int wbpy_init_errors(PyObject *module);

/// Not statuses of the library: a Python value of the wrong type, and a write to a copy.
#define WBPY_WRONG_TYPE (-1000)
#define WBPY_READ_ONLY (-1001)

/// Raises the wb.Error for a status, with a message in the format of PyErr_Format. Returns NULL.
PyObject *wbpy_raise(wb_status status, const char *format, ...);

/// Raises what a callback raised, or else the library's last error unless `status` is WB_OK. Returns 0 or -1.
int wbpy_check(wb_status status);

int wbpy_check_arity(const char *name, Py_ssize_t given, Py_ssize_t least, Py_ssize_t most);

/// Brackets a callback. The end keeps its exception for the outer call's wbpy_check, and gives the callback's status.
PyObject *wbpy_callback_begin(void);
wb_status wbpy_callback_end(PyObject *earlier);
/// 1 if an earlier callback of the outer call was interrupted by Ctrl-C.
int wbpy_is_interrupted(void);
/// Drops a callback's exception whose outer call was interrupted before it could raise it.
void wbpy_drop_pending(void);

// world.c

typedef struct wbpy_cell wbpy_cell;

typedef struct wbpy_world {
    PyObject ob_base;
    wb_world handle;
    PyObject *codecs;    ///< By class, name and type id. `_bind` fills it.
    PyObject *views;     ///< Of columns, for later passes; see batch.c.
    PyObject *releases;  ///< (function, handle) pairs that finalizers have queued, or NULL.
    wbpy_cell *cells;    ///< The Python objects that the library holds for this world.
    unsigned long owner; ///< The thread that is inside a call, while `depth` is not 0.
    uint32_t depth;
    uint32_t visitors; ///< Calls under way that came in while it was frozen.
    /// For a world of an app, the object that stands for the app. A call into the world is inside that too.
    struct wbpy_world *keeper;
    char owns;   ///< The handle is destroyed with this object.
    char frozen; ///< Between wb_world_freeze and wb_world_thaw.
} wbpy_world;

extern PyTypeObject *wbpy_world_type;
int wbpy_init_world(PyObject *module);

/// 1 if another thread is inside a call on the world, or on its app.
int wbpy_is_taken(const wbpy_world *world);
/// Returns -1 with an exception if another thread is inside a call; else the value to give to wbpy_leave.
int wbpy_enter(wbpy_world *world);
void wbpy_leave(wbpy_world *world, int entered);

/// Queues `function(handle)` for the next call into the world. It never raises.
void wbpy_release_later(wbpy_world *world, PyObject *function, uint64_t handle);

// codec.c

/// A codec's form is a scalar type, WB_BOOL to WB_STRING, or one of these.
enum { WBPY_STRUCT = 100, WBPY_ARRAY = 101, WBPY_LIST = 102 };

/// How one type of one world turns into Python values and back.
typedef struct wbpy_codec {
    PyObject ob_base;
    uint32_t form;
    uint32_t size;
    uint32_t count;  ///< A struct's fields, or an array's items.
    wb_type type;    ///< 0 inside a field.
    wb_type item;    ///< The type of a list's items.
    int holds_token; ///< There is a string or a list in it.
    const wb_type_desc *desc;
    uint32_t *offsets;
    PyObject *names;   ///< Of a struct's fields.
    PyObject *parts;   ///< The codecs of the fields, or the one of the items.
    PyObject *plain;   ///< A struct's class.
    PyObject *make;    ///< A struct's read-only class; otherwise None, or a function of the decoded number or list.
    PyObject *live;    ///< The class of a live view.
    PyObject *convert; ///< Makes an instance of `plain` from another value, or an enum's member from its name.
} wbpy_codec;

/// Room for one encoded value.
typedef struct wbpy_value {
    void *bytes;
    uint64_t small[8];
} wbpy_value;

int wbpy_init_codec(PyObject *module);

/// A new reference to the codec of a class, a name or a type id.
wbpy_codec *wbpy_codec_of(wbpy_world *world, PyObject *key);

/// A borrowed reference to the codec of field or item `index`.
wbpy_codec *wbpy_part(const wbpy_codec *codec, Py_ssize_t index);

// encode.c

/// Encodes into zeroed memory, which needs wbpy_release_tokens afterwards even on failure.
int wbpy_encode(wbpy_world *world, const wbpy_codec *codec, PyObject *object, void *bytes);
void wbpy_release_tokens(wbpy_world *world, const wbpy_codec *codec, void *bytes, size_t count);

/// Encodes the items of any iterable into memory that needs wbpy_release_tokens and PyMem_Free.
void *wbpy_encode_items(wbpy_world *world, const wbpy_codec *item, PyObject *iterable, uint32_t *count);

/// Encodes one value, which needs wbpy_value_close unless this fails.
int wbpy_value_open(wbpy_world *world, const wbpy_codec *codec, PyObject *object, wbpy_value *value);
void wbpy_value_close(wbpy_world *world, const wbpy_codec *codec, wbpy_value *value);

// decode.c

/// A read-only copy of the value at `bytes`, which need only be valid on entry.
PyObject *wbpy_decode(wbpy_world *world, const wbpy_codec *codec, const void *bytes);

// entity.c

extern PyMethodDef wbpy_entity_methods[];

// ref.c

typedef struct wbpy_ref {
    PyObject ob_base;
    wbpy_world *world;
    wbpy_codec *codec;
    struct wbpy_ref *parent; ///< NULL for a whole value, which `locate` or else `entity` finds.
    uint32_t index;          ///< The field or item within the parent.
    wb_entity entity;        ///< 0 in a resource.
    PyObject *locate;
    PyObject *kept;                ///< A read-only copy of a part that has left the world, or NULL.
    struct wbpy_ref *next, **link; ///< In the chain of parts.c, while `link` is not NULL.
} wbpy_ref;

int wbpy_init_ref(PyObject *module);

/// A live view of an entity's component or, if `locate` is not NULL, of the value at `locate(writable)`.
PyObject *wbpy_live(wbpy_world *world, wbpy_codec *codec, wb_entity entity, PyObject *locate);

// parts.c

/// Begins and ends following a ref that has a parent.
void wbpy_part_follow(wbpy_ref *part);
void wbpy_part_forget(wbpy_ref *part);

int wbpy_same_place(const wbpy_ref *a, const wbpy_ref *b);

/// Whether a ref is out to one of `count` parts of `whole`, from `index` on.
int wbpy_parts_are_held(const wbpy_ref *whole, uint32_t index, uint32_t count);

/// Says that `removed` parts of `whole`, from `index` on, were replaced by `added` others. `copies` is a tuple of the
/// removed parts, or NULL if none was held. It runs no Python code.
void wbpy_parts_replace(const wbpy_ref *whole, uint32_t index, uint32_t removed, uint32_t added, PyObject *copies);

/// Whether the ref, or one that it is a part of, has left the world.
int wbpy_part_has_left(const wbpy_ref *part);

/// What such a ref reads as, and one of its own parts. New references.
PyObject *wbpy_kept_value(const wbpy_ref *part);
PyObject *wbpy_kept_part(const wbpy_ref *whole, Py_ssize_t index);

// batch.c

/// A plan says what a query yields: a tuple of (key, access) pairs.
enum { WBPY_YIELD_ENTITY = 0, WBPY_YIELD_READ = 1, WBPY_YIELD_WRITE = 2 };

/// One pass over a query's batches.
typedef struct wbpy_pass {
    wbpy_world *world;
    PyObject *query; ///< Its `_make_view` and `_make_ids` make the views.
    PyObject *plan;
} wbpy_pass;

PyObject *wbpy_batch_views(const wbpy_pass *pass, const wb_batch *batch);

/// The tuple of a batch's only entity.
PyObject *wbpy_batch_row(const wbpy_pass *pass, const wb_batch *batch);

/// One entity's tuple for a plan. `values` has an address per column: NULL where the value is absent or has no data.
PyObject *wbpy_row(wbpy_world *world, PyObject *plan, wb_entity entity, void *const *values);

// loop.c

int wbpy_init_loop(PyObject *module);

// pin.c

/// One column of a batch, as a Python buffer that outlives its world.
typedef struct wbpy_pin {
    PyObject ob_base;
    wb_pin handle;
    void *bytes;
    Py_ssize_t size;
    int writable;
} wbpy_pin;

int wbpy_init_pin(PyObject *module);
PyObject *wbpy_pin_column(const wb_batch *batch, uint32_t column, void *bytes, Py_ssize_t size, int writable);

// callback.c

/// A Python object that the library holds, as a callback's user pointer or an attached object. The world's traversal
/// visits it, so a world that only its own callbacks refer to is collected.
struct wbpy_cell {
    wbpy_world *world; ///< NULL once the world's Python object is gone.
    PyObject *object;
    wbpy_cell *next;
    wbpy_cell *previous;
};

int wbpy_init_callbacks(PyObject *module);

/// Publishes the address of a C function, for Python to put into a descriptor.
int wbpy_add_address(PyObject *module, const char *name, uintptr_t address);

/// Calls a cell's object with a callback's arguments. It reports failure by leaving an exception set.
typedef void (*wbpy_deliver_fn)(wbpy_world *world, PyObject *object, const void *arguments);

/// The body of every callback whose user pointer is a cell: takes the GIL, delivers, and keeps any exception.
wb_status wbpy_call_back(void *user, wbpy_deliver_fn deliver, const void *arguments);

/// Drops the objects of released cells. That can run any Python code, so it waits until the library has returned.
void wbpy_drop_released(void);

/// Makes the cells of a world forget it and their objects.
void wbpy_orphan_cells(wbpy_world *world);

/// 1 if this thread is inside a callback of a parallel run on the world, or on another of its app's.
int wbpy_is_worker(const wbpy_world *world);

// app.c

int wbpy_init_apps(PyObject *module);

// file.c

int wbpy_init_files(PyObject *module);

#endif
