#include "tune/outputs.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/arithmetic.h"
#include "base/status.h"
#include "device/cpu/cpu.h"

static size_t size_of(const shoal_outputs *outputs, size_t index)
{
    return shoal_buffer_size(outputs->buffers[index].buffer);
}

static shoal_status read_buffer(const shoal_outputs *outputs, size_t index, char *bytes)
{
    RETURN_IF_FAILED(shoal_buffer_read(outputs->queue, outputs->buffers[index].buffer, 0, bytes,
                                       size_of(outputs, index)));
    return shoal_queue_wait(outputs->queue);
}

static shoal_status read_all(const shoal_outputs *outputs, char *bytes)
{
    for (size_t i = 0; i < outputs->count; bytes += size_of(outputs, i++))
        RETURN_IF_FAILED(read_buffer(outputs, i, bytes));
    return SHOAL_OK;
}

shoal_status shoal_keep_outputs(shoal_outputs *outputs)
{
    size_t total = 1;
    size_t largest = 1;
    for (size_t i = 0; i < outputs->count; i++) {
        total += size_of(outputs, i);
        largest = max_size(largest, size_of(outputs, i));
    }
    outputs->initial = malloc(total);
    outputs->reference = malloc(total);
    outputs->actual = malloc(largest);
    if (!outputs->initial || !outputs->reference || !outputs->actual)
        return shoal_fail(SHOAL_ERROR_MEMORY, "no memory for copies of %zu bytes of buffers",
                          total - 1);
    return read_all(outputs, outputs->initial);
}

void shoal_free_outputs(shoal_outputs *outputs)
{
    free(outputs->initial);
    free(outputs->reference);
    free(outputs->actual);
}

/* On the CPU, queueing the copy takes memory, whose lack must not cost the caller its data. */
static shoal_status write_buffer(const shoal_outputs *outputs, size_t index, const char *bytes)
{
    shoal_buffer *buffer = outputs->buffers[index].buffer;
    shoal_status status = shoal_buffer_write(outputs->queue, buffer, 0, bytes, buffer->size);
    if (status != SHOAL_ERROR_MEMORY || buffer->device->info.backend != SHOAL_BACKEND_CPU)
        return status != SHOAL_OK ? status : shoal_queue_wait(outputs->queue);
    status = shoal_queue_wait(outputs->queue);
    memcpy(shoal_cpu_address(buffer, 0), bytes, buffer->size);
    return status;
}

shoal_status shoal_restore_outputs(const shoal_outputs *outputs)
{
    const char *bytes = outputs->initial;
    for (size_t i = 0; i < outputs->count; bytes += size_of(outputs, i++))
        RETURN_IF_FAILED(write_buffer(outputs, i, bytes));
    return SHOAL_OK;
}

static double load_real(const char *bytes, shoal_type type)
{
    float narrow = 0;
    double wide = 0;
    if (type == SHOAL_F32)
        memcpy(&narrow, bytes, sizeof narrow);
    else
        memcpy(&wide, bytes, sizeof wide);
    return type == SHOAL_F32 ? narrow : wide;
}

static bool is_close(double actual, double expected, double tolerance)
{
    if (!isfinite(actual) || !isfinite(expected))
        return actual == expected || (isnan(actual) && isnan(expected));
    return fabs(actual - expected) <= tolerance * (fabs(expected) > 1 ? fabs(expected) : 1);
}

/* False, with the reason set, if an element of `actual` differs. */
static bool agree(shoal_outputs *outputs, size_t index, const char *expected)
{
    size_t size = size_of(outputs, index);
    if (memcmp(outputs->actual, expected, size) == 0)
        return true;
    shoal_type type = outputs->buffers[index].type;
    size_t step = max_size(shoal_type_size(type), 1);
    for (size_t at = 0; at < size; at += step) {
        size_t bytes = min_size(step, size - at);
        if (memcmp(outputs->actual + at, expected + at, bytes) == 0)
            continue;
        bool is_real = (type == SHOAL_F32 || type == SHOAL_F64) && bytes == step;
        if (is_real && is_close(load_real(outputs->actual + at, type),
                                load_real(expected + at, type), outputs->tolerance))
            continue;
        (void)snprintf(outputs->reason, sizeof outputs->reason,
                       "element %zu of buffer %zu differs from the reference's%s", at / step, index,
                       is_real ? " by more than the tolerance" : "");
        return false;
    }
    return true;
}

shoal_status shoal_compare_outputs(shoal_outputs *outputs, shoal_trial *trial)
{
    if (!outputs->has_reference) {
        outputs->has_reference = true;
        return read_all(outputs, outputs->reference);
    }
    const char *expected = outputs->reference;
    for (size_t i = 0; i < outputs->count; expected += size_of(outputs, i++)) {
        if (outputs->buffers[i].flags & SHOAL_TUNE_BUFFER_IGNORED)
            continue;
        RETURN_IF_FAILED(read_buffer(outputs, i, outputs->actual));
        if (!agree(outputs, i, expected)) {
            trial->verdict = SHOAL_VERDICT_DIFFERS;
            trial->reason = outputs->reason;
            break;
        }
    }
    return SHOAL_OK;
}
