/* The probability of the chosen option in each of many decisions. */
#include <stdlib.h>
#include <string.h>

#include "native.h"
#include "simd.h"

#define LARGEST_SCORE 1e30f
#define LOWEST_EXPONENT (-87.0f) /* the powers of lower ones are not normal floats */
#define VECTOR_FLOATS 8

/* For x <= 0, exact to float rounding. Unlike expf, it vectorises. */
INLINE float fast_exp(float x) {
    float bounded = x > LOWEST_EXPONENT ? x : LOWEST_EXPONENT;
    int32_t twos = (int32_t)(bounded * 1.44269504f - 0.5f);
    float r = (bounded - twos * 0.693359375f) + twos * 2.12194440e-4f; /* ln 2, in two parts */
    float series = ((r * (1.0f / 5040) + 1.0f / 720) * r + 1.0f / 120) * r + 1.0f / 24;
    series = (((series * r + 1.0f / 6) * r + 0.5f) * r + 1.0f) * r + 1.0f;
    int32_t bits = x > LOWEST_EXPONENT ? (twos + 127) << 23 : 0;
    float power;
    memcpy(&power, &bits, sizeof power);
    return series * power;
}

INLINE void softmax_choices_body(const float *scores, const int64_t *sizes, const int64_t *chosen,
                                 Size count, float sharpness, float *restrict odds,
                                 float *probabilities) {
    for (Size i = 0; i < count; scores += sizes[i++]) {
        Size size = sizes[i], padded = (size + VECTOR_FLOATS - 1) / VECTOR_FLOATS * VECTOR_FLOATS;
        float best = -LARGEST_SCORE, total = 0.0f;
#ifndef __clang__ /* which cannot vectorise this maximum, and warns of that */
#pragma omp simd reduction(max : best)
#endif
        for (Size k = 0; k < size; k++) {
            float score = scores[k] == scores[k] ? scores[k] : 0.0f; /* NaN counts as 0 */
            score = score < LARGEST_SCORE ? score : LARGEST_SCORE;
            odds[k] = score = score > -LARGEST_SCORE ? score : -LARGEST_SCORE;
            best = score > best ? score : best;
        }
        for (Size k = 0; k < VECTOR_FLOATS; k++) odds[size + k] = -2 * LARGEST_SCORE;
#pragma omp simd reduction(+ : total)
        for (Size k = 0; k < padded; k++) total += odds[k] = fast_exp((odds[k] - best) * sharpness);
        probabilities[i] = odds[chosen[i]] / total;
    }
}

KERNEL(softmax_choices,
       (const float *scores, const int64_t *sizes, const int64_t *chosen, Size count,
        float sharpness, float *odds, float *probabilities),
       (scores, sizes, chosen, count, sharpness, odds, probabilities))

int choice_probabilities(const float *scores, const int64_t *sizes, const int64_t *chosen,
                         Size count, float sharpness, float *probabilities) {
    Size most = 0;
    for (Size i = 0; i < count; i++) most = sizes[i] > most ? sizes[i] : most;
    float *odds = malloc((most + VECTOR_FLOATS) * sizeof *odds);
    if (!odds) return -1;
    softmax_choices(scores, sizes, chosen, count, sharpness, odds, probabilities);
    free(odds);
    return 0;
}
