/* Finding and opening NVIDIA GPUs. */
#include <stdio.h>

#include "base/arithmetic.h"
#include "device/cuda/handles.h"
#include "device/cuda/nvrtc.h"

enum { NAME_BYTES = 128 };

static struct {
    cu_device handle;
    int capability;
    char name[NAME_BYTES];
} gpus[SHOAL_MOST_DEVICES];

static char driver_name[NAME_BYTES];

/* Keeps the first failure, so that a run of questions is checked once. */
typedef struct inquiry {
    cu_device handle;
    cu_result result;
} inquiry;

static uint32_t ask(inquiry *gpu, cu_enum attribute)
{
    int value = 0;
    if (gpu->result == SHOAL_CUDA_SUCCESS)
        gpu->result = shoal_cuda.cuDeviceGetAttribute(&value, attribute, gpu->handle);
    return (uint32_t)value;
}

static void ask_limits(inquiry *gpu, shoal_device_info *info)
{
    info->cores = ask(gpu, SHOAL_CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
    info->max_block_threads = ask(gpu, SHOAL_CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
    for (cu_enum axis = 0; axis < 3; axis++) {
        info->max_block[axis] = ask(gpu, SHOAL_CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X + axis);
        info->max_grid[axis] = ask(gpu, SHOAL_CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X + axis);
    }
    uint32_t usual = ask(gpu, SHOAL_CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK);
    uint32_t on_request = ask(gpu, SHOAL_CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN);
    info->max_block_memory = max_size(usual, on_request);
    /* Without concurrent access, the host faults on any managed memory while any kernel runs. */
    if (ask(gpu, SHOAL_CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS))
        info->features |= SHOAL_FEATURE_SHARED_MEMORY;
}

static cu_result describe(int index, shoal_device_info *info)
{
    inquiry gpu = {0};
    size_t memory = 0;
    gpu.result = shoal_cuda.cuDeviceGet(&gpu.handle, index);
    if (gpu.result == SHOAL_CUDA_SUCCESS)
        gpu.result = shoal_cuda.cuDeviceGetName(gpus[index].name, NAME_BYTES - 1, gpu.handle);
    if (gpu.result == SHOAL_CUDA_SUCCESS)
        gpu.result = shoal_cuda.cuDeviceTotalMem_v2(&memory, gpu.handle);
    *info = (shoal_device_info){
        .name = gpus[index].name,
        .driver = driver_name,
        .kind = SHOAL_DEVICE_GPU,
        .features = SHOAL_FEATURE_F64 | SHOAL_FEATURE_ATOMICS_64 | SHOAL_FEATURE_WARPS,
        .memory = memory,
        .max_buffer = memory,
    };
    ask_limits(&gpu, info);
    uint32_t major = ask(&gpu, SHOAL_CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR);
    uint32_t minor = ask(&gpu, SHOAL_CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
    gpus[index].capability = (int)(10 * major + minor);
    gpus[index].handle = gpu.handle;
    return gpu.result;
}

static shoal_status discover(shoal_device_info *devices, uint32_t *count)
{
    RETURN_IF_FAILED(shoal_cuda_load_driver());
    (void)snprintf(driver_name, sizeof driver_name, "CUDA %d.%d", shoal_cuda.version / 1000,
                   shoal_cuda.version % 1000 / 10);
    int found = 0;
    RETURN_IF_FAILED(CHECKED("count the GPUs", cuDeviceGetCount(&found)));
    if (found == 0)
        return shoal_fail(SHOAL_ERROR_UNAVAILABLE, SHOAL_CUDA_NO_GPU);
    *count = (uint32_t)min_size((size_t)found, SHOAL_MOST_DEVICES);
    for (uint32_t i = 0; i < *count; i++)
        RETURN_IF_FAILED(shoal_cuda_check(describe((int)i, &devices[i]), "describe a GPU"));
    return SHOAL_OK;
}

static shoal_status create_setup_stream(cuda_device *device)
{
    RETURN_IN_CONTEXT(&device->base, create_stream(&device->setup));
}

static shoal_status open_device(shoal_device *base, const void *native)
{
    (void)native;
    cuda_device *device = (cuda_device *)base;
    device->handle = gpus[base->index].handle;
    device->capability = gpus[base->index].capability;
    RETURN_IF_FAILED(
        CHECKED("open the GPU", cuDevicePrimaryCtxRetain(&device->context, device->handle)));
    shoal_status status = create_setup_stream(device);
    if (status == SHOAL_OK)
        shoal_cuda_define_architecture(device);
    else
        (void)shoal_cuda.cuDevicePrimaryCtxRelease_v2(device->handle);
    return status;
}

static void close_device(shoal_device *base)
{
    const cuda_device *device = (cuda_device *)base;
    CLOSE_IN_CONTEXT(base, shoal_cuda.cuStreamDestroy_v2(device->setup));
    (void)shoal_cuda.cuDevicePrimaryCtxRelease_v2(device->handle);
}

const shoal_backend_table shoal_cuda_backend = {
    .backend = SHOAL_BACKEND_CUDA,
    .name = "cuda",
    .device_bytes = sizeof(cuda_device),
    .queue_bytes = sizeof(cuda_queue),
    .mark_bytes = sizeof(cuda_mark),
    .buffer_bytes = sizeof(cuda_buffer),
    .program_bytes = sizeof(cuda_program),
    .discover = discover,
    .check_compiler = shoal_load_nvrtc,
    .open_device = open_device,
    .close_device = close_device,
    .open_queue = shoal_cuda_open_queue,
    .wait = shoal_cuda_wait,
    .close_queue = shoal_cuda_close_queue,
    .open_mark = shoal_cuda_open_mark,
    .mark_seconds = shoal_cuda_mark_seconds,
    .close_mark = shoal_cuda_close_mark,
    .open_buffer = shoal_cuda_open_buffer,
    .close_buffer = shoal_cuda_close_buffer,
    .write = shoal_cuda_write,
    .read = shoal_cuda_read,
    .copy = shoal_cuda_copy,
    .fill = shoal_cuda_fill,
    .choose_target = shoal_cuda_choose_target,
    .level = shoal_cuda_level,
    .build = shoal_cuda_build,
    .close_program = shoal_cuda_close_program,
    .open_variable = shoal_cuda_open_variable,
    .suit_block = shoal_cuda_suit_block,
    .launch = shoal_cuda_launch,
};
