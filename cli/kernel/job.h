/* A request made ready to launch: its device, its program, and a value and a buffer for each
 * parameter. Functions return an exit code, and have said why if it is not EXIT_DONE. */
#ifndef SHOAL_CLI_KERNEL_JOB_H
#define SHOAL_CLI_KERNEL_JOB_H

#include "leaves.h"
#include "value.h"

typedef struct kernel_job {
    const kernel_request *request;
    shoal_device *device;
    shoal_queue *queue;
    shoal_program *program;
    kernel_leaves *leaves;
    const shoal_kernel_info *kernel; /* the leaves, as if each were a parameter */
    kernel_value *values;            /* this and the next are in the order of the parameters */
    shoal_argument *arguments;
    const struct kernel_job *lender; /* or NULL */
} kernel_job;

/* Call close_job whatever the result. */
int open_job(kernel_job *job, const kernel_request *request);
void close_job(kernel_job *job);

/* For a request that differs from the lender's only in sizes and macros. It shares the lender's
 * queue, and each buffer whose parameter is the same, so close it before the lender. */
int open_job_beside(kernel_job *job, const kernel_request *request, const kernel_job *lender);

/* Puts job->arguments together as the kernel's signature has them, and says how many there are. */
const shoal_argument *launch_arguments(const kernel_job *job, size_t *count);

/* Gives each writable buffer its first contents again. */
int restore_job(kernel_job *job);

/* Finds the parameter that `word`, which is ARG or ARG=..., names. */
int find_parameter(const kernel_job *job, const char *word, size_t *index);

/* Launches, waits, and looks for writes just outside the buffers. `seconds` is by the device's
 * clock, without compiling. */
int launch_job(kernel_job *job, double *seconds);

/* Its two halves. Between them the caller waits, and `status` is the outcome of both steps. */
shoal_status queue_job(kernel_job *job);
int judge_launch(kernel_job *job, shoal_status status);

/* What a kernel prints would spoil JSON, so during `work` it goes to standard error. */
int with_output_aside(int (*work)(void *context), void *context);

/* A copy of what a pointer parameter's buffer holds now; for a ring, its values from the oldest on.
 * The caller frees array->data, also after a failure. */
int read_job_buffer(kernel_job *job, size_t index, io_array *array);

#endif
