/* Sorting networks: a matrix of up to 16 vectors has its columns sorted by the smallest known
 * networks (Knuth, vol. 3, 5.3.4; the one for 16 inputs is Green's), then merged bitonically. */
#ifndef SHOAL_SORT_WORDS_NETWORK_H
#define SHOAL_SORT_WORDS_NETWORK_H

#include "sort/words/bounds.h"

enum { NETWORK_ROWS = 16, NETWORK_KEYS = NETWORK_ROWS * LANES, FEWEST_ROWS = 2 };

/* clang-format off */
static const uint8_t comparators_2[][2] = {{0, 1}};
static const uint8_t comparators_4[][2] = {{0, 2}, {1, 3}, {0, 1}, {2, 3}, {1, 2}};
static const uint8_t comparators_8[][2] = {
    {0, 2}, {1, 3}, {4, 6}, {5, 7}, {0, 4}, {1, 5}, {2, 6}, {3, 7}, {0, 1}, {2, 3}, {4, 5}, {6, 7},
    {2, 4}, {3, 5}, {1, 4}, {3, 6}, {1, 2}, {3, 4}, {5, 6}};
/* Each half is taken as far as it goes alone, so that fewer vectors are live at once. */
static const uint8_t comparators_16[][2] = {
    {0, 1}, {2, 3}, {0, 2}, {1, 3}, {4, 5}, {6, 7}, {4, 6}, {5, 7}, {0, 4}, {1, 5}, {2, 6}, {3, 7},
    {8, 9}, {10, 11}, {8, 10}, {9, 11}, {12, 13}, {14, 15}, {12, 14}, {13, 15},
    {8, 12}, {9, 13}, {10, 14}, {11, 15},
    {0, 8}, {7, 15}, {1, 9}, {2, 10}, {3, 11}, {4, 12}, {5, 13}, {6, 14},
    {5, 10}, {6, 9}, {3, 12}, {13, 14}, {7, 11}, {1, 2}, {4, 8},
    {1, 4}, {7, 13}, {2, 8}, {11, 14}, {5, 6}, {9, 10}, {2, 4}, {11, 13}, {3, 8}, {7, 12},
    {6, 8}, {10, 12}, {3, 5}, {7, 9}, {3, 4}, {5, 6}, {7, 8}, {9, 10}, {11, 12}, {6, 7}, {8, 9}};
/* clang-format on */

ALWAYS_INLINE void compare_rows(vec *v, const uint8_t (*pairs)[2], size_t bytes, bool narrow)
{
    UNROLLED
    for (size_t i = 0; i < bytes / sizeof *pairs; i++)
        vec_order(&v[pairs[i][0]], &v[pairs[i][1]], narrow);
}

ALWAYS_INLINE void sort_columns(vec *v, size_t rows, bool narrow)
{
    switch (rows) {
    case 2: compare_rows(v, comparators_2, sizeof comparators_2, narrow); break;
    case 4: compare_rows(v, comparators_4, sizeof comparators_4, narrow); break;
    case 8: compare_rows(v, comparators_8, sizeof comparators_8, narrow); break;
    default: compare_rows(v, comparators_16, sizeof comparators_16, narrow);
    }
}

/* Orders each lane of `v` with the one `distance` away. */
ALWAYS_INLINE vec order_lanes(vec v, size_t distance, bool narrow)
{
    vec other = vec_swap_lanes(v, distance);
    vec_order(&v, &other, narrow);
    return vec_blend_lanes(v, other, distance);
}

/* Finishes a bitonic merge within the columns of `rows` vectors. */
ALWAYS_INLINE void order_rows(vec *v, size_t rows, bool narrow)
{
    UNROLLED
    for (size_t level = 1; level < bit_width(rows); level++) {
        size_t distance = rows >> level;
        UNROLLED
        for (size_t row = 0; row < rows; row++)
            if (!(row & distance))
                vec_order(&v[row], &v[row + distance], narrow);
    }
}

