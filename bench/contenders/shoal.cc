// shoal, and two yardsticks for its threads: itself on one thread, and one-thread sorts of separate
// arrays at the same time.
#include "job.h"

#include <shoal/shoal.h>

#include <future>
#include <vector>

// Sorts arrays `first`, `first` + `stride` and so on.
static bool sort_arrays(const Job &job, size_t first, size_t stride, uint32_t threads)
{
    shoal_options options = SHOAL_OPTIONS_INIT;
    options.threads = threads;
    const size_t bytes = job.n * shoal_type_size(job.type);
    for (size_t i = first; i < job.arrays; i += stride) {
        void *keys = static_cast<char *>(job.keys) + i * bytes;
        if (shoal_sort(keys, job.n, job.type, &options) != SHOAL_OK)
            return false;
    }
    return true;
}

BENCH_EXPORT const char *bench_start_shoal(const char * /*isa*/)
{
    return shoal_version();
}

BENCH_EXPORT Outcome bench_sort_shoal(const Job *job)
{
    return sort_arrays(*job, 0, 1, job->threads) ? Outcome::done : Outcome::failed;
}

BENCH_EXPORT Outcome bench_sort_shoal_one_thread(const Job *job)
{
    return sort_arrays(*job, 0, 1, 1) ? Outcome::done : Outcome::failed;
}

BENCH_EXPORT Outcome bench_sort_shoal_separate(const Job *job)
{
    const auto share = [=](size_t first) { return sort_arrays(*job, first, job->threads, 1); };
    std::vector<std::future<bool>> others;
    for (size_t first = 1; first < job->threads; first++)
        others.push_back(std::async(std::launch::async, share, first));
    bool succeeded = share(0);
    for (auto &other : others)
        succeeded = other.get() && succeeded;
    return succeeded ? Outcome::done : Outcome::failed;
}
