/* Finding out in one pass, which writes nothing, that rows need no sorting. */
#include <stdatomic.h>

#include "sort/keys.h"
#include "sort/records/column.h"
#include "sort/records/ranges.h"

/* Rows are checked a column at a time, in blocks that stay in the cache. */
enum { BLOCK_ROWS = 256 };

/* The common case of one number needs no list of ties. */
ALWAYS_INLINE bool numbers_in_order(shoal_column column, size_t first, size_t count, size_t size)
{
    const shoal_order order = shoal_order_of(column.type, column.flags);
    uint64_t before = load_rank(key_in_row(&column, first - 1), 0, size, order);
    for (size_t row = first; row < first + count; row++) {
        prefetch_past(key_in_row(&column, row), SCAN_AHEAD_BYTES);
        uint64_t rank = load_rank(key_in_row(&column, row), 0, size, order);
        if (rank < before)
            return false;
        before = rank;
    }
    return true;
}

static bool block_in_order(const shoal_row_keys *keys, size_t first, size_t count)
{
    uint16_t undecided[BLOCK_ROWS];
    for (size_t index = 0; index < keys->count && count > 0; index++) {
        const shoal_column column = column_at(keys, index);
        if (keys->count == 1 && shoal_is_type(column.type))
            return column.size == sizeof(uint64_t)
                       ? numbers_in_order(column, first, count, sizeof(uint64_t))
                       : numbers_in_order(column, first, count, column.size);
        const shoal_order order = order_of_column(&column);
        size_t ties = 0;
        for (size_t i = 0; i < count; i++) {
            size_t at = index == 0 ? i : undecided[i];
            int step = compare_keys(&column, order, first + at - 1, first + at, 0);
            if (step > 0)
                return false;
            undecided[ties] = (uint16_t)at;
            ties += step == 0;
        }
        count = ties;
    }
    return true;
}

typedef struct check {
    const shoal_row_keys *keys;
    size_t first_row;
    atomic_bool failed;
} check;

static void check_range(void *context, size_t first, size_t end)
{
    check *state = context;
    for (; first < end && !atomic_load_explicit(&state->failed, memory_order_relaxed);
         first += BLOCK_ROWS)
        if (!block_in_order(state->keys, state->first_row + first,
                            min_size(BLOCK_ROWS, end - first)))
            atomic_store_explicit(&state->failed, true, memory_order_relaxed);
}

bool shoal_rows_in_order(const shoal_row_keys *keys, size_t n, unsigned threads)
{
    if (n < 2)
        return true;
    /* Unsorted rows nearly always show it before any thread is woken. */
    size_t opening = min_size(n - 1, BLOCK_ROWS);
    if (!block_in_order(keys, 1, opening))
        return false;
    check state = {keys, 1 + opening, false};
    for_ranges(threads, n - state.first_row, check_range, &state);
    return !atomic_load(&state.failed);
}
