/* What a sort is asked to do, wherever its arrays lie. */
#ifndef SHOAL_DEVICE_SORT_TASK_H
#define SHOAL_DEVICE_SORT_TASK_H

#include <shoal/device.h>
#include <shoal/scratch.h>

/* The arguments have been checked. */
typedef struct shoal_sort_task {
    shoal_operation operation; /* SHOAL_OPERATION_SORT, _SORT_PAIRS or _ARGSORT */
    size_t n;
    shoal_type type;
    size_t item_bytes; /* of a value or an index; 0 for keys alone */
    uint32_t flags;
    shoal_algorithm algorithm;
    unsigned threads; /* for the host's part; 0 is the default */
    bool is_wide;     /* for tests: count in 64 bits, as for a huge n */
} shoal_sort_task;

/* Where an array starts on a device. */
typedef struct shoal_place {
    shoal_buffer *buffer;
    size_t offset;
} shoal_place;

#endif
