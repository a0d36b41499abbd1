/* Sorting 8-bit and 16-bit keys: by counting, or when they are few, by radix or as 32-bit words. */
#ifndef SHOAL_SORT_NARROW_H
#define SHOAL_SORT_NARROW_H

#include "base/memory.h"
#include "sort/job.h"
#include "sort/selection.h"

static inline bool is_narrow(const shoal_sort_job *job)
{
    return job->key_bytes < sizeof(uint32_t);
}

enum { BATCH_WORDS = 4 };

/* A batch's keys are loaded before any is counted, so that no load waits behind a store. */
ALWAYS_INLINE void load_batch_words(const void *keys, uint64_t *words)
{
    prefetch_past(keys, SCAN_AHEAD_BYTES);
    UNROLLED
    for (size_t i = 0; i < BATCH_WORDS; i++) {
        words[i] = load_key(keys, i, sizeof *words);
        SETTLE(words[i]);
    }
}

/* As their namesakes in sort.h. 8-bit keys never need scratch. */
bool shoal_try_narrow_sort(void *keys, size_t n, const shoal_sort_job *job);
shoal_need shoal_narrow_need;
void shoal_sort_16(void *keys, size_t n, const shoal_sort_job *job, shoal_arena scratch);

/* As an engine's try_select. */
bool shoal_try_narrow_select(const void *keys, size_t n, const shoal_selection *wanted,
                             const shoal_sort_job *job, shoal_arena scratch);

void shoal_count_sort_8(uint8_t *keys, size_t n, const shoal_sort_job *job);
void shoal_count_select_8(const uint8_t *keys, size_t n, const shoal_selection *wanted,
                          const shoal_sort_job *job);

/* `spare` has room for the keys, which are fewer than 2^32. */
void shoal_radix_sort_16(stored_u16 *keys, size_t n, uint16_t *spare, uint64_t flip);

/* False, with nothing changed, if the scratch is too small for the counters, or for copies of zeros
 * and NaNs whose order matters. */
shoal_need shoal_count_16_need;
bool shoal_try_count_sort_16(void *keys, size_t n, const shoal_sort_job *job, shoal_arena scratch);

/* False if the scratch is too small, or a position falls among zeros or NaNs that differ. */
bool shoal_try_count_select_16(const void *keys, size_t n, const shoal_selection *wanted,
                               const shoal_sort_job *job, shoal_arena scratch);

#endif
