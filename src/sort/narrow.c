#include "sort/narrow.h"

#include "base/memory.h"
#include "sort/in_place.h"
#include "sort/keys.h"
#include "sort/places.h"
#include "sort/sort.h"

enum { STACK_WORDS = 192 }; /* for more keys, counting repays its start */

/* In the top bits of a word, a key of any type keeps its order, its zeros and its NaNs. */
ALWAYS_INLINE void sort_as_words(void *keys, size_t n, size_t size, const shoal_sort_job *job,
                                 uint32_t *words, shoal_arena scratch)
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
    shoal_cpu_sort(words, n, &wide, scratch);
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
        uint32_t words[STACK_WORDS];
        sort_as_words(keys, n, job->key_bytes, job, words, NO_SCRATCH);
        return true;
    }
    if (shoal_cpu_sorted_until(keys, n, job) == n)
        return true;
    if (job->key_bytes == 1)
        shoal_count_sort_8(keys, n, job);
    return job->key_bytes == 1;
}

/* Floats are widened, since a radix sort would have to rank them in each of its passes. */
static size_t most_uncounted(const shoal_sort_job *job)
{
    return job->order.infinity ? job->limits->widen_keys : job->limits->radix_keys;
}

static size_t spare_bytes(const shoal_sort_job *job)
{
    return job->order.infinity ? sizeof(uint32_t) : sizeof(uint16_t);
}

size_t shoal_narrow_need(shoal_shape shape, const shoal_sort_job *job)
{
    if (job->key_bytes == 1)
        return 0;
    shoal_shape few = {.n = min_size(shape.n, most_uncounted(job))};
    shoal_sort_job wide = *job;
    wide.key_bytes = sizeof(uint32_t);
    size_t for_few = arena_bytes(few.n * spare_bytes(job)) +
                     (job->order.infinity ? shoal_sort_need(few, &wide) : 0);
    return max_size(for_few, shape.n > few.n ? shoal_count_16_need(shape, job) : 0);
}

static void sort_16_without_ties(void *keys, size_t n, const shoal_sort_job *job,
                                 shoal_arena scratch)
{
    if (!shoal_try_count_sort_16(keys, n, job, scratch))
        shoal_heapsort(keys, n, job);
}

void shoal_sort_16(void *keys, size_t n, const shoal_sort_job *job, shoal_arena scratch)
{
    void *spare = n <= most_uncounted(job) ? arena_take(&scratch, n * spare_bytes(job)) : NULL;
    if (spare && job->order.infinity)
        sort_as_words(keys, n, sizeof(uint16_t), job, spare, scratch);
    else if (spare)
        shoal_radix_sort_16(keys, n, spare, job->order.flip);
    else if (!shoal_try_count_sort_16(keys, n, job, scratch))
        shoal_sort_around_ties(keys, n, job, scratch, sort_16_without_ties);
}

bool shoal_try_narrow_select(const void *keys, size_t n, const shoal_selection *wanted,
                             const shoal_sort_job *job, shoal_arena scratch)
{
    if (job->key_bytes == sizeof(uint16_t))
        return n > most_uncounted(job) && shoal_try_count_select_16(keys, n, wanted, job, scratch);
    if (n > STACK_WORDS)
        shoal_count_select_8(keys, n, wanted, job);
    return n > STACK_WORDS;
}
