/* The best tag sequence of a linear-chain CRF; transitions[previous][next]. */
#include <stdlib.h>
#include <string.h>

#include "native.h"

static Size best_previous(const float *best, const float *transitions, Size tags, Size next) {
    Size winner = 0;
    for (Size t = 1; t < tags; t++)
        if (best[t] + transitions[t * tags + next]
            > best[winner] + transitions[winner * tags + next])
            winner = t;
    return winner;
}

int viterbi(const float *emissions, const float *transitions, Size length, Size tags,
            int64_t *path) {
    float *best = malloc(length * tags * sizeof *best);
    if (!best) return -1;
    memcpy(best, emissions, tags * sizeof *best);
    for (Size i = 1; i < length; i++) {
        if (i % SLOW_NODES == 0 && interrupted()) {
            free(best);
            return -1;
        }
        const float *before = best + (i - 1) * tags;
        float *now = best + i * tags;
        for (Size t = 0; t < tags; t++) now[t] = before[0] + transitions[t];
        for (Size p = 1; p < tags; p++) {
            float start = before[p];
#pragma omp simd
            for (Size t = 0; t < tags; t++) {
                float score = start + transitions[p * tags + t];
                now[t] = score > now[t] ? score : now[t];
            }
        }
        for (Size t = 0; t < tags; t++) now[t] += emissions[i * tags + t];
    }
    const float *last = best + (length - 1) * tags;
    Size tag = 0;
    for (Size t = 1; t < tags; t++)
        if (last[t] > last[tag]) tag = t;
    path[length - 1] = tag;
    for (Size i = length - 2; i >= 0; i--)
        path[i] = tag = best_previous(best + i * tags, transitions, tags, tag);
    free(best);
    return 0;
}
