/* Each function of the prelude, with each type that it takes. For compiling only. */
#include <math.h>
#include <stddef.h>
#include <stdint.h>

#define BOTH_SPACES(name, T, calls)                                                                \
    __global__ void name(T *x)                                                                     \
    {                                                                                              \
        __shared__ T in_block;                                                                     \
        T *p = x + 1;                                                                              \
        *x = calls;                                                                                \
        p = &in_block;                                                                             \
        *x += calls;                                                                               \
    }
#define REAL(p) atomicAdd(p, 1) + atomicSub(p, 1) + atomicExch(p, 1)
#define SIGNED(p)                                                                                  \
    REAL(p) + atomicMin(p, 1) + atomicMax(p, 1) + atomicCAS(p, 1, 2) + atomicAnd(p, 1) +           \
        atomicOr(p, 1) + atomicXor(p, 1) + atomic_add(p, 1)
#define UNSIGNED(p) SIGNED(p) + atomicInc(p, 3) + atomicDec(p, 3) + asc_atomic_inc(p, 3)

BOTH_SPACES(of_float, float, REAL(p))
BOTH_SPACES(of_double, double, REAL(p))
BOTH_SPACES(of_int32, int32_t, SIGNED(p))
BOTH_SPACES(of_int64, int64_t, SIGNED(p))
BOTH_SPACES(of_long_long, long long, SIGNED(p))
BOTH_SPACES(of_uint32, uint32_t, UNSIGNED(p))
BOTH_SPACES(of_uint64, uint64_t, UNSIGNED(p))
BOTH_SPACES(of_size, size_t, UNSIGNED(p))
BOTH_SPACES(of_unsigned_long_long, unsigned long long, UNSIGNED(p))

struct triple {
    uint16_t a, b, c;
};

_Static_assert(offsetof(struct triple, c) == 4 && sizeof(ptrdiff_t) == 8, "as on the host");

__global__ void tiles(const uint8_t *bytes, struct triple *triples, double *reals, uint n)
{
    __shared__ uint8_t few_bytes[7];
    __shared__ struct triple few_triples[7];
    extern __shared__ double few_reals[];
    shoal_tile_ticket first = shoal_tile_copy_async(few_bytes, bytes, n);
    shoal_tile_ticket second = shoal_tile_copy_async(few_reals, reals, n);
    DataCopy(few_triples, triples, n);
    shoal_tile_wait(first);
    shoal_tile_wait(second);
    few_triples[0].a = few_bytes[0];
    shoal_tile_copy(triples, few_triples, n);
    shoal_tile_wait(shoal_tile_copy_async(reals, few_reals, n));
}

__global__ void mixtures(double *x, size_t size, int number, int8_t narrow, float real)
{
    int threadIdx = number;
    int blockDim = narrow;
    SHOAL_FOR(i, size)
    SHOAL_FOR(j, number)
    x[i] += min(size, threadIdx) + max(blockDim, j) + min(narrow, narrow) + max(real, 0);
    x[0] = sqrt(number) + pow(real, 2) + pow(2, x[1]) + fabs(number) + fmax(real, 0) + log2(size) +
           floor(number) + fmin(x[1], real) + fmod(x[1], 2) + abs(narrow) + exp(real) + INFINITY +
           NAN + isnan(real) + isinf(x[1]) + __popc(number) + __clz(number) + __popcll(size);
    x[2] = pow(x[1], 2) + fma(real, 2, 1) + ldexp(real, 2) + lround(number) + signbit(real);
    x[1] = __shfl_sync(~0u, size, 0) + __shfl_up_sync(~0u, (int64_t)size, 1) +
           __shfl_down_sync(~0u, narrow, 1) + __shfl_xor_sync(~0u, x[2], 1) + warpSize;
    if (x == NULL)
        printf("%d\n", number);
}
