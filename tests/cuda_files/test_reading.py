"""What the command makes of the odd corners of real files, and what it says of them."""

import shutil
from pathlib import Path

import pytest
from command import assert_fails, shoal
from launching import DEVICES, output_of, run

HERE = Path(__file__).resolve().parent
SAXPY = ["--block=2", "n=2", "a=3", "x=iota:2", "y=list:1,1", "--print=y"]


def test_kernels_are_listed_with_their_parameters():
    result = shoal("run", HERE / "convolution.cu")
    assert result.returncode == 2
    assert result.stderr.decode().splitlines()[1:] == [
        "  by_tiles(float *to, const float *from, int n)",
        "  by_texture(float *to, cudaTextureObject_t from)",
        "  lane_numbers(unsigned *to)",
        "These variables may be set too:",
        "  float weights[5]",
        "  int offsets[5]",
    ]
    listed = shoal("run", HERE / "reductions.cu", "--kernel", "reduce").stderr.decode()
    assert "  unrolled<class T, unsigned THREADS>(const T *in, T *out, unsigned n)\n" in listed
    assert "  interleaved<double>(const T *in, T *out, unsigned n)\n" in listed


@pytest.mark.parametrize(
    ("file", "words", "message"),
    [
        ("convolution", "--kernel by_texture", "convolution.cu:33: error: 'cudaTextureObject_t'"),
        ("convolution", "--kernel lane_numbers", "convolution.cu:40: error: only CUDA runs the"),
        (
            "reductions",
            "--kernel unrolled<int>",
            "arguments for unrolled<class T, unsigned THREADS>",
        ),
        ("reductions", "--kernel by_tiles<int,24>", "a tile's size is a power of two"),
        ("matrix_structs", "A.rows=1", "missing a value for A.columns, A.cells, B.rows"),
        ("particles", "particles=zeros:1 time=1 wall=0 pull=1,2", "pull holds 3 numbers, but was"),
        ("stencil", "old=zeros:1 next=zeros:1 physics::plate=1", "as physics::plate.MEMBER=VALUE"),
        ("stencil", "old=zeros:1 next=zeros:1 physics::warm_cells=1,2", "but was given 2"),
    ],
)
def test_what_cannot_work_is_explained(file, words, message):
    assert_fails(shoal("run", HERE / f"{file}.cu", *words.split()), 2, message)


def test_a_missing_header_is_named():
    result = run('#include "sizes.h"\n__global__ void k(int *x) { *x = SIZE; }', "x=out:1")
    assert_fails(result, 2, "k.cu:1: note: can't find the header sizes.h")
    result = run('#include "sizes.h"\n__global__ void k(int *x) { *x = 1; }', "--block 1 x=out:1")
    assert result.returncode == 0
    assert b"k.cu:1: warning: can't find the header sizes.h" in result.stderr


def test_ptx_gives_way_to_the_code_beside_it():
    source = """__global__ void k(int *x) {
        #ifdef __CUDA_ARCH__
            asm("add.cc.u32 %0, 1, 0;" : "=r"(*x));
        #else
            *x = 2;
        #endif
    }"""
    result = run(source, "--block 1 x=out:1 --print x")
    assert result.stdout == b"x = 2\n"
    assert b"k.cu:3: warning: the CPU can't run this PTX" in result.stderr


OVERLOADS = """typedef float real;
__global__ void k(real *x) { *x = 1; }
__global__ void k(float *x, const int *) { *x = 2; }
__global__ void k(float *x, int *__restrict__ y = nullptr) { *x = 3; }
template <class T> __global__ void k(T *x, T by) { *x = 4; }
template <class T> __global__ void k(T *x, char, T by) { *x = 5; }
void k(float *x, int n, int block) { k<<<n, block>>>(x); }"""


@pytest.mark.parametrize(
    ("kernel", "words", "value"),
    [
        ("k(float*)", "", 1),
        ("k(float *x, int const *)", "_2=null", 2),
        ("k(float *, int *)", "y=null", 3),
        ("k<float>(T *x, T by)", "by=0", 4),
        ("k<float>(float *, char, float)", "_2=0 by=0", 5),
    ],
)
def test_an_overload_is_chosen_by_its_parameters(kernel, words, value):
    result = run(OVERLOADS, f"--kernel '{kernel}' --block 1 x=out:1 {words} --print x")
    assert output_of(result) == f"x = {value}\n"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("", "Give an overload its parameters"),
        ("--kernel k", "k.cu:4: error: 'k' is defined twice"),
        ("--kernel k", "as in 'k(float *, int *)'"),
        ("--kernel 'k(int *)'", "  k(float *x, const int *_2)"),
    ],
)
def test_overloads_are_explained(words, message):
    assert_fails(run(OVERLOADS, words), 2, message)


