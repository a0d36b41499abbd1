/* Merging two runs. Where they interleave, a block of output is cut into streams that advance
 * together with no branch, which hides the wait from each comparison to the next load. Where one is
 * scarce, its keys are inserted into a copy of the other. Where they don't interleave, whole
 * stretches are copied. */
#include "sort/constants.h"
#include "sort/merge/runs.h"

enum {
    STREAMS = 4,
    BLOCK_KEYS = 2000, /* no power of two, so that the streams use different sets of the cache */
    FEWEST_IN_STREAMS = 48,
    SCAN_KEYS = 16,
    SCARCE_SHARE = 12, /* a run that gives a block less than one key in this many is scarce */
    LONG_STRETCH = 32  /* from here on, finding and copying a stretch beats merging it */
};

typedef struct progress {
    size_t written, from_second;
} progress;

/* What is left to do. */
typedef struct merger {
    shoal_sorted_run first, second;
    merge_output out;
    const merge_job *job;
    progress last_block;
} merger;

typedef struct block {
    const void *first, *second;
    void *out;
    uint8_t *is_from_second; /* for each key written, so that its value can follow */
} block;

/* Writes key `at`, when `from_second` of those before it came from the second run. */
ALWAYS_INLINE size_t write_key(block keys, size_t at, size_t from_second, size_t size,
                               shoal_order order)
{
    uint64_t first = load_key(keys.first, at - from_second, size);
    uint64_t second = load_key(keys.second, from_second, size);
    uint64_t first_rank = shoal_rank(order, first);
    uint64_t second_rank = shoal_rank(order, second);
    bool second_wins = second_rank < first_rank;
    uint64_t least = first_rank < second_rank ? first_rank : second_rank;
    store_key(keys.out, at, size,
              order.infinity ? choose(second_wins, second, first) : least ^ order.flip);
    keys.is_from_second[at] = second_wins;
    return from_second + second_wins;
}

/* How many of the first `written` keys of the output come from the second run. */
ALWAYS_INLINE size_t find_crossing(block keys, size_t written, size_t size, shoal_order order)
{
    size_t low = 0;
    for (size_t length = written; length > 0; length /= 2) {
        size_t middle = low + length / 2;
        bool second_wins = load_rank(keys.second, middle, size, order) <
                           load_rank(keys.first, written - 1 - middle, size, order);
        low += choose(second_wins, length - length / 2, 0);
    }
    return low;
}

/* Both runs have STREAMS * each keys or more, so no stream can leave them. False if the streams
 * fail to meet, which only keys out of order can cause. */
ALWAYS_INLINE bool merge_in_streams(block keys, size_t each, progress *done, size_t size,
                                    shoal_order order)
{
    size_t starts[STREAMS];
    size_t from_second[STREAMS];
    UNROLLED
    for (size_t stream = 0; stream < STREAMS; stream++)
        starts[stream] = from_second[stream] = find_crossing(keys, stream * each, size, order);
    for (size_t i = 0; i < each; i++) {
        size_t in_next_block = (BLOCK_KEYS + STREAMS * i) * size;
        prefetch_past(keys.first, in_next_block);
        prefetch_past(keys.second, in_next_block);
        prefetch_past(keys.out, in_next_block);
        UNROLLED
        for (size_t stream = 0; stream < STREAMS; stream++)
            from_second[stream] =
                write_key(keys, stream * each + i, from_second[stream], size, order);
    }
    bool met = true;
    UNROLLED
    for (size_t stream = 1; stream < STREAMS; stream++)
        met &= from_second[stream - 1] == starts[stream];
    *done = (progress){STREAMS * each, from_second[STREAMS - 1]};
    return met;
}

