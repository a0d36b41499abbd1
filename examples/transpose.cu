/* Transposes a matrix. A block turns one square over in block memory, so that both its reads and
 * its writes run along rows. The grid needs a block for each 32 columns in x, and 32 rows in y.
 *
 * $ shoal run examples/transpose.cu --grid 1,1 --block 32,8 in=iota:6 out=out:6 rows=2 columns=3 \
 *       --print out
 * out = 0 3 1 4 2 5
 */

constexpr uint SIDE = 32;

__global__ void transpose(const float *in, float *out, size_t rows, size_t columns)
{
    // The spare column spreads each column over a GPU's memory banks.
    __shared__ float square[SIDE][SIDE + 1];
    size_t top = (size_t)blockIdx.y * SIDE;
    size_t left = (size_t)blockIdx.x * SIDE;

    for (uint y = threadIdx.y; y < SIDE && top + y < rows; y += blockDim.y)
        for (uint x = threadIdx.x; x < SIDE && left + x < columns; x += blockDim.x)
            square[y][x] = in[(top + y) * columns + left + x];

    // Every thread must reach the barrier, even one whose elements lie outside the matrix.
    __syncthreads();

    for (uint y = threadIdx.y; y < SIDE && left + y < columns; y += blockDim.y)
        for (uint x = threadIdx.x; x < SIDE && top + x < rows; x += blockDim.x)
            out[(left + y) * rows + top + x] = square[x][y];
}
