#include "bench_device.h"

#include <string.h>

#include "diagnostics.h"

static int add_device(const char *selector, bench_devices *devices)
{
    if (devices->count == BENCH_MAX_DEVICES)
        return fail_usage("--device takes at most %d devices", BENCH_MAX_DEVICES);
    bench_device *device = &devices->items[devices->count++];
    *device = (bench_device){.selector = selector};
    shoal_status status = shoal_device_open(selector, &device->handle);
    /* "auto" chooses anew for each call. */
    if (status == SHOAL_OK && strcmp(selector, "auto") != 0) {
        const shoal_device_info *info = shoal_device_describe(device->handle);
        device->selector = info->selector;
        if (info->backend != SHOAL_BACKEND_CPU)
            status = shoal_queue_create(device->handle, &device->queue);
    }
    return exit_code_of(status);
}

static int add_all_devices(bench_devices *devices)
{
    int code = EXIT_DONE;
    for (size_t i = 0; i < shoal_device_count() && code == EXIT_DONE; i++) {
        const shoal_device_info *info = shoal_device_at(i);
        if (info->backend == SHOAL_BACKEND_CPU || shoal_backend_status(info->backend) == SHOAL_OK)
            code = add_device(info->selector, devices);
        else
            (void)fail(EXIT_DONE, "leaving out %s: %s", info->selector, shoal_last_error());
    }
    return code;
}

int bench_open_devices(char *selectors, bench_devices *devices)
{
    devices->count = 0;
    if (strcmp(selectors, "all") == 0)
        return add_all_devices(devices);
    int code = EXIT_DONE;
    while (selectors != NULL && code == EXIT_DONE)
        code = add_device(strsep(&selectors, ","), devices);
    return code;
}

void bench_close_devices(bench_devices *devices)
{
    for (size_t i = 0; i < devices->count; i++) {
        shoal_queue_release(devices->items[i].queue);
        shoal_device_release(devices->items[i].handle);
    }
}

enum step { WRITE, SORT, READ, STEPS };

typedef struct round_trip {
    shoal_queue *queue;
    shoal_buffer *buffer;
    void *keys;
    size_t n;
    shoal_type type;
    const shoal_options *options;
} round_trip;

static shoal_status queue_step(const round_trip *trip, enum step step)
{
    const size_t bytes = shoal_buffer_size(trip->buffer);
    switch (step) {
    case WRITE: return shoal_buffer_write(trip->queue, trip->buffer, 0, trip->keys, bytes);
    case SORT:
        return shoal_buffer_sort(trip->queue, trip->buffer, 0, trip->n, trip->type, trip->options);
    default: return shoal_buffer_read(trip->queue, trip->buffer, 0, trip->keys, bytes);
    }
}

static shoal_status time_step(const round_trip *trip, enum step step, double *total)
{
    shoal_mark *start = NULL, *end = NULL;
    double seconds = 0;
    shoal_status status = shoal_queue_mark(trip->queue, &start);
    if (status == SHOAL_OK)
        status = queue_step(trip, step);
    if (status == SHOAL_OK)
        status = shoal_queue_mark(trip->queue, &end);
    const shoal_status waited = shoal_queue_wait(trip->queue);
    if (status == SHOAL_OK)
        status = waited == SHOAL_OK ? shoal_mark_seconds(start, end, &seconds) : waited;
    *total += seconds;
    shoal_mark_release(start);
    shoal_mark_release(end);
    return status;
}

shoal_status bench_sort_in_steps(const bench_device *device, void *keys, size_t n, shoal_type type,
                                 const shoal_options *options, bench_times *seconds)
{
    round_trip trip = {device->queue, NULL, keys, n, type, options};
    /* Filled at once, so that no transfer pays for the first touch of its pages. */
    shoal_status status = shoal_buffer_create(device->handle, n * shoal_type_size(type),
                                              SHOAL_MEMORY_DEVICE, keys, &trip.buffer);
    for (enum step step = WRITE; step < STEPS && status == SHOAL_OK; step++)
        status = time_step(&trip, step, step == SORT ? &seconds->kernel : &seconds->transfer);
    shoal_buffer_release(trip.buffer);
    return status;
}
