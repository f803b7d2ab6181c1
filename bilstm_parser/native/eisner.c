/* Eisner's algorithm and its sibling variant (McDonald & Pereira 2006).
   O(n^3) time and O(n^2) memory: sibling scores are computed when the chart needs them. */
#include <math.h>
#include <stdlib.h>

#include "native.h"
#include "simd.h"

typedef enum { COMPLETE, ARC, GAP } Kind;

/* COMPLETE: head `from` with all its descendants up to `to`. ARC: from -> to and all between.
   GAP: two complete spans that face each other, headed at `from` and at `to`. */
typedef struct {
    Kind kind;
    Size from, to;
} Span;

typedef struct {
    float score;
    Size at;
} Split;

typedef struct {
    Size nodes;
    int single_root;
    const float *scores;      /* first order, or */
    const Projections *parts; /* second order */
    const float *bonus;
    const GoldTree *gold;
    /* arc[head][dependent]. The other three are kept symmetric, so that every search reads rows. */
    float *arc, *gap, *rightward, *leftward;
    float *pair, *candidates; /* scratch for sibling scores */
} Chart;

#define ROW(table, i) (chart->table + (i) * chart->nodes)

#define LANES 8

/* The r in [first, last] with the highest a[r] + b[r]. Filling the chart needs only that score,
   which can be found in vectors; `locate` asks for r too. */
INLINE Split best_split(const float *a, const float *b, Size first, Size last, int locate) {
    Split best = {-INFINITY, first};
    if (!locate && last - first >= LANES) {
        float lanes[LANES];
        for (int k = 0; k < LANES; k++) lanes[k] = -INFINITY;
        for (Size r = first; r <= last; r += LANES) {
            Size start = r + LANES > last ? last + 1 - LANES : r; /* an overlap does no harm */
#pragma omp simd
            for (int k = 0; k < LANES; k++) {
                float score = a[start + k] + b[start + k];
                lanes[k] = score > lanes[k] ? score : lanes[k];
            }
        }
        for (int k = 0; k < LANES; k++) best.score = lanes[k] > best.score ? lanes[k] : best.score;
        return best;
    }
    for (Size r = first; r <= last; r++)
        if (a[r] + b[r] > best.score) best = (Split){a[r] + b[r], r};
    return best;
}

INLINE Split split_gap(const Chart *chart, Size i, Size j, int locate) {
    return best_split(ROW(rightward, i), ROW(leftward, j) + 1, i, j - 1, locate);
}

INLINE Split split_complete(const Chart *chart, Size head, Size end, int locate) {
    if (head < end) return best_split(ROW(arc, head), ROW(rightward, end), head + 1, end, locate);
    return best_split(ROW(arc, head), ROW(leftward, end), end, head - 1, locate);
}

/* Fills candidates[s] with score(h, s, d) for s in [first, last]. */
static void score_siblings(const Chart *chart, Size h, Size d, Size first, Size last) {
    const Projections *parts = chart->parts;
    Size width = parts->width;
    const float *head = parts->head + h * width, *dependent = parts->dependent + d * width;
    float *pair = chart->pair, *candidates = chart->candidates;
    for (Size k = 0; k < width; k++) pair[k] = head[k] + dependent[k];
    if (parts->distance)
        for (Size k = 0; k < width; k++) pair[k] += parts->distance[(d - h) * width + k];
    score_rows(pair, parts->sibling + first * width, NULL, last - first + 1, parts->output, width,
               candidates + first);
    /* Every tree has one part per word, so -1 for gold equals +1 for all others. */
    if (chart->gold && chart->gold->heads[d] == h) {
        int64_t sibling = chart->gold->siblings[d];
        if (first <= sibling && sibling <= last) candidates[sibling] -= 1.0f;
    }
}

/* Splits at h when d is the first dependent on its side, at the sibling when there is one,
   and at -1 when the arc rests on a gap. */
