/* The table that each back end fills, and the handles that it works on.
 *
 * The common layer checks every argument, counts references and keeps parents alive. It allocates
 * each handle zeroed, with the size that the table gives, so a back end's own struct starts with
 * the common one:
 *
 *     typedef struct cuda_queue { shoal_queue base; CUstream stream; } cuda_queue;
 *
 * A slot that fails does so through shoal_fail. After a failed open_*, or build, nothing is left to
 * close. Any slot may be called from several threads at once, also for one queue.
 *
 * A buffer or program may lose its last reference while queued work uses it. So the back end either
 * retains it until that work is done, or makes close_* safe then. */
#ifndef SHOAL_DEVICE_BACKEND_H
#define SHOAL_DEVICE_BACKEND_H

#include <stdatomic.h>

#include <shoal/kernel.h>

#include "base/status.h"
#include "lang/lang.h"

enum { SHOAL_MOST_PARAMETERS = 128, SHOAL_MOST_DEVICES = 32 /* of one back end */ };
enum { SHOAL_MOST_COMPILER_FLAGS = 64 };

typedef struct shoal_backend_table shoal_backend_table;
typedef atomic_size_t shoal_references;

/* Sorts host memory on a device other than the CPU. `items` are the values or the indices. A
 * failure changes nothing. `*is_done` stays false where the sort is better left to the CPU. */
struct shoal_sort_task;
typedef shoal_status shoal_host_sort(shoal_device *device, const struct shoal_sort_task *task,
                                     void *keys, void *items, bool *is_done);

struct shoal_device {
    shoal_device_info info; /* first, for the sorts, which see only the public headers' types */
    const shoal_backend_table *table;
    shoal_references references;
    uint32_t index; /* in its back end's list, or SHOAL_WRAPPED */
    /* "auto" on a GPU is only this struct. It stands for that GPU, which it holds here. */
    shoal_device *chosen;
    /* A pointer, so that a program that only sorts links no back end. */
    shoal_host_sort *sort_host_memory;
    _Atomic(struct shoal_sort_programs *) sort_programs;
};

static inline shoal_device *chosen_device(shoal_device *device)
{
    return device && device->chosen ? device->chosen : device;
}

#define SHOAL_WRAPPED UINT32_MAX

struct shoal_queue {
    shoal_device *device;
    shoal_references references;
    _Atomic(struct shoal_failure *) failure; /* the first since the last wait */
    _Atomic(struct shoal_sort_scratch *) sort_scratch;
    _Atomic(struct shoal_recorder *) recorder; /* NULL until its work is first timed */
};

struct shoal_mark {
    shoal_queue *queue;
    shoal_references references;
};

struct shoal_buffer {
    shoal_device *device;
    shoal_references references;
    size_t size;
    shoal_memory_kind memory;
    void *host;                /* open_buffer sets it for shared memory */
    uintptr_t wrapped_address; /* and this for a caller's pointer */
    shoal_program *owner;      /* retained: the one whose module holds this variable; or NULL */
};

typedef struct shoal_kernel {
    const shoal_kernel_facts *facts;
    const shoal_kernel_info *info; /* those of the facts */
    size_t index;                  /* in its program, and in the translation */

    /* `build` finds the device's limit here, lowered to any __launch_bounds__, and may lower it. */
    uint32_t max_block_threads;
    uint64_t block_memory; /* bytes of its __shared__ arrays: `build` sets it if it knows */
    void *native;          /* the back end's own */
    _Atomic(struct shoal_tuned_sizes *) tuned; /* see tuned_size.h */
} shoal_kernel;

struct shoal_program {
    shoal_device *device;
    shoal_references references;
    /* What the front end read. It lasts as long as the program, for compiling again later. */
    shoal_translation *translation;
    struct shoal_shipment *shipment; /* NULL unless it came from an image; see image.h */
    uint32_t flags;                  /* SHOAL_BUILD_* */
    char *compiler;                  /* the one that the caller named, or NULL */
    char *compiler_flags[SHOAL_MOST_COMPILER_FLAGS + 1]; /* the caller's, and a NULL */
    size_t kernel_count;
    shoal_kernel *kernels;    /* with the translation's initialiser, which callers don't see */
    shoal_buffer **variables; /* one for each of the translation's, or NULL */
    char *warnings;           /* add to them with shoal_add_warnings */
};

/* An argument that has been checked and converted. */
typedef struct shoal_value {
    shoal_buffer *buffer; /* for a pointer parameter, where NULL means a null pointer */
    union {
        uint64_t offset;        /* for a pointer: in bytes, at most the buffer's size */
        unsigned char bytes[8]; /* for a scalar: it starts here, in the parameter's own type */
    } as;
} shoal_value;

/* What a back end may tell of a launch that is being timed between two marks. It lasts until the
 * launch is done. */
typedef struct shoal_launch_probe {
    size_t most_spans;              /* roughly, for the log; with 0, as few as there can be */
    struct shoal_block_log *blocks; /* allocated by `launch`, and freed by the common layer */
    bool lacks_memory;              /* for that log */
    void *event;                    /* the back end's own, for the probe_* slots */
} shoal_launch_probe;

/* Every size is at least 1 and within the limits. It all lasts only until `launch` returns. */
typedef struct shoal_launch_plan {
    shoal_program *program;
    const shoal_kernel *kernel;
    uint32_t grid[3];
    uint32_t block[3];
    uint32_t shared_bytes;
    const shoal_value *values; /* one for each parameter */
    shoal_launch_probe *probe; /* NULL unless the launch is timed */
} shoal_launch_plan;

