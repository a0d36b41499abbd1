/* Producers fill a ring with the indices of the values above a threshold. A full ring refuses a
 * push, so no entry is ever overwritten. The host drains the ring after the launch, as --print ring
 * does. Here five values qualify and three fit.
 *
 * $ shoal run examples/ring_producers.cu --items 10 x=iota:10 n=10 threshold=4 ring=ring:3 \
 *       refused=zeros:1 --print refused
 * refused = 2
 */

__global__ void report_above(const float *x, size_t n, float threshold, shoal_ring *ring,
                             uint32_t *refused)
{
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    // Don't retry in a loop: nothing promises that a consumer runs meanwhile.
    if (i < n && x[i] > threshold && shoal_ring_push(ring, i) == SHOAL_RING_FULL)
        atomicAdd(refused, 1u);
}
