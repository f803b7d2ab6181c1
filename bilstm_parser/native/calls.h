/* What the bindings share: arguments are checked, and the work runs without the GIL. */
#ifndef BPARSE_CALLS_H
#define BPARSE_CALLS_H

#define PY_SSIZE_T_CLEAN
#include <Python.h> /* its stable ABI alone, which lacks macros such as PyList_GET_ITEM */
#include <stdlib.h>
#include <string.h>

#include "hash_index.h"
#include "native.h"

#define ANY (-1)    /* an extent that may be anything */
#define VECTOR (-2) /* in place of the columns: one dimension only */
#define MOST_ARRAYS 24

enum { FLOATS, INTEGERS, INTEGERS_32, INTEGERS_16, INTEGERS_8, BOOLEANS };
enum { TYPE_BITS = 7, WRITABLE = 8, OPTIONAL = 16 };

/* The buffers that one call holds. After a failure, later steps do nothing. */
typedef struct {
    Py_buffer views[MOST_ARRAYS];
    int count, failed;
} Call;

typedef struct {
    void *data;
    Size rows, columns;
} Array;

void require(Call *call, int condition, const char *name, const char *problem);
Array take(Call *call, PyObject *object, const char *name, int kind, Size rows, Size columns);
void require_range(Call *call, Array indices, const char *name, Size lowest, Size end);
Index take_index(Call *call, PyObject *keys, PyObject *buckets, int flags);
LabelScorer take_scorer(Call *call, PyObject *parts, Size rows);
PyObject *finish(Call *call, int status);
PyObject *finish_with(Call *call, PyObject *result); /* for a call with a result, or NULL */

#define RUN(call, work)            \
    if (!(call).failed) {          \
        Py_BEGIN_ALLOW_THREADS     \
        work;                      \
        Py_END_ALLOW_THREADS       \
    }

extern PyMethodDef biaffine_methods[];
extern PyMethodDef gram_methods[];
extern PyMethodDef int8_methods[];
extern PyMethodDef text_methods[];
extern PyMethodDef line_methods[];
extern PyMethodDef rule_methods[];
extern PyMethodDef feature_methods[];
extern PyMethodDef table_methods[];
extern PyMethodDef edit_methods[];
extern PyMethodDef token_methods[];

#endif
