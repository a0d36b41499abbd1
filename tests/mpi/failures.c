/* A fault on one rank is an error on all, and changes nothing. */
#include <stdio.h>
#include <string.h>

#include "trial.h"

void *__real_malloc(size_t bytes);
void *__wrap_malloc(size_t bytes);
void __real_free(void *block);
void __wrap_free(void *block);

void *__wrap_malloc(size_t bytes)
{
    if (seen.refuses_memory)
        return NULL;
    seen.allocations++;
    seen.live_blocks++;
    return __real_malloc(bytes);
}

void __wrap_free(void *block)
{
    seen.live_blocks -= block != NULL;
    __real_free(block);
}

typedef shoal_status pair_sort(void *keys, size_t n, shoal_type type, void *values,
                               size_t value_size, const shoal_options *options);
pair_sort __real_shoal_sort_pairs, __wrap_shoal_sort_pairs;

shoal_status __wrap_shoal_sort_pairs(void *keys, size_t n, shoal_type type, void *values,
                                     size_t value_size, const shoal_options *options)
{
    if (!seen.loses_device)
        return __real_shoal_sort_pairs(keys, n, type, values, value_size, options);
    shoal_set_last_error("shoal_sort_pairs: the device is lost");
    return SHOAL_ERROR_DEVICE;
}

enum { COUNT = 100 };

static int32_t keys[COUNT], values[COUNT];

typedef struct call {
    void *keys, *values;
    size_t n, wanted, value_size;
    shoal_type type;
    shoal_options options;
    bool lacks_memory;
} call;

static const call good = {.keys = keys,
                          .values = values,
                          .n = COUNT,
                          .wanted = COUNT,
                          .value_size = sizeof *values,
                          .type = SHOAL_I32,
                          .options = SHOAL_OPTIONS_INIT};

static int32_t key_at(int i)
{
    return (COUNT - i) * world_size - world_rank;
}

static shoal_status attempt(call made)
{
    for (int i = 0; i < COUNT; i++) {
        keys[i] = key_at(i);
        values[i] = i;
    }
    seen.refuses_memory = made.lacks_memory;
    const shoal_status status =
        shoal_mpi_sort_to_count(made.keys, made.n, made.wanted, made.type, made.values,
                                made.value_size, MPI_COMM_WORLD, &made.options);
    seen.refuses_memory = false;
    return status;
}

/* `words` start the message; a colon before them says that it names the culprit. */
static void check_refused(int culprit, call bad, shoal_status expected, const char *words)
{
    seen = (traffic){0};
    CHECK(attempt(world_rank == culprit ? bad : good) == expected);
    CHECK(seen.live_blocks == 0);
    for (int i = 0; i < COUNT; i++)
        CHECK(keys[i] == key_at(i) && values[i] == i);
    char start[128];
    if (words[0] == ':')
        snprintf(start, sizeof start, "shoal_mpi_sort_to_count: rank %d%s", culprit, words);
    else
        snprintf(start, sizeof start, "shoal_mpi_sort_to_count: %s", words);
    CHECK(strncmp(shoal_last_error(), start, strlen(start)) == 0);
}

#define REFUSED(change, ...)                                                                       \
    do {                                                                                           \
        call bad = good;                                                                           \
        bad.change;                                                                                \
        check_refused(culprit, bad, __VA_ARGS__);                                                  \
    } while (0)

static void shares_the_fault_of(int culprit)
{
    char scratch[8];
    REFUSED(keys = NULL, SHOAL_ERROR_ARGUMENT, ": keys is NULL");
    REFUSED(values = NULL, SHOAL_ERROR_ARGUMENT, ": values is NULL");
    REFUSED(values = keys + COUNT - 1, SHOAL_ERROR_ARGUMENT, ": keys and values overlap");
    REFUSED(keys = values + COUNT - 1, SHOAL_ERROR_ARGUMENT, ": keys and values overlap");
    REFUSED(type = SHOAL_STRING, SHOAL_ERROR_ARGUMENT, ": the key type");
    REFUSED(n = SIZE_MAX, SHOAL_ERROR_ARGUMENT, ": these sizes");
    REFUSED(wanted = SIZE_MAX, SHOAL_ERROR_ARGUMENT, ": these sizes");
    REFUSED(value_size = SIZE_MAX, SHOAL_ERROR_ARGUMENT, ": these sizes");
    REFUSED(value_size = (size_t)1 << 31, SHOAL_ERROR_UNSUPPORTED, ": a value must be smaller");
    REFUSED(options.flags = 0x80, SHOAL_ERROR_ARGUMENT, ": options.flags");
    REFUSED(options.struct_size = 3, SHOAL_ERROR_ARGUMENT, ": options.struct_size");
    REFUSED(options.scratch = scratch, SHOAL_ERROR_UNSUPPORTED, ": options.scratch");
    REFUSED(lacks_memory = true, SHOAL_ERROR_MEMORY, ": no memory");
    REFUSED(wanted = COUNT - 1, SHOAL_ERROR_ARGUMENT, "the ranks bring");
    REFUSED(n = COUNT - 1, SHOAL_ERROR_ARGUMENT, "the ranks bring");
    if (world_size == 1)
        return;
    REFUSED(type = SHOAL_F32, SHOAL_ERROR_ARGUMENT, "type must be the same");
    REFUSED(value_size = 0, SHOAL_ERROR_ARGUMENT, "value_size must be the same");
    REFUSED(options.flags = SHOAL_DESCENDING, SHOAL_ERROR_ARGUMENT, "options.flags must be");
}

