// shoal, and the yardsticks that are shoal too: one-thread sorts of separate arrays at the same
// time, and a full sort in place of a selection.
#include "adapt.h"

#include <shoal/shoal.h>

#include <future>
#include <vector>

static shoal_options options_for(uint32_t threads)
{
    shoal_options options = SHOAL_OPTIONS_INIT;
    options.threads = threads;
    return options;
}

static shoal_type index_type(const Job &job)
{
    return job.index_size == sizeof(uint32_t) ? SHOAL_U32 : SHOAL_I64;
}

// Calls one of shoal's functions, whose last argument is always the options.
template <class Function, class... Arguments>
static Outcome call(const Job &job, Function function, Arguments... arguments)
{
    const shoal_options options = options_for(job.threads);
    return done_if(function(arguments..., &options) == SHOAL_OK);
}

// Sorts arrays `first`, `first` + `stride` and so on.
static bool sort_arrays(const Job &job, size_t first, size_t stride, uint32_t threads)
{
    const shoal_options options = options_for(threads);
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
    if (job->as_rows)
        return call(*job, shoal_sort_rows, job->keys, job->arrays, job->n, job->type);
    return done_if(sort_arrays(*job, 0, 1, job->threads));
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
    return done_if(succeeded);
}

BENCH_EXPORT Outcome bench_argsort_shoal(const Job *job)
{
    if (job->as_rows)
        return call(*job, shoal_argsort_rows, job->keys, job->arrays, job->n, job->type,
                    job->output, index_type(*job));
    auto *indices = static_cast<char *>(job->output);
    return with_wide_keys(*job, [&](const void *keys, size_t n) {
        void *own_indices = std::exchange(indices, indices + n * job->index_size);
        return call(*job, shoal_argsort, keys, n, job->type, own_indices, index_type(*job)) ==
               Outcome::done;
    });
}

BENCH_EXPORT Outcome bench_pairs_shoal(const Job *job)
{
    return call(*job, shoal_sort_pairs, job->keys, job->n, job->type, job->operand,
                sizeof(uint32_t));
}

BENCH_EXPORT Outcome bench_records_shoal(const Job *job)
{
    const shoal_field key = {offsetof(Record, key), SHOAL_F64, 0, 0};
    return call(*job, shoal_sort_records, job->keys, job->n, sizeof(Record), &key, size_t{1});
}

template <int (*compare)(const void *, const void *)>
static int without_context(const void *left, const void *right, void * /*context*/)
{
    return compare(left, right);
}

BENCH_EXPORT Outcome bench_callback_shoal(const Job *job)
{
    return call(*job, shoal_sort_with, job->keys, job->n, sizeof(Record),
                without_context<compare_records>, nullptr);
}

BENCH_EXPORT Outcome bench_compare_shoal(const Job *job)
{
    return with_wide_keys(*job, [=](auto *keys, size_t n) {
        shoal_comparison *compare = without_context<compare_keys<std::decay_t<decltype(*keys)>>>;
        return call(*job, shoal_sort_with, keys, n, sizeof *keys, compare, nullptr) ==
               Outcome::done;
    });
}

BENCH_EXPORT Outcome bench_first_shoal(const Job *job)
{
    shoal_options options = options_for(job->threads);
    options.flags = SHOAL_DESCENDING;
    return done_if(shoal_argsort_first(job->keys, job->n, job->type, job->count, job->output,
                                       index_type(*job), &options) == SHOAL_OK);
}

BENCH_EXPORT Outcome bench_select_shoal(const Job *job)
{
    return call(*job, shoal_select, job->keys, job->n, job->type,
                static_cast<const size_t *>(job->operand), job->count, job->output);
}

BENCH_EXPORT Outcome bench_select_shoal_sort(const Job *job)
{
    return select_by_sorting(*job, bench_sort_shoal);
}

BENCH_EXPORT Outcome bench_search_shoal(const Job *job)
{
    return call(*job, shoal_search, job->keys, job->n, job->type, job->operand, job->count,
                SHOAL_BEFORE_EQUAL, job->output, index_type(*job));
}

BENCH_EXPORT Outcome bench_merge_shoal(const Job *job)
{
    const size_t length = job->n / job->count;
    const size_t bytes = length * shoal_type_size(job->type);
    std::vector<shoal_sorted_run> runs(job->count);
    for (size_t i = 0; i < runs.size(); i++)
        runs[i] = {static_cast<const char *>(job->keys) + i * bytes, nullptr, length};
    return call(*job, shoal_merge, runs.data(), runs.size(), job->type, job->output, nullptr,
                size_t{0});
}
