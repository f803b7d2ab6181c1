/* Features of a position in a sequence, hashed to the slots of a table. Stored tokenisers depend
   on every constant here. */
#include "native.h"

#define OUTSIDE UINT64_C(0x5851F42D4C957F2D) /* the value of a cell beyond the paragraph */

static uint64_t scramble(uint64_t value) {
    value = (value ^ value >> 32) * UINT64_C(0xD6E8FEB86659FD93);
    return (value ^ value >> 32) * UINT64_C(0xD6E8FEB86659FD93);
}

/* hashes[0] is 0, for the unused places of a template; cell c goes to hashes[c + 1]. */
static void hash_cells(const Features *features, Size position, uint64_t *hashes) {
    hashes[0] = 0;
    for (Size c = 0; c < features->cell_count; c++) {
        Size attribute = features->cells[2 * c], at = position + features->cells[2 * c + 1];
        int inside = 0 <= at && at < features->length &&
                     features->paragraphs[at] == features->paragraphs[position];
        uint64_t value = inside ? (uint64_t)features->attributes[attribute * features->length + at]
                                : OUTSIDE;
        hashes[c + 1] = scramble(value + (uint64_t)(c + 1) * UINT64_C(0x9E3779B97F4A7C15));
    }
}

static Size slot_of(const Features *features, const uint64_t *hashes, Size template) {
    const int64_t *cells = features->templates + template * TEMPLATE_CELLS;
    uint64_t sum = 0;
    for (int i = 0; i < TEMPLATE_CELLS; i++) sum += hashes[cells[i] + 1];
    return (Size)((sum >> 32) * (uint64_t)features->slot_count >> 32);
}

void feature_slots(const Features *features, const int64_t *positions, Size count, int32_t *slots) {
    uint64_t hashes[MOST_CELLS + 1];
    for (Size i = 0; i < count; i++) {
        hash_cells(features, positions[i], hashes);
        for (Size t = 0; t < features->template_count; t++)
            *slots++ = (int32_t)slot_of(features, hashes, t);
    }
}

void feature_sums(const Features *features, const int64_t *positions, Size count,
                  const int8_t *weights, int64_t *sums) {
    uint64_t hashes[MOST_CELLS + 1];
    for (Size i = 0; i < count; i++) {
        hash_cells(features, positions[i], hashes);
        int64_t sum = 0;
        for (Size t = 0; t < features->template_count; t++)
            sum += weights[slot_of(features, hashes, t)];
        sums[i] = sum;
    }
}
