/* The devices of shoal bench. Functions that return an int return an exit code. */
#ifndef SHOAL_CLI_BENCH_DEVICE_H
#define SHOAL_CLI_BENCH_DEVICE_H

#include "bench_measure.h"

enum { BENCH_MAX_DEVICES = 64 };

typedef struct bench_devices {
    bench_device items[BENCH_MAX_DEVICES];
    size_t count;
} bench_devices;

/* `selectors` is a list, which is cut up in place, or "all" for every device that can sort. Close
 * the devices even after a failure. */
int bench_open_devices(char *selectors, bench_devices *devices);
void bench_close_devices(bench_devices *devices);

/* Sends the keys to the device, sorts them there and fetches them, and adds the seconds of those
 * steps to the kernel and transfer times. */
shoal_status bench_sort_in_steps(const bench_device *device, void *keys, size_t n, shoal_type type,
                                 const shoal_options *options, bench_times *seconds);

#endif
