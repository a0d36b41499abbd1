/* The CPU device's handles, and its slots of the back ends' table. */
#ifndef SHOAL_DEVICE_CPU_CPU_H
#define SHOAL_DEVICE_CPU_CPU_H

#include "base/memory.h"
#include "device/backend.h"
#include "device/cpu/module.h"

typedef struct shoal_cpu_buffer {
    shoal_buffer base;
    char *bytes;
    shoal_arena allocation;
    struct shoal_blanks *blanks; /* under SHOAL_CHECK, what was never written */
} shoal_cpu_buffer;

static inline char *shoal_cpu_address(const shoal_buffer *buffer, size_t offset)
{
    return ((const shoal_cpu_buffer *)buffer)->bytes + offset;
}

shoal_status shoal_cpu_open_buffer(shoal_buffer *base, const void *initial, const void *native);
void shoal_cpu_close_buffer(shoal_buffer *buffer);
shoal_status shoal_cpu_write(shoal_queue *queue, shoal_buffer *buffer, size_t offset,
                             const void *source, size_t size);
shoal_status shoal_cpu_read(shoal_queue *queue, shoal_buffer *buffer, size_t offset,
                            void *destination, size_t size);
shoal_status shoal_cpu_copy(shoal_queue *queue, shoal_buffer *destination,
                            size_t destination_offset, shoal_buffer *source, size_t source_offset,
                            size_t size);
shoal_status shoal_cpu_fill(shoal_queue *queue, shoal_buffer *buffer, size_t offset,
                            unsigned char byte, size_t size);

typedef struct shoal_cpu_mark {
    shoal_mark base;
    struct shoal_reading *reading;
    uint64_t ticket;
} shoal_cpu_mark;

shoal_status shoal_cpu_open_mark(shoal_mark *base);
shoal_status shoal_cpu_mark_seconds(shoal_mark *start, shoal_mark *end, double *seconds);
uint64_t shoal_cpu_mark_time(shoal_mark *base);
void shoal_cpu_close_mark(shoal_mark *mark);

enum { SHOAL_PLAIN_BLOCK = 256 }; /* for a launch by items of a kernel that needs no fibers */

typedef struct shoal_cpu_program {
    shoal_program base;
    shoal_compiler compiler;
    _Atomic(shoal_module *) modules; /* a list that only grows, so launches read it with no lock */
    _Atomic(struct shoal_checked_program *) checked; /* the checker's */
} shoal_cpu_program;

shoal_status shoal_cpu_choose_target(shoal_device *device, shoal_source *source);
shoal_status shoal_cpu_build(shoal_program *base);
void shoal_cpu_close_program(shoal_program *program);
uint32_t shoal_cpu_suit_block(const shoal_program *program, const shoal_kernel *kernel,
                              bool by_items);
/* Refuses a launch with too much block memory, and compiles only if it may be one. */
shoal_status shoal_cpu_check_room(const shoal_launch_plan *plan);
shoal_status shoal_cpu_launch_kernel(shoal_queue *queue, const shoal_launch_plan *plan);

#endif
