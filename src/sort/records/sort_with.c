/* A stable merge sort around the caller's comparison. Items go back and forth between their array
 * and a buffer as large. Large items stay where they are while their indices are sorted. */
#include <string.h>

#include "sort/records/permute.h"
#include "sort/records/ranges.h"
#include "sort/records/records.h"

/* A cache line aligns the buffer for any item that is moved directly. */
enum { LARGEST_DIRECT = 32, BLOCK_ITEMS = 32 };

typedef struct merger {
    shoal_comparison *compare;
    void *context;
    int64_t direction; /* 1, or -1 when descending */
    size_t size;       /* of the elements that are merged: items or indices */
    const char *items; /* NULL unless the elements are indices */
    size_t item_bytes;
    char *sides[2]; /* the elements' own array, and the buffer */
} merger;

/* The elements' size, and whether they are indices: constants wherever speed matters. */
typedef struct element_form {
    size_t size;
    bool is_index;
} element_form;

typedef struct stretch {
    const char *start, *end;
} stretch;

ALWAYS_INLINE bool belongs_after(const merger *own, element_form form, const char *left,
                                 const char *right)
{
    if (form.is_index) {
        left = own->items + load_key(left, 0, sizeof(uint64_t)) * own->item_bytes;
        right = own->items + load_key(right, 0, sizeof(uint64_t)) * own->item_bytes;
    }
    return own->compare(left, right, own->context) * own->direction > 0;
}

static bool is_descent(const merger *own, const char *left, const char *right)
{
    return belongs_after(own, (element_form){own->size, own->items != NULL}, left, right);
}

/* By masks, since compilers turn a conditional into a branch that can't be predicted. */
ALWAYS_INLINE const char *choose(size_t mask, const char *if_set, const char *if_clear)
{
    return (const char *)(((uintptr_t)if_set & mask) | ((uintptr_t)if_clear & ~mask));
}

ALWAYS_INLINE void take_first(const merger *own, element_form form, stretch *left, stretch *right,
                              char *out)
{
    size_t from_right = 0 - (size_t)belongs_after(own, form, left->start, right->start);
    memcpy(out, choose(from_right, right->start, left->start), form.size);
    right->start += form.size & from_right;
    left->start += form.size & ~from_right;
}

ALWAYS_INLINE void take_last(const merger *own, element_form form, stretch *left, stretch *right,
                             char *out)
{
    size_t from_left =
        0 - (size_t)belongs_after(own, form, left->end - form.size, right->end - form.size);
    memcpy(out, choose(from_left, left->end, right->end) - form.size, form.size);
    left->end -= form.size & from_left;
    right->end -= form.size & ~from_left;
}

static inline size_t bytes_in(stretch run)
{
    return (size_t)(run.end - run.start);
}

static void concatenate(stretch first, stretch second, char *out)
{
    memcpy(out, first.start, bytes_in(first));
    memcpy(out + bytes_in(first), second.start, bytes_in(second));
}

/* Works from both ends at once, which gives the CPU two independent chains of comparisons, and for
 * as many steps as can't leave either run. The ends cross only if the comparison contradicts
 * itself, and then the careful loop starts afresh. */
ALWAYS_INLINE void merge_as(const merger *own, element_form form, stretch left, stretch right,
                            char *out)
{
    stretch left_rest = left;
    stretch right_rest = right;
    char *front = out;
    char *back = out + bytes_in(left) + bytes_in(right);
    for (char *stop = out + min_size(bytes_in(left), bytes_in(right)); front < stop;
         front += form.size) {
        back -= form.size;
        take_first(own, form, &left_rest, &right_rest, front);
        take_last(own, form, &left_rest, &right_rest, back);
    }
    if (UNLIKELY(left_rest.start > left_rest.end || right_rest.start > right_rest.end)) {
        left_rest = left;
        right_rest = right;
        front = out;
    } else if (front == back) {
        return;
    }
    for (; left_rest.start < left_rest.end && right_rest.start < right_rest.end; front += form.size)
        take_first(own, form, &left_rest, &right_rest, front);
    concatenate(left_rest, right_rest, front);
}

ALWAYS_INLINE void merge_all_as(const merger *shared, element_form form, stretch left,
                                stretch right, size_t width, char *out)
{
    const merger own = *shared;
    if (width == 0) {
        merge_as(&own, form, left, right, out);
        return;
    }
    const char *next = left.start;
    if (width == form.size)
        for (; (size_t)(left.end - next) > width; next += 2 * form.size, out += 2 * form.size) {
            size_t swap = form.size & (0 - (size_t)belongs_after(&own, form, next, next + width));
            memcpy(out, next + swap, form.size);
            memcpy(out + form.size, next + (form.size - swap), form.size);
        }
    while (next < left.end) {
        const char *middle = next + min_size(width, (size_t)(left.end - next));
        const char *end = middle + min_size(width, (size_t)(left.end - middle));
        merge_as(&own, form, (stretch){next, middle}, (stretch){middle, end}, out);
        out += end - next;
        next = end;
    }
}

/* With a `width`, merges each two neighbouring runs of that many bytes in `left`. With none, merges
 * `left` and `right`. */
static void merge(const merger *own, stretch left, stretch right, size_t width, char *out)
{
    if (own->items) {
        merge_all_as(own, (element_form){sizeof(uint64_t), true}, left, right, width, out);
        return;
    }
    switch (own->size) {
    case 4: merge_all_as(own, (element_form){4, false}, left, right, width, out); break;
    case 8: merge_all_as(own, (element_form){8, false}, left, right, width, out); break;
    case 12: merge_all_as(own, (element_form){12, false}, left, right, width, out); break;
    case 16: merge_all_as(own, (element_form){16, false}, left, right, width, out); break;
    case 24: merge_all_as(own, (element_form){24, false}, left, right, width, out); break;
    case 32: merge_all_as(own, (element_form){32, false}, left, right, width, out); break;
    default: merge_all_as(own, (element_form){own->size, false}, left, right, width, out);
    }
}

