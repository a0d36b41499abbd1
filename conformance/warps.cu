// Warp functions.

// As in warps.c.
enum { SHUFFLE, SHUFFLE_UP, SHUFFLE_DOWN, SHUFFLE_XOR, BALLOT, ANY, ALL, SYNCWARP, TYPES, ONE_WARP };

#define FULL 0xFFFFFFFFu

__global__ void warps(int function, int distance, int width, const int *in, int64_t *out)
{
    __shared__ int staged[64];
    uint thread = threadIdx.y * blockDim.x + threadIdx.x;
    uint i = blockIdx.x * 64 + thread;
    int own = in[i];
    int64_t result = 0;
    if (function == SHUFFLE) {
        result = __shfl_sync(FULL, own, thread + distance, width);
    } else if (function == SHUFFLE_UP) {
        result = __shfl_up_sync(FULL, own, distance, width);
    } else if (function == SHUFFLE_DOWN) {
        result = __shfl_down_sync(FULL, own, distance, width);
    } else if (function == SHUFFLE_XOR) {
        result = __shfl_xor_sync(FULL, own, distance, width);
    } else if (function == BALLOT) {
        result = __ballot_sync(FULL, own);
    } else if (function == ANY) {
        result = __any_sync(FULL, own) != 0;
    } else if (function == ALL) {
        result = __all_sync(FULL, own) != 0;
    } else if (function == SYNCWARP) {
        staged[thread] = own;
        __syncwarp();
        result = staged[thread ^ 31];
    } else if (function == TYPES) {
        float real = __shfl_xor_sync(FULL, own + 0.5f, 1);
        long long wide = __shfl_xor_sync(FULL, (long long)own << 33, 2);
        result = wide + (int)(2 * real);
    } else if (thread < 32) { // only the first warp sums
        for (int offset = warpSize / 2; offset > 0; offset /= 2)
            own += __shfl_xor_sync(FULL, own, offset);
        result = own;
    }
    out[i] = result;
}
