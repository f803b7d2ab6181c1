/* What the classifier of sentence boundaries sees of each token. */
#include <stdlib.h>

#include "tokens.h"

enum { OF_TOKENS(ROW_NAME) };
#define REACH 30     /* tokens */
#define STOP_RATE 7  /* on the lexicon's scale: the form ends a sentence in over 30% of its uses */
#define LONGEST_ENDING 4

static const int8_t DISTANCES[REACH + 1] = {0, 1, 2, 3, 4, 4, 5, 5, 5, 6, 6, 6, 6, 6, 7, 7,
                                            7, 7, 7, 7, 8, 8, 8, 8, 8, 8, 8, 8, 8, 8, 9};

static int distance(Size tokens) { return DISTANCES[least(tokens, REACH)]; }

/* Of the tokens before some place. */
typedef struct {
    Size capitals, smalls, verbs, quotes, depth;
} Counts;

/* By the longest ending that is known. */
static Size ending_entry(const Clusters *text, Size start, Size end, const Lexicon *endings) {
    Size entry = endings->index.count;
    for (Size size = LONGEST_ENDING; size && !is_known(endings, entry); size--)
        entry = entry_of(endings, (int64_t)((uint64_t)ending_hash(text, start, end, size) + size));
    return entry;
}

static void add_own(const Clusters *text, Spans tokens, const Lexicon *lexicon,
                    const Lexicon *endings, const Lexicon *usage, int64_t *values) {
    Size count = tokens.count;
    for (Size i = 0; i < count; i++) {
        Size entry = entry_of(lexicon, VALUE(form, i));
        for (Size fact = 0; fact < FACT_COUNT; fact++)
            VALUE(count, fact * count + i) = fact_of(lexicon, fact, entry);
    }
    for (Size i = 0; i < count; i++) {
        Size start = tokens.starts[i], end = tokens.ends[i];
        Size entry = ending_entry(text, start, end, endings);
        for (Size fact = TAG; fact <= VERB && !VALUE(count, i); fact++)
            VALUE(count, fact * count + i) = fact_of(endings, fact, entry);
        VALUE(ending_last_word, i) = fact_of(endings, LAST_WORD, entry);
        VALUE(ending_opens, i) = fact_of(endings, OPENS, entry);
        VALUE(ending_tag, i) = fact_of(endings, FINE_TAG, entry);
        VALUE(ending1, i) = text->codes[end - 1];
        VALUE(ending2, i) = ending_hash(text, start, end, 2);
        VALUE(ending3, i) = ending_hash(text, start, end, 3);
        VALUE(beginning2, i) = beginning_hash(text, start, end, 2);
        VALUE(beginning3, i) = beginning_hash(text, start, end, 3);
        VALUE(stop, i) = stop_kind(text, usage, end - 1);
    }
}

/* What lies further from each token of a paragraph than a template's offsets reach. A stretch
   runs from one stop, such as a full stop, to the next. */
static void add_surroundings(const Counts *before, Size start, Size end, Size count,
                             int64_t *values) {
    for (Size i = start; i < end; i++) { /* letter case says nothing where all words have the same */
        const Counts *behind = before + most(start, i - REACH);
        const Counts *ahead = before + least(end, i + REACH);
        int one_case = ahead->capitals == behind->capitals || ahead->smalls == behind->smalls;
        int64_t shape = VALUE(outline, i) >> 32;
        if (one_case && (shape == LOWER || shape == UPPER)) VALUE(outline, i) = 0;
    }
    for (Size i = start, stretch_start = start, stretch_end = start; i < end; i++) {
        Size behind = most(start, i - REACH);
        Size first = most(stretch_start, behind); /* of the stretch of the token before */
        if (i == stretch_end) {
            stretch_start = stretch_end++;
            while (stretch_end < end && VALUE(closes, stretch_end - 1) < STOP_RATE) stretch_end++;
        }
        Size limit = least(stretch_end, i + REACH), depth = before[i].depth - before[behind].depth;
        VALUE(since, i) = distance(i - first);
        VALUE(until, i) = distance(limit - i);
        VALUE(verb_since, i) = least(before[i].verbs - before[first].verbs, 2);
        VALUE(verb_until, i) = least(before[limit].verbs - before[i].verbs, 2);
        VALUE(first_form, i) = VALUE(form, first);
        VALUE(first_outline, i) = VALUE(outline, first);
        VALUE(last_stop, i) = first == start ? 0 : VALUE(outline, first - 1);
        VALUE(next_stop, i) = VALUE(outline, limit - 1);
        VALUE(quoted, i) = (before[i].quotes - before[first].quotes) % 2;
        VALUE(in_quotation, i) = (before[i].quotes - before[behind].quotes) % 2;
        VALUE(bracketed, i) = (depth > 0) - (depth < 0);
        VALUE(from_start, i) = distance(i - start);
        VALUE(to_end, i) = distance(end - i);
    }
}

int describe_tokens(const Clusters *text, Spans tokens, const Lexicon *lexicon,
                    const Lexicon *endings, const Lexicon *usage, int64_t *values) {
    Size count = tokens.count;
    Counts *before = malloc((count + 1) * sizeof *before), sums = {0};
    if (!before) return -1;
    describe_spans(text, tokens, usage, values);
    add_own(text, tokens, lexicon, endings, usage, values);
    for (Size i = 0; i < count; i++) {
        int32_t shape = text->shapes[tokens.starts[i]];
        before[i] = sums;
        sums.capitals += shape == UPPER;
        sums.smalls += shape == LOWER;
        sums.verbs += VALUE(verb, i) > 0;
        sums.quotes += shape == QUOTE;
        sums.depth += (shape == SIGN + '(') - (shape == SIGN + ')');
    }
    before[count] = sums;
    for (Size start = 0, end = 0; start < count; start = end) {
        while (end < count && VALUE(paragraph, end) == VALUE(paragraph, start)) end++;
        add_surroundings(before, start, end, count, values);
    }
    free(before);
    return 0;
}
