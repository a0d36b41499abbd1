/* Ways of writing kernels that the front end must carry to OpenCL, C and C++. Each runs as one
 * block of 32 threads with 256 bytes of dynamic memory, on x = 0, 1, 2 ... 63, and checks itself. */
#include <float.h>
#include <math.h>
#include <stdint.h>

#define CASE(name) __global__ void name(unsigned *verdict, float *x)
#define CHECK(condition) (void)((condition) ? atomicOr(verdict + 1, 1) : atomicMax(verdict, __LINE__))

typedef unsigned int uint32_t;
typedef unsigned long long u64;
typedef float *floats;
typedef const float *read_only;
typedef floats more_floats;
typedef float row[4];

constexpr int WIDTH = 4;
constexpr size_t TILE = WIDTH * 8;
static const float weights[3] = {0.5f, 1, 2};
__constant__ int primes[] = {2, 3, 5};

struct span {
    float *start;
    int length;
};
typedef struct {
    float v[WIDTH];
    int offset;
} quad;
enum colour { RED, GREEN = WIDTH + 1 };

__device__ float sum(const float *begin, const float *end)
{
    float total = 0;
    for (const float *p = begin; p < end; p++)
        total += *p;
    return total;
}

__device__ __forceinline__ float *later(float *p, int steps);

__device__ static float first_of(read_only p, const float *fallback)
{
    return p ? p[0] : fallback ? *fallback : -1;
}

__device__ void fill_rows(float rows[][WIDTH], int count, row extra)
{
    for (int i = 0; i < count * WIDTH; i++)
        rows[i / WIDTH][i % WIDTH] = i + extra[1];
}

__device__ void advance(float **cursor)
{
    ++*cursor;
}

CASE(pointers_into_every_space)
{
    __shared__ float tile[TILE];
    float own[3] = {1, 2, 3};
    shoal_tile_copy(tile, x, TILE);
    CHECK(sum(x, x + 4) == 6 && sum(tile + 1, &tile[4]) == 6 && sum(own, own + 3) == 6);
    CHECK(sum(weights, weights + 3) == 3.5f && primes[2] == 5);
    float *a = x + 1, b = 2, *c = tile + 2, *d = &b;
    CHECK(*a + *c + *d == 5);
    CHECK(*later(tile, 3) == 3 && *later(later(x, 1), 1) == 2 && later(own, 1)[1] == 3);
    CHECK(first_of(NULL, tile + 7) == 7 && first_of(own, 0) == 1 && first_of(0, NULL) == -1);
}

__device__ __forceinline__ float *later(float *p, int steps)
{
    return p + steps;
}

CASE(pointers_that_get_their_value_later)
{
    __shared__ float front[TILE], back[TILE];
    shoal_tile_copy(front, x, TILE);
    shoal_tile_copy(back, x + TILE, TILE);
    float *p, *q = NULL, *both[2];
    p = front;
    q = x[1] > 0 ? back : front;
    both[0] = p;
    both[1] = q;
    float *spare = p;
    p = q;
    q = spare;
    advance(&p);
    const float *pair[] = {x, x + 9};
    CHECK(*p == 33 && *q == 0 && both[1][2] == 34 && *pair[1] == 9);
}

CASE(addresses_after_other_operands)
{
    __shared__ float tile[TILE];
    shoal_tile_copy(tile, x, TILE);
    int steps[2] = {1, 2};
    quad q = {{9, 8, 7, 6}, 3};
    shoal_range part = shoal_split(10, 4, 1, 1);
    float *a = steps[1] + tile;
    float *b = q.offset + x;
    float *c = q.v + steps[0];
    float *d = (int)sizeof(tile) / 64 + (x);
    float *e = *steps + &tile[(int)x[2]];
    CHECK(*a == 2 && *b == 3 && *c == 8 && *d == 2 && *e == 3);
    CHECK(sum(x + part.offset, x + part.offset + part.length) == 12);
}

