/* The bindings of hashed_features.c. */
#include "calls.h"

typedef struct {
    PyObject *attributes, *paragraphs, *cells, *templates, *positions;
} Arguments;

static Features take_features(Call *call, Arguments given, Array *positions) {
    Array attributes = take(call, given.attributes, "attributes", INTEGERS, ANY, ANY);
    Size length = attributes.columns;
    Array paragraphs = take(call, given.paragraphs, "paragraphs", INTEGERS, length, VECTOR);
    Array cells = take(call, given.cells, "cells", INTEGERS, ANY, 2);
    require(call, cells.rows <= MOST_CELLS, "cells", "are too many");
    const int64_t *cell = cells.data;
    for (Size c = 0; c < cells.rows; c++, cell += 2) {
        require(call, 0 <= cell[0] && cell[0] < attributes.rows, "cells", "name no attribute");
        require(call, -MOST_CELLS <= cell[1] && cell[1] <= MOST_CELLS, "cells", "reach too far");
    }
    Array templates = take(call, given.templates, "templates", INTEGERS, ANY, TEMPLATE_CELLS);
    require_range(call, templates, "templates", -1, cells.rows);
    *positions = take(call, given.positions, "positions", INTEGERS, ANY, VECTOR);
    require_range(call, *positions, "positions", 0, length);
    return (Features){.length = length,
                      .cell_count = cells.rows,
                      .template_count = templates.rows,
                      .attributes = attributes.data,
                      .paragraphs = paragraphs.data,
                      .cells = cells.data,
                      .templates = templates.data};
}

static void set_slot_count(Call *call, Features *features, Size count) {
    require(call, 0 < count && count <= INT32_MAX, "the number of slots", "is out of range");
    features->slot_count = count;
}

static PyObject *py_feature_slots(PyObject *Py_UNUSED(module), PyObject *args) {
    Arguments given;
    PyObject *result;
    Py_ssize_t slot_count;
    if (!PyArg_ParseTuple(args, "OOOOOnO", &given.attributes, &given.paragraphs, &given.cells,
                          &given.templates, &given.positions, &slot_count, &result))
        return NULL;
    Call call = {.count = 0};
    Array positions;
    Features features = take_features(&call, given, &positions);
    set_slot_count(&call, &features, slot_count);
    Array slots = take(&call, result, "slots", INTEGERS_32 | WRITABLE, positions.rows,
                       features.template_count);
    int status = 0;
    RUN(call,
        status = hash_features(&features, positions.data, positions.rows, slots.data, NULL, NULL));
    return finish(&call, status);
}

static PyObject *py_feature_sums(PyObject *Py_UNUSED(module), PyObject *args) {
    Arguments given;
    PyObject *table, *result;
    if (!PyArg_ParseTuple(args, "OOOOOOO", &given.attributes, &given.paragraphs, &given.cells,
                          &given.templates, &given.positions, &table, &result))
        return NULL;
    Call call = {.count = 0};
    Array positions;
    Features features = take_features(&call, given, &positions);
    Array weights = take(&call, table, "weights", INTEGERS_8, ANY, VECTOR);
    set_slot_count(&call, &features, weights.rows);
    Array sums = take(&call, result, "sums", INTEGERS | WRITABLE, positions.rows, VECTOR);
    int status = 0;
    RUN(call, status = hash_features(&features, positions.data, positions.rows, NULL, weights.data,
                                     sums.data));
    return finish(&call, status);
}

PyMethodDef feature_methods[] = {
    {"feature_slots", py_feature_slots, METH_VARARGS, NULL},
    {"feature_sums", py_feature_sums, METH_VARARGS, NULL},
    {NULL, NULL, 0, NULL},
};
