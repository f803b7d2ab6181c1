/* For each row of scores, the first best column among those that its mask allows. */
#include <math.h>
#include <stdlib.h>

#include "native.h"

int best_in_mask(const float *scores, Size count, Size columns, const int8_t *masks,
                 Size mask_count, const int64_t *mask_of, int64_t *best) {
    /* Most masks allow few columns, so each becomes a list: its length, then its columns. */
    Size *lists = malloc((mask_count * (columns + 1) + 1) * sizeof *lists);
    if (!lists) return -1;
    for (Size m = 0; m < mask_count; m++) {
        Size *list = lists + m * (columns + 1), length = 0;
        for (Size c = 0; c < columns; c++) {
            list[length + 1] = c;
            length += masks[m * columns + c] != 0;
        }
        list[0] = length;
    }
    for (Size r = 0; r < count; r++) {
        const Size *list = lists + mask_of[r] * (columns + 1);
        const float *row = scores + r * columns;
        Size chosen = list[0] ? list[1] : 0; /* even if no score is above minus infinity */
        float highest = -INFINITY;
        for (Size i = 1; i <= list[0]; i++) {
            Size column = list[i];
            float score = row[column];
            chosen += (score > highest) * (column - chosen); /* a branch would be mispredicted */
            highest = score > highest ? score : highest;
        }
        best[r] = chosen;
    }
    free(lists);
    return 0;
}
