/* Text made of spans of another, with no Python object for a span. */
#include "calls.h"

static Py_UCS4 *copy(Py_UCS4 *output, PyObject *text, Size start, Size end) {
    int kind = PyUnicode_KIND(text);
    const void *data = PyUnicode_DATA(text);
    for (Size k = start; k < end; k++) *output++ = PyUnicode_READ(kind, data, k);
    return output;
}

static PyObject *py_wrap_spans(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *text, *span_starts, *span_ends, *before, *after;
    if (!PyArg_ParseTuple(args, "UOOO!O!", &text, &span_starts, &span_ends, &PyList_Type, &before,
                          &PyList_Type, &after))
        return NULL;
    Call call = {.count = 0};
    Array given = take(&call, span_starts, "starts", INTEGERS, ANY, VECTOR);
    Size count = given.rows, size = 0, length = PyUnicode_GET_LENGTH(text);
    const int64_t *starts = given.data;
    const int64_t *ends = take(&call, span_ends, "ends", INTEGERS, count, VECTOR).data;
    require(&call, PyList_GET_SIZE(before) == count && PyList_GET_SIZE(after) == count, "spans",
            "must each have a text before and after");
    for (Size i = 0; i < count && !call.failed; i++) {
        PyObject *opening = PyList_GET_ITEM(before, i), *closing = PyList_GET_ITEM(after, i);
        require(&call, PyUnicode_Check(opening) && PyUnicode_Check(closing), "texts", "must be str");
        require(&call, 0 <= starts[i] && starts[i] <= ends[i] && ends[i] <= length, "spans",
                "are out of range");
        if (call.failed) break;
        size += PyUnicode_GET_LENGTH(opening) + ends[i] - starts[i] + PyUnicode_GET_LENGTH(closing);
    }
    Py_UCS4 *points = call.failed ? NULL : PyMem_New(Py_UCS4, size), *end = points;
    for (Size i = 0; points && i < count; i++) {
        PyObject *opening = PyList_GET_ITEM(before, i), *closing = PyList_GET_ITEM(after, i);
        end = copy(end, opening, 0, PyUnicode_GET_LENGTH(opening));
        end = copy(end, text, starts[i], ends[i]);
        end = copy(end, closing, 0, PyUnicode_GET_LENGTH(closing));
    }
    PyObject *result = points ? PyUnicode_FromKindAndData(PyUnicode_4BYTE_KIND, points, size) : NULL;
    PyMem_Free(points);
    return finish_with(&call, result);
}

PyMethodDef span_methods[] = {
    {"wrap_spans", py_wrap_spans, METH_VARARGS, NULL},
    {NULL, NULL, 0, NULL},
};
