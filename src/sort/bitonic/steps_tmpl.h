/* The steps of steps.h. The build defines the parameters of simd.h, and STEPS_NAME. */
#include "sort/bitonic/steps.h"

#include "base/arithmetic.h"
#include "simd/simd.h"

enum { TILE_ROWS = BITONIC_MOST_ROWS, TILE_WORDS = TILE_ROWS * LANES };

ALWAYS_INLINE vec reversed_if(bool condition, vec v)
{
    return condition ? vec_swap_lanes(v, LANES - 1) : v;
}

ALWAYS_INLINE vec load_row(const stored_word *from, bool is_reversed)
{
    return reversed_if(is_reversed, vec_to_network(vec_load(from), 0, false));
}

ALWAYS_INLINE void store_row(stored_word *to, vec v, bool is_reversed)
{
    vec_store(to, vec_from_network(reversed_if(is_reversed, v), 0, false));
}

/* The levels between the vectors of each group of `rows`, among `count`. For a mirrored level, the
 * caller has reversed the lanes of each group's later half. */
ALWAYS_INLINE void levels_across(vec *v, size_t count, size_t rows, bool is_mirrored)
{
    UNROLLED
    for (size_t level = 1; level < bit_width(rows); level++) {
        const size_t bit = rows >> level, partner = is_mirrored && level == 1 ? rows - 1 : bit;
        UNROLLED
        for (size_t row = 0; row < count; row++)
            if (!(row & bit))
                vec_order(&v[row], &v[row ^ partner], false);
    }
}

/* The plain levels within each of two vectors. A zip moves the top bit of a word's lane into the
 * choice of vector, where comparing is cheap; one more zip than there are bits undoes them all. */
ALWAYS_INLINE void levels_within(vec *a, vec *b)
{
    UNROLLED
    for (size_t level = 1; level < bit_width(PACKS); level++) {
        vec_zip_packs(a, b);
        vec_order(a, b, false);
    }
    if (PACKS > 1)
        vec_zip_packs(a, b);
    UNROLLED
    for (size_t level = 1; level < bit_width(PACK_LANES); level++) {
        vec_zip_in_packs(a, b);
        vec_order(a, b, false);
    }
    vec_zip_in_packs(a, b);
}

/* The whole network on the lanes of one vector. */
ALWAYS_INLINE vec sorted_lanes(vec v)
{
    UNROLLED
    for (size_t stage = 1; stage < bit_width(LANES); stage++) {
        UNROLLED
        for (size_t level = 1; level <= stage; level++) {
            const size_t bit = (size_t)1 << (stage - level);
            vec other = vec_swap_lanes(v, level == 1 ? 2 * bit - 1 : bit);
            vec_order(&v, &other, false);
            v = vec_blend_lanes(v, other, bit);
        }
    }
    return v;
}

ALWAYS_INLINE void finish_vectors(vec *v)
{
    UNROLLED
    for (size_t row = 0; row < TILE_ROWS; row += 2)
        levels_within(&v[row], &v[row + 1]);
}

static void sort_tile(void *tile)
{
    stored_word *words = tile;
    vec v[TILE_ROWS];
    UNROLLED
    for (size_t row = 0; row < TILE_ROWS; row++)
        v[row] = sorted_lanes(load_row(words + row * LANES, false));
    UNROLLED
    for (size_t stage = 1; stage < bit_width(TILE_ROWS); stage++) {
        const size_t rows = (size_t)1 << stage;
        /* A bitonic vector is bitonic backwards too, so the lanes need not be turned back. */
        UNROLLED
        for (size_t row = 0; row < TILE_ROWS; row++)
            v[row] = reversed_if(row & rows / 2, v[row]);
        levels_across(v, TILE_ROWS, rows, true);
        finish_vectors(v);
    }
    UNROLLED
    for (size_t row = 0; row < TILE_ROWS; row++)
        store_row(words + row * LANES, v[row], false);
}

static void finish_tiles(void *tiles, size_t count)
{
    for (stored_word *words = tiles; count > 0; count--, words += TILE_WORDS) {
        vec v[TILE_ROWS];
        UNROLLED
        for (size_t row = 0; row < TILE_ROWS; row++)
            v[row] = load_row(words + row * LANES, false);
        levels_across(v, TILE_ROWS, TILE_ROWS, false);
        finish_vectors(v);
        UNROLLED
        for (size_t row = 0; row < TILE_ROWS; row++)
            store_row(words + row * LANES, v[row], false);
    }
}

ALWAYS_INLINE void sweep_rows(stored_word *words, bitonic_sweep shape, size_t rows,
                              bool is_mirrored)
{
    for (size_t column = shape.first_column; column < shape.end_column; column += LANES) {
        const size_t later_column = is_mirrored ? shape.row_words - LANES - column : column;
        stored_word *places[BITONIC_MOST_ROWS];
        vec v[BITONIC_MOST_ROWS];
        UNROLLED
        for (size_t row = 0; row < rows; row++) {
            places[row] = words + row * shape.row_words + (row < rows / 2 ? column : later_column);
            v[row] = load_row(places[row], is_mirrored && row >= rows / 2);
        }
        levels_across(v, rows, rows, is_mirrored);
        UNROLLED
        for (size_t row = 0; row < rows; row++)
            store_row(places[row], v[row], is_mirrored && row >= rows / 2);
    }
}

ALWAYS_INLINE void sweep_any_rows(stored_word *words, bitonic_sweep shape, bool is_mirrored)
{
    switch (shape.rows) {
    case 2: sweep_rows(words, shape, 2, is_mirrored); break;
    case 4: sweep_rows(words, shape, 4, is_mirrored); break;
    default: sweep_rows(words, shape, BITONIC_MOST_ROWS, is_mirrored);
    }
}

static void sweep(void *words, const bitonic_sweep *shape)
{
    if (shape->is_mirrored)
        sweep_any_rows(words, *shape, true);
    else
        sweep_any_rows(words, *shape, false);
}

static void order_runs(void *low_run, void *high_run, size_t count, bool is_mirrored)
{
    stored_word *low = low_run, *high = high_run;
    size_t i = 0;
    for (; i + LANES <= count; i += LANES) {
        stored_word *partner = high + (is_mirrored ? count - LANES - i : i);
        vec lesser = load_row(low + i, false), greater = load_row(partner, is_mirrored);
        vec_order(&lesser, &greater, false);
        store_row(low + i, lesser, false);
        store_row(partner, greater, is_mirrored);
    }
    for (; i < count; i++) {
        stored_word *partner = high + (is_mirrored ? count - 1 - i : i);
        const word a = low[i], b = *partner;
        low[i] = a < b ? a : b;
        *partner = a < b ? b : a;
    }
}

extern const shoal_bitonic_steps STEPS_NAME;
const shoal_bitonic_steps STEPS_NAME = {.word_bytes = sizeof(word),
                                        .tile_words = TILE_WORDS,
                                        .sort_tile = sort_tile,
                                        .finish_tiles = finish_tiles,
                                        .sweep = sweep,
                                        .order_runs = order_runs};
