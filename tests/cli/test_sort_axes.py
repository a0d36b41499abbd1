"""`shoal sort` with --axis, --argsort, --first and --by on .npy files, against NumPy."""

import io
import math

import numpy as np
import pytest
from command import assert_fails, shoal, sort
from test_sort_arrays import npy, random_keys, stable_order


def load(data):
    return np.load(io.BytesIO(data), max_header_size=1 << 20)


def assert_same(data, wanted):
    found = load(data)
    assert (found.dtype, found.shape) == (wanted.dtype, wanted.shape)
    assert found.tobytes() == wanted.tobytes()


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize(
    ("shape", "dtype"),
    [
        ((70, 45), ">f4"),
        ((3, 40, 5), "<f8"),
        ((2, 1, 3, 4), "i1"),
        ((33, 2), "<f2"),
        ((90,), ">u8"),
    ],
)
def test_every_axis(shape, dtype, order):
    array = np.asarray(random_keys(dtype, math.prod(shape)).reshape(shape), order=order)
    assert_same(sort(stdin=npy(array)), np.take_along_axis(array, array.argsort(kind="stable"), -1))
    for axis, length in enumerate(shape):
        indices = array.argsort(axis, kind="stable")
        wanted = np.take_along_axis(array, indices, axis)
        result = sort("--axis", axis, stdin=npy(array))
        assert_same(result, wanted)
        assert load(result).flags[f"{order}_CONTIGUOUS"]
        assert sort("--check", "--axis", axis, stdin=result) == b""
        assert_same(sort("--argsort", "--axis", axis - len(shape), stdin=npy(array)), indices)
        for k in (0, 2, 30):
            flags = ["--axis", axis, "--first", k]
            kept = np.arange(min(k, length))
            assert_same(sort(*flags, stdin=npy(array)), wanted.take(kept, axis))
            assert_same(sort(*flags, "--argsort", stdin=npy(array)), indices.take(kept, axis))


def test_largest_first_keeps_ties_in_order():
    keys = np.array([8, 3, 8, 6, 8], "<i4")
    assert load(sort("-r", "--first", 3, "--argsort", stdin=npy(keys))).tolist() == [0, 2, 4]
    raw = sort("--type", "i32", "-r", "--first", 4, "--argsort", stdin=keys.tobytes())
    assert np.frombuffer(raw, "<i8").tolist() == [0, 2, 4, 3]


@pytest.mark.parametrize("dtype", ["<f4", [("a", ">i2")]])
@pytest.mark.parametrize("shape", [(0,), (0, 3), (3, 0), (2, 0, 2**40)])
def test_empty_shapes(shape, dtype):
    array = np.zeros(shape, dtype)
    for axis in range(len(shape)):
        assert sort("--axis", axis, stdin=npy(array)) == npy(array)
        assert sort("--axis", axis, "--argsort", stdin=npy(array)) == npy(np.zeros(shape, "<i8"))
        assert sort("--axis", axis, "--check", stdin=npy(array)) == b""


def test_a_scalar():
    scalar = np.array(2.5)
    assert sort(stdin=npy(scalar)) == npy(scalar)
    assert sort("--argsort", stdin=npy(scalar)) == npy(np.argsort(scalar))


@pytest.mark.parametrize("order", "CF")
def test_check_names_the_index(order):
    array = np.asarray(np.arange(24).reshape(2, 3, 4), order=order)
    array[1, 2, 3] = 0
    result = shoal("sort", "--check", "--axis", 1, stdin=npy(array))
    assert_fails(result, 1, "index (1, 2, 3): not sorted", "at (1, 1, 3)")


RECORD = np.dtype(
    [
        ("flag", "?"),
        ("Price", ">f8"),
        (("a title", "count"), "<i2"),
        ("code", "S3"),
        ("wave", "<c8"),
        ("größe", "<U2"),
        ("city", ">U2"),
        ("at", [("x", "<f4"), ("y", ">u4")]),
        ("when", ">M8[s]"),
        ("it's", "<f4", (2, 3)),
    ],
    align=True,
)