CASE(casts_and_typedefs)
{
    __shared__ float tile[TILE];
    shoal_tile_copy(tile, x, TILE);
    const unsigned char *bytes = (const unsigned char *)&tile[1];
    CHECK(bytes[3] == 0x3F && ((unsigned char *)(void *)(x + 2))[3] == 0x40);
    floats in_block = tile, in_buffer = x;
    more_floats again = (floats)in_block + 1;
    float(*rows)[WIDTH] = (float(*)[WIDTH])tile;
    CHECK(in_buffer[5] == 5 && *again == 1 && rows[2][1] == 9 && sizeof(floats) == 8);
    __gm__ float *by_number = (__gm__ float *)((uintptr_t)x + 8);
    CHECK(*by_number == 2);
}

CASE(structs_and_arrays)
{
    span whole = {x, 4};
    struct span *p = &whole;
    colour c = GREEN;
    CHECK(sum(p->start, whole.start + whole.length) == 6 && c == 5);
    float rows[2][WIDTH];
    row extra = {0, 10};
    fill_rows(rows, 2, extra);
    CHECK(rows[1][3] == 17);
    fill_rows(rows, 1, x + 2);
    CHECK(rows[0][0] == 3);
    static const int table[] = {4, 5, 6};
    quad copy;
    memcpy(copy.v, x + 1, sizeof copy.v);
    memset(rows, 0, sizeof rows);
    CHECK(table[threadIdx.x % 3] >= 4 && copy.v[3] == 4 && rows[1][3] == 0);
}

__shared__ int at_file_scope;
extern __shared__ __align__(8) unsigned char pool[];

__device__ int block_sum(int value)
{
    static __shared__ int total;
    if (threadIdx.x == 0)
        total = 0;
    __syncthreads();
    atomicAdd(&total, value);
    __syncthreads();
    int result = total;
    __syncthreads();
    return result;
}

__device__ int through_a_middle(void)
{
    return block_sum(1) + at_file_scope;
}

__device__ u64 *wide_pool()
{
    return (u64 *)pool;
}

CASE(block_memory_anywhere)
{
    if (threadIdx.x == 0)
        at_file_scope = 100;
    wide_pool()[threadIdx.x] = 1ULL << 40;
    CHECK(through_a_middle() == 132 && block_sum(2) == 64);
    CHECK(pool[5] == 1 && wide_pool()[31] == 1ULL << 40);
    for (int round = 0; round < 2; round++) {
        const int length = 2 * 16;
        __shared__ int tile[length];
        tile[threadIdx.x] = round + threadIdx.x;
        __syncthreads();
        {
            __shared__ short tile[TILE / 16][TILE];
            tile[1][threadIdx.x] = 7;
            CHECK(sizeof tile == 128 && tile[1][threadIdx.x] == 7);
        }
        CHECK(tile[31] == round + 31);
        __syncthreads();
    }
}

CASE(dynamic_rows)
{
    extern __shared__ float rows[][2];
    rows[threadIdx.x][1] = x[threadIdx.x];
    __syncthreads();
    float *flat = rows[0];
    CHECK(flat[2 * 31 + 1] == 31);
}

struct float8 {
    float local, half;
};

extern "C" __device__ int printf(const char *, ...);

__device__ __noinline__ float dot(float a, float b)
{
    return a * b;
}

__device__ float clamp(float value)
{
    return value > 1 ? 1 : value;
}

CASE(select)
{
    int half = 1, local = 2, global = 3, kernel = 4, constant = 5, barrier = 6, get_local_id = 7;
    int step = 8, length = 9, uchar = 10;
    struct float8 pair = {1, 2};
    __syncthreads();
    CHECK(half + local + global + kernel + constant + barrier + get_local_id + step + length == 45);
    if (x[0] > 0)
        printf("never: %zu %llu\n", sizeof pair, 1ULL);
    CHECK(pair.local + pair.half == 3 && dot(2, 3) == 6 && clamp(uchar) == 1);
}

CASE(shadows_end_with_their_scope)
{
    unsigned own = threadIdx.x;
    for (int threadIdx = 5; threadIdx < 6; threadIdx++)
        if (threadIdx != 5)
            CHECK(false);
        else
            CHECK(threadIdx == 5);
    CHECK(threadIdx.x == own);
    {
        int blockDim = GET_BLOCK_NUM(), WIDTH = 9, warpSize = 3;
        CHECK(blockDim == 1 && WIDTH == 9 && warpSize == 3);
    }
    SHOAL_FOR (WIDTH, 32)
        CHECK(WIDTH == own);
    CHECK(blockDim.x == 32 && WIDTH == 4 && warpSize == 32);
}

