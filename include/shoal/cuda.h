/* Working on a CUDA program's own streams and memory. This needs no CUDA header: pass a
 * cudaStream_t or CUstream as it is, and a CUdeviceptr cast to void *.
 *
 * The device "cuda:N" is CUDA's device N, in its primary context: the one that CUDA's runtime
 * library uses. Every call leaves the caller's current context as it was. What is wrapped stays the
 * caller's, and must outlast the handle and the work queued on it. The rules at the top of
 * <shoal/device.h> hold. */
#ifndef SHOAL_CUDA_H
#define SHOAL_CUDA_H

#include <shoal/device.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A queue whose work goes into `stream`, in order with the caller's own. NULL is the legacy default
 * stream. The per-thread stream, and a stream of another context, are refused. */
SHOAL_API shoal_status shoal_cuda_wrap_stream(shoal_device *device, void *stream,
                                              shoal_queue **queue);

/* A buffer over `size` bytes of this device's memory, of managed memory or of pinned host memory.
 * `pointer` may lie inside an allocation, aligned for the elements that kernels will see there. */
SHOAL_API shoal_status shoal_cuda_wrap_pointer(shoal_device *device, void *pointer, size_t size,
                                               shoal_buffer **buffer);

/* The stream of a CUDA queue, and the device pointer of a CUDA buffer; NULL for any other. They
 * last as long as the handle. shoal's own streams don't synchronise with the default stream. */
SHOAL_API void *shoal_cuda_stream(const shoal_queue *queue);
SHOAL_API void *shoal_cuda_pointer(const shoal_buffer *buffer);

#ifdef __cplusplus
}
#endif

#endif
