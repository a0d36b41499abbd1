/* The CUDA back end's handles, and the slots that its files fill. */
#ifndef SHOAL_DEVICE_CUDA_HANDLES_H
#define SHOAL_DEVICE_CUDA_HANDLES_H

#include "device/backend.h"
#include "device/cuda/driver.h"

typedef struct cuda_device {
    shoal_device base;
    cu_device handle;
    cu_context context; /* the primary one, which CUDA's runtime library also uses */
    cu_stream setup;    /* for the first contents of buffers */
    int capability;     /* 90 for 9.0 */
    char architecture_definition[32];
    const char *definitions[2];
} cuda_device;

typedef struct cuda_queue {
    shoal_queue base;
    cu_stream stream;
    bool is_wrapped;
} cuda_queue;

typedef struct cuda_mark {
    shoal_mark base;
    cu_event event;
} cuda_mark;

typedef struct cuda_buffer {
    shoal_buffer base;
    cu_address address;
    bool is_wrapped;
} cuda_buffer;

typedef struct cuda_program {
    shoal_program base;
    cu_module module;
} cuda_program;

static inline cu_stream stream_of(const shoal_queue *queue)
{
    return ((const cuda_queue *)queue)->stream;
}

static inline cu_address address_of(const shoal_buffer *buffer)
{
    return ((const cuda_buffer *)buffer)->address;
}

/* CHECKED("start", cuInit(0)) is the status of that call of the driver. */
#define CHECKED(task, call) shoal_cuda_check(shoal_cuda.call, task)

static inline shoal_status create_stream(cu_stream *stream)
{
    return CHECKED("create a stream", cuStreamCreate(stream, SHOAL_CU_STREAM_NON_BLOCKING));
}

static inline cu_result enter_context(const shoal_device *device)
{
    return shoal_cuda.cuCtxPushCurrent_v2(((const cuda_device *)device)->context);
}

static inline shoal_status leave_context(shoal_status status)
{
    cu_context left;
    (void)shoal_cuda.cuCtxPopCurrent_v2(&left);
    return status;
}

/* Returns the status `work`, evaluated with the device's context current, and then restores the
 * caller's own context. */
#define RETURN_IN_CONTEXT(device, work)                                                            \
    do {                                                                                           \
        RETURN_IF_FAILED(shoal_cuda_check(enter_context(device), "enter the device's context"));   \
        return leave_context(work);                                                                \
    } while (0)

/* The same for closing a handle, where there is nobody to tell of a failure. */
#define CLOSE_IN_CONTEXT(device, calls)                                                            \
    do {                                                                                           \
        if (enter_context(device) == SHOAL_CUDA_SUCCESS) {                                         \
            (void)(calls);                                                                         \
            (void)leave_context(SHOAL_OK);                                                         \
        }                                                                                          \
    } while (0)

/* queue.c; `native` points to a cu_stream. */
shoal_status shoal_cuda_open_queue(shoal_queue *queue, const void *native);
shoal_status shoal_cuda_wait(shoal_queue *queue);
void shoal_cuda_close_queue(shoal_queue *queue);
shoal_status shoal_cuda_open_mark(shoal_mark *mark);
shoal_status shoal_cuda_mark_seconds(shoal_mark *start, shoal_mark *end, double *seconds);
void shoal_cuda_close_mark(shoal_mark *mark);

/* buffer.c; `native` points to a void *. */
shoal_status shoal_cuda_open_buffer(shoal_buffer *buffer, const void *initial, const void *native);
void shoal_cuda_close_buffer(shoal_buffer *buffer);
shoal_status shoal_cuda_write(shoal_queue *queue, shoal_buffer *buffer, size_t offset,
                              const void *source, size_t size);
shoal_status shoal_cuda_read(shoal_queue *queue, shoal_buffer *buffer, size_t offset,
                             void *destination, size_t size);
shoal_status shoal_cuda_copy(shoal_queue *queue, shoal_buffer *destination,
                             size_t destination_offset, shoal_buffer *source, size_t source_offset,
                             size_t size);
shoal_status shoal_cuda_fill(shoal_queue *queue, shoal_buffer *buffer, size_t offset,
                             unsigned char byte, size_t size);

/* program.c */
void shoal_cuda_define_architecture(cuda_device *device);
shoal_status shoal_cuda_choose_target(shoal_device *device, shoal_source *source);
uint32_t shoal_cuda_level(const shoal_device *device);
shoal_status shoal_cuda_build(shoal_program *program);
void shoal_cuda_close_program(shoal_program *program);
shoal_status shoal_cuda_open_variable(shoal_program *program, const shoal_variable_facts *variable,
                                      shoal_buffer **buffer);
uint32_t shoal_cuda_suit_block(const shoal_program *program, const shoal_kernel *kernel,
                               bool by_items);
shoal_status shoal_cuda_launch(shoal_queue *queue, const shoal_launch_plan *plan);

#endif
