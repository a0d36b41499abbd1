/* The cost model of docs/mpi.md. Both ranks measure its inputs at once, so that they contend for
 * memory as a node's ranks would. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "measure.h"
#include "workload/generate.h"

enum {
    NODES = 64,
    RANKS_A_NODE = 32, /* so that a rank's share is near the 2^26 keys that are measured */
    ALL_RANKS = NODES * RANKS_A_NODE,
    SAMPLES = 32, /* what mpi/cuts.c takes with that many ranks */
    MESSAGE_KEYS = 1 << 27
};

static const double all_bytes = 1e12, seconds_a_message = 5e-6;
static const double link_gigabits[] = {100, 10};

typedef struct seconds_a_key {
    double sort, receive, merge;
} seconds_a_key;

static double time_local_sort(uint64_t *keys, size_t n)
{
    workload_generate(keys, n, SHOAL_U64, WORKLOAD_UNIFORM, 1 + (uint64_t)rank);
    const uint64_t checksum = checksum_of(keys, n, MPI_COMM_SELF);
    const double start = start_clock(MPI_COMM_WORLD);
    require(shoal_sort(keys, n, SHOAL_U64, ONE_THREAD) == SHOAL_OK, "a sort that succeeds");
    const double seconds = seconds_since(start, MPI_COMM_WORLD);
    require_sorted(keys, n, checksum, MPI_COMM_SELF);
    return seconds;
}

static double time_swap(const uint64_t *keys, uint64_t *fresh, size_t n)
{
    const double start = start_clock(MPI_COMM_WORLD);
    for (size_t done = 0; done < n; done += MESSAGE_KEYS) {
        const int count = (int)(n - done < MESSAGE_KEYS ? n - done : MESSAGE_KEYS);
        MPI_Sendrecv(keys + done, count, MPI_UINT64_T, 1 - rank, 0, fresh + done, count,
                     MPI_UINT64_T, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
    return seconds_since(start, MPI_COMM_WORLD);
}

static double time_merge(uint64_t *merged, uint64_t *pieces, size_t n)
{
    static shoal_sorted_run runs[ALL_RANKS];
    const size_t length = n / ALL_RANKS;
    workload_generate(pieces, n, SHOAL_U64, WORKLOAD_UNIFORM, 3);
    require(shoal_sort_rows(pieces, ALL_RANKS, length, SHOAL_U64, ONE_THREAD) == SHOAL_OK,
            "a sort that succeeds");
    for (size_t i = 0; i < ALL_RANKS; i++)
        runs[i] = (shoal_sorted_run){pieces + i * length, NULL, length};
    const double start = start_clock(MPI_COMM_WORLD);
    require(shoal_merge(runs, ALL_RANKS, SHOAL_U64, merged, NULL, 0, ONE_THREAD) == SHOAL_OK,
            "a merge that succeeds");
    const double seconds = seconds_since(start, MPI_COMM_WORLD);
    require_sorted(merged, n, checksum_of(pieces, n, MPI_COMM_SELF), MPI_COMM_SELF);
    return seconds;
}

static seconds_a_key measure_inputs(size_t n)
{
    double sort[REPEATS];
    double receive[REPEATS];
    double merge[REPEATS];
    uint64_t *keys = allocate_keys(n);
    for (int i = 0; i < REPEATS; i++) {
        uint64_t *received = allocate_keys(n);
        sort[i] = time_local_sort(keys, n) / (double)n;
        receive[i] = time_swap(keys, received, n) / (double)n;
        merge[i] = time_merge(keys, received, n) / (double)n;
        free(received);
    }
    free(keys);
    return (seconds_a_key){median_of(sort), median_of(receive), median_of(merge)};
}

void report_model(size_t n)
{
    const seconds_a_key measured = measure_inputs(n);
    if (rank != 0)
        return;
    printf("\n### The cost model's measured inputs, on %zu keys a rank\n\n"
           "| Input | ns a key |\n|---|---|\n"
           "| `sort`: the local sort | %.2f |\n"
           "| `receive`: a copy from another rank into fresh pages | %.2f |\n"
           "| `merge`: a merge of %d runs | %.2f |\n",
           n, 1e9 * measured.sort, 1e9 * measured.receive, ALL_RANKS, 1e9 * measured.merge);

    const double share = all_bytes / sizeof(uint64_t) / ALL_RANKS;
    const double rounds = 1 + ceil(log(share / SAMPLES) / log(SAMPLES / 2.0));
    const double with_each_rank = ALL_RANKS * seconds_a_message;
    const double sort = share * measured.sort;
    const double cuts = (2 * rounds + 2) * with_each_rank;
    const double merge = share * measured.merge;
    printf(
        "\n### An estimate, not a measurement: 1 TB of u64 keys on %d nodes of %d ranks\n\n"
        "| A node's link | Sort, s | Cuts in %.0f rounds, s | Exchange, s | Merge, s | In all, s "
        "|\n|---|---|---|---|---|---|\n",
        NODES, RANKS_A_NODE, rounds);
    for (size_t i = 0; i < sizeof link_gigabits / sizeof *link_gigabits; i++) {
        const double leaving_bits = 8 * all_bytes / NODES * (NODES - 1) / NODES;
        const double exchange =
            leaving_bits / (1e9 * link_gigabits[i]) + share * measured.receive + with_each_rank;
        printf("| %.0f Gbit/s | %.2f | %.2f | %.2f | %.2f | %.1f |\n", link_gigabits[i], sort, cuts,
               exchange, merge, sort + cuts + exchange + merge);
    }
}
