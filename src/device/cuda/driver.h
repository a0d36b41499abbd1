/* The part of NVIDIA's driver interface that shoal uses, opened at run time. Every function is in
 * drivers from CUDA 11 on. A test holds these declarations against the toolkit's <cuda.h>. */
#ifndef SHOAL_DEVICE_CUDA_DRIVER_H
#define SHOAL_DEVICE_CUDA_DRIVER_H

#include <shoal/base.h>

typedef unsigned cu_result;
typedef unsigned cu_enum;
typedef int cu_device;
typedef unsigned long long cu_address;
typedef struct CUctx_st *cu_context;
typedef struct CUstream_st *cu_stream;
typedef struct CUevent_st *cu_event;
typedef struct CUmod_st *cu_module;
typedef struct CUfunc_st *cu_function;

/* clang-format off */
#define SHOAL_CUDA_CONSTANTS(each) \
    each(CUDA_SUCCESS, 0) \
    each(CUDA_ERROR_OUT_OF_MEMORY, 2) \
    each(CUDA_ERROR_STUB_LIBRARY, 34) \
    each(CUDA_ERROR_NO_DEVICE, 100) \
    each(CUDA_ERROR_INVALID_IMAGE, 200) \
    each(CUDA_ERROR_NO_BINARY_FOR_GPU, 209) \
    each(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 1) \
    each(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X, 2) \
    each(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y, 3) \
    each(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z, 4) \
    each(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X, 5) \
    each(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y, 6) \
    each(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z, 7) \
    each(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK, 8) \
    each(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 16) \
    each(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 75) \
    each(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 76) \
    each(CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS, 89) \
    each(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, 97) \
    each(CU_EVENT_DEFAULT, 0) \
    each(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 0) \
    each(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, 1) \
    each(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 8) \
    each(CU_JIT_ERROR_LOG_BUFFER, 5) \
    each(CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, 6) \
    each(CU_MEM_ATTACH_GLOBAL, 1) \
    each(CU_MEMORYTYPE_HOST, 1) \
    each(CU_POINTER_ATTRIBUTE_MEMORY_TYPE, 2) \
    each(CU_POINTER_ATTRIBUTE_DEVICE_POINTER, 3) \
    each(CU_POINTER_ATTRIBUTE_IS_MANAGED, 8) \
    each(CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, 9) \
    each(CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, 11) \
    each(CU_POINTER_ATTRIBUTE_RANGE_SIZE, 12) \
    each(CU_STREAM_NON_BLOCKING, 1)

#define SHOAL_CUDA_FUNCTIONS(each) \
    each(cuInit, unsigned) \
    each(cuDriverGetVersion, int *) \
    each(cuGetErrorName, cu_result, const char **) \
    each(cuGetErrorString, cu_result, const char **) \
    each(cuDeviceGetCount, int *) \
    each(cuDeviceGet, cu_device *, int) \
    each(cuDeviceGetName, char *, int, cu_device) \
    each(cuDeviceGetAttribute, int *, cu_enum, cu_device) \
    each(cuDeviceTotalMem_v2, size_t *, cu_device) \
    each(cuDevicePrimaryCtxRetain, cu_context *, cu_device) \
    each(cuDevicePrimaryCtxRelease_v2, cu_device) \
    each(cuCtxPushCurrent_v2, cu_context) \
    each(cuCtxPopCurrent_v2, cu_context *) \
    each(cuCtxSynchronize, void) \
    each(cuStreamCreate, cu_stream *, unsigned) \
    each(cuStreamGetCtx, cu_stream, cu_context *) \
    each(cuStreamSynchronize, cu_stream) \
    each(cuStreamDestroy_v2, cu_stream) \
    each(cuEventCreate, cu_event *, unsigned) \
    each(cuEventRecord, cu_event, cu_stream) \
    each(cuEventSynchronize, cu_event) \
    each(cuEventElapsedTime, float *, cu_event, cu_event) \
    each(cuEventDestroy_v2, cu_event) \
    each(cuMemAlloc_v2, cu_address *, size_t) \
    each(cuMemAllocManaged, cu_address *, size_t, unsigned) \
    each(cuMemFree_v2, cu_address) \
    each(cuPointerGetAttributes, unsigned, cu_enum *, void **, cu_address) \
    each(cuMemcpyAsync, cu_address, cu_address, size_t, cu_stream) \
    each(cuMemsetD8Async, cu_address, unsigned char, size_t, cu_stream) \
    each(cuModuleLoadDataEx, cu_module *, const void *, unsigned, cu_enum *, void **) \
    each(cuModuleGetFunction, cu_function *, cu_module, const char *) \
    each(cuModuleGetGlobal_v2, cu_address *, size_t *, cu_module, const char *) \
    each(cuModuleUnload, cu_module) \
    each(cuFuncGetAttribute, int *, cu_enum, cu_function) \
    each(cuFuncSetAttribute, cu_function, cu_enum, int) \
    each(cuLaunchKernel, cu_function, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, \
         unsigned, cu_stream, void **, void **)
/* clang-format on */

#define SHOAL_CU_STREAM_PER_THREAD ((cu_stream)2)

#define SHOAL_CUDA_CONSTANT(name, value) SHOAL_##name = (value),
enum { SHOAL_CUDA_CONSTANTS(SHOAL_CUDA_CONSTANT) };

/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define SHOAL_CUDA_FIELD(name, ...) cu_result (*name)(__VA_ARGS__);

typedef struct shoal_cuda_driver {
    SHOAL_CUDA_FUNCTIONS(SHOAL_CUDA_FIELD)
    int version; /* 12040 for CUDA 12.4 */
} shoal_cuda_driver;

extern shoal_cuda_driver shoal_cuda;

#define SHOAL_CUDA_NO_GPU "the CUDA driver finds no GPU; see nvidia-smi and CUDA_VISIBLE_DEVICES"

/* Fills shoal_cuda and starts the driver, or says what is missing. Called once. */
shoal_status shoal_cuda_load_driver(void);

/* SHOAL_OK for a call that worked; else the failure "CUDA failed to TASK: ...". */
shoal_status shoal_cuda_check(cu_result result, const char *task);

#endif
