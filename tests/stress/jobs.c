#include "stress/jobs.h"

#include <stdlib.h>
#include <string.h>

#include "workload/reference.h"

bool is_slow(void)
{
    return getenv("SHOAL_TEST_SLOW") != NULL;
}

static void *take(size_t bytes)
{
    void *memory = malloc(bytes);
    if (!memory)
        abort();
    return memory;
}

workspace make_workspace(const char *selector, shoal_type type, workload_distribution distribution,
                         size_t n)
{
    size_t size = shoal_type_size(type);
    workspace space = {selector,
                       .type = type,
                       .n = n,
                       .bytes = n * size,
                       .input = take(n * size),
                       .sorted = take(n * size),
                       .order = take(n * sizeof(uint32_t)),
                       .keys = take(n * size),
                       .records = take(n * RECORD_BYTES),
                       .indices = take(n * sizeof(uint32_t))};
    size_t *order = take(n * sizeof *order);
    workload_generate(space.input, n, type, distribution, n);
    assert_true(workload_reference_argsort(space.input, n, type, 0, order));
    for (size_t i = 0; i < n; i++) {
        space.order[i] = (uint32_t)order[i];
        memcpy(space.sorted + i * size, space.input + order[i] * size, size);
    }
    free(order);
    return space;
}

void free_workspace(workspace *space)
{
    void *parts[] = {space->input, space->sorted,  space->order,
                     space->keys,  space->records, space->indices};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        free(parts[i]);
}

const named_job all_jobs[JOB_COUNT] = {
    {"sort_with_each_algorithm", sort_with_each_algorithm},
    {"sort_in_other_ways", sort_in_other_ways},
    {"sort_buffers", sort_buffers},
    {"launch_kernels", launch_kernels},
    {"build_wrong_source", build_wrong_source},
    {"profile_kernels", profile_kernels},
    {"check_kernel", check_kernel},
    {"tune_kernel", tune_kernel},
    {"tune_values", tune_values},
};

void expect_success(job *run, workspace *space)
{
    if (run(space) != SHOAL_OK)
        fail_msg("%s", shoal_last_error());
}

void run_all_jobs(workspace *space)
{
    for (size_t i = 0; i < JOB_COUNT; i++)
        expect_success(all_jobs[i].run, space);
}

void run_all_jobs_once(void)
{
    workspace space = make_workspace("cpu", SHOAL_U32, WORKLOAD_RANDOM_BITS, 1 << 16);
    run_all_jobs(&space);
    free_workspace(&space);
}
