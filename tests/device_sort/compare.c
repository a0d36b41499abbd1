#include "compare.h"

#include "api/route.h"
#include "device/backend.h"
#include "sort/keys.h"
#include "workload/reference.h"

sort_case make_case(shoal_operation operation, shoal_type type, size_t n, size_t item_bytes,
                    shoal_algorithm algorithm)
{
    sort_case made = {.input = random_trial(type, n)};
    made.task = (shoal_sort_task){item_bytes ? operation : SHOAL_OPERATION_SORT,
                                  n,
                                  type,
                                  item_bytes,
                                  made.input.flags,
                                  algorithm,
                                  .threads = made.input.threads};
    size_t key_bytes = shoal_type_size(type);
    made.expected_keys = trial_input(&made.input);
    made.expected_items = malloc(n * item_bytes + 1);
    made.keys = guarded_create(made.expected_keys, n * key_bytes, made.input.where);
    made.items = guarded_create(NULL, n * item_bytes, made.input.where);
    char *items = made.items.data;
    uint64_t random = made.input.seed;
    for (size_t byte = 0; byte < n * item_bytes; byte++)
        items[byte] = (char)random_below(&random, 0);

    size_t *order = malloc(n * sizeof *order + 1);
    assert_true(workload_reference_argsort(made.keys.data, n, type, made.input.flags, order));
    for (size_t i = 0; i < n; i++) {
        if (made.task.operation == SHOAL_OPERATION_ARGSORT) {
            store_key(made.expected_items, i, item_bytes, order[i]);
        } else {
            store_key(made.expected_keys, i, key_bytes,
                      load_key(made.keys.data, order[i], key_bytes));
            memcpy(made.expected_items + i * item_bytes, items + order[i] * item_bytes, item_bytes);
        }
    }
    free(order);
    return made;
}

void finish_case(sort_case sorted)
{
    const shoal_sort_task *task = &sorted.task;
    expect_same(&sorted.input, "a key", sorted.keys.data, sorted.expected_keys, task->n,
                shoal_type_size(task->type));
    expect_same(&sorted.input, "an item", sorted.items.data, sorted.expected_items, task->n,
                task->item_bytes);
    guarded_destroy(sorted.keys);
    guarded_destroy(sorted.items);
    free(sorted.expected_keys);
    free(sorted.expected_items);
}

static shoal_options options_of(const shoal_sort_task *task, shoal_device *device)
{
    return *SHOAL_OPTIONS(.flags = task->flags, .threads = task->threads,
                          .algorithm = task->algorithm, .device = device);
}

shoal_status sort_host_arrays(const sort_case *sort, shoal_device *device)
{
    shoal_options options = options_of(&sort->task, device);
    return shoal_perform_sort(&sort->task, sort->keys.data, sort->items.data, &options);
}

static shoal_status queue_publicly(shoal_queue *queue, const shoal_sort_task *task,
                                   shoal_place keys, shoal_place items)
{
    shoal_options options = options_of(task, NULL);
    if (task->operation == SHOAL_OPERATION_SORT)
        return shoal_buffer_sort(queue, keys.buffer, keys.offset, task->n, task->type, &options);
    if (task->operation == SHOAL_OPERATION_SORT_PAIRS)
        return shoal_buffer_sort_pairs(queue, keys.buffer, keys.offset, task->n, task->type,
                                       items.buffer, items.offset, task->item_bytes, &options);
    return shoal_buffer_argsort(queue, keys.buffer, keys.offset, task->n, task->type, items.buffer,
                                items.offset, task->item_bytes == 4 ? SHOAL_I32 : SHOAL_U64,
                                &options);
}

void sort_in_buffer(const sort_case *sort, shoal_queue *queue, const shoal_sort_parameters *shape)
{
    enum { MARGIN = 24, MARK = 0xA5 };
    size_t key_bytes = sort->keys.bytes;
    size_t item_bytes = sort->items.bytes;
    bool is_misaligned =
        sort->task.operation == SHOAL_OPERATION_SORT_PAIRS && sort->input.where == MISALIGNED;
    size_t items_at = round_up(key_bytes, sizeof(uint64_t)) + (size_t)2 * MARGIN + is_misaligned;
    size_t size = items_at + item_bytes + MARGIN;
    unsigned char *bytes = malloc(size);
    assert_non_null(bytes);
    memset(bytes, MARK, size);
    memcpy(bytes + MARGIN, sort->keys.data, key_bytes);
    memcpy(bytes + items_at, sort->items.data, item_bytes);

    shoal_buffer *buffer;
    expect_ok(shoal_buffer_create(queue->device, size, SHOAL_MEMORY_DEVICE, bytes, &buffer));
    shoal_place keys = {buffer, MARGIN};
    shoal_place items = {sort->task.item_bytes ? buffer : NULL,
                         sort->task.item_bytes ? items_at : 0};
    expect_ok(shape ? shoal_launch_sort(queue, &sort->task, keys, items, shape)
                    : queue_publicly(queue, &sort->task, keys, items));
    expect_ok(shoal_buffer_read(queue, buffer, 0, bytes, size));
    shoal_buffer_release(buffer);
    expect_ok(shoal_queue_wait(queue));

    memcpy(sort->keys.data, bytes + MARGIN, key_bytes);
    memcpy(sort->items.data, bytes + items_at, item_bytes);
    memset(bytes + MARGIN, MARK, key_bytes);
    memset(bytes + items_at, MARK, item_bytes);
    for (size_t i = 0; i < size; i++)
        assert_int_equal(bytes[i], MARK);
    free(bytes);
}
