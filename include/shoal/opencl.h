/* Working on an OpenCL or SYCL program's own context, queues and memory. This needs no OpenCL
 * header: pass each cl_context, cl_device_id, cl_command_queue and cl_mem as it is.
 *
 * shoal retains the handles that it wraps, so the caller may release its own at any time. Memory
 * given as a pointer stays the caller's, and must outlast the buffer and the work queued on it.
 * The rules at the top of <shoal/device.h> hold. */
#ifndef SHOAL_OPENCL_H
#define SHOAL_OPENCL_H

#include <shoal/device.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A device that works in `context`. `device_id` is one of the context's devices, or NULL if the
 * context has only one. */
SHOAL_API shoal_status shoal_opencl_wrap_context(void *context, void *device_id,
                                                 shoal_device **device);

/* A queue whose work goes into `command_queue`, after all that the caller has queued there and
 * before all that it queues later, even if that queue is out of order. Marks need it to have
 * CL_QUEUE_PROFILING_ENABLE. */
SHOAL_API shoal_status shoal_opencl_wrap_queue(shoal_device *device, void *command_queue,
                                               shoal_queue **queue);

/* A buffer over the whole of `memory`, a cl_mem buffer or sub-buffer of the device's context. */
SHOAL_API shoal_status shoal_opencl_wrap_buffer(shoal_device *device, void *memory,
                                                shoal_buffer **buffer);

/* A buffer over `size` bytes from clSVMAlloc, or of Intel's unified shared memory, which is what
 * SYCL's malloc_device, malloc_shared and malloc_host return. `pointer` may lie inside an
 * allocation, aligned for the elements that kernels will see there. */
SHOAL_API shoal_status shoal_opencl_wrap_svm(shoal_device *device, void *pointer, size_t size,
                                             shoal_buffer **buffer);
SHOAL_API shoal_status shoal_opencl_wrap_usm(shoal_device *device, void *pointer, size_t size,
                                             shoal_buffer **buffer);

/* OpenCL's handle inside one of shoal's, which it lasts as long as. NULL for another back end's,
 * and for a buffer that is empty, shared or wrapped from a pointer. */
SHOAL_API void *shoal_opencl_context(const shoal_device *device);
SHOAL_API void *shoal_opencl_device_id(const shoal_device *device);
SHOAL_API void *shoal_opencl_queue(const shoal_queue *queue);
SHOAL_API void *shoal_opencl_buffer(const shoal_buffer *buffer);

#ifdef __cplusplus
}
#endif

#endif
