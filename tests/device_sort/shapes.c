/* The kernels in the shapes that GPUs use, on any device.
 *
 * Usage: test_device_sort_shapes SELECTOR [all]
 * Each key width, position width and shape is a program to compile, so only `all` tries them all.
 */
#include <stdio.h>

#include "compare.h"
#include "device/backend.h"

static shoal_device *device;
static shoal_queue *queue;
static bool tries_all;

typedef struct setting {
    shoal_sort_parameter parameter;
    int64_t value;
} setting;

static shoal_sort_parameters with(const setting *settings, size_t count)
{
    shoal_sort_parameters shape =
        shoal_default_sort_parameters(&device->info, (shoal_sort_class){8, true});
    for (size_t i = 0; i < count; i++)
        shape.values[settings[i].parameter] = settings[i].value;
    return shape;
}

#define SHAPE(...) with((setting[]){__VA_ARGS__}, COUNT_OF(((setting[]){__VA_ARGS__})))

static void check(const shoal_sort_parameters *shape, sort_case sort, bool is_wide)
{
    sort.task.is_wide = is_wide;
    sort_in_buffer(&sort, queue, shape);
    finish_case(sort);
}

/* Sizes on both sides of one and of several tiles, and then any. */
static size_t size_near(size_t tile, size_t round)
{
    static const size_t tiles[] = {1, 2, 5};
    return round < 3 * COUNT_OF(tiles) ? tiles[round / 3] * tile + round % 3 - 1
                                       : random_size(round % 2 ? tile : 9 * tile);
}

static void check_width(const shoal_sort_parameters *shape, shoal_algorithm algorithm, size_t tile,
                        size_t key_bytes, bool is_wide)
{
    static const size_t value_sizes[] = {4, 4, 1, 6, 12, 20};
    if (!shoal_sort_parameters_fit(&device->info, (shoal_sort_class){key_bytes, true}, shape)) {
        printf("SKIPPED a shape that %s can't run on %zu-byte keys\n", device->info.name,
               key_bytes);
        return;
    }
    FOR_EACH_TYPE (type) {
        for (size_t round = 0; shoal_type_size(type) == key_bytes && round < 12; round++) {
            size_t n = size_near(tile, round);
            size_t word = is_wide && round % 2 ? sizeof(uint64_t) : sizeof(uint32_t);
            check(shape, make_case(SHOAL_OPERATION_SORT, type, n, 0, algorithm), is_wide);
            check(shape,
                  round % 3 == 0
                      ? make_case(SHOAL_OPERATION_ARGSORT, type, n, word, algorithm)
                      : make_case(SHOAL_OPERATION_SORT_PAIRS, type, n,
                                  round % 3 == 1 ? word : value_sizes[random_size(6)], algorithm),
                  is_wide);
        }
    }
}

/* Without `all`, only the one width that is named. */
static void check_radix(shoal_sort_parameters shape, size_t key_bytes, bool is_wide)
{
    size_t tile = (size_t)(shape.values[SHOAL_RADIX_THREADS] * shape.values[SHOAL_RADIX_KEYS]);
    for (size_t bytes = 1; bytes <= 8; bytes *= 2)
        for (int wide = 0; wide < 2; wide++)
            if (tries_all || (bytes == key_bytes && wide == is_wide))
                check_width(&shape, SHOAL_ALGORITHM_RADIX, tile, bytes, wide);
}

static void check_bitonic(shoal_sort_parameters shape)
{
    size_t tile = (size_t)shape.values[SHOAL_BITONIC_TILE] / sizeof(uint32_t);
    for (size_t bytes = tries_all ? 1 : 8; bytes <= 8; bytes *= 2)
        check_width(&shape, SHOAL_ALGORITHM_BITONIC, tile, bytes, bytes == 2);
}

static shoal_sort_parameters onesweep(int64_t threads, int64_t keys)
{
    if (device->info.backend == SHOAL_BACKEND_OPENCL)
        skip(); /* it promises no progress to a block that others wait for */
    return SHAPE({SHOAL_RADIX_ONESWEEP, 1}, {SHOAL_RADIX_THREADS, threads},
                 {SHOAL_RADIX_KEYS, keys});
}

static void onesweep_sorts(void **state)
{
    (void)state;
    check_radix(onesweep(384, 3), 4, false);
    if (tries_all) {
        check_radix(onesweep(256, 7), 0, false);
        shoal_sort_parameters usual = onesweep(384, 19);
        check_width(&usual, SHOAL_ALGORITHM_RADIX, (size_t)384 * 19, 4, false);
    }
}

/* A flag that was seen without its count would misplace keys. */
static void looking_back_is_right_every_time(void **state)
{
    (void)state;
    shoal_sort_parameters shape = onesweep(384, 3);
    for (int round = 0; round < (tries_all ? 200 : 2); round++)
        check(&shape, make_case(SHOAL_OPERATION_SORT, SHOAL_U32, 100000, 0, SHOAL_ALGORITHM_RADIX),
              false);
}

static shoal_sort_parameters portable(int64_t threads, int64_t keys, int64_t blocks)
{
    return SHAPE({SHOAL_RADIX_ONESWEEP, 0}, {SHOAL_RADIX_THREADS, threads},
                 {SHOAL_RADIX_KEYS, keys}, {SHOAL_RADIX_BLOCKS, blocks});
}

static void radix_tiles_sort(void **state)
{
    (void)state;
    check_radix(portable(128, 15, 2), 2, true);
    if (tries_all) {
        check_radix(portable(256, 7, 4), 0, false);
        check_radix(portable(1, 23, 16), 0, false);
    }
}

static shoal_sort_parameters network(int64_t threads, int64_t tile, int64_t strides, int64_t lanes)
{
    return SHAPE({SHOAL_BITONIC_THREADS, threads}, {SHOAL_BITONIC_TILE, tile},
                 {SHOAL_BITONIC_STRIDES, strides}, {SHOAL_BITONIC_LANES, lanes});
}

static void bitonic_blocks_sort(void **state)
{
    (void)state;
    check_bitonic(network(64, 4 << 10, 3, 1));
    if (tries_all) {
        check_bitonic(network(256, 16 << 10, 4, 1));
        check_bitonic(network(128, 8 << 10, 2, 4));
        check_bitonic(network(1, 4 << 10, 4, 16));
        check_bitonic(network(1, 8 << 10, 3, 4));
    }
}

int main(int count, char **arguments)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(onesweep_sorts),
        cmocka_unit_test(looking_back_is_right_every_time),
        cmocka_unit_test(radix_tiles_sort),
        cmocka_unit_test(bitonic_blocks_sort),
    };
    tries_all = count > 2;
    if (shoal_device_open(count > 1 ? arguments[1] : "cpu", &device) != SHOAL_OK ||
        shoal_queue_create(device, &queue) != SHOAL_OK) {
        printf("%s\n", shoal_last_error());
        return 1;
    }
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    shoal_queue_release(queue);
    shoal_device_release(device);
    return failures;
}
