/* One seeded sort on a device, against the plain reference. */
#ifndef TESTS_DEVICE_SORT_COMPARE_H
#define TESTS_DEVICE_SORT_COMPARE_H

#include "device_sort/parameters.h"
#include "support/expect.h"
#include "support/trial.h"

/* The arrays hold the input, until a sort changes them. */
typedef struct sort_case {
    trial input;
    shoal_sort_task task;
    guarded keys, items;
    char *expected_keys, *expected_items;
} sort_case;

/* An `item_bytes` of 0 makes it a sort of keys alone, whatever the operation. */
sort_case make_case(shoal_operation operation, shoal_type type, size_t n, size_t item_bytes,
                    shoal_algorithm algorithm);

/* Fails unless the arrays are sorted, and releases them. */
void finish_case(sort_case sorted);

shoal_status sort_host_arrays(const sort_case *sort, shoal_device *device);

/* Through a buffer with margins: by the public functions, or else as kernels of that shape. */
void sort_in_buffer(const sort_case *sort, shoal_queue *queue, const shoal_sort_parameters *shape);

#endif
