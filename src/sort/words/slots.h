/* The sort for evenly spread codes that fit in cache. Interpolation sends each code to a slot of
 * about ten. Row k of the table holds every slot's k-th code, so one network of vertical minima
 * and maxima sorts LANES slots at once. */
#ifndef SHOAL_SORT_WORDS_SLOTS_H
#define SHOAL_SORT_WORDS_SLOTS_H

#include "base/memory.h"
#include "sort/words/network.h"

enum {
    SLOT_MEAN = 10,
    SLOT_CAPACITY = NETWORK_KEYS < 64 ? 32 : 64,
    SLOT_MOST_INSERTED = 4, /* codes beyond NETWORK_ROWS; with more, the slot is sorted anew */
    FEWEST_SLOTS = 16,      /* keeps the range of LANES slots narrow */
    SLOT_BATCH = 8,
    LINE_WORDS = CACHE_LINE / sizeof(word),
    SLOT_TAIL_WORDS = LANES * SLOT_CAPACITY + 2 * NETWORK_ROWS
};

typedef struct slots {
    size_t count;
    size_t stride; /* an odd number of cache lines, so that rows fall in different sets */
    word low;
    word width;
    uint8_t *sizes;
    word *table;
} slots;

static inline slots lay_out_slots(size_t n)
{
    size_t count = max_size(round_up(n / SLOT_MEAN, LANES), FEWEST_SLOTS);
    return (slots){.count = count, .stride = (divide_up(count, LINE_WORDS) | 1) * LINE_WORDS};
}

static inline size_t slot_table_bytes(slots layout)
{
    return (layout.stride * SLOT_CAPACITY + SLOT_TAIL_WORDS) * sizeof(word);
}

static size_t slots_scratch_bytes(size_t n)
{
    slots layout = lay_out_slots(n);
    return arena_bytes(layout.count) + arena_bytes(slot_table_bytes(layout));
}

static inline size_t slot_of(word offset, word reciprocal_width)
{
    return WORD_BITS == 32 ? (uint64_t)offset * reciprocal_width >> 32
                           : multiply_high(offset, reciprocal_width);
}

/* Key by key, each counter's load would follow a store whose address is not yet known. Processors
 * that have guessed wrong about that a few times stall on every one, which is four times slower. */
ALWAYS_INLINE bool scatter_batch_to_slots(const stored_word *codes, size_t count,
                                          const slots *layout, word reciprocal_width)
{
    size_t places[SLOT_BATCH];
    UNROLLED
    for (size_t i = 0; i < count; i++) {
        places[i] = slot_of(codes[i] - layout->low, reciprocal_width);
        SETTLE(places[i]);
    }
    UNROLLED
    for (size_t i = 0; i < count; i++) {
        size_t row = layout->sizes[places[i]];
        if (UNLIKELY(row == SLOT_CAPACITY))
            return false;
        layout->sizes[places[i]] = (uint8_t)(row + 1);
        places[i] += row * layout->stride;
        SETTLE(places[i]);
    }
    UNROLLED
    for (size_t i = 0; i < count; i++)
        layout->table[places[i]] = codes[i];
    return true;
}

/* False if a slot overflows. */
NEVER_INLINE bool scatter_to_slots(const stored_word *codes, size_t n, slots layout)
{
    const word reciprocal_width = WORD_MAX / layout.width;
    const stored_word *const batches_end = codes + n - n % SLOT_BATCH;
    memset(layout.sizes, 0, layout.count);
    for (; codes != batches_end; codes += SLOT_BATCH)
        if (!scatter_batch_to_slots(codes, SLOT_BATCH, &layout, reciprocal_width))
            return false;
    for (size_t i = 0; i < n % SLOT_BATCH; i++)
        if (!scatter_batch_to_slots(codes + i, 1, &layout, reciprocal_width))
            return false;
    return true;
}

/* Adds the codes that the network had no room for, to the slots from `first` that have any. */
NEVER_INLINE void complete_long_slots(const slots *layout, size_t first, word base,
                                      stored_word *out)
{
    for (size_t slot = first; slot < first + LANES; out += layout->sizes[slot++]) {
        size_t size = layout->sizes[slot];
        const word *column = layout->table + slot;
        if (size <= NETWORK_ROWS + SLOT_MOST_INSERTED || size > NETWORK_KEYS) {
            for (size_t row = NETWORK_ROWS; row < size; row++)
                insert_code(out, row, column[row * layout->stride]);
        } else {
            for (size_t row = NETWORK_ROWS; row < size; row++)
                out[row] = column[row * layout->stride];
            network_sort(out, size, (bounds){base, base + NARROW_RANGE});
        }
    }
}

/* Writes the slots in [first, end) in order, and up to NETWORK_ROWS words of rubbish after them. */
NEVER_INLINE stored_word *sort_slots(const slots *layout, size_t first, size_t end,
                                     stored_word *out)
{
    const size_t stride = layout->stride;
    for (size_t slot = first; slot < end; slot += LANES) {
        const uint8_t *sizes = layout->sizes + slot;
        const word *column = layout->table + slot;
        const word base = layout->low + (word)slot * layout->width;
        const vec counts = vec_load_counts(sizes);
        /* The next bucket lies just after this one, and memory is idle while networks run. */
        UNROLLED
        for (size_t i = 0; i < SLOT_MEAN * LANES; i += LINE_WORDS)
            prefetch_past(out, (layout->count * SLOT_MEAN + i) * sizeof(word));
        vec v[NETWORK_ROWS];
        UNROLLED
        for (size_t row = 0; row < NETWORK_ROWS; row++)
            v[row] = vec_pad(vec_to_network(vec_load(column + row * stride), base, true),
                             vec_counts_above(counts, row), true);
        sort_columns(v, NETWORK_ROWS, true);
        UNROLLED
        for (size_t row = 0; row < NETWORK_ROWS; row++)
            v[row] = vec_from_network(v[row], base, true);
        transpose_rows(v, NETWORK_ROWS);

        stored_word *start = out;
        UNROLLED
        for (size_t lane = 0; lane < LANES; lane++) {
            store_column(out, v, NETWORK_ROWS, lane);
            out += sizes[lane];
        }
        if (UNLIKELY(vec_top_bits(vec_counts_above(counts, NETWORK_ROWS))))
            complete_long_slots(layout, slot, base, start);
    }
    return out;
}

/* False, with nothing changed, if there is too little scratch or the codes crowd one slot. */
static bool try_slot_sort(stored_word *codes, size_t n, bounds range, shoal_arena scratch)
{
    slots layout = lay_out_slots(n);
    layout.low = range.low;
    layout.width = (word)((range.high - range.low) / layout.count + 1);
    layout.sizes = arena_take(&scratch, layout.count);
    layout.table = arena_take(&scratch, slot_table_bytes(layout));
    if (!layout.sizes || !layout.table || !scatter_to_slots(codes, n, layout))
        return false;

    /* The last slots go by way of scratch, so that no rubbish lands past the array. */
    size_t tail_slot = layout.count;
    size_t tail_codes = 0;
    while (tail_codes < NETWORK_ROWS || tail_slot % LANES)
        tail_codes += layout.sizes[--tail_slot];
    word *tail = layout.table + layout.stride * SLOT_CAPACITY;
    stored_word *out = sort_slots(&layout, 0, tail_slot, codes);
    sort_slots(&layout, tail_slot, layout.count, tail);
    memcpy(out, tail, tail_codes * sizeof(word));
    return true;
}

#endif
