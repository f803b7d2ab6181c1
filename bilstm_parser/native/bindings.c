/* Python bindings. Every type, shape and index is checked here; the work runs without the GIL. */
#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "native.h"
#include "simd.h"

#define ANY (-1)    /* an extent that may be anything */
#define VECTOR (-2) /* in place of the columns: one dimension only */
#define MOST_ARRAYS 8

enum { FLOATS = 0, INTEGERS = 1, WRITABLE = 2, OPTIONAL = 4 };

/* The buffers that one call holds. After a failure, later steps do nothing. */
typedef struct {
    Py_buffer views[MOST_ARRAYS];
    int count, failed;
} Call;

typedef struct {
    void *data;
    Size rows, columns;
} Array;

static void require(Call *call, int condition, const char *name, const char *problem) {
    if (condition || call->failed) return;
    PyErr_Format(PyExc_ValueError, "%s %s", name, problem);
    call->failed = 1;
}

static Array take(Call *call, PyObject *object, const char *name, int kind, Size rows,
                  Size columns) {
    Array none = {NULL, 0, 0};
    if (call->failed || (kind & OPTIONAL && object == Py_None)) return none;
    Py_buffer *view = call->views + call->count;
    int flags = PyBUF_C_CONTIGUOUS | PyBUF_FORMAT | (kind & WRITABLE ? PyBUF_WRITABLE : 0);
    if (PyObject_GetBuffer(object, view, flags) < 0) {
        call->failed = 1;
        return none;
    }
    call->count++;
    if (kind & INTEGERS)
        require(call,
                view->itemsize == 8 && (!strcmp(view->format, "l") || !strcmp(view->format, "q")),
                name, "must be int64");
    else
        require(call, !strcmp(view->format, "f"), name, "must be float32");
    require(call, view->ndim == (columns == VECTOR ? 1 : 2), name, "has the wrong shape");
    if (call->failed) return none;
    Array array = {view->buf, view->shape[0], columns == VECTOR ? 1 : view->shape[1]};
    require(call, (rows == ANY || rows == array.rows) && (columns < 0 || columns == array.columns),
            name, "has the wrong shape");
    return call->failed ? none : array;
}

static void require_range(Call *call, Array indices, const char *name, Size lowest, Size end) {
    const int64_t *values = indices.data;
    int inside = 1;
    for (Size i = 0; i < indices.rows * indices.columns; i++)
        inside &= lowest <= values[i] && values[i] < end;
    require(call, inside, name, "holds an index out of range");
}

static PyObject *finish(Call *call, int status) {
    while (call->count) PyBuffer_Release(call->views + --call->count);
    if (call->failed) return NULL;
    if (status < 0) return PyErr_Occurred() ? NULL : PyErr_NoMemory();
    Py_RETURN_NONE;
}

int interrupted(void) {
    PyGILState_STATE state = PyGILState_Ensure();
    int raised = PyErr_CheckSignals() < 0;
    PyGILState_Release(state);
    return raised;
}

#define RUN(call, work)            \
    if (!(call).failed) {          \
        Py_BEGIN_ALLOW_THREADS     \
        work;                      \
        Py_END_ALLOW_THREADS       \
    }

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
    RUN(call, score_arcs(&parts, scores.data));
    return finish(&call, 0);
}

static PyObject *decode_arcs(PyObject *args, int (*decode)(const float *, Size, int, int64_t *)) {
    PyObject *matrix, *result;
    int single_root, status = 0;
    if (!PyArg_ParseTuple(args, "OpO", &matrix, &single_root, &result)) return NULL;
    Call call = {.count = 0};
    Array heads = take(&call, result, "heads", INTEGERS | WRITABLE, ANY, VECTOR);
    Array scores = take(&call, matrix, "scores", FLOATS, heads.rows, heads.rows);
    require(&call, heads.rows > 0, "scores", "must have a row for ROOT");
    RUN(call, status = decode(scores.data, heads.rows, single_root, heads.data));
    return finish(&call, status);
}

static PyObject *py_eisner(PyObject *Py_UNUSED(module), PyObject *args) {
    return decode_arcs(args, eisner);
}

static PyObject *py_chu_liu_edmonds(PyObject *Py_UNUSED(module), PyObject *args) {
    return decode_arcs(args, chu_liu_edmonds);
}

static PyObject *py_sibling_eisner(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *head, *sibling, *dependent, *distance, *output, *gold_heads, *gold_siblings, *result;
    int single_root, status = 0;
    if (!PyArg_ParseTuple(args, "OOOOOOOpO", &head, &sibling, &dependent, &distance, &output,
                          &gold_heads, &gold_siblings, &single_root, &result))
        return NULL;
    Call call = {.count = 0};
    Projections parts = take_projections(&call, head, dependent, distance, output);
    Size nodes = parts.nodes;
    parts.sibling = take(&call, sibling, "sibling", FLOATS, nodes, parts.width).data;
    GoldTree gold = {NULL, NULL};
    if (gold_heads != Py_None) {
        gold.heads = take(&call, gold_heads, "gold_heads", INTEGERS, nodes, VECTOR).data;
        gold.siblings = take(&call, gold_siblings, "gold_siblings", INTEGERS, nodes, VECTOR).data;
    }
    Array heads = take(&call, result, "heads", INTEGERS | WRITABLE, nodes, VECTOR);
    RUN(call, status = sibling_eisner(&parts, gold.heads ? &gold : NULL, single_root, heads.data));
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
    Array recurrent = take(&call, products, "recurrent", FLOATS | WRITABLE, rows.rows, 4 * width);
    Array bias = take(&call, biases, "bias", FLOATS, 4 * width, VECTOR);
    Array inputs = take(&call, gates, "inputs", FLOATS, ANY, 4 * width);
    Array sources = take(&call, origins, "sources", INTEGERS, ANY, VECTOR);
    Array outputs = take(&call, result, "outputs", FLOATS | WRITABLE, sources.rows, ANY);
    require(&call, 0 <= column && column <= outputs.columns - width, "column", "is out of range");
    require_range(&call, rows, "rows", 0, sources.rows);
    for (Size b = 0; b < rows.rows && !call.failed; b++) { /* only those that this step reads */
        Array source = {(int64_t *)sources.data + ((int64_t *)rows.data)[b], 1, 1};
        require_range(&call, source, "sources", 0, inputs.rows);
    }
    RUN(call, lstm_step(inputs.data, sources.data, rows.data, recurrent.data, bias.data, rows.rows,
                        width, cell.data, hidden.data, (float *)outputs.data + column,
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

static const char *const ISA_NAMES[ISA_COUNT] = {"portable", "avx2", "avx512"};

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
    {"eisner", py_eisner, METH_VARARGS, NULL},
    {"chu_liu_edmonds", py_chu_liu_edmonds, METH_VARARGS, NULL},
    {"sibling_eisner", py_sibling_eisner, METH_VARARGS, NULL},
    {"lstm_step", py_lstm_step, METH_VARARGS, NULL},
    {"add_rows", py_add_rows, METH_VARARGS, NULL},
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
    return PyModule_Create(&definition);
}
