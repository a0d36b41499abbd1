/* Each row becomes a 64-bit word: the top of its first key's rank, the top of its second's, and its
 * number. Sorting the words leaves out of order only rows whose keys differ below their tops, and
 * an insertion sort moves those. Samples show beforehand that they are few. */
#include "sort/records/two_keys.h"

#include "sort/constants.h"
#include "sort/records/bucket_map.h"
#include "sort/records/column.h"
#include "sort/sort.h"

enum {
    FEWEST_ROWS = 512,
    MOST_LEAVES = 16,      /* of rows, on one thread: beyond, too few bits are left for the keys */
    SAMPLE_ROOTS = 4,      /* a sample has about this many times the square root of n */
    FEWEST_TIED_PAIRS = 2, /* in the sample, which a row in four with a tie would give */
    SPARE_FIRST_BITS = 8,  /* the first key gets this many more than a row's number */
    MOVES_EACH = 2         /* the insertion sort gives up beyond this many for each row */
};

/* How a key's rank is cut down to its top. */
typedef struct key_top {
    shoal_column column;
    shoal_order order;
    rank_cells tops;
    unsigned bits;
} key_top;

/* Of all the pairs in a sample: how many have equal keys, and how many only equal tops. */
typedef struct pair_counts {
    size_t tied, confused;
} pair_counts;

static size_t sample_count(size_t n)
{
    return (size_t)SAMPLE_ROOTS << (bit_width(n) / 2);
}

/* Fits a sample of the key's ranks into `bits`. */
static pair_counts fit_top(key_top *key, unsigned bits, size_t n, uint64_t *ranks,
                           const shoal_sort_limits *limits)
{
    const size_t count = sample_count(n);
    const shoal_sort_job for_keys = {key->order, key->column.size, 1, limits};
    const shoal_sort_job for_ranks = word_job(limits, 1);
    shoal_sample_ranks(ranks, count, key->column.keys, n, key->column.stride, &for_keys);
    shoal_cpu_sort(ranks, count, &for_ranks, NO_SCRATCH);
    const rank_cells tops = cut_into_cells(ranks[0], ranks[count - 1], bits);
    key->tops = tops;
    key->bits = bit_width(cell_of(&tops, tops.high));

    pair_counts pairs = {0, 0};
    for (size_t i = 1, equal_ranks = 0, equal_tops = 0; i < count; i++) {
        equal_ranks = choose(ranks[i] == ranks[i - 1], equal_ranks + 1, 0);
        equal_tops =
            choose(cell_of(&tops, ranks[i]) == cell_of(&tops, ranks[i - 1]), equal_tops + 1, 0);
        pairs.tied += equal_ranks;
        pairs.confused += equal_tops - equal_ranks;
    }
    return pairs;
}

typedef struct wording {
    key_top first, second;
    unsigned row_bits;
    stored_u64 *words;
    size_t n;
} wording;

static bool try_fitting_tops(wording *task, const shoal_sort_limits *limits, shoal_arena scratch)
{
    uint64_t *sample = arena_take(&scratch, sample_count(task->n) * sizeof *sample);
    const unsigned key_bits = 64 - task->row_bits;
    const pair_counts first =
        fit_top(&task->first, task->row_bits + SPARE_FIRST_BITS, task->n, sample, limits);
    if (first.tied < FEWEST_TIED_PAIRS || task->first.bits == 0)
        return false;
    const pair_counts second =
        fit_top(&task->second, key_bits - task->first.bits, task->n, sample, limits);
    /* Half of the confused pairs are out of order, which takes a move each. */
    const size_t pairs = sample_count(task->n) * sample_count(task->n) / 2;
    const size_t confused = first.confused + first.tied * second.confused / pairs;
    return confused * task->n / 4 <= pairs / 2;
}