CASE(constants)
{
    constexpr unsigned MASK = ~0u >> 28;
    const float third = 1.0f / 3;
    const int *where = &WIDTH;
    static_assert(TILE == 32, "constants are constant expressions");
    switch (threadIdx.x & 0) {
    case WIDTH: CHECK(false); break;
    default: CHECK((255 & MASK) == 15 && *where == 4 && third * 3 == 1);
    }
    CHECK(sizeof(long long) == 8 && sizeof(1LL) == 8 && (0ull - 1) >> 63 == 1);
    CHECK(UINT64_MAX == ~(u64)0 && INT32_MIN < 0 && 1 + FLT_EPSILON > 1);
#pragma unroll WIDTH
    for (int i = 0; i < WIDTH; i++)
        CHECK(x[i] == i);
}

CASE(numbers)
{
    int n = (int)x[9];
    size_t wide = 7;
    CHECK(sqrt(n) == 3 && sizeof(sqrt(x[4])) == 4 && sizeof(sqrt(n)) == 8 && floor(n) == 9);
    CHECK(fabs(pow(x[2], 3) - 8) < 1e-5 && fmax(n, 2.5f) == 9 && fminf(n, 2) == 2);
    CHECK(min(wide, n) == 7 && max(min(n, 3), min(2, 8u)) == 3 && min(x[3], 2.5) == 2.5);
    CHECK(abs(-n) - 10 < 0 && abs(-x[1] / 2) == 0.5f && llabs(-n) == 9);
    CHECK(__ffs(n - 1) == 4 && __ffs(n - 9) == 0 && __clz(n - 9) == 32 && __popcll(~0ull) == 64);
    CHECK(__brev(n) == 0x90000000 && __float_as_uint(x[1]) == 0x3F800000);
    CHECK(__umul64hi(~0ull, ~0ull - n) == ~0ull - 10 && __brevll(n) == 9ull << 60);
    float sine, cosine;
    sincos(x[0], &sine, &cosine);
    CHECK(sine == 0 && cosine == 1 && !isnan((int)x[0]) && isfinite(1) && MAXFLOAT == FLT_MAX);
    CHECK(isnan(x[0] / x[0]) && isinf(1 / x[0]) && INFINITY > FLT_MAX && HUGE_VALF > FLT_MAX);
}

__device__ int halved(const float *p)
{
    return int(*p) / 2;
}

CASE(functional_casts)
{
    const int three = 3;
    float both[] = {float(three) / 2, (float(three)) / 4};
    float(*rows)[WIDTH] = (float(*)[WIDTH])x;
    float *p = x + size_t(both[0]);
    CHECK(both[0] == 1.5f && both[1] == 0.75f && *p == 1);
    CHECK(halved(rows[int(both[0])] + unsigned(three)) == 3);
    CHECK((float(threadIdx.x) + 0.5f) * 2 == 2 * threadIdx.x + 1);
    CHECK((int(x[three])) == 3 && min(int(*p), uint8_t(three)) == 1 && bool(three));
    if (int(both[1]))
        CHECK(false);
}

CASE(members_of_vectors_have_addresses)
{
    float4 *quads = (float4 *)x;
    float4 own = make_float4(1, 2, 3, 4);
    CHECK(sum(&own.y, &own.w) == 5 && sum(&quads[1].x, &quads[1].z) == 9);
    CHECK(offsetof(float4, z) == 8 && offsetof(span, length) == sizeof(float *));
}

CASE(rounding_and_sincos)
{
    float sine, cosine;
    sincosf(x[0], &sine, &cosine);
    CHECK(sine == 0 && cosine == 1 && logbf(x[9]) == 3 && logb(9) == 3);
    CHECK(lroundf(x[5] / 2) == 3 && llround(-2.5) == -3 && lrintf(x[5] / 2) == 2 && llrint(3.5) == 4);
}
