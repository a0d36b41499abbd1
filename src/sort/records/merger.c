#include "sort/records/merger.h"

#include "base/memory.h"
#include "sort/constants.h"

/* In elements: how far ahead to prefetch, and the shortest merges that prefetch and gallop. */
enum { AHEAD = 8, LONG_MERGE = 1024, GALLOPING_MERGE = 64 };

/* Constants wherever speed matters. */
typedef struct element_form {
    size_t size;
    bool is_index;
    bool leads_afar; /* to memory that the comparison will read, and that may not be cached */
} element_form;

/* By masks, since compilers turn a conditional into a branch that can't be predicted. */
ALWAYS_INLINE const char *choose_item(size_t mask, const char *if_set, const char *if_clear)
{
    return (const char *)(((uintptr_t)if_set & mask) | ((uintptr_t)if_clear & ~mask));
}

ALWAYS_INLINE void take_first(const merger *own, element_form form, stretch *left, stretch *right,
                              char *out)
{
    size_t from_right = 0 - (size_t)belongs_after(own, form.is_index, left->start, right->start);
    memcpy(out, choose_item(from_right, right->start, left->start), form.size);
    right->start += form.size & from_right;
    left->start += form.size & ~from_right;
}

ALWAYS_INLINE void take_last(const merger *own, element_form form, stretch *left, stretch *right,
                             char *out)
{
    size_t from_left = 0 - (size_t)belongs_after(own, form.is_index, left->end - form.size,
                                                 right->end - form.size);
    memcpy(out, choose_item(from_left, left->end, right->end) - form.size, form.size);
    left->end -= form.size & from_left;
    right->end -= form.size & ~from_left;
}

/* Without branches to speculate on, the CPU would wait for one item after the other. */
ALWAYS_INLINE void look_ahead(const merger *own, element_form form, stretch rest)
{
    const ptrdiff_t distance = (ptrdiff_t)(AHEAD * form.size);
    if (rest.end - rest.start <= distance)
        return;
    const char *elements[] = {rest.start + distance, rest.end - distance};
    for (size_t i = 0; i < 2; i++)
        prefetch_past(form.is_index ? item_of(own, true, elements[i]) : NULL,
                      form.is_index ? 0 : load_key(elements[i], 0, sizeof(uint64_t)));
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
        if (form.leads_afar) {
            look_ahead(own, form, left_rest);
            look_ahead(own, form, right_rest);
        }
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

ALWAYS_INLINE void merge_neighbours_as(const merger *shared, stretch runs, size_t width, char *out,
                                       bool is_index, size_t size)
{
    const merger own = *shared;
    const char *next = runs.start;
    if (width == size)
        for (; (size_t)(runs.end - next) > size; next += 2 * size, out += 2 * size) {
            size_t swap = size & (0 - (size_t)belongs_after(&own, is_index, next, next + size));
            memcpy(out, next + swap, size);
            memcpy(out + size, next + (size - swap), size);
        }
    while (next < runs.end) {
        const char *middle = next + min_size(width, (size_t)(runs.end - next));
        const char *end = middle + min_size(width, (size_t)(runs.end - middle));
        merge_as(&own, (element_form){size, is_index, false}, (stretch){next, middle},
                 (stretch){middle, end}, out);
        out += end - next;
        next = end;
    }
}

void shoal_merge_neighbours(const merger *own, stretch runs, size_t width, char *out)
{
    if (own->items)
        merge_neighbours_as(own, runs, width, out, true, sizeof(uint64_t));
    else
        WITH_ITEM_SIZE(own->size, merge_neighbours_as, own, runs, width, out, false);
}

/* Moves the elements of `run` that precede the first of `other` to `out`. Returns their bytes. */
static size_t take_streak(const merger *own, stretch *run, stretch other, bool is_left, char *out)
{
    size_t taken = 0;
    size_t most = bytes_in(*run) / own->size;
    /* The step doubles until it overshoots, and then the search is binary. */
    for (size_t step = 1; taken < most; step = min_size(2 * step, most)) {
        size_t probe = taken + min_size(step - 1, (most - taken) / 2);
        const char *element = run->start + probe * own->size;
        if (is_left ? !is_descent(own, element, other.start)
                    : is_descent(own, other.start, element))
            taken = probe + 1;
        else
            most = probe;
    }
    size_t bytes = taken * own->size;
    memcpy(out, run->start, bytes);
    run->start += bytes;
    return bytes;
}

/* Galloping, as in Tim Peters's list sort: takes whole streaks from either run in turn, for as long
 * as they are long enough to pay for the short ones. Returns the new end of the output. */
static char *take_streaks(const merger *own, stretch *left, stretch *right, char *out)
{
    enum { STREAK_COST = 4, CREDIT_SHARE = 64 };
    const size_t cost = STREAK_COST * own->size;
    const size_t most_credit = 2 * cost + (bytes_in(*left) + bytes_in(*right)) / CREDIT_SHARE;
    size_t credit = most_credit;
    for (bool is_left = true; credit >= cost && bytes_in(*left) > 0 && bytes_in(*right) > 0;
         is_left = !is_left) {
        size_t bytes =
            take_streak(own, is_left ? left : right, is_left ? *right : *left, is_left, out);
        out += bytes;
        credit = min_size(credit + bytes - cost, most_credit);
    }
    return out;
}

/* A wrong guess costs only useless prefetches. Heaps and stacks lie between these two widths. */
static bool looks_like_pointer(const char *element)
{
    enum { LEAST_BITS = 46, MOST_BITS = 48 };
    unsigned bits = bit_width(load_key(element, 0, sizeof(uint64_t)));
    return bits >= LEAST_BITS && bits <= MOST_BITS;
}

ALWAYS_INLINE void merge_plain(const merger *own, stretch left, stretch right, char *out,
                               size_t size)
{
    merge_as(own, (element_form){size, false, false}, left, right, out);
}

void shoal_merge_stretches(const merger *shared, stretch left, stretch right, char *out)
{
    const merger own = *shared;
    if (bytes_in(left) + bytes_in(right) > GALLOPING_MERGE * own.size)
        out = take_streaks(shared, &left, &right, out);
    if (own.items)
        merge_as(&own, (element_form){sizeof(uint64_t), true, true}, left, right, out);
    else if (own.size == sizeof(uint64_t) && bytes_in(left) >= LONG_MERGE * own.size &&
             looks_like_pointer(left.start))
        merge_as(&own, (element_form){sizeof(uint64_t), false, true}, left, right, out);
    else
        WITH_ITEM_SIZE(own.size, merge_plain, &own, left, right, out);
}
