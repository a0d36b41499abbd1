"""Habits of published kernels, each of which must give right values and check clean."""

import os
import shlex
from pathlib import Path

import pytest
from command import assert_fails, shoal
from launching import output_of, run

PART_OF_A_WARP = """__global__ void k(int *x) {
    if (threadIdx.x >= 3)
        return;
    int sum = threadIdx.x + 1;
    for (int by = 16; by > 0; by /= 2)
        sum += __shfl_down_sync(7, sum, by);
    if (threadIdx.x == 0)
        *x = sum;
}"""

EXCHANGE_LOOPS = """#include <cuda/atomic>
__device__ void grow(float *at, float by) {
    int *word = reinterpret_cast<int *>(at), guess, found = __float_as_int(*at);
    do {
        guess = found;
        found = atomicCAS(word, guess, __float_as_int(__int_as_float(guess) + by));
    } while (found != guess);
}
__device__ void count(int *at) {
    for (int guess = *at; atomicCAS(at, guess, guess + 1) != guess;)
        guess = *at;
}
__global__ void k(int *x, float *y) {
    grow(y, 0.5f);
    count(x);
    int guess = x[1];
    while (atomicCAS(&x[1], guess, guess + 2) != guess)
        guess = x[1];
    cuda::atomic_ref<int, cuda::thread_scope_device> most(x[2]), turns(x[3]);
    most.fetch_max(threadIdx.x, cuda::std::memory_order_relaxed);
    guess = turns.load(cuda::memory_order_acquire);
    while (!turns.compare_exchange_weak(guess, guess + 3)) {}
    cuda::atomic_ref<float>(y[1]) += 2;
}"""

WIDE_TILES = """#include <cooperative_groups/memcpy_async.h>
namespace cg = cooperative_groups;
__global__ void k(int *x, const int *from) {
    __shared__ int staged[128];
    auto block = cg::this_thread_block();
    cg::memcpy_async(block, staged, from, sizeof staged);
    cg::wait(block);
    auto tile = cg::tiled_partition<64>(block);
    int own = staged[threadIdx.x];
    int found[] = {cg::reduce(tile, own, cg::plus<int>()), cg::inclusive_scan(tile, 1),
                   cg::exclusive_scan(tile, 2), tile.shfl(own, 40), tile.any(own == 70),
                   tile.all(own != 70), (int)tile.meta_group_rank()};
    if (threadIdx.x == 100)
        memcpy(x, found, sizeof found);
}"""

LIBRARIES = """#include <cuda_fp16.h>
#include <type_traits>
template <class T> __device__ int kind(T &&given) {
    using Plain = std::remove_cv_t<std::remove_reference_t<T>>;
    return std::is_integral<Plain>::value + 2 * std::is_signed_v<Plain> + std::move(given);
}
__global__ void __maxnreg__(64) k(float *x) {
    half own = __int2half_rn(threadIdx.x);
    own++;
    half sum = -own * own + __shfl_xor_sync(3, own, 1);
    half2 pair = __shfl_xor_sync(3, __hmax2(h2exp2(__half2half2(own)), {0, 5}), 1);
    if (threadIdx.x)
        return;
    const unsigned ten = 10;
    x[0] = sum, x[1] = pair.x, x[2] = pair.y, x[3] = kind(ten), x[4] = kind(0.0);
    sincospif(1.5f, &x[5], &x[6]);
    x[7] = cospi(3.0) + std::clamp(9, 0, 4) + llmax(-1, 2) + __double2ll_rd(1.9);
}"""

STAGED_SCAN = """#ifndef __linux__
#error "this system is unknown"
#endif
#include <cuda/std/array>
#include <cuda_pipeline.h>
__device__ int add_neighbour(volatile int *row) {
    int sum = row[threadIdx.x] + row[threadIdx.x ^ 1];
    __syncthreads();
    row[threadIdx.x] = sum;
    return row[threadIdx.x];
}
__global__ void k(int *x) {
    __shared__ int row[2];
    __pipeline_memcpy_async(row + threadIdx.x, x + threadIdx.x, sizeof(int));
    __pipeline_commit();
    __pipeline_wait_prior(0);
    __syncthreads();
    cuda::std::array<int, 2> terms = {add_neighbour(row), 10};
    for (int term : terms)
        x[threadIdx.x] += term;
}"""

