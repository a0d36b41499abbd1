/* Named algorithms and buffers on the CPU device, which need no compiler, and wrong arguments. */
#include "api/route.h"
#include "compare.h"

static shoal_device *device;
static shoal_queue *queue;

static sort_case random_case(shoal_type type, size_t n, shoal_algorithm algorithm)
{
    static const size_t value_sizes[] = {0, 0, 0, 1, 4, 8, 11, 40};
    if (random_size(4) == 0)
        return make_case(SHOAL_OPERATION_ARGSORT, type, n, (size_t)4 << random_size(2), algorithm);
    return make_case(SHOAL_OPERATION_SORT_PAIRS, type, n,
                     value_sizes[random_size(COUNT_OF(value_sizes))], algorithm);
}

static void every_algorithm_sorts_arrays_and_buffers(void **state)
{
    (void)state;
    for (int algorithm = SHOAL_ALGORITHM_AUTO; algorithm <= SHOAL_ALGORITHM_RADIX; algorithm++) {
        FOR_EACH_TYPE (type) {
            for (size_t round = 0; round < 16; round++) {
                size_t n = round < 6 ? round / 2 : random_size(1500);
                sort_case sort = random_case(type, n, (shoal_algorithm)algorithm);
                if (round % 2)
                    sort_in_buffer(&sort, queue, NULL);
                else
                    expect_ok(sort_host_arrays(&sort, round % 4 ? device : NULL));
                finish_case(sort);
            }
        }
    }
}

static void an_algorithm_works_in_the_scratch_that_it_asks_for(void **state)
{
    (void)state;
    for (uint32_t algorithm = SHOAL_ALGORITHM_BITONIC; algorithm <= SHOAL_ALGORITHM_RADIX;
         algorithm++) {
        FOR_EACH_TYPE (type) {
            sort_case sort = random_case(type, 100003, (shoal_algorithm)algorithm);
            const shoal_sort_task *task = &sort.task;
            shoal_options options =
                *SHOAL_OPTIONS(.flags = task->flags, .threads = 3, .algorithm = algorithm);
            expect_ok(shoal_scratch_size(task->operation, task->n, type, task->item_bytes, 0,
                                         &options, &options.scratch_size));
            guarded scratch = guarded_create(NULL, options.scratch_size, AT_END);
            options.scratch = scratch.data;
            shoal_options starved = options;
            starved.scratch_size = 1;
            if (algorithm == SHOAL_ALGORITHM_RADIX)
                expect_refusal(shoal_perform_sort(task, sort.keys.data, sort.items.data, &starved),
                               "shoal_scratch_size");
            expect_ok(shoal_perform_sort(task, sort.keys.data, sort.items.data, &options));
            guarded_destroy(scratch);
            finish_case(sort);
        }
    }
}

static void wrong_arguments_queue_nothing(void **state)
{
    (void)state;
    const int32_t input[] = {4, 3, 2, 1, 8, 7, 6, 5};
    shoal_buffer *x;
    expect_ok(shoal_buffer_create(device, sizeof input, SHOAL_MEMORY_SHARED, input, &x));
    expect_refusal(shoal_buffer_sort(NULL, x, 0, 8, SHOAL_I32, NULL), "queue is NULL");
    expect_refusal(shoal_buffer_sort(queue, NULL, 0, 0, SHOAL_I32, NULL), "buffer is NULL");
    expect_refusal(shoal_buffer_sort(queue, x, 0, 8, SHOAL_STRING, NULL), "no numeric");
    expect_refusal(shoal_buffer_sort(queue, x, 4, 8, SHOAL_I32, NULL), "pass the end");
    expect_refusal(shoal_buffer_sort(queue, x, 36, 0, SHOAL_I32, NULL), "pass the end");
    expect_refusal(shoal_buffer_sort(queue, x, 0, SIZE_MAX / 4 + 2, SHOAL_I32, NULL), "the end");
    expect_refusal(shoal_buffer_sort(queue, x, 2, 4, SHOAL_I32, NULL), "multiple of 4");
    expect_refusal(shoal_buffer_sort(queue, x, 0, 8, SHOAL_I32, SHOAL_OPTIONS(.algorithm = 3)),
                   "algorithm");
    expect_refusal(shoal_buffer_sort_pairs(queue, x, 0, 4, SHOAL_I32, x, 15, 4, NULL), "overlap");
    expect_refusal(shoal_buffer_sort_pairs(queue, x, 0, 4, SHOAL_I32, x, 16, 0, NULL), "at least");
    expect_refusal(shoal_buffer_sort_pairs(queue, x, 0, 4, SHOAL_I32, x, 16, 5, NULL), "values");
    expect_refusal(shoal_buffer_sort_pairs(queue, x, 0, 4, SHOAL_I32, NULL, 0, 4, NULL), "values");
    expect_refusal(shoal_buffer_argsort(queue, x, 0, 4, SHOAL_I32, x, 0, SHOAL_U32, NULL),
                   "keys and indices overlap");
    expect_refusal(shoal_buffer_argsort(queue, x, 0, 4, SHOAL_I32, x, 16, SHOAL_U16, NULL),
                   "index type");
    expect_refusal(shoal_buffer_argsort(queue, x, 0, 2, SHOAL_I32, x, 12, SHOAL_U64, NULL),
                   "multiple of 8");
    expect_ok(shoal_queue_wait(queue));
    assert_memory_equal(shoal_buffer_host(x), input, sizeof input);
    shoal_buffer_release(x);
}

