/* Sorts of host memory on the first OpenCL device: in pieces, with failures, and under "auto". The
 * device gets lower limits, and a table that counts its calls and fails on demand. All keys have
 * 32 bits, so that few programs are compiled. */
#include <pthread.h>

#include "compare.h"
#include "device/handles.h"
#include "opencl/fixture.h"

static shoal_device *device;
static const shoal_backend_table *driver;
static shoal_device_info true_info;

static struct {
    atomic_int calls_until_failure; /* the call that takes this to 0 fails */
    atomic_size_t free_bytes, reads, waits;
} faults;

static shoal_status pass_or_fail(void)
{
    if (--faults.calls_until_failure == 0)
        return shoal_fail(SHOAL_ERROR_DEVICE, "the device fell off the bus");
    return SHOAL_OK;
}

static shoal_status open_buffer(shoal_buffer *buffer, const void *initial, const void *native)
{
    RETURN_IF_FAILED(pass_or_fail());
    if (buffer->size > faults.free_bytes)
        return shoal_fail(SHOAL_ERROR_MEMORY, "the device is full");
    RETURN_IF_FAILED(driver->open_buffer(buffer, initial, native));
    faults.free_bytes -= buffer->size;
    return SHOAL_OK;
}

static void close_buffer(shoal_buffer *buffer)
{
    faults.free_bytes += buffer->size;
    driver->close_buffer(buffer);
}

/* A read that fails has first written rubbish. */
static shoal_status read_buffer(shoal_queue *queue, shoal_buffer *buffer, size_t offset,
                                void *destination, size_t size)
{
    faults.reads++;
    if (pass_or_fail() == SHOAL_OK)
        return driver->read(queue, buffer, offset, destination, size);
    RETURN_IF_FAILED(driver->wait(queue));
    memset(destination, 0x77, size / 2);
    return SHOAL_ERROR_DEVICE;
}

static shoal_status launch(shoal_queue *queue, const shoal_launch_plan *plan)
{
    RETURN_IF_FAILED(pass_or_fail());
    return driver->launch(queue, plan);
}

static shoal_status wait_for(shoal_queue *queue)
{
    RETURN_IF_FAILED(driver->wait(queue));
    return faults.waits++ == 0 ? pass_or_fail() : SHOAL_OK; /* a second one only cleans up */
}

static int reset(void **state)
{
    (void)state;
    device->info = true_info;
    faults.calls_until_failure = 0;
    faults.free_bytes = SIZE_MAX / 2;
    faults.reads = faults.waits = 0;
    return 0;
}

static const struct {
    shoal_operation operation;
    size_t item_bytes;
} kinds[] = {{SHOAL_OPERATION_SORT, 0},       {SHOAL_OPERATION_SORT_PAIRS, 4},
             {SHOAL_OPERATION_SORT_PAIRS, 8}, {SHOAL_OPERATION_SORT_PAIRS, 13},
             {SHOAL_OPERATION_ARGSORT, 4},    {SHOAL_OPERATION_ARGSORT, 8}};

static sort_case case_of(size_t kind, size_t n, shoal_algorithm algorithm)
{
    static const shoal_type types[] = {SHOAL_F32, SHOAL_F32, SHOAL_I32, SHOAL_U32};
    return make_case(kinds[kind].operation, types[random_size(COUNT_OF(types))], n,
                     kinds[kind].item_bytes, algorithm);
}

/* The network's programs take long to compile, which the sanitizers gain nothing from. */
static shoal_algorithm algorithm_at(size_t round)
{
    return round % 2 && !INSTRUMENTED ? SHOAL_ALGORITHM_BITONIC : SHOAL_ALGORITHM_RADIX;
}

typedef enum limit { LARGEST_BUFFER, MEMORY, FREE_MEMORY } limit;

static void expect_pieces(limit limit_kind)
{
    enum { N = 50021, LIMIT = 64 << 10 };
    for (size_t round = 0; round < 2 * COUNT_OF(kinds); round++) {
        reset(NULL);
        if (limit_kind == LARGEST_BUFFER)
            device->info.max_buffer = LIMIT;
        else
            faults.free_bytes = (size_t)4 * LIMIT;
        if (limit_kind == MEMORY)
            device->info.memory = (size_t)4 * LIMIT;
        size_t free_before = faults.free_bytes;
        sort_case sort = case_of(round / 2, N, algorithm_at(round));
        shoal_set_error("an earlier failure");
        expect_ok(sort_host_arrays(&sort, device));
        assert_string_equal(shoal_last_error(), "an earlier failure");
        assert_true(faults.reads >= (sort.task.item_bytes ? 4 : 2));
        assert_int_equal(faults.free_bytes, free_before);
        finish_case(sort);
    }
}

static void input_above_the_largest_buffer_goes_in_pieces(void **state)
{
    (void)state;
    expect_pieces(LARGEST_BUFFER);
}

static void input_above_the_memory_goes_in_pieces(void **state)
{
    (void)state;
    expect_pieces(MEMORY);
}

static void pieces_shrink_when_others_use_the_memory(void **state)
{
    (void)state;
    expect_pieces(FREE_MEMORY);
}

