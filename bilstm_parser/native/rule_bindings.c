/* The bindings of rules.h. Both take a batch: sentences end to end, each as ROOT and its words. */
#include "calls.h"
#include "rules.h"

static Rulebook take_rulebook(Call *call, PyObject *rules, PyObject *index) {
    Array rows = take(call, rules, "rules", INTEGERS, ANY, sizeof(Rule) / sizeof(int64_t));
    require(call, rows.rows <= KINDS, "rules", "are too many");
    return (Rulebook){rows.rows, rows.data, take(call, index, "index", INTEGERS, 4, KINDS).data};
}

static int64_t *take_indices(Call *call, PyObject *object, const char *name, int flags, Size count,
                             Size lowest, Size end) {
    Array array = take(call, object, name, INTEGERS | flags, count, VECTOR);
    require_range(call, array, name, lowest, end);
    return array.data;
}

/* The lengths must fill the rows, and each head must lie in its sentence. */
static Array take_lengths(Call *call, PyObject *object, Array heads) {
    Array lengths = take(call, object, "lengths", INTEGERS, ANY, VECTOR);
    require_range(call, lengths, "lengths", 0, heads.rows);
    Size start = 0;
    for (Size i = 0; i < lengths.rows && !call->failed; i++) {
        Size nodes = ((int64_t *)lengths.data)[i] + 1;
        require(call, nodes <= heads.rows - start, "lengths", "do not match the rows");
        if (call->failed) break;
        Array own = {(int64_t *)heads.data + start, nodes, 1};
        require_range(call, own, "heads", NO_NODE, nodes);
        start += nodes;
    }
    require(call, start == heads.rows, "lengths", "do not match the rows");
    return lengths;
}

static int mark_breaches(const Rulebook *book, Analysis all, Array lengths, int64_t *broken) {
    for (Size i = 0, start = 0; i < lengths.rows; i++) {
        Size nodes = ((int64_t *)lengths.data)[i] + 1;
        Analysis own = {nodes, all.heads + start, all.labels + start, all.tags + start};
        broken[start] = 0;
        for (Size word = 1; word < nodes; word++) {
            if (word % SLOW_NODES == 0 && interrupted()) return -1;
            broken[start + word] = broken_rules(book, &own, word);
        }
        start += nodes;
    }
    return 0;
}

static PyObject *py_find_breaches(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *rules, *index, *sizes, *tree, *labels, *tags, *result;
    if (!PyArg_ParseTuple(args, "OOOOOOO", &rules, &index, &sizes, &tree, &labels, &tags, &result))
        return NULL;
    Call call = {.count = 0};
    Rulebook book = take_rulebook(&call, rules, index);
    Array heads = take(&call, tree, "heads", INTEGERS, ANY, VECTOR);
    Array lengths = take_lengths(&call, sizes, heads);
    Analysis all = {.nodes = heads.rows, .heads = heads.data};
    all.labels = take_indices(&call, labels, "labels", 0, heads.rows, 0, KINDS);
    all.tags = take_indices(&call, tags, "tags", 0, heads.rows, 0, KINDS);
    int64_t *broken = take(&call, result, "broken", INTEGERS | WRITABLE, heads.rows, VECTOR).data;
    int status = 0;
    RUN(call, status = mark_breaches(&book, all, lengths, broken));
    return finish(&call, status);
}

static int is_tree(const int64_t *heads, Size nodes) {
    for (Size word = 1; word < nodes; word++) {
        Size node = word;
        /* The words before this one are known to lead to ROOT. */
        for (Size steps = 0; node >= word && steps < nodes; steps++) node = heads[node];
        if (node < 0 || node >= word) return 0;
    }
    return 1;
}

/* A sentence of the batch, which starts at this row and follows so many others. */
static Parse sentence_of(Parse parse, Size start, Size earlier, Size nodes) {
    parse.nodes = nodes;
    parse.tag_scores += start * parse.tag_count;
    parse.scorer.head += start * parse.scorer.width;
    parse.scorer.dependent += start * parse.scorer.width;
    parse.kept_heads += start;
    parse.given_labels += start;
    parse.given_tags += start;
    parse.heads += start;
    parse.labels += start;
    parse.tags += start;
    parse.label_scores += (start - earlier) * parse.scorer.count;
    return parse;
}

