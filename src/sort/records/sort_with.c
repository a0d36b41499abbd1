/* A stable merge sort around the caller's comparison. Items go back and forth between their array
 * and a buffer as large. Large items stay where they are while their indices are sorted. */
#include <string.h>

#include "sort/records/merger.h"
#include "sort/records/permute.h"
#include "sort/records/ranges.h"
#include "sort/records/records.h"

/* A cache line aligns the buffer for any item that is moved directly. */
enum { LARGEST_DIRECT = 32, BLOCK_ITEMS = 32, STACK_BYTES = 2048 };

typedef struct merge_sort {
    merger how;
    char *sides[2]; /* the elements' own array, and the buffer */
} merge_sort;

static inline char *element(const merge_sort *own, bool side, size_t index)
{
    return own->sides[side] + index * own->how.size;
}

static inline stretch elements(const merge_sort *own, bool side, size_t first, size_t end)
{
    return (stretch){element(own, side, first), element(own, side, end)};
}

static void copy_across(const merge_sort *own, bool from_side, size_t first, size_t end)
{
    memcpy(element(own, !from_side, first), element(own, from_side, first),
           (end - first) * own->how.size);
}

/* These two sort elements that lie on side 0, and return the side where they end up. */
static bool sort_block(const merge_sort *own, size_t first, size_t end)
{
    if (end - first < 2)
        return false;
    bool falls = is_descent(&own->how, element(own, 0, first), element(own, 0, first + 1));
    size_t run_end = first + 2;
    while (run_end < end &&
           is_descent(&own->how, element(own, 0, run_end - 1), element(own, 0, run_end)) == falls)
        run_end++;
    if (run_end == end) {
        for (size_t i = first; falls && i < end; i++)
            memcpy(element(own, 1, i), element(own, 0, first + end - 1 - i), own->how.size);
        return falls;
    }
    bool side = false;
    for (size_t width = 1; width < end - first; width *= 2, side = !side) {
        stretch block = elements(own, side, first, end);
        shoal_merge_neighbours(&own->how, block, width * own->how.size, element(own, !side, first));
    }
    return side;
}

static bool sort_elements(const merge_sort *own, size_t first, size_t end)
{
    if (end - first <= BLOCK_ITEMS)
        return sort_block(own, first, end);
    size_t middle = first + divide_up(end - first, BLOCK_ITEMS) / 2 * BLOCK_ITEMS;
    bool side = sort_elements(own, first, middle);
    if (sort_elements(own, middle, end) != side)
        copy_across(own, !side, middle, end);
    stretch left = elements(own, side, first, middle);
    stretch right = elements(own, side, middle, end);
    if (!is_descent(&own->how, left.end - own->how.size, right.start))
        return side;
    char *out = element(own, !side, first);
    if (is_descent(&own->how, left.start, right.end - own->how.size))
        concatenate(right, left, out);
    else
        shoal_merge_stretches(&own->how, left, right, out);
    return !side;
}

/* What one thread merges in one round. */
typedef struct merge_share {
    stretch left, right;
} merge_share;

typedef struct merge_team {
    merge_sort sort;
    size_t n;
    unsigned threads;
    bool side; /* where the sorted runs lie */
    merge_share *shares;
} merge_team;

static size_t part_start(const merge_team *team, size_t part)
{
    return part < team->threads ? shoal_split(team->n, team->threads, part, 1).offset : team->n;
}

static void sort_part(void *context, size_t part, unsigned worker)
{
    (void)worker;
    const merge_team *team = context;
    size_t first = part_start(team, part);
    size_t end = part_start(team, part + 1);
    if (sort_elements(&team->sort, first, end) != team->side)
        copy_across(&team->sort, !team->side, first, end);
}

/* Takes the first `count` elements of their merge off two runs. Each share is cut from what the one
 * before has left, so the shares tile the runs whatever the comparison says. */