TRAITS = """#include <math_constants.h>
#include <utility>
#ifdef __GNUC__
#define ALIGNED __attribute__((aligned(16)))
#else
#error "this compiler is unknown"
#endif
using namespace std;
struct ALIGNED Cell { char c; };
enum class Small : short {};
template <class T> __device__ pair<int, int> halves(T &&given) {
    make_unsigned_t<decay_t<T>> bits = given;
    return std::make_pair(bits >> 8, bits & 255);
}
__device__ float norm(float2 v) { return v.x + v.y; }
__global__ void k(int *x) {
    if (threadIdx.x)
        return;
    constexpr float most = numeric_limits<float>::infinity();
    const short given = -2;
    auto [high, low] = halves(given);
    swap(high, low);
    x[0] = high, x[1] = low, x[2] = sizeof(Cell), x[3] = most > FLT_MAX && is_pointer_v<int *const>;
    x[4] = sizeof(common_type_t<char, float, double>) + sizeof(underlying_type_t<Small>);
    __shared__ alignas(64) char wide[3];
    static __shared__ alignas(Cell) char like[3];
    x[6] = min(__alignof__(wide), 64) + min(__alignof__(like), 16);
    x[7] = std::ilogb(9.0) + fma(2.0f, 3, 0.5);
    x[5] = norm({3, 4}) + std::bit_cast<float>(0x40000000) + 100 * CUDART_LN2_F;
}"""

TILES_OF_CLASSES = """#include <cuda_fp16.h>
struct Point { float x; __device__ Point() {} };
struct Count { int n; __device__ Count(int given = 0) : n(given) {} };
__shared__ Point outer[2];
__global__ void k(float *x, half scale) noexcept {
    __shared__ half narrow[2];
    __shared__ Point points[2];
    const unsigned own = threadIdx.x, other = own ^ 1;
    narrow[own] = own, points[own].x = 10 * own, outer[own].x = 100 * own;
    __shared__ Count counts[2];
    new (counts + own) Count(1000 * own);
    __syncthreads();
    x[own] = (float)(narrow[other] * scale) + points[other].x + outer[other].x + counts[other].n;
}"""

ODDS_AND_ENDS = """#include <algorithm>
#include <cooperative_groups.h>
#include <cuda_fp16.h>
namespace cg = cooperative_groups;
__device__ cudaError_t judge(int n) { return n ? cudaErrorInvalidValue : cudaSuccess; }
__global__ void k(float *x, unsigned short *count) {
    __shared__ half row[2];
    volatile half *seen = row;
    seen[threadIdx.x] = __float2half(threadIdx.x + 1);
    __syncthreads();
    for (unsigned short guess = *count; atomicCAS(count, guess, guess + 3) != guess;)
        guess = *count;
    int same;
    unsigned lanes = cg::tiled_partition<2>(cg::this_thread_block()).match_all(7, same);
    if (threadIdx.x)
        return;
    half first = seen[0];
    seen[0] = seen[1];
    double4_32a wide = make_double4_32a(1, 2, 3, 4);
    x[0] = isnan(same) + 2 * std::isfinite(lanes) + 4 * signbit(-same);
    x[0] += 8 * isinf(MAXFLOAT * lanes);
    x[1] = judge(same), x[2] = std::min({5, 3, 4}) + 10 * std::max({1.0f, 6.0f});
    x[3] = __half2float(seen[0]) + __half2float(seen[1]) + (float)first, x[4] = lanes;
    x[5] = wide.w + alignof(double4_32a) + alignof(ulong4_16a);
}"""

COMPLEX = """#include <cuda/std/complex>
#include <thrust/complex.h>
typedef float real;
__global__ void k(thrust::complex<real> *x, cuda::std::complex<double> by) {
    if (threadIdx.x)
        return;
    thrust::complex<real> z(3, 4), c = 0;
    int steps = 0;
    for (; thrust::abs(c) < 2 && steps < 99; steps++)
        c = c * c + 0.5f;
    x[0] = thrust::complex<real>(steps, thrust::norm(z));
    x[1] = z * conj(z) / thrust::complex<real>(0, 5) - 1.0f;
    x[2] = sqrt(-z * z);
    x[3] = cuda::std::exp(cuda::std::log(by)) + cuda::std::pow(by, 2);
    x[3] += thrust::pow(c - c, 2);
    x[3].real(roundf(x[3].real())), x[3].imag(roundf(x[3].imag()));
}"""

