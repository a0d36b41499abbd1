/* shoal's side of the races. */
#ifndef BENCH_DEVICES_OURS_H
#define BENCH_DEVICES_OURS_H

#include <shoal/shoal.h>

#include "race.h"

/* Throws shoal's message unless the status is SHOAL_OK. */
void need(shoal_status status);

using device_handle = std::unique_ptr<shoal_device, decltype(&shoal_device_release)>;
device_handle open_device(const std::string &selector);

/* Sorts buffers of the device, on a queue of its own. */
std::unique_ptr<contender> our_buffer_sort(shoal_device *device, const work &job,
                                           shoal_algorithm algorithm);

#endif
