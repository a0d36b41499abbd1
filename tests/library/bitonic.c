/* The CPU's bitonic sorts against the reference. */
#include "sort/bitonic/bitonic.h"

#include <stdlib.h>
#include <string.h>

#include "sort/bitonic/network.h"
#include "sort/keys.h"
#include "support/trial.h"
#include "workload/reference.h"

enum { LONGEST_VALUE = 20 };

/* A trial's input, with its right order and keys. */
typedef struct solved {
    trial test;
    shoal_sort_job job;
    char *input;
    size_t *order;
    char *sorted;
} solved;

static char *gathered(const char *items, const size_t *order, size_t n, size_t item_bytes)
{
    char *result = malloc(n * item_bytes + 1);
    for (size_t i = 0; i < n; i++)
        memcpy(result + i * item_bytes, items + order[i] * item_bytes, item_bytes);
    return result;
}

static void check_keys(const solved *s)
{
    const size_t n = s->test.n;
    guarded keys = guarded_create(s->input, n * s->job.key_bytes, s->test.where);
    guarded scratch = trial_scratch(shoal_bitonic_sort_need, (shoal_shape){.n = n}, &s->job);
    shoal_cpu_bitonic_sort(keys.data, n, &s->job, as_arena(scratch));
    expect_same(&s->test, "the sort", keys.data, s->sorted, n, s->job.key_bytes);
    guarded_destroy(scratch);
    guarded_destroy(keys);
}

static void check_indices(const solved *s)
{
    const size_t n = s->test.n, index_bytes = random_size(2) ? 4 : 8;
    void *expected = malloc(n * index_bytes + 1);
    for (size_t i = 0; i < n; i++)
        store_key(expected, i, index_bytes, s->order[i]);
    guarded indices = guarded_create(NULL, n * index_bytes, s->test.where);
    guarded scratch =
        trial_scratch(shoal_bitonic_argsort_need, (shoal_shape){n, index_bytes, n}, &s->job);
    shoal_cpu_bitonic_argsort(s->input, n, indices.data, index_bytes, &s->job, as_arena(scratch));
    expect_same(&s->test, "the argsort", indices.data, expected, n, index_bytes);
    guarded_destroy(scratch);
    guarded_destroy(indices);
    free(expected);
}

static void check_pairs(const solved *s)
{
    const size_t n = s->test.n, value_bytes = 1 + random_size(LONGEST_VALUE);
    guarded keys = guarded_create(s->input, n * s->job.key_bytes, s->test.where);
    guarded values = guarded_create(NULL, n * value_bytes, s->test.where);
    make_input(values.data, n * value_bytes, SHOAL_U8, WORKLOAD_UNIFORM, TWIST_NONE, s->test.seed);
    char *expected = gathered(values.data, s->order, n, value_bytes);
    guarded scratch =
        trial_scratch(shoal_bitonic_pairs_need, (shoal_shape){n, value_bytes, 0}, &s->job);
    shoal_cpu_bitonic_sort_pairs(keys.data, n, values.data, value_bytes, &s->job,
                                 as_arena(scratch));
    expect_same(&s->test, "the pairs' keys", keys.data, s->sorted, n, s->job.key_bytes);
    expect_same(&s->test, "the pairs' values", values.data, expected, n, value_bytes);
    guarded_destroy(scratch);
    guarded_destroy(values);
    guarded_destroy(keys);
    free(expected);
}

/* The low limits give threads to a few hundred keys. */
static void check_all(trial test)
{
    test.limits = &low_limits;
    solved s = {test, trial_job(&test), trial_input(&test), malloc(test.n * sizeof(size_t) + 1),
                NULL};
    assert_true(workload_reference_argsort(s.input, test.n, test.type, test.flags, s.order));
    s.sorted = gathered(s.input, s.order, test.n, s.job.key_bytes);
    check_keys(&s);
    check_indices(&s);
    check_pairs(&s);
    free(s.sorted);
    free(s.order);
    free(s.input);
}

static void every_small_size(void **state)
{
    (void)state;
    FOR_EACH_TYPE (type)
        for (size_t n = 0; n <= 70; n++)
            check_all(random_trial(type, n));
}

static void every_twist(void **state)
{
    (void)state;
    FOR_EACH_TYPE (type)
        for (twist awkwardness = 0; awkwardness < TWIST_COUNT; awkwardness++) {
            trial test = random_trial(type, random_size(3000));
            test.awkwardness = awkwardness;
            check_all(test);
        }
}

static void check_network(const shoal_bitonic_steps *steps, size_t n, unsigned threads)
{
    trial test = random_trial(steps->word_bytes == 4 ? SHOAL_U32 : SHOAL_U64, n);
    test.threads = threads;
    void *expected = malloc(n * steps->word_bytes + 1);
    workload_generate(expected, n, test.type, WORKLOAD_RANDOM_BITS, test.seed);
    guarded words = guarded_create(expected, n * steps->word_bytes, test.where);
    assert_true(workload_reference_sort(expected, n, test.type, 0));
    shoal_bitonic_network(steps, words.data, n, threads);
    expect_same(&test, "the network", words.data, expected, n, steps->word_bytes);
    guarded_destroy(words);
    free(expected);
}

static void check_every_shape(const shoal_bitonic_steps *steps, size_t most_words)
{
    for (size_t n = 0; n <= 2 * steps->tile_words + 1; n++)
        check_network(steps, n, 1 + n % 2);
    for (size_t size = 4 * steps->tile_words; size <= most_words; size *= 2) {
        const size_t sizes[] = {size - 1, size, size + 1, size + random_size(size)};
        for (size_t i = 0; i < COUNT_OF(sizes); i++)
            check_network(steps, sizes[i], 1 + (unsigned)random_size(3));
    }
}

static void networks_of_every_shape(void **state)
{
    (void)state;
    for (size_t word_bytes = 4; word_bytes <= 8; word_bytes *= 2) {
        check_every_shape(shoal_bitonic_steps_for(word_bytes), 1 << 13);
        /* Long enough for several threads to share a row. */
        check_network(shoal_bitonic_steps_for(word_bytes), (1 << 16) + random_size(1 << 16), 3);
    }
}

#ifdef HAS_EMULATED_AVX512
extern const shoal_bitonic_steps emulated_bitonic_32, emulated_bitonic_64;

static void emulated_avx512_networks(void **state)
{
    (void)state;
    check_every_shape(&emulated_bitonic_32, 1 << 11);
    check_every_shape(&emulated_bitonic_64, 1 << 11);
}
#endif

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_small_size),
        cmocka_unit_test(every_twist),
        cmocka_unit_test(networks_of_every_shape),
#ifdef HAS_EMULATED_AVX512
        cmocka_unit_test(emulated_avx512_networks),
#endif
    };
    return isa_is_missing() ? EXIT_SKIPPED : cmocka_run_group_tests(tests, NULL, NULL);
}
