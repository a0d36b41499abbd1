/* One sort on a queue. An algorithm first gets all its programs and memory, and only then queues
 * anything, so a lack of either changes nothing. */
#ifndef SHOAL_DEVICE_SORT_RUN_H
#define SHOAL_DEVICE_SORT_RUN_H

#include "base/arithmetic.h"
#include "base/status.h"
#include "base/types.h"
#include "device_sort/programs.h"

/* Onesweep's reports spend two of their 32 bits on flags. More keys are counted in 64 bits. */
#define SHOAL_MOST_NARROW_KEYS (((size_t)1 << 30) - 1)

/* Each is a buffer of its own, since a device limits the size of one. */
typedef enum shoal_scratch_slot {
    SCRATCH_TABLES,
    SCRATCH_SPARE_KEYS, /* or the network's words */
    SCRATCH_SPARE_ITEMS,
    SCRATCH_POSITIONS,
    SCRATCH_COPY,
    SCRATCH_SLOTS
} shoal_scratch_slot;

typedef struct shoal_sort_run {
    shoal_queue *queue;
    const shoal_device_info *device;
    const shoal_sort_task *task;
    shoal_sort_parameters parameters;
    shoal_place keys, items;
    size_t n, key_bytes;
    size_t position_bytes; /* the least that will do */
    shoal_order order;
    shoal_buffer **scratch;         /* the queue's, by slot */
    shoal_program *program, *moves; /* released with the run */
} shoal_sort_run;

/* Memory that lasts until the same slot is asked for again. */
shoal_status shoal_take_scratch(shoal_sort_run *run, shoal_scratch_slot slot, size_t bytes,
                                shoal_place *place);

/* Sets run->moves. */
shoal_status shoal_take_moves(shoal_sort_run *run);

/* Sets run->program. If its kernels can't have the recipe's threads, this lowers the run's
 * parameters instead, and leaves the program NULL for another try. */
shoal_status shoal_take_program(shoal_sort_run *run, const shoal_sort_recipe *recipe);

shoal_status shoal_run_radix(shoal_sort_run *run);
shoal_status shoal_run_bitonic(shoal_sort_run *run);

static inline shoal_argument at(shoal_place place)
{
    return shoal_buffer_argument_at(place.buffer, place.offset);
}

static inline shoal_place after(shoal_place place, size_t bytes)
{
    return (shoal_place){place.buffer, place.offset + bytes};
}

/* The largest of 1, 2, 4 and 8 bytes that both the item's size and its address are multiples of. */
size_t shoal_unit_of(shoal_place items, size_t item_bytes);

/* A launch of run->moves over `count` items. */
shoal_status shoal_launch_move(const shoal_sort_run *run, const char *kernel, size_t count,
                               const shoal_argument *arguments, size_t argument_count);

/* Item i becomes item positions[i], by way of `copy`. */
shoal_status shoal_permute_buffer(const shoal_sort_run *run, shoal_place items, size_t item_bytes,
                                  shoal_place positions, size_t position_bytes, shoal_place copy);

#endif
