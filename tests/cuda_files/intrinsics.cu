// CUDA's intrinsics and vectors. Each kernel leaves the line of a claim that is false, or else 0.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <math.h>
#include <stdint.h>
#include <sys/types.h>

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
    CLAIM(__double2int_rz(NAN) == INT_MIN && __float2ull_rn(NAN) == 1ULL << 63);
    CLAIM(__hiloint2double(__double2hiint(-0.1), __double2loint(-0.1)) == -0.1);
    CLAIM(__fmaf_rn(2, 3, 4) == 10 && __frcp_rn(4) == 0.25f && __fsqrt_rn(9) == 3);
    CLAIM(sinpif(3) == 0 && cospif(-2.5f) == 0 && fabsf(cospif(3) + 1) < 1e-6f);
    CLAIM(fabsf(norm3df(2, 3, 6) - 7) < 1e-5f && fabsf(__log2f(8) - 3) < 1e-5f);

    CLAIM(__syncthreads_count(me.x % 4 == 0) == 16);
    CLAIM(__syncthreads_or(me.x == 63) && !__syncthreads_or(0));
    CLAIM(__syncthreads_and(me.x < 64) && !__syncthreads_and(me.x != 7));
}

__global__ void in_parts(int *failed)
{
    const unsigned a = 0x80FF7F01, b = 0x7F0201FF;
    CLAIM(__vadd4(a, b) == 0xFF018000 && __vsub2(a, b) == 0x01FD7D02);
    CLAIM(__vaddus4(a, b) == 0xFFFF80FF && __vaddss4(a, b) == 0xFF017F00);
    CLAIM(__vsubus4(a, b) == 0x01FD7E00 && __vsubss2(a, b) == 0x80007D02);
    CLAIM(__vabsdiffu4(a, b) == 0x01FD7EFE && __vabsdiffs4(a, b) == 0xFF037E02);
    CLAIM(__vsadu4(a, b) == 634 && __vsads4(a, b) == 386);
    CLAIM(__vavgu4(a, b) == 0x80814080 && __vhaddu4(a, b) == 0x7F804080);
    CLAIM(__vavgs4(a, b) == 0xFF014000 && __vmins4(a, b) == 0x80FF01FF);
    CLAIM(__vcmpgtu4(a, b) == 0xFFFFFF00 && __vsetlts4(a, b) == 0x01010000);
    CLAIM(__vcmpeq2(a, 0x7F01) == 0xFFFF && __vmaxu2(a, b) == a);
    CLAIM(__vabs4(a) == 0x80017F01 && __vabsss4(a) == 0x7F017F01 && __vneg4(a) == 0x800181FF);
    CLAIM(__dp4a(a, b, 1U) == 17149 && __dp4a((int)a, (int)b, 1) == -16131);
    CLAIM(__dp2a_lo(0x20003U, b, 1U) == 768 && __dp2a_hi(-1, (int)b, 0) == -129);
    CLAIM(__vimax3_s32(-1, 5, 2) == 5 && __viaddmin_s32_relu(-4, 1, 7) == 0);
    CLAIM(__hadd(INT32_MAX, INT32_MAX - 1) == INT32_MAX - 1 && __urhadd(1, 2) == 2);
    CLAIM(__funnelshift_lc(1, 2, 40) == 1 && __funnelshift_rc(0, 2, 1) == 0);
    CLAIM(__nv_bswap16(0x1234) == 0x3412 && __nv_bswap32(a) == 0x017FFF80);
    CLAIM(__fns(0xB4, 3, 2) == 5 && __fns(0xB4, 6, -3) == 2 && __fns(0xB4, 3, 0) == ~0U);

    const float sides[] = {1, 2, 2, 4};
    const float y0 = normf(4, sides), norm = rnorm4df(1, 2, 2, 4);
    CLAIM(fabsf(y0 - 5) < 1e-5f && fabsf(norm - 0.2f) < 1e-6f);
    int quotient;
    CLAIM(remquof(-29, 2.5f, &quotient) == 1 && quotient % 8 == -4);
    CLAIM(ilogbf(0.2f) == -3 && ilogbf(0) == INT32_MIN && scalblnf(3, 2) == 12);
    CLAIM(sizeof(u_int) == 4 && (u_int8_t)257 == 1 && (int_least16_t)65535 < 0);
}

