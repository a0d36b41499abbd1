/* Tuning a device's sorts. */
#ifndef SHOAL_TUNE_SORTS_H
#define SHOAL_TUNE_SORTS_H

#include <shoal/tune.h>

/* A GPU that loses to the CPU with fewer keys may yet win with more. */
enum { SHOAL_GPU_TUNING_KEYS = 1 << 24 };

/* The arguments have been checked, and `n` is not 0. */
shoal_status shoal_tune_device_sorts(shoal_device *device, shoal_type type, size_t value_size,
                                     size_t n, const shoal_tune_options *options,
                                     shoal_tune_sort_report **report);

#endif
