/* A text's segments, and what the classifier of token boundaries sees of each. */
#include <string.h>

#include "tokens.h"

enum { OF_SEGMENTS(ROW_NAME) ROW_COUNT };
#define WORD_SEGMENTS 12  /* the longest word that is looked up */
#define CHUNK_CLUSTERS 12 /* how much of its run without spaces a gap sees on each side */
#define LONGEST_LENGTH 5

static inline int holds(SortedSet set, int64_t value) {
    if (!set.count) return 0;
    const int64_t *first = set.values;
    for (Size left = set.count; left > 1; left -= left / 2)
        first += (first[left / 2] <= value) * (left / 2);
    return *first == value;
}

/* An underscore at the edge of a word, as in `_very_`. */
static int is_emphasis(const Clusters *text, Size i) {
    if (text->shapes[i] != SIGN + '_') return 0;
    int32_t before = !i || text->spaced[i] ? SIGN : text->shapes[i - 1];
    int32_t after = i + 1 == text->size || text->spaced[i + 1] ? SIGN : text->shapes[i + 1];
    return (before < SIGN) != (after < SIGN) && before != SIGN + '_' && after != SIGN + '_';
}

static int stands_alone(const Clusters *text, const Gaps *gaps, Size sign) {
    return !holds(gaps->inner_signs, text->shapes[sign])
           || holds(gaps->lone_signs, text->points[sign]) || is_emphasis(text, sign);
}

void find_segments(const Clusters *text, const Gaps *gaps, uint8_t *starts, uint8_t *is_open) {
    const int32_t *shapes = text->shapes;
    const uint8_t *spaces = text->spaced, *opens_paragraph = text->opens_paragraph;
    SortedSet open_kinds = gaps->open_kinds;
    uint64_t before = NO_SHAPE;
    int after_alone = 0;
    for (Size i = 0, size = text->size; i < size; i++) {
        uint64_t shape = (uint32_t)shapes[i];
        int spaced = spaces[i], beside_sign = (shape >= SIGN) | (before >= SIGN);
        int alone = shape >= SIGN && stands_alone(text, gaps, i);
        int open = (beside_sign & !spaced)
                   | holds(open_kinds, (int64_t)(before << 32 | shape << 1 | spaced));
        open &= !(alone | after_alone | opens_paragraph[i]);
        is_open[i] = (uint8_t)open;
        starts[i] = (uint8_t)(spaced | beside_sign | open);
        before = shape;
        after_alone = alone;
    }
}

/* A side has four rows: size, word, count and tag. Returns whether the word is its longest yet. */
static int offer(int64_t *side, Size count, Size size, int64_t hash, const Lexicon *lexicon,
                 Size entry) {
    if (size <= side[0]) return 0;
    side[0] = size;
    side[count] = hash;
    side[2 * count] = fact_of(lexicon, COUNT, entry);
    side[3 * count] = fact_of(lexicon, TAG, entry);
    return 1;
}

/* The longest known words that end at each gap (left), start there (right) and cross it. */
static void add_known_words(const Clusters *text, Spans segments, const uint8_t *is_open,
                            const Lexicon *lexicon, int64_t *values) {
    Size count = segments.count;
    memset(&VALUE(left_size, 0), 0, (ROW_COUNT - row_left_size) * count * sizeof *values);
    for (Size first = 0; first < count; first++) {
        if (!is_open[first] && !(first + 1 < count && is_open[first + 1])) continue;
        for (Size size = 1, end = first + 1; size <= WORD_SEGMENTS; size++, end++) {
            int64_t hash = span_hash(text, segments.starts[first], segments.ends[end - 1]);
            Size entry = entry_of(lexicon, hash);
            if (is_known(lexicon, entry)) {
                offer(&VALUE(right_size, first), count, size, hash, lexicon, entry);
                if (end < count) offer(&VALUE(left_size, end), count, size, hash, lexicon, entry);
                for (Size gap = first + 1; gap < end; gap++)
                    if (offer(&VALUE(cross_size, gap), count, size, hash, lexicon, entry)) {
                        VALUE(cross_left, gap) = gap - first;
                        VALUE(cross_right, gap) = end - gap;
                    }
            }
            if (end == count || !is_open[end]) break;
        }
    }
}

void describe_segments(const Clusters *text, Spans segments, const uint8_t *is_open,
                       const Lexicon *lexicon, const Lexicon *usage, int64_t *values) {
    Size count = segments.count, chunk_start = 0, chunk_end = 0;
    describe_spans(text, segments, usage, values);
    for (Size i = 0; i < count; i++) {
        Size start = segments.starts[i], entry = entry_of(lexicon, VALUE(form, i));
        VALUE(stop, i) = stop_kind(text, usage, start);
        VALUE(length, i) = least(segments.ends[i] - start, LONGEST_LENGTH);
        VALUE(count, i) = fact_of(lexicon, COUNT, entry);
        VALUE(tag, i) = fact_of(lexicon, TAG, entry);
        VALUE(opens, i) = fact_of(lexicon, OPENS, entry);
        VALUE(capital, i) = fact_of(lexicon, CAPITAL, entry);
    }
    for (Size i = 0; i < count; i++) {
        Size start = segments.starts[i];
        if (!i || VALUE(space, i)) {
            Size last = i;
            while (last + 1 < count && !VALUE(space, last + 1)) last++;
            chunk_start = start;
            chunk_end = segments.ends[last];
        }
        VALUE(before, i) = ending_hash(text, chunk_start, start, CHUNK_CLUSTERS);
        VALUE(after, i) = beginning_hash(text, start, chunk_end, CHUNK_CLUSTERS);
        for (Size size = 2; size <= 4; size++) {
            VALUE(before2, (size - 2) * count + i) = ending_hash(text, chunk_start, start, size);
            VALUE(after2, (size - 2) * count + i) = beginning_hash(text, start, chunk_end, size);
        }
    }
    add_known_words(text, segments, is_open, lexicon, values);
}
