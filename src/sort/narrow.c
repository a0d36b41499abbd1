#include "sort/narrow.h"

#include "base/memory.h"
#include "sort/in_place.h"
#include "sort/keys.h"
#include "sort/places.h"
#include "sort/sort.h"

enum { STACK_WORDS = 192 }; /* for more keys, counting repays its start */

/* In the top bits of a word, a key of any type keeps its order, its zeros and its NaNs. */
ALWAYS_INLINE void sort_as_words(void *keys, size_t n, size_t size, const shoal_sort_job *job)
{
    uint32_t words[STACK_WORDS];
    const size_t shift = 8 * (sizeof *words - size);
    const uint64_t low_bits = ((uint64_t)1 << shift) - 1;
    const shoal_order order = job->order;
    shoal_sort_job wide = *job;
    wide.key_bytes = sizeof *words;
    wide.order = (shoal_order){.top_bit = order.top_bit << shift,
                               .flip = order.flip << shift | (order.flip & 1 ? low_bits : 0),
                               .infinity = order.infinity << shift,
                               .nan_rank = order.nan_rank ? UINT32_MAX : 0};
    for (size_t i = 0; i < n; i++)
        words[i] = (uint32_t)load_key(keys, i, size) << shift;
    shoal_cpu_sort(words, n, &wide, NO_SCRATCH);
    for (size_t i = 0; i < n; i++)
        store_key(keys, i, size, words[i] >> shift);
}

bool shoal_try_narrow_sort(void *keys, size_t n, const shoal_sort_job *job)
{
    if (n <= BEST_PLACED_KEYS) {
        shoal_sort_by_places(keys, n, job->key_bytes, &job->order);
        return true;
    }
    if (n <= STACK_WORDS) {
        sort_as_words(keys, n, job->key_bytes, job);
        return true;
    }
    if (shoal_cpu_sorted_until(keys, n, job) == n)
        return true;
    if (job->key_bytes == 1)
        shoal_count_sort_8(keys, n, job);
    return job->key_bytes == 1;
}

size_t shoal_narrow_need(shoal_shape shape, const shoal_sort_job *job)
{
    if (job->key_bytes == 1)
        return 0;
    size_t spare_keys = min_size(shape.n, job->limits->radix_keys);
    return max_size(arena_bytes(spare_keys * sizeof(uint16_t)),
                    shape.n > spare_keys ? shoal_count_16_need(shape, job) : 0);
}

static void sort_16_without_ties(void *keys, size_t n, const shoal_sort_job *job,
                                 shoal_arena scratch)
{
    if (!shoal_try_count_sort_16(keys, n, job, scratch))
        shoal_heapsort(keys, n, job);
}

void shoal_sort_16(void *keys, size_t n, const shoal_sort_job *job, shoal_arena scratch)
{
    uint16_t *spare = n <= job->limits->radix_keys ? arena_take(&scratch, n * sizeof *spare) : NULL;
    if (spare)
        shoal_radix_sort_16(keys, n, spare, job->order);
    else if (!shoal_try_count_sort_16(keys, n, job, scratch))
        shoal_sort_around_ties(keys, n, job, scratch, sort_16_without_ties);
}

bool shoal_try_narrow_select(const void *keys, size_t n, const shoal_selection *wanted,
                             const shoal_sort_job *job, shoal_arena scratch)
{
    if (job->key_bytes == sizeof(uint16_t))
        return n > job->limits->radix_keys &&
               shoal_try_count_select_16(keys, n, wanted, job, scratch);
    if (n > STACK_WORDS)
        shoal_count_select_8(keys, n, wanted, job);
    return n > STACK_WORDS;
}
