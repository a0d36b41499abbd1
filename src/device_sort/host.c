/* Sorting host memory on a device, in as many pieces as it takes.
 *
 * Results come back to memory of ours, and reach the caller's arrays only when the device has
 * finished without a failure. A copy that broke off halfway would otherwise lose elements. */
#include "base/memory.h"
#include "device/handles.h"
#include "device_sort/choice.h"
#include "device_sort/run.h"
#include "sort/keys.h"
#include "sort/merge/merge.h"
#include "sort/records/permute.h"
#include "sort/records/ranges.h"

enum { LEAST_PIECE = 1024 /* a device that has no room for these has failed */ };

/* The pieces go from `in` through the device to `sorted`. Either may lack keys or items. */
typedef struct transit {
    shoal_sort_task task;
    size_t key_bytes;
    const char *keys_in, *items_in;
    char *sorted_keys, *sorted_items;
    shoal_queue *queue;
    shoal_buffer *keys, *items;
} transit;

static shoal_status fail_without_memory(size_t bytes)
{
    return shoal_fail(SHOAL_ERROR_MEMORY, "no memory on the host for %zu bytes of results", bytes);
}

static shoal_status queue_piece(const transit *trip, size_t first, size_t n)
{
    shoal_sort_task task = trip->task;
    task.n = n;
    size_t key_bytes = trip->key_bytes;
    size_t item_bytes = task.item_bytes;
    RETURN_IF_FAILED(shoal_buffer_write(trip->queue, trip->keys, 0,
                                        trip->keys_in + first * key_bytes, n * key_bytes));
    if (task.operation == SHOAL_OPERATION_SORT_PAIRS)
        RETURN_IF_FAILED(shoal_buffer_write(trip->queue, trip->items, 0,
                                            trip->items_in + first * item_bytes, n * item_bytes));
    RETURN_IF_FAILED(shoal_launch_sort(trip->queue, &task, (shoal_place){trip->keys, 0},
                                       (shoal_place){trip->items, 0}, NULL));
    if (task.operation != SHOAL_OPERATION_ARGSORT)
        RETURN_IF_FAILED(shoal_buffer_read(trip->queue, trip->keys, 0,
                                           trip->sorted_keys + first * key_bytes, n * key_bytes));
    if (item_bytes == 0)
        return SHOAL_OK;
    return shoal_buffer_read(trip->queue, trip->items, 0, trip->sorted_items + first * item_bytes,
                             n * item_bytes);
}

static shoal_status queue_pieces(shoal_device *device, transit *trip, size_t piece)
{
    RETURN_IF_FAILED(shoal_queue_create(device, &trip->queue));
    RETURN_IF_FAILED(shoal_buffer_create(device, piece * trip->key_bytes, SHOAL_MEMORY_DEVICE, NULL,
                                         &trip->keys));
    if (trip->task.item_bytes)
        RETURN_IF_FAILED(shoal_buffer_create(device, piece * trip->task.item_bytes,
                                             SHOAL_MEMORY_DEVICE, NULL, &trip->items));
    for (size_t first = 0; first < trip->task.n; first += piece)
        RETURN_IF_FAILED(queue_piece(trip, first, min_size(piece, trip->task.n - first)));
    return shoal_queue_wait(trip->queue);
}

static shoal_status sort_pieces(shoal_device *device, transit trip, size_t piece)
{
    shoal_status status = queue_pieces(device, &trip, piece);
    shoal_queue_release(trip.queue);
    shoal_buffer_release(trip.keys);
    shoal_buffer_release(trip.items);
    return status;
}

static shoal_sort_job job_for(const shoal_sort_task *task)
{
    shoal_sort_job job = {shoal_order_of(task->type, task->flags), shoal_types[task->type].size,
                          task->threads, &shoal_default_limits};
    job.threads = shoal_job_threads(&job, task->n);
    return job;
}

/* One piece is a merge too: a copy, on all the threads. */
static shoal_status merge_pieces(const transit *trip, size_t piece, void *keys, void *items)
{
    size_t n = trip->task.n;
    size_t item_bytes = trip->task.item_bytes;
    size_t count = divide_up(n, piece);
    shoal_sort_job job = job_for(&trip->task);
    size_t bytes = arena_bytes(count * sizeof(shoal_sorted_run)) +
                   shoal_merge_need((shoal_shape){n, item_bytes, count}, &job);
    shoal_arena whole = shoal_arena_allocate(bytes);
    shoal_arena rest = whole;
    shoal_sorted_run *runs = arena_take(&rest, count * sizeof *runs);
    if (!runs)
        return fail_without_memory(bytes);
    for (size_t i = 0, first = 0; i < count; i++, first += piece)
        runs[i] =
            (shoal_sorted_run){trip->sorted_keys + first * job.key_bytes,
                               trip->sorted_items + first * item_bytes, min_size(piece, n - first)};
    shoal_cpu_merge(runs, count, keys, items, item_bytes, &job, rest);
    shoal_arena_release(whole);
    return SHOAL_OK;
}

typedef struct widening {
    void *to;
    const void *from;
    size_t bytes;
} widening;

static void widen_range(void *context, size_t first, size_t end)
{
    const widening *indices = context;
    for (size_t i = first; i < end; i++)
        store_key(indices->to, i, indices->bytes, load_key(indices->from, i, sizeof(uint32_t)));
}

/* An argsort in one piece brings back 32-bit indices and no keys. In several, the pieces need their
 * keys for the merge, so they are sorted as pairs. `*lacks_room` is about the device's memory. */
