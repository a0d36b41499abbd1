/* Writing out the result of a counting sort. */
#ifndef SHOAL_SORT_FILL_H
#define SHOAL_SORT_FILL_H

#include "sort/selection.h"

/* Run i repeats keys[i] up to position ends[i], from where the run before it ended. */
typedef struct shoal_runs {
    const void *keys;
    const size_t *ends;
    size_t count;
    size_t key_bytes;
} shoal_runs;

/* There must be at least one run. */
void shoal_fill_runs(void *to, shoal_runs runs, unsigned threads);
void shoal_select_from_runs(const shoal_selection *wanted, shoal_runs runs);

#endif
