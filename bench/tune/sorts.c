/* shoal_tune_sort on 32-bit keys. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "device_sort/parameters.h"
#include "sweep.h"

#define BUDGET 30.0 /* what `shoal tune sort` gives keys alone */

enum { MOST_CANDIDATES = 1024 };

static const shoal_sort_class keys_alone = {sizeof(uint32_t), false};

typedef struct sort_case {
    shoal_queue *queue;
    shoal_sort_task task;
    shoal_buffer *buffer;
    uint32_t *unsorted, *sorted;
    size_t count;
    shoal_sort_parameters candidates[MOST_CANDIDATES];
} sort_case;

static bool is_swept(const sort_case *test, size_t parameter)
{
    return shoal_sort_parameter_list[parameter].algorithm == test->task.algorithm;
}

static double time_once(sort_case *test, size_t index)
{
    shoal_mark *start = NULL;
    must(shoal_buffer_write(test->queue, test->buffer, 0, test->unsorted,
                            test->task.n * sizeof(uint32_t)));
    must(shoal_queue_wait(test->queue));
    must(shoal_queue_mark(test->queue, &start));
    must(shoal_launch_sort(test->queue, &test->task, (shoal_place){test->buffer, 0},
                           (shoal_place){NULL, 0}, &test->candidates[index]));
    return seconds_since(test->queue, start);
}

/* A device keeps only its latest programs, so the first run may have to load one. */
static double time_candidate(void *context, size_t index)
{
    sort_case *test = context;
    time_once(test, index);
    double seconds = time_once(test, index);
    verify(test->queue, test->buffer, test->sorted, test->task.n * sizeof(uint32_t));
    return seconds;
}

static void name_candidate(void *context, size_t index, char text[NAME_BYTES])
{
    const sort_case *test = context;
    text[0] = '\0';
    for (size_t i = 0, used = 0; i < SHOAL_SORT_PARAMETER_COUNT; i++, used = strlen(text))
        if (is_swept(test, i))
            (void)snprintf(text + used, NAME_BYTES - used, "%s%s %d", used ? ", " : "",
                           strchr(shoal_sort_parameter_list[i].name, '_') + 1,
                           (int)test->candidates[index].values[i]);
}

/* Returns its index. */
static size_t add_candidate(sort_case *test, const shoal_sort_parameters *parameters)
{
    size_t index = 0;
    while (index < test->count &&
           memcmp(&test->candidates[index], parameters, sizeof *parameters) != 0)
        index++;
    if (index == test->count)
        test->candidates[test->count++] = *parameters;
    return index;
}

/* Short of all, a CPU gets only blocks of one thread: the others are shaped for GPUs. */
static void list_candidates(const shoal_device_info *device, bool has_all, sort_case *test)
{
    shoal_sort_parameters each = shoal_default_sort_parameters(device, keys_alone);
    test->count = 0;
    add_candidate(test, &each);
    for (size_t number = 0, rest = 0; rest == 0 && test->count + 1 < MOST_CANDIDATES; number++) {
        rest = number;
        for (size_t i = 0; i < SHOAL_SORT_PARAMETER_COUNT; i++) {
            const shoal_sort_parameter_facts *facts = &shoal_sort_parameter_list[i];
            if (is_swept(test, i)) {
                each.values[i] = facts->candidates[rest % facts->candidate_count];
                rest /= facts->candidate_count;
            }
        }
        bool is_serial =
            each.values[SHOAL_RADIX_THREADS] == 1 && each.values[SHOAL_BITONIC_THREADS] == 1;
        if ((has_all || is_serial || device->kind != SHOAL_DEVICE_CPU) &&
            shoal_sort_parameters_fit(device, keys_alone, &each))
            add_candidate(test, &each);
    }
}

static bool judge_sort(const shoal_device_info *device, bool has_all, sort_case *test,
                       const shoal_tune_report *report)
{
    memcpy(test->sorted, test->unsorted, test->task.n * sizeof(uint32_t));
    must(shoal_sort(test->sorted, test->task.n, SHOAL_U32, NULL));
    list_candidates(device, has_all, test);
    shoal_sort_parameters pick = test->candidates[0];
    for (size_t i = 0, sweep = 0; i < SHOAL_SORT_PARAMETER_COUNT; i++)
        if (is_swept(test, i))
            pick.values[i] = report->best->values[sweep++];
    size_t picked = add_candidate(test, &pick);
    const char *work =
        test->task.algorithm == SHOAL_ALGORITHM_RADIX ? "radix sort" : "bitonic sort";
    return judge(&(contest){work, device->selector, test->count, picked, report, time_candidate,
                            name_candidate, test});
}

int judge_sorts(shoal_device *device, bool has_all)
{
    static sort_case test;
    shoal_tune_sort_report *report = NULL;
    must(shoal_tune_sort(device, SHOAL_U32, 0, 0,
                         SHOAL_TUNE_OPTIONS(.flags = SHOAL_TUNE_NO_SAVE, .budget = BUDGET),
                         &report));
    size_t bytes = report->n * sizeof(uint32_t);
    test.unsorted = random_words(report->n);
    test.sorted = allocate(bytes);
    must(shoal_queue_create(device, &test.queue));
    must(shoal_buffer_create(device, bytes, SHOAL_MEMORY_DEVICE, NULL, &test.buffer));

    int misses = 0;
    for (int is_bitonic = 0; is_bitonic < 2; is_bitonic++) {
        test.task = (shoal_sort_task){.operation = SHOAL_OPERATION_SORT,
                                      .type = SHOAL_U32,
                                      .n = is_bitonic ? report->bitonic_n : report->n,
                                      .algorithm = is_bitonic ? SHOAL_ALGORITHM_BITONIC
                                                              : SHOAL_ALGORITHM_RADIX};
        misses += !judge_sort(shoal_device_describe(device), has_all, &test,
                              is_bitonic ? report->bitonic : report->radix);
    }
    shoal_tune_sort_report_release(report);
    shoal_buffer_release(test.buffer);
    shoal_queue_release(test.queue);
    free(test.unsorted);
    free(test.sorted);
    return misses;
}
