/* Merging two neighbouring runs with a buffer of any size. It goes by codes, so it is stable only
 * without NaNs and -0.0. */
#ifndef SHOAL_SORT_WORDS_MERGE_H
#define SHOAL_SORT_WORDS_MERGE_H

#include "sort/words/network.h"

enum { MERGE_ROWS = 4, MERGE_STEP = MERGE_ROWS * LANES, STRETCH = 128 };

typedef struct merge_buffer {
    word *keys;
    size_t room; /* and MERGE_STEP more */
} merge_buffer;

typedef struct key_run {
    const stored_word *next, *end;
} key_run;

static inline size_t keys_left(key_run run)
{
    return (size_t)(run.end - run.next);
}

/* Pairing one run's next keys with the other's in reverse finds the least MERGE_STEP of them, as a
 * bitonic sequence. The next step waits for their count, but not for their sorting. */
ALWAYS_INLINE void merge_step(key_run *padded, key_run *other, stored_word *out, network_form form)
{
    vec v[MERGE_ROWS];
    size_t from_padded = 0;
    UNROLLED
    for (size_t row = 0; row < MERGE_ROWS; row++) {
        vec mirrored = vec_load(other->next + (MERGE_ROWS - 1 - row) * LANES);
        vec a = vec_encode(form.map, vec_load(padded->next + row * LANES), form.is_float);
        vec b = vec_encode(form.map, vec_swap_lanes(mirrored, LANES - 1), form.is_float);
        vec is_less = vec_greater(b, a); /* strictly, so that padding is never taken */
        from_padded += count_lanes(vec_top_bits(is_less));
        v[row] = vec_to_network(vec_select(is_less, a, b), 0, false);
    }
    padded->next += from_padded;
    other->next += MERGE_STEP - from_padded;
    order_rows(v, MERGE_ROWS, false);
    UNROLLED
    for (size_t row = 0; row < MERGE_ROWS; row++) {
        UNROLLED
        for (size_t level = 1; level < bit_width(LANES); level++)
            v[row] = order_lanes(v[row], (size_t)LANES >> level, false);
        vec_store(out + row * LANES, from_network(v[row], form));
    }
}

ALWAYS_INLINE stored_word *merge_steps(key_run *padded, key_run *other, stored_word *out,
                                       network_form form)
{
    key_run a = *padded, b = *other;
    while (a.next < a.end && keys_left(b) >= MERGE_STEP) {
        if (UNLIKELY(keys_left(b) >= STRETCH &&
                     encode(form.map, b.next[STRETCH - 1]) <= encode(form.map, *a.next))) {
            for (size_t i = 0; i < STRETCH; i += LANES)
                vec_store(out + i, vec_load(b.next + i));
            b.next += STRETCH;
            out += STRETCH;
        } else {
            merge_step(&a, &b, out, form);
            out += MERGE_STEP;
        }
    }
    *padded = a;
    *other = b;
    return out;
}

/* Merges until `padded` is used up or `other` is short, and returns the end of the output. */
NEVER_INLINE stored_word *merge_while_long(key_run *padded, key_run *other, stored_word *out,
                                           codec map)
{
    return map.infinity
               ? merge_steps(padded, other, out, (network_form){.map = map, .is_float = true})
               : merge_steps(padded, other, out, (network_form){.map = {.flip = map.flip}});
}

static key_run pad_run(word *keys, size_t n, codec map)
{
    for (size_t i = 0; i < MERGE_STEP; i += LANES)
        vec_store(keys + n + i, vec_splat(decode(map, WORD_MAX)));
    return (key_run){keys, keys + n};
}

/* keys[0..count) is a gap, and sorted keys follow it up to `n`. Fills it from as many sorted keys
 * in `aside`, which has room for MERGE_STEP more. */
static void merge_into_gap(stored_word *keys, size_t n, word *aside, size_t count, codec map)
{
    key_run moved = pad_run(aside, count, map);
    key_run in_place = {keys + count, keys + n};
    stored_word *out = merge_while_long(&moved, &in_place, keys, map);
    if (keys_left(moved) == 0)
        return;

    word last_keys[2 * MERGE_STEP];
    memcpy(last_keys, in_place.next, keys_left(in_place) * sizeof(word));
    key_run last = pad_run(last_keys, keys_left(in_place), map);
    out = merge_while_long(&last, &moved, out, map);
    while (last.next < last.end && moved.next < moved.end) {
        bool from_last = encode(map, *last.next) < encode(map, *moved.next);
        *out++ = from_last ? *last.next : *moved.next;
        last.next += from_last;
        moved.next += !from_last;
    }
    key_run rest = keys_left(last) ? last : moved;
    memcpy(out, rest.next, keys_left(rest) * sizeof(word));
}

static void swap_words(stored_word *a, stored_word *b, size_t count)
{
    size_t i = 0;
    for (; i + LANES <= count; i += LANES) {
        vec held = vec_load(a + i);
        vec_store(a + i, vec_load(b + i));
        vec_store(b + i, held);
    }
    for (; i < count; i++) {
        word held = a[i];
        a[i] = b[i];
        b[i] = held;
    }
}

/* How many keys just before `middle` belong after it; as many from there on belong before it. */
static size_t keys_to_cross(const stored_word *keys, size_t middle, size_t n, codec map)
{
    size_t crossing = 0;
    for (size_t open = min_size(middle, n - middle); open > 0; open /= 2) {
        size_t i = crossing + open / 2;
        if (encode(map, keys[middle + i]) < encode(map, keys[middle - 1 - i]))
            crossing += open - open / 2;
    }
    return crossing;
}

/* Merges [0, middle) with [middle, n). While both are too long for the buffer, swapping the keys
 * that have to cross the middle leaves two smaller merges. */
static void merge_runs(stored_word *keys, size_t middle, size_t n, codec map, merge_buffer buffer)
{
    if (middle == 0 || middle == n || encode(map, keys[middle - 1]) <= encode(map, keys[middle]))
        return;
    const size_t late = n - middle;
    if (middle <= buffer.room) {
        memcpy(buffer.keys, keys, middle * sizeof(word));
        merge_into_gap(keys, n, buffer.keys, middle, map);
    } else if (late <= buffer.room) {
        memcpy(buffer.keys, keys + middle, late * sizeof(word));
        memmove(keys + late, keys, middle * sizeof(word));
        merge_into_gap(keys, n, buffer.keys, late, map);
    } else {
        size_t crossing = keys_to_cross(keys, middle, n, map);
        swap_words(keys + middle - crossing, keys + middle, crossing);
        merge_runs(keys, middle - crossing, middle, map, buffer);
        merge_runs(keys + middle, crossing, late, map, buffer);
    }
}

#endif