static const shoal_device_info gpus[] = {
    {.backend = SHOAL_BACKEND_CUDA, .max_block_memory = 227 << 10, .max_block_threads = 1024},
    {.backend = SHOAL_BACKEND_OPENCL, .max_block_memory = 64 << 10, .max_block_threads = 256},
    {.backend = SHOAL_BACKEND_OPENCL, .max_block_memory = 32 << 10, .max_block_threads = 128},
    {.backend = SHOAL_BACKEND_OPENCL, .max_block_memory = 16 << 10, .max_block_threads = 16},
};

static shoal_device_info gpu_at(size_t index)
{
    shoal_device_info gpu = gpus[index];
    gpu.name = gpu.driver = "imagined";
    gpu.kind = SHOAL_DEVICE_GPU;
    gpu.max_block[0] = gpu.max_block_threads;
    return gpu;
}

static void defaults_fit_small_and_large_gpus(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(gpus); i++) {
        shoal_device_info gpu = gpu_at(i);
        for (shoal_sort_class kind = {1, true}; kind.key_bytes <= 8; kind.key_bytes *= 2) {
            shoal_sort_parameters chosen = shoal_default_sort_parameters(&gpu, kind);
            assert_true(shoal_sort_parameters_fit(&gpu, kind, &chosen));
            assert_int_equal(chosen.values[SHOAL_RADIX_ONESWEEP], i == 0);
            chosen.values[SHOAL_RADIX_ONESWEEP] = 1;
            assert_int_equal(shoal_sort_parameters_fit(&gpu, kind, &chosen), i == 0);
        }
    }
}

static void saved_parameters_are_used_if_they_fit(void **state)
{
    (void)state;
    shoal_device_info gpu = gpu_at(1);
    shoal_sort_class kind = {4, false};
    shoal_sort_parameters defaults = shoal_default_sort_parameters(&gpu, kind);
    shoal_sort_parameters tuned = defaults;
    tuned.values[SHOAL_RADIX_KEYS] = 3;
    tuned.values[SHOAL_DEVICE_FROM] = SHOAL_NEVER;
    assert_true(shoal_save_sort_parameters(&gpu, kind, &tuned));
    shoal_sort_parameters read = shoal_read_sort_parameters(&gpu, kind);
    assert_memory_equal(&read, &tuned, sizeof read);
    read = shoal_read_sort_parameters(&gpu, (shoal_sort_class){4, true});
    assert_int_equal(read.values[SHOAL_DEVICE_FROM], 0);

    const int64_t wrong[] = {512, 100, 0, -64};
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        tuned.values[SHOAL_RADIX_THREADS] = wrong[i];
        assert_true(shoal_save_sort_parameters(&gpu, kind, &tuned));
        read = shoal_read_sort_parameters(&gpu, kind);
        assert_memory_equal(&read, &defaults, sizeof read);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_algorithm_sorts_arrays_and_buffers),
        cmocka_unit_test(an_algorithm_works_in_the_scratch_that_it_asks_for),
        cmocka_unit_test(wrong_arguments_queue_nothing),
        cmocka_unit_test(defaults_fit_small_and_large_gpus),
        cmocka_unit_test(saved_parameters_are_used_if_they_fit),
    };
    if (setenv("SHOAL_COMPILER", "/no/such/compiler", 1) || shoal_device_open("cpu", &device) ||
        shoal_queue_create(device, &queue))
        return 1;
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    shoal_queue_release(queue);
    shoal_device_release(device);
    return failures;
}
