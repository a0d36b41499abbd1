#include "profile_measure.h"

#include <stdlib.h>
#include <string.h>

#include "diagnostics.h"

enum { LEAST_COPY_BYTES = 1 << 20, MOST_COPY_BYTES = 1 << 27 };

typedef struct plan {
    measurements *found;
    void *landing; /* where the reads go */
    size_t steps;
} plan;

static size_t buffer_bytes(const kernel_value *value)
{
    return is_pointer(value->parameter) ? array_bytes(&value->array) : 0;
}

/* Every buffer is written, so that each round starts alike, and read unless it is const. */
static shoal_status queue_copies(plan *work, bool is_reading)
{
    const kernel_job *job = work->found->job;
    shoal_status status = SHOAL_OK;
    for (size_t i = 0; i < job->kernel->parameter_count && status == SHOAL_OK; i++) {
        const kernel_value *value = &job->values[i];
        const shoal_argument argument = job->arguments[i];
        const size_t bytes = buffer_bytes(value);
        if (bytes == 0 || (is_reading && (value->parameter->flags & SHOAL_PARAMETER_CONST)))
            continue;
        work->found->subjects[work->steps++] = value->parameter->name;
        status = is_reading ? shoal_buffer_read(job->queue, argument.as.buffer, argument.offset,
                                                work->landing, bytes)
                            : shoal_buffer_write(job->queue, argument.as.buffer, argument.offset,
                                                 value->array.data, bytes);
    }
    return status;
}

static int run_round(plan *work, timed_round *round)
{
    kernel_job *job = work->found->job;
    work->steps = 0;
    shoal_status status = shoal_profile_begin(job->queue);
    if (status == SHOAL_OK)
        status = queue_copies(work, false);
    const size_t launch = work->steps++;
    work->found->subjects[launch] = job->kernel->name;
    if (status == SHOAL_OK)
        status = queue_job(job);
    if (status == SHOAL_OK)
        status = queue_copies(work, true);
    if (status == SHOAL_OK)
        status = shoal_profile_end(job->queue, &round->profile);
    const int code = judge_launch(job, status);
    (void)shoal_queue_wait(job->queue); /* after a failure, reads may still be queued */
    if (code == EXIT_DONE && shoal_profile_count(round->profile) != work->steps)
        return fail_usage("with no blocks to run, there is nothing to profile");
    round->launch = shoal_profile_at(round->profile, launch);
    return code;
}

static int run_rounds(void *context)
{
    plan *work = context;
    int code = EXIT_DONE;
    for (size_t i = 0; i < work->found->repeats && code == EXIT_DONE; i++)
        code = run_round(work, &work->found->rounds[i]);
    return code;
}

static int compare_rounds(const void *a, const void *b)
{
    const uint64_t first = ((const timed_round *)a)->launch->nanoseconds;
    const uint64_t second = ((const timed_round *)b)->launch->nanoseconds;
    return (first > second) - (first < second);
}

/* Its two buffers are as large together as the kernel's, so that the same caches help both. */
static int measure_copy_rate(measurements *found, uint64_t total_bytes)
{
    uint64_t bytes = total_bytes / 2;
    bytes = bytes < LEAST_COPY_BYTES ? LEAST_COPY_BYTES : bytes;
    found->copy_bytes = bytes > MOST_COPY_BYTES ? MOST_COPY_BYTES : bytes;
    shoal_device *device = found->job->device;
    shoal_status status = SHOAL_OK;
    while ((status = shoal_device_copy_rate(device, found->copy_bytes, &found->copy_rate)) ==
               SHOAL_ERROR_MEMORY &&
           found->copy_bytes > LEAST_COPY_BYTES)
        found->copy_bytes /= 2;
    return exit_code_of(status);
}

int measure_job(measurements *found)
{
    const kernel_job *job = found->job;
    size_t total = 0;
    size_t largest = 1;
    for (size_t i = 0; i < job->kernel->parameter_count; i++) {
        const size_t bytes = buffer_bytes(&job->values[i]);
        total += bytes;
        largest = bytes > largest ? bytes : largest;
    }
    found->is_traffic_given = found->traffic != 0;
    found->traffic = found->is_traffic_given ? found->traffic : total;
    int code = measure_copy_rate(found, total);
    if (code != EXIT_DONE)
        return code;

    found->subjects = calloc(2 * job->kernel->parameter_count + 1, sizeof *found->subjects);
    plan work = {.found = found, .landing = found->subjects != NULL ? malloc(largest) : NULL};
    if (work.landing == NULL)
        return fail(EXIT_SYSTEM, "out of memory");
    memset(work.landing, 1, largest); /* so that no page fault is timed */
    code = job->request->wants_json ? with_output_aside(run_rounds, &work) : run_rounds(&work);
    free(work.landing);
    if (code == EXIT_DONE) {
        qsort(found->rounds, found->repeats, sizeof *found->rounds, compare_rounds);
        found->median = &found->rounds[(found->repeats - 1) / 2];
    }
    return code;
}

void free_measurements(measurements *found)
{
    for (size_t i = 0; i < found->repeats; i++)
        shoal_profile_release(found->rounds[i].profile);
    free(found->subjects);
}
