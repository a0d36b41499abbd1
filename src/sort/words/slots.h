/* The sort for evenly spread codes that fit in cache. Interpolation sends each code to a slot of
 * about ten. Row k of the table holds every slot's k-th code, so one network of vertical minima
 * and maxima sorts LANES slots at once. Codes that repeat can overfill a slot; those spill into a
 * list, and join their slot after the networks. */
#ifndef SHOAL_SORT_WORDS_SLOTS_H
#define SHOAL_SORT_WORDS_SLOTS_H

#include "base/memory.h"
#include "sort/words/network.h"
#include "sort/words/spacing.h"

enum {
    SLOT_MEAN = 10,
    SLOT_CAPACITY = NETWORK_KEYS < 64 ? 28 : 60,
    SLOT_MOST_INSERTED = 4,   /* codes beyond NETWORK_ROWS; with more, the slot is sorted anew */
    FEWEST_SLOTS = 16,        /* keeps the range of LANES slots narrow */
    MOST_SLOT_KEYS = 1 << 16, /* with more, the table leaves the cache */
    SPILLS_PER_SLOT = 2,      /* with more, the sort gives up */
    SLOT_BATCH = 8,
    SLOT_CHUNK = 128, /* codes whose slots are found at once */
    LINE_WORDS = CACHE_LINE / sizeof(word),
    SLOT_TAIL_WORDS = LANES * SLOT_CAPACITY + 2 * NETWORK_ROWS
};

typedef struct slots {
    size_t count;
    size_t stride; /* an odd number of cache lines, so that rows fall in different sets */
    /* A code's slot is ((code - low) >> step_shift) * scale >> slot_shift, all within 32 bits. */
    word low;
    word scale;
    unsigned step_shift, slot_shift;
    word top_binade; /* see value_steps */
    word mirror;
    word width;        /* no more than a slot's */
    uint32_t *cursors; /* where in the table each slot's next code goes, and then the next spill */
    uint8_t *sizes;
    uint16_t *spill_slots; /* the slot of each spill */
    word *table;
} slots;

static inline slots lay_out_slots(size_t n)
{
    size_t count = max_size(round_up(n / SLOT_MEAN, LANES), FEWEST_SLOTS);
    return (slots){.count = count, .stride = (divide_up(count, LINE_WORDS) | 1) * LINE_WORDS};
}

/* Where the spills lie in the table. */
static inline size_t spills_start(const slots *layout)
{
    return layout->stride * SLOT_CAPACITY + SLOT_TAIL_WORDS;
}

static inline size_t spills_end(const slots *layout)
{
    return spills_start(layout) + layout->count * SPILLS_PER_SLOT;
}

static inline size_t slot_table_bytes(slots layout)
{
    return spills_end(&layout) * sizeof(word);
}

static size_t slots_scratch_bytes(size_t n)
{
    slots layout = lay_out_slots(min_size(n, MOST_SLOT_KEYS));
    return arena_bytes(layout.count) + arena_bytes((layout.count + 1) * sizeof(uint32_t)) +
           arena_bytes(layout.count * SPILLS_PER_SLOT * sizeof(uint16_t)) +
           arena_bytes(slot_table_bytes(layout));
}

static inline void fit_slots(slots *layout, bounds range)
{
    layout->low = range.low;
    layout->step_shift = shift_to_fit(range.high - range.low, STEP_BITS);
    layout->slot_shift = 32 - bit_width(layout->count);
    uint32_t steps = (uint32_t)((range.high - range.low) >> layout->step_shift) + 1;
    uint32_t scale = ((uint32_t)layout->count << layout->slot_shift) / steps;
    layout->scale = scale;
    layout->width = (word)((1U << layout->slot_shift) / scale) << layout->step_shift;
}

/* For floats of one sign, whose values lie evenly where their codes don't. */
static inline void fit_slots_by_value(slots *layout, bounds range, word mirror)
{
    fit_slots(layout, value_bounds(range, mirror));
    layout->top_binade = top_binade(range, mirror);
    layout->mirror = mirror;
    layout->width = 0;
}

