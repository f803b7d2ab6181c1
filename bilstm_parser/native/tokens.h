/* The tokeniser's loops over a text. The folder tokenizer/ explains the terms and has the same
   constants. Stored tokenisers depend on every value that is computed here. */
#ifndef BPARSE_TOKENS_H
#define BPARSE_TOKENS_H

#include "hash_index.h"

/* characters.py */
enum { NO_SHAPE, LOWER, UPPER, DIGIT, SIGN = 1 << 13, FULL_STOP = SIGN + '.', QUOTE = SIGN + '"' };
enum { SPACE = 2, EXTENDS = 4, PREPENDS = 8, LINKS = 16, PUNCTUATION = 32, REGIONAL = 64 };
enum { INVISIBLE = 128, LINE_END = 256, LIGATURE = 2048 };
#define CODE_POINTS 0x110000
/* lexicon.py and usage.py */
enum { COUNT, TAG, FINE_TAG, VERB, OPENS, CLOSES, LAST_WORD, CAPITAL, MULTIWORD, FACT_COUNT };
enum { STOP_AFTER_SMALL = 3, STOP_AFTER_CAPITAL, TEXT_FACT_COUNT = 6 };

typedef struct {
    const int16_t *flags; /* this and the next two are by code point */
    const int32_t *shapes;
    const int64_t *codes;
    const int32_t *variants; /* the usual one of each of the first code points */
    Size variant_count;      /* 0 if variants are not folded */
} Characters;

typedef struct {
    Size size;
    int64_t *starts, *ends, *codes, *points;
    uint64_t *sums, *inverse_powers; /* these two have a further value at the end */
    int32_t *shapes;
    int16_t *flags;
    uint8_t *spaced, *opens_paragraph;
} Clusters;

typedef struct {
    const int64_t *starts, *ends; /* in clusters */
    Size count;
} Spans;

typedef struct {
    Index index;
    const int8_t *facts; /* [fact][entry], with a last entry for unknown forms */
} Lexicon;

typedef struct {
    const int64_t *values;
    Size count;
} SortedSet;

typedef struct {
    SortedSet open_kinds, inner_signs, lone_signs;
} Gaps;

static inline Size least(Size a, Size b) { return a < b ? a : b; }
static inline Size most(Size a, Size b) { return a > b ? a : b; }

static inline int64_t span_hash(const Clusters *text, Size start, Size end) {
    return (int64_t)((text->sums[end] - text->sums[start]) * text->inverse_powers[start]);
}

static inline int64_t beginning_hash(const Clusters *text, Size start, Size end, Size size) {
    return span_hash(text, start, least(start + size, end));
}

static inline int64_t ending_hash(const Clusters *text, Size start, Size end, Size size) {
    return span_hash(text, most(end - size, start), end);
}

/* The shapes of a span's first and last clusters, and whether they are the same one. */
static inline int64_t outline_of(const Clusters *text, Size start, Size end) {
    uint64_t first = (uint32_t)text->shapes[start], last = (uint32_t)text->shapes[end - 1];
    return (int64_t)(first << 32 | last << 1 | (end - start == 1));
}

/* A sign as it was typed, which tells opening quotes from closing ones; else the shape. */
static inline int64_t exact_sign(const Clusters *text, Size cluster) {
    return text->shapes[cluster] >= SIGN ? SIGN + text->points[cluster] : text->shapes[cluster];
}

/* The last one, if the form is unknown. */
static inline Size entry_of(const Lexicon *lexicon, int64_t hash) {
    Size place = find_key(&lexicon->index, (int64_t)((uint64_t)hash << 32));
    return place < 0 ? lexicon->index.count : place;
}

static inline int is_known(const Lexicon *lexicon, Size entry) {
    return entry < lexicon->index.count;
}

static inline int8_t fact_of(const Lexicon *lexicon, Size fact, Size entry) {
    return lexicon->facts[fact * (lexicon->index.count + 1) + entry];
}

/* Sets the size of `text`, which has room for a cluster for each character. The paragraphs' starts
   are in rising order. Returns the number of line ends. */
Size read_clusters(const int32_t *points, Size length, const Characters *table,
                   SortedSet paragraph_starts, Clusters *text, int64_t *line_ends);
/* By cluster: whether a segment starts there, and whether the gap before it is open. */
void find_segments(const Clusters *text, const Gaps *gaps, uint8_t *starts, uint8_t *is_open);

int64_t word_hash(const Clusters *text, Size start, Size end);
int stands_free(const Clusters *text, Size start);
int8_t stop_kind(const Clusters *text, const Lexicon *usage, Size cluster);

/* The attributes of the two classifiers. Their values are [attribute][position]. */
#define OF_SPANS(X)                                                                             \
    X(paragraph) X(space) X(form) X(outline) X(sign) X(stop)                                    \
    X(text_count) X(text_capital) X(after_number) X(stop_after_small) X(stop_after_capital)     \
    X(cohesion)
#define OF_SEGMENTS(X)                                                                          \
    OF_SPANS(X) X(length) X(count) X(tag) X(opens) X(capital)                                   \
    X(before) X(before2) X(before3) X(before4) X(after) X(after2) X(after3) X(after4)           \
    X(left_size) X(left_word) X(left_count) X(left_tag)                                         \
    X(right_size) X(right_word) X(right_count) X(right_tag)                                     \
    X(cross_size) X(cross_word) X(cross_count) X(cross_tag) X(cross_left) X(cross_right)
#define OF_TOKENS(X)                                                                            \
    OF_SPANS(X) X(count) X(tag) X(fine_tag) X(verb) X(opens) X(closes) X(last_word) X(capital)  \
    X(multiword) X(ending1) X(ending2) X(ending3) X(beginning2) X(beginning3)                   \
    X(ending_last_word) X(ending_opens) X(ending_tag) X(since) X(until) X(verb_since)           \
    X(verb_until) X(first_form) X(first_outline) X(last_stop) X(next_stop) X(quoted)            \
    X(in_quotation) X(bracketed) X(from_start) X(to_end)
#define ROW_NAME(name) row_##name,
/* For use where `values` and their `count` of positions are at hand. */
#define VALUE(name, position) values[row_##name * count + (position)]

/* Fills the rows that the two have in common, except `stop`. */
void describe_spans(const Clusters *text, Spans spans, const Lexicon *usage, int64_t *values);
void describe_segments(const Clusters *text, Spans segments, const uint8_t *is_open,
                       const Lexicon *lexicon, const Lexicon *usage, int64_t *values);
int describe_tokens(const Clusters *text, Spans tokens, const Lexicon *lexicon,
                    const Lexicon *endings, const Lexicon *usage, int64_t *values);

#endif
