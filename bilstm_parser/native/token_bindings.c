/* The bindings of tokens.h. Clusters and lexicons arrive as the tuples that their `parts` are. */
#include "calls.h"
#include "tokens.h"

#define AS_TEXT(name) #name " "
#define PLUS_ONE(name) +1

/* The arrays may be longer than the text. */
static Clusters take_clusters(Call *call, PyObject *parts, int flags) {
    PyObject *numbers, *shapes, *kinds, *marks;
    Py_ssize_t size;
    Clusters text = {0};
    call->failed = call->failed
                   || !PyArg_Parse(parts, "(nOOOO)", &size, &numbers, &shapes, &kinds, &marks);
    if (call->failed) return text;
    Array rows = take(call, numbers, "numbers", INTEGERS | flags, 6, ANY);
    Size room = rows.columns;
    require(call, 0 <= size && size < room, "size", "is out of range");
    text.shapes = take(call, shapes, "shapes", INTEGERS_32 | flags, room, VECTOR).data;
    text.flags = take(call, kinds, "flags", INTEGERS_16 | flags, room, VECTOR).data;
    text.spaced = take(call, marks, "marks", BOOLEANS | flags, 2, room).data;
    if (call->failed) return text;
    text.size = size;
    text.opens_paragraph = text.spaced + room;
    text.starts = rows.data;
    text.ends = text.starts + room;
    text.codes = text.starts + 2 * room;
    text.points = text.starts + 3 * room;
    text.sums = (uint64_t *)text.starts + 4 * room;
    text.inverse_powers = text.sums + room;
    return text;
}

/* None has fewer than `shortest` clusters. */
static Spans take_spans(Call *call, PyObject *firsts, PyObject *limits, const Clusters *text,
                        Size shortest) {
    Array starts = take(call, firsts, "starts", INTEGERS, ANY, VECTOR);
    Array ends = take(call, limits, "ends", INTEGERS, starts.rows, VECTOR);
    require_range(call, starts, "starts", 0, text->size + 1 - shortest);
    require_range(call, ends, "ends", shortest, text->size + 1);
    return (Spans){starts.data, ends.data, starts.rows};
}

static Lexicon take_lexicon(Call *call, PyObject *parts, Size fact_count) {
    PyObject *keys, *starts, *facts;
    Lexicon lexicon = {0};
    call->failed = call->failed || !PyArg_Parse(parts, "(OOO)", &keys, &starts, &facts);
    if (call->failed) return lexicon;
    lexicon.index = take_index(call, keys, starts, 0);
    Size entries = lexicon.index.count + 1;
    lexicon.facts = take(call, facts, "facts", INTEGERS_8, fact_count, entries).data;
    return lexicon;
}

static SortedSet take_set(Call *call, PyObject *object, const char *name) {
    Array values = take(call, object, name, INTEGERS, ANY, VECTOR);
    return (SortedSet){values.data, values.rows};
}

static Array take_points(Call *call, PyObject *object, const char *name) {
    Array points = take(call, object, name, INTEGERS_32, ANY, VECTOR);
    int inside = 1;
    for (Size i = 0; i < points.rows; i++) inside &= ((uint32_t *)points.data)[i] < CODE_POINTS;
    require(call, inside, name, "holds what is no code point");
    return points;
}

static PyObject *py_read_clusters(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *characters, *flags, *shapes, *codes, *usual, *paragraphs, *parts, *result;
    if (!PyArg_ParseTuple(args, "O(OOO)OOOO", &characters, &flags, &shapes, &codes, &usual,
                          &paragraphs, &parts, &result))
        return NULL;
    Call call = {.count = 0};
    Array points = take_points(&call, characters, "points");
    Array variants = take_points(&call, usual, "variants");
    Characters table = {.variants = variants.data, .variant_count = variants.rows};
    table.flags = take(&call, flags, "flags", INTEGERS_16, CODE_POINTS, VECTOR).data;
    table.shapes = take(&call, shapes, "shapes", INTEGERS_32, CODE_POINTS, VECTOR).data;
    table.codes = take(&call, codes, "codes", INTEGERS, CODE_POINTS, VECTOR).data;
    SortedSet starts = take_set(&call, paragraphs, "paragraph_starts");
    Clusters text = take_clusters(&call, parts, WRITABLE);
    require(&call, text.size == points.rows, "clusters", "have the wrong size");
    Array ends = take(&call, result, "line_ends", INTEGERS | WRITABLE, points.rows, VECTOR);
    Size lines = 0;
    RUN(call, lines = read_clusters(points.data, points.rows, &table, starts, &text, ends.data));
    return finish_with(&call, call.failed ? NULL : Py_BuildValue("nn", text.size, lines));
}

enum { HASH, OUTLINE, WORD_HASH, STANDS_FREE };

static void measure_spans(const Clusters *text, Spans spans, int measure, int64_t *values) {
    for (Size i = 0; i < spans.count; i++) {
        Size start = spans.starts[i], end = spans.ends[i];
        values[i] = measure == HASH        ? span_hash(text, start, end)
                    : measure == OUTLINE   ? outline_of(text, start, end)
                    : measure == WORD_HASH ? word_hash(text, start, end)
                                           : stands_free(text, start);
    }
}

