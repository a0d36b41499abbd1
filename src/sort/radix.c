#include "sort/radix.h"

#include <string.h>

#include "pool/pool.h"
#include "portable/split.h"
#include "sort/keys.h"
#include "sort/records/permute.h"

enum { DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS, BATCH = 256 };

typedef size_t digit_counts[DIGITS];

/* Keys, and a word of 4 or 8 bytes for each, or of none. */
typedef struct table {
    char *keys;
    char *words;
} table;

/* Each thread has one range of the keys, and one row of `next`. */
typedef struct radix_pass {
    const shoal_sort_job *job;
    size_t n, word_bytes;
    table from, to;
    unsigned shift;
    digit_counts *next;
} radix_pass;

static shoal_range range_of(const radix_pass *pass, size_t part)
{
    return shoal_split(pass->n, pass->job->threads, part, CACHE_LINE);
}

ALWAYS_INLINE void find_digits_of(const radix_pass *pass, size_t first, size_t count,
                                  size_t key_bytes, uint8_t *restrict digits)
{
    shoal_order order = pass->job->order;
    const char *keys = pass->from.keys + first * key_bytes;
    unsigned shift = pass->shift;
    for (size_t i = 0; i < count; i++)
        digits[i] = (uint8_t)(load_rank(keys, i, key_bytes, order) >> shift);
}

static void find_digits(const radix_pass *pass, size_t first, size_t count, uint8_t *digits)
{
    switch (pass->job->key_bytes) {
    case 1: find_digits_of(pass, first, count, 1, digits); break;
    case 2: find_digits_of(pass, first, count, 2, digits); break;
    case 4: find_digits_of(pass, first, count, 4, digits); break;
    default: find_digits_of(pass, first, count, 8, digits);
    }
}

static void count_range(void *context, size_t part, unsigned worker)
{
    (void)worker;
    const radix_pass *pass = context;
    size_t *counts = memset(pass->next[part], 0, sizeof(digit_counts));
    shoal_range range = range_of(pass, part);
    uint8_t digits[BATCH];
    for (size_t done = 0; done < range.length; done += BATCH) {
        size_t count = min_size(BATCH, range.length - done);
        find_digits(pass, range.offset + done, count, digits);
        for (size_t i = 0; i < count; i++)
            counts[digits[i]]++;
    }
}

ALWAYS_INLINE void place_items_of(char *to, const char *from, const size_t *places, size_t count,
                                  size_t bytes)
{
    for (size_t i = 0; i < count; i++)
        store_key(to, places[i], bytes, load_key(from, i, bytes));
}

static void place_items(char *to, const char *from, const size_t *places, size_t count,
                        size_t bytes)
{
    switch (bytes) {
    case 1: place_items_of(to, from, places, count, 1); break;
    case 2: place_items_of(to, from, places, count, 2); break;
    case 4: place_items_of(to, from, places, count, 4); break;
    default: place_items_of(to, from, places, count, 8);
    }
}

static void scatter_range(void *context, size_t part, unsigned worker)
{
    (void)worker;
    const radix_pass *pass = context;
    size_t key_bytes = pass->job->key_bytes;
    size_t *next = pass->next[part];
    shoal_range range = range_of(pass, part);
    uint8_t digits[BATCH];
    size_t places[BATCH];
    for (size_t done = 0; done < range.length; done += BATCH) {
        size_t first = range.offset + done;
        size_t count = min_size(BATCH, range.length - done);
        find_digits(pass, first, count, digits);
        for (size_t i = 0; i < count; i++)
            places[i] = next[digits[i]]++;
        place_items(pass->to.keys, pass->from.keys + first * key_bytes, places, count, key_bytes);
        if (pass->word_bytes)
            place_items(pass->to.words, pass->from.words + first * pass->word_bytes, places, count,
                        pass->word_bytes);
    }
}