SMALL_TOOLS = """#include <cuComplex.h>
#include <cuda_fp16.h>
#include <thrust/extrema.h>
#include <thrust/functional.h>
#include <thrust/tuple.h>
#include <tuple>
using namespace std;
const int size = 2;
__device__ tuple<int, float> split(float v) { return make_tuple((int)v, v - (int)v); }
__global__ void k(float *x) {
    if (threadIdx.x)
        return;
    x[0] = 0;
    for (int step : {1, 20, size})
        x[0] += step;
    auto [whole, part] = split(2.5f);
    int other;
    std::tie(other, x[1]) = split(7.25f);
    x[2] = whole + part + 10 * other + 100 * thrust::get<1>(thrust::make_tuple(0, 3));
    thrust::swap(whole, other);
    x[3] = thrust::maximum<int>()(whole, 1) + thrust::min(other, 9);
    x[3] += thrust::make_pair(0, 10).second;
    sincos(0.0f, &x[4], &x[5]);
    x[6] = sizeof(sinpi(1.0f)) + 10 * sizeof(sinpi(1.0));
    const half2 pair = __floats2half2_rn(1, NAN), ones = __float2half2_rn(1);
    x[7] = __hgtu(pair.y, pair.x) + 2 * __hisnan(__hmax_nan(pair.x, pair.y)) +
           4 * (pair != -pair) + 8 * (__heq2_mask(pair, ones) == 0xFFFF);
    const cuDoubleComplex z = cuComplexFloatToDouble(make_cuComplex(1, 2));
    x[8] = cuCfma(z, z, z).y;
}"""


def check(source, words):
    Path("k.cu").write_text(source)
    return shoal("check", "k.cu", *shlex.split(words))


@pytest.mark.parametrize("command", [run, check])
@pytest.mark.parametrize(
    ("source", "words", "expected"),
    [
        (PART_OF_A_WARP, "--block 32 x=out:1", "x = 6\n"),
        (
            EXCHANGE_LOOPS,
            "--grid 2 --block 8 x=zeros:4 y=zeros:2 --print y",
            "y = 8 32\nx = 16 32 7 48\n",
        ),
        (WIDE_TILES, "--block 128 x=out:7 from=iota:128", "x = 6112 37 72 104 1 0 1\n"),
        (LIBRARIES, "--block 2 x=out:8", "x = 1 4 5 11 2 -1 0 6\n"),
        (STAGED_SCAN, "--block 2 x=list:1,2", "x = 14 15\n"),
        (TILES_OF_CLASSES, "--block 2 x=out:2 scale=2.0001", "x = 1112 0\n"),
        (TRAITS, "--block 1 x=out:8", "x = 254 255 16 1 10 78 80 9\n"),
        (
            ODDS_AND_ENDS,
            "--block 2 x=out:6 count=zeros:1 --print count",
            "count = 6\nx = 14 1 63 5 3 52\n",
        ),
        (SMALL_TOOLS, "--block 1 x=out:9", "x = 23 0.25 372.5 19 0 1 84 15 6\n"),
        (COMPLEX, "--block 1 x=out:4 by=1,2", "x = 5 25 -1 -5 4 -3 -2 6\n"),
    ],
    ids=[
        "part of a warp",
        "exchange loops",
        "wide tiles",
        "libraries",
        "staged scan",
        "tiles of classes",
        "traits",
        "odds and ends",
        "small tools",
        "complex",
    ],
)
def test_habit(command, source, words, expected):
    assert output_of(command(source, words + " --print x")) == expected


@pytest.mark.skipif(not os.path.isfile(os.environ["SHOAL_NVRTC"]), reason="there is no NVRTC")
@pytest.mark.parametrize("source", [COMPLEX, SMALL_TOOLS], ids=["complex", "small tools"])
def test_habit_compiles_for_cuda(source):
    Path("k.cu").write_text(source)
    result = shoal("compile", "k.cu", "--targets=cuda", "-o", "image.c")
    assert result.returncode == 0, result.stderr.decode()


@pytest.mark.parametrize(
    ("header", "name"), [("cupy/complex.cuh", "complex"), ("pycuda-complex.hpp", "pycuda::complex")]
)
def test_the_complex_numbers_of_python_libraries(header, name):
    source = f"#include <{header}>\n__global__ void k({name}<double> *z) {{ *z *= conj(*z); }}"
    assert output_of(run(source, "--block 1 z=list:3,4 --print z")) == "z = 25 0\n"


def test_a_read_beside_an_exchange_still_races():
    source = """__global__ void k(int *x, int *y) {
        int other = *y;
        atomicCAS(x, other, 1);
        atomicAdd(y, 1);
    }"""
    result = check(source, "--block 2 x=zeros:1 y=zeros:1")
    assert result.returncode == 1
    assert b"race on y[0]" in result.stdout


def test_a_tile_of_a_class_still_races():
    result = check(TILES_OF_CLASSES.replace("__syncthreads();", ""), "--block 2 x=out:2 scale=1")
    assert result.returncode == 1
    assert b"race on narrow[" in result.stdout


@pytest.mark.parametrize("allocation", ["(int *)malloc(4)", "new int"])
def test_allocation_is_refused(allocation):
    result = run(f"__global__ void k(int *x) {{ *x = *{allocation}; }}", "x=out:1")
    assert_fails(result, 2, "k.cu:1: error: a kernel can't allocate memory")
