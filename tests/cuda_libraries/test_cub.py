"""The stand-in for CUB. The checker gives the values too, so most kernels go only through it."""

import json
from pathlib import Path

import numpy as np
import pytest
from command import shoal
from launching import launch

PROGRAM = Path(__file__).resolve().parent / "collectives.cu"
DIGITS = np.random.default_rng(1).integers(0, 10, 300, np.int32)
SORT = "--kernel sort_tiles --grid 2 --block 64"

# What toolkits before 13 have, beside functions of the host that have CUB's names.
OLDER = """#include <cub/cub.cuh>
#include <vector>
int Sum(const std::vector<int> &all) { return all.size(); }
void Sort(int *all) { cub::DeviceRadixSort::SortKeys(all); }
cub::CachingDeviceAllocator allocator(true);
__global__ void k(int *out, const int *in) {
    using Three = cub::WarpReduce<int, 3>;
    __shared__ Three::TempStorage three;
    int me = threadIdx.x, own[2], from[2] = {2 * me, 2 * me + 1};
    using Load = cub::BlockLoad<int, 40, 2, cub::BLOCK_LOAD_TRANSPOSE>;
    extern __shared__ __align__(alignof(Load::TempStorage)) char dynamic[];
    Load(reinterpret_cast<Load::TempStorage &>(dynamic)).Load(in, own);
    if (me < 3) {
        int most = Three(three).Reduce(own[0], cub::Max());
        out[80 + me] = me ? 0 : most;
    }
    auto greater = [](int a, int b) { return a > b; };
    cub::BlockMergeSort<int, 40, 2, int>().Sort(own, from, greater, 75, 0);
    cub::BlockStore<int, 40, 2, cub::BLOCK_STORE_WARP_TRANSPOSE>().Store(out, from);
}"""

REUSE = """#include <cub/cub.cuh>
__global__ void k(int *x) {
    __shared__ cub::BlockReduce<int, 64>::TempStorage reducing;
    __shared__ cub::BlockScan<int, 64>::TempStorage scanning;
    auto doubled = [](int total) { return 2 * total; };
    for (int i = 0; i < 2; i++) x[threadIdx.x] += cub::BlockReduce<int, 64>(reducing).Sum(i);
    for (int i = 0; i < 2; i++) cub::BlockScan<int, 64>(scanning).ExclusiveSum(i, x[threadIdx.x]);
    for (int i = 0; i < 2; i++) cub::BlockScan<int, 64>().InclusiveSum(i, x[threadIdx.x], doubled);
}"""


def check(path, options, **arguments):
    """The checker's report, with the values of the buffers."""
    words = options.split()
    for name, value in arguments.items():
        words += [] if isinstance(value, int) else [f"--print={name}"]
        if isinstance(value, np.ndarray):
            np.save(f"{name}.npy", value)
            value = f"{name}.npy"
        words.append(f"{name}={value}")
    result = shoal("check", path, "--json", *words)
    assert result.stderr == b"", result.stderr.decode()
    return json.loads(result.stdout)


def checked_values(path, options, **arguments):
    report = check(path, options, **arguments)
    assert report["findings"] == []
    return {name: np.array(buffer["values"]) for name, buffer in report["buffers"].items()}


def lines_that_race(source, options, **arguments):
    Path("k.cu").write_text(source)
    findings = check("k.cu", options, **arguments)["findings"]
    assert {(each["kind"], each["file"]) for each in findings} == {("race", "k.cu")}
    return {party["line"] for each in findings for party in each["parties"]}


def exclusive(operation, initial, x):
    return operation.accumulate([initial, *x[:-1]])


def in_first(value, count):
    return [value] + [0] * (count - 1)


def test_warps():
    x = DIGITS[:64]
    out = checked_values(PROGRAM, "--kernel in_warps<8> --block 64", out="out:512", **{"in": x})
    for own, rows in zip(x.reshape(8, 8), out["out"].reshape(8, 8, 8), strict=True):
        heads = sorted({0, *np.flatnonzero(own < 3)})
        segments = np.zeros(8)
        segments[heads] = np.add.reduceat(own, heads)
        reductions = [in_first(own.sum(), 8), in_first(own[:5].max(), 8), segments]
        scans = [own.cumsum(), [own.sum()] * 8, own.cumsum() - own, exclusive(np.minimum, 4, own)]
        np.testing.assert_array_equal(rows.T, [*reductions, *scans, [own[2]] * 8])


def test_a_block():
    x = DIGITS[:70]
    out = checked_values(PROGRAM, "--kernel in_a_block --block 10,7", out="out:840", **{"in": x})
    carried = 100 + (x + 1).cumsum()
    expected = [
        *(in_first(total, 70) for total in (x.sum() + 70, x[:37].sum(), x.argmax())),
        *(x.cumsum() - x, [x.sum()] * 70, exclusive(np.maximum, 5, x)),
        *(carried - 1, carried, carried[-1] + x.cumsum() - x),
        *([0] * 70, range(70), [69] * 70),
    ]
    np.testing.assert_array_equal(out["out"].reshape(70, 12).T, expected)


@pytest.mark.parametrize("is_checked", [True, False])
def test_loads_sorts_and_stores(is_checked):
    keys = np.float32(DIGITS - 5) * np.float32([1, -1] * 150)  # with zeros of both signs
    given = {"keys": keys, "sources": "out:300", "by_bits": "out:384", "n": 300}
    found = (
        checked_values(PROGRAM, SORT, **given)
        if is_checked
        else launch(PROGRAM, "cpu", SORT, **given)
    )
    tiles = np.append(keys, [np.inf] * 84).reshape(2, 192)
    order = tiles.argsort(kind="stable")
    by_bits = np.take_along_axis(order, (-(order & 14)).argsort(kind="stable"), 1)
    np.testing.assert_array_equal(found["keys"], np.sort(tiles).ravel()[:300])
    np.testing.assert_array_equal(found["sources"], order.ravel()[:300])
    np.testing.assert_array_equal(found["by_bits"], by_bits.ravel())


def test_the_other_forms():
    given = {"in": "iota:192", "out": "out:190"}
    out = checked_values(PROGRAM.with_name("forms.cu"), "--block 64", **given)["out"]
    np.testing.assert_array_equal(out, np.arange(190) + 3)


def test_older_habits():
    Path("k.cu").write_text(OLDER)
    x = DIGITS[:80]
    out = checked_values("k.cu", "--block 40 --shared 320", out="out:83", **{"in": x})["out"]
    expected = [*(-x[:75]).argsort(kind="stable"), *range(75, 80), x[:6:2].max(), 0, 0]
    np.testing.assert_array_equal(out, expected)


def test_storage_used_again_without_a_barrier_is_a_race():
    assert lines_that_race(REUSE, "--block 64", x="zeros:64") == {6, 7, 8}


@pytest.mark.parametrize("step", ["load", "sort"])
def test_so_is_a_union_of_storage(step):
    source, barrier = PROGRAM.read_text(), f"__syncthreads(); // after the {step}"
    line = source[: source.index(barrier)].count("\n") + 1
    given = {"keys": "iota:300", "sources": "out:300", "by_bits": "out:384", "n": 300}
    assert lines_that_race(source.replace(barrier, ""), SORT, **given) == {line - 1, line + 1}
