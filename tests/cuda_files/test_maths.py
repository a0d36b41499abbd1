"""Directed rounding against exact fractions, and the rarer functions against their definitions."""

import itertools
import math
from fractions import Fraction
from pathlib import Path
from statistics import NormalDist

import numpy as np
import pytest
from launching import DEVICES, launch

OPENCL = [each["selector"] for each in DEVICES if each["backend"] == "opencl"]
each_device = pytest.mark.parametrize("device", ["cpu", *OPENCL[:1]])

# How a number compares with each exact result: a square root is no fraction.
ORDERS = {
    "__{letter}add_{to}(x, y)": lambda r, x, y, z: r - (x + y),
    "__{letter}sub_{to}(x, y)": lambda r, x, y, z: r - (x - y),
    "__{letter}mul_{to}(x, y)": lambda r, x, y, z: r - x * y,
    "__{letter}div_{to}(x, y)": lambda r, x, y, z: r - x / y,
    "__{letter}sqrt_{to}(fabs(x))": lambda r, x, y, z: r * abs(r) - abs(x),
    "__fma{f}_{to}(x, y, z)": lambda r, x, y, z: r - (x * y + z),
}


def evaluate(device, calls, given, c_type):
    """A row of the calls' results for each row x, y, z."""
    stores = "".join(f"*found++ = {call};\n" for call in calls)
    Path("k.cu").write_text(f"""__global__ void k(const {c_type} *given, {c_type} *found) {{
        given += 3 * blockIdx.x, found += {len(calls)} * blockIdx.x;
        {c_type} x = given[0], y = given[1], z = given[2];
        {stores} }}""")
    found = np.zeros((len(given), len(calls)), given.dtype)
    return launch("k.cu", device, f"--grid {len(given)} --block 1", given=given, found=found)[
        "found"
    ]


def hard_operands(dtype):
    limits, random = np.finfo(dtype), np.random.default_rng(1)
    edges = [
        1,
        -1,
        3,
        1 + limits.eps,
        -0.1,
        limits.max,
        -limits.tiny,
        3 * limits.smallest_subnormal,
    ]
    near = (random.normal(size=(200, 3)) * 2.0 ** random.integers(-30, 30, (200, 3))).astype(dtype)
    near[:50, 2] = -near[:50, 0] * near[:50, 1]
    return np.concatenate([np.array(list(itertools.product(edges, repeat=3)), dtype), near])


def order_of(order, result, operands):
    return result if np.isinf(result) else order(Fraction(float(result)), *operands)


@each_device
@pytest.mark.parametrize(
    ("dtype", "c_type", "letter", "f"),
    [(np.float32, "float", "f", "f"), (np.float64, "double", "d", "")],
)
@np.errstate(over="ignore")
def test_directed_rounding(device, dtype, c_type, letter, f):
    given = hard_operands(dtype)
    calls = [c.format(letter=letter, f=f, to=to) for c in ORDERS for to in ("rd", "ru", "rz")]
    calls += [f"__{letter}sub_{to}(x, x)" for to in ("rd", "ru")]
    calls += [f"__ll2{c_type}_{to}(-(1LL << 60) - 1)" for to in ("rd", "ru")]
    for row, found in zip(given, evaluate(device, calls, given, c_type), strict=True):
        operands = [Fraction(float(each)) for each in row]
        for order, (down, up, cut) in zip(ORDERS.values(), found[:-4].reshape(-1, 3), strict=True):
            below, above = order_of(order, down, operands), order_of(order, up, operands)
            is_exact = below == 0 == above
            assert is_exact or (below < 0 < above and np.nextafter(down, up) == up), row
            assert cut == min(down, up, key=abs), row
        assert list(np.signbit(found[-4:-2])) == [True, False]
        assert list(found[-2:]) == [np.nextafter(dtype(-(2**60)), dtype("-inf")), -(2**60)]


@each_device
def test_inverses_and_series(device):
    parts = [1e-300, 1e-20, 1e-5, 0.01, 0.2, 0.2499, 0.25, 0.3, 0.49, 0.5, 0.51, 0.75, 0.9, 0.999]
    given = np.array([[x, 29 * x - 3, 0] for x in parts])
    calls = ["normcdfinv(x)", "erf(erfinv(-x))", "erfc(erfcinv(x))", "erfcx(y)", "cyl_bessel_i0(y)"]
    calls += ["cyl_bessel_i1(z + 1)", "erfinvf(0.5f)", "erfcx(1e10)"]
    calls += ["erfinv(z - 1)", "erfcinv(z)", "normcdfinv(z + 1)", "erfinv(z + 2)"]
    for (x, y, _), found in zip(given, evaluate(device, calls, given, "double"), strict=True):
        scaled = math.exp(y * y / 2) * math.erfc(y) * math.exp(y * y / 2)
        expected = [NormalDist().inv_cdf(x), -x, x, scaled, np.i0(y), 0.565159103992485]
        expected += [np.float32(0.4769362762044699), 1e-10 / math.sqrt(math.pi)]
        np.testing.assert_allclose(found, [*expected, -np.inf, np.inf, np.inf, np.nan], rtol=1e-12)
