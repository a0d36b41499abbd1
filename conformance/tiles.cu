// Tile copies.

enum { ROOM = 160 };

typedef struct {
    uint16_t parts[3];
} six_bytes;

// Each block has ROOM elements of each buffer, and a plan: a count and three offsets. It copies a
// part of `in` into a zeroed tile, and that part to `out`. The threads read the whole tile into
// `seen` from the far end, so that they read what others copied.
#define COPY_BY_PLAN(tile)                                                                         \
    size_t start = blockIdx.x * ROOM, plan = 4 * blockIdx.x;                                       \
    SHOAL_FOR(i, ROOM) {                                                                           \
        tile[i] = out[start + i];                                                                  \
    }                                                                                              \
    shoal_tile_copy(tile + plans[plan + 2], in + start + plans[plan + 1], plans[plan]);            \
    SHOAL_FOR(i, ROOM) {                                                                           \
        seen[start + ROOM - 1 - i] = tile[ROOM - 1 - i];                                           \
    }                                                                                              \
    shoal_tile_copy(out + start + plans[plan + 3], tile + plans[plan + 2], plans[plan])

__global__ void copy_1(const uint *plans, const uint8_t *in, uint8_t *out, uint8_t *seen)
{
    __shared__ uint8_t tile[ROOM];
    COPY_BY_PLAN(tile);
}

__global__ void copy_6(const uint *plans, const six_bytes *in, six_bytes *out, six_bytes *seen)
{
    __shared__ six_bytes tile[ROOM];
    COPY_BY_PLAN(tile);
}

__global__ void copy_8(const uint *plans, const uint64_t *in, uint64_t *out, uint64_t *seen)
{
    __shared__ uint64_t tile[ROOM];
    COPY_BY_PLAN(tile);
}

constexpr size_t STREAMED = 256;

// Reverses and triples each tile, while the next one loads and the last one is stored.
__global__ void stream(const int *in, int *out, size_t n)
{
    __shared__ int loaded[2][STREAMED];
    __shared__ int computed[2][STREAMED];
    shoal_range mine = shoal_split(n, gridDim.x, blockIdx.x, STREAMED);
    size_t end = mine.offset + mine.length;
    size_t count = min(mine.length, (size_t)STREAMED);
    shoal_tile_ticket load = shoal_tile_copy_async(loaded[0], in + mine.offset, count);
    shoal_tile_ticket store = shoal_tile_copy_async(out, computed[1], 0);
    for (size_t at = mine.offset, side = 0; at < end; side = 1 - side) {
        size_t next = at + count;
        size_t next_count = min(end - next, (size_t)STREAMED);
        shoal_tile_wait(load);
        load = shoal_tile_copy_async(loaded[1 - side], in + next, next_count);
        SHOAL_FOR(i, count) {
            computed[side][i] = 3 * loaded[side][count - 1 - i];
        }
        shoal_tile_wait(store);
        store = shoal_tile_copy_async(out + at, computed[side], count);
        at = next;
        count = next_count;
    }
    shoal_tile_wait(load);
    shoal_tile_wait(store);
}
