/* oneDPL's sort, in a library of its own because only Intel's compiler can build it. */
#ifndef BENCH_DEVICES_ONEDPL_H
#define BENCH_DEVICES_ONEDPL_H

#include "race.h"

/* For `n` floats on this cl_device_id. Empty if SYCL doesn't support the device. */
std::unique_ptr<contender> onedpl_sort(void *device_id, size_t n);

#endif
