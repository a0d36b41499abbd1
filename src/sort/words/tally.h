/* Counting sort through a hash table, for keys with few distinct values in a range of any width. */
#ifndef SHOAL_SORT_WORDS_TALLY_H
#define SHOAL_SORT_WORDS_TALLY_H

#include "base/memory.h"
#include "sort/fill.h"
#include "sort/words/codec.h"

enum {
    TALLY_FEWEST_BITS = 7,
    TALLY_MOST_BITS = 13,
    TALLY_SPARSENESS = 4, /* entries for each distinct key */
    TALLY_MOST_PROBES = 16,
    TALLY_BLOCK = 1024,
    HASH_BATCH = 8,
    COMPARED_AT_ONCE = 4,
    MOST_COMPARED = 4 * (LANES / 2) /* for this few, comparing with each beats hashing */
};

/* An unused entry holds the key of a used one, which no search that gets this far can be after. So
 * the common case is one comparison. */
typedef struct tally {
    word *keys;
    size_t *counts;
    word *distinct;
    size_t *ends; /* of each distinct key's run in the output */
    size_t distinct_count;
    word filler;
    unsigned bits;
    bool overflowed;
} tally;

static inline unsigned tally_bits(size_t n)
{
    return (unsigned)clamp_size(bit_width(n / 8), TALLY_FEWEST_BITS, TALLY_MOST_BITS);
}

static size_t tally_scratch_bytes(size_t n)
{
    size_t entries = (size_t)1 << tally_bits(n);
    size_t most = entries / TALLY_SPARSENESS;
    return arena_bytes(entries * sizeof(word)) + arena_bytes(entries * sizeof(size_t)) +
           arena_bytes(most * sizeof(word)) + arena_bytes(most * sizeof(size_t));
}

static inline size_t tally_home(word key, unsigned bits)
{
    return key * GOLDEN_RATIO >> (64 - bits);
}

/* `scratch` has tally_scratch_bytes(n), and `first` is a key that will be counted. */
static tally tally_start(size_t n, word first, shoal_arena scratch)
{
    tally table = {.bits = tally_bits(n), .distinct_count = 1, .filler = first};
    size_t entries = (size_t)1 << table.bits;
    table.keys = arena_take(&scratch, entries * sizeof(word));
    table.counts = arena_take(&scratch, entries * sizeof(size_t));
    table.distinct = arena_take(&scratch, entries / TALLY_SPARSENESS * sizeof(word));
    table.ends = arena_take(&scratch, entries / TALLY_SPARSENESS * sizeof(size_t));
    for (size_t i = 0; i < entries; i += LANES)
        vec_store(table.keys + i, vec_splat(first));
    memset(table.counts, 0, entries * sizeof(size_t));
    table.distinct[0] = first;
    return table;
}

/* The key's entry, made if need be. Sets `overflowed` if the keys are too many after all. */
NEVER_INLINE size_t tally_entry(tally *table, word key)
{
    size_t entries = (size_t)1 << table->bits;
    size_t home_of_filler = tally_home(table->filler, table->bits);
    size_t entry = tally_home(key, table->bits);
    for (size_t probe = 0; probe < TALLY_MOST_PROBES;
         probe++, entry = (entry + 1) & (entries - 1)) {
        if (table->keys[entry] == key)
            return entry;
        if (table->keys[entry] == table->filler && entry != home_of_filler) {
            if (table->distinct_count == entries / TALLY_SPARSENESS)
                break;
            table->keys[entry] = table->distinct[table->distinct_count++] = key;
            return entry;
        }
    }
    table->overflowed = true;
    return entry;
}

