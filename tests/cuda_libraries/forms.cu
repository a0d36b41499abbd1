// The forms of CUB's collectives that collectives.cu leaves out, for a block of 64 threads and
// in[i] = i. No one version of CUB has them all, so nvcc is not given this file.
#include <cassert>
#include <cub/cub.cuh>

using namespace cub;

template <BlockLoadAlgorithm LOAD, BlockStoreAlgorithm STORE>
__device__ void transfer(const int *in, int *out)
{
    int me = threadIdx.x, own[3];
    BlockLoad<int, 64, 3, LOAD>().Load(in, own, 150, -5);
    for (int i = 0; i < 3; i++) {
        int place = LOAD == BLOCK_LOAD_STRIPED ? me + 64 * i : 3 * me + i;
        assert(own[i] == (place < 150 ? place : -5));
        own[i] = place + LOAD;
    }
    BlockStore<int, 64, 3, STORE>().Store(out, own, 190);
    __syncthreads();
    for (int i = me; i < 190; i += 64)
        assert(out[i] == i + LOAD);
    __syncthreads();
}

__device__ void exchanges(const int *in)
{
    BlockExchange<int, 64, 2> exchange;
    int me = threadIdx.x, a[2], b[2], ranks[2] = {127 - 2 * me, 126 - 2 * me};
    LoadDirectWarpStriped(me, in, a);
    exchange.WarpStripedToBlocked(a, b);
    __syncthreads();
    exchange.ScatterToBlocked(b, a, ranks);
    assert(a[0] == ranks[0] && a[1] == ranks[1]);
    __syncthreads();
    exchange.ScatterToStriped(b, ranks);
    assert(b[0] == 127 - me && b[1] == 63 - me);
}

__device__ void warps()
{
    __shared__ WarpScan<int>::TempStorage scanning[2];
    __shared__ WarpReduce<int>::TempStorage reducing[2];
    int me = threadIdx.x, lane = LaneId(), x, y;
    WarpScan<int> scan(scanning[me / 32]);
    WarpReduce<int> reduce(reducing[me / 32]);
    scan.Scan(1, x, y, 10, Sum());
    assert(x == 11 + lane && y == 10 + lane);
    scan.ExclusiveScan(1, x, 10, Sum(), y);
    assert(x == 10 + lane && y == 32);
    scan.InclusiveScan(1, x, 10, Sum(), y);
    assert(x == 11 + lane && y == 32);
    x = reduce.TailSegmentedSum(1, lane % 5 == 4);
    assert(lane % 5 || x == (lane == 30 ? 2 : 5));
    x = reduce.Max(lane), y = reduce.Min(-lane, 4);
    assert(lane || (x == 31 && y == -3));
    assert(ShuffleUp<32>(me, 2, 0, ~0U) == (lane < 2 ? me : me - 2));
    assert(ShuffleDown<16>(me, 2, 15, ~0U) == (lane % 16 > 13 ? me : me + 2));
}

__device__ void blocks()
{
    int me = threadIdx.x, ones[2] = {1, 1}, sums[2], total;
    BlockScan<int, 64>().ExclusiveScan(ones, sums, 7, Sum(), total);
    assert(sums[1] == 8 + 2 * me && total == 128);
    using Pair = KeyValuePair<int, int>;
    Pair least = BlockReduce<Pair, 64>().Reduce(Pair(me, (me + 9) % 10), ArgMin());
    assert(me || least.key == 1);
    long long keys[2] = {-me, (long long)me << 40};
    BlockRadixSort<long long, 64, 2>().SortBlockedToStriped(keys);
    assert(keys[0] == me - 63 && keys[1] == (long long)me << 40);
}

__global__ void forms(const int *in, int *out)
{
    transfer<BLOCK_LOAD_DIRECT, BLOCK_STORE_VECTORIZE>(in, out);
    transfer<BLOCK_LOAD_STRIPED, BLOCK_STORE_STRIPED>(in, out);
    transfer<BLOCK_LOAD_TRANSPOSE, BLOCK_STORE_WARP_TRANSPOSE_TIMESLICED>(in, out);
    exchanges(in);
    warps();
    blocks();
}
