/* The rules for a launch's grid, block and block memory. */
#include <inttypes.h>

#include "base/arithmetic.h"
#include "base/versioned.h"
#include "device/program.h"
#include "device/tuned_size.h"

#define refuse(plan, format, ...)                                                                  \
    shoal_fail(SHOAL_ERROR_ARGUMENT, "kernel %s: " format, (plan)->kernel->info->name, __VA_ARGS__)

static const char axis_names[] = "xyz";

_Static_assert(sizeof(shoal_launch_size) == 8 * sizeof(uint32_t) + 2 * sizeof(uint64_t),
               "shoal_launch_size must have no implicit padding");

static const shoal_versioned launch_size_layout = {
    .argument = "size",
    .type = "shoal_launch_size",
    .initialiser = "SHOAL_LAUNCH_SIZE_INIT",
    .size = sizeof(shoal_launch_size),
    .first_size = offsetof(shoal_launch_size, flags) + sizeof(uint64_t),
    .narrow_bytes = offsetof(shoal_launch_size, items),
};

shoal_status shoal_read_launch_size(const char *function, const shoal_launch_size *given,
                                    shoal_launch_size *size)
{
    return shoal_read_versioned(function, &launch_size_layout, given, size);
}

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

static bool takes_any_block(const shoal_kernel *kernel, bool by_items)
{
    uint32_t uses = kernel->facts->uses;
    return by_items || ((uses & SHOAL_USES_FOR) && !(uses & SHOAL_USES_WARPS));
}

uint32_t shoal_open_sizes(const shoal_launch_size *size, const shoal_kernel *kernel)
{
    bool is_block_open = !is_given(size->block) && takes_any_block(kernel, size->items > 0);
    return (uint32_t)size->flags | (is_block_open ? SHOAL_LAUNCH_ANY_BLOCK : 0);
}

static shoal_status choose_block(shoal_launch_plan *plan, bool by_items)
{
    const shoal_kernel *kernel = plan->kernel;
    uint32_t uses = kernel->facts->uses;
    if (takes_any_block(kernel, by_items)) {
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

static shoal_status check_request(const shoal_launch_size *size, const shoal_launch_plan *plan)
{
    uint64_t unknown = size->flags & ~(uint64_t)(SHOAL_LAUNCH_ANY_BLOCK | SHOAL_LAUNCH_ANY_GRID);
    if (unknown)
        return refuse(plan, "size.flags has the unknown bits 0x%" PRIx64, unknown);
    if (size->items && (is_given(size->grid) || (size->flags & SHOAL_LAUNCH_ANY_GRID)))
        return refuse(plan, "give a grid or %" PRIu64 " items, not both", size->items);
    return SHOAL_OK;
}

static shoal_status check_sizes(const shoal_launch_size *size, shoal_launch_plan *plan)
{
    uint64_t threads = 0;
    RETURN_IF_FAILED(check_block(plan, &threads));
    if (size->items)
        return set_grid(plan, 0, divide_up(size->items, threads));
    for (int axis = 0; axis < 3; axis++)
        RETURN_IF_FAILED(set_grid(plan, axis, plan->grid[axis]));
    return SHOAL_OK;
}

shoal_status shoal_plan_sizes(const shoal_launch_size *size, shoal_launch_plan *plan)
{
    RETURN_IF_FAILED(check_request(size, plan));
    copy_sizes(plan->grid, size->grid);
    copy_sizes(plan->block, size->block);
    plan->shared_bytes = size->shared_bytes;
    RETURN_IF_FAILED(check_block_memory(plan));
    if (!is_given(size->block)) {
        if (!size->items && !size->grid[0])
            return SHOAL_OK;
        RETURN_IF_FAILED(choose_block(plan, size->items > 0));
    }
    /* The untuned sizes must be right too, so that no launch depends on having been tuned. */
    RETURN_IF_FAILED(check_sizes(size, plan));
    uint32_t open = shoal_open_sizes(size, plan->kernel);
    if (!open || plan->grid[0] == 0)
        return SHOAL_OK;
    shoal_use_tuned_sizes(size, open, plan);
    RETURN_IF_FAILED(check_sizes(size, plan));
    shoal_note_trial_sizes(size, open, plan);
    return SHOAL_OK;
}
