/* Packing argsort's words. Those that don't fit in cache go straight to their buckets: one pass
 * counts, and another packs and scatters. */
#ifndef SHOAL_SORT_WORDS_PACK_H
#define SHOAL_SORT_WORDS_PACK_H

#include "sort/packing.h"
#include "sort/words/nearly.h"

_Static_assert(MOST_BUCKETS + EXTRA_BUCKETS <= MOST_PACKED_BUCKETS, "too many buckets");

/* As shoal_rank. */
ALWAYS_INLINE word rank_of_float(word key, word infinity, word flip, word nan_rank)
{
    word magnitude = key & MAGNITUDE_MASK;
    word negative = (word)((signed_word)key >> (WORD_BITS - 1));
    word rank = ((magnitude ^ negative) - negative) ^ flip;
    return (signed_word)magnitude > (signed_word)infinity ? nan_rank : rank;
}

/* The compiler makes vector loops of this, which widen where the keys have 32 bits. */
ALWAYS_INLINE word pack_range(const stored_word *restrict keys, shoal_range range,
                              shoal_order order, shoal_packing form, stored_u64 *restrict words,
                              bool is_float)
{
    word varying_bits = 0;
    for (size_t i = 0; i < range.length; i++) {
        word key = keys[range.offset + i];
        word rank = is_float ? rank_of_float(key, (word)order.infinity, (word)order.flip,
                                             (word)order.nan_rank)
                             : key ^ (word)order.flip;
        varying_bits |= rank ^ (word)form.some_rank;
        words[i] = pack_word(form, rank, range.offset + i);
    }
    return varying_bits;
}

NEVER_INLINE uint64_t pack(const void *keys, shoal_range range, const shoal_order *order,
                           const shoal_packing *form, stored_u64 *words)
{
    return order->infinity ? pack_range(keys, range, *order, *form, words, true)
                           : pack_range(keys, range, *order, *form, words, false);
}

typedef struct packer {
    _Alignas(CACHE_LINE) size_t cursors[MOST_PACKED_BUCKETS]; /* first counts, then next places */
    uint64_t varying_bits;
} packer;

typedef struct packing_task {
    const stored_word *keys;
    size_t n;
    const shoal_sort_job *job;
    const shoal_packing *form;
    const classifier *by;
    packer *parts;
    stored_u64 *words; /* NULL while counting */
} packing_task;

/* Counts keys, or with `words` places them. In batches for the same reason as
 * scatter_batch_to_slots. */
ALWAYS_INLINE void place_batch(const uint16_t *buckets, const word *cells, size_t count,
                               size_t *cursors, const uint64_t *packed, stored_u64 *words)
{
    size_t places[SCATTER_BATCH];
    UNROLLED
    for (size_t i = 0; i < count; i++) {
        places[i] = buckets[cells[i]];
        SETTLE(places[i]);
    }
    UNROLLED
    for (size_t i = 0; i < count; i++) {
        places[i] = cursors[places[i]]++;
        if (words)
            SETTLE(places[i]);
    }
    if (!words)
        return;
    UNROLLED
    for (size_t i = 0; i < count; i++) {
        words[places[i]] = packed[i];
        prefetch_past(words + places[i], CACHE_LINE);
    }
}

ALWAYS_INLINE void place_keys(const packing_task *task, size_t part, stored_u64 *words)
{
    const shoal_range range = shoal_split(task->n, task->job->threads, part, CLASSIFY_CHUNK);
    const uint16_t *buckets = task->by->buckets;
    packer *own = &task->parts[part];
    for (size_t done = 0; done < range.length; done += CLASSIFY_CHUNK) {
        const shoal_range chunk = {range.offset + done,
                                   min_size(range.length - done, CLASSIFY_CHUNK)};
        word cells[CLASSIFY_CHUNK];
        uint64_t packed[CLASSIFY_CHUNK];
        find_cells(task->by, task->keys + chunk.offset, chunk.length, cells);
        if (words)
            own->varying_bits |= pack(task->keys, chunk, &task->job->order, task->form, packed);
        size_t i = 0;
        for (; i + SCATTER_BATCH <= chunk.length; i += SCATTER_BATCH) {
            prefetch_past(task->keys + chunk.offset + i, 2 * (size_t)BLOCK_BYTES);
            place_batch(buckets, cells + i, SCATTER_BATCH, own->cursors, packed + i, words);
        }
        for (; i < chunk.length; i++)
            place_batch(buckets, cells + i, 1, own->cursors, packed + i, words);
    }
}

static void place_part(void *context, size_t part, unsigned worker)
{
    (void)worker;
    const packing_task *task = context;
    if (task->words) {
        place_keys(task, part, task->words);
    } else {
        memset(&task->parts[part], 0, sizeof(packer));
        place_keys(task, part, NULL);
    }
}

static void start_cursors(const packing_task *task, shoal_packed_buckets *result)
{
    size_t place = 0;
    for (size_t bucket = 0; bucket < result->count; bucket++) {
        result->starts[bucket] = place;
        for (unsigned part = 0; part < task->job->threads; part++) {
            size_t count = task->parts[part].cursors[bucket];
            task->parts[part].cursors[bucket] = place;
            place += count;
        }
    }
    result->starts[result->count] = place;
}

static bool try_pack_in_buckets(const void *keys, size_t n, const shoal_sort_job *job,
                                const shoal_packing *form, shoal_packed_buckets *result,
                                shoal_arena scratch)
{
    const codec map = make_codec(&job->order);
    const size_t buckets = buckets_wanted(2 * n, job->limits); /* a bucket's work takes room */
    packer *parts = arena_take(&scratch, job->threads * sizeof *parts);
    if (n < buckets * SAMPLES_PER_BUCKET || !parts || scratch.bytes_left < planner_bytes(buckets) ||
        (job->threads <= SERIAL_PASS_THREADS && seems_monotone(keys, n, map)))
        return false;
    planner space = create_planner(buckets, &scratch);
    take_sample(&space, keys, n, map, buckets);
    const bool are_few = has_few_values(space.sorted, PREVIEW_SAMPLES);
    plan chosen = empty_plan(&space, map);
    if (!plan_by_cells(&chosen, &space, job->order.nan_rank == 0) && !are_few)
        return false;

    packing_task task = {keys, n, job, form, &chosen.by, parts, NULL};
    shoal_parallel_for(job->threads, job->threads, place_part, &task);
    result->count = chosen.bucket_count;
    start_cursors(&task, result);
    task.words = result->words;
    shoal_parallel_for(job->threads, job->threads, place_part, &task);
    for (unsigned part = 0; part < job->threads; part++)
        result->varying_bits |= parts[part].varying_bits;
    return true;
}

#endif
