"""A launch of each kernel in this folder, and what NumPy says that it must leave."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

RANDOM = np.random.default_rng(1)


@dataclass
class Case:
    file: str
    options: str
    given: dict
    expected: dict = field(default_factory=dict)
    tolerance: float = 0
    is_c: bool = False  # so OpenCL runs it too
    races_at: str | None = None  # text on the line that the checker must name
    arrange: Callable = np.asarray


def whole(shape, dtype=np.float32, high=10):
    """Small integers, whose sums are exact in any order."""
    return RANDOM.integers(0, high, shape).astype(dtype)


def saxpy():
    x, y = whole(100), whole(100)
    given = {"n": 100, "a": 2, "x": x, "y": y}
    yield Case("saxpy", "--grid 2 --block 16", given, {"y": 2 * x + y}, is_c=True)


def products():
    a, b = whole((16, 32)), whole((32, 48))
    given = {"c": "out:768", "a": a, "b": b, "inner": 32, "columns": 48}
    options = "--kernel 'multiply<16>' --grid 3,1 --block 16,16"
    yield Case("matrix_product", options, given, {"c": a @ b})
    yield Case("matrix_product", "--kernel multiply --grid 6,2 --block 8,8", given, {"c": a @ b})

    a, b = whole((5, 3)), whole((3, 7))
    given = {}
    for name, shape, cells in [("A", a.shape, a), ("B", b.shape, b), ("C", (5, 7), "out:35")]:
        given |= {f"{name}.rows": shape[0], f"{name}.columns": shape[1], f"{name}.cells": cells}
    yield Case("matrix_structs", "--grid 2,2 --block 4,4", given, {"C.cells": a @ b}, is_c=True)

    a, b = whole(100), whole(100)
    given = {"a": a, "b": b, "dot": "zeros:1"}
    size = "--grid 3 --block 32"
    locked = given | {"lock.state": "zeros:1"}
    yield Case("dot_products", f"--kernel locked {size}", locked, {"dot": [a @ b]})
    yield Case("dot_products", f"--kernel careless {size}", given, races_at="*dot += sum")


def reductions():
    for kernel, dtype in [
        ("interleaved<double>", np.float64),
        ("sequential<int>", np.int32),
        ("unrolled<float, 128>", np.float32),
        ("by_tiles<unsigned int, 8>", np.uint32),
    ]:
        x = whole(1024, dtype)
        given = {"in": x, "out": "zeros:2", "n": 1024}
        options = f"--kernel '{kernel}' --grid 2 --block 128 --shared 1024"
        yield Case("reductions", options, given, {"out": x.reshape(4, 2, 128).sum((0, 2))})

    given = {"in": "iota:64", "out": "out:1"}
    yield Case("lockstep", "--block 64", given, races_at="sums[me] +=")

    x = whole(128)
    given = {"in": x, "parts": "out:4", "result": "out:1"}
    expected = {"result": [x.sum() / 2], "finished": [4]}
    yield Case("last_block", "--grid 4 --block 32", given, expected, is_c=True)


def counts():
    x = whole((2, 128), np.uint32)
    expected = {"to": x.cumsum(1) - x}
    yield Case("scan", "--grid 2 --block 32", {"to": "out:64", "from": x}, expected, is_c=True)

    x = whole(1000, np.uint8, 256)
    given = {"totals": "zeros:16", "bytes": x, "fours": 250}
    expected = {"totals": np.bincount(x >> 4)}
    yield Case("histogram", "--grid 2 --block 64", given, expected, is_c=True)

    x = whole(128, np.int32) + 1
    for test, members, kept in [("Above", {"passes.least": 4}, x > 4), ("Odd", {}, x % 2 == 1)]:
        given = {"to": "zeros:128", "from": x} | members
        expected = {"to": np.sort(x * kept), "kept": [kept.sum()]}
        options = f"--kernel keep<{test}> --grid 2 --block 64"
        yield Case("compaction", options, given, expected, arrange=np.sort)


def networks():
    keys = RANDOM.permutation(64).astype(np.uint32)
    for kernel, step in [("networks::bitonic", 1), ("odd_even", -1)]:
        given = {"keys": keys, "values": "iota:64", "rising": int(step == 1)}
        expected = {"keys": np.sort(keys)[::step], "values": np.argsort(keys)[::step]}
        yield Case("networks", f"--kernel {kernel} --block 32", given, expected)


def grids():
    old = whole((8, 16), high=100)
    wide = np.pad(old, 1, mode="edge")
    new = (wide[:-2, 1:-1] + wide[2:, 1:-1] + wide[1:-1, :-2] + wide[1:-1, 2:]) / 4
    given = {"old": old, "next": "out:128"}
    given |= {"physics::plate.size": "16,8", "physics::plate.conductance": 0.25}
    expected = {"next": new, "physics::warm_cells": [(new > 50).sum()]}
    yield Case("stencil", "--grid 2,2 --block 8,4", given, expected)

    x, weights = whole(64), whole(5)
    given = {"to": "out:64", "from": x, "n": 64, "weights": weights}
    options = "--kernel by_tiles --grid 2 --block 32 --shared 144"
    yield Case("convolution", options, given, {"to": np.correlate(x, weights, "same")}, is_c=True)

    x = whole((16, 32))
    given = {"to": "out:512", "from": x, "width": 32, "height": 16}
    size = "--grid 2,1 --block 16,4"
    yield Case("transpose", f"--kernel patient {size}", given, {"to": x.T}, is_c=True)
    yield Case("transpose", f"--kernel hasty {size}", given, races_at="TRANSPOSE(hasty")


def physics():
    for real, dtype, tolerance in [("float", np.float32, 1e-4), ("double", np.float64, 1e-12)]:
        bodies = RANDOM.random((32, 4)).astype(dtype)
        apart = bodies[None, :, :3] - bodies[:, None, :3]
        strength = 2 * bodies[:, 3] * ((apart**2).sum(2) + 0.125) ** -1.5
        given = {"pulls": "out:32", "bodies": bodies, "gravity": 2, "softening": 0.125}
        options = f"--kernel attract<{real}> --grid 2 --block 16 --shared 512"
        yield Case(
            "nbody", options, given, {"pulls": (apart * strength[..., None]).sum(1)}, tolerance
        )

    state = whole((8, 2, 3))
    speed = state[:, 1] + [0, -32, 1]
    expected = {"particles": np.stack([abs(state[:, 0] + speed / 2), speed], 1)}
    given = {"particles": state, "pull": "0,-64,2", "time": 0.5, "wall": 1}
    yield Case("particles", "--block 8", given, expected)


def formulas():
    spots = whole(64, high=100) + 50
    below = np.vectorize(lambda x: math.erfc(-x / math.sqrt(2)) / 2)
    middle = (np.log(spots / 100) + 0.08) / 0.6
    prices = spots * below(middle + 0.3) - 100 * math.exp(-0.08) * below(middle - 0.3)
    given = {"prices": "out:32", "spots": spots, "years": 4, "market": "0.02,0.3"}
    yield Case("options", "--block 32", given, {"prices": prices}, 1e-4)

    x = whole((2, 64))
    expected = {"out": np.exp(x) / np.exp(x).sum(1, keepdims=True)}
    options = "--kernel softmax --grid 2 --block 64"
    yield Case("layers", options, {"out": "out:128", "in": x}, expected, 1e-6)
    given = {"out": "out:256", "in": "iota:256"}
    yield Case("layers", "--kernel centre --block 32", given, {"out": np.arange(256) - 127.5})


def intrinsics():
    given, clean = {"failed": "zeros:1"}, {"failed": [0]}
    four = {"four": "1,2,3,4"}
    yield Case("intrinsics", "--kernel in_c --block 64", given | four, clean, is_c=True)
    yield Case("intrinsics", "--kernel in_parts --block 1", given, clean, is_c=True)
    words = {"words": "list:1,2,3,4,0,0,0,0"}
    yield Case("intrinsics", "--kernel in_ptx --block 8,8", given | words, clean, is_c=True)
    yield Case("intrinsics", "--kernel in_halves --block 1", given, clean)
    yield Case("intrinsics", "--kernel in_warps --block 64", given, clean)

    expected = {"counts": [2, 1.5, 1.5, 0, 10, 20]}
    yield Case("intrinsics", "--kernel tally --block 10", {"counts": "zeros:6"}, expected)

    edges = [0, 2**-25, 2**-24, 3 * 2**-25, 2**-14, 1 + 2**-11, 1 + 3 * 2**-11, 65519]
    reals = np.float32([*edges, *(RANDOM.normal(size=248) * 2.0 ** RANDOM.integers(-26, 13, 248))])
    given = {"halves": "out:256", "reals": reals}
    expected = {"halves": reals.astype(np.float16)}
    yield Case("intrinsics", "--kernel narrow --block 256", given, expected, arrange=np.float32)


GROUPS = [intrinsics, saxpy, products, reductions, counts, networks, grids, physics, formulas]
CASES = [case for group in GROUPS for case in group()]