def records(count=600):
    """Few distinct values in each field, and random bytes in the padding."""
    rng = np.random.default_rng(2)
    array = np.frombuffer(bytearray(rng.bytes(count * RECORD.itemsize)), RECORD)
    array["flag"] = rng.integers(2, size=count)
    array["Price"] = rng.choice([0.0, -0.0, np.nan, 1.5, -256.0, np.inf], count)
    array["count"] = rng.choice([-300, -1, 1, 256], count)
    array["code"] = rng.choice([b"", b"a", b"a\0b", b"a\0a", b"\xff", b"abc"], count)
    for name in ("größe", "city"):
        array[name] = rng.choice(["", "z", "\u0100", "\xff", "z\U0001f600", "za"], count)
    array["at"]["y"] = rng.choice([1, 256, 2**31], count)
    array["when"] = rng.choice(np.array(["NaT", "1960", "1970", "2024"], "M8[s]"), count)
    return array


def field(array, name):
    for part in name.split("."):
        array = array[part]
    # lexsort misorders big-endian strings.
    return array.astype(array.dtype.newbyteorder("="))


def as_bytes(array):
    return array.view(f"V{array.itemsize}")


@pytest.mark.parametrize(
    "names", ["Price", "flag,count", "code,Price", "größe,at.y", "city,when", "when,code,count"]
)
def test_fields(names):
    array = records()
    order = np.lexsort([field(array, name) for name in reversed(names.split(","))])
    result = sort("--by", names.upper().replace("SS", "ß"), stdin=npy(array))
    assert result == npy(array)[: -array.nbytes] + as_bytes(array)[order].tobytes()
    assert_same(sort("--by", names, "--argsort", "--first", 9, stdin=npy(array)), order[:9])
    assert sort("--by", names, "--check", stdin=result) == b""


@pytest.mark.parametrize("reverse", [False, True])
@pytest.mark.parametrize("nan_first", [False, True])
def test_field_directions(reverse, nan_first):
    array = records()
    times = np.where(np.isnat(array["when"]), np.nan, array["when"].astype("i8"))
    order = stable_order(array["Price"], reverse, nan_first)
    order = order[stable_order(times[order], not reverse, nan_first)]
    flags = ["-r"] * reverse + ["--missing-first"] * nan_first
    assert_same(sort("--by", "when:desc, 2", "--argsort", *flags, stdin=npy(array)), order)


@pytest.mark.parametrize("order", "CF")
def test_all_fields_along_an_axis(order):
    array = np.zeros((20, 7), [("a", "u1"), ("b", ">f4")], order)
    array["a"] = random_keys("u1", 140).reshape(20, 7) % 3
    array["b"] = random_keys("u1", 140).reshape(20, 7)
    assert_same(sort("--axis", 0, stdin=npy(array)), np.sort(array, 0, kind="stable"))


@pytest.mark.parametrize("name", ["code", "größe", "city", "when"])
def test_strings_and_times_alone(name):
    array = records()[name].copy()
    assert_same(sort(stdin=npy(array)), np.sort(array, kind="stable"))


def test_headers_of_later_versions():
    wide = np.zeros(2, [(f"field_{i}", "u1") for i in range(4000)])
    assert sort("--by", "field_3999", stdin=npy(wide, (2, 0))) == npy(wide, (2, 0))
    greek = np.array([(2,), (1,)], [("Δ", "<i4")])
    assert sort("--by", "δ", stdin=npy(greek, (3, 0))) == npy(greek[::-1], (3, 0))


def test_check_of_fields_names_the_first_index():
    array = np.array([(1, 5), (2, 5), (2, 5), (2, 4), (0, 0)], [("a", "i4"), ("b", "f4")])
    assert_fails(shoal("sort", "--check", stdin=npy(array)), 1, "index 3: not sorted")


@pytest.mark.parametrize(
    ("words", "array", "phrase"),
    [
        ("--axis 2", np.zeros((2, 3)), "no axis 2 in the shape (2, 3); give --axis -2 to 1"),
        ("--axis -3", np.zeros((2, 3)), "no axis -3"),
        ("--by a", np.zeros(2), "this array has no fields"),
        ("--by cost", records(1), "no field 'cost'; the fields are 1 'flag', 2 'Price', 3 'count'"),
        ("--by wave", records(1), "can't sort by the field 'wave'"),
        ("--by it's", records(1), "can't sort by the field 'it's'"),
        ("", records(1), "name others with --by"),
        ("--by ab", np.zeros(1, [("Ab", "u1"), ("aB", "u1")]), "1 and 2 are both named 'ab'"),
        ("--by a", np.zeros(1, [("a", "u1"), ("b", "O")]), "pickled Python objects"),
    ],
)
def test_refusals(words, array, phrase):
    assert_fails(shoal("sort", *words.split(), stdin=npy(array)), 2, phrase)