INLINE Split split_arc(const Chart *chart, Size h, Size d) {
    int only_child = h == 0 && chart->single_root;
    float alone = h < d ? ROW(leftward, d)[h + 1] : ROW(rightward, d)[h - 1];
    if (chart->scores) {
        float score = ROW(scores, h)[d];
        return only_child ? (Split){alone + score, h} : (Split){ROW(gap, h)[d] + score, -1};
    }
    Size first = h, last = h;
    if (!only_child && h < d) last = d - 1;
    if (h > d) first = d + 1;
    score_siblings(chart, h, d, first, last);
    Split best = {alone + chart->candidates[h], h};
    for (Size s = first; s <= last; s++) {
        float score = ROW(arc, h)[s] + ROW(gap, d)[s] + chart->candidates[s];
        if (s != h && score > best.score) best = (Split){score, s};
    }
    if (chart->bonus) best.score += ROW(bonus, h)[d];
    return best;
}

INLINE void fill_spans_body(Chart *chart, Size width) {
    for (Size i = 0, j = width; j < chart->nodes; i++, j++) {
        ROW(gap, i)[j] = ROW(gap, j)[i] = split_gap(chart, i, j, 0).score;
        ROW(arc, i)[j] = split_arc(chart, i, j).score;
        ROW(rightward, i)[j] = ROW(rightward, j)[i] = split_complete(chart, i, j, 0).score;
        if (i == 0) continue; /* ROOT is never a dependent */
        ROW(arc, j)[i] = split_arc(chart, j, i).score;
        ROW(leftward, i)[j] = ROW(leftward, j)[i] = split_complete(chart, j, i, 0).score;
    }
}

KERNEL(fill_spans, (Chart *chart, Size width), (chart, width))

static int fill(Chart *chart) {
    int is_slow = chart->parts && chart->nodes > SLOW_NODES; /* each split scores a sibling part */
    for (Size width = 1; width < chart->nodes; width++) {
        if ((is_slow || width % SLOW_NODES == 0) && interrupted()) return -1;
        fill_spans(chart, width);
    }
    return 0;
}

/* Searches again for the O(n) splits of the best tree, which is cheaper than back-pointers. */
static void read_tree(const Chart *chart, Span *pending, int64_t *heads) {
    Size count = 0;
    pending[count++] = (Span){COMPLETE, 0, chart->nodes - 1};
    heads[0] = -1;
    while (count) {
        Span span = pending[--count];
        Size from = span.from, to = span.to;
        if (from == to) continue;
        if (span.kind == COMPLETE) {
            Size r = split_complete(chart, from, to, 1).at;
            pending[count++] = (Span){ARC, from, r};
            pending[count++] = (Span){COMPLETE, r, to};
        } else if (span.kind == GAP) {
            Size i = from < to ? from : to, j = from < to ? to : from;
            Size r = split_gap(chart, i, j, 1).at;
            pending[count++] = (Span){COMPLETE, i, r};
            pending[count++] = (Span){COMPLETE, j, r + 1};
        } else {
            Size r = split_arc(chart, from, to).at;
            heads[to] = from;
            if (r == from) {
                pending[count++] = (Span){COMPLETE, to, from < to ? from + 1 : from - 1};
            } else if (r < 0) {
                pending[count++] = (Span){GAP, from, to};
            } else {
                pending[count++] = (Span){ARC, from, r};
                pending[count++] = (Span){GAP, r, to};
            }
        }
    }
}

static int decode(Chart *chart, int64_t *heads) {
    Size nodes = chart->nodes, cells = nodes * nodes;
    Size width = chart->parts ? chart->parts->width : 0;
    float *memory = calloc(4 * cells + nodes + width, sizeof *memory);
    Span *pending = malloc((4 * nodes + 1) * sizeof *pending); /* each word adds at most four */
    int status = memory && pending ? 0 : -1;
    if (status == 0) {
        chart->arc = memory;
        chart->gap = memory + cells;
        chart->rightward = memory + 2 * cells;
        chart->leftward = memory + 3 * cells;
        chart->candidates = memory + 4 * cells;
        chart->pair = chart->candidates + nodes;
        status = fill(chart);
    }
    if (status == 0) read_tree(chart, pending, heads);
    free(memory);
    free(pending);
    return status;
}

int eisner(const float *scores, Size nodes, int single_root, int64_t *heads) {
    Chart chart = {.nodes = nodes, .single_root = single_root, .scores = scores};
    return decode(&chart, heads);
}

int sibling_eisner(const Projections *parts, const float *bonus, const GoldTree *gold,
                   int single_root, int64_t *heads) {
    Chart chart = {.nodes = parts->nodes, .single_root = single_root, .parts = parts};
    chart.bonus = bonus;
    chart.gold = gold;
    return decode(&chart, heads);
}
