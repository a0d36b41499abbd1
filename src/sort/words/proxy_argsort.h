/* Sorting argsort's 64-bit words at twice the lanes. Each word gets a 32-bit proxy: some bits of
 * its rank, above its index among the words. The proxies are sorted, the few that tie are put in
 * order by their words, and the positions are fetched.
 *
 * Only engines of 32-bit words have it. */
#ifndef SHOAL_SORT_WORDS_PROXY_ARGSORT_H
#define SHOAL_SORT_WORDS_PROXY_ARGSORT_H

#include "sort/packing.h"
#include "sort/words/quicksort.h"

enum { PROXY_INDEX_BITS = 16, ENOUGH_TOPS_PER_WORD = 128, PROBED_WORDS = 16, TIE_BATCH = 128 };

_Static_assert(MOST_SLOT_KEYS <= 1 << PROXY_INDEX_BITS, "indices must fit");

typedef struct proxying {
    const shoal_packed_piece *piece;
    word *proxies; /* at first the tops: 32 bits of each rank */
    uint32_t *positions;
    bounds range; /* of the tops */
    word index_mask;
    int spare_bits; /* unless negative, only equal keys tie */
} proxying;

/* Sets tops[i] to (words[i] - low) >> shift, and returns their range. */
NEVER_INLINE bounds split_words(const shoal_packed_piece *piece, uint64_t low, unsigned shift,
                                word *restrict tops, uint32_t *restrict positions)
{
    const stored_u64 *words = piece->words;
    const size_t n = piece->n;
    const uint32_t mask = (uint32_t)position_mask_of(piece->form);
    uint32_t least = UINT32_MAX, greatest = 0;
    for (size_t i = 0; i < n; i++) {
        uint32_t top = (uint32_t)((words[i] - low) >> shift);
        tops[i] = top;
        positions[i] = (uint32_t)words[i] & mask;
        least = top < least ? top : least;
        greatest = top > greatest ? top : greatest;
    }
    return (bounds){least, greatest};
}

/* Takes the tops from as far down as it takes to tell most words apart. */
static void find_tops(proxying *task)
{
    const shoal_packed_piece *piece = task->piece;
    uint64_t low = 0;
    for (unsigned bits = piece->form.word_bits;;) {
        const unsigned shift = (unsigned)max_size(bits, piece->form.position_bits + 32) - 32;
        task->range = split_words(piece, low, shift, task->proxies, task->positions);
        const word span = task->range.high - task->range.low;
        task->spare_bits = piece->spare_bits - (int)(shift - piece->form.position_bits);
        if (shift == piece->form.position_bits || span / ENOUGH_TOPS_PER_WORD >= piece->n)
            return;
        low += (uint64_t)task->range.low << shift;
        bits = shift + bit_width(span);
    }
}

/* Interpolates to 16 binary places. The whole part is the slot, and the fraction goes in the proxy.
 */
NEVER_INLINE bool scatter_proxies(const word *tops, size_t n, bounds range, slots layout)
{
    const unsigned up = 32 - bit_width(range.high - range.low);
    const vec scale =
        vec_splat((word)((((uint64_t)layout.count << 32) - 1) / ((range.high - range.low) << up)));
    word ramp[SLOT_CHUNK];
    for (word i = 0; i < SLOT_CHUNK; i++)
        ramp[i] = i;
    empty_slots(&layout);
    for (size_t done = 0; done < n; done += SLOT_CHUNK) {
        const word first = (word)min_size(done, n - SLOT_CHUNK);
        word proxies[SLOT_CHUNK], found[SLOT_CHUNK];
        UNROLLED
        for (size_t i = 0; i < SLOT_CHUNK; i += LANES) {
            vec offset = (vec_load(tops + first + i) - range.low) << up;
            vec place = vec_multiply32(offset >> 16, scale) +
                        (vec_multiply32(offset & UINT16_MAX, scale) >> 16);
            vec_store(found + i, place >> 16);
            vec_store(proxies + i, (place << PROXY_INDEX_BITS) + vec_load(ramp + i) + first);
        }
        if (!scatter_chunk_to_slots(proxies, found, done - first, &layout))
            return false;
    }
    return true;
}