static shoal_status try_pieces(shoal_device *device, const shoal_sort_task *task, void *keys,
                               void *items, size_t piece, bool *lacks_room)
{
    size_t n = task->n;
    transit trip = {*task, shoal_types[task->type].size, .keys_in = keys, .items_in = items};
    size_t key_copies = 1;
    if (task->operation == SHOAL_OPERATION_ARGSORT && piece == n) {
        trip.task.item_bytes = sizeof(uint32_t);
        key_copies = 0;
    } else if (task->operation == SHOAL_OPERATION_ARGSORT) {
        trip.task.operation = SHOAL_OPERATION_SORT_PAIRS;
        key_copies = 2;
    }
    size_t key_bytes = key_copies * n * trip.key_bytes;
    size_t item_bytes = n * trip.task.item_bytes;
    shoal_arena whole = shoal_arena_allocate(arena_bytes(key_bytes) + arena_bytes(item_bytes));
    if (!whole.next)
        return fail_without_memory(key_bytes + item_bytes);
    shoal_arena rest = whole;
    trip.sorted_keys = arena_take(&rest, key_bytes);
    trip.sorted_items = arena_take(&rest, item_bytes);
    if (trip.task.operation != task->operation) {
        for (size_t i = 0; i < n; i++)
            store_key(trip.sorted_items, i, task->item_bytes, i);
        trip.items_in = trip.sorted_items;
        keys = trip.sorted_keys + n * trip.key_bytes;
    }

    shoal_status status = sort_pieces(device, trip, piece);
    *lacks_room = status == SHOAL_ERROR_MEMORY;
    if (status == SHOAL_OK && trip.task.operation == SHOAL_OPERATION_ARGSORT)
        for_ranges(job_for(task).threads, n, widen_range,
                   &(widening){items, trip.sorted_items, task->item_bytes});
    else if (status == SHOAL_OK)
        status = merge_pieces(&trip, piece, keys, items);
    shoal_arena_release(whole);
    return status;
}

/* The most keys that the device would have room for if nothing else used it. */
static size_t largest_piece(const shoal_device_info *device, const shoal_sort_task *task)
{
    size_t key_bytes = max_size(shoal_types[task->type].size, 1);
    size_t word_bytes = 0;
    if (task->algorithm == SHOAL_ALGORITHM_BITONIC)
        word_bytes = max_size(key_bytes, sizeof(uint32_t)) * (task->item_bytes ? 2 : 1);
    size_t widest = max_size(max_size(key_bytes, task->item_bytes), word_bytes);
    size_t in_all = 3 * (key_bytes + task->item_bytes) + word_bytes;
    return clamp_size(min_size(device->max_buffer / widest, device->memory / in_all), 1,
                      SHOAL_MOST_NARROW_KEYS);
}

/* Items have 4 or 8 bytes, if there are any. */
static shoal_status sort_with_words(shoal_device *device, const shoal_sort_task *task, void *keys,
                                    void *items)
{
    for (size_t count = divide_up(task->n, largest_piece(&device->info, task));; count *= 2) {
        size_t piece = divide_up(task->n, count);
        bool lacks_room = false;
        shoal_status status = try_pieces(device, task, keys, items, piece, &lacks_room);
        if (!lacks_room || piece <= LEAST_PIECE)
            return status;
    }
}

/* Other values stay on the host, and are put in the order that the device finds. */
static shoal_status sort_by_order(shoal_device *device, const shoal_sort_task *task, void *keys,
                                  void *values)
{
    shoal_sort_job job = job_for(task);
    size_t bytes = arena_bytes(task->n * sizeof(uint64_t)) +
                   shoal_permute_pairs_bytes(task->n, job.key_bytes, task->item_bytes);
    shoal_arena whole = shoal_arena_allocate(bytes);
    shoal_arena rest = whole;
    stored_u64 *order = arena_take(&rest, task->n * sizeof *order);
    if (!order)
        return fail_without_memory(bytes);
    shoal_sort_task argsort = *task;
    argsort.operation = SHOAL_OPERATION_ARGSORT;
    argsort.item_bytes = sizeof *order;
    shoal_status status = sort_with_words(device, &argsort, keys, order);
    if (status == SHOAL_OK)
        shoal_permute_pairs(order, task->n, keys, job.key_bytes, values, task->item_bytes,
                            job.threads, rest);
    shoal_arena_release(whole);
    return status;
}

static shoal_status sort_on(shoal_device *device, const shoal_sort_task *task, void *keys,
                            void *items)
{
    bool has_words = task->item_bytes == 0 || task->item_bytes == sizeof(uint32_t) ||
                     task->item_bytes == sizeof(uint64_t);
    return (has_words ? sort_with_words : sort_by_order)(device, task, keys, items);
}

shoal_status shoal_sort_host_memory(shoal_device *device, const shoal_sort_task *task, void *keys,
                                    void *items, bool *is_done)
{
    shoal_saved_error earlier;
    shoal_save_error(&earlier);
    shoal_status status = SHOAL_OK;
    if (device->chosen) {
        /* Nobody named the device, so what fails there is left to the CPU. */
        *is_done = task->n > 1 && shoal_beats_cpu(device->chosen, task) &&
                   sort_on(device->chosen, task, keys, items) == SHOAL_OK;
    } else {
        *is_done = task->n > 1;
        status = *is_done ? sort_on(device, task, keys, items) : SHOAL_OK;
    }
    return shoal_restore_error(&earlier, status);
}
