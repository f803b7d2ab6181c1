/* Columns of CoNLL-U that needs no tidying, read and replaced in its bytes.
   `find_words` only recognises such text; anything else is left to the reader in Python. */
#include <stdlib.h>
#include <string.h>

#include "native.h"

#define MOST_DIGITS 8
#define ONES UINT64_C(0x0101010101010101)

/* 1 in each of the eight bytes that has this value, and 0 in the others. */
static uint64_t bytes_equal_to(uint64_t eight, char value) {
    uint64_t differences = eight ^ ONES * value, low_bits = ONES * 0x7F;
    return ~(((differences & low_bits) + low_bits) | differences) >> 7 & ONES;
}

/* A number without a leading zero, or -1. */
static Size read_number(const char **at) {
    const char *start = *at;
    Size value = 0;
    for (; **at >= '0' && **at <= '9' && *at - start < MOST_DIGITS; ++*at)
        value = 10 * value + (**at - '0');
    return *at == start || (*start == '0' && *at - start > 1) ? -1 : value;
}

static const char *cell_end(Text text, const char *at) {
    while (at < text.bytes + text.size && *at != '\t' && *at != '\n') at++;
    return at;
}

/* Whether a cell stands between quotes, as if from a spreadsheet. */
static int has_quoted_cell(Text text) {
    const char *at = text.bytes, *stop = text.bytes + text.size;
    while ((at = memchr(at, '"', stop - at))) {
        const char *end = cell_end(text, at);
        if (at > text.bytes && at[-1] == '\t' && end - at > 2 && end[-1] == '"') return 1;
        at = end;
    }
    return 0;
}

/* All columns, none empty and none with a space at either end. `end` is the line's LF. */
static int has_tidy_columns(const char *line, const char *end, Size columns) {
    int tabs = 0, untidy = end[-1] == '\t' || end[-1] == ' ';
    for (const char *at = line + 1; at < end; at++) {
        tabs += *at == '\t';
        untidy |= (*at == '\t') & ((at[-1] == '\t') | (at[-1] == ' ') | (at[1] == ' '));
    }
    return tabs == columns - 1 && !untidy;
}

Size find_words(Text text, Size columns, Size most_words, Size most_lines, Size room,
                int64_t *word_lines, int64_t *lengths) {
    const char *stop = text.bytes + text.size;
    if (!text.size || stop[-1] != '\n' || memchr(text.bytes, '\0', text.size)
        || memchr(text.bytes, '\r', text.size) || has_quoted_cell(text))
        return -1;
    Size sentences = 0, total = 0, words = 0, lines = 0, range_end = 0, number = 0;
    for (const char *line = text.bytes, *end; line < stop; line = end + 1, number++) {
        end = memchr(line, '\n', stop - line);
        if (line == end) {
            if (!words || words > most_words || lines > most_lines || range_end > words) return -1;
            lengths[sentences++] = words;
            words = lines = range_end = 0;
            continue;
        }
        lines++;
        if (*line == '#') continue;
        const char *at = line;
        Size first = read_number(&at);
        if (first < 0 || !has_tidy_columns(line, end, columns)) return -1;
        char sign = *at++; /* a tab for a word, '-' for a range, '.' for an empty node */
        if (sign == '\t') {
            words++;
            if (first != words || total == room) return -1;
            word_lines[total++] = number;
            continue;
        }
        Size second = read_number(&at);
        if (second < 1 || *at != '\t') return -1;
        if (sign == '.') continue;
        if (sign != '-' || first != words + 1 || first <= range_end || second < first) return -1;
        range_end = second;
    }
    return lines ? -1 : sentences;
}

/* With the first in the lowest bits. Compilers make one load of it. */
static uint64_t eight_bytes(const char *at) {
    const uint8_t *b = (const uint8_t *)at;
    return (uint64_t)b[0] | (uint64_t)b[1] << 8 | (uint64_t)b[2] << 16 | (uint64_t)b[3] << 24
           | (uint64_t)b[4] << 32 | (uint64_t)b[5] << 40 | (uint64_t)b[6] << 48
           | (uint64_t)b[7] << 56;
}

/* The tab or LF that ends the last of so many cells, or else the end of the text. It reads eight
   bytes at a time, since the ends of cells are hard to predict. */