/* Keys run down a column and on into the next. Merges runs of `half` columns in pairs. */
ALWAYS_INLINE void merge_columns(vec *v, size_t rows, size_t half, bool narrow)
{
    UNROLLED
    for (size_t row = 0; row < rows / 2; row++) {
        vec low = v[row];
        vec high = vec_swap_lanes(v[rows - 1 - row], 2 * half - 1);
        vec_order(&low, &high, narrow);
        vec upper = vec_blend_lanes(low, high, half);
        vec lower = vec_swap_lanes(vec_blend_lanes(high, low, half), 2 * half - 1);
        UNROLLED
        for (size_t level = 1; level < bit_width(half); level++) {
            upper = order_lanes(upper, half >> level, narrow);
            lower = order_lanes(lower, half >> level, narrow);
        }
        v[row] = upper;
        v[rows - 1 - row] = lower;
    }
    order_rows(v, rows, narrow);
}

/* Interleaves each `group` vectors, lane by lane within packs or else pack by pack. */
ALWAYS_INLINE void interleave_rows(vec *v, size_t rows, size_t group, bool whole_packs)
{
    UNROLLED
    for (size_t level = 1; level < bit_width(group); level++) {
        size_t distance = group >> level;
        UNROLLED
        for (size_t row = 0; row < rows; row++) {
            if (row & distance)
                continue;
            if (whole_packs)
                vec_zip_packs(&v[row], &v[row + distance]);
            else
                vec_zip_in_packs(&v[row], &v[row + distance]);
        }
    }
}

/* After interleaving groups of PACK_LANES within packs. */
ALWAYS_INLINE void store_column(stored_word *to, const vec *v, size_t rows, size_t column)
{
    UNROLLED
    for (size_t row = 0; row < rows; row += PACK_LANES)
        vec_store_pack(to + row, v[row + column % PACK_LANES], column / PACK_LANES);
}

/* Where a row of interleaved groups belongs: after the same row of every earlier group. */
ALWAYS_INLINE size_t ungrouped(size_t row, size_t rows, size_t group)
{
    return row % group * (rows / group) + row / group;
}

/* Column after column, in whole vectors: reading back a vector stored in parts would stall. */
ALWAYS_INLINE void store_columns(word *to, vec *v, size_t rows)
{
    const size_t lane_group = min_size(rows, PACK_LANES), pack_group = min_size(rows, PACKS);
    vec packs[NETWORK_ROWS];
    interleave_rows(v, rows, lane_group, false);
    UNROLLED
    for (size_t row = 0; row < rows; row++)
        packs[ungrouped(row, rows, lane_group)] = v[row];
    interleave_rows(packs, rows, pack_group, true);
    UNROLLED
    for (size_t row = 0; row < rows; row++)
        vec_store(to + ungrouped(row, rows, pack_group) * LANES, packs[row]);
}

/* How words become a network's own form, and back. The booleans are constants. */
typedef struct network_form {
    codec map;
    bool is_float;
    bool narrow;
    bool is_raw; /* doubles that the narrow network compares as they are, but for map.flip */
    word base;
} network_form;

ALWAYS_INLINE vec to_network(vec keys, network_form form)
{
    if (form.is_raw)
        return keys ^ form.map.flip;
    return vec_to_network(vec_encode(form.map, keys, form.is_float), form.base, form.narrow);
}

ALWAYS_INLINE vec from_network(vec v, network_form form)
{
    if (form.is_raw)
        return v ^ form.map.flip;
    return vec_decode(form.map, vec_from_network(v, form.base, form.narrow), form.is_float);
}

/* Rows that would run past the last code are moved back to end on it. */
ALWAYS_INLINE size_t row_start(size_t row, size_t rows, size_t n)
{
    bool is_full = row == 0 || (rows > FEWEST_ROWS && row < rows / 2);
    return is_full ? row * LANES : min_size(row * LANES, n - LANES);
}

