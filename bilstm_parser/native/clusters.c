/* From a text's characters to its grapheme clusters, with running sums that hash any span. */
#include "tokens.h"

#define HASH_BASE UINT64_C(0x2545F4914F6CDD1D)
#define INVERSE_BASE UINT64_C(0x59071D96D81ECD35) /* modulo 2 to the 64 */
#define MOST_CLUSTER_CHARACTERS 1024

/* What the characters so far mean for the next. */
typedef struct {
    int flags;            /* of the last one */
    int any, all;         /* the flags that any has, and that all have, since the last base */
    Size regionals, size; /* in a row; and the characters since one that would not join */
} Before;

static inline int joins_previous(Before *before, int flags, int spaced) {
    int follows_regional = flags & before->flags & REGIONAL && !spaced;
    before->regionals = follows_regional ? before->regionals + 1 : 0;
    int joins = flags & EXTENDS || (before->any & LINKS && !(flags & PUNCTUATION))
                || before->all & INVISIBLE || before->flags & PREPENDS || before->regionals % 2;
    int is_base = !(flags & EXTENDS) || spaced;
    before->any = is_base ? flags : before->any | flags;
    before->all = is_base ? flags : before->all & flags;
    before->flags = flags;
    before->size = joins && !spaced ? before->size + 1 : 0;
    return before->size % MOST_CLUSTER_CHARACTERS > 0;
}

/* A ligature takes as many places in a hash as it has letters. */
static void add_up_hashes(Clusters *text) {
    uint64_t power = HASH_BASE, inverse = INVERSE_BASE, sum = 0;
    for (Size i = 0; i < text->size; i++) {
        text->sums[i] = sum;
        text->inverse_powers[i] = inverse;
        sum += (uint64_t)text->codes[i] * power;
        int letters = 1;
        if (text->flags[i] & LIGATURE) /* only ffi and ffl have three */
            letters = text->points[i] == 0xFB03 || text->points[i] == 0xFB04 ? 3 : 2;
        while (letters--) {
            power *= HASH_BASE;
            inverse *= INVERSE_BASE;
        }
    }
    text->sums[text->size] = sum;
    text->inverse_powers[text->size] = inverse;
}

Size read_clusters(const int32_t *points, Size length, const Characters *characters,
                   SortedSet paragraph_starts, Clusters *result, int64_t *line_ends) {
    Clusters text = *result; /* copies, which no store of a byte can change */
    Characters table = *characters;
    const int64_t *next_start = paragraph_starts.values;
    const int64_t *last_start = next_start + paragraph_starts.count;
    Before before = {0};
    Size size = 0, line_count = 0, end = 0;
    for (Size at = 0; at < length; at++) {
        int32_t point = points[at];
        int flags = table.flags[point];
        if (flags & LINE_END) line_ends[line_count++] = at;
        if (flags & SPACE) continue;
        int opens = !size;
        for (; next_start < last_start && *next_start <= at; next_start++) opens = 1;
        int spaced = opens | (at > end);
        end = at + 1;
        if (point == '`' && table.variant_count) { /* two open a quotation */
            int goes_on = end < length && !(next_start < last_start && *next_start == end);
            int doubled = (!spaced && points[at - 1] == '`') || (goes_on && points[end] == '`');
            point = doubled ? '`' : '\'';
        } else if (point < table.variant_count) {
            point = table.variants[point];
        }
        if (joins_previous(&before, flags, spaced)) {
            uint64_t code = (uint64_t)text.codes[size - 1] + (uint64_t)table.codes[point];
            text.codes[size - 1] = (int64_t)code;
            text.shapes[size - 1] = (int32_t)most(text.shapes[size - 1], table.shapes[point]);
        } else {
            text.starts[size] = at;
            text.codes[size] = table.codes[point];
            text.points[size] = point;
            text.shapes[size] = table.shapes[point];
            text.flags[size] = (int16_t)flags;
            text.spaced[size] = (uint8_t)spaced;
            text.opens_paragraph[size++] = (uint8_t)opens;
        }
        text.ends[size - 1] = end;
    }
    text.size = result->size = size;
    add_up_hashes(&text);
    return line_count;
}
