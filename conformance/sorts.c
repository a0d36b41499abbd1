/* The library's own kernels: each sort, against a plain stable one. */
#include <string.h>

#include "topics.h"
#include "workload/generate.h"
#include "workload/reference.h"

enum { WIDEST_KEY = 8, WIDEST_VALUE = 12, ALL_FLAGS = SHOAL_DESCENDING | SHOAL_NAN_FIRST };

/* Room for `most` rows, and the input of the sort in hand. */
typedef struct table {
    trial *t;
    size_t most;
    char *input, *keys, *items;
    size_t *order;
    size_t n;
    shoal_type type;
    shoal_options options;
} table;

static table new_table(trial *t, size_t most, shoal_algorithm algorithm)
{
    return (table){.t = t,
                   .most = most,
                   .input = new_memory(t, most * WIDEST_KEY),
                   .keys = new_memory(t, most * WIDEST_KEY),
                   .items = new_memory(t, most * WIDEST_VALUE),
                   .order = new_memory(t, most * sizeof(size_t)),
                   .options = *SHOAL_OPTIONS(.algorithm = algorithm, .device = t->device)};
}

/* Above a tile and a block's range on every device, and no multiple of either. */
static size_t usual_size(const trial *t)
{
    return is_simulator(t) ? 70 : 20011;
}

static char value_byte(size_t position, size_t byte)
{
    return (char)(scrambled(position) >> byte * 4);
}

static void find_order(table *rows)
{
    REQUIRE(rows->t,
            workload_reference_argsort(rows->input, rows->n, rows->type, rows->options.flags,
                                       rows->order),
            "out of memory");
}

/* Half of the keys have any bits, and the others are a few that repeat: all ones, which is a NaN,
 * and both zeros among them. */
static void draw(table *rows, size_t n, shoal_type type, uint32_t flags)
{
    size_t size = shoal_type_size(type);
    uint64_t top = (uint64_t)1 << (8 * size - 1);
    const uint64_t repeated[] = {0, top, ~(uint64_t)0, top - 1, top - 2, 1};
    rows->n = n;
    rows->type = type;
    rows->options.flags = flags;
    workload_generate(rows->input, n, type, WORKLOAD_RANDOM_BITS, n + flags);
    for (size_t i = 0; i < n; i++)
        if (scrambled(i) % 12 < 6)
            memcpy(rows->input + i * size, &repeated[scrambled(i) % 12], size);
    find_order(rows);
}

static void deal(const table *rows, size_t value_size)
{
    memcpy(rows->keys, rows->input, rows->n * shoal_type_size(rows->type));
    for (size_t i = 0; i < rows->n * value_size; i++)
        rows->items[i] = value_byte(i / value_size, i % value_size);
}

static void require_right(const table *rows, bool is_right, const char *what, size_t position)
{
    REQUIRE(rows->t, is_right, "%s %zu is wrong, of %zu %s keys with the flags %u", what, position,
            rows->n, shoal_type_name(rows->type), rows->options.flags);
}

static void require_sorted(const table *rows, size_t value_size)
{
    size_t size = shoal_type_size(rows->type);
    for (size_t i = 0; i < rows->n; i++) {
        const char *expected = rows->input + rows->order[i] * size;
        require_right(rows, memcmp(rows->keys + i * size, expected, size) == 0, "key", i);
        for (size_t byte = 0; byte < value_size; byte++)
            require_right(rows,
                          rows->items[i * value_size + byte] == value_byte(rows->order[i], byte),
                          "value", i);
    }
}

static void require_indices(const table *rows, size_t index_size)
{
    for (size_t i = 0; i < rows->n; i++) {
        uint64_t index = 0;
        memcpy(&index, rows->items + i * index_size, index_size);
        require_right(rows, index == rows->order[i], "index", i);
    }
}

static void sort_on_host(table *rows, size_t value_size)
{
    deal(rows, value_size);
    require_ok(rows->t, value_size ? shoal_sort_pairs(rows->keys, rows->n, rows->type, rows->items,
                                                      value_size, &rows->options)
                                   : shoal_sort(rows->keys, rows->n, rows->type, &rows->options));
    require_sorted(rows, value_size);
}

static void check_types(trial *t, shoal_algorithm algorithm)
{
    table rows = new_table(t, usual_size(t), algorithm);
    for (shoal_type type = SHOAL_U8; type <= SHOAL_F64; type++) {
        /* Only a float has NaNs to put first. */
        for (uint32_t flags = 0; flags <= (type >= SHOAL_F16 ? ALL_FLAGS : SHOAL_DESCENDING);
             flags++) {
            if (is_simulator(t) && flags != (type & SHOAL_DESCENDING))
                continue;
            draw(&rows, rows.most - flags, type, flags);
            sort_on_host(&rows, 0);
        }
    }
}

static void check_pairs(trial *t, shoal_algorithm algorithm)
{
    static const shoal_type types[] = {SHOAL_I8, SHOAL_BF16, SHOAL_F64, SHOAL_F32};
    table rows = new_table(t, usual_size(t), algorithm);
    for (uint32_t i = 0; i < sizeof types / sizeof *types; i++) {
        draw(&rows, rows.most, types[i], i);
        sort_on_host(&rows, sizeof(uint32_t));
        require_ok(
            t, shoal_argsort(rows.input, rows.n, rows.type, rows.items, SHOAL_I64, &rows.options));
        require_indices(&rows, sizeof(int64_t));
    }
    sort_on_host(&rows, sizeof(uint64_t));
    sort_on_host(&rows, WIDEST_VALUE - 1);
}