static void expect_failure_to_change_nothing(const sort_case *sort, shoal_status *status)
{
    guarded keys = guarded_create(sort->keys.data, sort->keys.bytes, AT_START);
    guarded items = guarded_create(sort->items.data, sort->items.bytes, AT_START);
    *status = sort_host_arrays(sort, device);
    if (*status != SHOAL_OK) {
        assert_memory_equal(sort->keys.data, keys.data, keys.bytes);
        assert_memory_equal(sort->items.data, items.data, items.bytes);
    }
    guarded_destroy(keys);
    guarded_destroy(items);
}

static void a_failure_at_any_call_changes_nothing(void **state)
{
    (void)state;
    for (size_t round = 0; round < 2 * COUNT_OF(kinds); round++) {
        sort_case sort = case_of(round / 2, 3000, algorithm_at(round + round / 2));
        shoal_status status = SHOAL_ERROR_DEVICE;
        int call = 1;
        for (; status != SHOAL_OK; call++) {
            reset(NULL);
            if (round % 2)
                device->info.memory = 100 << 10;
            faults.calls_until_failure = call;
            expect_failure_to_change_nothing(&sort, &status);
            if (faults.calls_until_failure <= 0)
                expect_failure(status, SHOAL_ERROR_DEVICE, ": the device fell off the bus");
            else
                expect_ok(status);
            assert_int_equal(faults.free_bytes, SIZE_MAX / 2);
        }
        assert_true(call > 8);
        finish_case(sort);
    }
}

static void a_full_device_gives_an_error(void **state)
{
    (void)state;
    sort_case sort = case_of(1, 5000, SHOAL_ALGORITHM_RADIX);
    faults.free_bytes = 100;
    shoal_status status;
    expect_failure_to_change_nothing(&sort, &status);
    expect_failure(status, SHOAL_ERROR_MEMORY, "shoal_sort_pairs on opencl:");
    expect_ok(sort_host_arrays(&sort, NULL));
    finish_case(sort);
}

static void a_buffer_without_scratch_stays_as_it_was(void **state)
{
    (void)state;
    int32_t keys[COUNT];
    for (int32_t i = 0; i < COUNT; i++)
        keys[i] = -i;
    shoal_queue *queue;
    shoal_buffer *buffer;
    expect_ok(shoal_queue_create(device, &queue));
    expect_ok(shoal_buffer_create(device, BYTES, SHOAL_MEMORY_DEVICE, keys, &buffer));
    for (int has_room = 0; has_room < 2; has_room++) {
        faults.free_bytes = has_room ? 1 << 20 : BYTES;
        faults.reads = faults.waits = 0;
        expect_failure(shoal_buffer_sort(queue, buffer, 0, COUNT, SHOAL_I32, NULL),
                       has_room ? SHOAL_OK : SHOAL_ERROR_MEMORY, "the device is full");
        assert_int_equal(faults.reads + faults.waits, 0);
        expect_ok(shoal_buffer_read(queue, buffer, 0, keys, BYTES));
        expect_ok(shoal_queue_wait(queue));
        for (int32_t i = 0; i < COUNT; i++)
            assert_int_equal(keys[i], has_room ? i + 1 - COUNT : -i);
    }
    shoal_device *cpu;
    expect_ok(shoal_device_open("cpu", &cpu));
    expect_refusal(shoal_buffer_sort(queue, buffer, 0, 2, SHOAL_I32, SHOAL_OPTIONS(.device = cpu)),
                   "another device (cpu)");
    shoal_device_release(cpu);
    shoal_buffer_release(buffer);
    shoal_queue_release(queue);
}

static bool runs_on_device(shoal_device *automatic, size_t kind, size_t n, unsigned threads)
{
    sort_case sort = case_of(kind, n, SHOAL_ALGORITHM_AUTO);
    sort.task.threads = threads;
    faults.reads = 0;
    expect_ok(sort_host_arrays(&sort, automatic));
    finish_case(sort);
    return faults.reads > 0;
}

static void save_crossover(int64_t keys)
{
    shoal_sort_class kind = {4, false};
    shoal_sort_parameters tuned = shoal_default_sort_parameters(&device->info, kind);
    tuned.values[SHOAL_DEVICE_FROM] = keys;
    assert_true(shoal_save_sort_parameters(&device->info, kind, &tuned));
}

/* Under another name, so that what is saved here reaches no other test. */
static void auto_picks_by_size_and_survives_its_device(void **state)
{
    (void)state;
    device->info.name = "a stand-in for a GPU";
    shoal_device *automatic;
    shoal_retain(&device->references);
    expect_ok(shoal_make_automatic(device, &automatic));

    save_crossover(0);
    assert_false(runs_on_device(automatic, 4, 5000, 1));
    assert_true(runs_on_device(automatic, 4, 200000, 1));
    assert_false(runs_on_device(automatic, 4, 200000, 64));
    save_crossover(SHOAL_NEVER);
    assert_false(runs_on_device(automatic, 0, 5000, 0));
    save_crossover(3000);
    assert_false(runs_on_device(automatic, 0, 2999, 0));
    assert_true(runs_on_device(automatic, 0, 3000, 0));
    faults.calls_until_failure = 5;
    assert_false(runs_on_device(automatic, 0, 3000, 0));
    assert_true(faults.calls_until_failure <= 0);

    /* For all else it is that device. */
    shoal_queue *queue;
    expect_ok(shoal_queue_create(automatic, &queue));
    assert_ptr_equal(queue->device, device);
    assert_ptr_equal(shoal_opencl_context(automatic), shoal_opencl_context(device));
    shoal_device_release(automatic);
    shoal_queue_release(queue);
}

