/* Each algorithm's parameters are searched as any work is, on random keys. The crossovers are then
 * measured with the best of them. */
#include "tune/sorts.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include <shoal/sort.h>

#include "base/arithmetic.h"
#include "device/backend.h"
#include "device_sort/parameters.h"
#include "tune/candidates.h"
#include "tune/crossover.h"
#include "tune/tune.h"

/* Each step's share of the budget that the earlier ones left. */
#define RADIX_SHARE 0.4
#define BITONIC_SHARE 0.6
#define RADIX_FROM_SHARE 0.5

enum { BITONIC_DIVISOR = 16 /* the network is for fewer keys than the radix sort */ };

typedef struct full_report {
    shoal_tune_sort_report shown; /* first, since releasing it frees the whole */
    shoal_tune_report *radix, *bitonic;
    shoal_tune_sort_timing radix_timings[SHOAL_MOST_TIMINGS], device_timings[SHOAL_MOST_TIMINGS];
} full_report;

enum { KEYS, VALUES, ARRAYS };

typedef struct bench {
    shoal_queue *queue;
    const shoal_tune_options *options;
    double end;
    bool is_cancelled;
    const shoal_tune_report *latest;
    shoal_sort_task task;
    shoal_sort_class kind;
    shoal_sort_parameters parameters;
    size_t arrays, sizes[ARRAYS]; /* of one element */
    char *unsorted[ARRAYS], *work[ARRAYS];
    shoal_tune_buffer buffers[ARRAYS];
    size_t sweep_count; /* this and the rest are of the search in progress */
    shoal_sort_parameter swept[SHOAL_SORT_PARAMETER_COUNT];
    shoal_sweep sweeps[SHOAL_SORT_PARAMETER_COUNT];
    int64_t values[SHOAL_SORT_PARAMETER_COUNT][SHOAL_MOST_CANDIDATES];
} bench;

void shoal_tune_sort_report_release(shoal_tune_sort_report *report)
{
    full_report *full = (full_report *)report;
    if (full) {
        shoal_tune_report_release(full->radix);
        shoal_tune_report_release(full->bitonic);
    }
    free(full);
}

static shoal_status make_arrays(bench *table, size_t n)
{
    uint64_t random = 0;
    for (size_t i = 0; i < table->arrays; i++) {
        size_t bytes = n * table->sizes[i];
        char *both = table->unsorted[i] = malloc(2 * bytes);
        if (!both)
            return shoal_fail(SHOAL_ERROR_MEMORY, "no memory for %zu keys to tune with", n);
        table->work[i] = both + bytes;
        for (size_t at = 0; at < bytes; at++)
            both[at] = (char)shoal_draw_below(&random, UCHAR_MAX + 1);
    }
    return SHOAL_OK;
}

static shoal_status make_buffers(bench *table, size_t n)
{
    for (size_t i = 0; i < table->arrays; i++) {
        shoal_buffer_release(table->buffers[i].buffer);
        RETURN_IF_FAILED(shoal_buffer_create(table->queue->device, n * table->sizes[i],
                                             SHOAL_MEMORY_DEVICE, table->unsorted[i],
                                             &table->buffers[i].buffer));
    }
    return SHOAL_OK;
}

static shoal_status launch(const bench *table, const shoal_sort_parameters *parameters)
{
    return shoal_launch_sort(table->queue, &table->task,
                             (shoal_place){table->buffers[KEYS].buffer, 0},
                             (shoal_place){table->buffers[VALUES].buffer, 0}, parameters);
}

static shoal_sort_parameters with_values(const bench *table, const int64_t *values)
{
    shoal_sort_parameters parameters = table->parameters;
    for (size_t i = 0; i < table->sweep_count; i++)
        parameters.values[table->swept[i]] = values[i];
    return parameters;
}

static shoal_status run_trial(shoal_trial *trial, void *context)
{
    shoal_sort_parameters parameters = with_values(context, trial->values);
    return launch(context, &parameters);
}

static bool report_progress(const shoal_tune_report *so_far, void *context)
{
    bench *table = context;
    shoal_progress_function *progress = table->options->progress;
    table->is_cancelled |= progress && !progress(so_far, table->options->context);
    return !table->is_cancelled;
}

