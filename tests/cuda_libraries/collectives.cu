// CUB's collectives. Each thread of the first two kernels writes a row of all that it was given.
#include <cub/block/block_load.cuh>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/block/block_store.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <cub/warp/warp_scan.cuh>
#include <cuda/functional>

using namespace cub;

// Joins runs of consecutive indices, and spoils the result if they come in the wrong order.
struct Run {
    int first, last;
};

struct Extend {
    __device__ Run operator()(Run a, Run b) const
    {
        return {a.last + 1 == b.first ? a.first : -99, b.last};
    }
};

struct Carry {
    int so_far;
    __device__ int operator()(int total)
    {
        so_far += total;
        return so_far - total;
    }
};

struct Row {
    int *next;
    __device__ void add(int value, bool is_defined = true) { *next++ = is_defined ? value : 0; }
};

template <int WIDTH> __global__ void in_warps(int *out, const int *in)
{
    __shared__ typename WarpReduce<int, WIDTH>::TempStorage reducing[8];
    __shared__ typename WarpScan<int, WIDTH>::TempStorage scanning[8];
    const int me = threadIdx.x, own = in[me], warp = me / WIDTH;
    const bool is_first = me % WIDTH == 0, is_head = is_first || own < 3;
    WarpReduce<int, WIDTH> reduce(reducing[warp]);
    WarpScan<int, WIDTH> scan(scanning[warp]);
    Row row = {out + me * 8};
    int found, total;

    row.add(reduce.Sum(own), is_first);
    __syncwarp();
    row.add(reduce.Reduce(own, cuda::maximum<>{}, 5), is_first);
    __syncwarp();
    row.add(reduce.HeadSegmentedSum(own, own < 3), is_head);
    scan.InclusiveSum(own, found, total);
    row.add(found);
    row.add(total);
    __syncwarp();
    scan.ExclusiveSum(own, found);
    row.add(found);
    __syncwarp();
    scan.ExclusiveScan(own, found, 4, cuda::minimum<int>{});
    row.add(found);
    __syncwarp();
    row.add(scan.Broadcast(own, 2));
}

// A block of 10 by 7 threads, so that its last warp is short.
__global__ void in_a_block(int *out, const int *in)
{
    using Pair = cub::KeyValuePair<int, double>;
    typedef cub::BlockReduce<int, 10, cub::BLOCK_REDUCE_RAKING, 7> BlockReduce;
    using BlockScan = cub::BlockScan<int, 10, BLOCK_SCAN_WARP_SCANS, 7>;
    using Best = cub::BlockReduce<Pair, 10, BLOCK_REDUCE_WARP_REDUCTIONS, 7>;
    using Runs = cub::BlockScan<Run, 10, BLOCK_SCAN_RAKING, 7>;
    __shared__ union {
        BlockReduce::TempStorage reduce;
        BlockScan::TempStorage scan;
        Best::TempStorage best;
    } storage;
    const int me = threadIdx.y * 10 + threadIdx.x, own = in[me];
    Row row = {out + me * 12};
    int two[2] = {own, 1}, found, total;

    row.add(BlockReduce(storage.reduce).Sum(two), me == 0);
    __syncthreads();
    row.add(BlockReduce(storage.reduce).Sum(own, 37), me == 0);
    __syncthreads();
    row.add(Best(storage.best).Reduce(Pair(me, own), cub::ArgMax()).key, me == 0);
    __syncthreads();
    BlockScan(storage.scan).ExclusiveSum(own, found, total);
    row.add(found);
    row.add(total);
    __syncthreads();
    BlockScan(storage.scan).ExclusiveScan(own, found, 5, cuda::maximum<>{});
    row.add(found);

    Carry carry = {100};
    __syncthreads();
    BlockScan(storage.scan).InclusiveSum(two, two, carry);
    row.add(two[0]);
    row.add(two[1]);
    __syncthreads();
    BlockScan(storage.scan).ExclusiveScan(own, found, cuda::std::plus<>{}, carry);
    row.add(found);

    Run run = {me, me}, whole;
    Runs().InclusiveScan(run, run, Extend(), whole);
    row.add(run.first);
    row.add(run.last);
    row.add(whole.last - whole.first);
}

enum { THREADS = 64, EACH = 3, TILE = THREADS * EACH };

// Sorts each tile, and says where each key came from: once by value, and once by bits 1 to 3.
__global__ void sort_tiles(float *keys, int *sources, int *by_bits, int n)
{
    using Load = BlockLoad<float, THREADS, EACH, BLOCK_LOAD_WARP_TRANSPOSE>;
    using Sort = BlockRadixSort<float, THREADS, EACH, int>;
    using Store = BlockStore<float, THREADS, EACH, BLOCK_STORE_TRANSPOSE>;
    using Again = BlockRadixSort<int, THREADS, EACH>;
    __shared__ union {
        Load::TempStorage load;
        Sort::TempStorage sort;
        Store::TempStorage store;
        Again::TempStorage again;
    } storage;
    const int start = blockIdx.x * TILE, valid = min(n - start, TILE);
    float own[EACH];
    int from[EACH];
    for (int i = 0; i < EACH; i++)
        from[i] = threadIdx.x * EACH + i;

    Load(storage.load).Load(keys + start, own, valid, INFINITY);
    __syncthreads(); // after the load
    Sort(storage.sort).Sort(own, from);
    __syncthreads(); // after the sort
    Store(storage.store).Store(keys + start, own, valid);
    StoreDirectBlocked(threadIdx.x, sources + start, from, valid);
    __syncthreads();
    Again(storage.again).SortDescendingBlockedToStriped(from, 1, 4);
    StoreDirectStriped<THREADS>(threadIdx.x, by_bits + start, from);
}

int main()
{
    int *numbers;
    cudaMalloc(&numbers, 4096 * sizeof(int));
    in_warps<8><<<1, 64>>>(numbers + 64, numbers);
    in_a_block<<<1, dim3(10, 7)>>>(numbers + 70, numbers);
    sort_tiles<<<2, THREADS>>>((float *)numbers, numbers + 1024, numbers + 2048, 300);
    return cudaDeviceSynchronize();
}
