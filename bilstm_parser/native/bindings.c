/* The module, and the bindings of the numeric code. Every type, shape and index is checked. */
#include "calls.h"
#include "simd.h"

static Projections take_projections(Call *call, PyObject *head, PyObject *dependent,
                                    PyObject *distance, PyObject *output) {
    Array heads = take(call, head, "head", FLOATS, ANY, ANY);
    Size nodes = heads.rows, width = heads.columns;
    require(call, nodes > 0, "head", "must have a row for ROOT");
    const float *distances =
        take(call, distance, "distance", FLOATS | OPTIONAL, 2 * nodes - 1, width).data;
    Projections parts = {.nodes = nodes, .width = width, .head = heads.data};
    parts.distance = distances ? distances + (nodes - 1) * width : NULL;
    parts.dependent = take(call, dependent, "dependent", FLOATS, nodes, width).data;
    parts.output = take(call, output, "output", FLOATS, width, VECTOR).data;
    return parts;
}

static PyObject *py_score_arcs(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *head, *dependent, *distance, *output, *result;
    if (!PyArg_ParseTuple(args, "OOOOO", &head, &dependent, &distance, &output, &result))
        return NULL;
    Call call = {.count = 0};
    Projections parts = take_projections(&call, head, dependent, distance, output);
    Array scores = take(&call, result, "scores", FLOATS | WRITABLE, parts.nodes, parts.nodes);
    int status = 0;
    RUN(call, status = score_arcs(&parts, scores.data));
    return finish(&call, status);
}

static PyObject *py_best_tree(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *matrix, *result;
    int single_root, status = 0;
    double crossing_cost;
    if (!PyArg_ParseTuple(args, "OpdO", &matrix, &single_root, &crossing_cost, &result))
        return NULL;
    Call call = {.count = 0};
    Array heads = take(&call, result, "heads", INTEGERS | WRITABLE, ANY, VECTOR);
    Array scores = take(&call, matrix, "scores", FLOATS, heads.rows, heads.rows);
    require(&call, heads.rows > 0, "scores", "must have a row for ROOT");
    RUN(call, status = best_tree(scores.data, heads.rows, single_root, crossing_cost, heads.data));
    return finish(&call, status);
}

static PyObject *py_sibling_eisner(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *head, *sibling, *dependent, *distance, *output, *extra;
    PyObject *gold_heads, *gold_siblings, *result;
    int single_root, status = 0;
    if (!PyArg_ParseTuple(args, "OOOOOOOOpO", &head, &sibling, &dependent, &distance, &output,
                          &extra, &gold_heads, &gold_siblings, &single_root, &result))
        return NULL;
    Call call = {.count = 0};
    Projections parts = take_projections(&call, head, dependent, distance, output);
    Size nodes = parts.nodes;
    parts.sibling = take(&call, sibling, "sibling", FLOATS, nodes, parts.width).data;
    const float *bonus = take(&call, extra, "bonus", FLOATS | OPTIONAL, nodes, nodes).data;
    GoldTree gold = {NULL, NULL};
    if (gold_heads != Py_None) {
        gold.heads = take(&call, gold_heads, "gold_heads", INTEGERS, nodes, VECTOR).data;
        gold.siblings = take(&call, gold_siblings, "gold_siblings", INTEGERS, nodes, VECTOR).data;
    }
    Array heads = take(&call, result, "heads", INTEGERS | WRITABLE, nodes, VECTOR);
    const GoldTree *costs = gold.heads ? &gold : NULL;
    RUN(call, status = sibling_eisner(&parts, bonus, costs, single_root, heads.data));
    return finish(&call, status);
}

static PyObject *py_lstm_step(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *gates, *origins, *indices, *products, *biases, *cells, *hiddens, *result;
    Py_ssize_t column;
    if (!PyArg_ParseTuple(args, "OOOOOOOOn", &gates, &origins, &indices, &products, &biases,
                          &cells, &hiddens, &result, &column))
        return NULL;
    Call call = {.count = 0};
    Array rows = take(&call, indices, "rows", INTEGERS, ANY, VECTOR);
    Array cell = take(&call, cells, "cell", FLOATS | WRITABLE, rows.rows, ANY);
    Size width = cell.columns;
    Array hidden = take(&call, hiddens, "hidden", FLOATS | WRITABLE, rows.rows, width);
    Array bias = take(&call, biases, "bias", FLOATS, ANY, VECTOR);
    Size gate_count = bias.rows == 3 * width ? 3 : 4, all = gate_count * width;
    require(&call, bias.rows == all, "bias", "has the wrong shape");
    Array recurrent = take(&call, products, "recurrent", FLOATS | WRITABLE, rows.rows, all);
    Array inputs = take(&call, gates, "inputs", FLOATS, ANY, all);
    Array sources = take(&call, origins, "sources", INTEGERS, rows.rows, VECTOR);
    Array outputs = take(&call, result, "outputs", FLOATS | WRITABLE, ANY, ANY);
    require(&call, 0 <= column && column <= outputs.columns - width, "column", "is out of range");
    require_range(&call, rows, "rows", 0, outputs.rows);
    require_range(&call, sources, "sources", 0, inputs.rows);
    RUN(call, lstm_step(inputs.data, sources.data, rows.data, recurrent.data, bias.data, rows.rows,
                        width, gate_count, cell.data, hidden.data, (float *)outputs.data + column,
                        outputs.columns));
    return finish(&call, 0);
}

