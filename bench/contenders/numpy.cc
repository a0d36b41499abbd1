// NumPy, through its C API. Sorts and argsorts are the functions that ndarray calls for each row,
// so no Python overhead is timed. The driver limits the instruction set, before it imports NumPy.
#define NPY_NO_DEPRECATED_API NPY_2_0_API_VERSION
#include <Python.h>
#include <numpy/arrayobject.h>

#include "adapt.h"

#include <memory>
#include <numeric>

namespace
{

int numpy_type(shoal_type type)
{
    switch (type) {
    case SHOAL_U8: return NPY_UINT8;
    case SHOAL_I8: return NPY_INT8;
    case SHOAL_U16: return NPY_UINT16;
    case SHOAL_I16:
    case SHOAL_BF16: return NPY_INT16;
    case SHOAL_U32: return NPY_UINT32;
    case SHOAL_I32: return NPY_INT32;
    case SHOAL_U64: return NPY_UINT64;
    case SHOAL_I64: return NPY_INT64;
    case SHOAL_F16: return NPY_FLOAT16;
    case SHOAL_F32: return NPY_FLOAT32;
    case SHOAL_F64: return NPY_FLOAT64;
    default: return NPY_NOTYPE;
    }
}

const PyArray_ArrFuncs &functions_for(shoal_type type)
{
    PyArray_Descr *dtype = PyArray_DescrFromType(numpy_type(type));
    const PyArray_ArrFuncs *functions = PyDataType_GetArrFuncs(dtype);
    Py_DECREF(dtype); // a built-in type lasts as long as NumPy
    return *functions;
}

class Array
{
  public:
    explicit Array(PyObject *owned) : object(owned, Py_DecRef)
    {
    }

    // A view of the caller's memory.
    Array(void *data, size_t n, int type) : Array(view(data, static_cast<npy_intp>(n), type))
    {
    }

    PyArrayObject *get() const
    {
        return reinterpret_cast<PyArrayObject *>(object.get());
    }

    // nullptr if the call that should have made this array failed.
    npy_intp *indices() const
    {
        return object ? static_cast<npy_intp *>(PyArray_DATA(get())) : nullptr;
    }

  private:
    static PyObject *view(void *data, npy_intp n, int type)
    {
        return PyArray_SimpleNewFromData(1, &n, type, data);
    }

    std::unique_ptr<PyObject, decltype(&Py_DecRef)> object;
};

bool partition(const Job &job, size_t *ranks, size_t count)
{
    return PyArray_Partition(Array(job.keys, job.n, numpy_type(job.type)).get(),
                             Array(ranks, count, NPY_INTP).get(), 0, NPY_INTROSELECT) == 0;
}

// Turns the largest keys, in `output` in any order, into the result of `first`.
template <class Key> bool sort_falling(const Job &job, Key *largest)
{
    const int status = functions_for(job.type).sort[NPY_QUICKSORT](
        largest, static_cast<npy_intp>(job.count), nullptr);
    std::reverse(largest, largest + job.count);
    return status == 0;
}

Outcome argsort_with_kind(const Job &job, NPY_SORTKIND kind)
{
    PyArray_ArgSortFunc *function = functions_for(job.type).argsort[kind];
    if (function == nullptr)
        return Outcome::failed;
    return argsort_arrays<npy_intp>(job, [=](void *keys, size_t n, npy_intp *indices) {
        std::iota(indices, indices + n, 0);
        return function(keys, indices, static_cast<npy_intp>(n), nullptr) == 0;
    });
}

Outcome sort_with_kind(const Job &job, NPY_SORTKIND kind)
{
    PyArray_SortFunc *function = functions_for(job.type).sort[kind];
    const size_t size = shoal_type_size(job.type);
    if (function == nullptr)
        return Outcome::failed;

    const auto sort = [=](void *keys, size_t n) {
        return n < 2 || function(keys, static_cast<npy_intp>(n), nullptr) == 0;
    };
    if (job.type == SHOAL_BF16)
        return sort_halves_as_integers(job, sort);
    for (size_t i = 0; i < job.arrays; i++) {
        if (!sort(static_cast<char *>(job.keys) + i * job.n * size, job.n))
            return Outcome::failed;
    }
    return Outcome::done;
}

} // namespace

BENCH_EXPORT const char *bench_start_numpy(const char * /*isa*/)
{
    return PyArray_ImportNumPyAPI() == 0 ? "NumPy" : nullptr;
}

BENCH_EXPORT Outcome bench_sort_numpy(const Job *job)
{
    return sort_with_kind(*job, NPY_QUICKSORT);
}

BENCH_EXPORT Outcome bench_sort_numpy_stable(const Job *job)
{
    return sort_with_kind(*job, NPY_STABLESORT);
}

BENCH_EXPORT Outcome bench_argsort_numpy(const Job *job)
{
    return argsort_with_kind(*job, NPY_QUICKSORT);
}

BENCH_EXPORT Outcome bench_argsort_numpy_stable(const Job *job)
{
    return argsort_with_kind(*job, NPY_STABLESORT);
}

BENCH_EXPORT Outcome bench_first_numpy_partition(const Job *job)
{
    return with_wide_keys(*job, [=](auto *keys, size_t n) {
        size_t rank = n - job->count;
        if (!partition(*job, &rank, 1))
            return false;
        std::copy_n(keys + rank, job->count, output_like(*job, keys));
        return sort_falling(*job, output_like(*job, keys));
    });
}

BENCH_EXPORT Outcome bench_first_numpy_argpartition(const Job *job)
{
    return with_wide_keys(*job, [=](auto *keys, size_t n) {
        size_t rank = n - job->count;
        const Array order(PyArray_ArgPartition(Array(keys, n, numpy_type(job->type)).get(),
                                               Array(&rank, 1, NPY_INTP).get(), 0,
                                               NPY_INTROSELECT));
        const npy_intp *indices = order.indices();
        if (indices == nullptr)
            return false;
        std::transform(indices + rank, indices + n, output_like(*job, keys),
                       [=](npy_intp i) { return keys[i]; });
        return sort_falling(*job, output_like(*job, keys));
    });
}

BENCH_EXPORT Outcome bench_select_numpy_partition(const Job *job)
{
    // Its time grows with keys times ranks: beyond this, one timing takes many seconds.
    constexpr size_t most_ranks = 1000;
    if (job->count > most_ranks)
        return Outcome::unsupported;
    return select_in_place(*job, [=](void * /*keys*/, size_t /*n*/, size_t *ranks) {
        return partition(*job, ranks, job->count);
    });
}

BENCH_EXPORT Outcome bench_search_numpy(const Job *job)
{
    const Array sorted(job->keys, job->n, numpy_type(job->type));
    const Array wanted(job->operand, job->count, numpy_type(job->type));
    const Array found(PyArray_SearchSorted(sorted.get(), reinterpret_cast<PyObject *>(wanted.get()),
                                           NPY_SEARCHLEFT, nullptr));
    const npy_intp *indices = found.indices();
    if (indices == nullptr)
        return Outcome::failed;
    std::copy_n(indices, job->count, output_like(*job, indices));
    return Outcome::done;
}

BENCH_EXPORT Outcome bench_merge_numpy_stable(const Job *job)
{
    return merge_by_sorting(*job, bench_sort_numpy_stable);
}
