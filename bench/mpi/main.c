/* Usage: mpirun -n 2 bench_mpi [LOG2_KEYS]
 * Two ranks against one, each with one thread. docs/bench.md gives the method. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "measure.h"
#include "workload/generate.h"

enum { USUAL_LOG2_KEYS = 26, LEAST_LOG2_KEYS = 12, MOST_LOG2_KEYS = 36 };

static const double least_speed_up = 1.3, most_memory = 2.5;

/* The second makes the most traffic. */
typedef enum input { UNIFORM, ALL_CROSS, INPUTS } input;
static const char *const input_names[INPUTS] = {"uniform", "uniform, every key on the wrong rank"};

static void generate_half(uint64_t *keys, size_t n, input kind, int half)
{
    workload_generate(keys, n, SHOAL_U64, WORKLOAD_UNIFORM, 1 + (uint64_t)half);
    for (size_t i = 0; kind == ALL_CROSS && i < n; i++)
        keys[i] = keys[i] >> 1 | (uint64_t)(half == 0) << 63;
}

static double time_sort(uint64_t *keys, size_t n, MPI_Comm communicator)
{
    const uint64_t checksum = checksum_of(keys, n, communicator);
    const double start = start_clock(communicator);
    const shoal_status status = shoal_mpi_sort(keys, n, SHOAL_U64, communicator, ONE_THREAD);
    const double seconds = seconds_since(start, communicator);
    require(status == SHOAL_OK, "a sort that succeeds");
    require_sorted(keys, n, checksum, communicator);
    return seconds;
}

static double time_two_ranks(size_t n, input kind)
{
    uint64_t *keys = allocate_keys(n / 2);
    generate_half(keys, n / 2, kind, rank);
    const double seconds = time_sort(keys, n / 2, MPI_COMM_WORLD);
    free(keys);
    return seconds;
}

/* MPI's own waiting would spin, and might slow the rank that is being timed. */
static void sleep_until_all_arrive(void)
{
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Ibarrier(MPI_COMM_WORLD, &request);
    for (int has_ended = 0; !has_ended; usleep(20000))
        MPI_Test(&request, &has_ended, MPI_STATUS_IGNORE);
}

static double time_one_rank(size_t n, input kind)
{
    double seconds = 0;
    if (rank == 0) {
        uint64_t *keys = allocate_keys(n);
        generate_half(keys, n / 2, kind, 0);
        generate_half(keys + n / 2, n / 2, kind, 1);
        seconds = time_sort(keys, n, MPI_COMM_SELF);
        free(keys);
    }
    sleep_until_all_arrive();
    return seconds;
}

/* Of the whole process, MPI included, on the rank that has had the most. */
static double peak_bytes(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    double bytes = 1024 * (double)usage.ru_maxrss;
    MPI_Allreduce(MPI_IN_PLACE, &bytes, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    return bytes;
}

static const char *verdict(bool is_met)
{
    return is_met ? "met" : "MISSED";
}

static void report_ranks(size_t n)
{
    /* A peak never falls, so these come before the sorts on one rank. */
    double memory[INPUTS];
    for (input kind = 0; kind < INPUTS; kind++) {
        (void)time_two_ranks(n, kind);
        memory[kind] = peak_bytes() / ((double)n * sizeof(uint64_t) / RANKS);
    }
    if (rank == 0)
        printf("## MPI: %zu u64 keys, one thread a rank, %s\n\n"
               "| Input | One rank, s | Two ranks, s | Speed-up | Target | Peak memory / share | "
               "Target |\n|---|---|---|---|---|---|---|\n",
               n, shoal_isa());
    for (input kind = 0; kind < INPUTS; kind++) {
        double one_rank[REPEATS];
        double two_ranks[REPEATS];
        for (int i = 0; i < REPEATS; i++) {
            one_rank[i] = time_one_rank(n, kind);
            two_ranks[i] = time_two_ranks(n, kind);
        }
        const double one = median_of(one_rank);
        const double two = median_of(two_ranks);
        if (rank == 0)
            printf("| %s | %.3f | %.3f | %.2fx | %.1fx or more: %s | %.2fx | under %.1fx: %s |\n",
                   input_names[kind], one, two, one / two, least_speed_up,
                   verdict(one / two >= least_speed_up), memory[kind], most_memory,
                   verdict(memory[kind] < most_memory));
    }
}

int main(int argc, char **argv)
{
    int size = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    const long log2_keys = argc > 1 ? strtol(argv[1], NULL, 10) : USUAL_LOG2_KEYS;
    const bool can_run =
        size == RANKS && argc <= 2 && log2_keys >= LEAST_LOG2_KEYS && log2_keys <= MOST_LOG2_KEYS;
    if (can_run) {
        report_ranks((size_t)1 << log2_keys);
        report_model((size_t)1 << log2_keys);
    } else if (rank == 0) {
        fprintf(stderr, "Usage: mpirun -n 2 bench_mpi [LOG2_KEYS, from %d to %d]\n",
                LEAST_LOG2_KEYS, MOST_LOG2_KEYS);
    }
    MPI_Finalize();
    return can_run ? EXIT_SUCCESS : EXIT_FAILURE;
}
