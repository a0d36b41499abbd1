#include "trial.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static conformance_outcome attempt(trial *t, void (*run)(trial *t))
{
    switch (setjmp(t->end)) {
    case CONFORMANCE_FAILED: return CONFORMANCE_FAILED;
    case CONFORMANCE_SKIPPED: return CONFORMANCE_SKIPPED;
    default: break;
    }
    require_ok(t, shoal_queue_create(t->device, &t->queue));
    run(t);
    return CONFORMANCE_PASSED;
}

conformance_outcome run_trial(trial *t, void (*run)(trial *t))
{
    const conformance_outcome outcome = attempt(t, run);
    shoal_queue_release(t->queue);
    for (size_t i = 0; i < t->holding_count; i++) {
        shoal_buffer_release(t->holdings[i].buffer);
        free(t->holdings[i].host);
    }
    return outcome;
}

void skip(trial *t, const char *reason)
{
    (void)snprintf(t->detail, TRIAL_DETAIL_BYTES, "%s", reason);
    longjmp(t->end, CONFORMANCE_SKIPPED);
}

void fail_trial(trial *t, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(t->detail, TRIAL_DETAIL_BYTES, format, arguments);
    va_end(arguments);
    longjmp(t->end, CONFORMANCE_FAILED);
}

void require_ok(trial *t, shoal_status status)
{
    REQUIRE(t, status == SHOAL_OK, "%s", shoal_last_error());
}

void require_refusal(trial *t, shoal_status status, const char *phrase)
{
    REQUIRE(t, status != SHOAL_OK, "a call that should fail with '%s' succeeded", phrase);
    REQUIRE(t, strstr(shoal_last_error(), phrase) != NULL, "'%s' is missing from the message: %s",
            phrase, shoal_last_error());
}

void require_equal(trial *t, const char *name, size_t index, int64_t actual, int64_t expected)
{
    REQUIRE(t, actual == expected, "%s[%zu] is %" PRId64 ", not %" PRId64, name, index, actual,
            expected);
}

bool is_simulator(const trial *t)
{
    return strstr(shoal_device_describe(t->device)->name, "Oclgrind") != NULL;
}

static holding *new_holding(trial *t)
{
    REQUIRE(t, t->holding_count < TRIAL_MOST_HOLDINGS, "the case holds too many arrays");
    return &t->holdings[t->holding_count++];
}

void *new_memory(trial *t, size_t bytes)
{
    holding *held = new_holding(t);
    held->host = calloc(bytes, 1);
    REQUIRE(t, held->host != NULL, "out of memory");
    return held->host;
}

shoal_buffer *new_buffer(trial *t, size_t bytes, shoal_memory_kind memory, const void *initial)
{
    holding *held = new_holding(t);
    require_ok(t, shoal_buffer_create(t->device, bytes, memory, initial, &held->buffer));
    return held->buffer;
}

void *new_array(trial *t, size_t count, size_t element_size)
{
    void *host = new_memory(t, count * element_size);
    require_ok(t, shoal_buffer_create(t->device, count * element_size, SHOAL_MEMORY_DEVICE, NULL,
                                      &t->holdings[t->holding_count - 1].buffer));
    return host;
}

int32_t *new_counting_array(trial *t, size_t count)
{
    int32_t *array = new_array(t, count, sizeof *array);
    for (size_t i = 0; i < count; i++)
        array[i] = (int32_t)i;
    return array;
}

/* 0 for a holding that is no array. */
static size_t array_bytes(const holding *held)
{
    return held->host != NULL && held->buffer != NULL ? shoal_buffer_size(held->buffer) : 0;
}

shoal_argument at(trial *t, const void *pointer)
{
    for (const holding *held = t->holdings; held < t->holdings + t->holding_count; held++) {
        shoal_argument argument = shoal_buffer_argument(held->buffer);
        argument.offset = (uintptr_t)pointer - (uintptr_t)held->host;
        if (argument.offset < array_bytes(held))
            return argument;
    }
    fail_trial(t, "the case passes a pointer to no array");
}

void launch(trial *t, const char *kernel, const shoal_launch_size *size,
            const shoal_argument *arguments, size_t count)
{
    const holding *end = t->holdings + t->holding_count;
    for (const holding *held = t->holdings; held < end; held++) {
        if (array_bytes(held) > 0)
            require_ok(
                t, shoal_buffer_write(t->queue, held->buffer, 0, held->host, array_bytes(held)));
    }
    require_ok(t, shoal_launch(t->queue, t->program, kernel, size, arguments, count));
    for (const holding *held = t->holdings; held < end; held++) {
        if (array_bytes(held) > 0)
            require_ok(t,
                       shoal_buffer_read(t->queue, held->buffer, 0, held->host, array_bytes(held)));
    }
    require_ok(t, shoal_queue_wait(t->queue));
}

uint64_t scrambled(uint64_t index)
{
    const uint64_t product = (index + 1) * 0x9E3779B97F4A7C15U;
    const uint64_t mixed = (product ^ (product >> 32)) * 0xD6E8FEB86659FD93U;
    return mixed ^ (mixed >> 32);
}
