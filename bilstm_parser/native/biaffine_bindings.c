/* The bindings of biaffine.c, label_scores.c and softmax.c. */
#include "calls.h"

#define LONGEST (1 << 15) /* words: the squares of such lengths cannot overflow */

typedef struct {
    Sentences sentences;
    Size nodes, pairs, longest; /* nodes and pairs of nodes in all, and words in one sentence */
} Sizes;

static Sizes take_lengths(Call *call, PyObject *object) {
    Array lengths = take(call, object, "lengths", INTEGERS, ANY, VECTOR);
    require_range(call, lengths, "lengths", 0, LONGEST);
    Sizes sizes = {.sentences = {lengths.data, lengths.rows}};
    for (Size s = 0; s < lengths.rows && !call->failed; s++) {
        Size length = sizes.sentences.lengths[s];
        sizes.nodes += length + 1;
        sizes.longest = length > sizes.longest ? length : sizes.longest;
        require(call, sizes.pairs < PTRDIFF_MAX / 4, "lengths", "are too many");
        if (!call->failed) sizes.pairs += (length + 1) * (length + 1);
    }
    return sizes;
}

static PyObject *py_score_biaffine(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *head, *dependent, *head_distance, *dependent_distance, *binning, *lengths, *result;
    if (!PyArg_ParseTuple(args, "OOOOOOO", &head, &dependent, &head_distance, &dependent_distance,
                          &binning, &lengths, &result))
        return NULL;
    Call call = {.count = 0};
    Sizes sizes = take_lengths(&call, lengths);
    Size nodes = sizes.nodes;
    Array heads = take(&call, head, "head", FLOATS, nodes, ANY);
    Array by_bin = take(&call, head_distance, "head_distance", FLOATS, nodes, ANY);
    Array bins = take(&call, binning, "bins", INTEGERS, 2 * sizes.longest + 1, VECTOR);
    require_range(&call, bins, "bins", 0, by_bin.columns);
    Biaffine parts = {.width = heads.columns, .bin_count = by_bin.columns};
    parts.head = heads.data;
    parts.head_distance = by_bin.data;
    parts.dependent = take(&call, dependent, "dependent", FLOATS, nodes, parts.width).data;
    parts.dependent_distance =
        take(&call, dependent_distance, "dependent_distance", FLOATS, nodes, parts.bin_count).data;
    Array scores = take(&call, result, "scores", FLOATS | WRITABLE, sizes.pairs, VECTOR);
    if (!call.failed) parts.bins = (int64_t *)bins.data + sizes.longest;
    int status = 0;
    RUN(call, status = score_biaffine(&parts, sizes.sentences, scores.data));
    return finish(&call, status);
}

LabelScorer take_scorer(Call *call, PyObject *parts, Size rows) {
    PyObject *head, *dependent, *matrix, *bias, *distance, *binning;
    LabelScorer scorer = {0};
    call->failed = call->failed || !PyArg_ParseTuple(parts, "OOOOOO", &head, &dependent, &matrix,
                                                     &bias, &distance, &binning);
    if (call->failed) return scorer;
    Array heads = take(call, head, "head", FLOATS, rows, ANY);
    Array weights = take(call, matrix, "matrix", FLOATS, 3 * heads.columns, ANY);
    Array by_bin = take(call, distance, "distance", FLOATS, ANY, weights.columns);
    Array bins = take(call, binning, "bins", INTEGERS, ANY, VECTOR);
    Size reach = (bins.rows - 1) / 2;
    require(call, bins.rows % 2, "bins", "has the wrong shape");
    require_range(call, bins, "bins", 0, by_bin.rows);
    scorer.rows = heads.rows;
    scorer.reach = reach;
    scorer.width = heads.columns;
    scorer.count = weights.columns;
    scorer.head = heads.data;
    scorer.matrix = weights.data;
    scorer.dependent = take(call, dependent, "dependent", FLOATS, heads.rows, heads.columns).data;
    scorer.bias = take(call, bias, "bias", FLOATS, weights.columns, VECTOR).data;
    scorer.distance = by_bin.data;
    if (!call->failed) scorer.bins = (int64_t *)bins.data + reach;
    return scorer;
}

