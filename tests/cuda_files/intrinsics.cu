// CUDA's intrinsics and vectors. Each kernel leaves the line of a claim that is false, or else 0.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <math.h>
#include <stdint.h>

#define CLAIM(...) claim(__VA_ARGS__, __LINE__, failed)
#define LAYOUT(type, size, alignment) CLAIM(sizeof(type) == size && alignof(type) == alignment)

__device__ void claim(bool holds, int line, int *failed)
{
    if (!holds)
        atomicMax(failed, line);
}

struct Pair {
    char low;
    short3 high;
};
__constant__ struct Pair pairs[2] = {{1, {2, 3, 4}}, {5, {6, 7, 8}}};

__global__ void in_c(int *failed, int4 four)
{
    LAYOUT(char3, 3, 1), LAYOUT(uchar4, 4, 4), LAYOUT(short2, 4, 4), LAYOUT(ushort4, 8, 8);
    LAYOUT(int1, 4, 4), LAYOUT(uint3, 12, 4), LAYOUT(float3, 12, 4), LAYOUT(float4, 16, 16);
    LAYOUT(double2, 16, 16), LAYOUT(longlong3, 24, 8), LAYOUT(ulong2, 16, 16);
    uint3 me = threadIdx;
    dim3 size = blockDim;
    CLAIM(me.x == threadIdx.x && size.x == 64 && size.z == 1);
    CLAIM(make_char2(-1, 2).x < 0 && four.w == 4 && pairs[1].high.y == 7);

    CLAIM(__umul24(0xFF000003, 5) == 15 && __mul24(0x00FFFFFE, 3) == -6);
    CLAIM(__mulhi(-2, 1 << 30) == -1 && __mul64hi(INT64_MIN, -4) == 2);
    CLAIM(__sad(-3, 4, 1) == 8 && __usad(9, 4, 1) == 6);
    CLAIM(__byte_perm(0x33221100, 0x77665544, 0x7150) == 0x77115500);
    CLAIM(__funnelshift_l(0xA0000000, 1, 4) == 0x1A && __funnelshift_r(0x10, 1, 4) == 0x10000001);
    CLAIM(__saturatef(-2) == 0 && __saturatef(0.5f) == 0.5f && __saturatef(NAN) == 0);
    CLAIM(__float2int_rn(2.5f) == 2 && __float2int_rz(-2.7f) == -2 && __float2int_ru(2.1f) == 3);
    CLAIM(__float2int_rd(-2.1f) == -3 && __float2int_rn(1e20f) == INT32_MAX);
    CLAIM(__float2uint_rn(-1) == 0 && __float2int_rn(NAN) == 0);
    CLAIM(__hiloint2double(__double2hiint(-0.1), __double2loint(-0.1)) == -0.1);
    CLAIM(__fmaf_rn(2, 3, 4) == 10 && __frcp_rn(4) == 0.25f && __fsqrt_rn(9) == 3);
    CLAIM(sinpif(3) == 0 && cospif(-2.5f) == 0 && fabsf(cospif(3) + 1) < 1e-6f);
    CLAIM(fabsf(norm3df(2, 3, 6) - 7) < 1e-5f && fabsf(__log2f(8) - 3) < 1e-5f);

    CLAIM(__syncthreads_count(me.x % 4 == 0) == 16);
    CLAIM(__syncthreads_or(me.x == 63) && !__syncthreads_or(0));
    CLAIM(__syncthreads_and(me.x < 64) && !__syncthreads_and(me.x != 7));
}

__global__ void in_warps(int *failed)
{
    namespace cg = cooperative_groups;
    const unsigned lane = threadIdx.x % 32;
    CLAIM(__activemask() == ~0U);
    if (lane % 2)
        CLAIM(__activemask() == 0xAAAAAAAA);
    else
        CLAIM(__activemask() == 0x55555555);
    __syncwarp();
    CLAIM(__match_any_sync(~0U, lane / 4) == 0xFU << lane / 4 * 4);
#if __CUDA_ARCH__ >= 800 || defined(SHOAL_TARGET_CPU)
    CLAIM(__reduce_add_sync(~0U, lane) == 496 && __reduce_min_sync(~0U, 3 - (int)lane) == -28);
#endif

    auto tile = cg::tiled_partition<8>(cg::this_thread_block());
    const unsigned rank = tile.thread_rank();
    CLAIM(rank == lane % 8 && tile.meta_group_rank() == threadIdx.x / 8);
    CLAIM(tile.meta_group_size() == 8 && tile.shfl(lane, 3) == lane - rank + 3);
    CLAIM(tile.shfl_up(rank, 2) == (rank < 2 ? rank : rank - 2));
    CLAIM(tile.shfl_xor(make_double2(rank, 1), 1).x == (rank ^ 1));
    CLAIM(tile.ballot(rank > 5) == 0xC0 && tile.any(rank == 7) && !tile.all(rank));
    CLAIM(cg::reduce(tile, rank, cg::greater<unsigned>()) == 7);
    CLAIM(cg::exclusive_scan(tile, 2U) == 2 * rank);
    auto third = cg::binary_partition(tile, rank % 3 == 0);
    CLAIM(cg::reduce(third, 1, cg::plus<int>()) == (rank % 3 == 0 ? 3 : 5));
}

__global__ void narrow(half *halves, const float *reals)
{
    half2 both = __floats2half2_rn(reals[threadIdx.x], 1);
    halves[threadIdx.x] = __float2half(__half2float(both.x) * __high2float(both));
}

__global__ void tally(half *counts)
{
    atomicAdd(counts + threadIdx.x % 3, __float2half(0.5f));
    atomicAdd((half2 *)counts + 2, __floats2half2_rn(1, 2));
}

int main()
{
    int *failed;
    cudaMallocManaged(&failed, sizeof *failed);
    in_c<<<1, 64>>>(failed, make_int4(1, 2, 3, 4));
    in_warps<<<1, 64>>>(failed);
    cudaDeviceSynchronize();
    return *failed;
}
