// Prices of European calls, two to a thread, with quick maths and a function for both sides.
#include <math.h>
#include <math_constants.h>

#ifdef __CUDACC__
#define BOTH __host__ __device__
#else
#define BOTH
#endif

BOTH inline float share_below(float deviations)
{
#ifdef __CUDA_ARCH__
    return __saturatef(normcdff(deviations));
#else
    return 0.5f * erfcf(-deviations / sqrtf(2));
#endif
}

struct Market {
    float rate, volatility;
};

__device__ static float call(float spot, float years, Market market)
{
    float spread = market.volatility * __fdividef(1.0F, rsqrtf(years));
    float middle = (__logf(spot / 100) + market.rate * years) / spread;
    return spot * share_below(middle + spread / 2) -
           100 * __expf(-market.rate * years) * share_below(middle - spread / 2);
}

__launch_bounds__(128) __global__
void price(float2 *__restrict prices, const float2 *__restrict spots, float years, Market market)
{
    const int i = blockDim.x * blockIdx.x + threadIdx.x;
    prices[i] = make_float2(call(spots[i].x, years, market), call(spots[i].y, years, market));
}

void price_all(float2 *prices, const float2 *spots, cudaStream_t stream)
{
    price<<<1, 128, 0, stream>>>(prices, spots, CUDART_PI_F, Market{0.02f, 0.3f});
}
