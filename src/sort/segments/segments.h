/* Many sorts in one call, behind the argument checks of src/api. */
#ifndef SHOAL_SORT_SEGMENTS_SEGMENTS_H
#define SHOAL_SORT_SEGMENTS_SEGMENTS_H

#include "base/memory.h"
#include "sort/job.h"

typedef enum shoal_segment_operation {
    SORT_EACH,
    ARGSORT_EACH,
    ARGSORT_FIRST_OF_EACH
} shoal_segment_operation;

typedef struct shoal_segments {
    shoal_segment_operation operation;
    const void *keys;
    void *output; /* the keys again, or the indices */
    size_t index_bytes;
    size_t k;
    const size_t *offsets; /* NULL: adjacent rows, all as long as the longest */
    size_t count;
    size_t longest;
    size_t total_keys; /* from the first offset to the last */
} shoal_segments;

/* For any segments or rows of shape.n keys in all. */
shoal_need shoal_sort_segments_need;
shoal_need shoal_argsort_segments_need;
shoal_need shoal_argsort_first_segments_need;

/* For these very segments: no more than the above, and far less when all are short. */
size_t shoal_known_segments_need(const shoal_segments *work, const shoal_sort_job *job);

void shoal_cpu_segments(const shoal_segments *work, const shoal_sort_job *job, shoal_arena scratch);

#endif