/* Padding sorts last and is never written back, so it can't be mistaken for a key. */
ALWAYS_INLINE void sort_matrix(stored_word *keys, size_t n, size_t rows, network_form form)
{
    vec v[NETWORK_ROWS];
    UNROLLED
    for (size_t row = 0; row < rows; row++) {
        size_t start = row_start(row, rows, n);
        vec unseen = vec_lanes_from(min_size(row * LANES - start, LANES));
        v[row] = to_network(vec_load(keys + start), form);
        v[row] = form.is_raw ? vec_select(unseen, v[row], vec_splat(form.map.infinity))
                             : vec_pad(v[row], unseen, form.narrow);
    }
    sort_columns(v, rows, form.narrow);
    UNROLLED
    for (size_t level = 1; level < bit_width(LANES); level++)
        merge_columns(v, rows, (size_t)1 << (level - 1), form.narrow);

    _Alignas(vec) word sorted[NETWORK_KEYS];
    store_columns(sorted, v, rows);
    UNROLLED
    for (size_t row = 0; row < rows; row++) {
        size_t start = row_start(row, rows, n);
        vec_store(keys + start, from_network(vec_load(sorted + start), form));
    }
}

/* For LANES to NETWORK_KEYS keys. */
ALWAYS_INLINE void sort_smallest_matrix(stored_word *keys, size_t n, network_form form)
{
    if (n <= 2 * (size_t)LANES)
        sort_matrix(keys, n, FEWEST_ROWS, form);
    else if (n <= 4 * (size_t)LANES)
        sort_matrix(keys, n, 4, form);
    else if (n <= 8 * (size_t)LANES)
        sort_matrix(keys, n, 8, form);
    else
        sort_matrix(keys, n, NETWORK_ROWS, form);
}

NEVER_INLINE void sort_integer_matrix(stored_word *keys, size_t n, word flip)
{
    sort_smallest_matrix(keys, n, (network_form){.map = {.flip = flip}});
}

/* By their codes, so not stably. */
NEVER_INLINE void sort_float_matrix(stored_word *keys, size_t n, word flip, word offset)
{
    sort_smallest_matrix(keys, n,
                         (network_form){.map = {.flip = flip, .offset = offset}, .is_float = true});
}

/* Where NARROW_IS_QUICKER, for doubles that are neither NaN nor subnormal. Zeros may swap signs. */
NEVER_INLINE void sort_raw_matrix(stored_word *keys, size_t n, word infinity, bool is_descending)
{
    const codec map = {.infinity = infinity, .flip = is_descending ? WORD_TOP_BIT : 0};
    sort_smallest_matrix(keys, n, (network_form){.map = map, .narrow = true, .is_raw = true});
}

NEVER_INLINE void sort_narrow_matrix(stored_word *codes, size_t n, word base)
{
    sort_smallest_matrix(codes, n, (network_form){.narrow = true, .base = base});
}

/* Inserts `code` among the `n` sorted ones, which have room for one more. */
static inline void insert_code(stored_word *codes, size_t n, word code)
{
    /* Carrying the larger one along costs more moves than stopping early, but no wrong guess. */
    for (size_t i = 0; i < n; i++) {
        word other = codes[i];
        codes[i] = other < code ? other : code;
        code = other < code ? code : other;
    }
    codes[n] = code;
}

/* For up to NETWORK_KEYS codes. */
static inline void network_sort(stored_word *codes, size_t n, bounds range)
{
    if (n < max_size(LANES, 2))
        for (size_t i = 1; i < n; i++)
            insert_code(codes, i, codes[i]);
    else if (NARROW_IS_QUICKER && range.high - range.low <= NARROW_RANGE)
        sort_narrow_matrix(codes, n, range.low);
    else
        sort_integer_matrix(codes, n, 0);
}

#endif
