/* The maximum spanning arborescence of a dense graph, in O(n^2) time and memory.
   A path grows backwards along best incoming arcs; a cycle on it is contracted in place. */
#include <float.h>
#include <stdlib.h>

#include "native.h"

typedef struct {
    double score;
    int32_t head, dependent; /* in the original graph */
} Arc;

typedef enum { UNSEEN, ON_PATH, ROOTED, MERGED } Status;

/* A row and column of the matrix. It holds a word, or a cycle that took the word's place. */
typedef struct {
    Status status;
    Size group;
} Slot;

/* Words are groups 0..n; each contraction adds one. */
typedef struct {
    Arc entering;
    Size parent; /* 0 for none */
    int replaced;
} Group;

typedef struct {
    Size nodes, group_count;
    Arc *arcs; /* arcs[to][from], between slots */
    Slot *slots;
    Group *groups;
    Size *path;
} Graph;

static double bounded(float score) {
    return score > FLT_MAX ? FLT_MAX : score >= -FLT_MAX ? score : -FLT_MAX;
}

static void load(Graph *graph, const float *scores, int single_root) {
    Size nodes = graph->nodes;
    double lowest = FLT_MAX, highest = -FLT_MAX;
    for (Size h = 0; h < nodes; h++)
        for (Size d = 1; d < nodes; d++) {
            double score = bounded(scores[h * nodes + d]);
            if (h != d && score < lowest) lowest = score;
            if (h != d && score > highest) highest = score;
        }
    /* A second root then costs more than any tree can gain. */
    double root_penalty = single_root ? nodes * (highest - lowest) + 1.0 : 0.0;
    for (Size d = 0; d < nodes; d++) {
        graph->slots[d] = (Slot){d ? UNSEEN : ROOTED, d};
        for (Size h = 0; h < nodes; h++) {
            double score = bounded(scores[h * nodes + d]) - lowest - (h ? 0.0 : root_penalty);
            graph->arcs[d * nodes + h] = (Arc){score, (int32_t)h, (int32_t)d};
        }
    }
    graph->group_count = nodes;
}

static Size choose_entering(Graph *graph, Size slot) {
    const Arc *row = graph->arcs + slot * graph->nodes;
    Size best = 0;
    for (Size from = 1; from < graph->nodes; from++)
        if (from != slot && graph->slots[from].status != MERGED
            && row[from].score > row[best].score)
            best = from;
    graph->groups[graph->slots[slot].group].entering = row[best];
    return best;
}

/* Merges the slots of a cycle into the first of them. */
static void contract(Graph *graph, const Size *cycle, Size length) {
    Size nodes = graph->nodes, kept = cycle[0], merged = graph->group_count++;
    for (Size member = 0; member < length; member++) {
        Size slot = cycle[member];
        Group *group = graph->groups + graph->slots[slot].group;
        group->parent = merged;
        for (Size other = 0; other < nodes; other++) {
            Arc in = graph->arcs[slot * nodes + other], out = graph->arcs[other * nodes + slot];
            Arc *best_in = graph->arcs + kept * nodes + other;
            Arc *best_out = graph->arcs + other * nodes + kept;
            in.score -= group->entering.score; /* entering here gives up the cycle's arc */
            if (slot == kept || in.score > best_in->score) *best_in = in;
            if (out.score > best_out->score) *best_out = out;
        }
        if (slot != kept) graph->slots[slot].status = MERGED;
    }
    graph->slots[kept].group = merged;
}

static void connect_to_root(Graph *graph, Size slot) {
    Size length = 0, *path = graph->path;
    while (graph->slots[slot].status != ROOTED) {
        if (graph->slots[slot].status == ON_PATH) {
            Size start = length - 1;
            while (path[start] != slot) start--;
            contract(graph, path + start, length - start);
            length = start;
        }
        graph->slots[slot].status = ON_PATH;
        path[length++] = slot;
        slot = choose_entering(graph, slot);
    }
    while (length) graph->slots[path[--length]].status = ROOTED;
}

/* Outermost first: the arc into a group replaces those of the groups that hold its dependent. */
static void expand(Graph *graph, int64_t *heads) {
    heads[0] = -1;
    for (Size g = graph->group_count - 1; g > 0; g--) {
        if (graph->groups[g].replaced) continue;
        Arc arc = graph->groups[g].entering;
        heads[arc.dependent] = arc.head;
        for (Size inner = arc.dependent; inner != g; inner = graph->groups[inner].parent)
            graph->groups[inner].replaced = 1;
    }
}

int chu_liu_edmonds(const float *scores, Size nodes, int single_root, int64_t *heads) {
    Graph graph = {
        .nodes = nodes,
        .arcs = malloc(nodes * nodes * sizeof(Arc)),
        .slots = malloc(nodes * sizeof(Slot)),
        .groups = calloc(2 * nodes, sizeof(Group)),
        .path = malloc(nodes * sizeof(Size)),
    };
    int status = graph.arcs && graph.slots && graph.groups && graph.path ? 0 : -1;
    if (status == 0) {
        load(&graph, scores, single_root);
        for (Size word = 1; word < nodes; word++)
            if (graph.slots[word].status == UNSEEN) connect_to_root(&graph, word);
        expand(&graph, heads);
    }
    free(graph.arcs);
    free(graph.slots);
    free(graph.groups);
    free(graph.path);
    return status;
}
