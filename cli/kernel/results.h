/* --print, --save and --expect. Functions return an exit code. */
#ifndef SHOAL_CLI_KERNEL_RESULTS_H
#define SHOAL_CLI_KERNEL_RESULTS_H

#include "job.h"

typedef struct kernel_result {
    bool is_printed;
    bool is_saved;
    io_array expected; /* its data is NULL without --expect */
    io_array actual;   /* its data is NULL if nothing needed it */
    size_t mismatches;
    size_t first_mismatch;
    size_t unwritten;
    size_t first_unwritten;
} kernel_result;

typedef struct kernel_results {
    kernel_job *job;
    kernel_result *each; /* in the order of the parameters */
    bool has_faults;     /* the caller's to set: the verdict is negative anyway */
} kernel_results;

/* Before the launch: checks the names and paths, and reads what is expected. Call free_results
 * whatever the result. */
int plan_results(kernel_results *results, kernel_job *job);

/* After it: reads the buffers back, compares them and saves them. */
int collect_results(kernel_results *results);

/* Prints the buffers, as lines, or with --json as members that continue an open JSON object. Gives
 * EXIT_VERDICT if one is not as expected. */
int report_results(const kernel_results *results);

void free_results(kernel_results *results);

/* As find_parameter, for an option that needs a pointer. */
int find_buffer(const kernel_job *job, const char *option, const char *word, size_t *index);

/* As --expect does. Gives EXIT_VERDICT, and says where, if they differ. */
int compare_arrays(const char *name, const io_array *actual, const io_array *expected,
                   double tolerance);

#endif
