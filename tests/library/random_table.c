#include "library/random_table.h"

#include <stdlib.h>
#include <string.h>

#include "workload/reference.h"

enum { LONGEST_TEXT = 300 };

void *random_bytes(size_t count, uint64_t seed)
{
    void *bytes = malloc(count + sizeof(uint64_t));
    workload_generate(bytes, count / sizeof(uint64_t) + 1, SHOAL_U64, WORKLOAD_RANDOM_BITS, seed);
    return bytes;
}

void *gathered(const void *items, size_t item_bytes, const size_t *order, size_t n)
{
    char *result = malloc(n * item_bytes + 1);
    for (size_t i = 0; i < n; i++)
        memcpy(result + i * item_bytes, (const char *)items + order[i] * item_bytes, item_bytes);
    return result;
}

size_t random_item_size(void)
{
    static const size_t sizes[] = {1,  2,  3,  4,  4,  4,  5,  7,   8,  8,
                                   12, 16, 20, 24, 32, 33, 40, 137, 300};
    return sizes[random_size(COUNT_OF(sizes))];
}

void run_trials(void (*check)(trial test))
{
    FOR_EACH_TYPE (type) {
        for (size_t n = 0; n <= 70; n++)
            check(random_trial(type, n));
        for (unsigned round = 0; round < 4 * TWIST_COUNT; round++) {
            trial test = random_trial(type, random_size(round % 4 == 2 ? 9000 : 1200));
            test.awkwardness = (twist)(round % TWIST_COUNT);
            test.limits = round % 4 ? &low_limits : NULL;
            check(test);
        }
        if (!INSTRUMENTED || type >= SHOAL_F32)
            check(random_trial(type, 70000 + random_size(30000)));
    }
}

static char *key_of(const random_table *table, size_t row, size_t field)
{
    return table->records + row * table->record_bytes + table->fields[field].offset;
}

static char *string_at(const char *key)
{
    char *string;
    memcpy((void *)&string, key, sizeof string);
    return string;
}

/* A key before the last repeats often, or the later ones would never decide. */
static void fill_numbers(const random_table *table, size_t field, uint64_t *random)
{
    size_t n = table->test.n;
    size_t size = table->key_bytes[field];
    trial source = field == 0 ? table->test : random_trial(table->fields[field].type, n);
    char *keys = trial_input(&source);
    bool repeats = field + 1 < table->field_count && random_below(random, 4) > 0;
    size_t distinct =
        1 + random_below(random, min_size(random_below(random, 2) ? 3 : n, n / 3) + 1);
    for (size_t row = 0; row < n; row++)
        memcpy(key_of(table, row, field),
               keys + (repeats ? random_below(random, distinct) : row) * size, size);
    free(keys);
}

/* Copies of one text that are changed or cut short in a few places, from some point on. */
static void fill_texts(const random_table *table, size_t field, uint64_t *random)
{
    static const char letters[] = {0, 0, 1, 'a', 'b', (char)0x80, (char)0xFF};
    bool is_pointer = table->fields[field].type == SHOAL_STRING;
    size_t length = is_pointer
                        ? 1 + random_below(random, random_below(random, 4) ? 20 : LONGEST_TEXT)
                        : table->key_bytes[field];
    size_t common = random_below(random, 2) ? random_below(random, length) : 0;
    size_t most_changes = 1 + random_below(random, 6);
    bool has_nulls = random_below(random, 2);
    for (size_t row = 0; row < table->test.n; row++) {
        char text[LONGEST_TEXT];
        memset(text, 'a', length);
        for (size_t changes = random_below(random, most_changes + 1); changes > 0; changes--)
            text[common + random_below(random, length - common)] =
                letters[random_below(random, sizeof letters)];
        if (is_pointer) {
            char *string = has_nulls && random_below(random, 8) == 0 ? NULL : strndup(text, length);
            memcpy(text, (void *)&string, sizeof string);
        }
        memcpy(key_of(table, row, field), text, table->key_bytes[field]);
    }
}

