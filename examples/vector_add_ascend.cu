/* z = x + y in the Ascend spelling, for any length over any number of blocks. An __aicore__ kernel
 * gets one thread a block, so it is written as plain sequential code.
 *
 * $ shoal run examples/vector_add_ascend.cu --grid 2 x=iota:5 y=iota:5 z=out:5 n=5 --print z
 * z = 0 2 4 6 8
 */

constexpr uint32_t TILE = 256;

// __gm__ is global memory, which all blocks see. __ubuf__ is the block's own.
extern "C" __global__ __aicore__ void add(__gm__ const float *x, __gm__ const float *y,
                                          __gm__ float *z, size_t n)
{
    __ubuf__ float xs[TILE];
    __ubuf__ float ys[TILE];

    // Unlike n / GET_BLOCK_NUM(), this leaves no element out when the length doesn't divide.
    shoal_range mine = shoal_split(n, GET_BLOCK_NUM(), GET_BLOCK_IDX(), 8);
    size_t end = mine.offset + mine.length;
    for (size_t at = mine.offset; at < end; at += TILE) {
        size_t count = end - at < TILE ? end - at : TILE;
        DataCopy(xs, x + at, count);
        DataCopy(ys, y + at, count);
        for (size_t i = 0; i < count; i++)
            xs[i] += ys[i];
        DataCopy(z + at, xs, count);
    }
}
