// A batch as Python sees it: one entity's values, or a view of each column.
//
// Making a NumPy array costs as much as the arithmetic on a batch, so a query keeps the views of its last pass in a
// list, and a batch whose column lies where it did then gets the same view again.
#include "native.h"

static long access_of(PyObject *output) {
    return PyLong_AsLong(PyTuple_GetItem(output, 1));
}

static PyObject *row_value(wbpy_world *world, PyObject *output, wb_entity entity, const void *bytes) {
    wbpy_codec *codec = wbpy_codec_of(world, PyTuple_GetItem(output, 0));
    if (!codec) return NULL;
    PyObject *value = NULL;
    if (codec->size ? !bytes : !wb_is_enabled(world->handle, entity, codec->type)) {
        value = Py_NewRef(Py_None);
    } else if (access_of(output) == WBPY_YIELD_WRITE) {
        value = wbpy_live(world, codec, entity, NULL);
    } else {
        value = wbpy_decode(world, codec, bytes);
    }
    Py_DECREF((PyObject *)codec);
    return value;
}

PyObject *wbpy_row(wbpy_world *world, PyObject *plan, wb_entity entity, void *const *values) {
    Py_ssize_t count = PyTuple_Size(plan);
    PyObject *row = PyTuple_New(count);
    for (Py_ssize_t i = 0; row && i < count; i++) {
        PyObject *output = PyTuple_GetItem(plan, i);
        PyObject *value = access_of(output) == WBPY_YIELD_ENTITY ? PyLong_FromUnsignedLongLong(entity)
                                                                 : row_value(world, output, entity, *values++);
        if (!value || PyTuple_SetItem(row, i, value) < 0) Py_CLEAR(row);
    }
    return row;
}

PyObject *wbpy_batch_row(const wbpy_pass *pass, const wb_batch *batch) {
    void *values[WB_MAX_TERMS];
    values[0] = NULL;
    uint32_t column = 0;
    for (Py_ssize_t i = 0; i < PyTuple_Size(pass->plan); i++) {
        PyObject *output = PyTuple_GetItem(pass->plan, i);
        if (access_of(output) == WBPY_YIELD_ENTITY) continue;
        char *bytes = batch->columns[column];
        if (batch->present && batch->present[column] && !batch->present[column][0]) bytes = NULL;
        if (bytes && batch->rows) {
            wbpy_codec *codec = wbpy_codec_of(pass->world, PyTuple_GetItem(output, 0));
            if (!codec) return NULL;
            bytes += (size_t)batch->rows[0] * codec->size;
            Py_DECREF((PyObject *)codec);
        }
        values[column++] = bytes;
    }
    return wbpy_row(pass->world, pass->plan, batch->entities[0], values);
}

static PyObject *copy_or_none(const void *bytes, size_t size) {
    return bytes ? PyBytes_FromStringAndSize(bytes, (Py_ssize_t)size) : Py_NewRef(Py_None);
}

/// The view that the last pass made for this place in the loop, if it shows the same memory. The pin in it keeps that
/// address from being used for anything else.
static PyObject *kept_view(const wbpy_pass *pass, const wbpy_codec *codec, const void *bytes, Py_ssize_t size) {
    if (pass->views_used >= PyList_Size(pass->views)) return NULL;
    PyObject *kept = PyList_GetItem(pass->views, pass->views_used);
    if (kept == Py_None || PyTuple_GetItem(kept, 1) != (PyObject *)codec) return NULL;
    const wbpy_pin *pin = (wbpy_pin *)PyTuple_GetItem(kept, 0);
    return pin->bytes == bytes && pin->size == size ? Py_NewRef(PyTuple_GetItem(kept, 2)) : NULL;
}

static int keep_view(const wbpy_pass *pass, PyObject *pin, wbpy_codec *codec, PyObject *view) {
    while (PyList_Size(pass->views) <= pass->views_used) {
        if (PyList_Append(pass->views, Py_None) < 0) return -1;
    }
    PyObject *kept = PyTuple_Pack(3, pin, codec, view);
    return kept ? PyList_SetItem(pass->views, pass->views_used, kept) : -1;
}

static PyObject *column_view(wbpy_pass *pass, const wb_batch *batch, uint32_t column, wbpy_codec *codec, int writable) {
    void *bytes = batch->count ? batch->columns[column] : NULL;
    const uint8_t *present = batch->present ? batch->present[column] : NULL;
    Py_ssize_t size = (Py_ssize_t)batch->count * (Py_ssize_t)codec->size;
    // Strings and lists are written by id, so their view needs the ids, which differ from pass to pass.
    const wb_entity *entities = writable && codec->holds_token ? batch->entities : NULL;
    int reusable = pass->views != Py_None && bytes && !present && !entities;
    PyObject *view = reusable ? kept_view(pass, codec, bytes, size) : NULL;
    if (view) return view;

    PyObject *pin = bytes ? wbpy_pin_column(batch, column, bytes, size, writable) : Py_NewRef(Py_None);
    if (!pin) return NULL;
    view = PyObject_CallMethod(pass->query, "_make_view", "OiOINN", codec, writable, pin, batch->count,
                               copy_or_none(entities, batch->count * sizeof(wb_entity)),
                               copy_or_none(present, batch->count));
    if (view && reusable && keep_view(pass, pin, codec, view) < 0) Py_CLEAR(view);
    Py_DECREF(pin);
    return view;
}

PyObject *wbpy_batch_views(wbpy_pass *pass, const wb_batch *batch) {
    Py_ssize_t count = PyTuple_Size(pass->plan);
    PyObject *views = PyTuple_New(count);
    uint32_t column = 0;
    for (Py_ssize_t i = 0; views && i < count; i++) {
        PyObject *output = PyTuple_GetItem(pass->plan, i);
        PyObject *view = NULL;
        if (access_of(output) == WBPY_YIELD_ENTITY) {
            view =
                PyObject_CallMethod(pass->query, "_make_ids", "y#", batch->count ? (const char *)batch->entities : "",
                                    (Py_ssize_t)(batch->count * sizeof(wb_entity)));
        } else {
            wbpy_codec *codec = wbpy_codec_of(pass->world, PyTuple_GetItem(output, 0));
            if (codec) view = column_view(pass, batch, column++, codec, access_of(output) == WBPY_YIELD_WRITE);
            Py_XDECREF((PyObject *)codec);
            pass->views_used++;
        }
        if (!view || PyTuple_SetItem(views, i, view) < 0) Py_CLEAR(views);
    }
    return views;
}
