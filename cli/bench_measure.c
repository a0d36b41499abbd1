#include "bench_measure.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "arguments.h"
#include "bench_device.h"
#include "clock.h"
#include "diagnostics.h"
#include "workload/reference.h"

/* A timing covers at least this many keys, in arrays that all differ: enough for the clock, and too
 * many for the branch predictor to learn. */
enum { BATCH_KEYS = 1 << 17 };

/* A trip to a device takes so long that a few of those arrays are enough. */
enum { MOST_DEVICE_ARRAYS = 16 };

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

static size_t arrays_for(const batch *keys, const bench_contender *contender)
{
    const bool travels = contender->device != NULL && contender->device->queue != NULL;
    return travels && keys->arrays > MOST_DEVICE_ARRAYS ? MOST_DEVICE_ARRAYS : keys->arrays;
}

/* qsort need not be stable, so its keys only have to compare equal to the reference's. */
static int verify(const batch *keys, const bench_contender *contender)
{
    const bench_case input = keys->input;
    const bool is_qsort = contender->device == NULL;
    workload_comparator *compare = workload_comparator_for(input.type, keys->options->flags);
    const size_t size = shoal_type_size(input.type);
    const size_t count = arrays_for(keys, contender) * input.n;
    for (size_t i = 0; i < count; i++) {
        const unsigned char *actual = keys->work + i * size;
        const unsigned char *expected = keys->expected + i * size;
        if ((is_qsort ? compare(actual, expected) : memcmp(actual, expected, size)) != 0)
            return fail(EXIT_VERDICT,
                        "%s on %s put a wrong key at position %zu of %zu (%s, %s, seed %" PRIu64
                        ")",
                        is_qsort ? "qsort" : algorithm_name(contender->algorithm),
                        is_qsort ? "cpu" : contender->device->selector, i % input.n, input.n,
                        shoal_type_name(input.type), workload_distribution_name(input.distribution),
                        keys->seed);
    }
    return EXIT_DONE;
}

static shoal_options options_for(const batch *keys, const bench_contender *contender)
{
    shoal_options options = *keys->options;
    options.algorithm = contender->algorithm;
    /* The CPU is timed as most callers reach it. */
    if (contender->device != NULL && strcmp(contender->device->selector, "cpu") != 0)
        options.device = contender->device->handle;
    return options;
}

static int time_whole(const batch *keys, const bench_contender *contender, bench_times *times)
{
    const bench_case input = keys->input;
    const shoal_options options = options_for(keys, contender);
    workload_comparator *compare = workload_comparator_for(input.type, options.flags);
    const size_t size = shoal_type_size(input.type), arrays = arrays_for(keys, contender);
    memcpy(keys->work, keys->unsorted, arrays * keys->array_bytes);

    shoal_status status = SHOAL_OK;
    const double start = host_seconds();
    for (size_t i = 0; i < arrays && status == SHOAL_OK; i++) {
        unsigned char *array = keys->work + i * keys->array_bytes;
        if (contender->device == NULL)
            qsort(array, input.n, size, compare);
        else
            status = shoal_sort(array, input.n, input.type, &options);
    }
    times->whole = (host_seconds() - start) * 1e9 / (double)(arrays * input.n);
    return status == SHOAL_OK ? verify(keys, contender) : exit_code_of(status);
}

static int time_steps(const batch *keys, const bench_contender *contender, bench_times *times)
{
    const bench_case input = keys->input;
    const bench_device *device = contender->device;
    times->kernel = times->transfer = NAN;
    if (device == NULL || device->queue == NULL ||
        keys->array_bytes > shoal_device_describe(device->handle)->max_buffer)
        return EXIT_DONE;
    const shoal_options options = options_for(keys, contender);
    const size_t arrays = arrays_for(keys, contender);
    memcpy(keys->work, keys->unsorted, arrays * keys->array_bytes);

    shoal_status status = SHOAL_OK;
    bench_times seconds = {0};
    for (size_t i = 0; i < arrays && status == SHOAL_OK; i++)
        status = bench_sort_in_steps(device, keys->work + i * keys->array_bytes, input.n,
                                     input.type, &options, &seconds);
    if (status == SHOAL_ERROR_MEMORY) /* the whole call has sorted them in pieces */
        return EXIT_DONE;
    times->kernel = seconds.kernel * 1e9 / (double)(arrays * input.n);
    times->transfer = seconds.transfer * 1e9 / (double)(arrays * input.n);
    return status == SHOAL_OK ? verify(keys, contender) : exit_code_of(status);
}

static int time_contender(const batch *keys, const bench_contender *contender, bench_times *times)
{
    const int code = time_whole(keys, contender, times);
    return code == EXIT_DONE ? time_steps(keys, contender, times) : code;
}

static double median(double *samples, size_t count)
{
    qsort(samples, count, sizeof *samples, workload_comparator_for(SHOAL_F64, 0));
    return (samples[(count - 1) / 2] + samples[count / 2]) / 2;
}

static bench_times median_times(const bench_times *samples, size_t count)
{
    double whole[BENCH_MAX_REPEATS], kernel[BENCH_MAX_REPEATS], transfer[BENCH_MAX_REPEATS];
    for (size_t i = 0; i < count; i++) {
        whole[i] = samples[i].whole;
        kernel[i] = samples[i].kernel;
        transfer[i] = samples[i].transfer;
    }
    return (bench_times){median(whole, count), median(kernel, count), median(transfer, count)};
}

/* `samples` has a row of repeats for each contender. */
static int time_repeats(batch *keys, const bench_settings *settings, bench_contender *contenders,
                        size_t count, bench_times *samples)
{
    for (size_t repeat = 0; repeat < settings->repeats; repeat++) {
        int code = prepare(keys, settings->seed + repeat);
        /* They take turns at going first. */
        for (size_t turn = 0; turn < count && code == EXIT_DONE; turn++) {
            const size_t who = (repeat + turn) % count;
            bench_times *sample = &samples[who * settings->repeats + repeat];
            /* A device's first sort compiles and allocates. */
            if (repeat == 0 && options_for(keys, &contenders[who]).device != NULL)
                code = time_contender(keys, &contenders[who], sample);
            if (code == EXIT_DONE)
                code = time_contender(keys, &contenders[who], sample);
        }
        if (code != EXIT_DONE)
            return code;
    }
    for (size_t who = 0; who < count; who++)
        contenders[who].times = median_times(samples + who * settings->repeats, settings->repeats);
    return EXIT_DONE;
}

int bench_measure(const bench_settings *settings, bench_case input, bench_contender *contenders,
                  size_t count)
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
    bench_times *samples = calloc(count * settings->repeats, sizeof *samples);
    const int code =
        keys.unsorted != NULL && keys.expected != NULL && keys.work != NULL && samples != NULL
            ? time_repeats(&keys, settings, contenders, count, samples)
            : fail_memory(input);
    free(samples);
    free(keys.unsorted);
    free(keys.expected);
    free(keys.work);
    return code;
}
