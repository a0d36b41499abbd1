/* Quicksort's partition, a vector at a time and in place. */
#ifndef SHOAL_SORT_WORDS_PARTITION_H
#define SHOAL_SORT_WORDS_PARTITION_H

#include "simd/simd.h"

enum { PARTITION_VECTORS = 7, PARTITION_STEP = PARTITION_VECTORS * LANES };

/* The room between the codes placed on the left and those placed on the right. */
typedef struct gap {
    stored_word *left, *right;
} gap;

/* Writes a whole vector at each end of the gap, and keeps the lanes that belong there. */
ALWAYS_INLINE void place_lanes(gap *room, vec codes, vec pivot, size_t lanes)
{
    unsigned greater = vec_top_bits(vec_greater(codes, pivot)) & ((1U << lanes) - 1);
    vec parted = vec_partition(codes, greater);
    vec_store(room->left, parted);
    vec_store(room->right - LANES, parted);
    room->left += lanes - count_lanes(greater);
    room->right -= count_lanes(greater);
}

/* Moves the codes up to `pivot` before the greater ones, and returns their number. `n` is at least
 * 2 * PARTITION_STEP + LANES. */
NEVER_INLINE size_t partition(stored_word *codes, size_t n, word pivot)
{
    const vec pivots = vec_splat(pivot);
    /* Holding back a step from each end makes the room to write in. */
    vec held[2 * PARTITION_VECTORS];
    UNROLLED
    for (size_t i = 0; i < PARTITION_VECTORS; i++) {
        held[2 * i] = vec_load(codes + i * LANES);
        held[2 * i + 1] = vec_load(codes + n - (i + 1) * LANES);
    }
    gap room = {codes, codes + n};
    gap unread = {codes + PARTITION_STEP, codes + n - PARTITION_STEP};

    place_lanes(&room, vec_load(unread.left), pivots, n % LANES);
    unread.left += n % LANES;
    for (size_t odd = n / LANES % PARTITION_VECTORS; odd > 0; odd--, unread.left += LANES)
        place_lanes(&room, vec_load(unread.left), pivots, LANES);

    while (unread.left != unread.right) {
        /* Reading on the side with less room leaves a step of room on both. */
        bool from_left = unread.left - room.left <= PARTITION_STEP;
        const stored_word *from = from_left ? unread.left : unread.right - PARTITION_STEP;
        unread.left += from_left ? PARTITION_STEP : 0;
        unread.right -= from_left ? 0 : PARTITION_STEP;
        vec step[PARTITION_VECTORS];
        UNROLLED
        for (size_t i = 0; i < PARTITION_VECTORS; i++)
            step[i] = vec_load(from + i * LANES);
        UNROLLED
        for (size_t i = 0; i < PARTITION_VECTORS; i++)
            place_lanes(&room, step[i], pivots, LANES);
    }
    UNROLLED
    for (size_t i = 0; i < 2 * (size_t)PARTITION_VECTORS; i++)
        place_lanes(&room, held[i], pivots, LANES);
    return (size_t)(room.left - codes);
}

#endif
