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

static PyObject *from_utf8(Text text) {
    return PyUnicode_DecodeUTF8(text.bytes, text.size, "surrogatepass");
}

static PyObject *from_utf32(Text text) {
    int little_endian = -1;
    return PyUnicode_DecodeUTF32(text.bytes, text.size, "surrogatepass", &little_endian);
}

static PyObject *decoded(const Text *cells, Size count, PyObject *decode(Text)) {
    PyObject *list = PyList_New(count);
    for (Size i = 0; list && i < count; i++) {
        PyObject *value = decode(cells[i]);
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
    if (distinct) {
        RUN(call, find_cells(text, starts.data, starts.rows, column, distinct);
            count = number_texts(text, distinct, starts.rows, seed, numbers.data));
    }
    PyObject *values = count < 0 ? NULL : decoded(distinct, count, from_utf8);
    PyMem_Free(distinct);
    return finish_with(&call, values);
}

/* The same for spans of characters, in a text that is given in UTF-32. */
static PyObject *py_number_spans(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *data, *firsts, *limits, *result;
    unsigned long long seed;
    if (!PyArg_ParseTuple(args, "SOOKO", &data, &firsts, &limits, &seed, &result)) return NULL;
    Call call = {.count = 0};
    Text text = text_of(data);
    Array numbers = take(&call, result, "numbers", INTEGERS | WRITABLE, ANY, VECTOR);
    const int64_t *starts = take(&call, firsts, "starts", INTEGERS, numbers.rows, VECTOR).data;
    const int64_t *ends = take(&call, limits, "ends", INTEGERS, numbers.rows, VECTOR).data;
    Text *spans = PyMem_New(Text, numbers.rows);
    for (Size i = 0; spans && i < numbers.rows && !call.failed; i++) {
        if (0 <= starts[i] && starts[i] <= ends[i] && ends[i] <= text.size / 4)
            spans[i] = (Text){text.bytes + 4 * starts[i], 4 * (ends[i] - starts[i])};
        else require(&call, 0, "spans", "are out of range");
    }
    Size count = -1;
    if (spans) RUN(call, count = number_texts(text, spans, numbers.rows, seed, numbers.data));
    PyObject *values = count < 0 ? NULL : decoded(spans, count, from_utf32);
    PyMem_Free(spans);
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
    {"number_spans", py_number_spans, METH_VARARGS, NULL},
    {"write_lines", py_write_lines, METH_VARARGS, NULL},
    {NULL, NULL, 0, NULL},
};
