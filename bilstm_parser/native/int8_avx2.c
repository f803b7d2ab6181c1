/* The 8-bit kernels for AVX2. int8.h says why 16 bits hold the sums. */
#include "int8.h"
#include "simd.h"

#ifdef HAVE_X86_KERNELS
#include <immintrin.h>
#include <string.h>

#define AVX2 TARGET("avx2,fma")
#define TILE_ROWS 4

AVX2 INLINE float largest_of(__m256 values) {
    __m128 four = _mm_max_ps(_mm256_castps256_ps128(values), _mm256_extractf128_ps(values, 1));
    __m128 two = _mm_max_ps(four, _mm_movehl_ps(four, four));
    return _mm_cvtss_f32(_mm_max_ss(two, _mm_movehdup_ps(two)));
}

AVX2 INLINE __m256i in_steps(const float *values, __m256 per_step) {
    return _mm256_cvtps_epi32(_mm256_mul_ps(_mm256_loadu_ps(values), per_step));
}

AVX2 INLINE float row_step(const float *values, Size depth) {
    __m256 largest = _mm256_setzero_ps(), largest_lane = largest, sign = _mm256_set1_ps(-0.0f);
    for (Size start = 0; start < depth; start += SPAN_DEPTH) {
        __m256 squares = _mm256_setzero_ps(), sizes = squares;
        for (Size k = 0; k < SPAN_DEPTH; k += 8) {
            __m256 eight = _mm256_loadu_ps(values + start + k);
            squares = _mm256_fmadd_ps(eight, eight, squares);
            sizes = _mm256_max_ps(sizes, _mm256_andnot_ps(sign, eight));
        }
        /* A lane has places 0, 1, 4 and 5 of the eight, or else the others. */
        squares = _mm256_add_ps(squares, _mm256_movehdup_ps(squares));
        squares = _mm256_moveldup_ps(squares);
        squares = _mm256_add_ps(squares, _mm256_permute2f128_ps(squares, squares, 1));
        largest_lane = _mm256_max_ps(largest_lane, squares);
        largest = _mm256_max_ps(largest, sizes);
    }
    return input_step(largest_of(largest), largest_of(largest_lane));
}

AVX2 INLINE void round_row(const float *values, Size depth, float step, uint8_t *bytes) {
    __m256 per_step = _mm256_set1_ps(1.0f / step);
    __m256i order = _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7); /* packing interleaves the halves */
    for (Size k = 0; k < depth; k += SPAN_DEPTH) {
        const float *span = values + k;
        __m256i packed = _mm256_packs_epi16(
            _mm256_packs_epi32(in_steps(span, per_step), in_steps(span + 8, per_step)),
            _mm256_packs_epi32(in_steps(span + 16, per_step), in_steps(span + 24, per_step)));
        packed = _mm256_add_epi8(packed, _mm256_set1_epi8((char)ZERO));
        _mm256_storeu_si256((__m256i *)(bytes + k), _mm256_permutevar8x32_epi32(packed, order));
    }
}

/* Two loops, so that no row waits for its step. */
AVX2 void quantize_avx2(const float *values, const Int8Rows *rows) {
    Size count = rows->count, depth = rows->depth;
    for (Size r = 0; r < count; r++) rows->steps[r] = row_step(values + r * depth, depth);
    for (Size r = 0; r < count; r++)
        round_row(values + r * depth, depth, rows->steps[r], rows->bytes + r * depth);
}

typedef struct {
    __m256i left, right;
} Columns; /* those of a panel, in two registers */

AVX2 INLINE Columns load(const void *address) {
    const __m256i *halves = address;
    return (Columns){_mm256_loadu_si256(halves), _mm256_loadu_si256(halves + 1)};
}

AVX2 INLINE void store(void *address, Columns columns) {
    __m256i *halves = address;
    _mm256_storeu_si256(halves, columns.left);
    _mm256_storeu_si256(halves + 1, columns.right);
}

/* The weights are scaled so that the sum of two products cannot saturate. The lanes may wrap
   around on the way, which leaves their final values right. */
AVX2 INLINE Columns add_group(Columns lanes, const uint8_t *group, Columns weights) {
    int32_t bytes;
    memcpy(&bytes, group, sizeof bytes);
    __m256i inputs = _mm256_set1_epi32(bytes);
    __m256i left = _mm256_add_epi16(lanes.left, _mm256_maddubs_epi16(inputs, weights.left));
    __m256i right = _mm256_add_epi16(lanes.right, _mm256_maddubs_epi16(inputs, weights.right));
#ifdef HAVE_GNU_C
    __asm__("" : "+x"(left), "+x"(right)); /* or GCC reorders the sums and runs out of registers */
#endif
    return (Columns){left, right};
}

AVX2 INLINE void add_lanes(Columns lanes, int32_t *sums) {
    __m256i ones = _mm256_set1_epi16(1);
    Columns old = load(sums);
    store(sums, (Columns){_mm256_add_epi32(old.left, _mm256_madd_epi16(lanes.left, ones)),
                          _mm256_add_epi32(old.right, _mm256_madd_epi16(lanes.right, ones))});
}

/* Four variables and not an array, which GCC would keep in memory. */
AVX2 INLINE void add_span(const uint8_t *rows, Size depth, const int8_t *weights, Columns start,
                          int32_t *sums, Size breadth) {
    Columns a = start, b = start, c = start, d = start;
#pragma GCC unroll 8
    for (Size k = 0; k < SPAN_DEPTH; k += GROUP_DEPTH) {
        Columns group = load(weights + k * PANEL_COLUMNS);
        a = add_group(a, rows + k, group);
        b = add_group(b, rows + depth + k, group);
        c = add_group(c, rows + 2 * depth + k, group);
        d = add_group(d, rows + 3 * depth + k, group);
    }
    add_lanes(a, sums);
    add_lanes(b, sums + breadth);
    add_lanes(c, sums + 2 * breadth);
    add_lanes(d, sums + 3 * breadth);
}

/* The sums grow in place. Clearing a local array for them takes as long as three spans. */
AVX2 INLINE void multiply_tile(const Int8Block *block, Size top, Size first) {
    const Int8Matrix *matrix = block->matrix;
    Size depth = matrix->depth, breadth = matrix->breadth, rows = matrix->rows;
    const uint8_t *inputs = block->bytes + top * depth;
    const int8_t *panel = matrix->panels + first * depth;
    const int16_t *lane_sums = matrix->lane_sums + first * depth / SPAN_DEPTH * LANES;
    int32_t *sums = block->sums + top * breadth + first;
    __m256i zero = _mm256_setzero_si256(), minus_zero = _mm256_set1_epi16(-ZERO);
    for (Size r = 0; r < TILE_ROWS; r++) store(sums + r * breadth, (Columns){zero, zero});
    for (Size k = 0; k < rows; k += SPAN_DEPTH, lane_sums += PANEL_COLUMNS * LANES) {
        Columns own = load(lane_sums);
        Columns start = {_mm256_mullo_epi16(own.left, minus_zero),
                         _mm256_mullo_epi16(own.right, minus_zero)};
        add_span(inputs + k, depth, panel + k * PANEL_COLUMNS, start, sums, breadth);
    }
}

AVX2 void multiply_avx2(const Int8Block *block, Size count) {
    for (Size first = 0; first < block->matrix->columns; first += PANEL_COLUMNS)
        for (Size top = 0; top < count; top += TILE_ROWS) multiply_tile(block, top, first);
}
#endif