static PyObject *py_measure_spans(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *parts, *starts, *ends, *result;
    int measure;
    if (!PyArg_ParseTuple(args, "OOOiO", &parts, &starts, &ends, &measure, &result)) return NULL;
    Call call = {.count = 0};
    Clusters text = take_clusters(&call, parts, 0);
    Spans spans = take_spans(&call, starts, ends, &text, measure != HASH);
    Array values = take(&call, result, "values", INTEGERS | WRITABLE, spans.count, VECTOR);
    RUN(call, measure_spans(&text, spans, measure, values.data));
    return finish(&call, 0);
}

static void stop_kinds(const Clusters *text, const Lexicon *usage, int8_t *kinds) {
    for (Size i = 0; i < text->size; i++) kinds[i] = stop_kind(text, usage, i);
}

static PyObject *py_stop_kinds(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *parts, *table, *result;
    if (!PyArg_ParseTuple(args, "OOO", &parts, &table, &result)) return NULL;
    Call call = {.count = 0};
    Clusters text = take_clusters(&call, parts, 0);
    Lexicon usage = take_lexicon(&call, table, TEXT_FACT_COUNT);
    Array kinds = take(&call, result, "kinds", INTEGERS_8 | WRITABLE, text.size, VECTOR);
    RUN(call, stop_kinds(&text, &usage, kinds.data));
    return finish(&call, 0);
}

static PyObject *py_find_segments(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *parts, *kinds, *inner, *lone, *result;
    if (!PyArg_ParseTuple(args, "O(OOO)O", &parts, &kinds, &inner, &lone, &result)) return NULL;
    Call call = {.count = 0};
    Clusters text = take_clusters(&call, parts, 0);
    Gaps gaps;
    gaps.open_kinds = take_set(&call, kinds, "open_kinds");
    gaps.inner_signs = take_set(&call, inner, "inner_signs");
    gaps.lone_signs = take_set(&call, lone, "lone_signs");
    uint8_t *marks = take(&call, result, "marks", BOOLEANS | WRITABLE, 2, text.size).data;
    RUN(call, find_segments(&text, &gaps, marks, marks + text.size));
    return finish(&call, 0);
}

static PyObject *py_describe_segments(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *parts, *starts, *ends, *gaps, *of_forms, *of_text, *result;
    if (!PyArg_ParseTuple(args, "O(OO)OOOO", &parts, &starts, &ends, &gaps, &of_forms, &of_text,
                          &result))
        return NULL;
    Call call = {.count = 0};
    Clusters text = take_clusters(&call, parts, 0);
    Spans segments = take_spans(&call, starts, ends, &text, 1);
    Array is_open = take(&call, gaps, "is_open", BOOLEANS, segments.count, VECTOR);
    Lexicon lexicon = take_lexicon(&call, of_forms, FACT_COUNT);
    Lexicon usage = take_lexicon(&call, of_text, TEXT_FACT_COUNT);
    Size rows = OF_SEGMENTS(PLUS_ONE);
    Array values = take(&call, result, "values", INTEGERS | WRITABLE, rows, segments.count);
    RUN(call, describe_segments(&text, segments, is_open.data, &lexicon, &usage, values.data));
    return finish(&call, 0);
}

static PyObject *py_describe_tokens(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *parts, *starts, *ends, *of_forms, *of_endings, *of_text, *result;
    if (!PyArg_ParseTuple(args, "O(OO)OOOO", &parts, &starts, &ends, &of_forms, &of_endings,
                          &of_text, &result))
        return NULL;
    Call call = {.count = 0};
    Clusters text = take_clusters(&call, parts, 0);
    Spans tokens = take_spans(&call, starts, ends, &text, 1);
    Lexicon lexicon = take_lexicon(&call, of_forms, FACT_COUNT);
    Lexicon endings = take_lexicon(&call, of_endings, FACT_COUNT);
    Lexicon usage = take_lexicon(&call, of_text, TEXT_FACT_COUNT);
    Size rows = OF_TOKENS(PLUS_ONE);
    Array values = take(&call, result, "values", INTEGERS | WRITABLE, rows, tokens.count);
    int status = 0;
    RUN(call, status = describe_tokens(&text, tokens, &lexicon, &endings, &usage, values.data));
    return finish(&call, status);
}

static PyObject *py_attribute_names(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(args)) {
    return Py_BuildValue("ss", OF_SEGMENTS(AS_TEXT), OF_TOKENS(AS_TEXT));
}

PyMethodDef token_methods[] = {
    {"read_clusters", py_read_clusters, METH_VARARGS, NULL},
    {"measure_spans", py_measure_spans, METH_VARARGS, NULL},
    {"stop_kinds", py_stop_kinds, METH_VARARGS, NULL},
    {"find_segments", py_find_segments, METH_VARARGS, NULL},
    {"describe_segments", py_describe_segments, METH_VARARGS, NULL},
    {"describe_tokens", py_describe_tokens, METH_VARARGS, NULL},
    {"attribute_names", py_attribute_names, METH_NOARGS, NULL},
    {NULL, NULL, 0, NULL},
};
