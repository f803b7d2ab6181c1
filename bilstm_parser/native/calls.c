#include "calls.h"

static const struct {
    const char *formats, *demand;
    Size bytes;
} TYPES[] = {
    {"f", "must be float32", 4},
    {"lq", "must be int64", 8},
    {"il", "must be int32", 4},
    {"h", "must be int16", 2},
    {"b", "must be int8", 1},
    {"?", "must be bool", 1},
};

void require(Call *call, int condition, const char *name, const char *problem) {
    if (condition || call->failed) return;
    PyErr_Format(PyExc_ValueError, "%s %s", name, problem);
    call->failed = 1;
}

Array take(Call *call, PyObject *object, const char *name, int kind, Size rows, Size columns) {
    Array none = {NULL, 0, 0};
    if (call->failed || (kind & OPTIONAL && object == Py_None)) return none;
    Py_buffer *view = call->views + call->count;
    int flags = PyBUF_C_CONTIGUOUS | PyBUF_FORMAT | (kind & WRITABLE ? PyBUF_WRITABLE : 0);
    if (PyObject_GetBuffer(object, view, flags) < 0) {
        call->failed = 1;
        return none;
    }
    call->count++;
    int type = kind & TYPE_BITS;
    const char *format = view->format, *known = TYPES[type].formats;
    int fits = *format && !format[1] && (*format == known[0] || *format == known[1]);
    require(call, fits && view->itemsize == TYPES[type].bytes, name, TYPES[type].demand);
    require(call, view->ndim == (columns == VECTOR ? 1 : 2), name, "has the wrong shape");
    if (call->failed) return none;
    Array array = {view->buf, view->shape[0], columns == VECTOR ? 1 : view->shape[1]};
    require(call, (rows == ANY || rows == array.rows) && (columns < 0 || columns == array.columns),
            name, "has the wrong shape");
    return call->failed ? none : array;
}

void require_range(Call *call, Array indices, const char *name, Size lowest, Size end) {
    const int64_t *values = indices.data;
    int inside = 1;
    for (Size i = 0; i < indices.rows * indices.columns; i++)
        inside &= lowest <= values[i] && values[i] < end;
    require(call, inside, name, "holds an index out of range");
}

PyObject *finish(Call *call, int status) {
    while (call->count) PyBuffer_Release(call->views + --call->count);
    if (call->failed) return NULL;
    if (status < 0) return PyErr_Occurred() ? NULL : PyErr_NoMemory();
    Py_RETURN_NONE;
}

PyObject *finish_with(Call *call, PyObject *result) {
    Py_XDECREF(finish(call, result ? 0 : -1));
    return result;
}

int interrupted(void) {
    PyGILState_STATE state = PyGILState_Ensure();
    int raised = PyErr_CheckSignals() < 0;
    PyGILState_Release(state);
    return raised;
}
