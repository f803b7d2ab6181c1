/* What plain text shows of a word and of the full stop after it; see tokenizer/usage.py. */
#include "tokens.h"

enum { NO_STOP, UNKNOWN, PLAIN, AMBIGUOUS, ABBREVIATION, PREFIX, LETTER, DOTTED, NUMBER, ORDINAL,
       BOUND };
enum { OF_SPANS(ROW_NAME) };
#define SHORT 2         /* clusters */
#define SHORT_NUMBERS 1 /* the hash under which they are all counted */

int64_t word_hash(const Clusters *text, Size start, Size end) {
    int is_short_number = text->shapes[start] == DIGIT && end - start <= SHORT;
    return is_short_number ? SHORT_NUMBERS : span_hash(text, start, end);
}

/* Whether a space comes before it, or a space and a sign such as a bracket. */
int stands_free(const Clusters *text, Size start) {
    if (!start || text->spaced[start]) return 1;
    return text->shapes[start - 1] >= SIGN && text->spaced[start - 1];
}

/* Of the run of letters or of digits that ends here. */
static Size word_start(const Clusters *text, Size end) {
    const int32_t *shapes = text->shapes;
    Size start = end - 1;
    while (start && !text->spaced[start] && shapes[start - 1] < SIGN
           && (shapes[start - 1] == DIGIT) == (shapes[start] == DIGIT))
        start--;
    return start;
}

int8_t stop_kind(const Clusters *text, const Lexicon *usage, Size cluster) {
    const int32_t *shapes = text->shapes;
    if (shapes[cluster] != FULL_STOP || !cluster || text->spaced[cluster]
        || shapes[cluster - 1] >= SIGN)
        return NO_STOP;
    Size start = word_start(text, cluster), size = cluster - start;
    int shape = shapes[start], is_free = stands_free(text, start);
    Size entry = entry_of(usage, word_hash(text, start, cluster));
    int8_t counted = fact_of(usage, shape == UPPER ? STOP_AFTER_CAPITAL : STOP_AFTER_SMALL, entry);
    if (shape == DIGIT) return size <= SHORT && is_free && counted >= AMBIGUOUS ? ORDINAL : NUMBER;
    if (!is_free) return shapes[start - 1] == FULL_STOP && size <= SHORT ? DOTTED : BOUND;
    if (size == 1 && (shape == UPPER || (shape == LOWER && counted < ABBREVIATION))) return LETTER;
    return counted > UNKNOWN ? counted : UNKNOWN;
}

void describe_spans(const Clusters *text, Spans spans, const Lexicon *usage, int64_t *values) {
    Size count = spans.count, paragraph = 0;
    for (Size i = 0; i < count; i++) {
        Size start = spans.starts[i], end = spans.ends[i];
        VALUE(paragraph, i) = paragraph += text->opens_paragraph[start];
        VALUE(space, i) = text->spaced[start];
        VALUE(form, i) = span_hash(text, start, end);
        VALUE(outline, i) = outline_of(text, start, end);
        VALUE(sign, i) = exact_sign(text, start);
    }
    /* The last row holds the entries meanwhile. Short loops let the cache misses overlap. */
    int64_t *entries = &VALUE(cohesion, 0);
    for (Size i = 0; i < count; i++) entries[i] = entry_of(usage, VALUE(form, i));
    for (Size fact = 0; fact < TEXT_FACT_COUNT; fact++)
        for (Size i = 0; i < count; i++)
            VALUE(text_count, fact * count + i) = fact_of(usage, fact, entries[i]);
}
