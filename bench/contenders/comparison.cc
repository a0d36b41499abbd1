// The sorts of the C and C++ libraries: std::sort, std::stable_sort and qsort.
#include "adapt.h"

#include <cstdlib>

BENCH_EXPORT const char *bench_start_std(const char * /*isa*/)
{
#ifdef _LIBCPP_VERSION
    return "libc++";
#else
    return "libstdc++";
#endif
}

BENCH_EXPORT Outcome bench_sort_std_sort(const Job *job)
{
    return sort_any_type(*job, [](auto *keys, size_t n) {
        std::sort(keys, keys + n);
        return true;
    });
}

BENCH_EXPORT Outcome bench_argsort_std_sort(const Job *job)
{
    return sort_indices(*job, [](auto... arguments) { std::sort(arguments...); });
}

BENCH_EXPORT Outcome bench_argsort_std_stable_sort(const Job *job)
{
    return sort_indices(*job, [](auto... arguments) { std::stable_sort(arguments...); });
}

BENCH_EXPORT Outcome bench_records_std_stable_sort(const Job *job)
{
    auto *records = static_cast<Record *>(job->keys);
    std::stable_sort(records, records + job->n,
                     [](const Record &a, const Record &b) { return a.key < b.key; });
    return Outcome::done;
}

BENCH_EXPORT Outcome bench_callback_qsort(const Job *job)
{
    std::qsort(job->keys, job->n, sizeof(Record), compare_records);
    return Outcome::done;
}

BENCH_EXPORT Outcome bench_compare_qsort(const Job *job)
{
    return with_wide_keys(*job, [](auto *keys, size_t n) {
        std::qsort(keys, n, sizeof *keys, compare_keys<std::decay_t<decltype(*keys)>>);
        return true;
    });
}
