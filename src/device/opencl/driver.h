/* The part of OpenCL that shoal uses, opened at run time. A test holds these declarations against
 * the Khronos headers. */
#ifndef SHOAL_DEVICE_OPENCL_DRIVER_H
#define SHOAL_DEVICE_OPENCL_DRIVER_H

#include <shoal/base.h>

typedef struct _cl_platform_id *ocl_platform;
typedef struct _cl_device_id *ocl_device;
typedef struct _cl_context *ocl_context;
typedef struct _cl_command_queue *ocl_queue;
typedef struct _cl_mem *ocl_memory;
typedef struct _cl_program *ocl_program;
typedef struct _cl_kernel *ocl_kernel;
typedef struct _cl_event *ocl_event;

/* The last parameters of every query, and of every command. */
#define OCL_QUERY unsigned, size_t, void *, size_t *
#define OCL_EVENTS unsigned, const ocl_event *, ocl_event *
#define NO_EVENTS 0, NULL, NULL

/* clang-format off */
#define SHOAL_OPENCL_ERRORS(each) \
    each(CL_DEVICE_NOT_AVAILABLE, -2) \
    each(CL_COMPILER_NOT_AVAILABLE, -3) \
    each(CL_MEM_OBJECT_ALLOCATION_FAILURE, -4) \
    each(CL_OUT_OF_RESOURCES, -5) \
    each(CL_OUT_OF_HOST_MEMORY, -6) \
    each(CL_PROFILING_INFO_NOT_AVAILABLE, -7) \
    each(CL_MEM_COPY_OVERLAP, -8) \
    each(CL_BUILD_PROGRAM_FAILURE, -11) \
    each(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, -14) \
    each(CL_INVALID_VALUE, -30) \
    each(CL_INVALID_DEVICE, -33) \
    each(CL_INVALID_CONTEXT, -34) \
    each(CL_INVALID_COMMAND_QUEUE, -36) \
    each(CL_INVALID_MEM_OBJECT, -38) \
    each(CL_INVALID_BUILD_OPTIONS, -43) \
    each(CL_INVALID_KERNEL_NAME, -46) \
    each(CL_INVALID_ARG_VALUE, -50) \
    each(CL_INVALID_KERNEL_ARGS, -52) \
    each(CL_INVALID_WORK_GROUP_SIZE, -54) \
    each(CL_INVALID_OPERATION, -59) \
    each(CL_INVALID_BUFFER_SIZE, -61) \
    each(CL_INVALID_GLOBAL_WORK_SIZE, -63)

