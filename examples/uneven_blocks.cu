/* Counts the primes below n by trial division. Each block takes one stretch of the numbers, and
 * large numbers take longer, so the last block holds up the rest: see docs/profile.md.
 *
 * $ shoal run examples/uneven_blocks.cu --grid 4 counts=zeros:4 n=100 --print counts
 * counts = 9 6 6 4
 */

__device__ bool is_prime(uint32_t number)
{
    for (uint32_t divisor = 2; divisor < number; divisor++)
        if (number % divisor == 0)
            return false;
    return number >= 2;
}

__global__ void count_primes(uint32_t *counts, uint32_t n)
{
    shoal_range mine = shoal_split(n, gridDim.x, blockIdx.x, 1);
    SHOAL_FOR(i, mine.length) {
        if (is_prime(mine.offset + i))
            atomicAdd(&counts[blockIdx.x], 1u);
    }
}
