/* The bindings of conllu.c. They take `bytes`, which cannot change while the GIL is released. */
#include "calls.h"

static Text text_of(PyObject *bytes) {
    return (Text){PyBytes_AsString(bytes), PyBytes_Size(bytes)};
}

static Array take_starts(Call *call, PyObject *object, Text text) {
    Array starts = take(call, object, "starts", INTEGERS, ANY, VECTOR);
    require_range(call, starts, "starts", 0, text.size);
    return starts;
}

static PyObject *py_find_words(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *data, *offsets, *sizes;
    Py_ssize_t columns, most_words, most_lines, sentences = 0;
    if (!PyArg_ParseTuple(args, "SnnnOO", &data, &columns, &most_words, &most_lines, &offsets,
                          &sizes))
        return NULL;
    Call call = {.count = 0};
    Text text = text_of(data);
    Array lines = take(&call, offsets, "word_lines", INTEGERS | WRITABLE, ANY, VECTOR);
    Array lengths = take(&call, sizes, "lengths", INTEGERS | WRITABLE, lines.rows, VECTOR);
    RUN(call, sentences = find_words(text, columns, most_words, most_lines, lines.rows, lines.data,
                                     lengths.data));
    return finish_with(&call, call.failed ? NULL : PyLong_FromSsize_t(sentences));
}

static PyObject *decoded(const Text *cells, Size count) {
    PyObject *list = PyList_New(count);
    for (Size i = 0; list && i < count; i++) {
        PyObject *value = PyUnicode_DecodeUTF8(cells[i].bytes, cells[i].size, "surrogatepass");
        if (value) PyList_SetItem(list, i, value);
        else Py_CLEAR(list);
    }
    return list;
}

static PyObject *py_number_cells(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *data, *offsets, *result;
    Py_ssize_t column, count = -1;
    unsigned long long seed;
    if (!PyArg_ParseTuple(args, "SOnKO", &data, &offsets, &column, &seed, &result)) return NULL;
    Call call = {.count = 0};
    Text text = text_of(data);
    Array starts = take_starts(&call, offsets, text);
    Array numbers = take(&call, result, "numbers", INTEGERS | WRITABLE, starts.rows, VECTOR);
    require(&call, column >= 0, "column", "is negative");
    Text *distinct = PyMem_New(Text, starts.rows);
    if (distinct)
        RUN(call, count = number_cells(text, starts.data, starts.rows, column, seed, numbers.data,
                                       distinct));
    PyObject *values = count < 0 ? NULL : decoded(distinct, count);
    PyMem_Free(distinct);
    return finish_with(&call, values);
}

static PyObject *py_write_lines(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *data, *offsets, *table, *choices, *output = NULL;
    if (!PyArg_ParseTuple(args, "SOOO!", &data, &offsets, &choices, &PyTuple_Type, &table))
        return NULL;
    Call call = {.count = 0};
    Text text = text_of(data);
    Size count = PyTuple_Size(table), size = -1;
    Array starts = take_starts(&call, offsets, text);
    Array numbers = take(&call, choices, "numbers", INTEGERS, starts.rows, ANY);
    require(&call, numbers.columns > 0, "numbers", "has no column");
    require_range(&call, numbers, "numbers", -1, count);
    Text *values = PyMem_New(Text, count);
    for (Size i = 0; values && i < count && !call.failed; i++) {
        require(&call, PyBytes_Check(PyTuple_GetItem(table, i)), "values", "must be bytes");
        if (!call.failed) values[i] = text_of(PyTuple_GetItem(table, i));
    }
    if (values) {
        RUN(call, size = write_lines(text, starts.data, starts.rows, numbers.columns - 1,
                                     numbers.data, values, NULL));
        require(&call, size >= 0, "text", "has an incomplete line");
    }
    if (size >= 0 && (output = PyBytes_FromStringAndSize(NULL, size)))
        RUN(call, write_lines(text, starts.data, starts.rows, numbers.columns - 1, numbers.data,
                              values, PyBytes_AsString(output)));
    PyMem_Free(values);
    return finish_with(&call, output);
}

PyMethodDef text_methods[] = {
    {"find_words", py_find_words, METH_VARARGS, NULL},
    {"number_cells", py_number_cells, METH_VARARGS, NULL},
    {"write_lines", py_write_lines, METH_VARARGS, NULL},
    {NULL, NULL, 0, NULL},
};
