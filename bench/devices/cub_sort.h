/* CUB's DeviceRadixSort. */
#ifndef BENCH_DEVICES_CUB_SORT_H
#define BENCH_DEVICES_CUB_SORT_H

#include "race.h"

/* For u32 keys, on CUDA's device of this number. */
std::unique_ptr<contender> cub_sort(int device, const work &job);

#endif