__global__ void in_ptx(int *failed, unsigned *words)
{
    const unsigned rank = threadIdx.x + 8 * threadIdx.y;
    unsigned x, y, z, w;
    asm("mov.u32 %0, %%laneid;" : "=r"(x));
    asm volatile("mov.u32 %0, %%lanemask_le;" : "=r"(y)::"memory");
    asm("mov.u32 %0, %%tid.y;" : "=r"(z));
    CLAIM(x == rank % 32 && y == (2U << x) - 1 && z == threadIdx.y);

    int negative;
    asm("bfe.u32 %0, %1, %2, 8;" : "=r"(x) : "r"(0xABCD1234), "r"(28));
    asm("bfe.s32 %0, %1, 16, 4;" : "=r"(negative) : "r"(0xABCD1234));
    asm("bfi.b32 %0, %1, %2, 4, 8;" : "=r"(y) : "r"(0xFFF), "r"(0x10001));
    asm("{\n\t"
        "bfind.u32 %0, %1;\n"
        "}"
        : "=r"(z)
        : "r"(40));
    CLAIM(x == 0xA && negative == -3 && y == 0x10FF1 && z == 5);
    asm("lop3.b32 %0, %1, %2, %3, %4;" : "=r"(x) : "r"(0xF0), "r"(0xCC), "r"(0xAA), "n"(0x1B));
    asm("prmt.b32 %0, %1, %2, 0x4890;" : "=r"(y) : "r"(0x8001), "r"(7));
    asm("mad.lo.u32 %0, %0, %1, -1;" : "+r"(z) : "r"(3));
    asm("shl.b32 %0, %1, 32;" : "=r"(w) : "r"(z));
    CLAIM(x == 0xFFFFFF1B && y == 0x0700FF01 && z == 14 && w == 0);

    float real;
    asm("fma.rn.f32 %0, %1, 0f40000000, %1;" : "=f"(real) : "f"(1.5f));
    asm("mov.b32 %0, %1;" : "=r"(x) : "f"(real));
    asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(real) : "f"(-130.0f));
    CLAIM(x == 0x40900000 && real == 0);
    double wide;
    asm("mov.b64 {%0, %1}, %2;" : "=r"(x), "=r"(y) : "d"(-0.1));
    asm("mov.b64 %0, {%1, %2};" : "=d"(wide) : "r"(x), "r"(y));
    CLAIM(y == 0xBFB99999 && wide == -0.1);

    asm("ld.global.nc.L1::no_allocate.v4.u32 {%0, %1, %2, %3}, [%4];"
        : "=r"(x), "=r"(y), "=r"(z), "=r"(w)
        : "l"(words));
    if (rank == 63)
        asm volatile("st.global.cs.v2.u32 [%0+16], {%1, %2};" ::"l"(words), "r"(w), "r"(x + y));
    asm volatile("bar.sync 0;" ::: "memory");
    CLAIM(z == 3 && words[4] == 4 && words[5] == 3 && words[6] == 0);
}

#define BITS(value) ((__half_raw)(value)).x

__global__ void in_halves(int *failed)
{
    const half2 pair(1.f, -2.f);
    CLAIM(BITS(__lowhigh2highlow(pair).x) == 0xC000 && __hbeq2(__lows2half2(pair, pair), {1, 1}));
    CLAIM(BITS(__float2half_rz(1e9f)) == 0x7BFF && BITS(__float2half_ru(1e-30f)) == 1);
    CLAIM(BITS(__float2half_rd(-1.0001f)) == 0xBC01 && BITS(__float2half_ru(-1.0009f)) == 0xBC00);
    CLAIM(BITS(__double2half(1 + 0x1p-11 + 0x1p-40)) == 0x3C01 && __hisinf(-CUDART_INF_FP16) < 0);
    CLAIM(__bfloat162uint_rd(__uint2bfloat16_rn(0x1010001)) == 0x1020000);
    CLAIM(BITS(__hgt2(pair, {0, 0}).x) == 0x3C00 && BITS(__hadd2_sat(pair, pair).y) == 0);
    CLAIM(__dp4a(make_char4(1, -2, 3, 4), make_char4(5, 6, 7, 8), 1) == 47);
    CLAIM(fabs(j0(1.0) - 0.7651976865579666) < 1e-12 && fabsf(ynf(2, 1) + 1.650683f) < 1e-5f);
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
    CLAIM(__match_any_sync(~0U, lane < 8 ? 0.25f : 0.5f) == (lane < 8 ? 0xFF : ~0xFFU));
    int are_equal;
    CLAIM(__match_all_sync(~0U, 1.5, &are_equal) == ~0U), CLAIM(are_equal);
    CLAIM(__match_all_sync(~0U, lane / 31, &are_equal) == 0), CLAIM(!are_equal);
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