/* In batches as in try_dense_sort. */
static void count_by_hashing(tally *table, const stored_word *keys, size_t n)
{
    const word *const known = table->keys;
    size_t *const counts = table->counts;
    const unsigned bits = table->bits;
    for (size_t i = 0; i < n / HASH_BATCH; i++) {
        prefetch_past(keys + i * HASH_BATCH, TALLY_BLOCK * sizeof(word));
        size_t entries[HASH_BATCH];
        UNROLLED
        for (size_t j = 0; j < HASH_BATCH; j++) {
            word key = keys[i + n / HASH_BATCH * j];
            entries[j] = tally_home(key, bits);
            if (UNLIKELY(known[entries[j]] != key))
                entries[j] = tally_entry(table, key);
            SETTLE(entries[j]);
        }
        UNROLLED
        for (size_t j = 0; j < HASH_BATCH; j++)
            counts[entries[j]]++;
    }
    for (size_t i = n - n % HASH_BATCH; i < n; i++)
        counts[tally_entry(table, keys[i])]++;
}

ALWAYS_INLINE word sum_lanes(vec v)
{
    UNROLLED
    for (size_t step = 1; step < LANES; step *= 2)
        v += vec_swap_lanes(v, step);
    word lanes[LANES];
    vec_store(lanes, v);
    return lanes[0];
}

/* Counts a block. False, with nothing counted, if some key in it is new. */
static bool try_counting_by_comparison(tally *table, const stored_word *keys)
{
    const size_t distinct = table->distinct_count;
    size_t counts[MOST_COMPARED + COMPARED_AT_ONCE];
    for (size_t first = 0; first < distinct; first += COMPARED_AT_ONCE) {
        vec values[COMPARED_AT_ONCE], matches[COMPARED_AT_ONCE];
        UNROLLED
        for (size_t j = 0; j < COMPARED_AT_ONCE; j++) {
            values[j] = vec_splat(table->distinct[min_size(first + j, distinct - 1)]);
            matches[j] = vec_splat(0);
        }
        for (size_t i = 0; i < TALLY_BLOCK; i += LANES) {
            prefetch_past(keys + i, TALLY_BLOCK * sizeof(word));
            vec v = vec_load(keys + i);
            UNROLLED
            for (size_t j = 0; j < COMPARED_AT_ONCE; j++)
                matches[j] -= vec_equal(v, values[j]);
        }
        UNROLLED
        for (size_t j = 0; j < COMPARED_AT_ONCE; j++)
            counts[first + j] = sum_lanes(matches[j]);
    }
    size_t total = 0;
    for (size_t i = 0; i < distinct; i++)
        total += counts[i];
    for (size_t i = 0; i < distinct && total == TALLY_BLOCK; i++)
        table->counts[tally_entry(table, table->distinct[i])] += counts[i];
    return total == TALLY_BLOCK;
}

static void tally_keys(tally *table, const stored_word *keys, size_t n)
{
    enum { FIRST_BLOCK = TALLY_BLOCK / 8 };
    for (size_t done = 0; done < n && !table->overflowed;) {
        if (done > 0 && n - done >= TALLY_BLOCK && table->distinct_count <= MOST_COMPARED &&
            try_counting_by_comparison(table, keys + done)) {
            done += TALLY_BLOCK;
        } else {
            size_t count = min_size(n - done, done ? TALLY_BLOCK : FIRST_BLOCK);
            count_by_hashing(table, keys + done, count);
            done += count;
        }
    }
}

static inline void tally_merge(tally *sum, tally *part)
{
    sum->overflowed |= part->overflowed;
    for (size_t i = 0; i < part->distinct_count && !sum->overflowed; i++) {
        word key = part->distinct[i];
        sum->counts[tally_entry(sum, key)] += part->counts[tally_entry(part, key)];
    }
}

/* Writes the counted keys in the order of `distinct`, which the caller has sorted. */
static void tally_write(tally *table, stored_word *to, unsigned threads)
{
    const word *sorted = table->distinct;
    size_t *ends = table->ends;
    size_t end = 0;
    for (size_t i = 0; i < table->distinct_count; i++)
        ends[i] = end += table->counts[tally_entry(table, sorted[i])];
    shoal_fill_runs(to, (shoal_runs){sorted, ends, table->distinct_count, sizeof(word)}, threads);
}

#endif
