#include "sort/narrow.h"

#include "base/memory.h"
#include "sort/in_place.h"
#include "sort/keys.h"
#include "sort/sort.h"

enum { STACK_WORDS = 192 }; /* also the most bytes for which counting has too long a start */

/* In the top bits of a word, a key of any type keeps its order, its zeros and its NaNs. */
ALWAYS_INLINE void sort_as_words(void *keys, size_t n, size_t size, const shoal_sort_job *job,
                                 uint32_t *words)
{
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
    shoal_cpu_sort(words, n, &wide);
    for (size_t i = 0; i < n; i++)
        store_key(keys, i, size, words[i] >> shift);
}

static bool try_sort_16_as_words(void *keys, size_t n, const shoal_sort_job *job)
{
    shoal_arena scratch = shoal_arena_allocate(n * sizeof(uint32_t));
    if (scratch.next)
        sort_as_words(keys, n, sizeof(uint16_t), job, (uint32_t *)(void *)scratch.next);
    shoal_arena_release(scratch);
    return scratch.next != NULL;
}

void shoal_sort_narrow(void *keys, size_t n, const shoal_sort_job *job)
{
    uint32_t words[STACK_WORDS];
    if (n <= STACK_WORDS)
        sort_as_words(keys, n, job->key_bytes, job, words);
    else if (shoal_cpu_sorted_until(keys, n, job) == n)
        return;
    else if (job->key_bytes == 1)
        shoal_count_sort_8(keys, n, job);
    else if (n <= job->limits->widen_keys ? !try_sort_16_as_words(keys, n, job)
                                          : !shoal_count_sort_16(keys, n, job))
        shoal_sort_around_ties(keys, n, job, shoal_heapsort);
}
