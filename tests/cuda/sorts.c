/* The sorts on CUDA: their kernels are compiled for sm_90 and launched on the stand-in, which runs
 * none. With the argument `all`, the programs of every key width are compiled. */
#include "device/backend.h"
#include "device_sort/programs.h"
#include "stand_in.h"
#include "support/expect.h"

enum { N = 20000 };

static shoal_device *device;
static bool tries_all;

static void expect_clean_build(shoal_sort_recipe recipe)
{
    shoal_program *program;
    expect_ok(shoal_get_sort_program(device, &recipe, &program));
    assert_string_equal(shoal_program_warnings(program), "");
    shoal_program_release(program);
}

static void the_programs_compile(void **state)
{
    (void)state;
    expect_clean_build(SHOAL_MOVES_RECIPE);
    for (size_t bytes = 1; bytes <= 8; bytes *= 2) {
        for (int has_items = 0; has_items < 2; has_items++) {
            if (!tries_all && (bytes != 4 || !has_items))
                continue;
            shoal_sort_class kind = {bytes, has_items};
            shoal_sort_parameters usual = shoal_default_sort_parameters(&device->info, kind);
            if (bytes >= 2)
                expect_clean_build(shoal_bitonic_recipe(&usual, 2 * bytes));
            for (size_t positions = 4; positions <= (tries_all ? 8U : 4U); positions *= 2) {
                shoal_sort_parameters portable = usual;
                portable.values[SHOAL_RADIX_ONESWEEP] = 0;
                expect_clean_build(shoal_radix_recipe(&device->info, usual, kind, positions));
                if (tries_all)
                    expect_clean_build(
                        shoal_radix_recipe(&device->info, portable, kind, positions));
            }
        }
    }
}

static void onesweep_is_a_launch_for_each_digit(void **state)
{
    (void)state;
    shoal_queue *queue;
    shoal_buffer *buffer;
    expect_ok(shoal_queue_create(device, &queue));
    expect_ok(shoal_buffer_create(device, (size_t)8 * N, SHOAL_MEMORY_DEVICE, NULL, &buffer));
    void *keys = shoal_cuda_pointer(buffer);
    expect_ok(shoal_buffer_fill(queue, buffer, 0, 0, 4));
    for (int round = 0; round < 2; round++) {
        int launches = stand_in.launches;
        expect_ok(shoal_buffer_sort_pairs(queue, buffer, 0, N, SHOAL_F32, buffer, (size_t)4 * N, 4,
                                          NULL));
        assert_int_equal(stand_in.launches - launches, 4 + 3); /* and count, plan and return */
        assert_true(stand_in_is_touched(keys, 4));             /* so nothing has waited */
    }
    shoal_buffer_release(buffer);
    shoal_queue_release(queue);
    assert_null(stand_in.breach);
}

/* Without kernels a sort gives back its input, and the driver's failures must too. */
static void a_failure_of_any_call_is_reported_and_leaks_nothing(void **state)
{
    (void)state;
    static uint32_t keys[N];
    static uint32_t values[N];
    for (uint32_t i = 0; i < N; i++)
        keys[i] = values[i] = N - i;
    int objects = stand_in.live_objects;
    int call = 1;
    for (shoal_status status = SHOAL_ERROR_DEVICE; status != SHOAL_OK; call++) {
        stand_in.calls_until_failure = call;
        status = shoal_sort_pairs(keys, N, SHOAL_U32, values, 4, SHOAL_OPTIONS(.device = device));
        assert_int_equal(stand_in.live_objects, objects);
        assert_null(stand_in.breach);
        for (uint32_t i = 0; status != SHOAL_OK && i < N; i++)
            assert_true(keys[i] == N - i && values[i] == N - i);
        if (status != SHOAL_OK)
            assert_non_null(strstr(shoal_last_error(), "shoal_sort_pairs on cuda:"));
    }
    stand_in.calls_until_failure = 0;
    assert_true(call > 20);
}

static void blocks_shrink_for_a_kernel_that_allows_fewer_threads(void **state)
{
    (void)state;
    if (tries_all)
        skip(); /* the device has that network already */
    int usual = stand_in.kernel_threads;
    stand_in.kernel_threads = 128;
    int cubins = stand_in.cubins;
    uint32_t keys[] = {1, 2, 3};
    expect_ok(shoal_sort(keys, 3, SHOAL_U32, SHOAL_OPTIONS(.device = device)));
    stand_in.kernel_threads = usual;
    assert_int_equal(stand_in.cubins - cubins, 2); /* the network for 256 threads, and for 128 */
}

static void auto_leaves_a_small_sort_to_the_cpu(void **state)
{
    (void)state;
    shoal_device *automatic;
    expect_ok(shoal_device_open("auto", &automatic));
    assert_ptr_equal(chosen_device(automatic), device);
    int launches = stand_in.launches;
    float keys[] = {2, -1, 1};
    expect_ok(shoal_sort(keys, 3, SHOAL_F32, SHOAL_OPTIONS(.device = automatic)));
    assert_memory_equal(keys, ((float[]){-1, 1, 2}), sizeof keys);
    assert_int_equal(stand_in.launches, launches);
    shoal_device_release(automatic);
}

static int open_device(void **state)
{
    (void)state;
    return (int)shoal_device_open("cuda", &device);
}

static void closing_the_device_unloads_the_programs(void **state)
{
    (void)state;
    shoal_device_release(device);
    assert_int_equal(stand_in.live_objects, 0);
    assert_null(stand_in.breach);
}

int main(int count, char **arguments)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_programs_compile),
        cmocka_unit_test(onesweep_is_a_launch_for_each_digit),
        cmocka_unit_test(a_failure_of_any_call_is_reported_and_leaks_nothing),
        cmocka_unit_test(blocks_shrink_for_a_kernel_that_allows_fewer_threads),
        cmocka_unit_test(auto_leaves_a_small_sort_to_the_cpu),
        cmocka_unit_test(closing_the_device_unloads_the_programs),
    };
    tries_all = count > 1 && strcmp(arguments[1], "all") == 0;
    return cmocka_run_group_tests(tests, open_device, NULL);
}
