/* The CPU device's description, and its table. */
#include <unistd.h>

#include "device/cpu/cpu.h"
#include "device/cpu/processor.h"
#include "device/cpu/queue.h"
#include "device/cpu/stacks.h"
#include "device/library.h"

static shoal_status discover(shoal_device_info *devices, uint32_t *count)
{
    uint64_t memory = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    devices[0] = (shoal_device_info){
        .name = shoal_get_processor()->name,
        .driver = "system compiler",
        .kind = SHOAL_DEVICE_CPU,
        .cores = shoal_default_threads(),
        .features = SHOAL_FEATURE_F64 | SHOAL_FEATURE_ATOMICS_64 | SHOAL_FEATURE_WARPS |
                    SHOAL_FEATURE_SHARED_MEMORY,
        .memory = memory,
        .max_buffer = memory,
        .max_block_memory = SHOAL_CPU_BLOCK_MEMORY,
        .max_block_threads = SHOAL_CPU_BLOCK_THREADS,
        .max_block = {SHOAL_CPU_BLOCK_THREADS, SHOAL_CPU_BLOCK_THREADS, SHOAL_CPU_BLOCK_THREADS},
        .max_grid = {INT32_MAX, UINT16_MAX, UINT16_MAX}, /* CUDA's, whose product fits 63 bits */
    };
    *count = 1;
    return SHOAL_OK;
}

static shoal_status check_compiler(void)
{
    RETURN_IF_FAILED(
        shoal_check_dynamic("kernels that are compiled as it runs; use shoal compile"));
    shoal_compiler compiler;
    return shoal_find_compiler(NULL, &compiler);
}

static shoal_status open_device(shoal_device *device, const void *native)
{
    (void)device;
    (void)native;
    return SHOAL_OK;
}

static void close_device(shoal_device *device)
{
    (void)device;
    shoal_free_spare_stacks();
}

const shoal_backend_table shoal_cpu_backend = {
    .backend = SHOAL_BACKEND_CPU,
    .name = "cpu",
    .survives_fork = true,
    .device_bytes = sizeof(shoal_device),
    .queue_bytes = sizeof(shoal_cpu_queue),
    .mark_bytes = sizeof(shoal_cpu_mark),
    .buffer_bytes = sizeof(shoal_cpu_buffer),
    .program_bytes = sizeof(shoal_cpu_program),
    .discover = discover,
    .check_compiler = check_compiler,
    .open_device = open_device,
    .close_device = close_device,
    .open_queue = shoal_cpu_open_queue,
    .wait = shoal_cpu_wait,
    .close_queue = shoal_cpu_close_queue,
    .open_mark = shoal_cpu_open_mark,
    .mark_seconds = shoal_cpu_mark_seconds,
    .close_mark = shoal_cpu_close_mark,
    .mark_time = shoal_cpu_mark_time,
    .open_buffer = shoal_cpu_open_buffer,
    .close_buffer = shoal_cpu_close_buffer,
    .write = shoal_cpu_write,
    .read = shoal_cpu_read,
    .copy = shoal_cpu_copy,
    .fill = shoal_cpu_fill,
    .choose_target = shoal_cpu_choose_target,
    .build = shoal_cpu_build,
    .close_program = shoal_cpu_close_program,
    .suit_block = shoal_cpu_suit_block,
    .launch = shoal_cpu_launch_kernel,
};