static inline char *element(const merger *own, bool side, size_t index)
{
    return own->sides[side] + index * own->size;
}

static inline stretch elements(const merger *own, bool side, size_t first, size_t end)
{
    return (stretch){element(own, side, first), element(own, side, end)};
}

static void copy_across(const merger *own, bool from_side, size_t first, size_t end)
{
    memcpy(element(own, !from_side, first), element(own, from_side, first),
           (end - first) * own->size);
}

/* These two sort elements that lie on side 0, and return the side where they end up. */
static bool sort_block(const merger *own, size_t first, size_t end)
{
    if (end - first < 2)
        return false;
    bool falls = is_descent(own, element(own, 0, first), element(own, 0, first + 1));
    size_t run_end = first + 2;
    while (run_end < end &&
           is_descent(own, element(own, 0, run_end - 1), element(own, 0, run_end)) == falls)
        run_end++;
    if (run_end == end) {
        for (size_t i = first; falls && i < end; i++)
            memcpy(element(own, 1, i), element(own, 0, first + end - 1 - i), own->size);
        return falls;
    }
    bool side = false;
    for (size_t width = 1; width < end - first; width *= 2, side = !side) {
        stretch block = elements(own, side, first, end);
        merge(own, block, block, width * own->size, element(own, !side, first));
    }
    return side;
}

static bool sort_elements(const merger *own, size_t first, size_t end)
{
    if (end - first <= BLOCK_ITEMS)
        return sort_block(own, first, end);
    size_t middle = first + divide_up(end - first, BLOCK_ITEMS) / 2 * BLOCK_ITEMS;
    bool side = sort_elements(own, first, middle);
    if (sort_elements(own, middle, end) != side)
        copy_across(own, !side, middle, end);
    stretch left = elements(own, side, first, middle);
    stretch right = elements(own, side, middle, end);
    if (!is_descent(own, left.end - own->size, right.start))
        return side;
    if (is_descent(own, left.start, right.end - own->size))
        concatenate(right, left, element(own, !side, first));
    else
        merge(own, left, right, 0, element(own, !side, first));
    return !side;
}

/* What one thread merges in one round. */
typedef struct merge_share {
    stretch left, right;
} merge_share;

typedef struct merge_team {
    merger how;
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
    if (sort_elements(&team->how, first, end) != team->side)
        copy_across(&team->how, !team->side, first, end);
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
    merge(&team->how, team->shares[part].left, team->shares[part].right, 0,
          element(&team->how, !team->side, part_start(team, part)));
}

static void sort_together(merge_team *team)
{
    /* Each round changes sides, and the last must end on side 0. */
    team->side = bit_width(team->threads - 1) % 2;
    shoal_parallel_for(team->threads, team->threads, sort_part, team);
    for (size_t width = 1; width < team->threads; width *= 2, team->side = !team->side) {
        for (size_t group = 0; group < team->threads; group += 2 * width) {
            size_t middle = part_start(team, group + width);
            stretch left = elements(&team->how, team->side, part_start(team, group), middle);
            stretch right =
                elements(&team->how, team->side, middle, part_start(team, group + 2 * width));
            for (size_t part = group; part < min_size(group + 2 * width, team->threads); part++)
                team->shares[part] = cut_share(&team->how, &left, &right,
                                               part_start(team, part + 1) - part_start(team, part));
        }
        shoal_parallel_for(team->threads, team->threads, merge_part, team);
    }
}

static size_t merging_bytes(size_t n, size_t size, unsigned threads)
{
    return arena_bytes(n * size) + arena_bytes(threads * sizeof(merge_share));
}

size_t shoal_sort_with_need(shoal_shape shape, const shoal_sort_job *job)
{
    if (shape.item_bytes <= LARGEST_DIRECT)
        return merging_bytes(shape.n, shape.item_bytes, job->threads);
    return arena_bytes(shape.n * sizeof(uint64_t)) +
           max_size(merging_bytes(shape.n, sizeof(uint64_t), job->threads),
                    shoal_permute_bytes(shape.n, shape.item_bytes));
}

void shoal_cpu_sort_with(void *items, size_t n, size_t item_bytes, shoal_comparer comparer,
                         const shoal_sort_job *job, shoal_arena scratch)
{
    if (n < 2)
        return;
    merge_team team = {.how = {.compare = comparer.compare,
                               .context = comparer.context,
                               .direction = comparer.descending ? -1 : 1,
                               .size = item_bytes,
                               .item_bytes = item_bytes,
                               .sides = {items}},
                       .n = n,
                       .threads = shoal_job_threads(job, n)};
    stored_u64 *order = NULL;
    if (item_bytes > LARGEST_DIRECT) {
        order = arena_take(&scratch, n * sizeof *order);
        shoal_identity_order(order, n, team.threads);
        team.how.size = sizeof *order;
        team.how.items = items;
        team.how.sides[0] = (char *)order;
    }
    shoal_arena for_merging = scratch;
    team.how.sides[1] = arena_take(&for_merging, n * team.how.size);
    team.shares = arena_take(&for_merging, team.threads * sizeof *team.shares);
    sort_together(&team);
    if (order)
        shoal_permute(order, n, items, item_bytes, team.threads, scratch);
}
