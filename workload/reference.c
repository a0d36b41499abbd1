#include "workload/reference.h"

#include "workload/half.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define ORDER_FLAGS (SHOAL_DESCENDING | SHOAL_NAN_FIRST)

/* qsort passes no context, so each combination of flags needs a function of its own. */
#define DEFINE_WITH_FLAGS(name, flags)                                                             \
    static int compare_##name##_##flags(const void *left, const void *right)                       \
    {                                                                                              \
        return compare_##name(left, right, flags);                                                 \
    }

#define DEFINE_COMPARATORS(name, stored_type, value_of, is_nan)                                    \
    static inline int compare_##name(const void *left, const void *right, uint32_t flags)          \
    {                                                                                              \
        stored_type a;                                                                             \
        stored_type b;                                                                             \
        memcpy(&a, left, sizeof a);                                                                \
        memcpy(&b, right, sizeof b);                                                               \
        int a_is_nan = is_nan(value_of(a)) != 0;                                                   \
        int b_is_nan = is_nan(value_of(b)) != 0;                                                   \
        if (a_is_nan || b_is_nan)                                                                  \
            return (flags & SHOAL_NAN_FIRST) ? b_is_nan - a_is_nan : a_is_nan - b_is_nan;          \
        int ascending = (value_of(b) < value_of(a)) - (value_of(a) < value_of(b));                 \
        return (flags & SHOAL_DESCENDING) ? -ascending : ascending;                                \
    }                                                                                              \
    DEFINE_WITH_FLAGS(name, 0)                                                                     \
    DEFINE_WITH_FLAGS(name, 1)                                                                     \
    DEFINE_WITH_FLAGS(name, 2)                                                                     \
    DEFINE_WITH_FLAGS(name, 3)

#define COMPARATORS(name)                                                                          \
    compare_##name##_0, compare_##name##_1, compare_##name##_2, compare_##name##_3
#define ITSELF(key) (key)
#define NEVER(value) 0

DEFINE_COMPARATORS(u8, uint8_t, ITSELF, NEVER)
DEFINE_COMPARATORS(i8, int8_t, ITSELF, NEVER)
DEFINE_COMPARATORS(u16, uint16_t, ITSELF, NEVER)
DEFINE_COMPARATORS(i16, int16_t, ITSELF, NEVER)
DEFINE_COMPARATORS(u32, uint32_t, ITSELF, NEVER)
DEFINE_COMPARATORS(i32, int32_t, ITSELF, NEVER)
DEFINE_COMPARATORS(u64, uint64_t, ITSELF, NEVER)
DEFINE_COMPARATORS(i64, int64_t, ITSELF, NEVER)
DEFINE_COMPARATORS(f16, uint16_t, workload_widen_f16, isnan)
DEFINE_COMPARATORS(bf16, uint16_t, workload_widen_bf16, isnan)
DEFINE_COMPARATORS(f32, float, ITSELF, isnan)
DEFINE_COMPARATORS(f64, double, ITSELF, isnan)

static const struct {
    size_t size;
    workload_comparator *compare[ORDER_FLAGS + 1];
} types[] = {
    [SHOAL_U8] = {1, {COMPARATORS(u8)}},   [SHOAL_I8] = {1, {COMPARATORS(i8)}},
    [SHOAL_U16] = {2, {COMPARATORS(u16)}}, [SHOAL_I16] = {2, {COMPARATORS(i16)}},
    [SHOAL_U32] = {4, {COMPARATORS(u32)}}, [SHOAL_I32] = {4, {COMPARATORS(i32)}},
    [SHOAL_U64] = {8, {COMPARATORS(u64)}}, [SHOAL_I64] = {8, {COMPARATORS(i64)}},
    [SHOAL_F16] = {2, {COMPARATORS(f16)}}, [SHOAL_BF16] = {2, {COMPARATORS(bf16)}},
    [SHOAL_F32] = {4, {COMPARATORS(f32)}}, [SHOAL_F64] = {8, {COMPARATORS(f64)}},
};

workload_comparator *workload_comparator_for(shoal_type type, uint32_t flags)
{
    return types[type].compare[flags & ORDER_FLAGS];
}

typedef struct entry {
    unsigned char key[sizeof(uint64_t)];
    size_t index;
} entry;

/* `spare` has room for n / 2 entries. */
static void merge_sort(entry *entries, size_t n, entry *spare, workload_comparator *compare)
{
    if (n < 2)
        return;
    size_t half = n / 2;
    merge_sort(entries, half, spare, compare);
    merge_sort(entries + half, n - half, spare, compare);
    memcpy(spare, entries, half * sizeof *spare);
    size_t left = 0;
    size_t right = half;
    for (size_t out = 0; left < half; out++) {
        if (right < n && compare(entries[right].key, spare[left].key) < 0)
            entries[out] = entries[right++];
        else
            entries[out] = spare[left++];
    }
}

/* The caller frees the result, which is NULL when memory ran out. */
static entry *sorted_entries(const unsigned char *keys, size_t n, shoal_type type, uint32_t flags)
{
    entry *entries = n < SIZE_MAX / 2 ? calloc(n + n / 2 + 1, sizeof *entries) : NULL;
    if (entries == NULL)
        return NULL;
    size_t size = types[type].size;
    for (size_t i = 0; i < n; i++) {
        memcpy(entries[i].key, keys + i * size, size);
        entries[i].index = i;
    }
    merge_sort(entries, n, entries + n, workload_comparator_for(type, flags));
    return entries;
}

bool workload_reference_sort(void *keys, size_t n, shoal_type type, uint32_t flags)
{
    entry *entries = sorted_entries(keys, n, type, flags);
    if (entries == NULL)
        return false;
    size_t size = types[type].size;
    for (size_t i = 0; i < n; i++)
        memcpy((unsigned char *)keys + i * size, entries[i].key, size);
    free(entries);
    return true;
}

bool workload_reference_argsort(const void *keys, size_t n, shoal_type type, uint32_t flags,
                                size_t *indices)
{
    entry *entries = sorted_entries(keys, n, type, flags);
    if (entries == NULL)
        return false;
    for (size_t i = 0; i < n; i++)
        indices[i] = entries[i].index;
    free(entries);
    return true;
}
