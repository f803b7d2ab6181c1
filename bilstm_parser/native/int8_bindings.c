/* The bindings of int8.h. A matrix arrives as the tuple (panels, lane sums, offsets, scales), and
   inputs as (bytes, steps). */
#include <math.h>

#include "calls.h"
#include "int8.h"

static Size round_up(Size size, Size unit) { return (size + unit - 1) / unit * unit; }

static Int8Rows take_rows(Call *call, PyObject *bytes, PyObject *steps, int flags, Size width) {
    Array rows = take(call, bytes, "bytes", INTEGERS_8 | flags, ANY, round_up(width, DEPTH_UNIT));
    float *own_steps = take(call, steps, "steps", FLOATS | flags, rows.rows, VECTOR).data;
    return (Int8Rows){rows.rows, rows.columns, rows.data, own_steps};
}

static Int8Matrix take_matrix(Call *call, PyObject *parts, Size rows, Size columns) {
    Size depth = round_up(rows, DEPTH_UNIT), breadth = round_up(columns, BREADTH_UNIT);
    Int8Matrix matrix = {.rows = rows, .columns = columns, .depth = depth, .breadth = breadth};
    require(call, PyTuple_Check(parts) && PyTuple_Size(parts) == 4, "matrix", "is malformed");
    require(call, depth <= INT32_MAX / (255 * 128), "inputs", "are too wide for 32-bit sums");
    if (call->failed) return matrix;
    PyObject *part[4];
    for (Size i = 0; i < 4; i++) part[i] = PyTuple_GetItem(parts, i);
    matrix.scales = take(call, part[3], "scales", FLOATS, breadth, VECTOR).data;
    if (call->failed) return matrix; /* `breadth` may be too large to multiply */
    Size lanes = depth / SPAN_DEPTH * LANES * breadth;
    matrix.panels = take(call, part[0], "panels", INTEGERS_8, depth * breadth, VECTOR).data;
    matrix.lane_sums = take(call, part[1], "lane_sums", INTEGERS_16, lanes, VECTOR).data;
    matrix.offsets = take(call, part[2], "offsets", INTEGERS_32, breadth, VECTOR).data;
    return matrix;
}

static PyObject *py_quantize_rows(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *vectors, *bytes, *steps;
    int status = 0;
    if (!PyArg_ParseTuple(args, "OOO", &vectors, &bytes, &steps)) return NULL;
    Call call = {.count = 0};
    Array values = take(&call, vectors, "values", FLOATS, ANY, ANY);
    Int8Rows rows = take_rows(&call, bytes, steps, WRITABLE, values.columns);
    require(&call, rows.count == values.rows, "bytes", "has the wrong shape");
    RUN(call, status = quantize_rows(values.data, values.columns, &rows));
    return finish(&call, status);
}

static PyObject *py_int8_product(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *bytes, *steps, *parts, *biases, *result;
    int width, rectified, status = 0;
    if (!PyArg_ParseTuple(args, "(OOi)OOpO", &bytes, &steps, &width, &parts, &biases, &rectified,
                          &result))
        return NULL;
    Call call = {.count = 0};
    require(&call, width >= 0, "width", "is negative");
    Int8Rows inputs = take_rows(&call, bytes, steps, 0, width);
    Array outputs = take(&call, result, "outputs", FLOATS | WRITABLE, inputs.count, ANY);
    Array bias = take(&call, biases, "bias", FLOATS, outputs.columns, VECTOR);
    Int8Matrix matrix = take_matrix(&call, parts, width, outputs.columns);
    float floor = rectified ? 0.0f : -INFINITY;
    RUN(call, status = int8_product(&inputs, &matrix, bias.data, floor, outputs.data));
    return finish(&call, status);
}

static PyObject *py_int8_lstm(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *bytes, *row_steps, *origins, *table, *matrix_parts, *recurrent_parts, *biases, *result;
    int input_width, side, status = 0;
    if (!PyArg_ParseTuple(args, "(OOi)OOOOOOp", &bytes, &row_steps, &input_width, &origins, &table,
                          &matrix_parts, &recurrent_parts, &biases, &result, &side))
        return NULL;
    Call call = {.count = 0};
    Array outputs = take(&call, result, "outputs", FLOATS | WRITABLE, ANY, ANY);
    Array bias = take(&call, biases, "bias", FLOATS, ANY, VECTOR);
    Size width = outputs.columns / 2, gate_count = bias.rows == 3 * width ? 3 : 4;
    require(&call, width <= bias.rows && bias.rows == gate_count * width, "bias",
            "has the wrong shape");
    require(&call, input_width >= 0, "width", "is negative");
    Int8Rows inputs = take_rows(&call, bytes, row_steps, 0, input_width);
    Array sources = take(&call, origins, "sources", INTEGERS, ANY, VECTOR);
    Array steps = take(&call, table, "steps", INTEGERS, ANY, ANY);
    require(&call, sources.rows <= outputs.rows, "outputs", "has the wrong shape");
    require_range(&call, sources, "sources", 0, inputs.count);
    require_range(&call, steps, "steps", -1, sources.rows);
    Int8Matrix recurrent = take_matrix(&call, recurrent_parts, width, bias.rows);
    Int8Matrix matrix = take_matrix(&call, matrix_parts, input_width, bias.rows);
    Int8Lstm lstm = {&matrix, &recurrent, bias.data, gate_count, outputs.data, outputs.columns};
    if (!call.failed) lstm.outputs += side * width;
    RUN(call, status = int8_lstm(&lstm, &inputs, sources.data, steps.data, steps.rows,
                                 steps.columns));
    return finish(&call, status);
}

PyMethodDef int8_methods[] = {
    {"quantize_rows", py_quantize_rows, METH_VARARGS, NULL},
    {"int8_product", py_int8_product, METH_VARARGS, NULL},
    {"int8_lstm", py_int8_lstm, METH_VARARGS, NULL},
    {NULL, NULL, 0, NULL},
};
