/* shoal_sort_records against the reference. */
#include <math.h>
#include <stdlib.h>

#include "library/random_table.h"
#include "library/refusals.h"
#include "sort/records/records.h"

static void check_records(trial test)
{
    random_table table = create_table(test);
    size_t size = table.record_bytes;
    void *expected = gathered(table.records, size, table.order, test.n);
    guarded records = guarded_create(table.records, test.n * size, test.where);
    if (test.limits) {
        shoal_sort_job job = trial_job(&test);
        shoal_row_keys keys = {.count = table.field_count,
                               .flags = test.flags,
                               .fields = table.fields,
                               .records = records.data,
                               .record_bytes = size};
        guarded scratch = trial_scratch(shoal_records_need, (shoal_shape){test.n, size, 0}, &job);
        shoal_cpu_sort_records(records.data, test.n, &keys, &job, as_arena(scratch));
        guarded_destroy(scratch);
    } else {
        assert_int_equal(
            shoal_sort_records(records.data, test.n, size, table.fields, table.field_count,
                               SHOAL_OPTIONS(.flags = test.flags, .threads = test.threads)),
            SHOAL_OK);
    }
    expect_same(&test, "a record", records.data, expected, test.n, size);
    guarded_destroy(records);
    free(expected);
    destroy_table(table);
}

static void random_records(void **state)
{
    (void)state;
    run_trials(check_records);
}

typedef struct player {
    const char *team;
    double score;
    int id;
} player;

static void by_a_string_then_a_falling_number(void **state)
{
    (void)state;
    player players[] = {{"red", NAN, 0}, {NULL, 9, 1},  {"red", -0.0, 2}, {"redder", 7, 3},
                        {"red", 0.0, 4}, {"red", 5, 5}, {"", 1, 6}};
    const int expected[] = {6, 5, 2, 4, 0, 3, 1};
    const shoal_field by[] = {{offsetof(player, team), SHOAL_STRING, 0, 0},
                              {offsetof(player, score), SHOAL_F64, SHOAL_DESCENDING, 0}};
    assert_int_equal(shoal_sort_records(players, 7, sizeof(player), by, 2, NULL), SHOAL_OK);
    for (size_t i = 0; i < COUNT_OF(players); i++)
        assert_int_equal(players[i].id, expected[i]);
}

static uint64_t falling[] = {6, 5, 4, 3, 2, 1};

static shoal_status sort_by(shoal_field field)
{
    return shoal_sort_records(falling, 3, 16, (shoal_field[]){{.type = SHOAL_U8}, field}, 2, NULL);
}

static void bad_arguments(void **state)
{
    (void)state;
    watch_memory(falling, sizeof falling);
    expect_refused(sort_by((shoal_field){9, SHOAL_U64, 0, 0}), "fields[1], of 8 bytes at offset 9");
    expect_refused(sort_by((shoal_field){SIZE_MAX, SHOAL_U16, 0, 0}), "outside");
    expect_refused(sort_by((shoal_field){1, SHOAL_BYTES, 0, SIZE_MAX}), "outside");
    expect_refused(sort_by((shoal_field){0, SHOAL_CHARS, 0, 0}), "fields[1].size is 0");
    expect_refused(sort_by((shoal_field){0, SHOAL_F32, 0, 8}), "fields[1].size is 8");
    expect_refused(sort_by((shoal_field){0, SHOAL_F32, 4, 0}), "fields[1].flags");
    expect_refused(sort_by((shoal_field){0, SHOAL_STRING + 1, 0, 0}), "fields[1].type");
    const shoal_field first = {.type = SHOAL_U64};
    expect_refused(shoal_sort_records(falling, 3, 0, &first, 1, NULL), "record_size");
    expect_refused(shoal_sort_records(falling, 3, 16, &first, 0, NULL), "field_count");
    expect_refused(shoal_sort_records(falling, 3, 16, NULL, 1, NULL), "fields is NULL");
    expect_refused(shoal_sort_records(NULL, 3, 16, &first, 1, NULL), "records is NULL");
    expect_refused(shoal_sort_records(falling, 3, 16, &first, 1,
                                      SHOAL_OPTIONS(.scratch = falling, .scratch_size = 8)),
                   "overlap");
    assert_int_equal(shoal_sort_records(NULL, 0, 16, &first, 1, NULL), SHOAL_OK);
}

static void without_memory(void **state)
{
    (void)state;
    enum { N = 5000, SIZE = 24 };
    const shoal_field first = {.type = SHOAL_F64};
    void *records = random_bytes(N * SIZE, 1);
    watch_memory(records, N * SIZE);
    withhold_memory();
    expect_status_without_memory(shoal_sort_records(records, N, SIZE, &first, 1, NULL),
                                 SHOAL_ERROR_MEMORY);

    shoal_sort_job job = {.threads = 1, .limits = &shoal_default_limits};
    guarded room = trial_scratch(shoal_records_need, (shoal_shape){N, SIZE, 0}, &job);
    withhold_memory();
    expect_status_without_memory(
        shoal_sort_records(records, N, SIZE, &first, 1,
                           SHOAL_OPTIONS(.scratch = room.data, .scratch_size = room.bytes)),
        SHOAL_OK);
    guarded_destroy(room);
    free(records);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_records),
        cmocka_unit_test(by_a_string_then_a_falling_number),
        cmocka_unit_test(bad_arguments),
        cmocka_unit_test(without_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
