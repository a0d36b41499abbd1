/* How argsort packs a position below its key's rank in a 64-bit word. */
#ifndef SHOAL_SORT_PACKING_H
#define SHOAL_SORT_PACKING_H

#include "sort/job.h"
#include "sort/keys.h"

typedef struct shoal_packing {
    uint64_t lowest_rank;
    uint64_t some_rank; /* any key's, against which to find the bits that vary */
    unsigned dropped_bits;
    unsigned position_bits;
    unsigned word_bits; /* no word is wider */
} shoal_packing;

static inline uint64_t position_mask_of(shoal_packing form)
{
    return ((uint64_t)1 << form.position_bits) - 1;
}

ALWAYS_INLINE uint64_t pack_word(shoal_packing form, uint64_t rank, size_t position)
{
    return (rank - form.lowest_rank) >> form.dropped_bits << form.position_bits | position;
}

enum { MOST_PACKED_BUCKETS = 1028 };

/* Words in buckets. Each bucket's are in order of position. */
typedef struct shoal_packed_buckets {
    stored_u64 *words;
    size_t *starts; /* with room for MOST_PACKED_BUCKETS + 1 */
    size_t count;
    uint64_t varying_bits;
} shoal_packed_buckets;

/* Words in order of position, and where the first `count` of their sorted positions go. */
typedef struct shoal_packed_piece {
    const void *keys;
    const shoal_sort_job *job;
    shoal_packing form;
    int spare_bits; /* the low bits of words' ranks that never vary; negative if keys lost some that
                       do */
    const stored_u64 *words;
    size_t n;
    size_t count;
    void *indices; /* may be the words */
    size_t index_bytes;
} shoal_packed_piece;

#endif
