// Draws from cuRAND's generators in every way. Its main prints streams.txt, the known answers, by
// running the toolkit's own generators on the host:
//   nvcc -DON_THE_HOST streams.cu -o streams && ./streams > streams.txt
#ifdef ON_THE_HOST
#define QUALIFIERS static inline __host__ __device__
#endif
#include <curand_kernel.h>
#include <stdio.h>

static_assert(sizeof(curandState) == 48 && alignof(curandState) == 8, "");
static_assert(sizeof(curandStatePhilox4_32_10_t) == 64, "");

enum { STARTS = 8, INTEGERS = 21, REALS = 70 };

struct Record {
    unsigned *integers;
    double *reals;
    __host__ __device__ void add(unsigned n) { *integers++ = n; }
    __host__ __device__ void add(uint4 n) { add(n.x), add(n.y), add(n.z), add(n.w); }
    __host__ __device__ void add(float x) { *reals++ = x; }
    __host__ __device__ void add(double x) { *reals++ = x; }
    template <class Pair> __host__ __device__ void add2(Pair p) { add(p.x), add(p.y); }
    template <class Four> __host__ __device__ void add4(Four f) { add2(f), add(f.z), add(f.w); }
};

template <class State> __host__ __device__ State draw_from(int start, Record &record)
{
    const unsigned long long most = ~0ULL;
    const unsigned long long starts[STARTS][3] = {
        {0, 0, 0},           {1234, 1, 0},         {1234, 0, 1},
        {most, 0xFEDCB, 159}, {1ULL << 32, 0x123456, 162}, {7, 1 << 24, 1ULL << 34},
        {42, most, most},    {0x0123456789ABCDEF, 0x9876543210, 0xFFFFFFFFD}};
    State state;
    curand_init(starts[start][0], starts[start][1], starts[start][2], &state);
    record.add(curand(&state));
    record.add(curand(&state));
    skipahead(1001ULL, &state);
    record.add(curand(&state));
    skipahead_sequence(77ULL, &state);
    record.add(curand(&state));

    record.add(curand_uniform(&state));
    record.add(curand_uniform_double(&state));
    for (int i = 0; i < 3; i++) {
        record.add(curand_normal(&state));
        record.add(curand_normal_double(&state));
    }
    for (int i = 0; i < 3; i++) {
        record.add(curand_log_normal(&state, i, 0.5f));
        record.add(curand_log_normal_double(&state, i, 0.5));
    }
    record.add2(curand_normal2(&state));
    record.add2(curand_normal2_double(&state));
    record.add2(curand_log_normal2(&state, 1, 0.25f));
    record.add2(curand_log_normal2_double(&state, 1, 0.25));
    record.add(curand_poisson(&state, 0.5));
    record.add(curand_poisson(&state, 40));
    record.add(curand_poisson(&state, 5000));
    record.add(curand(&state));
    return state;
}

__host__ __device__ void draw(int start, unsigned *integers, double *reals)
{
    Record record = {integers + start * INTEGERS, reals + start * REALS};
    draw_from<curandState>(start, record);
    auto philox = draw_from<curandStatePhilox4_32_10_t>(start, record);
    record.add(curand4(&philox));
    record.add4(curand_uniform4(&philox));
    record.add2(curand_uniform2_double(&philox));
    record.add4(curand_uniform4_double(&philox));
    record.add4(curand_normal4(&philox));
    record.add4(curand_normal4_double(&philox));
    record.add4(curand_log_normal4(&philox, 1, 0.25f));
    record.add4(curand_log_normal4_double(&philox, 1, 0.25));
    record.add(curand(&philox));
}

__global__ void streams(unsigned *integers, double *reals)
{
    draw(threadIdx.x, integers, reals);
}

int main()
{
    unsigned integers[STARTS * INTEGERS];
    double reals[STARTS * REALS];
    for (int start = 0; start < STARTS; start++) {
        draw(start, integers, reals);
        for (int i = 0; i < INTEGERS; i++)
            printf("%u ", integers[start * INTEGERS + i]);
        for (int i = 0; i < REALS; i++)
            printf("%.13g%c", reals[start * REALS + i], i + 1 < REALS ? ' ' : '\n');
    }
}
