// Function qualifiers, and the C that kernels may use.
#include <assert.h>
#include <stdint.h>

__host__ __device__ int doubled(int x)
{
    return 2 * x;
}

static __device__ __forceinline__ int plus_one(int x)
{
    return x + 1;
}

extern "C" __global__ void __launch_bounds__(64)
    qualifiers(int *__restrict__ out, const int *__restrict__ in)
{
    out[threadIdx.x] = plus_one(doubled(in[threadIdx.x]));
}

#ifndef FROM_HOST
#define FROM_HOST 0
#endif
#define JOIN(a, b) a##b
#define SQUARE(x) ((x) * (x))
#define MACRO_TYPE unsigned int
typedef int named_type;
constexpr int ROW_LENGTH = 4;

__global__ void preprocessor(named_type *out, MACRO_TYPE base)
{
    constexpr int twice = 2 * ROW_LENGTH;
    __shared__ int in_block[ROW_LENGTH][twice];
    int in_thread[twice + 1];
    int JOIN(total, _size) = sizeof in_block + sizeof in_thread;
    out[0] = total_size;
    out[1] = SQUARE(base + 1);
#if FROM_HOST > 40 && !defined(NEVER_DEFINED)
    out[2] = FROM_HOST;
#else
    out[2] = -1;
#endif
}

// Narrow and wide ones alternate, so that a wrong alignment shows.
__global__ void sized_scalars(int8_t a, int64_t b, uint8_t c, int32_t d, int16_t e, uint64_t f,
                              uint16_t g, uint32_t h, int64_t *out)
{
    int64_t all[] = {a, b, c, d, e, (int64_t)f, g, h};
    for (int i = 0; i < 8; i++)
        out[i] = all[i];
}

__global__ void plain_scalars(bool a, size_t b, char c, long long d, signed char e,
                              unsigned long long f, unsigned char g, long h, short i, uint j,
                              unsigned short k, const int l, unsigned long m, float real,
                              int64_t *out, float *real_out)
{
    int64_t all[] = {a, (int64_t)b, c, d, e, (int64_t)f, g, h, i, j, k, l, (int64_t)m};
    for (int index = 0; index < 13; index++)
        out[index] = all[index];
    *real_out = real;
}

enum direction { DOWN = -1, UP = 1 };
typedef enum { ONCE = 1, THRICE = 3 } repeats;

__global__ void enums(enum direction way, int *out, const repeats times)
{
    assert(way == DOWN || way == UP);
    *out = (int)way * (int)times;
}

__global__ void vectors(const int4 *in, float *out)
{
    __shared__ int4 staged[64];
    dim3 place = threadIdx;
    staged[place.x] = in[place.x];
    __syncthreads();
    int4 mine = staged[63 - place.x];
    uchar4 sizes = make_uchar4(sizeof(uchar4), sizeof(uint2), sizeof(float4), alignof(float4));
    float2 *pairs = (float2 *)out;
    pairs[place.x] = make_float2(mine.x + mine.w, sizes.x + sizes.y + sizes.z + sizes.w);
}

struct point {
    int16_t x;
    int64_t y;
};

typedef struct {
    struct point ends[2];
    uint8_t tag;
} segment;

__device__ struct point moved(struct point p, int by)
{
    struct point result = {(int16_t)(p.x + by), p.y - by};
    return result;
}

__global__ void structs(segment *segments)
{
    __shared__ segment staged[64];
    staged[threadIdx.x] = segments[threadIdx.x];
    __syncthreads();
    segment mine = staged[63 - threadIdx.x];
    mine.ends[1] = moved(mine.ends[0], mine.tag);
    segments[threadIdx.x] = mine;
}

// Each name here is a keyword, a type or a built-in function of OpenCL C.
struct reserved {
    int constant;
};

__device__ int step(int kernel)
{
    return kernel + 1;
}

__global__ void dot(int *global, int half)
{
    struct reserved read_only = {half};
    int local = step(read_only.constant);
    int length = 3, select = 4, barrier = 5;
    __syncthreads();
    global[threadIdx.x] = local * length + select * barrier;
}

__global__ void integers(const uint32_t *in, int64_t *out)
{
    uint bits = in[threadIdx.x];
    bool is_odd = bits & 1;
    long long wide = (long long)bits * 1000003LL;
    int64_t *mine = out + 8 * threadIdx.x;
    mine[0] = __popc(bits);
    mine[1] = __clz(bits);
    mine[2] = min((int)bits, 7);
    mine[3] = max((int)bits, -7);
    mine[4] = min(bits, 7u);
    mine[5] = max(wide, 1LL << 50);
    mine[6] = is_odd ? sizeof(long long) : sizeof(size_t) + sizeof(bool);
    mine[7] = (unsigned long long)wide >> 20;
}

__global__ void print(int value, float real, long long wide)
{
    if (threadIdx.x == 3)
        printf("thread %u: %d %.2f %lld %s\n", threadIdx.x, value, real, wide, "local half");
}
