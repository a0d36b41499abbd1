#include "sort/places.h"

#include "sort/constants.h"

ALWAYS_INLINE void count_places(const void *keys, size_t n, size_t *places, size_t size,
                                shoal_order order)
{
    uint64_t ranks[MOST_PLACED_KEYS];
    UNROLLED
    for (size_t i = 0; i < MOST_PLACED_KEYS; i++) {
        if (i >= n)
            continue;
        ranks[i] = load_rank(keys, i, size, order);
        places[i] = i;
        UNROLLED
        for (size_t earlier = 0; earlier < MOST_PLACED_KEYS; earlier++) {
            if (earlier >= i)
                continue;
            bool overtakes = ranks[i] < ranks[earlier];
            places[earlier] += overtakes;
            places[i] -= overtakes;
        }
    }
}

NEVER_INLINE void find_places(const void *keys, size_t n, size_t *places, size_t key_bytes,
                              const shoal_order *order)
{
    WITH_KEY_KIND(key_bytes, *order, count_places, keys, n, places);
}

void shoal_sort_by_places(void *keys, size_t n, size_t key_bytes, const shoal_order *order)
{
    size_t places[MOST_PLACED_KEYS];
    uint64_t given[MOST_PLACED_KEYS];
    find_places(keys, n, places, key_bytes, order);
    for (size_t i = 0; i < n; i++) {
        given[i] = load_key(keys, i, key_bytes);
        SETTLE(given[i]); /* or this becomes a call of memcpy */
    }
    for (size_t i = 0; i < n; i++)
        store_key(keys, places[i], key_bytes, given[i]);
}

void shoal_argsort_by_places(const void *keys, size_t n, size_t key_bytes, const shoal_order *order,
                             size_t k, void *indices, size_t index_bytes)
{
    size_t places[MOST_PLACED_KEYS];
    uint8_t positions[MOST_PLACED_KEYS] = {0};
    find_places(keys, n, places, key_bytes, order);
    for (size_t i = 0; i < n; i++)
        positions[places[i]] = (uint8_t)i;
    for (size_t i = 0; i < k; i++)
        store_key(indices, i, index_bytes, positions[i]);
}
