/* SHOAL_CHECK=1, which knows what has been written across launches, copies and fills. */
#include <stdio.h>

#include "cpu_device/fixture.h"
#include "support/expect.h"

enum { WORDS = 64, BYTES = 4 * WORDS };

static const char source[] =
    "__global__ void writes(uint *x, uint n) { SHOAL_FOR(i, n) x[i] = i; }\n"
    "__global__ void sums(const uint *x, uint *sum, uint n) { SHOAL_FOR(i, n) *sum += x[i]; }\n";

static fixture cpu;
static FILE *printed;

static shoal_buffer *blank_buffer(shoal_memory_kind memory)
{
    shoal_buffer *buffer = NULL;
    assert_ok(shoal_buffer_create(cpu.device, BYTES, memory, NULL, &buffer));
    return buffer;
}

static void write_first(shoal_buffer *buffer, uint32_t n)
{
    assert_ok(shoal_launch(cpu.queue, cpu.program, "writes", SHOAL_LAUNCH_SIZE(.grid = {1}),
                           SHOAL_ARGUMENTS(buffer, n)));
}

/* What the library prints meanwhile goes to `printed`. */
static shoal_status sum_first(shoal_buffer *buffer, uint32_t n)
{
    const int error = dup(STDERR_FILENO);
    (void)dup2(fileno(printed), STDERR_FILENO);
    shoal_status status =
        shoal_launch(cpu.queue, cpu.program, "sums", SHOAL_LAUNCH_SIZE(.grid = {1}),
                     SHOAL_ARGUMENTS(buffer, cpu.buffer, n));
    uint32_t copy[WORDS];
    if (status == SHOAL_OK && n == 0)
        status = shoal_buffer_read(cpu.queue, buffer, 0, copy, BYTES);
    if (status == SHOAL_OK)
        status = shoal_queue_wait(cpu.queue);
    (void)dup2(error, STDERR_FILENO);
    (void)close(error);
    return status;
}

static void expect_written_until(shoal_buffer *buffer, uint32_t n)
{
    char words[64];
    (void)snprintf(words, sizeof words, "user.cu:2: a read of x[%u], which is uninitialized", n);
    assert_ok(sum_first(buffer, n));
    expect_failure(sum_first(buffer, n + 1), SHOAL_ERROR_DEVICE, words);
}

static size_t times_printed(const char *words)
{
    char text[4096] = "";
    assert_true(pread(fileno(printed), text, sizeof text - 1, 0) >= 0);
    size_t times = 0;
    for (const char *at = text; (at = strstr(at, words)) != NULL; at++)
        times++;
    return times;
}

static void launches_fills_writes_and_copies_are_followed(void **state)
{
    (void)state;
    shoal_buffer *x = blank_buffer(SHOAL_MEMORY_DEVICE);
    shoal_buffer *y = blank_buffer(SHOAL_MEMORY_DEVICE);
    write_first(x, 10);
    expect_written_until(x, 10);
    assert_int_equal(cpu.words[1], 0);
    assert_ok(shoal_buffer_fill(cpu.queue, x, 40, 0, 8));
    expect_written_until(x, 12);
    const uint32_t looks_blank = 0x7FFBA9D3;
    assert_ok(shoal_buffer_write(cpu.queue, x, 48, &looks_blank, 4));
    expect_written_until(x, 13);
    write_first(y, WORDS);
    assert_ok(shoal_buffer_copy(cpu.queue, y, 8, x, 0, 80));
    expect_written_until(y, 15);
    assert_int_equal(times_printed("user.cu:2: error: a read of x["), 1);
    shoal_buffer_release(x);
    shoal_buffer_release(y);
}

static void the_hosts_own_writes_count(void **state)
{
    (void)state;
    shoal_buffer *x = blank_buffer(SHOAL_MEMORY_SHARED);
    memset(shoal_buffer_host(x), 0, 20);
    expect_written_until(x, 5);
    shoal_buffer_release(x);
}

static void reading_back_a_gap_gets_a_note(void **state)
{
    (void)state;
    shoal_buffer *x = blank_buffer(SHOAL_MEMORY_DEVICE);
    write_first(x, 60);
    assert_ok(sum_first(x, 0));
    assert_ok(sum_first(x, 0));
    assert_int_equal(
        times_printed("user.cu:1: note: the host reads elements that were never written, first "
                      "x[60..63]\n"),
        1);
    shoal_buffer_release(x);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(launches_fills_writes_and_copies_are_followed),
        cmocka_unit_test(the_hosts_own_writes_count),
        cmocka_unit_test(reading_back_a_gap_gets_a_note),
    };
    printed = tmpfile();
    if (!printed || setenv("SHOAL_CHECK", "1", 1) != 0)
        return 1;
    cpu = open_fixture(source);
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    close_fixture(&cpu);
    (void)fclose(printed);
    return failures;
}
