// The Ascend spellings.
#include "simt_api/device_atomic_functions.h"

__aicore__ inline void negate_all(__ubuf__ int32_t *tile, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        tile[i] = -tile[i];
}

// Right only with one thread a block, which such a kernel gets by default.
extern "C" __global__ __aicore__ void ascend_core(__gm__ int32_t *values, __gm__ uint32_t *totals)
{
    constexpr uint32_t LENGTH = 50;
    __ubuf__ int32_t tile[LENGTH];
    uint32_t blockIdx = GET_BLOCK_IDX();
    __gm__ int32_t *mine = values + blockIdx * LENGTH;
    DataCopy(tile, mine, LENGTH);
    negate_all(tile, LENGTH);
    DataCopy(mine, tile, LENGTH);
    atomic_add(&totals[0], 1u);
    atomic_add(&totals[1], (uint32_t)GET_BLOCK_NUM());
}

__simt_vf__ __launch_bounds__(64) inline void ascend_threads(__gm__ uint32_t *counter,
                                                             __gm__ uint32_t *tickets,
                                                             uint32_t limit)
{
    tickets[threadIdx.x] = asc_atomic_inc(counter, limit);
}