static int repair_sentence(const Rulebook *book, Parse parse, PyObject *arc_scores, double effort) {
    Call call = {.count = 0};
    int status = 0;
    parse.arc_scores = take(&call, arc_scores, "arc_scores", FLOATS, parse.nodes, parse.nodes).data;
    require(&call, is_tree(parse.heads, parse.nodes), "heads", "are not a tree");
    Array labels = {parse.labels + 1, parse.nodes - 1, 1};
    require_range(&call, labels, "labels", 0, parse.scorer.count);
    RUN(call, status = repair(book, &parse, effort));
    PyObject *none = finish(&call, status);
    Py_XDECREF(none);
    return none != NULL;
}

static PyObject *py_repair(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *rules, *index, *label_kinds, *tag_kinds, *allowed, *sizes, *wanted, *arcs, *scorer;
    PyObject *tag_scores, *kept, *given_labels, *given_tags, *tree, *labels, *tags, *label_scores;
    Parse parse = {0};
    double effort;
    if (!PyArg_ParseTuple(args, "(OO)(OO)(Opd)dOO(O!O!O)(OOO)(OOOO)", &rules, &index, &label_kinds,
                          &tag_kinds, &allowed, &parse.single_root, &parse.crossing_cost, &effort,
                          &sizes, &wanted, &PyTuple_Type, &arcs, &PyTuple_Type, &scorer,
                          &tag_scores, &kept, &given_labels, &given_tags, &tree, &labels, &tags,
                          &label_scores))
        return NULL;
    Call call = {.count = 0};
    Rulebook book = take_rulebook(&call, rules, index);
    Array heads = take(&call, tree, "heads", INTEGERS | WRITABLE, ANY, VECTOR);
    Array lengths = take_lengths(&call, sizes, heads);
    Size rows = heads.rows, count = lengths.rows;
    const int64_t *faulty = take(&call, wanted, "faulty", INTEGERS, count, VECTOR).data;
    require(&call, PyTuple_Size(arcs) == count, "arc_scores", "has the wrong shape");
    require(&call, parse.crossing_cost >= 0 && effort >= 0, "costs", "must not be negative");
    parse.scorer = take_scorer(&call, scorer, rows);
    require_range(&call, lengths, "lengths", 0, parse.scorer.reach + 1);
    Array per_tag = take(&call, tag_scores, "tag_scores", FLOATS, rows, ANY);
    Size label_count = parse.scorer.count;
    parse.tag_count = per_tag.columns;
    parse.tag_scores = per_tag.data;
    parse.allowed_labels = take(&call, allowed, "allowed", INTEGERS_8, 2, label_count).data;
    parse.label_kinds = take_indices(&call, label_kinds, "label_kinds", 0, label_count, 0, KINDS);
    parse.tag_kinds = take_indices(&call, tag_kinds, "tag_kinds", 0, parse.tag_count, 0, KINDS);
    parse.kept_heads = take_indices(&call, kept, "kept_heads", 0, rows, NOT_ROOT, rows);
    parse.given_labels = take_indices(&call, given_labels, "given_labels", 0, rows, FREE - KINDS,
                                      KINDS);
    parse.given_tags = take_indices(&call, given_tags, "given_tags", 0, rows, FREE, KINDS);
    parse.heads = heads.data;
    parse.labels = take(&call, labels, "labels", INTEGERS | WRITABLE, rows, VECTOR).data;
    parse.tags = take_indices(&call, tags, "tags", WRITABLE, rows, 0, parse.tag_count);
    Size words = rows - count;
    parse.label_scores =
        take(&call, label_scores, "label_scores", FLOATS | WRITABLE, words, label_count).data;
    for (Size i = 0, start = 0; i < count && !call.failed; i++) {
        Size nodes = ((int64_t *)lengths.data)[i] + 1;
        if (faulty[i] && nodes > 1) {
            Parse own = sentence_of(parse, start, i, nodes);
            call.failed = !repair_sentence(&book, own, PyTuple_GetItem(arcs, i), effort);
        }
        start += nodes;
    }
    return finish(&call, 0);
}

PyMethodDef rule_methods[] = {
    {"find_breaches", py_find_breaches, METH_VARARGS, NULL},
    {"repair", py_repair, METH_VARARGS, NULL},
    {NULL, NULL, 0, NULL},
};