static inline const char *end_of_cells(Text text, const char *at, Size count) {
    const char *stop = text.bytes + text.size;
    for (; stop - at >= 8; at += 8) {
        uint64_t eight = eight_bytes(at); /* each byte of the next counts the ends up to it */
        uint64_t ends = (bytes_equal_to(eight, '\t') | bytes_equal_to(eight, '\n')) * ONES;
        if ((Size)(ends >> 56) >= count)
            return at + 8 - (((ends + (0x80 - count) * ONES) >> 7 & ONES) * ONES >> 56);
        count -= (Size)(ends >> 56);
    }
    while (at < stop && (count -= *at == '\t' || *at == '\n')) at++;
    return at;
}

static inline Text find_cell(Text text, const char *at, Size columns_ahead) {
    if (columns_ahead > 0) {
        at = end_of_cells(text, at, columns_ahead);
        at += at < text.bytes + text.size;
    }
    return (Text){at, end_of_cells(text, at, 1) - at};
}

void find_cells(Text text, const int64_t *starts, Size count, Size column, Text *cells) {
    for (Size i = 0; i < count; i++) cells[i] = find_cell(text, text.bytes + starts[i], column);
}

/* Texts of one size, up to eight bytes, have equal hashes only if they are equal. */
static uint64_t hash_of(Text text, const char *stop, uint64_t hash) {
    for (Size k = 0; k < text.size; k += 8) {
        Size left = text.size - k;
        char last[8] = {0};
        if (stop - text.bytes - k < 8) memcpy(last, text.bytes + k, left);
        uint64_t eight = eight_bytes(stop - text.bytes - k < 8 ? last : text.bytes + k);
        eight &= UINT64_MAX >> (left < 8 ? 64 - 8 * left : 0);
        hash = (hash ^ eight) * 0x9E3779B97F4A7C15u;
        hash ^= hash >> 29;
    }
    return hash * 0x9E3779B97F4A7C15u;
}

Size number_texts(Text whole, Text *texts, Size count, uint64_t seed, int64_t *numbers) {
    int bits = 1;
    while ((Size)1 << bits < 2 * count) bits++;
    Size mask = ((Size)1 << bits) - 1, found = 0;
    uint32_t *slots = count < INT32_MAX ? calloc(mask + 1, sizeof *slots) : NULL; /* number + 1 */
    uint64_t *hashes = slots ? malloc((count + 1) * sizeof *hashes) : NULL;
    for (Size i = 0; hashes && i < count; i++) {
        Text own = texts[i];
        uint64_t hash = hash_of(own, whole.bytes + whole.size, seed);
        Size slot = hash >> (64 - bits);
        for (; slots[slot]; slot = (slot + 1) & mask) {
            Text known = texts[slots[slot] - 1];
            if (hashes[slots[slot] - 1] == hash && known.size == own.size
                && (own.size <= 8 || !memcmp(known.bytes, own.bytes, own.size)))
                break;
        }
        if (!slots[slot]) {
            hashes[found] = hash;
            texts[found++] = own;
            slots[slot] = (uint32_t)found;
        }
        numbers[i] = slots[slot] - 1;
    }
    found = hashes ? found : -1;
    free(slots);
    free(hashes);
    return found;
}

static Size append(char *output, Size size, Text part) {
    if (output && part.size == 1) output[size] = *part.bytes; /* as most are: a tab, or _ */
    else if (output) memcpy(output + size, part.bytes, part.size);
    return size + part.size;
}

Size write_lines(Text text, const int64_t *starts, Size count, Size columns,
                 const int64_t *numbers, const Text *values, char *output) {
    Size size = 0;
    for (Size word = 0; word < count; word++, numbers += 1 + columns) {
        const char *copied = text.bytes + starts[word];
        Text cell = {copied, 0};
        if (numbers[0] >= 0) size = append(output, size, values[numbers[0]]);
        for (Size column = 0, before = 0; column < columns; column++) {
            if (numbers[1 + column] < 0) continue;
            cell = find_cell(text, cell.bytes, column - before);
            before = column;
            if (cell.bytes < copied) return -1;
            size = append(output, size, (Text){copied, cell.bytes - copied});
            size = append(output, size, values[numbers[1 + column]]);
            copied = cell.bytes + cell.size;
        }
        const char *end = memchr(copied, '\n', text.bytes + text.size - copied);
        if (!end) return -1;
        size = append(output, size, (Text){copied, end + 1 - copied});
    }
    return size;
}
