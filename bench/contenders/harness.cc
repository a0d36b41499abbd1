// The clock, the inputs and facts about the build, for the driver.
#include "job.h"

#include "workload/generate.h"

#include <chrono>

BENCH_EXPORT Outcome bench_time(Outcome (*contender)(const Job *), const Job *job, double *seconds)
{
    const auto start = std::chrono::steady_clock::now();
    const Outcome outcome = contender(job);
    *seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    return outcome;
}

BENCH_EXPORT void bench_generate(const Job *job, workload_distribution distribution, uint64_t seed)
{
    workload_generate_many(job->keys, job->arrays, job->n, job->type, distribution, seed);
}

BENCH_EXPORT const char *bench_distribution_name(int distribution)
{
    return distribution < WORKLOAD_DISTRIBUTION_COUNT
               ? workload_distribution_name(static_cast<workload_distribution>(distribution))
               : nullptr;
}

BENCH_EXPORT const char *bench_isa()
{
    return shoal_isa();
}

BENCH_EXPORT uint32_t bench_default_threads()
{
    return shoal_default_threads();
}

// What is wrong with SHOAL_ISA or SHOAL_THREADS, or nullptr.
BENCH_EXPORT const char *bench_environment_error()
{
    return shoal_environment_status() == SHOAL_OK ? nullptr : shoal_last_error();
}

BENCH_EXPORT const char *bench_compiler()
{
    return COMPILER;
}
