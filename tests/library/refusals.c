#include "library/refusals.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "support/testing.h"

static const void *watched;
static void *snapshot;
static size_t watched_bytes;
static bool withholding;

shoal_arena __real_shoal_arena_allocate(size_t bytes);
shoal_arena __wrap_shoal_arena_allocate(size_t bytes);

shoal_arena __wrap_shoal_arena_allocate(size_t bytes)
{
    return withholding ? NO_SCRATCH : __real_shoal_arena_allocate(bytes);
}

void watch_memory(const void *memory, size_t bytes)
{
    free(snapshot);
    snapshot = memcpy(malloc(bytes), memory, bytes);
    watched = memory;
    watched_bytes = bytes;
}

static void expect_untouched_with_message(const char *cause)
{
    if (!strstr(shoal_last_error(), cause))
        fail_msg("the message \"%s\" lacks \"%s\"", shoal_last_error(), cause);
    assert_memory_equal(watched, snapshot, watched_bytes);
}

void expect_refused(shoal_status status, const char *cause)
{
    assert_int_equal(status, SHOAL_ERROR_ARGUMENT);
    expect_untouched_with_message(cause);
}

void withhold_memory(void)
{
    withholding = true;
}

void expect_status_without_memory(shoal_status status, shoal_status expected)
{
    withholding = false;
    assert_int_equal(status, expected);
    if (expected != SHOAL_OK)
        expect_untouched_with_message("no memory");
}
