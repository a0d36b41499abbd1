/* ring_slots.cu in the Ascend spelling: __simt_vf__ marks a kernel with many threads a block,
 * __gm__ is global memory, and asc_atomic_inc is atomicInc.
 *
 * $ shoal run examples/ring_slots_ascend.cu --block 6 counter=zeros:1 tickets=out:6 capacity=4 \
 *       n=6 --print counter
 * counter = 2
 */
#include "simt_api/device_atomic_functions.h"

__simt_vf__ __launch_bounds__(1024) inline void take_slots(__gm__ uint32_t *counter,
                                                           __gm__ uint32_t *tickets,
                                                           uint32_t capacity, size_t n)
{
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        tickets[i] = asc_atomic_inc(counter, capacity - 1);
}