/* So no later allocation can fail on one rank alone. */
static void allocates_once(void)
{
    seen = (traffic){0};
    CHECK(attempt(good) == SHOAL_OK);
    CHECK(seen.allocations == 1);
}

static void reads_no_option_beyond_struct_size(void)
{
    call older = good;
    older.options.struct_size = offsetof(shoal_options, threads);
    older.options.flags = SHOAL_DESCENDING;
    older.options.threads = UINT32_MAX;
    CHECK(attempt(older) == SHOAL_OK);
    CHECK(keys[0] == (world_size - world_rank) * COUNT);
}

static void refuses_pairs_without_values(void)
{
    CHECK(shoal_mpi_sort_pairs(keys, COUNT, SHOAL_I32, values, 0, MPI_COMM_WORLD, NULL) ==
          SHOAL_ERROR_ARGUMENT);
    CHECK(strstr(shoal_last_error(), "shoal_mpi_sort_pairs: rank 0: value_size") != NULL);
}

static void refuses_communicators_without_an_order(void)
{
    CHECK(shoal_mpi_sort(keys, COUNT, SHOAL_I32, MPI_COMM_NULL, NULL) == SHOAL_ERROR_ARGUMENT);
    if (world_size == 1)
        return;
    MPI_Comm half = MPI_COMM_NULL;
    MPI_Comm both = MPI_COMM_NULL;
    MPI_Comm_split(MPI_COMM_WORLD, world_rank % 2, 0, &half);
    MPI_Intercomm_create(half, 0, MPI_COMM_WORLD, 1 - world_rank % 2, 0, &both);
    CHECK(shoal_mpi_sort(keys, COUNT, SHOAL_I32, both, NULL) == SHOAL_ERROR_ARGUMENT);
    MPI_Comm_free(&both);
    MPI_Comm_free(&half);
}

static void keeps_its_pairs_when_a_device_fails(void)
{
    seen = (traffic){.loses_device = world_rank == 0};
    CHECK(attempt(good) == SHOAL_ERROR_DEVICE);
    CHECK(strcmp(shoal_last_error(), "shoal_mpi_sort_to_count: rank 0: the device is lost") == 0);
    for (int i = 0; i < COUNT; i++)
        CHECK(values[i] == (world_rank == 0 ? i : COUNT - 1 - i) && keys[i] == key_at(values[i]));
    seen.loses_device = false;
}

static void lets_each_rank_choose_its_algorithm(void)
{
    call own = good;
    own.options.algorithm = world_rank % 2 ? SHOAL_ALGORITHM_AUTO : SHOAL_ALGORITHM_BITONIC;
    CHECK(attempt(own) == SHOAL_OK);
    for (int i = 0; i < COUNT; i++)
        CHECK(keys[i] == world_rank * COUNT + i + 1);
}

static void reports_a_failure_of_mpi(void)
{
    seen = (traffic){.refuses_messages = true};
    CHECK(attempt(good) == SHOAL_ERROR_DEVICE);
    CHECK(strstr(shoal_last_error(), "MPI failed") != NULL && seen.live_blocks == 0);
    seen.refuses_messages = false;
}

void test_failures(void)
{
    shares_the_fault_of(0);
    shares_the_fault_of(world_size - 1);
    allocates_once();
    reads_no_option_beyond_struct_size();
    refuses_pairs_without_values();
    refuses_communicators_without_an_order();
    keeps_its_pairs_when_a_device_fails();
    lets_each_rank_choose_its_algorithm();
    if (world_size > 1)
        reports_a_failure_of_mpi();
}
