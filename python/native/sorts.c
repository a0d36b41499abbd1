/* The sorts. Each takes rows of `length` keys, and writes indices of the size of a pointer. */
#include "native.h"

#include <string.h>

/* Below this many keys, a sort is over sooner than another thread could take the GIL. */
enum { FEWEST_KEYS_WITHOUT_GIL = 512 };

#define INDEX_TYPE (sizeof(Py_ssize_t) == 8 ? SHOAL_I64 : SHOAL_I32)

typedef struct rows {
    size_t count, length;
} rows;

/* For "O&": the tuple (flags, threads, algorithm, device). */
static int parse_options(PyObject *tuple, void *result)
{
    shoal_options *options = result;
    *options = (shoal_options)SHOAL_OPTIONS_INIT;
    return tuple == Py_None ||
           PyArg_ParseTuple(tuple, "IIIO&", &options->flags, &options->threads, &options->algorithm,
                            parse_device, &options->device);
}

static rows rows_of(const Py_buffer *keys, shoal_type type, Py_ssize_t length)
{
    const size_t row_bytes = (size_t)length * shoal_type_size(type);
    return (rows){row_bytes == 0 ? 0 : (size_t)keys->len / row_bytes, (size_t)length};
}

static PyThreadState *release_gil(rows shape, const shoal_options *options)
{
    const bool is_brief = shape.count * shape.length < FEWEST_KEYS_WITHOUT_GIL &&
                          options->device == NULL && options->algorithm == SHOAL_ALGORITHM_AUTO;
    return is_brief ? NULL : PyEval_SaveThread();
}

static void regain_gil(PyThreadState *state)
{
    if (state != NULL)
        PyEval_RestoreThread(state);
}

static const int64_t nat = INT64_MIN;

static bool is_nat(const char *times, size_t index)
{
    return memcmp(times + index * sizeof nat, &nat, sizeof nat) == 0;
}

/* NumPy's NaT is the least int64, so a sort leaves it first, or last if it is descending. */
static void move_nat_to_other_end(char *times, size_t n, bool is_descending)
{
    size_t count = 0;
    while (count < n && is_nat(times, is_descending ? n - 1 - count : count))
        count++;
    if (count == 0)
        return;
    char *later = times + count * sizeof nat;
    memmove(is_descending ? later : times, is_descending ? times : later, (n - count) * sizeof nat);
    const size_t first = is_descending ? 0 : n - count;
    for (size_t i = first; i < first + count; i++)
        memcpy(times + i * sizeof nat, &nat, sizeof nat);
}

static PyObject *sort(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    Py_buffer keys;
    shoal_type type;
    Py_ssize_t length;
    int is_time;
    shoal_options options;
    if (!PyArg_ParseTuple(arguments, "w*InpO&", &keys, &type, &length, &is_time, parse_options,
                          &options))
        return NULL;

    const rows shape = rows_of(&keys, type, length);
    PyThreadState *state = release_gil(shape, &options);
    const shoal_status status =
        shape.count == 1 ? shoal_sort(keys.buf, shape.length, type, &options)
                         : shoal_sort_rows(keys.buf, shape.count, shape.length, type, &options);
    const bool is_descending = options.flags & SHOAL_DESCENDING;
    const bool is_nan_first = options.flags & SHOAL_NAN_FIRST;
    if (status == SHOAL_OK && is_time && is_descending == is_nan_first) {
        for (size_t row = 0; row < shape.count; row++)
            move_nat_to_other_end((char *)keys.buf + row * shape.length * sizeof nat, shape.length,
                                  is_descending);
    }
    regain_gil(state);
    PyBuffer_Release(&keys);
    return none_or_failure(status);
}

static shoal_status argsort_rows(const void *keys, rows shape, shoal_type type, size_t k,
                                 void *indices, const shoal_options *options)
{
    if (shape.count == 1 && k == shape.length)
        return shoal_argsort(keys, k, type, indices, INDEX_TYPE, options);
    if (shape.count == 1)
        return shoal_argsort_first(keys, shape.length, type, k, indices, INDEX_TYPE, options);
    if (k == shape.length)
        return shoal_argsort_rows(keys, shape.count, k, type, indices, INDEX_TYPE, options);
    return shoal_argsort_first_rows(keys, shape.count, shape.length, type, k, indices, INDEX_TYPE,
                                    options);
}

static PyObject *argsort(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    Py_buffer keys, indices;
    shoal_type type;
    Py_ssize_t length, k;
    shoal_options options;
    if (!PyArg_ParseTuple(arguments, "y*Innw*O&", &keys, &type, &length, &k, &indices,
                          parse_options, &options))
        return NULL;

    const rows shape = rows_of(&keys, type, length);
    PyThreadState *state = release_gil(shape, &options);
    const shoal_status status =
        argsort_rows(keys.buf, shape, type, (size_t)k, indices.buf, &options);
    regain_gil(state);
    PyBuffer_Release(&keys);
    PyBuffer_Release(&indices);
    return none_or_failure(status);
}

static shoal_status argsort_each_row(shoal_column *columns, size_t count, rows shape,
                                     Py_ssize_t *indices, const shoal_options *options)
{
    shoal_status status = SHOAL_OK;
    for (size_t row = 0; row < shape.count && status == SHOAL_OK; row++) {
        status = shoal_argsort_columns(columns, count, shape.length, indices + row * shape.length,
                                       INDEX_TYPE, options);
        for (size_t i = 0; i < count; i++) {
            const size_t row_bytes = shape.length * shoal_type_size(columns[i].type);
            columns[i].keys = (const char *)columns[i].keys + row_bytes;
        }
    }
    return status;
}

/* `list` has a (keys, type, flags) for each column. Returns how many views were taken. */
static size_t view_columns(PyObject *list, size_t count, shoal_column *columns, Py_buffer *views)
{
    for (size_t i = 0; i < count; i++) {
        if (!PyArg_ParseTuple(PyList_GetItem(list, (Py_ssize_t)i), "y*II", &views[i],
                              &columns[i].type, &columns[i].flags))
            return i;
        columns[i].keys = views[i].buf;
    }
    return count;
}

static PyObject *argsort_columns(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    PyObject *list;
    Py_ssize_t length;
    Py_buffer indices;
    shoal_options options;
    if (!PyArg_ParseTuple(arguments, "O!nw*O&", &PyList_Type, &list, &length, &indices,
                          parse_options, &options))
        return NULL;

    const size_t count = (size_t)PyList_Size(list);
    shoal_column *columns = PyMem_Calloc(count, sizeof *columns);
    Py_buffer *views = PyMem_Calloc(count, sizeof *views);
    PyObject *result = NULL;
    size_t viewed = 0;
    if (columns == NULL || views == NULL)
        PyErr_NoMemory();
    else
        viewed = view_columns(list, count, columns, views);
    if (!PyErr_Occurred()) {
        const rows shape = rows_of(&indices, INDEX_TYPE, length);
        PyThreadState *state = release_gil(shape, &options);
        const shoal_status status = argsort_each_row(columns, count, shape, indices.buf, &options);
        regain_gil(state);
        result = none_or_failure(status);
    }
    while (viewed > 0)
        PyBuffer_Release(&views[--viewed]);
    PyMem_Free(views);
    PyMem_Free(columns);
    PyBuffer_Release(&indices);
    return result;
}

PyMethodDef sort_functions[] = {
    {"sort", sort, METH_VARARGS, NULL},
    {"argsort", argsort, METH_VARARGS, NULL},
    {"argsort_columns", argsort_columns, METH_VARARGS, NULL},
    {NULL, NULL, 0, NULL},
};