static PyObject *py_add_rows(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *matrix, *indices, *result;
    if (!PyArg_ParseTuple(args, "OOO", &matrix, &indices, &result)) return NULL;
    Call call = {.count = 0};
    Array table = take(&call, matrix, "table", FLOATS, ANY, ANY);
    Array rows = take(&call, indices, "rows", INTEGERS, ANY, ANY);
    Array sums = take(&call, result, "sums", FLOATS | WRITABLE, rows.rows, table.columns);
    require_range(&call, rows, "rows", -1, table.rows);
    RUN(call, add_rows(table.data, rows.data, rows.rows, rows.columns, table.columns, sums.data));
    return finish(&call, 0);
}

static PyObject *py_apply_tanh(PyObject *Py_UNUSED(module), PyObject *matrix) {
    Call call = {.count = 0};
    Array values = take(&call, matrix, "values", FLOATS | WRITABLE, ANY, ANY);
    RUN(call, apply_tanh(values.data, values.rows * values.columns));
    return finish(&call, 0);
}

static PyObject *py_best_in_mask(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *matrix, *table, *indices, *result;
    if (!PyArg_ParseTuple(args, "OOOO", &matrix, &table, &indices, &result)) return NULL;
    Call call = {.count = 0};
    Array scores = take(&call, matrix, "scores", FLOATS, ANY, ANY);
    Array masks = take(&call, table, "masks", INTEGERS_8, ANY, scores.columns);
    Array mask_of = take(&call, indices, "mask_of", INTEGERS, scores.rows, VECTOR);
    Array best = take(&call, result, "best", INTEGERS | WRITABLE, scores.rows, VECTOR);
    require_range(&call, mask_of, "mask_of", 0, masks.rows);
    int status = 0;
    RUN(call, status = best_in_mask(scores.data, scores.rows, scores.columns, masks.data,
                                    masks.rows, mask_of.data, best.data));
    return finish(&call, status);
}

static PyObject *py_viterbi(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *per_word, *per_pair, *result;
    int status = 0;
    if (!PyArg_ParseTuple(args, "OOO", &per_word, &per_pair, &result)) return NULL;
    Call call = {.count = 0};
    Array emissions = take(&call, per_word, "emissions", FLOATS, ANY, ANY);
    Size length = emissions.rows, tags = emissions.columns;
    require(&call, length > 0 && tags > 0, "emissions", "must not be empty");
    Array transitions = take(&call, per_pair, "transitions", FLOATS, tags, tags);
    Array path = take(&call, result, "path", INTEGERS | WRITABLE, length, VECTOR);
    RUN(call, status = viterbi(emissions.data, transitions.data, length, tags, path.data));
    return finish(&call, status);
}

static const char *const ISA_NAMES[] = {"portable", "neon-dot",    "avx2",
                                        "avx512",   "avx512-vnni", "amx"};

static PyObject *py_kernels(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(args)) {
    return PyUnicode_FromString(ISA_NAMES[active_isa]);
}

static PyObject *py_use_kernels(PyObject *Py_UNUSED(module), PyObject *args) {
    const char *name;
    if (!PyArg_ParseTuple(args, "s", &name)) return NULL;
    for (Isa isa = ISA_PORTABLE; isa < ISA_COUNT; isa++)
        if (!strcmp(name, ISA_NAMES[isa]) && isa_supported(isa)) {
            active_isa = isa;
            Py_RETURN_TRUE;
        }
    Py_RETURN_FALSE;
}

static PyMethodDef methods[] = {
    {"score_arcs", py_score_arcs, METH_VARARGS, NULL},
    {"best_tree", py_best_tree, METH_VARARGS, NULL},
    {"sibling_eisner", py_sibling_eisner, METH_VARARGS, NULL},
    {"lstm_step", py_lstm_step, METH_VARARGS, NULL},
    {"add_rows", py_add_rows, METH_VARARGS, NULL},
    {"apply_tanh", py_apply_tanh, METH_O, NULL},
    {"best_in_mask", py_best_in_mask, METH_VARARGS, NULL},
    {"viterbi", py_viterbi, METH_VARARGS, NULL},
    {"kernels", py_kernels, METH_NOARGS, NULL},
    {"use_kernels", py_use_kernels, METH_VARARGS, NULL},
    {NULL, NULL, 0, NULL},
};

static struct PyModuleDef definition = {
    PyModuleDef_HEAD_INIT, .m_name = "_native", .m_size = -1, .m_methods = methods};

PyMODINIT_FUNC PyInit__native(void) {
    for (Isa isa = ISA_PORTABLE; isa < ISA_COUNT; isa++)
        if (isa_supported(isa)) active_isa = isa;
    PyObject *module = PyModule_Create(&definition);
    PyMethodDef *groups[] = {biaffine_methods, feature_methods, gram_methods, int8_methods,
                             line_methods,     rule_methods,    text_methods, table_methods,
                             token_methods,    edit_methods};
    for (size_t i = 0; module && i < sizeof groups / sizeof *groups; i++)
        if (PyModule_AddFunctions(module, groups[i]) < 0) Py_CLEAR(module);
    return module;
}