#define SHOAL_OPENCL_CONSTANTS(each) \
    SHOAL_OPENCL_ERRORS(each) \
    each(CL_SUCCESS, 0) \
    each(CL_PLATFORM_VERSION, 0x0901) \
    each(CL_PLATFORM_NAME, 0x0902) \
    each(CL_DEVICE_TYPE_CPU, 0x2) \
    each(CL_DEVICE_TYPE_GPU, 0x4) \
    each(CL_DEVICE_TYPE_ACCELERATOR, 0x8) \
    each(CL_DEVICE_TYPE, 0x1000) \
    each(CL_DEVICE_MAX_COMPUTE_UNITS, 0x1002) \
    each(CL_DEVICE_MAX_WORK_GROUP_SIZE, 0x1004) \
    each(CL_DEVICE_MAX_WORK_ITEM_SIZES, 0x1005) \
    each(CL_DEVICE_ADDRESS_BITS, 0x100D) \
    each(CL_DEVICE_MAX_MEM_ALLOC_SIZE, 0x1010) \
    each(CL_DEVICE_SINGLE_FP_CONFIG, 0x101B) \
    each(CL_DEVICE_GLOBAL_MEM_SIZE, 0x101F) \
    each(CL_DEVICE_LOCAL_MEM_SIZE, 0x1023) \
    each(CL_DEVICE_ENDIAN_LITTLE, 0x1026) \
    each(CL_DEVICE_AVAILABLE, 0x1027) \
    each(CL_DEVICE_COMPILER_AVAILABLE, 0x1028) \
    each(CL_DEVICE_NAME, 0x102B) \
    each(CL_DRIVER_VERSION, 0x102D) \
    each(CL_DEVICE_VERSION, 0x102F) \
    each(CL_DEVICE_EXTENSIONS, 0x1030) \
    each(CL_DEVICE_PLATFORM, 0x1031) \
    each(CL_DEVICE_OPENCL_C_VERSION, 0x103D) \
    each(CL_DEVICE_SVM_CAPABILITIES, 0x1053) \
    each(CL_DEVICE_SVM_FINE_GRAIN_BUFFER, 0x2) \
    each(CL_DEVICE_SUB_GROUP_SIZES_INTEL, 0x4108) \
    each(CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT, 0x80) \
    each(CL_CONTEXT_DEVICES, 0x1081) \
    each(CL_CONTEXT_PLATFORM, 0x1084) \
    each(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0x1) \
    each(CL_QUEUE_PROFILING_ENABLE, 0x2) \
    each(CL_QUEUE_CONTEXT, 0x1090) \
    each(CL_QUEUE_DEVICE, 0x1091) \
    each(CL_QUEUE_PROPERTIES, 0x1093) \
    each(CL_MEM_READ_WRITE, 0x1) \
    each(CL_MEM_COPY_HOST_PTR, 0x20) \
    each(CL_MEM_SVM_FINE_GRAIN_BUFFER, 0x400) \
    each(CL_MEM_OBJECT_BUFFER, 0x10F0) \
    each(CL_MEM_TYPE, 0x1100) \
    each(CL_MEM_SIZE, 0x1102) \
    each(CL_MEM_CONTEXT, 0x1106) \
    each(CL_MEM_ALLOC_BASE_PTR_INTEL, 0x419B) \
    each(CL_MEM_ALLOC_SIZE_INTEL, 0x419C) \
    each(CL_PROGRAM_NUM_DEVICES, 0x1162) \
    each(CL_PROGRAM_BINARY_SIZES, 0x1165) \
    each(CL_PROGRAM_BINARIES, 0x1166) \
    each(CL_PROGRAM_BUILD_LOG, 0x1183) \
    each(CL_KERNEL_WORK_GROUP_SIZE, 0x11B0) \
    each(CL_KERNEL_LOCAL_MEM_SIZE, 0x11B2) \
    each(CL_PROFILING_COMMAND_START, 0x1282) \
    each(CL_PROFILING_COMMAND_END, 0x1283)

/* OpenCL 1.2. */
#define SHOAL_OPENCL_FUNCTIONS(each) \
    each(int, clGetPlatformIDs, unsigned, ocl_platform *, unsigned *) \
    each(int, clGetPlatformInfo, ocl_platform, OCL_QUERY) \
    each(int, clGetDeviceIDs, ocl_platform, uint64_t, unsigned, ocl_device *, unsigned *) \
    each(int, clGetDeviceInfo, ocl_device, OCL_QUERY) \
    each(void *, clGetExtensionFunctionAddressForPlatform, ocl_platform, const char *) \
    each(ocl_context, clCreateContext, const intptr_t *, unsigned, const ocl_device *, \
         void (*)(const char *, const void *, size_t, void *), void *, int *) \
    each(int, clGetContextInfo, ocl_context, OCL_QUERY) \
    each(int, clRetainContext, ocl_context) \
    each(int, clReleaseContext, ocl_context) \
    each(ocl_queue, clCreateCommandQueue, ocl_context, ocl_device, uint64_t, int *) \
    each(int, clGetCommandQueueInfo, ocl_queue, OCL_QUERY) \
    each(int, clRetainCommandQueue, ocl_queue) \
    each(int, clReleaseCommandQueue, ocl_queue) \
    each(int, clFlush, ocl_queue) \
    each(int, clFinish, ocl_queue) \
    each(int, clEnqueueBarrierWithWaitList, ocl_queue, OCL_EVENTS) \
    each(int, clEnqueueMarkerWithWaitList, ocl_queue, OCL_EVENTS) \
    each(int, clWaitForEvents, unsigned, const ocl_event *) \
    each(int, clGetEventProfilingInfo, ocl_event, OCL_QUERY) \
    each(int, clReleaseEvent, ocl_event) \
    each(ocl_memory, clCreateBuffer, ocl_context, uint64_t, size_t, void *, int *) \
    each(int, clGetMemObjectInfo, ocl_memory, OCL_QUERY) \
    each(int, clRetainMemObject, ocl_memory) \
    each(int, clReleaseMemObject, ocl_memory) \
    each(int, clEnqueueReadBuffer, ocl_queue, ocl_memory, unsigned, size_t, size_t, void *, \
         OCL_EVENTS) \
    each(int, clEnqueueWriteBuffer, ocl_queue, ocl_memory, unsigned, size_t, size_t, const void *, \
         OCL_EVENTS) \
    each(int, clEnqueueCopyBuffer, ocl_queue, ocl_memory, ocl_memory, size_t, size_t, size_t, \
         OCL_EVENTS) \
    each(int, clEnqueueFillBuffer, ocl_queue, ocl_memory, const void *, size_t, size_t, size_t, \
         OCL_EVENTS) \
    each(ocl_program, clCreateProgramWithSource, ocl_context, unsigned, const char **, \
         const size_t *, int *) \
    each(ocl_program, clCreateProgramWithBinary, ocl_context, unsigned, const ocl_device *, \
         const size_t *, const unsigned char **, int *, int *) \
    each(int, clBuildProgram, ocl_program, unsigned, const ocl_device *, const char *, \
         void (*)(ocl_program, void *), void *) \
    each(int, clGetProgramInfo, ocl_program, OCL_QUERY) \
    each(int, clGetProgramBuildInfo, ocl_program, ocl_device, OCL_QUERY) \
    each(int, clReleaseProgram, ocl_program) \
    each(ocl_kernel, clCreateKernel, ocl_program, const char *, int *) \
    each(int, clGetKernelWorkGroupInfo, ocl_kernel, ocl_device, OCL_QUERY) \
    each(int, clSetKernelArg, ocl_kernel, unsigned, size_t, const void *) \
    each(int, clReleaseKernel, ocl_kernel) \
    each(int, clEnqueueNDRangeKernel, ocl_queue, ocl_kernel, unsigned, const size_t *, \
         const size_t *, const size_t *, OCL_EVENTS)