/* Whether the value fits the device beside any values of the other sweeps. */
static bool may_fit(const bench *table, shoal_sort_parameter parameter, int64_t value)
{
    for (size_t number = 0, rest = 0; rest == 0; number++) {
        shoal_sort_parameters tried = table->parameters;
        rest = number;
        for (size_t i = 0; i < table->sweep_count; i++) {
            const shoal_sort_parameter_facts *facts = &shoal_sort_parameter_list[table->swept[i]];
            tried.values[table->swept[i]] = facts->candidates[rest % facts->candidate_count];
            rest /= facts->candidate_count;
        }
        tried.values[parameter] = value;
        if (shoal_sort_parameters_fit(&table->queue->device->info, table->kind, &tried))
            return true;
    }
    return false;
}

static void list_sweeps(bench *table, int64_t *reference)
{
    table->sweep_count = 0;
    for (shoal_sort_parameter each = 0; each < SHOAL_SORT_PARAMETER_COUNT; each++)
        if (shoal_sort_parameter_list[each].algorithm == table->task.algorithm)
            table->swept[table->sweep_count++] = each;
    for (size_t i = 0; i < table->sweep_count; i++) {
        const shoal_sort_parameter_facts *facts = &shoal_sort_parameter_list[table->swept[i]];
        size_t count = 0;
        reference[i] = table->parameters.values[table->swept[i]];
        for (size_t j = 0; j < facts->candidate_count; j++)
            if (facts->candidates[j] == reference[i] ||
                may_fit(table, table->swept[i], facts->candidates[j]))
                table->values[i][count++] = facts->candidates[j];
        table->sweeps[i] = (shoal_sweep){facts->name, table->values[i], count};
    }
}

static double share_of_rest(const bench *table, double share)
{
    const double hardly_any = 1e-9; /* 0 would ask for the default */
    double rest = table->end - shoal_host_seconds();
    return rest > 0 && !table->is_cancelled ? share * rest : hardly_any;
}

static shoal_status search_parameters(bench *table, shoal_algorithm algorithm, size_t n,
                                      double share, shoal_tune_report **report)
{
    table->task.algorithm = algorithm;
    table->task.n = n;
    int64_t reference[SHOAL_SORT_PARAMETER_COUNT];
    list_sweeps(table, reference);
    RETURN_IF_FAILED(make_buffers(table, n));
    RETURN_IF_FAILED(shoal_tune_work(
        table->queue, run_trial, table,
        SHOAL_TUNE_OPTIONS(.sweeps = table->sweeps, .sweep_count = table->sweep_count,
                           .reference = reference, .buffers = table->buffers,
                           .buffer_count = table->arrays, .budget = share_of_rest(table, share),
                           .progress = report_progress, .context = table),
        report));
    table->parameters = with_values(table, (*report)->best->values);
    table->latest = *report;
    return SHOAL_OK;
}

static shoal_status time_algorithm(void *context, uint64_t n, bool is_radix, double *seconds)
{
    bench *table = context;
    table->task.algorithm = is_radix ? SHOAL_ALGORITHM_RADIX : SHOAL_ALGORITHM_BITONIC;
    table->task.n = n;
    for (size_t i = 0; i < table->arrays; i++)
        RETURN_IF_FAILED(shoal_buffer_write(table->queue, table->buffers[i].buffer, 0,
                                            table->unsorted[i], n * table->sizes[i]));
    RETURN_IF_FAILED(shoal_queue_wait(table->queue));
    double start = shoal_host_seconds();
    RETURN_IF_FAILED(launch(table, &table->parameters));
    RETURN_IF_FAILED(shoal_queue_wait(table->queue));
    *seconds = shoal_host_seconds() - start;
    return SHOAL_OK;
}

static shoal_status time_host_call(void *context, uint64_t n, bool is_on_device, double *seconds)
{
    bench *table = context;
    for (size_t i = 0; i < table->arrays; i++)
        memcpy(table->work[i], table->unsorted[i], n * table->sizes[i]);
    shoal_options options = SHOAL_OPTIONS_INIT;
    options.device = is_on_device ? table->queue->device : NULL;
    double start = shoal_host_seconds();
    shoal_status status =
        table->kind.has_items
            ? shoal_sort_pairs(table->work[KEYS], n, table->task.type, table->work[VALUES],
                               table->sizes[VALUES], &options)
            : shoal_sort(table->work[KEYS], n, table->task.type, &options);
    *seconds = shoal_host_seconds() - start;
    return status;
}

static bool goes_on(void *context)
{
    return report_progress(((bench *)context)->latest, context);
}

