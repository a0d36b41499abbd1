// std::sort and Boost's pdqsort.
#include "adapt.h"

#include <boost/config.hpp>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <boost/version.hpp>

BENCH_EXPORT const char *bench_start_std_sort(const char * /*isa*/)
{
    return BOOST_STDLIB;
}

BENCH_EXPORT Outcome bench_sort_std_sort(const Job *job)
{
    return sort_any_type(*job, [](auto *keys, size_t n) {
        std::sort(keys, keys + n);
        return true;
    });
}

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