static void check_sizes(trial *t, shoal_algorithm algorithm)
{
    size_t most_bits = is_simulator(t) ? 4 : 16;
    table rows = new_table(t, ((size_t)1 << most_bits) + 1, algorithm);
    for (size_t bits = 0; bits <= most_bits; bits++) {
        for (size_t n = ((size_t)1 << bits) - 1; n <= ((size_t)1 << bits) + 1; n++) {
            draw(&rows, n, SHOAL_F32, n & ALL_FLAGS);
            sort_on_host(&rows, 0);
        }
    }
}

/* One buffer holds the keys and then the items, with a margin before and after each. */
static void check_buffers(trial *t, shoal_algorithm algorithm)
{
    enum { MARGIN = 8, MARK = 0x5A };
    static const size_t value_sizes[] = {0, 4, 3, WIDEST_VALUE};
    table rows = new_table(t, usual_size(t), algorithm);
    draw(&rows, rows.most, SHOAL_F32, SHOAL_DESCENDING);
    size_t key_bytes = rows.n * sizeof(float);
    size_t items_at = key_bytes + (size_t)2 * MARGIN;
    size_t size = items_at + rows.n * WIDEST_VALUE + MARGIN;
    shoal_buffer *buffer = new_buffer(t, size, SHOAL_MEMORY_DEVICE, NULL);
    char *after = new_memory(t, size);
    for (size_t i = 0; i <= sizeof value_sizes / sizeof *value_sizes; i++) {
        bool is_argsort = i == sizeof value_sizes / sizeof *value_sizes;
        size_t item_size = is_argsort ? sizeof(uint32_t) : value_sizes[i];
        size_t item_bytes = rows.n * item_size;
        deal(&rows, item_size);
        require_ok(t, shoal_buffer_fill(t->queue, buffer, 0, MARK, size));
        require_ok(t, shoal_buffer_write(t->queue, buffer, MARGIN, rows.keys, key_bytes));
        require_ok(t, shoal_buffer_write(t->queue, buffer, items_at, rows.items, item_bytes));
        if (is_argsort)
            require_ok(t, shoal_buffer_argsort(t->queue, buffer, MARGIN, rows.n, rows.type, buffer,
                                               items_at, SHOAL_U32, &rows.options));
        else if (item_size)
            require_ok(t, shoal_buffer_sort_pairs(t->queue, buffer, MARGIN, rows.n, rows.type,
                                                  buffer, items_at, item_size, &rows.options));
        else
            require_ok(
                t, shoal_buffer_sort(t->queue, buffer, MARGIN, rows.n, rows.type, &rows.options));
        require_ok(t, shoal_buffer_read(t->queue, buffer, 0, after, size));
        require_ok(t, shoal_queue_wait(t->queue));

        memcpy(rows.keys, after + MARGIN, key_bytes);
        memcpy(rows.items, after + items_at, item_bytes);
        if (is_argsort) {
            require_indices(&rows, item_size);
            REQUIRE(t, memcmp(rows.keys, rows.input, key_bytes) == 0, "argsort changed its keys");
        } else {
            require_sorted(&rows, item_size);
        }
        memset(after + MARGIN, MARK, key_bytes);
        memset(after + items_at, MARK, item_bytes);
        for (size_t byte = 0; byte < size; byte++)
            REQUIRE_ELEMENT(t, after, byte, MARK);
    }
}

/* Each choice of the digits that vary, and so an odd and an even number of passes. */
static void radix_skipped_digits(trial *t)
{
    table rows = new_table(t, usual_size(t), SHOAL_ALGORITHM_RADIX);
    rows.n = rows.most;
    rows.type = SHOAL_U32;
    for (unsigned varying = 0; varying < 16; varying += is_simulator(t) ? 7 : 1) {
        for (size_t byte = 0; byte < rows.n * sizeof(uint32_t); byte++)
            rows.input[byte] = (char)(varying >> byte % 4 & 1 ? scrambled(byte) : byte % 4 * 85);
        find_order(&rows);
        sort_on_host(&rows, sizeof(uint32_t));
    }
}

/* On a GPU, many more tiles than run at once, and often enough to meet a rare race. */
static void check_many_keys(trial *t, shoal_algorithm algorithm)
{
    bool is_gpu = shoal_device_describe(t->device)->kind == SHOAL_DEVICE_GPU;
    table rows = new_table(t, is_simulator(t) ? 300 : is_gpu ? 5000011 : 300007, algorithm);
    draw(&rows, rows.most, SHOAL_F32, 0);
    for (int round = 0; round < (is_gpu ? 4 : 1); round++) {
        sort_on_host(&rows, 0);
        sort_on_host(&rows, sizeof(uint32_t));
    }
}

#define DEFINE_CASES(name)                                                                         \
    DEFINE_CASE(radix_##name, check_##name, SHOAL_ALGORITHM_RADIX)                                 \
    DEFINE_CASE(bitonic_##name, check_##name, SHOAL_ALGORITHM_BITONIC)
DEFINE_CASES(types)
DEFINE_CASES(pairs)
DEFINE_CASES(sizes)
DEFINE_CASES(buffers)
DEFINE_CASES(many_keys)
DEFINE_CASE(automatic_sizes, check_sizes, SHOAL_ALGORITHM_AUTO)

const trial_case sorts_cases[] = {
    {"radix-types", radix_types},
    {"radix-pairs", radix_pairs},
    {"radix-sizes", radix_sizes},
    {"radix-buffers", radix_buffers},
    {"radix-skipped-digits", radix_skipped_digits},
    {"radix-many-keys", radix_many_keys},
    {"bitonic-types", bitonic_types},
    {"bitonic-pairs", bitonic_pairs},
    {"bitonic-sizes", bitonic_sizes},
    {"bitonic-buffers", bitonic_buffers},
    {"bitonic-many-keys", bitonic_many_keys},
    {"auto-sizes", automatic_sizes},
    {NULL, NULL},
};
