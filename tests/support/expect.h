/* Assertions on statuses and their messages. */
#ifndef TESTS_SUPPORT_EXPECT_H
#define TESTS_SUPPORT_EXPECT_H

#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include <shoal/shoal.h>

#include "support/testing.h"

static inline void expect_status_at(shoal_status found, shoal_status expected, const char *words,
                                    const char *file, int line)
{
    if (found == expected && strstr(shoal_last_error(), words))
        return;
    print_error("expected status %d and \"%s\", but got %d and \"%s\"\n", expected, words, found,
                shoal_last_error());
    _fail(file, line);
}

#define expect_ok(call) expect_status_at(call, SHOAL_OK, "", __FILE__, __LINE__)
#define expect_failure(call, status, words)                                                        \
    expect_status_at(call, status, words, __FILE__, __LINE__)
#define expect_refusal(call, words) expect_failure(call, SHOAL_ERROR_ARGUMENT, words)

/* Runs `body` in a child, where a failed assertion aborts instead of going on to the next test. */
static inline pid_t start_child(void (*body)(void *context), void *context)
{
    enum { HANG_SECONDS = 300 };
    pid_t child = fork();
    assert_true(child >= 0);
    if (child == 0) {
        alarm(HANG_SECONDS);
        setenv("CMOCKA_TEST_ABORT", "1", 1);
        body(context);
        _exit(0);
    }
    return child;
}

static inline void expect_child_to_pass(pid_t child)
{
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

static inline void expect_in_child(void (*body)(void *context), void *context)
{
    expect_child_to_pass(start_child(body, context));
}

#endif
