#include "sort/in_place.h"

#include "sort/keys.h"

static void sift_down(void *keys, size_t root, size_t n, size_t size, shoal_order order)
{
    uint64_t key = load_key(keys, root, size);
    uint64_t rank = shoal_rank(order, key);
    while (root < n / 2) {
        size_t child = 2 * root + 1;
        if (child + 1 < n)
            child += load_rank(keys, child, size, order) < load_rank(keys, child + 1, size, order);
        if (load_rank(keys, child, size, order) <= rank)
            break;
        store_key(keys, root, size, load_key(keys, child, size));
        root = child;
    }
    store_key(keys, root, size, key);
}

void shoal_heapsort(void *keys, size_t n, const shoal_sort_job *job)
{
    for (size_t root = n / 2; root-- > 0;)
        sift_down(keys, root, n, job->key_bytes, job->order);
    for (; n > 1; n--) {
        swap_keys(keys, 0, n - 1, job->key_bytes);
        sift_down(keys, 0, n - 1, job->key_bytes, job->order);
    }
}

/* Swaps [first, middle) with [middle, end). */
static void rotate_keys(void *keys, size_t first, size_t middle, size_t end, size_t size)
{
    if (first == middle || middle == end)
        return;
    reverse_keys(keys, first, middle, size);
    reverse_keys(keys, middle, end, size);
    reverse_keys(keys, first, end, size);
}

/* Moves zeros and NaNs to the front, keeping their order but not that of the other keys, and
 * returns their number. */
static size_t move_ties_to_front(void *keys, size_t n, size_t size, shoal_order order)
{
    size_t ties = 0;
    for (size_t i = 0; i < n; i++) {
        uint64_t key = load_key(keys, i, size);
        if (shoal_is_float_zero(order, key) || shoal_is_nan(order, key))
            swap_keys(keys, i, ties++, size);
    }
    return ties;
}

/* Moves the NaNs of [first, end) to its front, stably, and returns where they end. */
static size_t move_nans_to_front(void *keys, size_t first, size_t end, const shoal_sort_job *job)
{
    if (end - first < 2)
        return first +
               (first < end && shoal_is_nan(job->order, load_key(keys, first, job->key_bytes)));
    size_t middle = first + (end - first) / 2;
    size_t early_end = move_nans_to_front(keys, first, middle, job);
    size_t late_end = move_nans_to_front(keys, middle, end, job);
    rotate_keys(keys, early_end, middle, late_end, job->key_bytes);
    return early_end + (late_end - middle);
}

void shoal_sort_around_ties(void *keys, size_t n, const shoal_sort_job *job, shoal_arena scratch,
                            shoal_unstable_sort *sort)
{
    shoal_order order = job->order;
    size_t size = job->key_bytes;
    size_t ties = order.infinity ? move_ties_to_front(keys, n, size, order) : 0;
    char *others = (char *)keys + ties * size;
    sort(others, n - ties, job, scratch);
    if (ties == 0)
        return;
    size_t nans = move_nans_to_front(keys, 0, ties, job);
    size_t before_zero = keys_before(others, n - ties, size, order, shoal_rank(order, 0), false);
    rotate_keys(keys, nans, ties, ties + before_zero, size);
    if (order.nan_rank != 0)
        rotate_keys(keys, 0, nans, n, size);
}
