/* shoal_tune_launch on the kernels of ../kernels/, with the usual values. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sweep.h"

#define BUDGET 8.0

enum { N = 1 << 21, BINS = 256, MOST_THREADS = 1024 /* of reduce_each's array */ };
enum { MOST_CANDIDATES = (SHOAL_MAX_USUAL_VALUES + 1) * SHOAL_MAX_USUAL_VALUES };

extern const char kernels_source[];

typedef struct kernel_case {
    const char *name;
    bool by_items;
    shoal_queue *queue;
    shoal_program *program;
    shoal_buffer *input, *output;
    uint32_t expected[BINS];
    size_t output_bytes;
    int64_t candidates[MOST_CANDIDATES][2]; /* a block and a grid */
} kernel_case;

static shoal_launch_size size_of(const kernel_case *test, const int64_t values[2])
{
    return *SHOAL_LAUNCH_SIZE(.block = {(uint32_t)values[0]}, .items = test->by_items ? N : 0,
                              .grid = {test->by_items ? 0 : (uint32_t)values[1]});
}

static double time_candidate(void *context, size_t index)
{
    kernel_case *test = context;
    shoal_launch_size size = size_of(test, test->candidates[index]);
    shoal_mark *start = NULL;
    must(shoal_buffer_fill(test->queue, test->output, 0, 0, test->output_bytes));
    must(shoal_queue_wait(test->queue));
    must(shoal_queue_mark(test->queue, &start));
    must(shoal_launch(test->queue, test->program, test->name, &size,
                      SHOAL_ARGUMENTS(test->input, test->output, N)));
    double seconds = seconds_since(test->queue, start);
    verify(test->queue, test->output, test->expected, test->output_bytes);
    return seconds;
}

static void name_candidate(void *context, size_t index, char text[NAME_BYTES])
{
    const kernel_case *test = context;
    const int64_t *values = test->candidates[index];
    int used = values[0] ? snprintf(text, NAME_BYTES, "block %d", (int)values[0])
                         : snprintf(text, NAME_BYTES, "default block");
    if (!test->by_items)
        (void)snprintf(text + used, NAME_BYTES - (size_t)used, ", grid %d", (int)values[1]);
}

/* Both start with the untuned value: an open block, and one block. */
static void list_sweeps(const shoal_device *device, const kernel_case *test,
                        int64_t values[2][SHOAL_MAX_USUAL_VALUES + 1], shoal_sweep sweeps[2])
{
    values[0][0] = 0;
    size_t blocks = 1 + shoal_tune_usual_values(device, "block", &values[0][1]);
    while (values[0][blocks - 1] > MOST_THREADS)
        blocks--;
    size_t grids = shoal_tune_usual_values(device, "grid", values[1]);
    sweeps[0] = (shoal_sweep){"block", values[0], blocks};
    sweeps[1] = (shoal_sweep){"grid", values[1], test->by_items ? 1 : grids};
}

static bool judge_kernel(shoal_device *device, kernel_case *test)
{
    int64_t values[2][SHOAL_MAX_USUAL_VALUES + 1];
    shoal_sweep sweeps[2];
    list_sweeps(device, test, values, sweeps);
    shoal_launch_size open = size_of(test, (int64_t[]){0, 1});
    open.flags = test->by_items ? 0 : SHOAL_LAUNCH_ANY_GRID;
    shoal_tune_report *report = NULL;
    must(shoal_buffer_fill(test->queue, test->output, 0, 0, BINS * sizeof(uint32_t)));
    must(shoal_tune_launch(test->queue, test->program, test->name, &open,
                           SHOAL_ARGUMENTS(test->input, test->output, N),
                           SHOAL_TUNE_OPTIONS(.flags = SHOAL_TUNE_NO_SAVE, .budget = BUDGET,
                                              .sweeps = sweeps, .sweep_count = 2 - test->by_items,
                                              .reference = (int64_t[]){0, 1}),
                           &report));
    contest entry = {test->name,
                     shoal_device_describe(device)->selector,
                     0,
                     0,
                     report,
                     time_candidate,
                     name_candidate,
                     test};
    for (size_t i = 0; i < sweeps[0].count * sweeps[1].count; i++) {
        int64_t *candidate = test->candidates[entry.count++];
        candidate[0] = values[0][i / sweeps[1].count];
        candidate[1] = values[1][i % sweeps[1].count];
        if (memcmp(candidate, report->best->values, report->sweep_count * sizeof *candidate) == 0)
            entry.pick = i;
    }
    bool is_met = judge(&entry);
    shoal_tune_report_release(report);
    return is_met;
}

int judge_kernels(shoal_device *device)
{
    static kernel_case test;
    uint32_t *words = random_words(N);
    must(shoal_queue_create(device, &test.queue));
    must(shoal_program_build(device, kernels_source, NULL, &test.program));
    must(shoal_buffer_create(device, N * sizeof *words, SHOAL_MEMORY_DEVICE, words, &test.input));
    must(
        shoal_buffer_create(device, sizeof test.expected, SHOAL_MEMORY_DEVICE, NULL, &test.output));

    static const char *const names[] = {"histogram", "reduce", "reduce_each"};
    int misses = 0;
    for (size_t kernel = 0; kernel < sizeof names / sizeof *names; kernel++) {
        bool counts = kernel == 0;
        test.name = names[kernel];
        test.by_items = kernel == 2;
        test.output_bytes = counts ? sizeof test.expected : sizeof test.expected[0];
        memset(test.expected, 0, sizeof test.expected);
        for (size_t i = 0; i < N; i++)
            test.expected[counts ? ((const uint8_t *)words)[i] : 0] += counts ? 1 : words[i];
        misses += !judge_kernel(device, &test);
    }
    free(words);
    shoal_buffer_release(test.input);
    shoal_buffer_release(test.output);
    shoal_program_release(test.program);
    shoal_queue_release(test.queue);
    return misses;
}