@pytest.mark.parametrize("device", [each["selector"] for each in DEVICES])
def test_parameters_need_no_names(device):
    source = "__global__ void k(int, float *, int *x, int n) { *x = n; }"
    words = f"--device {device} --block 1 _1=5 _2=zeros:1 x=out:1 n=7 --print x"
    assert output_of(run(source, words)) == "x = 7\n"


def test_a_file_from_windows():
    text = (HERE / "saxpy.cu").read_bytes().replace(b"\n", b"\r\n")
    Path("k.cu").write_bytes(b"\xef\xbb\xbf#include <windows.h>\r\n// \xa9 in Latin-1\r\n" + text)
    assert output_of(shoal("run", "k.cu", *SAXPY)) == "y = 1 4\n"


def test_a_file_from_a_pipe():
    text = (HERE / "saxpy.cu").read_bytes()
    assert output_of(shoal("run", "/dev/stdin", *SAXPY, stdin=text)) == "y = 1 4\n"


def test_an_optional_buffer_may_be_null():
    source = "__global__ void k(int *x, const int *bias = NULL) { *x = bias ? *bias : 7; }"
    assert output_of(run(source, "--block 1 x=out:1 bias=null --print x")) == "x = 7\n"


ODDITIES = r"""
#include <helper_math.h>
#include <thrust/device_vector.h>
#include <torch/extension.h>
#include <limits>
#include <cuComplex.h>
using namespace nvcuda;
using std::cout;
REGISTER_SOMETHING(by, a_missing_header)
TEST(suite, name) { EXPECT_EQ(1, 1); }
texture<float, 2, cudaReadModeElementType> image;
thrust::device_vector<int> count(10);
__device__ float unreached(float x) { return tex2D(image, x, x); }

struct short2 { int own; };
template <class T, int N> struct Row { T items[N]; };
template <class A, class B> struct Both { A a; B b; };
__device__ int gain = 2, bias{100};
struct Counter {
    __device__ int next() { return gain + bias; }
    int gain;
};
__device__ int twice(int x) { return 2 * x; }
__device__ int (*chosen)(int) = twice;

struct Made {
    cuComplex value;
    __device__ Made() {}
    __device__ __noinline__ Made(cuComplex given) : value{given} {}
    friend __device__ float sum_of(const Made &made);
};
__device__ float sum_of(const Made &made) { return made.value.x + made.value.y; }
constexpr int threads() { return 32; }

template <class T>
__global__ void __launch_bounds__(threads()) k(T *x, Both<char, Row<T, 3>> both) { *x = -1; }
template <> __global__ void k<float>(float *x, Both<char, Row<float, 3>> both)
{
    float3 v = clamp(cross(make_float3(1, 0, 0), make_float3(make_int3(0, 4, 0))) * 2, 0, 5);
    Counter counter{7};
    float max = std::max(length(v), std::numeric_limits<float>::lowest());
    *x++ = max + std::isnan(max) + std::lround(0.4);
    *x++ = both.a + both.b.items[2];
    *x++ = counter.next() + ::gain;
    register int sixes[] = {chosen(3) + 0.0};
    for (int gain : sixes)
        *x++ = gain + short2{1}.own + std::is_same_v<float, int>;
    *x++ = __shfl(1.5f, 0);
    __shared__ Made made[2];
    made[1] = Made(cuCdivf(make_cuComplex(-2, 4), make_cuComplex(0, 2)));
    *x++ = sum_of(made[1]) + (clock64() < 0);
}
PYBIND11_MODULE(name, m) { m.def("k", &k); }
"""


@pytest.mark.parametrize("compiler", ["g++", "clang++"])
def test_oddities(compiler):
    if not shutil.which(compiler):
        pytest.skip(f"{compiler} is not installed")
    words = f"--compiler {compiler} --kernel 'k<float>' --block 1 --print x"
    words += " x=out:6 both.a=1 both.b=2,3,4 gain=20"
    assert output_of(run(ODDITIES, words)) == "x = 5 5 127 7 1.5 3\n"


def test_a_compiler_of_c_takes_structs_and_variables():
    source = """typedef struct { char c; float *p; } S;
        __constant__ float table[2][2] = {{1, 2}, {3, 4}};
        __global__ void k(S s) { *s.p = s.c + table[0][0] + table[1][1]; }"""
    words = "--compiler gcc --block 1 s.c=10 s.p=out:1 table=100 --print s.p --print table"
    assert output_of(run(source, words)) == "s.p = 114\ntable = 100 2 3 4\n"
