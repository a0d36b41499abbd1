/* Running sums: y[i] = x[0] + ... + x[i], for rows of any length n. A block takes one row, scans it
 * a tile at a time, and carries the sum from each tile to the next.
 *
 * $ shoal run examples/scan.cu --grid 2 x=list:1,2,3,4,5,5,5,5 y=out:8 n=4 --print y
 * y = 1 3 6 10 5 10 15 20
 */

constexpr size_t TILE = 256;

__global__ void scan(const int32_t *x, int32_t *y, size_t n)
{
    __shared__ int32_t sums[2][TILE];
    const int32_t *row = x + blockIdx.x * n;
    int32_t carry = 0;
    for (size_t at = 0; at < n; at += TILE) {
        size_t count = min(n - at, (size_t)TILE);
        shoal_tile_copy(sums[0], row + at, count);

        // Hillis and Steele's scan: each step doubles the span that an element has summed. It reads
        // one array and writes the other, so no thread overwrites what another still needs.
        int side = 0;
        for (size_t span = 1; span < count; span *= 2, side = 1 - side) {
            SHOAL_FOR(i, count) {
                sums[1 - side][i] = sums[side][i] + (i >= span ? sums[side][i - span] : 0);
            }
            __syncthreads();
        }

        SHOAL_FOR(i, count) {
            y[blockIdx.x * n + at + i] = carry + sums[side][i];
        }
        carry += sums[side][count - 1];
    }
}
