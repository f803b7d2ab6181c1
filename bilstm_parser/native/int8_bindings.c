/* The bindings of int8.h. A matrix arrives as the tuple (panels, lane sums, scales). */
#include <math.h>

#include "calls.h"
#include "int8.h"

static Size round_up(Size size, Size unit) { return (size + unit - 1) / unit * unit; }

static Int8Matrix take_matrix(Call *call, PyObject *parts, Size rows, Size columns) {
    Size depth = round_up(rows, SPAN_DEPTH), padded = round_up(columns, PANEL_COLUMNS);
    Int8Matrix matrix = {.rows = rows, .depth = depth, .columns = columns};
    require(call, PyTuple_Check(parts) && PyTuple_GET_SIZE(parts) == 3, "matrix", "is malformed");
    require(call, depth <= INT32_MAX / (255 * 128), "inputs", "are too wide for 32-bit sums");
    if (call->failed) return matrix;
    PyObject **part = PySequence_Fast_ITEMS(parts);
    matrix.scales = take(call, part[2], "scales", FLOATS, padded, VECTOR).data;
    if (call->failed) return matrix; /* `padded` may be too large to multiply */
    Size lanes = depth / SPAN_DEPTH * LANES * padded;
    matrix.panels = take(call, part[0], "panels", INTEGERS_8, depth * padded, VECTOR).data;
    matrix.lane_sums = take(call, part[1], "lane_sums", INTEGERS_16, lanes, VECTOR).data;
    return matrix;
}

static PyObject *py_int8_product(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *rows, *parts, *biases, *result;
    int rectified, status = 0;
    if (!PyArg_ParseTuple(args, "OOOpO", &rows, &parts, &biases, &rectified, &result)) return NULL;
    Call call = {.count = 0};
    Array inputs = take(&call, rows, "inputs", FLOATS, ANY, ANY);
    Array outputs = take(&call, result, "outputs", FLOATS | WRITABLE, inputs.rows, ANY);
    Array bias = take(&call, biases, "bias", FLOATS | OPTIONAL, outputs.columns, VECTOR);
    Int8Matrix matrix = take_matrix(&call, parts, inputs.columns, outputs.columns);
    float floor = rectified ? 0.0f : -INFINITY;
    RUN(call, status = int8_product(inputs.data, inputs.rows, &matrix, bias.data, floor,
                                    outputs.data));
    return finish(&call, status);
}

static PyObject *py_int8_lstm(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *vectors, *origins, *table, *matrix_parts, *recurrent_parts, *biases, *result;
    int side, status = 0;
    if (!PyArg_ParseTuple(args, "OOOOOOOp", &vectors, &origins, &table, &matrix_parts,
                          &recurrent_parts, &biases, &result, &side))
        return NULL;
    Call call = {.count = 0};
    int multiplied = matrix_parts == Py_None;
    Array outputs = take(&call, result, "outputs", FLOATS | WRITABLE, ANY, ANY);
    Array bias = take(&call, biases, "bias", FLOATS, ANY, VECTOR);
    Size width = outputs.columns / 2, gate_count = bias.rows == 3 * width ? 3 : 4;
    require(&call, width <= bias.rows && bias.rows == gate_count * width, "bias",
            "has the wrong shape");
    Array inputs = take(&call, vectors, "inputs", FLOATS, ANY, multiplied ? bias.rows : ANY);
    Array sources = take(&call, origins, "sources", INTEGERS, ANY, VECTOR);
    Array steps = take(&call, table, "steps", INTEGERS, ANY, ANY);
    require(&call, sources.rows <= outputs.rows, "outputs", "has the wrong shape");
    require_range(&call, sources, "sources", 0, inputs.rows);
    require_range(&call, steps, "steps", -1, sources.rows);
    Int8Matrix matrix, recurrent = take_matrix(&call, recurrent_parts, width, bias.rows);
    if (!multiplied) matrix = take_matrix(&call, matrix_parts, inputs.columns, bias.rows);
    Int8Lstm lstm = {multiplied ? NULL : &matrix, &recurrent, bias.data, gate_count};
    RUN(call, status = int8_lstm(&lstm, inputs.data, sources.data, steps.data, steps.rows,
                                 steps.columns, (float *)outputs.data + side * width,
                                 outputs.columns));
    return finish(&call, status);
}

PyMethodDef int8_methods[] = {
    {"int8_product", py_int8_product, METH_VARARGS, NULL},
    {"int8_lstm", py_int8_lstm, METH_VARARGS, NULL},
    {NULL, NULL, 0, NULL},
};
