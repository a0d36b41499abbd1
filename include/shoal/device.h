/* Devices, their in-order queues and their memory.
 *
 * Handles are opaque, may be shared between threads, and keep their parents alive, so they can be
 * released in any order, also while queued work uses them. Releasing NULL does nothing. A call that
 * fails sets the handle it would have made to NULL.
 *
 * Calls that take a queue check their arguments, copy them and return. The work is done in order,
 * and shoal_queue_wait reports its failure, after which written buffers are unspecified.
 *
 * The *_info structs belong to the library, last as long as their handle, and grow at the end. */
#ifndef SHOAL_DEVICE_H
#define SHOAL_DEVICE_H

#include <shoal/base.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct shoal_queue shoal_queue;
typedef struct shoal_buffer shoal_buffer;
typedef struct shoal_mark shoal_mark;

typedef enum shoal_backend {
    SHOAL_BACKEND_CPU = 1,
    SHOAL_BACKEND_OPENCL = 2,
    SHOAL_BACKEND_CUDA = 3
} shoal_backend;

typedef enum shoal_device_kind {
    SHOAL_DEVICE_CPU = 1,
    SHOAL_DEVICE_GPU = 2,
    SHOAL_DEVICE_OTHER = 3
} shoal_device_kind;

#define SHOAL_FEATURE_F64 0x1U           /* double */
#define SHOAL_FEATURE_ATOMICS_64 0x2U    /* atomics on 64-bit values */
#define SHOAL_FEATURE_WARPS 0x4U         /* shuffles, votes and __syncwarp */
#define SHOAL_FEATURE_SHARED_MEMORY 0x8U /* SHOAL_MEMORY_SHARED */

typedef struct shoal_device_info {
    const char *selector; /* opens this very device: "cpu", "opencl:1", "cuda:0" */
    const char *name;
    const char *driver; /* its name and version */
    shoal_backend backend;
    shoal_device_kind kind;
    uint32_t cores;    /* threads, compute units or multiprocessors */
    uint32_t features; /* SHOAL_FEATURE_* */
    uint64_t memory;   /* in bytes, like the next two */
    uint64_t max_buffer;
    uint64_t max_block_memory;
    uint32_t max_block_threads;
    uint32_t max_block[3];
    uint64_t max_grid[3];
} shoal_device_info;

/* The devices of this machine, the CPU first. The first call loads the drivers, and the list then
 * lasts as long as the library. shoal_device_at gives NULL past the end. */
SHOAL_API size_t shoal_device_count(void);
SHOAL_API const shoal_device_info *shoal_device_at(size_t index);

/* SHOAL_OK if the back end can run kernels. Else the message says why not, and what to install. */
SHOAL_API shoal_status shoal_backend_status(shoal_backend backend);

/* `selector` is "cpu", "opencl", "opencl:N", "cuda", "cuda:N", "gpu" (the best one, or an error) or
 * "auto" (the best GPU, else the CPU). "cpu", for which NULL also stands, loads no driver. Opening
 * a device that is open already gives the same handle, to be released once more. "auto" on a GPU
 * is a handle of its own, since it sorts host memory on the CPU wherever that is faster. */
SHOAL_API shoal_status shoal_device_open(const char *selector, shoal_device **device);
SHOAL_API const shoal_device_info *shoal_device_describe(const shoal_device *device);
SHOAL_API void shoal_device_release(shoal_device *device);

SHOAL_API shoal_status shoal_queue_create(shoal_device *device, shoal_queue **queue);

/* Blocks until all that was queued is done, and reports the first failure since the last wait. */
SHOAL_API shoal_status shoal_queue_wait(shoal_queue *queue);

/* Waits first, and drops any failure. */
SHOAL_API void shoal_queue_release(shoal_queue *queue);

/* Queues a reading of the device's clock, taken when all that was queued before it is done. */
SHOAL_API shoal_status shoal_queue_mark(shoal_queue *queue, shoal_mark **mark);

/* The device's time from one mark to a later one of the same queue. Blocks until both are taken. */
SHOAL_API shoal_status shoal_mark_seconds(shoal_mark *start, shoal_mark *end, double *seconds);
SHOAL_API void shoal_mark_release(shoal_mark *mark);

typedef enum shoal_memory_kind {
    SHOAL_MEMORY_DEVICE = 0, /* the host reaches it by copies */
    SHOAL_MEMORY_SHARED = 1  /* also through shoal_buffer_host; needs SHOAL_FEATURE_SHARED_MEMORY */
} shoal_memory_kind;

/* `size` bytes, which may be 0, aligned for any type. They are copied from `initial` before the
 * call returns; with NULL they are unspecified. */
SHOAL_API shoal_status shoal_buffer_create(shoal_device *device, size_t size,
                                           shoal_memory_kind memory, const void *initial,
                                           shoal_buffer **buffer);
SHOAL_API size_t shoal_buffer_size(const shoal_buffer *buffer);

/* The host's pointer to shared memory, or NULL for other buffers. The host may use it while no
 * queued work uses the buffer. */
SHOAL_API void *shoal_buffer_host(shoal_buffer *buffer);
SHOAL_API void shoal_buffer_release(shoal_buffer *buffer);

/* Queued copies. Offsets and sizes are in bytes. Host memory is not copied at the call: it must
 * last, and be left alone, until the queue has been waited for. Ranges must not overlap. */
SHOAL_API shoal_status shoal_buffer_write(shoal_queue *queue, shoal_buffer *buffer, size_t offset,
                                          const void *source, size_t size);
SHOAL_API shoal_status shoal_buffer_read(shoal_queue *queue, shoal_buffer *buffer, size_t offset,
                                         void *destination, size_t size);
SHOAL_API shoal_status shoal_buffer_copy(shoal_queue *queue, shoal_buffer *destination,
                                         size_t destination_offset, shoal_buffer *source,
                                         size_t source_offset, size_t size);
SHOAL_API shoal_status shoal_buffer_fill(shoal_queue *queue, shoal_buffer *buffer, size_t offset,
                                         unsigned char byte, size_t size);

#ifdef __cplusplus
}
#endif

#endif
