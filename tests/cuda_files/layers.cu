// Layers of a language model: a warp to a row, packed loads, and 16-bit numbers.
#include <cfloat>
#include <cuda_bf16.h>
#include <stdlib.h>

#define WARP 32U
using number = __nv_bfloat16;
using joiner = float (*)(float);
extern cudaDeviceProp properties;

template <class Element> struct alignas(16) Packet {
    static constexpr int size = sizeof(int4) / sizeof(Element);
    Element items[size];
    Packet() = default;
    __device__ explicit Packet(const Element *at)
    {
        int4 bits = __ldcs(reinterpret_cast<const int4 *>(at));
        memcpy(items, &bits, sizeof bits);
    }
    __device__ float operator[](int i) const { return (float)items[i]; }
    void poison() { cudaMemset(items, 0xFF, sizeof items); }
};

__device__ float warp_sum(float own)
{
    for (int flip = WARP / 2; flip > 0; flip /= 2)
        own += __shfl_xor_sync(0xFFFFFFFF, own, flip);
    return own;
}

__device__ float warp_max(float own)
{
    for (int flip = WARP / 2; flip > 0; flip /= 2)
        own = fmaxf(own, __shfl_xor_sync(0xFFFFFFFF, own, flip));
    return own;
}

template <joiner join> __device__ float over_block(float own, float neutral = 0)
{
    __shared__ float parts[WARP];
    own = join(own);
    if (threadIdx.x % WARP == 0)
        parts[threadIdx.x / WARP] = own;
    __syncthreads();
    return join(threadIdx.x % WARP < blockDim.x / WARP ? parts[threadIdx.x % WARP] : neutral);
}

__global__ void softmax(float *out, const float *in)
{
    std::size_t at = blockIdx.x * blockDim.x + threadIdx.x;
    float weight = expf(in[at] - over_block<warp_max>(in[at], -FLT_MAX));
    __stcs(out + at, weight / over_block<warp_sum>(weight));
}

__global__ void centre(number *out, const number *in)
{
    using Eight = Packet<number>;
    const int first = (blockIdx.x * WARP + threadIdx.x) * Eight::size;
    const Eight eight(in + first);
    float sum = 0;
    for (int i = 0; i < Eight::size; i++)
        sum += eight[i];
    float mean = warp_sum(sum) / (WARP * Eight::size);
    for (int i = 0; i < Eight::size; i++)
        out[first + i] = (number)(eight[i] - mean);
}

template <class Kernel, class... Arguments>
[[nodiscard]] cudaError_t run(Kernel kernel, Arguments &&...arguments)
{
    kernel<<<2, WARP>>>(arguments...);
    return cudaDeviceSynchronize();
}

int main()
{
    float *numbers = (float *)malloc(4096);
    return run(softmax, numbers, numbers) || run(centre, (number *)numbers, (number *)numbers);
}
