/* The OpenCL back end's handles, and its slots. */
#ifndef SHOAL_DEVICE_OPENCL_HANDLES_H
#define SHOAL_DEVICE_OPENCL_HANDLES_H

#include <pthread.h>

#include "device/backend.h"
#include "device/opencl/driver.h"

enum { OPENCL_TEXT_BYTES = 256 };

/* What is known of a device without opening it. */
typedef struct opencl_facts {
    ocl_platform platform;
    ocl_device id;
    char name[OPENCL_TEXT_BYTES];
    char driver[3 * OPENCL_TEXT_BYTES];
    char versions[2][OPENCL_TEXT_BYTES]; /* the platform's and the device's, for the cache */
    bool has_svm, has_usm;
    bool rounds_correctly; /* can, in a float's division and square root */
} opencl_facts;

typedef struct opencl_device {
    shoal_device base;
    opencl_facts facts;
    ocl_context context;
    shoal_opencl_usm usm;
} opencl_device;

/* What queued work needs, and OpenCL doesn't keep alive: a buffer or a block of the heap. */
typedef struct opencl_kept {
    struct opencl_kept *next;
    shoal_buffer *buffer;
    char bytes[];
} opencl_kept;

typedef struct opencl_queue {
    shoal_queue base;
    ocl_queue handle;
    uint64_t properties;
    pthread_mutex_t lock; /* held through each command */
    opencl_kept *kept;    /* until the next wait */
} opencl_queue;

typedef struct opencl_mark {
    shoal_mark base;
    ocl_event event;
} opencl_mark;

typedef enum opencl_storage { IN_OBJECT, IN_OWN_SVM, IN_SVM, IN_USM } opencl_storage;

/* Both are NULL for an empty buffer. */
typedef struct opencl_memory {
    opencl_storage storage;
    ocl_memory object;
    char *pointer;
} opencl_memory;

typedef struct opencl_buffer {
    shoal_buffer base;
    opencl_memory memory;
} opencl_buffer;

typedef struct opencl_program {
    shoal_program base;
    ocl_program handle;
    bool has_warps;       /* so its blocks are flat: see the prelude */
    pthread_mutex_t lock; /* a kernel holds its arguments from when they are set until its launch */
} opencl_program;

/* The `native` for open_device. That for open_queue is an ocl_queue, and that for open_buffer an
 * opencl_memory. */
typedef struct opencl_wrapped_device {
    ocl_context context;
    ocl_device id;
} opencl_wrapped_device;

static inline opencl_device *opencl_device_of(shoal_device *device)
{
    return (opencl_device *)device;
}

static inline const opencl_memory *opencl_memory_of(const shoal_buffer *buffer)
{
    return &((const opencl_buffer *)buffer)->memory;
}

/* queue.c. A command is queued between `begin` and `end`, which both take and return an OpenCL
 * error code. `separate` parts two commands there, and `keep` is called there. */
int shoal_opencl_begin(opencl_queue *queue);
int shoal_opencl_separate(opencl_queue *queue);
int shoal_opencl_keep_buffer(opencl_queue *queue, shoal_buffer *buffer);
void *shoal_opencl_keep_bytes(opencl_queue *queue, size_t size);
shoal_status shoal_opencl_end(opencl_queue *queue, int error, const char *task);

shoal_status shoal_opencl_open_queue(shoal_queue *base, const void *native);
shoal_status shoal_opencl_wait(shoal_queue *base);
void shoal_opencl_close_queue(shoal_queue *base);
shoal_status shoal_opencl_open_mark(shoal_mark *base);
shoal_status shoal_opencl_mark_seconds(shoal_mark *start, shoal_mark *end, double *seconds);
void shoal_opencl_close_mark(shoal_mark *base);
shoal_status shoal_opencl_probe_nanoseconds(const shoal_launch_probe *probe, uint64_t *nanoseconds);
void shoal_opencl_close_probe(shoal_launch_probe *probe);

/* buffer.c */
shoal_status shoal_opencl_open_buffer(shoal_buffer *base, const void *initial, const void *native);
void shoal_opencl_close_buffer(shoal_buffer *base);
shoal_status shoal_opencl_write(shoal_queue *base, shoal_buffer *buffer, size_t offset,
                                const void *source, size_t size);
shoal_status shoal_opencl_read(shoal_queue *base, shoal_buffer *buffer, size_t offset,
                               void *destination, size_t size);
shoal_status shoal_opencl_copy(shoal_queue *base, shoal_buffer *destination,
                               size_t destination_offset, shoal_buffer *source,
                               size_t source_offset, size_t size);
shoal_status shoal_opencl_fill(shoal_queue *base, shoal_buffer *buffer, size_t offset,
                               unsigned char byte, size_t size);

/* program.c */
enum { SHOAL_OPENCL_PARTS = 10 };

/* All that the driver compiles: the prelude and the translation's text. */
typedef struct shoal_opencl_source {
    const char *parts[SHOAL_OPENCL_PARTS + 1]; /* and a NULL */
    unsigned count;
} shoal_opencl_source;

shoal_opencl_source shoal_opencl_source_of(const shoal_translation *translation, uint32_t flags);
shoal_status shoal_opencl_build(shoal_program *base);
void shoal_opencl_close_program(shoal_program *base);

/* launch.c */
uint32_t shoal_opencl_suit_block(const shoal_program *program, const shoal_kernel *kernel,
                                 bool by_items);
shoal_status shoal_opencl_launch(shoal_queue *base, const shoal_launch_plan *plan);

/* log.c: the messages of a compiler that was given `parts`, a list that ends with a NULL, in the
 * source's own terms. The caller frees them. NULL without memory. */
char *shoal_opencl_tidy_log(const char *log, const char *const *parts, bool only_warnings);

#endif
