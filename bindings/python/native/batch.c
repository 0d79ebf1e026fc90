// A batch as Python sees it: one entity's values, or a view of each column.
//
// Making a NumPy array costs more than the arithmetic on a batch, so the world keeps the views of its columns, and a
// batch that lies where an earlier one did, of any query, gets the same view again.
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

/// One view is kept per page on which a batch starts, which bounds their number when the bounds of batches drift.
static PyObject *view_key(const void *bytes, int writable) {
    return PyLong_FromSize_t(((uintptr_t)bytes >> 12) * 2 + (writable != 0));
}

/// The kept view of exactly this memory, or NULL. Its pin keeps the address from being used for anything else.
static PyObject *kept_view(wbpy_world *world, PyObject *key, const wbpy_codec *codec, const void *bytes,
                           Py_ssize_t size) {
    PyObject *kept = PyDict_GetItem(world->views, key);
    if (!kept || PyTuple_GetItem(kept, 1) != (PyObject *)codec) return NULL;
    const wbpy_pin *pin = (wbpy_pin *)PyTuple_GetItem(kept, 0);
    return pin->bytes == bytes && pin->size == size ? Py_NewRef(PyTuple_GetItem(kept, 2)) : NULL;
}

static int keep_view(wbpy_world *world, PyObject *key, PyObject *pin, wbpy_codec *codec, PyObject *view) {
    PyObject *kept = PyTuple_Pack(3, pin, codec, view);
    int result = kept ? PyDict_SetItem(world->views, key, kept) : -1;
    Py_XDECREF(kept);
    return result;
}

static PyObject *make_view(const wbpy_pass *pass, const wb_batch *batch, uint32_t column, wbpy_codec *codec,
                           int writable, PyObject *pin) {
    // Strings and lists are written by id.
    const wb_entity *entities = writable && codec->holds_token ? batch->entities : NULL;
    const uint8_t *present = batch->present ? batch->present[column] : NULL;
    return PyObject_CallMethod(pass->query, "_make_view", "OiOINN", codec, writable, pin, batch->count,
                               copy_or_none(entities, batch->count * sizeof(wb_entity)),
                               copy_or_none(present, batch->count));
}

static PyObject *column_view(const wbpy_pass *pass, const wb_batch *batch, uint32_t column, wbpy_codec *codec,
                             int writable) {
    void *bytes = batch->count ? batch->columns[column] : NULL;
    if (!bytes) return make_view(pass, batch, column, codec, writable, Py_None);
    Py_ssize_t size = (Py_ssize_t)batch->count * (Py_ssize_t)codec->size;
    PyObject *key = NULL;
    if (!batch->copied && !codec->holds_token && !(batch->present && batch->present[column])) {
        key = view_key(bytes, writable);
        if (!key) return NULL;
    }
    PyObject *view = key ? kept_view(pass->world, key, codec, bytes, size) : NULL;
    PyObject *pin = view ? NULL : wbpy_pin_column(batch, column, bytes, size, writable);
    if (pin) view = make_view(pass, batch, column, codec, writable, pin);
    if (pin && view && key && keep_view(pass->world, key, pin, codec, view) < 0) Py_CLEAR(view);
    Py_XDECREF(pin);
    Py_XDECREF(key);
    return view;
}

PyObject *wbpy_batch_views(const wbpy_pass *pass, const wb_batch *batch) {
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
        }
        if (!view || PyTuple_SetItem(views, i, view) < 0) Py_CLEAR(views);
    }
    return views;
}
