/* One case on one device. Whatever fails ends the case at once and releases what it made, so the
 * cases themselves handle no errors. */
#ifndef SHOAL_CONFORMANCE_TRIAL_H
#define SHOAL_CONFORMANCE_TRIAL_H

#include <setjmp.h>

#include "suite.h"

enum {
    THREADS = 64, /* the usual block: each other size costs some devices a compilation */
    TRIAL_DETAIL_BYTES = 4096,
    TRIAL_MOST_HOLDINGS = 16
};

/* Host memory, a buffer, or an array, which is both. */
typedef struct holding {
    char *host;
    shoal_buffer *buffer;
} holding;

typedef struct trial {
    shoal_device *device;
    shoal_program *program;
    shoal_queue *queue;
    size_t width; /* 4 or 8: the bytes in a value, for topics that are built both ways */
    char *detail;
    holding holdings[TRIAL_MOST_HOLDINGS];
    size_t holding_count;
    jmp_buf end;
} trial;

/* The caller sets device, program, width and detail, and zeroes the rest. */
conformance_outcome run_trial(trial *t, void (*run)(trial *t));

__attribute__((noreturn)) void skip(trial *t, const char *reason);
__attribute__((noreturn, format(printf, 2, 3))) void fail_trial(trial *t, const char *format, ...);

#define REQUIRE(t, condition, ...) ((condition) ? (void)0 : fail_trial(t, __VA_ARGS__))

void require_ok(trial *t, shoal_status status);

/* The call was refused, and its message has `phrase`. */
void require_refusal(trial *t, shoal_status status, const char *phrase);

void require_equal(trial *t, const char *name, size_t index, int64_t actual, int64_t expected);

/* For integers of any type. */
#define REQUIRE_ELEMENT(t, array, index, expected)                                                 \
    require_equal(t, #array, index, (int64_t)(array)[index], (int64_t)(expected))

/* Oclgrind is a thousand times slower than a CPU, so the largest cases shrink there. */
bool is_simulator(const trial *t);

/* Zeroed host memory. */
void *new_memory(trial *t, size_t bytes);
shoal_buffer *new_buffer(trial *t, size_t bytes, shoal_memory_kind memory, const void *initial);

/* Zeroed host memory with a buffer behind it, which `launch` keeps equal to it. */
void *new_array(trial *t, size_t count, size_t element_size);

/* An array that holds 0, 1, 2 and so on. */
int32_t *new_counting_array(trial *t, size_t count);

/* The argument for a pointer to, or into, an array. */
shoal_argument at(trial *t, const void *pointer);

/* Copies all arrays to the device, launches, and copies them back. */
void launch(trial *t, const char *kernel, const shoal_launch_size *size,
            const shoal_argument *arguments, size_t count);

#define ONE_THREAD SHOAL_LAUNCH_SIZE(.grid = {1}, .block = {1})
#define BLOCKS(count) SHOAL_LAUNCH_SIZE(.grid = {count}, .block = {THREADS})

/* The same bits for the same index, with no pattern. */
uint64_t scrambled(uint64_t index);

#endif