/* Copies the common run's keys SCAN_KEYS at a time, and overwrites those that went too far. */
ALWAYS_INLINE progress insert_scarce_keys(block keys, size_t first_n, size_t second_n,
                                          bool first_is_common, size_t size, shoal_order order)
{
    const char *common = first_is_common ? keys.first : keys.second;
    const char *scarce = first_is_common ? keys.second : keys.first;
    const size_t common_n = first_is_common ? first_n : second_n;
    const size_t scarce_n = first_is_common ? second_n : first_n;
    size_t copied = 0;
    size_t inserted = 0;
    while (copied + inserted + SCAN_KEYS <= BLOCK_KEYS && copied + SCAN_KEYS <= common_n &&
           inserted < scarce_n) {
        const uint64_t key = load_key(scarce, inserted, size);
        const uint64_t limit = shoal_rank(order, key);
        memcpy((char *)keys.out + (copied + inserted) * size, common + copied * size,
               SCAN_KEYS * size);
        memset(keys.is_from_second + copied + inserted, !first_is_common, SCAN_KEYS);
        if (goes_before(load_rank(common, copied + SCAN_KEYS - 1, size, order), limit,
                        first_is_common)) {
            copied += SCAN_KEYS;
            continue;
        }
        UNROLLED
        for (size_t step = SCAN_KEYS / 2; step > 0; step /= 2) {
            uint64_t rank = load_rank(common, copied + step - 1, size, order);
            copied += choose(goes_before(rank, limit, first_is_common), step, 0);
        }
        store_key(keys.out, copied + inserted, size, key);
        keys.is_from_second[copied + inserted++] = first_is_common;
    }
    return (progress){copied + inserted, first_is_common ? inserted : copied};
}

/* Writes one key at least, and BLOCK_KEYS at most. */
ALWAYS_INLINE progress merge_keys(block keys, size_t first_n, size_t second_n, progress last,
                                  size_t size, shoal_order order)
{
    if (last.from_second < last.written / SCARCE_SHARE && first_n >= SCAN_KEYS)
        return insert_scarce_keys(keys, first_n, second_n, true, size, order);
    if (last.written - last.from_second < last.written / SCARCE_SHARE && second_n >= SCAN_KEYS)
        return insert_scarce_keys(keys, first_n, second_n, false, size, order);
    progress done;
    size_t safe = min_size(min_size(first_n, second_n), BLOCK_KEYS);
    if (safe >= FEWEST_IN_STREAMS && merge_in_streams(keys, safe / STREAMS, &done, size, order))
        return done;
    done = (progress){0, 0};
    for (; done.written < BLOCK_KEYS && done.written - done.from_second < first_n &&
           done.from_second < second_n;
         done.written++)
        done.from_second = write_key(keys, done.written, done.from_second, size, order);
    return done;
}

/* Floats of one sign, none a zero or a NaN, compare as integers do. Nearly every block has only
 * such, and its ends show that. */
static shoal_order order_of_block(const merger *state)
{
    const shoal_order order = state->job->sort.order;
    const size_t size = state->job->sort.key_bytes;
    if (!order.infinity)
        return order;
    const shoal_sorted_run first = state->first, second = state->second;
    uint64_t ends[] = {load_key(first.keys, 0, size), load_key(second.keys, 0, size),
                       load_key(first.keys, min_size(first.n, BLOCK_KEYS) - 1, size),
                       load_key(second.keys, min_size(second.n, BLOCK_KEYS) - 1, size)};
    for (size_t i = 0; i < sizeof ends / sizeof *ends; i++)
        if (((ends[i] ^ ends[0]) & order.top_bit) || shoal_is_nan(order, ends[i]) ||
            shoal_is_float_zero(order, ends[i]))
            return order;
    bool bits_fall = shoal_rank(order, ends[0]) < shoal_rank(order, ends[0] - 1);
    return shoal_make_order(8 * (unsigned)size, false, 0, bits_fall, false);
}

