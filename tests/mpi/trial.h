/* What the tests of libshoal_mpi share. Every rank runs every case. A rank that left one early
 * would leave the others waiting, so a failed check ends the whole job, rather than use cmocka. */
#ifndef TESTS_MPI_TRIAL_H
#define TESTS_MPI_TRIAL_H

#include "mpi/job.h"
#include "workload/generate.h"

#define CHECK(condition) ((condition) ? (void)0 : fail_check(#condition, __FILE__, __LINE__))

_Noreturn void fail_check(const char *condition, const char *file, int line);

extern int world_rank, world_size;

/* How a total is shared among the ranks. */
typedef enum sharing { EVENLY, AT_RANDOM, SOME_EMPTY, ALL_ON_FIRST, ALL_ON_LAST, SHARINGS } sharing;

typedef struct trial {
    size_t total;
    shoal_type type;
    workload_distribution distribution;
    uint32_t flags, threads;
    size_t value_size;
    sharing brought, wanted;
    uint64_t seed;
} trial;

/* Sorts, and compares this rank's part with that of a reference sort of the whole. Returns how many
 * of this rank's keys belong on another. */
size_t check_trial(trial test, MPI_Comm communicator);

/* What this rank has asked of MPI and of malloc. */
typedef struct traffic {
    size_t bytes_sent, longest_message; /* to single ranks */
    size_t collectives, collective_bytes;
    size_t allocations, live_blocks;
    bool refuses_memory, refuses_messages, loses_device;
} traffic;

extern traffic seen;

void test_results(void);
void test_failures(void);
void test_traffic(void);

#endif