ALWAYS_INLINE void find_slots(const stored_word *codes, const slots *layout, bool by_value,
                              word *found)
{
    vec v = vec_load(codes);
    vec steps = by_value ? value_steps(v, layout->top_binade, layout->mirror) - layout->low
                         : (v - layout->low) >> layout->step_shift;
    vec_store(found, vec_multiply32(steps, vec_splat(layout->scale)) >> layout->slot_shift);
}

/* Key by key, each cursor's load would follow a store whose address is not yet known. Processors
 * that have guessed wrong about that a few times stall on every one, which is four times slower. */
ALWAYS_INLINE bool scatter_batch_to_slots(const stored_word *codes, const word *found, size_t count,
                                          const slots *layout)
{
    size_t places[SLOT_BATCH];
    UNROLLED
    for (size_t i = 0; i < count; i++) {
        places[i] = found[i];
        SETTLE(places[i]);
    }
    UNROLLED
    for (size_t i = 0; i < count; i++) {
        size_t place = layout->cursors[places[i]];
        if (UNLIKELY(place >= SLOT_CAPACITY * layout->stride)) {
            place = layout->cursors[layout->count]++;
            if (place == spills_end(layout))
                return false;
            layout->spill_slots[place - spills_start(layout)] = (uint16_t)places[i];
        } else {
            layout->cursors[places[i]] = (uint32_t)(place + layout->stride);
        }
        places[i] = place;
        SETTLE(places[i]);
    }
    UNROLLED
    for (size_t i = 0; i < count; i++)
        layout->table[places[i]] = codes[i];
    return true;
}

ALWAYS_INLINE void empty_slots(const slots *layout)
{
    const uint32_t count = (uint32_t)layout->count;
    for (uint32_t slot = 0; slot < count; slot++)
        layout->cursors[slot] = slot;
    layout->cursors[count] = (uint32_t)spills_start(layout);
}

/* The codes of a chunk from `next` on. False if too many spill. */
ALWAYS_INLINE bool scatter_chunk_to_slots(const stored_word *chunk, const word *found, size_t next,
                                          const slots *layout)
{
    for (; UNLIKELY(next % SLOT_BATCH); next++)
        if (!scatter_batch_to_slots(chunk + next, found + next, 1, layout))
            return false;
    for (; next != SLOT_CHUNK; next += SLOT_BATCH)
        if (!scatter_batch_to_slots(chunk + next, found + next, SLOT_BATCH, layout))
            return false;
    return true;
}

/* For at least SLOT_CHUNK codes. False if too many spill. */
ALWAYS_INLINE bool scatter_to_slots(const stored_word *codes, size_t n, slots layout, bool by_value)
{
    empty_slots(&layout);
    for (size_t done = 0; done < n; done += SLOT_CHUNK) {
        const size_t first = min_size(done, n - SLOT_CHUNK);
        word found[SLOT_CHUNK];
        UNROLLED
        for (size_t i = 0; i < SLOT_CHUNK; i += LANES)
            find_slots(codes + first + i, &layout, by_value, found + i);
        if (!scatter_chunk_to_slots(codes + first, found, done - first, &layout))
            return false;
    }
    return true;
}

NEVER_INLINE bool scatter_by_code(const stored_word *codes, size_t n, slots layout)
{
    return scatter_to_slots(codes, n, layout, false);
}

NEVER_INLINE bool scatter_by_value(const stored_word *codes, size_t n, slots layout)
{
    return scatter_to_slots(codes, n, layout, true);
}

