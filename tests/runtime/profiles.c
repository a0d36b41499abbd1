/* Profiles, on the CPU device. */
#include <pthread.h>
#include <stdatomic.h>

#include "support/expect.h"

enum { THREADS = 4, BUFFER_BYTES = 64 };

static shoal_device *device;
static shoal_queue *queue;
static shoal_program *program;
static shoal_buffer *counter;
static uint32_t *counted;

/* Counts this thread's allocations down; the one that finds 1 fails. */
static _Thread_local int allocations_left;

#define FAILING(name, parameters, arguments)                                                       \
    void *__real_##name parameters;                                                                \
    void *__wrap_##name parameters;                                                                \
    void *__wrap_##name parameters                                                                 \
    {                                                                                              \
        return allocations_left > 0 && --allocations_left == 0 ? NULL : __real_##name arguments;   \
    }
FAILING(malloc, (size_t size), (size))
FAILING(calloc, (size_t count, size_t size), (count, size))
FAILING(realloc, (void *old, size_t size), (old, size))
FAILING(aligned_alloc, (size_t alignment, size_t size), (alignment, size))

static int set_up(void **state)
{
    (void)state;
    const char *source = "__global__ void count(uint *x, uint *y) { atomicAdd(x, 1); }";
    expect_ok(shoal_device_open("cpu", &device));
    expect_ok(shoal_queue_create(device, &queue));
    expect_ok(shoal_program_build(device, source, NULL, &program));
    expect_ok(shoal_buffer_create(device, BUFFER_BYTES, SHOAL_MEMORY_SHARED, NULL, &counter));
    counted = shoal_buffer_host(counter);
    return 0;
}

static int tear_down(void **state)
{
    (void)state;
    shoal_device_release(device);
    shoal_queue_release(queue);
    shoal_program_release(program);
    shoal_buffer_release(counter);
    return 0;
}

#define BLOCKS(count) SHOAL_LAUNCH_SIZE(.grid = {count}, .block = {1})
#define COUNTER SHOAL_ARGUMENTS(counter, shoal_buffer_argument_at(counter, 8))

static void expect_whole(const shoal_activity *launch, uint64_t blocks)
{
    uint64_t next = 0;
    uint64_t ends[SHOAL_MAX_THREADS] = {0};
    uint64_t busy[SHOAL_MAX_THREADS] = {0};
    for (size_t i = 0; i < launch->span_count; i++) {
        shoal_block_span span = launch->spans[i];
        assert_int_equal(span.first_block, next);
        assert_true(span.core < launch->core_count && span.start >= ends[span.core]);
        next += span.block_count;
        busy[span.core] += span.nanoseconds;
        ends[span.core] = span.start + span.nanoseconds;
        assert_true(ends[span.core] <= launch->nanoseconds);
    }
    assert_int_equal(next, blocks);
    assert_memory_equal(busy, launch->busy, launch->core_count * sizeof *busy);
    assert_true(launch->imbalance >= 1 && launch->imbalance <= (double)launch->core_count);
}

static void spans_cover_each_block_once_in_bounded_memory(void **state)
{
    (void)state;
    const uint32_t counts[] = {1, 7, 256, 257, 100003, INSTRUMENTED ? 300007 : 5000011};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        shoal_profile *profile;
        *counted = 0;
        expect_ok(shoal_profile_launch(queue, program, NULL, BLOCKS(counts[i]), COUNTER, &profile));
        assert_int_equal(*counted, counts[i]);
        assert_int_equal(shoal_profile_count(profile), 1);
        const shoal_activity *launch = shoal_profile_at(profile, 0);
        assert_string_equal(launch->name, "count");
        assert_int_equal(launch->traffic, BUFFER_BYTES);
        assert_int_equal(launch->core_count, THREADS);
        expect_whole(launch, counts[i]);
        assert_in_range(launch->span_count, counts[i] <= 256 ? counts[i] : 1, 66000);
        shoal_profile_release(profile);
    }
}

