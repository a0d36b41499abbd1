/* What the libFuzzer targets share. */
#ifndef SHOAL_TESTS_FUZZ_FUZZ_H
#define SHOAL_TESTS_FUZZ_FUZZ_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static inline void stop_unless(int holds, const char *condition, int line)
{
    if (!holds) {
        (void)fprintf(stderr, "line %d: this is false: %s\n", line, condition);
        abort();
    }
}

#define REQUIRE(condition) stop_unless(condition, #condition, __LINE__)

#endif
