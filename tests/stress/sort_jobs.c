/* The jobs that sort. */
#include <string.h>

#include "stress/jobs.h"
#include "workload/reference.h"

enum { POSITION_OFFSET = RECORD_BYTES - sizeof(uint32_t), FIRST = 100, ROWS = 4 };

static size_t key_size(const workspace *space)
{
    return space->bytes / space->n;
}

static void reset(workspace *space)
{
    memcpy(space->keys, space->input, space->bytes);
    for (uint32_t i = 0; i < space->n; i++) {
        char *record = space->records + (size_t)i * RECORD_BYTES;
        memcpy(record, space->input + i * key_size(space), key_size(space));
        memcpy(record + POSITION_OFFSET, &i, sizeof i);
        space->indices[i] = i;
    }
}

/* These three expect the order after a success, and else what `reset` left. They pass the status
 * on. */
static shoal_status expect_keys(const workspace *space, shoal_status status)
{
    assert_true(memcmp(space->keys, status ? space->input : space->sorted, space->bytes) == 0);
    return status;
}

static shoal_status expect_positions(const workspace *space, const void *first, size_t stride,
                                     size_t count, shoal_status status)
{
    size_t wrong = 0;
    for (uint32_t i = 0; i < count; i++)
        wrong +=
            memcmp((const char *)first + i * stride, status ? &i : &space->order[i], sizeof i) != 0;
    assert_int_equal(wrong, 0);
    return status;
}

static shoal_status expect_records(const workspace *space, shoal_status status)
{
    return expect_positions(space, space->records + POSITION_OFFSET, RECORD_BYTES, space->n,
                            status);
}

static shoal_status expect_indices(const workspace *space, size_t count, shoal_status status)
{
    return expect_positions(space, space->indices, sizeof(uint32_t), count, status);
}

static shoal_status sort_four_ways(workspace *space, const shoal_options *options)
{
    const size_t n = space->n;
    reset(space);
    RETURN_IF_FAILED(expect_keys(space, shoal_sort(space->keys, n, space->type, options)));
    RETURN_IF_FAILED(expect_indices(
        space, n, shoal_argsort(space->input, n, space->type, space->indices, SHOAL_U32, options)));
    reset(space);
    shoal_status status =
        shoal_sort_pairs(space->keys, n, space->type, space->indices, sizeof(uint32_t), options);
    RETURN_IF_FAILED(expect_keys(space, expect_indices(space, n, status)));
    memcpy(space->keys, space->input, space->bytes);
    status = shoal_sort_pairs(space->keys, n, space->type, space->records, RECORD_BYTES, options);
    return expect_keys(space, expect_records(space, status));
}

shoal_status sort_with_each_algorithm(workspace *space)
{
    shoal_options options = {sizeof options, .threads = space->threads};
    shoal_status status = shoal_device_open(space->selector, &options.device);
    for (; !status && options.algorithm <= SHOAL_ALGORITHM_RADIX; options.algorithm++)
        status = sort_four_ways(space, &options);
    shoal_device_release(options.device);
    return status;
}

static int compare_records(const void *left, const void *right, void *space)
{
    return workload_comparator_for(((const workspace *)space)->type, 0)(left, right);
}

static shoal_status sort_records(workspace *space, const shoal_options *options)
{
    const size_t n = space->n;
    const shoal_field fields[] = {{0, space->type, 0, 0}, {POSITION_OFFSET, SHOAL_U32, 0, 0}};
    reset(space);
    const shoal_column columns[] = {
        {space->records, space->type, .stride = RECORD_BYTES},
        {space->records + POSITION_OFFSET, SHOAL_U32, .stride = RECORD_BYTES}};
    RETURN_IF_FAILED(expect_indices(
        space, n, shoal_argsort_columns(columns, 2, n, space->indices, SHOAL_U32, options)));
    RETURN_IF_FAILED(expect_records(
        space, shoal_sort_records(space->records, n, RECORD_BYTES, fields, 2, options)));
    reset(space);
    return expect_records(
        space, shoal_sort_with(space->records, n, RECORD_BYTES, compare_records, space, options));
}

