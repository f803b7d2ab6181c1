/* Features of a position in a sequence, hashed to the slots of a table. Stored tokenisers depend
   on every constant here. */
#include <stdlib.h>

#include "native.h"
#include "simd.h"

#define OUTSIDE UINT64_C(0x5851F42D4C957F2D) /* the value of a cell beyond the paragraph */
#define AT_ONCE 32                           /* positions, so that the loops over them vectorise */

_Static_assert(TEMPLATE_CELLS == 4, "visit_features adds up four cells");

typedef uint64_t Hashes[AT_ONCE];

INLINE uint64_t scramble(uint64_t value) {
    value = (value ^ value >> 32) * UINT64_C(0xD6E8FEB86659FD93);
    return (value ^ value >> 32) * UINT64_C(0xD6E8FEB86659FD93);
}

/* hashes[0] stays 0, for the unused places of a template; cell c goes to hashes[c + 1]. */
INLINE void hash_cells(const Features *features, const int64_t *positions, Size count,
                       Hashes *hashes) {
    const int64_t *paragraphs = features->paragraphs;
    Size length = features->length;
    for (Size c = 0; c < features->cell_count; c++) {
        const int64_t *values = features->attributes + features->cells[2 * c] * length;
        Size offset = features->cells[2 * c + 1];
        uint64_t *own = hashes[c + 1], salt = (uint64_t)(c + 1) * UINT64_C(0x9E3779B97F4A7C15);
        if (!offset)
            for (Size i = 0; i < count; i++) own[i] = (uint64_t)values[positions[i]];
        else
            for (Size i = 0; i < count; i++) {
                Size at = positions[i] + offset;
                int inside = 0 <= at && at < length && paragraphs[at] == paragraphs[positions[i]];
                own[i] = inside ? (uint64_t)values[at] : OUTSIDE;
            }
#pragma omp simd
        for (Size i = 0; i < AT_ONCE; i++) own[i] = scramble(own[i] + salt);
    }
}

INLINE void visit_features_body(const Features *features, const int64_t *positions, Size count,
                                Hashes *hashes, int32_t *slots, const int8_t *weights,
                                int64_t *sums) {
    uint32_t slot_count = (uint32_t)features->slot_count;
    for (Size first = 0; first < count; first += AT_ONCE) {
        Size size = count - first < AT_ONCE ? count - first : AT_ONCE;
        hash_cells(features, positions + first, size, hashes);
        int64_t totals[AT_ONCE] = {0};
        for (Size t = 0; t < features->template_count; t++) {
            const int64_t *cells = features->templates + t * TEMPLATE_CELLS;
            const uint64_t *a = hashes[cells[0] + 1], *b = hashes[cells[1] + 1];
            const uint64_t *c = hashes[cells[2] + 1], *d = hashes[cells[3] + 1];
            Hashes own;
#pragma omp simd
            for (Size i = 0; i < AT_ONCE; i++)
                own[i] = ((a[i] + b[i] + c[i] + d[i]) >> 32) * slot_count >> 32;
            for (Size i = 0; i < size; i++)
                if (weights) totals[i] += weights[own[i]];
                else slots[(first + i) * features->template_count + t] = (int32_t)own[i];
        }
        for (Size i = 0; weights && i < size; i++) sums[first + i] = totals[i];
    }
}

KERNEL(visit_features,
       (const Features *features, const int64_t *positions, Size count, Hashes *hashes,
        int32_t *slots, const int8_t *weights, int64_t *sums),
       (features, positions, count, hashes, slots, weights, sums))

int hash_features(const Features *features, const int64_t *positions, Size count, int32_t *slots,
                  const int8_t *weights, int64_t *sums) {
    uint8_t *memory = calloc(features->cell_count + 2, sizeof(Hashes));
    if (!memory) return -1;
    Hashes *hashes = (Hashes *)at_cache_line(memory);
    visit_features(features, positions, count, hashes, slots, weights, sums);
    free(memory);
    return 0;
}