static merge_share cut_share(const merger *own, stretch *left, stretch *right, size_t count)
{
    size_t low = count - min_size(count, bytes_in(*right) / own->size);
    size_t high = min_size(count, bytes_in(*left) / own->size);
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (is_descent(own, left->start + middle * own->size,
                       right->start + (count - middle - 1) * own->size))
            high = middle;
        else
            low = middle + 1;
    }
    merge_share share = {{left->start, left->start + low * own->size},
                         {right->start, right->start + (count - low) * own->size}};
    left->start = share.left.end;
    right->start = share.right.end;
    return share;
}

static void merge_part(void *context, size_t part, unsigned worker)
{
    (void)worker;
    const merge_team *team = context;
    shoal_merge_stretches(&team->sort.how, team->shares[part].left, team->shares[part].right,
                          element(&team->sort, !team->side, part_start(team, part)));
}

static void sort_together(merge_team *team)
{
    /* Each round changes sides, and the last must end on side 0. */
    team->side = bit_width(team->threads - 1) % 2;
    shoal_parallel_for(team->threads, team->threads, sort_part, team);
    for (size_t width = 1; width < team->threads; width *= 2, team->side = !team->side) {
        for (size_t group = 0; group < team->threads; group += 2 * width) {
            size_t middle = part_start(team, group + width);
            stretch left = elements(&team->sort, team->side, part_start(team, group), middle);
            stretch right =
                elements(&team->sort, team->side, middle, part_start(team, group + 2 * width));
            for (size_t part = group; part < min_size(group + 2 * width, team->threads); part++)
                team->shares[part] = cut_share(&team->sort.how, &left, &right,
                                               part_start(team, part + 1) - part_start(team, part));
        }
        shoal_parallel_for(team->threads, team->threads, merge_part, team);
    }
}

static size_t merging_bytes(size_t n, size_t size, unsigned threads)
{
    return arena_bytes(n * size) + arena_bytes(threads * sizeof(merge_share));
}

static void merge_sort_elements(merger how, void *array, size_t n, unsigned threads,
                                shoal_arena scratch)
{
    merge_sort sort = {how, {array, arena_take(&scratch, n * how.size)}};
    if (threads > 1)
        sort_together(&(merge_team){sort, n, threads, false,
                                    arena_take(&scratch, threads * sizeof(merge_share))});
    else if (sort_elements(&sort, 0, n))
        copy_across(&sort, true, 0, n);
}

static bool is_identity(const stored_u64 *order, size_t n)
{
    for (size_t i = 0; i < n; i++)
        if (order[i] != i)
            return false;
    return true;
}

static size_t working_bytes(size_t n, size_t item_bytes, unsigned threads)
{
    if (item_bytes <= LARGEST_DIRECT)
        return merging_bytes(n, item_bytes, threads);
    return arena_bytes(n * sizeof(uint64_t)) + max_size(merging_bytes(n, sizeof(uint64_t), threads),
                                                        shoal_permute_bytes(n, item_bytes));
}

size_t shoal_sort_with_need(shoal_shape shape, const shoal_sort_job *job)
{
    size_t bytes = working_bytes(shape.n, shape.item_bytes, job->threads);
    return bytes > STACK_BYTES ? bytes : 0;
}

void shoal_cpu_sort_with(void *items, size_t n, size_t item_bytes, shoal_comparer comparer,
                         const shoal_sort_job *job, shoal_arena scratch)
{
    if (n < 2)
        return;
    char on_stack[STACK_BYTES];
    if (scratch.bytes_left < STACK_BYTES)
        scratch = (shoal_arena){on_stack, STACK_BYTES};
    unsigned threads = shoal_job_threads(job, n);
    merger how = {
        comparer.compare, comparer.context, comparer.descending ? -1 : 1, item_bytes, NULL,
        item_bytes};
    if (item_bytes <= LARGEST_DIRECT) {
        merge_sort_elements(how, items, n, threads, scratch);
        return;
    }
    stored_u64 *order = arena_take(&scratch, n * sizeof *order);
    shoal_identity_order(order, n, threads);
    how.size = sizeof *order;
    how.items = items;
    merge_sort_elements(how, order, n, threads, scratch);
    if (!is_identity(order, n))
        shoal_permute(order, n, items, item_bytes, threads, scratch);
}
