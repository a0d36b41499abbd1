/* Selectors, buffers, queues and the lifetimes of handles, on the CPU device. */
#include <pthread.h>

#include "device/backend.h"
#include "support/expect.h"

#define COUNTER "__global__ void count(int *x) { atomicAdd(x, 1); }"

enum { THREADS = 4, ROUNDS = 50 };

static shoal_device *device;
static shoal_queue *queue;
static shoal_buffer *buffer;

static int set_up(void **state)
{
    (void)state;
    expect_ok(shoal_device_open("cpu", &device));
    expect_ok(shoal_queue_create(device, &queue));
    expect_ok(shoal_buffer_create(device, 8, SHOAL_MEMORY_SHARED, (int[2]){0}, &buffer));
    return 0;
}

static int tear_down(void **state)
{
    (void)state;
    shoal_device_release(device);
    shoal_queue_release(queue);
    shoal_buffer_release(buffer);
    return 0;
}

static int counted(void)
{
    return *(int *)shoal_buffer_host(buffer);
}

static void a_malformed_selector_lists_the_forms(void **state)
{
    (void)state;
    const char *selectors[] = {"",        "CPU",     "cpu:0",     "gpu:1",     "cuda:",
                               "cuda:-1", "cuda:+0", "opencl:1x", "opencl: 1", "openclx"};
    for (size_t i = 0; i < COUNT_OF(selectors); i++) {
        shoal_device *opened = device;
        expect_refusal(shoal_device_open(selectors[i], &opened), "opencl:N, cuda, cuda:N, gpu");
        assert_null(opened);
    }
    expect_refusal(shoal_backend_status((shoal_backend)0), "no shoal_backend");
}

static void the_cpu_is_first_and_the_default(void **state)
{
    (void)state;
    shoal_device *again;
    expect_ok(shoal_device_open(NULL, &again));
    assert_ptr_equal(again, device);
    shoal_device_release(again);
    assert_string_equal(shoal_device_at(0)->selector, "cpu");
    assert_string_equal(shoal_device_at(0)->name, shoal_device_describe(device)->name);
}

static void sorts_take_the_cpu_device(void **state)
{
    (void)state;
    int32_t keys[] = {2, 3, 1};
    expect_ok(shoal_sort(keys, 3, SHOAL_I32, SHOAL_OPTIONS(.device = device)));
    assert_memory_equal(keys, ((int32_t[]){1, 2, 3}), sizeof keys);
}

static void null_is_named(void **state)
{
    (void)state;
    shoal_queue *no_queue = queue;
    shoal_buffer *no_buffer = buffer;
    shoal_program *program;
    shoal_mark *mark;
    expect_refusal(shoal_device_open("cpu", NULL), "shoal_device_open: device is NULL");
    expect_refusal(shoal_queue_create(NULL, &no_queue), "device is NULL");
    expect_refusal(shoal_buffer_create(NULL, 1, SHOAL_MEMORY_DEVICE, NULL, &no_buffer), "device");
    assert_true(!no_queue && !no_buffer);
    expect_refusal(shoal_queue_wait(NULL), "queue is NULL");
    expect_refusal(shoal_queue_mark(NULL, &mark), "queue is NULL");
    expect_refusal(shoal_mark_seconds(NULL, NULL, NULL), "start is NULL");
    expect_refusal(shoal_buffer_fill(NULL, buffer, 0, 0, 1), "queue is NULL");
    expect_refusal(shoal_buffer_write(queue, buffer, 0, NULL, 1), "source is NULL");
    expect_refusal(shoal_buffer_read(queue, buffer, 0, NULL, 1), "destination is NULL");
    expect_refusal(shoal_buffer_copy(queue, buffer, 0, NULL, 0, 1), "source is NULL");
    expect_refusal(shoal_program_build(device, NULL, NULL, &program), "source is NULL");
    expect_refusal(shoal_program_build(NULL, COUNTER, NULL, &program), "device is NULL");
    expect_refusal(shoal_program_build_file(device, NULL, NULL, &program), "path is NULL");
    expect_refusal(shoal_launch(queue, NULL, NULL, NULL, NULL, 0), "program is NULL");
    shoal_device_release(NULL);
    shoal_queue_release(NULL);
    shoal_buffer_release(NULL);
    shoal_program_release(NULL);
    shoal_mark_release(NULL);
}

static void ranges_stay_inside_and_apart(void **state)
{
    (void)state;
    char host[9];
    char *shared = shoal_buffer_host(buffer);
    expect_refusal(shoal_buffer_read(queue, buffer, 0, host, 9), "pass the end");
    expect_refusal(shoal_buffer_write(queue, buffer, 9, host, 0), "pass the end");
    expect_refusal(shoal_buffer_fill(queue, buffer, 2, 0, SIZE_MAX), "pass the end");
    expect_refusal(shoal_buffer_copy(queue, buffer, 0, buffer, 5, 4), "end of the source");
    expect_refusal(shoal_buffer_copy(queue, buffer, 3, buffer, 0, 4), "overlap");
    expect_refusal(shoal_buffer_copy(queue, buffer, 0, buffer, 3, 4), "overlap");
    expect_refusal(shoal_buffer_read(queue, buffer, 4, shared + 1, 4), "overlap");
    expect_ok(shoal_buffer_write(queue, buffer, 8, NULL, 0));
    expect_ok(shoal_buffer_write(queue, buffer, 0, "abcd", 4));
    expect_ok(shoal_buffer_copy(queue, buffer, 4, buffer, 0, 4));
    expect_ok(shoal_queue_wait(queue));
    assert_memory_equal(shared, "abcdabcd", 8);
}