static shoal_status find_radix_from(bench *table, full_report *report)
{
    shoal_tune_sort_report *shown = &report->shown;
    shoal_crossover_plan plan = {shown->n,       share_of_rest(table, RADIX_FROM_SHARE),
                                 time_algorithm, shoal_host_clock,
                                 goes_on,        table};
    size_t first = 0;
    RETURN_IF_FAILED(make_buffers(table, shown->n));
    RETURN_IF_FAILED(
        shoal_find_crossover(&plan, report->radix_timings, &shown->radix_timing_count, &first));
    /* The network's time steps up just past each power of two. Beyond what was timed it can only
     * fall further behind, and below that the default stands. */
    uint64_t usual = (uint64_t)table->parameters.values[SHOAL_RADIX_FROM];
    uint64_t from =
        (first < shown->radix_timing_count ? report->radix_timings[first].n / 2 : shown->n) + 1;
    shown->radix_from = first == 0 ? min_size(from, usual) : from;
    table->parameters.values[SHOAL_RADIX_FROM] = (int64_t)shown->radix_from;
    return SHOAL_OK;
}

static shoal_status find_device_from(bench *table, full_report *report)
{
    shoal_tune_sort_report *shown = &report->shown;
    shoal_crossover_plan plan = {
        shown->n, share_of_rest(table, 1), time_host_call, shoal_host_clock, goes_on, table};
    size_t first = 0;
    RETURN_IF_FAILED(
        shoal_find_crossover(&plan, report->device_timings, &shown->device_timing_count, &first));
    bool is_conclusive =
        shown->n >= SHOAL_GPU_TUNING_KEYS || table->queue->device->info.kind == SHOAL_DEVICE_CPU;
    shown->device_from = first < shown->device_timing_count ? report->device_timings[first].n
                         : is_conclusive                    ? UINT64_MAX
                                                            : 0;
    table->parameters.values[SHOAL_DEVICE_FROM] =
        (int64_t)min_size(shown->device_from, SHOAL_NEVER);
    return SHOAL_OK;
}

static bool save(const bench *table)
{
    return !(table->options->flags & SHOAL_TUNE_NO_SAVE) && !table->is_cancelled &&
           shoal_save_sort_parameters(&table->queue->device->info, table->kind, &table->parameters);
}

static shoal_status run_steps(bench *table, full_report *report)
{
    shoal_tune_sort_report *shown = &report->shown;
    RETURN_IF_FAILED(make_arrays(table, shown->n));
    RETURN_IF_FAILED(
        search_parameters(table, SHOAL_ALGORITHM_RADIX, shown->n, RADIX_SHARE, &report->radix));
    RETURN_IF_FAILED(search_parameters(table, SHOAL_ALGORITHM_BITONIC, shown->bitonic_n,
                                       BITONIC_SHARE, &report->bitonic));
    shown->radix = report->radix;
    shown->bitonic = report->bitonic;
    RETURN_IF_FAILED(find_radix_from(table, report));
    /* The calls on host memory that are timed next go by what is saved. */
    save(table);
    RETURN_IF_FAILED(find_device_from(table, report));
    shown->is_saved = save(table);
    return SHOAL_OK;
}

static void end_bench(bench *table)
{
    shoal_queue_release(table->queue);
    for (size_t i = 0; i < ARRAYS; i++) {
        shoal_buffer_release(table->buffers[i].buffer);
        free(table->unsorted[i]);
    }
}

shoal_status shoal_tune_device_sorts(shoal_device *device, shoal_type type, size_t value_size,
                                     size_t n, const shoal_tune_options *options,
                                     shoal_tune_sort_report **report)
{
    full_report *made = calloc(1, sizeof *made);
    if (!made)
        return shoal_fail(SHOAL_ERROR_MEMORY, "no memory for a report of tuning");
    made->shown = (shoal_tune_sort_report){.n = n,
                                           .bitonic_n = max_size(n / BITONIC_DIVISOR, 2),
                                           .radix_timings = made->radix_timings,
                                           .device_timings = made->device_timings};
    shoal_sort_class kind = {shoal_type_size(type), value_size > 0};
    bench table = {
        .options = options,
        .end =
            shoal_host_seconds() + (options->budget > 0 ? options->budget : SHOAL_DEFAULT_BUDGET),
        .task = {.operation = value_size ? SHOAL_OPERATION_SORT_PAIRS : SHOAL_OPERATION_SORT,
                 .type = type,
                 .item_bytes = value_size},
        .kind = kind,
        .parameters = shoal_default_sort_parameters(&device->info, kind),
        .arrays = value_size ? ARRAYS : 1,
        .sizes = {kind.key_bytes, value_size},
    };
    shoal_status status = shoal_queue_create(device, &table.queue);
    if (status == SHOAL_OK)
        status = run_steps(&table, made);
    end_bench(&table);
    if (status == SHOAL_OK && report)
        *report = &made->shown;
    else
        shoal_tune_sort_report_release(&made->shown);
    return status;
}
