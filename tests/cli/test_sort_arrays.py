"""`shoal sort` on .npy and raw files, byte for byte against NumPy."""

import io
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from command import assert_fails, real_file, shoal, sort
from numpy.typing import NDArray

Array = NDArray[Any]
CODES = ["u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8", "f2", "f4", "f8"]


def random_keys(dtype: str, count: int = 3000) -> Array:
    """Any bit pattern, and for floats many zeros, NaNs and infinities of both signs."""
    rng = np.random.default_rng(1)
    keys = np.frombuffer(rng.bytes(count * np.dtype(dtype).itemsize), dtype).copy()
    if keys.dtype.kind == "f":
        keys[::7] = rng.choice([0.0, -0.0, np.nan, -np.nan, np.inf, -np.inf], len(keys[::7]))
    return keys


def stable_order(keys: Array, reverse: bool = False, nan_first: bool = False) -> Array:
    values = keys.tolist()
    nans = [i for i, value in enumerate(values) if value != value]
    rest = [i for i, value in enumerate(values) if value == value]
    rest.sort(key=values.__getitem__, reverse=reverse)
    return np.array(nans + rest if nan_first else rest + nans)


def npy(array: Array, version: tuple[int, int] = (1, 0)) -> bytes:
    stream = io.BytesIO()
    np.lib.format.write_array(stream, array, version)
    return stream.getvalue()


def with_header(dictionary: str, data: bytes = b"") -> bytes:
    return b"\x93NUMPY\1\0" + len(dictionary).to_bytes(2, "little") + dictionary.encode() + data


def with_shape(shape: str, data: bytes = b"") -> bytes:
    return with_header(f"{{'descr': '<f8', 'fortran_order': True, 'shape': {shape}}}", data)


@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize("code", CODES)
def test_npy_keeps_dtype_and_bits(code: str, order: str) -> None:
    keys = random_keys(order + code)
    assert sort(stdin=npy(keys)) == npy(keys[stable_order(keys)])


def test_bool() -> None:
    assert sort(stdin=npy(np.array([True, False, True]))) == npy(np.array([False, True, True]))


@pytest.mark.parametrize("reverse", [False, True])
@pytest.mark.parametrize("nan_first", [False, True])
def test_directions(reverse: bool, nan_first: bool) -> None:
    flags = ["-r"] * reverse + ["--nan-first"] * nan_first
    keys = random_keys("<f4")
    result = sort(*flags, stdin=npy(keys))
    assert result == npy(keys[stable_order(keys, reverse, nan_first)])
    assert sort("--check", *flags, stdin=result) == b""


@pytest.mark.parametrize("version", [(1, 0), (2, 0), (3, 0)])
@pytest.mark.parametrize("count", [0, 1, 1500])
def test_versions(version: tuple[int, int], count: int) -> None:
    keys = random_keys("<i4", count)
    assert sort(stdin=npy(keys, version)) == npy(np.sort(keys))


def test_large_file_and_pipe(tmp_path: Path) -> None:
    keys = random_keys(">i8", 600_000)
    path = tmp_path / "keys"
    path.write_bytes(npy(keys))
    assert sort(path) == sort("--threads", 3, stdin=npy(keys)) == npy(np.sort(keys))


def test_fortran_flag_and_odd_offset() -> None:
    data = with_shape("(3,) ", np.array([3.0, 1.0, 2.0]).tobytes())
    assert len(data) % 2 == 1
    assert np.load(io.BytesIO(sort(stdin=data))).tolist() == [1, 2, 3]


@pytest.mark.parametrize("code", CODES)
def test_raw(code: str) -> None:
    keys = random_keys("<" + code)
    name = f"{code[0]}{8 * keys.itemsize}"
    assert sort("--type", name, stdin=keys.tobytes()) == keys[stable_order(keys)].tobytes()


def test_raw_bfloat16() -> None:
    halves = random_keys("<u2")
    order = stable_order((halves.astype("<u4") << 16).view("<f4"))
    assert sort("--type", "bf16", stdin=halves.tobytes()) == halves[order].tobytes()


def test_empty_raw() -> None:
    assert sort("--type", "f64") == b""


def test_check_names_the_first_index() -> None:
    result = shoal("sort", "--check", stdin=npy(np.array([1, 256, 256, 2, 0], ">u4")))
    assert_fails(result, 1, "standard input: index 3: not sorted")


def test_every_truncation_is_refused() -> None:
    whole = npy(np.arange(2.0), (2, 0))
    for size in [*range(1, 15), 70, *range(127, len(whole))]:
        assert_fails(shoal("sort", stdin=whole[:size]), 2, f"byte {size}: truncated")


BAD_FILES = {
    "byte 144: trailing bytes": npy(np.arange(2.0)) + b"\0",
    "byte 6: unknown .npy version 4.0": b"\x93NUMPY\4\0" + bytes(100),
    "byte 13: truncated": b"\x93NUMPY\2\0\xff\xff\xff\xff{",
    "promises 8000000000000000 bytes of data, but 8": with_shape(f"({10**15},)", bytes(8)),
    "promises 17600000000 bytes": with_shape("(2200000000,)"),
    "the shape is too large": with_shape(f"({2**61},)"),
    "a length in the shape is too large": with_shape(f"({2**64 + 1},)", bytes(8)),
    "byte 60: bad .npy header: expected a length": with_shape("(-1,)"),
    "too many axes": with_shape(str((1,) * 65)),
    "unknown or repeated": with_shape("(0,), 'shape': (0,)"),
    "only blanks": with_shape("(0,)} x"),
    "'shape' is missing": with_header("{'descr': '<f8', 'fortran_order': False}"),
    "True or False": with_header("{'fortran_order': 0}"),
    "dtype '<c16'": npy(np.zeros(2, complex)),
    "the items have no bytes": with_header("{'descr': []}"),
    "nested too deeply": with_header("{'descr': " + "[('a', " * 40),
    "an item is too large": with_header("{'descr': [('a', '<f8', (2000000000,))]}"),
    "dtype '|O'": npy(np.array([None])),
}


@pytest.mark.parametrize("phrase", BAD_FILES)
def test_bad_npy(phrase: str, tmp_path: Path) -> None:
    path = tmp_path / "bad.npy"
    path.write_bytes(BAD_FILES[phrase])
    assert_fails(shoal("sort", path), 2, path, phrase)
    assert_fails(shoal("sort", stdin=BAD_FILES[phrase]), 2, "standard input", phrase)


def test_bad_raw() -> None:
    assert_fails(shoal("sort", "--type", "f32", stdin=bytes(11)), 2, "byte 8", "3 of its 4 bytes")
    assert_fails(shoal("sort", "--type", "f64", stdin=npy(np.zeros(2))), 2, "leave out --type")


def test_files_written_by_others() -> None:
    path = real_file("linspace.npy")
    assert sort("-r", path) == npy(np.sort(np.load(path))[::-1])
    for name in ("example_f64_big_endian_fortran.npy", "65x65-float16.npy"):
        found = np.load(io.BytesIO(sort("--axis", 0, real_file(name))))
        assert np.array_equal(found, np.sort(np.load(real_file(name)), 0))
