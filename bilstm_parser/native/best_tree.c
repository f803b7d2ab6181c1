/* The best tree when crossing arcs have a price, with as little search as the scores allow. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "native.h"

static double total(const float *scores, Size nodes, const int64_t *heads) {
    double sum = 0;
    for (Size d = 1; d < nodes; d++) sum += scores[heads[d] * nodes + d];
    return sum;
}

static void choose_greedily(const float *scores, Size nodes, int64_t *heads) {
    heads[0] = -1;
    for (Size d = 1; d < nodes; d++) {
        Size best = 0;
        float highest = scores[d];
        for (Size h = 1; h < nodes; h++) { /* a branch would be mispredicted */
            float score = h == d ? -INFINITY : scores[h * nodes + d];
            best += (score > highest) * (h - best);
            highest = score > highest ? score : highest;
        }
        heads[d] = best;
    }
}

/* Shift-reduce takes up all the words exactly when the heads form a projective tree. */
int is_projective_tree(const int64_t *heads, Size nodes, int single_root, int64_t *scratch) {
    int64_t *waiting = memset(scratch, 0, nodes * sizeof *scratch), *stack = scratch + nodes;
    for (Size d = 1; d < nodes; d++) waiting[heads[d]]++;
    if (single_root && waiting[0] > 1) return 0;
    Size size = 0;
    for (Size node = 0; node < nodes; node++)
        for (stack[size++] = node; size > 1; size--) {
            int64_t left = stack[size - 2], right = stack[size - 1];
            if (heads[left] == right && !waiting[left]) waiting[stack[size - 2] = right]--;
            else if (heads[right] == left && !waiting[right]) waiting[left]--;
            else break;
        }
    return size == 1;
}

static int search(const float *scores, Size nodes, int single_root, double crossing_cost,
                  int64_t *heads, int64_t *scratch) {
    choose_greedily(scores, nodes, heads);
    if (is_projective_tree(heads, nodes, single_root, scratch)) return 0;
    if (crossing_cost == 0) return chu_liu_edmonds(scores, nodes, single_root, heads);
    double ceiling = total(scores, nodes, heads);
    if (eisner(scores, nodes, single_root, heads) < 0) return -1;
    double to_beat = total(scores, nodes, heads) + crossing_cost;
    if (isinf(crossing_cost) || !(ceiling > to_beat)) return 0;
    if (chu_liu_edmonds(scores, nodes, single_root, scratch) < 0) return -1;
    if (total(scores, nodes, scratch) > to_beat) memcpy(heads, scratch, nodes * sizeof *heads);
    return 0;
}

int best_tree(const float *scores, Size nodes, int single_root, double crossing_cost,
              int64_t *heads) {
    int64_t *scratch = malloc(2 * nodes * sizeof *scratch);
    int status = scratch ? search(scores, nodes, single_root, crossing_cost, heads, scratch) : -1;
    free(scratch);
    return status;
}
