/* The label scores of one arc under the biaffine parser: `label_scores` of its network, in C. */
#include "rules.h"
#include "simd.h"

#define STRIP 16 /* labels whose sums stay in registers */

INLINE float score_label(const LabelScorer *scorer, const float *head, const float *dependent,
                         Size label) {
    Size width = scorer->width, count = scorer->count;
    const float *weights = scorer->matrix + label;
    float sum = 0;
    for (Size k = 0; k < width; k++)
        sum += head[k] * weights[k * count] + dependent[k] * weights[(width + k) * count]
               + head[k] * dependent[k] * weights[(2 * width + k) * count];
    return sum;
}

INLINE void score_strip(const LabelScorer *scorer, const float *head, const float *dependent,
                        Size first, float *scores) {
    Size width = scorer->width, count = scorer->count;
    float sums[STRIP] = {0};
    for (Size k = 0; k < width; k++) {
        const float *of_head = scorer->matrix + k * count + first;
        const float *of_dependent = of_head + width * count;
        const float *of_both = of_dependent + width * count;
        float h = head[k], d = dependent[k];
#pragma omp simd
        for (int i = 0; i < STRIP; i++)
            sums[i] += h * (of_head[i] + d * of_both[i]) + d * of_dependent[i];
    }
    for (int i = 0; i < STRIP; i++) scores[first + i] = sums[i];
}

INLINE void score_labels_body(const LabelScorer *scorer, Size h, Size d, float *scores) {
    Size count = scorer->count;
    const float *head = scorer->head + h * scorer->width;
    const float *dependent = scorer->dependent + d * scorer->width;
    if (count < STRIP) {
        for (Size label = 0; label < count; label++)
            scores[label] = score_label(scorer, head, dependent, label);
    } else {
        for (Size first = 0; first + STRIP < count; first += STRIP)
            score_strip(scorer, head, dependent, first, scores);
        score_strip(scorer, head, dependent, count - STRIP, scores); /* an overlap does no harm */
    }
    const float *distance = scorer->distance + scorer->bins[d - h] * count;
    for (Size label = 0; label < count; label++)
        scores[label] += scorer->bias[label] + distance[label];
}

KERNEL(score_labels, (const LabelScorer *scorer, Size h, Size d, float *scores),
       (scorer, h, d, scores))