/* `native` is NULL, or the back end's own description of a caller's handle to wrap. Ranges have
 * been checked and are not empty. */
struct shoal_backend_table {
    shoal_backend backend;
    const char *name; /* as in selectors */
    /* If false, a child of a process that used this back end gets errors, and no slot is called. */
    bool survives_fork;
    size_t device_bytes, queue_bytes, mark_bytes, buffer_bytes, program_bytes;

    /* Loads the driver and describes up to SHOAL_MOST_DEVICES devices, all but `selector` and
     * `backend`, with texts that last. Called once, and before any other slot. With no device it
     * fails with SHOAL_ERROR_UNAVAILABLE and says what to install. */
    shoal_status (*discover)(shoal_device_info *devices, uint32_t *count);
    /* Optional: fails in the same way if the compiler is missing. */
    shoal_status (*check_compiler)(void);

    /* For a listed device `index` and `info` are set. For a wrapped one this fills `info`. */
    shoal_status (*open_device)(shoal_device *device, const void *native);
    void (*close_device)(shoal_device *device);

    shoal_status (*open_queue)(shoal_queue *queue, const void *native);
    /* A failure may be returned here, or recorded at any time with shoal_defer_failure. */
    shoal_status (*wait)(shoal_queue *queue);
    void (*close_queue)(shoal_queue *queue); /* after a wait and after all its marks */

    shoal_status (*open_mark)(shoal_mark *mark); /* queues it on mark->queue */
    shoal_status (*mark_seconds)(shoal_mark *start, shoal_mark *end, double *seconds);
    void (*close_mark)(shoal_mark *mark);
    /* Optional: when a mark that has been taken was, if the device's clock is shoal_nanoseconds. */
    uint64_t (*mark_time)(shoal_mark *mark);
    /* For a back end whose `launch` sets probe->event: how long that finished launch ran. */
    shoal_status (*probe_nanoseconds)(const shoal_launch_probe *probe, uint64_t *nanoseconds);
    void (*close_probe)(shoal_launch_probe *probe);

    /* `size`, perhaps 0, and `memory` are set; for a wrapped buffer this may change them. `initial`
     * is NULL, or is copied before returning. */
    shoal_status (*open_buffer)(shoal_buffer *buffer, const void *initial, const void *native);
    void (*close_buffer)(shoal_buffer *buffer);
    shoal_status (*write)(shoal_queue *queue, shoal_buffer *buffer, size_t offset,
                          const void *source, size_t size);
    shoal_status (*read)(shoal_queue *queue, shoal_buffer *buffer, size_t offset, void *destination,
                         size_t size);
    shoal_status (*copy)(shoal_queue *queue, shoal_buffer *destination, size_t destination_offset,
                         shoal_buffer *source, size_t source_offset, size_t size);
    shoal_status (*fill)(shoal_queue *queue, shoal_buffer *buffer, size_t offset,
                         unsigned char byte, size_t size);

    /* Sets the source's `target`, and perhaps `target_definitions`, which last as long as the
     * device. */
    shoal_status (*choose_target)(shoal_device *device, shoal_source *source);
    /* Optional: chooses among an image's parts. */
    uint32_t (*level)(const shoal_device *device);
    /* Takes the code of program->shipment if there is one, and else compiles program->translation
     * or loads it from the cache. Errors in the source must show
     * here, though `launch` may compile again for a block size. */
    shoal_status (*build)(shoal_program *program);
    void (*close_program)(shoal_program *program);
    /* Optional, where variables lie in the compiled program: makes a buffer that wraps one. */
    shoal_status (*open_variable)(shoal_program *program, const shoal_variable_facts *variable,
                                  shoal_buffer **buffer);

    /* Threads in a block for a launch that leaves them open: one by items, or else of a kernel that
     * uses SHOAL_FOR. The common layer lowers the answer to the kernel's limit. */
    uint32_t (*suit_block)(const shoal_program *program, const shoal_kernel *kernel, bool by_items);
    shoal_status (*launch)(shoal_queue *queue, const shoal_launch_plan *plan);
};

/* Each is defined in its folder. */
extern const shoal_backend_table shoal_cpu_backend, shoal_opencl_backend, shoal_cuda_backend;

/* These are defined in device_sort/, which keeps its state in the handles until they close. */
shoal_host_sort shoal_sort_host_memory;
void shoal_drop_sort_programs(shoal_device *device);
void shoal_drop_sort_scratch(shoal_queue *queue);

/* `shoal_retain(&buffer->references)`; the public shoal_*_release functions undo it. */
static inline void shoal_retain(shoal_references *references)
{
    atomic_fetch_add_explicit(references, 1, memory_order_relaxed);
}

/* Keeps `status` and this thread's shoal_last_error for the queue's next wait, unless an earlier
 * failure is kept already. For any thread. */
void shoal_defer_failure(shoal_queue *queue, shoal_status status);

/* For `build`: appends a compiler's messages to the program's warnings. */
void shoal_add_warnings(shoal_program *program, const char *text);

/* For the public functions that wrap: these check their arguments, with `function` for messages,
 * and pass `native` to the open_* slot. The device must be of the back end `table`. */
shoal_status shoal_wrap_device(const char *function, const shoal_backend_table *table,
                               const void *native, shoal_device **device);
shoal_status shoal_wrap_queue(const char *function, const shoal_backend_table *table,
                              shoal_device *device, const void *native, shoal_queue **queue);
shoal_status shoal_wrap_buffer(const char *function, const shoal_backend_table *table,
                               shoal_device *device, size_t size, const void *native,
                               shoal_buffer **buffer);

#endif
