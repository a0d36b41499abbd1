// A first program, as a course would hand it out.
#include <iostream>
#include <vector>
#include <cuda_runtime.h>
using namespace std;

#define CHECK(call)                                                   \
    do {                                                              \
        cudaError_t outcome = (call);                                 \
        if (outcome != cudaSuccess) {                                 \
            cerr << cudaGetErrorString(outcome) << endl;              \
            exit(EXIT_FAILURE);                                       \
        }                                                             \
    } while (0)
#define LAUNCH(kernel, n, ...) kernel<<<((n) + 255) / 256, 256>>>(__VA_ARGS__)

// The host's variables have the names of the kernel's parameters.
vector<float> x(1000, 1.f), y(1000, 2.f);
static const char *usage = R"(saxpy doesn't take
"arguments")";

__global__ void saxpy(int, float, const float *, float *);

int main(int count, char **)
{
    if (count > 1)
        cout << usage << '\n';
    float *dx, *dy;
    CHECK(cudaMalloc(&dx, x.size() * sizeof(float)));
    CHECK(cudaMalloc(&dy, y.size() * sizeof(float)));
    CHECK(cudaMemcpy(dx, x.data(), x.size() * sizeof(float), cudaMemcpyHostToDevice));
    CHECK(cudaMemcpy(dy, y.data(), y.size() * sizeof(float), cudaMemcpyHostToDevice));
    LAUNCH(saxpy, 1000, 1000, 2.f, dx, dy);
    CHECK(cudaDeviceSynchronize());
}

__global__ void saxpy(int n, float a, const float *x, float *y)
{
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
        y[i] = a * x[i] + y[i];
}
