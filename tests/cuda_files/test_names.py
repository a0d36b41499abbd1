"""A file's own declarations of the names that shoal has built in."""

import re

import pytest
from launching import DEVICES, ROOT, output_of, run

OPENCL = [each["selector"] for each in DEVICES if each["backend"] == "opencl"]
PRELUDES = ROOT / "src/lang/preludes"
# To nvcc these are macros or keywords too, and no file declares the rest.
LEFT_OUT = re.compile(
    r"shoal_|SHOAL_|__\w+__$|__builtin|(offsetof|bool|true|false|static_assert|alignas|alignof"
    r"|__assume|__trap|__activemask|__syncthreads|__syncwarp|__threadfence\w*)$"
)


def built_in_names():
    """The macros in small letters, and the functions and types that are written out."""
    paths = [
        *(PRELUDES / f"{name}.h" for name in ("common", "intrinsics", "collectives", "runtime")),
        PRELUDES / "special.h",
        *PRELUDES.glob("cpu/m*.h"),
    ]
    text = "".join(path.read_text() for path in paths)
    found = re.findall(r"^#define ([a-z_]\w*[a-z0-9])[( ]", text, re.MULTILINE)
    found += re.findall(r"static inline \w+ (\w+)(?:##f)?\(", text)
    found += re.findall(r"^typedef [\w ]+ (\w+);", text, re.MULTILINE)
    return sorted({name for name in found if not LEFT_OUT.match(name)})


NAMES = built_in_names()
FORMS = {
    "overload": "__device__ int NAME(Own_ a, float b) { return a.one + b; }"
    "__device__ int USE() { return NAME(Own_{1}, 0); }",
    "member": "struct USE_A { int NAME, b; __device__ USE_A() : NAME(1), b(0) {} };"
    "struct USE_B { __device__ int NAME(int a) const { return a; } };"
    "__device__ int USE() { return USE_B().NAME(USE_A().NAME); }",
    "function": "__device__ int NAME(int a, int b, int c, int d, int e) { return e; }"
    "__device__ int USE(void) { return NAME(0, 0, 0, 0, 1); }",
    "variable": "__device__ int USE_A(int NAME) { return NAME; }"
    "__device__ int USE(void) { int NAME = 1; return USE_A(NAME); }",
}


@pytest.mark.parametrize(
    ("form", "device"),
    [(form, "cpu") for form in FORMS]
    + [(form, device) for form in ("function", "variable") for device in OPENCL[:1]],
)
def test_every_name_may_be_declared(form, device):
    assert {"sinpi", "umin", "__ldg", "__shfl_sync", "u_int", "atomic_add"} <= set(NAMES)
    lines = [FORMS[form].replace("USE", f"use_{i}").replace("NAME", n) for i, n in enumerate(NAMES)]
    total = " + ".join(f"use_{i}()" for i in range(len(NAMES)))
    kernel = f"__global__ void k_(int *x_) {{ *x_ = {total}; }}"
    source = "\n".join(["struct Own_ { int one, others[3]; };", *lines, kernel])
    words = f"--device {device} --block 1 x_=out:1 --print x_"
    assert output_of(run(source, words)) == f"x_ = {len(NAMES)}\n"


BESIDE_OURS = """struct Wide { float a, b, c; };
__device__ double __shfl_down(double value, unsigned by, int width = 32) {
    int2 words = *reinterpret_cast<int2 *>(&value);
    words = make_int2(__shfl_down(words.x, by, width), __shfl_down(words.y, by, width));
    return *reinterpret_cast<double *>(&words);
}
__device__ Wide __shfl_xor_sync(unsigned mask, Wide w, unsigned flip) {
    return {__shfl_xor_sync(mask, w.a, flip), 0, 0};
}
__device__ Wide __ldg(const Wide *at) { return {__ldg(&at->a) + 1, 0, 0}; }
__device__ float umin(float a, float b) { return a < b ? a : b; }
__device__ bool isnan(Wide w) { return isnan(w.a); }
__device__ void sincos(float angle, float2 &to) { sincos(angle, &to.x, &to.y); }
__device__ float pow(Wide w, double by) { return pow(w.a, by); }
template <class T> __device__ T abs(T given) { return given < 0 ? -given : given; }
struct Curve { __device__ float erfinvf(float y); };
__device__ float Curve::erfinvf(float y) { return 4 + ::erfinvf(y); }
__global__ void k(float *x) {
    Wide own = {threadIdx.x + 2.0f};
    float2 turn;
    sincos(0.0, turn);
    float found[] = {(float)__shfl_down(own.a + 0.5, 1), __shfl_xor_sync(3, own, 1).a,
                     __ldg(&own).a, umin(1.5f, 2.5), (float)umin(7u, 9u), (float)isnan(Wide{NAN}),
                     turn.y, pow(own, 3), (float)abs(-5), Curve().erfinvf(0)};
    if (threadIdx.x == 0)
        memcpy(x, found, sizeof found);
}"""

IN_PLACE_OF_OURS = """const float CUDART_PI_F = 3, FLT_MAX = 9;
enum { INT8_MAX = 100 };
__device__ void atomic_add(float *at, float by);
__device__ int GET_BLOCK_IDX(int plus) { return blockIdx.x + plus; }
__device__ float restrict(float a, float b) { return (a + b) / 2; }
__global__ void k(float *x) {
    int asc_atomic_add = 2;
    atomic_add(x, asc_atomic_add);
    x[1] = restrict(CUDART_PI_F, FLT_MAX), x[2] = INT8_MAX + GET_BLOCK_IDX(1);
}
__device__ void atomic_add(float *at, float by) { atomicAdd(at, 2 * by); }"""


def test_overloads_stand_beside_ours():
    printed = output_of(run(BESIDE_OURS, "--block 2 x=out:10 --print x"))
    assert printed == "x = 3.5 3 3 1.5 7 1 1 8 5 4\n"


@pytest.mark.parametrize("device", ["cpu", *OPENCL[:1]])
def test_names_that_nvcc_lacks_are_free(device):
    words = f"--device {device} --block 1 x=zeros:3 --print x"
    assert output_of(run(IN_PLACE_OF_OURS, words)) == "x = 4 6 101\n"


def test_a_file_may_have_its_own_warp_size():
    source = "const int warpSize = 16;\n__global__ void k(int *x) { *x = warpSize; }"
    assert output_of(run(source, "--block 1 x=out:1 --print x")) == "x = 16\n"
