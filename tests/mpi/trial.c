#include "trial.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "workload/reference.h"

enum { GUARD_BYTES = 64, GUARD = 0x5A };

static trial latest;

void fail_check(const char *condition, const char *file, int line)
{
    fprintf(stderr,
            "%s:%d: rank %d of %d: failed: %s\nlast error: %s\nlatest trial: %zu keys, type %d, "
            "%s, flags %u, values of %zu, sharings %d and %d, seed %llu\n",
            file, line, world_rank, world_size, condition, shoal_last_error(), latest.total,
            (int)latest.type, workload_distribution_name(latest.distribution), latest.flags,
            latest.value_size, (int)latest.brought, (int)latest.wanted,
            (unsigned long long)latest.seed);
    exit(EXIT_FAILURE);
}

static size_t weight_of(sharing way, size_t rank, size_t ranks, uint64_t seed)
{
    const size_t random = (seed * 64 + rank + 1) * 0x9E3779B97F4A7C15U >> 56;
    switch (way) {
    case AT_RANDOM: return random + 1;
    case SOME_EMPTY: return rank == seed % ranks || random % 2 == 0;
    case ALL_ON_FIRST: return rank == 0;
    case ALL_ON_LAST: return rank == ranks - 1;
    default: return 1;
    }
}

static shoal_range share_of(size_t total, sharing way, uint64_t seed, MPI_Comm communicator)
{
    int rank = 0;
    int ranks = 1;
    MPI_Comm_rank(communicator, &rank);
    MPI_Comm_size(communicator, &ranks);
    size_t before = 0;
    size_t through = 0;
    size_t all = 0;
    for (int other = 0; other < ranks; other++) {
        const size_t weight = weight_of(way, (size_t)other, (size_t)ranks, seed);
        before += other < rank ? weight : 0;
        through += other <= rank ? weight : 0;
        all += weight;
    }
    CHECK(all > 0);
    return (shoal_range){total * before / all, total * through / all - total * before / all};
}

/* Room for `room` items at an odd address, with guard bytes on both sides. */
static char *guarded_copy(const char *items, shoal_range range, size_t room, size_t size)
{
    char *block = malloc(room * size + 2 * GUARD_BYTES + 1);
    CHECK(block != NULL);
    memset(block, GUARD, room * size + 2 * GUARD_BYTES + 1);
    memcpy(block + GUARD_BYTES + 1, items + range.offset * size, range.length * size);
    return block + GUARD_BYTES + 1;
}

static void check_and_free(char *result, size_t room, const char *items, const size_t *order,
                           shoal_range range, size_t size)
{
    for (size_t i = 0; i < range.length; i++)
        CHECK(memcmp(result + i * size, items + order[range.offset + i] * size, size) == 0);
    for (size_t i = 0; i < GUARD_BYTES; i++)
        CHECK(*(result - 1 - i) == GUARD && result[room * size + i] == GUARD);
    free(result - GUARD_BYTES - 1);
}

static shoal_status sort_by_simplest_call(trial test, void *keys, void *values, size_t n,
                                          size_t wanted, MPI_Comm communicator)
{
    const shoal_options *options = SHOAL_OPTIONS(.flags = test.flags, .threads = test.threads);
    if (n != wanted)
        return shoal_mpi_sort_to_count(keys, n, wanted, test.type, values, test.value_size,
                                       communicator, options);
    if (test.value_size > 0)
        return shoal_mpi_sort_pairs(keys, n, test.type, values, test.value_size, communicator,
                                    options);
    return shoal_mpi_sort(keys, n, test.type, communicator, options);
}

size_t check_trial(trial test, MPI_Comm communicator)
{
    latest = test;
    const size_t key_size = shoal_type_size(test.type);
    char *all_keys = malloc(test.total * key_size + 1);
    char *all_values = malloc(test.total * test.value_size + 1);
    size_t *order = malloc((test.total + 1) * sizeof *order);
    CHECK(all_keys && all_values && order);
    workload_generate(all_keys, test.total, test.type, test.distribution, test.seed);
    workload_generate(all_values, test.total * test.value_size, SHOAL_U8, WORKLOAD_RANDOM_BITS,
                      ~test.seed);
    CHECK(workload_reference_argsort(all_keys, test.total, test.type, test.flags, order));

    const shoal_range brought = share_of(test.total, test.brought, test.seed, communicator);
    const shoal_range wanted = share_of(test.total, test.wanted, test.seed + 1, communicator);
    const size_t room = max_size(brought.length, wanted.length);
    char *keys = guarded_copy(all_keys, brought, room, key_size);
    char *values = guarded_copy(all_values, brought, room, test.value_size);
    seen = (traffic){0};
    CHECK(sort_by_simplest_call(test, room ? keys : NULL, room && test.value_size ? values : NULL,
                                brought.length, wanted.length, communicator) == SHOAL_OK);
    CHECK(seen.live_blocks == 0);
    check_and_free(keys, room, all_keys, order, wanted, key_size);
    check_and_free(values, room, all_values, order, wanted, test.value_size);

    size_t leaving = brought.length;
    for (size_t i = 0; i < wanted.length; i++)
        leaving -= order[wanted.offset + i] - brought.offset < brought.length;
    free(order);
    free(all_values);
    free(all_keys);
    return leaving;
}
