"""What the sorts take besides plain arrays, and what they refuse."""

import array
import collections
import ctypes

import ml_dtypes
import numpy as np
import pytest
from reference import assert_same

import shoal

SORTS = {
    "sort": shoal.sort,
    "argsort": shoal.argsort,
    "argsort_first": lambda a, **options: shoal.argsort_first(a, 1, **options),
    "lexsort": lambda a, **options: shoal.lexsort([a], **options),
}
every_sort = pytest.mark.parametrize("call", SORTS.values(), ids=SORTS)


class Tensor:
    """Another library's array, which speaks DLPack alone."""

    def __init__(self, values, device=(1, 0)):
        self.values, self.device = values, device

    def __dlpack__(self, **options):
        return self.values.__dlpack__(**options)

    def __dlpack_device__(self):
        return self.device


@pytest.mark.parametrize(
    "make",
    [
        list,
        tuple,
        bytes,
        bytearray,
        lambda values: array.array("h", values),
        lambda values: memoryview(array.array("d", values)),
        lambda values: (ctypes.c_uint32 * 3)(*values),
        lambda values: Tensor(np.array(values, np.float32)),
    ],
)
def test_other_containers(make):
    assert shoal.sort(make([3, 1, 2])).tolist() == [1, 2, 3]
    assert shoal.argsort(make([3, 1, 2])).tolist() == [1, 2, 0]
    assert shoal.lexsort((make([3, 1, 2]), make([0, 1, 0]))).tolist() == [2, 0, 1]


def test_in_place_on_lent_memory():
    numbers, values = array.array("i", [3, 1, 2]), np.array([3.0, 1.0, 2.0])
    shoal.sort(numbers, in_place=True)
    shoal.sort(Tensor(values), in_place=True)
    assert numbers.tolist() == values.tolist() == [1, 2, 3]


def test_in_place_leaves_the_gaps_of_a_view():
    a = np.array([9, -1, 5, -2, 7, -3])
    shoal.sort(a[::2], in_place=True)
    assert a.tolist() == [5, -1, 7, -2, 9, -3]


def test_in_place_refusals():
    with pytest.raises(TypeError, match="list in place"):
        shoal.sort([2, 1], in_place=True)
    with pytest.raises(ValueError, match="read-only"):
        shoal.sort(b"ba", in_place=True)
    with pytest.raises(ValueError, match="axis=None"):
        shoal.sort(np.eye(2), None, in_place=True)


def test_bfloat16():
    a = np.array([2.5, np.nan, -0.0, -3, 0.0], ml_dtypes.bfloat16)
    assert_same(shoal.sort(a), a[[3, 2, 4, 0, 1]])


def test_a_mapped_file_is_left_alone(tmp_path):
    np.save(tmp_path / "a.npy", [3, 1, 2])
    assert shoal.sort(np.load(tmp_path / "a.npy", mmap_mode="r+")).tolist() == [1, 2, 3]
    assert np.load(tmp_path / "a.npy").tolist() == [3, 1, 2]


def test_sort_keeps_a_subclass():
    class Metres(np.ndarray):
        pass

    result = shoal.sort(np.array([[3, 4], [1, 2]]).view(Metres), axis=0)
    assert type(result) is Metres
    assert result.tolist() == [[1, 2], [3, 4]]


def test_empty_lists_broadcasts_and_scalars():
    assert_same(shoal.sort([]), np.sort([]))
    repeated = np.broadcast_to(np.array([2, 1]), (3, 2))
    assert_same(shoal.sort(repeated), np.sort(repeated))
    assert_same(shoal.argsort(5), np.argsort(5))
    assert_same(shoal.sort(5, None), np.sort(5, None))
    assert shoal.lexsort([3, 4]) == np.lexsort([3, 4])
    with pytest.raises(np.exceptions.AxisError):
        shoal.sort(5)


def test_lexsort_of_a_matrix():
    keys = np.random.default_rng(1).integers(0, 3, (3, 50))
    assert_same(shoal.lexsort(keys), np.lexsort(keys))
    assert_same(shoal.lexsort(keys, descending=True), np.lexsort(-keys))
    assert_same(shoal.lexsort(memoryview(keys)), np.lexsort(keys))


def test_lexsort_keeps_the_dtypes_in_any_sequence():
    keys = collections.deque([np.array([2**53 + 1, 2**53]), np.ones(2)])
    assert shoal.lexsort(keys).tolist() == [1, 0]


@every_sort
@pytest.mark.parametrize("dtype", ["c8", "g", "U3", "S3", "O", "V8", "i4,f4"])
def test_other_dtypes_are_refused(call, dtype):
    with pytest.raises(TypeError, match="can't sort dtype"):
        call(np.zeros(2, dtype))


@every_sort
def test_masked_arrays_are_refused(call):
    masked = np.ma.array([2, 1], mask=[0, 1])
    for a in (masked, [masked, masked], [[1, 2], masked], [[masked]]):
        with pytest.raises(TypeError, match="masked"):
            call(a)


@every_sort
def test_arrays_on_a_gpu_are_refused(call):
    with pytest.raises(TypeError, match="host memory"):
        call(Tensor(np.zeros(2), device=(2, 0)))


@every_sort
@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"axis": 1}, np.exceptions.AxisError, "axis 1"),
        ({"axis": 0.5}, TypeError, "integer"),
        ({"threads": -1}, ValueError, "threads"),
        ({"threads": 2**32}, ValueError, "threads"),
        ({"algorithm": "quick"}, ValueError, "'quick'"),
        ({"device": 0}, TypeError, "selector"),
        ({"device": "abacus"}, shoal.ArgumentError, "abacus"),
        ({"device": "cuda:31"}, shoal.UnavailableError, "(?i)cuda"),
    ],
)
def test_bad_options(call, options, error, words):
    with pytest.raises(error, match=words):
        call([2, 1], **options)


def test_bad_counts_and_keys():
    with pytest.raises(ValueError, match="negative"):
        shoal.argsort_first([1], -1)
    with pytest.raises(TypeError, match="one or more keys"):
        shoal.lexsort([])
    with pytest.raises(ValueError, match="one shape"):
        shoal.lexsort([[1, 2], [1]])
    with pytest.raises(ValueError, match="1 values for 2 keys"):
        shoal.lexsort([[1], [2]], descending=[True])
