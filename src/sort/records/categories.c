/* Each thread numbers the values of its rows as it meets them, through a hash table. The values of
 * all are then sorted, and a second pass turns those numbers into places in that order. */
#include "sort/records/categories.h"

#include <string.h>

#include "sort/constants.h"
#include "sort/records/column.h"
#include "sort/records/ranges.h"
#include "sort/sort.h"

enum {
    MOST_VALUES = 1 << 14, /* their table still fits the second cache */
    ROWS_PER_VALUE = 8,
    SLOTS_PER_VALUE = 4,
    MOST_PROBES = 32
};

/* Numbers start at 1, so that 0 marks a free slot. */
typedef struct dictionary {
    uint16_t *slots;
    uint64_t *ranks; /* by number */
    size_t count;
    bool is_overfull;
} dictionary;

typedef struct coding {
    shoal_column column;
    size_t n;
    uint16_t *codes;
    unsigned threads;
    size_t most_values; /* a power of two */
    dictionary *parts;
    const uint64_t *sorted; /* the distinct ranks of all parts */
    size_t sorted_count;
} coding;

static shoal_range rows_of_part(const coding *task, size_t part)
{
    return shoal_split(task->n, task->threads, part, CACHE_LINE);
}

/* The rank's number, given now if need be; 0 if there is no room. */
NEVER_INLINE uint16_t find_or_add(dictionary *known, size_t most, size_t home, uint64_t rank)
{
    for (size_t probe = 0; probe < MOST_PROBES; probe++) {
        uint16_t *slot = &known->slots[(home + probe) & (most * SLOTS_PER_VALUE - 1)];
        if (*slot == 0 && known->count < most) {
            *slot = (uint16_t)++known->count;
            known->ranks[*slot] = rank;
        }
        if (*slot == 0 || known->ranks[*slot] == rank)
            return *slot;
    }
    return 0;
}

ALWAYS_INLINE void number_rows(const coding *task, size_t part, size_t size, shoal_order order)
{
    const unsigned shift = 64 - bit_width(task->most_values * SLOTS_PER_VALUE - 1);
    const shoal_column column = task->column;
    const shoal_range rows = rows_of_part(task, part);
    dictionary *known = &task->parts[part];
    const uint16_t *slots = known->slots;
    const uint64_t *ranks = known->ranks;
    uint16_t *codes = task->codes;
    for (size_t row = rows.offset; row < rows.offset + rows.length; row++) {
        const uint64_t rank = load_rank(key_in_row(&column, row), 0, size, order);
        const size_t home = (rank ^ rank >> 32) * GOLDEN_RATIO >> shift;
        uint16_t number = slots[home];
        if (UNLIKELY(number == 0 || ranks[number] != rank)) {
            number = find_or_add(known, task->most_values, home, rank);
            if (number == 0) {
                known->is_overfull = true;
                return;
            }
        }
        codes[row] = number;
    }
}

static void number_part(void *context, size_t part, unsigned worker)
{
    (void)worker;
    const coding *task = context;
    const shoal_order order = order_of_column(&task->column);
    memset(task->parts[part].slots, 0, task->most_values * SLOTS_PER_VALUE * sizeof(uint16_t));
    WITH_KEY_KIND(task->column.size, order, number_rows, task, part);
}

static void renumber_part(void *context, size_t part, unsigned worker)
{
    (void)worker;
    const coding *task = context;
    const dictionary known = task->parts[part];
    uint16_t *places = known.slots, *codes = task->codes;
    for (size_t number = 1; number <= known.count; number++)
        places[number] = (uint16_t)keys_before(task->sorted, task->sorted_count, sizeof(uint64_t),
                                               (shoal_order){0}, known.ranks[number], false);
    const shoal_range rows = rows_of_part(task, part);
    for (size_t row = rows.offset; row < rows.offset + rows.length; row++)
        codes[row] = places[codes[row]];
}

/* Returns how many ranks are distinct, or SIZE_MAX if a part has given up. */
static size_t sort_ranks(const coding *task, uint64_t *sorted, const shoal_sort_limits *limits)
{
    size_t count = 0;
    for (unsigned part = 0; part < task->threads; part++) {
        const dictionary *known = &task->parts[part];
        if (known->is_overfull)
            return SIZE_MAX;
        memcpy(sorted + count, known->ranks + 1, known->count * sizeof *sorted);
        count += known->count;
    }
    const shoal_sort_job job = word_job(limits, 1);
    shoal_cpu_sort(sorted, count, &job, NO_SCRATCH);
    size_t distinct = 0;
    for (size_t i = 0; i < count; i++)
        if (i == 0 || sorted[i] != sorted[i - 1])
            sorted[distinct++] = sorted[i];
    return distinct;
}

bool shoal_try_coding_categories(const shoal_column *column, size_t n, uint16_t *codes,
                                 const shoal_sort_job *job, shoal_arena scratch)
{
    coding task = {.column = *column, .n = n, .codes = codes, .threads = shoal_job_threads(job, n)};
    const size_t worthwhile = clamp_size(n / task.threads / ROWS_PER_VALUE, 1, MOST_VALUES);
    task.most_values = (size_t)1 << (bit_width(worthwhile) - 1);
    task.parts = arena_take(&scratch, task.threads * sizeof *task.parts);
    uint64_t *sorted = arena_take(&scratch, task.threads * task.most_values * sizeof *sorted);
    if (!task.parts || !sorted)
        return false;
    for (unsigned part = 0; part < task.threads; part++) {
        dictionary *known = &task.parts[part];
        *known = (dictionary){
            .slots = arena_take(&scratch, task.most_values * SLOTS_PER_VALUE * sizeof(uint16_t))};
        known->ranks = arena_take(&scratch, (task.most_values + 1) * sizeof(uint64_t));
        if (!known->slots || !known->ranks)
            return false;
    }

    shoal_parallel_for(task.threads, task.threads, number_part, &task);
    task.sorted = sorted;
    task.sorted_count = sort_ranks(&task, sorted, job->limits);
    if (task.sorted_count > (size_t)UINT16_MAX + 1)
        return false;
    shoal_parallel_for(task.threads, task.threads, renumber_part, &task);
    return true;
}
