/* The ranks' parts, joined, are the bytes of one stable sort. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "trial.h"

/* With these, a thousand keys take several rounds, batches and pages. */
static const shoal_mpi_limits low_limits = {
    .message_bytes = 333, .peers_at_once = 2, .most_samples = 8, .least_page_bytes = 300};

static uint64_t next_draw;

/* Every rank draws the same numbers. */
static size_t draw(size_t limit)
{
    next_draw = next_draw * 6364136223846793005U + 1442695040888963407U;
    return (next_draw >> 33) % limit;
}

static trial random_trial(size_t most_keys)
{
    static const size_t value_sizes[] = {0, 0, 0, 1, 4, 8, 13, 40};
    trial test = {.threads = 1};
    test.total = draw(most_keys + 1);
    test.type = (shoal_type)(SHOAL_U8 + draw(SHOAL_F64));
    test.distribution = (workload_distribution)draw(WORKLOAD_DISTRIBUTION_COUNT);
    test.flags = (uint32_t)draw(4);
    test.value_size = value_sizes[draw(sizeof value_sizes / sizeof *value_sizes)];
    test.brought = (sharing)draw(SHARINGS);
    test.wanted = (sharing)draw(SHARINGS);
    test.seed = draw(1000000);
    return test;
}

static void sorts_every_type_under_every_flag(void)
{
    static const workload_distribution with_ties[] = {WORKLOAD_SOME_NAN, WORKLOAD_HALF_ZEROS};
    for (shoal_type type = SHOAL_U8; type <= SHOAL_F64; type++)
        for (uint32_t flags = 0; flags <= (SHOAL_DESCENDING | SHOAL_NAN_FIRST); flags++) {
            trial test = random_trial(1000);
            test.type = type;
            test.flags = flags;
            test.distribution = with_ties[draw(2)];
            test.brought = test.wanted = EVENLY;
            check_trial(test, MPI_COMM_WORLD);
        }
}

static void splits_equal_keys_exactly(void)
{
    for (sharing brought = 0; brought < SHARINGS; brought++)
        for (sharing wanted = 0; wanted < SHARINGS; wanted++)
            check_trial((trial){500, SHOAL_F32, WORKLOAD_ALL_EQUAL, .value_size = 4,
                                .brought = brought, .wanted = wanted, .seed = draw(1000)},
                        MPI_COMM_WORLD);
}

static void sorts_fewer_keys_than_ranks(void)
{
    for (size_t total = 0; total <= (size_t)world_size + 1; total++) {
        trial test = random_trial(0);
        test.total = total;
        check_trial(test, MPI_COMM_WORLD);
    }
}

static void sorts_on_threads(void)
{
    for (size_t value_size = 0; value_size <= 8; value_size += 8)
        check_trial((trial){600000, SHOAL_I64, WORKLOAD_ZIPF, .value_size = value_size,
                            .threads = 3 - (uint32_t)world_rank, .wanted = AT_RANDOM},
                    MPI_COMM_WORLD);
}

static void follows_the_ranks_of_its_communicator(void)
{
    MPI_Comm reversed_half = MPI_COMM_NULL;
    MPI_Comm_split(MPI_COMM_WORLD, world_rank % 2, -world_rank, &reversed_half);
    check_trial((trial){900, SHOAL_U16, WORKLOAD_FEW_DISTINCT, .value_size = 2,
                        .seed = (uint64_t)world_rank % 2},
                reversed_half);
    MPI_Comm_free(&reversed_half);
}

static void sends_more_than_an_int_counts(void)
{
    const char *is_wanted = getenv("SHOAL_TEST_HUGE");
    if (is_wanted == NULL || strcmp(is_wanted, "1") != 0) {
        if (world_rank == 0)
            puts("SKIPPED mpi: a piece of 2^31 + 5 keys needs SHOAL_TEST_HUGE=1 and 7 GB");
        return;
    }
    const size_t total = ((size_t)1 << 31) + 5;
    const size_t n = world_rank == 0 ? total : 0;
    uint8_t *keys = malloc(total);
    CHECK(keys != NULL);
    for (size_t i = 0; i < n; i++)
        keys[i] = (uint8_t)i;
    CHECK(shoal_mpi_sort_to_count(keys, n, total - n, SHOAL_U8, NULL, 0, MPI_COMM_WORLD, NULL) ==
          SHOAL_OK);
    for (size_t key = 0, at = 0; world_rank == 1 && key <= UINT8_MAX; key++)
        for (size_t copies = total / 256 + (key < total % 256); copies > 0; copies--, at++)
            CHECK(keys[at] == key);
    free(keys);
}

void test_results(void)
{
    const char *seed = getenv("SHOAL_TEST_SEED");
    next_draw = seed != NULL ? strtoull(seed, NULL, 10) << 8 : 0;
    next_draw += (uint64_t)world_size;
    sorts_every_type_under_every_flag();
    sorts_fewer_keys_than_ranks();
    follows_the_ranks_of_its_communicator();
    if (world_size == 3)
        sorts_on_threads();
    if (world_size == 2)
        sends_more_than_an_int_counts();

    const shoal_mpi_limits usual = shoal_mpi_current_limits;
    shoal_mpi_current_limits = low_limits;
    splits_equal_keys_exactly();
    for (int i = 0; i < 100; i++) {
        shoal_mpi_current_limits.least_page_bytes = draw(low_limits.least_page_bytes);
        check_trial(random_trial(1500), MPI_COMM_WORLD);
    }
    shoal_mpi_current_limits = usual;
}
