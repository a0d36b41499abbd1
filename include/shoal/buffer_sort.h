/* Sorting what is on a device already, in the order of <shoal/sort.h>. The rules at the top of
 * <shoal/device.h> hold: a call checks its arguments, queues the work and returns, and the host
 * neither sees the keys nor waits for them. Only a device's first sort of each kind compiles.
 *
 * Offsets are in bytes. Those of keys and indices are multiples of their size. An array that is
 * written must overlap no other. Of the options, `device` is NULL or the queue's, `threads` counts
 * on the CPU device only, and `scratch` is not used.
 *
 * The queue keeps the device memory that its sorts work in, until it is released. A call that
 * can't get that memory fails with SHOAL_ERROR_MEMORY, and has changed nothing. */
#ifndef SHOAL_BUFFER_SORT_H
#define SHOAL_BUFFER_SORT_H

#include <shoal/device.h>

#ifdef __cplusplus
extern "C" {
#endif

/* As shoal_sort, on the `n` keys that start at `offset`. */
SHOAL_API shoal_status shoal_buffer_sort(shoal_queue *queue, shoal_buffer *buffer, size_t offset,
                                         size_t n, shoal_type type, const shoal_options *options);

/* As shoal_sort_pairs. Values may have any size and offset. */
SHOAL_API shoal_status shoal_buffer_sort_pairs(shoal_queue *queue, shoal_buffer *keys,
                                               size_t keys_offset, size_t n, shoal_type type,
                                               shoal_buffer *values, size_t values_offset,
                                               size_t value_size, const shoal_options *options);

/* As shoal_argsort. Position 0 is the key at `keys_offset`. */
SHOAL_API shoal_status shoal_buffer_argsort(shoal_queue *queue, shoal_buffer *keys,
                                            size_t keys_offset, size_t n, shoal_type type,
                                            shoal_buffer *indices, size_t indices_offset,
                                            shoal_type index_type, const shoal_options *options);

#ifdef __cplusplus
}
#endif

#endif