static bool try_proxies_in_slots(proxying *task, shoal_arena scratch)
{
    slots layout = lay_out_slots(task->piece->n);
    if (!take_slots(&layout, scratch) ||
        !scatter_proxies(task->proxies, task->piece->n, task->range, layout))
        return false;
    drain_slots(&layout, task->proxies);
    task->index_mask = ((word)1 << PROXY_INDEX_BITS) - 1;
    /* One less than the count, since the scale was rounded down. */
    task->spare_bits -=
        (int)bit_width(((task->range.high - task->range.low) >> 16) / (layout.count - 1));
    return true;
}

static inline void sort_proxies(void *proxies, size_t n, uint32_t last, shoal_arena scratch)
{
    quicksort(proxies, n, (bounds){0, last}, first_lineage(n, 2, true), &scratch);
}

/* Turns the tops into sorted proxies. */
static bool try_sort_proxies(proxying *task, shoal_arena scratch)
{
    const size_t n = task->piece->n;
    const bounds range = task->range;
    word *tops = task->proxies;
    const unsigned index_bits = bit_width(n - 1);
    const unsigned dropped_bits = bits_lost_to_proxies(n, range);
    word sample[LARGE_SAMPLE];
    draw_sample(tops, n, sample, LARGE_SAMPLE, 1);
    sort_codes(sample, LARGE_SAMPLE, range);
    const bool are_few = has_few_values(sample, LARGE_SAMPLE);
    if (!are_few && is_evenly_spread(sample, LARGE_SAMPLE, range) &&
        range.high - range.low >= n / 4 && try_proxies_in_slots(task, scratch))
        return true;
    if ((dropped_bits && are_few) || !are_far_apart(sample, LARGE_SAMPLE, n, dropped_bits))
        return false;
    for (word i = 0; i < (word)n; i++)
        tops[i] = (tops[i] - range.low) >> dropped_bits << index_bits | i;
    task->index_mask = ((word)1 << index_bits) - 1;
    task->spare_bits -= (int)dropped_bits;
    const word last = (range.high - range.low) >> dropped_bits << index_bits | task->index_mask;
    sort_proxies(tops, n, (uint32_t)last, scratch);
    return true;
}

static inline uint64_t rank_behind(const proxying *task, word proxy)
{
    const shoal_packed_piece *piece = task->piece;
    const word index = proxy & task->index_mask;
    return piece->spare_bits < 0 ? load_rank(piece->keys, task->positions[index],
                                             piece->job->key_bytes, piece->job->order)
                                 : piece->words[index] >> piece->form.position_bits;
}

/* Moves a proxy down among those that it ties with, and returns how far. */
static size_t insert_proxy(const proxying *task, size_t from)
{
    word *proxies = task->proxies;
    const word proxy = proxies[from];
    const uint64_t rank = rank_behind(task, proxy);
    size_t at = from;
    for (; at > 0 && (proxies[at - 1] ^ proxy) <= task->index_mask &&
           rank_behind(task, proxies[at - 1]) > rank;
         at--)
        proxies[at] = proxies[at - 1];
    proxies[at] = proxy;
    return from - at;
}

static inline const char *key_behind(const proxying *task, word proxy)
{
    const shoal_packed_piece *piece = task->piece;
    return (const char *)piece->keys +
           task->positions[proxy & task->index_mask] * piece->job->key_bytes;
}

/* Whether each of these proxies has the very key of the one before it. The keys lie all over
 * memory, so all are asked for before any is compared. */
static bool repeat_keys(const proxying *task, const uint32_t *places, size_t count)
{
    const size_t size = task->piece->job->key_bytes;
    const char *keys[TIE_BATCH + LANES][2];
    for (size_t i = 0; i < count; i++) {
        keys[i][0] = key_behind(task, task->proxies[places[i] - 1]);
        keys[i][1] = key_behind(task, task->proxies[places[i]]);
        prefetch_past(keys[i][0], 0);
        prefetch_past(keys[i][1], 0);
    }
    uint64_t differences = 0;
    for (size_t i = 0; i < count; i++)
        differences |= load_key(keys[i][0], 0, size) ^ load_key(keys[i][1], 0, size);
    return differences == 0;
}

