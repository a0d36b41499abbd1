// Boost's branchless pdqsort.
#include "adapt.h"

#include <boost/sort/pdqsort/pdqsort.hpp>
#include <boost/version.hpp>

BENCH_EXPORT const char *bench_start_pdqsort(const char * /*isa*/)
{
    return "Boost " BOOST_LIB_VERSION;
}

BENCH_EXPORT Outcome bench_sort_pdqsort(const Job *job)
{
    return sort_any_type(*job, [](auto *keys, size_t n) {
        boost::sort::pdqsort_branchless(keys, keys + n);
        return true;
    });
}

BENCH_EXPORT Outcome bench_argsort_pdqsort(const Job *job)
{
    return sort_indices(*job,
                        [](auto... arguments) { boost::sort::pdqsort_branchless(arguments...); });
}
