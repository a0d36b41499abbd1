// How work is shared out: shoal_split, SHOAL_FOR and launch sizes.

// A question is n, parts, index and granule.
__global__ void split(const uint64_t *questions, uint64_t *answers)
{
    const uint64_t *asked = questions + 4 * threadIdx.x;
    shoal_range range = shoal_split(asked[0], asked[1], asked[2], asked[3]);
    answers[2 * threadIdx.x] = range.offset;
    answers[2 * threadIdx.x + 1] = range.length;
}

__global__ void visit_each(uint *visits, size_t n)
{
    shoal_range mine = shoal_split(n, gridDim.x, blockIdx.x, 8);
    SHOAL_FOR(i, mine.length) {
        atomicAdd(&visits[mine.offset + i], (uint)(sizeof i / 8));
    }
}

__global__ void visit_items(uint *visits, size_t n)
{
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        visits[i] += 1;
}
