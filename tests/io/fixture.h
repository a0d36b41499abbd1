/* cmocka, and a pipe to pass bytes to and from io/. */
#ifndef SHOAL_TESTS_IO_FIXTURE_H
#define SHOAL_TESTS_IO_FIXTURE_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <unistd.h>

#include <cmocka.h>

#include "io/input.h"

/* What is written must fit the pipe's buffer, since nothing reads until the writer is done. */
typedef struct test_pipe {
    int ends[2];
    char read_path[32];
    char write_path[32];
} test_pipe;

static inline void open_pipe(test_pipe *channel)
{
    assert_int_equal(pipe(channel->ends), 0);
    (void)snprintf(channel->read_path, sizeof channel->read_path, "/dev/fd/%d", channel->ends[0]);
    (void)snprintf(channel->write_path, sizeof channel->write_path, "/dev/fd/%d", channel->ends[1]);
}

/* Hands what was written over to `input`, and closes the pipe's own ends. */
static inline void read_pipe(test_pipe *channel, io_input *input)
{
    io_error error;
    assert_int_equal(close(channel->ends[1]), 0);
    assert_true(io_input_open(input, channel->read_path, &error));
    assert_int_equal(close(channel->ends[0]), 0);
}

static inline void open_bytes(test_pipe *channel, const void *bytes, size_t size, io_input *input)
{
    open_pipe(channel);
    assert_int_equal(write(channel->ends[1], bytes, size), size);
    read_pipe(channel, input);
}

#endif
