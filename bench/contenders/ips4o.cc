// IPS4o, which is sequential for a job of one thread and parallel otherwise.
#include "adapt.h"

#include <ips4o.hpp>

BENCH_EXPORT const char *bench_start_ips4o(const char * /*isa*/)
{
    return "the system's headers";
}

BENCH_EXPORT Outcome bench_sort_ips4o(const Job *job)
{
    const int threads = static_cast<int>(job->threads);
    return sort_any_type(*job, [=](auto *keys, size_t n) {
        // The parallel sort is slow to compile, and no match for counting on narrow keys.
        if constexpr (sizeof *keys >= 4) {
            if (threads > 1) {
                ips4o::parallel::sort(keys, keys + n, std::less<>(), threads);
                return true;
            }
        }
        ips4o::sort(keys, keys + n);
        return true;
    });
}
