#include "bench_run.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "diagnostics.h"

static const bench_device plain_cpu = {.selector = "cpu"};

typedef struct run {
    bench_plan *plan;
    bench_contender
        *contenders; /* those asked for, qsort, and the baseline if it isn't among them */
    size_t asked, count;
    size_t baseline; /* the CPU's default sort, where some device has it to overtake */
    bench_crossover *crossovers;
    size_t crossover_count;
} run;

static void line_up(run *all)
{
    const bench_plan *plan = all->plan;
    bool needs_baseline = false;
    all->baseline = all->asked + 1;
    for (size_t i = 0; i < all->asked; i++) {
        const bench_device *device = &plan->devices.items[i / plan->algorithms.length];
        const uint32_t algorithm = (uint32_t)plan->algorithms.items[i % plan->algorithms.length];
        all->contenders[i] = (bench_contender){.device = device, .algorithm = algorithm};
        needs_baseline |= device->queue != NULL;
        if (strcmp(device->selector, plain_cpu.selector) == 0 && algorithm == SHOAL_ALGORITHM_AUTO)
            all->baseline = i;
    }
    all->count = all->asked;
    all->contenders[all->count++] = (bench_contender){.device = NULL};
    if (needs_baseline && all->baseline == all->count)
        all->contenders[all->count++] = (bench_contender){.device = &plain_cpu};
}

/* Starts from the times at the largest size, and halves it for as long as the device wins. */
static int find_crossover(run *all, bench_case largest, const bench_contender *contender)
{
    bench_crossover found = {largest, contender, 0};
    bench_contender race[] = {*contender, all->contenders[all->baseline]};
    for (bench_case input = largest; race[0].times.whole < race[1].times.whole;) {
        found.n = input.n;
        input.n /= 2;
        if (input.n == 0)
            break;
        const int code = bench_measure(&all->plan->settings, input, race, 2);
        if (code != EXIT_DONE)
            return code;
    }
    all->crossovers[all->crossover_count++] = found;
    return EXIT_DONE;
}

static int measure_case(run *all, bench_case input, bool is_largest)
{
    /* Shows what there is so far. The command's caller reports a failure to write. */
    if (fflush(stdout) != 0)
        return EXIT_SYSTEM;
    int code = bench_measure(&all->plan->settings, input, all->contenders, all->count);
    for (size_t i = 0; i < all->asked && code == EXIT_DONE; i++)
        bench_report_result(&all->plan->report, input, &all->contenders[i],
                            all->contenders[all->asked].times.whole);
    for (size_t i = 0; is_largest && i < all->asked && code == EXIT_DONE; i++) {
        if (all->contenders[i].device->queue != NULL)
            code = find_crossover(all, input, &all->contenders[i]);
    }
    return code;
}

static size_t index_of_largest(const bench_list *list)
{
    size_t largest = 0;
    for (size_t i = 1; i < list->length; i++)
        largest = list->items[i] > list->items[largest] ? i : largest;
    return largest;
}

static int measure_cases(run *all)
{
    const bench_plan *plan = all->plan;
    const size_t per_size = plan->distributions.length;
    const size_t per_type = plan->sizes.length * per_size;
    int code = EXIT_DONE;
    for (size_t i = 0; i < plan->types.length * per_type && code == EXIT_DONE; i++) {
        const size_t size_index = i % per_type / per_size;
        const bench_case input = {
            .type = (shoal_type)plan->types.items[i / per_type],
            .n = (size_t)plan->sizes.items[size_index],
            .distribution = (workload_distribution)plan->distributions.items[i % per_size],
        };
        code = measure_case(all, input, size_index == index_of_largest(&plan->sizes));
    }
    return code;
}

int bench_run(bench_plan *plan)
{
    run all = {.plan = plan, .asked = plan->devices.count * plan->algorithms.length};
    all.contenders = calloc(all.asked + 2, sizeof *all.contenders);
    all.crossovers =
        calloc(all.asked * plan->types.length * plan->distributions.length, sizeof *all.crossovers);
    int code = EXIT_DONE;
    if (all.contenders != NULL && all.crossovers != NULL) {
        line_up(&all);
        bench_report_begin(&plan->report, &plan->settings, &plan->devices);
        code = measure_cases(&all);
        bench_report_end(&plan->report, all.crossovers, all.crossover_count, code == EXIT_DONE);
    } else {
        code = fail(EXIT_SYSTEM, "not enough memory");
    }
    free(all.crossovers);
    free(all.contenders);
    return code;
}