static void the_rest_of_the_family_takes_a_device(void **state)
{
    (void)state;
    const shoal_options *options =
        SHOAL_OPTIONS(.device = device, .algorithm = SHOAL_ALGORITHM_BITONIC);
    int32_t keys[] = {8, 3, 8, 6, 8, 1};
    uint32_t first[3];
    int32_t median;
    bool is_sorted;
    expect_ok(shoal_argsort_first(keys, 6, SHOAL_I32, 3, first, SHOAL_U32, options));
    assert_memory_equal(first, ((uint32_t[]){5, 1, 3}), sizeof first);
    expect_ok(shoal_select(keys, 6, SHOAL_I32, (size_t[]){2}, 1, &median, options));
    assert_int_equal(median, 6);
    expect_ok(shoal_sort_rows(keys, 2, 3, SHOAL_I32, options));
    assert_memory_equal(keys, ((int32_t[]){3, 8, 8, 1, 6, 8}), sizeof keys);
    expect_ok(shoal_is_sorted(keys, 3, SHOAL_I32, &is_sorted, options));
    assert_true(is_sorted);
}

enum { SORTERS = 3, SORTS_EACH = 5 };

typedef struct sorter {
    pthread_t thread;
    shoal_queue *queue;
    sort_case sorts[SORTS_EACH];
} sorter;

static void *sort_on_shared_queue(void *context)
{
    sorter *self = context;
    for (size_t i = 0; i < SORTS_EACH; i++)
        sort_in_buffer(&self->sorts[i], self->queue, NULL);
    return NULL;
}

static void threads_share_a_queue_and_its_scratch(void **state)
{
    (void)state;
    shoal_queue *queue;
    expect_ok(shoal_queue_create(device, &queue));
    sorter sorters[SORTERS];
    for (size_t i = 0; i < SORTERS; i++) {
        sorters[i].queue = queue;
        for (size_t each = 0; each < SORTS_EACH; each++)
            sorters[i].sorts[each] = case_of(each, random_size(30000), algorithm_at(i));
    }
    for (size_t i = 0; i < SORTERS; i++)
        assert_int_equal(
            pthread_create(&sorters[i].thread, NULL, sort_on_shared_queue, &sorters[i]), 0);
    for (size_t i = 0; i < SORTERS; i++) {
        assert_int_equal(pthread_join(sorters[i].thread, NULL), 0);
        for (size_t each = 0; each < SORTS_EACH; each++)
            finish_case(sorters[i].sorts[each]);
    }
    shoal_queue_release(queue);
}

static void sort_in_child(void *context)
{
    sort_case *sort = context;
    expect_failure(sort_host_arrays(sort, device), SHOAL_ERROR_UNAVAILABLE, "forked");
    shoal_device_release(device);
}

static void a_child_gets_an_error_instead_of_hanging(void **state)
{
    (void)state;
    sort_case sort = case_of(0, 100, SHOAL_ALGORITHM_RADIX);
    expect_in_child(sort_in_child, &sort);
    expect_ok(sort_host_arrays(&sort, device));
    finish_case(sort);
    assert_int_equal(device->references, 1); /* its programs don't keep it open */
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(input_above_the_largest_buffer_goes_in_pieces, reset),
        cmocka_unit_test_setup(input_above_the_memory_goes_in_pieces, reset),
        cmocka_unit_test_setup(pieces_shrink_when_others_use_the_memory, reset),
        cmocka_unit_test_setup(a_failure_at_any_call_changes_nothing, reset),
        cmocka_unit_test_setup(a_full_device_gives_an_error, reset),
        cmocka_unit_test_setup(a_buffer_without_scratch_stays_as_it_was, reset),
        cmocka_unit_test_setup(the_rest_of_the_family_takes_a_device, reset),
        cmocka_unit_test_setup(threads_share_a_queue_and_its_scratch, reset),
        cmocka_unit_test_setup(auto_picks_by_size_and_survives_its_device, reset),
        cmocka_unit_test_setup(a_child_gets_an_error_instead_of_hanging, reset),
    };
    if (says_opencl_is_absent())
        return 0;
    if (shoal_device_open("opencl", &device) != SHOAL_OK)
        return 1;
    true_info = device->info;
    driver = device->table;
    shoal_backend_table faulty = *driver;
    faulty.open_buffer = open_buffer;
    faulty.close_buffer = close_buffer;
    faulty.read = read_buffer;
    faulty.launch = launch;
    faulty.wait = wait_for;
    device->table = &faulty;
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    shoal_device_release(device);
    return failures;
}
