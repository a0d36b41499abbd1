#include "bench_measure.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "diagnostics.h"
#include "workload/reference.h"

/* A timing covers at least this many keys, in arrays that all differ: enough for the clock, and too
 * many for the branch predictor to learn. */
enum { BATCH_KEYS = 1 << 17 };

/* One repeat's arrays. Each buffer holds `arrays` arrays of `input.n` keys. */
typedef struct batch {
    bench_case input;
    const shoal_options *options;
    size_t arrays;
    size_t array_bytes;
    uint64_t seed;
    unsigned char *unsorted;
    unsigned char *expected;
    unsigned char *work;
} batch;

static double nanoseconds_since(struct timespec start)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)(now.tv_sec - start.tv_sec) * 1e9 + (double)(now.tv_nsec - start.tv_nsec);
}

static int fail_memory(bench_case input)
{
    return fail(EXIT_SYSTEM, "not enough memory to time and verify %zu %s keys", input.n,
                shoal_type_name(input.type));
}

static int prepare(batch *keys, uint64_t seed)
{
    const bench_case input = keys->input;
    keys->seed = seed;
    workload_generate_many(keys->unsorted, keys->arrays, input.n, input.type, input.distribution,
                           seed);
    memcpy(keys->expected, keys->unsorted, keys->arrays * keys->array_bytes);
    for (size_t i = 0; i < keys->arrays; i++) {
        if (!workload_reference_sort(keys->expected + i * keys->array_bytes, input.n, input.type,
                                     keys->options->flags))
            return fail_memory(input);
    }
    return EXIT_DONE;
}

/* qsort need not be stable, so its keys only have to compare equal to the reference's. */
static int verify(const batch *keys, bool is_qsort)
{
    const bench_case input = keys->input;
    workload_comparator *compare = workload_comparator_for(input.type, keys->options->flags);
    const size_t size = shoal_type_size(input.type);
    for (size_t i = 0; i < keys->arrays * input.n; i++) {
        const unsigned char *actual = keys->work + i * size;
        const unsigned char *expected = keys->expected + i * size;
        if ((is_qsort ? compare(actual, expected) : memcmp(actual, expected, size)) != 0)
            return fail(EXIT_VERDICT,
                        "%s put a wrong key at position %zu of %zu (%s, %s, seed %" PRIu64 ")",
                        is_qsort ? "qsort" : "shoal", i % input.n, input.n,
                        shoal_type_name(input.type), workload_distribution_name(input.distribution),
                        keys->seed);
    }
    return EXIT_DONE;
}

static int time_sort(const batch *keys, bool is_qsort, double *per_key)
{
    const bench_case input = keys->input;
    workload_comparator *compare = workload_comparator_for(input.type, keys->options->flags);
    const size_t size = shoal_type_size(input.type);
    memcpy(keys->work, keys->unsorted, keys->arrays * keys->array_bytes);

    shoal_status status = SHOAL_OK;
    struct timespec start;
    clock_gettime(CLOCK_MONOTONIC, &start);
    for (size_t i = 0; i < keys->arrays && status == SHOAL_OK; i++) {
        unsigned char *array = keys->work + i * keys->array_bytes;
        if (is_qsort)
            qsort(array, input.n, size, compare);
        else
            status = shoal_sort(array, input.n, input.type, keys->options);
    }
    *per_key = nanoseconds_since(start) / (double)(keys->arrays * input.n);
    return status == SHOAL_OK ? verify(keys, is_qsort) : exit_code_of(status);
}

static double median(double *samples, size_t count)
{
    qsort(samples, count, sizeof *samples, workload_comparator_for(SHOAL_F64, 0));
    return (samples[(count - 1) / 2] + samples[count / 2]) / 2;
}

static int time_repeats(batch *keys, const bench_settings *settings, bench_times *times)
{
    double shoal_samples[BENCH_MAX_REPEATS];
    double qsort_samples[BENCH_MAX_REPEATS];
    for (size_t repeat = 0; repeat < settings->repeats; repeat++) {
        int code = prepare(keys, settings->seed + repeat);
        /* The two take turns at going first. */
        for (size_t turn = 0; turn < 2 && code == EXIT_DONE; turn++) {
            const bool is_qsort = (repeat + turn) % 2 == 1;
            code = time_sort(keys, is_qsort, (is_qsort ? qsort_samples : shoal_samples) + repeat);
        }
        if (code != EXIT_DONE)
            return code;
    }
    times->shoal = median(shoal_samples, settings->repeats);
    times->qsort = median(qsort_samples, settings->repeats);
    return EXIT_DONE;
}

int bench_measure(const bench_settings *settings, bench_case input, bench_times *times)
{
    batch keys = {
        .input = input,
        .options = &settings->options,
        .arrays = (BATCH_KEYS + input.n - 1) / input.n,
        .array_bytes = input.n * shoal_type_size(input.type),
    };
    keys.unsorted = calloc(keys.arrays, keys.array_bytes);
    keys.expected = calloc(keys.arrays, keys.array_bytes);
    keys.work = calloc(keys.arrays, keys.array_bytes);
    const int code = keys.unsorted != NULL && keys.expected != NULL && keys.work != NULL
                         ? time_repeats(&keys, settings, times)
                         : fail_memory(input);
    free(keys.unsorted);
    free(keys.expected);
    free(keys.work);
    return code;
}