ALWAYS_INLINE void move_values(const merger *state, const uint8_t *is_from_second, size_t n,
                               size_t size)
{
    const uintptr_t first = (uintptr_t)state->first.values;
    const uintptr_t second = (uintptr_t)state->second.values;
    char *out = state->out.values;
    size_t from_second = 0;
    for (size_t i = 0; i < n; i++) {
        size_t take = is_from_second[i];
        uintptr_t source =
            choose(take, second + from_second * size, first + (i - from_second) * size);
        memcpy(out + i * size, (const void *)source, size);
        from_second += take;
    }
}

static void merge_block(merger *state)
{
    const merge_job *job = state->job;
    uint8_t is_from_second[BLOCK_KEYS];
    block keys = {state->first.keys, state->second.keys, state->out.keys, is_from_second};
    shoal_order order = order_of_block(state);
    progress done = WITH_KEY_KIND(job->sort.key_bytes, order, merge_keys, keys, state->first.n,
                                  state->second.n, state->last_block);
    state->last_block = done;
    if (job->value_bytes > 0)
        WITH_ITEM_SIZE(job->value_bytes, move_values, state, is_from_second, done.written);
    state->first = slice_run(job, state->first, done.written - done.from_second, state->first.n);
    state->second = slice_run(job, state->second, done.from_second, state->second.n);
    state->out = output_after(job, state->out, done.written);
}

/* How many keys at the start of a run rank below `limit`, or with `inclusive` not above it. */
ALWAYS_INLINE size_t gallop(shoal_sorted_run run, uint64_t limit, bool inclusive, size_t size,
                            shoal_order order)
{
    size_t low = 0;
    size_t step = LONG_STRETCH;
    /* The steps grow slowly, since even ones draw in the keys that are about to be copied. */
    for (; step <= run.n - low; low += step, step = max_size(step, low / LONG_STRETCH)) {
        uint64_t rank = load_rank(run.keys, low + step - 1, size, order);
        if (!goes_before(rank, limit, inclusive))
            break;
    }
    return low + keys_before((const char *)run.keys + low * size, min_size(step - 1, run.n - low),
                             size, order, limit, inclusive);
}

/* Copies the keys of one run that go before the other's next, and returns their number. */
static size_t copy_stretch(merger *state, bool is_first)
{
    const merge_job *job = state->job;
    shoal_sorted_run *run = is_first ? &state->first : &state->second;
    shoal_sorted_run other = is_first ? state->second : state->first;
    if (run->n == 0 || other.n == 0)
        return 0;
    uint64_t limit = rank_in_run(job, other, 0);
    size_t n = WITH_KEY_KIND(job->sort.key_bytes, job->sort.order, gallop, *run, limit, is_first);
    state->out = append_run(job, state->out, slice_run(job, *run, 0, n));
    *run = slice_run(job, *run, n, run->n);
    return n;
}

static bool starts_with_stretch(const merge_job *job, shoal_sorted_run run, shoal_sorted_run other)
{
    return run.n >= LONG_STRETCH &&
           rank_in_run(job, run, LONG_STRETCH - 1) <= rank_in_run(job, other, 0);
}

/* Goes on while the stretches are long on average; one long stretch excuses only a few short. */
static void copy_stretches(merger *state)
{
    enum { PRICE = 2 * LONG_STRETCH, MOST_CREDIT = 8 * PRICE };
    for (size_t credit = PRICE; credit >= PRICE;) {
        credit += copy_stretch(state, true);
        credit += copy_stretch(state, false);
        credit = min_size(credit - PRICE, MOST_CREDIT);
    }
}

void shoal_merge_two(shoal_sorted_run first, shoal_sorted_run second, merge_output out,
                     const merge_job *job)
{
    merger state = {first, second, out, job, {0, 0}};
    while (state.first.n > 0 && state.second.n > 0) {
        if (starts_with_stretch(job, state.first, state.second) ||
            starts_with_stretch(job, state.second, state.first))
            copy_stretches(&state);
        if (state.first.n > 0 && state.second.n > 0)
            merge_block(&state);
    }
    append_run(job, append_run(job, state.out, state.first), state.second);
}
