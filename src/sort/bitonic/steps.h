/* The comparisons of a bitonic network on unsigned words: steps_tmpl.h, built for each width and
 * instruction set. network.c decides which of them run, and when.
 *
 * Every comparator puts the lesser word at the lower position. A merge of two sorted halves starts
 * with a mirrored level, which pairs the first word with the last, and goes on with plain levels at
 * half the distance each time. */
#ifndef SHOAL_SORT_BITONIC_STEPS_H
#define SHOAL_SORT_BITONIC_STEPS_H

#include <stdbool.h>
#include <stddef.h>

/* Rows a power of two apart share one set of the cache, and few caches have more than 8 ways. */
enum { BITONIC_MOST_ROWS = 8 };

/* Several levels in one pass over memory. The words are seen as a matrix of 2, 4 or 8 rows, and
 * the levels compare within each column. A mirrored sweep counts the columns of the later half of
 * the rows from their ends. */
typedef struct bitonic_sweep {
    size_t rows;
    size_t row_words;
    bool is_mirrored;
    size_t first_column, end_column;
} bitonic_sweep;

typedef struct shoal_bitonic_steps {
    size_t word_bytes;
    size_t tile_words; /* as many as are held in registers at once */

    void (*sort_tile)(void *words);

    /* The plain levels within each of `count` tiles. */
    void (*finish_tiles)(void *words, size_t count);

    /* For a full matrix whose columns are given in whole tiles. */
    void (*sweep)(void *words, const bitonic_sweep *sweep);

    /* Orders low[i] with high[i], or if mirrored with high[count - 1 - i]. Any count. */
    void (*order_runs)(void *low, void *high, size_t count, bool is_mirrored);
} shoal_bitonic_steps;

#endif
