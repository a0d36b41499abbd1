// NumPy's sorts, called through the function that ndarray.sort calls for each row, so that no
// Python overhead is timed. The driver limits the instruction set, before it imports NumPy.
#define NPY_NO_DEPRECATED_API NPY_2_0_API_VERSION
#include <Python.h>
#include <numpy/arrayobject.h>

#include "adapt.h"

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
    }
    return NPY_NOTYPE;
}

Outcome sort_with_kind(const Job &job, NPY_SORTKIND kind)
{
    PyArray_Descr *dtype = PyArray_DescrFromType(numpy_type(job.type));
    PyArray_SortFunc *function = PyDataType_GetArrFuncs(dtype)->sort[kind];
    const auto size = static_cast<size_t>(PyDataType_ELSIZE(dtype));
    Py_DECREF(dtype);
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

BENCH_EXPORT const char *bench_start_numpy_stable(const char *isa)
{
    return bench_start_numpy(isa);
}

BENCH_EXPORT Outcome bench_sort_numpy_stable(const Job *job)
{
    return sort_with_kind(*job, NPY_STABLESORT);
}
