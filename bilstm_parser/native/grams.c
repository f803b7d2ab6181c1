/* The character n-grams of a word, for vocabulary/spelling.py. Stored weights name these grams. */
#include "calls.h"

#define INNER_SIZE 3
#define EMPTY_HASH UINT64_C(0x5851F42D4C957F2D)

typedef struct {
    unsigned short prefixes, suffixes, inner;
} Counts;

/* A sign, then the letters from `start` to `end`. It is empty if the word has no such letters. */
typedef struct {
    Py_UCS4 sign;
    Size start, end;
} Gram;

static Gram numbered_gram(Size length, Size number, Counts counts) {
    if (number < counts.prefixes) return (Gram){'<', 0, number + 1};
    number -= counts.prefixes;
    if (number < counts.suffixes) return (Gram){'>', length - number - 1, length};
    Size end = length - 1 - (number - counts.suffixes), start = end - INNER_SIZE;
    return (Gram){'~', start > 0 ? start : -1, end}; /* with neither end of the word */
}

static int is_empty(Gram gram, Size length) { return gram.start < 0 || gram.end > length; }

static PyObject *gram_text(PyObject *letters, Gram gram) {
    if (is_empty(gram, PyUnicode_GetLength(letters))) return PyUnicode_FromString("");
    PyObject *own = PyUnicode_Substring(letters, gram.start, gram.end);
    PyObject *sign = own ? PyUnicode_FromOrdinal(gram.sign) : NULL;
    PyObject *result = sign ? PyUnicode_Concat(sign, own) : NULL;
    Py_XDECREF(own);
    Py_XDECREF(sign);
    return result;
}

static PyObject *py_letter_grams(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *letters;
    Counts counts;
    if (!PyArg_ParseTuple(args, "UHHH", &letters, &counts.prefixes, &counts.suffixes, &counts.inner))
        return NULL;
    Size count = (Size)counts.prefixes + counts.suffixes + counts.inner;
    PyObject *list = PyList_New(count);
    for (Size number = 0; list && number < count; number++) {
        Gram gram = numbered_gram(PyUnicode_GetLength(letters), number, counts);
        PyObject *found = gram_text(letters, gram);
        if (found) PyList_SetItem(list, number, found);
        else Py_CLEAR(list);
    }
    return list;
}

static uint64_t with_letter(uint64_t hash, Py_UCS4 letter) {
    return (hash ^ hash >> 29 ^ letter) * UINT64_C(0x9E3779B97F4A7C15);
}

static uint64_t with_letters(uint64_t hash, PyObject *text, Size start, Size end) {
    for (Size k = start; k < end; k++) hash = with_letter(hash, PyUnicode_ReadChar(text, k));
    return hash;
}

static uint64_t *take_hashes(Call *call, PyObject *texts, PyObject *result, Size columns) {
    Array hashes = take(call, result, "hashes", INTEGERS | WRITABLE, ANY, columns);
    require(call, hashes.rows == PyList_Size(texts), "hashes", "has the wrong shape");
    for (Size i = 0; i < hashes.rows && !call->failed; i++)
        require(call, PyUnicode_Check(PyList_GetItem(texts, i)), "texts", "must be str");
    return hashes.data;
}

static PyObject *py_hash_texts(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *texts, *result;
    if (!PyArg_ParseTuple(args, "O!O", &PyList_Type, &texts, &result)) return NULL;
    Call call = {.count = 0};
    uint64_t *hashes = take_hashes(&call, texts, result, VECTOR);
    for (Size i = 0; !call.failed && i < PyList_Size(texts); i++) {
        PyObject *text = PyList_GetItem(texts, i);
        hashes[i] = with_letters(EMPTY_HASH, text, 0, PyUnicode_GetLength(text));
    }
    return finish(&call, 0);
}

/* What `hash_texts` gives for the `letter_grams` of each word, without making their strings. */
static PyObject *py_hash_letter_grams(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *words, *result;
    Counts counts;
    if (!PyArg_ParseTuple(args, "O!HHHO", &PyList_Type, &words, &counts.prefixes, &counts.suffixes,
                          &counts.inner, &result))
        return NULL;
    Call call = {.count = 0};
    Size count = (Size)counts.prefixes + counts.suffixes + counts.inner;
    uint64_t *hashes = take_hashes(&call, words, result, count);
    for (Size i = 0; !call.failed && i < PyList_Size(words); i++) {
        PyObject *letters = PyList_GetItem(words, i);
        Size length = PyUnicode_GetLength(letters);
        for (Size number = 0; number < count; number++) {
            Gram gram = numbered_gram(length, number, counts);
            uint64_t of_sign = with_letter(EMPTY_HASH, gram.sign);
            if (is_empty(gram, length)) *hashes++ = EMPTY_HASH;
            else *hashes++ = with_letters(of_sign, letters, gram.start, gram.end);
        }
    }
    return finish(&call, 0);
}

PyMethodDef gram_methods[] = {
    {"letter_grams", py_letter_grams, METH_VARARGS, NULL},
    {"hash_texts", py_hash_texts, METH_VARARGS, NULL},
    {"hash_letter_grams", py_hash_letter_grams, METH_VARARGS, NULL},
    {NULL, NULL, 0, NULL},
};
