/* Confidences written into the bytes of tidy CoNLL-U, as document/probabilities.py writes them into
   sentences. */
#include <math.h>
#include <string.h>

#include "native.h"

#define PUT(output, literal) put(output, literal, sizeof literal - 1)

static char *put(char *output, const char *bytes, Size size) {
    memcpy(output, bytes, size);
    return output + size;
}

/* As by "%.4f", which would take longer than the parsing. */
static char *put_probability(char *output, double value) {
    int digits = value > 0 ? value < 1 ? (int)rint(value * 10000) : 10000 : 0;
    for (int place = 5; place > 1; place--, digits /= 10) output[place] = '0' + digits % 10;
    output[0] = '0' + digits;
    output[1] = '.';
    return output + 6;
}

static char *put_mean(char *output, const float *probabilities, Size words) {
    double total = 0;
    for (Size word = 0; word < words; word++)
        total += (double)probabilities[2 * word] * probabilities[2 * word + 1];
    return PUT(put_probability(PUT(output, "# confidence = "), total / words), "\n");
}

static char *put_word(char *output, const char *line, const char *end, double head, double label) {
    int is_blank = end - line > 1 && end[-2] == '\t' && end[-1] == '_';
    output = put(output, line, end - line - is_blank);
    if (!is_blank) *output++ = '|';
    output = put_probability(PUT(output, "Confidence="), head * label);
    output = put_probability(PUT(output, "|HeadProb="), head);
    return PUT(put_probability(PUT(output, "|LabelProb="), label), "\n");
}

Size add_confidence(Text text, Sentences sentences, const float *probabilities, char *output) {
    const char *stop = text.bytes + text.size, *start = output;
    Size begun = 0, words_left = 0;
    int in_sentence = 0;
    for (const char *line = text.bytes, *end; line < stop; line = end + 1) {
        if (!(end = memchr(line, '\n', stop - line))) return -1;
        if (line == end) in_sentence = 0;
        if (line < end && *line != '#' && !in_sentence) {
            if (words_left || begun == sentences.count) return -1;
            words_left = sentences.lengths[begun++];
            output = put_mean(output, probabilities, words_left);
            in_sentence = 1;
        }
        const char *after_id = line;
        while (*after_id >= '0' && *after_id <= '9') after_id++;
        if (after_id == line || *after_id != '\t') {
            output = put(output, line, end + 1 - line);
            continue;
        }
        if (!words_left--) return -1;
        output = put_word(output, line, end, probabilities[0], probabilities[1]);
        probabilities += 2;
    }
    return words_left || begun < sentences.count ? -1 : output - start;
}