static PyObject *py_score_labels(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *parts, *head_rows, *dependent_rows, *result;
    if (!PyArg_ParseTuple(args, "O!OOO", &PyTuple_Type, &parts, &head_rows, &dependent_rows,
                          &result))
        return NULL;
    Call call = {.count = 0};
    LabelScorer scorer = take_scorer(&call, parts, ANY);
    Array heads = take(&call, head_rows, "heads", INTEGERS, ANY, VECTOR);
    Array dependents = take(&call, dependent_rows, "dependents", INTEGERS, heads.rows, VECTOR);
    Array scores = take(&call, result, "scores", FLOATS | WRITABLE, heads.rows, scorer.count);
    require_range(&call, heads, "heads", 0, scorer.rows);
    require_range(&call, dependents, "dependents", 0, scorer.rows);
    for (Size a = 0; a < heads.rows && !call.failed; a++) {
        int64_t length = ((int64_t *)dependents.data)[a] - ((int64_t *)heads.data)[a];
        require(&call, llabs(length) <= scorer.reach, "bins", "are too few");
    }
    RUN(call, score_labels(&scorer, heads.data, dependents.data, heads.rows, scores.data));
    return finish(&call, 0);
}

static PyObject *py_best_trees(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *matrices, *lengths, *result;
    int single_root, status = 0;
    double crossing_cost;
    if (!PyArg_ParseTuple(args, "OOpdO", &matrices, &lengths, &single_root, &crossing_cost, &result))
        return NULL;
    Call call = {.count = 0};
    Sizes sizes = take_lengths(&call, lengths);
    Array scores = take(&call, matrices, "scores", FLOATS, sizes.pairs, VECTOR);
    Array heads = take(&call, result, "heads", INTEGERS | WRITABLE, sizes.nodes, VECTOR);
    RUN(call,
        status = best_trees(scores.data, sizes.sentences, single_root, crossing_cost, heads.data));
    return finish(&call, status);
}

static PyObject *py_head_options(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *matrices, *lengths, *result;
    if (!PyArg_ParseTuple(args, "OOO", &matrices, &lengths, &result)) return NULL;
    Call call = {.count = 0};
    Sizes sizes = take_lengths(&call, lengths);
    Array scores = take(&call, matrices, "scores", FLOATS, sizes.pairs, VECTOR);
    Array options =
        take(&call, result, "options", FLOATS | WRITABLE, sizes.pairs - sizes.nodes, VECTOR);
    RUN(call, head_options(scores.data, sizes.sentences, options.data));
    return finish(&call, 0);
}

static PyObject *py_choice_probabilities(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *options, *counts, *choices, *result;
    float sharpness;
    int status = 0;
    if (!PyArg_ParseTuple(args, "OOOfO", &options, &counts, &choices, &sharpness, &result))
        return NULL;
    Call call = {.count = 0};
    Array scores = take(&call, options, "scores", FLOATS, ANY, VECTOR);
    Array probabilities = take(&call, result, "probabilities", FLOATS | WRITABLE, ANY, VECTOR);
    Size count = probabilities.rows, left = scores.rows;
    const int64_t *sizes = take(&call, counts, "sizes", INTEGERS, count, VECTOR).data;
    const int64_t *chosen = take(&call, choices, "chosen", INTEGERS, count, VECTOR).data;
    require(&call, 1e-20f < sharpness && sharpness < 1e20f, "sharpness", "is out of range");
    for (Size i = 0; i < count && !call.failed; i++) {
        require(&call, 0 <= chosen[i] && chosen[i] < sizes[i], "chosen", "is out of range");
        require(&call, sizes[i] <= left, "sizes", "add up to more than the scores");
        if (!call.failed) left -= sizes[i];
    }
    RUN(call, status = choice_probabilities(scores.data, sizes, chosen, count, sharpness,
                                            probabilities.data));
    return finish(&call, status);
}

PyMethodDef biaffine_methods[] = {
    {"score_biaffine", py_score_biaffine, METH_VARARGS, NULL},
    {"score_labels", py_score_labels, METH_VARARGS, NULL},
    {"best_trees", py_best_trees, METH_VARARGS, NULL},
    {"head_options", py_head_options, METH_VARARGS, NULL},
    {"choice_probabilities", py_choice_probabilities, METH_VARARGS, NULL},
    {NULL, NULL, 0, NULL},
};