static void impossible_buffers_are_refused(void **state)
{
    (void)state;
    shoal_buffer *made;
    expect_failure(shoal_buffer_create(device, SIZE_MAX, SHOAL_MEMORY_DEVICE, NULL, &made),
                   SHOAL_ERROR_MEMORY, "no memory");
    expect_refusal(shoal_buffer_create(device, 1, (shoal_memory_kind)2, NULL, &made),
                   "no shoal_memory_kind");
    expect_ok(shoal_buffer_create(device, 0, SHOAL_MEMORY_DEVICE, NULL, &made));
    assert_null(shoal_buffer_host(made));
    shoal_buffer_release(made);
}

static void a_wait_reports_the_first_failure_once(void **state)
{
    (void)state;
    shoal_defer_failure(queue, shoal_fail(SHOAL_ERROR_DEVICE, "the first"));
    shoal_defer_failure(queue, shoal_fail(SHOAL_ERROR_MEMORY, "the second"));
    expect_failure(shoal_queue_wait(queue), SHOAL_ERROR_DEVICE, "the first");
    expect_ok(shoal_queue_wait(queue));
}

static void calls_that_work_keep_the_latest_message(void **state)
{
    (void)state;
    shoal_queue *failed;
    shoal_device *best;
    expect_ok(shoal_queue_create(device, &failed));
    shoal_defer_failure(failed, shoal_fail(SHOAL_ERROR_DEVICE, "one that the release drops"));
    shoal_set_error("%999s", "the caller's");
    const char *text = shoal_last_error();
    shoal_queue_release(failed);
    assert_true(shoal_device_count() >= 1);
    expect_ok(shoal_device_open("auto", &best));
    shoal_device_release(best);
    assert_ptr_equal(shoal_last_error(), text);
    assert_int_equal(strlen(text), 999);
}

static void marks_outlive_their_queue(void **state)
{
    (void)state;
    shoal_queue *brief;
    shoal_mark *marks[3];
    double seconds = -1;
    expect_ok(shoal_queue_create(device, &brief));
    for (int i = 0; i < 3; i++)
        expect_ok(shoal_queue_mark(i < 2 ? brief : queue, &marks[i]));
    shoal_queue_release(brief);
    expect_refusal(shoal_mark_seconds(marks[0], marks[2], &seconds), "different queues");
    expect_ok(shoal_mark_seconds(marks[0], marks[1], &seconds));
    assert_true(seconds >= 0);
    for (int i = 0; i < 3; i++)
        shoal_mark_release(marks[i]);
}

/* Releases its own handles while its launches are queued. */
static shoal_status count_up(void)
{
    shoal_device *own;
    shoal_program *program;
    RETURN_IF_FAILED(shoal_device_open("cpu", &own));
    shoal_status status = shoal_program_build(own, COUNTER, NULL, &program);
    shoal_device_release(own);
    for (int round = 0; round < ROUNDS && status == SHOAL_OK; round++)
        status = shoal_launch(queue, program, NULL, SHOAL_LAUNCH_SIZE(.grid = {2}, .block = {1}),
                              SHOAL_ARGUMENTS(buffer));
    shoal_program_release(program);
    return status == SHOAL_OK ? shoal_queue_wait(queue) : status;
}

static void *count_on_thread(void *status)
{
    *(shoal_status *)status = count_up();
    return NULL;
}

static void threads_share_handles(void **state)
{
    (void)state;
    pthread_t threads[THREADS];
    shoal_status statuses[THREADS];
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, count_on_thread, &statuses[i]), 0);
    for (int i = 0; i < THREADS; i++) {
        assert_int_equal(pthread_join(threads[i], NULL), 0);
        expect_ok(statuses[i]);
    }
    assert_int_equal(counted(), THREADS * ROUNDS * 2);
}

static void count_in_child(void *context)
{
    (void)context;
    expect_ok(count_up());
    assert_int_equal(counted(), 2 * ROUNDS * 2);
}

static void the_cpu_device_works_after_fork(void **state)
{
    (void)state;
    if (INSTRUMENTED)
        skip(); /* sanitizers can't start threads in the child of a process that has some */
    expect_ok(count_up());
    expect_in_child(count_in_child, NULL);
    assert_int_equal(counted(), ROUNDS * 2);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_malformed_selector_lists_the_forms),
        TEST(the_cpu_is_first_and_the_default),
        TEST(sorts_take_the_cpu_device),
        TEST(null_is_named),
        TEST(ranges_stay_inside_and_apart),
        TEST(impossible_buffers_are_refused),
        TEST(a_wait_reports_the_first_failure_once),
        TEST(marks_outlive_their_queue),
        TEST(threads_share_handles),
        TEST(the_cpu_device_works_after_fork),
        TEST(calls_that_work_keep_the_latest_message),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
