/* Buffers are host memory of either kind. Large copies are shared among the pool's threads. */
#include <stdlib.h>
#include <string.h>

#include "device/cpu/cpu.h"
#include "device/cpu/queue.h"
#include "device/cpu/watch.h"
#include "pool/pool.h"
#include "portable/split.h"

enum { BYTES_PER_THREAD = 1 << 20 /* less is done before another thread is awake */ };

typedef struct transfer {
    shoal_command command;
    char *to;
    const char *from; /* NULL to fill with `byte` */
    unsigned char byte;
    size_t size;
    size_t parts;
    shoal_buffer *held[2];
} transfer;

/* One part for each thread, since memcpy bypasses the caches only when it is given much at once. */
static size_t count_parts(size_t size)
{
    size_t most = size / BYTES_PER_THREAD;
    return most > 1 ? min_size(most, shoal_default_threads()) : 1;
}

static void move_part(void *context, size_t index, unsigned worker)
{
    (void)worker;
    const transfer *job = context;
    shoal_range part = shoal_split(job->size, job->parts, index, CACHE_LINE);
    if (job->from)
        memcpy(job->to + part.offset, job->from + part.offset, part.length);
    else
        memset(job->to + part.offset, job->byte, part.length);
}

static shoal_status run_transfer(shoal_command *command)
{
    transfer *job = (transfer *)command;
    shoal_parallel_for((unsigned)job->parts, job->parts, move_part, job);
    if (UNLIKELY(shoal_is_watching()) && job->held[0])
        shoal_watch_transfer(job->held, job->to, job->from, job->size);
    return SHOAL_OK;
}

static void discard_transfer(shoal_command *command)
{
    transfer *job = (transfer *)command;
    shoal_buffer_release(job->held[0]);
    shoal_buffer_release(job->held[1]);
    free(job);
}

static shoal_status submit(shoal_queue *queue, transfer job)
{
    transfer *queued = malloc(sizeof *queued);
    if (!queued)
        return shoal_fail(SHOAL_ERROR_MEMORY, "no memory to queue a copy");
    *queued = job;
    queued->command = (shoal_command){.run = run_transfer, .discard = discard_transfer};
    queued->parts = count_parts(job.size);
    for (int i = 0; i < 2 && job.held[i]; i++)
        shoal_retain(&job.held[i]->references);
    (void)shoal_submit(queue, &queued->command);
    return SHOAL_OK;
}

shoal_status shoal_cpu_write(shoal_queue *queue, shoal_buffer *buffer, size_t offset,
                             const void *source, size_t size)
{
    char *to = shoal_cpu_address(buffer, offset);
    return submit(queue, (transfer){.to = to, .from = source, .size = size, .held = {buffer}});
}

shoal_status shoal_cpu_read(shoal_queue *queue, shoal_buffer *buffer, size_t offset,
                            void *destination, size_t size)
{
    const char *from = shoal_cpu_address(buffer, offset);
    return submit(queue,
                  (transfer){.to = destination, .from = from, .size = size, .held = {buffer}});
}

shoal_status shoal_cpu_copy(shoal_queue *queue, shoal_buffer *destination,
                            size_t destination_offset, shoal_buffer *source, size_t source_offset,
                            size_t size)
{
    return submit(queue, (transfer){.to = shoal_cpu_address(destination, destination_offset),
                                    .from = shoal_cpu_address(source, source_offset),
                                    .size = size,
                                    .held = {destination, source}});
}

shoal_status shoal_cpu_fill(shoal_queue *queue, shoal_buffer *buffer, size_t offset,
                            unsigned char byte, size_t size)
{
    char *to = shoal_cpu_address(buffer, offset);
    return submit(queue, (transfer){.to = to, .byte = byte, .size = size, .held = {buffer}});
}

shoal_status shoal_cpu_open_buffer(shoal_buffer *base, const void *initial, const void *native)
{
    (void)native;
    shoal_cpu_buffer *buffer = (shoal_cpu_buffer *)base;
    shoal_arena rest = buffer->allocation = shoal_arena_allocate(arena_bytes(base->size));
    buffer->bytes = arena_take(&rest, base->size);
    if (!buffer->bytes) {
        shoal_arena_release(buffer->allocation);
        return shoal_fail(SHOAL_ERROR_MEMORY, "no memory for a buffer of %zu bytes", base->size);
    }
    if (base->memory == SHOAL_MEMORY_SHARED)
        base->host = buffer->bytes;
    if (!initial) {
        shoal_watch_buffer(base);
        return SHOAL_OK;
    }
    transfer job = {
        .to = buffer->bytes, .from = initial, .size = base->size, .parts = count_parts(base->size)};
    return run_transfer(&job.command);
}

void shoal_cpu_close_buffer(shoal_buffer *buffer)
{
    free(((shoal_cpu_buffer *)buffer)->blanks);
    shoal_arena_release(((shoal_cpu_buffer *)buffer)->allocation);
}
