#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>

#include "fixture.h"
#include "io/memory.h"

static uintptr_t end_of_mapping(const void *address)
{
    FILE *maps = fopen("/proc/self/maps", "r");
    assert_non_null(maps);
    char *line = NULL;
    size_t room = 0;
    uintptr_t end = 0;
    while (end <= (uintptr_t)address && getline(&line, &room, maps) > 0)
        end = strtoull(strchr(line, '-') + 1, NULL, 16);
    free(line);
    assert_int_equal(fclose(maps), 0);
    return end;
}

/* The system resizes a block without a copy only if it is one mapping. */
static void advice_leaves_a_block_in_one_mapping(void **state)
{
    (void)state;
    if (INSTRUMENTED)
        skip(); /* the allocator is another */
    io_keep_memory_tight();
    io_error error;
    for (size_t size = 6 << 20; size < (6 << 20) + 8192; size += 1020) {
        char *block = io_resize(NULL, size, 1, "block", &error);
        assert_non_null(block);
        assert_true(end_of_mapping(block) >= (uintptr_t)block + malloc_usable_size(block));
        free(block);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(advice_leaves_a_block_in_one_mapping)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