static void a_recording_has_all_between_its_ends(void **state)
{
    (void)state;
    char host[16] = "";
    shoal_profile *profile;
    expect_ok(shoal_buffer_fill(queue, counter, 0, 0, 1));
    expect_ok(shoal_profile_begin(queue));
    expect_refusal(shoal_profile_begin(queue), "already");
    expect_ok(shoal_buffer_write(queue, counter, 0, host, 16));
    expect_ok(shoal_buffer_copy(queue, counter, 8, counter, 0, 8));
    expect_ok(shoal_queue_wait(queue));
    expect_ok(shoal_buffer_fill(queue, counter, 0, 0, 3));
    expect_ok(shoal_buffer_sort(queue, counter, 0, 5, SHOAL_U32, NULL));
    expect_ok(shoal_buffer_read(queue, counter, 0, host, 1));
    expect_ok(shoal_profile_end(queue, &profile));

    const char *names[] = {"write", "copy", "fill", "sort", "read"};
    const uint64_t traffic[] = {32, 16, 3, 40, 2};
    uint64_t end = 0;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const shoal_activity *each = shoal_profile_at(profile, i);
        assert_string_equal(each->name, names[i]);
        assert_int_equal(each->traffic, traffic[i]);
        assert_true(each->start >= end && !each->spans && !each->busy);
        end = each->start + each->nanoseconds;
    }
    assert_null(shoal_profile_at(profile, COUNT_OF(names)));
    shoal_profile_release(profile);
    expect_refusal(shoal_profile_end(queue, &profile), "not being profiled");
    assert_null(profile);
}

enum { LAUNCHES = 1500 }; /* for each thread: together, more than may be pending */

static void *launch_many(void *failures)
{
    for (int i = 0; i < LAUNCHES; i++)
        *(atomic_int *)failures +=
            shoal_launch(queue, program, NULL, BLOCKS(2), COUNTER) != SHOAL_OK;
    return NULL;
}

static void threads_share_a_recording(void **state)
{
    (void)state;
    pthread_t threads[THREADS];
    atomic_int failures = 0;
    shoal_profile *profile;
    expect_ok(shoal_profile_begin(queue));
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, launch_many, &failures), 0);
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(pthread_join(threads[i], NULL), 0);
    expect_ok(shoal_profile_end(queue, &profile));
    assert_int_equal(failures, 0);
    assert_int_equal(shoal_profile_count(profile), THREADS * LAUNCHES);
    for (size_t i = 0; i < shoal_profile_count(profile); i++)
        expect_whole(shoal_profile_at(profile, i), 2);
    shoal_profile_release(profile);
}

static void texts_are_cut_as_snprintf_cuts(void **state)
{
    (void)state;
    shoal_profile *profile;
    expect_ok(shoal_profile_launch(queue, program, NULL, BLOCKS(3), COUNTER, &profile));
    size_t (*const formats[])(const shoal_profile *, char *, size_t) = {shoal_profile_trace,
                                                                        shoal_profile_svg};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        char whole[8192];
        char start[100];
        size_t length = formats[i](profile, NULL, 0);
        assert_int_equal(formats[i](profile, whole, sizeof whole), length);
        assert_int_equal(strlen(whole), length);
        assert_int_equal(formats[i](profile, start, sizeof start), length);
        whole[sizeof start - 1] = '\0';
        assert_string_equal(start, whole);
        assert_in_range(formats[i](NULL, NULL, 0), 1, length - 1);
    }
    shoal_profile_release(profile);
}

static void a_failure_leaves_the_queue_usable(void **state)
{
    (void)state;
    shoal_profile *profile;
    double rate = 0;
    expect_refusal(shoal_profile_launch(queue, program, "absent", BLOCKS(1), COUNTER, &profile),
                   "no kernel named 'absent'");
    assert_null(profile);
    expect_refusal(shoal_profile_begin(NULL), "queue is NULL");
    expect_refusal(shoal_device_copy_rate(device, 0, &rate), "at least 1");

    for (int failing = 1, left = 0; left == 0; failing++) {
        shoal_queue *fresh;
        expect_ok(shoal_queue_create(device, &fresh));
        allocations_left = failing;
        shoal_status status =
            shoal_profile_launch(fresh, program, NULL, BLOCKS(1), COUNTER, &profile);
        left = allocations_left;
        allocations_left = 0;
        if (status != SHOAL_OK) {
            assert_non_null(strstr(shoal_last_error(), "memory"));
            assert_null(profile);
            expect_ok(shoal_profile_launch(fresh, program, NULL, BLOCKS(1), COUNTER, &profile));
        }
        expect_whole(shoal_profile_at(profile, 0), 1);
        shoal_profile_release(profile);
        expect_ok(shoal_profile_begin(fresh));
        expect_ok(shoal_launch(fresh, program, NULL, BLOCKS(1), COUNTER));
        shoal_queue_release(fresh); /* which drops the recording */
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spans_cover_each_block_once_in_bounded_memory),
        cmocka_unit_test(a_recording_has_all_between_its_ends),
        cmocka_unit_test(threads_share_a_recording),
        cmocka_unit_test(texts_are_cut_as_snprintf_cuts),
        cmocka_unit_test(a_failure_leaves_the_queue_usable),
    };
    setenv("SHOAL_THREADS", "4", 1);
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
