/* The chances of lemma edits for a word's affix; tagging/affixes.py explains them. */
#include "calls.h"

#define EDITS_TRIED 5
#define SMOOTHING 4 /* Witten-Bell: a context with so many words for each distinct edit counts half */
#define CERTAIN 0.98
#define LONGEST_AFFIX 10
#define MOST_CHANCES (2 * EDITS_TRIED * (LONGEST_AFFIX + 1))
#define HINTS 256
#define MANY_ROWS 100 /* from here on, the lower of two edits that tie comes first */

typedef struct {
    const int32_t *letters; /* [row][LONGEST_AFFIX], padded with zeros */
    const int64_t *tag_ids, *edit_ids, *counts;
} Table;

typedef struct {
    int64_t edit;
    double chance;
} Chance;

typedef struct {
    Chance items[MOST_CHANCES];
    Size count;
} Chances;

static Chance *entry_for(Chance *items, Size *count, int64_t edit) {
    for (Size i = 0; i < *count; i++)
        if (items[i].edit == edit) return items + i;
    items[*count] = (Chance){edit, 0};
    return items + (*count)++;
}

/* Moves the best `wanted` to the front, in order. Equals keep theirs, unless `by_edit`. */
static void rank(Chance *items, Size count, Size wanted, int by_edit) {
    for (Size first = 0; first < wanted; first++) {
        Size best = first;
        for (Size i = first + 1; i < count; i++) {
            int ties = by_edit && items[i].chance == items[best].chance;
            if (ties ? items[i].edit < items[best].edit : items[i].chance > items[best].chance)
                best = i;
        }
        Chance chosen = items[best];
        memmove(items + first + 1, items + first, (best - first) * sizeof *items);
        items[first] = chosen;
    }
}

/* With what these rows say, or only those of them that have the tags. */
static void mix(Chances *chances, const Table *table, Size start, Size end, int64_t tag_id,
                Chance *counts) {
    Size count = 0;
    double seen = 0;
    uint16_t last_places[HINTS] = {0}; /* by the edit's low bits; they save most searches */
    for (Size row = start; row < end; row++) {
        if (tag_id >= 0 && table->tag_ids[row] != tag_id) continue;
        int64_t edit = table->edit_ids[row];
        uint16_t *place = last_places + (edit & (HINTS - 1));
        Chance *entry = counts + *place;
        if (*place >= count || entry->edit != edit) entry = entry_for(counts, &count, edit);
        *place = (uint16_t)(entry - counts);
        entry->chance += (double)table->counts[row];
        seen += (double)table->counts[row];
    }
    if (!count) return;
    double total = seen + SMOOTHING * (double)count;
    Size tried = count < EDITS_TRIED ? count : EDITS_TRIED;
    rank(counts, count, tried, end - start >= MANY_ROWS);
    for (Size i = 0; i < chances->count; i++) chances->items[i].chance *= 1 - seen / total;
    for (Size i = 0; i < tried && chances->count < MOST_CHANCES; i++)
        entry_for(chances->items, &chances->count, counts[i].edit)->chance += counts[i].chance / total;
}

/* The first of these rows that has this letter at the place, or a later one. */
static Size first_from(const Table *table, Size start, Size end, Size place, int64_t letter) {
    while (start < end) {
        Size middle = start + (end - start) / 2;
        if (table->letters[middle * LONGEST_AFFIX + place] < letter) start = middle + 1;
        else end = middle;
    }
    return start;
}

static Chances read_chances(Call *call, PyObject *by_edit) {
    Chances chances;
    PyObject *edit, *chance;
    chances.count = 0;
    require(call, PyDict_Size(by_edit) <= MOST_CHANCES, "chances", "are too many");
    for (Py_ssize_t at = 0; !call->failed && PyDict_Next(by_edit, &at, &edit, &chance);) {
        require(call, PyLong_Check(edit) && PyFloat_Check(chance), "chances", "are malformed");
        if (call->failed) break;
        chances.items[chances.count++] = (Chance){PyLong_AsLongLong(edit), PyFloat_AsDouble(chance)};
        call->failed = PyErr_Occurred() != NULL;
    }
    return chances;
}

static PyObject *as_dict(const Chances *chances) {
    PyObject *result = PyDict_New();
    for (Size i = 0; result && i < chances->count; i++) {
        PyObject *edit = PyLong_FromLongLong(chances->items[i].edit);
        PyObject *chance = edit ? PyFloat_FromDouble(chances->items[i].chance) : NULL;
        if (!chance || PyDict_SetItem(result, edit, chance) < 0) Py_CLEAR(result);
        Py_XDECREF(edit);
        Py_XDECREF(chance);
    }
    return result;
}

/* Refines the chances by the affix's first `size` letters, then by one more at a time. */
static PyObject *py_refine_chances(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *letters, *numbers, *affix, *wider;
    Py_ssize_t size, start, end;
    long long tag_id;
    int is_settled;
    if (!PyArg_ParseTuple(args, "(OO)UnL(O!pnn)", &letters, &numbers, &affix, &size, &tag_id,
                          &PyDict_Type, &wider, &is_settled, &start, &end))
        return NULL;
    Call call = {.count = 0};
    Array affixes = take(&call, letters, "letters", INTEGERS_32, ANY, LONGEST_AFFIX);
    const int64_t *columns = take(&call, numbers, "columns", INTEGERS, 3, affixes.rows).data;
    Size length = PyUnicode_GetLength(affix);
    require(&call, size >= 0 && length <= LONGEST_AFFIX, "affix", "has the wrong size");
    require(&call, 0 <= start && start <= end && end <= affixes.rows, "rows", "are out of range");
    Chances chances = read_chances(&call, wider);
    Chance *counts = call.failed ? NULL : malloc((end - start + 1) * sizeof *counts);
    if (!counts) return finish(&call, -1);
    Table table = {affixes.data, columns, columns + affixes.rows, columns + 2 * affixes.rows};
    for (; !is_settled && size <= length; size++) {
        if (size) {
            int64_t letter = PyUnicode_ReadChar(affix, size - 1);
            start = first_from(&table, start, end, size - 1, letter);
            end = first_from(&table, start, end, size - 1, letter + 1);
        }
        mix(&chances, &table, start, end, -1, counts);
        if (tag_id >= 0) mix(&chances, &table, start, end, tag_id, counts);
        rank(chances.items, chances.count, chances.count, 0);
        is_settled = start == end || chances.items[0].chance > CERTAIN;
    }
    free(counts);
    return finish_with(&call, Py_BuildValue("Ninn", as_dict(&chances), is_settled, start, end));
}

PyMethodDef edit_methods[] = {
    {"refine_chances", py_refine_chances, METH_VARARGS, NULL},
    {NULL, NULL, 0, NULL},
};
