/* `str.count` looks at one character at a time, and took a tenth of the time of a search. */
#include "calls.h"

#define BLOCK 4096 /* the stable ABI shows a text only by copying; these copies stay in the cache */

static PyObject *py_count_lines(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *text;
    Py_ssize_t end = PY_SSIZE_T_MAX, total = 0;
    if (!PyArg_ParseTuple(args, "U|n", &text, &end)) return NULL;
    if (end > PyUnicode_GetLength(text)) end = PyUnicode_GetLength(text);
    for (Size start = 0; start < end; start += BLOCK) {
        Size size = end - start < BLOCK ? end - start : BLOCK;
        Py_UCS4 letters[BLOCK];
        PyObject *block = PyUnicode_Substring(text, start, start + size);
        int copied = block && PyUnicode_AsUCS4(block, letters, BLOCK, 0);
        Py_XDECREF(block);
        if (!copied) return NULL;
        int found = 0;
        for (Size i = 0; i < size; i++) found += letters[i] == '\n';
        total += found;
    }
    return PyLong_FromSsize_t(total);
}

PyMethodDef line_methods[] = {
    {"count_lines", py_count_lines, METH_VARARGS, NULL},
    {NULL, NULL, 0, NULL},
};
