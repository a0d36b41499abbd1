#include "device_sort/run.h"

#include <pthread.h>
#include <stdlib.h>

#include "device/handles.h"

/* A queue's sorts run one after another, so they share its scratch. Freeing that after each one
 * would make the host wait for some devices. */
typedef struct shoal_sort_scratch {
    pthread_mutex_t lock; /* held while a sort is queued, which keeps its launches together */
    shoal_buffer *buffers[SCRATCH_SLOTS];
} shoal_sort_scratch;

static shoal_sort_scratch *scratch_of(shoal_queue *queue)
{
    shoal_sort_scratch *kept = atomic_load(&queue->sort_scratch);
    if (kept)
        return kept;
    shoal_sort_scratch *made = shoal_allocate_handle(sizeof *made);
    if (!made)
        return NULL;
    made->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    if (atomic_compare_exchange_strong(&queue->sort_scratch, &kept, made))
        return made;
    free(made);
    return kept;
}

void shoal_drop_sort_scratch(shoal_queue *queue)
{
    shoal_sort_scratch *kept = atomic_load(&queue->sort_scratch);
    for (int slot = 0; kept && slot < SCRATCH_SLOTS; slot++)
        shoal_buffer_release(kept->buffers[slot]);
    free(kept);
}

shoal_status shoal_take_scratch(shoal_sort_run *run, shoal_scratch_slot slot, size_t bytes,
                                shoal_place *place)
{
    enum { SIZE_BITS = 6 }; /* sizes are rounded up to so many, for arrays that grow slowly */
    shoal_buffer **buffer = &run->scratch[slot];
    if (shoal_buffer_size(*buffer) < bytes) {
        size_t rounded = round_up(bytes, (size_t)1 << shift_to_fit(bytes, SIZE_BITS));
        shoal_buffer_release(*buffer);
        RETURN_IF_FAILED(shoal_buffer_create(run->queue->device,
                                             rounded <= run->device->max_buffer ? rounded : bytes,
                                             SHOAL_MEMORY_DEVICE, NULL, buffer));
    }
    *place = (shoal_place){*buffer, 0};
    return SHOAL_OK;
}

shoal_status shoal_take_moves(shoal_sort_run *run)
{
    return shoal_get_sort_program(run->queue->device, &SHOAL_MOVES_RECIPE, &run->moves);
}

static bool allows_its_bounds(const shoal_program *program)
{
    for (size_t i = 0; i < program->kernel_count; i++)
        if (program->kernels[i].max_block_threads < program->kernels[i].facts->max_threads)
            return false;
    return true;
}

shoal_status shoal_take_program(shoal_sort_run *run, const shoal_sort_recipe *recipe)
{
    RETURN_IF_FAILED(shoal_get_sort_program(run->queue->device, recipe, &run->program));
    if (allows_its_bounds(run->program))
        return SHOAL_OK;
    shoal_program_release(run->program);
    run->program = NULL;
    bool is_bitonic = recipe->source == SHOAL_SOURCE_BITONIC;
    if (shoal_lower_threads(&run->parameters,
                            is_bitonic ? SHOAL_ALGORITHM_BITONIC : SHOAL_ALGORITHM_RADIX))
        return SHOAL_OK;
    return shoal_fail(SHOAL_ERROR_UNSUPPORTED, "%s can't run the sort's kernels",
                      run->device->selector);
}

size_t shoal_unit_of(shoal_place items, size_t item_bytes)
{
    size_t bits = (items.buffer->wrapped_address + items.offset) | item_bytes | sizeof(uint64_t);
    return bits & (0 - bits);
}

shoal_status shoal_launch_move(const shoal_sort_run *run, const char *kernel, size_t count,
                               const shoal_argument *arguments, size_t argument_count)
{
    enum { BLOCK_ITEMS = 4096, BLOCKS_PER_CORE = 32 };
    size_t blocks =
        min_size(divide_up(count, BLOCK_ITEMS), (size_t)run->device->cores * BLOCKS_PER_CORE);
    return shoal_launch(run->queue, run->moves, kernel,
                        SHOAL_LAUNCH_SIZE(.grid = {(uint32_t)blocks}), arguments, argument_count);
}

shoal_status shoal_permute_buffer(const shoal_sort_run *run, shoal_place items, size_t item_bytes,
                                  shoal_place positions, size_t position_bytes, shoal_place copy)
{
    size_t unit = shoal_unit_of(items, item_bytes);
    size_t units = item_bytes / unit;
    RETURN_IF_FAILED(shoal_launch_move(
        run, "gather", run->n * units,
        SHOAL_ARGUMENTS(at(copy), at(items), unit, units, at(positions), position_bytes, run->n)));
    return shoal_launch_move(
        run, "extract", run->n * units,
        SHOAL_ARGUMENTS(at(items), unit, at(copy), unit, 1, 8 * unit, run->n * units));
}

static shoal_status run_locked(shoal_sort_run *run)
{
    shoal_algorithm algorithm = run->task->algorithm;
    if (algorithm == SHOAL_ALGORITHM_AUTO)
        algorithm = run->n < (uint64_t)run->parameters.values[SHOAL_RADIX_FROM]
                        ? SHOAL_ALGORITHM_BITONIC
                        : SHOAL_ALGORITHM_RADIX;
    shoal_status status =
        algorithm == SHOAL_ALGORITHM_BITONIC ? shoal_run_bitonic(run) : shoal_run_radix(run);
    shoal_program_release(run->program);
    shoal_program_release(run->moves);
    return status;
}

shoal_status shoal_launch_sort(shoal_queue *queue, const shoal_sort_task *task, shoal_place keys,
                               shoal_place items, const shoal_sort_parameters *parameters)
{
    RETURN_IF_FAILED(check_usable(queue->device));
    bool is_wide = task->is_wide || task->n > SHOAL_MOST_NARROW_KEYS;
    shoal_sort_run run = {.queue = queue,
                          .device = &queue->device->info,
                          .task = task,
                          .keys = keys,
                          .items = items,
                          .n = task->n,
                          .key_bytes = shoal_types[task->type].size,
                          .position_bytes = is_wide ? sizeof(uint64_t) : sizeof(uint32_t),
                          .order = shoal_order_of(task->type, task->flags)};
    if (parameters && !shoal_sort_parameters_fit(run.device, class_of(task), parameters))
        return shoal_fail(SHOAL_ERROR_UNSUPPORTED, "these parameters of the sort don't fit %s",
                          run.device->selector);
    if (task->n < 2)
        return task->operation == SHOAL_OPERATION_ARGSORT
                   ? shoal_buffer_fill(queue, items.buffer, items.offset, 0,
                                       task->n * task->item_bytes)
                   : SHOAL_OK;
    if (parameters)
        run.parameters = *parameters;
    else
        RETURN_IF_FAILED(shoal_get_sort_parameters(queue->device, class_of(task), &run.parameters));

    shoal_sort_scratch *scratch = scratch_of(queue);
    if (!scratch)
        return SHOAL_ERROR_MEMORY;
    run.scratch = scratch->buffers;
    (void)pthread_mutex_lock(&scratch->lock);
    shoal_status status = run_locked(&run);
    (void)pthread_mutex_unlock(&scratch->lock);
    return status;
}