static shoal_status find_some(workspace *space, const shoal_options *options)
{
    const size_t n = space->n;
    const size_t size = key_size(space);
    reset(space);
    RETURN_IF_FAILED(expect_indices(space, FIRST,
                                    shoal_argsort_first(space->input, n, space->type, FIRST,
                                                        space->indices, SHOAL_U32, options)));
    const size_t ranks[] = {n / 2, 0, n - 1};
    RETURN_IF_FAILED(shoal_select(space->input, n, space->type, ranks, 3, space->keys, options));
    for (size_t i = 0; i < COUNT_OF(ranks); i++)
        assert_memory_equal(space->keys + i * size, space->sorted + ranks[i] * size, size);
    RETURN_IF_FAILED(shoal_search(space->sorted, n, space->type, space->input, n,
                                  SHOAL_BEFORE_EQUAL, space->indices, SHOAL_U32, options));
    assert_int_equal(space->indices[space->order[0]], 0);
    const char *found = space->sorted + space->indices[0] * size;
    assert_int_equal(compare_records(found, space->input, space), 0);
    return SHOAL_OK;
}

/* Rows are sorted and then merged. */
static shoal_status sort_in_parts(workspace *space, const shoal_options *options)
{
    const size_t length = space->n / ROWS;
    reset(space);
    RETURN_IF_FAILED(expect_indices(space, space->n,
                                    shoal_argsort_segments(space->input, space->n, space->type,
                                                           (size_t[]){0, 0, space->n}, 2,
                                                           space->indices, SHOAL_U32, options)));
    shoal_status status = shoal_sort_rows(space->keys, ROWS, length, space->type, options);
    if (status != SHOAL_OK)
        return expect_keys(space, status);
    shoal_sorted_run runs[ROWS];
    for (size_t i = 0; i < ROWS; i++)
        runs[i] = (shoal_sorted_run){space->keys + i * length * key_size(space), NULL, length};
    RETURN_IF_FAILED(shoal_merge(runs, ROWS, space->type, space->records, NULL, 0, options));
    assert_true(memcmp(space->records, space->sorted, space->bytes) == 0);
    return SHOAL_OK;
}

shoal_status sort_in_other_ways(workspace *space)
{
    const shoal_options options = {sizeof options, .threads = space->threads};
    RETURN_IF_FAILED(sort_records(space, &options));
    RETURN_IF_FAILED(find_some(space, &options));
    return sort_in_parts(space, &options);
}

static shoal_status sort_buffer_pairs(workspace *space, shoal_queue *queue, shoal_buffer *keys,
                                      shoal_buffer *values, const shoal_options *options)
{
    const size_t n = space->n;
    reset(space);
    memcpy(shoal_buffer_host(keys), space->keys, space->bytes);
    memcpy(shoal_buffer_host(values), space->records, n * RECORD_BYTES);
    shoal_status status =
        shoal_buffer_sort_pairs(queue, keys, 0, n, space->type, values, 0, RECORD_BYTES, options);
    RETURN_IF_FAILED(shoal_queue_wait(queue));
    memcpy(space->keys, shoal_buffer_host(keys), space->bytes);
    memcpy(space->records, shoal_buffer_host(values), n * RECORD_BYTES);
    RETURN_IF_FAILED(expect_keys(space, expect_records(space, status)));

    memcpy(shoal_buffer_host(keys), space->input, space->bytes);
    RETURN_IF_FAILED(
        shoal_buffer_argsort(queue, keys, 0, n, space->type, values, 0, SHOAL_U32, options));
    status = shoal_buffer_sort(queue, keys, 0, n, space->type, options);
    RETURN_IF_FAILED(shoal_queue_wait(queue));
    memcpy(space->keys, shoal_buffer_host(keys), space->bytes);
    (void)expect_positions(space, shoal_buffer_host(values), sizeof(uint32_t), n, SHOAL_OK);
    return expect_keys(space, status);
}

shoal_status sort_buffers(workspace *space)
{
    shoal_options options = {sizeof options, .threads = space->threads};
    shoal_queue *queue = NULL;
    shoal_buffer *keys = NULL;
    shoal_buffer *values = NULL;
    shoal_status status = shoal_device_open(space->selector, &options.device);
    if (!status)
        status = shoal_queue_create(options.device, &queue);
    if (!status)
        status =
            shoal_buffer_create(options.device, space->bytes, SHOAL_MEMORY_SHARED, NULL, &keys);
    if (!status)
        status = shoal_buffer_create(options.device, space->n * RECORD_BYTES, SHOAL_MEMORY_SHARED,
                                     NULL, &values);
    for (; !status && options.algorithm <= SHOAL_ALGORITHM_RADIX; options.algorithm++)
        status = sort_buffer_pairs(space, queue, keys, values, &options);
    shoal_device_release(options.device);
    shoal_buffer_release(keys);
    shoal_buffer_release(values);
    shoal_queue_release(queue);
    return status;
}