/* OpenCL 2.0, which a loader may lack. */
#define SHOAL_OPENCL_SVM_FUNCTIONS(each) \
    each(void *, clSVMAlloc, ocl_context, uint64_t, size_t, unsigned) \
    each(void, clSVMFree, ocl_context, void *) \
    each(int, clSetKernelArgSVMPointer, ocl_kernel, unsigned, const void *) \
    each(int, clEnqueueSVMMemcpy, ocl_queue, unsigned, void *, const void *, size_t, OCL_EVENTS) \
    each(int, clEnqueueSVMMemFill, ocl_queue, void *, const void *, size_t, size_t, OCL_EVENTS)

/* cl_intel_unified_shared_memory, whose functions each platform has its own of. */
#define SHOAL_OPENCL_USM_FUNCTIONS(each) \
    each(int, clGetMemAllocInfoINTEL, ocl_context, const void *, OCL_QUERY) \
    each(int, clSetKernelArgMemPointerINTEL, ocl_kernel, unsigned, const void *) \
    each(int, clEnqueueMemcpyINTEL, ocl_queue, unsigned, void *, const void *, size_t, OCL_EVENTS) \
    each(int, clEnqueueMemFillINTEL, ocl_queue, void *, const void *, size_t, size_t, OCL_EVENTS)
/* clang-format on */

#define SHOAL_OPENCL_CONSTANT(name, value) SHOAL_##name = (value),
enum { SHOAL_OPENCL_CONSTANTS(SHOAL_OPENCL_CONSTANT) };

/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define SHOAL_OPENCL_FIELD(result, name, ...) result (*name)(__VA_ARGS__);

typedef struct shoal_opencl_driver {
    SHOAL_OPENCL_FUNCTIONS(SHOAL_OPENCL_FIELD)
    SHOAL_OPENCL_SVM_FUNCTIONS(SHOAL_OPENCL_FIELD)
    bool has_svm;
} shoal_opencl_driver;

typedef struct shoal_opencl_usm {
    SHOAL_OPENCL_USM_FUNCTIONS(SHOAL_OPENCL_FIELD)
} shoal_opencl_usm;

extern shoal_opencl_driver shoal_opencl;

#define SHOAL_OPENCL_ADVICE "install your GPU's OpenCL driver, or pocl-opencl-icd to use the CPU"

/* Fills shoal_opencl, or says what is missing. Called once. */
shoal_status shoal_opencl_load_driver(void);

/* False if the platform lacks any of them. */
bool shoal_opencl_load_usm(ocl_platform platform, shoal_opencl_usm *usm);

/* SHOAL_OK for a call that worked; else the failure "OpenCL failed to TASK: ...". */
shoal_status shoal_opencl_check(int error, const char *task);

#endif
