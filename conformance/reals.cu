// Floating point: float, or with -DWIDE double.
#include <math.h>

#ifdef WIDE
typedef double real;
#define MATHS(name) name
#else
typedef float real;
#define MATHS(name) name##f
#endif

// In the order of reals.c.
__global__ void maths(real *out, real x, real y)
{
    real results[] = {MATHS(sqrt)(x),    MATHS(cbrt)(x),     MATHS(exp)(x),      MATHS(exp2)(x),
                      MATHS(log)(x),     MATHS(log2)(x),     MATHS(log10)(x),    MATHS(sin)(x),
                      MATHS(cos)(x),     MATHS(tan)(x),      MATHS(atan)(x),     MATHS(tanh)(x),
                      MATHS(erf)(x),     MATHS(asin)(y),     MATHS(acos)(y),     MATHS(fabs)(y),
                      MATHS(floor)(y),   MATHS(ceil)(x),     MATHS(round)(x),    MATHS(trunc)(x),
                      MATHS(pow)(x, y),  MATHS(atan2)(x, y), MATHS(fmod)(x, y),  MATHS(hypot)(x, y),
                      MATHS(fmin)(x, y), MATHS(fmax)(x, y),  MATHS(fma)(x, y, x), min(x, y),
                      max(x, y),         x / y};
    for (uint i = threadIdx.x; i < sizeof results / sizeof results[0]; i += blockDim.x)
        out[i] = results[i];
}

__global__ void multiply_add(real *out, real a, real c)
{
    real product = a * a;
    out[2 * threadIdx.x] = a * a + c;
    out[2 * threadIdx.x + 1] = product + c;
}

// Counts in steps that are exact, in global and in block memory, and keeps each old value.
__global__ void add_reals(real *totals, real *returned, real step)
{
    __shared__ real in_block;
    if (threadIdx.x == 0)
        in_block = 0;
    __syncthreads();
    uint i = blockIdx.x * blockDim.x + threadIdx.x;
    returned[2 * i] = atomicAdd(&totals[0], step);
    returned[2 * i + 1] = atomicAdd(&in_block, step);
    __syncthreads();
    if (threadIdx.x == 0)
        totals[1 + blockIdx.x] = in_block;
}
