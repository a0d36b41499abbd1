/* Where "auto" sorts host memory. */
#ifndef SHOAL_DEVICE_SORT_CHOICE_H
#define SHOAL_DEVICE_SORT_CHOICE_H

#include "device_sort/task.h"

/* Whether the device would finish sooner than the CPU, with the transfers both ways. */
bool shoal_beats_cpu(shoal_device *device, const shoal_sort_task *task);

#endif
