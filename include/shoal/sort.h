/* Sorting. Every function here uses one order, that of a stable sort under numeric comparison:
 *
 * - Equal keys keep their input order, also when descending.
 * - -0.0 equals +0.0, and all NaNs equal each other.
 * - NaNs come last in both directions, or first with SHOAL_NAN_FIRST.
 * - No bit of any key changes, and the floating-point state is neither used nor changed.
 *
 * Here and in the rest of the family: arrays stay the caller's, need no alignment, and may be NULL
 * when they are empty. An array that is written must overlap no other. Calls block until they are
 * done. One that fails changes nothing, unless a device has failed: the arrays then hold the same
 * elements, pairs intact. shoal_scratch_size gives the extra memory that each call takes.
 *
 * shoal_sort, shoal_sort_pairs and shoal_argsort run on options.device, by options.algorithm. The
 * rest accept both, and run on the CPU. A device other than the CPU needs a copy of the arrays on
 * the host, and an algorithm on the CPU all that shoal_scratch_size says. */
#ifndef SHOAL_SORT_H
#define SHOAL_SORT_H

#include <shoal/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Sorts `n` keys in place, in O(n log n) time at worst. By default, extra memory is at most 1/16 of
 * the keys' size plus 8 MiB a thread; if that can't be had, the sort still succeeds, more slowly.
 */
SHOAL_API shoal_status shoal_sort(void *keys, size_t n, shoal_type type,
                                  const shoal_options *options);

/* Sorts `n` keys in place, and moves with each one its value of `value_size` bytes. */
SHOAL_API shoal_status shoal_sort_pairs(void *keys, size_t n, shoal_type type, void *values,
                                        size_t value_size, const shoal_options *options);

/* Writes the `n` positions of the keys in sorted order: keys[indices[0]] comes first. `index_type`
 * is a 32-bit or 64-bit integer type that can hold n - 1. */
SHOAL_API shoal_status shoal_argsort(const void *keys, size_t n, shoal_type type, void *indices,
                                     shoal_type index_type, const shoal_options *options);

/* Writes the first `k` entries of shoal_argsort with the same options: the positions of the
 * smallest keys, or with SHOAL_DESCENDING of the largest. `k` is at most `n`. */
SHOAL_API shoal_status shoal_argsort_first(const void *keys, size_t n, shoal_type type, size_t k,
                                           void *indices, shoal_type index_type,
                                           const shoal_options *options);

/* Sets selected[i] to the key that shoal_sort would put at position ranks[i], for each of `count`
 * ranks: n / 2 gives a median. The ranks are below `n`, in any order, and may repeat. */
SHOAL_API shoal_status shoal_select(const void *keys, size_t n, shoal_type type,
                                    const size_t *ranks, size_t count, void *selected,
                                    const shoal_options *options);

/* Sets `*sorted` to whether shoal_sort with the same options would leave the keys as they are. */
SHOAL_API shoal_status shoal_is_sorted(const void *keys, size_t n, shoal_type type, bool *sorted,
                                       const shoal_options *options);

/* Sets `*length` to the position of the first key that belongs before its predecessor, or to `n`
 * if there is none. */
SHOAL_API shoal_status shoal_sorted_until(const void *keys, size_t n, shoal_type type,
                                          size_t *length, const shoal_options *options);

#ifdef __cplusplus
}
#endif

#endif
