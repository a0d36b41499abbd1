/* The whole sort on one thread, for keys that fit in cache or that there is no scratch to
 * distribute: encode, set ties aside, quicksort, decode. */
#ifndef SHOAL_SORT_WORDS_LEAF_H
#define SHOAL_SORT_WORDS_LEAF_H

#include "sort/keys.h"
#include "sort/places.h"
#include "sort/words/quicksort.h"
#include "sort/words/reverse.h"

_Static_assert(LANES - 1 <= MOST_PLACED_KEYS, "no method for less than a vector");

/* Zeros and NaNs in their input order; each list has room for a vector more than it may hold. */
typedef struct ties {
    word *zeros, *nans;
    size_t zero_count, nan_count;
} ties;

static inline size_t tie_list_bytes(size_t n)
{
    return (n + LANES) * sizeof(word);
}

static size_t leaf_scratch_bytes(size_t n)
{
    return 2 * arena_bytes(tie_list_bytes(n)) + quicksort_scratch_bytes(n);
}

/* Moves zeros or NaNs to `aside`, and the other codes to the front; returns their number. */
ALWAYS_INLINE size_t extract_lists(stored_word *codes, size_t n, codec map, ties *aside,
                                   bool with_zeros, bool with_nans)
{
    const word first_number = zero_code(map) - map.infinity;
    const vec last_number = vec_splat(2 * map.infinity + 1);
    ties found = *aside;
    size_t kept = 0;
    size_t i = 0;
    for (; i + LANES <= n; i += LANES) {
        vec v = vec_load(codes + i);
        unsigned zeros = 0, nans = 0;
        if (with_zeros) {
            zeros = vec_top_bits(vec_equal((v - zero_code(map)) >> 1, vec_splat(0)));
            found.zero_count = append_lanes(found.zeros, found.zero_count, v, zeros);
        }
        if (with_nans) {
            nans = vec_top_bits(vec_greater(v - first_number, last_number));
            found.nan_count = append_lanes(found.nans, found.nan_count, v, nans);
        }
        kept = append_lanes(codes, kept, v, ALL_LANES ^ zeros ^ nans);
    }
    for (; i < n; i++) {
        word code = codes[i];
        bool is_zero = with_zeros && code - zero_code(map) < 2;
        bool is_nan = code - first_number > 2 * map.infinity + 1;
        found.zeros[found.zero_count] = found.nans[found.nan_count] = codes[kept] = code;
        found.zero_count += is_zero;
        found.nan_count += is_nan;
        kept += !is_zero && !is_nan;
    }
    *aside = found;
    return kept;
}

static size_t extract_ties(stored_word *codes, size_t n, codec map, survey found, ties *aside)
{
    return !found.has_nan          ? extract_lists(codes, n, map, aside, true, false)
           : !found.has_minus_zero ? extract_lists(codes, n, map, aside, false, true)
                                   : extract_lists(codes, n, map, aside, true, true);
}

/* Puts the ties back among the `kept` sorted codes at the front. */
static void restore_ties(stored_word *codes, size_t kept, codec map, bool nan_first,
                         const ties *aside)
{
    size_t below = keys_before(codes, kept, sizeof(word), (shoal_order){0}, zero_code(map), false);
    stored_word *numbers = codes + (nan_first ? aside->nan_count : 0);
    stored_word *above = numbers + below + aside->zero_count;
    if (above != codes + below)
        memmove(above, codes + below, (kept - below) * sizeof(word));
    if (numbers != codes)
        memmove(numbers, codes, below * sizeof(word));
    memcpy(numbers + below, aside->zeros, aside->zero_count * sizeof(word));
    memcpy(nan_first ? codes : above + (kept - below), aside->nans,
           aside->nan_count * sizeof(word));
}

static void sort_surveyed(stored_word *codes, size_t n, bounds range, const shoal_sort_job *job,
                          shoal_arena scratch)
{
    quicksort(codes, n, range, first_lineage(n, job->limits->partitions_each, scratch.next != NULL),
              &scratch);
}

/* Keys of one sign, none a NaN, are in order when their bits rise, or else when they fall. So they
 * need no encoding, and nearly every bucket is such. */
static bool try_sort_as_bits(stored_word *keys, size_t n, const shoal_sort_job *job, codec map,
                             shoal_arena scratch)
{
    word first = keys[0];
    vec signs = (vec_load(keys) ^ first) | (vec_load(keys + n - LANES) ^ first);
    if (vec_top_bits(signs))
        return false;
    bounds bits = tighten_bounds(keys, n, ANY_CODE);
    if ((bits.low ^ bits.high) >= WORD_TOP_BIT ||
        (map.infinity && (bits.high & MAGNITUDE_MASK) > map.infinity))
        return false;
    sort_surveyed(keys, n, bits, job, scratch);
    if (encode(map, bits.low) > encode(map, bits.high))
        reverse_words(keys, n, 1);
    return true;
}

static void sort_unstably(void *keys, size_t n, const shoal_sort_job *job, shoal_arena scratch);

/* `may_tie` is false where zeros and NaNs are known to be absent. */
static void sort_leaf(stored_word *keys, size_t n, const shoal_sort_job *job, bool may_tie,
                      shoal_arena scratch)
{
    if (n < LANES) {
        shoal_sort_by_places(keys, n, sizeof(word), &job->order);
        return;
    }
    codec map = make_codec(&job->order);
    if ((map.flip || map.infinity) && try_sort_as_bits(keys, n, job, map, scratch))
        return;
    survey found = encode_all(keys, n, map);
    if (!(found.has_nan || found.has_minus_zero) || !may_tie) {
        sort_surveyed(keys, n, found.range, job, scratch);
        decode_all(keys, n, map);
        return;
    }

    ties aside = {.zeros = arena_take(&scratch, tie_list_bytes(n))};
    aside.nans = arena_take(&scratch, tie_list_bytes(n));
    if (!aside.nans) {
        decode_all(keys, n, map);
        shoal_sort_around_ties(keys, n, job, NO_SCRATCH, sort_unstably);
        return;
    }
    size_t kept = extract_ties(keys, n, map, found, &aside);
    if (kept >= SAMPLED_KEYS)
        found.range = tighten_bounds(keys, kept, found.range);
    sort_surveyed(keys, kept, found.range, job, scratch);
    restore_ties(keys, kept, map, job->order.nan_rank == 0, &aside);
    decode_all(keys, n, map);
}

static void sort_unstably(void *keys, size_t n, const shoal_sort_job *job, shoal_arena scratch)
{
    sort_leaf(keys, n, job, false, scratch);
}

#endif
