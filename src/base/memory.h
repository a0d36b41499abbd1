/* Scratch memory: one allocation a call, carved up by an arena. */
#ifndef SHOAL_BASE_MEMORY_H
#define SHOAL_BASE_MEMORY_H

#include <stddef.h>
#include <stdint.h>

#include "base/arithmetic.h"

/* Processors' own prefetching stops at the end of a page, so a scan asks for lines ahead. */
enum { CACHE_LINE = 64, SCAN_AHEAD_BYTES = 8192 };

/* Starts to load the line `bytes` after `memory`, which may lie outside any object. */
static inline void prefetch_past(const void *memory, size_t bytes)
{
    __builtin_prefetch((const void *)((uintptr_t)memory + bytes));
}

/* Enough loads in flight to hide the latency of memory in a gather. */
enum { GATHER_AHEAD = 32 };

/* Hands out consecutive parts of a block. A copy is a checkpoint: what is taken from the copy is
 * free again once the copy is dropped. */
typedef struct shoal_arena {
    char *next;
    size_t bytes_left;
} shoal_arena;

#define NO_SCRATCH ((shoal_arena){NULL, 0})

/* What a part of this size uses of an arena at most, alignment included. */
static inline size_t arena_bytes(size_t bytes)
{
    return bytes + CACHE_LINE;
}

/* A part that starts on a cache line, or NULL if there is no room. */
static inline void *arena_take(shoal_arena *arena, size_t bytes)
{
    size_t gap = (0 - (uintptr_t)arena->next) % CACHE_LINE;
    if (!arena->next || gap > arena->bytes_left || bytes > arena->bytes_left - gap)
        return NULL;
    char *part = arena->next + gap;
    arena->next = part + bytes;
    arena->bytes_left -= gap + bytes;
    return part;
}

/* A part as an arena of its own; an empty one if there is no room. */
static inline shoal_arena arena_take_arena(shoal_arena *arena, size_t bytes)
{
    char *part = arena_take(arena, bytes);
    return (shoal_arena){part, part ? bytes : 0};
}

/* Share `index` of `count` equal ones, for threads that work alone. To give each `bytes`, the whole
 * needs count * bytes. */
static inline shoal_arena arena_share(shoal_arena whole, size_t count, size_t index)
{
    size_t bytes = whole.bytes_left / count;
    return (shoal_arena){whole.next ? whole.next + index * bytes : NULL, bytes};
}

/* An arena over new memory, or an empty one if that can't be had. Release the arena as it was
 * returned, and take parts from a copy. */
shoal_arena shoal_arena_allocate(size_t bytes);
void shoal_arena_release(shoal_arena arena);

#endif
