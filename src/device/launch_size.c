/* The rules for a launch's grid, block and block memory. */
#include <inttypes.h>

#include "base/arithmetic.h"
#include "device/program.h"

#define refuse(plan, format, ...)                                                                  \
    shoal_fail(SHOAL_ERROR_ARGUMENT, "kernel %s: " format, (plan)->kernel->info->name, __VA_ARGS__)

static const char axis_names[] = "xyz";

static bool is_given(const uint32_t sizes[3])
{
    return (sizes[0] | sizes[1] | sizes[2]) != 0;
}

static void copy_sizes(uint32_t sizes[3], const uint32_t given[3])
{
    sizes[0] = given[0];
    sizes[1] = given[1] ? given[1] : 1;
    sizes[2] = given[2] ? given[2] : 1;
}

static shoal_status choose_block(shoal_launch_plan *plan, bool by_items)
{
    const shoal_kernel *kernel = plan->kernel;
    uint32_t uses = kernel->facts->uses;
    if (by_items || ((uses & SHOAL_USES_FOR) && !(uses & SHOAL_USES_WARPS))) {
        uint32_t suited = plan->program->device->table->suit_block(plan->program, kernel, by_items);
        plan->block[0] = (uint32_t)clamp_size(suited, 1, kernel->max_block_threads);
    } else if (uses & SHOAL_USES_AICORE) {
        plan->block[0] = 1;
    } else {
        return refuse(plan, "give a block size, or items instead of a grid: it uses %s",
                      uses & SHOAL_USES_FOR ? "warp functions, whose results depend on that size"
                                            : "no SHOAL_FOR, so its results depend on that size");
    }
    return SHOAL_OK;
}

static shoal_status check_block(const shoal_launch_plan *plan, uint64_t *threads)
{
    const shoal_device_info *device = &plan->program->device->info;
    const shoal_kernel *kernel = plan->kernel;
    if (plan->block[0] == 0)
        return refuse(plan, "a block of 0 by %u by %u has no threads", plan->block[1],
                      plan->block[2]);
    if (__builtin_mul_overflow((uint64_t)plan->block[0] * plan->block[1], plan->block[2], threads))
        *threads = UINT64_MAX;
    if (*threads > kernel->max_block_threads)
        return refuse(plan, "a block of %" PRIu64 " threads is too large; %s allows %u", *threads,
                      kernel->max_block_threads == kernel->facts->max_threads
                          ? "its __launch_bounds__"
                          : device->selector,
                      kernel->max_block_threads);
    for (int axis = 0; axis < 3; axis++)
        if (plan->block[axis] > device->max_block[axis])
            return refuse(plan, "a block of %u threads in %c is too large; %s allows %u",
                          plan->block[axis], axis_names[axis], device->selector,
                          device->max_block[axis]);
    return SHOAL_OK;
}

static shoal_status check_block_memory(const shoal_launch_plan *plan)
{
    const shoal_device_info *device = &plan->program->device->info;
    uint64_t bytes = plan->kernel->block_memory + plan->shared_bytes;
    if (bytes > device->max_block_memory)
        return refuse(plan,
                      "%" PRIu64 " bytes of block memory (%" PRIu64 " in __shared__ arrays and %u "
                      "given at launch) are too much; %s has %" PRIu64,
                      bytes, plan->kernel->block_memory, plan->shared_bytes, device->selector,
                      device->max_block_memory);
    return SHOAL_OK;
}

static shoal_status set_grid(shoal_launch_plan *plan, int axis, uint64_t blocks)
{
    const shoal_device_info *device = &plan->program->device->info;
    uint64_t most = min_size(device->max_grid[axis], UINT32_MAX);
    if (blocks > most)
        return refuse(plan, "a grid of %" PRIu64 " blocks in %c is too large; %s allows %" PRIu64,
                      blocks, axis_names[axis], device->selector, most);
    plan->grid[axis] = (uint32_t)blocks;
    return SHOAL_OK;
}

shoal_status shoal_plan_sizes(const shoal_launch_size *size, shoal_launch_plan *plan)
{
    if (size->items && is_given(size->grid))
        return refuse(plan, "give a grid or %" PRIu64 " items, not both", size->items);
    copy_sizes(plan->grid, size->grid);
    copy_sizes(plan->block, size->block);
    plan->shared_bytes = size->shared_bytes;
    RETURN_IF_FAILED(check_block_memory(plan));
    if (!is_given(size->block)) {
        if (!size->items && !size->grid[0])
            return SHOAL_OK;
        RETURN_IF_FAILED(choose_block(plan, size->items > 0));
    }
    uint64_t threads = 0;
    RETURN_IF_FAILED(check_block(plan, &threads));
    if (size->items)
        return set_grid(plan, 0, divide_up(size->items, threads));
    for (int axis = 0; axis < 3; axis++)
        RETURN_IF_FAILED(set_grid(plan, axis, plan->grid[axis]));
    return SHOAL_OK;
}
