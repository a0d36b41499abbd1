/* Jobs that together use the whole public interface, for the tests to run in hard conditions. Each
 * opens what it needs, stops at the first failure, and releases everything. It asserts that a call
 * that succeeded gave the right result, and that one that failed lost nothing. It allocates no
 * memory of its own. */
#ifndef TESTS_STRESS_JOBS_H
#define TESTS_STRESS_JOBS_H

#include <shoal/shoal.h>

#include "base/status.h"
#include "support/testing.h"
#include "workload/generate.h"

enum { RECORD_BYTES = 12 }; /* a key of up to 8 bytes, and its first position */

/* One caller's. */
typedef struct workspace {
    const char *selector;
    uint32_t threads;
    shoal_type type;
    size_t n, bytes; /* of the keys */
    char *input, *sorted;
    uint32_t *order;
    char *keys, *records; /* these three are for jobs to write */
    uint32_t *indices;
} workspace;

workspace make_workspace(const char *selector, shoal_type type, workload_distribution distribution,
                         size_t n);
void free_workspace(workspace *space);

typedef shoal_status job(workspace *space);

job sort_with_each_algorithm, sort_in_other_ways, sort_buffers;
job launch_kernels, build_wrong_source, profile_kernels, check_kernel, tune_kernel, tune_values;

typedef struct named_job {
    const char *name;
    job *run;
} named_job;

enum { JOB_COUNT = 9 };
extern const named_job all_jobs[JOB_COUNT];

void expect_success(job *run, workspace *space);
void run_all_jobs(workspace *space);

/* On a workspace of its own, for a host that has the jobs as a plug-in. */
void run_all_jobs_once(void);

/* Whether SHOAL_TEST_SLOW asks for more of each case, and for the slow ones. */
bool is_slow(void);

#endif