/* Adds the codes that the network had no room for, to the slots from `first` that have any. */
NEVER_INLINE void complete_long_slots(const slots *layout, size_t first, word base,
                                      stored_word *out)
{
    for (size_t slot = first; slot < first + LANES; out += layout->sizes[slot++]) {
        size_t size = layout->sizes[slot];
        const word *column = layout->table + slot;
        const bool fits_network = size <= NETWORK_KEYS;
        if (size <= NETWORK_ROWS + SLOT_MOST_INSERTED || !fits_network) {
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
        interleave_rows(v, NETWORK_ROWS, PACK_LANES, false);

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

/* False if there is too little scratch. */
static inline bool take_slots(slots *layout, shoal_arena scratch)
{
    layout->sizes = arena_take(&scratch, layout->count);
    layout->cursors = arena_take(&scratch, (layout->count + 1) * sizeof(uint32_t));
    layout->spill_slots = arena_take(&scratch, layout->count * SPILLS_PER_SLOT * sizeof(uint16_t));
    layout->table = arena_take(&scratch, slot_table_bytes(*layout));
    return layout->sizes && layout->cursors && layout->spill_slots && layout->table;
}

static void measure_slots(slots layout)
{
    enum { FRACTION_BITS = 24 };
    const uint32_t count = (uint32_t)layout.count;
    const uint32_t per_stride = (1U << FRACTION_BITS) / (uint32_t)layout.stride + 1;
    for (uint32_t slot = 0; slot < count; slot++)
        layout.sizes[slot] = (uint8_t)((layout.cursors[slot] - slot) * per_stride >> FRACTION_BITS);
}

static void sort_codes(stored_word *codes, size_t n, bounds range);

/* Opens a gap after each slot among the `n` codes that has spills, and points its cursor there. The
 * other cursors become 0. */
static void make_room_for_spills(const slots *layout, stored_word *codes, size_t n, size_t spills)
{
    uint32_t *cursors = memset(layout->cursors, 0, layout->count * sizeof *cursors);
    for (size_t i = 0; i < spills; i++)
        cursors[layout->spill_slots[i]]++;
    for (size_t slot = layout->count, end = n; spills > 0; end -= layout->sizes[slot]) {
        if (cursors[--slot] == 0)
            continue;
        memmove(codes + end + spills, codes + end, (n - end) * sizeof(word));
        n = end;
        spills -= cursors[slot];
        cursors[slot] = (uint32_t)(end + spills);
    }
}

/* They go by slot, not by value: an argsort's proxies compare only within a slot. */
NEVER_INLINE void add_spills(const slots *layout, stored_word *codes, size_t n, size_t spills)
{
    make_room_for_spills(layout, codes, n, spills);
    for (size_t i = 0; i < spills; i++)
        codes[layout->cursors[layout->spill_slots[i]]++] = layout->table[spills_start(layout) + i];
    for (size_t slot = 0, start = 0; slot < layout->count; slot++) {
        const size_t end = layout->cursors[slot];
        if (end > 0)
            sort_codes(codes + start, end - start, ANY_CODE);
        start = end > 0 ? end : start + layout->sizes[slot];
    }
}

/* Writes the scattered codes in order. */
static void drain_slots(const slots *layout, stored_word *codes)
{
    measure_slots(*layout);
    /* The last slots go by way of scratch, so that no rubbish lands past the array. */
    size_t tail_slot = layout->count;
    size_t tail_codes = 0;
    while (tail_codes < NETWORK_ROWS || tail_slot % LANES)
        tail_codes += layout->sizes[--tail_slot];
    word *tail = layout->table + layout->stride * SLOT_CAPACITY;
    stored_word *out = sort_slots(layout, 0, tail_slot, codes);
    sort_slots(layout, tail_slot, layout->count, tail);
    memcpy(out, tail, tail_codes * sizeof(word));
    const size_t spills = layout->cursors[layout->count] - spills_start(layout);
    if (spills > 0)
        add_spills(layout, codes, (size_t)(out - codes) + tail_codes, spills);
}

/* False, with nothing changed, if there is too little scratch or too many codes spill. */
static bool try_slot_sort(stored_word *codes, size_t n, bounds range, spacing kind,
                          shoal_arena scratch)
{
    slots layout = lay_out_slots(n);
    if (!take_slots(&layout, scratch))
        return false;
    if (kind == EVEN_CODES)
        fit_slots(&layout, range);
    else
        fit_slots_by_value(&layout, range, mirror_of(kind));
    if (!(kind == EVEN_CODES ? scatter_by_code(codes, n, layout)
                             : scatter_by_value(codes, n, layout)))
        return false;
    layout.low = range.low;
    drain_slots(&layout, codes);
    return true;
}

#endif
