/* Counts bytes into BINS bins of equal width. Each block counts in its own memory, where atomics
 * are cheap, and adds its counts to the result once.
 *
 * $ shoal run examples/histogram.cu --grid 2 -D BINS=4 x=list:0,70,80,255,130,90 n=6 \
 *       counts=zeros:4 --print counts
 * counts = 1 3 1 1
 */

#ifndef BINS
#define BINS 256
#endif

__global__ void histogram(const uint8_t *x, size_t n, uint32_t *counts)
{
    __shared__ uint32_t bins[BINS];
    SHOAL_FOR(bin, BINS) {
        bins[bin] = 0;
    }
    __syncthreads(); // SHOAL_FOR implies no barrier

    shoal_range mine = shoal_split(n, gridDim.x, blockIdx.x, 64);
    SHOAL_FOR(i, mine.length) {
        atomicAdd(&bins[x[mine.offset + i] * BINS / 256], 1u);
    }
    __syncthreads();

    SHOAL_FOR(bin, BINS) {
        atomicAdd(&counts[bin], bins[bin]);
    }
}
