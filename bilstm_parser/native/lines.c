/* `str.count` looks at one character at a time, and took a tenth of the time of a search. */
#include "calls.h"

#define BLOCK 128 /* a byte can count this many, and narrow counters fill a vector best */

#define COUNT(Character)                                                          \
    for (Size start = 0; start < end; start += BLOCK) {                           \
        const Character *block = (const Character *)PyUnicode_DATA(text) + start; \
        Size size = end - start < BLOCK ? end - start : BLOCK;                    \
        Character found = 0;                                                      \
        for (Size i = 0; i < size; i++) found += block[i] == '\n';                \
        total += found;                                                           \
    }

static PyObject *py_count_lines(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *text;
    Py_ssize_t end = PY_SSIZE_T_MAX, total = 0;
    if (!PyArg_ParseTuple(args, "U|n", &text, &end)) return NULL;
    if (end > PyUnicode_GET_LENGTH(text)) end = PyUnicode_GET_LENGTH(text);
    switch (PyUnicode_KIND(text)) {
    case PyUnicode_1BYTE_KIND: COUNT(Py_UCS1) break;
    case PyUnicode_2BYTE_KIND: COUNT(Py_UCS2) break;
    default: COUNT(Py_UCS4)
    }
    return PyLong_FromSsize_t(total);
}

PyMethodDef line_methods[] = {
    {"count_lines", py_count_lines, METH_VARARGS, NULL},
    {NULL, NULL, 0, NULL},
};
