/* The character n-grams of a word, for vocabulary/spelling.py. Stored weights name these grams. */
#include "calls.h"

#define INNER_SIZE 3

/* The sign, then the letters from `start` to `end`; empty if the word has no such letters. */
static PyObject *gram(char sign, PyObject *letters, Size start, Size end) {
    if (start < 0 || end > PyUnicode_GET_LENGTH(letters)) return PyUnicode_New(0, 0);
    Py_UCS4 widest = 127; /* equal strings must be stored alike, in as few bytes as will do */
    for (Size k = start; k < end && !PyUnicode_IS_ASCII(letters); k++) {
        Py_UCS4 letter = PyUnicode_READ_CHAR(letters, k);
        widest = letter > widest ? letter : widest;
    }
    PyObject *result = PyUnicode_New(1 + end - start, widest);
    if (!result) return NULL;
    int kind = PyUnicode_KIND(result);
    void *data = PyUnicode_DATA(result);
    PyUnicode_WRITE(kind, data, 0, sign);
    for (Size k = start; k < end; k++)
        PyUnicode_WRITE(kind, data, 1 + k - start, PyUnicode_READ_CHAR(letters, k));
    return result;
}

static PyObject *numbered_gram(PyObject *letters, Size number, Size prefixes, Size suffixes) {
    Size length = PyUnicode_GET_LENGTH(letters);
    if (number < prefixes) return gram('<', letters, 0, number + 1);
    number -= prefixes;
    if (number < suffixes) return gram('>', letters, length - number - 1, length);
    Size end = length - 1 - (number - suffixes), start = end - INNER_SIZE;
    return gram('~', letters, start > 0 ? start : -1, end); /* with neither end of the word */
}

static PyObject *py_letter_grams(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *letters;
    unsigned short prefixes, suffixes, inner;
    if (!PyArg_ParseTuple(args, "UHHH", &letters, &prefixes, &suffixes, &inner)) return NULL;
    Size count = (Size)prefixes + suffixes + inner;
    PyObject *list = PyList_New(count);
    for (Size number = 0; list && number < count; number++) {
        PyObject *found = numbered_gram(letters, number, prefixes, suffixes);
        if (found) PyList_SET_ITEM(list, number, found);
        else Py_CLEAR(list);
    }
    return list;
}

PyMethodDef gram_methods[] = {
    {"letter_grams", py_letter_grams, METH_VARARGS, NULL},
    {NULL, NULL, 0, NULL},
};
