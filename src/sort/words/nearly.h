/* Keys that are nearly in order: a few long runs, or one run with a few strays. Both are merged on
 * one thread, and only when there is no NaN or -0.0. */
#ifndef SHOAL_SORT_WORDS_NEARLY_H
#define SHOAL_SORT_WORDS_NEARLY_H

#include "sort/words/distribute.h"
#include "sort/words/merge.h"

enum {
    FEWEST_MERGED_INTEGERS = 64,
    FEWEST_MERGED_FLOATS = 256, /* each step has to encode them */
    KEYS_PER_RUN = 32,          /* shorter ones are quicker to sort */
    MOST_RUNS = 8,
    PROBED_PAIRS = 16,
    PROBE_EXCEPTIONS = 3,
    KEYS_PER_STRAY = 8
};

/* Half of the keys if they are few, and else what the bound on memory leaves. */
static inline size_t buffer_room(size_t n, const shoal_sort_limits *limits)
{
    return max_size(n / 20, min_size(n / 2 + 1, limits->leaf_keys));
}

static size_t nearly_scratch_bytes(size_t n, const shoal_sort_job *job)
{
    size_t room = buffer_room(n, job->limits);
    return arena_bytes((room + MERGE_STEP) * sizeof(word)) + shuffled_scratch_bytes(room, job);
}

/* Whether neighbours nearly always rise, or nearly always fall, at a place in the first quarter. */
static bool seems_monotone(const stored_word *keys, size_t n, codec map)
{
    size_t falls = 0;
    UNROLLED
    for (size_t i = 0; i < PROBED_PAIRS; i += LANES)
        falls += count_lanes(falls_after(keys + n / 8 + i, map, map.infinity));
    return falls <= PROBE_EXCEPTIONS || falls >= PROBED_PAIRS - PROBE_EXCEPTIONS;
}

static bool seems_to_rise_throughout(const stored_word *keys, size_t n, codec map)
{
    const size_t step = (n - 1) / PROBED_PAIRS;
    size_t falls = 0;
    for (size_t i = 0; i < PROBED_PAIRS; i++)
        falls += encode(map, keys[i * step]) >= encode(map, keys[(i + 1) * step]);
    return falls <= PROBE_EXCEPTIONS;
}

/* False, with nothing changed, if there are too many. */
static bool try_merging_runs(stored_word *keys, size_t n, codec map, merge_buffer buffer)
{
    size_t starts[MOST_RUNS + 1] = {0};
    bool is_falling[MOST_RUNS];
    size_t runs = 0;
    for (size_t first = 0; first < n; first = starts[++runs]) {
        if (runs == min_size(MOST_RUNS, n / KEYS_PER_RUN))
            return false;
        size_t end = end_of_rising_codes(keys, first + 1, n, map);
        is_falling[runs] = keys[first] == keys[end - 1];
        starts[runs + 1] =
            is_falling[runs] ? end_of_rising_codes(keys, end, n, opposite(map)) : end;
    }
    if (has_unusual_keys(keys, n, map))
        return false;
    for (size_t run = 0; run < runs; run++)
        if (is_falling[run])
            reverse_words(keys + starts[run], starts[run + 1] - starts[run], 1);
    for (size_t width = 1; width < runs; width *= 2)
        for (size_t run = 0; run + width < runs; run += 2 * width)
            merge_runs(keys + starts[run], starts[run + width] - starts[run],
                       starts[min_size(run + 2 * width, runs)] - starts[run], map, buffer);
    return true;
}

/* Keys are read from the end. Those in order stay, packed towards the end; so the gap between the
 * unread and the kept ones is as long as the list of strays. */
typedef struct sifting {
    stored_word *keys;
    size_t unread;
    size_t kept; /* where they start */
} sifting;

/* Keeps whole vectors while each key is usual and in order with the one before. */
ALWAYS_INLINE void keep_vectors(sifting *state, codec map, bool is_float)
{
    sifting own = *state;
    for (; own.unread > LANES; own.unread -= LANES, own.kept -= LANES) {
        const stored_word *from = own.keys + own.unread - LANES;
        prefetch_past(from, 0 - (size_t)SCAN_AHEAD_BYTES);
        vec v = vec_load(from);
        unsigned trouble = falls_after(from - 1, map, is_float) |
                           (is_float ? vec_top_bits(vec_is_unusual(map, v)) : 0);
        if (UNLIKELY(trouble)) {
            /* The lanes above the trouble can stay too, if the others land in the gap. */
            if (own.kept - own.unread >= LANES) {
                vec_store(own.keys + own.kept - LANES, v);
                own.unread -= LANES - bit_width(trouble);
                own.kept -= LANES - bit_width(trouble);
            }
            break;
        }
        vec_store(own.keys + own.kept - LANES, v);
    }
    *state = own;
}

/* Of two keys out of order, both become strays: at most twice as many as need be (Cook and Kim).
 * Returns their number, with the gap at the front. If it gives up, it returns SIZE_MAX, having
 * moved no key past an equal one with other bits. */
ALWAYS_INLINE size_t extract_strays(stored_word *keys, size_t n, codec map, merge_buffer strays,
                                    bool is_float)
{
    sifting state = {keys, n, n};
    for (size_t in_order = 0; state.unread > 0;) {
        word key = keys[state.unread - 1];
        size_t count = state.kept - state.unread;
        if (count + 2 > strays.room || (is_float && is_unusual(map, key))) {
            memcpy(keys + state.unread, strays.keys, count * sizeof(word));
            return SIZE_MAX;
        }
        if (state.kept < n && encode(map, key) > encode(map, keys[state.kept])) {
            strays.keys[count] = key;
            strays.keys[count + 1] = keys[state.kept++];
            state.unread--;
            in_order = 0;
        } else if (in_order++ == 0) {
            keep_vectors(&state, map, is_float);
        } else {
            keys[--state.kept] = key;
            state.unread--;
            in_order = count < LANES ? 0 : in_order % LANES;
        }
    }
    return state.kept;
}

static bool try_nearly_sorted(stored_word *keys, size_t n, const shoal_sort_job *job,
                              shoal_arena scratch)
{
    const codec map = make_codec(&job->order);
    if (n < (map.infinity ? FEWEST_MERGED_FLOATS : FEWEST_MERGED_INTEGERS) ||
        !seems_monotone(keys, n, map) || shoal_job_threads(job, n) > SERIAL_PASS_THREADS)
        return false;
    merge_buffer buffer = {.room = buffer_room(n, job->limits)};
    buffer.keys = arena_take(&scratch, (buffer.room + MERGE_STEP) * sizeof(word));
    if (!buffer.keys)
        return false;
    if (try_merging_runs(keys, n, map, buffer))
        return true;
    if (!seems_to_rise_throughout(keys, n, map))
        return false;

    buffer.room = min_size(buffer.room, n / KEYS_PER_STRAY);
    size_t strays = map.infinity ? extract_strays(keys, n, map, buffer, true)
                                 : extract_strays(keys, n, map, buffer, false);
    if (strays == SIZE_MAX)
        return false;
    sort_shuffled(buffer.keys, strays, job, scratch);
    merge_into_gap(keys, n, buffer.keys, strays, map);
    return true;
}

#endif