ALWAYS_INLINE void add_tops(const wording *task, bool is_first, size_t size, shoal_order order)
{
    const key_top key = is_first ? task->first : task->second;
    const unsigned place = task->row_bits + (is_first ? task->second.bits : 0);
    const size_t n = task->n;
    stored_u64 *words = task->words;
    for (size_t row = 0; row < n; row++) {
        const uint64_t top =
            cell_of(&key.tops, load_rank(key_in_row(&key.column, row), 0, size, order));
        words[row] = top << place | (is_first ? row : words[row]);
    }
}

static inline uint64_t rank_in_row(const key_top *key, size_t row)
{
    return load_rank(key_in_row(&key->column, row), 0, key->column.size, key->order);
}

/* Moves the row at `from` down to its place among those before it, and returns that. */
NEVER_INLINE size_t insert_row(const wording *task, uint8_t *tied, size_t from)
{
    stored_u64 *rows = task->words;
    const uint64_t row = rows[from];
    const uint64_t first = rank_in_row(&task->first, row), second = rank_in_row(&task->second, row);
    size_t at = from;
    bool is_tied = false;
    for (; at > 0; at--) {
        const uint64_t other_first = rank_in_row(&task->first, rows[at - 1]);
        const uint64_t other_second = rank_in_row(&task->second, rows[at - 1]);
        is_tied = other_first == first && other_second == second;
        if (other_first != first ? other_first < first : other_second <= second)
            break;
        rows[at] = rows[at - 1];
        tied[at] = tied[at - 1];
    }
    rows[at] = row;
    tied[at] = is_tied;
    return at;
}

/* Turns the sorted words into rows. One is in place if its first key is no less than any before
 * it, and its tops are not its predecessor's. */
ALWAYS_INLINE bool try_settling(const wording *task, uint8_t *tied, size_t size, shoal_order order)
{
    const shoal_column column = task->first.column;
    const uint64_t row_mask = ((uint64_t)1 << task->row_bits) - 1;
    const size_t n = task->n;
    stored_u64 *words = task->words;
    uint64_t previous = ~words[0], greatest = 0;
    size_t moves = 0;
    memset(tied, 0, n);
    for (size_t i = 0; i < n; i++) {
        const uint64_t word = words[i], row = word & row_mask;
        const uint64_t rank = load_rank(key_in_row(&column, row), 0, size, order);
        words[i] = row;
        if (UNLIKELY(rank < greatest || (word ^ previous) <= row_mask)) {
            moves += i - insert_row(task, tied, i);
            if (moves > MOVES_EACH * n)
                return false;
        }
        previous = word;
        greatest = rank > greatest ? rank : greatest;
    }
    return true;
}

static key_top key_at(const shoal_row_keys *keys, size_t index)
{
    const shoal_column column = column_at(keys, index);
    return (key_top){.column = column, .order = order_of_column(&column)};
}

bool shoal_try_order_by_two_keys(const shoal_row_keys *keys, size_t n, stored_u64 *order,
                                 uint8_t *tied, const shoal_sort_job *job, shoal_arena scratch)
{
    if (keys->count < 2 || keys->leading_codes || n < FEWEST_ROWS ||
        n > MOST_LEAVES * job->limits->leaf_keys / job->threads)
        return false;
    wording task = {key_at(keys, 0), key_at(keys, 1), bit_width(n - 1), order, n};
    const shoal_column *first = &task.first.column, *second = &task.second.column;
    /* Keys that fit a word whole are an argsort's own case. */
    if (!shoal_is_type(first->type) || !shoal_is_type(second->type) ||
        8 * (first->size + second->size) + task.row_bits <= 64 ||
        !try_fitting_tops(&task, job->limits, scratch))
        return false;
    WITH_KEY_KIND(first->size, task.first.order, add_tops, &task, true);
    WITH_KEY_KIND(second->size, task.second.order, add_tops, &task, false);
    shoal_cpu_sort(order, n, job, scratch);
    return WITH_KEY_KIND(first->size, task.first.order, try_settling, &task, tied);
}
