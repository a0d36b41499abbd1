/* Adds n integers to *total. Each thread sums its part privately, the block then sums its threads,
 * and one thread adds that to the total, so few atomics meet on the same address.
 *
 * $ shoal run examples/reduction.cu --grid 8 x=iota:1001 n=1001 total=zeros:1 --print total
 * total = 500500
 */

__global__ void sum(const int32_t *x, size_t n, int64_t *total)
{
    // Block memory starts with garbage, and a barrier makes the zero visible to all threads.
    __shared__ int64_t block_sum;
    if (threadIdx.x == 0)
        block_sum = 0;
    __syncthreads();

    shoal_range mine = shoal_split(n, gridDim.x, blockIdx.x, 16);
    int64_t thread_sum = 0;
    SHOAL_FOR(i, mine.length) {
        thread_sum += x[mine.offset + i];
    }
    atomicAdd(&block_sum, thread_sum);
    __syncthreads();

    if (threadIdx.x == 0)
        atomicAdd(total, block_sum);
}
