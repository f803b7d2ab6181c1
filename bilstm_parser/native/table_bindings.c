/* Looking up and expanding a model's tables: the bindings of hash_index.h, and weights in 4 bits. */
#include "calls.h"

#define NIBBLE_ZERO 8 /* as in stored/small_weights.py */

Index take_index(Call *call, PyObject *keys, PyObject *buckets, int flags) {
    Array sorted = take(call, keys, "keys", INTEGERS, ANY, VECTOR);
    Array starts = take(call, buckets, "starts", INTEGERS_32 | flags, ANY, VECTOR);
    require(call, sorted.rows <= INT32_MAX, "keys", "are too many");
    require(call, 0 < starts.rows && starts.rows <= INT32_MAX, "starts", "has the wrong shape");
    return (Index){sorted.data, starts.data, sorted.rows, starts.rows};
}

static void fill_buckets(const Index *index, int32_t *starts) {
    memset(starts, 0, index->bucket_count * sizeof *starts);
    for (Size i = 0; i < index->count; i++) starts[bucket_of(index->keys[i], index->bucket_count)]++;
    for (int32_t bucket = 0, before = 0; bucket < index->bucket_count; bucket++) {
        int32_t size = starts[bucket];
        starts[bucket] = before;
        before += size;
    }
}

static PyObject *py_fill_buckets(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *keys, *starts;
    if (!PyArg_ParseTuple(args, "OO", &keys, &starts)) return NULL;
    Call call = {.count = 0};
    Index index = take_index(&call, keys, starts, WRITABLE);
    RUN(call, fill_buckets(&index, (int32_t *)index.starts));
    return finish(&call, 0);
}

static void find_keys(const Index *index, const int64_t *hashes, Size count, int64_t *places) {
    for (Size i = 0; i < count; i++) places[i] = find_key(index, hashes[i]);
}

static PyObject *py_find_keys(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *keys, *starts, *wanted, *result;
    if (!PyArg_ParseTuple(args, "(OO)OO", &keys, &starts, &wanted, &result)) return NULL;
    Call call = {.count = 0};
    Index index = take_index(&call, keys, starts, 0);
    Array hashes = take(&call, wanted, "hashes", INTEGERS, ANY, VECTOR);
    Array places = take(&call, result, "places", INTEGERS | WRITABLE, hashes.rows, VECTOR);
    RUN(call, find_keys(&index, hashes.data, hashes.rows, places.data));
    return finish(&call, 0);
}

/* The places of all the keys that have these top 32 bits, counted from the least, and no others. */
static PyObject *py_key_range(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *keys, *starts;
    unsigned int top_bits;
    if (!PyArg_ParseTuple(args, "(OO)I", &keys, &starts, &top_bits)) return NULL;
    Call call = {.count = 0};
    Index index = take_index(&call, keys, starts, 0);
    if (call.failed) return finish(&call, 0);
    int64_t key = (int64_t)((uint64_t)(top_bits ^ 0x80000000u) << 32);
    Size start = first_place(&index, key), end = start;
    while (end < index.count && index.keys[end] == key) end++;
    return finish_with(&call, Py_BuildValue("nn", start, end));
}

static void expand_nibbles(const uint8_t *pairs, const float *steps, Size rows, Size width,
                           float *values) {
    for (Size r = 0; r < rows; r++, pairs += (width + 1) / 2, values += width) {
        float step = steps[r];
#pragma omp simd
        for (Size k = 0; k < width / 2; k++) {
            values[2 * k] = (float)((pairs[k] >> 4) - NIBBLE_ZERO) * step;
            values[2 * k + 1] = (float)((pairs[k] & 15) - NIBBLE_ZERO) * step;
        }
        if (width % 2) values[width - 1] = (float)((pairs[width / 2] >> 4) - NIBBLE_ZERO) * step;
    }
}

static PyObject *py_expand_nibbles(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *bytes, *by_row, *result;
    if (!PyArg_ParseTuple(args, "OOO", &bytes, &by_row, &result)) return NULL;
    Call call = {.count = 0};
    Array values = take(&call, result, "values", FLOATS | WRITABLE, ANY, ANY);
    Array pairs = take(&call, bytes, "pairs", INTEGERS_8, values.rows, (values.columns + 1) / 2);
    Array steps = take(&call, by_row, "steps", FLOATS, values.rows, VECTOR);
    RUN(call, expand_nibbles(pairs.data, steps.data, values.rows, values.columns, values.data));
    return finish(&call, 0);
}

PyMethodDef table_methods[] = {
    {"fill_buckets", py_fill_buckets, METH_VARARGS, NULL},
    {"find_keys", py_find_keys, METH_VARARGS, NULL},
    {"key_range", py_key_range, METH_VARARGS, NULL},
    {"expand_nibbles", py_expand_nibbles, METH_VARARGS, NULL},
    {NULL, NULL, 0, NULL},
};