/* Turns the counts into places. False if all keys have the same digit. */
static bool plan_places(const radix_pass *pass)
{
    size_t place = 0;
    for (size_t digit = 0; digit < DIGITS; digit++) {
        size_t start = place;
        for (unsigned part = 0; part < pass->job->threads; part++) {
            size_t count = pass->next[part][digit];
            pass->next[part][digit] = place;
            place += count;
        }
        if (place - start == pass->n)
            return false;
    }
    return true;
}

static size_t table_need(size_t n, size_t word_bytes, const shoal_sort_job *job)
{
    return arena_bytes(n * job->key_bytes) + arena_bytes(n * word_bytes) +
           arena_bytes(job->threads * sizeof(digit_counts));
}

static void sort_table(table rows, size_t n, size_t word_bytes, const shoal_sort_job *job,
                       shoal_arena scratch)
{
    if (n < 2)
        return;
    radix_pass pass = {job, n, word_bytes, .from = rows};
    pass.to.keys = arena_take(&scratch, n * job->key_bytes);
    pass.to.words = arena_take(&scratch, n * word_bytes);
    pass.next = arena_take(&scratch, job->threads * sizeof(digit_counts));
    for (; pass.shift < 8 * job->key_bytes; pass.shift += DIGIT_BITS) {
        shoal_parallel_for(job->threads, job->threads, count_range, &pass);
        if (!plan_places(&pass))
            continue;
        shoal_parallel_for(job->threads, job->threads, scatter_range, &pass);
        table filled = pass.to;
        pass.to = pass.from;
        pass.from = filled;
    }
    if (pass.from.keys == rows.keys)
        return;
    memcpy(rows.keys, pass.from.keys, n * job->key_bytes);
    if (word_bytes)
        memcpy(rows.words, pass.from.words, n * word_bytes);
}

size_t shoal_radix_sort_need(shoal_shape shape, const shoal_sort_job *job)
{
    return table_need(shape.n, 0, job);
}

void shoal_cpu_radix_sort(void *keys, size_t n, const shoal_sort_job *job, shoal_arena scratch)
{
    sort_table((table){keys, NULL}, n, 0, job, scratch);
}

size_t shoal_radix_argsort_need(shoal_shape shape, const shoal_sort_job *job)
{
    return arena_bytes(shape.n * job->key_bytes) + table_need(shape.n, shape.item_bytes, job);
}

void shoal_cpu_radix_argsort(const void *keys, size_t n, void *indices, size_t index_bytes,
                             const shoal_sort_job *job, shoal_arena scratch)
{
    if (n == 0)
        return;
    char *copy = memcpy(arena_take(&scratch, n * job->key_bytes), keys, n * job->key_bytes);
    for (size_t i = 0; i < n; i++)
        store_key(indices, i, index_bytes, i);
    sort_table((table){copy, indices}, n, index_bytes, job, scratch);
}

static bool is_word(size_t bytes)
{
    return bytes == sizeof(uint32_t) || bytes == sizeof(uint64_t);
}

size_t shoal_radix_pairs_need(shoal_shape shape, const shoal_sort_job *job)
{
    if (is_word(shape.item_bytes))
        return table_need(shape.n, shape.item_bytes, job);
    return arena_bytes(shape.n * sizeof(uint64_t)) +
           max_size(shoal_radix_argsort_need((shoal_shape){shape.n, sizeof(uint64_t), 0}, job),
                    shoal_permute_pairs_bytes(shape.n, job->key_bytes, shape.item_bytes));
}

void shoal_cpu_radix_sort_pairs(void *keys, size_t n, void *values, size_t value_bytes,
                                const shoal_sort_job *job, shoal_arena scratch)
{
    if (n < 2 || is_word(value_bytes)) {
        sort_table((table){keys, values}, n, value_bytes, job, scratch);
        return;
    }
    stored_u64 *order = arena_take(&scratch, n * sizeof *order);
    shoal_cpu_radix_argsort(keys, n, order, sizeof *order, job, scratch);
    shoal_permute_pairs(order, n, keys, job->key_bytes, values, value_bytes, job->threads, scratch);
}