/* The same, where the words hold all of their keys. */
static bool repeat_words(const proxying *task, const uint32_t *places, size_t count)
{
    const stored_u64 *words = task->piece->words;
    uint64_t differences = 0;
    for (size_t i = 0; i < count; i++)
        differences |= words[task->proxies[places[i] - 1] & task->index_mask] ^
                       words[task->proxies[places[i]] & task->index_mask];
    return differences <= position_mask_of(task->piece->form);
}

/* Returns the number of moves, and stops soon after `most`. */
static size_t insert_proxies(const proxying *task, const uint32_t *places, size_t count,
                             size_t most)
{
    if (task->piece->spare_bits < 0 ? repeat_keys(task, places, count)
                                    : repeat_words(task, places, count))
        return 0;
    size_t moves = 0;
    for (size_t i = 0; i < count && moves <= most; i++)
        moves += insert_proxy(task, places[i]);
    return moves;
}

/* False if that would take longer than sorting the words. */
static bool try_breaking_ties(const proxying *task)
{
    const word *proxies = task->proxies;
    const word rank_mask = ~task->index_mask;
    const size_t n = task->piece->n;
    uint32_t places[TIE_BATCH + LANES];
    size_t moves = 0, count = 0;
    for (size_t next = 1; next < n && moves <= n / 2; next += LANES) {
        const size_t first = min_size(next, n - LANES);
        vec changes = (vec_load(proxies + first - 1) ^ vec_load(proxies + first)) & rank_mask;
        for (unsigned tied = vec_top_bits(vec_equal(changes, vec_splat(0))); UNLIKELY(tied);
             tied &= tied - 1)
            places[count++] = (uint32_t)first + (uint32_t)__builtin_ctz(tied);
        if (UNLIKELY(count >= TIE_BATCH || next + LANES >= n)) {
            moves += insert_proxies(task, places, count, n / 2);
            count = 0;
        }
    }
    return moves <= n / 2;
}

ALWAYS_INLINE void fetch_positions(proxying task, shoal_packed_piece piece, size_t index_bytes)
{
    enum { BATCH = 8 };
    size_t i = 0;
    for (; i + BATCH <= piece.count; i += BATCH) {
        /* The next bucket lies just after this one. */
        prefetch_past(piece.words + i, piece.n * sizeof *piece.words);
        UNROLLED
        for (size_t j = i; j < i + BATCH; j++) {
            uint64_t position = task.positions[task.proxies[j] & task.index_mask];
            SETTLE(position);
            store_key(piece.indices, j, index_bytes, position);
        }
    }
    for (; i < piece.count; i++)
        store_key(piece.indices, i, index_bytes, task.positions[task.proxies[i] & task.index_mask]);
}

/* Long runs are quicker to merge. */
static bool words_seem_monotone(const stored_u64 *words, size_t n)
{
    size_t falls = 0;
    for (size_t i = n / 8; i < n / 8 + PROBED_WORDS; i++)
        falls += words[i] > words[i + 1];
    return falls <= 1 || falls >= PROBED_WORDS - 1;
}

static inline bool try_proxies(const shoal_packed_piece *piece, shoal_arena scratch)
{
    const size_t n = piece->n;
    if (n < SAMPLED_KEYS || n > min_size(piece->job->limits->leaf_keys, MOST_SLOT_KEYS) ||
        piece->form.position_bits > 32 || words_seem_monotone(piece->words, n))
        return false;
    proxying task = {.piece = piece, .proxies = arena_take(&scratch, n * sizeof(word))};
    task.positions = arena_take(&scratch, n * sizeof(uint32_t));
    if (!task.positions)
        return false;
    find_tops(&task);
    if (task.range.low == task.range.high || !try_sort_proxies(&task, scratch) ||
        (task.spare_bits < 0 && !try_breaking_ties(&task)))
        return false;
    if (piece->index_bytes == sizeof(uint64_t))
        fetch_positions(task, *piece, sizeof(uint64_t));
    else
        fetch_positions(task, *piece, sizeof(uint32_t));
    return true;
}

#endif
