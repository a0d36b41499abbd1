// What memory allows: passes over the keys that compute nothing of use.
#include "job.h"

#ifdef __x86_64__
#define WITH_WIDE_VECTORS __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define WITH_WIDE_VECTORS
#endif

static size_t word_count(const Job &job)
{
    return job.arrays * job.n * shoal_type_size(job.type) / sizeof(uint64_t);
}

WITH_WIDE_VECTORS static uint64_t combine(const uint64_t *words, size_t n)
{
    uint64_t combined = 0;
#pragma GCC unroll 8
    for (size_t i = 0; i < n; i++)
        combined ^= words[i];
    return combined;
}

WITH_WIDE_VECTORS static void invert(uint64_t *words, size_t n)
{
    for (size_t i = 0; i < n; i++)
        words[i] = ~words[i];
}

BENCH_EXPORT Outcome bench_sort_bare_read(const Job *job)
{
    [[maybe_unused]] const volatile uint64_t kept =
        combine(static_cast<const uint64_t *>(job->keys), word_count(*job));
    return Outcome::done;
}

BENCH_EXPORT Outcome bench_first_bare_read(const Job *job)
{
    return bench_sort_bare_read(job);
}

BENCH_EXPORT Outcome bench_select_bare_read(const Job *job)
{
    return bench_sort_bare_read(job);
}

BENCH_EXPORT Outcome bench_sort_bare_rewrite(const Job *job)
{
    invert(static_cast<uint64_t *>(job->keys), word_count(*job));
    return Outcome::done;
}
