/* z = x + y for any length, split evenly over any number of blocks and streamed through tiles of
 * block memory. While one pair of tiles is added, the next pair loads.
 *
 * $ shoal run examples/vector_add_tiles.cu --grid 2 x=iota:5 y=iota:5 z=out:5 n=5 --print z
 * z = 0 2 4 6 8
 */

constexpr size_t TILE = 256;

__global__ void add(const float *x, const float *y, float *z, size_t n)
{
    __shared__ float xs[2][TILE];
    __shared__ float ys[2][TILE];

    // This block's share. The shares cover 0..n-1 exactly once, and start on multiples of 16.
    shoal_range mine = shoal_split(n, gridDim.x, blockIdx.x, 16);
    size_t at = mine.offset;
    size_t end = mine.offset + mine.length;

    // All threads of the block start a copy together, and wait for it together.
    size_t count = min(end - at, (size_t)TILE);
    shoal_tile_ticket x_load = shoal_tile_copy_async(xs[0], x + at, count);
    shoal_tile_ticket y_load = shoal_tile_copy_async(ys[0], y + at, count);
    for (int side = 0;; side = 1 - side) {
        shoal_tile_wait(x_load);
        shoal_tile_wait(y_load);
        if (count == 0)
            break;
        size_t next = at + count;
        size_t next_count = min(end - next, (size_t)TILE);
        x_load = shoal_tile_copy_async(xs[1 - side], x + next, next_count);
        y_load = shoal_tile_copy_async(ys[1 - side], y + next, next_count);

        // The block's threads share this loop, however many they are.
        SHOAL_FOR(i, count) {
            xs[side][i] += ys[side][i];
        }
        shoal_tile_copy(z + at, xs[side], count);
        at = next;
        count = next_count;
    }
}