static int compare_keys(const char *left, const char *right, shoal_field field)
{
    if (shoal_type_size(field.type))
        return workload_comparator_for(field.type, field.flags)(left, right);
    if (field.type == SHOAL_STRING) {
        left = string_at(left);
        right = string_at(right);
        if (!left || !right)
            return (!left - !right) * (field.flags & SHOAL_NAN_FIRST ? -1 : 1);
    }
    int result = field.type == SHOAL_STRING  ? strcmp(left, right)
                 : field.type == SHOAL_CHARS ? strncmp(left, right, field.size)
                                             : memcmp(left, right, field.size);
    return field.flags & SHOAL_DESCENDING ? -result : result;
}

static int compare_rows(const void *left, const void *right, void *context)
{
    const random_table *table = context;
    size_t a = *(const size_t *)left;
    size_t b = *(const size_t *)right;
    for (size_t i = 0; i < table->field_count; i++) {
        shoal_field field = table->fields[i];
        field.flags ^= table->test.flags;
        int result = compare_keys(key_of(table, a, i), key_of(table, b, i), field);
        if (result != 0)
            return result;
    }
    return (a > b) - (a < b);
}

static void find_order(random_table *table)
{
    for (size_t row = 0; row < table->test.n; row++)
        table->order[row] = row;
    qsort_r(table->order, table->test.n, sizeof *table->order, compare_rows, table);
}

static void lay_out_fields(random_table *table, uint64_t *random)
{
    table->field_count = random_below(random, 3) ? 1 + random_below(random, MOST_FIELDS) : 1;
    for (size_t i = 0; i < table->field_count; i++) {
        shoal_field field = {.offset = table->record_bytes + random_below(random, 2) * 3,
                             .flags = (uint32_t)random_below(random, 4)};
        if (random_below(random, 3) == 0)
            field.type = (shoal_type)(SHOAL_CHARS + random_below(random, 3));
        else
            field.type =
                i == 0 ? table->test.type : (shoal_type)(1 + random_below(random, SHOAL_F64));
        if (field.type == SHOAL_CHARS || field.type == SHOAL_BYTES)
            field.size = 1 + random_below(random, random_below(random, 8) ? 20 : LONGEST_TEXT);
        table->key_bytes[i] =
            field.type == SHOAL_STRING ? sizeof(char *) : field.size + shoal_type_size(field.type);
        table->record_bytes = field.offset + table->key_bytes[i];
        table->fields[i] = field;
    }
    table->record_bytes += random_below(random, 3) ? random_item_size() : 0;
}

/* Puts the rows in order, and then, unless they are to stay so, reverses them or swaps two. */
static void arrange_rows(random_table *table, uint64_t *random)
{
    size_t n = table->test.n;
    size_t step = random_below(random, 2) ? 1 : n;
    for (size_t i = step == 1 ? 0 : random_below(random, n / 2 + 1);
         table->test.arranged != IN_ORDER && i < n / 2; i += step) {
        size_t row = table->order[i];
        table->order[i] = table->order[n - 1 - i];
        table->order[n - 1 - i] = row;
    }
    char *arranged = gathered(table->records, table->record_bytes, table->order, n);
    free(table->records);
    table->records = arranged;
    find_order(table);
}

random_table create_table(trial test)
{
    uint64_t random = ~test.seed;
    random_table table = {.test = test, .order = malloc(test.n * sizeof(size_t) + 1)};
    lay_out_fields(&table, &random);
    table.records = random_bytes(test.n * table.record_bytes, test.seed);
    for (size_t i = 0; i < table.field_count; i++)
        (shoal_type_size(table.fields[i].type) ? fill_numbers : fill_texts)(&table, i, &random);
    find_order(&table);
    if (test.arranged != AS_MADE)
        arrange_rows(&table, &random);
    return table;
}

void destroy_table(random_table table)
{
    for (size_t i = 0; i < table.field_count; i++)
        for (size_t row = 0; table.fields[i].type == SHOAL_STRING && row < table.test.n; row++)
            free(string_at(key_of(&table, row, i)));
    free(table.records);
    free(table.order);
}
